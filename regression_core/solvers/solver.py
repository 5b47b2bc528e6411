"""Picks the solver that suits the penalty and the problem."""

from functools import cached_property

import numpy as np

from regression_core.limits import LARGEST_DECOMPOSED, MAX_TERMS_WITHOUT_PENALTY
from regression_core.progress import checkpoint
from regression_core.solvers.l1 import MOST_SPARSE_TERMS_FACTORED, solve_l1_path, solve_on_kept
from regression_core.solvers.problem import Problem
from regression_core.solvers.ridge import RidgeSolver
from regression_core.solvers.sparse import SparseSolver, curvature_range, shortest_least_squares
from regression_core.solvers.sparse_problem import SparseProblem
from regression_core.solvers.spectrum import RESOLUTION

# An SVD resolves penalties this unequal; beyond it the kernel's Cholesky factor does better.
WIDEST_PENALTY_RANGE = 1e8
MOST_GRADED_TERMS = 3000
WEAKEST_ITERATED = 1e-6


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
            positive, (b, is_solved) = lambdas[lambdas > 0], self._least_squares()
            solutions, converged = (
                np.tile(b * problem.varies, (len(lambdas), 1)),
                np.full(len(lambdas), is_solved),
            )
            if len(positive):
                solutions[: len(positive)], converged[: len(positive)] = self.solve(positive, l1_ratio, start)
            return solutions, converged
        selects, l1s, l2s = l1_ratio > 0 or has_limits, lambdas * l1_ratio, lambdas * (1 - l1_ratio)
        if self._sparse and (selects or not self.ridge.is_decomposed):
            return self._sparse.solve(l1s, l2s, start)
        if selects or self._has_graded_penalties():
            return solve_l1_path(problem, l1s, l2s, start)
        solutions = self.ridge.solve(lambdas)
        solutions[:, ~problem.varies] = 0
        return solutions, np.ones(len(lambdas), bool)

    def solve_on_kept(self, kept: np.ndarray) -> np.ndarray:
        """For each row of `kept` (L, p), least squares on its non-zero terms, within the sign limits."""
        return self._sparse.solve_on_kept(kept) if self._sparse else solve_on_kept(self.problem, kept)

    def curvatures(self) -> np.ndarray:
        """The d of df(λ) = Σ d/(d + λ), descending. A large sparse problem gives only rough ends."""
        if self._sparse and self.problem.terms > LARGEST_DECOMPOSED:
            return curvature_range(self._sparse.problem)
        return self.ridge.curvatures()

    def degrees_of_freedom(self, lambdas: np.ndarray) -> np.ndarray:
        if self._sparse and self.problem.terms > LARGEST_DECOMPOSED:
            return self._sparse.degrees_of_freedom(lambdas)
        curvatures, free = self.curvatures(), self.problem.varies & (self.problem.l2_weight == 0)
        return free.sum() + (curvatures / (curvatures + lambdas[:, None])).sum(axis=1)

    @cached_property
    def _sparse(self) -> SparseSolver | None:
        if isinstance(self.problem, SparseProblem) and self.problem.terms > MOST_SPARSE_TERMS_FACTORED:
            return SparseSolver(self.problem)
        return None

    def _least_squares(self) -> tuple[np.ndarray, bool]:
        problem = self.problem
        if not isinstance(problem, SparseProblem):
            return self.ridge.least_squares(), True
        # Cross-products cannot tell whether terms this close are dependent, or differ in a way that matters.
        is_resolved = problem.has_root or problem.weakest_amount > 10 * RESOLUTION
        must_iterate = problem.terms > MAX_TERMS_WITHOUT_PENALTY
        is_easy = self._sparse and not self.ridge.is_decomposed and problem.weakest_amount > WEAKEST_ITERATED
        if must_iterate or is_easy:
            b, converged = shortest_least_squares(problem)
            if converged or must_iterate:
                return b, converged and is_resolved
        return self.ridge.least_squares(), is_resolved

    def _has_graded_penalties(self) -> bool:
        weights = self.problem.l2_weight[self.problem.l2_weight > 0]
        return 0 < len(weights) <= MOST_GRADED_TERMS and weights.max() > WIDEST_PENALTY_RANGE * weights.min()
