"""The first step from a table to numbers: what each column is for, and where each row belongs."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from regression_core.design.amendments import amended
from regression_core.design.checking import checked
from regression_core.design.columns import Kind, joined_rows, require_columns
from regression_core.design.guesses import Reason, reasons_to_exclude
from regression_core.design.leaks import Leak, find_leaks, find_recodings
from regression_core.design.outcome import AsIndicator, Outcome, find_outcome
from regression_core.design.planning import plan_split
from regression_core.design.settings import Settings
from regression_core.design.source import Source
from regression_core.design.split import Split
from regression_core.design.target import guess_target
from regression_core.errors import InputError
from regression_core.parallel import one_blas_thread

MOST_ROWS_JUDGED = 5000


@dataclass(frozen=True, eq=False)
class Roles:
    """What each column is for. It is settled before anything that could refuse the features."""

    source: Source  # the table, as amended for this target
    target: str
    kinds: dict[str, Kind]
    features: list[str]
    reasons: dict[str, Reason]  # why a column starts excluded, whether or not it was put back
    leaks: list[Leak]  # those that all training rows bear out, whether or not their columns are in use
    split: Split
    judged: pd.DataFrame  # the first training rows, indexed by their number
    outcome: Outcome | None  # for a yes/no target, which `source` then holds as 1 and 0

    @property
    def family(self) -> str:
        return "gaussian" if self.outcome is None else "binomial"


def assign_roles(source: Source, settings: Settings) -> Roles:
    kinds = source.kinds
    require_columns(settings.columns_named(), list(kinds))
    is_amount = settings.family == "gaussian" or settings.log_target
    target = settings.target or guess_target(
        _own_columns(source, source.head.iloc[:MOST_ROWS_JUDGED]), is_amount
    )
    if (name := settings.weights) is not None and kinds[name] != "number":
        raise InputError("design.bad_weights", name=name)
    if target in (settings.weights, settings.split_key):
        raise InputError("design.target_used_twice", name=target)
    source = amended(source, settings, target)
    if outcome := find_outcome(source, settings, target):
        source = source.amended(AsIndicator(target, outcome), [])
    split = plan_split(source, settings, target, is_yes_no=outcome is not None)
    judged = _first_training_rows(source, split)
    reasons = reasons_to_exclude(_own_columns(source, judged), target, int(split.row_starts[-1]))
    numeric = [
        name for name, kind in kinds.items() if kind == "number" and name != target and name not in reasons
    ]
    others = [name for name in kinds if name != target and name not in reasons]
    with one_blas_thread():  # These products are small, and more threads would only spin.
        leaks = find_recodings(judged, target, others) if outcome else find_leaks(judged, target, numeric)
    if len(judged) == MOST_ROWS_JUDGED:
        reasons, leaks = checked(source, split, reasons, leaks)
    reasons |= {name: leak.reason for leak in leaks for name in leak.excluded}

    free = kinds.keys() - {target, settings.weights, settings.split_column, settings.group_column}
    for last_resort in (("adds_up", "factor", "function", "separates"), ("row_number",), ("row_name",)):
        if free <= reasons.keys():  # A doubtful column is better than none at all.
            reasons = {
                name: why
                for name, why in reasons.items()
                if why not in last_resort or (kinds[name] == "text" and why != "separates")
            }
    wanted = free - reasons.keys() if settings.features is None else set(settings.features)
    chosen = (wanted | set(settings.include)) - {target, *settings.exclude}
    return Roles(
        source,
        target,
        kinds,
        [name for name in kinds if name in chosen],
        reasons,
        leaks,
        split,
        judged,
        outcome,
    )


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
    return joined_rows(parts).iloc[:MOST_ROWS_JUDGED]


def _own_columns(source: Source, frame: pd.DataFrame) -> pd.DataFrame:
    return frame if len(source.kinds) == frame.shape[1] else frame[list(source.kinds)]
