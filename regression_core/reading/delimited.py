"""CSV, TSV, space-separated text and pasted cells."""

import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import groupby, islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from regression_core import limits
from regression_core.errors import InputError
from regression_core.locales import Message
from regression_core.notices import Fix, Importance, Notice
from regression_core.progress import Progress
from regression_core.reading.body import Body
from regression_core.reading.cells import MARKERS, is_comment
from regression_core.reading.chunks import Chunk, ChunkParser, Parsed, cut_chunks, line_end
from regression_core.reading.dialect import (
    ONE_COLUMN,
    SPACES,
    declared_separator,
    find_dialect,
    spaces_to_tabs,
    split_records,
)
from regression_core.reading.encodings import UNICODE, as_utf8, detect_encoding, first_words, telling_lines
from regression_core.reading.file import check_cells
from regression_core.reading.layout import SAMPLE_ROWS, Layout, Row, find_layout
from regression_core.reading.numbers import mark_votes
from regression_core.reading.options import ReadOptions
from regression_core.reading.recipe import Recipe

_SAMPLE_BYTES = 2**18
_SAMPLE_CELLS = 20_000
_LONG_LINES_SAMPLED = 5
_LONGEST_LINE = 2**24
_MOST_COLUMNS = 1_000_000
_MARKUP = re.compile(rb'\s*(?:(<\?xml|<!doctype|<html|<table)|\[?\s*\{\s*"[^"]*"\s*:)', re.IGNORECASE)


