"""The way in: a path, bytes or a binary file becomes a table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from regression_core.errors import InputError
from regression_core.locales import Message
from regression_core.progress import Progress, silent
from regression_core.reading.assemble import Assembled, assemble
from regression_core.reading.body import Body
from regression_core.reading.delimited import read_delimited
from regression_core.reading.file import File, file_name, find_format, read_bytes
from regression_core.reading.notices import describe, list_notices
from regression_core.reading.options import DETECT, ReadOptions
from regression_core.reading.parquet import read_parquet
from regression_core.reading.rows import Selection, select_rows
from regression_core.reading.table import Table
from regression_core.reading.workbook import Workbook


@dataclass(frozen=True)
class _Reading:
    body: Body
    selection: Selection
    result: Assembled


def load_table(
    file: File, options: ReadOptions = DETECT, *, name: str | None = None, progress: Progress = silent
) -> Table:
    """Read a file as a typed table that remembers how it was read, for `analyse`.

    Parameters
    ----------
    file : path, bytes or binary file
        Text, a workbook or Parquet. A string is a path, never an address or the cells themselves.
    options : ReadOptions, optional
    name : str, optional
        What reports call the table. By default it is the file's name.
    progress : callable, optional
        It is called with the step and the share of it that is done.

    Returns
    -------
    Table

    Examples
    --------
    >>> rc.load_table(b"a;b\\n0,5;3\\n1,25;7\\n").frame["a"].tolist()
    [0.5, 1.25]
    """
    return _table(_read(file, options, progress), file_name(file) if name is None else name, options)


def load_row_groups(
    path: Path, row_groups: Sequence[int], options: ReadOptions, columns: Sequence[str] | None
) -> Table:
    """A piece of a Parquet file of any size."""
    return _table(
        _typed(read_parquet(path, options, row_groups, columns), options, silent), path.name, options
    )


def _table(reading: _Reading, name: str, options: ReadOptions) -> Table:
    stages = reading.body, reading.selection, reading.result
    return Table(reading.result.frame, name, list_notices(*stages, options), describe(*stages))


def read_table(file: File, **options: Any) -> pd.DataFrame:
    """Read a file as a DataFrame of numbers, categories and dates.

    Parameters
    ----------
    file : path, bytes or binary file
    **options
        Any fields of `ReadOptions`.

    Returns
    -------
    DataFrame
        Its `attrs["notices"]` says in words what was decided.

    Examples
    --------
    >>> rc.read_table(b"area,price\\n50,$120\\n70,$165\\n")["price"].tolist()
    [120.0, 165.0]
    """
    table = load_table(file, ReadOptions(**options))
    table.frame.attrs["notices"] = [str(notice.message) for notice in table.notices]
    return table.frame


def load_cells(file: File, options: ReadOptions = DETECT) -> pd.DataFrame:
    """The rows and columns of `load_table`, with each cell as the file has it."""
    reading = _read(file, options, silent)
    cells = pd.DataFrame(reading.body.cells(reading.result.positions), copy=False)
    return cells[reading.selection.keep].set_axis(reading.result.frame.columns, axis=1).reset_index(drop=True)


def _read(file: File, options: ReadOptions, progress: Progress) -> _Reading:
    if options.decimal not in (None, ".", ","):
        raise InputError("reading.bad_decimal", mark=options.decimal)
    progress(Message("reading.progress_rows"), 0.0)
    data = read_bytes(file)
    file_format = find_format(data)
    if file_format == "parquet":
        return _typed(read_parquet(data, options), options, progress)
    if file_format != "text":
        return _read_workbook(Workbook(data, file_format), options, progress)
    reading = _typed(read_delimited(data, options, progress), options, progress)
    if reading.result.decimal != reading.body.detected.decimal:
        # The first rows did not show the decimal mark, and the later ones show the other.
        body = read_delimited(data, replace(options, decimal=reading.result.decimal), progress)
        return _typed(replace(body, votes=reading.result.votes), options, progress)
    return reading


def _typed(body: Body, options: ReadOptions, progress: Progress) -> _Reading:
    progress(Message("reading.progress_types"), 0.9)
    selection = select_rows(body, options.keep_rows)
    return _Reading(body, selection, assemble(body, selection.keep, options))


def _read_workbook(book: Workbook, options: ReadOptions, progress: Progress) -> _Reading:
    """Reads the sheet that was asked for, or the first with numbers to model, or the nearest to that."""
    if options.sheet is not None:
        return _typed(book.read(options.sheet, options), options, progress)
    best: tuple[tuple[bool, int], _Reading] | None = None
    failure = InputError("reading.empty")
    for sheet in book.visible or book.sheets:
        try:
            reading = _typed(book.read(sheet, options), options, progress)
        except InputError as error:
            # Past a limit, moving on would quietly model another sheet.
            if error.message.key not in ("reading.empty", "reading.no_rows", "reading.no_such_row"):
                raise
            failure = failure if error.message.key == "reading.empty" else error
            continue
        frame = reading.result.frame
        numeric = int((frame.count()[frame.dtypes == np.float64] > 0).sum())
        if len(frame) >= 5 and (numeric > 1 or (numeric and frame.shape[1] > 2 and len(frame) >= 20)):
            return reading
        merit = (numeric > 0, frame.size)
        if best is None or merit > best[0]:
            best = merit, reading
    if best is None:
        raise failure
    return best[1]
