"""Least squares and ridge."""

from typing import Any, ClassVar

import numpy as np
from sklearn.utils._param_validation import StrOptions

from regression_core.errors import InputError
from regression_core.estimators.base import AT_LEAST_ONE, ITERATIVE, NON_NEGATIVE, LinearEstimator
from regression_core.solvers.iterative import Outcome, ridge_by
from regression_core.solvers.problem import Objective, Problem
from regression_core.solvers.solver import Solver
from regression_core.solvers.spectrum import from_root


class LinearRegression(LinearEstimator):
    """Least squares. Of many equally good solutions, it gives the shortest."""

    def __init__(
        self,
        *,
        fit_intercept: bool = True,
        normalize: bool = False,
        copy_X: bool = True,
        positive: bool = False,
    ) -> None:
        self.fit_intercept, self.normalize, self.copy_X, self.positive = (
            fit_intercept,
            normalize,
            copy_X,
            positive,
        )

    def _solve(self, solver: Solver, target: int) -> Outcome:
        solutions, converged = solver.solve(np.zeros(1), 0.0)
        return solutions[0], 1, converged[0]


class Ridge(LinearEstimator):
    """Minimises RSS + alpha·‖w‖². `alpha` may have a value for each target."""

    _parameter_constraints: ClassVar[dict[str, Any]] = ITERATIVE | {
        "alpha": [NON_NEGATIVE, "array-like"],
        "max_iter": [AT_LEAST_ONE, None],
        "solver": [StrOptions({"auto", "svd", "cholesky", "lsqr", "sparse_cg", "sag"})],
    }

    def __init__(
        self,
        alpha: Any = 1.0,
        *,
        fit_intercept: bool = True,
        normalize: bool = False,
        copy_X: bool = True,
        max_iter: int | None = None,
        tol: float = 1e-4,
        solver: str = "auto",
        positive: bool = False,
        random_state: Any = None,
    ) -> None:
        self.alpha, self.max_iter, self.tol, self.solver, self.random_state = (
            alpha,
            max_iter,
            tol,
            solver,
            random_state,
        )
        self.fit_intercept, self.normalize, self.copy_X, self.positive = (
            fit_intercept,
            normalize,
            copy_X,
            positive,
        )

    def _problem(
        self, X: np.ndarray, y: np.ndarray, weights: Any, objective: Objective, rows: bool = False
    ) -> Problem:
        return super()._problem(X, y, weights, objective, rows=self.solver not in ("auto", "cholesky"))

    def _solve(self, solver: Solver, target: int) -> Outcome:
        problem, alphas = solver.problem, np.ravel(self.alpha).astype(float)
        if len(alphas) not in (1, self._targets) or not (alphas >= 0).all():
            raise InputError("fit.bad_alphas", count=self._targets)
        if self.positive and self.solver != "auto":
            raise InputError("fit.positive_needs_auto", solver=self.solver)
        lambda_ = alphas[target % len(alphas)] / (1 if problem.objective.standardize else problem.weight)
        if self.solver == "auto" or (lambda_ == 0 and self.solver in ("svd", "cholesky")):
            solutions, converged = solver.solve(np.array([lambda_]), 0.0)
            return solutions[0], 1, converged[0]
        if self.solver == "cholesky":
            return solver.ridge.by_cholesky(lambda_ * problem.l2_weight), 1, True
        if self.solver == "svd":
            (columns, values), stretch = problem.root, 1 / np.sqrt(problem.l2_weight)
            return (
                from_root(columns * stretch[:, None], values).solve(np.array([lambda_]))[0] * stretch,
                1,
                True,
            )
        return ridge_by(self.solver, problem, lambda_, self.max_iter, self.tol, self.random_state)

    def _finish(self, iterations: list[int]) -> None:
        self.n_iter_ = np.array(iterations)
        if self._targets == 1:
            self.coef_ = self.coef_.ravel()
