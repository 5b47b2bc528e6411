"""The lessons in teaching order. Their words are in the locales, under each lesson's and part's name."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

import numpy as np

from regression_core.analysis.result import Analysis
from regression_core.figures.scene import Scene
from regression_core.lessons.scenes.collinearity import columns_scene, correlation_scene
from regression_core.lessons.scenes.descent import descent_scene, solvers_scene
from regression_core.lessons.scenes.priors import gathering_scene, narrowing_scene
from regression_core.lessons.scenes.scaling import scaling_scene
from regression_core.lessons.scenes.squares import projection_scene, shift_scene, tilt_scene
from regression_core.lessons.scenes.tradeoff import tradeoff_scene
from regression_core.lessons.scenes.validation import shuffles_scene, turns_scene
from regression_core.lessons.scenes.zeros import zeros_scene
from regression_core.lessons.simulations import (
    collinearity,
    descent,
    priors,
    scaling,
    squares,
    tradeoff,
    validation,
    zeros,
)
from regression_core.locales import Translator

OWN_TABLE = "own"


@dataclass(frozen=True)
class Lesson:
    parts: tuple[str, ...]
    model: str  # and the page that shows the same thing on the visitor's table
    page: str
    section: str | None = None  # of a page that has several


LESSONS = {
    "squares": Lesson(("tilt", "shift", "projection"), "ols", "explore"),
    "collinearity": Lesson(("correlation", "columns"), "ridge", "diagnose", "collinearity"),
    "tradeoff": Lesson(("degree_12", "degree_7"), "ridge", "explore"),
    "validation": Lesson(("shuffles", "turns"), "ridge", "explore"),
    "zeros": Lesson(("example", OWN_TABLE), "lasso", "explore"),
    "scaling": Lesson(("units_lasso", "units_ridge"), "lasso", "explore"),
    "priors": Lesson(("narrowing", "gathering"), "lasso", "explore"),
    "descent": Lesson(("trough", "singular", "solvers"), "ridge", "explore"),
}

_PARTS: dict[str, tuple[Callable[[], Any], Callable[[Any, Translator], Scene]]] = {
    "tilt": (squares.tilted, tilt_scene),
    "shift": (squares.shifted, shift_scene),
    "projection": (squares.projected, projection_scene),
    "correlation": (collinearity.correlating, correlation_scene),
    "columns": (collinearity.widening, columns_scene),
    "degree_12": (partial(tradeoff.resample, 12), tradeoff_scene),
    "degree_7": (partial(tradeoff.resample, 7), tradeoff_scene),
    "shuffles": (validation.reshuffle, shuffles_scene),
    "turns": (validation.take_turns, turns_scene),
    "example": (zeros.example, zeros_scene),
    "units_lasso": (partial(scaling.rescale, "lasso"), scaling_scene),
    "units_ridge": (partial(scaling.rescale, "ridge"), scaling_scene),
    "narrowing": (priors.narrowing, narrowing_scene),
    "gathering": (priors.gathering, gathering_scene),
    "trough": (partial(descent.descend, 0.97), descent_scene),
    "singular": (partial(descent.descend, 1.0), descent_scene),
    "solvers": (descent.race, solvers_scene),
}


@cache
def scene_of(lesson: str, part: str, t: Translator) -> Scene:
    """The scene is built once for each part and language, and shared by all visitors."""
    scene = _PARTS[part][1](_simulation(part), t)
    return _titled(scene if scene.captions else _explained(scene, t(f"lesson.text_{part}")), lesson, t)


def own_scene(analysis: Analysis, pair: tuple[int, int], t: Translator) -> Scene:
    """The lasso's lesson on two of the analysis's terms."""
    geometry, names = zeros.of_terms(analysis.shown, pair), analysis.terms(t)
    scene = zeros_scene(geometry, t, (names[pair[0]], names[pair[1]]))
    return _titled(_explained(scene, t("lesson.text_own", count=geometry.rows)), "zeros", t)


@cache
def _simulation(part: str) -> Any:
    return _PARTS[part][0]()


def _explained(scene: Scene, text: str) -> Scene:
    """One explanation for all frames, where the scene has no sentence of its own for each."""
    assert scene.control is not None
    return replace(scene, captions=[text] * np.size(scene.control.values))


def _titled(scene: Scene, lesson: str, t: Translator) -> Scene:
    """The question goes inside the scene, so that it stays when the scene is presented."""
    return replace(scene, title=t(f"lesson.question_{lesson}"), row_height=None)
