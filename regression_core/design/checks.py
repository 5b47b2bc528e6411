"""Checks on arrays and numbers that come from a caller."""

from typing import Any

import numpy as np

from regression_core.errors import InputError
from regression_core.matrix import is_sparse


def as_matrix(X: Any) -> Any:
    """An array or, of any SciPy sparse matrix, a CSR array."""
    matrix = _as_sparse(X) if is_sparse(X) else _as_numbers(X, "X")
    if matrix.ndim != 2 or matrix.shape[1] == 0:
        raise InputError("fit.not_a_matrix", shape=str(matrix.shape))
    return matrix


def as_vector(values: Any, name: str, length: int) -> np.ndarray:
    vector = _as_numbers(values, name).astype(float, copy=False)
    if vector.shape not in ((length,), (length, 1)):
        raise InputError("fit.wrong_length", name=name, expected=length, shape=str(vector.shape))
    if not np.isfinite(vector).all():
        raise InputError("fit.not_finite", name=name)
    return vector.ravel()


def as_non_negative(values: Any, name: str, length: int) -> np.ndarray:
    vector = as_vector(values, name, length)
    if (vector < 0).any():
        raise InputError("fit.negative", name=name)
    return vector


def as_lambdas(values: Any) -> np.ndarray:
    """Gives them in descending order."""
    lambdas = np.atleast_1d(_as_numbers(values, "λ"))
    return np.sort(as_non_negative(lambdas, "λ", max(len(lambdas), 1)))[::-1].copy()


def as_share(value: Any, name: str) -> float:
    share = float(as_vector([value], name, 1)[0])
    if not 0 <= share <= 1:
        raise InputError("fit.not_a_share", name=name, value=share)
    return share


def column_names(X: Any) -> tuple:
    """The labels of a table's columns, which Arrow calls by another name. An array has none."""
    return tuple(getattr(X, "column_names" if hasattr(type(X), "column_names") else "columns", ()))


def _as_sparse(X: Any) -> Any:
    from scipy.sparse import csr_array

    matrix = csr_array(X)
    _as_numbers(matrix.data, "X")
    if not matrix.has_canonical_format:
        matrix = matrix.copy()  # The caller's matrix must not change.
        matrix.sum_duplicates()
    return matrix


def _as_numbers(values: Any, name: str) -> np.ndarray:
    """Numbers of any width stay as they are, and are widened a slice at a time."""
    try:
        array = np.asarray(values)
        if array.dtype.kind in "cMm":
            raise TypeError
        return array if array.dtype.kind in "fiub" else array.astype(float)
    except TypeError, ValueError:
        raise InputError("fit.not_numbers", name=name) from None
