"""The files of a table in parts: finding them, settling one recipe over all, and reading each by it."""

import glob
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import parquet

from regression_core.errors import InputError
from regression_core.notices import Notice
from regression_core.progress import silent
from regression_core.reading.assemble import Grid
from regression_core.reading.codes import CODES, add_ends, ends_of, find_codes
from regression_core.reading.delimited import about_encoding
from regression_core.reading.encodings import SAMPLE_BYTES, UNICODE, detect_encoding, telling_lines
from regression_core.reading.file import find_format, read_bytes, unpacked
from regression_core.reading.formats import open_grid
from regression_core.reading.load import read_grid
from regression_core.reading.notices import about_recipe
from regression_core.reading.options import ReadOptions
from regression_core.reading.parquet import read_parquet, stored_spans
from regression_core.reading.recipe import Recipe
from regression_core.reading.settle import Evidence, Span, Survey, needs_cells, settle, settle_decimal
from regression_core.reading.table import Table
from regression_core.reading.tally import Tally

CELLS_PER_PARTITION = 2**22  # Small row groups are read together, up to this size.
FEWEST_LETTERS_PROVING_UTF8 = 4

Constants = tuple[tuple[str, str | None], ...]  # the columns that folders such as `year=2021` stand for
# It runs a job on each part, perhaps in other processes, and yields what they give in order.
Visitor = Callable[[Callable[[Any], Any], Sequence[Any]], Iterator[Any]]


@dataclass(frozen=True)
class Part:
    """A file, or some row groups of a Parquet file."""

    path: Path
    row_groups: tuple[int, ...] | None = None
    constants: Constants = ()
    encoding: str | None = None


@dataclass(frozen=True)
class SettledParts:
    parts: list[Part]  # those that have rows
    options: ReadOptions
    recipe: Recipe
    notices: tuple[Notice, ...]
    spans: dict[str, Span]  # for each column of bare numbers, with any codes still in it

    def read(self, part: Part, columns: Collection[str]) -> Table:
        return _read(self.options, self.recipe, columns, part)


def find_parts(pattern: str) -> list[Part]:
    """Lists the parts in the order that people number them: part 9 comes before part 10."""
    folder = Path(pattern).resolve()
    if folder.is_dir():
        found = {path: _constants(path.relative_to(folder).parts[:-1]) for path in folder.rglob("*")}
    else:
        matches = glob.glob(pattern, recursive=True)  # noqa: PTH207  (It may be absolute.)
        found = dict.fromkeys(map(Path, matches or [pattern]), ())

    def order(path: Path) -> str:
        # A partitioned folder keeps the plain order in which pandas reads it.
        return str(path) if found[path] else re.sub(r"\d+", lambda digits: digits[0].zfill(20), str(path))

    parts = [
        replace(part, constants=constants)
        for path in sorted(found, key=order)
        if (constants := found[path]) is not None and path.is_file() and not path.name.startswith((".", "_"))
        for part in _parts_of(path.resolve())
        if part.row_groups or not constants
    ]
    if not parts:
        raise InputError("parts.none_found", pattern=pattern)
    return parts


def _constants(folders: tuple[str, ...]) -> Constants | None:
    """None for a file in some other subfolder, which is no part of the table."""
    if not all("=" in name for name in folders):
        return None
    pairs = (name.split("=", 1) for name in folders)
    return tuple((name, None if "__HIVE_DEFAULT" in value else unquote(value)) for name, value in pairs)


