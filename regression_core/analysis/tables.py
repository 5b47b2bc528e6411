"""Results as titled tables in a language: the same ones on the page, in reports and as CSV."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from regression_core.analysis.collinearity import Collinearity
from regression_core.analysis.comparison import Comparison
from regression_core.analysis.residuals import Check, Residuals
from regression_core.analysis.result import Analysis
from regression_core.analysis.ridge_trace import RidgeTrace
from regression_core.analysis.stability import Stability
from regression_core.locales import Translator
from regression_core.models.least_squares import Inference, t_quantile, two_sided_p

SIGNIFICANCE = 0.05
P_VALUE = "p"  # the heading of every column of p-values
MOST_EIGENVALUES = 2000


@dataclass(frozen=True)
class ResultTable:
    name: str  # for its file
    title: str
    frame: pd.DataFrame  # numbers keep all their digits; NaN where a figure does not exist
    note: str = ""  # which rows it rests on, and how to read it


def least_squares_table(analysis: Analysis, t: Translator, robust: Residuals | None = None) -> ResultTable:
    """With `robust`, from `examine(..., robust=True)`, the standard errors are HC3."""
    fit = analysis.inference
    errors = None if robust is None else robust.robust_errors
    notes = [
        t("table.rests_on", count=fit.rows),
        t("table.errors_classical" if errors is None else "table.errors_hc3"),
    ]
    notes += [t("table.dependent_note")] * bool(fit.dependent.any())
    frame = _coefficients(analysis, fit, errors, t)
    return ResultTable("least_squares", t("table.least_squares"), frame, " ".join(notes))


def least_squares_summary(analysis: Analysis, residuals: Residuals, t: Translator) -> ResultTable:
    fit = analysis.inference
    likelihood = fit.log_likelihood + residuals.log_weight / 2
    parameters = fit.model_df + fit.has_intercept + 1  # the variance counts, as in R
    figures = _goodness(fit, t) | {
        t("table.log_likelihood"): likelihood,
        "AIC": 2 * parameters - 2 * likelihood,
        "BIC": np.log(fit.rows) * parameters - 2 * likelihood,
    }
    note = t("table.rests_on", count=fit.rows)
    return ResultTable(
        "least_squares_summary", t("table.least_squares_summary"), pd.DataFrame([figures]), note
    )


def ridge_tables(analysis: Analysis, trace: RidgeTrace, k: float, t: Translator) -> list[ResultTable]:
    """The coefficients at K, and the fit as a whole."""
    fit = trace.at(k)
    note = " ".join([t("table.rests_on", count=fit.rows), *[t("table.approximate")] * (k > 0)])
    figures = {"K": k, t("table.effective_df"): fit.model_df} | _goodness(fit, t)
    return [
        ResultTable("ridge", t("table.ridge", k=k), _coefficients(analysis, fit, None, t), note),
        ResultTable("ridge_summary", t("table.ridge_summary", k=k), pd.DataFrame([figures]), note),
    ]


def ridge_suggestions(analysis: Analysis, trace: RidgeTrace, t: Translator) -> ResultTable:
    ks = np.array(list(trace.suggestions.values()))
    frame = pd.DataFrame(
        {
            t("table.rule"): [t(f"table.rule_{rule}") for rule in trace.suggestions],
            "K": ks,
            "R²": trace.r_squared(ks),
            t("table.largest_vif"): trace.vifs(ks).max(axis=1),
        }
    )
    note = t("table.suggestions_note", count=analysis.final_rows, train=analysis.train_rows)
    return ResultTable("ridge_suggestions", t("table.ridge_suggestions"), frame, note)


def checks_table(residuals: Residuals, t: Translator) -> ResultTable:
    rows = [
        (t(f"table.check_{check.name}"), check.statistic, check.p_value, reading(check, residuals.count, t))
        for check in residuals.checks
    ]
    frame = pd.DataFrame(rows, columns=[t("table.check"), t("table.statistic"), P_VALUE, t("table.reading")])
    return ResultTable(
        "residual_checks", t("table.checks"), frame, t("table.checks_note", count=residuals.count)
    )


def reading(check: Check, rows: int, t: Translator) -> str:
    if check.name == "durbin_watson":
        # Without correlation it is about normal, with mean 2 and variance 4/n.
        is_clear = abs(check.statistic - 2) > max(4 / np.sqrt(rows), 0.2)
        return t(
            "table.independent" if not is_clear else "table.runs" if check.statistic < 2 else "table.zigzags"
        )
    if check.name == "breusch_pagan":
        return t("table.uneven" if check.p_value < SIGNIFICANCE else "table.even")
    return t("table.not_normal" if check.p_value < SIGNIFICANCE else "table.normal")


def eigenvalue_table(analysis: Analysis, found: Collinearity, t: Translator) -> ResultTable:
    values = found.eigenvalues[:MOST_EIGENVALUES]
    with np.errstate(divide="ignore"):
        frame = pd.DataFrame(
            {
                t("table.direction"): np.arange(1, len(values) + 1),
                t("table.eigenvalue"): values,
                t("table.condition_index"): np.sqrt(values[0] / values),
            }
        )
    if found.l2 > 0:
        frame[t("table.with_penalty")] = values + found.l2
    return ResultTable(
        "eigenvalues", t("table.eigenvalues"), frame, t("table.rests_on", count=analysis.final_rows)
    )


def collinearity_reading(analysis: Analysis, found: Collinearity, t: Translator) -> list[str]:
    """Sentences: the condition number, then the terms involved."""
    names, condition = analysis.final_terms(t), found.condition_number(penalised=False)
    degree = "mild" if condition < 100 else "moderate" if condition < 1000 else "severe"
    sentences = [t(f"table.condition_{degree}", value=condition)]
    if found.l2 > 0:
        sentences.append(t("table.condition_penalised", value=found.condition_number(penalised=True)))
    if len(found.dependent):
        sentences.append(t("fit.dependent_columns", names=[names[j] for j in found.dependent]))
    return sentences + [
        t("table.weak_direction", value=value, names=[names[j] for j in terms]) for value, terms in found.weak
    ]


def comparison_table(analysis: Analysis, comparison: Comparison, t: Translator) -> ResultTable:
    variance = analysis.variance
    rows = []
    for one in comparison.contenders:
        name = t(f"model.{one.model}") if one.mix is None else t("table.net_with_mix", mix=one.mix)
        row = {t("table.model"): name, "λ": np.nan if one.lambda_ is None else one.lambda_}
        row |= {t("table.cv_mse"): one.cv_error, t("table.std_error"): one.cv_std_error}
        row |= {t("table.cv_r2"): 1 - one.cv_error / variance.cv, t("table.cv_mae"): one.cv_absolute_error}
        if one.test_error is not None and variance.test is not None:
            row |= {
                t("table.test_mse"): one.test_error,
                t("table.test_r2"): 1 - one.test_error / variance.test,
            }
        rows.append(row | {t("table.terms_kept"): one.terms})
    note = t("table.comparison_note", count=analysis.train_rows, folds=len(analysis.folds))
    return ResultTable("comparison", t("table.comparison"), pd.DataFrame(rows), note)


def selection_table(analysis: Analysis, stability: Stability, lambda_: float, t: Translator) -> ResultTable:
    """At the grid's nearest λ, which the title gives."""
    index = int(np.abs(stability.path.lambdas - lambda_).argmin())
    frequency = stability.frequency[index]
    order = np.lexsort([-np.abs(stability.path.standardized[index]), -frequency])[
        : np.count_nonzero(frequency)
    ]
    names = analysis.final_terms(t)
    frame = pd.DataFrame(
        {
            t("table.term"): [names[j] for j in order],
            t("table.frequency"): frequency[order],
            t("table.estimate"): stability.path.coef[index, order],
        }
    )
    note = t("table.selection_note", resamples=stability.resamples, count=analysis.final_rows)
    return ResultTable(
        "selection", t("table.selection", value=float(stability.path.lambdas[index])), frame, note
    )


