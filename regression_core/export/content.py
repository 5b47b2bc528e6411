"""What a report says and shows, in order. The HTML and the Word report both set this."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from regression_core.analysis.ridge_trace import VIF_LIMIT
from regression_core.analysis.tables import ResultTable, collinearity_reading
from regression_core.export import plots
from regression_core.export.document import Element, Figure, Formula, Picture, Points, Report, Section, prose
from regression_core.export.findings import Findings
from regression_core.export.methods import methods
from regression_core.export.overview import decisions, finding
from regression_core.export.tables import tables_of
from regression_core.figures.diagnose import residual_scene
from regression_core.figures.explore import explore_scene
from regression_core.figures.explore.summary import equation, sentence
from regression_core.figures.ridge import ridge_scene
from regression_core.figures.scene import Scene
from regression_core.locales import Translator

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
        self.tables = tables_of(found, t)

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
        yield self._strongest("summary", t("export.correlation"), "report.cut_correlation")
        yield from decisions(self.found, t)

    def results(self) -> Iterator[Element]:
        t, analysis, result = self.t, self.analysis, self.found.result
        yield t("report.training_fit", count=analysis.train_rows, sentence=sentence(result, t))
        note = t("report.on_training", count=analysis.train_rows)
        figures = [
            self._figure("paths", prose([note, t("report.lambda_line"), self._named()], t)),
            self._figure("errors", prose([note, t("report.errors_note")], t)),
        ]
        caption = t("report.scene_explore" if self.found.is_penalised else "report.scene_fit")
        yield Picture(
            figures * self.found.is_penalised,
            lambda: replace(explore_scene(analysis, t, result.lambda_), row_height=270, tour=()),
            caption,
        )
        kept = np.count_nonzero(result.final.coef)
        differs = kept != np.count_nonzero(result.fit.coef)
        yield t(
            "report.equation_differs" if differs else "report.equation", count=analysis.final_rows, kept=kept
        )
        pieces = [text for piece in equation(result, t) for text in piece if text]
        yield Formula(" ".join(pieces).replace(" × ", "\u00a0×\u00a0"))
        yield self._strongest("coefficients", t("export.per_deviation"), "report.cut_coefficients")
        yield self.tables["accuracy"]()

    def selection(self) -> Iterator[Element]:
        t, found = self.t, self.found
        if not found.selects:
            return
        coef, names = found.result.final.coef, self.analysis.final_terms(t)
        strongest = np.argsort(-np.abs(coef * found.centred.scale), kind="stable")
        kept = [names[j] for j in strongest if coef[j]]
        sentences = [t("report.kept", names=kept) if kept else t("report.kept_none")]
        if "selection" not in self.tables:
            yield prose([*sentences, t("report.no_selection")], t)
        else:
            (frequency,) = found.stability.frequency
            steady = [names[j] for j in strongest if frequency[j] >= 0.8 and coef[j]]
            sentences.append(t("report.steady", names=steady) if steady else t("report.steady_none"))
            yield prose(sentences, t)
            yield self._first(self.tables["selection"]())
        if len((order := self.tables["order"]()).frame):
            yield self._first(order, MOST_ROWS_IN_BRIEF)

    def comparison(self) -> Iterator[Element]:
        if "comparison" not in self.tables:
            yield self.t("report.no_comparison")
            return
        yield self.t(self.found.comparison.verdict)
        yield self.tables["comparison"]()

    def collinearity(self) -> Iterator[Element]:
        t, found = self.t, self.found
        if not found.has_spare_rows:
            yield t("report.no_spare_rows", terms=found.terms, rows=self.analysis.final_rows)
            return
        if "eigenvalues" not in self.tables:
            yield t("report.no_decomposition")
        else:
            headline, *details = collinearity_reading(self.analysis, found.collinearity, t)
            inflated = int((self.analysis.inference.vif > VIF_LIMIT).sum())
            relief = details.pop(0) if found.collinearity.l2 > 0 else ""
            yield prose([headline, relief, t("report.inflated", count=inflated, terms=found.terms)], t)
            if details:
                yield Points(details[:MOST_DIRECTIONS_LISTED])
            yield self._first(self.tables["eigenvalues"](), MOST_ROWS_IN_BRIEF, at_both_ends=True)
        if "least_squares" in self.tables:
            if found.is_penalised or self.analysis.settings.positive:
                yield t("report.least_squares_apart")
            table = self._strongest("least_squares", "t", "report.cut_t")
            yield self._without_intervals(table) if found.is_penalised else table
            yield self.tables["least_squares_summary"]()

    def ridge(self) -> Iterator[Element]:
        t, found = self.t, self.found
        if "ridge" not in self.tables:
            yield t("report.no_decomposition")
            return
        why = "lambda" if found.k_is_lambda else "cv" if found.ridge_k is None else "chosen"
        fit, ks = found.trace.r_squared(np.array([0, found.k])), np.array([0, found.k])
        vifs = found.trace.vifs(ks).max(axis=1)
        effect = t(
            "report.k_effect",
            r_before=f"{fit[0]:.4f}",
            r_after=f"{fit[1]:.4f}",
            before=vifs[0],
            after=vifs[1],
        )
        yield prose([t("report.ridge"), t(f"report.k_{why}", k=found.k), effect * (found.k > 0)], t)
        note = t("table.rests_on", count=self.analysis.final_rows)
        close_up = t("report.close_up") * plots.needs_close_up(found)
        figures = [
            self._figure("trace", prose([note, close_up, t("report.k_line"), self._named()], t)),
            self._figure("inflation", prose([note, t("report.k_line"), t("report.vif_line")], t)),
        ]
        yield Picture(figures, self._ridge_scene, prose([t("report.scene_ridge"), note], t))
        yield self.tables["ridge_suggestions"]()
        yield self._without_intervals(self._strongest("ridge", t("table.beta"), "report.cut_coefficients"))
        yield self.tables["ridge_summary"]()

    def diagnostics(self) -> Iterator[Element]:
        t, found = self.t, self.found
        if "residual_checks" not in self.tables:
            yield t("report.no_decomposition")
            return
        rows, count = found.residuals.rows, found.residuals.count
        if not found.residuals.checks:
            yield t("report.exact_fit")
            return
        if rows["cook"].notna().any():
            worst = rows.loc[rows["cook"].idxmax()]
            key = "report.influential" if worst["cook"] > 1 else "report.not_influential"
            yield t(key, row=str(int(worst["number"])), value=float(worst["cook"]))
        note = t(
            "table.rests_on" if len(rows) == count else "export.rows_sampled", shown=len(rows), count=count
        )
        yield Picture(
            [self._figure("residuals", note)],
            self._residual_scene,
            prose([t("report.scene_residuals"), note], t),
        )
        yield self.tables["residual_checks"]()

    def elsewhere(self) -> Iterator[Element]:
        if "lambda_elsewhere" in self.tables:
            yield self.t("report.elsewhere", value=self.found.result.lambda_)
            table = self.tables["lambda_elsewhere"]()
            yield replace(table, frame=table.frame.iloc[:, :2])

    def _residual_scene(self) -> Scene:
        """Without the chart against a feature, which would put that column's cells in the file."""
        scene = residual_scene(self.analysis, self.found.residuals, self.t)
        *others, by_row = scene.charts
        return replace(scene, charts=[*others, replace(by_row, across=2)])

    def _ridge_scene(self) -> Scene:
        scene = ridge_scene(self.analysis, self.found.trace, self.t)
        assert scene.control
        start = int(np.abs(np.asarray(scene.control.values) - self.found.k).argmin())
        return replace(scene, control=replace(scene.control, start=start))

    def _figure(self, name: str, note: str) -> Figure:
        return Figure(self.t(f"report.figure_{name}"), partial(getattr(plots, name), self.found), note)

    def _named(self) -> str:
        return self.t("report.strongest_named", count=plots.MOST_NAMED) * (
            self.found.terms > plots.MOST_NAMED
        )

    def _strongest(self, name: str, column: str, cut: str) -> ResultTable:
        """The rows with the largest figures in `column`, in their own order, under the leading row."""
        table = self.tables[name]()
        lead = int(name == "summary" or self.analysis.settings.intercept)
        sizes = table.frame[column].abs().fillna(-1).to_numpy()[lead:]
        if len(sizes) <= MOST_ROWS_LISTED:
            return table
        shown = min(MOST_ROWS_LISTED, np.count_nonzero(sizes)) or 1
        kept = lead + np.sort(np.argsort(-sizes, kind="stable")[:shown])
        note = prose([table.note, self.t(cut, shown=shown, count=len(sizes))], self.t)
        return replace(table, frame=table.frame.iloc[[*range(lead), *kept]], note=note)

    def _without_intervals(self, table: ResultTable) -> ResultTable:
        """Nine columns crowd a page, and are kept for the final model's own table."""
        t = self.t
        frame = table.frame.drop(columns=[t("table.lower"), t("table.upper")])
        return replace(table, frame=frame, note=prose([table.note, t("report.intervals_in_csv")], t))

    def _first(
        self, table: ResultTable, most: int = MOST_ROWS_LISTED, at_both_ends: bool = False
    ) -> ResultTable:
        count = len(table.frame)
        if count <= most:
            return table
        rows = np.r_[: most // 3, most // 3 - most : 0] if at_both_ends else np.arange(most)
        cut = self.t("report.cut_ends" if at_both_ends else "report.cut_first", shown=most, count=count)
        return replace(table, frame=table.frame.iloc[rows], note=prose([table.note, cut], self.t))
