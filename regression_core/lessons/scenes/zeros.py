"""Lesson 5: contours against the diamond and the circle, beside the rule that each penalty applies."""

import numpy as np

from regression_core.figures.axes import axis
from regression_core.figures.names import shorten
from regression_core.figures.scene import Chart, Control, Layer, Readout, Scene, View
from regression_core.lessons.scenes.parts import (
    LEGEND_IN_CORNER,
    LEGEND_INSIDE,
    MODEL_COLOURS,
    coefficient_axis,
    curve,
    figure,
    fixed,
    marks,
    plane,
    route,
    so_far,
)
from regression_core.lessons.simulations.pairs import contours
from regression_core.lessons.simulations.zeros import Geometry, shrink
from regression_core.locales import Translator

RINGS = (0.2, 0.4, 0.6, 0.8, 1.0)  # of the way from least squares to the contour through the origin


def zeros_scene(geometry: Geometry, t: Translator, names: tuple[str, str] = ("b₁", "b₂")) -> Scene:
    zeros = (geometry.touches["lasso"].coef == 0).sum(axis=1)
    first, both = int((zeros >= 1).argmax()), int((zeros == 2).argmax())
    jumps = {t("lesson.first_zero"): first} if first < both else {}
    jumps[t("lesson.both_zero")] = both
    ends = t("model.ols"), t("lesson.strong_penalty")
    control = Control("λ", geometry.lambdas, log=True, marks=jumps, start=max(first - 10, 0), ends=ends)
    views = {model: _touching(geometry, model, names, t) for model in geometry.touches}
    charts = [
        Chart(t("lesson.diamond"), [views["lasso"]]),
        Chart(t("lesson.rounder"), [views["ridge"], views["elastic-net"]]),
        Chart(t("lesson.rule_chart"), [_rules(geometry, t)]),
    ]
    places = max(2 - int(np.floor(np.log10(np.abs(geometry.least_squares).max()))), 1)
    readouts = [
        Readout(t(f"model.{model}"), [_pair(pair, places) for pair in touch.coef], MODEL_COLOURS[model])
        for model, touch in geometry.touches.items()
    ]
    return Scene(charts, control, readouts, widths=(1, 1, 0.9))


def _pair(coef: np.ndarray, places: int) -> str:
    """Only an exact zero reads as 0."""
    return "({}, {})".format(
        *(text if value else "0" for value, text in zip(coef, fixed(coef, places), strict=True))
    )


def _touching(geometry: Geometry, model: str, names: tuple[str, str], t: Translator) -> View:
    touch, colour, best = geometry.touches[model], MODEL_COLOURS[model], geometry.least_squares
    at_origin = best @ geometry.curvature @ best / 2
    rings = [contours(best, geometry.curvature, at_origin * share**2) for share in RINGS]
    data = [route(ring, "orange/0.25", width=1) for ring in rings]
    data.append(route(touch.coef, colour, width=1.5, dash="dot"))
    is_zero = (touch.coef == 0).any(axis=1)
    layers = [
        marks("area", touch.region, colour, 2, opacity=0.2),
        marks("area", touch.contour, "orange", 2, opacity=0.08),
        Layer("line", so_far(touch.coef[:, 0]), so_far(touch.coef[:, 1]), "ink", 2),
        marks("points", best[None], "orange", 9, name=t("model.ols")),
        marks("points", touch.coef[:, None], "ink", 11),
        marks(
            "points", np.where(is_zero[:, None], touch.coef, np.nan)[:, None], "ink", 22, symbol="circle-open"
        ),
    ]
    reach = np.abs(best).sum()
    x, y = (
        coefficient_axis(shorten(name, 30), centre / 3 + reach * np.array([-1, 1]))
        for name, centre in zip(names, best, strict=True)
    )
    return View(plane(x, y, data, legend=LEGEND_INSIDE), layers, t(f"model.{model}"))


def _rules(geometry: Geometry, t: Translator) -> View:
    reach = 1.2 * max(np.abs(touch.unpenalised).max() for touch in geometry.touches.values())
    ends, lambdas = np.array([-reach, reach]), geometry.lambdas
    layers = []
    for model, touch in geometry.touches.items():
        knee = np.minimum(lambdas * touch.l1_ratio, reach)[:, None]
        corners = knee * [0, -1, 1, 0] + reach * np.array([-1, 0, 0, 1])
        colour, width = MODEL_COLOURS[model], 3 if touch.l1_ratio in (0, 1) else 1.5
        layers += [
            Layer(
                "line",
                corners,
                shrink(corners, lambdas, touch.l1_ratio),
                colour,
                width,
                name=t(f"model.{model}"),
            ),
            Layer("points", touch.unpenalised, touch.coef, colour, 3 * width + 1),
        ]
    x, y = (
        coefficient_axis(t("lesson.unpenalised"), ends),
        axis(t("lesson.penalised"), ends, pad=0, showgrid=False, zeroline=True),
    )
    legend = LEGEND_IN_CORNER | {"bgcolor": "paper"}
    return View(figure(x, y, [curve(ends, ends, "orange/0.6", width=1, dash="dot")], legend=legend), layers)
