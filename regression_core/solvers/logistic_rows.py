"""The logistic loss's loops over rows, which `kernel.py` compiles. Columns are the rows of (q, n)."""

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


def respond_to_each(
    rows: Rows, links: np.ndarray, times: np.ndarray, places: np.ndarray, hessians: np.ndarray
) -> None:
    """Does `respond` for each of k fits, whose `links` (k, n) become their residuals.

    `places` says where in `hessians` each fit's Hessian is added, or is -1 if that is not wanted.
    `times` says how many times each fit counts these rows.
    """
    terms = np.arange(len(rows.columns))
    for point, place in enumerate(places):
        respond(links[point], rows.target, rows.shares, rows.curvatures)
        if place >= 0:
            hessian = hessian_of(rows, terms, np.float64)
            for j in terms:
                add_multiple(hessians[place, j], times[point], hessian[j])


def evaluate(rows: Rows, b: np.ndarray, used: np.ndarray, wanted: np.ndarray, gradient: np.ndarray) -> None:
    """Fills in `rows` at `b`, which is 0 but for the `used` terms, and `gradient` for the `wanted` ones."""
    count, width = len(rows.target), max(len(used), len(wanted))
    length = 512 if 512 * width <= 2 * CELLS_PER_STRETCH else 4096  # Long ones stream best.
    for j in wanted:
        gradient[j] = 0.0
    for start in range(0, count, length):
        stop = min(start + length, count)
        links = rows.residuals[start:stop]
        combine(rows.columns, used, start, b, links)
        respond(links, rows.target[start:stop], rows.shares[start:stop], rows.curvatures[start:stop])
        add_products(rows.columns, wanted, start, links, gradient)


def evaluate_sparse(
    rows: Rows,
    starts: np.ndarray,
    places: np.ndarray,
    values: np.ndarray,
    intercept: float,
    b: np.ndarray,
    gradient: np.ndarray,
) -> None:
    """As `evaluate`. The terms are those of `rows` and then those of a CSR matrix, with a row for each row.

    It adds to `gradient`, whose last place is the intercept's.
    """
    dense, count = np.arange(len(rows.columns)), len(rows.target)
    sparse_b, sparse_gradient = b[len(dense) :], gradient[len(dense) :]
    for start in range(0, count, 1024):
        stop = min(start + 1024, count)
        links, own = rows.residuals[start:stop], starts[start : stop + 1]
        combine(rows.columns, dense, start, b, links)
        for i in range(len(links)):
            total, at = intercept, own[i]
            while at < own[i + 1]:  # A `for` would be vectorised, which is slower over so few entries.
                total += values[at] * sparse_b[places[at]]
                at += np.uint64(1)
            links[i] += total
        respond(links, rows.target[start:stop], rows.shares[start:stop], rows.curvatures[start:stop])
        add_products(rows.columns, dense, start, links, gradient)
        gradient[-1] += links.sum()
        for i in range(len(links)):
            for at in range(own[i], own[i + 1]):
                sparse_gradient[places[at]] += values[at] * links[i]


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


def hessian_of(rows: Rows, terms: np.ndarray, precision: type) -> np.ndarray:
    """ZᵀWZ among these terms, with the curvatures that `evaluate` has left.

    A BLAS that numba can call would compute both halves, and spend most of its time on packing few columns.
    """
    size, count = len(terms), len(rows.target)
    length = min(max(CELLS_PER_STRETCH // (size + 1), 256), 1024, count + 15) // 16 * 16
    padded = (size + 3) // 4 * 4
    sums, roots = np.zeros((padded, padded)), np.sqrt(rows.curvatures)
    scaled: np.ndarray = np.zeros((padded, length), precision)
    zero = scaled.dtype.type(0)
    for start in range(0, count, length):
        root = roots[start : start + length]
        for k in range(size):
            column, out = rows.columns[terms[k], start : start + length], scaled[k]
            for i in range(len(root)):
                out[i] = column[i] * root[i]
            out[len(root) :] = 0
        for top in range(0, padded, 4):
            for left in range(0, top + 4, 2):
                add_block(scaled, top, left, zero, sums)
    hessian = np.empty((size, size))
    for k in range(size):
        for other in range(k + 1):
            hessian[k, other] = hessian[other, k] = sums[k, other]
    return hessian


def add_block(scaled: np.ndarray, top: int, left: int, zero: float, sums: np.ndarray) -> None:
    """Adds the products of four rows with two. Their eight sums stay in registers."""
    a0, a1, a2, a3 = scaled[top], scaled[top + 1], scaled[top + 2], scaled[top + 3]
    b0, b1 = scaled[left], scaled[left + 1]
    s00 = s01 = s10 = s11 = s20 = s21 = s30 = s31 = zero
    for i in range(len(a0)):
        s00, s01, s10, s11 = (
            s00 + a0[i] * b0[i],
            s01 + a0[i] * b1[i],
            s10 + a1[i] * b0[i],
            s11 + a1[i] * b1[i],
        )
        s20, s21, s30, s31 = (
            s20 + a2[i] * b0[i],
            s21 + a2[i] * b1[i],
            s30 + a3[i] * b0[i],
            s31 + a3[i] * b1[i],
        )
    for k, (first, second) in enumerate(((s00, s01), (s10, s11), (s20, s21), (s30, s31))):
        sums[top + k, left] += first
        sums[top + k, left + 1] += second
