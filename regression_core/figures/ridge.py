"""The ridge trace (岭迹图), with VIF and R² beside it, against K on a linear axis."""

from dataclasses import replace

import numpy as np

from regression_core.analysis.findings import ridge_trace
from regression_core.analysis.result import Analysis
from regression_core.figures.axes import axis, log_axis
from regression_core.figures.paths import Curves, DrawnTerms, paths_view
from regression_core.figures.scene import Chart, Control, Layer, Readout, Scene, View, cursor
from regression_core.locales import Translator
from regression_core.locales.numbers import format_number, r_squared_text
from regression_core.models.ridge_trace import K_GRID, VIF_LIMIT

CLOSE_UP = 0.1


def ridge_curves(analysis: Analysis, ks: np.ndarray, t: Translator) -> tuple[Curves, Curves]:
    """The terms' betas and their VIFs. A VIF that a log axis cannot show is NaN."""
    trace, terms = ridge_trace(analysis), DrawnTerms.ranked(analysis.final_terms(t), analysis.final_strength)
    vifs = trace.vifs(ks)
    vifs[~np.isfinite(vifs) | (vifs <= 0)] = np.nan
    return Curves(ks, trace.betas(ks), terms, "common.axis_beta"), Curves(ks, vifs, terms, "heading.vif")


def reach_for(k: float) -> float:
    """Where the axis of K ends: at 1, or at the first power of ten that takes in this K."""
    return float(10 ** np.ceil(np.log10(max(k, 1))))


def ridge_scene(
    analysis: Analysis, t: Translator, reach: float = 1, start: float | None = None, only: float | None = None
) -> Scene:
    """The trace opens at exactly `start`. With `only`, it is the same picture with one frame, at that K."""
    trace = ridge_trace(analysis)
    on_axis = {rule: k for rule, k in trace.suggestions.items() if k <= reach}
    start = min(trace.suggestions["cv"], reach) if start is None else start
    grid, near_end = np.union1d(K_GRID * reach, [*on_axis.values(), start]), CLOSE_UP * reach
    ks = grid if only is None else np.array([only])
    (betas, inflation), frames = ridge_curves(analysis, grid, t), (ks, trace.betas(ks))
    vifs, terms, fit = inflation.values, betas.terms, trace.r_squared(grid)
    k_axis = axis(t("diagnose.k_axis"), range=[-0.01 * reach, reach])

    # Strong collinearity spends the whole height of the chart on K = 0, and flattens the rest.
    near = (grid > 0) & (grid <= near_end)
    close_up, near_axis = (
        replace(betas, x=grid[near], values=betas.values[near]),
        k_axis | {"range": [0, near_end]},
    )
    views = [
        replace(paths_view(betas, k_axis, t, frames=frames), name=f"0 – {reach:g}"),
        replace(paths_view(close_up, near_axis, t, frames=frames), name=f"0 – {near_end:g}"),
    ]
    if 0 < start < near_end / 2:
        views.reverse()

    largest, fit_now = trace.vifs(ks).max(axis=1), trace.r_squared(ks)
    line = {"x": grid, "mode": "lines"}
    lines = [
        line | {"y": vifs[:, index], "line": {"color": colour, "width": 1.5}, "hoverinfo": "skip"}
        for index, colour in zip(terms.named, terms.colours, strict=True)
    ]
    limit = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": VIF_LIMIT, "y1": VIF_LIMIT}
    vif_layout = {
        "xaxis": k_axis,
        "yaxis": log_axis("VIF", [np.nanmin(vifs[:, terms.named]), np.nanmax(vifs), VIF_LIMIT], pad=0.05),
        "shapes": [limit | {"line": {"color": "muted", "width": 1, "dash": "dash"}}],
        "showlegend": False,
    }
    vif_view = View(
        {"data": lines, "layout": vif_layout}, [cursor(ks)], note=t("diagnose.vif_line"), seeks=True
    )
    fit_line = line | {"y": fit, "line": {"color": "primary"}, "hovertemplate": "%{y:.4f}<extra></extra>"}
    fit_view = View(
        {"data": [fit_line], "layout": {"xaxis": k_axis, "yaxis": axis("R²", fit), "showlegend": False}},
        [cursor(ks), Layer("points", ks[:, None], fit_now[:, None], "primary", 9)],
        seeks=True,
    )
    control = Control("K", ks, description=t("diagnose.k_axis"), typed=True)
    if only is None:
        marks = {t(f"diagnose.mark_{rule}"): int(np.searchsorted(grid, k)) for rule, k in on_axis.items()}
        control = replace(control, marks=marks, start=int(np.searchsorted(grid, start)))
    return Scene(
        [
            Chart(t("diagnose.section_ridge"), views, down=2),
            Chart(t("diagnose.vif"), [vif_view]),
            Chart("R²", [fit_view]),
        ],
        control,
        [
            Readout("R²", [r_squared_text(value) for value in fit_now.tolist()], "primary"),
            Readout(t("heading.largest_vif"), [format_number(value) for value in largest.tolist()]),
        ],
        widths=(3, 2),
        row_height=235,
        title=t("diagnose.section_ridge"),
    )
