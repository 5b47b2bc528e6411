"""What one cell looks like. This serves the few rows that the layout is found from."""

import re
import unicodedata
from enum import Enum, auto

from regression_core.reading.dates import DATES, TIME
from regression_core.reading.numbers import INFINITY, NUMBER, OTHER_MARK, digits_pattern

# Missing in any column.
MARKERS = frozenset({
    "NA", "N/A", "n/a", "N.A.", "n.a.", "NaN", "nan", "NAN", "<NA>", "NaT", "NULL", "null", r"\N", "?", "？",
    "-", "--", "---", "–", "—", "——", "－", ".", "..", "...", "…", "……", "#N/A", "#DIV/0!", "#VALUE!",
    "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!", "#NV", "#WERT!", "缺失",
})  # fmt: skip
# Missing among numbers and dates, in any case. Among words they are levels.
MARKERS_AMONG_NUMBERS = frozenset(marker.lower() for marker in MARKERS) | {
    "none", "nil", "missing", "unknown", "nd", "n.d.", "n/d", "k.a.", "-nan", "*", "**", ":", "/", "\\",
    "(x)", "(na)", "无", "暂无", "未知", "暂无数据", "无数据", "空",
}  # fmt: skip

_BARE = re.compile(r"[-+]?[0-9]+(?:[.,][0-9]+)?")
_NUMBER = re.compile(NUMBER)
_INFINITY = re.compile(INFINITY)
_DIGITS = {mark: re.compile(digits_pattern(mark)) for mark in ".,"}
_DATE = re.compile(re.sub(r"\?P<\w+>", "?:", "|".join((*DATES, TIME))))
_RULE = re.compile(r"[-=_:+─ ]+")
_COMMENT = re.compile(r"(?:#|//|%)(?:\s|$|[#%])|#[^\W\d]\S* ")


class CellKind(Enum):
    BLANK = auto()
    MARKER = auto()
    WORD = auto()
    NUMBER = auto()
    MEASURE = auto()  # a number with a unit in letters, or with a sign such as <
    DATE = auto()


VALUES = (CellKind.NUMBER, CellKind.MEASURE, CellKind.DATE)


def is_marker_among_numbers(text: str) -> bool:
    return text.lower() in MARKERS_AMONG_NUMBERS


def is_comment(cells: list[str]) -> bool:
    return bool(cells and _COMMENT.match(cells[0].lstrip()))


def is_rule(cells: list[str]) -> bool:
    """A line drawn across the table."""
    return bool(_RULE.fullmatch("".join(cells).strip())) and any(len(cell.strip()) > 2 for cell in cells)


def _plain(cell: str) -> str:
    return unicodedata.normalize("NFKC", cell).replace("−", "-").replace("–", "-").replace("’", "'").strip()


def kind_of(cell: str) -> CellKind:
    text = cell.strip()
    if not text:
        return CellKind.BLANK
    if _BARE.fullmatch(text):
        return CellKind.NUMBER
    if is_marker_among_numbers(text):
        return CellKind.MARKER
    text = _plain(text)
    if _DATE.match(text.lower()):
        return CellKind.DATE
    parts = _NUMBER.match(text)
    if parts and any(pattern.match(parts["digits"]) for pattern in _DIGITS.values()):
        is_marked = any(map(str.isalpha, parts["unit"])) or parts["bound"] or parts["plus"]
        return CellKind.MEASURE if is_marked else CellKind.NUMBER
    return CellKind.NUMBER if _INFINITY.match(text) else CellKind.WORD


def rough_number(cell: str) -> float | None:
    """The cell's number, well enough to compare rows before the file's decimal mark is known."""
    parts = _NUMBER.match(_plain(cell))
    for mark, pattern in _DIGITS.items():
        if parts and pattern.match(parts["digits"]):
            size = float(re.sub(f"[ '{OTHER_MARK[mark]}]", "", parts["digits"]).replace(",", "."))
            return -size if "-" in parts["before"] + parts["sign"] else size
    return None


def filled(cells: list[str]) -> list[str]:
    return list(filter(None, map(str.strip, cells)))
