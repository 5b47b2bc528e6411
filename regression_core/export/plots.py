"""The figures for paper. They draw the same data as the page's charts."""

from typing import TYPE_CHECKING, Any

import numpy as np

from regression_core.analysis.findings import Findings, ridge_trace
from regression_core.analysis.measures import binned_along
from regression_core.figures.axes import span
from regression_core.figures.diagnose import residual_scatters
from regression_core.figures.explore.chances import calibration_points, count_groups
from regression_core.figures.paths import Curves
from regression_core.figures.ridge import reach_for, ridge_curves, spread_ks
from regression_core.figures.theme import COLOURED_TERMS, PALETTES
from regression_core.models.ridge_trace import VIF_LIMIT

if TYPE_CHECKING:
    from regression_core.export.canvas import Canvas

MOST_NAMED = COLOURED_TERMS + 3
CROWDED_K = 0.05  # On an axis from 0 to 1, the trace is hard to read below this.
CLOSE_UP, VISIBLE_MOVE = 5, 0.1  # times the chosen K, and a share of the largest coefficient
_COLOURS = PALETTES["light"]
_DASHES = ("-", (0, (5, 1.5)), (0, (6, 1.2, 1, 1.2)))  # They tell curves apart in black and white too.
_GREYS = ("0", "0.45")  # With the dashes they make six looks.
_GUIDE = {"color": "black", "linewidth": 0.7, "linestyle": (0, (3, 3))}


def needs_close_up(found: Findings) -> bool:
    """It would show only level lines where the coefficients have hardly begun to move."""
    if not 0 < found.k < CROWDED_K:
        return False
    start, end = ridge_trace(found.analysis).betas(np.array([0, CLOSE_UP * found.k]))
    return bool(np.abs(end - start).max() > VISIBLE_MOVE * np.abs(end).max())


def trace(found: Findings, canvas: Canvas) -> None:
    whole, log = _whole_axis(found)
    grids = [whole, np.linspace(0, CLOSE_UP * found.k, 101)] if needs_close_up(found) else [whole]
    panels = canvas.panels(1, len(grids), height=2.2 + 1.1 * len(grids))
    for axes, ks in zip(panels, grids, strict=True):
        betas, _ = ridge_curves(found.analysis, ks, canvas.language)
        _against_k(axes, found, canvas, betas.title, ks[-1], log=log if ks is whole else "")
        key = draw_curves(axes, betas)
        axes.axhline(0, color="black", linewidth=0.4)
        if axes is not panels[0]:
            axes.set_ylim(span(betas.values[ks >= found.k / 2], 0))
    canvas.legend(key)


def inflation(found: Findings, canvas: Canvas) -> None:
    (left, right), (ks, log) = canvas.panels(2, height=2.5), _whole_axis(found)
    _, vifs = ridge_curves(found.analysis, ks, canvas.language)
    _against_k(left, found, canvas, vifs.title, ks[-1], log=log + "y")
    draw_curves(left, vifs)
    left.axhline(VIF_LIMIT, color="black", linewidth=0.7, linestyle=":")
    _against_k(right, found, canvas, "heading.r2", ks[-1], log=log)
    right.plot(ks, ridge_trace(found.analysis).r_squared(ks), color=_COLOURS["primary"], linewidth=1.3)


def residuals(found: Findings, canvas: Canvas) -> None:
    scatters = residual_scatters(found.result, canvas.t)
    names = [
        name for name in ("against_fitted", "quantiles", "against_order", "influence") if name in scatters
    ]
    panels = canvas.panels(2, 2, height=4.2) if len(names) == 4 else canvas.panels(len(names), height=2.2)
    for axes, name in zip(panels, names, strict=True):
        scatter = scatters[name]
        size, alpha = (
            np.interp(np.log10(len(scatter.x)), [1.3, 3.3], ends) for ends in ([16, 4], [0.9, 0.45])
        )
        # The target's name is left out, since the fonts may lack its letters.
        across = "heading.fitted" if name == "against_fitted" else scatter.x_title
        canvas.label(axes, canvas.t(across), canvas.t(scatter.y_title))
        axes.scatter(scatter.x, scatter.y, s=size, alpha=alpha, color=_COLOURS["primary"], linewidths=0)
        axes.axline((0, 0), slope=1, **_GUIDE) if name == "quantiles" else axes.axhline(0, **_GUIDE)


def chances(found: Findings, canvas: Canvas) -> None:
    analysis, t, (left, right), key = found.analysis, canvas.t, canvas.panels(2, height=2.7), []
    canvas.label(left, t("chance.false_positives"), t("chance.sensitivity"))
    canvas.label(right, t("heading.fitted"), t("chance.observed_share"))
    groups = count_groups(analysis.test_rows or analysis.train_rows, 10)
    for rows, one in binned_along(analysis, (found.result.lambda_,)).items():
        look = {"color": _COLOURS[rows], "linestyle": _DASHES[rows == "train"], "linewidth": 1.2}
        (line,) = left.plot(*(part[0] for part in one.roc), **look)
        predicted, observed, _ = calibration_points(one, groups)
        right.plot(predicted[0], observed[0], marker="o" if rows == "train" else "D", markersize=3.5, **look)
        key.append((line, t(f"table.on_{rows if rows == 'train' or analysis.test_rows else 'cv'}")))
    for axes in (left, right):
        axes.axline((0, 0), slope=1, **_GUIDE)
    canvas.legend(key)


def _whole_axis(found: Findings) -> tuple[np.ndarray, str]:
    """The Ks to draw at, and "x" if they need a log axis, since an even one would show only a spike."""
    spread = spread_ks(found.analysis, reach_for(found.k), found.k)
    return (found.ks, "") if spread is None else (spread, "x")


def _against_k(axes: Any, found: Findings, canvas: Canvas, title: str, end: float, log: str = "") -> None:
    canvas.label(axes, canvas.t("diagnose.k_axis"), canvas.t(title), log=log)
    axes.margins(x=0) if "x" in log else axes.set_xlim(-0.015 * end, end)
    axes.axvline(found.k, **_GUIDE)


def draw_curves(
    axes: Any, curves: Curves, is_grey: bool = False, width: float = 1.2
) -> list[tuple[Any, str]]:
    """Draws the terms in the page's colours, and gives each named one's line and name, in column order."""
    terms, key = curves.terms, []
    if len(rest := terms.drawn[MOST_NAMED:]):
        axes.plot(curves.x, curves.values[:, rest], color="0.78", linewidth=0.5)
    named = terms.drawn[:MOST_NAMED]
    heights = curves.values[0, named].argsort().argsort().tolist()
    for rank, index in sorted(enumerate(named.tolist()), key=lambda pair: pair[1]):
        if is_grey:  # Curves that end near each other look least alike.
            colour, dash = _GREYS[heights[rank] % len(_GREYS)], heights[rank]
        else:  # The few that paper names beyond the page's use a colour again, with another dash.
            lap, place = divmod(rank, COLOURED_TERMS)
            colour, dash = _COLOURS[terms.colours[place]], sorted(terms.named).index(terms.named[place]) + lap
        look = {"color": colour, "linestyle": _DASHES[dash % len(_DASHES)], "linewidth": width}
        (line,) = axes.plot(curves.x, curves.values[:, index], **look)
        key.append((line, terms.names[index]))
    return key
