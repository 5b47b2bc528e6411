"""What the estimators share: checking input, a fit for each target, and predicting."""

import warnings
from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, MultiOutputMixin, RegressorMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils._param_validation import Interval
from sklearn.utils.validation import _check_sample_weight, check_is_fitted, validate_data

from regression_core.locales import Message
from regression_core.models.arrays import blocks_of
from regression_core.solvers.iterative import Outcome
from regression_core.solvers.problem import Objective, Problem
from regression_core.solvers.solver import Solver

Fitted = tuple[np.ndarray, float, int, bool]  # coefficients, intercept, iterations, whether it converged

NON_NEGATIVE = Interval(Real, 0, None, closed="left")
AT_LEAST_ONE = Interval(Integral, 1, None, closed="left")
_COMMON = {name: ["boolean"] for name in ("fit_intercept", "normalize", "copy_X", "positive")}
ITERATIVE = _COMMON | {"tol": [NON_NEGATIVE], "random_state": ["random_state"]}


class LinearEstimator(MultiOutputMixin, RegressorMixin, BaseEstimator):
    _parameter_constraints: ClassVar[dict[str, Any]] = _COMMON
    coef_: np.ndarray
    intercept_: Any

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """X (n, p); y (n,) or (n, targets)."""
        self._validate_params()
        # The engine finds a blank or an infinity in X without a pass of its own.
        X, y = validate_data(
            self, X, y, accept_sparse=True, multi_output=True, y_numeric=True, ensure_all_finite=False
        )
        X = X.toarray() if sparse.issparse(X) else X
        weights = (
            None
            if sample_weight is None
            else _check_sample_weight(sample_weight, X, dtype=np.float64, ensure_non_negative=True)
        )
        objective = Objective(
            self.normalize and self.fit_intercept, self.fit_intercept, positive=self.positive
        )
        self._targets = targets = 1 if y.ndim == 1 else y.shape[1]
        coef, intercept, iterations = np.zeros((targets, X.shape[1])), np.zeros(targets), []
        for index, target in enumerate(y.reshape(len(y), -1).T):
            coef[index], intercept[index], count, converged = self._fit_one(
                X, target, weights, objective, index
            )
            if not converged:
                message = Message("fit.stopped_short", solver=type(self).__name__, count=count)
                warnings.warn(str(message), ConvergenceWarning, stacklevel=2)
            iterations.append(count)
        self.coef_, self.intercept_ = (coef[0], float(intercept[0])) if y.ndim == 1 else (coef, intercept)
        self._finish(iterations)
        return self

    def predict(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return (
            validate_data(self, X, accept_sparse=["csr", "csc", "coo"], reset=False) @ self.coef_.T
            + self.intercept_
        )

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _fit_one(
        self, X: np.ndarray, y: np.ndarray, weights: Any, objective: Objective, target: int
    ) -> Fitted:
        problem = self._problem(X, y, weights, objective)
        solution, count, converged = self._solve(Solver(problem), target)
        coef = solution * problem.inverse_scale
        return coef, problem.centre[-1] - coef @ problem.centre[:-1], count, converged

    def _problem(
        self, X: np.ndarray, y: np.ndarray, weights: Any, objective: Objective, rows: bool = False
    ) -> Problem:
        return blocks_of(X, y, weights, objective, keep_rows=rows).train(np.ones(1)).problem

    def _solve(self, solver: Solver, target: int) -> Outcome:
        raise NotImplementedError

    def _finish(self, iterations: list[int]) -> None:
        """Sets what only some of the estimators report."""
