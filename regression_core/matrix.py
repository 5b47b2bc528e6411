"""Rows travel as one matrix, so that one pass summarises them. It is an array, or a SciPy CSR array."""

from collections.abc import Sequence
from typing import Any

import numpy as np

PREDICTORS = slice(None, -1)
TARGET = -1


def is_sparse(matrix: object) -> bool:
    """It asks without SciPy, which most commands never need to load."""
    return hasattr(matrix, "tocsr")


def as_dense(matrix: Any) -> np.ndarray:
    return matrix.toarray() if is_sparse(matrix) else matrix


def stacked(parts: Sequence[Any]) -> Any:
    """Rows one under the other, dense or sparse."""
    if not is_sparse(parts[0]):
        return np.vstack(parts)
    from scipy import sparse

    return sparse.vstack(parts, format="csr")


def with_last_column(rows: Any, column: np.ndarray) -> Any:
    """Sparse rows with one more column."""
    from scipy import sparse

    return sparse.hstack([rows, sparse.csr_array(column[:, None])], format="csr", dtype=float)


def target_of(rows: Any) -> np.ndarray:
    return rows[:, [TARGET]].toarray()[:, 0] if is_sparse(rows) else rows[:, TARGET]


def centred_product(rows: Any, centre: np.ndarray, right: np.ndarray) -> np.ndarray:
    """(rows − centre)·right. Dense rows are centred first, which keeps more digits."""
    return rows @ right - centre @ right if is_sparse(rows) else (rows - centre) @ right


def is_worth_crossing(entries: float, pairs: float, columns: int) -> bool:
    """Whether sparse rows serve better as cross-products, of which each pair in a row gives at most one."""
    return min(pairs, columns**2) <= 3 * entries
