"""Still charts of the final model's residuals. A click on a point reports its row."""

from statistics import NormalDist
from typing import Any

import numpy as np

from regression_core.analysis.collinearity import Collinearity
from regression_core.analysis.residuals import Residuals
from regression_core.analysis.result import Analysis
from regression_core.analysis.ridge_trace import VIF_LIMIT
from regression_core.figures.axes import axis, log_axis, names_axis, shorten, span
from regression_core.figures.scene import Chart, Layer, Scene, View
from regression_core.figures.theme import safe
from regression_core.locales import Translator

COOK_CONTOURS = (0.5, 1.0)
NAMED_ROWS = 3
MOST_BARS = 15
MOST_CATEGORIES = 12
_LINE = {"type": "line", "layer": "below", "line": {"color": "muted", "width": 1}}
_ZERO = _LINE | {"xref": "paper", "x0": 0, "x1": 1, "y0": 0, "y1": 0}


def residual_scene(
    analysis: Analysis, residuals: Residuals, t: Translator, feature: Any = None, picked: int | None = None
) -> Scene:
    """`feature` is a column of the table on the rows of `residuals`, to plot them against."""
    rows = {name: column.to_numpy() for name, column in residuals.rows.items()}
    number, residual, standardized = rows["number"], rows["residual"], rows["standardized"]
    named = np.argsort(-np.nan_to_num(rows["cook"]))[:NAMED_ROWS]
    size = float(np.interp(np.log10(len(number)), [1.3, 3.3], [9, 4.5]))
    hover = f"<b>{t('explore.row')} %{{customdata}}</b><br>%{{x:,.4~g}}, %{{y:,.4~g}}"

    def chart(title: str, x: np.ndarray, y: np.ndarray, x_axis: dict, y_title: str, **more: Any) -> Chart:
        lift = np.ptp(span(y)) * 0.05
        layers = [
            Layer("points", x, y, "primary", size, 0.3 + size / 18, hover=hover, ids=number),
            Layer("text", x[named], y[named] + lift, "muted", 11, texts=[str(n) for n in number[named]]),
            Layer("points", x[number == picked], y[number == picked], "orange", 14, symbol="circle-open"),
        ]
        layout = {"xaxis": x_axis, "yaxis": axis(y_title, y, pad=0.1), "shapes": more.get("shapes", [_ZERO])}
        return Chart(title, [View({"data": more.get("data", []), "layout": layout}, layers)])

    fitted_axis = axis(t("explore.fitted", name=shorten(analysis.target_label(t), 24)), rows["fitted"])
    quantiles = _normal_quantiles(standardized)
    low, high = span(quantiles)
    leverage_axis = axis(t("diagnose.leverage"), rows["leverage"], 0)
    plain, scaled = t("explore.residual"), t("diagnose.standardized")
    charts = [
        chart(t("diagnose.against_fitted"), rows["fitted"], residual, fitted_axis, plain),
        chart(
            t("diagnose.quantiles"),
            quantiles,
            standardized,
            axis(t("explore.normal_quantile"), quantiles),
            scaled,
            shapes=[_LINE | {"x0": low, "x1": high, "y0": low, "y1": high}],
        ),
        chart(
            t("diagnose.influence"),
            rows["leverage"],
            standardized,
            leverage_axis,
            scaled,
            data=_cook_contours(leverage_axis["range"][1], residuals.parameters, t),
        ),
        chart(
            t("diagnose.scale_location"),
            rows["fitted"],
            np.sqrt(np.abs(standardized)),
            fitted_axis,
            t("diagnose.root"),
            shapes=[],
        ),
        chart(t("diagnose.against_order"), number, residual, axis(t("explore.row"), number), plain),
    ]
    if feature is not None:
        x, x_axis = _feature_axis(feature, t)
        charts.append(chart(t("diagnose.against", name=shorten(feature.name)), x, residual, x_axis, plain))
    return Scene(charts, widths=(1, 1, 1), row_height=255, title=t("diagnose.section_residuals"))


def _normal_quantiles(values: np.ndarray) -> np.ndarray:
    known = np.flatnonzero(np.isfinite(values))
    quantiles = np.full(len(values), np.nan)
    quantiles[known[values[known].argsort()]] = [
        NormalDist().inv_cdf((rank + 0.5) / len(known)) for rank in range(len(known))
    ]
    return quantiles


