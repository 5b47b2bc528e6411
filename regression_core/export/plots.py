"""The figures for paper."""

from typing import TYPE_CHECKING, Any

import numpy as np

from regression_core.analysis.ridge_trace import VIF_LIMIT
from regression_core.export.findings import Findings
from regression_core.figures.axes import span
from regression_core.figures.paths import Terms
from regression_core.figures.theme import COLOURED_TERMS, PALETTES

if TYPE_CHECKING:
    from regression_core.export.canvas import Canvas

MOST_NAMED = COLOURED_TERMS + 3
CROWDED_K = 0.05  # on an axis from 0 to 1, the trace is hard to read below this
_COLOURS = PALETTES["light"]
_DASHES = ("-", (0, (5, 1.5)), (0, (6, 1.2, 1, 1.2)))  # so that curves differ in black and white too
_GUIDE = {"color": "black", "linewidth": 0.7, "linestyle": (0, (3, 3))}


def paths(found: Findings, canvas: "Canvas") -> None:
    analysis, t = found.analysis, canvas.t
    size = np.abs(analysis.path.standardized)
    terms = Terms.ranked(
        analysis.terms(canvas.language), np.abs(found.result.fit.standardized) + 1e-3 * size.mean(axis=0)
    )
    (axes,) = canvas.panels(height=3.3)
    canvas.label(axes, t("explore.lambda_axis"), t("report.axis_per_deviation"), log="x")
    canvas.legend(_curves(axes, analysis.path.lambdas, analysis.path.standardized, terms))
    axes.axhline(0, color="black", linewidth=0.4)
    _mark_lambda(axes, found)


def errors(found: Findings, canvas: "Canvas") -> None:
    analysis, t = found.analysis, canvas.t
    lambdas, validation = analysis.path.lambdas, analysis.validation
    (axes,) = canvas.panels(height=2.7)
    mean, spread = validation.mean_error, validation.std_error
    is_steep = mean.max() > 20 * mean.min() > 0
    canvas.label(axes, t("explore.lambda_axis"), t("report.axis_mse"), log="xy" if is_steep else "x")
    axes.fill_between(lambdas, mean - spread, mean + spread, color=_COLOURS["cv"], alpha=0.18, linewidth=0)
    key = []
    curves = {"cv": mean, "train": analysis.train_error, "test": analysis.test_error}
    for (rows, error), dash in zip(curves.items(), _DASHES, strict=True):
        if error is not None:
            (line,) = axes.plot(lambdas, error, color=_COLOURS[rows], linestyle=dash, linewidth=1.3)
            key.append((line, t(f"export.on_{rows}")))
    for name, value, marker in (("min", validation.lambda_min, "o"), ("1se", validation.lambda_1se, "s")):
        (point,) = axes.plot(value, mean[lambdas == value][0], marker, color="black", markersize=4)
        key.append((point, t(f"report.mark_{name}")))
    if is_steep:
        axes.set_ylim(bottom=max(axes.get_ylim()[0], mean.min() / 30))
    canvas.legend(key)
    _mark_lambda(axes, found)


def needs_close_up(found: Findings) -> bool:
    return 0 < found.k < CROWDED_K


def trace(found: Findings, canvas: "Canvas") -> None:
    terms, grids = _ridge_terms(found, canvas), [found.ks]
    if needs_close_up(found):
        grids.append(np.linspace(0, 5 * found.k, 101))
    panels = canvas.panels(1, len(grids), height=2.2 + 1.1 * len(grids))
    for axes, ks in zip(panels, grids, strict=True):
        _against_k(axes, found, canvas, canvas.t("report.axis_beta"), ks[-1])
        values = found.trace.coefficients(ks)
        key = _curves(axes, ks, values, terms)
        axes.axhline(0, color="black", linewidth=0.4)
        if axes is not panels[0]:
            axes.set_ylim(span(values[ks >= found.k / 2], 0))
    canvas.legend(key)


def inflation(found: Findings, canvas: "Canvas") -> None:
    left, right = canvas.panels(2, height=2.5)
    vifs = found.trace.vifs(found.ks)
    _against_k(left, found, canvas, "VIF", found.ks[-1], log="y")
    _curves(
        left, found.ks, np.where(np.isfinite(vifs) & (vifs > 0), vifs, np.nan), _ridge_terms(found, canvas)
    )
    left.axhline(VIF_LIMIT, color="black", linewidth=0.7, linestyle=":")
    _against_k(right, found, canvas, "R²", found.ks[-1])
    right.plot(found.ks, found.trace.r_squared(found.ks), color=_COLOURS["primary"], linewidth=1.3)


def residuals(found: Findings, canvas: "Canvas") -> None:
    from scipy.special import ndtri

    t, rows = canvas.t, found.residuals.rows
    ordered = np.sort(rows["standardized"].dropna())
    normal = ndtri((np.arange(len(ordered)) + 0.5) / len(ordered))
    plain, scaled = t("explore.residual"), t("explore.standardized_residual")
    panels = [
        (rows["fitted"], rows["residual"], t("export.row_fitted"), plain),
        (normal, ordered, t("explore.normal_quantile"), scaled),
        (rows["number"], rows["residual"], t("export.row_number"), plain),
        (rows["leverage"], rows["standardized"], t("export.row_leverage"), scaled),
    ]
    size, alpha = (np.interp(np.log10(len(rows)), [1.3, 3.3], ends) for ends in ([16, 4], [0.9, 0.45]))
    for axes, (x, y, across, up) in zip(canvas.panels(2, 2, height=4.2), panels, strict=True):
        canvas.label(axes, across, up)
        axes.scatter(x, y, s=size, alpha=alpha, color=_COLOURS["primary"], linewidths=0)
        axes.axline((0, 0), slope=1, **_GUIDE) if x is normal else axes.axhline(0, **_GUIDE)


def _ridge_terms(found: Findings, canvas: "Canvas") -> Terms:
    strength = np.abs(found.trace.coefficients(np.array([found.k]))[0])
    return Terms.ranked(found.analysis.final_terms(canvas.language), strength)


def _against_k(axes: Any, found: Findings, canvas: "Canvas", title: str, end: float, log: str = "") -> None:
    canvas.label(axes, canvas.t("report.axis_k"), title, log=log)
    axes.set_xlim(-0.015 * end, end)
    axes.axvline(found.k, **_GUIDE)


def _mark_lambda(axes: Any, found: Findings) -> None:
    axes.margins(x=0.01)
    if found.result.lambda_ > 0:
        axes.axvline(found.result.lambda_, **_GUIDE)


def _curves(axes: Any, x: np.ndarray, values: np.ndarray, terms: Terms) -> list[tuple[Any, str]]:
    """Draws the terms, and gives each named one's line with its name, in column order."""
    if len(rest := terms.drawn[MOST_NAMED:]):
        axes.plot(x, values[:, rest], color="0.78", linewidth=0.5)
    key = []
    for place, index in enumerate(np.sort(terms.drawn[:MOST_NAMED]).tolist()):
        colour, dash = (
            _COLOURS[f"term{place % COLOURED_TERMS}"],
            _DASHES[(place + place // COLOURED_TERMS) % 3],
        )
        (line,) = axes.plot(x, values[:, index], color=colour, linestyle=dash, linewidth=1.2)
        key.append((line, terms.names[index]))
    return key
