"""A solved path: plain arrays, and enough about its rows to solve any other λ exactly."""

from __future__ import annotations  # Otherwise `help` would spell out all that `ArrayLike` stands for.

import warnings
from collections import Counter
from dataclasses import dataclass, field, fields, replace
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from regression_core.design.checks import as_lambdas, as_matrix, column_names
from regression_core.errors import InputError
from regression_core.families.choice import FAMILIES
from regression_core.families.family import Solutions, Training
from regression_core.locales import Message
from regression_core.models.method import Method
from regression_core.solvers.knots import Knot

BY_LAMBDA = tuple(part.name for part in fields(Solutions))


@dataclass(frozen=True, eq=False)
class Fit:
    """The model at one λ.

    Attributes
    ----------
    lambda_ : float
    coef : ndarray of shape (p,)
        The coefficients, in the columns' own units.
    intercept : float
    per_sd : ndarray of shape (p,)
        The change in the target for one standard deviation of each column.
    converged : bool
        Whether the optimality conditions were met.
    names : tuple of str
        The columns' names. It is empty if they had none.

    Examples
    --------
    >>> fit = rc.fit_path([[1], [2], [3], [4]], [3, 5, 7, 9]).at(0)
    >>> fit.coef.round(6), round(fit.intercept, 6)
    (array([2.]), 1.0)
    """

    lambda_: float
    coef: np.ndarray
    intercept: float
    per_sd: np.ndarray
    converged: bool
    names: tuple[str, ...] = field(repr=False)
    family: str = field(default="gaussian", repr=False, kw_only=True)

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Predict the target of new rows or, for the binomial family, the chance that it is 1.

        Parameters
        ----------
        X : array, DataFrame or sparse matrix of shape (n, p)
            Where both it and the fit have column names, columns are matched by name, and others are
            ignored. Otherwise they are taken in order.

        Returns
        -------
        ndarray of shape (n,)

        Examples
        --------
        >>> X = pd.DataFrame({"area": [1, 2, 3, 4], "age": [4, 1, 3, 1]})
        >>> fit = rc.fit_ols(X, 10 * X["area"] - X["age"])
        >>> fit.predict(pd.DataFrame({"age": [2], "area": [5]})).round(6)
        array([48.])
        """
        matrix = as_matrix(self._in_order(X))
        if matrix.shape[1] != len(self.coef):
            raise InputError("fit.wrong_columns", expected=len(self.coef), got=matrix.shape[1])
        return FAMILIES[self.family].mean(matrix @ self.coef + self.intercept)

    def _in_order(self, X: Any) -> Any:
        given = column_names(X)
        # A DataFrame made from an array only numbers its columns, which says nothing beside real names.
        numbered = tuple(range(len(self.coef)))
        is_unnamed = numbered in (given, self.names) and set(given) != set(self.names)
        if is_unnamed or not (given and self.names) or given == self.names:
            return X
        have, need = Counter(given), Counter(self.names)
        if unclear := [str(name) for name in need if not have[name] == need[name] == 1]:
            raise InputError("fit.unmatched_columns", names=unclear)
        return np.column_stack([X[name] for name in self.names])


@dataclass(frozen=True, eq=False)
class Path(Solutions):
    """The fits along a grid of λs. It can be pickled.

    Attributes
    ----------
    lambdas : ndarray of shape (L,)
        Descending.
    coef : ndarray of shape (L, p)
        The coefficients, in the columns' own units.
    intercept, converged : ndarray of shape (L,)
    per_sd : ndarray of shape (L, p)
        The change in the target for one standard deviation of each column.
    l1_ratio : float

    Examples
    --------
    >>> path = rc.fit_path([[1, 4], [2, 1], [3, 3], [4, 1]], [6, 19, 27, 39])
    >>> path.coef.shape
    (100, 2)
    """

    method: Method
    training: Training = field(repr=False)
    names: tuple[str, ...] = field(default=(), repr=False)

    @property
    def l1_ratio(self) -> float:
        """ρ: 0 is ridge and 1 is the lasso."""
        return self.method.l1_ratio

    @property
    def per_sd(self) -> np.ndarray:
        """The change in the target for one standard deviation of each column, at each λ."""
        return self.coef * self.training.moments.deviation

    def at(self, lambda_: float) -> Fit:
        """Solve at exactly this λ, on the grid or off it.

        Parameters
        ----------
        lambda_ : float
            Zero or more.

        Returns
        -------
        Fit

        Examples
        --------
        >>> rc.fit_path([[1, 1], [1, -1], [-1, 1], [-1, -1]], [2, 0, 0, -2]).at(0.1).coef
        array([0.9, 0.9])
        """
        point = one_point(self, lambda_)
        warn_if_separated(point)
        return fit_of(point)

    def knots(self, limit: int | None = None) -> list[Knot]:
        """Find where terms enter and leave, from the largest λ down. Ridge has no knots.

        Parameters
        ----------
        limit : int, optional
            Stop after this many. Each knot costs a solve.

        Returns
        -------
        list of Knot
            Each has its exact `lambda_`, the column's number as `term`, and whether it `enters`.

        Examples
        --------
        >>> path = rc.fit_path([[1, 1], [1, -1], [-1, 1], [-1, -1]], [3, 1, -1, -3])
        >>> [(round(knot.lambda_, 6), knot.term) for knot in path.knots()]
        [(2.0, 0), (1.0, 1)]
        """
        return list(islice(self.method.knots(self.training, self), limit)) if self.l1_ratio else []


def some_points(path: Path, points: Any) -> Path:
    """The path at some of its own λs, which `points` index."""
    return replace(path, **{name: getattr(path, name)[points] for name in BY_LAMBDA})


def one_point(path: Path, lambda_: float) -> Path:
    """The path at this λ alone. One off the grid is solved from the nearest point above it."""
    lambdas = as_lambdas([lambda_])
    nearest = some_points(path, [max(int((path.lambdas >= lambdas[0]).sum()) - 1, 0)])
    if nearest.lambdas[0] == lambdas[0]:
        return nearest
    start = nearest.coef[0] if nearest.lambdas[0] > lambdas[0] else None
    solutions = path.method.fit(path.training, lambdas, start)
    warn_if_short(solutions.converged)
    return replace(path, **vars(solutions))


def fit_of(point: Path) -> Fit:
    numbers = float(point.lambdas[0]), point.coef[0], float(point.intercept[0]), point.per_sd[0]
    return Fit(*numbers, bool(point.converged[0]), point.names, family=point.training.family_name)


def solve_path(training: Training, method: Method, lambdas: np.ndarray | None = None) -> Path:
    solutions = method.fit(training, method.grid(training) if lambdas is None else lambdas)
    return Path(**vars(solutions), method=method, training=training)


def solve_at(training: Training, method: Method, lambda_: float) -> Fit:
    return fit_of(solve_path(training, method, np.array([lambda_])))


def warn_if_separated(path: Path) -> None:
    if path.lambdas[-1] == 0 and len(terms := path.training.separating_terms()):
        names = [str(path.names[term]) if path.names else f"V{term + 1}" for term in terms.tolist()]
        warnings.warn(str(Message("chance.stand_ins", names=names)), RuntimeWarning, stacklevel=3)


def warn_if_short(converged: np.ndarray) -> None:
    if not converged.all():
        message = Message("fit.not_converged", count=int((~converged).sum()))
        warnings.warn(str(message), RuntimeWarning, stacklevel=3)
