"""Least squares and ridge."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar

import numpy as np
from sklearn.utils._param_validation import StrOptions

from regression_core.errors import InputError
from regression_core.estimators.base import AT_LEAST_ONE, ITERATIVE, NON_NEGATIVE, LinearEstimator
from regression_core.solvers.iterative import Iterated, ridge_by
from regression_core.solvers.problem import Objective, Problem
from regression_core.solvers.solver import Solver
from regression_core.solvers.spectrum import from_root


class LinearRegression(LinearEstimator):
    """Least squares. Of many equally good solutions, it gives the shortest.

    Parameters
    ----------
    fit_intercept : bool, default True
    normalize : bool, default False
        Centre each column and divide it by its L2 norm. It is ignored without an intercept.
    copy_X : bool, default True
        X is never overwritten, whichever is given.
    positive : bool, default False
        Allow no negative coefficient.

    Attributes
    ----------
    coef_ : ndarray of shape (p,) or (targets, p)
    intercept_ : float or ndarray of shape (targets,)

    Examples
    --------
    >>> rc.LinearRegression().fit([[1, 1], [1, -1], [-1, 1], [-1, -1]], [3, 1, -1, -3]).coef_
    array([2., 1.])
    """

    def _solve(self, solver: Solver, target: int) -> Iterated:
        solutions, converged = solver.solve(np.zeros(1), 0.0)
        return solutions[0], 1, converged[0]


@dataclass(eq=False, repr=False)
class Ridge(LinearEstimator):
    """Ridge regression, which minimises RSS + alpha·‖w‖².

    Parameters
    ----------
    alpha : float or array of shape (targets,), default 1
    solver : {"auto", "svd", "cholesky", "lsqr", "sparse_cg", "sag"}, default "auto"
        The first three are exact. Only "auto" can keep coefficients positive.
    max_iter, tol, random_state
        They steer the other three.
    fit_intercept : bool, default True
    normalize : bool, default False
        Centre each column and divide it by its L2 norm. It is ignored without an intercept.
    copy_X : bool, default True
        X is never overwritten, whichever is given.
    positive : bool, default False
        Allow no negative coefficient.

    Attributes
    ----------
    coef_ : ndarray of shape (p,) or (targets, p)
    intercept_ : float or ndarray of shape (targets,)
    n_iter_ : int or sequence of int

    Examples
    --------
    >>> rc.Ridge(alpha=4).fit([[1, 1], [1, -1], [-1, 1], [-1, -1]], [3, 1, -1, -3]).coef_
    array([1. , 0.5])
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = ITERATIVE | {
        "alpha": [NON_NEGATIVE, "array-like"],
        "max_iter": [AT_LEAST_ONE, None],
        "solver": [StrOptions({"auto", "svd", "cholesky", "lsqr", "sparse_cg", "sag"})],
    }

    alpha: Any = 1.0
    _: KW_ONLY
    max_iter: int | None = None
    tol: float = 1e-4
    solver: str = "auto"
    random_state: Any = None

    def _problem(
        self, X: np.ndarray, y: np.ndarray, weights: Any, objective: Objective, rows: bool = False
    ) -> Problem:
        return super()._problem(X, y, weights, objective, rows=self.solver not in ("auto", "cholesky"))

    def _solve(self, solver: Solver, target: int) -> Iterated:
        problem, alphas = solver.problem, np.ravel(self.alpha).astype(float)
        if len(alphas) not in (1, self._targets) or not (alphas >= 0).all():
            raise InputError("fit.bad_alphas", count=self._targets)
        if self.positive and self.solver != "auto":
            raise InputError("fit.positive_needs_auto", solver=self.solver)
        lambda_ = alphas[target % len(alphas)] / (1 if problem.objective.standardize else problem.weight)
        if (
            self.solver == "auto"
            or problem.is_sparse
            or (lambda_ == 0 and self.solver in ("svd", "cholesky"))
        ):
            solutions, converged = solver.solve(np.array([lambda_]), 0.0)
            return solutions[0], 1, converged[0]
        if self.solver == "cholesky":
            return solver.ridge.by_cholesky(lambda_ * problem.l2_weight), 1, True
        if self.solver == "svd":
            (columns, values), stretch = problem.root, 1 / np.sqrt(problem.l2_weight)
            spectrum = from_root(columns * stretch[:, None], values)
            return spectrum.solve(np.array([lambda_]))[0] * stretch, 1, True
        return ridge_by(self.solver, problem, lambda_, self.max_iter, self.tol, self.random_state)

    def _finish(self, iterations: list[int]) -> None:
        self.n_iter_ = np.array(iterations)
        if self._targets == 1:
            self.coef_ = self.coef_.ravel()
