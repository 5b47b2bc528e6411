"""The eigenvalues and eigenvectors of ZᵀZ, on which least squares, ridge and their inference rest.

They come from the cross-products where good conditioning or λ makes that harmless, else from the SVD
of the centred, scaled columns.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from regression_core.matrix import PREDICTORS, TARGET
from regression_core.solvers.problem import EPSILON, Problem
from regression_core.solvers.summary import triangular_factor

# Cross-products lose as many digits as their condition number has. Up to this, nine are left.
HARMLESS_CONDITION = 1e7
# Least squares gets a stricter bound, since its small coefficients must be right too.
HARMLESS_WITHOUT_PENALTY = 1e5
# Cross-products cannot tell an eigenvalue below this share of the largest from zero.
RESOLUTION = 1e-13


@dataclass(frozen=True)
class Spectrum:
    values: np.ndarray  # (rank,), descending and positive
    basis: np.ndarray  # the `vectors` themselves or, with `columns`, the combinations of rows that make them
    projection: np.ndarray  # (rank,): vectors · Zᵀt
    exact_from: float = 0.0  # the smallest λ at which it is accurate
    columns: np.ndarray | None = None  # Zᵀ, of wide data

    @cached_property
    def vectors(self) -> np.ndarray:
        """(rank, p). Of wide data they are as large as the table, and a fold never needs them."""
        return self.basis if self.columns is None else self.basis @ self.columns.T

    def solve(self, lambdas: np.ndarray) -> np.ndarray:
        """Ridge solutions (L, p). At λ = 0, the shortest least squares solution."""
        found = (self.projection / (self.values + lambdas[:, None])) @ self.basis
        return found if self.columns is None else found @ self.columns.T


def decompose(problem: Problem, smallest_lambda: float) -> Spectrum:
    """A spectrum that is accurate for every λ from `smallest_lambda` up."""
    spectrum, flat = from_cross_products(problem)
    if smallest_lambda >= spectrum.exact_from:
        return spectrum
    if not problem.has_root:
        return replace(spectrum, exact_from=0.0)
    columns, target = problem.root
    if not problem.is_wide and len(flat) and len(spectrum.values) and _are_null(flat, spectrum, columns):
        exact_from = _exact_from(spectrum.values[0], spectrum.values[-1])
        spectrum = replace(spectrum, exact_from=exact_from)
        if smallest_lambda >= spectrum.exact_from:
            return spectrum
    # A column far from zero has spent digits on its offset, so dependence is judged on those it has left.
    rounding = np.abs(problem.centre) * problem.inverse_scale
    return from_root(columns, target, rounding)


def from_root(columns: np.ndarray, target: np.ndarray, rounding: np.ndarray | None = None) -> Spectrum:
    """The spectrum by SVD. Directions no larger than the columns' `rounding` (in epsilons) are dropped."""
    factor = triangular_factor(np.vstack([columns, target]).T)
    right, singular, left = np.linalg.svd(factor[:, PREDICTORS].T, full_matrices=False)
    kept = singular > 0
    if rounding is not None and kept.any():
        noise = max(len(singular), 100) * singular[0] + 4 * np.sqrt(rounding**2 @ right**2)
        kept = singular > EPSILON * noise
    return Spectrum(singular[kept] ** 2, right.T[kept], (singular * (left @ factor[:, TARGET]))[kept])


def _are_null(flat: np.ndarray, rest: Spectrum, columns: np.ndarray) -> bool:
    """Whether the rows, too, have nothing along these directions. Dependent dummies then need no SVD."""
    image = flat @ columns
    # The eigenvectors' own rounding leaves a trace of the other directions, which one correction removes.
    image -= ((image @ columns.T) @ rest.vectors.T / rest.values) @ rest.vectors @ columns
    return bool(np.linalg.norm(image) <= EPSILON * max(len(columns), 100) * np.sqrt(rest.values[0]))


def _exact_from(largest: float, smallest: float) -> float:
    if largest <= HARMLESS_WITHOUT_PENALTY * smallest:
        return 0.0
    return max(largest / HARMLESS_CONDITION - smallest, 1e-300)


def from_cross_products(problem: Problem, stretch: np.ndarray | None = None) -> tuple[Spectrum, np.ndarray]:
    """That of the columns, times any `stretch`. It also gives the directions that look flat."""
    columns = None
    if problem.is_wide:
        columns, target = problem.root
        columns = columns if stretch is None else columns * stretch[:, None]
        values, vectors = np.linalg.eigh(columns.T @ columns)
    else:
        values, vectors = np.linalg.eigh(
            problem.gram if stretch is None else problem.gram * stretch * stretch[:, None]
        )
    largest = float(values[-1])
    rank = int((values > RESOLUTION * largest).sum())
    flat = vectors.T[: len(values) - rank]
    values, vectors = values[::-1][:rank], np.ascontiguousarray(vectors.T[::-1][:rank])
    correlation = problem.correlation * (1 if stretch is None else stretch)
    if columns is not None:
        projection, lost = np.sqrt(values) * (vectors @ target), columns @ (flat @ target @ flat)
        vectors /= np.sqrt(values)[:, None]
    else:
        projection, lost = vectors @ correlation, flat @ correlation
    full_rank = min(problem.varies.sum(), problem.count - problem.objective.fit_intercept)
    if 0 < full_rank <= rank:
        return Spectrum(values, vectors, projection, _exact_from(largest, values[-1]), columns), flat
    # A copy that was rounded is flat, yet the target pulls along it. That pull must be negligible beside λ.
    share_lost = np.linalg.norm(lost) / (np.linalg.norm(correlation) or 1)
    exact_from = max(_exact_from(largest, 0.0), HARMLESS_CONDITION * share_lost * largest)
    return Spectrum(values, vectors, projection, float(exact_from), columns), flat
