"""Summaries of rows in which most columns are nearly all zeros, such as a category's dummies.

Centring would fill such a column. So only the few dense columns are centred, and the sparse ones keep their
plain cross-products, from which the means are taken off whenever they are used. That costs few digits,
since a column that is mostly zeros has a small mean beside its deviation.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from regression_core.matrix import is_worth_crossing, stacked
from regression_core.progress import checkpoint
from regression_core.solvers.summary import Summary, merge, summarise

MOST_CELLS_AT_ONCE = 2**21


@dataclass(frozen=True, kw_only=True)
class SparseSummary(Summary):
    """`spread` (k, q) has the centred cross-products of the k dense columns, the target last, with all."""

    is_dense: np.ndarray
    rest: Any  # the other s columns' plain cross-products (s, s) or, if `factored`, their weighted rows

    def squares(self) -> np.ndarray:
        return self._squares

    @cached_property
    def _squares(self) -> np.ndarray:
        squares, rest = np.empty(len(self.mean)), self.rest
        plain = np.bincount(rest.indices, rest.data**2, rest.shape[1]) if self.factored else rest.diagonal()
        with np.errstate(invalid="ignore"):  # An infinity is refused by whoever asks for these.
            centred = plain - self.weight * self.mean[~self.is_dense] ** 2
        # Of a column that is the same in all these rows, only rounding is left.
        squares[~self.is_dense] = np.where(centred <= 1e-11 * plain, 0, centred)
        squares[self.is_dense] = self.spread[:, self.is_dense].diagonal()
        return squares

    def multiply(self, vectors: np.ndarray) -> np.ndarray:
        """Each of `vectors` (L, q), times the centred cross-products."""
        others, mean = vectors[:, ~self.is_dense], self.mean[~self.is_dense]
        of_others = np.outer(-self.weight * (others @ mean), mean)
        length = max(MOST_CELLS_AT_ONCE // (self.rest.shape[0] + 1), 1)
        for start in range(0, len(vectors), length):
            some = self.rest @ others[start : start + length].T
            of_others[start : start + length] += (self.rest.T @ some if self.factored else some).T
        found = vectors[:, self.is_dense] @ self.spread
        found[:, ~self.is_dense] += of_others
        found[:, self.is_dense] = vectors @ self.spread.T
        return found

    def products(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """The centred cross-products of some columns with some others, as a dense matrix."""
        place = np.where(self.is_dense, self.is_dense.cumsum(), (~self.is_dense).cumsum()) - 1
        found = np.outer(-self.weight * self.mean[left], self.mean[right])
        is_row, is_column = self.is_dense[left], self.is_dense[right]
        rows, columns, rest = place[left[~is_row]], place[right[~is_column]], self.rest
        plain = (rest[:, rows].T @ rest[:, columns] if self.factored else rest[rows][:, columns]).tocoo()
        found[np.flatnonzero(~is_row)[plain.row], np.flatnonzero(~is_column)[plain.col]] += plain.data
        found[is_row] = self.spread[np.ix_(place[left[is_row]], right)]
        found[:, is_column] = self.spread[np.ix_(place[right[is_column]], left)].T
        return found

    def squares_about_mean(self, coef: np.ndarray) -> np.ndarray:
        planes = np.column_stack([-coef, np.ones(len(coef))])
        return np.maximum(np.einsum("lj,lj->l", self.multiply(planes), planes), 0)

    def about_zero(self) -> SparseSummary:
        """What a model without an intercept sees: the cross-products of the columns as they stand."""
        spread = self.spread + np.outer(self.weight * self.mean[self.is_dense], self.mean)
        return replace(self, mean=np.zeros_like(self.mean), spread=spread)

    def crossed(self) -> SparseSummary:
        """The same, with `rest` as cross-products if those are about as small as its rows."""
        if not self.factored:
            return self
        pairs = np.square(np.diff(self.rest.indptr), dtype=float).sum()
        if not is_worth_crossing(self.rest.nnz, pairs, self.rest.shape[1]):
            return self
        return replace(self, rest=_crossed(self.rest), factored=False)

    def combined(self, matrix: Any) -> SparseSummary:
        """The summary of `matrix`'s combinations of the columns. None may mix dense and sparse ones."""
        is_dense = self.is_dense @ abs(matrix) > 0
        of_dense, of_rest = matrix[self.is_dense][:, is_dense], matrix[~self.is_dense][:, ~is_dense]
        rest = self.rest @ of_rest
        found = replace(
            self,
            mean=self.mean @ matrix,
            sums=self.sums @ matrix,
            spread=np.ascontiguousarray(of_dense.T @ (self.spread @ matrix)),
            is_dense=is_dense,
            rest=rest if self.factored else of_rest.T.tocsr() @ rest,
        )
        found.squares()[self.cancelled_in(found, matrix)] = 0
        return found

    def merged_spread(self, parts: Sequence[Any], times: np.ndarray, between: np.ndarray) -> dict[str, Any]:
        spread = between[:, self.is_dense].T @ between
        for time, part in zip(times.tolist(), parts, strict=True):
            spread += time * part.spread
        multiples = (np.sqrt(times) if self.factored else times).tolist()
        rests = [
            one.rest if time == 1 else time * one.rest for time, one in zip(multiples, parts, strict=True)
        ]
        if self.factored:
            return {"spread": spread, "rest": stacked(rests)}
        while len(rests) > 1:  # Adding in pairs copies each entry only a few times.
            checkpoint()
            rests = [*rests[2:], rests[0] + rests[1]]
        return {"spread": spread, "rest": rests[0]}


