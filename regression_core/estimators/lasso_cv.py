"""The lasso and the elastic net, with alpha chosen by cross-validation on scikit-learn's grid."""

from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import Any, ClassVar

import numpy as np
from sklearn.utils._param_validation import Interval

from regression_core.design import checks
from regression_core.errors import InputError
from regression_core.estimators.base import AT_LEAST_ONE
from regression_core.estimators.base_cv import LinearEstimatorCV, checked_alphas
from regression_core.estimators.duality import duality_gap
from regression_core.estimators.folds import Folds, TrainedFold
from regression_core.estimators.lasso import ElasticNet
from regression_core.estimators.splits import splits_of
from regression_core.families.family import Solutions
from regression_core.families.gaussian import GaussianTraining
from regression_core.solvers.grid import largest_l1
from regression_core.solvers.problem import Objective

DEFAULT_ALPHAS = 100
NEGLIGIBLE_ALPHA = 1e-15  # Where no column can enter, scikit-learn's grid holds only this.

_OF_ONE_FIT = ("alpha", "warm_start")


@dataclass(eq=False, repr=False, kw_only=True)
class ElasticNetCV(LinearEstimatorCV):
    """`ElasticNet` at the alpha and l1_ratio with the lowest squared error, averaged over the folds.

    Parameters
    ----------
    l1_ratio : float or list of float, default 0.5
    alphas : int or array, default 100
        The alphas to try, or how many. They then fall geometrically from the least that keeps no column.
    n_alphas : int, optional
        The older way to say how many. An array of `alphas` overrides it.
    eps : float, default 0.001
        The last of those alphas over the first.
    cv : int, splitter or iterable of (train, test), optional
        By default, five folds of neighbouring rows.
    fit_intercept, normalize, copy_X, positive
        As for `ElasticNet`.
    precompute, max_iter, tol, selection, random_state, n_jobs, verbose
        They are accepted and change nothing, since every path is solved exactly.

    Attributes
    ----------
    alpha_, l1_ratio_ : float
    alphas_ : ndarray of shape (alphas,) or (l1_ratios, alphas)
        They descend. Each of several l1_ratios has its own, unless an array was given.
    mse_path_ : ndarray of shape (l1_ratios, alphas, folds), without any axis of length 1
    coef_ : ndarray of shape (p,)
    intercept_ : float
    dual_gap_ : float
        The most by which the final fit's objective can exceed the least possible.
    n_iter_ : int
        How many alphas the final fit stepped through, down to `alpha_`.

    Examples
    --------
    >>> X, y = [[1], [2], [3], [4], [5], [6]], [2, 4, 7, 8, 9, 12]
    >>> model = rc.ElasticNetCV(l1_ratio=[0.5, 1], alphas=[0.1, 1], cv=3).fit(X, y)
    >>> model.alpha_, model.l1_ratio_, model.mse_path_.shape
    (0.1, 1.0, (2, 2, 3))
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        name: rule for name, rule in ElasticNet._parameter_constraints.items() if name not in _OF_ONE_FIT
    } | {
        "l1_ratio": [Interval(Real, 0, 1, closed="both"), "array-like"],
        "alphas": [AT_LEAST_ONE, "array-like", None],
        "n_alphas": [AT_LEAST_ONE, None],
        "eps": [Interval(Real, 0, None, closed="neither")],
        "cv": ["cv_object"],
        "n_jobs": [Integral, None],
        "verbose": ["verbose"],
    }

    l1_ratio: Any = 0.5
    alphas: Any = DEFAULT_ALPHAS
    n_alphas: int | None = None
    eps: float = 1e-3
    precompute: Any = "auto"
    max_iter: int = 1000
    tol: float = 1e-4
    selection: str = "cyclic"
    random_state: Any = None
    n_jobs: int | None = None
    verbose: int = 0

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = False
        return tags

    def _choose_and_fit(
        self, X: Any, y: np.ndarray, weights: Any, groups: Any, objective: Objective
    ) -> np.ndarray:
        ratios = [checks.as_share(ratio, "l1_ratio") for ratio in np.ravel(self.l1_ratio)]
        if not ratios:
            raise InputError("fit.nothing_to_try", name="l1_ratio")
        folds = Folds(X, y, weights, objective, splits_of(self.cv, X, y, groups))
        grids = np.array([self._grid(folds.whole, ratio) for ratio in ratios])

        def score(fold: TrainedFold) -> tuple[list[np.ndarray], list[np.ndarray]]:
            errors, converged = [], []
            for ratio, alphas in zip(ratios, grids, strict=True):
                path = _path(fold.training, alphas, ratio)
                errors.append(fold.errors(path))
                converged.append(path.converged)
            return errors, converged

        # Both are (folds, l1_ratios, alphas). Every fold counts alike, whatever its size.
        errors, converged = map(np.array, zip(*folds.map(score), strict=True))
        mix, best = np.unravel_index(errors.mean(axis=0).argmin(), grids.shape)
        self.alpha_, self.l1_ratio_ = float(grids[mix, best]), ratios[mix]
        self.alphas_ = grids if len(ratios) > 1 and not self._has_own_alphas() else grids[0]
        self.mse_path_ = np.moveaxis(errors, 0, -1).squeeze()

        final = _path(folds.whole, grids[mix, : best + 1], self.l1_ratio_)
        self.coef_, self.intercept_ = final.coef[-1].copy(), float(final.intercept[-1])
        l1, l2 = _penalties(folds.whole, self.l1_ratio_)
        self.dual_gap_ = duality_gap(folds.whole.problem, self.coef_, self.alpha_ * l1, self.alpha_ * l2)
        self.n_iter_ = len(final.lambdas)
        converged[:, mix, best] &= final.converged[-1]
        return np.asarray(converged.all(axis=0))

    def _has_own_alphas(self) -> bool:
        return np.ndim(self.alphas) > 0

    def _grid(self, training: GaussianTraining, l1_ratio: float) -> np.ndarray:
        if self._has_own_alphas():
            return np.sort(checked_alphas(self.alphas))[::-1]
        if l1_ratio == 0:
            raise InputError("fit.ridge_needs_alphas")
        count = self.n_alphas or self.alphas or DEFAULT_ALPHAS
        top = largest_l1(training.solver) / _penalties(training, l1_ratio)[0]
        if top <= NEGLIGIBLE_ALPHA:
            return np.full(count, NEGLIGIBLE_ALPHA)
        return np.sort(np.geomspace(top, top * self.eps, count))[::-1]


@dataclass(eq=False, repr=False, kw_only=True)
class LassoCV(ElasticNetCV):
    """`Lasso` at the alpha with the lowest squared error, averaged over the folds.

    Parameters
    ----------
    alphas, n_alphas, eps, cv, fit_intercept, normalize, copy_X, positive
        As for `ElasticNetCV`.
    precompute, max_iter, tol, selection, random_state, n_jobs, verbose
        They are accepted and change nothing, since every path is solved exactly.

    Attributes
    ----------
    alpha_ : float
    alphas_ : ndarray of shape (alphas,)
    mse_path_ : ndarray of shape (alphas, folds)
    coef_, intercept_, dual_gap_, n_iter_
        As for `ElasticNetCV`.

    Examples
    --------
    >>> model = rc.LassoCV(cv=3).fit([[1], [2], [3], [4], [5], [6]], [2, 4, 7, 8, 9, 12])
    >>> model.coef_.round(1), model.mse_path_.shape
    (array([1.9]), (100, 3))
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        name: rule for name, rule in ElasticNetCV._parameter_constraints.items() if name != "l1_ratio"
    }

    l1_ratio: float = field(default=1.0, init=False)


def _penalties(training: GaussianTraining, l1_ratio: float) -> tuple[float, float]:
    """The engine's L1 and L2 penalties at an alpha of 1. A normalised column is √n times shorter."""
    problem = training.problem
    norm = np.sqrt(problem.count) if problem.objective.standardize else 1.0
    return l1_ratio * norm, (1 - l1_ratio) * norm**2


def _path(training: GaussianTraining, alphas: np.ndarray, l1_ratio: float) -> Solutions:
    l1, l2 = _penalties(training, l1_ratio)
    return training.fit(alphas * (l1 + l2), l1 / (l1 + l2))
