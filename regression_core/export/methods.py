"""The methods, as a thesis would state them: a sentence for each choice that is in use."""

import math
from collections.abc import Iterator

from regression_core.analysis.findings import Findings
from regression_core.analysis.result import Analysis, Result
from regression_core.design.settings import CRITERIA
from regression_core.export.document import Cited, Element, Prose, Sentence
from regression_core.export.effects import references_in_words
from regression_core.export.equations import objective
from regression_core.locales import Translator
from regression_core.locales.numbers import format_number
from regression_core.models.criteria import is_wide
from regression_core.models.penalties import LASSOS, PENALTIES


def methods(found: Findings, t: Translator) -> Iterator[Element]:
    analysis = found.analysis
    model = "lasso" if analysis.settings.model in LASSOS else analysis.settings.model
    yield Prose(list(_preparing(analysis, t)))
    works = [model, "penalised_logistic"] if analysis.roles.outcome else [model]
    about = Cited(t(f"report.about_{model}"), works) if analysis.has_lambda else None
    yield Prose([about, t(f"report.method_{model}")])
    yield objective(analysis)
    yield Prose(list(_fitting(analysis, t)))
    yield Prose([*_validating(analysis, t), *_choosing(found.result, t)])


def _preparing(analysis: Analysis, t: Translator) -> Iterator[str]:
    settings, design = analysis.settings, analysis.design
    groups = design.encoder.groups
    singles = [group[0] for group in groups if len(group) == 1]
    yield t("report.method_sample", rows=analysis.rows_used, name=analysis.target)
    if outcome := analysis.roles.outcome:
        yield t("chance.method_event", name=analysis.target, event=outcome.event, others=outcome.others)
    if settings.drop_incomplete:
        yield t("report.method_complete")
    if settings.leave_out:
        yield t("report.method_left_out", numbers=t("common.list_separator").join(analysis.left_out))
    if settings.log_target:
        yield t("report.method_log_target")
    by_treatment = {
        "log": [factor for factor in singles if factor.transform == "log"],
        "log1p": [factor for factor in singles if factor.transform == "log1p"],
        "dates": [factor for factor in singles if factor.transform == "days"],
        "calendar": [factor for factor in singles if factor.transform == "month"],
        "powers": [factor for factor in singles if factor.power == 2],
        "dummies": [factor for factor in singles if factor.transform == "level"],
        "marks": [factor for factor in singles if factor.mark],
        "blank_level": [factor for factor in singles if factor.has_missing],
    }
    for treatment, factors in by_treatment.items():
        if names := list(dict.fromkeys(factor.column for factor in factors)):
            yield t(f"report.method_{treatment}", names=names, degree=settings.degree)
        if treatment == "dummies":
            yield references_in_words(analysis, t)
    if by_treatment["dummies"] and not settings.intercept:
        yield t("report.method_all_levels")
    if analysis.pooled_features:
        yield t("report.method_pooled", count=settings.pool_below)
    if pairs := [" × ".join(factor.column for factor in group) for group in groups if len(group) == 2]:
        yield t("report.method_interactions", names=list(dict.fromkeys(pairs)))
    if len(design.learner.flagged) and not settings.drop_incomplete:
        yield t("report.method_filled")
    if len(analysis.final_training.varies) != len(analysis.features):
        yield t("report.method_terms", count=len(analysis.final_training.varies))


def _fitting(analysis: Analysis, t: Translator) -> Iterator[Sentence]:
    settings = analysis.settings
    if analysis.has_lambda:
        yield t("report.method_standardised" if settings.standardize else "report.method_raw")
        if PENALTIES[settings.model].has_mix:
            # For a target in the thousands ρ is all but 1, and must not be rounded to it.
            nines = -math.floor(math.log10(1 - ratio)) - 1 if 0 < (ratio := analysis.path.l1_ratio) < 1 else 0
            yield t("report.method_mix", ratio=format_number(ratio, 4 + nines), mix=float(settings.mix))
        if PENALTIES[settings.model].gammas:
            # The idea is Meinshausen's. The blend by γ is the later, simpler form.
            yield Cited(t("report.method_relaxed"), ["relaxed-lasso", "blended"])
            yield t("report.method_gamma", gamma=analysis.path.method.gamma)
        if analysis.path.method.is_adaptive:
            yield Cited(t("report.method_adaptive"), ["adaptive-lasso", "aic_wide"])
            yield t("report.method_stayed_out")
        if free := [name for name in settings.unpenalised if name in analysis.features]:
            yield t("report.method_unpenalised", names=free)
    else:
        yield t("report.symbols_logistic" if analysis.roles.outcome else "report.symbols_squares")
    if not settings.intercept:
        yield t("report.method_no_intercept")
    else:
        yield t("report.method_free_intercept" if analysis.has_lambda else "report.method_intercept")
    if settings.positive:
        yield t("report.method_positive")
    if settings.weights:
        yield t("report.method_weights", name=settings.weights)


def _validating(analysis: Analysis, t: Translator) -> Iterator[Sentence]:
    split = analysis.design.split
    settings, kind = split.settings, split.kind
    values = {"train": analysis.train_rows, "test": analysis.test_rows, "folds": analysis.fold_count}
    if split.originals is not None:
        yield t("report.method_copies")
    if kind == "time":
        yield t(
            "report.method_row_order" if settings.keep_order else "report.method_time_order",
            name=settings.time_column,
        )
    elif kind == "group":
        yield t("report.method_groups", name=settings.group_column)
    if analysis.test_rows:
        yield t(f"report.method_test_{kind}", name=settings.split_key, **values)
    else:
        yield t("report.method_no_test")
    if kind == "time":
        yield t("report.method_cv_forward", **values)
    elif analysis.fold_count == analysis.train_rows:
        yield Cited(t("report.method_cv_each"), ["cross_validation"])
    else:
        yield Cited(t("report.method_cv", seed=str(settings.seed), **values), ["cross_validation"])
    if split.trained_by_stratum:
        yield t("chance.method_stratified")
    if analysis.repeats > 1:
        yield t("report.method_repeats", count=analysis.repeats)
    if analysis.last_value_errors is not None:
        yield t("report.method_last_value")


def _choosing(result: Result, t: Translator) -> Iterator[Sentence]:
    analysis, validation = result.analysis, result.analysis.validation
    if analysis.has_lambda:
        rules = {"min": validation.lambda_min, "1se": validation.lambda_1se}
        rule = next((rule for rule, value in rules.items() if math.isclose(value, result.lambda_)), "given")
        if result.rule in CRITERIA:
            rule = f"{result.rule}_wide" if is_wide(analysis.training) else str(result.rule)
        values = {"value": result.lambda_, "best": rules["min"], "sparing": rules["1se"]}
        works = [rule] if result.rule in CRITERIA else [] if rule == "min" else ["cross_validation"]
        yield Cited(t(f"report.method_lambda_{rule}", **values), works)
    if not analysis.test_rows:
        if result.rule:
            yield t("report.method_allowance")
        yield t("report.method_final_all", count=analysis.final_rows)
    else:
        key = "report.method_final_refitted" if analysis.refits else "report.method_final_training"
        yield t(key, count=analysis.final_rows)
    yield t("report.method_software")
