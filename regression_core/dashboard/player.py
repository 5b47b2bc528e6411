"""Puts a `Scene` on a page. Every chart in the dashboard goes through `play`."""

import hashlib
import json
import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import streamlit as st
from streamlit.components.v1 import declare_component

from regression_core.figures.payload import Parcels, exact_frame_json, scene_parcels
from regression_core.figures.player import player_source, plotly_folder, read_asset, words
from regression_core.figures.scene import Scene
from regression_core.locales import Translator

# What follows a new picture is mostly out of sight. Sent at once, it would be rendered before the picture.
SECONDS_OF_HEAD_START = 0.08

_player = st.components.v2.component(
    "lambdascope_player",
    js=f"{player_source()}\n{read_asset('hosted.js')}\n{read_asset('streamlit.js')}",
    isolate_styles=False,
)
_cue = st.components.v2.component("lambdascope_cue", js=read_asset("cue.js"), isolate_styles=False)
_packed: WeakKeyDictionary[Scene, tuple[Parcels, str]] = WeakKeyDictionary()


@dataclass(frozen=True)
class News:
    """What the visitor has just done. Each field is set only in the run that it caused."""

    value: float | None = None  # where the control came to rest, or what was typed
    mark: int | None = None  # which of the control's marks was pressed
    point: int | None = None  # one of a layer's `ids`
    action: str | None = None  # one of a chart's `actions`


def play(
    scene: Scene,
    key: str,
    t: Translator,
    value: float | None = None,
    solve: Callable[[float], Scene] | None = None,
    *,
    pin: Callable[..., None] | None = None,
    place: str | None = None,
) -> News:
    """Shows a scene, with its control at `value` unless the visitor has just moved it.

    For a value between frames, `solve(value)` gives a scene of the same shape that has it as a frame, and
    only that frame is sent; without `solve` the nearest is shown. Pass the same scene object on every run
    to have it encoded once.

    With `pin`, the scene can be pinned. From a `place` among the lessons, a clicker goes on to the next.
    """

    def on_pin() -> None:
        shown = st.session_state[key].get("pin")
        st.session_state["pins_asked"] = st.session_state.get("pins_asked", 0) + 1
        # A browser that reconnects to a new session repeats its last pin, which is older than this player.
        if pin and isinstance(shown, dict) and f"{key}_heard" in st.session_state:
            pin(**_read_pin(shown))

    sent = _last_sent(key)
    # A browser that reconnects to a new session repeats what it last told the old one.
    heard = st.session_state.setdefault(f"{key}_heard", sent.get("serial"))
    news = _read(sent) if sent.get("serial") != heard else News()
    parcels, digest = _pack(scene)
    identity = {"key": key, "revision": f"{digest} {t.language} {pin is not None}"}
    if news.value is not None:
        value = news.value
    shown, opening = st.session_state.get(f"{key}_shown", (None, 0))
    is_new = key not in st.session_state or shown != identity
    if is_new:  # The opening frame then stays, so that the scene is not sent again.
        opening = scene.frame_at(value)
        st.session_state[f"{key}_shown"] = identity, opening
    with st.container(gap=None):
        if scene.control is not None:
            cue = {
                "serial": sent.get("serial"),
                "value": value,
                "frame": exact_frame_json(scene, value, solve),
            }
            _cue(key=f"{key}_cue", data=identity | cue)
        height = f"{scene.row_height}px" if scene.row_height else f"calc(100vh - {scene.reserve}px)"
        heading = {"opening": opening, "height": height, "words": words(t), "plotly": _plotly_path()}
        heading |= {"is_pinnable": pin is not None, "place": place}
        data = _headed(identity | heading, [parcels.first(opening)])
        _player(key=key, data=data, on_news_change=lambda: None, on_pin_change=on_pin)
        if is_new:
            time.sleep(SECONDS_OF_HEAD_START)
        if parcels.large:
            _player(key=f"{key}_rest", data=_headed(identity | {"is_rest": True}, parcels.large))
    # This comes last, so that a run which is cancelled part-way leaves the news for the next one.
    st.session_state[f"{key}_heard"] = sent.get("serial")
    return news


def send_deck(
    key: str, stops: list[Any] | None, scenes: str, has_pins: bool, t: Translator, on_news: Callable[[], None]
) -> None:
    """Hands a talk to the browser, which shows nothing until it is presented."""
    heading: dict[str, Any] = {"is_talk": True, "stops": stops, "has_pins": has_pins}
    # The browser waits for a new deck after each pin, so even a refused one must change what is sent.
    heading |= {"words": words(t), "plotly": _plotly_path(), "asked": st.session_state.get("pins_asked")}
    _player(key=key, data=_headed(heading, [scenes.encode()]), on_state_change=on_news)


def _pack(scene: Scene) -> tuple[Parcels, str]:
    if scene not in _packed:
        parcels, digest = scene_parcels(scene), hashlib.sha1(usedforsecurity=False)
        for part in (parcels.start, *parcels.large):
            digest.update(part)
        _packed[scene] = parcels, digest.hexdigest()
    return _packed[scene]


def _headed(heading: dict[str, Any], parts: list[bytes]) -> bytes:
    """Streamlit passes bytes on as they are, but it would write and read a dict several times over."""
    return b"".join([json.dumps(heading).encode(), b"\n", *parts])


def _last_sent(key: str) -> dict[str, Any]:
    return (st.session_state.get(key) or {}).get("news") or {}


def _read(sent: dict[str, Any]) -> News:
    value, mark, point = sent.get("value"), sent.get("mark"), sent.get("point")
    return News(
        float(value) if isinstance(value, int | float) and math.isfinite(value) else None,
        mark if mark in (0, 1, 2) else None,
        point if isinstance(point, int) else None,
        str(sent["action"]) if "action" in sent else None,
    )


def _read_pin(shown: dict[str, Any]) -> dict[str, Any]:
    chart, views = shown.get("chart"), shown.get("views")
    return {
        "caption": str(shown.get("caption", "")).encode("utf-8", "replace").decode(),
        "value": _read(shown).value,
        "chart": abs(chart) if isinstance(chart, int) else None,
        "views": tuple(abs(view) for view in views if isinstance(view, int))
        if isinstance(views, list)
        else (),
    }


def _plotly_path() -> str:
    """Has this server serve plotly.js from the plotly package, so that no network is needed."""
    name = declare_component("plotlyjs", path=plotly_folder()).name
    return f"component/{name}/plotly.min.js"
