"""Least squares and ridge:  minimise ½‖t − Zb‖² + λ/2 · Σ v_j·b_j².

One decomposition serves every λ. Sign limits are the active-set solver's job.
"""

from collections.abc import Callable
from functools import cached_property, partial

import numpy as np

from regression_core.matrix import PREDICTORS, TARGET
from regression_core.solvers.problem import Problem
from regression_core.solvers.spectrum import (
    HARMLESS_CONDITION,
    HARMLESS_WITHOUT_PENALTY,
    Spectrum,
    decompose,
    from_cross_products,
    from_root,
)


class RidgeSolver:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self._spectrum: Spectrum | None = None

    @property
    def is_decomposed(self) -> bool:
        return self._spectrum is not None

    def spectrum(self, smallest_lambda: float = 0.0) -> Spectrum:
        """The spectrum of ZᵀZ, accurate from this λ up. The terms' penalty weights play no part in it."""
        if self._spectrum is None or smallest_lambda < self._spectrum.exact_from:
            self._spectrum = decompose(self.problem, smallest_lambda)
        return self._spectrum

    def least_squares(self) -> np.ndarray:
        """Of many equally good solutions, it gives the one that ridge tends to as λ falls to 0."""
        spectrum, weight = self.spectrum(), self.problem.l2_weight
        along = spectrum.projection / spectrum.values
        if len(along) in (0, self.problem.varies.sum()) or np.ptp(weight) == 0 or weight.min() == 0:
            return spectrum.solve(np.zeros(1))[0]
        stretch = self.problem.varies / np.sqrt(weight)
        stretched = spectrum.vectors * stretch
        if weight.max() < HARMLESS_WITHOUT_PENALTY * weight.min():
            return stretch * (np.linalg.solve(stretched @ stretched.T, along) @ stretched)
        basis, triangle = np.linalg.qr(stretched.T)
        return stretch * (basis @ np.linalg.solve(triangle.T, along))

    def solve(self, lambdas: np.ndarray) -> np.ndarray:
        """Solutions (L, p) at positive λs."""
        problem, weight = self.problem, self.problem.l2_weight
        smallest = float(lambdas.min() * weight.min())
        if len(lambdas) == 1 and self._spectrum is None and smallest * HARMLESS_CONDITION > problem.terms:
            return self.by_cholesky(lambdas[0] * weight)[None]
        if np.ptp(weight) == 0 and weight[0] > 0:
            return self.spectrum(smallest).solve(lambdas * weight[0])
        if weight.min() > 0 and lambdas.min() >= self._stretched.exact_from:
            return self._stretched.solve(lambdas) / np.sqrt(weight)
        penalised, columns, target = self._reduced(smallest)
        free = weight == 0
        solutions = np.zeros((len(lambdas), problem.terms))
        solutions[:, ~free] = penalised.solve(lambdas) / np.sqrt(weight[~free])
        if free.any():
            residuals = target - solutions @ columns
            solutions[:, free] = np.linalg.lstsq(columns[free].T, residuals.T, rcond=1e-10)[0].T
        return solutions

    def curvatures(self) -> np.ndarray:
        """The d of df(λ) = Σ d/(d + λ), descending, for the penalised terms."""
        weight = self.problem.l2_weight
        if np.ptp(weight) == 0 and weight[0] > 0:
            return self.spectrum(np.inf).values / weight[0]
        return self._reduced(np.inf)[0].values

    def by_cholesky(self, penalty: np.ndarray) -> np.ndarray:
        """Solves for one positive penalty (p,) on each term, which is quicker than making a spectrum."""
        problem = self.problem
        if not problem.is_wide:
            return _solver_for(problem.gram.copy(), penalty)(problem.correlation)
        columns, target = problem.root
        stretched = columns / np.sqrt(penalty)[:, None]
        solve = _solver_for(stretched.T @ stretched, 1.0)
        b = columns @ solve(target) / penalty
        # The n × n form loses digits to whatever no column can fit. One correction wins them back.
        lack = (problem.gradient(b) - penalty * b) / penalty
        return b + lack - columns @ solve(lack @ columns) / penalty

    @cached_property
    def _stretched(self) -> Spectrum:
        """The spectrum in the units in which all terms are penalised alike."""
        return from_cross_products(self.problem, 1 / np.sqrt(self.problem.l2_weight))[0]

    def _reduced(self, smallest_lambda: float) -> tuple[Spectrum, np.ndarray, np.ndarray]:
        """Turns unequal penalties into plain ridge, by rescaling terms and projecting out the free ones.

        Gives that problem's spectrum, and a small Zᵀ and t from which the free terms can be solved.
        """
        # Vectors from the n × n cross-products are orthogonal enough only for equal penalties.
        spectrum = self.spectrum(0.0 if self.problem.is_wide else smallest_lambda)
        weight = self.problem.l2_weight
        singular = np.sqrt(spectrum.values)
        columns, target = spectrum.vectors.T * singular, spectrum.projection / singular
        free = weight == 0
        rest = np.vstack([columns[~free] / np.sqrt(weight[~free])[:, None], target])
        if free.any():
            _, lengths, directions = np.linalg.svd(columns[free])
            rest = rest @ directions[(lengths > 1e-10).sum() :].T
        return from_root(rest[PREDICTORS], rest[TARGET]), columns, target


def _solver_for(products: np.ndarray, diagonal: np.ndarray | float) -> Callable[[np.ndarray], np.ndarray]:
    from scipy.linalg import cho_solve

    products.flat[:: len(products) + 1] += diagonal
    return partial(cho_solve, (np.linalg.cholesky(products).T, False), check_finite=False)
