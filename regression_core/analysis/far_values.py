"""Cells so far beyond the rest of their column that they sway the fit. They are named, and never removed."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from regression_core.analysis.study import Study
from regression_core.design.split import NOT_USED, Split
from regression_core.reading.codes import add_ends, ends_of, gaps_at

MOST_COLUMNS_EXAMINED = 20
MOST_FAR_VALUES = 3  # at one end of one column
SWAYING_SHARE = 0.3  # of the column's whole sum of squares


@dataclass(frozen=True)
class FarValues:
    column: str
    values: list[float]
    rows: list[int]  # the first few that have them, by their number from 1
    edge: float  # the nearest of the column's other values


def far_values(study: Study) -> list[FarValues]:
    """Each is judged from its own column. A row's residual plays no part."""
    names, mean, deviation = _amounts(study)
    is_logged = np.isin(names, study.design.logged)
    with np.errstate(all="ignore"):
        spans = study.source.spans(names).T
        low, high = np.abs(np.where(is_logged, np.log(spans), spans) - mean)
        # This quick test passes every column that could have one, and few others.
        share = np.nan_to_num(np.maximum(low, high) ** 2 / (study.final_rows * deviation**2), nan=np.inf)
        is_likely = (
            (deviation > 0)
            & (share > SWAYING_SHARE / 5)
            & ~(np.maximum(low, high) < 2 * np.minimum(low, high))
        )
    likely = [j for j in np.argsort(-share, kind="stable").tolist() if is_likely[j]][:MOST_COLUMNS_EXAMINED]
    if not likely:
        return []
    split, chosen, found = study.design.split, [names[j] for j in likely], []
    parts = list(study.source.map(partial(_ends, split, chosen), [*chosen, *split.rule.columns]))
    for j, in_parts in zip(likely, zip(*parts, strict=True), strict=True):
        ends, rows = add_ends([ends for ends, _ in in_parts]), pd.concat([rows for _, rows in in_parts])
        scaled = ends.set_axis(np.log(ends.index)) if is_logged[j] else ends
        for order in (slice(None), slice(None, None, -1)):
            for gap in gaps_at(scaled.iloc[order], MOST_FAR_VALUES):
                squares = gap.rows * np.square(gap.values - mean[j]).mean()
                is_few = gap.rows <= max(MOST_FAR_VALUES, 0.01 * study.final_rows) and gap.spread > 0
                if (
                    is_few
                    and gap.width > 2 * gap.spread
                    and squares > SWAYING_SHARE * study.final_rows * deviation[j] ** 2
                ):
                    *values, edge = ends.index[order][: len(gap.values) + 1].tolist()
                    found.append(
                        FarValues(names[j], values, rows.index[rows.isin(values)].tolist()[:5], edge)
                    )
                    break
    return found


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
    """Each column's ends, and the first row that has each of those values."""
    placement = split.place(frame, partition)
    used, found = placement.block != NOT_USED, []
    for name in names:
        values = pd.Series(frame[name].to_numpy()[used], placement.number[used])
        ends = ends_of(values.to_numpy())
        found.append((ends, values[values.isin(ends.index)].drop_duplicates()))
    return found
