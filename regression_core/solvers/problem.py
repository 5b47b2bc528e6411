"""What every solver is given: columns of unit length, a target, and each term's penalty and sign limit.

    minimise  ½‖t − Zb‖²  +  λ · Σ ( ρ·u_j·|b_j| + (1 − ρ)/2 · v_j·b_j² )

Z and t carry the row weights and the 1/n. Columns are scaled even when the user asks for no standardising:
their units then move into u and v, which keeps the linear algebra well conditioned.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from regression_core.matrix import PREDICTORS, TARGET
from regression_core.solvers.summary import Summary, triangular_factor

EPSILON = float(np.finfo(float).eps)


@dataclass(frozen=True)
class Objective:
    standardize: bool = True
    fit_intercept: bool = True
    penalty_factor: np.ndarray | float = 1.0  # for all terms or for each; 0 leaves a term unpenalised
    positive: np.ndarray | bool = False  # for all terms or for each


class Problem:
    """A summary, standardised. `refactor` gives the same rows as a factored summary, if that is needed.

    A factored summary is scaled in place, since for wide data it is as large as the table.
    """

    is_sparse = False

    def __init__(
        self, summary: Summary, objective: Objective, refactor: Callable[[], Summary] | None = None
    ) -> None:
        self.objective, self.refactor = objective, refactor
        self.count, self.weight = summary.count, summary.weight
        self._gram: np.ndarray | None = None
        self._root: np.ndarray | None = None

        deviation = np.sqrt(np.maximum(summary.squares(), 0) / summary.weight)
        # Values that differ only in their last bits (0.3 and 0.1 + 0.2) are one value.
        deviation[deviation <= 2 * EPSILON * np.abs(summary.mean)] = 0
        # Without an intercept, columns are measured from zero and not from their means.
        centre = summary.mean if objective.fit_intercept else np.zeros_like(summary.mean)
        length = deviation if objective.fit_intercept else np.hypot(deviation, summary.mean)
        self.mean, self.target_mean = summary.mean[PREDICTORS], float(summary.mean[TARGET])
        self.deviation, self.target_deviation = deviation[PREDICTORS], float(deviation[TARGET])
        self.centre, self.target_centre = centre[PREDICTORS], float(centre[TARGET])
        self.scale = length[PREDICTORS]
        self.total = float(length[TARGET] ** 2)  # the mean squared error without any term
        self.varies = self.scale > 0
        self.inverse_scale = np.divide(1, self.scale, out=np.zeros_like(self.scale), where=self.varies)
        self._multiplier = np.append(self.inverse_scale, self.total > 0) / np.sqrt(summary.weight)

        # This is the unit in which each coefficient is penalised, as a multiple of the one it is solved in.
        unit = (self.deviation if objective.standardize else 1.0) * self.inverse_scale
        unit[(unit == 0) | (objective.standardize and objective.fit_intercept)] = 1
        self.unit, self.l1_weight = unit, objective.penalty_factor * unit
        self.l2_weight = self.l1_weight * unit
        self.positive = np.full(len(unit), objective.positive, dtype=bool)

        self.is_wide = False
        self._hold(summary)

    def _hold(self, summary: Summary) -> None:
        if summary.factored:
            self._root = self._scaled_root(summary)
            self.correlation = self._root[TARGET] @ self._root[PREDICTORS].T
            self.is_wide = self._root.shape[1] < self.terms
        else:
            products = summary.spread
            if not self.objective.fit_intercept:
                products = products + np.outer(summary.weight * summary.mean, summary.mean)
            multiplier = self._multiplier[PREDICTORS]
            self._gram = np.multiply(products[PREDICTORS, PREDICTORS], multiplier, order="C")
            self._gram *= multiplier[:, None]
            self.correlation = products[TARGET, PREDICTORS] * multiplier * self._multiplier[TARGET]

    def __copy__(self) -> Problem:
        """Unlike a pickled problem, a copy shares everything, and computes nothing."""
        other = object.__new__(type(self))
        vars(other).update(vars(self))
        return other

    def __getstate__(self) -> dict[str, Any]:
        """A pickled problem takes its small root along, and not the table from which that comes."""
        if self.refactor is not None:
            root = triangular_factor(np.vstack(self.root).T)
            return vars(self) | {"refactor": None, "_root": np.ascontiguousarray(root.T)}
        return vars(self)

    @property
    def terms(self) -> int:
        return len(self.scale)

    @property
    def has_gram(self) -> bool:
        return self._gram is not None

    @property
    def has_root(self) -> bool:
        return self._root is not None or self.refactor is not None

    @property
    def gram(self) -> np.ndarray:
        """ZᵀZ (p, p)."""
        if self._gram is None:
            columns, _ = self.root
            self._gram = columns @ columns.T
        return self._gram

    @property
    def root(self) -> tuple[np.ndarray, np.ndarray]:
        """Zᵀ (p, any) and t, or smaller matrices that have the same cross-products."""
        if self._root is None:
            assert self.refactor is not None
            self._root = self._scaled_root(self.refactor())
        return self._root[PREDICTORS], self._root[TARGET]

    def take_root(self) -> np.ndarray:
        """Hands over Zᵀ with t under it, after which the problem cannot be solved."""
        self.root  # noqa: B018  (Asking for it computes it.)
        root, self._root = self._root, None
        assert root is not None
        return root

    def _scaled_root(self, summary: Summary) -> np.ndarray:
        rows = summary.spread
        if not self.objective.fit_intercept:
            rows = np.vstack([rows, np.sqrt(summary.weight) * summary.mean])
        columns = np.ascontiguousarray(rows.T)
        columns *= self._multiplier[:, None]
        return columns

    def columns(self, terms: np.ndarray) -> np.ndarray:
        """Those rows of a wide problem's Zᵀ. `TARGET` among them gives t."""
        assert self._root is not None
        return self._root[terms]

    def pulls(self, residuals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The product (L, p) of some residuals with all `columns`, and a bound on its error."""
        return residuals @ self.root[0].T, np.zeros(1)

    def products(self, terms: np.ndarray, among: np.ndarray | None = None) -> np.ndarray:
        """Those rows of ZᵀZ, or only their columns `among`, without forming the others."""
        if self._gram is not None:
            return self._gram[terms] if among is None else self._gram[np.ix_(terms, among)]
        columns, _ = self.root
        chosen = columns[terms]
        return chosen @ (chosen if among is terms else columns if among is None else columns[among]).T

    def gradient(self, solutions: np.ndarray) -> np.ndarray:
        """Zᵀ(t − Zb) for each b in `solutions` (..., p)."""
        if self._gram is not None:
            return self.correlation - solutions @ self._gram
        columns, target = self.root
        return (target - solutions @ columns) @ columns.T

    def mean_squared_error(self, solutions: np.ndarray) -> np.ndarray:
        if self._root is not None:
            return np.square(self._root[TARGET] - solutions @ self._root[PREDICTORS]).sum(axis=-1)
        explained = (solutions * (self.correlation + self.gradient(solutions))).sum(axis=-1)
        return np.maximum(self.total - explained, 0)
