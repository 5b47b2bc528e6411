"""One fit in plain text and tables: a sentence, its equation, its coefficients and their order."""

import math

import numpy as np
import pandas as pd

from regression_core.analysis.result import Analysis, Result
from regression_core.figures.explore.frames import only_shrinks, sizes
from regression_core.figures.paths import count_text
from regression_core.locales import Translator
from regression_core.locales.numbers import format_number

MOST_TERMS_IN_EQUATION = 20
MOST_KNOTS = 60


def r_squared_text(value: float | None) -> str:
    """Three decimals, so that it does not jitter as it moves."""
    if value is None or math.isnan(value) or value <= -10:
        return format_number(value, 3)
    return f"{value:z.3f}".replace("-", "−")


def error_text(value: float) -> str:
    """Four significant digits even in the millions, which squared errors soon reach."""
    return format_number(value) if value < 1e6 else f"{value:.3e}".replace("e+0", "e").replace("e+", "e")


def sentence(result: Result, t: Translator) -> str:
    analysis = result.analysis
    standardized = result.fit.standardized
    (size,) = sizes(analysis, np.array([result.lambda_]), standardized[None]).tolist()
    judge = "test" if analysis.test_rows else "cv"

    def score(scored: Result) -> str:
        if scored.test_error is None:
            return r_squared_text(scored.r_squared.cv)
        return r_squared_text(1 - scored.test_error / (analysis.variance.test or math.nan))

    values = {"count": len(standardized), "measure": t(f"explore.in_words_{judge}"), "score": score(result)}
    if analysis.settings.model == "ols":
        return t("explore.sentence_ols", train=r_squared_text(result.r_squared.train), **values)
    key = "explore.sentence_shrunk" if only_shrinks(analysis) else "explore.sentence_kept"
    rival = analysis.least_squares
    against = "" if rival is None else t("explore.against_least_squares", score=score(rival))
    return t(key, size=count_text(size), value=result.lambda_, against=against, **values)


def equation(result: Result, t: Translator) -> list[tuple[str, str]]:
    """The final model as (number, name) pieces, in column order; of a long one, its strongest terms."""
    fit, names = result.final, result.analysis.final_terms(t)
    used = np.flatnonzero(fit.coef)
    strongest = np.sort(used[np.argsort(-np.abs(fit.standardized[used]))[:MOST_TERMS_IN_EQUATION]])
    pieces = [("", result.analysis.target_label(t)), (f"≈ {format_number(fit.intercept)}", "")]
    for index in strongest.tolist():
        coefficient = float(fit.coef[index])
        pieces.append(
            (f"{'−' if coefficient < 0 else '+'} {format_number(abs(coefficient))} ×", names[index])
        )
    if len(used) > len(strongest):
        pieces.append((t("explore.more_terms", count=len(used) - len(strongest)), ""))
    return pieces


def coefficient_table(result: Result, t: Translator) -> pd.DataFrame:
    """The final model on both scales, strongest first, beside the training fit if that is another."""
    analysis, fit = result.analysis, result.final
    order = np.argsort(-np.abs(fit.standardized), kind="stable")
    names = np.array(analysis.final_terms(t), dtype=object)[order].tolist()
    columns = {
        t("explore.term"): [t("term.intercept"), *names],
        t("explore.own_units"): [fit.intercept, *fit.coef[order]],
        t("explore.per_deviation"): [np.nan, *fit.standardized[order]],
    }
    if analysis.refits:
        charted = dict(zip(analysis.terms(t), result.fit.standardized.tolist(), strict=True))
        columns[t("explore.in_the_charts")] = [np.nan, *(charted.get(name, np.nan) for name in names)]
    return pd.DataFrame(columns)


def order_table(analysis: Analysis, t: Translator) -> pd.DataFrame:
    """The first terms to enter and leave as λ falls, with the exact λ of each event."""
    knots, names = analysis.path.knots(MOST_KNOTS), analysis.terms(t)
    at_the_top = np.count_nonzero(analysis.path.standardized[0])
    return pd.DataFrame(
        {
            t("explore.term"): [names[knot.term] for knot in knots],
            t("explore.event"): [t("explore.enters" if knot.enters else "explore.leaves") for knot in knots],
            "λ": [knot.lambda_ for knot in knots],
            t("explore.terms_kept"): at_the_top
            + np.cumsum([1 if knot.enters else -1 for knot in knots], dtype=int),
        }
    )
