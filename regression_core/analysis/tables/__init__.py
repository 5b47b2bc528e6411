"""Every table of results. The page, the reports, the CSV files and the terminal all show these."""

from collections.abc import Callable

from regression_core.analysis.findings import Findings
from regression_core.analysis.tables import diagnostics, fit, odds
from regression_core.analysis.tables.table import ResultTable


def on_offer(found: Findings) -> dict[str, Callable[[Findings], ResultTable]]:
    """The tables that exist for this result and are quick enough to export, by name. None is made yet."""
    analysis = found.analysis
    has_unpenalised = found.has_spare_rows and analysis.least_squares is not None
    has_odds = has_unpenalised and analysis.offers("odds_ratios")
    has_least_squares, has_trace = (
        has_unpenalised and not has_odds,
        analysis.can_decompose and analysis.offers("ridge_trace"),
    )
    tables = {
        "coefficients": (fit.coefficients, True),
        "accuracy": (fit.accuracy, True),
        "summary": (fit.summary, True),
        "path": (fit.path, analysis.has_lambda),
        "errors": (fit.errors, analysis.has_lambda),
        "lambda_elsewhere": (fit.lambda_elsewhere, analysis.has_lambda),
        "order": (fit.order, found.has_order),
        "selection": (fit.selection, analysis.selects and found.can_refit),
        "comparison": (fit.comparison, found.can_refit),
        "least_squares": (diagnostics.least_squares, has_least_squares),
        "least_squares_summary": (diagnostics.least_squares_summary, has_least_squares),
        "odds_ratios": (odds.odds_ratios, has_odds),
        "odds_summary": (odds.odds_summary, has_odds),
        "confusion": (odds.confusion_table, analysis.offers("threshold")),
        "eigenvalues": (diagnostics.eigenvalues, analysis.can_decompose),
        "ridge_trace": (diagnostics.ridge_betas, has_trace),
        "ridge_suggestions": (diagnostics.ridge_suggestions, has_trace),
        "ridge": (diagnostics.ridge, has_trace),
        "ridge_summary": (diagnostics.ridge_summary, has_trace),
        "residual_checks": (diagnostics.residual_checks, analysis.offers("residual_checks")),
        "worst_held_out": (diagnostics.worst_held_out, found.can_refit),
        "residuals": (diagnostics.residuals, True),
    }
    return {name: build for name, (build, exists) in tables.items() if exists}
