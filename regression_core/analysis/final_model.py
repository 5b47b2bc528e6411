"""Takes from a study all that its final model needs in order to stand alone."""

from dataclasses import asdict, replace
from functools import partial

import numpy as np
import pandas as pd

from regression_core.analysis.held_out import HeldOut, held_out
from regression_core.analysis.model import LEVELS, ExactInterval, Model
from regression_core.analysis.study import Study
from regression_core.design.design import Design
from regression_core.design.rows import encode
from regression_core.matrix import as_dense
from regression_core.models.least_squares import Inference
from regression_core.models.path import Fit
from regression_core.reading.recipe import ColumnRecipe, Recipe


def final_model(study: Study, training_fit: Fit, fit: Fit) -> Model:
    design, source, training = study.design, study.source, study.final_training
    preparation = training.preparation
    job = partial(_extremes, design, study.final_times)
    extremes = np.fmax.reduce(list(source.map(job, design.columns)))
    is_exact = isinstance(fit, Inference) and fit.residual_df > 0
    needs_misses = study.settings.log_target or (study.offers("intervals") and not is_exact)
    misses = held_out(study, training_fit) if needs_misses else None
    noise_at, noise = (
        ((), ()) if misses is None or is_exact else (tuple(part.tolist()) for part in misses.noise)
    )
    return Model(
        target=study.target,
        log_target=study.settings.log_target,
        kind=study.settings.model,
        lambda_=fit.lambda_,
        l1_ratio=study.path.l1_ratio,
        rows=study.final_rows,
        data_digest=source.digest(),
        settings=asdict(replace(study.settings, lambda_=fit.lambda_)),
        recipe=_recipe(study),
        encoder=design.encoder,
        term_of=preparation.term_of,
        fill=preparation.fill,
        lowest=-extremes[0],
        highest=extremes[1],
        named_after=preparation.named_after,
        centre=training.moments.mean,
        coef=fit.coef.copy(),
        intercept=fit.intercept,
        interval=_interval(fit, misses),
        noise_at=noise_at,
        noise=noise,
        smearing=misses.smearing if misses and study.settings.log_target else None,
        target_recipe=_target_recipe(study),
        outcome=study.roles.outcome,
    )


def _target_recipe(study: Study) -> ColumnRecipe:
    recipe, outcome = study.source.recipe.columns[study.target], study.roles.outcome
    levels = tuple(outcome.levels) if outcome and recipe.kind == "text" else ()
    return replace(recipe, levels=levels, marks=(), remarks=())


def _recipe(study: Study) -> Recipe:
    """The features' part of the table's recipe. It names no level that is too rare for the model to have."""
    levels = {
        group[0].column: group[0].levels
        for group in study.design.encoder.groups
        if group[0].transform == "level"
    }
    recipe = study.source.recipe
    columns = {
        name: replace(one, levels=levels.get(name, ()), remarks=()) if name in levels or one.remarks else one
        for name, one in ((name, recipe.columns[name]) for name in study.features)
    }
    recipe = replace(recipe, columns=columns)
    for name, value in study.settings.as_missing:
        recipe = recipe.with_codes({name: (float(value),)} if name in columns else {})
    return recipe


def _interval(fit: Fit, misses: HeldOut | None) -> ExactInterval | np.ndarray:
    if isinstance(fit, Inference) and fit.residual_df > 0:
        base_leverage = 1 / fit.rows if fit.has_intercept else 0.0
        return ExactInterval(fit.residual_variance, fit.residual_df, base_leverage, fit.covariance_root)
    return np.array([misses.half_width(level / 100) for level in LEVELS] if misses else [])


def _extremes(design: Design, times: np.ndarray, frame: pd.DataFrame, partition: int) -> np.ndarray:
    """Each value column's negated minimum and its maximum, so that one `fmax` merges both."""
    extremes = np.full((2, design.encoder.width), np.nan)
    for rows in encode(design, frame, partition, times=times):
        values = rows.encoded[:, : design.encoder.width]
        extremes = np.fmax(extremes, [-as_dense(values.min(axis=0)), as_dense(values.max(axis=0))])
    return extremes
