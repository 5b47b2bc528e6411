"""One step towards a logistic solution: how far a point is from optimal, and where its quadratic leads.

This is plain Python in the subset that numba compiles: see `kernel.py`.
"""

from typing import NamedTuple

import numpy as np

from regression_core.solvers.active_set import (
    ROUNDING,
    State,
    Work,
    new_work,
    solve_point,
    start_from_b,
    without_noise,
)
from regression_core.solvers.cholesky import add_multiple

TOLERANCE = 5e-7  # as a share of the penalty
UNPENALISED_TOLERANCE = 1e-11  # Where terms separate the outcomes, this is what ends their growth.
NO_ENTRY = 1e100  # an L1 penalty that keeps every penalised term out
MOST_STEPS = 300
MOST_TRIALS = 40  # of one step


class Penalty(NamedTuple):
    """Each has an entry for each term."""

    l1_weight: np.ndarray
    l2_weight: np.ndarray
    positive: np.ndarray
    leeway: np.ndarray  # multiplies the tolerance


class Quadratic(NamedTuple):
    """The loss near some point, in the L1 kernel's form."""

    terms: np.ndarray
    scale: np.ndarray  # the roots of the Hessian's diagonal, which the kernel needs to be 1
    work: Work


def advance(
    penalty: Penalty,
    hessian: np.ndarray,
    l1: float,
    l2: float,
    least: float,
    b: np.ndarray,
    gradient: np.ndarray,
    trial: np.ndarray,
    trial_gradient: np.ndarray,
) -> float:
    """One step at one λ, for rows that are read elsewhere. `least` is the smallest miss so far.

    It moves `b` to `trial` and gives its miss, or infinity if it will not. Then it proposes the next trial.
    """
    terms = np.arange(len(b))
    miss, is_taken = judge(penalty, terms, b, gradient, trial, trial_gradient, l1, l2, least)
    if not is_taken:
        return np.inf
    for j in terms:
        b[j], gradient[j] = trial[j], trial_gradient[j]
    if miss > 1:
        model = quadratic(hessian.copy(), terms, b, penalty)
        propose(model, (start_from_b(model.work)[0], -1.0, 0), b, gradient, l1, l2, b, trial)
    return miss


def allowed_miss(
    penalty: Penalty, terms: np.ndarray, b: np.ndarray, l1: float, l2: float
) -> tuple[float, float]:
    """How far a term may be from optimal: for each unit of its leeway, and for rounding."""
    largest = total = 0.0
    for j in terms:
        total += abs(b[j])
        largest = max(largest, abs(b[j]) * min(penalty.l2_weight[j] / penalty.leeway[j], penalty.leeway[j]))
    is_penalised = 0 < l1 + l2 < NO_ENTRY and l1 + largest > 0
    allowed = TOLERANCE * (l1 + l2 * largest) if is_penalised else 0.0
    return allowed, max(ROUNDING * (10 + total), 0.0 if is_penalised else UNPENALISED_TOLERANCE)


def miss_of(
    penalty: Penalty, terms: np.ndarray, b: np.ndarray, gradient: np.ndarray, l1: float, l2: float
) -> float:
    """By how much these terms miss their optimality conditions, as a multiple of what is allowed."""
    (allowed, rounding), worst = allowed_miss(penalty, terms, b, l1, l2), 0.0
    for j in terms:
        bound, pull = l1 * penalty.l1_weight[j], gradient[j] - l2 * penalty.l2_weight[j] * b[j]
        if b[j] != 0:
            excess = abs(pull - bound if b[j] > 0 else pull + bound)
        else:
            excess = (pull if penalty.positive[j] else abs(pull)) - bound
        if excess > 0:
            worst = max(worst, excess / (allowed * penalty.leeway[j] + rounding))
    return worst


def quadratic(hessian: np.ndarray, terms: np.ndarray, b: np.ndarray, penalty: Penalty) -> Quadratic:
    """It takes `hessian` over. The L1 kernel starts from `b`."""
    size = len(terms)
    scale, parts, positive = np.empty(size), np.zeros((5, size)), np.empty(size, np.bool_)
    correlation, l1_weight, l2_weight, start, inverse = parts[0], parts[1], parts[2], parts[3], parts[4]
    for k, j in enumerate(terms):
        scale[k] = np.sqrt(hessian[k, k]) if hessian[k, k] > 0 else 1.0
        inverse[k], start[k], positive[k] = 1 / scale[k], b[j] * scale[k], penalty.positive[j]
        l1_weight[k], l2_weight[k] = penalty.l1_weight[j] / scale[k], penalty.l2_weight[j] / scale[k] ** 2
    for k in range(size):
        row = hessian[k]
        for other in range(size):
            row[other] *= inverse[k] * inverse[other]
    return Quadratic(terms, scale, new_work(hessian, correlation, l1_weight, l2_weight, positive, start))


