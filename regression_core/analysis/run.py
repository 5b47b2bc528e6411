"""The one call from a table and settings to a whole analysis."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from regression_core.analysis.result import Analysis
from regression_core.analysis.scan import fold_blocks
from regression_core.design.design import Roles, assign_roles, build_design
from regression_core.design.settings import Settings
from regression_core.design.source import InMemory, Source
from regression_core.design.split import Split
from regression_core.errors import InputError
from regression_core.limits import FEWEST_ROWS
from regression_core.locales import Message
from regression_core.models.blocks import Blocks, Fold, Training
from regression_core.models.grid import l1_ratio_of
from regression_core.models.validation import CrossValidation, leave_each_out, validate
from regression_core.progress import Progress, silent
from regression_core.reading import Table, table_from_frame

_MIXES = {"lasso": 1.0, "ridge": 0.0, "ols": 0.0}


def analyse(
    table: Any,
    settings: Settings | None = None,
    *,
    progress: Progress = silent,
    roles: Roles | None = None,
    **choices: Any,
) -> Analysis:
    """`table` is a pandas or Dask DataFrame, or what `load_table` gives. `choices` are fields of `Settings`.

    `roles` spares a caller who already has them from having them assigned again.
    """
    settings = replace(settings or Settings(), **choices)
    source = as_source(table)
    step = Message("design.summarising")
    progress(step, 0)
    roles = roles or assign_roles(source, settings)
    design = build_design(source, settings, roles)
    design, blocks = fold_blocks(source, design, roles, lambda share: progress(step, share))

    train = np.append(np.sign(blocks.counts[:-1]), 0)
    folds = _folds(design.split, train)
    if blocks.counts @ train < FEWEST_ROWS or not folds:
        raise InputError("fit.too_few_rows", count=int(blocks.counts @ train), fewest=FEWEST_ROWS)
    training = blocks.train(train)
    if training.problem.target_deviation == 0:
        raise InputError("fit.constant_target", name=roles.target)
    if not training.problem.varies.any():
        raise InputError("fit.nothing_varies")
    validation = _validate(blocks, training, folds, settings, progress)
    return Analysis(source, settings, roles, design, blocks, folds, validation)


def with_model(analysis: Analysis, progress: Progress = silent, **choices: Any) -> Analysis:
    """Another `model` or `mix` on the same terms and folds, without a pass over the rows."""
    settings = replace(analysis.settings, **choices)
    validation = _validate(analysis.blocks, analysis.path.training, analysis.folds, settings, progress)
    return replace(analysis, settings=settings, validation=validation)


def as_source(table: Any) -> Source:
    if isinstance(table, Source):
        return table
    if isinstance(table, pd.DataFrame):
        return InMemory(table_from_frame(table))
    if isinstance(table, Table):
        return InMemory(table)
    if hasattr(table, "to_delayed") and hasattr(table, "columns"):
        from regression_core.design.parts import from_dask

        return from_dask(table)
    raise InputError("design.not_a_table", kind=type(table).__name__)


def _validate(
    blocks: Blocks, training: Training, folds: list[Fold], settings: Settings, progress: Progress
) -> CrossValidation:
    l1_ratio = l1_ratio_of(_MIXES.get(settings.model, settings.mix), training.problem.target_deviation)
    return validate(
        blocks, training, folds, l1_ratio, np.zeros(1) if settings.model == "ols" else None, progress
    )


def _folds(split: Split, train: np.ndarray) -> list[Fold]:
    folds = leave_each_out(train)
    if split.kind == "time":
        folds = [Fold(train * (np.arange(len(train)) < fold.held_out), fold.held_out) for fold in folds]
    return [fold for fold in folds if fold.train.any()]
