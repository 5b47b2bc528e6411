"""Parsing delimited text a chunk at a time, so that an untidy line slows only its own chunk."""

import re
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from regression_core.reading.cells import MARKERS
from regression_core.reading.dialect import Dialect, split_records
from regression_core.reading.numbers import matches, plain_numbers

LINE_END = re.compile(rb"\r\n?|\n")
CHUNK_BYTES = 2**21
_BYTES_PER_COLUMN = 2**12  # Arrow pays for each column of each chunk, so wide tables get larger chunks.
_TAIL_BYTES = 2**14
_MOST_LINES_IN_CELL = 100
PADDED = "^0[0-9]"  # A leading zero may mean a code, so such a cell is needed as text.


@dataclass(frozen=True)
class Chunk:
    start: int
    end: int
    lines: int


@dataclass(frozen=True)
class Parsed:
    numbers: np.ndarray  # (number columns, rows)
    texts: dict[int, pa.Array]
    odd: dict[int, np.ndarray] = field(default_factory=dict)
    too_long: list[int] = field(default_factory=list)
    too_short: list[int] = field(default_factory=list)
    markers: frozenset[str] = frozenset()


def line_end(data: bytes, position: int) -> int:
    found = LINE_END.search(data, position)
    return found.end() if found else len(data)


def cut_chunks(data: bytes, start: int, width: int, quote: str) -> list[Chunk]:
    """Chunks end between records. The last is small, since footnotes make it slow to parse."""
    size = max(CHUNK_BYTES, width * _BYTES_PER_COLUMN)
    octets, mark, chunks = np.frombuffer(data, np.uint8), quote.encode(), []
    while start < len(data):
        tail = len(data) - _TAIL_BYTES
        end = line_end(data, min(start + size, tail)) if tail > start + _TAIL_BYTES else len(data)
        if data.find(mark, start, end) >= 0 and np.count_nonzero(octets[start:end] == mark[0]) % 2:
            end = _end_of_quoted_cell(data, end, mark)
        chunk = octets[start:end]
        lines = np.count_nonzero(chunk == 10) + (data[end - 1] != 10)
        if data.find(b"\r", start, end) >= 0:
            lines += np.count_nonzero((chunk[:-1] == 13) & (chunk[1:] != 10))
        chunks.append(Chunk(start, end, int(lines)))
        start = end
    return chunks


def _end_of_quoted_cell(data: bytes, start: int, mark: bytes) -> int:
    end = start
    for _ in range(_MOST_LINES_IN_CELL):
        end = line_end(data, end)
        if data.count(mark, start, end) % 2:
            return end
    return start


