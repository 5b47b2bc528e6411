"""From the rows that are data to the typed frame, with the choices that hold for the whole file."""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api.internals import create_dataframe_from_blocks

from regression_core.errors import InputError
from regression_core.reading.body import Body
from regression_core.reading.codes import find_codes
from regression_core.reading.columns import LARGEST_EXACT, TextColumn, Typed
from regression_core.reading.dates import from_serials, parse_dates
from regression_core.reading.names import distinct_names, tidy_name
from regression_core.reading.numbers import MarkVotes, matches
from regression_core.reading.options import ReadOptions

_DATE_NAME = re.compile(r"(?<![A-Za-z])(?<!to.)(?i:date|datum|datetime)(?![a-z])|[a-z]Date|日期")


@dataclass(frozen=True)
class Assembled:
    frame: pd.DataFrame
    positions: list[int]  # each column's place in the file
    typed: dict[str, Typed]  # the columns that were read from text
    votes: MarkVotes
    decimal: str
    day_first: bool | None
    guessed_order: list[str]  # date columns that show nothing about their order
    codes: dict[str, tuple[float, ...]]
    code_count: int
    blanks: dict[str, int]  # before codes were taken out


def assemble(body: Body, keep: np.ndarray, options: ReadOptions) -> Assembled:
    if not keep.any():
        raise InputError("reading.no_rows")
    numbers = _compacted(body.numbers, keep)
    row_of = {at: row for row, at in enumerate(body.number_columns)}
    lowest, highest = np.fmin.reduce(numbers, axis=1), np.fmax.reduce(numbers, axis=1)
    odd = {at for at, rows in body.odd.items() if keep[rows].any()}
    positions = _written_columns(
        body, keep, {at for at, row in row_of.items() if np.isnan(lowest[row])} - odd
    )
    names = dict(zip(positions, distinct_names(body.layout.header[at] for at in positions), strict=True))

    forced = {*options.text_columns, *options.date_columns}
    long = np.flatnonzero((highest > LARGEST_EXACT) & np.isfinite(highest)).tolist() if body.rows else []
    odd |= {body.number_columns[row] for row in long}
    from_text = [
        at
        for at, name in names.items()
        if at in odd or name in forced or (at not in row_of and at not in body.ready)
    ]
    columns = {
        at: TextColumn(names[at], cells if keep.all() else cells.filter(keep), options)
        for at, cells in body.texts(from_text).items()
    }
    votes, decimal = body.votes, body.detected.decimal or "."
    if not votes.decisive and body.detected.format in ("text", "parquet"):
        votes = sum((column.votes for column in columns.values()), votes)
        decimal = options.decimal or votes.winner(body.detected.separator)
    orders, day_first, guessed = _date_orders(columns, options)
    typed = {names[at]: column.typed(decimal, orders.get(at, True)) for at, column in columns.items()}

    arrays = dict(body.ready) | {at: typed[names[at]].values for at in columns}
    compact, serial = (lowest >= 19000101) & (highest <= 21001231), (lowest > 20_000) & (highest < 60_000)
    for row in np.flatnonzero(compact | serial).tolist():
        at = body.number_columns[row]
        undecided = at not in arrays and names[at] not in options.number_columns
        if undecided and (moments := _dates_as_numbers(numbers[row], names[at], serial[row])) is not None:
            arrays[at], typed[names[at]] = (
                moments,
                Typed(moments, remark="serial_date" if serial[row] else "compact_date"),
            )
    plain = [at for at in positions if at not in arrays]
    chosen = np.zeros(len(numbers), dtype=bool)
    chosen[[row_of[at] for at in plain]] = True
    numbers = _without_rows(numbers, chosen)
    groups = [(plain, numbers, lowest[chosen], highest[chosen])]
    for at in positions:
        if at in arrays and arrays[at].dtype == np.float64:
            values = np.array(arrays.pop(at))[None]
            groups.append(([at], values, np.fmin.reduce(values, axis=1), np.fmax.reduce(values, axis=1)))

    blanks = {names[at]: int(pd.isna(arrays[at]).sum()) for at in positions if at in arrays}
    codes: dict[str, tuple[float, ...]] = {}
    code_count = 0
    for ats, values, low, high in groups:
        _take_out(values, options.missing, decimal)
        if body.markers or options.missing or ats is not plain:
            blanks |= zip((names[at] for at in ats), np.isnan(values).sum(axis=1).tolist(), strict=True)
        for row, found in ({} if options.keep_codes else find_codes(values, low, high)).items():
            coded = np.isin(values[row], found)
            values[row, coded] = np.nan
            codes[names[ats[row]]], code_count = tuple(found), code_count + int(coded.sum())
    frame = _frame(names, [(ats, values) for ats, values, _, _ in groups], arrays, int(keep.sum()))
    return Assembled(frame, positions, typed, votes, decimal, day_first, guessed, codes, code_count, blanks)


