"""Columns that tell a yes/no target's rows apart without fail, and so have no unpenalised coefficient."""

import numpy as np

from regression_core.design.design import Design
from regression_core.errors import InputError
from regression_core.families.binomial import BinomialTraining
from regression_core.families.choice import AnyTraining
from regression_core.locales import MOST_NAMES_LISTED, Message
from regression_core.models.logistic import fewest_separators, lone_separator, separates_all


def columns_behind(design: Design, training: AnyTraining, terms: np.ndarray) -> list[str]:
    return design.encoder.columns_behind(training.preparation.named_after[terms])


def separating_columns(design: Design, training: AnyTraining, in_full: bool = True) -> list[str]:
    """Those that tell the outcome of every row, if any do. Unless `in_full`, only one alone is sought."""
    if not isinstance(training, BinomialTraining) or (in_full and not separates_all(training)):
        return []
    return columns_behind(
        design, training, fewest_separators(training) if in_full else lone_separator(training)
    )


def separators_in_words(names: list[str]) -> Message | list[str]:
    return names if len(names) <= MOST_NAMES_LISTED else Message("chance.many_together", count=len(names))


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
        raise InputError("chance.no_estimates", names=separators_in_words(names))
