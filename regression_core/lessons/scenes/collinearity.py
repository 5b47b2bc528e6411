"""Lesson 2: least squares beside ridge, as the columns stop being independent."""

import numpy as np

from regression_core.figures.axes import axis
from regression_core.figures.scene import Chart, Control, Layer, Readout, Scene, View
from regression_core.lessons.scenes.parts import (
    LEGEND_INSIDE,
    MODEL_COLOURS,
    Trace,
    bowl,
    coefficient_axis,
    figure,
    fixed,
    followed,
    label,
    marks,
    plane,
    powers_axis,
    readout,
)
from regression_core.lessons.simulations.collinearity import (
    COLUMN_COUNTS,
    CORRELATIONS,
    LAMBDA,
    ROWS,
    Breakdown,
    Response,
)
from regression_core.lessons.simulations.pairs import curvature_of
from regression_core.locales import Translator

HEIGHTS = (0.1, 0.4, 0.9, 1.6, 2.5)
ZERO_AT = 1e-4  # where a logarithmic axis shows an eigenvalue of 0
OLS, RIDGE = MODEL_COLOURS["ols"], MODEL_COLOURS["ridge"]


def correlation_scene(breakdown: Breakdown, t: Translator) -> Scene:
    nines = np.log10(1 / (1 - CORRELATIONS))  # 0.9 is 1, 0.99 is 2
    jumps = {f"{1 - 0.1**count:g}": int(np.abs(nines - count).argmin()) for count in (1, 2, 3)}
    texts = [
        f"{value:.{2 + int(count > 0.9) + int(count > 1.9)}f}"
        for value, count in zip(CORRELATIONS, nines, strict=True)
    ]
    ends = t("lesson.unrelated"), t("lesson.almost_copies")
    control = Control(t("lesson.correlation"), nines, texts, marks=jumps, start=jumps["0.9"] // 2, ends=ends)
    X = np.array([table for table, _ in breakdown.tables])
    curvatures = np.array([curvature_of(table) for table in X])
    colours = ["pink" if row == breakdown.row else "muted" for row in range(ROWS)]
    scatter = View(
        figure(axis("x₁", X, showgrid=False), axis("x₂", X, showgrid=False)),
        [
            Layer("points", X[..., 0], X[..., 1], colours, 7),
            marks("points", X[:, [breakdown.row]], "pink", 14, symbol="circle-open"),
        ],
        note=t("lesson.ringed_row"),
    )
    along = axis(control.label, nines, pad=0, tickvals=[0, 1, 2, 3], ticktext=["0", *jumps], tickangle=0)
    charts = [
        Chart(t("lesson.ols_bowl"), [_bowl(breakdown.ols, curvatures, OLS, t)], down=2),
        Chart(
            t("lesson.ridge_bowl", value=LAMBDA),
            [_bowl(breakdown.ridge, curvatures + LAMBDA * np.eye(2), RIDGE, t)],
            down=2,
        ),
        Chart(t("lesson.two_features"), [scatter]),
        _condition_chart(breakdown, nines, along, t),
    ]
    return Scene(charts, control, _readouts(breakdown, t), widths=(1, 1, 0.85))


def columns_scene(breakdown: Breakdown, t: Translator) -> Scene:
    counts = COLUMN_COUNTS
    last_unique = int(np.searchsorted(counts, ROWS - 1))
    jumps = {t("lesson.last_unique"): last_unique, t("lesson.too_many"): len(counts) - 1}
    control = Control(t("lesson.columns"), counts, marks=jumps, start=len(counts) // 4)
    singular = {"type": "rect", "x0": ROWS - 0.5, "x1": counts[-1], "y0": 0, "y1": 1, "yref": "paper"}
    singular |= {"fillcolor": f"{OLS}/0.1", "line": {"width": 0}, "layer": "below"}
    infinite = label(((ROWS + counts[-1]) / 2, 0.8), "∞", OLS, 28, yref="paper")
    along = axis(control.label, counts, pad=0)
    charts = [
        Chart(t("lesson.eigenvalues"), [_eigenvalues(breakdown, t)], down=2),
        Chart(t("lesson.nudge_chart"), [_changes(breakdown, t)]),
        _condition_chart(breakdown, counts, along, t, shapes=[singular], annotations=[infinite]),
    ]
    return Scene(charts, control, _readouts(breakdown, t), widths=(1.15, 1))


def _readouts(breakdown: Breakdown, t: Translator) -> list[Readout]:
    ols, ridge = breakdown.ols, breakdown.ridge
    return [
        readout("det(XᵀX/n)", ols.determinant, OLS, digits=2),
        readout(t("lesson.condition"), ols.condition, OLS),
        Readout(t("lesson.throw"), fixed(ols.throw, 2), OLS),
        Readout(t("lesson.with_ridge"), fixed(ridge.throw, 2), RIDGE),
    ]


def _bowl(response: Response, curvatures: np.ndarray, colour: str, t: Translator) -> View:
    layers = [
        *bowl(response.coef, curvatures, HEIGHTS, colour),
        marks("line", np.stack([response.coef, response.nudged], axis=1), "ink", 2),
        marks("points", response.coef[:, None], "ink", 10, name=t("lesson.before")),
        marks("points", response.nudged[:, None], "pink", 11, name=t("lesson.after"), symbol="diamond"),
    ]
    x, y = (coefficient_axis(name, [-3.6, 5.6]) for name in ("b₁", "b₂"))
    return View(plane(x, y, legend=LEGEND_INSIDE), layers)


def _condition_chart(
    breakdown: Breakdown, x: np.ndarray, along: Trace, t: Translator, **layout: object
) -> Chart:
    ols = np.where(np.isfinite(breakdown.ols.condition), breakdown.ols.condition, np.nan)
    axes = along, powers_axis("", 0.7, 2 * np.nanmax(ols))
    view = followed(x, {OLS: ols, RIDGE: breakdown.ridge.condition}, axes, (), **layout)
    return Chart(t("lesson.condition"), [view])


def _eigenvalues(breakdown: Breakdown, t: Translator) -> View:
    ranks = np.arange(1, COLUMN_COUNTS[-1] + 1)
    ticks = {
        "tickvals": [ZERO_AT, 0.001, 0.01, 0.1, 1, 10],
        "ticktext": ["0", "0.001", "0.01", "0.1", "1", "10"],
    }
    y = powers_axis(t("lesson.curvature"), ZERO_AT / 1.6, 10, tickmode="array", **ticks)
    plain, lifted = np.maximum(breakdown.ols.eigenvalues, ZERO_AT), breakdown.ridge.eigenvalues
    layers = [
        Layer("cursor", y=np.array([LAMBDA]), colour=RIDGE, size=1, dash="dot"),
        Layer("points", ranks, plain, OLS, 10, name="XᵀX/n"),
        Layer("points", ranks, lifted, RIDGE, 8, name="XᵀX/n + λI", symbol="diamond"),
    ]
    floor = label((0.5, np.log10(LAMBDA)), f"λ = {LAMBDA}", RIDGE, xanchor="left", yanchor="top")
    return View(
        figure(axis(t("lesson.direction"), ranks, pad=0.03), y, annotations=[floor], legend=LEGEND_INSIDE),
        layers,
    )


def _changes(breakdown: Breakdown, t: Translator) -> View:
    columns = np.arange(1, COLUMN_COUNTS[-1] + 1)
    ols, ridge = (response.nudged - response.coef for response in (breakdown.ols, breakdown.ridge))
    x, y = axis(t("lesson.column"), columns, pad=0.03, showgrid=False), axis("", ols, zeroline=True)
    verdicts = [[t("lesson.not_unique") if np.isnan(throw) else ""] for throw in breakdown.ols.throw]
    layers = [
        Layer("columns", columns, ols, OLS, 0.8, name=t("model.ols")),
        Layer("columns", columns, ridge, RIDGE, 0.5, name=t("model.ridge")),
        Layer("text", [columns.mean()], [0.6 * y["range"][0]], OLS, 14, texts=verdicts),
    ]
    return View(figure(x, y, legend=LEGEND_INSIDE), layers)
