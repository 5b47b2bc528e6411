"""Every result table by name: which of them exist for an analysis, and all of them in one file."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from regression_core.analysis import tables
from regression_core.analysis.tables import ResultTable
from regression_core.export.document import prose
from regression_core.export.elsewhere import elsewhere_table
from regression_core.export.findings import Findings
from regression_core.export.spreadsheet import csv_bytes, zip_bytes
from regression_core.figures.explore.summary import MOST_KNOTS, order_table
from regression_core.locales import Translator

Tables = dict[str, Callable[[], ResultTable]]


def tables_of(found: Findings, t: Translator) -> Tables:
    """Listing them costs nothing: each is made when it is called."""
    result, analysis = found.result, found.analysis

    def own(build: Callable[[Findings, Translator], tuple[pd.DataFrame, str]], name: str) -> ResultTable:
        return ResultTable(name, t(f"export.table_{name}"), *build(found, t))

    def mine(**builders: Callable[[Findings, Translator], tuple[pd.DataFrame, str]]) -> Tables:
        return {name: partial(own, build, name) for name, build in builders.items()}

    offered = mine(coefficients=_coefficients, accuracy=_accuracy, summary=_summary)
    if found.is_penalised:
        offered |= mine(path=_path, errors=_errors)
        offered["lambda_elsewhere"] = lambda: elsewhere_table(result, t)
    if found.selects:
        offered |= mine(order=_order)
    if found.selects and found.can_refit:
        offered["selection"] = lambda: tables.selection_table(analysis, found.stability, result.lambda_, t)
    if found.can_refit:
        offered["comparison"] = lambda: tables.comparison_table(analysis, found.comparison, t)
    if found.has_least_squares:
        offered["least_squares"] = lambda: tables.least_squares_table(
            analysis, t, found.least_squares_residuals if found.hc3 else None
        )
        offered["least_squares_summary"] = lambda: tables.least_squares_summary(
            analysis, found.least_squares_residuals, t
        )
    if found.can_decompose:
        offered["eigenvalues"] = lambda: tables.eigenvalue_table(analysis, found.collinearity, t)
        offered |= mine(ridge_trace=_ridge_trace)
        offered["ridge_suggestions"] = lambda: tables.ridge_suggestions(analysis, found.trace, t)
        offered["ridge"] = lambda: tables.ridge_tables(analysis, found.trace, found.k, t)[0]
        offered["ridge_summary"] = lambda: tables.ridge_tables(analysis, found.trace, found.k, t)[1]
    if found.can_examine:
        offered["residual_checks"] = lambda: tables.checks_table(found.residuals, t)
        offered |= mine(residuals=_residuals)
    return offered


def tables_zip(found: Findings, t: Translator) -> bytes:
    """With a list of contents, which says what rows each table rests on."""
    built = {f"{name}.csv": build() for name, build in tables_of(found, t).items()}
    contents = pd.DataFrame(
        [(name, table.title, table.note) for name, table in built.items()],
        columns=[t("export.file"), t("export.title"), t("export.note")],
    )
    frames = {"contents.csv": contents} | {name: table.frame for name, table in built.items()}
    return zip_bytes({name: csv_bytes(frame) for name, frame in frames.items()})


def _coefficients(found: Findings, t: Translator) -> tuple[pd.DataFrame, str]:
    """Strongest first."""
    analysis, fit = found.analysis, found.result.final
    effect = fit.coef * found.centred.scale
    frame = pd.DataFrame(
        {
            t("table.term"): [t("term.intercept"), *analysis.final_terms(t)],
            t("table.estimate"): np.append(fit.intercept, fit.coef) + 0.0,
            t("export.per_deviation"): np.append(np.nan, effect) + 0.0,
            t("table.beta"): np.append(np.nan, effect / found.centred.target_deviation) + 0.0,
        }
    )
    order = [*[0] * analysis.settings.intercept, *(1 + np.argsort(-np.abs(effect), kind="stable"))]
    note = prose([t("table.rests_on", count=analysis.final_rows), t("export.coefficients_note")], t)
    return frame.iloc[order], note


def _accuracy(found: Findings, t: Translator) -> tuple[pd.DataFrame, str]:
    errors, explained = vars(found.result.errors), vars(found.result.r_squared)
    rows = [
        (t(f"export.on_{part}"), error, error**0.5, explained[part])
        for part, error in errors.items()
        if error is not None
    ]
    frame = pd.DataFrame(rows, columns=[t("export.measured_on"), "MSE", "RMSE", "R²"])
    analysis = found.analysis
    return frame, t("export.accuracy_note", count=analysis.train_rows, name=analysis.target_label(t))


def _summary(found: Findings, t: Translator) -> tuple[pd.DataFrame, str]:
    """Without extremes or medians, which are cells of the table."""
    analysis, problem = found.analysis, found.centred
    rows, deviation = analysis.final_rows, problem.target_deviation
    frame = pd.DataFrame(
        {
            t("table.term"): [analysis.target_label(t), *analysis.final_terms(t)],
            t("export.mean"): np.append(problem.centre[-1], problem.mean),
            t("export.deviation"): np.append(deviation, problem.scale) * np.sqrt(rows / (rows - 1)),
            t("export.correlation"): np.append(
                np.nan, np.where(problem.varies, problem.correlation / deviation, np.nan)
            ),
        }
    )
    notes = [t("table.rests_on", count=rows)]
    notes += [t("export.summary_filled")] * bool(len(analysis.design.learner.flagged))
    notes += [t("export.summary_weighted")] * bool(analysis.settings.weights)
    return frame, prose(notes, t)


def _by_term(leading: dict[str, np.ndarray], values: np.ndarray, names: list[str]) -> pd.DataFrame:
    # A term may share its name with a leading column.
    return pd.DataFrame(np.column_stack([*leading.values(), values]), columns=[*leading, *names])


def _path(found: Findings, t: Translator) -> tuple[pd.DataFrame, str]:
    analysis, path = found.analysis, found.analysis.path
    frame = _by_term({"λ": path.lambdas, t("term.intercept"): path.intercept}, path.coef, analysis.terms(t))
    return frame, t("export.path_note", count=analysis.train_rows)


def _errors(found: Findings, t: Translator) -> tuple[pd.DataFrame, str]:
    analysis, validation = found.analysis, found.analysis.validation
    columns = {
        "λ": analysis.path.lambdas,
        t("explore.mse_train"): analysis.train_error,
        t("table.cv_mse"): validation.mean_error,
        t("table.std_error"): validation.std_error,
        t("table.test_mse"): analysis.test_error,
    }
    frame = pd.DataFrame({name: values for name, values in columns.items() if values is not None})
    return frame, t("export.accuracy_note", count=analysis.train_rows, name=analysis.target_label(t))


def _order(found: Findings, t: Translator) -> tuple[pd.DataFrame, str]:
    frame = order_table(found.analysis, t)
    notes = [t("explore.order_rests_on", count=found.analysis.train_rows)]
    notes += [t("explore.order_is_cut", count=MOST_KNOTS)] * (len(frame) == MOST_KNOTS)
    return frame, prose(notes, t)


def _ridge_trace(found: Findings, t: Translator) -> tuple[pd.DataFrame, str]:
    trace, ks = found.trace, found.ks
    leading = {"K": ks, "R²": trace.r_squared(ks), t("table.largest_vif"): trace.vifs(ks).max(axis=1)}
    frame = _by_term(leading, trace.coefficients(ks), found.analysis.final_terms(t))
    return frame, prose(
        [t("table.rests_on", count=found.analysis.final_rows), t("table.errors_classical")], t
    )


def _residuals(found: Findings, t: Translator) -> tuple[pd.DataFrame, str]:
    rows, count = found.residuals.rows, found.residuals.count
    frame = rows.rename(columns=lambda name: t(f"export.row_{name}"))
    is_whole = len(rows) == count
    return frame, t("table.rests_on" if is_whole else "export.rows_sampled", shown=len(rows), count=count)
