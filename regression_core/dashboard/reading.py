"""What was detected in a file, each part of which can be changed."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from regression_core.dashboard.visit import Visit
from regression_core.dashboard.widgets import bound, number
from regression_core.reading import ReadOptions, Table
from regression_core.reading.encodings import OTHERS, UNICODE

_MARKS = {",": "comma", ";": "semicolon", "\t": "tab", " ": "space", "|": "bar", ".": "point"}


def reading_options(
    visit: Visit, key: str, options: ReadOptions, table: Table | None, change: Callable[..., None]
) -> None:
    """`table` is None for a file that could not be read."""
    t, recipe = visit.t, table.recipe if table else None
    orders = (
        [column.day_first for column in recipe.columns.values() if column.day_first is not None]
        if recipe
        else []
    )

    def option(widget: Callable[..., Any], name: str, *arguments: Any, **details: Any) -> None:
        value = getattr(options, name)
        if value is None:
            value = orders[0] if name == "day_first" else getattr(recipe, name, None)
        elif isinstance(value, tuple):
            value = list(value)
        if widget is st.selectbox and value not in (None, *arguments[0]):
            arguments = ([value, *arguments[0]],)
        label, slot = t(f"reading.option_{name}"), f"{key}_{name}"
        bound(visit, widget, slot, label, value, lambda new: change(**{name: new}), *arguments, **details)

    def mark(character: str) -> str:
        return t(f"data.mark_{_MARKS[character]}") if character in _MARKS else character

    kind = recipe.format if recipe else "text"
    markers = table.markers if table else ()
    with st.container(horizontal=True):
        if table and len(table.sheets) > 1:
            option(st.selectbox, "sheet", table.sheets, width=200)
        if kind == "text":
            option(st.selectbox, "encoding", [*UNICODE, *OTHERS], accept_new_options=True, width=200)
            option(st.selectbox, "separator", [",", ";", "\t", " ", "|"], format_func=mark, width=200)
        option(st.selectbox, "decimal", [".", ","], format_func=mark, width=200)
        if kind not in ("parquet", "stata", "spss"):
            label, row = t("reading.option_header_row"), (recipe or options).header_row
            number(
                visit,
                f"{key}_header_row",
                label,
                row,
                lambda new: change(header_row=new),
                (0, 10_000),
                width=200,
            )
    with st.container(horizontal=True):
        option(
            st.multiselect,
            "missing",
            options.missing,
            accept_new_options=True,
            placeholder=t("data.type_marker"),
        )
        option(st.multiselect, "keep_markers", list(dict.fromkeys([*markers, *options.keep_markers])))
    with st.container(horizontal=True, gap="medium"):
        for name in ("keep_codes", "keep_spellings", "keep_rows", "transpose"):
            option(st.checkbox, name)
        if orders:
            option(st.checkbox, "day_first")
    if table and table.rows_set_aside:
        st.caption(t("data.set_aside", count=table.rows_set_aside_count))
        st.text("\n".join(table.rows_set_aside))
