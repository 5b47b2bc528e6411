"""The saved model's envelope: versioned JSON with a checksum. `docs/python.md` describes the format.

Files of every released version must go on loading. A change to `Model`'s fields, or to those of the
classes in it, is a new version with a migration.
"""

import json
import os
from hashlib import sha256
from pathlib import Path
from typing import Any

from regression_core.errors import InputError
from regression_core.records import as_record

FORMAT = "lambdascope-model"
VERSION = 3  # It adds the yes/no target to version 2, whose files need no migration.


def pack(model: Any) -> bytes:
    body = json.loads(json.dumps(model, default=as_record))
    content = {"format": FORMAT, "version": VERSION, "checksum": _checksum(body), "model": body}
    return json.dumps(content, ensure_ascii=False, allow_nan=False, indent=1).encode()


def unpack(file: str | os.PathLike[str] | bytes) -> Any:
    """The model as JSON holds it, once the file has proved whole and of a known version."""
    try:
        content = json.loads(file if isinstance(file, bytes) else Path(file).read_bytes())
    except OSError as error:
        raise InputError("reading.cannot_open", path=str(file), cause=error.strerror) from None
    except ValueError, RecursionError:
        raise InputError("predict.not_a_model") from None
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise InputError("predict.not_a_model")
    version = content.get("version")
    if isinstance(version, int) and version > VERSION:
        raise InputError("predict.newer_model", version=version, known=VERSION)
    if version not in (1, 2, VERSION) or content.get("checksum") != _checksum(content.get("model")):
        raise InputError("predict.damaged_model")
    try:
        return _from_version_1(content["model"]) if version == 1 else content["model"]
    except KeyError, TypeError, AttributeError:
        raise InputError("predict.damaged_model") from None


def _from_version_1(body: dict[str, Any]) -> dict[str, Any]:
    """Version 1 knew each feature's kind and codes. It read all times in UTC, and guessed the rest anew."""
    body, columns = dict(body), {}
    habits, kinds, body["named_after"] = body.pop("reading"), body.pop("kinds"), body.pop("columns")
    levels: dict[str, list[str]] = {}
    for group in body["encoder"]["groups"]:
        for factor in group:
            factor["transform"] = factor.pop("reading")
            levels.setdefault(factor["column"], factor["levels"])
    for name, kind in kinds.items():
        columns[name] = {"kind": kind, "levels": levels[name], "codes": habits["missing_codes"].get(name, [])}
        columns[name]["is_version_1"] = True
        if kind == "text":
            columns[name] |= {
                "levels": [*levels[name], *habits["keep_markers"]],
                "as_written": habits["keep_spellings"],
            }
        elif kind == "date":
            columns[name] |= {"day_first": habits["day_first"], "zone": "UTC"}
    recipe = {"missing": habits["missing"], "columns": columns, "finds_codes": not habits["keep_codes"]}
    return body | {"recipe": recipe}


def _checksum(body: Any) -> str:
    return sha256(json.dumps(body, sort_keys=True).encode()).hexdigest()