def settle_parts(
    parts: list[Part], given: ReadOptions, encodings: tuple[str, ...], visit: Visitor
) -> SettledParts:
    """Makes every guess from all the parts together, so that it does not matter where they were cut."""
    options, notices = given, list[Notice]()
    if options.transpose:
        raise InputError("parts.no_transposing")
    if options.encoding is None:
        parts, notices = _with_encodings(parts, encodings, visit)
    first = next(filter(None, (_survey(options, (), part) for part in parts)), None)
    if first is None:
        raise InputError("reading.no_rows")
    if (layout := first.layout).format == "text":
        options = replace(options, separator=layout.separator or "none", header_row=layout.header_row)
    as_text: set[str] = set()
    # Where the parts disagree, they are surveyed again in the way that all of them can follow.
    while True:
        parts, survey, decimals, mixed = _survey_all(parts, visit(partial(_survey, options, as_text), parts))
        decimal = settle_decimal(survey, options)
        if mixed <= as_text and (decimal is None or decimals == {decimal}):
            break
        options, as_text = replace(options, decimal=decimal), as_text | mixed
    # The second survey was made with one mark, and must not vote it out again.
    recipe = settle(survey, given if decimal == settle_decimal(survey, given) else options)
    options = replace(options, decimal=recipe.decimal or ".")
    spans = {name: seen for name, seen in survey.columns.items() if isinstance(seen, tuple)}
    suspects = [
        name
        for name, column in recipe.columns.items()
        if column.kind == "number"
        and (options.missing or name not in spans or np.isin(spans[name], CODES).any())
    ]
    if suspects and not options.keep_codes:
        ends = zip(*visit(partial(_ends, options, recipe, suspects), parts), strict=True)
        codes = {name: find_codes(add_ends(found)) for name, found in zip(suspects, ends, strict=True)}
        recipe = recipe.with_codes(codes)
    return SettledParts(parts, options, recipe, (*notices, *about_recipe(recipe, survey, given)), spans)


def _with_encodings(
    parts: list[Part], encodings: tuple[str, ...], visit: Visitor
) -> tuple[list[Part], list[Notice]]:
    """A part that is clearly Unicode is so. The others get the one guess that their lines give together."""
    texts, own, pooled = [part for part in parts if part.row_groups is None], {}, b""
    for part, (encoding, telling) in zip(texts, visit(partial(_own_encoding, encodings), texts), strict=True):
        own[part] = encoding
        if telling and not encoding and len(pooled) < SAMPLE_BYTES:
            pooled += telling.rstrip(b"\n") + b"\n"
    guess = detect_encoding(pooled, encodings) if pooled else "utf-8"
    parts = [replace(part, encoding=own.get(part) or guess) for part in parts]
    return parts, list(about_encoding(pooled, guess))


def _own_encoding(encodings: tuple[str, ...], part: Part) -> tuple[str | None, bytes]:
    with _blamed(part.path):
        data = unpacked(read_bytes(part.path))
        telling = telling_lines(data) if data and find_format(data) == "text" else b""
        encoding = detect_encoding(telling, encodings) if telling else None
    # A letter or two of an old encoding, such as 女 in GBK, can be valid UTF-8 by chance.
    letters = {letter for letter in telling.decode(errors="ignore") if not letter.isascii()}
    is_clear = encoding in UNICODE and (encoding != "utf-8" or len(letters) >= FEWEST_LETTERS_PROVING_UTF8)
    return encoding if is_clear else None, telling


def _grid(options: ReadOptions, part: Part, skipped: Collection[str] = ()) -> Grid:
    if part.row_groups is None:
        options = replace(options, encoding=options.encoding or part.encoding)
        return open_grid(read_bytes(part.path), options, UNICODE, silent)
    return Grid(read_parquet(part.path, options, part.row_groups, skipped, part.constants), options)


