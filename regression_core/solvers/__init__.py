"""Exact solvers. They know arrays only."""
