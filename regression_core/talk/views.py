"""Every view that can be pinned, drawn from a result and a pin's detail."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import pandas as pd

from regression_core.analysis.contributions import contributions_of
from regression_core.analysis.findings import Findings
from regression_core.analysis.profile import correlation_matrix
from regression_core.analysis.residuals import residuals_of, rows_numbered
from regression_core.analysis.run import with_model
from regression_core.analysis.tables import BUILDERS
from regression_core.analysis.tables.odds import unseen_rows
from regression_core.analysis.tables.table import TranslatedTable
from regression_core.analysis.typed_row import typed_cells
from regression_core.export.typesetting import columns_of, legible
from regression_core.figures.compare import comparison_scene, side_by_side_scene, stability_scene
from regression_core.figures.diagnose import collinearity_scene, residual_scene
from regression_core.figures.explore import exact_scene, explore_scene
from regression_core.figures.overview import contribution_scene, correlation_scene
from regression_core.figures.ridge import reach_for, ridge_scene
from regression_core.figures.scene import Scene, Sheet
from regression_core.figures.threshold import threshold_scene
from regression_core.lessons.catalogue import own_scene
from regression_core.locales import Translator, prose
from regression_core.workspace.pins import Pin

MOST_ROWS, MOST_COLUMNS = 14, 10  # of a table, which must be read from the back of a room
RESIDUAL_CHART = 3  # the only one of Explore's four that draws rows

# How much of its table a picture gives away: nothing of any one row, their targets, or other cells too.
Holds = Literal["summaries", "targets", "cells"]


@dataclass(frozen=True)
class Picture:
    scene: Scene
    holds: Holds = "summaries"
    solve: Callable[[float], Scene] | None = None  # gives a frame between the scene's own


def _explore(found: Findings, pin: Pin, t: Translator) -> Picture:
    analysis, axis = found.analysis, found.axis
    scene = explore_scene(analysis, t, criterion=pin.detail[0] if pin.detail else None, axis=axis)
    has_rows = pin.chart in (None, RESIDUAL_CHART) if analysis.has_lambda else pin.chart != 0
    return Picture(
        scene,
        "targets" if has_rows else "summaries",
        lambda value: exact_scene(analysis.at(value), t, axis=axis),
    )


def _residuals(found: Findings, pin: Pin, t: Translator) -> Picture:
    (name, row), numbers = pin.detail, residuals_of(found.result).rows["row"].to_numpy()
    feature = rows_numbered(found.analysis, numbers, [name])[name]
    return Picture(residual_scene(found.result, t, feature, int(row) if row else None), "cells")


def _ridge(found: Findings, pin: Pin, t: Translator) -> Picture:
    k = found.k if pin.value is None else pin.value
    draw = partial(ridge_scene, found.analysis, t, reach_for(k))
    return Picture(draw(k))


def _side_by_side(found: Findings, pin: Pin, t: Translator) -> Picture:
    ridge, lasso = (with_model(found.analysis, model=model) for model in ("ridge", "lasso"))
    return Picture(side_by_side_scene(ridge, lasso, t))


def _stability(found: Findings, pin: Pin, t: Translator) -> Picture:
    draw = partial(stability_scene, found.analysis, t)
    return Picture(draw(), solve=lambda value: draw(found.analysis.at(value)))


def _correlations(found: Findings, pin: Pin, t: Translator) -> Picture:
    return Picture(correlation_scene(correlation_matrix(found.analysis.roles), found.analysis.roles, t))


def _threshold(found: Findings, pin: Pin, t: Translator) -> Picture:
    rows, model = unseen_rows(found.result), found.model
    if model.outcome is None:
        raise ValueError("Only a yes/no target has a threshold")
    note = t("chance.unseen_rows", count=len(rows[0]))
    draw = partial(threshold_scene, rows, model.outcome, model.label(t), note, t)
    return Picture(draw(), "targets", draw)


def _contributions(found: Findings, pin: Pin, t: Translator) -> Picture:
    model = found.model
    row = pd.DataFrame([typed_cells(model, dict(pin.choices.typed_row))])
    target = t("explore.left_side", name=model.label(t))
    return Picture(contribution_scene(*contributions_of(model, row, t), target, t), "cells")


def _own_lesson(found: Findings, pin: Pin, t: Translator) -> Picture:
    first, second = map(found.analysis.terms(Translator()).index, pin.detail)
    return Picture(own_scene(found.analysis, (first, second), t))


def _table(found: Findings, pin: Pin, t: Translator) -> Picture:
    (name,) = pin.detail
    table = BUILDERS[name](found)
    holds: Holds = "cells" if "row" in table.frame.columns else "summaries"
    table = table.shortened(MOST_ROWS) if table.is_read_from_both_ends else table
    return Picture(_sheet(table.translated(t), len(table.frame), t), holds)


def _rows(found: Findings, pin: Pin, t: Translator) -> Picture:
    head = found.analysis.source.head
    cells = head.iloc[:MOST_ROWS].map(lambda cell: "" if pd.isna(cell) else _as_typed(cell)).astype(str)
    count = int(found.analysis.roles.split.row_starts[-1])
    return Picture(_sheet(TranslatedTable("rows", t("data.preview"), cells, ""), count, t), "cells")


def _as_typed(cell: object) -> str:
    return f"{cell:.10g}" if isinstance(cell, float) else str(cell).removesuffix(" 00:00:00")


def _sheet(table: TranslatedTable, count: int, t: Translator) -> Scene:
    shown = table.frame.iloc[:MOST_ROWS, :MOST_COLUMNS]
    columns, whole = columns_of(replace(table, frame=shown)), (count, table.frame.shape[1])
    corner = {"shown_rows": len(shown), "shown_columns": len(columns)}
    cut = None if shown.shape == whole else t("app.corner", rows=count, columns=whole[1], **corner)
    sheet = Sheet(
        [list(map(legible, row)) for row in zip(*(column.cells for column in columns), strict=True)],
        [legible(column.heading) for column in columns],
        [column.is_numeric for column in columns],
        prose([table.note, cut], t),
    )
    return Scene([], title=table.title, sheet=sheet)


VIEWS: dict[str, Callable[[Findings, Pin, Translator], Picture]] = {
    "explore": _explore,
    "residuals": _residuals,
    "collinearity": lambda found, pin, t: Picture(collinearity_scene(found.result, t)),
    "ridge": _ridge,
    "comparison": lambda found, pin, t: Picture(comparison_scene(found.analysis, t)),
    "side_by_side": _side_by_side,
    "stability": _stability,
    "correlations": _correlations,
    "threshold": _threshold,
    "contributions": _contributions,
    "own_lesson": _own_lesson,
    "table": _table,
    "rows": _rows,
}
