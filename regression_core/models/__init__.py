"""Paths and cross-validation for any family, and the classical theory of least squares and ridge."""
