"""Each choice made while reading, stated, with the other reading on offer."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pandas as pd

from regression_core.locales import Message
from regression_core.notices import Fix, Importance, Notice
from regression_core.reading.assemble import Assembled
from regression_core.reading.body import Body
from regression_core.reading.numbers import OTHER_MARK
from regression_core.reading.options import ReadOptions
from regression_core.reading.rows import Selection, row_text
from regression_core.reading.table import Detected

_ROWS_SHOWN = 50
_COLUMNS_WITH_OWN_NOTICE = 5


def describe(body: Body, selection: Selection, result: Assembled) -> Detected:
    aside = [row.cells for row in body.layout.above] + [row.cells for row in selection.aside]
    return replace(
        body.detected,
        decimal=result.decimal,
        header_row=body.layout.header_row if body.rows else None,
        day_first=result.day_first,
        missing_markers=tuple(_markers(body, result)),
        missing_codes=result.codes,
        rows_set_aside=tuple(map(row_text, aside[:_ROWS_SHOWN])),
        rows_set_aside_count=len(body.layout.above) + selection.aside_count,
    )


def list_notices(
    body: Body, selection: Selection, result: Assembled, options: ReadOptions
) -> tuple[Notice, ...]:
    notices = [
        *body.notices,
        *_about_header(body, result),
        *_about_rows(selection),
        *_about_spelling(body, result, options),
        *_about_missing(body, result, options),
        *_about_types(result, options),
    ]
    return tuple(sorted(notices, key=lambda notice: notice.importance))


def _fix(key: str, **changes: Any) -> Fix:
    return Fix(Message(key), changes)


def _markers(body: Body, result: Assembled) -> list[str]:
    return sorted(body.markers.union(*(typed.markers for typed in result.typed.values())))


def _about_header(body: Body, result: Assembled) -> Iterator[Notice]:
    layout, detected = body.layout, body.detected
    if len(detected.sheets) > 1:
        message = Message("reading.sheet_chosen", sheet=detected.sheet, count=len(detected.sheets))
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
    written = (" ".join(layout.header[at].split()) for at in result.positions)
    renamed = [
        name for name, was in zip(result.frame.columns.tolist(), written, strict=True)
        if was and name.startswith(f"{was}_")
    ]  # fmt: skip
    if renamed:
        yield Notice(Message("reading.names_repeated", columns=renamed), Importance.DETAIL)


def _about_rows(selection: Selection) -> Iterator[Notice]:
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


def _about_spelling(body: Body, result: Assembled, options: ReadOptions) -> Iterator[Notice]:
    votes, other = result.votes, OTHER_MARK[result.decimal]
    beyond_doubt = body.detected.separator == "," and "," not in votes.ambiguous
    if votes.ambiguous and not (votes.decisive or options.decimal or beyond_doubt):
        value = votes.ambiguous.replace(other, "").replace(",", ".")
        message = Message("reading.decimal_guessed", example=votes.ambiguous, value=value)
        yield Notice(message, fix=Fix(Message("reading.fix_decimal", mark=other), {"decimal": other}))
    if result.guessed_order:
        if result.day_first:
            message = Message("reading.day_first", columns=result.guessed_order)
            yield Notice(message, fix=_fix("reading.fix_month_first", day_first=False))
        else:
            message = Message("reading.month_first", columns=result.guessed_order)
            yield Notice(message, fix=_fix("reading.fix_day_first", day_first=True))
    if merged := {name: typed.merged for name, typed in result.typed.items() if typed.merged}:
        example = [f"“{text}”" for text in next(iter(merged.values()))[0]]
        message = Message("reading.spellings_merged", columns=list(merged), example=example)
        yield Notice(message, fix=_fix("reading.fix_keep_spellings", keep_spellings=True))


def _about_missing(body: Body, result: Assembled, options: ReadOptions) -> Iterator[Notice]:
    if markers := _markers(body, result):
        typed = result.typed
        counts = {
            name: count - (typed[name].unreadable_count if name in typed else 0)
            for name, count in result.blanks.items()
            if count and (typed[name].markers if name in typed else body.markers)
        }
        in_words = {
            marker
            for column in typed.values()
            if isinstance(column.values, pd.Categorical)
            for marker in column.markers
        } - set(options.missing)
        fix = _fix("reading.fix_keep_markers", keep_markers=(*options.keep_markers, *sorted(in_words)))
        message = Message(
            "reading.markers", count=sum(counts.values()), markers=markers, columns=list(counts)
        )
        if counts:
            yield Notice(message, Importance.DETAIL, fix if in_words else None)
    if result.codes:
        codes = [f"{code:.10g}".replace("-", "−") for code in sorted(set().union(*result.codes.values()))]
        message = Message("reading.codes", codes=codes, count=result.code_count, columns=list(result.codes))
        yield Notice(message, fix=_fix("reading.fix_keep_codes", keep_codes=True))


def _about_types(result: Assembled, options: ReadOptions) -> Iterator[Notice]:
    def as_text(names: list[str]) -> Fix:
        return _fix("reading.fix_as_text", text_columns=(*options.text_columns, *names))

    typed = result.typed
    spoilt = [name for name in typed if typed[name].unreadable]
    for names in [[name] for name in spoilt] if len(spoilt) <= _COLUMNS_WITH_OWN_NOTICE else [spoilt]:
        count = sum(typed[name].unreadable_count for name in names)
        cells = list(dict.fromkeys(f"“{cell}”" for name in names for cell in typed[name].unreadable))[:5]
        message = Message("reading.unreadable", count=count, columns=names, cells=cells)
        yield Notice(message, Importance.WARNING, as_text(names))
    for unit in dict.fromkeys(column.unit for column in typed.values() if column.unit):
        names = [name for name in typed if typed[name].unit == unit]
        key = "reading.shares" if unit in "%‰" else "reading.unit_removed"
        yield Notice(Message(key, unit=unit, columns=names), Importance.DETAIL, as_text(names))
    for remark in dict.fromkeys(column.remark for column in typed.values() if column.remark):
        names = [name for name in typed if typed[name].remark == remark]
        as_numbers = _fix("reading.fix_as_numbers", number_columns=(*options.number_columns, *names))
        fix = as_text(names) if remark in ("time", "other_decimal", "multiples") else as_numbers
        importance = Importance.DETAIL if remark == "time" else Importance.CHOICE
        yield Notice(Message(f"reading.column_{remark}", columns=names), importance, fix)
