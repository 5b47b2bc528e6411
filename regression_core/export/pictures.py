"""The figures that a report asks for, each with the chart that takes its place on a screen."""

from dataclasses import replace
from functools import partial

import numpy as np

from regression_core.analysis.findings import Findings
from regression_core.analysis.tables.odds import unseen_rows
from regression_core.design.outcome import Outcome
from regression_core.export import plots
from regression_core.export.document import Chart, Figure, Picture
from regression_core.export.figure_style import FigureStyle
from regression_core.export.pair import draw_pair, pair_note
from regression_core.figures.diagnose import residual_scene
from regression_core.figures.explore import explore_scene
from regression_core.figures.ridge import reach_for, ridge_scene
from regression_core.figures.scene import Scene
from regression_core.figures.threshold import THRESHOLDS, threshold_scene
from regression_core.locales import Message, Translator, prose


def fit_picture(found: Findings, t: Translator) -> Picture:
    def scene() -> Scene:
        whole = explore_scene(found.analysis, t, found.result, axis=found.axis)
        return replace(whole, row_height=270, tour=())

    if not found.analysis.has_lambda:
        return Picture([], Chart("fit_chart", t("report.scene_fit"), scene))
    pair = Figure(
        "paths", t("export.pair_title"), partial(draw_pair, found, FigureStyle()), pair_note(found, t)
    )
    return Picture([pair], Chart("path_chart", t("report.scene_explore"), scene))


def chances_picture(found: Findings, outcome: Outcome, t: Translator) -> Picture:
    def scene() -> Scene:
        rows = unseen_rows(found.result)
        note = t("chance.unseen_rows", count=len(rows[0]))
        moving = threshold_scene(rows, outcome, found.analysis.target_label(t), note, t)
        assert moving.control is not None
        start = int(np.abs(THRESHOLDS - found.threshold).argmin())
        return replace(moving, control=replace(moving.control, start=start))

    figure = _figure("chances", found, t, t("chance.figure_note"))
    return Picture([figure], Chart("threshold_chart", t("chance.scene_threshold"), scene))


def ridge_picture(found: Findings, t: Translator) -> Picture:
    note = t("table.rests_on", count=found.analysis.final_rows)
    close_up = t("report.close_up") if plots.needs_close_up(found) else None
    figures = [
        _figure("trace", found, t, note, close_up, t("report.k_line"), _named(found)),
        _figure("inflation", found, t, note, t("report.k_line"), t("report.vif_line")),
    ]
    scene = partial(ridge_scene, found.analysis, t, reach_for(found.k), found.k)
    return Picture(figures, Chart("trace", prose([t("report.scene_ridge"), note], t), scene))


def residual_picture(found: Findings, note: str, has_leverage: bool, t: Translator) -> Picture:
    def scene() -> Scene:
        """A report has no chart against a feature, which would put that column's cells in the file."""
        whole = residual_scene(found.result, t)
        *others, by_row = whole.charts
        return replace(whole, charts=[*others, replace(by_row, across=2)])

    figure = _figure("residuals", found, t, note)
    if not has_leverage:
        figure = replace(figure, caption=t("report.figure_residuals_without_leverage"))
    return Picture([figure], Chart("residuals", prose([t("report.scene_residuals"), note], t), scene))


def _figure(name: str, found: Findings, t: Translator, *notes: str | Message | None) -> Figure:
    return Figure(name, t(f"report.figure_{name}"), partial(getattr(plots, name), found), prose(notes, t))


def _named(found: Findings) -> Message | None:
    is_cut = found.term_count > plots.MOST_NAMED
    return Message("report.strongest_named", count=plots.MOST_NAMED) if is_cut else None
