"""scikit-learn's scorers, applied to fits and predictions that the engine has already made."""

import warnings
from inspect import signature
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.metrics import get_scorer

from regression_core.locales import Message


class Scorer:
    """A scorer by name or as a callable, with the weights of all rows. Greater is better."""

    def __init__(self, scoring: Any, weights: np.ndarray | None) -> None:
        self._scorer, self._weights = get_scorer(scoring), weights
        if weights is not None and not _takes_weights(self._scorer):
            warnings.warn(str(Message("fit.scorer_ignores_weights")), stacklevel=2)
            self._weights = None

    def of_model(self, model: Any, X: Any, y: np.ndarray, rows: Any = slice(None)) -> float:
        """`rows` says which of the weights belong to X and y."""
        options = {} if self._weights is None else {"sample_weight": self._weights[rows]}
        return float(self._scorer(model, X, y, **options))

    def of_predictions(self, predictions: np.ndarray, y: np.ndarray) -> float:
        return self.of_model(_Echo(), predictions, y)


class _Echo(RegressorMixin, BaseEstimator):
    """A scorer wants a model and its input, so predictions go in as the input of this one."""

    def predict(self, X: np.ndarray) -> np.ndarray:
        return X


def _takes_weights(scorer: Any) -> bool:
    # The signature of scikit-learn's own scorers hides that of the metric inside.
    return "sample_weight" in signature(getattr(scorer, "_score_func", scorer)).parameters
