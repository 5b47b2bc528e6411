"""What a report says and shows, in order. The HTML and the Word report both set this."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from regression_core.analysis.comparison import compare
from regression_core.analysis.findings import Findings
from regression_core.analysis.residuals import residuals_of
from regression_core.analysis.stability import STEADY_SHARE, stability_at
from regression_core.analysis.tables import on_offer
from regression_core.analysis.tables.diagnostics import along_k, collinearity_in_words
from regression_core.analysis.tables.odds import unseen_rows
from regression_core.analysis.tables.table import ResultTable, TranslatedTable
from regression_core.export import plots
from regression_core.export.document import Element, Figure, Formula, Picture, Points, Report, Section
from regression_core.export.methods import methods
from regression_core.export.overview import decisions, finding
from regression_core.figures.diagnose import residual_scene
from regression_core.figures.explore import explore_scene
from regression_core.figures.explore.summary import equation, sentence
from regression_core.figures.ridge import reach_for, ridge_scene
from regression_core.figures.scene import Scene
from regression_core.figures.threshold import THRESHOLDS, threshold_scene
from regression_core.locales import Message, Translator, prose
from regression_core.models.ridge_trace import VIF_LIMIT

MOST_ROWS_LISTED = 25
MOST_ROWS_IN_BRIEF = 15
MOST_DIRECTIONS_LISTED = 3


def describe(found: Findings, t: Translator) -> Report:
    analysis, writer = found.analysis, _Writer(found, t)
    parts = {
        "finding": finding(found, t),
        "data": writer.data(),
        "methods": iter(methods(found, t)),
        "results": writer.results(),
        "classification": writer.classification(),
        "selection": writer.selection(),
        "comparison": writer.comparison(),
        "collinearity": writer.collinearity(),
        "ridge": writer.ridge(),
        "diagnostics": writer.diagnostics(),
        "elsewhere": writer.elsewhere(),
    }
    sections = [Section(t(f"report.section_{name}"), list(elements)) for name, elements in parts.items()]
    return Report(
        t(f"report.title_{analysis.settings.model}", name=analysis.target_label(t)),
        t("report.subtitle", name=analysis.source.name or t("report.unnamed"), count=analysis.rows_used),
        [section for section in sections if section.elements],
    )


class _Writer:
    def __init__(self, found: Findings, t: Translator) -> None:
        self.found, self.analysis, self.t = found, found.analysis, t
        self.tables = {name: partial(build, found) for name, build in on_offer(found).items()}

    def data(self) -> Iterator[Element]:
        t, analysis = self.t, self.analysis
        kinds = [analysis.roles.kinds[name] for name in analysis.features]
        yield t(
            "report.data",
            rows=int(analysis.design.split.row_starts[-1]),
            columns=len(analysis.roles.kinds),
            used=analysis.rows_used,
            name=analysis.target,
            features=analysis.features,
            kinds=[t(f"report.kind_{kind}", count=kinds.count(kind)) for kind in dict.fromkeys(kinds)],
        )
        yield self._strongest("summary", "correlation", "report.cut_correlation").translated(t)
        yield from decisions(self.found, t)

    def results(self) -> Iterator[Element]:
        t, analysis, result = self.t, self.analysis, self.found.result
        first = t("report.training_fit", count=analysis.train_rows) if analysis.test_rows else None
        yield prose([first, sentence(result, t)], t)
        note = t("report.on_training" if analysis.test_rows else "table.rests_on", count=analysis.train_rows)
        figures = [
            self._figure("paths", prose([note, t("report.lambda_line"), self._named()], t)),
            self._figure("errors", prose([note, t("report.errors_note")], t)),
        ]
        caption = t("report.scene_explore" if analysis.has_lambda else "report.scene_fit")
        yield Picture(
            figures if analysis.has_lambda else [],
            lambda: replace(explore_scene(analysis, t, result), row_height=270, tour=()),
            caption,
        )
        kept = np.count_nonzero(result.final.coef)
        differs = kept != np.count_nonzero(result.fit.coef)
        yield t(
            "report.equation_differs" if differs else "report.equation", count=analysis.final_rows, kept=kept
        )
        pieces = [text for piece in equation(result, t) for text in piece if text]
        yield Formula(" ".join(pieces).replace(" × ", "\u00a0×\u00a0"))
        if self.found.has_odds_tests and "odds_ratios" in self.tables:
            yield from self._odds_ratios()
        else:
            yield self._strongest("coefficients", "per_sd", "report.cut_coefficients").translated(t)
        yield self._whole("accuracy")

    def classification(self) -> Iterator[Element]:
        t, found = self.t, self.found
        if "confusion" in self.tables and (outcome := self.analysis.roles.outcome):
            rows = unseen_rows(found.result)
            note = t("chance.unseen_rows", count=len(rows[0]))
            yield t("chance.report_classification", threshold=found.threshold)

            def scene() -> Scene:
                moving = threshold_scene(rows, outcome, self.analysis.target_label(t), note, t)
                assert moving.control is not None
                start = int(np.abs(THRESHOLDS - found.threshold).argmin())
                return replace(moving, control=replace(moving.control, start=start))

            yield Picture(
                [self._figure("chances", t("chance.figure_note"))], scene, t("chance.scene_threshold")
            )
            yield self._whole("confusion")

    def _odds_ratios(self) -> Iterator[Element]:
        yield (
            self._strongest("odds_ratios", "z", "report.cut_t")
            .cut(slice(None), without=["odds_ratio_per_sd", "vif"])
            .translated(self.t)
        )
        yield self._whole("odds_summary")

    def selection(self) -> Iterator[Element]:
        t, found = self.t, self.found
        if not found.analysis.selects:
            return
        coef, names = found.result.final.coef, self.analysis.final_terms(t)
        strongest = np.argsort(-np.abs(found.result.final.per_sd), kind="stable")
        kept = [names[j] for j in strongest if coef[j]]
        sentences = [t("report.kept", names=kept) if kept else t("report.kept_none")]
        if "selection" not in self.tables:
            yield prose([*sentences, t("report.no_selection")], t)
        else:
            (frequency,) = stability_at(found.result).frequency
            steady = [names[j] for j in strongest if frequency[j] >= STEADY_SHARE and coef[j]]
            sentences.append(t("report.steady", names=steady) if steady else t("report.steady_none"))
            yield prose(sentences, t)
            yield self._first("selection")
        if "order" in self.tables and len((order := self._first("order", MOST_ROWS_IN_BRIEF)).frame):
            yield order

    def comparison(self) -> Iterator[Element]:
        if "comparison" not in self.tables:
            yield self.t("report.no_comparison")
            return
        found = compare(self.analysis)
        yield prose([found.verdict, None if found.unbeaten_baseline else found.smallest.in_words], self.t)
        yield self._whole("comparison")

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
            yield prose([headline, relief, t("report.inflated", count=inflated, terms=found.term_count)], t)
            if details:
                yield Points(details[:MOST_DIRECTIONS_LISTED])
            yield self._first("eigenvalues", MOST_ROWS_IN_BRIEF, at_both_ends=True)
        if "odds_ratios" in self.tables and not found.has_odds_tests:
            yield t("report.least_squares_apart")
            yield from self._odds_ratios()
        if "least_squares" in self.tables:
            if found.analysis.has_lambda or self.analysis.settings.positive:
                yield t("report.least_squares_apart")
            table = self._strongest("least_squares", "t", "report.cut_t")
            yield self._without_intervals(table) if self.analysis.has_lambda else table.translated(t)
            yield self._whole("least_squares_summary")

    def ridge(self) -> Iterator[Element]:
        t, found = self.t, self.found
        if not self.analysis.offers("ridge_trace"):
            return
        if "ridge" not in self.tables:
            yield t("report.no_decomposition")
            return
        why = "lambda" if found.k_is_lambda else "cv" if found.ridge_k is None else "chosen"
        along = along_k(found, np.array([0, found.k]))
        (r_before, r_after), (before, after) = (f"{fit:.4f}" for fit in along["r2"]), along["largest_vif"]
        effect = t("report.k_effect", r_before=r_before, r_after=r_after, before=before, after=after)
        yield prose([t("report.ridge"), t(f"report.k_{why}", k=found.k), effect if found.k > 0 else None], t)
        note = t("table.rests_on", count=self.analysis.final_rows)
        close_up = t("report.close_up") if plots.needs_close_up(found) else None
        figures = [
            self._figure("trace", prose([note, close_up, t("report.k_line"), self._named()], t)),
            self._figure("inflation", prose([note, t("report.k_line"), t("report.vif_line")], t)),
        ]
        scene = partial(ridge_scene, self.analysis, t, reach_for(found.k), found.k)
        yield Picture(figures, scene, prose([t("report.scene_ridge"), note], t))
        yield self._whole("ridge_suggestions")
        table = self._strongest("ridge", "beta", "report.cut_coefficients")
        yield self._without_intervals(table) if found.biased_tests else table.translated(t)
        yield self._whole("ridge_summary")

    def diagnostics(self) -> Iterator[Element]:
        t, found = self.t, self.found
        residuals = residuals_of(found.result)
        rows = residuals.rows
        if "residual_checks" in self.tables and not residuals.checks:
            yield t("report.exact_fit")
            return
        if rows["cook"].notna().any():
            worst = rows.loc[rows["cook"].idxmax()]
            key = "report.influential" if worst["cook"] > 1 else "report.not_influential"
            yield t(key, row=str(int(worst["row"])), value=float(worst["cook"]))
        note = prose(self.tables["residuals"]().notes, t)
        caption = prose([t("report.scene_residuals"), note], t)
        figure = self._figure("residuals", note)
        if not residuals.has_leverage:
            figure = Figure(
                t("report.figure_residuals_without_leverage"), partial(plots.residuals, found), note
            )
        yield Picture([figure], self._residual_scene, caption)
        if "residual_checks" in self.tables:
            yield self._whole("residual_checks")
        if "worst_held_out" in self.tables:
            # A report quotes no cell of the table, so it gives only each row and its miss.
            yield (
                self.tables["worst_held_out"]().cut(slice(5), without=["observed", "predicted"]).translated(t)
            )

    def elsewhere(self) -> Iterator[Element]:
        if "lambda_elsewhere" in self.tables:
            yield self.t("report.elsewhere", value=self.found.result.lambda_)
            yield self.tables["lambda_elsewhere"]().cut(slice(None), without=["value"]).translated(self.t)

    def _residual_scene(self) -> Scene:
        """A report has no chart against a feature, which would put that column's cells in the file."""
        scene = residual_scene(self.found.result, self.t)
        *others, by_row = scene.charts
        return replace(scene, charts=[*others, replace(by_row, across=2)])

    def _figure(self, name: str, note: str) -> Figure:
        return Figure(self.t(f"report.figure_{name}"), partial(getattr(plots, name), self.found), note)

    def _named(self) -> Message | None:
        is_cut = self.found.term_count > plots.MOST_NAMED
        return Message("report.strongest_named", count=plots.MOST_NAMED) if is_cut else None

    def _whole(self, name: str) -> TranslatedTable:
        return self.tables[name]().translated(self.t)

    def _strongest(self, name: str, column: str, cut: str) -> ResultTable:
        """Keeps the terms with the largest figures in `column`, in their order, under the leading row."""
        table = self.tables[name]()
        lead = len(table.frame) - self.found.term_count
        sizes = table.frame[column].abs().fillna(-1).to_numpy()[lead:]
        if name == "coefficients":  # Without an intercept, a constant term can be kept and have no spread.
            sizes = np.where(table.frame["estimate"].to_numpy()[lead:] == 0, 0, sizes + 1e-300)
        if len(sizes) <= MOST_ROWS_LISTED:
            return table
        shown = min(MOST_ROWS_LISTED, np.count_nonzero(sizes)) or 1
        kept = lead + np.sort(np.argsort(-sizes, kind="stable")[:shown])
        return table.cut([*range(lead), *kept], Message(cut, shown=shown, count=len(sizes)))

    def _without_intervals(self, table: ResultTable) -> TranslatedTable:
        """Nine columns crowd a page, so only the final model's own table gets them all."""
        return table.cut(slice(None), Message("report.intervals_in_csv"), ["lower", "upper"]).translated(
            self.t
        )

    def _first(self, name: str, most: int = MOST_ROWS_LISTED, at_both_ends: bool = False) -> TranslatedTable:
        table = self.tables[name]()
        if (count := len(table.frame)) > most:
            rows = np.r_[: most // 3, most // 3 - most : 0] if at_both_ends else np.arange(most)
            key = "report.cut_ends" if at_both_ends else "report.cut_first"
            table = table.cut(rows, Message(key, shown=most, count=count))
        return table.translated(self.t)
