"""Picks the solver that suits the penalty."""

import numpy as np

from regression_core.progress import checkpoint
from regression_core.solvers.l1 import solve_l1_path
from regression_core.solvers.problem import Problem
from regression_core.solvers.ridge import RidgeSolver

# An SVD resolves penalties this unequal; beyond it the kernel's Cholesky factor does better.
WIDEST_PENALTY_RANGE = 1e8
MOST_TERMS_FACTORED = 3000


class Solver:
    """Solves one problem at any λ and mix, and keeps the decomposition that ridge can use again."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.ridge = RidgeSolver(problem)

    def solve(
        self, lambdas: np.ndarray, l1_ratio: float, start: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Solutions (L, p) for unit-length columns at descending λs, and whether each converged."""
        checkpoint()
        problem = self.problem
        has_limits = problem.positive.any()
        if lambdas[-1] == 0 and not has_limits:
            positive = lambdas[lambdas > 0]
            solutions = np.tile(self.ridge.least_squares() * problem.varies, (len(lambdas), 1))
            converged = np.ones(len(lambdas), bool)
            if len(positive):
                solutions[: len(positive)], converged[: len(positive)] = self.solve(positive, l1_ratio, start)
            return solutions, converged
        if l1_ratio > 0 or has_limits or self._has_graded_penalties():
            return solve_l1_path(problem, lambdas * l1_ratio, lambdas * (1 - l1_ratio), start)
        solutions = self.ridge.solve(lambdas)
        solutions[:, ~problem.varies] = 0
        return solutions, np.ones(len(lambdas), bool)

    def _has_graded_penalties(self) -> bool:
        weights = self.problem.l2_weight[self.problem.l2_weight > 0]
        return (
            0 < len(weights) <= MOST_TERMS_FACTORED and weights.max() > WIDEST_PENALTY_RANGE * weights.min()
        )
