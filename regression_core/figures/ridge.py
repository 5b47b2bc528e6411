"""The ridge trace (岭迹图), with VIF and R² beside it, against K."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from regression_core.analysis.findings import ridge_trace
from regression_core.analysis.result import Analysis
from regression_core.figures.axes import axis, log_axis
from regression_core.figures.paths import Curves, DrawnTerms, paths_view
from regression_core.figures.scene import Chart, Control, Layer, Readout, Scene, View, cursor
from regression_core.locales import Translator
from regression_core.locales.numbers import format_number, r_squared_text
from regression_core.models.ridge_trace import K_GRID, VIF_LIMIT

HALVES_SHOWN = 6  # A close-up is at least this many times as long as the first half of the trace's travel.
# These two are shares of the whole axis.
WIDEST_CLOSE_UP = 0.2
SPIKE = 0.05


@dataclass(frozen=True)
class _Scale:
    """An axis of K, with the values at which curves are drawn on it."""

    ks: np.ndarray
    axis: dict[str, Any]
    name: str

    @classmethod
    def linear(cls, ks: np.ndarray, t: Translator) -> _Scale:
        end = float(ks[-1])
        return cls(ks, axis(t("diagnose.k_axis"), range=[-0.01 * end, end]), f"0 – {format_number(end)}")

    def placed(self, ks: np.ndarray) -> np.ndarray:
        """A log axis has no place for 0, but at its start the trace has hardly begun to move."""
        return np.maximum(ks, self.ks[0])


def ridge_curves(analysis: Analysis, ks: np.ndarray, t: Translator) -> tuple[Curves, Curves]:
    """The terms' betas and their VIFs. A VIF that a log axis cannot show is NaN."""
    betas, vifs = _beta_curves(analysis, ks, t), ridge_trace(analysis).vifs(ks)
    vifs[~np.isfinite(vifs) | (vifs <= 0)] = np.nan
    return betas, Curves(ks, vifs, betas.terms, "heading.vif")


def _beta_curves(analysis: Analysis, ks: np.ndarray, t: Translator) -> Curves:
    terms = DrawnTerms.ranked(analysis.final_terms(t), analysis.final_strength)
    return Curves(ks, ridge_trace(analysis).betas(ks), terms, "common.axis_beta")


def reach_for(k: float) -> float:
    """Where the axis of K ends: at 1, or at the first power of ten that takes in this K."""
    return float(10 ** np.ceil(np.log10(max(k, 1))))


def moving_range(analysis: Analysis, reach: float) -> float:
    """A round K up to which the trace is no spike: half of its travel takes a fair share of that axis."""
    ks = np.append(0, np.geomspace(1e-14, 1, 141) * reach)
    travel = np.linalg.norm(np.diff(ridge_trace(analysis).betas(ks), axis=0), axis=1).cumsum()
    wanted = ks[1:][np.searchsorted(travel, travel[-1] / 2)] * HALVES_SHOWN if travel[-1] else reach
    rounded = np.array([1, 2, 5, 10]) * 10 ** np.floor(np.log10(wanted))
    return min(float(rounded[rounded >= wanted][0]), reach)


def spread_ks(analysis: Analysis, reach: float, *shown: float) -> np.ndarray | None:
    """Ks for a log axis, if an even one would make a spike of the trace and these Ks can be shown on it."""
    moving = moving_range(analysis, reach)
    ks = _in_ratios(moving, reach)
    return np.union1d(ks, shown) if moving <= SPIKE * reach and min(shown) >= ks[0] else None


def _in_ratios(near_end: float, reach: float) -> np.ndarray:
    return np.unique([float(f"{k:.2g}") for k in np.geomspace(near_end / 1000, reach, 101)])


