"""Passes over a table that encode its rows: to hand them to a family in blocks, or to collect some."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from typing import Any

import numpy as np
import pandas as pd

from regression_core.design.blocks import ENTRIES_PER_SLICE, Run, Sparsity, sort_by_block
from regression_core.design.design import Design
from regression_core.design.encoding import Filler, as_csr
from regression_core.design.preparation import Preparation
from regression_core.design.source import InMemory, Source
from regression_core.design.split import NOT_USED, Placement
from regression_core.errors import InputError
from regression_core.limits import FEWEST_ROWS, MAX_CELLS
from regression_core.matrix import TARGET, stacked, target_of
from regression_core.parallel import slice_length
from regression_core.progress import StepProgress, checkpoint, silent

MOST_CELLS_HELD_OF_PARTS = 2**23


@dataclass(frozen=True)
class Rows:
    encoded: Any  # (n, q): the value columns, the blank flags and the target
    weights: np.ndarray | None
    placement: Placement

    @property
    def target(self) -> np.ndarray:
        return target_of(self.encoded)

    def of(self, rows: slice) -> Rows:
        weights = None if self.weights is None else self.weights[rows]
        return Rows(self.encoded[rows], weights, self.placement.of(rows))


class UnflaggedBlanks(Exception):
    """Some value columns, `args[0]`, hold blanks that the first rows gave no sign of."""


@dataclass(frozen=True)
class TableRows:
    """A table's used rows as `BlockedRows`. `block_of` can deal them into other blocks than the split's."""

    source: Source
    design: Design
    block_count: int
    block_of: Callable[[Placement], np.ndarray] = attrgetter("block")

    @property
    def shape(self) -> tuple[int, int, int]:
        return self.design.split.count, self.design.width, self.block_count

    @property
    def sparsity(self) -> Sparsity | None:
        return self.design.sparsity

    @property
    def outgrow_summaries(self) -> bool:
        width = self.design.width
        if self.sparsity is None:
            return 8 * self.block_count * width**2 > MAX_CELLS
        of_sparse = min(self.sparsity.pairs - self.sparsity.entries, self.block_count * width**2)
        return 8 * (self.block_count * int(self.sparsity.is_dense.sum()) * width + of_sparse) > MAX_CELLS

    @property
    def can_be_held(self) -> bool:
        most = MAX_CELLS // 3 if isinstance(self.source, InMemory) else MOST_CELLS_HELD_OF_PARTS
        return self.design.split.count * self.design.cells_per_row <= most

    def reduce[Outcome](
        self,
        job: Callable[[Iterator[Run]], Outcome],
        combine: Callable[[Outcome, Outcome], Outcome],
        on_share: StepProgress,
    ) -> Outcome:
        on_runs = partial(_on_runs, self.design, self.block_of, job)
        return self.source.reduce(on_runs, combine, self.design.columns, on_share)

    def whole(self, on_share: StepProgress) -> tuple[Any, np.ndarray | None, np.ndarray]:
        count = self.design.split.count
        if count * self.design.cells_per_row > MAX_CELLS:
            raise InputError(
                "design.too_many_cells", rows=count, terms=self.design.encoder.width, limit=MAX_CELLS
            )
        rows = collect(self.source, self.design, on_share=on_share)
        return rows.encoded, rows.weights, self.block_of(rows.placement)

    def refuse_columns(self, faulty: np.ndarray) -> Exception:
        encoder = self.design.encoder
        values = faulty[faulty < encoder.width]
        if len(unflagged := np.setdiff1d(values, self.design.learner.flagged)):
            return UnflaggedBlanks(unflagged)
        return InputError("design.infinite", name=[*encoder.columns_behind(values), self.design.target][0])

    def learn(self, mean: np.ndarray, sums: np.ndarray, count: float) -> Preparation:
        return self.design.learner(mean, sums, count)


def encode(
    design: Design,
    frame: pd.DataFrame,
    partition: int,
    sample_size: int | None = None,
    times: np.ndarray | None = None,
) -> Iterator[Rows]:
    """A partition's used rows, a slice at a time: all, those of a fixed sample, or those of some blocks."""
    settings, placement = design.settings, design.split.place(frame, partition)
    wanted = placement.block != NOT_USED
    if sample_size is not None:
        wanted &= design.split.in_sample(placement.rank, sample_size)
    if times is not None:
        wanted &= times[placement.block] > 0
    if not wanted.all():
        frame, placement = frame.loc[wanted, design.columns], placement.of(wanted)
    for name in design.logged:
        if (frame[name] <= 0).any():
            raise InputError("design.log_of_non_positive", name=name, value=float(frame[name].min()))
    for name in set(settings.log1p).intersection(design.encoder.columns):
        if (frame[name] <= -1).any():
            raise InputError("design.log1p_of_negative", name=name, value=float(frame[name].min()))
    filler, target = Filler(design.encoder, frame), frame[design.target].to_numpy()
    weights = None if settings.weights is None else frame[settings.weights].to_numpy()
    length, form = slice_length(design.split.block_count, design.width), _dense
    if design.sparsity:
        length, form = ENTRIES_PER_SLICE // len(design.encoder.groups), _sparse
    for start in range(0, len(frame), length):
        checkpoint()
        rows = slice(start, start + length)
        encoded = form(design, filler, rows, np.log(target[rows]) if settings.log_target else target[rows])
        yield Rows(encoded, None if weights is None else weights[rows], placement.of(rows))


