"""The tables that check the model: least squares, collinearity, the ridge analysis and the residuals."""

import numpy as np
import pandas as pd

from regression_core.analysis.coefficients import coefficients_of
from regression_core.analysis.findings import Findings, collinearity, ridge_trace
from regression_core.analysis.held_out import held_out
from regression_core.analysis.residuals import Check, least_squares_residuals, residuals_of
from regression_core.analysis.result import Result
from regression_core.analysis.tables.table import P_VALUE, ResultTable, by_term, rests_on
from regression_core.locales import Message, Translator
from regression_core.models.collinearity import condition_number
from regression_core.models.least_squares import Inference, infer, t_quantile, two_sided_p
from regression_core.once import once

SIGNIFICANCE = 0.05
MOST_WORST_ROWS = 10


def least_squares(found: Findings) -> ResultTable:
    analysis, fit = found.analysis, found.analysis.inference
    errors = least_squares_residuals(analysis).robust_errors if found.hc3 else None
    notes = [
        rests_on(fit.rows),
        Message("table.errors_hc3" if found.hc3 else "table.beta_note"),
        Message("table.dependent_note") if fit.dependent.any() else None,
        None if fit.has_intercept else Message("table.centred_vif"),
    ]
    table = ResultTable("least_squares", _with_inference(found, fit, errors), notes, analysis.final_terms)
    return table.largest_first("t", fit.has_intercept)


def least_squares_summary(found: Findings) -> ResultTable:
    analysis, fit = found.analysis, found.analysis.inference
    log_weight = least_squares_residuals(analysis).log_weight if analysis.settings.weights else 0
    with np.errstate(divide="ignore"):
        likelihood = (log_weight - fit.rows * (np.log(2 * np.pi * fit.mean_squared_error) + 1)) / 2
    parameters = fit.model_df + fit.has_intercept + 1  # The variance counts as one, as it does in R.
    figures = _goodness(fit) | {"log_likelihood": likelihood, "aic": 2 * parameters - 2 * likelihood}
    figures["bic"] = np.log(fit.rows) * parameters - 2 * likelihood
    return ResultTable("least_squares_summary", pd.DataFrame([figures]), [rests_on(fit.rows)])


def ridge(found: Findings) -> ResultTable:
    training, notes = found.analysis.textbook_training, _ridge_notes(found)
    frame = _with_inference(found, infer(training, found.k), None)
    if not found.biased_tests:
        frame = frame.drop(columns=["t", P_VALUE, "lower", "upper"])
        if found.has_spare_rows:
            plain = _with_inference(found, infer(training), None)
            frame = frame.assign(estimate_least_squares=plain["estimate"], p_least_squares=plain[P_VALUE])
        notes.append(Message("table.least_squares_p" if found.has_spare_rows else "table.no_p"))
    table = ResultTable("ridge", frame, notes, found.analysis.final_terms, Message("table.ridge", k=found.k))
    return table.largest_first("beta", has_intercept=True)


def ridge_summary(found: Findings) -> ResultTable:
    fit, title = infer(found.analysis.textbook_training, found.k), Message("table.ridge_summary", k=found.k)
    frame = pd.DataFrame([{"k": found.k, "effective_df": fit.model_df} | _goodness(fit)])
    frame = frame if found.biased_tests else frame.drop(columns=["f", P_VALUE])
    return ResultTable("ridge_summary", frame, _ridge_notes(found), title=title)


def ridge_suggestions(found: Findings) -> ResultTable:
    analysis, suggested = found.analysis, ridge_trace(found.analysis).suggestions
    rules = {"rule": [Message(f"table.rule_{rule}") for rule in suggested]}
    frame = pd.DataFrame(rules | along_k(found, np.array(list(suggested.values()))))
    note = Message("table.suggestions_note", count=analysis.final_rows, train=analysis.train_rows)
    return ResultTable("ridge_suggestions", frame, [note])


def ridge_betas(found: Findings) -> ResultTable:
    analysis, ks = found.analysis, found.ks
    frame = by_term(along_k(found, ks), ridge_trace(analysis).betas(ks), analysis.final_terms(Translator()))
    notes = [rests_on(analysis.final_rows), Message("table.beta_note")]
    return ResultTable("ridge_trace", frame, notes, analysis.final_terms, by_term=True)


def along_k(found: Findings, ks: np.ndarray) -> dict[str, np.ndarray]:
    trace = ridge_trace(found.analysis)
    return {"k": ks, "r2": trace.r_squared(ks), "largest_vif": trace.vifs(ks).max(axis=1)}


def eigenvalues(found: Findings) -> ResultTable:
    values, penalised = collinearity(found.result).eigenvalues, collinearity(found.result).penalised
    frame = pd.DataFrame({"direction": np.arange(1, len(values) + 1), "eigenvalue": values})
    frame["condition_index"] = (values[0] / frame["eigenvalue"]) ** 0.5
    if penalised is not None:
        frame["with_penalty"] = penalised
    notes = [rests_on(found.analysis.final_rows)]
    return ResultTable(
        "eigenvalues", frame, notes, title=Message("table.eigenvalues"), is_read_from_both_ends=True
    )