def _cook_contours(widest: float, parameters: float, t: Translator) -> list[dict[str, Any]]:
    leverage = np.linspace(widest / 100, min(widest, 1), 60)
    traces = []
    for distance in COOK_CONTOURS:
        height = np.sqrt(distance * parameters * (1 - leverage) / leverage)
        name = t("diagnose.cook", value=distance)
        traces.append(
            {
                "x": np.concatenate([leverage, [np.nan], leverage]),
                "y": np.concatenate([height, [np.nan], -height]),
            }
            | {
                "mode": "lines",
                "line": {"color": "orange", "width": 1, "dash": "dot" if distance < 1 else "dash"},
            }
            | {"hovertemplate": f"{name}<extra></extra>", "showlegend": False}
        )
    return traces


def _feature_axis(feature: Any, t: Translator) -> tuple[np.ndarray, dict[str, Any]]:
    if feature.dtype.kind == "f":
        return feature.to_numpy(), axis(feature.name, feature.to_numpy())
    if feature.dtype.kind == "M":
        years = (feature.dt.year + (feature.dt.day_of_year - 1 + feature.dt.hour / 24) / 366).to_numpy(float)
        return years, axis(feature.name, years, separatethousands=False)
    levels = feature.astype(object).fillna(t("term.missing"))
    names = levels.value_counts().index[:MOST_CATEGORIES].tolist()
    places = levels.map({name: place for place, name in enumerate(names)}).fillna(len(names)).to_numpy(float)
    names += [t("term.other")] * int(places.max() == len(names))
    ticks: dict[str, Any] = {
        "tickvals": list(range(len(names))),
        "ticktext": [safe(shorten(name, 10)) for name in names],
    }
    jitter = np.random.default_rng(0).uniform(-0.25, 0.25, len(places))
    return places + jitter, axis(feature.name, range=[-0.6, len(names) - 0.4], showgrid=False, **ticks)


def collinearity_scene(analysis: Analysis, found: Collinearity, t: Translator) -> Scene:
    vif, names = analysis.inference.vif, analysis.final_terms(t)
    worst = np.argsort(-np.nan_to_num(vif, nan=0), kind="stable")[:MOST_BARS]
    shown, labels = vif[worst], [names[j] for j in worst]
    longest = max(np.max(vif, where=np.isfinite(vif), initial=0), VIF_LIMIT) * 3
    lengths, places = np.minimum(np.nan_to_num(shown), longest), np.arange(len(worst))
    vif_view = View(
        {
            "data": [
                {
                    "type": "bar",
                    "orientation": "h",
                    "x": lengths,
                    "y": places,
                    "width": min(0.6, len(worst) / 10),
                }
                | {"marker": {"color": ["orange" if value > VIF_LIMIT else "primary" for value in lengths]}}
                | {
                    "text": [t("diagnose.figure", value=float(value)) for value in shown],
                    "textposition": "outside",
                }
                | {"cliponaxis": False, "hoverinfo": "skip"}
            ],
            "layout": {
                "xaxis": log_axis("VIF", [0.9, longest * 2]),
                "yaxis": names_axis(labels),
                "shapes": [_LINE | {"yref": "paper", "y0": 0, "y1": 1, "x0": VIF_LIMIT, "x1": VIF_LIMIT}],
            },
        },
        note=t("diagnose.highest_of", shown=len(worst), count=len(vif))
        if len(vif) > len(worst)
        else t("diagnose.vif_line"),
    )
    values = found.eigenvalues[:400]
    order, positive = np.arange(1, len(values) + 1), np.where(values > 0, values, np.nan)
    layers = [
        Layer(
            "points",
            order,
            positive,
            "primary",
            8 if len(values) < 40 else 4,
            name=t("table.eigenvalue"),
            hover="%{y:.4~g}",
        )
    ]
    if found.l2 > 0:
        layers.append(Layer("line", order, values + found.l2, "orange", name=t("table.with_penalty")))
    layout = {
        "xaxis": axis(
            t("table.direction"), order, tickformat="d", **({"dtick": 1} if len(values) < 16 else {})
        ),
        "yaxis": log_axis(
            t("table.eigenvalue"),
            [np.nanmin(positive), values[0] + found.l2, *[found.l2] * (found.l2 > 0)],
            pad=0.08,
        ),
        "showlegend": found.l2 > 0,
        "margin": {"t": 26},
    }
    charts = [
        Chart(t("diagnose.vif"), [vif_view]),
        Chart(t("table.eigenvalues"), [View({"layout": layout}, layers)]),
    ]
    return Scene(charts, row_height=350, title=t("diagnose.section_collinearity"))
