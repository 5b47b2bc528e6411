"""The elastic net and the lasso."""

from dataclasses import KW_ONLY, dataclass, field
from numbers import Real
from typing import Any, ClassVar

import numpy as np
from scipy import sparse
from sklearn.utils import check_random_state
from sklearn.utils._param_validation import Interval, StrOptions

from regression_core.errors import InputError
from regression_core.estimators.base import (
    AT_LEAST_ONE,
    ITERATIVE,
    NON_NEGATIVE,
    Fitted,
    LinearEstimator,
)
from regression_core.matrix import PREDICTORS, TARGET, is_sparse
from regression_core.solvers.iterative import Iterated, descend
from regression_core.solvers.problem import Objective, Problem
from regression_core.solvers.solver import Solver
from regression_core.solvers.summary import Summary

FEWEST_COLUMNS_SCREENED = 30


@dataclass(eq=False, repr=False)
class ElasticNet(LinearEstimator):
    """The elastic net, which minimises RSS/(2n) + alpha·l1_ratio·‖w‖₁ + alpha·(1 − l1_ratio)/2·‖w‖².

    Coordinate descent runs until `tol` is met, or for 20 sweeps, and the exact solver finishes from there.
    A `max_iter` that ends it sooner gives the descent's own answer, with a warning.

    Parameters
    ----------
    alpha : float, default 1
    l1_ratio : float, default 0.5
    precompute : "auto", bool or array of shape (p, p), default "auto"
        Whether the descent uses the Gram matrix, or the matrix itself. "auto" does for tall data.
    max_iter, tol, warm_start, selection, random_state
        They steer the descent, as in scikit-learn.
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
    >>> rc.ElasticNet(alpha=2).fit([[1, 1], [1, -1], [-1, 1], [-1, -1]], [3, 1, -1, -3]).coef_
    array([0.5, 0. ])
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = ITERATIVE | {
        "alpha": [NON_NEGATIVE],
        "l1_ratio": [Interval(Real, 0, 1, closed="both")],
        "precompute": ["boolean", StrOptions({"auto"}), "array-like"],
        "max_iter": [AT_LEAST_ONE],
        "warm_start": ["boolean"],
        "selection": [StrOptions({"cyclic", "random"})],
    }

    alpha: float = 1.0
    _: KW_ONLY
    l1_ratio: float = 0.5
    precompute: Any = "auto"
    max_iter: int = 1000
    tol: float = 1e-4
    warm_start: bool = False
    random_state: Any = None
    selection: str = "cyclic"

    def _fit_one(
        self, X: np.ndarray, y: np.ndarray, weights: Any, objective: Objective, target: int
    ) -> Fitted:
        """Where few columns can enter, only those are prepared, and the rest are checked afterwards."""
        is_plain = isinstance(self.precompute, str) and not (objective.standardize or self.warm_start)
        if is_plain and not is_sparse(X) and X.shape[1] >= FEWEST_COLUMNS_SCREENED and X.dtype == np.float64:
            share = np.full(len(y), 1 / len(y)) if weights is None else weights / weights.sum()
            residuals, bound = y - share @ y if self.fit_intercept else y, self.alpha * self.l1_ratio
            seen, fitted = np.zeros(X.shape[1], bool), None
            while np.isfinite(pull := np.abs((share * residuals) @ X)).all():
                # The check leaves a margin, since a column far from zero brings rounding into its pull.
                if fitted is not None and not (pull[~seen] > 0.9 * bound).any():
                    coef = np.zeros(X.shape[1])
                    coef[seen] = fitted[0]
                    return coef, *fitted[1:]
                seen |= pull >= min(0.6 * bound, pull.max())
                if 2 * seen.sum() > len(seen):
                    break
                subset = X.take(np.flatnonzero(seen), axis=1)
                fitted = super()._fit_one(subset, y, weights, objective, target)
                residuals = y - subset @ fitted[0] - fitted[1]
                if self.fit_intercept:
                    residuals -= share @ residuals
        return super()._fit_one(X, y, weights, objective, target)

    def _problem(
        self, X: np.ndarray, y: np.ndarray, weights: Any, objective: Objective, rows: bool = False
    ) -> Problem:
        if is_sparse(X):
            return super()._problem(X, y, weights, objective)
        if np.ndim(self.precompute) > 0:
            return Problem(
                _with_gram(X, y, weights, np.asarray(self.precompute), self.fit_intercept), objective
            )
        problem = super()._problem(X, y, weights, objective, rows=not self.precompute)
        if self.precompute is True:
            problem.gram  # noqa: B018  (Asking for it forms it, even for wide data.)
        return problem

    def _solve(self, solver: Solver, target: int) -> Iterated:
        problem = solver.problem
        norm = np.sqrt(problem.count) if problem.objective.standardize else 1.0
        l1, l2 = self.alpha * self.l1_ratio * norm, self.alpha * (1 - self.l1_ratio) * norm**2
        start = np.zeros(problem.terms)
        if self.warm_start and np.size(getattr(self, "coef_", ())) == self._targets * problem.terms:
            start = self.coef_.reshape(self._targets, -1)[target] * problem.scale
            start = start.clip(0) if self.positive else start
        if problem.is_sparse:
            solutions, converged = solver.solve(
                np.array([l1 + l2]), l1 / (l1 + l2 or 1), start if start.any() else None
            )
            return solutions[0], 1, converged[0]
        shuffler = check_random_state(self.random_state) if self.selection == "random" else None
        return descend(solver, l1 + l2, l1 / (l1 + l2 or 1), start, self.max_iter, self.tol, shuffler)

    def _finish(self, iterations: list[int]) -> None:
        self.n_iter_ = iterations[0] if self._targets == 1 else iterations
        if self._targets == 1:
            self.coef_ = self.coef_.ravel()

    @property
    def sparse_coef_(self) -> Any:
        """`coef_` as a SciPy sparse matrix."""
        return sparse.csr_matrix(self.coef_)


@dataclass(eq=False, repr=False)
class Lasso(ElasticNet):
    """The lasso, which minimises RSS/(2n) + alpha·‖w‖₁.

    Parameters
    ----------
    alpha : float, default 1
    fit_intercept, normalize, copy_X, positive, precompute, max_iter, tol, warm_start, selection, random_state
        As for `ElasticNet`.

    Attributes
    ----------
    coef_ : ndarray of shape (p,) or (targets, p)
    intercept_ : float or ndarray of shape (targets,)
    n_iter_ : int or sequence of int

    Examples
    --------
    >>> rc.Lasso(alpha=1.5).fit([[1, 1], [1, -1], [-1, 1], [-1, -1]], [3, 1, -1, -3]).coef_
    array([0.5, 0. ])
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        name: rule for name, rule in ElasticNet._parameter_constraints.items() if name != "l1_ratio"
    }

    l1_ratio: float = field(default=1.0, init=False)


def _with_gram(X: np.ndarray, y: np.ndarray, weights: Any, gram: np.ndarray, centred: bool) -> Summary:
    """The summary with the caller's XᵀX in it: centred if there is an intercept, with weights of mean 1."""
    share = np.ones(len(y)) if weights is None else weights / weights.mean()
    rows = np.column_stack([X, y]).astype(float)
    mean = share @ rows / len(y)
    rows -= mean
    spread = np.empty((len(mean), len(mean)))
    spread[TARGET] = spread[:, TARGET] = (share * rows[:, TARGET]) @ rows
    if gram.shape == (X.shape[1],) * 2:
        offset = 0 if centred else len(y) * np.outer(mean, mean)[PREDICTORS, PREDICTORS]
        spread[PREDICTORS, PREDICTORS] = gram - offset
    if gram.shape != (X.shape[1],) * 2 or not np.allclose(spread.diagonal(), share @ rows**2, rtol=1e-5):
        raise InputError("fit.wrong_gram")
    return Summary(len(y), len(y), mean, mean * len(y), spread)
