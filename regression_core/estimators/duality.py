"""The elastic net's duality gap: a bound on how far a solution's objective is above the least possible."""

import numpy as np

from regression_core.solvers.problem import Problem


def duality_gap(problem: Problem, coef: np.ndarray, l1: float, l2: float) -> float:
    """The gap of  RSS/(2n) + l1·‖w‖₁ + l2/2·‖w‖²,  where w is `coef` in the unit that is penalised.

    Without a penalty there is no such bound, and the gradient's squared length stands in for it.
    """
    solution = coef * problem.scale
    w, gradient = solution * problem.unit, problem.gradient(solution) / problem.unit
    pull = gradient - l2 * w
    reach = np.where(problem.positive, pull.clip(0), np.abs(pull))
    if l1 == 0:
        slope = np.where(w == 0, reach, pull)
        return float(slope @ slope / (2 * l2 or 1))
    # The residuals, shrunk until no column pulls harder than l1, are a feasible point of the dual.
    shrink = l1 / max(reach.max(), l1)
    squares = problem.mean_squared_error(solution) + l2 * w @ w
    gap = (1 - shrink) ** 2 * squares / 2 + l1 * np.abs(w).sum() - shrink * w @ pull
    return max(float(gap), 0.0)
