"""Lesson 6: a change of units stretches the penalty's region, unless the columns are standardised."""

from dataclasses import replace

import numpy as np

from regression_core.figures.axes import axis
from regression_core.figures.scene import Chart, Control, Readout, Scene, View
from regression_core.lessons.scenes.parts import (
    LEGEND_INSIDE,
    MODEL_COLOURS,
    coefficient_axis,
    curve,
    fixed,
    followed,
    label,
    marks,
    plane,
    powers_axis,
    readout,
)
from regression_core.lessons.simulations.scaling import LAMBDA, UNITS_PER_METRE, Answers, Rescaling
from regression_core.locales import Translator
from regression_core.locales.numbers import format_number

UNITS = {"m": 1, "dm": 10, "cm": 100, "mm": 1000}
HEIGHT, AGE = "pink", "purple"


def scaling_scene(rescaling: Rescaling, t: Translator) -> Scene:
    frames = {name: int(np.abs(UNITS_PER_METRE - units).argmin()) for name, units in UNITS.items()}
    jumps = {t(f"lesson.unit_{name}"): frame for name, frame in frames.items() if frame}
    names = {frame: t(f"lesson.unit_{name}") for name, frame in frames.items()}
    texts = [
        f"{format_number(units, 3)} {names.get(frame) or t('lesson.other_units')}"
        for frame, units in enumerate(UNITS_PER_METRE.tolist())
    ]
    control = Control(t("lesson.one_metre"), UNITS_PER_METRE, texts, log=True, marks=jumps)
    raw, standardised = rescaling.raw, rescaling.standardised
    charts = [
        Chart(t("lesson.as_written", value=LAMBDA), [_touching(rescaling, raw, t)]),
        Chart(t("lesson.standardised", value=LAMBDA), [_touching(rescaling, standardised, t)]),
        Chart(t("lesson.effects_chart"), [_effects(rescaling, t)]),
    ]
    readouts = [
        readout(t("lesson.height_sd"), rescaling.deviations[:, 0]),
        Readout(t("lesson.height_effect"), fixed(raw.per_sd[:, 0], 2), HEIGHT),
        Readout(t("lesson.once_standardised"), fixed(standardised.per_sd[:, 0], 2)),
    ]
    captions = [_caption(rescaling, frame, t) for frame in range(len(UNITS_PER_METRE))]
    return Scene(charts, control, readouts, captions, widths=(1, 1, 0.9))


def _caption(rescaling: Rescaling, frame: int, t: Translator) -> str:
    height, age = rescaling.deviations[frame]
    effects = [rescaling.raw.per_sd[frame, 0], rescaling.standardised.per_sd[frame, 0]]
    case = "fair" if np.isclose(height, age) else "harsh" if height < age else "lenient"
    raw, fair = fixed(np.array(effects), 2)
    sd = format_number(float(height), 3)
    return t(f"lesson.say_units_{case if effects[0] else 'dropped'}", sd=sd, raw=raw, fair=fair)


def _touching(rescaling: Rescaling, answers: Answers, t: Translator) -> View:
    best = rescaling.least_squares
    layers = [
        marks("area", answers.region, MODEL_COLOURS[rescaling.model], 2, opacity=0.2),
        marks("area", answers.contour, "orange", 2, opacity=0.08),
        marks("points", best[None], "orange", 9, name=t("model.ols")),
        marks("points", answers.per_sd[:, None], "ink", 11, name=t(f"model.{rescaling.model}")),
    ]
    x, y = (coefficient_axis(t(f"lesson.axis_{name}"), [-6, 8.2]) for name in ("height", "age"))
    return View(plane(x, y, legend=LEGEND_INSIDE), layers)


def _effects(rescaling: Rescaling, t: Translator) -> View:
    raw = dict(zip((HEIGHT, AGE), rescaling.raw.per_sd.T, strict=True))
    ticks = {"tickvals": list(UNITS.values()), "ticktext": [t(f"lesson.unit_{name}") for name in UNITS]}
    x = powers_axis(t("lesson.height_unit"), 0.85, 1.2 * UNITS_PER_METRE[-1], tickmode="array", **ticks)
    y = axis(t("lesson.per_sd"), rescaling.raw.per_sd, 0, pad=0.08)
    names = [
        label((3, effects[-1]), t(f"lesson.column_{name}"), colour, 14, xanchor="right", yshift=shift)
        for (colour, effects), name, shift in zip(raw.items(), ("height", "age"), (14, -14), strict=True)
    ]
    steady = [
        curve(UNITS_PER_METRE, effects, colour, width=1.5, dash="dash")
        for colour, effects in zip(raw, rescaling.standardised.per_sd.T, strict=True)
    ]
    view = followed(UNITS_PER_METRE, raw, (x, y), behind=steady, annotations=names)
    return replace(view, note=t("lesson.standardised_dashed"))
