"""The L1 kernel:  minimise ½bᵀGb − cᵀb + Σ ( l1·u_j·|b_j| + l2/2 · v_j·b_j² ),  some b_j ≥ 0.

With the signs of the non-zero terms fixed, this is a linear system. The kernel keeps a Cholesky factor of
that system, steps to its solution, drops a term that would change sign on the way, and adds those whose
gradient exceeds their penalty. It stops only when the optimality conditions hold on a fresh gradient.

G has a unit diagonal. This is plain Python in the subset that numba compiles: see `kernel.py`.
"""

from typing import NamedTuple

import numpy as np

from regression_core.solvers.cholesky import (
    add_multiple,
    append_term,
    begin_columns,
    dot,
    remove_term,
    solve_lower,
    solve_upper,
)

TOLERANCE = 1e-9  # as a share of each term's penalty
ROUNDING = 2e-15  # as a share of the numbers that are added up to give a gradient
SMALL_SYSTEM = 24  # up to this many active terms, factoring afresh is quicker than iterating
DEPENDENT_PIVOT = 1e-5  # a column with a smaller pivot is in effect a combination of the active ones

# The number of active terms; the l2 in their factor, which is kept while l2 falls; and what that has cost.
State = tuple[int, float, int]


class Work(NamedTuple):
    """The problem and all that the steps below share. The active terms are the first `size` of `active`."""

    gram: np.ndarray
    correlation: np.ndarray
    l1_weight: np.ndarray
    l2_weight: np.ndarray
    positive: np.ndarray
    # These have an entry for each term.
    b: np.ndarray
    sign: np.ndarray  # 0 for a term that is not active
    gradient: np.ndarray
    earlier_gradient: np.ndarray  # at the λ before this one
    wanted_sign: np.ndarray  # the sign with which a candidate would enter
    # These have an entry for each active term.
    active: np.ndarray
    factor: np.ndarray
    slack: np.ndarray  # how far the term is from its optimality condition
    tolerance: np.ndarray
    step: np.ndarray  # the change in b that takes up the slack
    # These have an entry for each candidate to enter.
    candidates: np.ndarray
    urgency: np.ndarray
    scratch: np.ndarray


def solve_path(
    gram: np.ndarray,
    correlation: np.ndarray,
    l1_weight: np.ndarray,
    l2_weight: np.ndarray,
    positive: np.ndarray,
    l1s: np.ndarray,
    l2s: np.ndarray,
    b: np.ndarray,
    solutions: np.ndarray,
    converged: np.ndarray,
) -> None:
    """Fills `solutions` (L, p) and `converged` (L,), starting from `b`, which it overwrites."""
    work = new_work(gram, correlation, l1_weight, l2_weight, positive, b)
    size, largest_correlation = start_from_b(work)
    state = (size, -1.0, 0)
    for point in range(len(l1s)):
        l1, lookahead = l1s[point], 0.0
        if point >= 2 and l1s[point - 1] < l1s[point - 2]:
            lookahead = min((l1 - l1s[point - 1]) / (l1s[point - 1] - l1s[point - 2]), 1.0)
        converged[point], state = solve_point(work, state, l1, l2s[point], lookahead, largest_correlation)
        for j in range(len(b)):
            solutions[point, j] = without_noise(work, j, l1, largest_correlation)


