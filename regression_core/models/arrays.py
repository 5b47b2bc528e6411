"""The calls for arrays: X (n, p) and y (n,) in, a path, a validation or a fit out. X is never modified."""

from __future__ import annotations  # Otherwise `help` would spell out all that `ArrayLike` stands for.

import warnings
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from regression_core.design import checks
from regression_core.design.arrays import ArrayRows
from regression_core.design.shuffle import shuffled_ranks
from regression_core.errors import InputError
from regression_core.families.choice import FAMILIES, AnyFamily, AnyTraining
from regression_core.families.gaussian import Gaussian
from regression_core.locales import Message
from regression_core.models.least_squares import Inference, least_squares
from regression_core.models.method import Method
from regression_core.models.path import Path, solve_path, warn_if_separated, warn_if_short
from regression_core.models.training import checked_training, require_room_unpenalised, usable_folds
from regression_core.models.validation import CrossValidation, Fold, validate
from regression_core.solvers.iterative import ridge_by
from regression_core.solvers.problem import Objective


def fit_path(
    X: ArrayLike,
    y: ArrayLike,
    l1_ratio: float = 1.0,
    lambdas: ArrayLike | None = None,
    standardize: bool = True,
    fit_intercept: bool = True,
    *,
    family: str = "gaussian",
    weights: ArrayLike | None = None,
    penalty_factor: ArrayLike | None = None,
    positive: ArrayLike = False,
) -> Path:
    """Solve the ridge, lasso or elastic-net path exactly.

    It minimises  RSS/(2n) + λ·(ρ‖b‖₁ + (1 − ρ)/2·‖b‖²). For the binomial family, the mean negative
    log-likelihood takes the place of RSS/(2n).

    Parameters
    ----------
    X : array, DataFrame or sparse matrix of shape (n, p)
        Numbers without blanks. For text, dates or blanks, use `analyse`.
    y : array of shape (n,)
    l1_ratio : float, default 1
        ρ: 0 is ridge and 1 is the lasso.
    lambdas : array, optional
        By default, 100 values from no terms down to almost no penalty.
    standardize : bool, default True
        Whether coefficients are penalised per standard deviation of their column.
    fit_intercept : bool, default True
    family : {"gaussian", "binomial"}, default "gaussian"
        "binomial" is logistic regression, for a y with two values. The later in sort order counts as 1.
    weights : array of shape (n,), optional
        Only their ratios matter.
    penalty_factor : array of shape (p,), optional
        Multiplies each column's penalty; 0 leaves it unpenalised.
    positive : bool or array of shape (p,), default False
        Which coefficients may not be negative.

    Returns
    -------
    Path

    Examples
    --------
    >>> path = rc.fit_path([[1, 1], [1, -1], [-1, 1], [-1, -1]], [3, 1, -1, -3])
    >>> path.at(1.5).coef
    array([0.5, 0. ])
    """
    rows = ArrayRows(X, _target(y, family), weights)
    loss = FAMILIES[family].of(rows, _objective(rows, standardize, fit_intercept, penalty_factor, positive))
    path = solve_path(
        _checked(loss, rows, np.ones(1)), Method(checks.as_share(l1_ratio, "l1_ratio")), _grid(lambdas)
    )
    path = replace(path, names=rows.names)
    warn_if_short(path.converged)
    warn_if_separated(path)
    return path


def cross_validate(
    X: ArrayLike,
    y: ArrayLike,
    l1_ratio: float = 1.0,
    lambdas: ArrayLike | None = None,
    folds: int | ArrayLike = 10,
    seed: int = 0,
    *,
    family: str = "gaussian",
    repeats: int = 1,
    standardize: bool = True,
    fit_intercept: bool = True,
    weights: ArrayLike | None = None,
    penalty_factor: ArrayLike | None = None,
    positive: ArrayLike = False,
) -> CrossValidation:
    """Solve the path of all rows, and estimate its error on new rows at each λ.

    Parameters
    ----------
    X, y, l1_ratio, lambdas
        As for `fit_path`. The default grid grows until the best λ is not at its end.
    folds : int or array of shape (n,), default 10
        A number of random folds, or each row's fold. For the binomial family, random folds are stratified.
    seed : int, default 0
        Decides the random folds.
    repeats : int, default 1
        How often the random folds are drawn.
    family, standardize, fit_intercept, weights, penalty_factor, positive
        As for `fit_path`. Each fold is scaled by its own training rows.

    Returns
    -------
    CrossValidation

    Examples
    --------
    >>> X = np.random.default_rng(0).normal(size=(200, 5))
    >>> cv = rc.cross_validate(X, 3 * X[:, 0] + np.random.default_rng(1).normal(size=200))
    >>> np.flatnonzero(cv.path.at(cv.lambda_1se).coef)
    array([0])
    """
    if not isinstance(repeats, int | np.integer) or repeats < 1:
        raise InputError("fit.bad_repeats")
    y, count, drawn = _target(y, family), checks.as_matrix(X).shape[0], list[Fold[AnyFamily]]()
    strata = checks.as_vector(y, "y", count) if family == "binomial" else np.zeros(count)
    for repeat in range(1 if np.ndim(folds) else repeats):
        rows = ArrayRows(X, y, weights, _fold_of_each_row(folds, strata, abs(int(seed)) + (repeat << 33)))
        objective = _objective(rows, standardize, fit_intercept, penalty_factor, positive)
        loss = drawn[0].family.redealt(rows) if drawn else FAMILIES[family].of(rows, objective)
        times = np.sign(loss.linear.blocks.counts)
        if repeat == 0:
            training = _checked(loss, rows, times)
        if np.count_nonzero(times) < 2:
            raise InputError("fit.too_few_folds")
        drawn += usable_folds(loss, times, repeat)
    found = validate(training, drawn, Method(checks.as_share(l1_ratio, "l1_ratio")), _grid(lambdas))
    found = replace(found, path=replace(found.path, names=rows.names))
    warn_if_short(found.converged)
    warn_if_separated(found.path)
    return found


