"""Dataclasses as plain JSON values, and back. Nothing but the declared types can come out of a file."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import MISSING, fields, is_dataclass
from functools import cache
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import numpy as np

field_types: Callable[[Any], dict[str, Any]] = cache(get_type_hints)


def as_record(value: Any) -> Any:
    """For `json.dumps(default=...)`. A field that has its default is left out, which keeps files small."""
    if is_dataclass(value):
        parts = ((field, getattr(value, field.name)) for field in fields(value))
        return {
            field.name: part for field, part in parts if field.default is MISSING or part != field.default
        }
    return value.tolist()


def from_record(kind: Any, record: Any) -> Any:
    """The value of this type that JSON holds. Raises `TypeError` or `ValueError` if it holds another."""
    if kind is Any or (type(record) is kind and kind is not float):
        return record
    origin, parts = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        for part in parts:
            with suppress(TypeError):
                return from_record(part, record)
    elif origin is Literal and record in parts:
        return record
    elif origin is tuple and isinstance(record, list | tuple):
        parts = parts[:1] * len(record) if parts[-1] is Ellipsis else parts
        return tuple(from_record(part, item) for part, item in zip(parts, record, strict=True))
    elif origin is dict and isinstance(record, dict):
        return {name: from_record(parts[1], item) for name, item in record.items()}
    elif kind is float and type(record) in (int, float) and math.isfinite(record):
        return float(record)
    elif kind is np.ndarray and isinstance(record, list):
        return np.array(record, float)
    elif is_dataclass(kind) and isinstance(record, dict) and record.keys() <= field_types(kind).keys():
        types = field_types(kind)
        return kind(**{name: from_record(types[name], item) for name, item in record.items()})  # type: ignore[operator]
    raise TypeError(f"The record is not a {kind}")
