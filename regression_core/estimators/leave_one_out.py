"""Ridge's exact leave-one-out residuals, for every alpha and target from one decomposition.

With the centred, weighted rows Z = U·√d·Vᵀ, ridge keeps d/(d + λ) of the target along each column of U.
Leaving a row out divides its residual by one minus its leverage.

It holds a square matrix of side min(n, p), and U, which is dense and of shape (n, min(n, p)).
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import safe_sparse_dot

from regression_core.design.arrays import ArrayRows
from regression_core.errors import InputError
from regression_core.families.gaussian import Gaussian
from regression_core.limits import MAX_CELLS, MAX_TERMS_WITHOUT_PENALTY
from regression_core.solvers.problem import Objective, Problem
from regression_core.solvers.spectrum import HARMLESS_CONDITION, RESOLUTION, from_root

SPANNED_WITHIN = 1e-8

# It holds U, d, and the map from the coordinates (rank, any) in U of fitted values to their coefficients.
Decomposition = tuple[np.ndarray, np.ndarray, Callable[[np.ndarray], np.ndarray]]


class LeaveOneOut:
    """Y is (n, targets), and weights are positive. With `by_svd`, no cross-products are decomposed."""

    def __init__(
        self, X: Any, Y: np.ndarray, weights: Any, objective: Objective, alphas: np.ndarray, by_svd: bool
    ) -> None:
        if sparse.issparse(X) and (
            min(X.shape) > MAX_TERMS_WITHOUT_PENALTY or len(Y) * min(X.shape) > MAX_CELLS
        ):
            raise InputError("fit.too_large_to_leave_out", rows=len(Y), columns=X.shape[1])
        problem = Gaussian.of(ArrayRows(X, Y[:, 0], weights), objective).train(np.ones(1)).problem
        self._shares = np.full(len(Y), 1 / len(Y)) if weights is None else weights / weights.sum()
        self._lambdas, self._has_intercept = ridge_lambdas(problem, alphas), objective.fit_intercept
        self._centre, self._target_centres = problem.centre, self._shares @ Y * self._has_intercept
        self._targets = (Y - self._target_centres).T * np.sqrt(self._shares)
        found = _decompose(X, problem, self._shares, self._lambdas.min(), by_svd)
        if found is None and X.shape[0] * X.shape[1] <= MAX_CELLS // 4:
            X = X.toarray()
            problem = Gaussian.of(ArrayRows(X, Y[:, 0], weights), objective).train(np.ones(1)).problem
            found = _decompose(X, problem, self._shares, self._lambdas.min(), by_svd=True)
        if found is None:
            raise InputError("fit.too_large_to_leave_out", rows=len(Y), columns=X.shape[1])
        self._left, self._values, self._to_coef = found
        self._along = self._targets @ self._left

    def residuals(self) -> np.ndarray:
        """By how much the fit to all other rows misses each row, of shape (targets, alphas, n)."""
        left, lambdas = self._left, self._lambdas[:, None]
        squares, room = np.square(left), 1 - self._shares * self._has_intercept
        # Where U spans every row, 1 − leverage would cancel, so it is summed from what ridge gives up.
        # The rank alone does not prove it, since rounding gives copied rows a direction of their own.
        has_full_rank = len(self._values) == len(left) - self._has_intercept
        if has_full_rank and np.allclose(squares.sum(axis=1), room, rtol=0, atol=SPANNED_WITHIN):
            lost = lambdas / (self._values + lambdas)
            residuals, slack = (self._along[:, None] * lost) @ left.T, lost @ squares.T
        else:
            kept = self._values / (self._values + lambdas)
            residuals, slack = (self._along[:, None] * -kept) @ left.T, -kept @ squares.T
            residuals += self._targets[:, None]
            slack += room
        slack *= np.sqrt(self._shares)
        residuals /= slack
        return residuals

    def fit(self, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Coefficients (targets, p) and intercepts on all rows, at the alpha in each target's place."""
        kept = self._values / (self._values + self._lambdas[chosen, None])
        coef = self._to_coef((self._along * kept).T).T
        return coef, self._target_centres - coef @ self._centre


def ridge_lambdas(problem: Problem, alphas: np.ndarray) -> np.ndarray:
    """Ridge's alpha stands beside a sum of squares, and the engine's λ beside a mean."""
    return alphas if problem.objective.standardize else alphas / problem.weight


def _decompose(
    X: Any, problem: Problem, shares: np.ndarray, smallest_lambda: float, by_svd: bool
) -> Decomposition | None:
    """It uses the smaller cross-products where that is harmless from this λ up, and otherwise the SVD.

    A large sparse matrix has no SVD, and then there is no decomposition.
    """
    stretch = problem.varies / problem.unit  # This takes unit-length columns to those that are penalised.
    scale, has_intercept = stretch * problem.inverse_scale, problem.objective.fit_intercept
    most = min(len(shares) - has_intercept, problem.varies.sum())
    rows, offset = _scaled(X, problem.centre, scale)
    roots = np.sqrt(shares)[:, None]

    def from_right(values: np.ndarray, vectors: np.ndarray) -> Decomposition:
        directions = vectors / np.sqrt(values)
        left = rows @ directions
        left -= offset @ directions
        left *= roots
        return left, values, partial(np.matmul, scale[:, None] * directions)

    def from_left(values: np.ndarray, vectors: np.ndarray) -> Decomposition:
        def to_coef(fitted: np.ndarray) -> np.ndarray:
            dual = roots * (vectors @ (fitted / values[:, None]))
            return scale[:, None] * (rows.T @ dual - np.outer(offset, dual.sum(axis=0)))

        return vectors, values, to_coef

    if not (by_svd and problem.has_root):
        if len(shares) > problem.terms:
            products, finish = problem.gram * stretch * stretch[:, None], from_right
        else:
            products, finish = _between_rows(rows, shares, has_intercept), from_left
        values, vectors = np.linalg.eigh(products)
        values, vectors = values[::-1][:most], vectors[:, ::-1][:, :most]
        largest = values.max(initial=0)
        kept, smallest = values > RESOLUTION * largest, values.min(initial=largest)
        is_harmless = kept.all() and largest <= HARMLESS_CONDITION * (smallest + smallest_lambda)
        if is_harmless or (not problem.has_root and largest <= HARMLESS_CONDITION * smallest_lambda):
            return finish(values[kept], vectors[:, kept])
    if not problem.has_root:
        return None
    columns, target = problem.root
    spectrum = from_root(columns * stretch[:, None], target)
    return from_right(spectrum.values[:most], spectrum.vectors[:most].T)


def _scaled(X: Any, centre: np.ndarray, scale: np.ndarray) -> tuple[Any, np.ndarray]:
    """The scaled rows, and what is still to be taken off them."""
    # Centring first keeps the digits of large values, but would fill a sparse matrix.
    if sparse.issparse(X):
        return X.multiply(scale).tocsr(), centre * scale
    rows = X - centre
    rows *= scale
    return rows, np.zeros_like(centre)


def _between_rows(rows: Any, shares: np.ndarray, centred: bool) -> np.ndarray:
    """ZZᵀ (n, n), from rows that need not be centred yet."""
    products = safe_sparse_dot(rows, rows.T, dense_output=True)
    if centred:
        products -= shares @ products
        products -= (products @ shares)[:, None]
    return products * np.sqrt(np.outer(shares, shares))
