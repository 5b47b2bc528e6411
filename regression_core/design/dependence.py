"""Rows that a random split would wrongly take for independent: a series in time, and copies of one row."""

import re
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from regression_core.design.columns import correlations, numbers_of
from regression_core.design.guesses import TIME_NAME
from regression_core.design.planning import keeping_together, plan_split
from regression_core.design.roles import Roles
from regression_core.design.split import Split, times_of
from regression_core.errors import InputError

FEWEST_ROWS_IN_SERIES = 8
MOST_FEATURES_JUDGED = 200
MOST_ROWS_COMPARED = 200_000  # In a taller table, a linear model gains next to nothing from a row's copies.
FEATURES_TRIED_FIRST = 8
YEAR_NAME = re.compile(r"(?i).*(year|yr|date|month|年|时间|日期).*|V1|Unnamed: 0")


def allowing_for_dependence(split: Split, roles: Roles, complete_in: tuple[str, ...]) -> Split:
    """A split that the user has chosen, if only by its `test_size`, stays as it is."""
    settings = split.settings
    if split.kind != "random" or settings.test_size is not None:
        return split
    originals = _originals(split, roles) if split.count <= MOST_ROWS_COMPARED else None
    if originals is not None:
        return keeping_together(roles.source, split, originals)
    has_room = split.count >= max(FEWEST_ROWS_IN_SERIES, 3 * len(settings.leave_out))
    if has_room and (order := _order_in_time(roles)):
        with suppress(InputError):
            in_time = plan_split(
                roles.source,
                replace(settings, test_size=0, **order),
                roles.target,
                complete_in,
                split.rule.is_yes_no,
            )
            # The first rows only suggested it. All rows must have a time of their own.
            if in_time.is_series and in_time.count == split.count:
                return replace(in_time, is_detected=True)
    return split


def _order_in_time(roles: Roles) -> dict:
    """The settings that put the rows of a series in order. There are none for any other table."""
    rows = roles.judged
    for name, kind in sorted(roles.kinds.items(), key=lambda pair: pair[0] in roles.reasons):
        if name == roles.target or not (kind == "date" or (kind == "number" and YEAR_NAME.fullmatch(name))):
            continue
        times = times_of(rows[name])
        has_blanks, times = np.isnan(times).any(), times[~np.isnan(times)]
        if kind == "number" and (times % 1).any():
            continue
        if kind == "number" and (times > 100_000).all():
            times = times // 100 + times % 100 / 12  # These are months, such as 202103.
        if len(times) < 0.9 * len(rows) or (
            kind == "number" and not ((times >= 1000) & (times <= 2200)).all()
        ):
            continue
        steps, gaps = np.diff(times), np.diff(np.sort(times))
        is_in_order = (steps >= 0).all() or (steps <= 0).all()
        # Dates of birth or of sale can all differ too, but are neither in order nor evenly spaced.
        if (gaps > 0).all() and (is_in_order or np.isclose(gaps, np.median(gaps), rtol=0.15).mean() > 0.6):
            return {"keep_order": True} if has_blanks and (steps > 0).all() else {"time_column": name}
        if not is_in_order and (gaps == 0).mean() >= 0.5:
            return {}  # Times that come round again and again belong to several series, one after another.
    return {"keep_order": True} if _trends(roles) else {}


