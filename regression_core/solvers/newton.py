"""The logistic kernel:  minimise  −Σ s_i·( y_i·η_i − log(1 + e^η_i) )  +  the L1 kernel's penalty,  η = Zb.

Each step replaces the loss by a quadratic, which the L1 kernel solves. The quadratic's Hessian covers only
the terms that are in use or about to be, and is kept, with its factor, until it costs more steps than a
new one would. A λ starts from the trend of those before it, and ends only when the optimality conditions
hold on a fresh gradient. The intercept is a column of ones without a penalty.

This is plain Python in the subset that numba compiles: see `kernel.py`.
"""

from typing import NamedTuple

import numpy as np

from regression_core.solvers.active_set import (
    State,
    Work,
    new_work,
    refresh_gradient,
    solve_point,
    start_from_b,
    without_noise,
)
from regression_core.solvers.cholesky import dot
from regression_core.solvers.logistic_rows import Rows, add_products, evaluate, hessian_of

TOLERANCE = 5e-7  # as a share of the penalty
UNPENALISED_TOLERANCE = 1e-11  # Where terms separate the outcomes, this is what ends their growth.
NO_ENTRY = 1e100  # an L1 penalty that keeps every penalised term out
MOST_STEPS = 300
REMEMBERED = 4  # λs whose trend is continued
NEARLY_IN = 0.75  # A term joins the Hessian once its gradient is this share of its penalty.
USUAL_STEPS = 3
FLOPS_PER_CALL = 2e9  # The kernel returns about this often, so that a fit can be cancelled.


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


def solve_path(
    rows: Rows,
    penalty: Penalty,
    l1s: np.ndarray,
    l2s: np.ndarray,
    first: int,
    b: np.ndarray,
    gradients: np.ndarray,
    solutions: np.ndarray,
    converged: np.ndarray,
) -> int:
    """Fills `solutions` (L, q) and `converged` (L,) from point `first` on, and gives where it has stopped.

    `b` is the start. It and `gradients` (REMEMBERED, q), of the last points, carry over to the next call.
    """
    width, count = rows.columns.shape
    everything = np.arange(width)
    gradient, trial, trial_gradient = np.zeros(width), b.copy(), np.zeros(width)
    evaluate(rows, b, np.flatnonzero(b), everything, gradient)
    model = quadratic(np.zeros((0, 0)), everything[:0], b, penalty)
    outside, state, wasted, flops = everything, (0, -1.0, 0), np.inf, 0.0

    for point in range(first, len(l1s)):
        l1, l2 = l1s[point], l2s[point]
        # The quadratic is made to pass through this pair. At first it is only a forecast.
        near, near_gradient = b.copy(), gradient.copy()
        has_trend = forecast(l1s + l2s, point, solutions, gradients, near, near_gradient)
        is_stale = (
            wasted > price_of(len(model.terms), count)
            or miss_of(penalty, outside, b, near_gradient, l1, l2) > 1
        )
        if flops > FLOPS_PER_CALL * (1 if is_stale else 3):
            return point
        least = miss = miss_of(penalty, everything, b, gradient, l1, l2)
        steps = 0
        while miss > 1 and steps < MOST_STEPS:
            if is_stale:
                terms, outside = choose_terms(penalty, b, near, near_gradient, l1)
                # A Hessian that is taken a little ahead serves for more λs.
                ahead = b + 2 * (near - b) if has_trend and steps == 0 else b
                evaluate(rows, ahead, np.flatnonzero(ahead), everything[:0], trial_gradient)
                model = quadratic(hessian_of(rows, terms), terms, b, penalty)
                state, wasted = (start_from_b(model.work)[0], -1.0, 0), 0.0
                flops += count * len(terms) ** 2 / 4
            state = propose(model, state, near, near_gradient, l1, l2, b, trial)
            before, is_stale = miss, False
            for _ in range(40):
                evaluate(rows, trial, model.terms[trial[model.terms] != 0], model.terms, trial_gradient)
                miss = miss_of(penalty, model.terms, trial, trial_gradient, l1, l2)
                if miss < max(0.9 * least, 1) or not shortened(
                    penalty, model.terms, b, gradient, trial, trial_gradient, l1, l2
                ):
                    break
                is_stale = True
            for j in model.terms:
                b[j] = near[j] = trial[j]
                gradient[j] = near_gradient[j] = trial_gradient[j]
            steps, least, flops = steps + 1, min(least, miss), flops + count * len(model.terms)
            wasted += steps > USUAL_STEPS
            is_stale |= miss > 0.5 * before or wasted > 2 * price_of(len(model.terms), count) + 4
            if miss <= 1 or is_stale:
                for j in outside:
                    gradient[j] = 0.0
                add_products(rows.columns, outside, 0, rows.residuals, gradient)
                for j in outside:
                    near[j], near_gradient[j] = 0.0, gradient[j]
                outside_miss, flops = miss_of(penalty, outside, b, gradient, l1, l2), flops + count * width
                if outside_miss > 1:
                    least = miss = max(miss, outside_miss)
                    is_stale = True
        converged[point] = miss <= 1
        for j in range(width):
            solutions[point, j], gradients[point % REMEMBERED, j] = b[j], gradient[j]
    return len(l1s)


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
    miss = miss_of(penalty, terms, trial, trial_gradient, l1, l2)
    if miss >= max(0.9 * least, 1) and shortened(penalty, terms, b, gradient, trial, trial_gradient, l1, l2):
        return np.inf
    for j in terms:
        b[j], gradient[j] = trial[j], trial_gradient[j]
    if miss > 1:
        model = quadratic(hessian.copy(), terms, b, penalty)
        propose(model, (start_from_b(model.work)[0], -1.0, 0), b, gradient, l1, l2, b, trial)
    return miss


