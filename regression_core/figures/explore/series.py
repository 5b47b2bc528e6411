"""The coefficients along a series of columns, over its mean curve."""

import numpy as np

from regression_core.analysis.series import ordered_columns
from regression_core.figures.axes import axis, span
from regression_core.figures.explore.frames import Frames
from regression_core.figures.scene import Layer, View
from regression_core.locales import Translator

MOST_BARS = 1500
THINNEST = 1 / 160  # of the axis


def series_view(grid: Frames, shown: Frames, t: Translator) -> View | None:
    analysis, series = grid.analysis, ordered_columns(grid.analysis.roles)
    if series is None:
        return None
    encoder, place = analysis.design.encoder, dict(zip(series.names, series.positions.tolist(), strict=True))
    groups = (encoder.groups[index] for index in encoder.group_of(analysis.training.preparation.named_after))
    along = np.array(
        [place.get(one[0].column, np.nan) if len(one) == 1 and one[0].is_amount else np.nan for one in groups]
    )
    reach = np.abs(grid.per_sd).max(axis=0) * ~np.isnan(along)
    drawn = np.sort(np.argsort(-reach, kind="stable")[: min(np.count_nonzero(reach), MOST_BARS)])
    if not len(drawn):
        return None
    names, width = (
        analysis.terms(t),
        max(np.median(np.diff(series.positions)), THINNEST * np.ptp(series.positions)),
    )
    bars = Layer(
        "columns", along[drawn], shown.per_sd[:, drawn], "primary", float(width),
        texts=[names[j] for j in drawn], hover="<b>%{text}</b><br>%{y:,.4~g}",
    )  # fmt: skip
    step = len(series.positions) // MOST_BARS + 1
    curve = {"x": series.positions[::step], "y": series.means[::step], "yaxis": "y2", "mode": "lines"}
    curve |= {"line": {"color": "muted/0.7", "width": 1.5}, "hoverinfo": "skip"}
    # The weakest penalties give coefficients so wild that they would flatten all the useful ones.
    usual = grid.per_sd[max(grid.best - 10, 0) :, drawn]
    in_use = [np.nanmin(along) - width, np.nanmax(along) + width]
    layout = {
        "xaxis": axis(
            series.title or t("explore.position"), series.positions, pad=0.01, separatethousands=False
        ),
        "yaxis": axis(t("common.axis_per_sd"), usual, 0, pad=0.08, zeroline=True),
        "yaxis2": {"overlaying": "y", "visible": False, "range": span(series.means, pad=0.08)},
        "shapes": [
            {"type": "rect", "layer": "below", "yref": "paper", "y0": 0, "y1": 1, "x0": start, "x1": end}
            | {"fillcolor": "faint/0.2", "line": {"width": 0}}
            for start, end in ((series.positions[0], in_use[0]), (in_use[1], series.positions[-1]))
            if start < end
        ],
    }
    return View(
        {"data": [curve], "layout": layout}, [bars], name=t("explore.series"), note=t("explore.mean_curve")
    )
