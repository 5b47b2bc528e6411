"""Sheets of xlsx, xls and ods workbooks."""

import datetime
import io
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from python_calamine import CalamineWorkbook, CellError, PasswordError, SheetTypeEnum, SheetVisibleEnum

from regression_core.errors import InputError
from regression_core.locales import Message
from regression_core.notices import Importance, Notice
from regression_core.reading import unpacking
from regression_core.reading.body import Body
from regression_core.reading.file import check_cells
from regression_core.reading.layout import SAMPLE_ROWS, Row, find_layout
from regression_core.reading.numbers import mark_votes
from regression_core.reading.options import ReadOptions
from regression_core.reading.recipe import Recipe

_SAMPLE_CELLS = 200_000


@contextmanager
def _as_input_error() -> Iterator[None]:
    try:
        yield
    except InputError, KeyboardInterrupt, SystemExit, MemoryError:
        raise
    except PasswordError as error:
        raise InputError("reading.password") from error
    except BaseException as error:  # A panic in the library's Rust is no Exception.
        raise InputError("reading.broken_workbook") from error


class Workbook:
    def __init__(self, data: bytes, file_format: str) -> None:
        self.format = file_format
        with _as_input_error():
            if file_format != "xls":
                self._archive = unpacking.open_archive(data)
                self._shared = unpacking.shared_text_lengths(self._archive)
            if file_format == "ods":
                unpacking.check_ods(self._archive)
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [sheet for sheet in self._book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        self.sheets = tuple(sheet.name for sheet in sheets)
        self.visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]

    def read(self, sheet: str, options: ReadOptions) -> Body:
        if sheet not in self.sheets:
            raise InputError("reading.no_such_sheet", sheet=sheet, sheets=self.sheets)
        grid, top, merges, hidden = self._grid(sheet)
        height, width = grid.shape
        first = max((options.header_row or 0) - 1 - top, 0)
        written = (at for at in range(first, height) if any(cell is not None for cell in grid[at]))
        sampled = [
            *range(min(first, height)),
            *islice(written, min(SAMPLE_ROWS, 5 + _SAMPLE_CELLS // (width + 1))),
        ]
        layout = find_layout([Row(top + at + 1, _texts(grid[at])) for at in sampled], options.header_row)
        start = layout.start - 1 - top
        for row, last_row, column in merges:
            if row >= start:
                grid[row : last_row + 1, column] = grid[row, column]
        grid = grid[start:]
        is_filled = pd.notna(grid).any(axis=1)
        hidden = [row for row in hidden if start < row - top <= height and is_filled[row - top - start - 1]]
        notice = Notice(
            Message("reading.hidden_rows", count=len(hidden), numbers=list(map(str, hidden))),
            Importance.WARNING,
        )

        kinds = np.asarray(np.frompyfunc(type, 1, 1)(grid))
        native = (kinds == float) | (kinds == int)  # noqa: E721
        other = ~native & (kinds != type(None))  # noqa: E721
        votes = mark_votes(pa.array(grid[kinds == str].tolist(), pa.string()))  # noqa: E721
        decimal = options.decimal or votes.winner(None)
        numbers = np.flatnonzero(native.sum(axis=0) >= other.sum(axis=0))
        matrix = np.ascontiguousarray(np.where(native, grid, np.nan)[:, numbers].T, dtype=np.float64)
        return Body(
            layout,
            Recipe(self.format, sheet, header_row=layout.header_row, decimal=decimal),
            matrix,
            numbers.tolist(),
            {int(at): np.flatnonzero(other[:, at]) for at in numbers[other.any(axis=0)[numbers]]},
            lambda columns: {
                at: pa.chunked_array([_texts(grid[:, at], decimal)], pa.string()) for at in columns
            },
            lambda columns: {at: np.frompyfunc(_native, 1, 1)(grid[:, at]) for at in columns},
            lambda rows: [_texts(grid[row], decimal) for row in rows],
            votes=votes,
            notices=(notice,) if hidden else (),
            sheets=self.sheets,
        )

    def _grid(self, name: str) -> tuple[np.ndarray, int, list[tuple[int, int, int]], list[int]]:
        """The written rectangle, the rows above it, downward merges (row, last row, column), hidden rows."""
        with _as_input_error():
            hidden, uncomputed = list[int](), set[int]()
            if self.format == "xlsx":
                hidden, uncomputed = unpacking.check_xlsx_sheet(self._archive, name, self._shared)
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=self.format != "ods")
            if sheet.start is None:
                raise InputError("reading.empty")
            check_cells(sheet.height, sheet.width)
            grid = np.array(sheet.to_python(preserve_errors=True, empty_as_none=True), dtype=object)
            ranges = sheet.merged_cell_ranges if self.format != "ods" else []
        top, left = sheet.start
        # A formula beside a number is data. One beside only a label is a total or a title, and can be blank.
        for row in uncomputed:
            if 0 < row - top <= len(grid) and any(type(cell) in (int, float) for cell in grid[row - top - 1]):
                raise InputError("reading.uncomputed_formulas", sheet=name)
        merges = [
            (row - top, last_row - top, column - left)
            for (row, column), (last_row, last_column) in ranges
            if column == last_column and 0 <= column - left < sheet.width and 0 <= row - top < sheet.height
        ]
        return grid, top, merges, hidden


def _native(cell: Any) -> Any:
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**53:
        return int(cell)
    return cell.value if isinstance(cell, CellError) else cell


def _texts(cells: np.ndarray, decimal: str = ".") -> list[str]:
    return [cell if isinstance(cell, str) else _text(_native(cell), decimal) for cell in cells]


def _text(cell: Any, decimal: str) -> str:
    if cell is None:
        return ""
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return repr(cell).replace(".", decimal)
    if isinstance(cell, datetime.date) and cell.year == 1900 and cell.month < 3:
        # A spreadsheet keeps 38:00 as a day and 14 hours into its calendar, which starts in 1900.
        cell = pd.Timestamp(cell) - pd.Timestamp("1899-12-31")
    if isinstance(cell, datetime.timedelta):
        minutes, seconds = divmod(round(cell.total_seconds(), 3), 60)
        as_time = f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}"
        return as_time if 0 <= minutes < 60_000 else _text(cell.total_seconds() / 3600, decimal)
    return str(cell)
