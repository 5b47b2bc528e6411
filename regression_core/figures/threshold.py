"""A threshold that can be dragged over the chances of some rows, with their confusion table."""

import numpy as np

from regression_core.analysis.chances import confusion, sums_by_bin
from regression_core.design.outcome import Outcome
from regression_core.figures.axes import axis
from regression_core.figures.explore.chances import BARS, SHARE, outcome_columns, outcome_names
from regression_core.figures.explore.residuals import over_legend
from regression_core.figures.names import shorten
from regression_core.figures.scene import Chart, Control, Layer, Readout, Scene, View, cursor
from regression_core.figures.theme import safe
from regression_core.locales import Translator
from regression_core.locales.numbers import percentage

# The steps are finer at the ends, where the threshold of a rare outcome lies.
THRESHOLDS = np.unique(np.r_[2:50:2, 50:950:10, 950:1000:2]) / 1000

Rows = tuple[np.ndarray, np.ndarray, np.ndarray]  # their chances, outcomes and weights


def threshold_scene(
    rows: Rows, outcome: Outcome, label: str, note: str, t: Translator, only: float | None = None
) -> Scene:
    """With `only`, it is the same picture with one frame, at exactly that threshold."""
    thresholds, names = THRESHOLDS if only is None else np.array([only]), outcome_names(outcome, t)
    counts = confusion(*rows, thresholds)
    with np.errstate(invalid="ignore"):
        specificity, sensitivity = (counts.diagonal(axis1=1, axis2=2) / counts.sum(axis=2)).T
        precision = counts[:, 1, 1] / counts[:, :, 1].sum(axis=1)
    balanced = np.nan_to_num(sensitivity + specificity)
    marks = {"0.5": int(np.abs(thresholds - 0.5).argmin()), t("chance.balanced"): int(balanced.argmax())}
    is_rare = bool(np.average(rows[1], weights=rows[2]) < 0.15)  # Then all that matters is near 0.
    ends = t("chance.more_yes"), t("chance.fewer_yes")
    control = Control(
        t("chance.threshold"), thresholds, log=is_rare, marks=marks, start=marks["0.5"], ends=ends, typed=True
    )
    figures = {"sensitivity": sensitivity, "specificity": specificity, "precision": precision}
    readouts = [
        Readout(t(f"chance.readout_{name}"), list(map(percentage, one.tolist())))
        for name, one in figures.items()
    ]
    charts = [
        Chart(t("chance.chances_by_outcome"), [_chances_view(rows, thresholds, names, label, note, t)]),
        Chart(t("table.name_confusion"), [_table_view(counts, names, t)]),
    ]
    return Scene(charts, control, readouts, widths=(4, 3), row_height=330, title=label)


def _chances_view(
    rows: Rows, thresholds: np.ndarray, names: list[str], label: str, note: str, t: Translator
) -> View:
    chances, target, weights = rows
    top = min(np.ceil(10 * np.quantile(chances, 0.995) + 0.01) / 10, 1)
    bars = np.minimum(chances / top * BARS, BARS - 1).astype(int)[None]
    sums = [sums_by_bin(bars, BARS, weights * (target == value))[0] for value in (0, 1)]
    layers = outcome_columns([part / (part.sum() or 1) for part in sums], top, names)
    layout = {
        "xaxis": axis(t("chance.axis", name=shorten(label, 24)), [0, top], pad=0.01, **SHARE),
        "yaxis": axis(t("explore.share_of_rows"), rangemode="tozero", **SHARE),
    }
    return View(
        {"layout": layout | over_legend("", right=18)}, [*layers, cursor(thresholds)], note=note, seeks=True
    )


def _table_view(counts: np.ndarray, names: list[str], t: Translator) -> View:
    """The event comes first both ways, as in most textbooks."""
    cells = [(observed, called) for observed in (1, 0) for called in (1, 0)]
    x, y = (np.array([1 - cell[side] for cell in cells]) for side in (1, 0))
    numbers = [[f"{table[cell]:,.0f}" for cell in cells] for table in counts]
    kinds = [t(f"chance.cell_{observed}{called}") for observed, called in cells]
    box = {"type": "rect", "layer": "below", "line": {"width": 0}}
    shapes = [
        box
        | {"x0": across - 0.48, "x1": across + 0.48, "y0": down - 0.48, "y1": down + 0.48}
        | {"fillcolor": "cv/0.16" if across == down else "orange/0.16"}
        for across, down in zip(x.tolist(), y.tolist(), strict=True)
    ]
    ticks = {
        "tickvals": [0, 1],
        "ticktext": [safe(name) for name in names[::-1]],
        "tickfont": {"color": "ink"},
    }
    still = ticks | {"showgrid": False, "fixedrange": True, "showline": False, "ticks": ""}
    layout = {
        "xaxis": axis(t("heading.predicted"), range=[-0.5, 1.5]) | still,
        "yaxis": axis(t("heading.observed"), range=[1.5, -0.5]) | still,
        "shapes": shapes,
    }
    layers = [
        Layer("text", x, y - 0.08, "ink", 26, texts=numbers),
        Layer("text", x, y + 0.2, "muted", 12, texts=kinds),
    ]
    return View({"layout": layout}, layers)
