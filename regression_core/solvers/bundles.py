"""Sparse terms that are nearly the same column, such as a level's dummy and its product with the year.

Conjugate gradients would crawl between them. So the sparse kernel solves each such bundle exactly, and has a
small factor for it. `find_bundles` is ordinary Python; see `kernel.py` for how the rest is compiled.
"""

from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from regression_core.solvers.active_set import State, Work, solve_point, start_from_b, without_noise
from regression_core.solvers.cholesky import append_term, dot, solve_lower, solve_upper
from regression_core.solvers.newton_step import Penalty

LARGEST_BUNDLE = 6
NEARLY_THE_SAME = 0.9  # as a correlation
LEAST_STIFFNESS = 1e-10  # It keeps the factor of exact copies from magnifying rounding.


class Bundles(NamedTuple):
    members: np.ndarray  # (bundles, m), and −1 after the last
    grams: np.ndarray  # (bundles, m, m), padded with the identity


class Factors(NamedTuple):
    """Of each bundle's moving terms."""

    sizes: np.ndarray
    places: np.ndarray  # (bundles, m): their places in the bundle
    factors: np.ndarray
    column: np.ndarray  # room for one bundle's vector


def find_bundles(matrix: Any, is_rows: bool, offset: np.ndarray, first_term: int) -> Bundles:
    """Candidates are the terms that are not zero in the same rows. The arguments are those of `Products`."""
    marks = np.random.default_rng(0).integers(0, 2**62, matrix.shape[1], np.uint64)
    totals = np.append(np.uint64(0), np.cumsum(marks[matrix.indices]))
    patterns = np.diff(totals[matrix.indptr])
    order = np.argsort(patterns, kind="stable")
    order = order[patterns[order] != 0]
    _, firsts, counts = np.unique(patterns[order], return_index=True, return_counts=True)
    firsts, counts = firsts[counts > 1], counts[counts > 1]
    places = np.arange(min(int(counts.max(initial=1)), LARGEST_BUNDLE))
    members = np.where(places < counts[:, None], order.take(firsts[:, None] + places, mode="clip"), -1)
    grams, is_close = np.tile(np.eye(len(places)), (len(members), 1, 1)), np.zeros(len(members), bool)
    for one, other in combinations(places, 2):
        has_both = members[:, other] >= 0
        left, right = members[has_both, one], members[has_both, other]
        plain = matrix[left].multiply(matrix[right]).sum(axis=1) if is_rows else matrix[left, right]
        grams[has_both, one, other] = grams[has_both, other, one] = plain - offset[left] * offset[right]
        is_close |= np.abs(grams[:, one, other]) > NEARLY_THE_SAME
    return Bundles(np.where(members < 0, -1, members + first_term)[is_close], grams[is_close])


def solve_block(work: Work, state: State, l1: float, l2: float) -> State:
    """Solves a few terms with the others held. `work` has their gradient, and gets their new one."""
    largest = 1.0
    for i in range(len(work.b)):
        work.correlation[i] = work.gradient[i] + dot(work.gram[i], work.b)
        largest = max(largest, abs(work.correlation[i]))
    _, state = solve_point(work, state, l1, l2, 0.0, largest)
    for i in range(len(work.b)):
        work.b[i] = without_noise(work, i, l1, largest)
    return state


def solve_bundles(
    bundles: Bundles, work: Work, penalty: Penalty, b: np.ndarray, gradient: np.ndarray, l1: float, l2: float
) -> bool:
    """Solves each bundle whose terms contend, with all others held. Gives whether there was any."""
    has_moved = False
    for index in range(len(bundles.members)):
        members, contenders, has_side = bundles.members[index], 0, False
        for j in members:
            if j >= 0:
                contenders += b[j] != 0 or abs(gradient[j]) > l1 * penalty.l1_weight[j]
                has_side |= l1 * penalty.l1_weight[j] > 0 or penalty.positive[j]
        if contenders < 2 or not has_side:
            continue
        for i, j in enumerate(members):
            work.b[i], work.sign[i], work.positive[i] = b[j] if j >= 0 else 0.0, 0.0, penalty.positive[j]
            work.l1_weight[i], work.l2_weight[i] = penalty.l1_weight[j], penalty.l2_weight[j]
            for other in range(len(members)):
                work.gram[i, other] = bundles.grams[index, i, other]
        size = start_from_b(work)[0]
        for i, j in enumerate(members):
            work.gradient[i] = gradient[j] if j >= 0 else 0.0
        solve_block(work, (size, -1.0, 0), l1, l2)
        for i, j in enumerate(members):
            if j >= 0:
                b[j] = work.b[i]
        has_moved = True
    return has_moved


def hold_back(
    bundles: Bundles, b: np.ndarray, side: np.ndarray, is_moving: np.ndarray, slack: np.ndarray
) -> None:
    """Keeps a term from entering beside its near copy, which could send it straight back across zero."""
    for index in range(len(bundles.members)):
        members, moving = bundles.members[index], 0.0
        for j in members:
            moving += is_moving[j] if j >= 0 else 0.0
        for j in members:
            if moving > 1 and j >= 0 and b[j] == 0 and side[j] != 0:
                is_moving[j] = slack[j] = 0.0


def factor_bundles(bundles: Bundles, found: Factors, is_moving: np.ndarray, stiffness: np.ndarray) -> None:
    for index in range(len(bundles.members)):
        places, size = found.places[index], 0
        for place, j in enumerate(bundles.members[index]):
            if j >= 0 and is_moving[j]:
                places[size], size = place, size + 1
                products, penalty = bundles.grams[index, place], stiffness[j] + LEAST_STIFFNESS
                append_term(found.factors[index], products, places[:size], penalty, found.column, 0)
        found.sizes[index] = size


def precondition_bundles(bundles: Bundles, found: Factors, slack: np.ndarray, out: np.ndarray) -> None:
    for index in range(len(bundles.members)):
        members, places, x = bundles.members[index], found.places[index], found.column[: found.sizes[index]]
        if len(x) > 1:
            for i in range(len(x)):
                x[i] = slack[members[places[i]]]
            solve_lower(found.factors[index], x)
            solve_upper(found.factors[index], x)
            for i in range(len(x)):
                out[members[places[i]]] = x[i]
