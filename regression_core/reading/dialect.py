"""How a text file marks its cells, and splitting lines accordingly."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import clevercsv
import numpy as np

from regression_core.errors import InputError
from regression_core.reading.cells import VALUES, is_comment, kind_of

SPACES = " "
ONE_COLUMN = "\x1f"  # a separator that no text holds
_SEPARATORS = ("\t", ";", ",", "|", "，", "；")
_SPELLED = {"\\t": "\t", "tab": "\t", "space": SPACES, "comma": ",", "semicolon": ";", "none": ONE_COLUMN}
_QUOTED = re.compile(r'"[^"]*"')
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*\s*', re.IGNORECASE)
_SAMPLE_LINES = 30
_SAMPLE_CHARACTERS = 4000


@dataclass(frozen=True)
class Dialect:
    separator: str
    quote: str = '"'
    escape: str | None = None
    space_before_quote: bool = False


def declared_separator(first_line: str) -> str | None:
    """Excel's `sep=;` line."""
    found = _DECLARED.fullmatch(first_line)
    return found[1] if found else None


def find_dialect(lines: list[str], separator: str | None) -> Dialect:
    separator = _SPELLED.get(separator.lower(), separator) if separator else declared_separator(lines[0])
    if separator and (len(separator) != 1 or separator in '"\r\n\0'):
        raise InputError("reading.bad_separator", separator=separator)
    # Separators inside quotes say nothing, and a quoted cell may run over several lines.
    bare = _QUOTED.sub("q", "".join(line[:_SAMPLE_CHARACTERS] for line in lines)).splitlines()
    bare = _table_lines(bare)
    candidates = [separator] if separator else _candidates(bare)
    sample = "\n".join(line.rstrip("\r\n") for line in _table_lines(lines)[-_SAMPLE_LINES:])
    sample = sample[:_SAMPLE_CHARACTERS].rsplit("\n", 1)[0] if len(sample) > _SAMPLE_CHARACTERS else sample
    found = clevercsv.Detector().detect(sample, delimiters=candidates) if sample else None
    separator = found.delimiter if found and found.delimiter in candidates else candidates[0]
    text = "".join(lines)
    # An apostrophe at the start of a name, or a backslash that ends a path, is only text.
    single = found and found.quotechar == "'" and '"' not in sample and sample.count("'") % 2 == 0
    escaped = re.search(rf'\\"[^{re.escape(separator)}\r\n"]', text) is not None
    spaced = separator != SPACES and f'{separator} "' in _QUOTED.sub('""', text)
    return Dialect(separator, "'" if single else '"', "\\" if escaped else None, spaced)


def _table_lines(lines: list[str]) -> list[str]:
    written = [line for line in lines if line.strip()]
    return [line for line in written if not is_comment([line])] or written