@dataclass(frozen=True)
class ChunkParser:
    data: bytes
    dialect: Dialect
    width: int
    decimal: str
    markers: frozenset[str]  # those known to be in the file. Arrow would not say which others it met

    def parse(self, chunk: Chunk, numbers: list[int], texts: list[int]) -> Parsed:
        table = self._by_arrow(chunk, numbers, texts)
        if table is not None:
            matrix = np.empty((0, len(table)))
            if numbers:
                batch = table.select(range(len(numbers))).combine_chunks().to_batches()[0]
                matrix = batch.to_tensor(null_to_nan=True, row_major=False).to_numpy().T
            strings = {at: table.column(len(numbers) + k).combine_chunks() for k, at in enumerate(texts)}
            if not self._has_padded_numbers(chunk, matrix, strings):
                return Parsed(matrix, strings)

        too_long: list[int] = []
        too_short: list[int] = []
        table = self._by_arrow(chunk, [], numbers + texts) if numbers else None
        if table is not None:
            columns = [column.combine_chunks() for column in table.columns]
        else:
            records = self.records(chunk)
            for row, cells in enumerate(records):
                if len(cells) < self.width:
                    too_short.append(row)
                    cells += [""] * (self.width - len(cells))
                elif any(map(str.strip, cells[self.width :])):
                    too_long.append(row)
            transposed = list(zip(*records, strict=False))
            columns = [pa.array(transposed[at], pa.string()) for at in numbers + texts]
        matrix, odd, markers = self._numbers_from_text(columns[: len(numbers)], len(columns[0]))
        odd_rows = {numbers[k]: np.flatnonzero(odd[k]) for k in np.flatnonzero(odd.any(axis=1))}
        return Parsed(
            matrix,
            dict(zip(texts, columns[len(numbers) :], strict=True)),
            odd_rows,
            too_long,
            too_short,
            markers,
        )

    def lines(self, chunk: Chunk) -> list[bytes]:
        return self.data[chunk.start : chunk.end].splitlines(keepends=True)

    def records(self, chunk: Chunk) -> list[list[str]]:
        return self.split(self.lines(chunk))

    def split(self, lines: list[bytes]) -> list[list[str]]:
        return [cells for _, cells in split_records([line.decode() for line in lines], self.dialect)]

    def _has_padded_numbers(self, chunk: Chunk, numbers: np.ndarray, texts: dict[int, pa.Array]) -> bool:
        """Arrow reads 007 as 7 without a word, so the cells that start so are counted in the bytes."""
        first = numbers[:, :20]
        if not (np.isnan(first) | (np.floor(first) == first)).all(axis=1).any():
            return False
        octets = np.frombuffer(self.data, np.uint8)[max(chunk.start - 1, 0) : chunk.end]
        before, marks = octets[:-2], (self.dialect.separator + self.dialect.quote).encode()
        starts_cell = (before == marks[0]) | (before == marks[1]) | (before <= 13)
        in_bytes = np.count_nonzero(starts_cell & (octets[1:-1] == 48) & (octets[2:] - 48 < 10))
        return bool(in_bytes and in_bytes > sum(matches(cells, PADDED).sum() for cells in texts.values()))

    def _numbers_from_text(
        self, columns: list[pa.Array], height: int
    ) -> tuple[np.ndarray, np.ndarray, frozenset[str]]:
        """The numbers, which cells are odd, and the markers met."""
        cells = pc.utf8_trim_whitespace(pa.concat_arrays(columns or [pa.array([], pa.string())]))
        missing = pc.is_in(cells, pa.array(["", *MARKERS])).to_numpy(zero_copy_only=False)
        values = plain_numbers(cells, self.decimal)
        markers = MARKERS.intersection(pc.unique(cells.filter(missing)).to_pylist())
        shape = (len(columns), height)
        return (
            values.reshape(shape),
            ((np.isnan(values) & ~missing) | matches(cells, PADDED)).reshape(shape),
            markers,
        )

    def _by_arrow(self, chunk: Chunk, numbers: list[int], texts: list[int]) -> pa.Table | None:
        """None unless each line is one record of the table's width, with numbers where they are expected."""
        if self.dialect.space_before_quote:
            return None
        size = chunk.end - chunk.start
        types = dict.fromkeys(map(str, numbers), pa.float64()) | dict.fromkeys(map(str, texts), pa.string())
        quoted = self.data.find(self.dialect.quote.encode(), chunk.start, chunk.end) >= 0
        last_line = self.data[max(chunk.start, self.data.rfind(b"\n", 0, chunk.end - 1)) : chunk.end]
        if quoted and last_line.count(self.dialect.quote.encode()) % 2:
            return None
        try:
            table = csv.read_csv(
                pa.BufferReader(pa.py_buffer(self.data).slice(chunk.start, size)),
                csv.ReadOptions(
                    use_threads=False, block_size=size + 1, column_names=list(map(str, range(self.width)))
                ),
                csv.ParseOptions(
                    delimiter=self.dialect.separator,
                    quote_char=quoted and self.dialect.quote,
                    escape_char=self.dialect.escape or False,
                    ignore_empty_lines=False,
                ),
                csv.ConvertOptions(
                    check_utf8=False,
                    column_types=types,
                    include_columns=list(types),
                    null_values=["", *self.markers],
                    decimal_point=self.decimal,
                ),
            )
        except pa.ArrowInvalid:
            return None
        return table if len(table) == chunk.lines else None
