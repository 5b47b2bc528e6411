"""Still charts of the final model's residuals. A click on a point reports its row."""

from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

import numpy as np

from regression_core.analysis.findings import collinearity
from regression_core.analysis.residuals import residuals_of
from regression_core.analysis.result import Result
from regression_core.figures.axes import axis, date_axis, log_axis, names_axis, span
from regression_core.figures.names import shorten, shorten_apart
from regression_core.figures.scene import Chart, Layer, Scene, View
from regression_core.figures.theme import safe
from regression_core.locales import Message, Translator
from regression_core.locales.numbers import format_number
from regression_core.models.ridge_trace import VIF_LIMIT

COOK_CONTOURS = (0.5, 1.0)
NAMED_ROWS = 3
MOST_BARS = 15
MOST_EIGENVALUES = 400
MOST_CATEGORIES = 12
_LINE = {"type": "line", "layer": "below", "line": {"color": "muted", "width": 1}}
_ZERO = _LINE | {"xref": "paper", "x0": 0, "x1": 1, "y0": 0, "y1": 0}


@dataclass(frozen=True)
class Scatter:
    """What one chart of residuals shows. The page and the printed figures both draw from this."""

    x: np.ndarray
    y: np.ndarray
    x_title: Message
    y_title: Message


def residual_scatters(result: Result, t: Translator) -> dict[str, Scatter]:
    from scipy.special import ndtri

    rows = {name: column.to_numpy() for name, column in residuals_of(result).rows.items()}
    residual, standardized = rows["residual"], rows["standardized_residual"]
    quantiles = np.where(np.isfinite(standardized), ndtri(residuals_of(result).shares_below), np.nan)
    fitted = Message("explore.fitted", name=shorten(result.analysis.target_label(t), 24))
    plain, scaled = Message("heading.residual"), Message("heading.standardized_residual")
    influence, by_row = {}, Scatter(rows["row"], standardized, Message("heading.row"), scaled)
    if residuals_of(result).has_leverage:
        influence = {
            "influence": Scatter(rows["leverage"], standardized, Message("heading.leverage"), scaled)
        }
        by_row = replace(by_row, y=rows["cook"], y_title=Message("heading.cook"))
    if not result.analysis.offers("residual_checks"):
        return {
            "against_fitted": Scatter(rows["fitted"], standardized, fitted, scaled),
            **influence,
            "against_order": by_row,
        }
    return {
        "against_fitted": Scatter(rows["fitted"], residual, fitted, plain),
        "quantiles": Scatter(quantiles, standardized, Message("explore.normal_quantile"), scaled),
        **influence,
        "scale_location": Scatter(
            rows["fitted"], np.sqrt(np.abs(standardized)), fitted, Message("diagnose.root")
        ),
        "against_order": Scatter(rows["row"], residual, Message("heading.row"), plain),
    }


def residual_scene(result: Result, t: Translator, feature: Any = None, picked: int | None = None) -> Scene:
    """`feature` is a column of the table, on the residuals' rows, to plot them against."""
    residuals, scatters = residuals_of(result), residual_scatters(result, t)
    number = residuals.rows["row"].to_numpy()
    named = np.argsort(-np.nan_to_num(residuals.prominence.to_numpy()))[:NAMED_ROWS]
    size = float(np.interp(np.log10(len(number)), [1.3, 3.3], [9, 4.5]))
    hover = f"<b>{t('explore.row')} %{{customdata}}</b><br>%{{x:,.4~g}}, %{{y:,.4~g}}"

    def chart(title: str, scatter: Scatter, x_axis: dict | None = None, **more: Any) -> Chart:
        x, y, lift = scatter.x, scatter.y, np.ptp(span(scatter.y)) * 0.05
        layers = [
            Layer("points", x, y, "primary", size, 0.3 + size / 18, hover=hover, ids=number),
            Layer(
                "text",
                x[named],
                _apart(x[named] / np.ptp(span(x)), y[named] + lift, lift),
                "muted",
                11,
                texts=list(map(str, number[named])),
            ),
            Layer("points", x[number == picked], y[number == picked], "orange", 14, symbol="circle-open"),
        ]
        layout = {
            "xaxis": x_axis or axis(t(scatter.x_title), x),
            "yaxis": axis(t(scatter.y_title), y, pad=0.1),
        }
        figure = {"data": more.get("data", []), "layout": layout | {"shapes": more.get("shapes", [_ZERO])}}
        return Chart(title, [View(figure, layers)])

    low, high = span(scatters["quantiles"].x) if "quantiles" in scatters else (0, 0)
    extras: dict[str, Any] = {
        "quantiles": {"shapes": [_LINE | {"x0": low, "x1": high, "y0": low, "y1": high}]},
        "scale_location": {"shapes": []},
    }
    if residuals.has_leverage:
        leverage_axis = axis(t("heading.leverage"), scatters["influence"].x, 0)
        contours = _cook_contours(leverage_axis["range"][1], residuals.parameters, t)
        extras["influence"] = {"x_axis": leverage_axis, "data": contours}
    charts = [chart(t(f"diagnose.{name}"), one, **extras.get(name, {})) for name, one in scatters.items()]
    if feature is not None:
        x, x_axis = _feature_axis(feature, t)
        title = t("diagnose.against", name=shorten(feature.name))
        charts.append(chart(title, replace(scatters["against_fitted"], x=x), x_axis))
    return Scene(
        charts,
        widths=(1,) * (3 if len(scatters) > 3 else 2),
        row_height=255,
        title=t("diagnose.section_residuals"),
    )


