"""The way in: a path, bytes or a binary file becomes a table."""

from collections.abc import Callable
from dataclasses import replace
from itertools import compress
from operator import attrgetter
from typing import Any

import numpy as np
import pandas as pd

from regression_core.errors import InputError
from regression_core.locales import Message
from regression_core.progress import Progress, silent
from regression_core.reading.assemble import Grid
from regression_core.reading.codes import CODES, ends_of, find_codes
from regression_core.reading.encodings import candidates_for
from regression_core.reading.file import File, file_name, read_bytes
from regression_core.reading.formats import open_grid
from regression_core.reading.notices import about_cells, about_file, about_recipe
from regression_core.reading.options import DETECT, ReadOptions
from regression_core.reading.provenance import Provenance
from regression_core.reading.recipe import PLAIN, Recipe
from regression_core.reading.rows import row_text
from regression_core.reading.settle import Survey, matching_names, settle, settle_decimal
from regression_core.reading.table import Table

MOST_BYTES_ALWAYS_KEPT = 2**24

CodeJudge = Callable[[dict[str, np.ndarray]], dict[str, tuple[float, ...]]]


def load_table(
    file: File,
    options: ReadOptions = DETECT,
    *,
    name: str | None = None,
    language: str = "en",
    progress: Progress = silent,
    recipe: Recipe | None = None,
) -> Table:
    """Read a file as a typed table, with the recipe by which it was read.

    Parameters
    ----------
    file : path, bytes or binary file
        A string is a path, never an address or the cells themselves. It may be a folder of Parquet files.
    options : ReadOptions, optional
    name : str, optional
        What reports call the table. By default it is the file's name.
    language : {"en", "zh"}, default "en"
        In Chinese, text that is not Unicode is taken to be GB18030.
    progress : callable, optional
        It is called with the step and the share of it that is done.
    recipe : Recipe, optional
        That of an earlier reading of this very file. It is followed, and nothing is guessed again.

    Returns
    -------
    Table

    Examples
    --------
    >>> rc.load_table(b"a;b\\n0,5;3\\n1,25;7\\n").frame["a"].tolist()
    [0.5, 1.25]
    """
    data, encodings = read_bytes(file), candidates_for(language)
    grid, survey = surveyed(data, options, encodings, None, progress)
    if recipe is None:
        table = read_grid(grid, settle(survey, options), None if options.keep_codes else _codes_in)
    else:
        # The layout is imposed only where it was found otherwise, so that its guesses are still stated.
        layout = {name: getattr(recipe, name) for name in ("sheet", "encoding", "separator", "header_row")}
        if any(getattr(grid.body.recipe, name) != value for name, value in layout.items()):
            grid, survey = surveyed(data, replace(options, **layout), encodings, recipe, progress)
        if grid.places.keys() != recipe.columns.keys():
            raise InputError("reading.not_its_recipe")
        table = read_grid(grid, recipe)
    notices = sorted(
        [*table.notices, *about_recipe(table.recipe, survey, options)], key=attrgetter("importance")
    )
    return replace(table, name=file_name(file) if name is None else name, notices=tuple(notices))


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
        Its `attrs["notices"]` says in words what was decided. `attrs["recipe"]` takes those decisions on
        to `analyse` and `Model.predict`.

    Examples
    --------
    >>> rc.read_table(b"area,price\\n50,$120\\n70,$165\\n")["price"].tolist()
    [120.0, 165.0]
    """
    data, chosen = read_bytes(file), ReadOptions(**options)
    table = load_table(data, chosen)
    frame, columns = table.frame, table.recipe.columns.values()
    # A large file of bare numbers and words means the same by any recipe, so it need not be kept.
    is_kept = len(data) <= MOST_BYTES_ALWAYS_KEPT or any(
        one.kind != "text" and one is not PLAIN for one in columns
    )
    provenance = Provenance(table.recipe, (data, chosen, frame.copy(deep=False)) if is_kept else None)
    frame.attrs = {"notices": [str(notice.message) for notice in table.notices], "recipe": provenance}
    return frame


def read_grid(grid: Grid, recipe: Recipe, judge: CodeJudge | None = None) -> Table:
    """The table that a recipe gives. With a `judge`, further codes are looked for in it."""
    frame, met = grid.read(recipe)
    if judge:
        spans = grid.spans(recipe)
        suspects = compress(spans, np.isin(np.reshape(list(spans.values()), (-1, 2)), CODES).sum(axis=1))
        recipe = recipe.with_codes(judge({name: grid.values[name] for name in suspects}))
    notices = (*about_file(grid), *about_cells(grid, recipe, met, grid.tag_codes(recipe)))
    strange = {name: found.strange_units for name, found in met.items() if found.strange_units is not None}
    markers = sorted(grid.body.markers.union(*(found.markers for found in met.values())))
    above = [row.cells for row in grid.body.layout.above]
    aside = tuple(map(row_text, [*above, *(row.cells for row in grid.selection.aside)][:50]))
    count = len(above) + grid.selection.aside_count
    return Table(frame, "", notices, recipe, grid.body.sheets, tuple(markers), aside, count, strange)


def _codes_in(columns: dict[str, np.ndarray]) -> dict[str, tuple[float, ...]]:
    return {name: find_codes(ends_of(values)) for name, values in columns.items()}


def surveyed(
    data: bytes, options: ReadOptions, encodings: tuple[str, ...], like: Recipe | None, progress: Progress
) -> tuple[Grid, Survey]:
    if options.decimal not in (None, ".", ","):
        raise InputError("reading.bad_decimal", mark=options.decimal)
    progress(Message("reading.progress_rows"), 0.0)
    grid = open_grid(data, options, encodings, progress)
    progress(Message("reading.progress_types"), 0.9)
    known = like.columns if like else {}
    shares = [name for name, match in matching_names(grid.places, known).items() if known[match].share_sign]
    survey = grid.survey(shares)
    decimal = settle_decimal(survey, options, like)
    if decimal not in (None, grid.body.recipe.decimal):
        # Bare numbers were parsed with the mark that the first rows suggested, and that was the wrong one.
        grid = open_grid(data, replace(options, decimal=decimal), encodings, progress)
        survey = replace(grid.survey(shares), votes=survey.all_votes)
    return grid, survey
