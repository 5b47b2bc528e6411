"""Following a recipe: cells become values, and nothing is guessed."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from regression_core.reading.cells import MARKERS
from regression_core.reading.dates import from_numbers, parse_times
from regression_core.reading.levels import categorical, match_levels
from regression_core.reading.marks import read_numbers
from regression_core.reading.recipe import MARKED_ZERO, ColumnRecipe, Recipe
from regression_core.reading.tally import Tally


@dataclass
class Replayed:
    """One column's values, with what is worth telling about its cells. Counts are of rows."""

    values: Any = None
    marked: dict[str, np.ndarray] = field(default_factory=dict)  # the marks' own columns
    markers: dict[str, int] = field(default_factory=dict)
    unreadable: dict[str, int] = field(default_factory=dict)
    rare_signs: dict[str, int] = field(default_factory=dict)  # Their numbers are kept as they stand.
    strange_units: pd.Series | None = None  # by row, for the rows that have one. Their numbers are blank.
    respelt: list[str] = field(default_factory=list)  # a level, and a spelling that became it


def replay(tally: Tally, column: ColumnRecipe, recipe: Recipe) -> Replayed:
    if column.kind == "text":
        return _words(tally, column)
    found, decimal = Replayed(markers=_counted(tally, tally.markers)), column.decimal or recipe.decimal or "."
    if column.kind == "date":
        values = tally.dates.reading(column.day_first is not False, column.last_year, column.zone)
        if np.isnat(values).any():
            numbers = tally.numbers(decimal)
            bare = np.where(numbers.affix_of == 0, numbers.values, np.nan)
            values = np.where(np.isnat(values), from_numbers(bare), values)
    else:
        values = read_numbers(tally, column, decimal)[0]
        if column.clock:
            values = np.where(np.isnan(values), parse_times(tally.plain, column.clock), values)
    found.unreadable = _counted(tally, tally.stated[np.isnan(values)])
    if column.kind == "number":
        values = _sort_out_marks(found, values, tally, column, decimal)
    found.values = _by_row(tally, values)
    return found


def missing_numbers(recipe: Recipe) -> list[float]:
    """A user's marker that is a number counts however it is written: -200, or -200,0."""
    numbers = []
    for marker in recipe.missing:
        with suppress(ValueError):
            numbers.append(float(marker.replace("−", "-").replace(recipe.decimal or ".", ".")))
    return numbers


def _sort_out_marks(
    found: Replayed, values: np.ndarray, tally: Tally, column: ColumnRecipe, decimal: str
) -> np.ndarray:
    """Notes the marked cells in `found`, and gives the values that stay in the main column."""
    _, marks, mark_of, is_unit = read_numbers(tally, column, decimal)
    mark_of, texts = np.where(np.isnan(values), 0, mark_of), np.array(marks, object)
    is_rare, is_blank = mark_of > 0, np.zeros(len(values), bool)
    for mark in column.marks:
        has_it = texts[mark_of] == mark.text
        is_rare &= ~has_it
        if mark.stand_in is not None:
            is_blank |= has_it
        if mark.column:
            # Blanks in the other rows would make `dropna` throw those rows away.
            marked = np.where(has_it, np.where(values == 0, MARKED_ZERO, values), 0)
            found.marked[mark.column] = _by_row(tally, marked, 0.0)
    is_strange = is_rare & is_unit
    if column.is_version_1:
        is_strange |= is_rare & np.array([mark[:1] not in "*†([" for mark in marks])[mark_of]
    rows = np.bincount(mark_of, np.where(is_rare & ~is_strange, tally.counts[tally.stated], 0), len(marks))
    found.rare_signs = {mark: int(count) for mark, count in zip(marks, rows, strict=True) if count}
    if is_strange.any():
        places = pd.Series(_by_row(tally, np.where(is_strange, mark_of, np.nan))).dropna().astype(int)
        found.strange_units = places.map(marks.__getitem__)
    return np.where(is_blank | is_strange, np.nan, values)


def _words(tally: Tally, column: ColumnRecipe) -> Replayed:
    texts = tally.written if column.as_written else tally.trimmed
    is_level = tally.among(column.levels, texts)
    is_marker = tally.among({*MARKERS, *tally.missing}) & ~is_level
    present, found = tally.filled & ~is_marker, Replayed(markers=_counted(tally, is_marker))
    levels = texts.filter(present)
    if column.levels and not (is_level & tally.among(column.levels, tally.written))[present].all():
        written = tally.written.filter(present).to_pylist()
        levels = match_levels(written, column)
        pairs = zip(levels, written, strict=True)
        found.respelt = next(([level, text] for level, text in pairs if level != text.strip()), [])
    found.values = categorical(levels, present, tally.rows)
    return found


def _by_row(tally: Tally, of_stated: np.ndarray, blank: float = np.nan) -> np.ndarray:
    values = np.full(len(tally.written), "NaT" if of_stated.dtype.kind == "M" else blank, of_stated.dtype)
    values[tally.stated] = of_stated
    return values[tally.rows]


def _counted(tally: Tally, cells: np.ndarray) -> dict[str, int]:
    """The rows of each of these cells. Past the first few, the last stands for all the others."""
    places = np.flatnonzero(cells) if cells.dtype == bool else cells
    counted: dict[str, int] = {}
    for text, rows in zip(
        tally.trimmed.take(places[:50]).to_pylist(), np.split(places, range(1, 50)), strict=False
    ):
        counted[text[:40]] = counted.get(text[:40], 0) + int(tally.counts[rows].sum())
    return counted
