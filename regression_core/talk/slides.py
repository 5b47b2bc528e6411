"""A slide is one press of the clicker: a scene, and the stop in it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property
from hashlib import sha1

import numpy as np

from regression_core.analysis.axis import Axis
from regression_core.analysis.result import Analysis
from regression_core.errors import InputError
from regression_core.figures.explore import explore_scene
from regression_core.figures.payload import exact_frame_json, scene_json, value_texts
from regression_core.figures.scene import Scene, Sheet, Stop
from regression_core.lessons.catalogue import LESSONS, OWN_TABLE, scene_of
from regression_core.lessons.derivations import FORMULAS
from regression_core.locales import Translator
from regression_core.locales.numbers import format_number
from regression_core.progress import checkpoint
from regression_core.talk.formulas import typeset
from regression_core.talk.views import VIEWS, Holds, Picture
from regression_core.workspace.pins import Pin

TOUR = "tour"  # the place of the slides that follow the lessons

# These views and tables have no control to say which model and λ they are of.
_OF_ONE_FIT = {
    "residuals", "collinearity", "contributions", "threshold", "coefficients", "training_coefficients",
    "selection", "residual_checks", "worst_held_out",
}  # fmt: skip


@dataclass(frozen=True)
class Packed:
    """A scene as the browser reads it. It holds no analysis, so a talk may keep many."""

    json: str

    @cached_property
    def name(self) -> str:
        return sha1(self.json.encode(), usedforsecurity=False).hexdigest()


@dataclass(frozen=True)
class Slide:
    scene: Packed
    stop: Stop
    label: str  # what it shows, for a list of slides
    place: str = ""  # A talk can be started from the first slide of any place.
    extra: str | None = None  # a frame between the scene's own
    table_name: str = ""
    holds: Holds | None = None  # None for a lesson's simulated data


def pinned_slide(pin: Pin, analysis: Analysis | None, t: Translator) -> Slide:
    """The caption is left out, so that editing one draws nothing again."""
    try:
        picture, title = _picture(pin, analysis, t)
        scene = _cropped(picture.scene, pin.chart)
    except InputError:
        raise
    except (LookupError, ValueError) as fault:  # Only a file that was edited by hand has such a pin.
        raise InputError("talk.cannot_draw") from fault
    solve = picture.solve and (lambda value: _cropped(picture.solve(value), pin.chart))  # type: ignore[misc]
    views = pin.views if pin.chart is None else pin.views[pin.chart : pin.chart + 1]
    frame, extra = scene.frame_at(pin.value), exact_frame_json(scene, pin.value, solve)
    position = _position(scene, frame, pin.value if extra else None)
    chart = "" if pin.chart is None or scene.charts[0].title in title else scene.charts[0].title
    return Slide(
        Packed(scene_json(replace(scene, title=title, tour=()))),
        Stop(frame, "", None if pin.chart is None else 0, views=views, quotes_frame=False),
        " · ".join(filter(None, [title, chart, position])),
        extra=extra,
        table_name=pin.table_name,
        holds=None if analysis is None else picture.holds,
    )


def _position(scene: Scene, frame: int, between: float | None) -> str:
    if scene.control is None:
        return ""
    text = value_texts(scene.control)[frame] if between is None else format_number(between)
    return f"{scene.control.label} = {text}"


def _picture(pin: Pin, analysis: Analysis | None, t: Translator) -> tuple[Picture, str]:
    if analysis is None:
        draw = {"lesson": scene_of, "derivation": derivation_scene}[pin.view]
        if len(pin.detail) != (2 if pin.view == "lesson" else 1):
            raise ValueError("The pin does not name a lesson")
        scene = draw(*pin.detail, Translator(t.language))  # type: ignore[operator]
        return Picture(scene), scene.title
    t = analysis.words(Translator(t.language))
    found = pin.choices.findings(analysis.at(pin.choices.settings.lambda_))
    picture, target = VIEWS[pin.view](found, pin, t), analysis.target_label(t)
    title = picture.scene.title or picture.scene.charts[0].title
    parts = [title] if pin.view in ("explore", "threshold", "own_lesson", "rows") else [title, target]
    if (pin.detail[0] if pin.view == "table" else pin.view) in _OF_ONE_FIT:
        parts.append(t(f"model.{analysis.settings.model}"))
        if analysis.has_lambda:
            parts.append(f"λ = {format_number(found.result.lambda_)}")
    return picture, " · ".join(parts)


def _cropped(scene: Scene, chart: int | None) -> Scene:
    """The other charts are dropped, so that an exported talk holds only what it shows."""
    if chart is None:
        return scene
    return replace(scene, charts=[replace(scene.charts[chart], across=1, down=1)], widths=(1,))


def derivation_scene(lesson: str, t: Translator) -> Scene:
    rows = [
        (f"{number}. {t(f'lesson.step_{lesson}_{number}')}", typeset(formula))
        for number, formula in enumerate(FORMULAS[lesson], 1)
    ]
    title = f"{t('lesson.derivation')} · {t(f'lesson.question_{lesson}')}"
    return Scene([], title=title, sheet=Sheet(rows))


def lesson_slides(t: Translator) -> Iterator[Slide]:
    """Each lesson's pictures, and then its derivation."""
    for name in LESSONS:
        checkpoint()
        yield from _slides_of_lesson(name, Translator(t.language))


@cache
def _slides_of_lesson(name: str, t: Translator) -> list[Slide]:
    slides, lesson = [], t(f"lesson.name_{name}")
    for part in LESSONS[name].parts:
        if part != OWN_TABLE:
            scene = scene_of(name, part, t)
            packed, label = Packed(scene_json(scene)), f"{lesson} · {t(f'lesson.part_{part}')}"
            slides += [Slide(packed, Stop(frame, ""), label, part) for frame in _frames_worth_a_stop(scene)]
    derivation, label = Packed(scene_json(derivation_scene(name, t))), f"{lesson} · {t('lesson.derivation')}"
    return [*slides, Slide(derivation, Stop(0, ""), label, name)]


def _frames_worth_a_stop(scene: Scene) -> list[int]:
    """A clicker cannot drag, so it goes from the opening to each mark, or else to the farther end."""
    assert scene.control is not None
    start, last = scene.control.start, np.size(scene.control.values) - 1
    marks = [frame for frame in dict.fromkeys(scene.control.marks.values()) if frame != start]
    return [start, *(marks or [last if 2 * start <= last else 0])]


def tour_slides(analysis: Analysis, table_name: str, t: Translator, axis: Axis = "lambda") -> list[Slide]:
    """The four charts together, and then the tour. Least squares has no tour."""
    scene = explore_scene(analysis, t, axis=axis)
    packed, stops = Packed(scene_json(scene)), [Stop(scene.frame_at(None), ""), *scene.tour]
    return [Slide(packed, stop, scene.title, TOUR, None, table_name, "targets") for stop in stops]