def _compacted(numbers: np.ndarray, keep: np.ndarray) -> np.ndarray:
    """Without the rows set aside. In place, so that a large table is never held twice."""
    height = int(keep.sum())
    if not keep[:height].all():
        for values in numbers:
            values[:height] = values[keep]
    return numbers[:, :height]


def _without_rows(numbers: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    for target, source in enumerate(np.flatnonzero(chosen).tolist()):
        if target != source:
            numbers[target] = numbers[source]
    return numbers[: chosen.sum()]


def _written_columns(body: Body, keep: np.ndarray, without_numbers: set[int]) -> list[int]:
    """All but the columns that have neither a name nor a cell."""
    unnamed = {at for at, name in enumerate(body.layout.header) if not tidy_name(name)}
    texts = body.texts(sorted(unnamed.intersection(body.text_columns)))
    empty = {at for at, cells in texts.items() if not matches(cells.cast(pa.string()), r"\S")[keep].any()}
    empty |= unnamed & without_numbers
    positions = [at for at in range(len(body.layout.header)) if at not in empty]
    if not positions:
        raise InputError("reading.empty")
    return positions


def _date_orders(
    columns: dict[int, TextColumn], options: ReadOptions
) -> tuple[dict[int, bool], bool | None, list[str]]:
    """Whether the day comes first: in each column, in the file, and the columns where that is a guess."""
    dates = {at: column.dates for at, column in columns.items() if column.dates and column.dates.has_order}
    if not dates or options.day_first is not None:
        return dict.fromkeys(dates, bool(options.day_first)), options.day_first, []
    evidence = sum(column.evidence for column in dates.values())
    monthly = all(column.monthly_if_month_first for column in dates.values())
    day_first = evidence > 0 if evidence else not monthly
    orders = {at: column.evidence > 0 if column.evidence else day_first for at, column in dates.items()}
    return orders, day_first, [columns[at].name for at, column in dates.items() if not column.evidence]


def _dates_as_numbers(values: np.ndarray, name: str, serial: bool) -> np.ndarray | None:
    """Dates written as 20210304 or as a spreadsheet's 44259, where that is unlikely to be chance."""
    if serial:
        return from_serials(values) if _DATE_NAME.search(name) else None
    stated = ~np.isnan(values)
    distinct, codes = np.unique(values[stated], return_inverse=True)
    if (distinct % 1).any() or not (_DATE_NAME.search(name) or len(np.unique(distinct // 100)) > 3):
        return None
    dates = parse_dates(pa.array(distinct.astype(np.int64)).cast(pa.string())).day_first
    moments = np.full(len(values), "NaT", dtype=dates.dtype)
    moments[stated] = dates[codes]
    return None if np.isnat(dates).any() else moments


def _take_out(values: np.ndarray, markers: tuple[str, ...], decimal: str) -> None:
    """A marker that is a number counts however it is written: -200, or -200,0."""
    for marker in markers:
        with suppress(ValueError):
            values[values == float(marker.replace("−", "-").replace(decimal, "."))] = np.nan


def _frame(
    names: dict[int, str], groups: list[tuple[list[int], np.ndarray]], arrays: dict[int, Any], height: int
) -> pd.DataFrame:
    """Built from blocks, since any other way copies the numbers or pays for each column."""
    place = {at: k for k, at in enumerate(names)}
    blocks = [(values, np.array([place[at] for at in ats], dtype=np.intp)) for ats, values in groups if ats]
    for at in arrays.keys() & place.keys():
        values = arrays[at]
        blocks.append(
            (np.array(values)[None] if isinstance(values, np.ndarray) else values, np.array([place[at]]))
        )
    return create_dataframe_from_blocks(
        blocks, pd.RangeIndex(height), pd.Index(list(names.values()), dtype="str")
    )
