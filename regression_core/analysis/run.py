"""The one call from a table and settings to a whole analysis."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from regression_core.analysis.folds import draw_folds
from regression_core.analysis.result import Analysis
from regression_core.analysis.separation import columns_behind, require_estimates
from regression_core.design.design import Design, build_design
from regression_core.design.roles import Roles, assign_roles
from regression_core.design.rows import TableRows, UnflaggedBlanks
from regression_core.design.settings import Settings
from regression_core.design.source import InMemory, Source
from regression_core.errors import InputError
from regression_core.families.choice import FAMILIES, AnyFamily, AnyTraining
from regression_core.limits import FEWEST_ROWS
from regression_core.locales import Message
from regression_core.models.penalties import PENALTIES, objective_of
from regression_core.models.training import can_relax, checked_training, require_room_unpenalised
from regression_core.models.validation import CrossValidation, Fold, validate
from regression_core.once import once
from regression_core.progress import Progress, StepProgress, silent
from regression_core.reading import Table, table_from_frame


def analyse(
    table: pd.DataFrame | Table | Source,
    settings: Settings | None = None,
    *,
    progress: Progress = silent,
    roles: Roles | None = None,
    **choices: Any,
) -> Analysis:
    """Fit and cross-validate a table's whole path, as the page and the command line do.

    Parameters
    ----------
    table : DataFrame or Table
        A pandas or Dask DataFrame, or what `load_table` gives. It may hold text, dates and blanks.
    settings : Settings, optional
    progress : callable, optional
        It is called with the step and the share of it that is done, and may raise to cancel the work.
    roles : Roles, optional
        Those of an earlier analysis of this table with these settings, which spares assigning them again.
    **choices
        Any fields of `Settings`. They override `settings`.

    Returns
    -------
    Analysis

    Examples
    --------
    >>> table = pd.DataFrame({"area": [50, 70, 95, 110, 140], "price": [105, 138, 193, 221, 279]})
    >>> rc.analyse(table, target="price", model="ols").result.final.coef.round(2)
    array([1.96])
    """
    settings = replace(settings or Settings(), **choices)
    on_share = partial(progress, Message("design.summarising"))
    on_share(0)
    roles = roles or assign_roles(as_source(table), settings)
    source, design = roles.source, build_design(settings, roles)
    try:
        family = _read_rows(roles, design, on_share)
    except UnflaggedBlanks as found:
        design = design.with_blanks_in(found.args[0], roles.judged)
        family = _read_rows(roles, design, on_share)
    times = design.split.times(with_test_rows=False) * np.sign(family.linear.blocks.counts)
    training = checked_training(family, times, roles.target, partial(columns_behind, design))
    if training.moments.target_deviation == 0:  # Even without an intercept, R² needs a target that varies.
        raise InputError("fit.constant_target", name=roles.target)
    folds = draw_folds(source, design, family, on_share)
    if not folds:
        raise InputError("fit.too_few_rows", count=training.moments.rows, fewest=FEWEST_ROWS)
    validation = _validate(design, family, training, folds, settings, progress)
    return Analysis(source, settings, roles, design, family, training, folds, validation)


def with_model(analysis: Analysis, progress: Progress = silent, **choices: Any) -> Analysis:
    """Another `model` or `mix` on the same terms and folds, without a pass over the rows."""
    settings = replace(analysis.settings, **choices)
    if settings == analysis.settings:
        return analysis
    return _with_settings(analysis, settings, progress=progress)


@once
def _with_settings(analysis: Analysis, settings: Settings, *, progress: Progress = silent) -> Analysis:
    validation = _validate(
        analysis.design, analysis.family, analysis.training, analysis.folds, settings, progress
    )
    return replace(analysis, settings=settings, validation=validation)


def as_source(table: Any) -> Source:
    if isinstance(table, Source):
        return table
    if isinstance(table, pd.DataFrame | Table):
        return InMemory(table if isinstance(table, Table) else table_from_frame(table))
    if hasattr(table, "to_delayed") and hasattr(table, "columns"):
        from regression_core.design.parts import from_dask

        return from_dask(table)
    raise InputError("design.not_a_table", kind=type(table).__name__)


def _read_rows(roles: Roles, design: Design, on_share: StepProgress) -> AnyFamily:
    rows = TableRows(roles.source, design, design.split.block_count)
    return FAMILIES[roles.family].of(rows, objective_of(design), on_share)


def _validate(
    design: Design,
    family: AnyFamily,
    training: AnyTraining,
    folds: list[Fold[AnyFamily]],
    settings: Settings,
    progress: Progress,
) -> CrossValidation:
    penalty = PENALTIES[settings.model]
    if not penalty.has_lambda or (penalty.gammas and not can_relax(family, training)):
        require_room_unpenalised(family, len(training.varies))
    if not penalty.has_lambda:
        require_estimates(design, training)
    return validate(
        training,
        folds,
        penalty.method(settings, training.target_unit),
        penalty.lambdas,
        progress,
        penalty.gammas,
    )
