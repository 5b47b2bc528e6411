"""Logistic problems whose rows are sparse. The objective and its conditions are those of `newton.py`.

Each step replaces the loss by a quadratic, which is a sparse least squares problem with the rows weighted by
their curvature. Its Hessian is kept until the steps that it wastes cost more than a new one would.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from regression_core.matrix import PREDICTORS
from regression_core.progress import checkpoint
from regression_core.solvers.kernel import compiled_sparse_steps
from regression_core.solvers.logistic import LogisticRows
from regression_core.solvers.logistic_rows import Rows
from regression_core.solvers.newton_step import MOST_STEPS, MOST_TRIALS, Penalty
from regression_core.solvers.problem import Objective
from regression_core.solvers.sparse import SparseSolver
from regression_core.solvers.sparse_problem import SparseProblem, unsigned_indices
from regression_core.solvers.sparse_summary import SparseSummary, summarise_split

USUAL_STEPS = 3  # for one λ. Any more count against the Hessian.
PRICE_OF_HESSIAN = 10  # in steps
ROUGHNESS = 0.01  # A quadratic is solved until its miss is this share of the loss's own.


@dataclass(frozen=True)
class SparseRows(LogisticRows):
    """The scaled terms that `is_dense` marks are `columns`. The others are `matrix`, less their `offset`."""

    is_dense: np.ndarray  # (p,)
    columns: np.ndarray  # (k, n)
    matrix: Any  # CSR (n, s)
    offset: np.ndarray  # (p,)
    has_intercept: bool

    @classmethod
    def of(
        cls,
        terms: Any,
        centre: np.ndarray,
        inverse_scale: np.ndarray,
        has_intercept: bool,
        target: np.ndarray,
        shares: np.ndarray,
    ) -> SparseRows:
        """`terms` is a CSR matrix. A column that is mostly filled is centred, since it can lie far from 0."""
        is_dense = 2 * np.bincount(terms.indices, minlength=len(centre)) > len(target)
        columns, matrix = terms[:, is_dense].toarray("F").T, terms[:, ~is_dense]
        columns -= centre[is_dense, None]
        columns *= inverse_scale[is_dense, None]
        matrix.data *= inverse_scale[~is_dense][matrix.indices]
        return cls(
            target, shares, is_dense, columns, matrix, centre * inverse_scale * ~is_dense, has_intercept
        )

    def links(self, b: np.ndarray) -> np.ndarray:
        slopes = b[PREDICTORS]
        return slopes[self.is_dense] @ self.columns + self.matrix @ slopes[~self.is_dense] + self._lift(b)

    def of_terms(self, terms: np.ndarray) -> SparseRows:
        """The intercept must be among them."""
        is_kept = np.isin(np.arange(len(self.offset)), terms)
        columns, matrix = self.columns[is_kept[self.is_dense]], self.matrix[:, is_kept[~self.is_dense]]
        return replace(
            self, is_dense=self.is_dense[is_kept], columns=columns, matrix=matrix, offset=self.offset[is_kept]
        )

    def lone_separators(self, positive: np.ndarray) -> np.ndarray:
        """The sparse terms that separate the outcomes, such as a level whose rows are all yes."""
        matrix, terms = self.matrix, np.flatnonzero(~self.is_dense)
        pulls = matrix.data * np.repeat(2 * self.target - 1, np.diff(matrix.indptr))
        up, down = (np.bincount(matrix.indices, side, len(terms)) > 0 for side in (pulls > 0, pulls < 0))
        return terms[(up & ~down) | (down & ~up & ~positive[terms])]

    def gradients(self, solutions: np.ndarray) -> np.ndarray:
        return np.array([self.evaluate(b) for b in solutions])

    def evaluate(self, b: np.ndarray) -> np.ndarray:
        """Gives the negated gradient, and leaves the rows' curvatures for `summary`."""
        checkpoint()
        (order, arrays), found, gradient = self._for_kernel, np.zeros(len(b)), np.empty(len(b))
        compiled_sparse_steps().evaluate(*arrays, self._lift(b), b[order], found)
        gradient[order] = found
        gradient[PREDICTORS] -= found[-1] * self.offset
        gradient[-1] *= self.has_intercept
        return gradient

    def summary(self) -> SparseSummary:
        """That of the terms before their offsets, weighted by the curvatures that `evaluate` has left."""
        dense = np.vstack([self.columns, self.target]).T
        curvatures, is_dense = self._for_kernel[1][0].curvatures, np.append(self.is_dense, True)
        return summarise_split(dense, self.matrix.copy(), curvatures, is_dense, factored=True)

    def hessian(self, b: np.ndarray, terms: np.ndarray) -> np.ndarray:
        """The loss's Hessian at `b` among these terms, as a dense matrix."""
        self.evaluate(b)
        summary, is_term = self.summary(), terms < len(self.offset)
        mean = np.append(summary.mean[PREDICTORS] - self.offset, 1)[terms]
        return summary.products(terms, terms) * np.outer(is_term, is_term) + summary.weight * np.outer(
            mean, mean
        )

    def degrees_of_freedom(self, penalty: Penalty, b: np.ndarray, lambda_: float) -> float:
        self.evaluate(b)
        model = _Quadratic(self, penalty)
        return float(model.solver.degrees_of_freedom(np.array([lambda_]), model.penalty)[0])

    def solve(
        self, penalty: Penalty, l1s: np.ndarray, l2s: np.ndarray, start: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        compiled, terms = compiled_sparse_steps(), np.arange(len(start))
        solutions, converged = np.empty((len(l1s), len(start))), np.empty(len(l1s), bool)
        b, model, wasted = start.copy(), None, 0
        for point, (l1, l2) in enumerate(zip(l1s.tolist(), l2s.tolist(), strict=True)):
            if point >= 2:
                compiled.continue_trend(penalty, l1s, l2s, point, solutions, b)
            gradient, steps = self.evaluate(b), 0
            least = miss = compiled.miss_of(penalty, terms, b, gradient, l1, l2)
            while miss > 1 and steps < MOST_STEPS:
                if model is None or wasted > PRICE_OF_HESSIAN:
                    model, wasted = _Quadratic(self, penalty), 0
                trial, before = model.minimum(b, gradient, l1, l2, max(ROUGHNESS * miss, 0.3)), miss
                compiled.limit_step(terms, b, trial)
                for _ in range(MOST_TRIALS):
                    trial_gradient = self.evaluate(trial)
                    miss, is_taken = compiled.judge(
                        penalty, terms, b, gradient, trial, trial_gradient, l1, l2, least
                    )
                    if is_taken:
                        break
                b, gradient, least, steps = trial, trial_gradient, min(least, miss), steps + 1
                wasted += (steps > USUAL_STEPS) + (PRICE_OF_HESSIAN // 2 if miss > 0.5 * before else 0)
            solutions[point], converged[point] = b, miss <= 1
        return solutions, converged

    def _lift(self, b: np.ndarray) -> float:
        return float(b[-1] * self.has_intercept - self.offset @ b[PREDICTORS])

    @cached_property
    def _for_kernel(self) -> tuple[np.ndarray, tuple]:
        """The order that puts the dense terms first and the intercept last, and the kernel's arrays."""
        order = np.argsort(np.append(~self.is_dense, True), kind="stable")
        rows = Rows(
            np.ascontiguousarray(self.columns), self.target, self.shares, *np.empty((2, len(self.target)))
        )
        return order, (rows, *unsigned_indices(self.matrix), self.matrix.data)


class _Quadratic:
    """The loss with the rows' last curvatures held, in terms of unit curvature and without the intercept."""

    def __init__(self, rows: SparseRows, penalty: Penalty) -> None:
        problem = SparseProblem(rows.summary(), Objective(fit_intercept=rows.has_intercept))
        self.solver, self.has_intercept = SparseSolver(problem), rows.has_intercept
        self.mean = problem.centre - rows.offset
        self.scale = scale = np.where(problem.varies, np.sqrt(problem.weight) * problem.scale, 1)
        l1_weight, l2_weight, positive, leeway = (part[PREDICTORS] for part in penalty)
        self.penalty = Penalty(l1_weight / scale, l2_weight / scale**2, positive, leeway / scale)

    def minimum(
        self, b: np.ndarray, gradient: np.ndarray, l1: float, l2: float, accuracy: float
    ) -> np.ndarray:
        """That of the quadratic which has this gradient at `b`."""
        problem, start = self.solver.problem, b[PREDICTORS] * self.scale
        pull = (gradient[PREDICTORS] - gradient[-1] * self.mean) / self.scale * problem.varies
        penalties = np.array([l1]), np.array([l2])
        (found,), _ = self.solver.run(pull, self.penalty, *penalties, start, accuracy, is_gradient=True)
        found /= self.scale
        lift = gradient[-1] / problem.weight - self.mean @ (found - b[PREDICTORS])
        return np.append(found, b[-1] + lift if self.has_intercept else b[-1])