def collinearity_in_words(found: Findings, t: Translator) -> tuple[str, str, list[str]]:
    """The condition number; what the penalty makes of it, if anything; and the terms that are involved."""
    seen, names = collinearity(found.result), np.array(found.analysis.final_terms(t), object)
    plain, penalised = condition_number(seen.eigenvalues), seen.penalised
    degree = "mild" if plain < 100 else "moderate" if plain < 1000 else "severe"
    relief = "" if penalised is None else t("table.condition_penalised", value=condition_number(penalised))
    details = [t("table.weak_direction", value=value, names=list(names[terms])) for value, terms in seen.weak]
    if len(seen.dependent):
        # Without an intercept, terms that are dependent once centred can still have unique coefficients.
        key = (
            "fit.dependent_columns"
            if found.analysis.inference.dependent.any()
            else "table.dependent_once_centred"
        )
        details.insert(0, t(key, names=list(names[seen.dependent])))
    return t(f"table.condition_{degree}", value=plain), relief, details


def residual_checks(found: Findings) -> ResultTable:
    seen = residuals_of(found.result)
    rows = [
        (Message(f"table.check_{check.name}"), check.statistic, check.p_value, _conclusion(check, seen.count))
        for check in seen.checks
    ]
    frame = pd.DataFrame(rows, columns=["check", "statistic", P_VALUE, "conclusion"])
    return ResultTable("residual_checks", frame, [Message("table.checks_note", count=seen.count)])


def residuals(found: Findings) -> ResultTable:
    rows, count = residuals_of(found.result).rows, found.analysis.final_rows
    note = (
        rests_on(count) if len(rows) == count else Message("table.rows_sampled", shown=len(rows), count=count)
    )
    return ResultTable("residuals", rows, [note])


def worst_held_out(found: Findings) -> ResultTable:
    """A row can fit well only because a term bends to it. Held out, it shows."""
    return ResultTable(
        "worst_held_out",
        _worst_held_out(found.result),
        [Message("table.worst_note", name=found.analysis.target)],
    )


@once
def _worst_held_out(result: Result) -> pd.DataFrame:
    rows = held_out(result.analysis, result.fit)
    columns = {"row": rows.number, "observed": rows.predicted + rows.residuals, "predicted": rows.predicted}
    frame = pd.DataFrame(columns)
    if result.analysis.settings.log_target:
        with np.errstate(over="ignore"):
            frame[["observed", "predicted"]] = np.exp(frame[["observed", "predicted"]])
    frame["residual"] = frame["observed"] - frame["predicted"]
    return frame.iloc[np.argsort(-np.abs(rows.residuals), kind="stable")[:MOST_WORST_ROWS]]


def _conclusion(check: Check, rows: int) -> Message:
    if check.name == "durbin_watson":
        # Without correlation the statistic is about normal, with mean 2 and variance 4/n.
        if abs(check.statistic - 2) <= max(4 / np.sqrt(rows), 0.2):
            return Message("table.independent")
        return Message("table.runs" if check.statistic < 2 else "table.zigzags")
    if check.name == "breusch_pagan":
        return Message("table.uneven" if check.p_value < SIGNIFICANCE else "table.even")
    return Message("table.not_normal" if check.p_value < SIGNIFICANCE else "table.normal")


def _ridge_notes(found: Findings) -> list[Message | None]:
    return [
        rests_on(found.analysis.final_rows),
        Message("table.approximate") if found.k > 0 and found.biased_tests else None,
    ]


def _with_inference(found: Findings, fit: Inference, robust_errors: np.ndarray | None) -> pd.DataFrame:
    frame, errors = (
        coefficients_of(found.analysis, fit, True),
        np.append(fit.intercept_std_error, fit.std_errors),
    )
    if robust_errors is not None:
        errors = np.where(np.isnan(errors), np.nan, robust_errors)
    t_values, reach = frame["estimate"] / errors, t_quantile(1 - SIGNIFICANCE, fit.residual_df) * errors
    frame = frame[["term", "estimate"]].assign(
        std_error=errors,
        t=t_values,
        p=two_sided_p(t_values, fit.residual_df),
        lower=frame["estimate"] - reach,
        upper=frame["estimate"] + reach,
        beta=frame["beta"],
        vif=np.append(np.nan, fit.vif),
    )
    return frame if fit.has_intercept else frame.iloc[1:]


def _goodness(fit: Inference) -> dict[str, float]:
    figures = {"r2": fit.r_squared, "adjusted_r2": fit.adjusted_r_squared}
    return figures | {"residual_sd": np.sqrt(fit.residual_variance), "f": fit.f_value, P_VALUE: fit.f_p_value}