def read_delimited(data: bytes, options: ReadOptions, encodings: tuple[str, ...], progress: Progress) -> Body:
    """`encodings` are the candidates, for a file whose encoding the options do not give."""
    data = data.removesuffix(b"\x1a") if data.endswith(b"\n\x1a") else data  # DOS programs end a file so.
    _check_separator_count(data)
    telling = b"" if options.encoding else telling_lines(data)
    encoding = (options.encoding or detect_encoding(telling or data[:4096], encodings)).lower()
    data = as_utf8(data, encoding)
    if markup := _MARKUP.match(data):
        raise InputError("reading.other_format", format="HTML/XML" if markup[1] else "JSON")
    lines = _first_lines(data, options.header_row)
    dialect = find_dialect(lines, options.separator)
    separator = dialect.separator
    declared = declared_separator(lines[0]) is not None
    if separator == SPACES or not separator.isascii():
        data = spaces_to_tabs(data, lines) if separator == SPACES else data.replace(separator.encode(), b"\t")
        dialect, lines = replace(dialect, separator="\t"), _first_lines(data, options.header_row)
    for number, line in enumerate(lines, 1):
        if line.count(dialect.separator) > _MOST_COLUMNS:
            raise InputError("reading.line_too_long", line=number)
    padding = dialect.separator.encode() + b" \r\n"
    if not data[-1000:].strip(padding):  # Spreadsheets can write a million empty rows.
        data = data[: line_end(data, len(data.rstrip(padding)))]
    rows = [Row(line + 1, cells) for line, cells in split_records(lines, dialect)]
    layout = find_layout(rows[declared:], options.header_row)
    width = len(layout.header)
    first_line = next((row.number - 1 for row in rows if row.number >= layout.start), len(lines))
    start = sum(len(line.encode()) for line in lines[:first_line])
    chunks = cut_chunks(data, start, width, dialect.quote)
    check_cells(sum(chunk.lines for chunk in chunks), width)

    sample = [row.cells for row in rows if row.number >= layout.start and not is_comment(row.cells)]
    sample = [cells for cells in sample if len(cells) == width][: max(3, _SAMPLE_CELLS // width)]
    votes = mark_votes(pa.array([cell for cells in sample for cell in cells][:_SAMPLE_CELLS], pa.string()))
    decimal = options.decimal or votes.winner(separator)
    markers = frozenset(MARKERS & {cell.strip() for cells in sample for cell in cells}) - {
        *options.keep_markers
    }
    numbers = _number_columns(sample, width, decimal, markers)
    # Markers that only text columns hold are theirs to report.
    markers &= {cells[at].strip() for cells in sample for at in numbers} if markers else markers
    written_separator = None if separator == ONE_COLUMN else separator
    recipe = Recipe("text", None, encoding, written_separator, layout.header_row, decimal)
    parser = ChunkParser(data, dialect, width, decimal, markers)
    body = _read_chunks(parser, chunks, numbers, layout, recipe, progress)
    return replace(
        body,
        votes=votes,
        notices=(
            *about_encoding(telling, encoding),
            *(
                _about_quotes(body, dialect.separator)
                if body.height < sum(chunk.lines for chunk in chunks)
                else ()
            ),
        ),
    )


def about_encoding(telling: bytes, encoding: str) -> Iterator[Notice]:
    """Any encoding but Unicode is a guess, so a few words are shown as read, with the other readings."""
    if telling and encoding not in UNICODE:
        (_, words), *others = first_words(telling, encoding).items()
        fixes = [
            Fix(Message("reading.fix_encoding", word=found[0][:8], encoding=name), {"encoding": name})
            for name, found in others
        ]
        message = Message(
            "reading.encoding_guessed", encoding=encoding, example=[f"“{word}”" for word in words]
        )
        yield Notice(message, Importance.CHOICE, fixes[0] if fixes else None, tuple(fixes[1:]))


def _about_quotes(body: Body, separator: str) -> Iterator[Notice]:
    """Two stray quotes make one cell of all the lines between them, which then look like the table's rows."""
    width = len(body.layout.header)
    for at, cells in body.texts(body.text_columns if width > 1 else []).items():
        for cell in cells.filter(pc.match_substring(cells, "\n")).to_pylist()[:1000]:
            first, *between, last = cell.replace("\r", "").split("\n")
            counts = [
                first.count(separator) + last.count(separator),
                *(line.count(separator) for line in between),
            ]
            if set(counts) == {width - 1} and (between or last.count(separator) == at):
                message = Message("reading.stray_quotes", count=len(counts), name=body.layout.header[at])
                yield Notice(message, Importance.WARNING)
                return


def _check_separator_count(data: bytes) -> None:
    """Refuses too many cells at once, where finding the encoding and the layout would take seconds."""
    if len(data) > limits.MAX_CELLS:
        separator = max(b",;\t|", key=data[:_SAMPLE_BYTES].count)
        pieces = np.array_split(np.frombuffer(data, np.uint8), len(data) // _SAMPLE_BYTES + 1)
        counts = [(np.count_nonzero(piece == 10), np.count_nonzero(piece == separator)) for piece in pieces]
        lines, separators = np.sum(counts, axis=0).tolist()
        check_cells(lines - 1, separators // max(lines, 1) + 1)


def _first_lines(data: bytes, header_row: int | None) -> list[str]:
    lines: list[str] = []
    start = written = long_lines = sampled = 0
    while start < len(data) and written < SAMPLE_ROWS and long_lines < _LONG_LINES_SAMPLED:
        end = line_end(data, start)
        if end - start > _LONGEST_LINE:
            raise InputError("reading.line_too_long", line=len(lines) + 1)
        lines.append(data[start:end].decode())
        if "\0" in lines[-1]:
            raise InputError("reading.nul", line=len(lines))
        if len(lines) >= (header_row or 0):
            sampled += end - start
            written += not lines[-1].isspace() or len(lines) > 100 * SAMPLE_ROWS
            long_lines += sampled > _SAMPLE_BYTES
        start = end
    if not any(map(str.strip, lines)):
        raise InputError("reading.empty")
    return lines


def _number_columns(sample: list[list[str]], width: int, decimal: str, markers: frozenset[str]) -> list[int]:
    """Columns that are nearly all bare numbers so far. A leading zero may mean a code, so needs the text."""
    bare = re.compile(
        rf" *(?:[-+]?(?:0|[1-9][0-9]*|(?=[{decimal}][0-9]))(?:[{decimal}][0-9]*)?(?:[eE][-+]?[0-9]+)?)? *"
    )
    padded = re.compile(" *0[0-9]")
    columns = []
    for at, cells in enumerate(zip(*sample, strict=True) if sample else [()] * width):
        others = [cell for cell in cells if not bare.fullmatch(cell) and cell.strip() not in markers]
        empty = not any(cells) or set(cells) <= markers | {""}
        if 20 * len(others) <= len(cells) and not any(map(padded.match, others)) and not (empty and markers):
            columns.append(at)
    return columns


def _parse_all(
    parser: ChunkParser, chunks: list[Chunk], numbers: list[int], texts: list[int]
) -> Iterator[Parsed]:
    """Parses the chunks in order, with only a few in memory at a time."""
    if len(chunks) < 3:
        yield from (parser.parse(chunk, numbers, texts) for chunk in chunks)
        return
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        jobs = (pool.submit(parser.parse, chunk, numbers, texts) for chunk in chunks)
        running = list(islice(jobs, 2 * pa.cpu_count()))
        while running:
            running.extend(islice(jobs, 1))
            yield running.pop(0).result()


def _read_chunks(
    parser: ChunkParser,
    chunks: list[Chunk],
    numbers: list[int],
    layout: Layout,
    recipe: Recipe,
    progress: Progress,
) -> Body:
    matrix = np.empty((len(numbers), sum(chunk.lines for chunk in chunks)))
    pieces: dict[int, list[pa.Array]] = {at: [] for at in sorted(set(range(parser.width)) - set(numbers))}
    odd: dict[int, list[np.ndarray]] = {}
    too_long: list[int] = []
    too_short: list[int] = []
    starts, markers = [0], parser.markers
    for parsed in _parse_all(parser, chunks, numbers, list(pieces)):
        first = starts[-1]
        starts.append(first + parsed.numbers.shape[1])
        matrix[:, first : starts[-1]] = parsed.numbers
        for at, piece in parsed.texts.items():
            pieces[at].append(piece)
        for at, odd_rows in parsed.odd.items():
            odd.setdefault(at, []).append(odd_rows + first)
        markers |= parsed.markers
        too_long += [first + row for row in parsed.too_long]
        too_short += [first + row for row in parsed.too_short]
        progress(Message("reading.progress_rows"), 0.9 * (len(starts) - 1) / len(chunks))

    def texts(columns: list[int]) -> dict[int, pa.ChunkedArray]:
        if unread := [at for at in columns if at not in pieces]:
            parts = [parsed.texts for parsed in _parse_all(parser, chunks, [], unread)]
            pieces.update({at: [part[at] for part in parts] for at in unread})
        return {at: pa.chunked_array(pieces[at], pa.string()) for at in columns}

    def rows(wanted: list[int]) -> list[list[str]]:
        found = []
        chunk_of = np.searchsorted(starts, wanted, side="right") - 1
        for k, pairs in groupby(zip(chunk_of, wanted, strict=True), key=lambda pair: pair[0]):
            lines, within = parser.lines(chunks[k]), [row - starts[k] for _, row in pairs]
            if len(lines) == starts[k + 1] - starts[k]:
                split = {line: parser.split([line])[0] for line in {lines[row] for row in within}}
                found += [split[lines[row]] for row in within]
            else:
                records = parser.split(lines)
                found += [records[row] for row in within]
        return found

    return Body(
        layout,
        recipe,
        matrix[:, : starts[-1]],
        numbers,
        {at: np.concatenate(parts) for at, parts in odd.items()},
        texts,
        lambda columns: {at: column.to_pandas() for at, column in texts(columns).items()},
        rows,
        markers=markers,
        too_long=too_long,
        too_short=too_short,
    )
