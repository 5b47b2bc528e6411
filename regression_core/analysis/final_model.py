"""From a result to its final model."""

from dataclasses import asdict, replace
from functools import partial

import numpy as np
import pandas as pd

from regression_core.analysis.held_out import held_out
from regression_core.analysis.model import LEVELS, ExactInterval, Model, ReadingHabits
from regression_core.analysis.result import Result, preparation_of
from regression_core.design.design import Design
from regression_core.models.least_squares import Inference


def final_model(result: Result) -> Model:
    analysis, fit = result.analysis, result.final
    design, source, training = analysis.design, analysis.source, analysis.final_training
    preparation, options = preparation_of(training), source.options
    job = partial(_extremes, design, analysis.final_blocks)
    extremes = np.fmax.reduce(list(source.map(job, design.columns)))
    codes = {
        name: codes for name, codes in source.detected.missing_codes.items() if name in analysis.features
    }
    return Model(
        target=analysis.target,
        log_target=analysis.settings.log_target,
        kind=analysis.settings.model,
        lambda_=result.lambda_,
        l1_ratio=analysis.path.l1_ratio,
        rows=analysis.final_rows,
        data_digest=source.digest(),
        settings=asdict(replace(analysis.settings, lambda_=result.lambda_)),
        reading=ReadingHabits(
            source.detected.day_first,
            options.missing,
            options.keep_markers,
            options.keep_codes,
            options.keep_spellings,
            codes,
        ),
        kinds={name: analysis.roles.kinds[name] for name in analysis.features},
        encoder=design.encoder,
        term_of=preparation.term_of,
        fill=preparation.fill,
        lowest=-extremes[0],
        highest=extremes[1],
        columns=preparation.columns,
        centre=training.problem.mean,
        coef=fit.coef,
        intercept=fit.intercept,
        interval=_interval(result),
    )


def _interval(result: Result) -> ExactInterval | np.ndarray:
    fit = result.final
    if isinstance(fit, Inference) and fit.residual_df > 0:
        return ExactInterval(
            fit.residual_variance, fit.residual_df, fit.has_intercept / fit.rows, fit.covariance_root
        )
    misses = held_out(result)
    return np.array([misses.half_width(level / 100) for level in LEVELS])


def _extremes(design: Design, blocks: np.ndarray, frame: pd.DataFrame, partition: int) -> np.ndarray:
    """(2, value columns): the negated minimum and the maximum, so that one `fmax` merges both."""
    extremes = np.full((2, design.encoder.width), np.nan)
    for rows in design.slices(frame, partition, blocks=blocks):
        values = rows.encoded[:, : design.encoder.width]
        extremes = np.fmax(extremes, [-values.min(axis=0), values.max(axis=0)])
    return extremes
