"""What was detected in a file, each part of which can be changed."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from regression_core.dashboard.visit import Visit
from regression_core.dashboard.widgets import bound
from regression_core.reading import ENCODINGS, Detected, ReadOptions

_MORE_ENCODINGS = ("big5", "windows-1250", "windows-1251", "shift_jis", "euc-kr")
_MARKS = {",": "comma", ";": "semicolon", "\t": "tab", " ": "space", "|": "bar", ".": "point"}


def reading_options(
    visit: Visit, key: str, options: ReadOptions, detected: Detected | None, change: Callable[..., None]
) -> None:
    """`detected` is None for a file that could not be read."""
    t = visit.t

    def option(widget: Callable[..., Any], name: str, *arguments: Any, **details: Any) -> None:
        value = getattr(options, name)
        if value is None:
            value = getattr(detected, name, None)
        elif isinstance(value, tuple):
            value = list(value)
        if widget is st.selectbox and value not in (None, *arguments[0]):
            arguments = ([value, *arguments[0]],)
        label, slot = t(f"reading.option_{name}"), f"{key}_{name}"
        bound(visit, widget, slot, label, value, lambda new: change(**{name: new}), *arguments, **details)

    def mark(character: str) -> str:
        return t(f"data.mark_{_MARKS[character]}") if character in _MARKS else character

    kind = "text" if detected is None else detected.format
    markers = [] if detected is None else list(detected.missing_markers)
    with st.container(horizontal=True):
        if detected is not None and len(detected.sheets) > 1:
            option(st.selectbox, "sheet", detected.sheets, width=200)
        if kind == "text":
            option(
                st.selectbox, "encoding", [*ENCODINGS, *_MORE_ENCODINGS], accept_new_options=True, width=200
            )
            option(st.selectbox, "separator", [",", ";", "\t", " ", "|"], format_func=mark, width=200)
        option(st.selectbox, "decimal", [".", ","], format_func=mark, width=200)
        if kind != "parquet":
            option(st.number_input, "header_row", 0, 10_000, step=1, width=200)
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
        for name in ("keep_codes", "keep_spellings", "keep_rows"):
            option(st.checkbox, name)
        if detected is not None and detected.day_first is not None:
            option(st.checkbox, "day_first")
    if detected is not None and detected.rows_set_aside:
        st.caption(t("data.set_aside", count=detected.rows_set_aside_count))
        st.text("\n".join(detected.rows_set_aside))
