"""Ridge, with alpha chosen by exact leave-one-out or on folds."""

from dataclasses import KW_ONLY, dataclass, field
from functools import partial
from numbers import Real
from typing import Any, ClassVar

import numpy as np
from sklearn.metrics import get_scorer_names
from sklearn.utils._param_validation import Interval, StrOptions

from regression_core.errors import InputError
from regression_core.estimators.base_cv import LinearEstimatorCV, checked_alphas
from regression_core.estimators.folds import Folds, TrainedFold
from regression_core.estimators.leave_one_out import LeaveOneOut, ridge_lambdas
from regression_core.estimators.ridge import Ridge
from regression_core.estimators.scoring import Scorer
from regression_core.estimators.splits import Split, splits_of
from regression_core.families.family import Solutions
from regression_core.families.gaussian import GaussianTraining
from regression_core.solvers.problem import Objective

MOST_ALPHAS_SOLVED_SINGLY = 10  # Up to here, a Cholesky factor for each costs no more than a spectrum.

_FLAGS = ("fit_intercept", "normalize", "store_cv_results", "store_cv_values", "alpha_per_target")
_FROM_SUMMARIES = (None, "r2", "neg_mean_squared_error")


@dataclass(eq=False, repr=False)
class RidgeCV(LinearEstimatorCV):
    """`Ridge` at the alpha with the best score on held-out rows.

    Parameters
    ----------
    alphas : array, default (0.1, 1, 10)
        Of equally good ones, the first is chosen. For leave-one-out they must be above 0.
    cv : int, splitter or iterable of (train, test), optional
        By default each row is left out in turn, which takes a single decomposition.
    scoring : str or callable, optional
        By default, minus the mean squared error for leave-one-out, and R² for folds.
    gcv_mode : {"auto", "eigen", "svd"}, optional
        "svd" makes leave-one-out use the SVD. The others do so only where cross-products would lose digits.
    store_cv_results, store_cv_values : bool, default False
        Keep `cv_results_`, for leave-one-out only. The second is the older name.
    alpha_per_target : bool, default False
        Choose an alpha for each target, for leave-one-out only.
    fit_intercept, normalize
        As for `Ridge`. Leave-one-out takes the columns' norms from all rows.

    Attributes
    ----------
    alpha_, best_score_ : float or ndarray of shape (targets,)
    cv_results_, cv_values_ : ndarray of shape (n, alphas) or (n, targets, alphas)
        Each row's squared error times its weight or, with `scoring`, its prediction.
    coef_ : ndarray of shape (p,) or (targets, p)
    intercept_ : float or ndarray of shape (targets,)

    Examples
    --------
    >>> model = rc.RidgeCV([0.01, 1, 100]).fit([[1], [2], [3], [4], [5]], [2, 4, 5, 4, 5])
    >>> model.alpha_, model.coef_.round(3)
    (1.0, array([0.545]))
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = {name: ["boolean"] for name in _FLAGS} | {
        "alphas": ["array-like", Interval(Real, 0, None, closed="neither")],
        "cv": ["cv_object"],
        "scoring": [StrOptions(set(get_scorer_names())), callable, None],
        "gcv_mode": [StrOptions({"auto", "eigen", "svd"}), None],
    }

    alphas: Any = (0.1, 1.0, 10.0)
    _: KW_ONLY
    scoring: Any = None
    gcv_mode: str | None = None
    store_cv_results: bool = False
    store_cv_values: bool = False
    alpha_per_target: bool = False
    copy_X: bool = field(default=True, init=False)
    positive: bool = field(default=False, init=False)

    @property
    def cv_values_(self) -> np.ndarray:
        """The older name of `cv_results_`."""
        return self.cv_results_

    def _choose_and_fit(
        self, X: Any, y: np.ndarray, weights: Any, groups: Any, objective: Objective
    ) -> np.ndarray:
        alphas = checked_alphas(self.alphas)
        self.__dict__.pop("cv_results_", None)  # Those of an earlier fit would pass for this one's.
        if self.cv is None:
            if groups is not None:
                raise InputError("fit.groups_need_cv")
            self._by_leave_one_out(X, y, weights, objective, alphas)
            return np.ones(len(alphas), bool)
        for name in ("store_cv_results", "store_cv_values", "alpha_per_target"):
            if getattr(self, name):
                raise InputError("fit.needs_leave_one_out", name=name)
        return self._by_folds(X, y, weights, objective, alphas, splits_of(self.cv, X, y, groups))

    def _by_leave_one_out(
        self, X: Any, y: np.ndarray, weights: Any, objective: Objective, alphas: np.ndarray
    ) -> None:
        if not alphas.all():
            raise InputError("fit.zero_alpha")
        used = np.ones(len(y), bool) if weights is None else weights > 0
        if used.sum() < 2:
            raise InputError("fit.one_row")
        if not used.all():
            X, y, weights = X[used], y[used], weights[used]
        Y = y.reshape(len(y), -1)
        fits = LeaveOneOut(X, Y, weights, objective, alphas, by_svd=self.gcv_mode == "svd")
        results = fits.residuals()  # They are the largest array here, so they are changed in place.
        is_per_target = self.alpha_per_target and Y.shape[1] > 1
        if self.scoring is None:
            results **= 2
            if weights is not None:
                results *= weights
            scores = -results.sum(axis=-1) / len(used)
            scores = scores if is_per_target else scores.mean(axis=0)
        else:
            np.subtract(Y.T[:, None], results, out=results)
            score = Scorer(self.scoring, weights).of_predictions
            if is_per_target:
                scores = np.array([[score(one, Y[:, j]) for one in rows] for j, rows in enumerate(results)])
            else:
                scores = np.array([score(one.T.reshape(y.shape), y) for one in results.swapaxes(0, 1)])
        best = self._choose(alphas, scores)
        _set_fit(self, *fits.fit(np.broadcast_to(best, Y.shape[1])), y)
        if self.store_cv_results or self.store_cv_values:
            shape = (len(used), *y.shape[1:], len(alphas))
            self.cv_results_ = np.full(shape, 0.0 if self.scoring is None else np.nan)
            self.cv_results_[used] = np.moveaxis(results, -1, 0).reshape(*y.shape, -1)

    def _by_folds(
        self,
        X: Any,
        y: np.ndarray,
        weights: Any,
        objective: Objective,
        alphas: np.ndarray,
        splits: list[Split],
    ) -> np.ndarray:
        descending, places = np.unique(-alphas, return_inverse=True)
        descending = -descending
        needs_fits = self.scoring not in _FROM_SUMMARIES
        wholes, found, converged = [], [], np.ones(len(descending), bool)
        for target in y.reshape(len(y), -1).T:
            folds = Folds(X, target, weights, objective, splits)
            outcomes, settled = zip(*folds.map(partial(self._on_fold, descending, needs_fits)), strict=True)
            wholes.append(folds.whole)
            found.append(outcomes)
            converged &= np.all(settled, axis=0)
        if needs_fits:
            scorer = Scorer(self.scoring, weights)
            scores = [
                self._scores(scorer, descending, paths, X, y, split.test)
                for split, *paths in zip(splits, *found, strict=True)
            ]
            best = self._choose(alphas, np.mean(scores, axis=0)[places])
        else:
            best = self._choose(alphas, np.mean(found, axis=(0, 1))[places])
        finals = [_path(whole, alphas[[best]]) for whole in wholes]
        _set_fit(self, *_at(finals, 0), y)
        converged[places[best]] &= all(final.converged[0] for final in finals)
        return converged

    def _on_fold(self, alphas: np.ndarray, needs_fits: bool, fold: TrainedFold) -> tuple[Any, np.ndarray]:
        """Gives the fold's path or, where the summaries suffice, its scores."""
        path = _path(fold.training, alphas)
        if needs_fits:
            return path, path.converged
        errors = fold.errors(path)
        if self.scoring == "neg_mean_squared_error":
            return -errors, path.converged
        return fold.r_squared(errors), path.converged

    def _scores(
        self, scorer: Scorer, alphas: np.ndarray, paths: list[Solutions], X: Any, y: np.ndarray, rows: Any
    ) -> list[float]:
        """Shows the scorer a fitted `Ridge` at each alpha, with the held-out `rows`."""
        X, y, scores = X[rows], y[rows], []
        for point, alpha in enumerate(alphas):
            model = Ridge(alpha, fit_intercept=self.fit_intercept, normalize=self.normalize)
            _set_fit(model, *_at(paths, point), y)
            scores.append(scorer.of_model(model, X, y, rows))
        return scores

    def _choose(self, alphas: np.ndarray, scores: np.ndarray) -> Any:
        """Notes the best alpha, and gives its place. `scores` is (alphas,) or (targets, alphas)."""
        if np.isnan(scores).all(axis=-1).any():
            raise InputError("fit.no_score")
        best, top = np.nanargmax(scores, axis=-1), np.nanmax(scores, axis=-1)
        self.alpha_: Any = alphas[best] if scores.ndim > 1 else float(alphas[best])
        self.best_score_: Any = top if scores.ndim > 1 else float(top)
        return best


def _path(training: GaussianTraining, alphas: np.ndarray) -> Solutions:
    lambdas = ridge_lambdas(training.problem, alphas)
    if len(lambdas) > MOST_ALPHAS_SOLVED_SINGLY:
        return training.fit(lambdas, 0.0)
    fits = [vars(training.fit(one, 0.0)) for one in lambdas[:, None]]
    return Solutions(**{name: np.concatenate([fit[name] for fit in fits]) for name in fits[0]})


def _at(paths: list[Solutions], point: int) -> tuple[np.ndarray, np.ndarray]:
    """The coefficients and intercepts of all targets at one point of their paths."""
    return np.array([path.coef[point] for path in paths]), np.array([path.intercept[point] for path in paths])


def _set_fit(model: Ridge | RidgeCV, coef: np.ndarray, intercept: np.ndarray, y: np.ndarray) -> None:
    """Gives coefficients (targets, p) and intercepts the shapes that scikit-learn has for this y."""
    model.coef_ = coef[0] if len(coef) == 1 else coef
    model.intercept_ = float(intercept[0]) if y.ndim == 1 else intercept
