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
    start_from_b,
)
from regression_core.solvers.logistic_rows import Rows, add_products, evaluate, hessian_of
from regression_core.solvers.newton_step import (
    MOST_STEPS,
    MOST_TRIALS,
    NO_ENTRY,
    Penalty,
    best_length,
    judge,
    miss_of,
    propose,
    quadratic,
    smallest_pivot,
)
from regression_core.solvers.trend import points_in_trend, weight_in_trend

REMEMBERED = 4  # λs whose trend is continued
NEARLY_IN = 0.75  # A term joins the Hessian once its gradient is this share of its penalty.
USUAL_STEPS = 2  # for one λ. Any more count against the Hessian.
# A Hessian only steers, so single precision serves until a λ takes long or the terms are nearly dependent.
MOST_ROUGH_STEPS = 12
SMALLEST_ROUGH_PIVOT = 3e-3
FLOPS_PER_CALL = 2e9  # The kernel returns about this often, so that a fit can be cancelled.


class Watch(NamedTuple):
    """What is known of the terms outside the Hessian, with the residuals measured in units of l1."""

    residuals: np.ndarray  # as they last were
    safe_until: np.ndarray  # for each term: how far they may drift before it could want to enter
    last: np.ndarray  # their drift so far, and the l1 then
    due: np.ndarray  # room for a list of terms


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
    watch = Watch(np.zeros(count), np.zeros(width), np.zeros(2), everything.copy())
    outside, state, wasted, flops, is_precise = everything, (0, -1.0, 0), np.inf, 0.0, False

    for point in range(first, len(l1s)):
        l1, l2 = l1s[point], l2s[point]
        # The quadratic is made to pass through this pair. At first it is only a forecast.
        near, near_gradient = b.copy(), gradient.copy()
        has_trend = forecast(l1s + l2s, point, model.terms, solutions, gradients, near, near_gradient)
        is_stale = wasted > price_of(len(model.terms), count)
        is_stale |= miss_of(penalty, outside, b, near_gradient, l1, l2) > 1
        if flops > FLOPS_PER_CALL * (1 if is_stale else 3):
            return point
        least = miss = miss_of(penalty, everything, b, gradient, l1, l2)
        steps = 0
        while miss > 1 and steps < MOST_STEPS:
            if is_stale:
                terms, outside = choose_terms(penalty, b, near, near_gradient, l1, count)
                # A Hessian that is taken a little ahead serves for more λs.
                ahead = b + 2 * (near - b) if has_trend and steps == 0 else b
                evaluate(rows, ahead, np.flatnonzero(ahead), everything[:0], trial_gradient)
                is_precise |= steps > MOST_ROUGH_STEPS or not 0 < l1 + l2 < NO_ENTRY
                hessian = (
                    hessian_of(rows, terms, np.float64) if is_precise else hessian_of(rows, terms, np.float32)
                )
                model = quadratic(hessian, terms, b, penalty)
                state, wasted = (start_from_b(model.work)[0], -1.0, 0), 0.0
                flops += count * len(terms) ** 2 / 16
            state = propose(model, state, near, near_gradient, l1, l2, b, trial)
            if not is_precise and smallest_pivot(model.work, state[0]) < SMALLEST_ROUGH_PIVOT:
                is_precise = is_stale = True
                continue
            before, is_stale = miss, False
            for _ in range(MOST_TRIALS):
                evaluate(rows, trial, model.terms[trial[model.terms] != 0], model.terms, trial_gradient)
                miss, is_taken = judge(
                    penalty, model.terms, b, gradient, trial, trial_gradient, l1, l2, least
                )
                if is_taken:
                    break
                is_stale = True
            steps, least, flops = steps + 1, min(least, miss), flops + count * len(model.terms)
            wasted += steps > USUAL_STEPS
            is_stale |= miss > 0.5 * before or wasted > 2 * price_of(len(model.terms), count) + 4
            further = 0.0
            if steps > 1 and not is_stale:
                further = best_length(penalty, model.terms, b, gradient, trial, trial_gradient, l1, l2)
            for j in model.terms:
                near[j] = trial[j] + further * (trial[j] - b[j])
                near_gradient[j] = trial_gradient[j] + further * (trial_gradient[j] - gradient[j])
                b[j], gradient[j] = trial[j], trial_gradient[j]
            if miss <= 1 or is_stale:
                flops += count * look_outside(rows, penalty, watch, outside, l1, gradient)
                for j in outside:
                    near[j], near_gradient[j] = 0.0, gradient[j]
                outside_miss = miss_of(penalty, outside, b, gradient, l1, l2)
                if outside_miss > 1:
                    least = miss = max(miss, outside_miss)
                    is_stale = True
        converged[point] = miss <= 1
        for j in range(width):
            solutions[point, j], gradients[point % REMEMBERED, j] = b[j], gradient[j]
    return len(l1s)


