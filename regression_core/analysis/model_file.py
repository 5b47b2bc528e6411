"""The saved model's envelope: versioned JSON with a checksum. `docs/python.md` describes the format.

Files of every released version must go on loading. A change to `Model`'s fields, or to those of the
classes in it, is a new version with a migration.
"""

import json
import os
from dataclasses import fields, is_dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

from regression_core.errors import InputError

FORMAT = "lambdascope-model"
VERSION = 1


def pack(model: Any) -> bytes:
    body = json.loads(json.dumps(model, default=_plain))
    content = {"format": FORMAT, "version": VERSION, "checksum": _checksum(body), "model": body}
    return json.dumps(content, ensure_ascii=False, allow_nan=False, indent=1).encode()


def unpack(file: str | os.PathLike[str] | bytes) -> Any:
    """The model as JSON holds it, once the file has proved whole and of a known version."""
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
    if version != VERSION or content.get("checksum") != _checksum(content.get("model")):
        raise InputError("predict.damaged_model")
    return content["model"]


def _plain(value: Any) -> Any:
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    return value.tolist()


def _checksum(body: Any) -> str:
    return sha256(json.dumps(body, sort_keys=True).encode()).hexdigest()
