"""What a zipped workbook would take in memory, measured before it is opened.

The workbook library fills the rectangle out to the farthest cell, and copies each shared or repeated text.
"""

import io
import re
import zipfile
from collections.abc import Iterator
from xml.etree import ElementTree

from regression_core import limits
from regression_core.errors import InputError
from regression_core.reading.file import check_cells, check_unpacked

_CHUNK_BYTES = 2**22
_SMALL_RECTANGLE = 5_000_000
_LEAST_FILLED = 0.02
_XLSX_CELL = re.compile(rb"""<(?:\w+:)?c\s[^>]*?\br=["']([A-Za-z]+)([0-9]+)["'][^>]*(?<!/)>(?!</)""")
_XLSX_UNPLACED_CELL = re.compile(rb"<(?:\w+:)?c(?:>|\s(?![^>]*\br=))")
_XLSX_TAG = re.compile(rb"""<(?:\w+:)?(row|c)(?=[\s>/])(?:[^>]*?\br=["']([0-9]+))?""")
_XLSX_SHARED = re.compile(rb"""t=["']s["'][^>]*>\s*<(?:\w+:)?v>([0-9]{1,9})<""")
# A formula whose stored value is an empty text is typed as text, and has been computed.
_XLSX_UNCOMPUTED = re.compile(
    rb"""<c(?![^>]*t="str")[^>]* r="[A-Z]+(\d+)"[^>]*><f[^>]*(?:/>|>[^<]*</f>)(?:<v\s*/>|<v></v>)?</c>"""
)
_XLSX_HIDDEN_ROW = re.compile(rb'''<(?:\w+:)?row\s(?=[^>]*hidden="(?:1|true)")[^>]*?\br="([0-9]+)"''')
_ODS_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)(?=[\s>/])([^>]*)>")
_ODS_REPEAT = re.compile(rb"""number-(?:rows|columns)-repeated\s*=\s*["']\+?([0-9]{1,18})""")
_ODS_SPACES = re.compile(rb"""text:c\s*=\s*["']\+?([0-9]{1,18})""")


def open_archive(data: bytes) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(data))
    check_unpacked(sum(part.file_size for part in archive.infolist()))
    return archive


def check_rectangle(rows: int, columns: int, written: int) -> None:
    if rows * columns > max(_SMALL_RECTANGLE, written / _LEAST_FILLED):
        raise InputError("reading.stray_cell", row=rows, column=columns)
    check_cells(rows, columns)


def _chunks(archive: zipfile.ZipFile, part: str, boundary: bytes) -> Iterator[bytes]:
    """The part in pieces that end after `boundary`. It is a broken file if larger than it declares."""
    rest = b""
    with archive.open(part) as file:
        while chunk := file.read(_CHUNK_BYTES):
            whole, found, tail = chunk.rpartition(boundary)
            if found:
                yield rest + whole + found
                rest = b""
            rest += tail
            if len(rest) > 16 * _CHUNK_BYTES:
                check_unpacked(limits.MAX_FILE_BYTES + 1)
    yield rest


def shared_text_lengths(archive: zipfile.ZipFile) -> list[int]:
    parts = [part for part in archive.namelist() if part.lower() == "xl/sharedstrings.xml"]
    texts = (
        re.split(rb"</(?:\w+:)?si>|<si/>", chunk)[:-1]
        for part in parts
        for chunk in _chunks(archive, part, b"si>")
    )
    return [len(text) for chunk in texts for text in chunk]


def check_xlsx_sheet(archive: zipfile.ZipFile, sheet: str, shared: list[int]) -> tuple[list[int], set[int]]:
    """Also gives the numbers of the hidden rows, and of those with a formula that has no stored value."""
    rows = columns = written = text = row = column = 0
    hidden, uncomputed = list[int](), set[int]()
    long_texts = max(shared, default=0) > 1000
    for chunk in _chunks(archive, _sheet_part(archive, sheet), b"c>"):
        if cells := _XLSX_CELL.findall(chunk):
            letters, numbers = map(set, zip(*cells, strict=True))
            rows = max(rows, *map(int, numbers))
            columns = max(columns, *map(_column_number, letters))
            written += len(cells)
        if _XLSX_UNPLACED_CELL.search(chunk):
            for tag, number in _XLSX_TAG.findall(chunk):
                row, column = (int(number or row + 1), 0) if tag == b"row" else (row, column + 1)
                rows, columns, written = max(rows, row), max(columns, column), written + (tag == b"c")
        if long_texts:
            text += sum(shared[at] for at in map(int, _XLSX_SHARED.findall(chunk)) if at < len(shared))
            check_unpacked(text)
        check_cells(written, 1)
        if b"f>" in chunk:
            uncomputed.update(map(int, _XLSX_UNCOMPUTED.findall(chunk)))
        if b"hidden=" in chunk:
            hidden += map(int, _XLSX_HIDDEN_ROW.findall(chunk))
    check_rectangle(rows, columns, written)
    return hidden, uncomputed


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters.upper()[:8])))


def _sheet_part(archive: zipfile.ZipFile, sheet: str) -> str:
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    entry = {node.get("name"): node for node in sheets}[sheet]
    link = {key.rpartition("}")[2]: value for key, value in entry.items()}["id"]
    target = {node.get("Id"): node.get("Target", "") for node in links}[link].lstrip("/")
    part = target if target.startswith("xl/") else f"xl/{target}"
    return {name.lower(): name for name in archive.namelist()}[part.lower()]


def check_ods(archive: zipfile.ZipFile) -> None:
    """All sheets together, since the library loads them all at once."""
    rows = columns = written = row = column = row_repeat = text = earlier_cells = 0
    for chunk in _chunks(archive, "content.xml", b"table-row>"):
        pieces = _ODS_TAG.split(chunk)
        for tag, attributes, content in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
            repeat = int(found[1]) if (found := _ODS_REPEAT.search(attributes)) else 1
            if tag == b"table":
                check_rectangle(rows, columns, written)
                earlier_cells += rows * columns
                rows = columns = written = row = 0
            elif tag == b"table-row":
                row, column, row_repeat = row + repeat, 0, repeat
            else:
                column += repeat
                if b"value" in attributes or b"formula" in attributes:
                    rows, columns, written = row, max(columns, column), written + repeat * row_repeat
                    if b"string" in attributes:
                        size = len(content) + (len(attributes) if b"string-value" in attributes else 0)
                        text += (size + sum(map(int, _ODS_SPACES.findall(content)))) * repeat * row_repeat
    check_rectangle(rows, columns, written)
    check_cells(earlier_cells + rows * columns, 1)
    # As much as the same cells would take written out, which is the limit on any workbook.
    check_unpacked(max(text, 32 * (earlier_cells + rows * columns)))
