"""Keeps the talk's slides drawn and in the browser, so that a clicker never waits for one."""

import logging
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

import streamlit as st

from regression_core.analysis.result import Analysis
from regression_core.analysis.run import analyse
from regression_core.dashboard.player import send_deck
from regression_core.dashboard.visit import Visit
from regression_core.errors import InputError
from regression_core.lessons.catalogue import LESSONS
from regression_core.locales import Message, Translator
from regression_core.reading.samples import SAMPLES
from regression_core.talk.deck import scenes_json, stops_of
from regression_core.talk.slides import Slide, lesson_slides, pinned_slide, tour_slides
from regression_core.workspace.choices import Choices, Origin
from regression_core.workspace.pins import Pin

KEY = "talk"


def supply(visit: Visit, page: str) -> None:
    """This comes last in a run, so the page never waits for it."""
    state, has_pins = _state(), bool(visit.desk.live_pins)
    if not has_pins:
        visit.cache.put("slides", None)
    if has_pins or page == "talk" or (page == "lessons" and state.get("is_wanted")):
        found, has = slides(visit), state.get("has")
        scenes = scenes_json(found, has if isinstance(has, list) else ())
        send_deck(KEY, stops_of(found), scenes, has_pins, visit.t, lambda: _follow(visit))
        return
    send_deck(KEY, None, "", has_pins, visit.t, lambda: _follow(visit))
    if page == "lessons":
        list(lesson_slides(visit.t))  # They are kept, and are then ready for the first click.


def slides(visit: Visit) -> list[Slide]:
    if drawn := [slide for slide in pinned(visit) if isinstance(slide, Slide)]:
        return drawn
    lessons, origin = list(lesson_slides(visit.t)), visit.desk.origin
    if not visit.has_analysis:
        return lessons
    name = table_title(origin.key, origin.name, visit.t)
    axis = visit.shown_choices.axis
    draw = partial(tour_slides, visit.analysis, name, visit.t, axis)
    return lessons + visit.remember("tour slides", draw, (name, axis))


def pinned(visit: Visit) -> list[Slide | Message]:
    """For each pin, its slide or the reason why it has none."""
    desk, t = visit.desk, Translator(visit.language)
    drawn: dict[tuple[Pin, str], Slide | Message] = visit.cache.peek("slides") or {}
    visit.cache.put("slides", drawn)  # What has been drawn outlasts a run that is cancelled.

    @lru_cache(maxsize=1)
    def analysis_of(origin: Origin, choices: Choices) -> Analysis:
        if origin is desk.origin and visit.has_analysis and choices == _deciding_the_fit(visit.shown_choices):
            return visit.analysis
        source = origin.read(choices.options, visit.progress, **choices.simulation)
        return analyse(source, choices.settings, progress=visit.progress)

    def draw(pin: Pin) -> Slide | Message:
        origin = desk.origin_of(pin.table) if pin.table else None
        try:
            analysis = analysis_of(origin, _deciding_the_fit(pin.choices)) if origin else None
            return pinned_slide(pin, analysis, t)
        except InputError as refusal:
            return refusal.message
        except Exception:  # The talk is drawn on every page, and one pin must not take them all down.
            logging.getLogger(__name__).exception("A pin of the view %r could not be drawn", pin.view)
            return Message("talk.cannot_draw")

    found: list[Slide | Message] = []
    needed = set()
    for index, pin in enumerate(desk.talk.pins):
        if pin.table and desk.origin_of(pin.table) is None:
            found.append(Message("talk.file_is_gone", name=pin.table_name))
            continue
        needed.add(key := (replace(pin, caption=""), t.language))
        if key not in drawn:
            visit.progress(Message("talk.drawing"), index / len(desk.talk.pins))
            drawn[key] = draw(pin)
        if isinstance(slide := drawn[key], Slide):
            name = table_title(pin.table, pin.table_name, t)
            slide = replace(
                slide, stop=replace(slide.stop, caption=pin.caption), place=f"pin_{index}", table_name=name
            )
        found.append(slide)
    visit.cache.put("slides", {key: drawn[key] for key in needed})
    return found


def table_title(key: str | None, name: str, t: Translator) -> str:
    return t(f"sample.title_{key}") if key in SAMPLES else name


def _deciding_the_fit(choices: Choices) -> Choices:
    return Choices(choices.options, replace(choices.settings, lambda_="min"), **choices.simulation)


def _state() -> dict[str, Any]:
    state = (st.session_state.get(KEY) or {}).get("state")
    return state if isinstance(state, dict) else {}


def _follow(visit: Visit) -> None:
    """The Lessons page turns to where the talk was left."""
    place = _state().get("left_at")
    for name, lesson in LESSONS.items():
        if place == name or place in lesson.parts:
            visit.desk.places["lesson"] = name
        if place in lesson.parts:
            visit.desk.places[f"lesson_part_{name}"] = place
