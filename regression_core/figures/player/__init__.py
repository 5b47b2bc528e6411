"""The frame player's source, for the dashboard and for offline HTML.

An offline page holds `head()` once, and `embed(scene, t)` wherever a scene belongs.
"""

import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from regression_core.figures.payload import scene_json
from regression_core.figures.scene import Scene
from regression_core.locales import Translator, catalogue

_FOLDER = Path(__file__).parent
_DRAWING = ["dom", "decode", "look", "canvas", "traces", "labels", "chart", "sheet"]
_STEERING = ["control", "pin", "presenter", "keys", "player", "talk"]


@cache
def read_asset(name: str) -> str:
    return (_FOLDER / name).read_text(encoding="utf-8")


def player_source() -> str:
    """JavaScript that defines `Player` and `Talk`; see player.js and talk.js."""
    return "\n".join(read_asset(f"{name}.js") for name in _DRAWING + _STEERING)


def player_css() -> str:
    return "".join(read_asset(f"{name}.css") for name in ("player", "control", "presenting"))


def plotly_folder() -> Path:
    """Where plotly.min.js is, found without importing plotly."""
    spec = find_spec("plotly")
    assert spec and spec.origin
    return Path(spec.origin).parent / "package_data"


def words(t: Translator) -> dict[str, str]:
    """The text of the player's own buttons."""
    return {name: t(f"player.{name}") for name in catalogue(t.language, "player")}


def head() -> str:
    """HTML that carries plotly.js, the player and its styles."""
    plotly = (plotly_folder() / "plotly.min.js").read_text(encoding="utf-8")
    player = f"(() => {{{player_source()}\n{read_asset('offline.js')}}})();"
    return f"<style>{player_css()}</style><script>{plotly}</script><script>{player}</script>"


def embed(scene: Scene, t: Translator) -> str:
    """HTML that shows a scene, light or dark as the page behind it is."""
    content = f'{{"words": {json.dumps(words(t))}, "scene": {scene_json(scene)}}}'
    return f'<div class="ls-embed"><script type="application/json">{content}</script></div>'
