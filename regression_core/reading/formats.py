"""From a file's bytes to its grid of cells, in whatever format it is."""

import csv
import io
from dataclasses import replace

from regression_core.errors import InputError
from regression_core.progress import Progress
from regression_core.reading.assemble import Grid
from regression_core.reading.delimited import read_delimited
from regression_core.reading.file import find_format, unpacked
from regression_core.reading.notices import about_file
from regression_core.reading.options import ReadOptions
from regression_core.reading.parquet import read_parquet
from regression_core.reading.settle import settle
from regression_core.reading.stata_spss import read_stata_or_spss
from regression_core.reading.workbook import Workbook


def open_grid(data: bytes, options: ReadOptions, encodings: tuple[str, ...], progress: Progress) -> Grid:
    data = unpacked(data)
    file_format = find_format(data)
    if file_format == "text":
        grid = Grid(read_delimited(data, options, encodings, progress), options)
    elif file_format == "parquet":
        grid = Grid(read_parquet(data, options), options)
    elif file_format in ("stata", "spss"):
        grid = Grid(read_stata_or_spss(data, file_format, options), options)
    else:
        grid = _best_sheet(Workbook(data, file_format), options)
    return _transposed(grid, options, progress) if options.transpose else grid


def _best_sheet(book: Workbook, options: ReadOptions) -> Grid:
    """Takes the sheet that was asked for, or the first with numbers to model, or the nearest to that."""
    if options.sheet is not None:
        return Grid(book.read(options.sheet, options), options)
    best: tuple[tuple[bool, int], Grid] | None = None
    failure = InputError("reading.empty")
    for sheet in book.visible or book.sheets:
        try:
            grid = Grid(book.read(sheet, options), options)
        except InputError as error:
            # Past a limit, moving on would quietly model another sheet.
            if error.message.key not in ("reading.empty", "reading.no_rows", "reading.no_such_row"):
                raise
            failure = failure if error.message.key == "reading.empty" else error
            continue
        survey, height, width = grid.survey(), int(grid.selection.keep.sum()), len(grid.places)
        numbers = [
            name for name, column in settle(survey, options).columns.items() if column.kind == "number"
        ]
        numeric = sum(not survey.is_blank(name) for name in numbers)
        if height >= 5 and (numeric > 1 or (numeric and width > 2 and height >= 20)):
            return grid
        if best is None or (numeric > 0, height * width) > best[0]:
            best = (numeric > 0, height * width), grid
    if best is None:
        raise failure
    return best[1]


def _transposed(grid: Grid, options: ReadOptions, progress: Progress) -> Grid:
    """The first column gives the names, and the header becomes the first column."""
    body, keep, places = grid.body, grid.selection.keep, list(grid.places.values())
    text, texts = io.StringIO(), body.texts(places)
    writer = csv.writer(text, delimiter="\t")
    for at in places:
        name = [body.layout.header[at]] if body.layout.header_row or not body.rows else []
        writer.writerow([*name, *texts[at].filter(keep).to_pylist()])
    as_text = replace(options, encoding="utf-8", separator="\t", header_row=1, keep_rows=True)
    turned = read_delimited(text.getvalue().encode(), as_text, (), progress)
    recipe = replace(body.recipe, decimal=turned.recipe.decimal)
    notices = tuple(notice for notice in about_file(grid) if notice.code != "names_repeated")
    return Grid(replace(turned, recipe=recipe, sheets=body.sheets, notices=notices), as_text)
