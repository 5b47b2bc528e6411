"""The fast form of least squares: any fold's training rows as one summary, put together from their blocks.

Tall data is kept as a summary for each block, so its rows are read once. Wide data is kept as its rows.
Between the two, the rows are kept beside the summaries of a few groups of blocks.
"""

import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from regression_core.design.blocks import BlockedRows, Run, Sparsity
from regression_core.errors import InputError
from regression_core.matrix import TARGET, as_dense, is_sparse, is_worth_crossing, target_of
from regression_core.once import once
from regression_core.progress import StepProgress, checkpoint, silent
from regression_core.solvers.l1 import MOST_TERMS_UNSCREENED
from regression_core.solvers.sparse_summary import summarise_sparse
from regression_core.solvers.summary import Summary, merge, summarise
from regression_core.solvers.wide import Margins, RowsInPlace, SharedColumns

ByBlock = dict[int, Summary]

CELLS_ALWAYS_AFFORDABLE = 2**24
AFFORDABLE_TABLES = 2.5  # Summaries may take this many times the memory of their rows.
MOST_BLOCKS_IN_PLACE = 21  # With more, merging their margins costs as much as copying the rows.


class SummarisedBlocks:
    """A summary for each block. The rows are read again only if the cross-products prove ill-conditioned."""

    def __init__(self, rows: BlockedRows, on_share: StepProgress) -> None:
        self._rows, self._lock = rows, threading.Lock()
        self._summaries = self._scan(False, on_share)
        self._factors: ByBlock = {}
        self.counts, self.weights, self.target_sums, self.target_means = np.zeros((4, rows.shape[2]))
        for block, summary in self._summaries.items():
            self.counts[block], self.weights[block] = summary.count, summary.weight
            self.target_sums[block], self.target_means[block] = summary.sums[TARGET], summary.mean[TARGET]

    def summary(self, times: np.ndarray) -> Summary:
        return self._merged(self._summaries, times)

    def block(self, index: int) -> Summary:
        return self._summaries[index]

    def factored(self, times: np.ndarray) -> Summary:
        with self._lock:
            self._factors = self._factors or self._scan(True, silent)
        found, before = self._merged(self._factors, times), self.summary(times)
        if not np.allclose(found.squares(), before.squares(), 1e-6, 1e-20 * before.weight * before.mean**2):
            raise InputError("fit.rows_changed")
        return found

    def _scan(self, factored: bool, on_share: StepProgress) -> ByBlock:
        found = self._rows.reduce(
            partial(_summarise, None if factored else self._rows.sparsity, factored),
            _merge_by_block,
            on_share,
        )
        _require_finite(self._rows, np.array([summary.squares() for summary in found.values()]))
        return found

    def _merged(self, summaries: ByBlock, times: np.ndarray) -> Summary:
        chosen = np.flatnonzero(times * self.counts)
        return merge([summaries[block] for block in chosen.tolist()], times[chosen])

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_lock": None}  # A lock cannot be pickled.

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=threading.Lock())


