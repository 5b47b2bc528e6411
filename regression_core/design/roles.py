"""The first step from a table to numbers: what each column is for, and where each row belongs."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from regression_core.design.columns import Kind, kinds_of, require_columns
from regression_core.design.guesses import Reason, guess_target, reasons_to_exclude
from regression_core.design.settings import Settings
from regression_core.design.source import Source
from regression_core.design.split import Split, plan_split
from regression_core.errors import InputError

MOST_ROWS_JUDGED = 5000


@dataclass(frozen=True)
class Roles:
    """What each column is for. It is settled before anything that could refuse the features."""

    target: str
    kinds: dict[str, Kind]
    features: list[str]
    reasons: dict[str, Reason]  # why a column starts excluded, whether or not it was put back
    split: Split
    judged: pd.DataFrame  # the first training rows, indexed by their number


def assign_roles(source: Source, settings: Settings) -> Roles:
    kinds = kinds_of(source.head)
    require_columns(settings.columns_named(), list(kinds))
    target = settings.target or guess_target(source.head.iloc[:MOST_ROWS_JUDGED])
    for name, key in ((target, "design.target_not_numeric"), (settings.weights, "design.bad_weights")):
        if name is not None and kinds[name] != "number":
            raise InputError(key, name=name, examples=source.head[name].dropna().astype(str)[:3].tolist())
    if target in (settings.weights, settings.split_key):
        raise InputError("design.target_used_twice", name=target)
    split = plan_split(source, settings, target)
    judged = _first_training_rows(source, split)
    reasons = reasons_to_exclude(judged, target, int(split.row_starts[-1]))
    if len(judged) == MOST_ROWS_JUDGED:
        for name in _varying(source, split, [name for name in reasons if reasons[name] == "constant"]):
            del reasons[name]

    free = kinds.keys() - {target, settings.weights, settings.split_column, settings.group_column}
    for last_resort in ("adds_up", "row_number", "row_name"):
        if free <= reasons.keys():  # A doubtful column is better than none at all.
            reasons = {
                name: why for name, why in reasons.items() if why != last_resort or kinds[name] == "text"
            }
    wanted = free - reasons.keys() if settings.features is None else set(settings.features)
    chosen = (wanted | set(settings.include)) - {target, *settings.exclude}
    return Roles(target, kinds, [name for name in kinds if name in chosen], reasons, split, judged)


def _first_training_rows(source: Source, split: Split) -> pd.DataFrame:
    def first(frame: pd.DataFrame, partition: int) -> pd.DataFrame:
        placement = split.place(frame, partition)
        chosen = np.flatnonzero(split.is_training(placement))[:MOST_ROWS_JUDGED]
        return frame.iloc[chosen].set_axis(placement.number[chosen])

    parts: list[pd.DataFrame] = []
    for partition in range(source.partitions):
        parts += source.map(first, list(source.head.columns), only=partition)
        if sum(map(len, parts)) >= MOST_ROWS_JUDGED:
            break
    if len(parts) == 1:
        return parts[0]
    text = [name for name, kind in kinds_of(source.head).items() if kind == "text"]
    return pd.concat(parts).iloc[:MOST_ROWS_JUDGED].astype(dict.fromkeys(text, "category"))


def _varying(source: Source, split: Split, names: list[str]) -> list[str]:
    """Those of the columns that, though constant at first, vary in later training rows."""

    def few_values(frame: pd.DataFrame, partition: int) -> list[set]:
        rows = frame.loc[split.is_training(split.place(frame, partition)), names]
        # A blank is a level of its own among text, but among numbers it is filled and adds no variation.
        kept = [
            column.astype(object).fillna("") if column.dtype.kind == "O" else column
            for _, column in rows.items()
        ]
        return [set(column.dropna().unique()[:2]) for column in kept]

    parts = source.map(few_values, [*names, *split.rule.columns]) if names else [[]]
    return [name for name, *found in zip(names, *parts, strict=True) if len(set().union(*found)) > 1]
