"""The files of a table in parts: finding them, and reading each as the first was read."""

import glob
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import pyarrow as pa
from pyarrow import parquet

from regression_core.design.columns import Kind, kinds_of, respelt
from regression_core.errors import InputError
from regression_core.reading import ReadOptions, Table, load_table
from regression_core.reading.cells import MARKERS
from regression_core.reading.conform import read_like
from regression_core.reading.load import load_row_groups

CELLS_PER_PARTITION = 2**22  # Small row groups are read together, up to this size.


@dataclass(frozen=True)
class Part:
    """A CSV file, or some row groups of a Parquet file."""

    path: Path
    row_groups: tuple[int, ...] | None = None


def find_parts(pattern: str) -> list[Part]:
    """Lists the parts in the order that people number them: part 9 comes before part 10."""
    matches = glob.glob(pattern, recursive=True)  # noqa: PTH207  (Path.glob takes no absolute pattern)
    found = Path(pattern).iterdir() if Path(pattern).is_dir() else map(Path, matches)
    paths = [path.resolve() for path in found if path.is_file() and not path.name.startswith((".", "_"))]
    if not paths and Path(pattern).is_file():
        paths = [Path(pattern).resolve()]
    paths.sort(
        key=lambda path: [
            piece.zfill(20) if piece.isdigit() else piece for piece in re.split(r"(\d+)", str(path))
        ]
    )
    parts = [part for path in paths for part in _parts_of(path)]
    if not parts:
        raise InputError("parts.none_found", pattern=pattern)
    return parts


def read_part(part: Part, options: ReadOptions, columns: Sequence[str] | None = None) -> Table:
    """A Parquet part is read only as far as `columns`. Any other is read whole."""
    with _blamed(part.path):
        if part.row_groups is None:
            return load_table(part.path, options)
        return load_row_groups(part.path, part.row_groups, options, columns)


@dataclass(frozen=True)
class Habits:
    """What the first part showed."""

    options: ReadOptions
    kinds: dict[str, Kind]
    levels: frozenset[str]  # that look like markers, but are not
    day_first: bool | None
    missing_codes: dict[str, tuple[float, ...]]
    spellings: dict[str, dict[str, str]] = field(default_factory=dict)

    @classmethod
    def of(cls, first: Table, options: ReadOptions) -> "Habits":
        detected, kinds = first.detected, kinds_of(first.frame)
        if detected.format == "text":
            options = replace(
                options,
                separator=detected.separator,
                decimal=detected.decimal,
                header_row=detected.header_row,
            )
        texts = (first.frame[name].cat.categories for name, kind in kinds.items() if kind == "text")
        levels = frozenset(level for found in texts for level in found.intersection(list(MARKERS)))
        return cls(options, kinds, levels, detected.day_first, detected.missing_codes)

    def read(self, part: Part, columns: Sequence[str]) -> Table:
        read = partial(read_part, part, columns=columns)
        table, typed = read_like(read, self.options, self.kinds, self.levels, self.day_first)
        frame, name = table.frame, part.path.name
        if odd := sorted(self.kinds.keys() ^ set(table.detected.all_columns or frame.columns)):
            raise InputError("parts.other_columns", name=name, names=odd)
        frame = frame[list(columns)]
        for column in {*typed.number_columns, *typed.date_columns}.intersection(columns):
            if frame[column].isna().all() and any(notice.code == "unreadable" for notice in table.notices):
                raise InputError("parts.other_type", name=name, column=column)
        for column in self.missing_codes.keys() & columns:
            frame[column] = frame[column].mask(frame[column].isin(self.missing_codes[column]))
        for column in self.spellings.keys() & columns:
            frame[column] = respelt(frame[column], self.spellings[column])
        return replace(table, frame=frame)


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
    except (pa.ArrowException, OSError):
        raise InputError("parts.broken", name=path.name) from None
