"""Paths, cross-validation and inference on top of the solvers."""
