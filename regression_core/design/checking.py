"""A guess from the first training rows is checked on all of them before it removes a column."""

from dataclasses import dataclass
from functools import partial
from operator import add

import numpy as np
import pandas as pd

from regression_core.design.guesses import DISTINCT_SHARE, ROOM_FOR_GAPS, Reason
from regression_core.design.leaks import Leak, holds
from regression_core.design.source import Source
from regression_core.design.split import Split
from regression_core.limits import MAX_TERMS

MOST_VALUES_COUNTED = 500_000  # In a taller table, only the values with certain hashes are counted.
MOST_LEVELS = MAX_TERMS // 2


@dataclass(frozen=True)
class _Seen:
    """What some rows of one column show. Values are known by their hashes, so that any kind will do."""

    filled: int
    few: frozenset[int]  # the lowest few, which tell one value from two or from many
    counted: np.ndarray
    lowest: float
    highest: float

    def __add__(self, other: _Seen) -> _Seen:
        few, counted = frozenset(sorted(self.few | other.few)[:4]), np.union1d(self.counted, other.counted)
        ends = min(self.lowest, other.lowest), max(self.highest, other.highest)
        return _Seen(self.filled + other.filled, few, counted, *ends)


def checked(
    source: Source, split: Split, reasons: dict[str, Reason], leaks: list[Leak]
) -> tuple[dict[str, Reason], list[Leak]]:
    """The reasons and the leaks that all training rows bear out."""
    names, thinning = (
        [name for name in reasons if reasons[name] not in ("identifier", "other_target")],
        split.count // MOST_VALUES_COUNTED + 1,
    )
    if not (names or leaks):
        return reasons, leaks
    needed = [*names, *(name for leak in leaks for name in leak.columns), *split.rule.columns]
    job = partial(_look, split, names, leaks, thinning)
    found = source.reduce(job, lambda left, right: list(map(add, left, right, strict=True)), needed)
    reasons = dict(reasons)
    for name, seen in zip(names, found, strict=False):
        distinct, is_text = len(seen.counted) * thinning, source.kinds[name] == "text"
        is_unique = distinct >= DISTINCT_SHARE * seen.filled
        is_true = {
            "constant": len(seen.few) < 2,
            "split_flag": len(seen.few) <= 3,
            "serial_number": is_unique,
            "row_number": is_unique
            and 0 <= seen.lowest <= seen.highest <= ROOM_FOR_GAPS * split.row_starts[-1],
        }.get(reasons[name], 2 * distinct > seen.filled)
        if not is_true and is_text and distinct > MOST_LEVELS:
            reasons[name] = "many_levels"
        elif not is_true:
            del reasons[name]
    return reasons, [leak for leak, failures in zip(leaks, found[len(names) :], strict=True) if not failures]


def _look(
    split: Split, names: list[str], leaks: list[Leak], thinning: int, frame: pd.DataFrame, partition: int
) -> list:
    needed = list(
        dict.fromkeys([*names, split.rule.target, *(name for leak in leaks for name in leak.columns)])
    )
    rows, found = frame.loc[split.is_training(split.place(frame, partition)), needed], list[_Seen | int]()
    for name in names:
        # A blank is a level of its own among text, but among numbers it is filled and adds no variation.
        values = rows[name] if rows[name].dtype.kind == "O" else rows[name].dropna()
        hashes = np.unique(pd.util.hash_pandas_object(values, index=False).to_numpy())
        numbers = values.to_numpy() if values.dtype.kind == "f" else np.zeros(0)
        ends = numbers.min(initial=np.inf), numbers.max(initial=-np.inf)
        found.append(
            _Seen(int(values.count()), frozenset(hashes[:4].tolist()), hashes[hashes % thinning == 0], *ends)
        )
    return found + [int(not holds(leak, rows, split.rule.target)) for leak in leaks]
