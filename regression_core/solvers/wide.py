"""A wide problem that leaves its rows where they are, since the lasso needs few of its columns exactly.

All folds share one table and one copy of it in single precision, which serves to rule columns out.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from regression_core.matrix import PREDICTORS, TARGET
from regression_core.solvers.problem import Problem
from regression_core.solvers.summary import Summary, merge, summarise

CELLS_AT_ONCE = 2**16
FARTHEST_MEAN = 1e4  # in standard deviations
SINGLE_EPSILON = float(np.finfo(np.float32).eps)


class SharedColumns:
    def __init__(self, by_column: np.ndarray) -> None:
        self.exact = by_column  # (q, n)

    @cached_property
    def rough(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The predictors in single precision, with the means and lengths that were taken out of them."""
        exact = self.exact[PREDICTORS]
        rough, mean, length = np.empty(exact.shape, np.float32), exact.mean(axis=1), np.empty(len(exact))
        step = CELLS_AT_ONCE // exact.shape[1] + 1
        for some in (slice(start, start + step) for start in range(0, len(exact), step)):
            centred = exact[some] - mean[some, None]
            length[some] = np.sqrt(np.einsum("ij,ij->i", centred, centred))
            np.divide(centred, np.maximum(length[some, None], 1e-300), rough[some], casting="same_kind")
        return rough, mean, length


@dataclass(frozen=True)
class Margins(Summary):
    """Of the cross-products, `spread` (2, q) has only each column's with itself and with the target."""

    @classmethod
    def of(cls, rows: Summary) -> Margins:
        spread = np.array([rows.squares(), rows.spread[:, TARGET] @ rows.spread])
        return cls(rows.count, rows.weight, rows.mean, rows.sums, spread)

    def squares(self) -> np.ndarray:
        return self.spread[0]

    def merged_spread(self, parts: Any, times: np.ndarray, between: np.ndarray) -> dict[str, Any]:
        spread = np.array([np.einsum("ij,ij->j", between, between), between[:, TARGET] @ between])
        for time, part in zip(times.tolist(), parts, strict=True):
            spread += time * part.spread
        return {"spread": spread}


@dataclass(frozen=True, kw_only=True)
class RowsInPlace(Margins):
    table: SharedColumns = field(repr=False)
    chosen: np.ndarray
    weights: np.ndarray | None

    @classmethod
    def of_blocks(cls, blocks: list[Margins], times: np.ndarray, **where: Any) -> RowsInPlace:
        return cls(**vars(merge(blocks, times)), **where)

    @property
    def is_accurate(self) -> bool:
        """The blocks' means are rounded, which shows in a column that lies far from zero."""
        squares = self.squares()
        return bool(((squares == 0) | (self.weight * self.mean**2 <= FARTHEST_MEAN**2 * squares)).all())

    def copied(self) -> Summary:
        return summarise(self.table.exact.take(self.chosen, axis=1).T, self.weights, factored=True)

    def combined(self, matrix: Any) -> Summary:
        return self.copied().combined(matrix)


class WideProblem(Problem):
    """Only ridge and the logistic loss ask for its `root`, which is a copy of its rows."""

    def _hold(self, summary: Any) -> None:
        self._rows: RowsInPlace = summary
        self.refactor, self.is_wide = summary.copied, True
        self._roots = np.ones(len(summary.chosen)) if summary.weights is None else np.sqrt(summary.weights)
        self._centres = np.append(self.centre, self.target_centre)
        products = summary.spread[1] + summary.weight * (summary.mean - self._centres) * (
            self.target_mean - self.target_centre
        )
        self.correlation = (products * self._multiplier * self._multiplier[TARGET])[PREDICTORS]

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_root": None}

    def columns(self, terms: np.ndarray) -> np.ndarray:
        rows = self._rows
        columns = rows.table.exact[terms].take(rows.chosen, axis=1)
        columns -= self._centres[terms, None]
        columns *= self._multiplier[terms, None]
        return columns if rows.weights is None else columns * self._roots

    def pulls(self, residuals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        (rough, mean, length), multiplier = self._rows.table.rough, self._multiplier[PREDICTORS]
        weighted, spread = residuals * self._roots, np.zeros((len(residuals), rough.shape[1]), np.float32)
        size = np.maximum(np.linalg.norm(weighted, axis=1, keepdims=True), 1e-300)
        spread[:, self._rows.chosen] = weighted / size
        found = (spread @ rough.T) * size
        found *= length * multiplier
        found += np.outer(weighted.sum(axis=1), (mean - self.centre) * multiplier)
        # Both factors have unit length, so each of the n additions adds at most half an epsilon.
        return found, size * (length * multiplier * (rough.shape[1] / 2 + 2) * SINGLE_EPSILON)

    def products(self, terms: np.ndarray, among: np.ndarray | None = None) -> np.ndarray:
        if among is not terms:
            return super().products(terms, among)
        columns = self.columns(terms)
        return columns @ columns.T

    def mean_squared_error(self, solutions: np.ndarray) -> np.ndarray:
        used = np.flatnonzero(np.atleast_2d(solutions).any(axis=0))
        if self._root is not None:
            return super().mean_squared_error(solutions)
        columns = self.columns(np.append(used, TARGET))
        return np.square(columns[TARGET] - solutions[..., used] @ columns[PREDICTORS]).sum(axis=-1)
