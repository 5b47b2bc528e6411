"""Sums of products with twice the usual digits, on any processor.

Each number is carried as a pair: its rounded value, and the error of that rounding. NumPy's `longdouble`
cannot be used for this, since it is no longer than a double on Windows and on Apple silicon.
"""

import numpy as np

Pair = tuple[np.ndarray, np.ndarray]

_SPLITTER = 2.0**27 + 1


def dot(matrix: np.ndarray, vector: np.ndarray) -> Pair:
    """The product `matrix @ vector`."""
    values, errors = _product(matrix, vector)
    error = errors.sum(axis=1)
    while (count := values.shape[1]) > 1:
        half = count // 2
        sums, errors = _sum(values[:, :half], values[:, half : 2 * half])
        values = np.hstack([sums, values[:, 2 * half :]])
        error += errors.sum(axis=1)
    return _sum(values[:, 0], error)


def _sum(a: np.ndarray, b: np.ndarray) -> Pair:
    total = a + b
    share_of_b = total - a
    return total, (a - (total - share_of_b)) + (b - share_of_b)


def _product(a: np.ndarray, b: np.ndarray) -> Pair:
    (a_high, a_low), (b_high, b_low), product = _halves(a), _halves(b), a * b
    return product, ((a_high * b_high - product) + a_high * b_low + a_low * b_high) + a_low * b_low


def _halves(a: np.ndarray) -> Pair:
    """Each half has at most 26 bits, so the product of any two is exact."""
    stretched = _SPLITTER * a
    high = stretched - (stretched - a)
    return high, a - high
