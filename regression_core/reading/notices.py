"""Each choice made while reading, stated, with the other reading on offer."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import pandas as pd

from regression_core.locales import Message
from regression_core.locales.numbers import exact_text
from regression_core.notices import Fix, Importance, Notice
from regression_core.reading.assemble import Grid
from regression_core.reading.numbers import OTHER_MARK
from regression_core.reading.options import ReadOptions
from regression_core.reading.recipe import Recipe
from regression_core.reading.replay import Replayed
from regression_core.reading.rows import row_text
from regression_core.reading.settle import Survey
from regression_core.reading.tally import Tally
from regression_core.reading.units import FACTORS

_COLUMNS_WITH_OWN_NOTICE = 5
_IMPORTANCE_OF_REMARKS = {
    "hours": Importance.DETAIL,
    "shares": Importance.DETAIL,
    "other_date_order": Importance.WARNING,
}


def about_file(grid: Grid) -> Iterator[Notice]:
    """Where the table was found, and which rows were set aside."""
    body, layout, selection = grid.body, grid.body.layout, grid.selection
    yield from body.notices
    if len(body.sheets) > 1:
        message = Message("reading.sheet_chosen", sheet=body.recipe.sheet, count=len(body.sheets))
        yield Notice(message, Importance.DETAIL)
    if layout.above:
        rows = [row_text(row.cells) for row in layout.above]
        yield Notice(Message("reading.rows_above", count=len(rows), rows=rows), Importance.DETAIL)
    if layout.doubt == "row_names":
        yield Notice(Message("reading.header_row_names"), Importance.DETAIL)
    elif layout.doubt:
        other = layout.other_header_row
        label = Message("reading.fix_header", row=other) if other else Message("reading.fix_no_header")
        message = Message(f"reading.header_{layout.doubt}", row=layout.header_row, other=other)
        yield Notice(message, fix=Fix(label, {"header_row": other}))
    written = {name: " ".join(layout.header[at].split()) for name, at in grid.places.items()}
    if renamed := [name for name, was in written.items() if was and name.startswith(f"{was}_")]:
        yield Notice(Message("reading.names_repeated", columns=renamed), Importance.DETAIL)

    for reason in dict.fromkeys(row.reason for row in selection.aside):
        cells = [row.cells for row in selection.aside if row.reason == reason]
        message = Message(f"reading.aside_{reason}", count=len(cells), rows=list(map(row_text, cells[:3])))
        importance = {"note": Importance.DETAIL, "header": Importance.DETAIL, "total": Importance.CHOICE}
        fix = None if reason == "ragged" else _fix("reading.fix_keep_rows", keep_rows=True)
        yield Notice(message, importance.get(reason, Importance.WARNING), fix)
    if selection.padded:
        rows = list(map(row_text, selection.padded))
        yield Notice(
            Message("reading.short_rows", count=selection.padded_count, rows=rows), Importance.WARNING
        )


def about_cells(
    grid: Grid, recipe: Recipe, met: dict[str, Replayed], coded: dict[str, int]
) -> Iterator[Notice]:
    """What following the recipe did to this file's cells. `coded` counts the codes in each column."""
    options = grid.options
    yield from _about_markers(grid, met)
    if coded:
        codes = sorted({code for name in coded for code in recipe.columns[name].codes})
        message = Message(
            "reading.codes",
            codes=list(map(exact_text, codes)),
            count=sum(coded.values()),
            columns=list(coded),
            by_column=coded,
        )
        yield Notice(message, fix=_fix("reading.fix_keep_codes", keep_codes=True))
    if respelt := {name: found.respelt for name, found in met.items() if found.respelt}:
        example = _quoted(next(iter(respelt.values())))
        message = Message("reading.spellings_merged", columns=list(respelt), example=example)
        yield Notice(message, fix=_fix("reading.fix_keep_spellings", keep_spellings=True))
    strange = {name: found.strange_units for name, found in met.items() if found.strange_units is not None}
    oddities = (
        ("unreadable", Importance.WARNING, {name: found.unreadable for name, found in met.items()}),
        ("strange_units", Importance.WARNING, {name: Counter(units) for name, units in strange.items()}),
        ("rare_signs", Importance.CHOICE, {name: found.rare_signs for name, found in met.items()}),
    )
    for code, importance, by_column in oddities:
        odd = [name for name, cells in by_column.items() if cells]
        for names in [[name] for name in odd] if len(odd) <= _COLUMNS_WITH_OWN_NOTICE else [odd]:
            count = sum(sum(by_column[name].values()) for name in names)
            cells = _quoted(list(dict.fromkeys(cell for name in names for cell in by_column[name]))[:5])
            message = Message(f"reading.{code}", count=count, columns=names, cells=cells)
            yield Notice(message, importance, _as_text(options, names))


