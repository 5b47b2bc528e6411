"""What a report says and shows, in order. The HTML and the Word report both set this."""

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial

import numpy as np

from regression_core.analysis.coefficients import estimates
from regression_core.analysis.comparison import compare
from regression_core.analysis.findings import Findings
from regression_core.analysis.residuals import residuals_of
from regression_core.analysis.result import Analysis
from regression_core.analysis.sections import checked_sections
from regression_core.analysis.stability import STEADY_SHARE, stability_at
from regression_core.analysis.tables.diagnostics import collinearity_in_words
from regression_core.export.correlations import correlations
from regression_core.export.document import Cited, Element, Points, Prose, Report, Section
from regression_core.export.effects import references_in_words
from regression_core.export.equations import fitted_equation, prediction
from regression_core.export.excerpts import MOST_ROWS_IN_BRIEF, MOST_ROWS_LISTED, Excerpts
from regression_core.export.methods import methods
from regression_core.export.overview import decisions, finding
from regression_core.export.pictures import chances_picture, fit_picture, residual_picture
from regression_core.export.references import WORKS
from regression_core.export.ridge_analysis import reading, ridge_analysis
from regression_core.export.typesetting import lookalikes_in
from regression_core.figures.explore.summary import sentence
from regression_core.locales import Message, Translator, prose
from regression_core.models.ridge_trace import VIF_LIMIT

MOST_DIRECTIONS_LISTED = 3


def describe(found: Findings, t: Translator, sections: Collection[str] | None = None) -> Report:
    """Nothing is computed for a section that is not chosen."""
    analysis, chosen = found.analysis, checked_sections(found, sections)
    writer = _Writer(found, t, chosen)
    parts: dict[str, Callable[[], Iterable[Element]]] = {
        "finding": partial(finding, found, t),
        "data": writer.data,
        "correlations": partial(correlations, found, t),
        "methods": partial(methods, found, t),
        "results": writer.results,
        "classification": writer.classification,
        "selection": writer.selection,
        "comparison": writer.comparison,
        "collinearity": writer.collinearity,
        "ridge": partial(ridge_analysis, found, writer.tables, t, "results" in chosen),
        "diagnostics": writer.diagnostics,
        "elsewhere": writer.elsewhere,
        "references": list,  # They are gathered as the text is numbered.
    }
    return Report(
        t(f"report.title_{analysis.settings.model}", name=analysis.target_label(t)),
        t("report.subtitle", name=analysis.source.name or t("report.unnamed"), count=analysis.rows_used),
        [Section(name, list(parts[name]())) for name in chosen],
        lookalikes_in(_users_names(analysis)),
    )


def _users_names(analysis: Analysis) -> Iterator[str]:
    yield from [analysis.source.name or "", *analysis.roles.kinds]
    if outcome := analysis.roles.outcome:
        yield from [outcome.event, *outcome.others]
    for group in analysis.design.encoder.groups:
        yield from group[0].levels


