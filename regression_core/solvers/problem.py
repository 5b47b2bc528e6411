"""What every solver is given: columns of unit length, a target, and each term's penalty and sign limit.

    minimise  ½‖t − Zb‖²  +  λ · Σ ( ρ·u_j·|b_j| + (1 − ρ)/2 · v_j·b_j² )

Z and t carry the row weights and the 1/n. Columns are scaled even when the user asks for no standardising:
their units then move into u and v, which keeps the linear algebra well conditioned.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from regression_core.solvers.summary import Summary

EPSILON = float(np.finfo(float).eps)


@dataclass(frozen=True)
class Objective:
    standardize: bool = True
    fit_intercept: bool = True
    penalty_factor: np.ndarray | float = 1.0  # one, or one for each term; 0 is never penalised
    positive: np.ndarray | bool = False  # likewise


class Problem:
    """A summary, standardised. `factor` gives the same rows as a factored summary, if ever needed.

    A factored summary is scaled in place, since for wide data it is as large as the table.
    """

    def __init__(
        self, summary: Summary, objective: Objective, factor: Callable[[], Summary] | None = None
    ) -> None:
        self.objective = objective
        self.count = summary.count
        self.weight = summary.weight
        self._factor = factor
        self._gram: np.ndarray | None = None
        self._root: np.ndarray | None = None

        deviation = np.sqrt(np.maximum(summary.squares(), 0) / summary.weight)
        # Values that differ only in their last bits (0.3 and 0.1 + 0.2) are one value.
        deviation[deviation <= 2 * EPSILON * np.abs(summary.mean)] = 0
        self.mean = summary.mean[:-1]
        self.centre = summary.mean if objective.fit_intercept else np.zeros_like(summary.mean)
        length = deviation if objective.fit_intercept else np.hypot(deviation, summary.mean)
        self.target_deviation = float(deviation[-1])
        self.total = float(length[-1] ** 2)  # the mean squared error without any term
        self.scale = length[:-1]
        self.varies = self.scale > 0
        self.inverse_scale = np.divide(1, self.scale, out=np.zeros_like(self.scale), where=self.varies)
        self._multiplier = np.append(self.inverse_scale, length[-1] > 0) / np.sqrt(summary.weight)

        # The unit in which each coefficient is penalised, as a multiple of the unit it is solved in.
        unit = (deviation[:-1] if objective.standardize else 1.0) * self.inverse_scale
        unit[(unit == 0) | (objective.standardize and objective.fit_intercept)] = 1
        self.l1_weight = objective.penalty_factor * unit
        self.l2_weight = self.l1_weight * unit
        self.positive = np.full(len(unit), objective.positive, dtype=bool)

        if summary.factored:
            self._root = self._scaled_root(summary)
            self.correlation = self._root[-1] @ self._root[:-1].T
        else:
            products = summary.spread
            if not objective.fit_intercept:
                products = products + np.outer(summary.weight * summary.mean, summary.mean)
            multiplier = self._multiplier[:-1]
            self._gram = np.multiply(products[:-1, :-1], multiplier, order="C")
            self._gram *= multiplier[:, None]
            self.correlation = products[-1, :-1] * multiplier * self._multiplier[-1]
        self.is_wide = self._root is not None and self._root.shape[1] < self.terms

    @property
    def terms(self) -> int:
        return len(self.scale)

    @property
    def has_gram(self) -> bool:
        return self._gram is not None

    @property
    def gram(self) -> np.ndarray:
        """ZᵀZ (p, p)."""
        if self._gram is None:
            columns, _ = self.root
            self._gram = columns @ columns.T
        return self._gram

    @property
    def root(self) -> tuple[np.ndarray, np.ndarray]:
        """Zᵀ (p, any) and t, or stand-ins with the same cross-products."""
        if self._root is None:
            assert self._factor is not None
            self._root = self._scaled_root(self._factor())
        return self._root[:-1], self._root[-1]

    def _scaled_root(self, summary: Summary) -> np.ndarray:
        rows = summary.spread
        if not self.objective.fit_intercept:
            rows = np.vstack([rows, np.sqrt(summary.weight) * summary.mean])
        columns = np.ascontiguousarray(rows.T)
        columns *= self._multiplier[:, None]
        return columns

    def products(self, terms: np.ndarray) -> np.ndarray:
        """Those rows of ZᵀZ, without forming the others."""
        if self._gram is not None:
            return self._gram[terms]
        columns, _ = self.root
        return columns[terms] @ columns.T

    def gradient(self, solutions: np.ndarray) -> np.ndarray:
        """Zᵀ(t − Zb) for each b in `solutions` (..., p)."""
        if self._gram is not None:
            return self.correlation - solutions @ self._gram
        columns, target = self.root
        return (target - solutions @ columns) @ columns.T

    def mean_squared_error(self, solutions: np.ndarray) -> np.ndarray:
        if self._root is not None:
            return np.square(self._root[-1] - solutions @ self._root[:-1]).sum(axis=-1)
        explained = (solutions * (self.correlation + self.gradient(solutions))).sum(axis=-1)
        return np.maximum(self.total - explained, 0)
