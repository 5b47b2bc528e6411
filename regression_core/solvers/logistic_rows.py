"""The logistic loss's loops over rows, for the kernel in `newton.py`. Columns are the rows of (q, n)."""

from math import factorial
from typing import NamedTuple

import numpy as np

from regression_core.solvers.cholesky import add_multiple, dot

CELLS_PER_STRETCH = 2**15  # A stretch of rows this large is still in the cache when it is read again.
FARTHEST_LINK = 45.0  # Beyond it a chance is within 1e-19 of 0 or 1.
_SERIES = tuple(1 / factorial(power) for power in range(11, -1, -1))


class Rows(NamedTuple):
    columns: np.ndarray
    target: np.ndarray  # 0 or 1
    shares: np.ndarray  # the rows' weights, which add up to 1
    # `evaluate` fills these in. Both are multiplied by the shares.
    residuals: np.ndarray
    curvatures: np.ndarray


def lesser_chance(link: float) -> float:
    """1 / (1 + e^|link|). The library's exp does not vectorise, and would take most of the time."""
    small, power = min(abs(link), FARTHEST_LINK) / 64, 0.0
    for coefficient in _SERIES:
        power = power * small + coefficient
    for _ in range(6):
        power *= power
    return 1 / (1 + power)


def respond(links: np.ndarray, target: np.ndarray, shares: np.ndarray, curvatures: np.ndarray) -> None:
    """Turns `links` into residuals, and fills in `curvatures`."""
    for i in range(len(links)):
        lesser = lesser_chance(links[i])
        residual = target[i] - 1 + lesser if links[i] > 0 else target[i] - lesser
        links[i], curvatures[i] = shares[i] * residual, shares[i] * lesser * (1 - lesser)


def evaluate(rows: Rows, b: np.ndarray, used: np.ndarray, wanted: np.ndarray, gradient: np.ndarray) -> None:
    """Fills in `rows` at `b`, which is 0 but for the `used` terms, and `gradient` for the `wanted` ones."""
    count, length = len(rows.target), stretch_length(max(len(used), len(wanted)))
    for j in wanted:
        gradient[j] = 0.0
    for start in range(0, count, length):
        stop = min(start + length, count)
        links = rows.residuals[start:stop]
        combine(rows.columns, used, start, b, links)
        respond(links, rows.target[start:stop], rows.shares[start:stop], rows.curvatures[start:stop])
        add_products(rows.columns, wanted, start, links, gradient)


def stretch_length(columns: int) -> int:
    return min(max(CELLS_PER_STRETCH // (columns + 1) // 64 * 64, 256), 1024)


def combine(columns: np.ndarray, terms: np.ndarray, start: int, b: np.ndarray, links: np.ndarray) -> None:
    """Σ b_j·z_j over these terms, on the rows from `start`, four columns at a time."""
    stop, whole = start + len(links), len(terms) - len(terms) % 4
    for i in range(len(links)):
        links[i] = 0.0
    for k in range(0, whole, 4):
        j0, j1, j2, j3 = terms[k], terms[k + 1], terms[k + 2], terms[k + 3]
        z0, z1 = columns[j0, start:stop], columns[j1, start:stop]
        z2, z3 = columns[j2, start:stop], columns[j3, start:stop]
        b0, b1, b2, b3 = b[j0], b[j1], b[j2], b[j3]
        for i in range(len(links)):
            links[i] += b0 * z0[i] + b1 * z1[i] + b2 * z2[i] + b3 * z3[i]
    for j in terms[whole:]:
        add_multiple(links, b[j], columns[j, start:stop])


def add_products(
    columns: np.ndarray, terms: np.ndarray, start: int, values: np.ndarray, totals: np.ndarray
) -> None:
    """Adds z_jᵀ·values to `totals[j]` for these terms, on the rows from `start`, four columns at a time."""
    stop, whole = start + len(values), len(terms) - len(terms) % 4
    for k in range(0, whole, 4):
        j0, j1, j2, j3 = terms[k], terms[k + 1], terms[k + 2], terms[k + 3]
        z0, z1 = columns[j0, start:stop], columns[j1, start:stop]
        z2, z3 = columns[j2, start:stop], columns[j3, start:stop]
        sum0 = sum1 = sum2 = sum3 = 0.0
        for i in range(len(values)):
            sum0 += z0[i] * values[i]
            sum1 += z1[i] * values[i]
            sum2 += z2[i] * values[i]
            sum3 += z3[i] * values[i]
        totals[j0] += sum0
        totals[j1] += sum1
        totals[j2] += sum2
        totals[j3] += sum3
    for j in terms[whole:]:
        totals[j] += dot(columns[j, start:stop], values)


def hessian_of(rows: Rows, terms: np.ndarray) -> np.ndarray:
    """ZᵀWZ among these terms, with the curvatures that `evaluate` has left."""
    size, count, length = len(terms), len(rows.target), stretch_length(len(terms))
    hessian, roots = np.zeros((size, size)), np.sqrt(rows.curvatures)
    for start in range(0, count, length):
        stop = min(start + length, count)
        scaled, root = np.empty((size, stop - start)), roots[start:stop]
        for k in range(size):
            column, out = rows.columns[terms[k], start:stop], scaled[k]
            for i in range(len(root)):
                out[i] = column[i] * root[i]
        hessian += scaled @ scaled.T
    return hessian
