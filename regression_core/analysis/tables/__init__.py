"""Every table of results. The page, the reports, the CSV files and the terminal all show these."""

from collections.abc import Callable
from functools import partial

from regression_core.analysis.findings import Findings
from regression_core.analysis.tables import diagnostics, fit, odds
from regression_core.analysis.tables.table import ResultTable

BUILDERS: dict[str, Callable[[Findings], ResultTable]] = {
    "coefficients": fit.coefficients,
    "accuracy": fit.accuracy,
    "summary": fit.summary,
    "path": fit.path,
    "errors": fit.errors,
    "lambda_elsewhere": fit.lambda_elsewhere,
    "order": fit.order,
    "selection": fit.selection,
    "comparison": fit.comparison,
    "least_squares": diagnostics.least_squares,
    "least_squares_summary": diagnostics.least_squares_summary,
    "odds_ratios": odds.odds_ratios,
    "odds_summary": odds.odds_summary,
    "confusion": odds.confusion_table,
    "eigenvalues": diagnostics.eigenvalues,
    "ridge_trace": diagnostics.ridge_betas,
    "ridge_suggestions": diagnostics.ridge_suggestions,
    "ridge": diagnostics.ridge,
    "ridge_summary": diagnostics.ridge_summary,
    "residual_checks": diagnostics.residual_checks,
    "worst_held_out": diagnostics.worst_held_out,
    "residuals": diagnostics.residuals,
    "training_coefficients": partial(fit.coefficients, of_training=True),
}


def on_offer(found: Findings) -> dict[str, Callable[[Findings], ResultTable]]:
    """The tables that exist for this result and are quick enough to export, by name. None is made yet."""
    analysis = found.analysis
    has_unpenalised = found.has_spare_rows and analysis.least_squares is not None
    has_odds = has_unpenalised and analysis.offers("odds_ratios")
    has_least_squares, has_trace = (
        has_unpenalised and not has_odds,
        analysis.can_decompose and analysis.offers("ridge_trace"),
    )
    exists = {
        "coefficients": True,
        "accuracy": True,
        "summary": True,
        "path": analysis.has_lambda,
        "errors": analysis.has_lambda,
        "lambda_elsewhere": analysis.has_lambda,
        "order": found.has_order,
        "selection": analysis.selects and found.can_refit,
        "comparison": found.can_refit,
        "least_squares": has_least_squares,
        "least_squares_summary": has_least_squares,
        "odds_ratios": has_odds,
        "odds_summary": has_odds,
        "confusion": analysis.offers("threshold"),
        "eigenvalues": analysis.can_decompose,
        "ridge_trace": has_trace,
        "ridge_suggestions": has_trace,
        "ridge": has_trace,
        "ridge_summary": has_trace,
        "residual_checks": analysis.offers("residual_checks"),
        "worst_held_out": found.can_refit,
        "residuals": True,
    }
    return {name: BUILDERS[name] for name in exists if exists[name]}