def price_of(terms: int, rows: int) -> float:
    """What a new Hessian and its factor cost, in steps."""
    return (rows * terms + terms**2 / 2) / (6 * rows + 9 * terms) + 1


def forecast(
    lambdas: np.ndarray,
    point: int,
    solutions: np.ndarray,
    gradients: np.ndarray,
    b: np.ndarray,
    gradient: np.ndarray,
) -> bool:
    """Continues `b` and `gradient` by a polynomial in λ, through the last evenly spaced points."""
    known = 1
    while known < min(point, REMEMBERED) and lambdas[point] > 0:
        spacing = lambdas[point - known] / lambdas[point - known - 1]
        if not 0.6 < spacing < 1 or abs(lambdas[point] / lambdas[point - 1] - spacing) > 0.3 * (1 - spacing):
            break
        known += 1
    for back in range(2, known + 1):
        weight = 1.0
        for other in range(1, known + 1):
            if other != back:
                at = lambdas[point - other]
                weight *= (lambdas[point] - at) / (lambdas[point - back] - at)
        earlier, last = gradients[(point - back) % REMEMBERED], gradients[(point - 1) % REMEMBERED]
        for j in range(len(b)):
            b[j] += weight * (solutions[point - back, j] - solutions[point - 1, j])
            gradient[j] += weight * (earlier[j] - last[j])
    return known > 1


def miss_of(
    penalty: Penalty, terms: np.ndarray, b: np.ndarray, gradient: np.ndarray, l1: float, l2: float
) -> float:
    """By how much these terms miss their optimality conditions, as a multiple of what is allowed."""
    largest = worst = 0.0
    for j in terms:
        largest = max(largest, abs(b[j]) * min(penalty.l2_weight[j] / penalty.leeway[j], penalty.leeway[j]))
    is_penalised = 0 < l1 + l2 < NO_ENTRY and l1 + largest > 0
    allowed = TOLERANCE * (l1 + l2 * largest) if is_penalised else 0.0
    rounding = 2e-14 if is_penalised else UNPENALISED_TOLERANCE
    for j in terms:
        bound, pull = l1 * penalty.l1_weight[j], gradient[j] - l2 * penalty.l2_weight[j] * b[j]
        if b[j] != 0:
            excess = abs(pull - bound if b[j] > 0 else pull + bound)
        else:
            excess = (pull if penalty.positive[j] else abs(pull)) - bound
        if excess > 0:
            worst = max(worst, excess / (allowed * penalty.leeway[j] + rounding))
    return worst


def choose_terms(
    penalty: Penalty, b: np.ndarray, near: np.ndarray, gradient: np.ndarray, l1: float
) -> tuple[np.ndarray, np.ndarray]:
    """The terms that the Hessian is to cover, and the others."""
    claims, used = np.empty(len(b)), 0
    for j in range(len(b)):
        bound, pull = l1 * penalty.l1_weight[j], gradient[j] if penalty.positive[j] else abs(gradient[j])
        claims[j] = np.inf if b[j] != 0 or near[j] != 0 or bound == 0 else pull / bound
        used += claims[j] == np.inf
    least = NEARLY_IN
    while (claims >= least).sum() > 1.5 * used + 24 and (claims[claims < np.inf] >= 1.03 * least).any():
        least *= 1.03
    return np.flatnonzero(claims >= least), np.flatnonzero(~(claims >= least))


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
    scaled = work.scratch[1]
    for k, j in enumerate(model.terms):
        scaled[k] = near[j] * model.scale[k]
    for k, j in enumerate(model.terms):
        work.correlation[k] = gradient[j] / model.scale[k] + dot(work.gram[k], scaled)
        largest = max(largest, abs(work.correlation[k]))
    refresh_gradient(work, state[0])
    _, state = solve_point(work, state, l1, l2, 0.0, largest)
    longest = size = 0.0
    for k, j in enumerate(model.terms):
        trial[j] = without_noise(work, k, l1, largest) / model.scale[k]
        longest, size = max(longest, abs(trial[j] - b[j])), max(size, abs(b[j]))
    if longest > 2 + size:  # Where the loss is flat, its quadratic points far beyond the minimum.
        for j in model.terms:
            trial[j] = b[j] + (trial[j] - b[j]) * (2 + size) / longest
    return state


def shortened(
    penalty: Penalty,
    terms: np.ndarray,
    b: np.ndarray,
    gradient: np.ndarray,
    trial: np.ndarray,
    trial_gradient: np.ndarray,
    l1: float,
    l2: float,
) -> bool:
    """Moves `trial` back towards `b` if the objective rises there. If not, it has fallen all the way."""
    at_start = at_end = 0.0
    for j in terms:
        step, bound, stiffness = trial[j] - b[j], l1 * penalty.l1_weight[j], l2 * penalty.l2_weight[j]
        at_start += step * (stiffness * b[j] - gradient[j] + bound * np.sign(b[j] if b[j] else step))
        at_end += step * (stiffness * trial[j] - trial_gradient[j] + bound * np.sign(trial[j] or b[j]))
    if at_end <= 0 or at_start >= 0:
        return False
    share = min(max(0.9 * at_start / (at_start - at_end), 0.1), 0.9)
    for j in terms:
        trial[j] = b[j] + share * (trial[j] - b[j])
    return True