def new_work(
    gram: np.ndarray,
    correlation: np.ndarray,
    l1_weight: np.ndarray,
    l2_weight: np.ndarray,
    positive: np.ndarray,
    b: np.ndarray,
) -> Work:
    terms = len(b)
    by_term, by_place, indices = np.zeros((4, terms)), np.empty((4, terms)), np.empty((2, terms), np.int64)
    # The factor's rows are padded to a length that keeps them from evicting each other from the cache.
    factor = np.empty((terms, (terms + 7) // 16 * 16 + 8))
    return Work(
        gram, correlation, l1_weight, l2_weight, positive, b, by_term[0], by_term[1], by_term[2], by_term[3],
        indices[0], factor, by_place[0], by_place[1], by_place[2],
        indices[1], by_place[3], np.empty((5, terms)),
    )  # fmt: skip


def solve_point(
    work: Work, state: State, l1: float, l2: float, lookahead: float, largest_correlation: float
) -> tuple[bool, State]:
    """Moves b to the solution at these penalties, and gives whether it got there."""
    size, shift, wasted = state
    for attempt in range(100 + 20 * len(work.b)):
        if l2 != shift and (size <= SMALL_SYSTEM or 6 * wasted > size or not l2 <= shift <= 100 * l2):
            shift, wasted = l2, 0
            factor_afresh(work, size, shift)
        settled, rounding = measure_slack(work, size, l1, l2, largest_correlation)
        waiting = 0
        if settled or attempt == 0:
            waiting = find_candidates(work, l1, rounding, 0.0 if settled else lookahead, attempt == 0)
        grown = admit_candidates(work, size, waiting, l1, shift, rounding, settled)
        if settled and grown == size:
            return True, (size, shift, wasted)
        size, iterations = step_to_solution(work, grown, l1, l2 - shift)
        wasted += iterations
        refresh_gradient(work, size)
    return False, (size, shift, wasted)


def without_noise(work: Work, j: int, l1: float, largest_correlation: float) -> float:
    """A tie can leave a term in with a coefficient of rounding size and either sign."""
    is_noise = l1 * work.l1_weight[j] > 0 and work.b[j] * work.sign[j] < 0.1 * ROUNDING * largest_correlation
    return 0.0 if is_noise else work.b[j]


def start_from_b(work: Work) -> tuple[int, float]:
    """Makes the non-zero terms active. Gives their number, and the largest correlation in size."""
    size, largest_correlation = 0, 0.0
    for j in range(len(work.b)):
        largest_correlation = max(largest_correlation, abs(work.correlation[j]))
        if work.b[j] != 0:
            work.active[size], work.sign[j] = j, 1.0 if work.b[j] > 0 else -1.0
            size += 1
    refresh_gradient(work, size)
    return size, largest_correlation


def refresh_gradient(work: Work, size: int) -> None:
    """Computes c − Gb from scratch, four rows of G at a time."""
    gram, b, active, gradient = work.gram, work.b, work.active, work.gradient
    for j in range(len(gradient)):
        gradient[j] = work.correlation[j]
    whole = size - size % 4
    for i in range(0, whole, 4):
        j0, j1, j2, j3 = active[i], active[i + 1], active[i + 2], active[i + 3]
        row0, row1, row2, row3 = gram[j0], gram[j1], gram[j2], gram[j3]
        b0, b1, b2, b3 = b[j0], b[j1], b[j2], b[j3]
        for j in range(len(gradient)):
            gradient[j] -= b0 * row0[j] + b1 * row1[j] + b2 * row2[j] + b3 * row3[j]
    for i in range(whole, size):
        add_multiple(gradient, -b[active[i]], gram[active[i]])


def factor_afresh(work: Work, size: int, shift: float) -> None:
    for first in range(0, size, 4):
        coming = work.active[first : min(first + 4, size)]
        done = begin_columns(work.factor, work.gram, work.active[:first], coming, work.scratch)
        for turn in range(len(coming)):
            extend_factor(work, first + turn, shift, work.scratch[turn], done)


def extend_factor(work: Work, place: int, shift: float, column: np.ndarray, done: int) -> float:
    """Adds the term at this place to the factor, and gives its pivot."""
    j, active = work.active[place], work.active[: place + 1]
    return append_term(work.factor, work.gram[j], active, shift * work.l2_weight[j], column, done)


def measure_slack(
    work: Work, size: int, l1: float, l2: float, largest_correlation: float
) -> tuple[bool, float]:
    """Gives whether every active term is optimal, and how much of a gradient may be rounding."""
    rounding = largest_correlation
    for i in range(size):
        rounding += abs(work.b[work.active[i]])
    rounding *= ROUNDING
    # A large elastic net is solved by iteration, where each further digit has its price.
    settled, allowed = True, TOLERANCE * (100 if l2 > 0 and size > SMALL_SYSTEM else 1)
    for i in range(size):
        j = work.active[i]
        pull = l1 * work.l1_weight[j] * work.sign[j] + l2 * work.l2_weight[j] * work.b[j]
        work.slack[i], work.tolerance[i] = work.gradient[j] - pull, allowed * abs(pull) + rounding
        settled &= abs(work.slack[i]) <= work.tolerance[i]
    return settled, rounding


def find_candidates(work: Work, l1: float, rounding: float, lookahead: float, is_new_lambda: bool) -> int:
    """Lists the idle terms whose gradient exceeds their penalty, and counts them.

    With a `lookahead`, the gradient's trend over the last λs is continued, to find those about to enter.
    """
    waiting = 0
    for j in range(len(work.b)):
        expected = work.gradient[j] + lookahead * (work.gradient[j] - work.earlier_gradient[j])
        if is_new_lambda:
            work.earlier_gradient[j] = work.gradient[j]
        reach = expected if work.positive[j] else abs(expected)
        over = reach - (1 + TOLERANCE) * l1 * work.l1_weight[j] - rounding
        if over > 0 and work.sign[j] == 0:
            work.candidates[waiting], work.urgency[waiting] = j, over
            work.wanted_sign[j] = 1.0 if expected > 0 else -1.0
            waiting += 1
    return waiting


def bring_most_urgent_to(work: Work, place: int, waiting: int, rounding: float) -> None:
    """Of duplicate columns the first wins, so that every route finds the same solution."""
    candidates, urgency, first = work.candidates, work.urgency, place
    for i in range(place, waiting):
        lead = urgency[i] - urgency[first]
        if lead > rounding or (lead >= -rounding and candidates[i] < candidates[first]):
            first = i
    candidates[first], candidates[place] = candidates[place], candidates[first]
    urgency[first], urgency[place] = urgency[place], urgency[first]


def admit_candidates(
    work: Work, size: int, waiting: int, l1: float, shift: float, rounding: float, settled: bool
) -> int:
    """Makes active those that still want to enter once the others have moved, and gives the new size.

    It leaves `step` half solved: only the upper triangular solve remains.
    """
    slack, step, refusals, size_before = work.slack, work.step, 0, size
    for i in range(size):
        slack[i] = step[i] = 0.0 if settled else slack[i]
    if not settled:
        solve_lower(work.factor, step[:size])
    done = 0
    for turn in range(waiting):
        if refusals == 2:
            break
        if turn % 4 == 0:  # The next four have their columns begun together.
            coming = work.candidates[turn : min(turn + 4, waiting)]
            for place in range(turn, turn + len(coming)):
                bring_most_urgent_to(work, place, waiting, rounding)
            done = begin_columns(work.factor, work.gram, work.active[:size], coming, work.scratch)
        j = work.active[size] = work.candidates[turn]
        column = work.scratch[turn % 4]
        pivot, sign = extend_factor(work, size, shift, column, done), work.wanted_sign[j]
        slack[size] = work.gradient[j] - l1 * work.l1_weight[j] * sign
        work.tolerance[size] = TOLERANCE * l1 * work.l1_weight[j] + rounding
        # Its claim is the slack that is left once the terms before it have moved. A duplicate has none.
        claim = slack[size] - dot(column[:size], step[:size])
        # Along a dependent column, a claim made of rounding would send the step off to infinity.
        # So the claim must be clear, and come from a fresh gradient.
        is_dependent = pivot < DEPENDENT_PIVOT
        is_doubtful = is_dependent and not (settled and size == size_before)
        if is_doubtful or claim * sign <= 0.5 * work.tolerance[size] + (50 * rounding if is_dependent else 0):
            refusals += 1
            continue
        work.sign[j], step[size] = sign, claim / pivot
        size += 1
        if is_dependent:
            break  # The step will swap this term for another.
    return size


def step_to_solution(work: Work, size: int, l1: float, l2_change: float) -> tuple[int, int]:
    """Moves b to the active terms' solution, dropping each term that reaches zero on the way.

    Gives the new size, and the iterations spent because l2 has changed since the factor was made.
    """
    b, sign, active, step, iterations = work.b, work.sign, work.active, work.step, 0
    while size > 0:
        solve_upper(work.factor, step[:size])
        if l2_change != 0:
            iterations += correct_for_shift(work, size, l2_change)
        length, stopper = 1.0, -1
        for i in range(size):
            j = active[i]
            keeps_sign = work.positive[j] or l1 * work.l1_weight[j] > 0
            if keeps_sign and step[i] * sign[j] < 0 and -b[j] / step[i] <= length:
                length, stopper = max(-b[j] / step[i], 0.0), i
        for i in range(size):
            b[active[i]] += length * step[i]
        if stopper < 0:
            break
        b[active[stopper]] = sign[active[stopper]] = 0.0
        remove_term(work.factor, size, stopper)
        size -= 1
        for i in range(size):
            old = i if i < stopper else i + 1
            active[i], work.tolerance[i] = active[old], work.tolerance[old]
            work.slack[i] = step[i] = (1 - length) * work.slack[old]
        solve_lower(work.factor, step[:size])
    return size, iterations


def correct_for_shift(work: Work, size: int, l2_change: float) -> int:
    """Turns `step` = M⁻¹·slack into (M + diag excess)⁻¹·slack, and counts its iterations.

    The factor M was made for an earlier l2. It preconditions conjugate gradients, and since the two
    matrices differ only on the diagonal, no product with either is needed.
    """
    step, scratch = work.step, work.scratch
    residual, image, direction = scratch[0, :size], scratch[1, :size], scratch[2, :size]
    preconditioned, excess = scratch[3, :size], scratch[4, :size]
    for i in range(size):
        residual[i] = image[i] = work.slack[i]
        direction[i], step[i], excess[i] = step[i], 0.0, l2_change * work.l2_weight[work.active[i]]
    product = dot(residual, direction)
    for iteration in range(size + 1):
        curvature = 0.0
        for i in range(size):
            curvature += direction[i] * (image[i] + excess[i] * direction[i])
        if curvature <= 0:
            return iteration
        length, unsettled = product / curvature, 0
        for i in range(size):
            step[i] += length * direction[i]
            residual[i] -= length * (image[i] + excess[i] * direction[i])
            preconditioned[i] = residual[i]
            unsettled += abs(residual[i]) > 0.5 * work.tolerance[i]
        if unsettled == 0:
            return iteration
        solve_lower(work.factor, preconditioned)
        solve_upper(work.factor, preconditioned)
        previous, product = product, dot(residual, preconditioned)
        for i in range(size):
            direction[i] = preconditioned[i] + product / previous * direction[i]
            image[i] = residual[i] + product / previous * image[i]
    return size