def _survey(options: ReadOptions, as_text: Collection[str], part: Part) -> Survey | None:
    """A part without rows has none. Parquet stores each column's span, which spares reading its numbers."""
    with _blamed(part.path):
        forced = {*as_text, *options.text_columns, *options.date_columns}
        stored = stored_spans(part.path, part.row_groups) if part.row_groups else {}
        spans = {
            name: span
            for name, span in stored.items()
            if span and name not in forced and not needs_cells(name, *span)
        }
        try:
            survey = _grid(options, part, spans).survey(as_text)
        except InputError as refusal:
            if refusal.message.key in ("reading.no_rows", "reading.empty"):
                return None
            raise
    if not spans:
        return survey
    # The columns keep the file's order: its index, its stored columns, and then its folders' constants.
    index = [name for name in survey.columns if name not in stored and name not in dict(part.constants)]
    columns: Any = dict.fromkeys(index + [name for name in stored if name in spans or name in survey.columns])
    return replace(survey, columns=columns | spans | survey.columns)


def _survey_all(
    parts: list[Part], surveys: Iterator[Survey | None]
) -> tuple[list[Part], Survey, set[str | None], set[str]]:
    """The parts with rows; their survey; the decimal marks that they assumed; the columns they differ on."""
    with_rows = ((part, survey) for part, survey in zip(parts, surveys, strict=True) if survey)
    part, whole = next(with_rows)
    kept, decimals, mixed, columns = [part], {whole.layout.decimal}, set[str](), dict(whole.columns)
    for part, survey in with_rows:
        if odd := sorted(columns.keys() ^ survey.columns.keys()):
            raise InputError("parts.other_columns", name=part.path.name, names=odd)
        for name, seen in survey.columns.items():
            if (both := _added(columns[name], seen)) is not None:
                columns[name] = both
            elif part.row_groups and isinstance(seen, Tally) and len(seen.stated) and not seen.looks_numeric:
                raise InputError("parts.other_type", name=part.path.name, column=name)
            else:
                mixed.add(name)
        kept.append(part)
        decimals.add(survey.layout.decimal)
        whole = replace(whole, votes=whole.votes + survey.votes)
    return kept, replace(whole, columns=columns), decimals, mixed


def _added(left: Evidence, right: Evidence) -> Evidence | None:
    """None where the two are of different sorts, and so must both be taken again as text."""
    if isinstance(left, tuple) and isinstance(right, tuple):
        return float(np.fmin(left[0], right[0])), float(np.fmax(left[1], right[1]))
    if isinstance(left, Tally) and isinstance(right, Tally):
        return left + right
    for blank, other in ((left, right), (right, left)):
        if isinstance(blank, tuple) and np.isnan(blank[0]) and not isinstance(other, Tally):
            return other
    return left if left == right else None


def _read(options: ReadOptions, recipe: Recipe, columns: Collection[str], part: Part) -> Table:
    columns = set(columns)
    wanted = {
        name: one for name, one in recipe.columns.items() if not columns.isdisjoint([name, *one.mark_columns])
    }
    with _blamed(part.path):
        grid = _grid(options, part, recipe.columns.keys() - wanted.keys())
        return replace(read_grid(grid, replace(recipe, columns=wanted)), name=part.path.name)


def _ends(options: ReadOptions, recipe: Recipe, names: list[str], part: Part) -> list[pd.Series]:
    frame = _read(options, recipe, names, part).frame
    return [ends_of(frame[name].to_numpy()) for name in names]


def _parts_of(path: Path) -> Iterator[Part]:
    with _blamed(path), path.open("rb") as file:
        is_parquet = file.read(4) == b"PAR1" or path.suffix.lower() in (".parquet", ".pq")
        metadata = parquet.read_metadata(file) if is_parquet else None
    if metadata is None:
        yield Part(path)
        return
    groups, cells = [], 0
    for index in range(metadata.num_row_groups):
        groups.append(index)
        cells += metadata.row_group(index).num_rows * metadata.num_columns
        if cells >= CELLS_PER_PARTITION or (cells and index == metadata.num_row_groups - 1):
            yield Part(path, tuple(groups))
            groups, cells = [], 0


@contextmanager
def _blamed(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError as refusal:
        raise InputError("parts.in_part", name=path.name, notice=refusal.message) from None
    except pa.ArrowException, OSError:
        raise InputError("parts.broken", name=path.name) from None
