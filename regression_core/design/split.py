"""Which rows are usable, and the block of each: a fold, the start of a time series, or the test rows.

A row's block depends only on the seed, its number among the usable rows and their count, or on its own
value in the deciding column. So partitions are assigned alone, and how they were cut changes nothing.
"""

import re
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from regression_core.design.columns import add_counts, count_levels, days_of, levels_of
from regression_core.design.settings import Settings
from regression_core.design.shuffle import shuffled_ranks
from regression_core.design.source import Source
from regression_core.errors import InputError
from regression_core.limits import FEWEST_ROWS

FEWEST_ROWS_FOR_TEST = 50
DEFAULT_TEST_SIZE = 0.2
DEFAULT_FOLDS = 10
NOT_USED = -1

TRAIN_WORDS = re.compile(r"train(ing)?([ _]?set)?|训练(集|组|样本)?|建模(集|组)?", re.IGNORECASE)
TEST_WORDS = re.compile(r"test|val(id|idation)?(?![a-z])|hold[ _-]?out|测试|验证|检验", re.IGNORECASE)
_YES = re.compile(r"t|true|y|yes|1|是", re.IGNORECASE)
_NO = re.compile(r"f|false|n|no|0|否", re.IGNORECASE)


@dataclass(frozen=True)
class Rule:
    """What makes a row usable."""

    target: str
    weights: str | None
    required: tuple[str, ...]  # further columns that must not be blank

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

    def of(self, rows: slice | np.ndarray) -> "Placement":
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
        ranks = shuffled_ranks(placement.unit, self.units, self.settings.seed + (repeat << 33))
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
        elif self.train_starts is not None:
            codes, levels = levels_of(frame[settings.split_column])
            trains = np.asarray(levels == self.train_level)[codes[usable]]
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


def plan_split(source: Source, settings: Settings, target: str, complete_in: tuple[str, ...] = ()) -> Split:
    key, by_time = settings.split_key, settings.time_column is not None
    rule = Rule(target, settings.weights, (*filter(None, [key]), *complete_in))

    def census(frame: pd.DataFrame, partition: int) -> tuple[int, int, int, pd.Series | None]:
        usable, keys = rule.usable(frame), None
        if key is not None:
            keys = (
                pd.Series(times_of(frame[key])[usable]).value_counts()
                if by_time
                else count_levels(frame[key], usable)
            )
        return len(frame), int(usable.sum()), int(frame[target].isna().sum()), keys

    lengths, usable, without_target, keys = zip(*source.map(census, rule.columns), strict=True)
    split = Split("random", rule, settings, _starts(lengths), _starts(usable), sum(without_target))
    count = split.count
    if count < FEWEST_ROWS:
        key_of_error = "design.too_few_complete" if complete_in else "fit.too_few_rows"
        raise InputError(key_of_error, count=count, fewest=FEWEST_ROWS)
    is_small = count < FEWEST_ROWS_FOR_TEST
    share = settings.test_size
    if share is None:
        share = DEFAULT_TEST_SIZE if (by_time or settings.keep_order) and not is_small else 0
    test_count = min(max(round(share * count), share > 0), count - FEWEST_ROWS)
    folds = settings.folds or (count if is_small else DEFAULT_FOLDS)

    if settings.split_column is not None:
        level = _train_level(settings.split_column, add_counts(keys))
        starts = _starts([part.get(level, 0) for part in keys])
        if starts[-1] < FEWEST_ROWS:
            raise InputError("fit.too_few_rows", count=int(starts[-1]), fewest=FEWEST_ROWS)
        folds = min(folds, int(starts[-1]))
        return replace(split, kind="column", test_block=folds, train_level=level, train_starts=starts)
    if settings.group_column is not None:
        return _by_group(split, add_counts(keys), test_count, folds)
    if by_time or settings.keep_order:
        return _by_time(split, add_counts(keys) if by_time else pd.Series(np.ones(count)), test_count, folds)
    return replace(split, test_block=min(folds, count - test_count), test_count=test_count)


def keeping_together(split: Split, originals: np.ndarray) -> Split:
    """A random split in which rows with the same number in `originals` are never parted."""
    grouped = _by_group(split, pd.Series(np.bincount(originals)), 0, split.test_block)
    return replace(grouped, kind="random", originals=originals)


def _by_group(split: Split, sizes: pd.Series, test_count: int, folds: int) -> Split:
    if len(sizes) < 2:
        raise InputError("design.too_few_groups", name=split.settings.group_column)
    unit = shuffled_ranks(np.arange(len(sizes)), len(sizes), split.settings.seed)
    order = unit.argsort()
    size = sizes.to_numpy()[order]
    tested = min(max(int((size.cumsum() - size / 2 <= test_count).sum()), test_count > 0), len(sizes) - 2)
    folds = min(folds, len(sizes) - tested)
    block = np.full(len(sizes), folds)
    largest_first = order[tested:][np.argsort(-size[tested:], kind="stable")]
    block[largest_first] = np.arange(len(largest_first)) % folds
    groups = pd.DataFrame({"block": block, "unit": unit}, sizes.index)
    return replace(split, kind="group", test_block=folds, groups=groups)


def _by_time(split: Split, sizes: pd.Series, test_count: int, folds: int) -> Split:
    """The first third of the training rows is only ever trained on. Equal times stay together."""
    times, before = sizes.index.to_numpy(dtype=float), sizes.to_numpy().cumsum() - sizes.to_numpy()
    trained = int((before < split.count - test_count).sum())
    if test_count and trained == len(times):
        trained -= 1
    rows = split.count if trained == len(times) else before[trained]
    wanted = np.linspace(max(rows / 3, FEWEST_ROWS), rows, folds + 1)[:-1]
    firsts = np.unique(np.searchsorted(before, wanted))
    firsts = firsts[firsts < trained]
    if len(firsts) < 2:
        raise InputError("design.too_few_times")
    edges = np.append(times[firsts], times[trained] if trained < len(times) else np.inf)
    return replace(
        split, kind="time", test_block=len(edges), edges=edges, is_series=len(times) == split.count
    )


def _train_level(name: str, counts: pd.Series) -> str:
    levels = counts.index.tolist()
    named = [level for level in levels if TRAIN_WORDS.fullmatch(level)]
    if len(levels) == 2 and not named:
        answer = _NO if TEST_WORDS.search(name) else _YES if TRAIN_WORDS.search(name) else None
        named = [level for level in levels if answer and answer.fullmatch(level)] or [counts.idxmax()]
    if len(named) != 1:
        raise InputError("design.not_a_split", name=name, levels=levels)
    return named[0]


def times_of(column: pd.Series) -> np.ndarray:
    if column.dtype.kind not in "fM":
        raise InputError("design.not_a_time", name=str(column.name))
    return days_of(column) if column.dtype.kind == "M" else column.to_numpy()


def _starts(counts: "tuple[int, ...] | list[int]") -> np.ndarray:
    return np.cumsum([0, *counts])