def _dense(design: Design, filler: Filler, rows: slice, target: np.ndarray) -> Any:
    encoded, learner = np.empty((len(target), design.width), order="F"), design.learner
    filler.fill(rows, encoded[:, : design.encoder.width])
    if len(learner.flagged):
        blank = np.isnan(encoded[:, learner.flagged])
        encoded[:, learner.flagged] = np.where(blank, learner.stand_in, encoded[:, learner.flagged])
        encoded[:, design.encoder.width : TARGET] = blank
    encoded[:, TARGET] = target
    return encoded


def _sparse(design: Design, filler: Filler, rows: slice, target: np.ndarray) -> Any:
    """Each group that has blanks gets one more entry in every row, for its flag."""
    encoder, flagged = design.encoder, design.learner.flagged
    groups, first_flags = np.unique(encoder.group_of(flagged), return_index=True)
    columns, values = filler.entries(rows, spare=len(groups) + 1)
    flag_of = np.full(encoder.width, -1)
    flag_of[flagged] = np.arange(len(flagged))
    for place, (group, first) in enumerate(zip(groups, first_flags, strict=True), len(encoder.groups)):
        flags = flag_of[columns[:, group]]
        blank = np.isnan(values[:, group]) & (flags >= 0)
        values[blank, group] = design.learner.stand_in[flags[blank]]
        columns[:, place], values[:, place] = encoder.width + np.where(blank, flags, first), blank
    columns[:, TARGET], values[:, TARGET] = design.width - 1, target
    return as_csr(columns, values, design.width)


def collect(
    source: Source, design: Design, limit: int | None = None, on_share: StepProgress = silent
) -> Rows:
    """All used rows in the table's order, or a fixed random sample of at most `limit`."""
    found = source.map(lambda frame, at: list(encode(design, frame, at, limit)), design.columns, on_share)
    parts = [rows for partition in found for rows in partition]
    if len(parts) == 1:
        return parts[0]
    if not parts:
        raise InputError("fit.too_few_rows", count=0, fewest=FEWEST_ROWS)
    weights = [part.weights for part in parts if part.weights is not None]
    return Rows(
        stacked([part.encoded for part in parts]),
        np.concatenate(weights) if weights else None,
        Placement(*map(np.concatenate, zip(*(part.placement for part in parts), strict=True))),
    )


def _on_runs[Outcome](
    design: Design, block_of: Callable, job: Callable[[Iterator[Run]], Outcome], frame: pd.DataFrame, at: int
) -> Outcome:
    def runs() -> Iterator[Run]:
        for rows in encode(design, frame, at):
            # Sorting in one go is quicker than picking out each block, which would read every column again.
            order, stretches = sort_by_block(block_of(rows.placement))
            ordered = (
                rows.encoded[order] if design.sparsity else rows.encoded.T.take(order, axis=1, mode="clip").T
            )
            for block, stretch in stretches:
                checkpoint()
                yield Run(
                    block, ordered[stretch], None if rows.weights is None else rows.weights[order[stretch]]
                )

    return job(runs())
