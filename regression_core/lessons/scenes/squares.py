"""Lesson 1: a line with its squares and bells, and the same fit as a projection."""

from typing import Any

import numpy as np

from regression_core.figures.axes import axis
from regression_core.figures.scene import Chart, Control, Layer, Readout, Scene, View
from regression_core.lessons.scenes.parts import (
    HIDDEN_AXIS,
    apart,
    figure,
    fixed,
    followed,
    label,
    marks,
    plane,
    route,
)
from regression_core.lessons.simulations.squares import BEST, NOISE, Lines, Projection, density
from regression_core.locales import Translator

START = 40
BELL_WIDTH = 3.2  # x units for a density of 1
# Depth is drawn up and to the right, so that lengths and angles in the residual's own plane stay true.
_OBLIQUE = np.array([[1, 0], [0.3, 0.46], [0, 1]])


def tilt_scene(lines: Lines, t: Translator) -> Scene:
    return _sweep_scene(lines, _control(t("lesson.slope"), lines.slopes, t), t)


def shift_scene(lines: Lines, t: Translator) -> Scene:
    return _sweep_scene(lines, _control(t("lesson.intercept"), lines.intercepts, t), t)


def projection_scene(projection: Projection, t: Translator) -> Scene:
    lines = projection.lines
    control = _control(t("lesson.slope"), lines.slopes, t)
    axes = axis("x", [-1.4, 1.4], dtick=1), axis("y", [-1.2, 5.2])
    charts = [
        Chart(t("lesson.space"), [_space(projection, t)], down=2),
        Chart(t("lesson.three_rows"), [View(figure(*axes), _line_and_points(lines, 3))]),
        _rss_chart(lines, control, t),
    ]
    readouts = [
        Readout(t("lesson.squared_length"), fixed(lines.rss, 2), "orange"),
        Readout(t("lesson.angle"), [f"{text}°" for text in fixed(projection.angle, 0)]),
        Readout("Σ xᵢeᵢ", fixed(lines.residuals @ lines.x, 2)),
    ]
    return Scene(charts, control, readouts, widths=(1.7, 1))


def _control(name: str, values: np.ndarray, t: Translator) -> Control:
    jumps = {t("model.ols"): BEST, t("lesson.too_far"): 2 * BEST - START}
    return Control(name, values, fixed(values, 2), marks=jumps, start=START)


def _sweep_scene(lines: Lines, control: Control, t: Translator) -> Scene:
    values, share = np.asarray(control.values), 100 * lines.likelihood / lines.likelihood.max()
    frame = plane(axis("x", [-0.2, 13], showgrid=False), axis("y", [0.6, 9.8], showgrid=False))
    views = [
        View(frame, [_squares(lines), *_line_and_points(lines, 1.5)], t("lesson.squares")),
        View(frame, [*_bells(lines), *_line_and_points(lines, 1)], t("lesson.bells")),
    ]
    axes = axis(control.label, values, pad=0), axis(t("lesson.share_of_peak"), [0, 105], ticksuffix="%")
    charts = [
        Chart(t("lesson.line_and_points"), views, down=2),
        _rss_chart(lines, control, t),
        Chart(t("lesson.likelihood_chart"), [followed(values, {"green": share}, axes)]),
    ]
    readouts = [
        Readout("RSS", fixed(lines.rss, 2), "orange"),
        Readout(
            t("lesson.likelihood"), [t("lesson.of_peak", share=text) for text in fixed(share, 1)], "green"
        ),
    ]
    return Scene(charts, control, readouts, widths=(1.7, 1))


def _rss_chart(lines: Lines, control: Control, t: Translator) -> Chart:
    values = np.asarray(control.values)
    axes = axis(control.label, values, pad=0), axis("RSS", lines.rss, 0)
    return Chart(t("lesson.rss_chart"), [followed(values, {"orange": lines.rss}, axes)])


