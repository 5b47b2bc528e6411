"""First guesses: which column is the target, and which columns should not be features."""

import re
from collections import Counter
from typing import Literal

import numpy as np
import pandas as pd

from regression_core.design.columns import Kind, kinds_of, levels_of, numbers_of
from regression_core.design.split import TEST_WORDS, TRAIN_WORDS
from regression_core.errors import InputError

Reason = Literal[
    "row_name", "row_number", "identifier", "label", "constant", "split_flag", "other_target", "adds_up"
]

# In order of preference.
_TARGET_NAMES = [
    re.compile(r"y|target|response|outcome|dependent|因变量|被解释变量|目标(值|变量)?|响应(值|变量)?", re.I),
    re.compile(r"y[ _]?1|label", re.I),
    re.compile(r"(sale|house)?[ _]?price|salary|sales|房价|价格|总价|售价|销量|销售额|财政收入", re.I),
]
_IDENTIFIER = re.compile(
    r"(?i:(.*[ _.-])?(id|uid|uuid))|.*[a-z](Id|ID)|.*[^\x00-\x7f](?i:id)|.*(编号|序号|学号|工号|单号|证号)"
)
_COUNTER = re.compile(r"(.*[ _.-])?(no\.?|nr|index|idx|key|code|obs|row|case|#)|.*(代码|编码)", re.I)
_TIME = re.compile(r"t|time|trend|year|yr|month|week|day|period|age|时间|年份?|年度|月份?|期数?|天数", re.I)
_SPLIT = re.compile(r"(is[ _]?)?(train(ing)?|test|holdout)([ _]?(set|flag))?|split|训练集|测试集", re.I)
_NUMBERED_TARGET = re.compile(r"y[ _]?\d+", re.I)
_UNNAMED = re.compile(r"V1|Unnamed: 0")

MOST_CLASSES = 5
MOST_COLUMNS_SUMMED = 300


def guess_target(head: pd.DataFrame) -> str:
    """Takes one named like a target, or the odd one out beside a numbered series, or the last that suits."""
    numeric = [name for name, kind in kinds_of(head).items() if kind == "number"]
    if not numeric:
        raise InputError("design.no_numeric_column")
    for pattern in _TARGET_NAMES:
        for name in filter(pattern.fullmatch, numeric):
            if head[name].nunique() > 1:
                return name
    stems = [re.sub(r"[\d.]+", "", name) for name in numeric]
    series, length = Counter(stems).most_common(1)[0]
    odd = [name for name, stem in zip(numeric, stems, strict=True) if stem != series and length >= 3]
    candidates = [*numeric, *(odd if len(odd) <= 2 and length > 2 * len(odd) else [])][::-1][:200]
    unfit = _bookkeeping(head[list(dict.fromkeys(candidates))], head.columns, len(head))
    candidates = [name for name in candidates if name not in unfit and not _TIME.fullmatch(name)]
    for fewest in (MOST_CLASSES + 1, 2):
        for name in candidates:
            if head[name].nunique() >= fewest:
                return name
    return numeric[-1]


def reasons_to_exclude(rows: pd.DataFrame, target: str, table_length: int) -> dict[str, Reason]:
    """Why some columns should not be features. `rows` are training rows, indexed by their number."""
    reasons = _bookkeeping(rows, rows.columns, table_length)
    kinds = kinds_of(rows)
    if _NUMBERED_TARGET.fullmatch(target):
        reasons |= dict.fromkeys(filter(_NUMBERED_TARGET.fullmatch, kinds), "other_target")
    reasons.pop(target, None)
    numeric = [name for name, kind in kinds.items() if kind == "number" and name not in (*reasons, target)]
    if len(numeric) <= MOST_COLUMNS_SUMMED:
        reasons |= dict.fromkeys(_parts_of_total(rows, target, numeric), "adds_up")
    return reasons


def _bookkeeping(rows: pd.DataFrame, all_names: pd.Index, table_length: int) -> dict[str, Reason]:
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
    if _TIME.fullmatch(name) or len(pd.unique(values[:200])) < 0.98 * len(values[:200]):
        return None
    counts_rows = np.ptp(values - numbers) == 0 and abs(values[0] - numbers[0]) <= 1
    # Sorting or filtering a table leaves its row numbers out of order, or with gaps.
    once_counted_rows = len(values) >= 30 and values.min() >= 0 and values.max() <= 1.25 * table_length
    if counts_rows or once_counted_rows:
        return "row_number"
    return "identifier" if _COUNTER.fullmatch(name) else None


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


def _parts_of_total(rows: pd.DataFrame, target: str, names: list[str]) -> list[str]:
    """Columns that give the target when added or subtracted, to within its last printed digit."""
    values = numbers_of(rows.iloc[:: max(len(rows) // (3 * len(names) + 200), 1)], [*names, target])
    known = np.isfinite(values)
    candidates = np.flatnonzero(known[:, :-1].mean(axis=0) > 0.8)
    values = values[known[:, [*candidates, -1]].all(axis=1)]
    total, parts = values[:, -1], []
    if (
        len(total) < len(candidates) + 3
        or not 0 < np.ptp(total) < 1e100
        or (np.abs(values[:, candidates]) > 1e100).any()
    ):
        return []
    digit = next((10.0**-k for k in range(9) if np.allclose(total, total.round(k), 1e-14, 0)), 0)
    allowed = min(2.01 * digit, 1e-3 * total.std()) + 1e-9 * total.std()

    def signs_for(columns: np.ndarray) -> np.ndarray | None:
        """The least squares coefficients, if they give the total at all."""
        length = np.linalg.norm(values[:, columns], axis=0) + 1e-300
        coef = np.linalg.lstsq(values[:, columns] / length, total)[0] / length
        return coef if np.abs(values[:, columns] @ coef - total).max() <= 2 * allowed else None

    while len(candidates) and (coef := signs_for(candidates)) is not None:
        needed = candidates
        if np.abs(values[:, needed] @ coef.round() - total).max() > allowed and len(needed) <= 60:
            for column in candidates[::-1]:  # dependent columns share the credit: drop those not needed
                if len(needed) > 1 and (fewer := signs_for(needed[needed != column])) is not None:
                    needed, coef = needed[needed != column], fewer
        signs = coef.round()
        if np.abs(signs).max() != 1 or np.abs(values[:, needed] @ signs - total).max() > allowed:
            break
        parts += needed[signs != 0].tolist()
        candidates = np.setdiff1d(candidates, parts)
    return [names[j] for j in sorted(parts)]
