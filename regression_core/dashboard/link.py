"""The address of the page. For a sample it holds every choice; of an upload it holds nothing."""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin

from regression_core.dashboard.tabs import HOURS_KEPT, Tab, Tabs
from regression_core.design.settings import Settings
from regression_core.locales import LANGUAGES, Message
from regression_core.reading.samples import FIRST_SAMPLE, SAMPLES, load_sample
from regression_core.records import field_types
from regression_core.workspace.choices import Choices
from regression_core.workspace.desk import sample_origin
from regression_core.workspace.pins import Talk
from regression_core.workspace.saved import Saved

_SHORT_NAMES = {"exclude": "without", "lambda_": "lambda"}
_TYPES = {
    name: kind
    for name, kind in (field_types(Settings) | field_types(Choices)).items()
    if name not in ("options", "settings", "before_single")
}
_SEPARATORS = ",:"  # between the items of a list, and between the two of a pair


def follow(link: Mapping[str, str], tabs: Tabs, owner: str, session: str, opened: Saved | None) -> Tab:
    """The tab that this address continues, or else a new one that shows what the address says."""
    if tab := tabs.resume(owner, link, session):
        return tab
    tab = tabs.start(owner, session)
    talk = None
    if opened is not None and opened.has_only_pins:
        talk, opened = opened, None
    elif opened is not None and opened.origin.key in tab.desk.workspaces:
        tab.desk.show(tab.desk.files.get(opened.origin.key, opened.origin))
    elif opened is not None:
        tab.desk.open(opened.origin, opened.choices, opened.sheets)
        talk = opened
    if link.get("sample") in SAMPLES or opened is None or opened.origin.is_sample:
        origin = sample_origin(link["sample"] if link.get("sample") in SAMPLES else FIRST_SAMPLE)
        start = opened.choices if opened and link.get("sample") not in SAMPLES else Choices()
        tab.desk.open(origin, choices_from(link, origin.name, start))
    if talk is not None and tab.desk.talk == Talk():  # Otherwise each new tab would undo the talk's edits.
        tab.desk.take_talk(talk)
    if link.get("sample", FIRST_SAMPLE) not in SAMPLES:
        tab.desk.news.append(Message("workspace.unknown_sample", name=link["sample"][:40]))
    if "work" in link:
        tab.desk.news.append(Message("workspace.expired", hours=HOURS_KEPT))
    return tab


def choices_from(link: Mapping[str, str], sample: str, choices: Choices) -> Choices:
    """Each malformed part is passed over."""
    # These two come last, since other changes put them back.
    for name in sorted(_TYPES, key=lambda name: name in ("lambda_", "leave_out")):
        with suppress(KeyError, ValueError):
            choices = choices.changed(**{name: _parsed(_TYPES[name], link[_SHORT_NAMES.get(name, name)])})
    return choices.limited_to(load_sample(sample).recipe.columns)


def language_from(link: Mapping[str, str], browser_locale: str | None) -> str:
    wanted = (link.get("lang"), (browser_locale or "")[:2].lower())
    return next((language for language in wanted if language in LANGUAGES), "en")


def places_from(link: Mapping[str, str], page: str) -> dict[str, Any]:
    """A place that is not on offer is passed over by its widget."""
    places: dict[str, Any] = {}
    for _ in range(3):  # The lesson says which part is meant, and the part says which position.
        places = {place: link[name] for name, place in _places(page, places) if name in link}
    position = dict(_places(page, places)).get("at")
    if position in places:
        try:
            places[position] = _parsed(float, places[position])
        except ValueError:
            del places[position]
    return places


def link_to(tab: Tab, page: str, language: str) -> dict[str, str]:
    desk, link = tab.desk, {}
    if desk.origin.is_sample:
        link["sample"], choices = desk.origin.name, desk.workspace.choices
        # A row that was typed for a loaded model may name the columns of somebody's upload.
        columns = load_sample(desk.origin.name).recipe.columns
        typed_row = tuple(pair for pair in choices.typed_row if pair[0] in columns)
        chosen = choices.changed(typed_row=typed_row).differences
        link |= {_SHORT_NAMES.get(name, name): _text(chosen[name]) for name in _TYPES if name in chosen}
    else:
        link["work"] = tab.name
    link |= {
        name: _text(desk.places[place]) for name, place in _places(page, desk.places) if place in desk.places
    }
    return link | {"lang": language}


def _places(page: str, places: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """Each part of a page's address, with the name under which the desk keeps it."""
    if page != "lessons":
        yield "section", f"{page}_section"
        return
    part = f"lesson_part_{places.get('lesson')}"
    yield from (("lesson", "lesson"), ("part", part), ("at", f"lesson_at_{places.get(part)}"))
    if places.get(part) == "own":
        yield from (("first", "lesson_first"), ("second", "lesson_second"))


def _text(value: Any, separators: str = _SEPARATORS) -> str:
    """No sample has a separator in a name or a level."""
    if isinstance(value, tuple):
        return separators[0].join(_text(item, separators[1:]) for item in value)
    return str(int(value) if isinstance(value, bool) else value)


def _parsed(kind: Any, text: str, separators: str = _SEPARATORS) -> Any:
    origin, parts = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        for part in parts:
            with suppress(ValueError):
                return _parsed(part, text, separators)
    elif origin is tuple:
        items = text.split(separators[0]) if text else []
        parts = parts[:1] * len(items) if parts[-1] is Ellipsis else parts
        return tuple(_parsed(part, item, separators[1:]) for part, item in zip(parts, items, strict=True))
    elif (kind is str and text) or (origin is Literal and text in parts):
        return text
    elif kind is bool and text in ("0", "1"):
        return text == "1"
    elif kind in (int, float) and math.isfinite(float(text)):
        return kind(text)
    raise ValueError(text)
