"""The λs at which a least squares path is solved by default."""

import numpy as np

from regression_core.solvers.active_set import ROUNDING
from regression_core.solvers.l1 import reach
from regression_core.solvers.newton_step import NO_ENTRY
from regression_core.solvers.solver import Solver

GRID_SIZE = 100
# Ridge's largest λ leaves 1% of the strongest direction, and its smallest takes 1% off the weakest.
RIDGE_MARGIN = 100
SMALLEST_PLAIN_MIX = 0.01


def default_grid(solver: Solver, l1_ratio: float) -> np.ndarray:
    problem = solver.problem
    if l1_ratio == 0:
        curvatures = solver.curvatures()
        if len(curvatures) == 0:
            curvatures = np.ones(1)
        top, bottom = curvatures[0] * RIDGE_MARGIN, curvatures[-1] / RIDGE_MARGIN
    else:
        # Where nothing can enter, every λ gives the same fit.
        top = (largest_l1(solver) or 1.0) / l1_ratio
        bottom = top * (1e-2 if problem.varies.sum() >= problem.count else 1e-4)
        mix = l1_ratio / (l1_ratio + (1 - l1_ratio) * problem.target_deviation)
        if max(mix, l1_ratio) < SMALLEST_PLAIN_MIX:
            bottom *= mix / SMALLEST_PLAIN_MIX  # Otherwise the L2 part would flatten every coefficient.
    return top * (bottom / top) ** (np.arange(GRID_SIZE) / (GRID_SIZE - 1))


def largest_l1(solver: Solver) -> float:
    """The L1 penalty at which the first penalised term enters."""
    problem = solver.problem
    gradient, penalised = problem.correlation, problem.l1_weight > 0
    if not penalised.all():
        free_only, _ = solver.solve(np.array([NO_ENTRY]), 1.0)
        gradient = problem.gradient(free_only[0])
        # The free terms may fit exactly, and then the gradient is only rounding.
        gradient[np.abs(gradient) < 1000 * ROUNDING * np.abs(free_only).sum()] = 0
    return float((reach(problem, gradient)[penalised] / problem.l1_weight[penalised]).max(initial=0))
