"""Lesson 3: the fits to many samples, beside the stack of noise, variance and squared bias."""

import numpy as np

from regression_core.figures.axes import axis
from regression_core.figures.scene import Chart, Control, Layer, Readout, Scene, View, cursor
from regression_core.lessons.scenes.parts import apart, curve, figure, fixed, powers_axis
from regression_core.lessons.simulations.tradeoff import (
    LAMBDAS,
    NOISE,
    SAMPLES,
    SAMPLES_DRAWN,
    TEST_X,
    TRAINING_X,
    Tradeoff,
    truth,
)
from regression_core.locales import Translator

FRAMES_PER_DOT = 6


def tradeoff_scene(tradeoff: Tradeoff, t: Translator) -> Scene:
    best = int(tradeoff.expected_error.argmin())
    ends = t("lesson.overfits"), t("lesson.underfits")
    jumps = {t("lesson.least_error"): best, t("lesson.too_stiff"): int(np.searchsorted(LAMBDAS, 1))}
    control = Control("λ", LAMBDAS, log=True, marks=jumps, start=8, ends=ends)
    charts = [
        Chart(t("lesson.fits_chart", count=SAMPLES_DRAWN), [_fits(tradeoff, t)]),
        Chart(t("lesson.stack_chart"), [_stack(tradeoff, t)]),
    ]
    readouts = [
        Readout(t("lesson.bias"), fixed(tradeoff.bias_squared, 3), "orange"),
        Readout(f"+ {t('lesson.variance')}", fixed(tradeoff.variance, 3), "blue"),
        Readout(f"+ {t('lesson.noise')}", fixed(np.full(len(LAMBDAS), NOISE**2), 3), "muted"),
        Readout(f"= {t('lesson.test_error')}", fixed(tradeoff.expected_error, 3)),
    ]
    return Scene(charts, control, readouts, widths=(1.2, 1))


def _fits(tradeoff: Tradeoff, t: Translator) -> View:
    along = apart(np.tile(TEST_X, (SAMPLES_DRAWN, 1)))
    layers = [
        Layer("line", along, apart(tradeoff.fits), "blue", 1.2, opacity=0.4, name=t("lesson.fits")),
        Layer("line", TEST_X, tradeoff.mean_fit, "orange", 4, name=t("lesson.mean_fit")),
        Layer("line", TEST_X, truth(TEST_X), "ink", 2, dash="dash", name=t("lesson.truth")),
        Layer("points", TRAINING_X, tradeoff.samples[0], "ink", 6, opacity=0.7, name=t("lesson.one_sample")),
    ]
    x, y = axis("x", TEST_X, pad=0.015, showgrid=False), axis("y", [-1.9, 1.9], showgrid=False)
    return View(figure(x, y), layers)


def _stack(tradeoff: Tradeoff, t: Translator) -> View:
    parts = [
        (t("lesson.noise"), np.full(len(LAMBDAS), NOISE**2), "faint"),
        (t("lesson.variance"), tradeoff.variance, "blue"),
        (t("lesson.bias"), tradeoff.bias_squared, "orange"),
    ]
    data = [
        curve(LAMBDAS, values, colour, name, width=0) | {"stackgroup": "error", "fillcolor": f"{colour}/0.45"}
        for name, values, colour in parts
    ]
    dots = slice(FRAMES_PER_DOT // 2, None, FRAMES_PER_DOT)
    data.append(curve(LAMBDAS, tradeoff.expected_error, "ink", width=2))
    layers = [
        cursor(LAMBDAS, "muted"),
        Layer("points", LAMBDAS[dots], tradeoff.test_error[dots], "ink", 7, symbol="circle-open"),
        Layer("points", LAMBDAS[:, None], tradeoff.expected_error[:, None], "ink", 12),
    ]
    x = powers_axis("λ", LAMBDAS[0], LAMBDAS[-1], tickformat="", exponentformat="power", minexponent=2)
    y = axis(t("lesson.squared_error"), [0, 1.05 * tradeoff.expected_error[-1]], pad=0)
    return View(figure(x, y, data), layers, note=t("lesson.simulated", count=SAMPLES), seeks=True)
