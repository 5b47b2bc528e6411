"""Train, test and cross-validated error along λ, in each of the family's measures."""

from typing import Any

import numpy as np

from regression_core.analysis.links import MOST_ROWS_ALONG_A_PATH
from regression_core.analysis.measures import OF_CHANCES
from regression_core.figures.axes import axis, log_axis, span
from regression_core.figures.explore.across import across_axis, chosen_lines, chosen_names
from regression_core.figures.explore.frames import Frames
from regression_core.figures.paths import Margins
from regression_core.figures.scene import Chart, EndLabel, Layer, View, band, cursor
from regression_core.locales import Translator

# Margins, in px, that plotly need not widen. It would draw the whole chart again to do so.
BELOW_LAMBDA_AXIS, ABOVE_TOP_AXIS = 50, 33
DASHES = {"train": "solid", "test": "dash", "cv": "solid"}


def error_chart(grid: Frames, shown: Frames, margins: Margins, t: Translator) -> Chart:
    return Chart(
        t("explore.errors"),
        [_view(measure, grid, shown, margins, t) for measure in grid.analysis.traits.charted],
    )


def _view(measure: str, grid: Frames, shown: Frames, margins: Margins, t: Translator) -> View:
    found, name, x = grid.measured(measure), t(f"heading.{measure}"), grid.x
    measured, is_log = found.convert, measure not in ("r2", *OF_CHANCES) and grid.is_steep
    if measure in OF_CHANCES:
        low, high = (np.clip(found.figures["cv"] + side * found.std_error, 0, 1) for side in (-1, 1))
        floor, ceiling = 0.0, 1.0
    else:
        low, high, floor = grid.error_band(is_log)
        ceiling = grid.error_ceiling()
    drawn = [*found.figures.items(), ("cv", low), ("cv", high)]
    if len(splits := grid.single_splits(measure)):
        drawn += [("cv", np.quantile(splits[:, grid.best], [0.1, 0.9]))]
    extent = np.concatenate([measured(np.clip(error, floor, ceiling), rows) for rows, error in drawn])
    curves = {rows: found.on(rows) for rows in found.figures}
    names = {rows: t(f"explore.rows_{grid.role_of(rows)}") for rows in curves}

    outline = band(x, measured(low, "cv"), measured(high, "cv"), "cv")
    shading = {
        "mode": "none",
        "fill": "toself",
        "fillcolor": f"{grid.role_of('cv')}/0.16",
        "hoverinfo": "skip",
    }
    data: list[dict[str, Any]] = [{"x": outline.x, "y": outline.y} | shading]
    if len(splits):
        # One trace with gaps draws faster than a trace for each split.
        gapped = np.column_stack([measured(splits, "cv"), np.full(len(splits), np.nan)]).ravel()
        faint = {"mode": "lines", "line": {"color": "test/0.22", "width": 0.8}, "hoverinfo": "skip"}
        data.append({"x": np.tile(np.append(x, np.nan), len(splits)), "y": gapped} | faint)
    for rows, curve in curves.items():
        line = {"color": grid.role_of(rows), "width": 2.5 if rows == "cv" else 2, "dash": DASHES[rows]}
        hover = f"<b>{names[rows]}</b><br>{name} %{{y:,.4~g}}<br>λ %{{customdata:,.4~g}}<extra></extra>"
        points = {"x": x, "y": curve, "customdata": grid.lambdas}
        data.append(points | {"mode": "lines", "line": line, "hovertemplate": hover})
    title = t("explore.measure_of", measure=name, name=grid.analysis.target_label(t))
    layout = margins.layout(top=20, bottom=BELOW_LAMBDA_AXIS, own=list(names.values())) | {
        "xaxis": across_axis(grid, t),
        "yaxis": (log_axis if is_log else axis)(title, extent, pad=0.05, side=margins.axis_side),
        "shapes": chosen_lines(grid),
        "annotations": chosen_names(grid, t),
    }
    dots = np.column_stack([shown.measured(measure).on(rows) for rows in curves])
    along = np.repeat(shown.x[:, None], len(curves), axis=1)
    is_sampled = measure in OF_CHANCES and grid.analysis.rows_used > MOST_ROWS_ALONG_A_PATH
    bottom, top = span(extent, pad=0)
    return View(
        {"data": data, "layout": layout},
        [cursor(shown.x), Layer("points", along, dots, list(map(grid.role_of, curves)), 9)],
        name=name,
        note=t("chance.on_sample", count=MOST_ROWS_ALONG_A_PATH)
        if is_sampled
        else t(grid.analysis.split_name),
        labels=[
            EndLabel(names[rows], float(np.clip(curve[0], bottom, top)), grid.role_of(rows))
            for rows, curve in curves.items()
            if np.isfinite(curve[0])
        ],
        seeks=True,
    )