def _trends(roles: Roles) -> bool:
    """Whether the target and most features move with the row number."""
    features = roles.features[:MOST_FEATURES_JUDGED]
    names = [roles.target, *(name for name in features if roles.kinds[name] == "number")]
    for some in (names[:1], names):  # The target alone rules out nearly every table.
        ranks = pd.DataFrame(numbers_of(roles.judged, some)).rank()
        # A factor of an experiment moves with the rows too, but in a few long steps.
        is_varied = ranks.nunique().to_numpy() > min(len(ranks) / 2, 30)
        values = ranks.fillna(ranks.mean()).to_numpy()
        with_rows = np.abs(correlations(values, np.arange(len(values), dtype=float)))
        trends = is_varied & ((with_rows > 0.8) | (_with_previous(values) > 0.7))
        if not trends[0]:
            return False
    if 2 * trends[1:].sum() <= len(features):
        return False
    for name in (name for name, kind in roles.kinds.items() if kind == "text"):
        labels = pd.factorize(roles.judged[name])[0]
        if 2 <= labels.max() == np.count_nonzero(np.diff(labels)) < len(labels) / 3:
            return False  # The rows come in blocks, such as a firm's and then the next firm's.
    steps = np.diff(numbers_of(roles.judged, names), axis=0)
    is_sorted = trends & ((steps >= 0).all(axis=0) | (steps <= 0).all(axis=0))
    if not is_sorted.any() or any(
        TIME_NAME.fullmatch(name) and name.lower() != "age" for name in np.array(names)[is_sorted]
    ):
        return True
    # Sorting by one column gives the others a trend too, but they zigzag about it, where a series wanders.
    others = np.nan_to_num(steps[:, trends & ~is_sorted])
    # The powers of a sorted column are sorted too, but leave the target to zigzag.
    if not is_sorted[0] and _with_previous(np.nan_to_num(steps[:, :1]))[0] < -0.2:
        return False
    return len(features) > 2 and (
        2 * is_sorted.sum() > len(names) or np.median(_with_previous(others)) > -0.15
    )


def _with_previous(values: np.ndarray) -> np.ndarray:
    """Each column's correlation with its own previous row."""
    later, earlier = (part - part.mean(axis=0) for part in (values[1:], values[:-1]))
    spread = np.sqrt(np.square(later).sum(axis=0) * np.square(earlier).sum(axis=0))
    return (later * earlier).sum(axis=0) / np.where(spread > 0, spread, np.inf)


def _originals(split: Split, roles: Roles) -> np.ndarray | None:
    """For each usable row, a number that it shares with its copies. None if chance explains them."""
    for features in ([], roles.features[:FEATURES_TRIED_FIRST], roles.features):
        originals = pd.factorize(_hashes(split, roles, [roles.target, *features]))[0]
        if _surplus(originals) < max(3, 0.01 * len(originals)):
            return None
    shares = {name: _share_agreeing(roles.judged[name]) for name in roles.features}
    agreeing, target = _share_agreeing(pd.Series(originals)), roles.judged[roles.target]
    # Features that agree may settle a whole-number target, so only a measured one lessens the chance.
    is_measured = (target % 1).any() and target.nunique() >= 15
    chance = np.prod(list(shares.values())) * (_share_agreeing(target) if is_measured else 1)
    if agreeing <= 5 * chance or originals.max() < 4:
        return None
    # Correlated columns agree more often than that. But then many rows also differ in one column alone.
    for dropped in [] if is_measured else sorted(shares, key=shares.__getitem__)[:FEATURES_TRIED_FIRST]:
        others = [roles.target, *(name for name in roles.features if name != dropped)]
        if _surplus(_hashes(split, roles, others)) > 1.1 * _surplus(originals):
            return None
    return originals


def _hashes(split: Split, roles: Roles, names: list[str]) -> np.ndarray:
    def of(frame: pd.DataFrame, partition: int) -> np.ndarray:
        return pd.util.hash_pandas_object(frame[names], index=False).to_numpy()[split.rule.usable(frame)]

    return np.concatenate(list(roles.source.map(of, [*names, *split.rule.columns])))


def _surplus(keys: np.ndarray) -> int:
    return len(keys) - len(pd.unique(keys))


def _share_agreeing(values: pd.Series) -> float:
    """The share of pairs of rows that have the same value."""
    counts = values.value_counts(dropna=False).to_numpy(float)
    return float(counts @ (counts - 1) / (len(values) * (len(values) - 1)))
