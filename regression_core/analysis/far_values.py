"""Cells so far beyond the rest of their column that they sway the fit. They are named, and never removed."""

from dataclasses import dataclass
from functools import partial
from itertools import product

import numpy as np
import pandas as pd

from regression_core.analysis.study import Study
from regression_core.design.split import NOT_USED, Split
from regression_core.reading.codes import add_ends, ends_of

MOST_COLUMNS_EXAMINED = 20
MOST_FAR_VALUES = 5  # at one end of one column
MOST_ROWS_NAMED = 5
FEWEST_OTHERS = 10
SWAYING_SHARE = 0.25  # of the column's whole sum of squares


@dataclass(frozen=True)
class FarValues:
    column: str
    values: list[float]
    rows: list[int]  # the first few that have them, by their number from 1
    edge: float  # the nearest of the column's other values


def far_values(study: Study) -> list[FarValues]:
    """Each is judged from its own column. A row's residual plays no part."""
    names, mean, deviation = _amounts(study)
    shift = np.isin(names, study.settings.log1p) & ~np.isin(names, study.design.logged)
    is_logged = np.isin(names, study.design.logged) | shift
    with np.errstate(all="ignore"):
        spans = study.source.spans(names).T
        reach = np.abs(np.where(is_logged, np.log(spans + shift), spans) - mean).max(axis=0)
        # This quick test passes every column that could have one, and few others.
        share = np.nan_to_num(reach**2 / (study.final_rows * deviation**2), nan=np.inf)
        is_likely = (deviation > 0) & (share > SWAYING_SHARE / 10) & ~(reach < 2.2 * deviation)
    likely = [j for j in np.argsort(-share, kind="stable").tolist() if is_likely[j]][:MOST_COLUMNS_EXAMINED]
    if not likely:
        return []
    split, chosen, found = study.design.split, [names[j] for j in likely], []
    parts = list(study.source.map(partial(_ends, split, chosen), [*chosen, *split.rule.columns]))
    for j, in_parts in zip(likely, zip(*parts, strict=True), strict=True):
        ends, rows = add_ends([ends for ends, _ in in_parts]), pd.concat([rows for _, rows in in_parts])
        levels, counts = ends.index.to_numpy(), ends.to_numpy()
        scaled = np.log(levels + shift[j]) if is_logged[j] else levels
        for beyond, edge in _beyond_gaps(scaled, counts, max(MOST_FAR_VALUES + 1, 0.1 * study.final_rows)):
            squares = counts[beyond] @ np.square(scaled[beyond] - mean[j])
            if squares > SWAYING_SHARE * study.final_rows * deviation[j] ** 2:
                numbers = rows.index[rows.isin(levels[beyond])].tolist()[:MOST_ROWS_NAMED]
                found.append(FarValues(names[j], levels[beyond].tolist(), numbers, float(levels[edge])))
    return found


def _beyond_gaps(levels: np.ndarray, counts: np.ndarray, most_rows: float) -> list[tuple[slice, int]]:
    """At each end, the few values further from the rest than twice its range, and their neighbour."""
    last = len(levels) - 1
    for low, high in sorted(product(range(MOST_FAR_VALUES + 1), repeat=2), key=sum, reverse=True):
        rest = slice(low, len(levels) - high)
        if low + high >= last or counts[rest].sum() < max(FEWEST_OTHERS, counts.sum() - most_rows):
            continue
        width = 2 * np.ptp(levels[rest])
        if (not low or levels[low] - levels[low - 1] > width) and (
            not high or levels[last - high + 1] - levels[last - high] > width
        ):
            sides = (slice(low), low), (slice(rest.stop, None), last - high)
            return [side for side, count in zip(sides, (low, high), strict=True) if count]
    return []


def _amounts(study: Study) -> tuple[list[str], np.ndarray, np.ndarray]:
    """The target and the features that are numbers, with their means and deviations as they are fitted."""
    encoder, training = study.design.encoder, study.final_training
    groups = (encoder.groups[index] for index in encoder.group_of(training.preparation.named_after).tolist())
    terms = {
        group[0].column: term for term, group in enumerate(groups) if len(group) == 1 and group[0].is_amount
    }
    moments, places = training.moments, list(terms.values())
    mean, deviation = (
        np.append(moments.mean[places], moments.target_mean),
        np.append(moments.deviation[places], moments.target_deviation),
    )
    return [*terms, study.target], mean, deviation


def _ends(
    split: Split, names: list[str], frame: pd.DataFrame, partition: int
) -> list[tuple[pd.Series, pd.Series]]:
    """Each column's ends, and the first rows that have each of those values."""
    placement = split.place(frame, partition)
    used, found = placement.block != NOT_USED, []
    for name in names:
        values = pd.Series(frame[name].to_numpy()[used], placement.number[used])
        ends = ends_of(values.to_numpy())
        at_ends = values[values.isin(ends.index)]
        found.append((ends, at_ends.groupby(at_ends).head(MOST_ROWS_NAMED)))
    return found
