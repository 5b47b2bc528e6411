"""Every measure of a fit along λ, by name. A family's traits say which of them are shown.

mse, rmse, r2 and deviance follow from the loss, and rest on every row. auc, brier and error_rate need each
row's own chance: see `links.py`.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from regression_core.analysis.chances import Binned, Judged, binned, judge
from regression_core.analysis.links import links_of
from regression_core.analysis.study import Study
from regression_core.models.validation import CrossValidation, allowance, allowance_in, pooled
from regression_core.once import once

OF_CHANCES = ("auc", "brier", "error_rate")


@dataclass(frozen=True)
class Measured:
    """Figures that can be averaged, and how they turn into the measure, as the MSE does into its root."""

    figures: dict[str, np.ndarray]  # (L,), on the rows called "train", "test" (if there are any) and "cv"
    by_fold: np.ndarray  # (folds, L)
    std_error: np.ndarray
    convert: Callable[[np.ndarray, str], np.ndarray]

    def on(self, rows: str) -> np.ndarray:
        return self.convert(self.figures[rows], rows)


def measured(study: Study, validation: CrossValidation, measure: str) -> Measured:
    """`validation` is the study's, at any of its λs or at others."""

    def convert(figures: np.ndarray, rows: str) -> np.ndarray:
        if measure == "r2":
            return study.explained(figures, rows)
        return np.sqrt(figures) if measure == "rmse" else figures

    if (name := _averaged(study, measure)) not in OF_CHANCES:
        return Measured(study.errors_along(validation), validation.fold_errors, validation.std_error, convert)
    lambdas, order = np.unique(-validation.path.lambdas, return_inverse=True)
    whole, folds = _judged(study, tuple((-lambdas).tolist()))
    figures = {rows: getattr(one, name)[order] for rows, one in whole.items()}
    by_fold = np.array([getattr(one, name)[order] for one in folds])
    # Chances from different fits are not ranked together, so a fold counts by the pairs that it has.
    weights = np.array([one.pairs for one in folds]) if name == "auc" else validation.fold_weights
    with np.errstate(invalid="ignore"):
        figures["cv"] = weights @ np.nan_to_num(by_fold) / weights.sum()
    if name == "auc":  # A model without terms ranks nothing, though at its λ some folds still keep a term.
        is_empty = ~validation.path.coef.any(axis=1) & ~np.isnan(figures["cv"])
        figures["cv"][is_empty] = by_fold[:, is_empty] = 0.5
    by_fold = np.where(np.isnan(by_fold), figures["cv"], by_fold)
    return Measured(figures, by_fold, pooled(validation, by_fold)[1], convert)


@once
def allowance_for(study: Study, measure: str, rule: str) -> float:
    """What a rule's choice of λ adds to the figure that is averaged. For the AUC it is negative."""
    if _averaged(study, measure) not in OF_CHANCES:
        return allowance(study.validation, rule)
    sign, figures = -1 if measure == "auc" else 1, measured(study, study.validation, measure).by_fold
    return sign * allowance_in(study.validation, rule, sign * np.nan_to_num(figures))


def without_terms(study: Study, measure: str) -> dict[str, float]:
    """The measure of the model without terms, on the rows called "cv" and "test"."""
    errors = {"cv": float(pooled(study.validation, study.validation.null_errors)[0])}
    if study.test_rows:
        errors["test"] = study.score_on_test_rows(study.path)[1]
    if measure in OF_CHANCES:
        share = study.training.moments.target_mean
        value = {"auc": 0.5, "brier": share * (1 - share), "error_rate": min(share, 1 - share)}[measure]
        return dict.fromkeys(errors, value)
    convert = measured(study, study.validation, measure).convert
    return {rows: float(convert(np.array(error), rows)) for rows, error in errors.items()}


def _averaged(study: Study, measure: str) -> str:
    """The squared error of a chance is its Brier score."""
    return "brier" if study.roles.outcome and measure in ("mse", "rmse", "r2") else measure


@once
def _judged(study: Study, lambdas: tuple[float, ...]) -> tuple[dict[str, Judged], list[Judged]]:
    links = links_of(study, np.array(lambdas), study.repeats)

    def of(values: np.ndarray, members: np.ndarray) -> Judged:
        if not members.any():
            return Judged(*np.full((3, len(lambdas)), np.nan), 0.0)  # type: ignore[call-arg]
        return judge(values[:, members], links.target[members], links.weights[members])

    is_test = links.blocks[0] == study.design.split.test_block
    whole = {"train": of(links.fitted, ~is_test)} | (
        {"test": of(links.fitted, is_test)} if study.test_rows else {}
    )
    return whole, [
        of(links.held_out[fold.repeat], links.blocks[fold.repeat] == fold.held_out) for fold in study.folds
    ]


@once
def binned_along(study: Study, lambdas: tuple[float, ...]) -> dict[str, Binned]:
    """At ascending λs. Without test rows, "test" is the first repeat's held-out rows."""
    links = links_of(study, np.array(lambdas[::-1]), 0 if study.test_rows else 1)
    is_test = links.blocks[0] == study.design.split.test_block
    unseen = (
        (links.fitted, is_test) if study.test_rows else (links.held_out[0], ~np.isnan(links.held_out[0, 0]))
    )
    return {
        rows: binned(values[::-1], members, links.target, links.weights)
        for rows, (values, members) in (("train", (links.fitted, ~is_test)), ("test", unseen))
    }
