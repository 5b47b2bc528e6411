"""Lesson 7: likelihood times prior, for a bell and for a peak with a corner, beside the lines they give."""

import numpy as np

from regression_core.figures.axes import axis, log_axis
from regression_core.figures.scene import Chart, Control, Layer, Readout, Scene, View, cursor
from regression_core.lessons.scenes.parts import (
    HIDDEN_AXIS,
    MODEL_COLOURS,
    figure,
    fixed,
    followed,
    readout,
)
from regression_core.lessons.simulations.priors import LAMBDAS, ROW_COUNTS, SLOPES, Evidence
from regression_core.locales import Translator

HIGHEST_COST = 22


def narrowing_scene(evidence: Evidence, t: Translator) -> Scene:
    ridge, lasso = evidence.beliefs["ridge"], evidence.beliefs["lasso"]
    half, zero = int((lasso.peak <= evidence.least_squares / 2).argmax()), int((lasso.peak == 0).argmax())
    jumps = {t("lesson.tug_of_war"): half, t("lesson.at_the_corner"): zero}
    ends = t("lesson.wide_prior"), t("lesson.narrow_prior")
    control = Control("λ", LAMBDAS, log=True, marks=jumps, start=8, ends=ends)
    widths = [
        readout(t("lesson.gaussian_width"), ridge.width, digits=2),
        readout(t("lesson.laplace_width"), lasso.width, digits=2),
    ]
    is_slight = lasso.peak > 0.85 * evidence.least_squares
    cases = np.select([lasso.peak == 0, is_slight], ["prior_narrow", "prior_wide"], "prior_between")
    return _scene(evidence, control, widths, cases.tolist(), t)


def gathering_scene(evidence: Evidence, t: Translator) -> Scene:
    ridge, lasso = evidence.beliefs["ridge"], evidence.beliefs["lasso"]
    freed, last = int(np.flatnonzero(lasso.peak == 0)[-1]) + 1, len(ROW_COUNTS) - 1
    jumps = {t("lesson.off_the_corner"): freed, t("lesson.all_rows", count=ROW_COUNTS[-1]): last}
    control = Control(t("lesson.rows"), ROW_COUNTS, log=True, marks=jumps)
    lambdas = [
        readout(t("lesson.lambda_of", model=t(f"model.{model}")), belief.lambdas, digits=2)
        for model, belief in evidence.beliefs.items()
    ]
    is_slight = np.minimum(ridge.peak, lasso.peak) > 0.85 * evidence.least_squares
    cases = np.select([lasso.peak == 0, is_slight], ["rows_few", "rows_many"], "rows_more")
    return _scene(evidence, control, lambdas, cases.tolist(), t)


def _scene(
    evidence: Evidence, control: Control, more: list[Readout], cases: list[str], t: Translator
) -> Scene:
    slopes = {"ols": evidence.least_squares} | {model: one.peak for model, one in evidence.beliefs.items()}
    coloured, values = {MODEL_COLOURS[model]: slopes[model] for model in slopes}, np.asarray(control.values)
    axes = log_axis(control.label, values, pad=0.02), axis(t("lesson.slope"), *slopes.values(), 0, pad=0.08)
    charts = [
        Chart(t("lesson.gaussian_chart"), _product_and_sum(evidence, "ridge", t)),
        Chart(t("lesson.lines_chart"), [_lines(evidence, coloured)]),
        Chart(t("lesson.laplace_chart"), _product_and_sum(evidence, "lasso", t)),
        Chart(t("lesson.peaks_chart"), [followed(values, coloured, axes)]),
    ]
    texts = {model: fixed(slope, 3) for model, slope in slopes.items()}
    readouts = [Readout(t(f"model.{model}"), texts[model], MODEL_COLOURS[model]) for model in slopes]
    captions = [
        t(f"lesson.say_{case}", count=count, ols=ols, ridge=ridge, lasso=lasso)
        for case, count, ols, ridge, lasso in zip(cases, evidence.counts, *texts.values(), strict=True)
    ]
    return Scene(charts, control, [*readouts, *more], captions, widths=(1.7, 1))


def _product_and_sum(evidence: Evidence, model: str, t: Translator) -> list[View]:
    """The densities multiply, so their −logs add. Each density is drawn with a peak of 1."""
    belief, colour = evidence.beliefs[model], MODEL_COLOURS[model]
    total = evidence.cost + belief.cost
    least, peak = total.min(axis=1, keepdims=True), belief.peak[:, None]
    floored = np.pad(SLOPES, 1, mode="edge"), np.pad(np.exp(least - total), ((0, 0), (1, 1)))
    densities = [
        Layer("line", SLOPES, np.exp(-evidence.cost), "orange", 2.5, name=t("lesson.likelihood")),
        Layer("line", SLOPES, np.exp(-belief.cost), "ink", 2, name=t("lesson.prior")),
        Layer("area", *floored, colour, 2.5, opacity=0.25, name=t("lesson.posterior")),
        Layer("points", peak, [1.0], colour, 12),
    ]
    costs = [
        Layer("line", SLOPES, evidence.cost, "orange", 2.5, name="RSS"),
        Layer("line", SLOPES, belief.cost, "ink", 2, name=t("lesson.penalty")),
        Layer("line", SLOPES, total, colour, 3.5, name=t("lesson.their_sum")),
        Layer("points", peak, least, colour, 12),
    ]

    def view(layers: list[Layer], height: float, name: str) -> View:
        x = axis(t("lesson.slope"), SLOPES, pad=0, showgrid=False, zeroline=True)
        y = axis("", [0, height], pad=0.01) | HIDDEN_AXIS
        return View(figure(x, y, margin={"l": 14}), [cursor(belief.peak, colour), *layers], name)

    highest = max(HIGHEST_COST, 1.3 * least.max())
    return [view(densities, 1.08, t("lesson.densities")), view(costs, highest, t("lesson.minus_log"))]


def _lines(evidence: Evidence, slopes: dict[str, np.ndarray]) -> View:
    ends, centres = np.array([0.0, 13.0]), evidence.centres
    y = np.where(np.arange(len(evidence.y)) < evidence.counts[:, None], evidence.y, np.nan)
    is_crowd = len(evidence.y) > 20
    layers = [Layer("points", evidence.x, y, "muted" if is_crowd else "ink", 5 if is_crowd else 8)]
    layers += [
        Layer("line", ends, centres[:, 1:] + slope[:, None] * (ends - centres[:, :1]), colour, 3)
        for colour, slope in slopes.items()
    ]
    axes = axis("x", ends, pad=0, showgrid=False), axis("y", evidence.y, pad=0.12, showgrid=False)
    return View(figure(*axes), layers)