def _line_and_points(lines: Lines, residual_width: float) -> list[Layer]:
    ends = np.array([-20.0, 30.0])
    drops = lines.y[:, None] - lines.residuals[..., None] * [0, 1]
    return [
        Layer("line", apart(lines.x[:, None] * [1, 1]), apart(drops), "orange", residual_width),
        Layer("line", ends, lines.at(ends), "blue", 3),
        Layer("points", lines.x, lines.y, "ink", 10),
    ]


def _squares(lines: Lines) -> Layer:
    """Each stands on its residual, on the side away from a rising line."""
    sides = lines.residuals[..., None]
    x, y = lines.x[:, None] - sides * [0, 1, 1, 0], lines.y[:, None] - sides * [0, 0, 1, 1]
    return Layer("area", apart(x), apart(y), "orange", 1, opacity=0.2)


def _bells(lines: Lines) -> list[Layer]:
    """The density of y around the line at each x, and its height at the point that was seen."""
    errors = np.linspace(-3, 3, 31) * NOISE
    x, y = lines.x[:, None] + BELL_WIDTH * density(errors), lines.at(lines.x)[..., None] + errors
    heights = lines.x[:, None] + BELL_WIDTH * density(lines.residuals)[..., None] * [0, 1]
    return [
        Layer("area", apart(x), apart(y), "green", opacity=0.18),
        Layer("line", apart(heights), apart(lines.y[:, None] * [1, 1]), "green", 4),
    ]


def _space(projection: Projection, t: Translator) -> View:
    target, fitted = projection.target @ _OBLIQUE, projection.fitted @ _OBLIQUE
    foot = fitted[BEST]
    floor = np.array([[-1.7, -0.7], [4.5, -0.7], [4.5, 4.4], [-1.7, 4.4], [-1.7, -0.7]]) @ _OBLIQUE[:2]
    right_angle = foot + 0.24 * np.array([[1, 0], [1, 1], [0, 1]])
    data = [
        route(floor, "blue/0.4", width=1) | {"fill": "toself", "fillcolor": "blue/0.08"},
        route(fitted[[0, -1]], "blue/0.5", width=1.5, dash="dot"),
        route(np.array([target, foot]), "muted", width=1.5, dash="dot"),
        route(right_angle, "muted", width=1.5),
    ]
    along_x, along_ones = projection.columns @ _OBLIQUE
    notes = [
        _arrow(along_x, "muted"),
        _arrow(along_ones, "muted"),
        label(along_x, t("lesson.column_x"), size=14, xanchor="left"),
        label(along_ones, t("lesson.column_ones"), size=14, xanchor="left"),
        label(target, "y", "ink", 18, yshift=18),
        label(foot, "ŷ = Hy", "ink", 16, yshift=-16, xshift=10),
        label(floor[1], t("lesson.plane"), "blue", 14, xanchor="right", yanchor="top"),
    ]
    layers = [
        marks("line", np.stack(np.broadcast_arrays(fitted, target), axis=1), "orange", 3.5),
        marks("points", np.array([target]), "ink", 13),
        marks("points", np.array([foot]), "muted", 7),
        marks("points", fitted[:, None], "blue", 14),
        marks("text", fitted[:, None] + [-0.16, 0.2], "blue", 16, texts=["Xb"], align="right"),
    ]
    x, y = axis("", floor[:, 0], pad=0.01), axis("", floor[:, 1] - 0.3, target[1] + 0.3)
    margin = dict.fromkeys("lrtb", 4)
    return View(plane(x | HIDDEN_AXIS, y | HIDDEN_AXIS, data, annotations=notes, margin=margin), layers)


def _arrow(tip: np.ndarray, colour: str) -> dict[str, Any]:
    tail: dict[str, Any] = {"ax": 0, "ay": 0, "axref": "x", "ayref": "y"}
    return label(tip, "", showarrow=True, arrowcolor=colour, arrowwidth=2, arrowhead=2, **tail)
