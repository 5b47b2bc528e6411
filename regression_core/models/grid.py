"""Which λs a path is solved at, and how the unit-free mix becomes ρ."""

import numpy as np

from regression_core.solvers.l1 import largest_l1
from regression_core.solvers.solver import Solver

GRID_SIZE = 100
RIDGE_MARGIN = 100  # the ends leave 1% of the strongest direction, and take 1% off the weakest
SMALLEST_PLAIN_MIX = 0.01


def l1_ratio_of(mix: float, target_deviation: float) -> float:
    """ρ for glmnet's `alpha`, so that the target's units change nothing."""
    return mix if mix in (0, 1) else mix * target_deviation / (mix * target_deviation + 1 - mix)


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
            bottom *= mix / SMALLEST_PLAIN_MIX  # or the L2 part would still flatten every coefficient
    return top * (bottom / top) ** (np.arange(GRID_SIZE) / (GRID_SIZE - 1))


def beyond(end: float, neighbour: float, decades: float) -> np.ndarray:
    """The grid continued past one end at its own spacing, nearest first."""
    ratio = end / neighbour
    return end * ratio ** np.arange(1, np.ceil(decades / abs(np.log10(ratio))) + 1)
