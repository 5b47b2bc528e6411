"""Weighted summaries of rows that can be merged: all that a linear model needs of tall data.

Summaries are only ever added. Subtracting a fold from a total would cancel badly beside an outlier.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from regression_core.matrix import PREDICTORS, TARGET
from regression_core.progress import checkpoint

SHORT_STACK = 12  # rows for each column
MOST_CELLS_STACKED = 2**19


@dataclass(frozen=True)
class Summary:
    """Rows of q columns: the predictors and the target.

    `spread` is the centred cross-products (q, q) or, if `factored`, a matrix (any, q) that has those
    cross-products. The factor costs more, but does not square the condition number.
    """

    count: float
    weight: float
    mean: np.ndarray
    sums: np.ndarray  # unweighted, so a dummy's sum counts its rows
    spread: np.ndarray
    factored: bool = False

    def squares(self) -> np.ndarray:
        """Each column's weighted sum of squares about its mean."""
        return np.einsum("ij,ij->j", self.spread, self.spread) if self.factored else self.spread.diagonal()

    @property
    def target_variance(self) -> float:
        return float(self.squares()[TARGET] / self.weight)

    def squares_about_mean(self, coef: np.ndarray) -> np.ndarray:
        """The weighted RSS (L,) of the planes through these rows' mean with slopes `coef` (L, p)."""
        spread = self.spread
        if self.factored:
            residuals = spread[:, TARGET] - coef @ spread[:, PREDICTORS].T
            return np.einsum("li,li->l", residuals, residuals)
        half = coef @ spread[PREDICTORS, PREDICTORS] - 2 * spread[TARGET, PREDICTORS]
        return np.maximum(np.einsum("lj,lj->l", half, coef) + spread[TARGET, TARGET], 0)

    def combined(self, matrix: Any) -> Summary:
        """The summary of the columns that a sparse `matrix` (q, any) combines from these."""
        # SciPy is quickest with the sparse matrix on the left, and the other in C order.
        by_term = matrix.T
        spread = by_term @ self.spread.T if self.factored else by_term @ self.spread
        spread = spread.T if self.factored else by_term @ spread.T
        found = replace(self, mean=by_term @ self.mean, sums=by_term @ self.sums, spread=spread)
        cancelled = self.cancelled_in(found, matrix)
        spread[:, cancelled] = 0
        if not self.factored:
            spread[cancelled] = 0
        return found

    def cancelled_in(self, combined: Summary, matrix: Any) -> np.ndarray:
        """Where columns cancel (the only observed value is also the fill), nothing but rounding is left."""
        return np.abs(combined.squares()) < 1e-14 * (self.squares() @ matrix.power(2))

    def merged_spread(self, parts: Sequence[Any], times: np.ndarray, between: np.ndarray) -> dict[str, Any]:
        """The fields that `merge` leaves to each form. `between` has the parts' weighted, centred means."""
        if self.factored:
            stacked = [np.sqrt(time) * part.spread for time, part in zip(times, parts, strict=True)]
            rows = np.vstack([*stacked, between])
            # A short stack is cheaper to use as it stands, and is often only multiplied by.
            is_short = len(rows) <= SHORT_STACK * rows.shape[1] and rows.size <= MOST_CELLS_STACKED
            return {"spread": rows if is_short else triangular_factor(rows)}
        spread = between.T @ between
        for time, part in zip(times.tolist(), parts, strict=True):
            checkpoint()
            spread += part.spread if time == 1 else time * part.spread
        return {"spread": spread}


def summarise(rows: np.ndarray, weights: np.ndarray | None = None, *, factored: bool = False) -> Summary:
    """The summary of `rows` (n, q), which it overwrites. Weights are positive."""
    count = len(rows)
    # Measuring from one of the rows makes a constant column exactly zero.
    origin = rows[0 if weights is None else weights.argmax()].copy()
    rows -= origin
    plain_sums = np.ones(count) @ rows
    weight = float(count if weights is None else weights.sum())
    offset = (plain_sums if weights is None else weights @ rows) / weight
    if factored:
        rows -= offset
    if weights is not None:
        rows *= np.sqrt(weights)[:, None]
    if factored:
        spread = rows
    else:
        spread = rows.T @ rows
        spread -= np.outer(weight * offset, offset)
    return Summary(count, weight, origin + offset, plain_sums + count * origin, spread, factored)


def merge[SomeSummary: Summary](parts: Sequence[SomeSummary], times: np.ndarray | None = None) -> SomeSummary:
    """The summary of all the parts' rows, each part counted `times` (default once)."""
    times = np.ones(len(parts)) if times is None else times
    weights = times * [part.weight for part in parts]
    weight = float(weights.sum())
    origin = parts[0].mean
    between = np.array([part.mean for part in parts]) - origin
    offset = weights @ between / weight
    between -= offset
    between *= np.sqrt(weights)[:, None]
    spread = parts[0].merged_spread(parts, times, between)
    count = float(times @ [part.count for part in parts])
    sums = times @ np.array([part.sums for part in parts])
    return replace(parts[0], count=count, weight=weight, mean=origin + offset, sums=sums, **spread)


def triangular_factor(matrix: np.ndarray) -> np.ndarray:
    """The smaller of `matrix` and its R factor, which has the same cross-products."""
    return np.asarray(np.linalg.qr(matrix, mode="r")) if len(matrix) > matrix.shape[1] else matrix


def squared_errors(
    summary: Summary, centre: np.ndarray, target_centre: float, coef: np.ndarray
) -> np.ndarray:
    """The weighted RSS (L,) on these rows of the planes through the centre with slopes `coef` (L, p)."""
    bias = summary.mean[TARGET] - target_centre - coef @ (summary.mean[PREDICTORS] - centre)
    return summary.squares_about_mean(coef) + summary.weight * bias**2
