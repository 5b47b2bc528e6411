"""What a fit's coefficients mean, a sentence for each."""

from collections.abc import Iterator

import numpy as np

from regression_core.analysis.relations import reference_levels
from regression_core.analysis.result import Analysis
from regression_core.export.typesetting import precisely
from regression_core.locales import Translator
from regression_core.locales.numbers import format_number

FEWEST_ROWS_TRUSTED = 5
SMALLEST_LOG_ODDS, LARGEST_LOG_FACTOR = 0.01, 3  # for one unit of a term


def effects_of(
    analysis: Analysis, estimates: np.ndarray, per_sd: np.ndarray, t: Translator, per_unit: bool = False
) -> Iterator[str]:
    """The strongest first. With `per_unit`, the figures are those of the equation."""
    coef, moments, digits = estimates[1:], analysis.final_training.moments, 4 if per_unit else 3
    names, encoder = analysis.final_terms(t), analysis.design.encoder
    groups = encoder.group_of(analysis.final_training.preparation.named_after)
    strength, references = np.abs(per_sd) * np.isfinite(coef), reference_levels(analysis, t)
    for j in np.argsort(-strength, kind="stable")[: np.count_nonzero(strength)].tolist():
        group, term = encoder.groups[groups[j]], names[j]
        is_level = all(factor.is_categorical for factor in group)
        is_rare = is_level and moments.mean[j] * analysis.final_rows + 0.5 < FEWEST_ROWS_TRUSTED
        if is_rare or any(factor.mark for factor in group):
            continue  # A few rows make no finding, and a mark's terms only convert its numbers.
        if is_level and len(group) == 1 and groups[j] not in references:
            continue  # Such levels stand in for the intercept, and are higher or lower than nothing.
        is_plain = len(group) == 1 and group[0].is_amount and group[0].transform == "number"
        values = np.unique(analysis.roles.judged[group[0].column].dropna()).tolist() if is_plain else []
        if is_plain:
            term = analysis.source.recipe.columns[group[0].column].named(term, t)
        # An amount is told in steps of a round number near its standard deviation.
        key, step, details = "amount", float(f"{moments.deviation[j]:.2g}"), {}
        if per_unit and _suits_one_unit(analysis, abs(coef[j])):
            step = 1.0
        if is_level:
            key, step = "level", 1.0
            if groups[j] in references:
                term = t("report.against", term=term, reference=_either(references[groups[j]], t))
        # The first rows suggested the two values, and the variance of all rows shows that there is no third.
        elif len(values) == 2 and np.isclose(
            moments.deviation[j] ** 2, -np.prod(moments.mean[j] - values), rtol=0.05
        ):
            key = "yes_no" if values == [0, 1] else "two_values"
            step, details = values[1] - values[0], {"low": values[0], "high": values[1]}
        change = float(coef[j] * step)
        size = percentage_change(change) if analysis.settings.log_target else precisely(abs(change), digits)
        size = precisely(float(np.exp(min(change, 700))), digits) if analysis.offers("odds_ratios") else size
        moved = t("report.higher" if change > 0 else "report.lower", size=size)
        name = analysis.target_label(t) if analysis.roles.outcome else analysis.target
        amount = t("report.one_unit") if per_unit and step == 1 else step
        yield t(f"report.effect_{key}", term=term, step=amount, name=name, change=moved, **details)


def _suits_one_unit(analysis: Analysis, size: float) -> bool:
    """A factor of 1.000 says nothing, and one of millions is for a step far beyond the data."""
    if analysis.roles.outcome:
        return SMALLEST_LOG_ODDS <= size <= LARGEST_LOG_FACTOR
    return not analysis.settings.log_target or size <= LARGEST_LOG_FACTOR


def products_in_words(analysis: Analysis, t: Translator) -> str:
    """No term can move with the others held fixed if one of them is its power or product."""
    has_products = any(len(group) > 1 or group[0].power > 1 for group in analysis.design.encoder.groups)
    return t("report.reading_products") if has_products else ""


def references_in_words(analysis: Analysis, t: Translator) -> str:
    """Names the reference level of every category, however many there are."""
    levels = [_either(names, t) for names in reference_levels(analysis, t).values()]
    names = t("common.list_separator").join(levels)
    return t("report.reference_levels", names=names, count=len(levels)) if levels else ""


def percentage_change(log_change: float) -> str:
    return f"{format_number(abs(100 * float(np.expm1(log_change))), 2)}%"


def _either(levels: list[str], t: Translator) -> str:
    return levels[0] if len(levels) == 1 else t("report.joined_by", level=levels[0], others=levels[1:])