def propose(
    model: Quadratic,
    state: State,
    near: np.ndarray,
    gradient: np.ndarray,
    l1: float,
    l2: float,
    b: np.ndarray,
    trial: np.ndarray,
) -> State:
    """Puts in `trial` the minimum of the quadratic that has this gradient at `near`, if that is near `b`."""
    work, largest = model.work, 0.0
    change = work.scratch[1]
    for k, j in enumerate(model.terms):
        change[k] = gradient[j] / model.scale[k] - work.gradient[k]
    for k, j in enumerate(model.terms):
        if near[j] != work.b[k] / model.scale[k]:
            add_multiple(change, near[j] * model.scale[k] - work.b[k], work.gram[k])
    for k in range(len(change)):
        work.correlation[k] += change[k]
        work.gradient[k] += change[k]
        largest = max(largest, abs(work.correlation[k]))
    _, state = solve_point(work, state, l1, l2, 0.0, largest)
    for k, j in enumerate(model.terms):
        trial[j] = without_noise(work, k, l1, largest) / model.scale[k]
    limit_step(model.terms, b, trial)
    return state


def limit_step(terms: np.ndarray, b: np.ndarray, trial: np.ndarray) -> None:
    """Keeps `trial` near `b`. Where the loss is flat, its quadratic points far beyond the minimum."""
    longest = size = 0.0
    for j in terms:
        longest, size = max(longest, abs(trial[j] - b[j])), max(size, abs(b[j]))
    if longest > 2 + size:
        for j in terms:
            trial[j] = b[j] + (trial[j] - b[j]) * (2 + size) / longest


def smallest_pivot(work: Work, size: int) -> float:
    smallest = 1.0
    for place in range(size):
        smallest = min(smallest, work.factor[place, place])
    return smallest


def judge(
    penalty: Penalty,
    terms: np.ndarray,
    b: np.ndarray,
    gradient: np.ndarray,
    trial: np.ndarray,
    trial_gradient: np.ndarray,
    l1: float,
    l2: float,
    least: float,
) -> tuple[float, bool]:
    """The trial's miss, and whether to take it. If not, it is moved back towards `b` to be tried again.

    It is taken if it clearly beats `least`, the smallest miss so far, or if the objective falls all the way.
    """
    miss = miss_of(penalty, terms, trial, trial_gradient, l1, l2)
    if miss < max(0.9 * least, 1):
        return miss, True
    at_start, at_end = slopes(penalty, terms, b, gradient, trial, trial_gradient, l1, l2)
    if at_end <= 0 or at_start >= 0:
        return miss, True
    share = min(max(0.9 * at_start / (at_start - at_end), 0.1), 0.9)
    for j in terms:
        trial[j] = b[j] + share * (trial[j] - b[j])
    return miss, False


def best_length(
    penalty: Penalty,
    terms: np.ndarray,
    b: np.ndarray,
    gradient: np.ndarray,
    trial: np.ndarray,
    trial_gradient: np.ndarray,
    l1: float,
    l2: float,
) -> float:
    """How much further the step from `b` to `trial` should have gone, as a share of it, by the secant."""
    for j in terms:
        if np.sign(b[j]) != np.sign(trial[j]) and (l1 * penalty.l1_weight[j] > 0 or penalty.positive[j]):
            return 0.0  # The objective has a corner on the way.
    at_start, at_end = slopes(penalty, terms, b, gradient, trial, trial_gradient, l1, l2)
    return min(max(at_end / (at_start - at_end), -0.5), 1.0) if at_start < at_end else 0.0


def slopes(
    penalty: Penalty,
    terms: np.ndarray,
    b: np.ndarray,
    gradient: np.ndarray,
    trial: np.ndarray,
    trial_gradient: np.ndarray,
    l1: float,
    l2: float,
) -> tuple[float, float]:
    """The objective's slope along the step from `b` to `trial`, at each of its ends."""
    at_start = at_end = 0.0
    for j in terms:
        step, bound, stiffness = trial[j] - b[j], l1 * penalty.l1_weight[j], l2 * penalty.l2_weight[j]
        at_start += step * (stiffness * b[j] - gradient[j] + bound * np.sign(b[j] if b[j] else step))
        at_end += step * (stiffness * trial[j] - trial_gradient[j] + bound * np.sign(trial[j] or b[j]))
    return at_start, at_end