def _coefficients(
    analysis: Analysis, fit: Inference, errors: np.ndarray | None, t: Translator
) -> pd.DataFrame:
    classical = np.append(fit.intercept_std_error, fit.std_errors)
    errors = classical if errors is None else np.where(np.isnan(classical), np.nan, errors)
    estimates = np.append(fit.intercept, fit.coef)
    with np.errstate(divide="ignore", invalid="ignore"):
        t_values = estimates / errors
    reach = t_quantile(1 - SIGNIFICANCE, fit.residual_df) * errors
    deviation = analysis.final_training.problem.target_deviation
    frame = pd.DataFrame(
        {
            t("table.term"): [t("term.intercept"), *analysis.final_terms(t)],
            t("table.estimate"): estimates,
            t("table.std_error"): errors,
            "t": t_values,
            P_VALUE: two_sided_p(t_values, fit.residual_df),
            t("table.lower"): estimates - reach,
            t("table.upper"): estimates + reach,
            t("table.beta"): np.append(np.nan, fit.standardized / deviation),
            "VIF": np.append(np.nan, fit.vif),
        }
    )
    return frame if fit.has_intercept else frame.iloc[1:].reset_index(drop=True)


def _goodness(fit: Inference, t: Translator) -> dict[str, float]:
    return {
        "R²": fit.r_squared,
        t("table.adjusted_r2"): fit.adjusted_r_squared,
        t("table.residual_sd"): np.sqrt(fit.residual_variance),
        "F": fit.f_value,
        P_VALUE: fit.f_p_value,
    }