def about_recipe(
    recipe: Recipe, survey: Survey, options: ReadOptions, like: Recipe | None = None
) -> Iterator[Notice]:
    """The guesses in a recipe. One that follows the recipe `like` has made only those that it left open."""
    example, decimal = survey.all_votes.ambiguous, recipe.decimal or "."
    other, is_settled = OTHER_MARK[decimal], options.decimal or (like and like.decimal)
    # A new file's 1.250 is in doubt unless the model's own decimal mark simply fits it.
    is_plain = (
        like.decimal == decimal and decimal in example if like and like.decimal else survey.shows_decimal
    )
    if example and not (options.decimal or survey.all_votes.decisive or is_plain):
        value = example.replace(other, "").replace(",", ".")
        message = Message("reading.decimal_guessed", example=example, value=value)
        yield Notice(message, fix=Fix(Message("reading.fix_decimal", mark=other), {"decimal": other}))
    elif recipe.separator == decimal == "," and not is_settled and _has_decimal_commas(recipe, survey):
        yield Notice(
            Message("reading.commas_between_commas"), fix=_fix("reading.fix_commas_as_lists", decimal=".")
        )

    by_remark: dict[str, list[str]] = {}
    by_unit: dict[str, list[str]] = {}
    for name, column in recipe.columns.items():
        for remark in column.remarks:
            by_remark.setdefault(remark, []).append(name)
        if like is None and (column.unit or column.scale != 1):
            seen = survey.columns[name]
            cells = "".join(seen.plain[:50].to_pylist()) if isinstance(seen, Tally) else ""
            words = [word for word in column.multipliers if FACTORS[word] == column.scale]
            multiplier = max(
                words, key=lambda word: (word.lower() in cells.lower(), word in cells), default=""
            )
            by_unit.setdefault(f"{multiplier} {column.unit}".strip(), []).append(name)
        for mark in column.marks if like is None else ():
            key = "reading.mark_with_slope" if mark.has_slope else "reading.mark_with_offset"
            yield Notice(Message(key, mark=mark.text, name=name), fix=_as_text(options, [name]))
    for unit, names in by_unit.items():
        message = Message("reading.unit_removed", unit=unit, columns=names)
        yield Notice(message, Importance.DETAIL, _as_text(options, names))
    for remark, names in by_remark.items():
        importance = _IMPORTANCE_OF_REMARKS.get(remark, Importance.CHOICE)
        key = f"reading.{remark}" if remark.endswith("_first") else f"reading.column_{remark}"
        yield Notice(Message(key, columns=names), importance, _other_reading(remark, names, options))


def _has_decimal_commas(recipe: Recipe, survey: Survey) -> bool:
    numbers = (survey.columns[name] for name, column in recipe.columns.items() if column.kind == "number")
    return survey.votes.comma > 0 or any(isinstance(seen, Tally) and seen.votes.comma for seen in numbers)


def _other_reading(remark: str, names: list[str], options: ReadOptions) -> Fix | None:
    if remark == "day_first":
        return _fix("reading.fix_month_first", day_first=False)
    if remark == "month_first":
        return _fix("reading.fix_day_first", day_first=True)
    if remark in ("code", "mixed", "compact_date", "serial_date"):
        return _fix("reading.fix_as_numbers", number_columns=(*options.number_columns, *names))
    return None if remark in ("century", "other_date_order") else _as_text(options, names)


def _about_markers(grid: Grid, met: dict[str, Replayed]) -> Iterator[Notice]:
    options, marked = grid.options, {name: found for name, found in met.items() if found.markers}
    counts = {name: sum(found.markers.values()) for name, found in marked.items()}
    if grid.body.markers:  # The parser does not tell a marker among bare numbers from an empty cell.
        counts |= {
            name: int(pd.isna(values).sum()) for name, values in grid.values.items() if name not in met
        }
    words = [found for found in marked.values() if isinstance(found.values, pd.Categorical)]
    in_words = sorted({marker for found in words for marker in found.markers} - set(options.missing))
    if columns := [name for name, count in counts.items() if count]:
        markers = sorted(grid.body.markers.union(*(found.markers for found in marked.values())))
        fix = _fix("reading.fix_keep_markers", keep_markers=(*options.keep_markers, *in_words))
        message = Message("reading.markers", count=sum(counts.values()), markers=markers, columns=columns)
        yield Notice(message, Importance.DETAIL, fix if in_words else None)


def _fix(key: str, **changes: Any) -> Fix:
    return Fix(Message(key), changes)


def _as_text(options: ReadOptions, names: list[str]) -> Fix:
    return _fix("reading.fix_as_text", text_columns=(*options.text_columns, *names))


def _quoted(texts: list[str]) -> list[str]:
    return [f"“{text}”" for text in texts]
