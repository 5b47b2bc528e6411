"""Where the table starts and which row names its columns, found from the first rows."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise, zip_longest

import numpy as np

from regression_core.errors import InputError
from regression_core.reading.cells import (
    VALUES,
    CellKind,
    filled,
    is_comment,
    is_rule,
    kind_of,
    rough_number,
)

SAMPLE_ROWS = 200
_COLUMNS_EXAMINED = 60
_EMPTY = (CellKind.BLANK, CellKind.MARKER)
_UNIT = re.compile(
    r"[(\[（【].*[)\]）】]|units?|单位.*|[-%‰°$€£¥/]|°.|deg ?[cf]?|[kmcµμn]?(?:[gmlsjwv]|pa|hz|mol|wh)[23²³]?"
    r"|[^\s/]{1,6}/[^\s/]{1,6}|h|hrs?|min|sec|days?|years?|yrs?|ppm|ppb|usd|eur|lbs?|ft|in|mph|bar|hpa|rpm|pcs"
    r"|[万亿千]?(?:元|人|吨|个|米|克|户|件|平方米|平米|公里|美元)|年|岁|天|℃|㎡",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Row:
    number: int  # the line or sheet row, from 1
    cells: list[str]


@dataclass(frozen=True)
class Layout:
    header: list[str]  # a name for each column, blank where it has none
    header_row: int
    start: int  # the number of the first row that may hold data
    above: list[Row]  # titles and units, set aside
    value_columns: list[int]  # of those examined, the columns of numbers or dates
    doubt: str = ""  # the guess to state
    other_header_row: int = 0  # and its alternative


class _Sample:
    """The written rows, each cell's kind, and the kind of each column of values."""

    def __init__(self, rows: list[Row]) -> None:
        self.rows = rows
        used = sorted({at for row in rows for at, cell in enumerate(row.cells[:2000]) if cell})
        self.examined = used[:_COLUMNS_EXAMINED]
        self.kinds = [
            {at: kind_of(row.cells[at]) if at < len(row.cells) else CellKind.BLANK for at in self.examined}
            for row in rows
        ]
        self.sizes = [sum(kind is not CellKind.BLANK for kind in kinds.values()) for kinds in self.kinds]
        # Weighing rows by their size keeps a long preamble from passing as the table.
        self.size = int(np.median(np.repeat(self.sizes, np.square(self.sizes)))) if any(self.sizes) else 1
        self.full = [at for at, size in enumerate(self.sizes) if 2 * size > self.size]
        plain = [at for at in self.full if not is_comment(rows[at].cells)] or self.full
        valued = [at for at in plain[1:] or plain if any(kind in VALUES for kind in self.kinds[at].values())]
        self.typical = valued[len(valued) // 3 :] or plain
        self.columns: dict[int, set[CellKind]] = {}
        for column in self.examined:
            tally = Counter(self.kinds[at][column] for at in self.typical)
            if sum(tally[kind] for kind in VALUES) > tally[CellKind.WORD]:
                self.columns[column] = {
                    kind for kind in VALUES if 4 * tally[kind] >= max(map(tally.__getitem__, VALUES))
                }
                if CellKind.MEASURE in self.columns[column]:
                    self.columns[column].add(CellKind.NUMBER)
        wordy = (at for at in plain if all(self.kinds[at][one] is CellKind.WORD for one in self.columns))
        self.first_words = next((at for at in wordy if self.sizes[at] >= self.size), len(rows))

    def tally(self, at: int) -> tuple[int, int]:
        """Of the row's cells in columns of values, how many fit their column and how many are words."""
        kinds = self.kinds[at]
        fitting = sum(kinds[column] in usual for column, usual in self.columns.items())
        others = [kinds[column] for column in self.columns if kinds[column] not in _EMPTY]
        # Names can look like 900 nm, but beside numbers or under a row of words, <5 or 3 lb is a value.
        if {*others} <= {CellKind.NUMBER, CellKind.MEASURE} and (fitting or at > self.first_words):
            return len(others), 0
        return fitting, len(others) - fitting

    def is_data(self, at: int) -> bool:
        fitting, words = self.tally(at)
        return fitting > words and not is_comment(self.rows[at].cells)

    def is_names(self, at: int) -> bool:
        fitting, words = self.tally(at)
        return words >= max(fitting, 1) and not is_rule(self.rows[at].cells)

    def numbers(self, at: int) -> dict[int, float]:
        cells, kinds = self.rows[at].cells, self.kinds[at]
        read = {
            c: rough_number(cells[c]) for c in self.columns if kinds[c] in (CellKind.NUMBER, CellKind.MEASURE)
        }
        return {column: number for column, number in read.items() if number is not None}


def find_layout(rows: list[Row], header_row: int | None) -> Layout:
    if header_row is not None and header_row < 0:
        raise InputError("reading.no_such_row", row=str(header_row))
    rows = [row for row in rows if any(map(str.strip, row.cells))]
    if not rows:
        raise InputError("reading.empty")
    skipped = [row for row in rows if row.number < (header_row or 0)]
    rows = rows[len(skipped) :]
    if header_row and not (rows and rows[0].number == header_row):
        raise InputError("reading.no_such_row", row=str(header_row))
    sample = _Sample(rows)
    first = _first_data(sample)
    doubt, other = "", 0
    if header_row is None:
        top, doubt, other = _find_header(sample, first)
    else:
        top = 0 if header_row else None
    width = Counter(len(rows[at].cells) for at in sample.typical or [0]).most_common(1)[0][0]
    if top is None:
        first = first if sample.columns else min(sample.full, default=0)
        while first and sample.is_data(first - 1) and not sample.tally(first - 1)[1]:
            first -= 1
        return Layout([""] * width, 0, rows[first].number, rows[:first], list(sample.columns), doubt, other)

    header, last, above = rows[top].cells, top, skipped + rows[:top]
    widths = [len(row.cells) for row in rows[top + 1 :]]
    if len(header) < width and 4 * widths.count(len(header)) > len(widths):
        width = len(header)  # the longer rows are the faulty ones
    if _second_header_row(sample, top):
        last = top + 1
        if _spans_columns(header, rows[last].cells) and not _is_units(rows[last].cells):
            header, doubt, other = _joined(header, rows[last].cells), "two_rows", rows[last].number
        else:
            above.append(rows[last])
            if _second_header_row(sample, last):  # Survey tools write a question and an ID under each name.
                last += 1
                above.append(rows[last])
            if not _is_units(rows[last].cells):
                doubt, other = "row_under", rows[last].number
    header, shifted = _aligned(
        header, [row.cells for row in rows[last + 1 :] if len(row.cells) == width], width
    )
    doubt = doubt or ("row_names" if shifted else "")
    return Layout(header, rows[top].number, rows[last].number + 1, above, list(sample.columns), doubt, other)


def _first_data(sample: _Sample) -> int:
    """The first full row of values, after any preamble of settings such as `Date:, 2021-03-04`."""
    data = [at for at in sample.full if sample.is_data(at)]
    if not data:
        return len(sample.rows) - 1
    for names in (at for at in sample.full if at > data[0] and sample.is_names(at)):
        before = [at for at in data if at < names]
        if len(before) == len(data) or not all(_is_setting(sample, at, names) for at in before):
            break
        data = data[len(before) :]
    return data[0]


def _is_setting(sample: _Sample, at: int, names: int) -> bool:
    label = filled(sample.rows[at].cells)[0]
    return kind_of(label) is CellKind.WORD and (
        label.endswith((":", "：", "="))
        or sample.sizes[at] < sample.sizes[names]
        or sample.examined[0] in sample.columns
    )


def _find_header(sample: _Sample, first: int) -> tuple[int | None, str, int]:
    """The header's place in the sample, the doubt about it, and the other choice of header row."""
    rows = sample.rows
    if not sample.columns:
        return next((at for at in sample.full if not is_comment(rows[at].cells)), 0), "", 0
    candidates = [at for at in range(first + 1) if sample.is_names(at)]
    # A header may leave columns unnamed, but a lone cell above several columns is a title.
    wide = [at for at in candidates if at in sample.full or 2 * sample.tally(at)[1] > len(sample.columns)]
    commented = [at for at in wide if sample.sizes[at] - sample.size in (0, 1)]
    candidates = [at for at in wide if not is_comment(rows[at].cells)] or commented
    if (not candidates or sample.sizes[candidates[-1]] < sample.size - 1) and _numbers_are_names(
        sample, first
    ):
        return first, "numbers", 0
    if not candidates:
        return None, "none", rows[first].number
    top = candidates[-1]
    for _ in range(2):
        if not top or rows[top - 1].number != rows[top].number - 1 or not _belongs_above(sample, top):
            break
        top -= 1
        if not (_is_units(rows[top].cells) or sample.sizes[top - 1] == sample.sizes[top] == sample.size):
            break
    return top, "", 0


def _belongs_above(sample: _Sample, lower: int) -> bool:
    """Whether the row over these names is part of the header, and not a title."""
    upper, names = sample.rows[lower - 1].cells, sample.rows[lower].cells
    size = sample.sizes[lower - 1]
    if is_comment(upper) or size < min(2, sample.size):
        return False
    if _spans_columns(upper, names):
        return True
    # A title with commas in it can have as many cells as a narrow table, but they start with a space.
    prose = any(cell.startswith(" ") for cell in upper) and not any(cell.startswith(" ") for cell in names)
    as_wide = len(upper) == len(names) and size >= max(sample.sizes[lower], sample.size - 1)
    complete = as_wide and sample.is_names(lower - 1) and not prose
    return complete and size > 1 and not filled(upper)[0].endswith((":", "："))


def _second_header_row(sample: _Sample, top: int) -> bool:
    below = top + 1
    if below + 1 >= len(sample.rows) or sample.rows[below].number != sample.rows[top].number + 1:
        return False
    cells = sample.rows[below].cells
    if sample.columns and set(filled(cells)) == {"-"}:
        return True  # how a row of units says that there are none
    if is_comment(cells) or not sample.is_names(below) or sample.tally(below)[0]:
        return False
    # The same word in every column of values, such as "refused", is a row of data.
    words = {cells[column].strip() for column in sample.columns if column < len(cells)}
    return _is_units(cells) or len(words - {""}) > 1


def _is_units(cells: list[str]) -> bool:
    written = filled(cells[:_COLUMNS_EXAMINED])
    return 2 * sum(bool(_UNIT.fullmatch(cell)) for cell in written) > len(written)


def _spans_columns(upper: list[str], lower: list[str]) -> bool:
    """Whether the upper row names groups of columns, without which the lower names repeat or lack."""
    pairs = [(a.strip(), b.strip()) for a, b in zip_longest(upper, lower, fillvalue="")]
    groups, names = filled(upper), filled(lower)
    gaps = any(b and not a for a, b in pairs[1:]) or len(set(groups)) < len(groups)
    needed = len(set(names)) < len(names) or any(a and not b for a, b in pairs)
    return gaps and needed and any(a for a, _ in pairs[1:])


def _joined(upper: list[str], lower: list[str]) -> list[str]:
    names, group = [], ""
    for above, below in zip_longest(map(str.strip, upper), map(str.strip, lower), fillvalue=""):
        group = above or (group if below else "")
        names.append(below if group == below else f"{group} {below}".strip())
        group = group if below else ""
    return names


def _numbers_are_names(sample: _Sample, first: int) -> bool:
    """Years or wavelengths: in order across the row, and unlike the rows below."""
    numbers = sample.numbers(first)
    below = [sample.numbers(at) for at in sample.full if at > first and sample.is_data(at)][:30]
    if not below or not numbers:
        return False
    unlike = 0
    for column, number in numbers.items():
        others = [row[column] for row in below if column in row] or [number]
        spread = max(others) - min(others)
        outside = not min(others) - spread <= number <= max(others) + spread
        unlike += outside or (number.is_integer() and not any(other.is_integer() for other in others))
    apart = 2 * unlike > len(numbers)
    labelled = sample.tally(first)[1] > 0 or any(
        sample.kinds[first][column] is CellKind.BLANK for column in list(sample.columns)[:1]
    )
    series = _is_series(list(numbers.values()))
    usual = 2 * sum(_is_series(list(row.values())) for row in below) >= len(below)
    if series:
        several_years = len(numbers) > 2 and _are_years(list(numbers.values()))
        counts_up = list(numbers.values()) == list(range(len(numbers)))
        return (
            labelled
            or (apart and len(below) > 2)
            or (not usual and (counts_up or apart or len(numbers) > 3 or several_years))
        )
    return sample.tally(first)[1] > 0 and apart


def _is_series(numbers: list[float]) -> bool:
    steps = [later - earlier for earlier, later in pairwise(numbers)]
    if not steps or not (min(steps) > 0 or max(steps) < 0):
        return False
    even = len(steps) > 1 and max(steps) - min(steps) < 0.01 * abs(steps[0])
    return _are_years(numbers) or even or len(steps) > 6


def _are_years(numbers: list[float]) -> bool:
    return all(number.is_integer() and 1800 <= number <= 2100 for number in numbers)


def _aligned(header: list[str], rows: list[list[str]], width: int) -> tuple[list[str], bool]:
    """The header at the rows' width, and whether it moved right over a column of row names."""
    if len(header) == width + 1 and header[0].strip() in ("#", "%", "Data:"):
        header = header[1:]
    while len(header) > width and not header[-1].strip():
        header = header[:-1]
    row_names = (
        len(header) == width - 1
        and any(cells[-1].strip() for cells in rows)
        and len({cells[0] for cells in rows}) == len(rows)
    )
    return ["", *header] if row_names else header + [""] * (width - len(header)), row_names
