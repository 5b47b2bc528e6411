"""The five lessons in teaching order. Their words are in the locales, under each lesson's and part's name."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

import numpy as np

from regression_core.analysis.result import Analysis
from regression_core.figures.scene import Scene
from regression_core.lessons.scenes.collinearity import columns_scene, correlation_scene
from regression_core.lessons.scenes.descent import descent_scene, solvers_scene
from regression_core.lessons.scenes.squares import projection_scene, shift_scene, tilt_scene
from regression_core.lessons.scenes.tradeoff import tradeoff_scene
from regression_core.lessons.scenes.zeros import zeros_scene
from regression_core.lessons.simulations import collinearity, descent, squares, tradeoff, zeros
from regression_core.locales import Translator

OWN_TABLE = "own"


@dataclass(frozen=True)
class Lesson:
    parts: tuple[str, ...]
    model: str  # and the page that shows the same thing on the visitor's table
    page: str


LESSONS = {
    "squares": Lesson(("tilt", "shift", "projection"), "ols", "explore"),
    "collinearity": Lesson(("correlation", "columns"), "ridge", "diagnose"),
    "tradeoff": Lesson(("degree_12", "degree_7"), "ridge", "explore"),
    "zeros": Lesson(("example", OWN_TABLE), "lasso", "explore"),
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
    "example": (zeros.example, zeros_scene),
    "trough": (partial(descent.descend, 0.97), descent_scene),
    "singular": (partial(descent.descend, 1.0), descent_scene),
    "solvers": (descent.race, solvers_scene),
}


@cache
def scene_of(lesson: str, part: str, t: Translator) -> Scene:
    """The scene is built once for each part and language, and shared by all visitors."""
    return _told(_PARTS[part][1](_simulation(part), t), lesson, t(f"lesson.text_{part}"), t)


def own_scene(analysis: Analysis, pair: tuple[int, int], t: Translator) -> Scene:
    """The lasso's lesson on two of the analysis's terms."""
    geometry, names = zeros.of_terms(analysis.shown, pair), analysis.terms(t)
    text = t("lesson.text_own", count=geometry.rows)
    return _told(zeros_scene(geometry, t, (names[pair[0]], names[pair[1]])), "zeros", text, t)


@cache
def _simulation(part: str) -> Any:
    return _PARTS[part][0]()


def _told(scene: Scene, lesson: str, text: str, t: Translator) -> Scene:
    """The question and the explanation go inside the scene, so that they stay when it is presented."""
    assert scene.control is not None
    captions = [text] * np.size(scene.control.values)
    return replace(scene, captions=captions, title=t(f"lesson.question_{lesson}"), row_height=None)
