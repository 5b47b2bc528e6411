"""A problem whose cross-products stay sparse."""

from functools import cached_property
from typing import Any

import numpy as np

from regression_core.matrix import PREDICTORS, TARGET
from regression_core.solvers.bundles import find_bundles
from regression_core.solvers.conjugate import Products
from regression_core.solvers.problem import Problem
from regression_core.solvers.sparse_summary import SparseSummary

MOST_WORK_FOR_ROOT = 5e9  # rows × terms², which is what factoring the rows as dense ones costs
# Up to these, the rows are factored however long it takes, if cross-products would lose a dense term.
MOST_TERMS_FACTORED = 3000
MOST_CELLS_FACTORED = 100_000_000


class SparseProblem(Problem):
    is_sparse = True

    def _hold(self, summary: Any) -> None:
        self._summary: SparseSummary = summary if self.objective.fit_intercept else summary.about_zero()
        self.correlation = (self._summary.spread[TARGET] * self._multiplier * self._multiplier[TARGET])[:-1]
        if self.count * self.terms**2 > MOST_WORK_FOR_ROOT and not self._needs_root():
            self.refactor = None

    def _needs_root(self) -> bool:
        is_affordable = self.terms <= MOST_TERMS_FACTORED and self.count * self.terms <= MOST_CELLS_FACTORED
        return self.refactor is not None and is_affordable and self.weakest_amount < 1e-9

    @cached_property
    def weakest_amount(self) -> float:
        """The least eigenvalue among the dense terms but for dummies, which are never nearly dependent."""
        is_dummy = np.isclose(self.deviation**2, self.mean * (1 - self.mean), rtol=1e-9, atol=0)
        terms = np.flatnonzero(self._summary.is_dense[PREDICTORS] & self.varies & ~is_dummy)
        rows = np.searchsorted(np.flatnonzero(self._summary.is_dense), terms)
        products = self._summary.spread[np.ix_(rows, terms)] * np.outer(*[self._multiplier[terms]] * 2)
        return float(np.linalg.eigvalsh(products).min(initial=1))

    @property
    def gram(self) -> np.ndarray:
        """It is not kept, since it is far larger than all else here."""
        return self.products(np.arange(self.terms))

    def products(self, terms: np.ndarray, among: np.ndarray | None = None) -> np.ndarray:
        among = np.arange(self.terms) if among is None else among
        found = self._summary.products(terms, among)
        found *= self._multiplier[among]
        found *= self._multiplier[terms, None]
        return found

    def multiply(self, solutions: np.ndarray) -> np.ndarray:
        """ZᵀZ·b for each b in `solutions` (..., p)."""
        planes = np.zeros((solutions.size // self.terms, self.terms + 1))
        planes[:, PREDICTORS] = solutions * self._multiplier[PREDICTORS]
        found = self._summary.multiply(planes) * self._multiplier
        return found[:, PREDICTORS].reshape(solutions.shape)

    def gradient(self, solutions: np.ndarray) -> np.ndarray:
        return self.correlation - self.multiply(solutions)

    def for_kernel(self) -> tuple[np.ndarray, Products]:
        """The order that puts the dense terms first, and the cross-products in that order."""
        summary = self._summary = self._summary.crossed()
        dense, others = np.flatnonzero(summary.is_dense[PREDICTORS]), np.flatnonzero(~summary.is_dense)
        spread = summary.spread[:-1] * self._multiplier * self._multiplier[dense, None]
        matrix, scale = summary.rest.T.tocsr() if summary.factored else summary.rest, self._multiplier[others]
        values = matrix.data * np.repeat(scale, np.diff(matrix.indptr))
        if not summary.factored:
            values *= scale[matrix.indices]
        scaled = type(matrix)((values, matrix.indices, matrix.indptr), matrix.shape)
        offset = np.sqrt(summary.weight) * summary.mean[others] * scale
        return np.append(dense, others), Products(
            spread.take(dense, axis=1),
            spread.take(others, axis=1),
            offset,
            *unsigned_indices(matrix),
            values,
            np.empty(matrix.shape[1] if summary.factored else 0),
            find_bundles(scaled, summary.factored, offset, len(dense)),
        )


def unsigned_indices(matrix: Any) -> tuple[np.ndarray, np.ndarray]:
    """Those of a CSR matrix, in the types that spare a compiled loop its test for negative ones."""
    return matrix.indptr.astype(np.uint64), matrix.indices.astype(np.uint32)
