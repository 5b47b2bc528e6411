"""The eigenvalues and eigenvectors of ZᵀZ, on which least squares, ridge and their inference rest.

They come from the cross-products where good conditioning or λ makes that harmless, else from the SVD
of the centred, scaled columns.
"""

from dataclasses import dataclass, replace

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
    vectors: np.ndarray  # (rank, p)
    projection: np.ndarray  # (rank,): vectors · Zᵀt
    exact_from: float = 0.0  # the smallest λ at which it is accurate

    def solve(self, lambdas: np.ndarray) -> np.ndarray:
        """Ridge solutions (L, p). At λ = 0, the shortest least squares solution."""
        return (self.projection / (self.values + lambdas[:, None])) @ self.vectors


def decompose(problem: Problem, smallest_lambda: float) -> Spectrum:
    """A spectrum that is accurate for every λ from `smallest_lambda` up."""
    spectrum, flat = _from_cross_products(problem)
    if smallest_lambda >= spectrum.exact_from:
        return spectrum
    if not problem.has_root:
        return replace(spectrum, exact_from=0.0)
    columns, target = problem.root
    if len(flat) and len(spectrum.values) and _are_null(flat, spectrum, columns):
        spectrum = replace(spectrum, exact_from=_exact_from(spectrum.values[0], spectrum.values[-1]))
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


def _from_cross_products(problem: Problem) -> tuple[Spectrum, np.ndarray]:
    """For tall data it also gives the directions that were too flat to be told from zero."""
    if problem.is_wide:
        columns, target = problem.root
        values, vectors = np.linalg.eigh(columns.T @ columns)
    else:
        values, vectors = np.linalg.eigh(problem.gram)
    largest = float(values[-1])
    rank = int((values > RESOLUTION * largest).sum())
    flat = vectors.T[: 0 if problem.is_wide else len(values) - rank]
    values, vectors = values[::-1][:rank], np.ascontiguousarray(vectors.T[::-1][:rank])
    if problem.is_wide:
        projection = np.sqrt(values) * (vectors @ target)
        vectors = (vectors / np.sqrt(values)[:, None]) @ columns.T
    else:
        projection = vectors @ problem.correlation
    full_rank = min(problem.varies.sum(), problem.count - problem.objective.fit_intercept)
    smallest = float(values[-1]) if 0 < full_rank <= rank else 0.0
    return Spectrum(values, vectors, projection, _exact_from(largest, smallest)), flat
