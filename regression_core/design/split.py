"""Which rows are usable, and the block of each: a fold, the start of a time series, or the test rows.

A row's block depends only on the seed, its number among the usable rows and their count, or on its own
value in the deciding column. So partitions are assigned alone, and how they were cut changes nothing.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from regression_core.design.columns import days_of, levels_of
from regression_core.design.settings import Settings
from regression_core.design.shuffle import shuffled_ranks
from regression_core.design.strata import Strata, reshuffled
from regression_core.errors import InputError

NOT_USED = -1


@dataclass(frozen=True)
class Rule:
    """What makes a row usable."""

    target: str
    weights: str | None
    required: tuple[str, ...]  # further columns that must not be blank
    is_yes_no: bool = False  # whether the target is 0 or 1, and the split is to be stratified

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(filter(None, (self.target, self.weights, *self.required))))

    def usable(self, frame: pd.DataFrame) -> np.ndarray:
        usable = frame[self.columns].notna().to_numpy().all(axis=1)
        if self.weights is None:
            return usable
        weights = frame[self.weights].to_numpy()
        if ((weights < 0) | np.isinf(weights)).any():
            raise InputError("design.bad_weights", name=self.weights)
        return usable & (weights > 0)


class Placement(NamedTuple):
    """Where each row of a partition belongs."""

    block: np.ndarray  # or NOT_USED
    number: np.ndarray  # its number in the table, from 1
    rank: np.ndarray  # its place in a shuffle of the usable rows
    unit: np.ndarray  # its group's place in a shuffle of the groups, which the bootstrap draws whole

    def of(self, rows: slice | np.ndarray) -> Placement:
        return Placement(*(values[rows] for values in self))


@dataclass(frozen=True)
class Split:
    """The training rows are in the blocks before `test_block`, which is the last and may be empty."""

    kind: Literal["random", "column", "group", "time"]
    rule: Rule
    settings: Settings
    row_starts: np.ndarray  # the rows before each partition, and last the total
    usable_starts: np.ndarray  # the same for usable rows
    without_target: int
    test_block: int = 0
    test_count: int = 0  # for a random split
    train_level: str = ""  # for a split by column: the value that marks training rows
    train_starts: np.ndarray | None = None  # and how many of those come before each partition
    groups: pd.DataFrame | None = None  # for a split by group: the block and unit of each level
    edges: np.ndarray | None = None  # for a split by time: where each block after the first begins
    is_series: bool = False  # whether it is by time, and each row has a time of its own
    is_detected: bool = False  # whether we, and not the user, found that the rows are a series
    originals: np.ndarray | None = None  # where copies stay together: each usable row's place in `groups`
    strata: Strata | None = None  # for a yes/no target whose rows are dealt one by one
    trained_by_stratum: tuple[int, ...] = ()  # the training units that have the rarer outcome, and the others

    @property
    def block_count(self) -> int:
        return self.test_block + 1

    @property
    def count(self) -> int:
        return int(self.usable_starts[-1])

    @property
    def units(self) -> int:
        return self.count if self.groups is None else len(self.groups)

    def times(self, *, with_test_rows: bool) -> np.ndarray:
        """For each block, how many times a fit counts its rows."""
        return np.append(np.ones(self.test_block), with_test_rows)

    def is_training(self, placement: Placement) -> np.ndarray:
        return (placement.block != NOT_USED) & (placement.block != self.test_block)

    def in_sample(self, ranks: np.ndarray, size: int) -> np.ndarray:
        """Which rows are in the fixed sample of this size. It shuffles anew, as test rows rank first."""
        return shuffled_ranks(np.maximum(ranks, 0), self.count, self.settings.seed + 1) < size

    def redrawn(self, repeat: int, placement: Placement) -> np.ndarray:
        """The blocks of a later repeat. Groups stay whole, and test rows stay test rows."""
        sizes = self.trained_by_stratum or (self.units,)
        ranks = reshuffled(placement.unit, sizes, self.settings.seed + (repeat << 33))
        return np.where(placement.block == self.test_block, self.test_block, ranks % self.test_block)

    def times_in(self, frame: pd.DataFrame, placement: Placement) -> np.ndarray:
        return placement.number if self.settings.keep_order else times_of(frame[self.settings.time_column])

    def place(self, frame: pd.DataFrame, partition: int) -> Placement:
        settings, usable = self.settings, self.rule.usable(frame)
        order = self.usable_starts[partition] + np.arange(usable.sum())
        unit = rank = shuffled_ranks(order, self.count, settings.seed)
        block = np.full(len(order), self.test_block)
        if self.edges is not None:
            times = order if settings.keep_order else times_of(frame[settings.time_column])[usable]
            block = np.searchsorted(self.edges, times, side="right")
        elif self.groups is not None and self.originals is not None:
            block, unit = self.groups.to_numpy()[self.originals[order]].T
        elif self.groups is not None:
            codes, levels = levels_of(frame[settings.group_column])
            block, unit = self.groups.to_numpy()[self.groups.index.get_indexer(levels)[codes[usable]]].T
        elif self.strata is not None:
            dealt, unit = self.marks_training(frame)[usable], rank.copy()
            unit[dealt] = self.strata.units(
                frame[self.rule.target].to_numpy()[usable][dealt], partition, settings.seed
            )
            block = np.where(dealt & (unit < self.strata.trained.sum()), unit % self.test_block, block)
        elif self.train_starts is not None:
            trains = self.marks_training(frame)[usable]
            among_training = self.train_starts[partition] + np.arange(trains.sum())
            shuffled = shuffled_ranks(among_training, int(self.train_starts[-1]), settings.seed)
            block[trains] = shuffled % self.test_block
        else:
            block = np.where(rank < self.test_count, block, rank % self.test_block)

        placed = np.full((3, len(frame)), NOT_USED)
        for row, values in zip(placed, (block, rank, unit), strict=True):
            row[usable] = values
        number = self.row_starts[partition] + np.arange(1, len(frame) + 1)
        if settings.leave_out:  # This comes last, so that leaving a row out moves no other.
            placed[0, np.isin(number, settings.leave_out)] = NOT_USED
        return Placement(placed[0], number, placed[1], placed[2])

    def marks_training(self, frame: pd.DataFrame) -> np.ndarray:
        if self.kind != "column":
            return np.ones(len(frame), bool)
        codes, levels = levels_of(frame[self.settings.split_column])
        return np.asarray(levels == self.train_level)[codes]


def times_of(column: pd.Series) -> np.ndarray:
    if column.dtype.kind not in "fM":
        raise InputError("design.not_a_time", name=str(column.name))
    return days_of(column) if column.dtype.kind == "M" else column.to_numpy()