class RowBlocks:
    def __init__(self, rows: BlockedRows, on_share: StepProgress, same: RowBlocks | None = None) -> None:
        values, self._row_weights, self._blocks = rows.whole(on_share)
        self.sparsity = rows.sparsity
        if same:
            values = same._values
        elif is_sparse(values):
            _require_finite(rows, np.bincount(values.indices, values.data**2)[None])
        else:
            _require_finite(rows, np.einsum("ij,ij->j", values, values)[None])
            values = np.asfortranarray(values)
        self._values: Any = values
        self._shared: SharedColumns = same._shared if same else SharedColumns(values.T)
        self._target = target = target_of(values)
        self.counts = np.bincount(self._blocks, minlength=rows.shape[2]).astype(float)
        self.weights = np.bincount(self._blocks, self._row_weights, rows.shape[2]).astype(float)
        self.width = rows.shape[1]
        self.target_sums = np.bincount(self._blocks, target, rows.shape[2])
        weighted = np.bincount(
            self._blocks, target * (1 if self._row_weights is None else self._row_weights), rows.shape[2]
        )
        self.target_means = weighted / np.where(self.weights > 0, self.weights, 1)

    def summary(self, times: np.ndarray) -> Summary:
        chosen, weights = self._chosen(times)
        if self.sparsity:
            return summarise_sparse(self._take(chosen), weights, self.sparsity.is_dense, factored=True)
        if (
            self.width > max(MOST_TERMS_UNSCREENED, len(chosen)) + 1
            and 1 < len(self.counts) <= MOST_BLOCKS_IN_PLACE
        ):
            used = np.flatnonzero(times * self.counts)
            where = {"table": self._shared, "chosen": chosen, "weights": weights}
            found = RowsInPlace.of_blocks(list(map(self._margins, used.tolist())), times[used], **where)
            if found.is_accurate:
                return found
        return self.factored(times)

    @once
    def _margins(self, block: int) -> Margins:
        return Margins.of(self.block(block))

    def factored(self, times: np.ndarray) -> Summary:
        chosen, weights = self._chosen(times)
        return summarise(as_dense(self._take(chosen)), weights, factored=True)

    def rows_of(self, times: np.ndarray) -> Any:
        return self._take(self._chosen(times)[0])

    def target_and_shares(self, times: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        chosen, weights = self._chosen(times)
        shares = np.full(len(chosen), 1 / len(chosen)) if weights is None else weights / weights.sum()
        return self._target[chosen], shares

    def runs(self, blocks: Iterable[int]) -> Iterator[Run]:
        for block in blocks:
            rows = np.flatnonzero(self._blocks == block)
            weights = None if self._row_weights is None else self._row_weights[rows]
            yield Run(block, self._take(rows), weights)

    def _chosen(self, times: np.ndarray) -> tuple[np.ndarray, np.ndarray | None]:
        repeats = times[self._blocks]
        chosen = np.flatnonzero(repeats)
        weights = None if self._row_weights is None else self._row_weights[chosen]
        if repeats.max() > 1:
            weights = repeats[chosen] * (1 if weights is None else weights)
        return chosen, weights

    def _take(self, rows: np.ndarray) -> Any:
        return self._values[rows] if self.sparsity else self._values.T.take(rows, axis=1).T

    def block(self, index: int) -> Summary:
        times = (np.arange(len(self.counts)) == index).astype(float)
        return self.summary(times) if self.sparsity else self.factored(times)


@dataclass(eq=False)
class _Shelf:
    """`once` keeps here the groups of one repeat, which is known by its rows' blocks."""

    blocks: np.ndarray


class GroupedBlocks(RowBlocks):
    """Dense rows with too many columns for a summary of each block.

    A fold holds most groups of blocks whole, so it has only its few other rows to multiply out.
    Repeats are fitted in turn, so only the latest one's groups are kept.
    """

    def __init__(self, rows: BlockedRows, on_share: StepProgress, same: RowBlocks | None = None) -> None:
        super().__init__(rows, on_share, same)
        self._latest: list[_Shelf] = (
            same._latest if isinstance(same, GroupedBlocks) else [_Shelf(self._blocks)]
        )

    def summary(self, times: np.ndarray) -> Summary:
        if self.counts @ (times > 0) <= self.width:
            return super().summary(times)
        blocks, parts, rest = np.flatnonzero(self.counts), [], times.copy()
        affordable = int(AFFORDABLE_TABLES * self.counts.sum() / self.width)
        for group in np.array_split(blocks, max(min(affordable, len(blocks) // 2), 1)):
            if (times[group] == 1).all():
                parts.append(self._of_group(*group.tolist()))
                rest[group] = 0
        if rest @ self.counts:
            parts.append(self._crossed(rest))
        return merge(parts)

    def _shelf(self) -> _Shelf:
        shelf = self._latest[0]
        if shelf.blocks is not self._blocks:
            shelf = self._latest[0] = _Shelf(self._blocks)
        return shelf

    @partial(once, keeper=_shelf)
    def _of_group(self, *blocks: int) -> Summary:
        return self._crossed(np.isin(np.arange(len(self.counts)), blocks).astype(float))

    def _crossed(self, times: np.ndarray) -> Summary:
        checkpoint()
        chosen, weights = self._chosen(times)
        return summarise(self._take(chosen), weights)


def blocks_of(rows: BlockedRows, on_share: StepProgress) -> SummarisedBlocks | RowBlocks:
    """The rows in whichever form makes their folds quickest."""
    if suits_summaries(rows):
        return SummarisedBlocks(rows, on_share)
    return (RowBlocks if rows.sparsity else GroupedBlocks)(rows, on_share)


def suits_summaries(rows: BlockedRows) -> bool:
    """Whether summaries serve better than rows: they must be smaller than the rows, or small anyway."""
    count, columns, blocks = rows.shape
    if rows.outgrow_summaries:
        return False
    if rows.sparsity is None:
        return count > columns and blocks * columns**2 <= max(
            AFFORDABLE_TABLES * count * columns, CELLS_ALWAYS_AFFORDABLE
        )
    is_dense, entries, pairs = rows.sparsity
    dense = int(is_dense.sum())
    is_affordable = blocks * dense * columns <= max(
        AFFORDABLE_TABLES * count * dense, 2 * CELLS_ALWAYS_AFFORDABLE
    )
    return is_affordable and is_worth_crossing(entries, pairs, columns - dense)


def _summarise(sparsity: Sparsity | None, factored: bool, runs: Iterator[Run]) -> ByBlock:
    found: ByBlock = {}
    with np.errstate(invalid="ignore", over="ignore"):
        for block, values, weights in runs:
            if sparsity:
                summary: Summary = summarise_sparse(values, weights, sparsity.is_dense)
            else:
                summary = summarise(as_dense(values), weights, factored=factored)
            if factored:
                summary = merge([summary])  # Merging shrinks the rows to their triangular factor.
            found[block] = merge([found[block], summary]) if block in found else summary
    return found


def _merge_by_block(left: ByBlock, right: ByBlock) -> ByBlock:
    with np.errstate(invalid="ignore", over="ignore"):
        return left | right | {block: merge([left[block], right[block]]) for block in left.keys() & right}


def _require_finite(rows: BlockedRows, squares: np.ndarray) -> None:
    """A blank or an infinity anywhere in a column shows in its sum of squares, at no cost to clean data."""
    if not np.isfinite(squares).all():
        raise rows.refuse_columns(np.flatnonzero(~np.isfinite(squares).all(axis=0)))
