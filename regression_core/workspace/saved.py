"""The saved analysis: a zip of the table's own file and of JSON. `docs/exports.md` describes the format.

Files of every released version must go on opening. A field of `Choices` or `Recipe` that goes, or whose
default changes, makes a new version with a migration.
"""

import io
import json
import zipfile
import zlib
from dataclasses import dataclass, field

from regression_core import limits
from regression_core.design.source import Source
from regression_core.errors import InputError
from regression_core.locales import LANGUAGES, Translator
from regression_core.reading.recipe import Recipe
from regression_core.records import as_record, from_record
from regression_core.workspace.choices import Choices, Origin
from regression_core.workspace.pins import MOST_PINS, Pin

ENDING = ".lambdascope"
FORMAT = "lambdascope-analysis"
VERSION = 2
MOST_JSON_BYTES = 64 * 2**20

_INDEX, _TABLE, _OTHER = "lambdascope.json", "table", "other-{}.lambdascope"
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, OSError)
_FIRST_NAME = slice(30, 30 + len(_INDEX))  # where a zip names its first member


@dataclass(frozen=True)
class Saved:
    origin: Origin
    choices: Choices
    sheets: dict[str, Choices] = field(default_factory=dict)
    pins: tuple[Pin, ...] = ()
    others: tuple[Saved, ...] = ()  # the other files that the pins are of
    has_only_pins: bool = False  # Its table is then a sample, which stands in for one.


@dataclass(frozen=True)
class _Index:
    format: str
    version: int
    notice: str
    name: str
    language: str
    choices: Choices
    sheets: dict[str, Choices]
    recipe: Recipe
    truth: dict[str, float] = field(default_factory=dict)
    # Version 1 lacks these three.
    pins: tuple[Pin, ...] = ()
    others: int = 0
    has_only_pins: bool = False


def is_saved_analysis(name: str, content: bytes) -> bool:
    """By its name too, so that a damaged one is refused as such and is not read as a table."""
    return content[_FIRST_NAME] == _INDEX.encode() or name.lower().endswith(ENDING)


def require_one_file(origin: Origin) -> None:
    if origin.parts is not None:
        raise InputError("workspace.parts_not_saved")


def pack(saved: Saved, source: Source | None = None) -> bytes:
    """`source` is the origin as these choices read it, if that is at hand."""
    origin, choices = saved.origin, saved.choices
    require_one_file(origin)
    source = source or origin.read(choices.options, **choices.simulation)
    table, recipe = origin.content, source.recipe
    if table is None:  # A later release may draw its samples differently.
        table = source.table.frame.to_parquet()
        recipe = Origin(origin.name, table).read(choices.options).recipe
    notice = " ".join(Translator(language)("workspace.holds_data") for language in LANGUAGES)
    index = _Index(
        FORMAT,
        VERSION,
        notice,
        origin.name,
        origin.language,
        choices,
        saved.sheets,
        recipe,
        source.table.truth,
        saved.pins,
        len(saved.others),
        saved.has_only_pins,
    )
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(_INDEX, json.dumps(index, default=as_record, ensure_ascii=False, indent=1))
        archive.writestr(_TABLE, table)
        for number, other in enumerate(saved.others, 1):
            archive.writestr(_OTHER.format(number), pack(other), zipfile.ZIP_STORED)
    return content.getvalue()


def unpack(content: bytes) -> Saved:
    return _unpack(content, limits.MAX_FILE_BYTES, MOST_PINS)


def _unpack(content: bytes, room: int, most_pins: int) -> Saved:
    """All the tables together must fit the `room`. Those inside another's file have no pins of their own."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            record = json.loads(_member(archive, _INDEX, MOST_JSON_BYTES))
            if record["format"] == FORMAT and record["version"] > VERSION:
                raise InputError("workspace.newer", version=record["version"], known=VERSION)
            index = from_record(_Index, record)
            if index.format != FORMAT or index.version < 1 or index.language not in LANGUAGES:
                raise ValueError
            if not 0 <= index.others <= len(index.pins) <= most_pins:
                raise ValueError
            table, others = _member(archive, _TABLE, room), list[Saved]()
            for number in range(1, index.others + 1):
                room -= len(others[-1].origin.content or b"") if others else len(table)
                others.append(_unpack(_member(archive, _OTHER.format(number), room), room, 0))
    except (ValueError, TypeError, LookupError, RuntimeError, OverflowError, *_ZIP_FAULTS) as fault:
        if isinstance(fault, InputError) and fault.message.key in ("workspace.newer", "workspace.too_large"):
            raise
        raise InputError("workspace.damaged") from None
    origin = Origin(
        index.name,
        table,
        language=index.language,
        recipes={index.choices.options: index.recipe},
        truth=index.truth,
    )
    return Saved(origin, index.choices, index.sheets, index.pins, tuple(others), index.has_only_pins)


def _member(archive: zipfile.ZipFile, name: str, most: int) -> bytes:
    """The zip's checksum shows any damage, and no more is unpacked than the size that it states."""
    member = archive.getinfo(name)
    if member.file_size > most:
        limit = MOST_JSON_BYTES if name == _INDEX else limits.MAX_FILE_BYTES
        raise InputError("workspace.too_large", limit=limit // 2**20)
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError
    with archive.open(member) as opened:
        return opened.read(member.file_size + 1)