def _candidates(lines: list[str]) -> list[str]:
    """The separators that most lines hold. CleverCSV chooses among them."""
    numeric = [line for line in lines if re.search("[0-9]", line)] or lines
    # A long preamble must not outvote the table under it.
    groups = (lines, numeric[len(numeric) // 2 :])
    common = [
        mark
        for mark in _SEPARATORS
        if any(2 * sum(mark in line for line in group) > len(group) for group in groups)
    ]
    if "\t" in common and _has_spaced_numbers(lines):
        common.remove("\t")
    if "," in common:
        others = [mark for mark in common if mark != ","]
        if not _commas_are_in_numbers(lines, others):
            return common
        common = others
    return common or [SPACES if _splits_at_spaces(lines) else ONE_COLUMN]


def _has_spaced_numbers(lines: list[str]) -> bool:
    """Whether runs of spaces separate numbers between the tabs, which are then only more white space."""
    spaced = re.compile(r"(?:^|\t) *[-+]?[0-9.]+ {2,}[-+]?[0-9.?]+[ \t]")
    return 2 * sum(bool(spaced.search(line)) for line in lines) > len(lines)


def _commas_are_in_numbers(lines: list[str], others: list[str]) -> bool:
    if not others and ("," in lines[0] and len(lines[0].split()) == 1):
        return False
    splitter = "|".join(map(re.escape, others)) or r"\s+"
    rows = [re.split(splitter, line.strip()) for line in lines]
    if not others and len(rows[-1]) == 1:
        # One column, unless a header with a comma sits under a title.
        return all(kind_of(line) in VALUES for line in lines if "," in line)
    cells = [cell for row in rows[len(rows) // 2 :] for cell in row if "," in cell]
    return sum(kind_of(cell) in VALUES for cell in cells) > 0.8 * len(cells)


def _splits_at_spaces(lines: list[str]) -> bool:
    later = lines[len(lines) // 2 :]
    if 2 * sum(kind_of(line) in VALUES for line in later) > len(later) and len(lines[0].split()) == 1:
        return False
    rows = [line.split() for line in later]
    return 2 * sum(len(row) > 1 and any(kind_of(cell) in VALUES for cell in row[:50]) for row in rows) > len(
        rows
    ) and not all(kind_of(line) in VALUES and not line[-1].isdigit() for line in later)


def spaces_to_tabs(data: bytes, lines: list[str]) -> bytes:
    """Runs of spaces become one tab, except inside quotes, or inside the names of aligned columns."""
    lines = _table_lines(lines)

    def regularity(pattern: str) -> int:
        widths = Counter(len(re.split(pattern, _QUOTED.sub("q", line).strip())) for line in lines)
        return max((count for width, count in widths.items() if width > 1), default=0)

    if regularity(r"\s+") < len(lines) and len(cuts := _aligned_cuts(lines)) == len(lines[0].split()) > 1:
        return "\n".join(_cut(line, cuts) for line in data.decode().splitlines()).encode()
    aligned = regularity(r"\s{2,}|\t") > regularity(r"\s+")
    if aligned or b'"' in data:
        gap = rb"[ \t]{2,}" if aligned else rb"[ \t]+"
        data = re.sub(rb'("[^"\r\n]*")|' + gap, lambda found: found[1] or b"\t", data)
    else:
        data = data.replace(b" ", b"\t")
        while b"\t\t" in data:
            data = data.replace(b"\t\t", b"\t")
    for padded in (b"\n\t", b"\r\t", b"\t\n", b"\t\r"):
        data = data.replace(padded, padded.strip(b"\t"))
    return data.strip(b"\t")


def _aligned_cuts(lines: list[str]) -> list[int]:
    """Where fields start, in lines that are padded so that some positions are blank in every one."""
    width = min(max(map(len, lines)), _SAMPLE_CHARACTERS)
    written = (np.array([list(line.rstrip()[:width].ljust(width)) for line in lines]) != " ").any(axis=0)
    is_plain = not any("\t" in line or '"' in line for line in lines)
    return np.flatnonzero(np.diff(written, prepend=False) & written).tolist() if is_plain else []


def _cut(line: str, cuts: list[int]) -> str:
    # A later line may have a wider cell, which must not be cut in two.
    starts = [line.rfind(" ", 0, cut) + 1 if line[cut : cut + 1].strip() else cut for cut in cuts[1:]]
    return "\t".join(line[start:end].strip() for start, end in pairwise([0, *starts, None]))


def split_records(lines: list[str], dialect: Dialect) -> Iterator[tuple[int, list[str]]]:
    """Each record's first line, from 0, and its cells. A stray quote never swallows the lines after it."""
    style: dict[str, Any] = {
        "delimiter": dialect.separator,
        "quotechar": dialect.quote,
        "escapechar": dialect.escape,
        "skipinitialspace": dialect.space_before_quote,
    }
    start = 0
    while start < len(lines):
        first = start
        reader = csv.reader(map(lines.__getitem__, range(first, len(lines))), strict=True, **style)
        try:
            for cells in reader:
                yield start, cells
                start = first + reader.line_num
        except csv.Error:
            line = lines[start].rstrip("\r\n")
            paired = line.count(dialect.quote) % 2 == 0 and len(line) < csv.field_size_limit()
            yield start, next(csv.reader([line], **style)) if paired else line.split(dialect.separator)
            start += 1
