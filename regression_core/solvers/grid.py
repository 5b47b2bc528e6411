"""The λs at which a least squares path is solved by default."""

import numpy as np

from regression_core.solvers.l1 import largest_l1
from regression_core.solvers.solver import Solver

GRID_SIZE = 100
# Ridge's largest λ leaves 1% of the strongest direction, and its smallest takes 1% off the weakest.
RIDGE_MARGIN = 100
SMALLEST_PLAIN_MIX = 0.01


def default_grid(solver: Solver, l1_ratio: float) -> np.ndarray:
    problem = solver.problem
    if l1_ratio == 0:
        curvatures = solver.ridge.curvatures()
        if len(curvatures) == 0:
            curvatures = np.ones(1)
        top, bottom = curvatures[0] * RIDGE_MARGIN, curvatures[-1] / RIDGE_MARGIN
    else:
        # Where nothing can enter, every λ gives the same fit.
        top = (largest_l1(problem) or 1.0) / l1_ratio
        bottom = top * (1e-2 if problem.varies.sum() >= problem.count else 1e-4)
        mix = l1_ratio / (l1_ratio + (1 - l1_ratio) * problem.target_deviation)
        if max(mix, l1_ratio) < SMALLEST_PLAIN_MIX:
            bottom *= mix / SMALLEST_PLAIN_MIX  # Otherwise the L2 part would flatten every coefficient.
    return top * (bottom / top) ** (np.arange(GRID_SIZE) / (GRID_SIZE - 1))
