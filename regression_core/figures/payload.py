"""A scene as the JSON that the player reads. Each distinct array is sent once, as base64 float32."""

import json
import math
from base64 import b64encode
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

from regression_core.figures.scene import Control, Layer, Repeated, Scene
from regression_core.figures.theme import FONT_STACK, PALETTES, TEMPLATE
from regression_core.locales.numbers import format_number

MOST_TICKS = 9


def scene_json(scene: Scene) -> str:
    packer = _Packer()
    theme = {"palettes": PALETTES, "template": TEMPLATE, "font": FONT_STACK}
    return packer.json(packer.pack(scene) | {"theme": theme})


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
        "text": _value_texts(scene.control)[frame],
        "readouts": [readout.texts[frame] for readout in scene.readouts],
        "caption": scene.captions[frame] if scene.captions else "",
        "layers": layers,
    }
    return packer.json(packer.pack(content))


def _moving_parts(layer: Layer, frame: int) -> dict[str, Any]:
    parts = {"x": layer.x, "y": layer.y, "texts": layer.texts}
    return {name: np.asarray(part)[frame] for name, part in parts.items() if np.ndim(part) == 2}  # type: ignore[arg-type]


def _value_texts(control: Control) -> list[str]:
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
        self._arrays: dict[tuple[str, tuple[int, ...], float], int] = {}

    def json(self, content: dict[str, Any]) -> str:
        text = json.dumps(content | {"arrays": list(self._arrays)}, ensure_ascii=False, allow_nan=False)
        return text.replace("<", "\\u003c")  # so that it can stand inside a script element

    def pack(self, value: Any) -> Any:
        if isinstance(value, str | int | None):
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
            return self.pack(parts | _prepared(value))
        if isinstance(value, Mapping):
            return {name: self.pack(part) for name, part in value.items()}
        return [self.pack(part) for part in value]

    def _array(self, values: np.ndarray) -> dict[str, int]:
        finite = values[np.isfinite(values)].astype(float, copy=False)
        low, high = (finite.min(), finite.max()) if finite.size else (0.0, 0.0)
        # Single precision would lose small differences between large numbers, such as timestamps.
        offset = float(low) if high - low < 1e-2 * abs(high) else 0.0
        data = b64encode((values - offset).astype("<f4").tobytes()).decode()
        return {"$array": self._arrays.setdefault((data, values.shape, offset), len(self._arrays))}


def _prepared(part: Any) -> dict[str, Any]:
    """Fields that the player needs in another form. Lists, unlike arrays, keep all their digits."""
    if isinstance(part, Control):
        values = np.asarray(part.values, dtype=float).tolist()
        marks = list(part.marks.items())
        return {"values": values, "texts": _value_texts(part), "ticks": _ticks(part), "marks": marks}
    if isinstance(part, Layer):
        x, y = (None if side is None else np.asarray(side, dtype=float) for side in (part.x, part.y))
        return {"x": x, "y": y, "ids": None if part.ids is None else np.asarray(part.ids).tolist()}
    return {}