def fit_ols(
    X: ArrayLike, y: ArrayLike, fit_intercept: bool = True, *, weights: ArrayLike | None = None
) -> Inference:
    """Fit least squares, with standard errors.

    Where columns depend on each other, it names them in a warning and gives the shortest solution.

    Parameters
    ----------
    X, y, fit_intercept, weights
        As for `fit_path`.

    Returns
    -------
    Inference

    Examples
    --------
    >>> ols = rc.fit_ols([[1], [2], [3], [4], [5]], [2, 4, 5, 4, 5])
    >>> ols.coef.round(3), ols.std_errors.round(3), round(ols.r_squared, 3)
    (array([0.6]), array([0.283]), 0.6)
    """
    rows = ArrayRows(X, y, weights)
    family = Gaussian.of(rows, Objective(fit_intercept=fit_intercept))
    require_room_unpenalised(family, rows.X.shape[1])
    fit = least_squares(family, _checked(family, rows, np.ones(1)).linear, np.ones(1))
    if fit.dependent.any():
        names = rows.names_of(np.flatnonzero(fit.dependent))
        warnings.warn(str(Message("fit.dependent_columns", names=names)), stacklevel=2)
    return replace(fit, names=rows.names)


def iterate_ridge(
    X: np.ndarray, y: np.ndarray, lambda_: float, method: str, budget: int, tolerance: float
) -> tuple[np.ndarray, int]:
    """Where an iterative solver gets to within a budget of iterations, and how many of them it took."""
    problem = Gaussian.of(ArrayRows(X, y), Objective(), as_rows=True).train(np.ones(1)).problem
    solution, iterations, _ = ridge_by(method, problem, lambda_, budget, tolerance, random_state=0)
    return solution * problem.inverse_scale, iterations


def _target(y: Any, family: str) -> Any:
    if family not in FAMILIES:
        raise InputError("setting.not_one_of", name="family", allowed=list(FAMILIES), value=str(family))
    if family == "gaussian":
        return y
    values = np.asarray(y)
    if any(value is None or value != value for value in set(values.ravel().tolist())):
        raise InputError("fit.not_finite", name="y")
    levels = np.unique(values)
    if len(levels) > 2:
        raise InputError("chance.not_two_values", count=len(levels))
    return values == levels[-1] if len(levels) else values


def _checked(family: AnyFamily, rows: ArrayRows, times: np.ndarray) -> AnyTraining:
    return checked_training(family, times, "y", lambda _, terms: rows.names_of(terms))


def _grid(lambdas: ArrayLike | None) -> np.ndarray | None:
    return None if lambdas is None else checks.as_lambdas(lambdas)


def _objective(rows: ArrayRows, standardize: bool, intercept: bool, factor: Any, positive: Any) -> Objective:
    columns = rows.X.shape[1]
    return Objective(
        bool(standardize),
        bool(intercept),
        1.0 if factor is None else checks.as_non_negative(factor, "penalty_factor", columns).copy(),
        bool(positive) if np.ndim(positive) == 0 else checks.as_vector(positive, "positive", columns) != 0,
    )


def _fold_of_each_row(folds: Any, strata: np.ndarray, seed: int) -> np.ndarray:
    count = len(strata)
    if np.ndim(folds) == 0:
        if not isinstance(folds, int | np.integer) or folds < 2:
            raise InputError("fit.too_few_folds")
        ranks = shuffled_ranks(np.arange(count), count, seed)
        return (np.lexsort([ranks, strata]).argsort() if strata.any() else ranks) % folds
    if np.shape(folds) != (count,):
        raise InputError("fit.wrong_length", name="folds", expected=count, shape=str(np.shape(folds)))
    return np.unique(folds, return_inverse=True)[1]
