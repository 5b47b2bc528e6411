"""Columns that tell a yes/no target's rows apart without fail, and so have no unpenalised coefficient."""

import numpy as np

from regression_core.design.design import Design
from regression_core.errors import InputError
from regression_core.families.binomial import BinomialTraining
from regression_core.families.choice import AnyTraining
from regression_core.models.logistic import fewest_separators, separates_all


def columns_behind(design: Design, training: AnyTraining, terms: np.ndarray) -> list[str]:
    return design.encoder.columns_behind(training.preparation.named_after[terms])


def separating_columns(design: Design, training: AnyTraining) -> list[str]:
    """Those that tell the outcome of every row, if any do."""
    if not isinstance(training, BinomialTraining) or not separates_all(training):
        return []
    return columns_behind(design, training, fewest_separators(training))


def has_too_many_terms(training: AnyTraining) -> bool:
    """With as many terms as rows, any two outcomes can be told apart."""
    return isinstance(training, BinomialTraining) and training.varies.sum() + 1 >= training.moments.rows


def require_estimates(design: Design, training: AnyTraining) -> None:
    """Refuses a fit without a penalty if none of its coefficients would be finite."""
    if has_too_many_terms(training):
        raise InputError(
            "chance.too_many_terms", terms=int(training.varies.sum()), rows=training.moments.rows
        )
    if names := separating_columns(design, training):
        raise InputError("chance.no_estimates", names=names, target=design.target)
