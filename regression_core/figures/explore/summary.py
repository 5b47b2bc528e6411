"""One fit in plain text: a sentence, and its equation."""

import numpy as np

from regression_core.analysis.coefficients import estimates
from regression_core.analysis.measures import OF_CHANCES, measured
from regression_core.analysis.result import Result
from regression_core.figures.paths import count_text
from regression_core.locales import Translator, prose
from regression_core.locales.numbers import format_number, r_squared_text

MOST_TERMS_IN_EQUATION = 20
MOST_WORK_FOR_RIVAL = 6e6  # Past this, least squares on every fold would keep the page waiting for seconds.
MOST_CELLS_FOR_RIVAL = 10**6  # the same for a logistic fit, which reads the rows


def error_text(value: float) -> str:
    """Four significant digits even in the millions, which squared errors soon reach."""
    return format_number(value) if value < 1e6 else f"{value:.3e}".replace("e+0", "e").replace("e+", "e")


def sentence(result: Result, t: Translator) -> str:
    # The limit on signs holds without a penalty too, so that fit is not the usual least squares.
    limit = t("explore.only_positive") if result.analysis.settings.positive else None
    return prose([_fit_in_words(result, t), limit], t)


def _fit_in_words(result: Result, t: Translator) -> str:
    analysis = result.analysis
    (size,) = analysis.sizes(result.point).tolist()
    judge, measure, t = "test" if analysis.test_rows else "cv", analysis.traits.score, analysis.words(t)

    in_words = f"explore.in_words_{judge}"
    if measure in OF_CHANCES and np.isnan(measured(analysis, result.validation, measure).on(judge)[0]):
        measure, in_words = analysis.traits.loss, "chance.in_words_deviance"  # No fold has both outcomes.

    def score(scored: Result) -> str:
        if analysis.test_rows and measure == "r2":
            # The test error alone spares solving every fold at a λ that is off the grid.
            return r_squared_text(
                float(analysis.explained(analysis.score_on_test_rows(scored.point)[0][0], judge))
            )
        return r_squared_text(float(measured(analysis, scored.validation, measure).on(judge)[0]))

    values = {
        "count": len(result.fit.coef),
        "measure": t(in_words),
        "score": score(result),
    }
    if not analysis.has_lambda:
        return t(
            "explore.sentence_ols",
            train=r_squared_text(result.measure(analysis.traits.score).train),
            **values,
        )
    key = "explore.sentence_shrunk" if analysis.only_shrinks else "explore.sentence_kept"
    work = len(analysis.folds) * len(result.fit.coef) * min(len(result.fit.coef), analysis.train_rows)
    is_slow = analysis.repeats > 1 and not analysis.test_rows and work > MOST_WORK_FOR_RIVAL
    is_slow |= (
        analysis.traits.rereads_rows and len(result.fit.coef) * analysis.train_rows > MOST_CELLS_FOR_RIVAL
    )
    rival = None if is_slow else analysis.least_squares
    against = "" if rival is None else t("explore.against_least_squares", score=score(rival))
    return t(key, size=count_text(size), value=result.lambda_, against=against, **values)


def equation(result: Result, t: Translator, of_training: bool = False) -> list[tuple[str, str]]:
    """The final model as (number, name) pieces, in column order; of a long one, the strongest first."""
    analysis = result.analysis
    fit, names = (result.fit, analysis.terms(t)) if of_training else (result.final, analysis.final_terms(t))
    used, (intercept, *coef) = np.flatnonzero(fit.coef), estimates(analysis, fit, of_training).tolist()
    strongest = used
    if len(used) > MOST_TERMS_IN_EQUATION:
        strongest = used[np.argsort(-np.abs(fit.per_sd[used]), kind="stable")[:MOST_TERMS_IN_EQUATION]]
    has_constant = result.analysis.settings.intercept or not len(used)
    pieces = [
        ("", analysis.words(t)("explore.left_side", name=analysis.target_label(t))),
        (f"≈ {format_number(intercept)}" if has_constant else "≈", ""),
    ]
    for index in strongest.tolist():
        coefficient = coef[index]
        sign = "− " if coefficient < 0 else "+ " if has_constant or index != strongest[0] else ""
        pieces.append((f"{sign}{format_number(abs(coefficient))} ×", names[index]))
    if len(used) > len(strongest):
        pieces.append((t("explore.more_terms", count=len(used) - len(strongest)), ""))
    return pieces
