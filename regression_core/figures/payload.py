"""A scene as the player reads it: JSON, with each distinct array once, in single precision."""

import json
import math
from base64 import b64encode
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, fields, is_dataclass
from itertools import compress
from typing import Any

import numpy as np

from regression_core.figures.scene import Control, Layer, Repeated, Scene
from regression_core.figures.theme import FONT_STACK, PALETTES, TEMPLATE
from regression_core.locales.numbers import format_number

MOST_TICKS = 9
MOST_BYTES_AT_ONCE = 150_000  # A layer's array that is larger is sent at one frame first.
_THEME = {"theme": {"palettes": PALETTES, "template": TEMPLATE, "font": FONT_STACK}}


def scene_json(scene: Scene) -> str:
    """For a page's own text. The arrays are base64."""
    packer = _Packer()
    return packer.json(packer.pack(scene) | _THEME)


@dataclass(frozen=True)
class Parcels:
    """A scene for a connection, with its arrays as bytes. The picture need not wait for the large ones."""

    start: bytes  # a line of JSON, and then the small arrays
    large: list[bytes]
    frames: int

    def first(self, frame: int) -> bytes:
        """All that this frame needs."""
        sizes = [(data, len(data) // self.frames) for data in self.large]
        return b"".join([self.start, *(data[frame * size : (frame + 1) * size] for data, size in sizes)])


def scene_parcels(scene: Scene) -> Parcels:
    packer = _Packer()
    return packer.parcels(packer.pack(scene) | _THEME, np.size(scene.control.values) if scene.control else 1)


def exact_frame_json(scene: Scene, value: float | None, solve: Callable[[float], Scene] | None) -> str | None:
    """The frame that `solve` gives for a value between the scene's own. At one of those, there is none."""
    if value is None or solve is None or scene.control is None:
        return None
    if abs(np.asarray(scene.control.values)[scene.frame_at(value)] - value) <= 1e-12 * abs(value):
        return None
    solved = solve(value)
    return frame_json(solved, solved.frame_at(value))


def frame_json(scene: Scene, frame: int) -> str:
    """Only what moves, at one frame: enough to show it on a scene of the same shape."""
    assert scene.control is not None
    packer = _Packer()
    layers = [
        [[_moving_parts(layer, frame) for layer in view.layers] for view in chart.views]
        for chart in scene.charts
    ]
    content = {
        "value": float(np.asarray(scene.control.values)[frame]),
        "text": value_texts(scene.control)[frame],
        "readouts": [readout.texts[frame] for readout in scene.readouts],
        "caption": scene.captions[frame] if scene.captions else "",
        "layers": layers,
    }
    return packer.json(packer.pack(content))


def _moving_parts(layer: Layer, frame: int) -> dict[str, Any]:
    parts = {"x": layer.x, "y": layer.y, "texts": layer.texts}
    return {name: np.asarray(part)[frame] for name, part in parts.items() if np.ndim(part) == 2}  # type: ignore[arg-type]


def value_texts(control: Control) -> list[str]:
    return list(control.texts) or [format_number(value) for value in np.asarray(control.values).tolist()]


def _ticks(control: Control) -> list[tuple[float, str]]:
    """Round values along the control. One whose values have their own wording gets none."""
    low, high = np.asarray(control.values, dtype=float)[[0, -1]]
    if high <= low or (control.texts and not control.log):
        return []
    if control.log:
        powers = range(math.floor(math.log10(low)), math.floor(math.log10(high)) + 1)
        multiples = (1, 2, 5) if high / low < 500 else (1,)
        values = [
            times * 10.0**power for power in powers[:: len(powers) // MOST_TICKS + 1] for times in multiples
        ]
        values = [value for value in values if low <= value <= high]
    else:
        unit = 10.0 ** math.floor(math.log10((high - low) / MOST_TICKS))
        step = next(unit * times for times in (1, 2, 5, 10) if (high - low) / (unit * times) < MOST_TICKS)
        values = [step * count for count in range(math.ceil(low / step), math.floor(high / step + 1e-9) + 1)]
    return [(value, format_number(value)) for value in values]


class _Packer:
    def __init__(self) -> None:
        self._arrays: dict[tuple[bytes, tuple[int, ...], float], int] = {}
        self._moving: set[int] = set()  # those that have a row for each frame

    def json(self, content: dict[str, Any]) -> str:
        text = self._text(content, (b64encode(data).decode() for data, _, _ in self._arrays))
        return text.replace("<", "\\u003c")  # so that it can stand inside a script element

    def parcels(self, content: dict[str, Any], frames: int) -> Parcels:
        parts = [data for data, _, _ in self._arrays]
        is_large = [
            frames > 1 and index in self._moving and len(data) > MOST_BYTES_AT_ONCE
            for index, data in enumerate(parts)
        ]
        small = (data for data, later in zip(parts, is_large, strict=True) if not later)
        start = b"".join([self._text(content, is_large).encode(), b"\n", *small])
        return Parcels(start, list(compress(parts, is_large)), frames)

    def _text(self, content: dict[str, Any], sources: Iterable[str | bool]) -> str:
        arrays = [(source, *array[1:]) for source, array in zip(sources, self._arrays, strict=True)]
        return json.dumps(content | {"arrays": arrays}, ensure_ascii=False, allow_nan=False)

    def pack(self, value: Any) -> Any:
        if isinstance(value, str | int | None):
            return value
        if isinstance(value, list) and set(map(type, value)) == {str}:  # There may be thousands.
            return value
        if isinstance(value, np.ndarray):
            return self._array(value) if value.dtype.kind in "fiub" else value.tolist()
        if isinstance(value, float | np.floating):
            return float(value) if math.isfinite(value) else None
        if isinstance(value, np.generic):
            return value.item()
        if isinstance(value, Repeated):
            return {"$repeat": list(value.texts), "times": value.times}
        if is_dataclass(value):
            parts = {part.name: getattr(value, part.name) for part in fields(value)}
            packed = self.pack(parts := parts | _prepared(value))
            if isinstance(value, Layer):
                self._moving |= {packed[side]["$array"] for side in "xy" if np.ndim(parts[side]) == 2}
            return packed
        if isinstance(value, Mapping):
            return {name: self.pack(part) for name, part in value.items()}
        return [self.pack(part) for part in value]

    def _array(self, values: np.ndarray) -> dict[str, int]:
        finite = values if (is_finite := np.isfinite(values)).all() else values[is_finite]
        low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 0.0)
        # Single precision would lose small differences between large numbers, such as timestamps.
        offset = low if high - low < 1e-2 * abs(high) else 0.0
        data = (values - offset if offset else values).astype("<f4", order="C").tobytes()
        return {"$array": self._arrays.setdefault((data, values.shape, offset), len(self._arrays))}


def _prepared(part: Any) -> dict[str, Any]:
    """Fields that the player needs in another form. Lists, unlike arrays, keep all their digits."""
    if isinstance(part, Control):
        values = np.asarray(part.values, dtype=float).tolist()
        marks = list(part.marks.items())
        return {"values": values, "texts": value_texts(part), "ticks": _ticks(part), "marks": marks}
    if isinstance(part, Layer):
        x, y = (None if side is None else np.asarray(side, dtype=float) for side in (part.x, part.y))
        return {"x": x, "y": y, "ids": None if part.ids is None else np.asarray(part.ids).tolist()}
    return {}
