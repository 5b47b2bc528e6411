"""Logistic problems whose rows are sparse. The objective and its conditions are those of `newton.py`.

Each step replaces the loss by a quadratic, which is a sparse least squares problem with the rows weighted by
their curvature. Its Hessian is kept until the steps that it wastes cost more than a new one would.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from regression_core.matrix import PREDICTORS
from regression_core.progress import checkpoint
from regression_core.solvers.kernel import compiled_sparse_steps
from regression_core.solvers.logistic import LogisticRows
from regression_core.solvers.newton_step import MOST_STEPS, Penalty
from regression_core.solvers.problem import Objective
from regression_core.solvers.sparse import SparseSolver
from regression_core.solvers.sparse_problem import SparseProblem
from regression_core.solvers.sparse_summary import summarise_sparse

USUAL_STEPS = 3  # for one λ. Any more count against the Hessian.
PRICE_OF_HESSIAN = 10  # in steps
ROUGHNESS = 0.01  # A quadratic is solved until its miss is this share of the loss's own.


@dataclass(frozen=True)
class SparseRows(LogisticRows):
    """The scaled terms are `matrix` less `offset`. Its last column is 0, and gives the intercept's."""

    matrix: Any
    offset: np.ndarray
    is_dense: np.ndarray
    has_intercept: bool

    @classmethod
    def of(
        cls,
        matrix: Any,
        centre: np.ndarray,
        inverse_scale: np.ndarray,
        is_dense: np.ndarray,
        has_intercept: bool,
        target: np.ndarray,
        shares: np.ndarray,
    ) -> "SparseRows":
        """It takes over `matrix`, which has the terms and the target."""
        centre, scale = np.append(centre, 0), np.append(inverse_scale, 0)
        # A column without gaps can be centred, and may need to be, since it can lie far from zero.
        is_full = np.bincount(matrix.indices, minlength=len(centre)) == matrix.shape[0]
        matrix.data -= np.where(is_full, centre, 0)[matrix.indices]
        matrix.data *= scale[matrix.indices]
        offset = np.where(is_full, 0, centre * scale)
        offset[-1] = -float(has_intercept)
        return cls(target, shares, matrix, offset, is_dense, has_intercept)

    def links(self, b: np.ndarray) -> np.ndarray:
        return self.matrix @ b - self.offset @ b

    def of_terms(self, terms: np.ndarray) -> "SparseRows":
        return replace(
            self, matrix=self.matrix[:, terms], offset=self.offset[terms], is_dense=self.is_dense[terms]
        )

    def gradients(self, solutions: np.ndarray) -> np.ndarray:
        return np.array([self.evaluate(b, np.empty(len(self.target))) for b in solutions])

    def evaluate(self, b: np.ndarray, curvatures: np.ndarray) -> np.ndarray:
        """Gives the negated gradient, and fills in the rows' `curvatures`."""
        checkpoint()
        residuals = self.links(b)
        compiled_sparse_steps().respond(residuals, self.target, self.shares, curvatures)
        return residuals @ self.matrix - residuals.sum() * self.offset

    def hessian(self, b: np.ndarray, terms: np.ndarray) -> np.ndarray:
        """The loss's Hessian at `b` among these terms, as a dense matrix."""
        summary = summarise_sparse(self.matrix, self._curvatures(b), self.is_dense, factored=True)
        mean = (summary.mean - self.offset)[terms]
        return summary.products(terms, terms) + summary.weight * np.outer(mean, mean)

    def degrees_of_freedom(self, penalty: Penalty, b: np.ndarray, lambda_: float) -> float:
        model = _Quadratic(self, penalty, self._curvatures(b))
        return float(model.solver.degrees_of_freedom(np.array([lambda_]), model.penalty)[0])

    def solve(
        self, penalty: Penalty, l1s: np.ndarray, l2s: np.ndarray, start: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        compiled, terms, curvatures = (
            compiled_sparse_steps(),
            np.arange(len(start)),
            np.empty(len(self.target)),
        )
        solutions, converged = np.empty((len(l1s), len(start))), np.empty(len(l1s), bool)
        b, model, wasted = start.copy(), None, 0
        for point, (l1, l2) in enumerate(zip(l1s.tolist(), l2s.tolist(), strict=True)):
            if point >= 2:
                compiled.continue_trend(penalty, l1s, l2s, point, solutions, b)
            gradient, steps = self.evaluate(b, curvatures), 0
            least = miss = compiled.miss_of(penalty, terms, b, gradient, l1, l2)
            while miss > 1 and steps < MOST_STEPS:
                if model is None or wasted > PRICE_OF_HESSIAN:
                    model, wasted = _Quadratic(self, penalty, curvatures), 0
                trial, before = model.minimum(b, gradient, l1, l2, max(ROUGHNESS * miss, 0.3)), miss
                for _ in range(40):
                    trial_gradient = self.evaluate(trial, curvatures)
                    miss = compiled.miss_of(penalty, terms, trial, trial_gradient, l1, l2)
                    if miss < max(0.9 * least, 1) or not compiled.shortened(
                        penalty, terms, b, gradient, trial, trial_gradient, l1, l2
                    ):
                        break
                b, gradient, least, steps = trial, trial_gradient, min(least, miss), steps + 1
                wasted += (steps > USUAL_STEPS) + (PRICE_OF_HESSIAN // 2 if miss > 0.5 * before else 0)
            solutions[point], converged[point] = b, miss <= 1
        return solutions, converged

    def _curvatures(self, b: np.ndarray) -> np.ndarray:
        self.evaluate(b, curvatures := np.empty(len(self.target)))
        return curvatures


class _Quadratic:
    """The loss with some curvatures held. The intercept is solved away, and each term has unit curvature."""

    def __init__(self, rows: SparseRows, penalty: Penalty, curvatures: np.ndarray) -> None:
        summary = summarise_sparse(rows.matrix, curvatures, rows.is_dense, factored=True)
        problem = SparseProblem(summary, Objective(fit_intercept=rows.has_intercept))
        self.solver, self.has_intercept = SparseSolver(problem), rows.has_intercept
        self.mean = problem.centre - rows.offset[PREDICTORS]
        self.scale = scale = np.where(problem.varies, np.sqrt(problem.weight) * problem.scale, 1)
        l1_weight, l2_weight, positive, leeway = (part[PREDICTORS] for part in penalty)
        self.penalty = Penalty(l1_weight / scale, l2_weight / scale**2, positive, leeway / scale)

    def minimum(
        self, b: np.ndarray, gradient: np.ndarray, l1: float, l2: float, accuracy: float
    ) -> np.ndarray:
        """That of the quadratic which has this gradient at `b`, unless it is too far off to be trusted."""
        problem, start = self.solver.problem, b[PREDICTORS] * self.scale
        pull = (gradient[PREDICTORS] - gradient[-1] * self.mean) / self.scale * problem.varies
        penalties = np.array([l1]), np.array([l2])
        (found,), _ = self.solver.run(
            pull + problem.multiply(start), self.penalty, *penalties, start, accuracy
        )
        found /= self.scale
        lift = gradient[-1] / problem.weight - self.mean @ (found - b[PREDICTORS])
        trial = np.append(found, b[-1] + lift if self.has_intercept else b[-1])
        longest, trusted = np.abs(trial - b).max(), 2 + np.abs(b).max()
        return trial if longest <= trusted else b + (trial - b) * trusted / longest
