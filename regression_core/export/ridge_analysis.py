"""The ridge analysis as a textbook writes it up: the trace, the choice of K, the equation, its reading."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
import pandas as pd

from regression_core.analysis.findings import Findings, ridge_trace
from regression_core.analysis.result import Analysis
from regression_core.analysis.tables.diagnostics import along_k
from regression_core.export.document import Cited, Element, Mention, Points, Prose
from regression_core.export.effects import effects_of, products_in_words, references_in_words
from regression_core.export.equations import fitted_equation, prediction, standardised_prediction
from regression_core.export.excerpts import Excerpts
from regression_core.export.pictures import ridge_picture
from regression_core.locales import Translator

MOST_TERMS_READ = 15
MOST_TERMS_RANKED = 5


def ridge_analysis(found: Findings, tables: Excerpts, t: Translator, has_results: bool) -> Iterator[Element]:
    if "ridge" not in tables:
        yield t("report.no_decomposition")
        return
    why = "lambda" if found.k_is_lambda else "cv" if found.ridge_k is None else "chosen"
    along = along_k(found, np.array([0, found.k]))
    (r_before, r_after), (before, after) = (f"{fit:.4f}" for fit in along["r2"]), along["largest_vif"]
    effect = t("report.k_effect", r_before=r_before, r_after=r_after, before=before, after=after)
    yield Prose([Cited(t("report.ridge"), ["ridge"])])
    yield ridge_picture(found, t)
    rules = [rule for rule in ("gcv", "hkb") if rule in ridge_trace(found.analysis).suggestions]
    yield Prose(
        [
            t(f"report.k_{why}", k=found.k),
            effect if found.k > 0 and found.has_spare_rows else None,
            Cited(t("report.k_rules"), rules),
        ]
    )
    yield tables.whole("ridge_suggestions")
    whole = tables["ridge"]
    table = tables.strongest(whole, "beta", "report.cut_coefficients")
    yield Prose([])
    yield tables.without_intervals(table) if found.biased_tests else table.translated(t)
    yield tables.whole("ridge_summary")
    # A long table is sorted by strength, but the terms' names are in column order.
    yield from _equations(found, whole.frame.sort_index(), t, is_stated=has_results and found.k_is_lambda)


def reading(
    analysis: Analysis, estimates: np.ndarray, per_sd: np.ndarray, t: Translator
) -> Iterator[Element]:
    """What each coefficient of a ridge equation means."""
    effects = list(islice(effects_of(analysis, estimates, per_sd, t, per_unit=True), MOST_TERMS_READ + 1))
    if effects:
        is_cut = len(effects) > MOST_TERMS_READ
        yield t("report.reading_some", count=MOST_TERMS_READ) if is_cut else t("report.reading_all")
        yield Points(effects[:MOST_TERMS_READ])
        yield Prose([products_in_words(analysis, t), t("report.reading_caution")])


def _equations(found: Findings, frame: pd.DataFrame, t: Translator, is_stated: bool) -> Iterator[Element]:
    """`is_stated` says that the equation in original units is the final model's, and was given above."""
    analysis, names = found.analysis, found.analysis.final_terms(t)
    estimates, beta = frame["estimate"].to_numpy(), np.nan_to_num(frame["beta"].to_numpy()[1:])
    yield t("report.ridge_standardised", k=found.k)
    yield fitted_equation("standardised", standardised_prediction(), np.append(0, beta), beta, names, t)
    ranked = np.argsort(-np.abs(beta), kind="stable")[: min(MOST_TERMS_RANKED, np.count_nonzero(beta))]
    sentences = [
        t("report.standardised_symbols", name=analysis.target_label(t)),
        t("report.ranked", names=[names[term] for term in ranked]) if len(ranked) > 1 else None,
        _changed_signs(frame, names, t) if found.k > 0 else None,
    ]
    if is_stated:
        yield Prose([*sentences, Mention(t("report.ridge_as_stated"), "model")])
    else:
        yield Prose([*sentences, references_in_words(analysis, t), t("report.ridge_original")])
        yield fitted_equation("ridge_model", prediction(analysis), estimates, beta, names, t)
    yield from reading(analysis, estimates, beta, t)


def _changed_signs(frame: pd.DataFrame, names: list[str], t: Translator) -> str | None:
    """Where least squares has no unique coefficients, and so no p, their signs mean nothing."""
    if "p_least_squares" not in frame:
        return None
    is_turned = (frame["estimate"] * frame["estimate_least_squares"] < 0) & frame["p_least_squares"].notna()
    turned = [names[term] for term in np.flatnonzero(is_turned.to_numpy()[1:])]
    return t("report.signs_turned", names=turned) if turned else None
