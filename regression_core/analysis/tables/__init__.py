"""Every table of results. The page, the reports, the CSV files and the terminal all show these."""

from collections.abc import Callable

from regression_core.analysis.findings import Findings
from regression_core.analysis.tables import diagnostics, fit
from regression_core.analysis.tables.table import ResultTable


def on_offer(found: Findings) -> dict[str, Callable[[Findings], ResultTable]]:
    """The tables that exist for this result and are quick enough to export, by name. None is made yet."""
    analysis = found.analysis
    has_least_squares = found.has_spare_rows and analysis.has_least_squares
    tables = {
        "coefficients": (fit.coefficients, True),
        "accuracy": (fit.accuracy, True),
        "summary": (fit.summary, True),
        "path": (fit.path, analysis.has_lambda),
        "errors": (fit.errors, analysis.has_lambda),
        "lambda_elsewhere": (fit.lambda_elsewhere, analysis.has_lambda),
        "order": (fit.order, analysis.selects),
        "selection": (fit.selection, analysis.selects and found.can_refit),
        "comparison": (fit.comparison, found.can_refit),
        "least_squares": (diagnostics.least_squares, has_least_squares),
        "least_squares_summary": (diagnostics.least_squares_summary, has_least_squares),
        "eigenvalues": (diagnostics.eigenvalues, analysis.can_decompose),
        "ridge_trace": (diagnostics.ridge_betas, analysis.can_decompose),
        "ridge_suggestions": (diagnostics.ridge_suggestions, analysis.can_decompose),
        "ridge": (diagnostics.ridge, analysis.can_decompose),
        "ridge_summary": (diagnostics.ridge_summary, analysis.can_decompose),
        "residual_checks": (diagnostics.residual_checks, found.can_examine),
        "worst_held_out": (diagnostics.worst_held_out, found.can_refit),
        "residuals": (diagnostics.residuals, found.can_examine),
    }
    return {name: build for name, (build, exists) in tables.items() if exists}
