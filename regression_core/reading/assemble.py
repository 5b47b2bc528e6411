"""The rows of a file that are data: surveyed, so that a recipe can be settled, and then read by a recipe."""

from collections.abc import Collection
from copy import copy
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api.internals import create_dataframe_from_blocks

from regression_core.errors import InputError
from regression_core.reading.body import Body
from regression_core.reading.codes import tag_codes
from regression_core.reading.frames import recipe_of_column, typed_values
from regression_core.reading.names import distinct_names, tidy_name
from regression_core.reading.numbers import matches
from regression_core.reading.options import ReadOptions
from regression_core.reading.recipe import Recipe
from regression_core.reading.replay import Replayed, missing_numbers, replay
from regression_core.reading.rows import select_rows
from regression_core.reading.settle import Evidence, Span, Survey, needs_cells
from regression_core.reading.tally import Tally


class Grid:
    """It edits the body's numbers in place, so that a large table is never held twice. Read it only once."""

    def __init__(self, body: Body, options: ReadOptions) -> None:
        self.body, self.options, self.selection = body, options, select_rows(body, options.keep_rows)
        keep = self.selection.keep
        self.values: dict[str, Any] = {}  # by name, once they have been read
        if not keep.any():
            raise InputError("reading.no_rows")
        self._numbers, self._tallies = _compacted(body.numbers, keep), dict[int, Tally]()
        spans = zip(*(end.reduce(self._numbers, axis=1).tolist() for end in (np.fmin, np.fmax)), strict=True)
        odd = {at for at, rows in body.odd.items() if keep[rows].any()}
        # These columns, by their place in the file, hold nothing but bare numbers and blanks.
        self._spans = {at: span for at, span in zip(body.number_columns, spans, strict=True) if at not in odd}
        places = _written_columns(body, keep, {at for at, (low, _) in self._spans.items() if np.isnan(low)})
        self.places = dict(zip(distinct_names(body.layout.header[at] for at in places), places, strict=True))

    def survey(self, as_text: Collection[str] = ()) -> Survey:
        """Columns named in `as_text` are tallied even if they hold only numbers."""
        options, spans, ready = self.options, self._spans, self.body.ready
        forced = {*as_text, *options.text_columns, *options.date_columns}
        columns: dict[str, Evidence | None] = {}
        for name, at in self.places.items():
            if name not in forced and at in ready:
                columns[name] = recipe_of_column(ready[at])
            else:
                is_plain = at in spans and name not in forced and not needs_cells(name, *spans[at])
                columns[name] = spans[at] if is_plain else None
        tallies = self._tally([name for name, seen in columns.items() if seen is None])
        return Survey(self.body.recipe, self.body.votes, columns | tallies)  # type: ignore[arg-type]

    def read(self, recipe: Recipe) -> tuple[pd.DataFrame, dict[str, Replayed]]:
        """The recipe's columns, with their codes still in them, and what was met in those read from text."""
        ready, places = self.body.ready, self.places
        plain = {
            name for name, column in recipe.columns.items() if column.is_plain and places[name] in self._spans
        }
        typed = {
            name: Replayed(copy(typed_values(ready[places[name]], column.zone)))
            for name, column in recipe.columns.items()
            if places[name] in ready
            and column.kind == recipe_of_column(ready[places[name]]).kind
            and not column.levels
        }
        tallies = self._tally([name for name in recipe.columns if name not in plain and name not in typed])
        met = typed | {name: replay(tally, recipe.columns[name], recipe) for name, tally in tallies.items()}
        arrays = {name: found.values for name, found in met.items()}
        marked = {name: values for found in met.values() for name, values in found.marked.items()}
        names = [one for name, column in recipe.columns.items() for one in (name, *column.mark_columns)]
        if len(set(names)) < len(names):
            raise InputError(
                "reading.name_taken", names=[name for name in recipe.mark_columns if name in places]
            )
        name_at = {places[name]: name for name in plain}
        numbers = _only_rows(self._numbers, [at in name_at for at in self.body.number_columns])
        in_order = [name_at[at] for at in self.body.number_columns if at in name_at]
        self.values = dict(zip(in_order, numbers, strict=True)) | arrays
        for values in [numbers, *(values for values in arrays.values() if values.dtype == np.float64)]:
            for number in missing_numbers(recipe):
                values[values == number] = np.nan
        return _frame(names, in_order, numbers, arrays | marked), met

    def spans(self, recipe: Recipe) -> dict[str, Span]:
        """The least and the greatest value of each column of numbers that has been read."""
        known = {} if recipe.missing else self._spans
        return {
            name: known[at]
            if column.is_plain and (at := self.places[name]) in known
            else (np.fmin.reduce(self.values[name]), np.fmax.reduce(self.values[name]))
            for name, column in recipe.columns.items()
            if column.kind == "number"
        }

    def tag_codes(self, recipe: Recipe) -> dict[str, int]:
        """Takes the codes out of the frame that `read` gave, and counts them in each column that has some."""
        counts = {
            name: tag_codes(self.values[name], column.codes)
            for name, column in recipe.columns.items()
            if column.codes
        }
        return {name: count for name, count in counts.items() if count}

    def cells(self) -> pd.DataFrame:
        """Every column, with each cell as the file has it."""
        cells = pd.DataFrame(self.body.cells(list(self.places.values())), copy=False)
        return cells[self.selection.keep].set_axis(list(self.places), axis=1).reset_index(drop=True)

    def _tally(self, names: list[str]) -> dict[str, Tally]:
        keep, new = (
            self.selection.keep,
            [self.places[name] for name in names if self.places[name] not in self._tallies],
        )
        for at, cells in self.body.texts(new).items():
            self._tallies[at] = Tally.of(cells if keep.all() else cells.filter(keep), self.options.missing)
        return {name: self._tallies[self.places[name]] for name in names}


def _compacted(numbers: np.ndarray, keep: np.ndarray) -> np.ndarray:
    """Closes up the rows that were set aside."""
    height = int(keep.sum())
    if not keep[:height].all():
        for values in numbers:
            values[:height] = values[keep]
    return numbers[:, :height]


def _only_rows(numbers: np.ndarray, chosen: list[bool]) -> np.ndarray:
    for target, source in enumerate(np.flatnonzero(chosen).tolist()):
        if target != source:
            numbers[target] = numbers[source]
    return numbers[: sum(chosen)]


def _written_columns(body: Body, keep: np.ndarray, without_numbers: set[int]) -> list[int]:
    """All but the columns that have neither a name nor a cell."""
    unnamed = {at for at, name in enumerate(body.layout.header) if not tidy_name(name)}
    texts = body.texts(sorted(unnamed.intersection(body.text_columns)))
    empty = {at for at, cells in texts.items() if not matches(cells.cast(pa.string()), r"\S")[keep].any()}
    empty |= unnamed & without_numbers
    places = [at for at in range(len(body.layout.header)) if at not in empty]
    if not places:
        raise InputError("reading.empty")
    return places


def _frame(names: list[str], plain: list[str], numbers: np.ndarray, others: dict[str, Any]) -> pd.DataFrame:
    """The frame is built around the arrays, since any other way copies them or pays for each column."""
    place = {name: at for at, name in enumerate(names)}
    pieces = [(numbers, np.array([place[name] for name in plain], np.intp))] if plain else []
    for name, values in others.items():
        pieces.append((values[None] if isinstance(values, np.ndarray) else values, np.array([place[name]])))
    return create_dataframe_from_blocks(pieces, pd.RangeIndex(numbers.shape[1]), pd.Index(names, dtype="str"))
