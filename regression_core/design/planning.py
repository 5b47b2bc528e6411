"""Choosing a table's split from its settings and from a count of its rows."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from regression_core.design.columns import add_counts, count_levels
from regression_core.design.settings import Settings
from regression_core.design.shuffle import shuffled_ranks
from regression_core.design.source import Source
from regression_core.design.split import Rule, Split, times_of
from regression_core.design.strata import Strata
from regression_core.errors import InputError
from regression_core.limits import FEWEST_ROWS

FEWEST_ROWS_FOR_TEST = 50
DEFAULT_TEST_SIZE = 0.2
DEFAULT_FOLDS = 10

TRAIN_WORDS = re.compile(r"train(ing)?([ _]?set)?|训练(集|组|样本)?|建模(集|组)?", re.IGNORECASE)
TEST_WORDS = re.compile(r"test|val(id|idation)?(?![a-z])|hold[ _-]?out|测试|验证|检验", re.IGNORECASE)
_YES = re.compile(r"t|true|y|yes|1|是", re.IGNORECASE)
_NO = re.compile(r"f|false|n|no|0|否", re.IGNORECASE)


def plan_split(
    source: Source,
    settings: Settings,
    target: str,
    complete_in: tuple[str, ...] = (),
    is_yes_no: bool = False,
) -> Split:
    key, by_time = settings.split_key, settings.time_column is not None
    rule = Rule(target, settings.weights, (*filter(None, [key]), *complete_in), is_yes_no)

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
    folds = settings.folds or (count if is_small and not is_yes_no else DEFAULT_FOLDS)

    if settings.split_column is not None:
        level = _train_level(settings.split_column, add_counts(keys))
        starts = _starts([part.get(level, 0) for part in keys])
        if starts[-1] < FEWEST_ROWS:
            raise InputError("fit.too_few_rows", count=int(starts[-1]), fewest=FEWEST_ROWS)
        folds = min(folds, int(starts[-1]))
        split = replace(split, kind="column", test_block=folds, train_level=level, train_starts=starts)
        return _stratified(source, split) if is_yes_no else split
    if settings.group_column is not None:
        sizes = add_counts(keys)
        events = _events_by_group(source, split).reindex(sizes.index, fill_value=0) if is_yes_no else None
        return _by_group(split, sizes, events, test_count, folds)
    if by_time or settings.keep_order:
        return _by_time(split, add_counts(keys) if by_time else pd.Series(np.ones(count)), test_count, folds)
    split = replace(split, test_block=min(folds, count - test_count), test_count=test_count)
    return _stratified(source, split) if is_yes_no else split


def keeping_together(source: Source, split: Split, originals: np.ndarray) -> Split:
    """A random split in which rows with the same number in `originals` are never parted."""
    rule, events = split.rule, None
    if rule.is_yes_no:
        parts = source.map(lambda frame, _: frame[rule.target].to_numpy()[rule.usable(frame)], rule.columns)
        events = pd.Series(np.bincount(originals, np.concatenate(list(parts))))
    grouped = _by_group(split, pd.Series(np.bincount(originals)), events, 0, split.test_block)
    return replace(grouped, kind="random", originals=originals, strata=None)


def _stratified(source: Source, split: Split) -> Split:
    def census(frame: pd.DataFrame, partition: int) -> tuple[np.ndarray, list[float]]:
        values = frame[split.rule.target].to_numpy()[split.rule.usable(frame) & split.marks_training(frame)]
        return np.bincount(values.astype(int), minlength=2), values[:1].tolist()

    counts, firsts = zip(*source.map(census, split.rule.columns), strict=True)
    strata = Strata.of(np.array(counts), next(filter(None, firsts))[0], split.test_count)
    trained = tuple(strata.trained.tolist())
    # By default, every fold has a row of the rarer outcome.
    folds = split.test_block if split.settings.folds else min(split.test_block, max(trained[0], 2))
    return replace(split, strata=strata, trained_by_stratum=trained, test_block=folds)


def _events_by_group(source: Source, split: Split) -> pd.Series:
    def count(frame: pd.DataFrame, partition: int) -> pd.Series:
        is_event = split.rule.usable(frame) & (frame[split.rule.target] == 1).to_numpy()
        return count_levels(frame[split.settings.group_column], is_event)

    return add_counts(list(source.map(count, split.rule.columns)))


def _by_group(split: Split, sizes: pd.Series, events: pd.Series | None, test_count: int, folds: int) -> Split:
    """The groups that have most of the rarer outcome are dealt first, and then the largest."""
    if len(sizes) < 2:
        raise InputError("design.too_few_groups", name=split.settings.group_column)
    unit = shuffled_ranks(np.arange(len(sizes)), len(sizes), split.settings.seed)
    order = unit.argsort()
    size = sizes.to_numpy()[order]
    tested = min(max(int((size.cumsum() - size / 2 <= test_count).sum()), test_count > 0), len(sizes) - 2)
    folds = min(folds, len(sizes) - tested)
    block = np.full(len(sizes), folds)
    rare, strata = np.zeros(len(sizes)), tuple[int, ...]()
    if events is not None:
        rare = (events if 2 * events.sum() <= sizes.sum() else sizes - events).to_numpy()[order]
        stratum = np.where(np.arange(len(sizes)) < tested, 2, rare == 0)
        unit[order[np.argsort(stratum, kind="stable")]] = np.arange(len(sizes))
        strata = tuple(np.bincount(stratum, minlength=2)[:2].tolist())
    in_turn = order[tested:][np.lexsort([-size[tested:], -rare[tested:]])]
    block[in_turn] = np.arange(len(in_turn)) % folds
    groups = pd.DataFrame({"block": block, "unit": unit}, sizes.index)
    return replace(split, kind="group", test_block=folds, groups=groups, trained_by_stratum=strata)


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


def _starts(counts: tuple[int, ...] | list[int]) -> np.ndarray:
    return np.cumsum([0, *counts])