def price_of(terms: int, rows: int) -> float:
    """What a new Hessian and its factor cost, in steps."""
    return (rows * terms / 4 + terms**2 / 2) / (6 * rows + 6 * terms) + 2


def look_outside(
    rows: Rows, penalty: Penalty, watch: Watch, outside: np.ndarray, l1: float, gradient: np.ndarray
) -> int:
    """Renews the gradients of the terms outside the Hessian that may want to enter, and counts those.

    A column has unit length, so its gradient has moved no further than the residuals have.
    """
    if len(outside) == 0:
        return 0
    moved, due = 0.0, 0
    for i in range(len(rows.residuals)):
        moved += (rows.residuals[i] / l1 - watch.residuals[i]) ** 2 / rows.shares[i]
        watch.residuals[i] = rows.residuals[i] / l1
    drift, shrinking = watch.last[0] + np.sqrt(moved), l1 / watch.last[1] if watch.last[1] else 0.0
    watch.last[0], watch.last[1] = drift, l1
    for j in outside:
        is_due = watch.safe_until[j] <= drift
        watch.due[due], gradient[j] = j, 0.0 if is_due else gradient[j] * shrinking
        due += is_due
    add_products(rows.columns, watch.due[:due], 0, rows.residuals, gradient)
    for j in watch.due[:due]:
        watch.safe_until[j] = drift + penalty.l1_weight[j] - abs(gradient[j]) / l1
    return due


def forecast(
    lambdas: np.ndarray,
    point: int,
    terms: np.ndarray,
    solutions: np.ndarray,
    gradients: np.ndarray,
    b: np.ndarray,
    gradient: np.ndarray,
) -> bool:
    """Continues `b` and `gradient` by a polynomial in λ, through the last evenly spaced points."""
    known = points_in_trend(lambdas, point, REMEMBERED)
    for back in range(2, known + 1):
        weight = weight_in_trend(lambdas, point, known, back)
        earlier, last = gradients[(point - back) % REMEMBERED], gradients[(point - 1) % REMEMBERED]
        for j in terms:
            b[j] += weight * (solutions[point - back, j] - solutions[point - 1, j])
            gradient[j] += weight * (earlier[j] - last[j])
    return known > 1


def choose_terms(
    penalty: Penalty, b: np.ndarray, near: np.ndarray, gradient: np.ndarray, l1: float, rows: int
) -> tuple[np.ndarray, np.ndarray]:
    """The terms that the Hessian is to cover, and the others."""
    claims, used = np.empty(len(b)), 0
    for j in range(len(b)):
        bound, pull = l1 * penalty.l1_weight[j], gradient[j] if penalty.positive[j] else abs(gradient[j])
        claims[j] = np.inf if b[j] != 0 or near[j] != 0 or bound == 0 else pull / bound
        used += claims[j] == np.inf
    if rows > len(b) and (claims >= NEARLY_IN).sum() > 0.6 * len(b):
        return np.arange(len(b)), np.arange(0)  # The rest will follow soon.
    least = NEARLY_IN if rows < len(b) else NEARLY_IN**2
    while (claims >= least).sum() > 1.5 * used + 24 and (claims[claims < np.inf] >= 1.03 * least).any():
        least *= 1.03
    return np.flatnonzero(claims >= least), np.flatnonzero(~(claims >= least))
