"""The saved model: versioned JSON with a checksum. `docs/python.md` describes the format.

Files of every released version must go on loading. A change to `Model`'s fields, or to those of the
classes in it, is a new version with a migration here.
"""

import json
import os
from dataclasses import asdict, fields, is_dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np

from regression_core.analysis.model import LEVELS, ExactInterval, Model, ReadingHabits
from regression_core.design.encoding import Encoder, Factor
from regression_core.errors import InputError
from regression_core.limits import MAX_TERMS

FORMAT = "lambdascope-model"
VERSION = 1
_BY_VALUE_COLUMN = ("term_of", "fill", "lowest", "highest")
_BY_TERM = ("columns", "centre", "coef")


def model_bytes(model: Model) -> bytes:
    body = json.loads(
        json.dumps({field.name: getattr(model, field.name) for field in fields(model)}, default=_plain)
    )
    content = {"format": FORMAT, "version": VERSION, "checksum": _checksum(body), "model": body}
    return json.dumps(content, ensure_ascii=False, allow_nan=False, indent=1).encode()


def load_model(file: str | os.PathLike[str] | bytes) -> Model:
    try:
        content = json.loads(file if isinstance(file, bytes) else Path(file).read_bytes())
    except OSError as error:
        raise InputError("reading.cannot_open", path=str(file), cause=error.strerror) from None
    except (ValueError, RecursionError):
        raise InputError("predict.not_a_model") from None
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise InputError("predict.not_a_model")
    version = content.get("version")
    if isinstance(version, int) and version > VERSION:
        raise InputError("predict.newer_model", version=version, known=VERSION)
    try:
        if version == VERSION and content["checksum"] == _checksum(content["model"]):
            model = _model_from(content["model"])
            if _is_consistent(model):
                return model
    except (KeyError, TypeError, ValueError, IndexError, AttributeError):
        pass
    raise InputError("predict.damaged_model")


def _plain(value: Any) -> Any:
    if is_dataclass(value) and not isinstance(value, type):
        return asdict(value)
    return value.tolist()


def _checksum(body: Any) -> str:
    return sha256(json.dumps(body, sort_keys=True).encode()).hexdigest()


def _model_from(body: dict[str, Any]) -> Model:
    """JSON has only lists and dicts; this gives each part its type again."""
    body, reading = dict(body), dict(body["reading"])
    groups = body["encoder"]["groups"]
    body["encoder"] = Encoder(
        tuple(
            tuple(Factor(**factor | {"levels": tuple(factor["levels"])}) for factor in group)
            for group in groups
        )
    )
    for name in ("missing", "keep_markers"):
        reading[name] = tuple(reading[name])
    body["reading"] = ReadingHabits(**reading)
    for name in _BY_VALUE_COLUMN + _BY_TERM:
        body[name] = np.array(body[name], int if name in ("term_of", "columns") else float)
    interval = body["interval"]
    if "covariance_root" in interval:
        body["interval"] = ExactInterval(
            **interval | {"covariance_root": np.array(interval["covariance_root"], float)}
        )
    else:
        body["interval"] = np.array(interval, float)
    return Model(**body)


def _is_consistent(model: Model) -> bool:
    terms, interval = len(model.coef), model.interval
    return (
        model.encoder.width <= MAX_TERMS
        and all(getattr(model, name).shape == (model.encoder.width,) for name in _BY_VALUE_COLUMN)
        and all(getattr(model, name).shape == (terms,) for name in _BY_TERM)
        and np.array_equal(model.term_of[model.columns], np.arange(terms))
        and set(model.encoder.columns) == model.kinds.keys()
        and (
            interval.covariance_root.shape[1] == terms
            if isinstance(interval, ExactInterval)
            else len(interval) == len(LEVELS)
        )
    )
