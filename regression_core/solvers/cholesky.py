"""An upper Cholesky factor R that grows and shrinks a term at a time, for the L1 kernel.

Every inner loop runs from 0 over a contiguous slice, which is what numba vectorises.
"""

import math

import numpy as np

# A dependent column gets this squared pivot. The step along it is then so long that some term reaches zero.
SMALLEST_PIVOT = 1e-14
FEWEST_TERMS_BLOCKED = 64  # A smaller factor is in the fastest cache anyway.


def dot(left: np.ndarray, right: np.ndarray) -> float:
    total = 0.0
    for i in range(len(left)):
        total += left[i] * right[i]
    return total


def add_multiple(target: np.ndarray, multiple: float, source: np.ndarray) -> None:
    for i in range(len(target)):
        target[i] += multiple * source[i]


def solve_lower(factor: np.ndarray, x: np.ndarray) -> None:
    """x ← R⁻ᵀx, four rows at a time."""
    size = len(x)
    for top in range(0, size, 4):
        end = min(top + 4, size)
        for i in range(top, end):
            for above in range(top, i):
                x[i] -= x[above] * factor[above, i]
            x[i] /= factor[i, i]
        if end < size:
            x0, x1, x2, x3, rest = x[top], x[top + 1], x[top + 2], x[top + 3], x[end:]
            row0, row1 = factor[top, end:size], factor[top + 1, end:size]
            row2, row3 = factor[top + 2, end:size], factor[top + 3, end:size]
            for i in range(len(rest)):
                rest[i] -= x0 * row0[i] + x1 * row1[i] + x2 * row2[i] + x3 * row3[i]


def solve_lower_for_four(factor: np.ndarray, columns: np.ndarray, size: int) -> None:
    """Does `solve_lower` on an even `size` of the first four of `columns`, and reads R only once."""
    for top in range(0, size, 2):
        for column in range(4):
            x = columns[column]
            x[top] /= factor[top, top]
            x[top + 1] = (x[top + 1] - x[top] * factor[top, top + 1]) / factor[top + 1, top + 1]
        upper, lower = factor[top, top + 2 : size], factor[top + 1, top + 2 : size]
        a, b = columns[0, top + 2 : size], columns[1, top + 2 : size]
        c, d = columns[2, top + 2 : size], columns[3, top + 2 : size]
        a0, b0, c0, d0 = columns[0, top], columns[1, top], columns[2, top], columns[3, top]
        a1, b1, c1, d1 = columns[0, top + 1], columns[1, top + 1], columns[2, top + 1], columns[3, top + 1]
        for i in range(len(upper)):
            first, second = upper[i], lower[i]
            a[i] = a[i] - a0 * first - a1 * second
            b[i] = b[i] - b0 * first - b1 * second
            c[i] = c[i] - c0 * first - c1 * second
            d[i] = d[i] - d0 * first - d1 * second


def solve_upper(factor: np.ndarray, x: np.ndarray) -> None:
    """x ← R⁻¹x, four rows at a time."""
    size = len(x)
    for top in range((size - 1) // 4 * 4, -1, -4):
        end = min(top + 4, size)
        if end < size:
            x0, x1, x2, x3, rest = x[top], x[top + 1], x[top + 2], x[top + 3], x[end:]
            row0, row1 = factor[top, end:size], factor[top + 1, end:size]
            row2, row3 = factor[top + 2, end:size], factor[top + 3, end:size]
            for i in range(len(rest)):
                x0 -= row0[i] * rest[i]
                x1 -= row1[i] * rest[i]
                x2 -= row2[i] * rest[i]
                x3 -= row3[i] * rest[i]
            x[top], x[top + 1], x[top + 2], x[top + 3] = x0, x1, x2, x3
        for i in range(end - 1, top - 1, -1):
            for below in range(i + 1, end):
                x[i] -= factor[i, below] * x[below]
            x[i] /= factor[i, i]


def begin_columns(
    factor: np.ndarray, gram: np.ndarray, active: np.ndarray, coming: np.ndarray, columns: np.ndarray
) -> int:
    """Starts R's new `columns` for up to four coming terms, and gives how many of their rows are done."""
    if len(coming) < 2 or len(active) < FEWEST_TERMS_BLOCKED:
        return 0
    size = len(active) // 2 * 2
    for place in range(4):
        column, products = columns[place], gram[coming[min(place, len(coming) - 1)]]
        for i in range(size):
            column[i] = products[active[i]]
    solve_lower_for_four(factor, columns, size)
    return size


def append_term(
    factor: np.ndarray,
    products: np.ndarray,
    active: np.ndarray,
    penalty: float,
    column: np.ndarray,
    done: int,
) -> float:
    """Extends R to the last of `active`, whose row of G is `products`, and gives its pivot.

    R's new column is left in `column`, of which `begin_columns` may have `done` most.
    """
    size = len(active) - 1
    for i in range(done, size):
        column[i] = products[active[i]]
    if done == 0:
        solve_lower(factor, column[:size])
    for i in range(done if done else size, size):
        total = column[i]
        for above in range(i):
            total -= column[above] * factor[above, i]
        column[i] = total / factor[i, i]
    for i in range(size):
        factor[i, size] = column[i]
    remainder = products[active[size]] + penalty - dot(column[:size], column[:size])
    factor[size, size] = math.sqrt(max(remainder, SMALLEST_PIVOT))
    return factor[size, size]


def remove_term(factor: np.ndarray, size: int, place: int) -> None:
    """Deletes a column, and rotates the rows below it back into a triangle."""
    for i in range(size):
        row = factor[i, max(place, i - 1) : size]
        for j in range(len(row) - 1):
            row[j] = row[j + 1]
    for i in range(place, size - 1):
        upper, lower = factor[i, i : size - 1], factor[i + 1, i : size - 1]
        radius = math.sqrt(upper[0] ** 2 + lower[0] ** 2)
        cosine, sine = upper[0] / radius, lower[0] / radius
        for j in range(len(upper)):
            upper[j], lower[j] = cosine * upper[j] + sine * lower[j], cosine * lower[j] - sine * upper[j]
