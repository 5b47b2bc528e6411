"""Puts a `Scene` on a page. Every chart in the dashboard goes through `play`."""

import hashlib
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import streamlit as st
from streamlit.components.v1 import declare_component

from regression_core.figures.payload import frame_json, scene_json
from regression_core.figures.player import player_css, player_source, plotly_folder, read_asset, words
from regression_core.figures.scene import Scene
from regression_core.locales import Translator

_player = st.components.v2.component(
    "lambdascope_player",
    js=f"{player_source()}\n{read_asset('streamlit.js')}",
    css=player_css(),
    isolate_styles=False,
)
_cue = st.components.v2.component("lambdascope_cue", js=read_asset("cue.js"), isolate_styles=False)
_packed: WeakKeyDictionary[Scene, tuple[str, str]] = WeakKeyDictionary()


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
) -> News:
    """Shows a scene, with its control at `value` unless the visitor has just moved it.

    For a value between frames, `solve(value)` gives a scene of the same shape that has it as a frame, and
    only that frame is sent; without `solve` the nearest is shown. Pass the same scene object on every run
    to have it encoded once.
    """
    sent = _last_sent(key)
    # A browser that reconnects to a new session repeats what it last told the old one.
    heard = st.session_state.setdefault(f"{key}_heard", sent.get("serial"))
    news = _read(sent) if sent.get("serial") != heard else News()
    if scene not in _packed:
        text = scene_json(scene)
        _packed[scene] = text, hashlib.sha1(text.encode(), usedforsecurity=False).hexdigest()
    text, digest = _packed[scene]
    identity = {"key": key, "revision": digest + t.language}
    if news.value is not None:
        value = news.value
    with st.container(gap=None):
        if scene.control is not None:
            cue = {"serial": sent.get("serial"), "value": value, "frame": _extra_frame(scene, value, solve)}
            _cue(key=f"{key}_cue", data=identity | cue)
        height = f"{scene.row_height}px" if scene.row_height else f"calc(100vh - {scene.reserve}px)"
        content = {"scene": text, "height": height, "words": words(t), "plotly": _plotly_path()}
        _player(key=key, data=identity | content, on_news_change=lambda: None)
    # This comes last, so that a run which is cancelled part-way leaves the news for the next one.
    st.session_state[f"{key}_heard"] = sent.get("serial")
    return news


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


def _extra_frame(scene: Scene, value: float | None, solve: Callable[[float], Scene] | None) -> str | None:
    if value is None or solve is None or _distances(scene, value).min() <= 1e-12 * abs(value):
        return None
    solved = solve(value)
    return frame_json(solved, int(_distances(solved, value).argmin()))


def _distances(scene: Scene, value: float) -> np.ndarray:
    assert scene.control is not None
    return np.abs(np.asarray(scene.control.values) - value)


def _plotly_path() -> str:
    """Has this server serve plotly.js from the plotly package, so that no network is needed."""
    name = declare_component("plotlyjs", path=plotly_folder()).name
    base = st.get_option("server.baseUrlPath").strip("/")
    return "/" + "/".join(filter(None, [base, "component", name, "plotly.min.js"]))
