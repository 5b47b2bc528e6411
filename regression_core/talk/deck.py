"""Slides as the browser presents them (see talk.js), on the page or in one offline file."""

import json
from collections.abc import Collection, Sequence
from typing import Any, get_args

from regression_core.export.templating import render
from regression_core.export.typesetting import legible
from regression_core.figures.player import head, words
from regression_core.locales import Translator
from regression_core.talk.slides import Slide
from regression_core.talk.views import Holds


def stops_of(slides: Sequence[Slide]) -> list[dict[str, Any]]:
    return [
        vars(slide.stop) | {"scene": slide.scene.name, "extra": slide.extra, "place": slide.place}
        for slide in slides
    ]


def scenes_json(slides: Sequence[Slide], without: Collection[str] = ()) -> str:
    """Each scene once, by name, however many slides show it."""
    scenes = {slide.scene.name: slide.scene.json for slide in slides if slide.scene.name not in without}
    return "{" + ",".join(f'"{name}":{scene}' for name, scene in scenes.items()) + "}"


def data_held(slides: Sequence[Slide], t: Translator) -> list[str]:
    """A sentence for each table, on the most that any of its slides gives away."""
    held: dict[str, list[Holds]] = {}
    for slide in slides:
        if slide.holds:
            held.setdefault(slide.table_name, []).append(slide.holds)
    sentences = [
        t(f"talk.holds_{max(kinds, key=get_args(Holds).index)}", name=name) for name, kinds in held.items()
    ]
    if any(slide.holds is None for slide in slides):
        sentences.append(t("talk.holds_simulated"))
    return sentences


def talk_html(slides: Sequence[Slide], t: Translator) -> bytes:
    firsts = {slide.place: slide for slide in reversed(slides)}
    listed = json.dumps({"stops": stops_of(slides), "words": words(t)}).replace("<", "\\u003c")
    return render(
        "talk.html.jinja",
        t=t,
        head=head(),
        deck=f'{listed[:-1]}, "scenes": {scenes_json(slides)}}}',
        contents=[firsts[place] for place in dict.fromkeys(slide.place for slide in slides)],
        held=data_held(slides, t),
        legible=legible,
    )
