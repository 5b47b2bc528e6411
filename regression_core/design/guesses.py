"""First guesses at the columns that keep the books, and should not be features."""

import re
from typing import Literal

import numpy as np
import pandas as pd

from regression_core.design.columns import Kind, kinds_of, levels_of, numbers_of
from regression_core.design.planning import TEST_WORDS, TRAIN_WORDS

Reason = Literal[
    "row_name", "row_number", "identifier", "serial_number", "label", "many_levels", "constant", "split_flag",
    "other_target", "adds_up", "factor", "function", "separates",
]  # fmt: skip

_IDENTIFIER = re.compile(
    r"(?i:(.*[ _.-])?(id|uid|uuid))|.*[a-z](Id|ID)|.*[^\x00-\x7f](?i:id)|.*(编号|序号|学号|工号|单号|证号)"
)
_COUNTER = re.compile(r"(.*[ _.-])?(no\.?|nr|index|idx|key|code|obs|row|case|#)|.*(代码|编码)", re.I)
TIME_NAME = re.compile(
    r"t|time|trend|year|yr|month|week|day|period|age|时间|年份?|年度|月份?|期数?|天数", re.I
)
_SPLIT = re.compile(r"(is[ _]?)?(train(ing)?|test|holdout)([ _]?(set|flag))?|split|训练集|测试集", re.I)
_NUMBERED_TARGET = re.compile(r"y[ _]?\d+", re.I)
_UNNAMED = re.compile(r"V1|Unnamed: 0")

MOST_CLASSES = 5
DISTINCT_SHARE = 0.98  # Numbers that count rows are all distinct, but for a few copied rows.
ROOM_FOR_GAPS = 1.25


def reasons_to_exclude(rows: pd.DataFrame, target: str, table_length: int) -> dict[str, Reason]:
    """Why some columns should not be features. `rows` are training rows, indexed by their number."""
    reasons = bookkeeping(rows, rows.columns, table_length)
    kinds = kinds_of(rows)
    if _NUMBERED_TARGET.fullmatch(target):
        reasons |= dict.fromkeys(filter(_NUMBERED_TARGET.fullmatch, kinds), "other_target")
    reasons.pop(target, None)
    return reasons


def bookkeeping(rows: pd.DataFrame, all_names: pd.Index, table_length: int) -> dict[str, Reason]:
    kinds: dict[str, Kind] = kinds_of(rows)
    numeric = [name for name, kind in kinds.items() if kind == "number"]
    values = numbers_of(rows, numeric)
    lowest, highest = np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf)
    reasons: dict[str, Reason] = {numeric[j]: "constant" for j in np.flatnonzero(~(lowest < highest))}
    whole = ~(np.abs(values[:200] - np.round(values[:200].clip(-1e300, 1e300))) > 0).any(axis=0)
    for j in np.flatnonzero(whole & (lowest < highest)):
        if reason := _of_whole_numbers(numeric[j], values[:, j], rows.index.to_numpy(), table_length):
            reasons[numeric[j]] = reason
    for name, kind in kinds.items():
        if kind == "text" and (reason := _of_text(name, rows[name])):
            reasons[name] = reason
        elif kind == "date" and rows[name].nunique() < 2:
            reasons[name] = "constant"
    first = all_names[0]
    if first in kinds and _UNNAMED.fullmatch(first) and not (len(all_names) > 1 and all_names[1] == "V2"):
        is_measure = kinds[first] == "number" and not whole[0] and first == numeric[0]
        if not is_measure and rows[first].nunique() > len(rows) / 2:
            reasons.setdefault(first, "row_name")
    return reasons


def _of_whole_numbers(name: str, values: np.ndarray, numbers: np.ndarray, table_length: int) -> Reason | None:
    if _IDENTIFIER.fullmatch(name):
        return "identifier"
    if _SPLIT.fullmatch(name) and len(pd.unique(values)) <= 3:
        return "split_flag"
    if TIME_NAME.fullmatch(name) or any(
        len(pd.unique(some)) < DISTINCT_SHARE * len(some) for some in (values[:200], values)
    ):
        return None
    counts_rows = np.ptp(values - numbers) == 0 and abs(values[0] - numbers[0]) <= 1
    # Sorting or filtering a table leaves its row numbers out of order, or with gaps.
    once_counted_rows = (
        len(values) >= 30 and values.min() >= 0 and values.max() <= ROOM_FOR_GAPS * table_length
    )
    if counts_rows or once_counted_rows:
        return "row_number"
    return "serial_number" if _COUNTER.fullmatch(name) else None


def _of_text(name: str, column: pd.Series) -> Reason | None:
    codes, levels = levels_of(column)
    present = np.unique(codes)
    if len(present) < 2:
        return "constant"
    present, filled = present[present >= 0], int((codes >= 0).sum())
    if len(present) <= 3:
        is_side = [TRAIN_WORDS.fullmatch(level) or TEST_WORDS.match(level) for level in levels[present]]
        if _SPLIT.fullmatch(name) or (all(is_side) and any(map(TRAIN_WORDS.fullmatch, levels[present]))):
            return "split_flag"
    if len(present) > 2 and len(present) > filled * (0.5 if len(present) > 10 else 0.85):
        return "identifier" if _IDENTIFIER.fullmatch(name) else "label"
    return None
