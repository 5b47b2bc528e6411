"""What the lessons' pictures have in common."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from regression_core.figures.axes import axis
from regression_core.figures.scene import Layer, Readout, View, cursor
from regression_core.figures.theme import safe
from regression_core.lessons.simulations.pairs import contours
from regression_core.locales.numbers import format_number

MODEL_COLOURS = {"ols": "orange", "ridge": "blue", "lasso": "green", "elastic-net": "purple"}
LEGEND_INSIDE = {"yanchor": "top", "bgcolor": "paper/0.7"}
LEGEND_IN_CORNER = LEGEND_INSIDE | {"orientation": "v", "x": 0, "xanchor": "left"}
HIDDEN_AXIS = {"visible": False, "fixedrange": True}

Trace = dict[str, Any]


def readout(label: str, values: np.ndarray, colour: str = "ink", digits: int = 3) -> Readout:
    return Readout(label, [format_number(value, digits) for value in values.tolist()], colour)


def fixed(values: np.ndarray, places: int) -> list[str]:
    """Spells numbers with a steady count of decimals, so that a moving figure does not flicker."""
    return [f"{value:z.{places}f}".replace("-", "−").replace("nan", "–") for value in values.tolist()]


def curve(x: ArrayLike, y: ArrayLike, colour: str, name: str = "", **line: Any) -> Trace:
    style = {"color": colour, "width": 2.5} | line
    return {"x": x, "y": y, "mode": "lines", "line": style, "name": safe(name), "hoverinfo": "skip"}


def route(points: np.ndarray, colour: str, **line: Any) -> Trace:
    """A curve through `points`, (n, 2)."""
    return curve(points[:, 0], points[:, 1], colour, **line)


def label(
    at: Sequence[float] | np.ndarray, text: str, colour: str = "muted", size: int = 13, **place: Any
) -> Trace:
    """An annotation. On a logarithmic axis its place is the logarithm."""
    return {"x": at[0], "y": at[1], "text": safe(text), "font": {"color": colour, "size": size}} | place


def figure(x: Trace, y: Trace, data: Sequence[Trace] = (), **layout: Any) -> dict[str, Any]:
    return {"data": list(data), "layout": {"xaxis": x, "yaxis": y} | layout}


def plane(x: Trace, y: Trace, data: Sequence[Trace] = (), **layout: Any) -> dict[str, Any]:
    """A figure with equal units on both axes, which shows more than their ranges to fill its room."""
    return figure(x, y | {"scaleanchor": "x"}, data, **layout)


def coefficient_axis(title: str, *values: ArrayLike, pad: float = 0.0) -> Trace:
    return axis(title, *values, pad=pad, zeroline=True, zerolinecolor="muted", showgrid=False, nticks=7)


def powers_axis(title: str, low: float, high: float, **layout: Any) -> Trace:
    """A logarithmic axis with ticks at whole powers of ten only."""
    ends = np.log10([low, high]).tolist()
    return axis(title, type="log", range=ends, dtick=1 + (ends[1] - ends[0]) // 5, tickformat=",~g") | layout


def marks(kind: Any, points: np.ndarray, colour: str, size: float, **style: Any) -> Layer:
    """A layer from `points`, (frames, n, 2) or (n, 2)."""
    return Layer(kind, points[..., 0], points[..., 1], colour, size, **style)


def apart(pieces: np.ndarray) -> np.ndarray:
    """Shapes, (..., count, corners), as one run of values with a gap after each."""
    gaps = np.full((*pieces.shape[:-1], 1), np.nan)
    return np.concatenate([pieces, gaps], axis=-1).reshape(*pieces.shape[:-2], -1)


def so_far(values: np.ndarray) -> np.ndarray:
    """Values, (..., frames), as (..., frames, frames): each frame has its own and those before it."""
    return np.where(np.tri(values.shape[-1], dtype=bool), values[..., None, :], np.nan)


def bowl(centres: np.ndarray, curvatures: np.ndarray, heights: Sequence[float], colour: str) -> list[Layer]:
    """Filled contours, which darken towards the bottom."""
    rings = [contours(centres, curvatures, height) for height in heights]
    return [marks("area", ring, colour, 0.6, opacity=0.075) for ring in rings]


def followed(
    x: np.ndarray,
    curves: Mapping[str, np.ndarray],
    axes: tuple[Trace, Trace],
    behind: Sequence[Trace] = (),
    **layout: Any,
) -> View:
    """A curve in each colour, with a value for each frame and a dot that the control moves along it."""
    heights = np.column_stack(list(curves.values()))
    dots = Layer("points", np.repeat(x[:, None], len(curves), axis=1), heights, list(curves), 11)
    data = [*behind, *(curve(x, y, colour) for colour, y in curves.items())]
    return View(figure(*axes, data, **layout), [cursor(x, "faint"), dots], seeks=True)
