"""What the estimators that choose their own alpha share: checking input, and warning of a rough fit."""

import warnings
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from regression_core.design import checks
from regression_core.errors import InputError
from regression_core.estimators.base import LinearEstimator
from regression_core.locales import Message
from regression_core.solvers.problem import Objective


@dataclass(eq=False, repr=False, kw_only=True)
class LinearEstimatorCV(LinearEstimator):
    cv: Any = None

    def fit(self, X: Any, y: Any, sample_weight: Any = None, *, groups: Any = None) -> Self:
        """Choose alpha on held-out rows, and fit the model with it on all rows.

        Parameters
        ----------
        X : array, DataFrame or sparse matrix of shape (n, p)
        y : array of shape (n,), or for `RidgeCV` also (n, targets)
        sample_weight : array of shape (n,), optional
            It weighs the held-out errors too.
        groups : array of shape (n,), optional
            It is passed to the splitter, for one such as `GroupKFold`.

        Returns
        -------
        self

        Examples
        --------
        >>> rc.RidgeCV().fit([[1], [2], [3], [4]], [2, 4, 6, 8]).alpha_
        0.1
        """
        X, y, weights, objective = self._checked(X, y, sample_weight)
        converged = self._choose_and_fit(X, y.astype(float, copy=False), weights, groups, objective)
        if not converged.all():
            message = Message("fit.not_converged", count=int((~converged).sum()))
            warnings.warn(str(message), ConvergenceWarning, stacklevel=2)
        return self

    def _choose_and_fit(
        self, X: Any, y: np.ndarray, weights: Any, groups: Any, objective: Objective
    ) -> np.ndarray:
        """Sets the fitted attributes, and tells for each alpha whether all its fits converged."""
        raise NotImplementedError


def checked_alphas(alphas: Any) -> np.ndarray:
    if np.size(alphas) == 0:
        raise InputError("fit.nothing_to_try", name="alphas")
    return checks.as_non_negative(np.atleast_1d(alphas), "alphas", np.size(alphas))
