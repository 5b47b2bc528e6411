"""The folds of a table: how often they are drawn again, and what a series is measured against."""

from functools import partial

import numpy as np
import pandas as pd

from regression_core.design.design import Design
from regression_core.design.rows import TableRows
from regression_core.design.source import Source
from regression_core.design.split import NOT_USED
from regression_core.families.choice import AnyFamily
from regression_core.models.training import usable_folds
from regression_core.models.validation import Fold
from regression_core.progress import StepProgress

MOST_REPEATS = 20
ROWS_HELD_OUT = 20_000  # over all repeats. Past this, the luck of the folds no longer shows.
# Terms × the smaller of rows and terms is about what one fit costs. This bounds it over all repeats.
MOST_WORK = 2_000_000
READINGS_OF_ROWS = 8  # A logistic fit also reads its cells again and again, which costs this much each.


def count_repeats(design: Design, rereads_rows: bool = False) -> int:
    """It follows from the table's shape and never from the clock, so that a result can be reproduced."""
    split = design.split
    if split.kind == "time" or split.test_block >= split.units:
        return 1  # There is only one way to draw these folds.
    work = design.width * min(design.width, split.count)
    if rereads_rows:
        work += READINGS_OF_ROWS * design.width * split.count
    by_shape = min(-(-ROWS_HELD_OUT // split.count), MOST_WORK // work, MOST_REPEATS)
    return design.settings.repeats or max(by_shape, 1)


def draw_folds(
    source: Source, design: Design, first: AnyFamily, on_share: StepProgress
) -> list[Fold[AnyFamily]]:
    """Each repeat deals the same training rows into other blocks, and summarises them again."""
    split, repeats, folds = design.split, count_repeats(design, first.traits.rereads_rows), []
    for repeat in range(repeats):
        on_share(repeat / repeats)
        rows = TableRows(source, design, split.block_count, partial(split.redrawn, repeat))
        family = first.redealt(rows) if repeat else first
        times = split.times(with_test_rows=False) * np.sign(family.linear.blocks.counts)
        folds += usable_folds(family, times, repeat, forward=split.kind == "time")
    return folds


def last_value_errors(source: Source, design: Design, folds: list[Fold[AnyFamily]]) -> np.ndarray:
    """For each fold of a series, the error of repeating the last value in its training rows."""
    split = design.split

    def latest(frame: pd.DataFrame, partition: int) -> pd.DataFrame:
        placement = split.place(frame, partition)
        rows = {
            "block": placement.block,
            "time": split.times_in(frame, placement),
            "value": frame[design.target].to_numpy(),
        }
        return pd.DataFrame(rows).sort_values("time").drop_duplicates("block", keep="last")

    lasts = pd.concat(source.map(latest, split.rule.columns)).sort_values("time")
    lasts, errors = lasts[lasts["block"] != NOT_USED], []
    for fold in folds:
        last = lasts["value"][lasts["block"] < fold.held_out].iloc[-1]
        errors.append(
            fold.family.linear.error_of_constant(
                fold.held_out, np.log(last) if design.settings.log_target else last
            )
        )
    return np.array(errors)