class _Writer:
    def __init__(self, found: Findings, t: Translator, chosen: Collection[str]) -> None:
        self.found, self.analysis, self.t, self.chosen = found, found.analysis, t, chosen
        self.tables = Excerpts(found, t)
        # Where the model is itself the fit without a penalty, that fit's tests are among the results.
        self.is_unpenalised = not (self.analysis.has_lambda or self.analysis.settings.positive)
        self.has_tests = "odds_ratios" in self.tables or "least_squares" in self.tables

    def data(self) -> Iterator[Element]:
        t, analysis, tables = self.t, self.analysis, self.tables
        kinds = [analysis.roles.kinds[name] for name in analysis.features]
        yield t(
            "report.data",
            rows=int(analysis.design.split.row_starts[-1]),
            columns=len(analysis.roles.kinds),
            used=analysis.rows_used,
            name=analysis.target,
            features=self._listed(analysis.features),
            kinds=[t(f"report.kind_{kind}", count=kinds.count(kind)) for kind in dict.fromkeys(kinds)],
        )
        yield tables.strongest(tables["summary"], "correlation", "report.cut_correlation").translated(t)
        yield from decisions(self.found, t)

    def results(self) -> Iterator[Element]:
        t, analysis, result, tables = self.t, self.analysis, self.found.result, self.tables
        first = t("report.training_fit", count=analysis.train_rows) if analysis.test_rows else None
        yield Prose([first, sentence(result, t)])
        yield fit_picture(self.found, t)
        yield tables.whole("accuracy")
        kept = np.count_nonzero(result.final.coef)
        differs = kept != np.count_nonzero(result.fit.coef)
        yield t(
            "report.equation_differs" if differs else "report.equation", count=analysis.final_rows, kept=kept
        )
        final, per_sd = estimates(analysis, result.final), result.final.per_sd
        yield fitted_equation("model", prediction(analysis), final, per_sd, analysis.final_terms(t), t)
        left = "report.left_chance" if analysis.roles.outcome else "report.left_prediction"
        yield Prose([t(left, name=analysis.target_label(t)), references_in_words(analysis, t)])
        if self.is_unpenalised and self.has_tests:
            yield from self._unpenalised()
        else:
            yield tables.strongest(tables["coefficients"], "per_sd", "report.cut_coefficients").translated(t)
        is_read_later = self.found.k_is_lambda and "ridge" in self.chosen and "ridge" in tables
        if analysis.only_shrinks and not (is_read_later or analysis.separating_columns):
            yield from reading(analysis, final, per_sd, t)

    def classification(self) -> Iterator[Element]:
        t, outcome = self.t, self.analysis.roles.outcome
        assert outcome is not None
        threshold = t("report.threshold", threshold=self.found.threshold)
        yield Prose([Cited(t("report.classification"), ["roc"]), threshold])
        yield chances_picture(self.found, outcome, t)
        yield self.tables.whole("confusion")

    def selection(self) -> Iterator[Element]:
        t, found, tables = self.t, self.found, self.tables
        coef, names = found.result.final.coef, self.analysis.final_terms(t)
        strongest = np.argsort(-np.abs(found.result.final.per_sd), kind="stable")
        kept = [names[j] for j in strongest if coef[j]]
        opening = t("report.kept", names=self._listed(kept)) if kept else t("report.kept_none")
        if "selection" not in tables:
            yield Prose([opening, t("report.no_selection")])
        else:
            (frequency,) = stability_at(found.result).frequency
            steady = [names[j] for j in strongest if frequency[j] >= STEADY_SHARE and coef[j]]
            verdict = t("report.steady", names=self._listed(steady)) if steady else t("report.steady_none")
            method = Cited(t("report.resampled"), ["resampled_lasso"])
            yield Prose([method, opening, verdict if kept else None])
            if len((frequencies := tables.first("selection")).frame):
                yield frequencies
        if "order" in tables and len((order := tables.first("order", MOST_ROWS_IN_BRIEF)).frame):
            yield order

    def comparison(self) -> Iterator[Element]:
        t = self.t
        if "comparison" not in self.tables:
            yield t("report.no_comparison")
            return
        found = compare(self.analysis)
        rivals = Cited(t("report.compared"), [model for model in found.frame.index if model in WORKS])
        yield Prose(
            [rivals, t(found.verdict), None if found.unbeaten_baseline else t(found.smallest.in_words)]
        )
        yield self.tables.whole("comparison")

    def collinearity(self) -> Iterator[Element]:
        t, found = self.t, self.found
        if not found.has_spare_rows:
            yield t("report.no_spare_rows", terms=found.term_count, rows=self.analysis.final_rows)
            return
        if "eigenvalues" not in self.tables:
            yield t("report.no_decomposition")
        else:
            headline, relief, details = collinearity_in_words(found, t)
            inflated = int((self.analysis.inference.vif > VIF_LIMIT).sum())
            counted = t("report.inflated", count=inflated, terms=found.term_count)
            opening = Cited(t("report.collinearity"), ["collinearity"])
            yield Prose([opening, headline, relief, counted, t("report.directions") if details else None])
            if details:
                yield Points(details[:MOST_DIRECTIONS_LISTED])
            yield self.tables.first("eigenvalues", MOST_ROWS_IN_BRIEF)
        if self.has_tests and not (self.is_unpenalised and "results" in self.chosen):
            yield Prose([None if self.is_unpenalised else t("report.least_squares_apart")])
            yield from self._unpenalised()

    def diagnostics(self) -> Iterator[Element]:
        t, tables, residuals = self.t, self.tables, residuals_of(self.found.result)
        rows = residuals.rows
        if "residual_checks" in tables and not residuals.checks:
            yield t("report.exact_fit")
            return
        if rows["cook"].notna().any():
            worst = rows.loc[rows["cook"].idxmax()]
            key = "report.influential" if worst["cook"] > 1 else "report.not_influential"
            told = t(key, row=str(int(worst["row"])), value=float(worst["cook"]))
            yield Prose([Cited(t("report.cook"), ["cook"]), told])
        yield residual_picture(self.found, prose(tables["residuals"].notes, t), residuals.has_leverage, t)
        if "residual_checks" in tables:
            made = [check.name for check in residuals.checks if not np.isnan(check.statistic)]
            # The statistic is Koenker's form of Breusch and Pagan's.
            works = [*made, "studentised"] if "breusch_pagan" in made else made
            names = [t(f"table.check_{name}") for name in made]
            yield Prose([Cited(t("report.checks", names=names), works)])
            yield tables.whole("residual_checks")
        if "worst_held_out" in tables:
            # A report quotes no cell of the table, so it gives only each row and its miss.
            is_logged = self.analysis.settings.log_target
            units = Message("report.worst_in_units", name=self.analysis.target) if is_logged else None
            yield tables["worst_held_out"].cut(slice(5), units, ["observed", "predicted"]).translated(t)

    def elsewhere(self) -> Iterator[Element]:
        yield self.t("report.elsewhere", value=self.found.result.lambda_)
        yield self.tables["lambda_elsewhere"].cut(slice(None), without=["value"]).translated(self.t)

    def _unpenalised(self) -> Iterator[Element]:
        t, tables = self.t, self.tables
        if "odds_ratios" in tables:
            table = tables.strongest(tables["odds_ratios"], "z", "report.cut_t")
            yield table.cut(slice(None), without=["odds_ratio_per_sd", "vif"]).translated(t)
            yield tables.whole("odds_summary")
            return
        if self.found.hc3:
            yield Prose([Cited(t("report.robust"), ["hc3"])])
        table = tables.strongest(tables["least_squares"], "t", "report.cut_t")
        yield tables.without_intervals(table) if self.analysis.has_lambda else table.translated(t)
        yield tables.whole("least_squares_summary")

    def _listed(self, names: list[str]) -> str | list[str]:
        """A report has room for more names than a message lists."""
        return self.t("common.list_separator").join(names) if len(names) <= MOST_ROWS_LISTED else names
