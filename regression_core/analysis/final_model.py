"""Takes from a study all that its final model needs in order to stand alone."""

from dataclasses import asdict, replace
from functools import partial

import numpy as np
import pandas as pd

from regression_core.analysis.held_out import held_out
from regression_core.analysis.model import LEVELS, ExactInterval, Model, ReadingHabits
from regression_core.analysis.study import Study
from regression_core.design.design import Design
from regression_core.design.rows import encode
from regression_core.models.least_squares import Inference
from regression_core.models.path import Fit


def final_model(study: Study, training_fit: Fit, fit: Fit) -> Model:
    design, source, training = study.design, study.source, study.final_training
    preparation, options = training.preparation, source.options
    job = partial(_extremes, design, study.final_times)
    extremes = np.fmax.reduce(list(source.map(job, design.columns)))
    codes = {name: codes for name, codes in source.detected.missing_codes.items() if name in study.features}
    return Model(
        target=study.target,
        log_target=study.settings.log_target,
        kind=study.settings.model,
        lambda_=fit.lambda_,
        l1_ratio=study.path.l1_ratio,
        rows=study.final_rows,
        data_digest=source.digest(),
        settings=asdict(replace(study.settings, lambda_=fit.lambda_)),
        reading=ReadingHabits(
            source.detected.day_first,
            options.missing,
            options.keep_markers,
            options.keep_codes,
            options.keep_spellings,
            codes,
        ),
        kinds={name: study.roles.kinds[name] for name in study.features},
        encoder=design.encoder,
        term_of=preparation.term_of,
        fill=preparation.fill,
        lowest=-extremes[0],
        highest=extremes[1],
        columns=preparation.named_after,
        centre=training.moments.mean,
        coef=fit.coef.copy(),
        intercept=fit.intercept,
        interval=_interval(study, training_fit, fit),
    )


def _interval(study: Study, training_fit: Fit, fit: Fit) -> ExactInterval | np.ndarray:
    if isinstance(fit, Inference) and fit.residual_df > 0:
        base_leverage = 1 / fit.rows if fit.has_intercept else 0.0
        return ExactInterval(fit.residual_variance, fit.residual_df, base_leverage, fit.covariance_root)
    misses = held_out(study, training_fit)
    return np.array([misses.half_width(level / 100) for level in LEVELS])


def _extremes(design: Design, times: np.ndarray, frame: pd.DataFrame, partition: int) -> np.ndarray:
    """Each value column's negated minimum and its maximum, so that one `fmax` merges both."""
    extremes = np.full((2, design.encoder.width), np.nan)
    for rows in encode(design, frame, partition, times=times):
        values = rows.encoded[:, : design.encoder.width]
        extremes = np.fmax(extremes, [-values.min(axis=0), values.max(axis=0)])
    return extremes
