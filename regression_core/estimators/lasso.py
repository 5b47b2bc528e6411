"""The elastic net and the lasso."""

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
from regression_core.solvers.iterative import Outcome, descend
from regression_core.solvers.problem import Objective, Problem
from regression_core.solvers.solver import Solver
from regression_core.solvers.summary import Summary

FEWEST_COLUMNS_SCREENED = 30


class ElasticNet(LinearEstimator):
    """Minimises RSS/(2n) + alpha·l1_ratio·‖w‖₁ + alpha·(1 − l1_ratio)/2·‖w‖².

    Coordinate descent runs until `tol` is met, or for 20 sweeps, and the exact solver finishes from there.
    A `max_iter` that ends it sooner gives the descent's own answer, with a warning.
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = ITERATIVE | {
        "alpha": [NON_NEGATIVE],
        "l1_ratio": [Interval(Real, 0, 1, closed="both")],
        "precompute": ["boolean", StrOptions({"auto"}), "array-like"],
        "max_iter": [AT_LEAST_ONE],
        "warm_start": ["boolean"],
        "selection": [StrOptions({"cyclic", "random"})],
    }

    def __init__(
        self,
        alpha: float = 1.0,
        *,
        l1_ratio: float = 0.5,
        fit_intercept: bool = True,
        normalize: bool = False,
        precompute: Any = "auto",
        copy_X: bool = True,
        max_iter: int = 1000,
        tol: float = 1e-4,
        warm_start: bool = False,
        positive: bool = False,
        random_state: Any = None,
        selection: str = "cyclic",
    ) -> None:
        self.alpha, self.l1_ratio, self.precompute, self.warm_start = alpha, l1_ratio, precompute, warm_start
        self.max_iter, self.tol, self.random_state, self.selection = max_iter, tol, random_state, selection
        self.fit_intercept, self.normalize, self.copy_X, self.positive = (
            fit_intercept,
            normalize,
            copy_X,
            positive,
        )

    def _fit_one(
        self, X: np.ndarray, y: np.ndarray, weights: Any, objective: Objective, target: int
    ) -> Fitted:
        """Where few columns can enter, only those are prepared, and the rest are checked afterwards."""
        is_plain = isinstance(self.precompute, str) and not (objective.standardize or self.warm_start)
        if is_plain and X.shape[1] >= FEWEST_COLUMNS_SCREENED and X.dtype == np.float64:
            share = np.full(len(y), 1 / len(y)) if weights is None else weights / weights.sum()
            residuals, bound = y - self.fit_intercept * (share @ y), self.alpha * self.l1_ratio
            seen, fitted = np.zeros(X.shape[1], bool), None
            while np.isfinite(pull := np.abs((share * residuals) @ X)).all():
                # With room to spare, since a column far from zero brings rounding into its pull.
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
                residuals -= self.fit_intercept * (share @ residuals)
        return super()._fit_one(X, y, weights, objective, target)

    def _problem(
        self, X: np.ndarray, y: np.ndarray, weights: Any, objective: Objective, rows: bool = False
    ) -> Problem:
        if np.ndim(self.precompute) > 0:
            return Problem(
                _with_gram(X, y, weights, np.asarray(self.precompute), self.fit_intercept), objective
            )
        problem = super()._problem(X, y, weights, objective, rows=not self.precompute)
        if self.precompute is True:
            problem.gram  # noqa: B018  (forms it, even for wide data)
        return problem

    def _solve(self, solver: Solver, target: int) -> Outcome:
        problem = solver.problem
        norm = np.sqrt(problem.count) if problem.objective.standardize else 1.0
        l1, l2 = self.alpha * self.l1_ratio * norm, self.alpha * (1 - self.l1_ratio) * norm**2
        start = np.zeros(problem.terms)
        if self.warm_start and np.size(getattr(self, "coef_", ())) == self._targets * problem.terms:
            start = self.coef_.reshape(self._targets, -1)[target] * problem.scale
            start = start.clip(0) if self.positive else start
        shuffler = check_random_state(self.random_state) if self.selection == "random" else None
        return descend(solver, l1 + l2, l1 / (l1 + l2 or 1), start, self.max_iter, self.tol, shuffler)

    def _finish(self, iterations: list[int]) -> None:
        self.n_iter_ = iterations[0] if self._targets == 1 else iterations
        if self._targets == 1:
            self.coef_ = self.coef_.ravel()

    @property
    def sparse_coef_(self) -> Any:
        return sparse.csr_matrix(self.coef_)


class Lasso(ElasticNet):
    """Minimises RSS/(2n) + alpha·‖w‖₁. See `ElasticNet`."""

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        name: rule for name, rule in ElasticNet._parameter_constraints.items() if name != "l1_ratio"
    }

    def __init__(
        self,
        alpha: float = 1.0,
        *,
        fit_intercept: bool = True,
        normalize: bool = False,
        precompute: Any = "auto",
        copy_X: bool = True,
        max_iter: int = 1000,
        tol: float = 1e-4,
        warm_start: bool = False,
        positive: bool = False,
        random_state: Any = None,
        selection: str = "cyclic",
    ) -> None:
        super().__init__(
            alpha,
            l1_ratio=1.0,
            fit_intercept=fit_intercept,
            normalize=normalize,
            precompute=precompute,
            copy_X=copy_X,
            max_iter=max_iter,
            tol=tol,
            warm_start=warm_start,
            positive=positive,
            random_state=random_state,
            selection=selection,
        )


def _with_gram(X: np.ndarray, y: np.ndarray, weights: Any, gram: np.ndarray, centred: bool) -> Summary:
    """The summary with the caller's XᵀX in it: centred if there is an intercept, with weights of mean 1."""
    share = np.ones(len(y)) if weights is None else weights / weights.mean()
    rows = np.column_stack([X, y]).astype(float)
    mean = share @ rows / len(y)
    rows -= mean
    spread = np.empty((len(mean), len(mean)))
    spread[-1] = spread[:, -1] = (share * rows[:, -1]) @ rows
    if gram.shape == (X.shape[1],) * 2:
        spread[:-1, :-1] = gram - (not centred) * len(y) * np.outer(mean[:-1], mean[:-1])
    if gram.shape != (X.shape[1],) * 2 or not np.allclose(spread.diagonal(), share @ rows**2, rtol=1e-5):
        raise InputError("fit.wrong_gram")
    return Summary(len(y), len(y), mean, mean * len(y), spread)
