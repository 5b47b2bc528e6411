"""What the estimators share: checking input, a fit for each target, and predicting."""

import warnings
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, MultiOutputMixin, RegressorMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import get_tags
from sklearn.utils._param_validation import Interval
from sklearn.utils.validation import _check_sample_weight, check_is_fitted, validate_data

from regression_core.design.arrays import ArrayRows, dense_if_small
from regression_core.families.gaussian import Gaussian
from regression_core.locales import Message
from regression_core.solvers.iterative import Iterated
from regression_core.solvers.problem import Objective, Problem
from regression_core.solvers.solver import Solver

Fitted = tuple[np.ndarray, float, int, bool]  # coefficients, intercept, iterations, whether it converged

NON_NEGATIVE = Interval(Real, 0, None, closed="left")
AT_LEAST_ONE = Interval(Integral, 1, None, closed="left")
_COMMON = {name: ["boolean"] for name in ("fit_intercept", "normalize", "copy_X", "positive")}
ITERATIVE = _COMMON | {"tol": [NON_NEGATIVE], "random_state": ["random_state"]}


@dataclass(eq=False, repr=False, kw_only=True)
class LinearEstimator(MultiOutputMixin, RegressorMixin, BaseEstimator):
    """scikit-learn reads an estimator's parameters from its `__init__`, which the dataclass writes."""

    fit_intercept: bool = True
    normalize: bool = False
    copy_X: bool = True
    positive: bool = False

    _parameter_constraints: ClassVar[dict[str, Any]] = _COMMON

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit the model.

        Parameters
        ----------
        X : array, DataFrame or sparse matrix of shape (n, p)
        y : array of shape (n,) or (n, targets)
        sample_weight : array of shape (n,), optional

        Returns
        -------
        self

        Examples
        --------
        >>> rc.LinearRegression().fit([[1], [2], [3]], [2, 4, 6]).coef_
        array([2.])
        """
        X, y, weights, objective = self._checked(X, y, sample_weight)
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
        self.coef_: np.ndarray = coef[0] if y.ndim == 1 else coef
        self.intercept_: Any = float(intercept[0]) if y.ndim == 1 else intercept
        self._finish(iterations)
        return self

    def predict(self, X: Any) -> np.ndarray:
        """Predict the target of new rows.

        Parameters
        ----------
        X : array, DataFrame or sparse matrix of shape (n, p)

        Returns
        -------
        ndarray of shape (n,) or (n, targets)

        Examples
        --------
        >>> rc.LinearRegression().fit([[1], [2], [3]], [2, 4, 6]).predict([[5]])
        array([10.])
        """
        check_is_fitted(self)
        rows = validate_data(self, X, accept_sparse=["csr", "csc", "coo"], reset=False)
        return rows @ self.coef_.T + self.intercept_

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _checked(self, X: Any, y: Any, sample_weight: Any) -> tuple[Any, np.ndarray, Any, Objective]:
        self._validate_params()
        # The engine finds a blank or an infinity in X without a pass of its own.
        X, y = validate_data(
            self,
            X,
            y,
            accept_sparse="csr",
            multi_output=get_tags(self).target_tags.multi_output,
            y_numeric=True,
            ensure_all_finite=False,
        )
        X = dense_if_small(X)
        weights = sample_weight
        if weights is not None:
            weights = _check_sample_weight(weights, X, dtype=np.float64, ensure_non_negative=True)
        objective = Objective(
            self.normalize and self.fit_intercept, self.fit_intercept, positive=self.positive
        )
        return X, y, weights, objective

    def _fit_one(
        self, X: np.ndarray, y: np.ndarray, weights: Any, objective: Objective, target: int
    ) -> Fitted:
        problem = self._problem(X, y, weights, objective)
        solution, count, converged = self._solve(Solver(problem), target)
        coef = solution * problem.inverse_scale
        return coef, problem.target_centre - coef @ problem.centre, count, converged

    def _problem(
        self, X: np.ndarray, y: np.ndarray, weights: Any, objective: Objective, rows: bool = False
    ) -> Problem:
        return Gaussian.of(ArrayRows(X, y, weights), objective, as_rows=rows).train(np.ones(1)).problem

    def _solve(self, solver: Solver, target: int) -> Iterated:
        raise NotImplementedError

    def _finish(self, iterations: list[int]) -> None:
        """Sets what only some of the estimators report."""