def ridge_scene(
    analysis: Analysis, t: Translator, reach: float = 1, start: float | None = None, only: float | None = None
) -> Scene:
    """The trace opens at exactly `start`. With `only`, it is the same picture with one frame, at that K."""
    trace, moving = ridge_trace(analysis), moving_range(analysis, reach)
    on_axis = {rule: k for rule, k in trace.suggestions.items() if k <= reach}
    start = min(trace.suggestions["cv"], reach) if start is None else start
    near_end, stops = min(moving, WIDEST_CLOSE_UP * reach), [*on_axis.values(), start]
    in_ratios = _in_ratios(near_end, reach)
    whole = _Scale.linear(np.union1d(K_GRID * reach, stops), t)
    logarithmic = _Scale(in_ratios, log_axis(t("diagnose.k_axis"), in_ratios), t("diagnose.log_k"))
    scales = [whole, _Scale.linear(np.linspace(0, near_end, 101), t), logarithmic]
    # It opens on the plainest view that shows both the movement and the chosen K.
    opening = 0 if moving > near_end else 1 if start <= near_end else 2
    # An even control would pass over a spike in a few pixels.
    spread = spread_ks(analysis, reach, *stops)
    scale = whole if spread is None else replace(logarithmic, ks=spread)
    ks = scale.ks if only is None else np.array([only])

    control = Control("K", ks, description=t("diagnose.k_axis"), typed=True)
    if only is None:
        marks = {t(f"diagnose.mark_{rule}"): int(np.searchsorted(ks, k)) for rule, k in on_axis.items()}
        control = replace(control, marks=marks, start=int(np.searchsorted(ks, start)), log=scale is not whole)
    views = [_betas_view(analysis, one, ks, t) for one in scales]
    return Scene(
        [
            Chart(t("diagnose.section_ridge"), views, down=2, opening=opening),
            Chart(t("diagnose.vif"), [_vif_view(analysis, scale, ks, t)]),
            Chart("R²", [_fit_view(analysis, scale, ks)]),
        ],
        control,
        [
            Readout("R²", [r_squared_text(value) for value in trace.r_squared(ks).tolist()], "primary"),
            Readout(t("heading.largest_vif"), list(map(format_number, trace.vifs(ks).max(axis=1).tolist()))),
        ],
        widths=(3, 2),
        row_height=235,
        title=t("diagnose.section_ridge"),
    )


def _betas_view(analysis: Analysis, scale: _Scale, ks: np.ndarray, t: Translator) -> View:
    frames = scale.placed(ks), ridge_trace(analysis).betas(ks)
    view = paths_view(_beta_curves(analysis, scale.ks, t), scale.axis, t, frames=frames)
    return replace(view, name=scale.name)


def _vif_view(analysis: Analysis, scale: _Scale, ks: np.ndarray, t: Translator) -> View:
    _, inflation = ridge_curves(analysis, scale.ks, t)
    vifs, terms, line = inflation.values, inflation.terms, {"x": scale.ks, "mode": "lines"}
    lines = [
        line | {"y": vifs[:, index], "line": {"color": colour, "width": 1.5}, "hoverinfo": "skip"}
        for index, colour in zip(terms.named, terms.colours, strict=True)
    ]
    limit = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": VIF_LIMIT, "y1": VIF_LIMIT}
    layout = {
        "xaxis": scale.axis,
        "yaxis": log_axis("VIF", [np.nanmin(vifs[:, terms.named]), np.nanmax(vifs), VIF_LIMIT], pad=0.05),
        "shapes": [limit | {"line": {"color": "muted", "width": 1, "dash": "dash"}}],
        "showlegend": False,
    }
    figure = {"data": lines, "layout": layout}
    return View(figure, [cursor(scale.placed(ks))], note=t("diagnose.vif_line"), seeks=True)


def _fit_view(analysis: Analysis, scale: _Scale, ks: np.ndarray) -> View:
    trace, at = ridge_trace(analysis), scale.placed(ks)
    fit, hover = trace.r_squared(scale.ks), "%{y:.4f}<extra></extra>"
    line = {"x": scale.ks, "y": fit, "mode": "lines", "line": {"color": "primary"}, "hovertemplate": hover}
    return View(
        {"data": [line], "layout": {"xaxis": scale.axis, "yaxis": axis("R²", fit), "showlegend": False}},
        [cursor(at), Layer("points", at[:, None], trace.r_squared(ks)[:, None], "primary", 9)],
        seeks=True,
    )