def _apart(across: np.ndarray, heights: np.ndarray, lift: float) -> np.ndarray:
    """Lowers each label that would touch one above it. `across` is in widths of the chart."""
    moved = heights.copy()
    for above, below in combinations(np.argsort(-heights), 2):
        if abs(across[above] - across[below]) < 0.12:
            moved[below] = min(moved[below], moved[above] - 1.6 * lift)
    return moved


def _cook_contours(widest: float, parameters: float, t: Translator) -> list[dict[str, Any]]:
    leverage = np.linspace(widest / 100, min(widest, 1), 60)
    traces = []
    for distance in COOK_CONTOURS:
        height = np.sqrt(distance * parameters * (1 - leverage) / leverage)
        name = t("diagnose.cook", value=distance)
        x, y = np.concatenate([leverage, [np.nan], leverage]), np.concatenate([height, [np.nan], -height])
        line = {"color": "orange", "width": 1, "dash": "dot" if distance < 1 else "dash"}
        look = {"mode": "lines", "line": line, "hovertemplate": f"{name}<extra></extra>", "showlegend": False}
        traces.append({"x": x, "y": y} | look)
    return traces


def _feature_axis(feature: Any, t: Translator) -> tuple[np.ndarray, dict[str, Any]]:
    if feature.dtype.kind == "f":
        return feature.to_numpy(), axis(feature.name, feature.to_numpy())
    if feature.dtype.kind == "M":
        return date_axis(feature.name, feature.to_numpy())
    levels = feature.astype(object).fillna(t("term.missing"))
    names = levels.value_counts().index[:MOST_CATEGORIES].tolist()
    places = levels.map({name: place for place, name in enumerate(names)}).fillna(len(names)).to_numpy(float)
    if places.max() == len(names):
        names.append(t("diagnose.the_rest"))
    ticks: dict[str, Any] = {
        "tickvals": list(range(len(names))),
        "ticktext": [safe(name) for name in shorten_apart(names, 10)],
    }
    jitter = np.random.default_rng(0).uniform(-0.25, 0.25, len(places))
    return places + jitter, axis(feature.name, range=[-0.6, len(names) - 0.4], showgrid=False, **ticks)


def collinearity_scene(result: Result, t: Translator) -> Scene:
    charts = [
        Chart(
            t("diagnose.vif"), [_vif_view(result.analysis.inference.vif, result.analysis.final_terms(t), t)]
        ),
        Chart(t("table.eigenvalues"), [_eigenvalue_view(result, t)]),
    ]
    return Scene(charts, row_height=350, title=t("diagnose.section_collinearity"))


def _vif_view(vif: np.ndarray, names: list[str], t: Translator) -> View:
    worst = np.argsort(-np.nan_to_num(vif, nan=0), kind="stable")[:MOST_BARS]
    longest = max(np.max(vif, where=np.isfinite(vif), initial=0), VIF_LIMIT) * 3
    lengths = np.minimum(np.nan_to_num(vif[worst]), longest)
    bars = {"type": "bar", "orientation": "h", "x": lengths, "y": np.arange(len(worst))}
    bars |= {"width": min(0.6, len(worst) / 10), "cliponaxis": False, "hoverinfo": "skip"}
    bars["marker"] = {"color": ["orange" if value > VIF_LIMIT else "primary" for value in lengths]}
    bars |= {"text": [format_number(value) for value in vif[worst].tolist()], "textposition": "outside"}
    layout = {
        "xaxis": log_axis("VIF", [0.9, longest * 2]),
        "yaxis": names_axis([names[j] for j in worst]),
        "shapes": [_LINE | {"yref": "paper", "y0": 0, "y1": 1, "x0": VIF_LIMIT, "x1": VIF_LIMIT}],
    }
    note = "diagnose.highest_of" if len(vif) > len(worst) else "diagnose.vif_line"
    return View({"data": [bars], "layout": layout}, note=t(note, shown=len(worst), count=len(vif)))


def _eigenvalue_view(result: Result, t: Translator) -> View:
    values, penalised = collinearity(result).eigenvalues, collinearity(result).penalised
    order = np.arange(1, len(values) + 1)
    if (rank := np.count_nonzero(values)) > MOST_EIGENVALUES:
        # The curve is steep at its ends, so the places that are drawn crowd there.
        order = 1 + np.unique(
            ((1 - np.cos(np.linspace(0, np.pi, MOST_EIGENVALUES))) / 2 * (rank - 1)).round().astype(int)
        )
    order = order[:MOST_EIGENVALUES]
    values, positive = values[order - 1], np.where(values > 0, values, np.nan)[order - 1]
    size, title, extent = 8 if len(values) < 40 else 4, t("heading.eigenvalue"), values[values > 0]
    layers = [Layer("points", order, positive, "primary", size, name=title, hover="%{y:.4~g}")]
    if penalised is not None:
        layers.append(Layer("line", order, penalised[order - 1], "orange", name=t("heading.with_penalty")))
        extent = np.append(extent, penalised[penalised > 0])
    x_axis = axis(t("heading.direction"), order, tickformat="d") | ({"dtick": 1} if len(values) < 16 else {})
    layout = {"xaxis": x_axis, "yaxis": log_axis(title, extent, pad=0.08), "margin": {"t": 26}}
    return View({"layout": layout | {"showlegend": penalised is not None}}, layers)