def summarise_sparse(
    rows: Any, weights: np.ndarray | None, is_dense: np.ndarray, *, factored: bool = False
) -> SparseSummary:
    """The summary of a CSR matrix (n, q). Its dense columns are made so a slice at a time."""
    length = max(MOST_CELLS_AT_ONCE // int(is_dense.sum()), len(is_dense))
    if rows.shape[0] <= length:
        return _summarise_slice(rows, weights, is_dense, factored)
    slices = [slice(start, start + length) for start in range(0, rows.shape[0], length)]
    return merge(
        [
            _summarise_slice(rows[some], None if weights is None else weights[some], is_dense, factored)
            for some in slices
        ]
    )


def _summarise_slice(rows: Any, weights: np.ndarray | None, is_dense: np.ndarray, factored: bool) -> Any:
    return summarise_split(rows[:, is_dense].toarray(), rows[:, ~is_dense], weights, is_dense, factored)


def summarise_split(
    dense_rows: np.ndarray, rest: Any, weights: np.ndarray | None, is_dense: np.ndarray, factored: bool
) -> SparseSummary:
    """The same for rows whose dense and sparse columns are apart. It overwrites both."""
    checkpoint()
    dense = summarise(dense_rows, weights, factored=True)
    mean, sums, spread = (
        np.empty(len(is_dense)),
        np.empty(len(is_dense)),
        np.empty((len(dense.mean), len(is_dense))),
    )
    sums[is_dense], sums[~is_dense] = dense.sums, np.ones(len(dense_rows)) @ rest
    mean[is_dense], mean[~is_dense] = (
        dense.mean,
        (sums[~is_dense] if weights is None else weights @ rest) / dense.weight,
    )
    if weights is not None:
        rest.data *= np.repeat(np.sqrt(weights), np.diff(rest.indptr))
    spread[:, is_dense], spread[:, ~is_dense] = dense.spread.T @ dense.spread, (rest.T @ dense.spread).T
    rest = rest if factored else _crossed(rest)
    return SparseSummary(
        dense.count, dense.weight, mean, sums, spread, factored, is_dense=is_dense, rest=rest
    )


def _crossed(rows: Any) -> Any:
    if np.diff(rows.indptr).max(initial=0) > 1:
        return rows.T.tocsr() @ rows
    from scipy.sparse import diags_array

    # No two dummies of one category share a row.
    return diags_array(np.bincount(rows.indices, rows.data**2, rows.shape[1]), format="csr", dtype=float)
