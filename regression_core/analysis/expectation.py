"""What to expect on new rows, in one sentence."""

import numpy as np

from regression_core.analysis.measures import measured
from regression_core.analysis.result import Result
from regression_core.locales import Message
from regression_core.locales.numbers import format_number, r_squared_text
from regression_core.models.validation import pooled

SCATTER = (0.1, 0.9)
FEWEST_ROWS_FOR_R_SQUARED = 3


def expectation(result: Result) -> Message:
    """Intervals for the true error cover it badly, so this gives the scatter and promises nothing."""
    analysis, traits = result.analysis, result.analysis.traits

    def scatter_of(measure: str) -> list[float]:
        found = measured(analysis, result.validation, measure)
        return np.sort(found.convert(np.quantile(found.by_fold, SCATTER), "cv")).tolist()

    is_small = analysis.train_rows < FEWEST_ROWS_FOR_R_SQUARED * analysis.fold_count
    low, high = scatter_of(traits.score)
    if analysis.design.split.is_series or is_small or not round(low, 2) < round(high, 2):
        low, high = scatter_of(traits.typical)
        scatter = Message("explore.rows_scatter", low=format_number(low, 3), high=format_number(high, 3))
    else:
        scatter = Message("explore.splits_scatter", low=r_squared_text(low, 2), high=r_squared_text(high, 2))
    miss = format_number(result.measure(traits.typical).test, 3)
    if analysis.last_value_errors is not None:
        # Any trend gives a series a high R², so its error is set against the last known value's instead.
        last = float(pooled(analysis.validation, analysis.last_value_errors)[0]) ** 0.5
        return Message("explore.expected_of_series", miss=miss, last=format_number(last, 3), scatter=scatter)
    if np.isnan(result.measure(traits.score).test):
        return Message("chance.expected_without_auc", miss=miss, scatter=scatter)
    return Message(
        "explore.expected_allowing" if result.rule else "explore.expected",
        score=r_squared_text(result.measure(traits.score).test, 2),
        miss=miss,
        scatter=scatter,
    )
