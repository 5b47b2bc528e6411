"""Small still charts: correlations, what each term adds to a prediction, and how predictions did."""

from typing import Any

import numpy as np
import pandas as pd

from regression_core.design.roles import Roles
from regression_core.figures.axes import axis, names_axis, span
from regression_core.figures.names import shorten, shorten_apart
from regression_core.figures.scene import Chart, Layer, Scene, View, figures_column
from regression_core.figures.theme import DIVERGING, safe
from regression_core.locales import Translator
from regression_core.locales.numbers import format_number

MOST_CELLS_NUMBERED = 15
MOST_CONTRIBUTIONS = 12
MOST_POINTS = 2000


def correlation_scene(matrix: pd.DataFrame, roles: Roles, t: Translator) -> Scene:
    numeric = sum(roles.kinds[name] == "number" for name in roles.features)
    note = t("data.closest", shown=len(matrix) - 1, count=numeric) if numeric >= len(matrix) else ""
    names, places = matrix.columns.tolist(), list(range(len(matrix)))
    short = [safe(name) for name in shorten_apart(names, 30)]
    heat = {
        "type": "heatmap",
        "z": [
            [None if np.isnan(value) else value for value in row]
            for row in matrix.to_numpy().round(4).tolist()
        ],
        "text": [[f"{left} · {right}" for right in short] for left in short],
        "hovertemplate": "%{text}<br>%{z:.3f}<extra></extra>",
        "colorscale": DIVERGING,
        "colorbar": {"thickness": 10, "outlinewidth": 0},
        "zmin": -1,
        "zmax": 1,
        "xgap": 1,
        "ygap": 1,
    }
    if len(names) <= MOST_CELLS_NUMBERED:
        heat |= {"texttemplate": "%{z:.2f}", "textfont": {"size": 11}}
    ticks: dict[str, Any] = {
        "tickvals": places,
        "ticktext": [safe(name) for name in shorten_apart(names, 16)],
    }
    layout = {
        "xaxis": axis("", showgrid=False, fixedrange=True, tickfont={"color": "ink"}, **ticks),
        "yaxis": names_axis(names),
    }
    chart = Chart(t("data.correlations"), [View({"data": [heat], "layout": layout}, note=note)])
    return Scene([chart], widths=(1,), row_height=170 + 17 * max(len(names), 12))


def contribution_scene(
    names: list[str], contributions: np.ndarray, strengths: np.ndarray, target: str, t: Translator
) -> Scene:
    """The typical row is the average but for rounding, so the axis is never shorter than a modest effect."""
    modest = 0.1 * strengths.max(initial=0)
    contributions = np.where(np.abs(contributions) < 0.01 * modest, 0, contributions)
    order = np.lexsort([-strengths, -np.abs(contributions)])[: np.count_nonzero(strengths)]
    shown, rest = order[:MOST_CONTRIBUTIONS], order[MOST_CONTRIBUTIONS:]
    labels, values = [names[j] for j in shown], contributions[shown]
    if len(rest):
        labels, values = (
            [*labels, t("predict.other_terms", count=len(rest))],
            np.append(values, contributions[rest].sum()),
        )
    places, x_axis = (
        np.arange(len(values)),
        axis(t("predict.change_in", name=shorten(target)), values, [-modest, modest], zeroline=True),
    )
    layers = [
        Layer(
            "bars",
            values,
            places,
            ["blue" if value > 0 else "orange" for value in values],
            min(0.6, len(values) / 10),
        )
    ]
    figures, room = figures_column([[format_number(value, 3) for value in values.tolist()]])
    layout = {"xaxis": x_axis, "yaxis": names_axis(labels)} | room
    view = View({"layout": layout}, [*layers, figures], note=t("predict.against_average"))
    return Scene([Chart(t("predict.contributions"), [view])], widths=(1,), row_height=380)


def observed_scene(observed: pd.Series, predicted: pd.Series, target: str, t: Translator) -> Scene:
    step, name = -(-len(observed) // MOST_POINTS), shorten(target, 24)
    x, y = predicted.to_numpy()[::step], observed.to_numpy()[::step]
    low, high = span(x, y)
    diagonal = {"type": "line", "layer": "below", "line": {"color": "muted", "width": 1}}
    layout = {
        "xaxis": axis(t("explore.predicted", name=name), range=[low, high]),
        "yaxis": axis(t("explore.actual", name=name), range=[low, high]),
        "shapes": [diagonal | {"x0": low, "x1": high, "y0": low, "y1": high}],
    }
    rows = [str(place + 1) for place in observed.index[::step]]
    hover = f"<b>{t('explore.row')} %{{text}}</b><br>%{{x:,.4~g}}, %{{y:,.4~g}}"
    points = Layer("points", x, y, "test", 7, 0.7, texts=rows, hover=hover)
    note = t("explore.sampled", shown=len(x), count=len(observed)) if step > 1 else ""
    chart = Chart(t("explore.actual_against_predicted"), [View({"layout": layout}, [points], note=note)])
    return Scene([chart], widths=(1,), title=chart.title)
