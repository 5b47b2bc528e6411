"""The pair of figures that papers print: the paths (A), and the cross-validated error (B)."""

from typing import TYPE_CHECKING, Any

import numpy as np

from regression_core.analysis.findings import Findings
from regression_core.design.settings import CRITERIA
from regression_core.export.end_names import name_ends
from regression_core.export.figure_style import FigureStyle
from regression_core.export.plots import MOST_NAMED, draw_curves
from regression_core.figures.axes import span
from regression_core.figures.explore.across import across_extent, across_title, top_counts
from regression_core.figures.explore.frames import Frames, grid_frames, ranked_terms
from regression_core.figures.paths import Curves
from regression_core.figures.theme import PALETTES
from regression_core.locales import Translator, prose

if TYPE_CHECKING:
    from regression_core.export.canvas import Canvas

POINTS = 8
PANEL_INCHES = 2.9  # high
PAD = 0.025
ROOM_PER_MARK = 0.085  # the share of panel B's height that a line of its legend takes


def pair_note(found: Findings, t: Translator) -> str:
    """All that a reader needs to know which the picture does not say."""
    analysis = found.analysis
    grid = grid_frames(analysis, axis=found.axis)
    sentences = [
        t("report.on_training" if analysis.test_rows else "table.rests_on", count=analysis.train_rows),
        t("export.pair_folds", folds=analysis.fold_count, count=analysis.repeats),
        t("export.pair_norm") if found.axis in ("l1", "shrinkage") else None,
        t("export.pair_log") if found.axis == "log-lambda" else None,
        t("export.pair_top_df" if analysis.only_shrinks else "export.pair_top")
        if top_counts(grid, t)
        else None,
        t("export.pair_named", count=MOST_NAMED) if grid.per_sd.shape[1] > MOST_NAMED else None,
    ]
    return prose(sentences, t)


def draw_pair(found: Findings, style: FigureStyle, canvas: Canvas) -> None:
    grid, t = grid_frames(found.analysis, found.result, axis=found.axis), canvas.t
    canvas.points = POINTS
    if style.columns == 1:
        paths, errors = canvas.panels(1, 2, height=1.9 * PANEL_INCHES, letters="AB")
    else:
        paths, errors = canvas.panels(2, height=PANEL_INCHES, letters="AB", width_ratios=(5, 4))
    curves = Curves(grid.x, grid.per_sd, ranked_terms(found.analysis, canvas.language))
    _frame(paths, grid, t(curves.title), canvas)
    key = draw_curves(paths, curves, style.is_grey, width=1.0)
    paths.plot(paths.get_xlim(), [0, 0], color="black", linewidth=0.4)  # It stops short of the names.
    paths.set_ylim(span(curves.heights(MOST_NAMED), 0))
    loss = t(f"export.loss_{found.analysis.traits.loss}")
    _frame(errors, grid, t("export.axis_error", measure=loss), canvas, "y" if grid.is_steep else "")
    marks = _marks(found, grid, canvas)
    _draw_errors(errors, grid, style.is_grey, ROOM_PER_MARK * len(marks))
    for axes in (paths, errors):
        lines = [axes.axvline(x, color="black", linewidth=0.7, linestyle=dash) for x, dash, _ in marks]
    canvas.legend_within(errors, lines, [text for _, _, text in marks])
    name_ends(paths, key, canvas, on_right=grid.grows_rightward)


def _frame(axes: Any, grid: Frames, title: str, canvas: Canvas, log: str = "") -> None:
    """A closed box, with the model's size along its top."""
    is_log = grid.axis == "lambda"
    canvas.label(axes, across_title(grid, canvas.t), title, log=log + ("x" if is_log else ""))
    axes.spines[:].set(visible=True, linewidth=0.6)
    axes.tick_params(which="both", direction="out", width=0.6)
    axes.set_xlim(np.exp(span(np.log(grid.x), pad=PAD)) if is_log else span(across_extent(grid), pad=PAD))
    if grid.axis == "df":
        axes.xaxis.get_major_locator().set_params(integer=True)
    if counts := top_counts(grid, canvas.t):
        top = axes.secondary_xaxis("top")
        top.set_ticks(*counts.ticks(grid.x, is_log), **canvas.text)
        top.minorticks_off()
        top.spines[:].set_visible(False)
        top.tick_params(direction="out", width=0.6, pad=2)
        name = "explore.degrees_of_freedom" if grid.analysis.only_shrinks else "explore.terms_kept"
        top.set_xlabel(canvas.t(name), **canvas.text)


def _draw_errors(axes: Any, grid: Frames, is_grey: bool, headroom: float) -> None:
    mean, (low, high, _) = grid.errors["cv"], grid.error_band(grid.is_steep)
    axes.errorbar(
        grid.x, mean, [np.maximum(mean - low, 0), high - mean], fmt="o", markersize=2, markeredgewidth=0,
        color="black" if is_grey else PALETTES["light"]["test"], ecolor="0.65", elinewidth=0.5,
    )  # fmt: skip
    extent = np.minimum([low, high], grid.error_ceiling())
    bottom, top = span(np.log(extent) if grid.is_steep else extent)
    limits = [bottom, top + headroom * (top - bottom)]
    axes.set_ylim(np.exp(limits) if grid.is_steep else limits)


def _marks(found: Findings, grid: Frames, canvas: Canvas) -> list[tuple[float, Any, str]]:
    """The place, dash and name of each vertical line. The model's own λ gets one if it is another."""

    def named(key: str, value: float) -> str:
        return canvas.t(key, value=canvas.number(value, 3))

    result = found.result
    marks: list[tuple[float, Any, str]] = [
        (grid.x[grid.best], (0, (4, 2)), named("export.mark_min", grid.lambdas[grid.best])),
        (grid.x[grid.simplest], (0, (1, 1.6)), named("export.mark_1se", grid.lambdas[grid.simplest])),
    ]
    if result.lambda_ > 0 and result.rule not in ("min", "1se"):
        name = named(f"export.mark_{result.rule if result.rule in CRITERIA else 'chosen'}", result.lambda_)
        marks.append((grid.x[grid.nearest(result.lambda_)], "-", name))
    return marks
