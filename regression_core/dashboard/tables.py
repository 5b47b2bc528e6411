"""Tables on the page: a few digits to read, and all of them to download."""

import re
from collections.abc import Callable, Iterable, Mapping
from html import escape
from pathlib import PurePath
from typing import Any

import pandas as pd
import streamlit as st

from regression_core.analysis.tables.formats import formats_of
from regression_core.analysis.tables.table import ResultTable
from regression_core.dashboard import pinning
from regression_core.dashboard.text import plain
from regression_core.dashboard.visit import Visit
from regression_core.dashboard.widgets import download
from regression_core.export.spreadsheet import csv_bytes
from regression_core.figures.names import text_width
from regression_core.locales.glossary import explain

MOST_ROWS = 1000
MOST_COLUMNS = 60
MOST_ROWS_WRITTEN_OUT = 12


def show_table(visit: Visit, source: ResultTable, **changes: Any) -> None:
    """`changes` are those by which the table's result differs from the one that the pages show."""
    t, table = visit.t, source.translated(visit.t)
    frame = table.frame
    with st.container(horizontal=True, vertical_alignment="bottom", horizontal_alignment="right"):
        st.subheader(plain(table.title), anchor=False)
        pinning.pin_button(visit, table.name, pinning.of_table(visit, "table", [table.name], **changes))
        name = file_name(visit, f"{table.name}.csv")
        download("CSV", lambda: csv_bytes(frame), name, key=f"csv_{table.name}", type="tertiary")
    shown = frame.head(MOST_ROWS)
    formats = formats_of(source, frame.columns.tolist())
    if len(shown) <= MOST_ROWS_WRITTEN_OUT and shown.shape[1] <= MOST_COLUMNS:
        write_out(shown, formats)
    else:
        # Names get the room that they need, which Streamlit would share out among the numbers.
        letters = max(
            text_width(cell) if isinstance(cell, str) else 8 for cell in [shown.columns[0], *shown.iloc[:, 0]]
        )
        widths = {shown.columns[0]: min(24 + 7 * letters, 640)}
        # A grid is a canvas, in which the page cannot find the word under the pointer.
        words = visit.explained_words
        meanings = {name: explain(name, words) for name in shown.columns[:MOST_COLUMNS]}
        columns = {
            name: st.column_config.Column(width=widths.get(name), help=meaning and plain(meaning))
            for name, meaning in meanings.items()
        }
        st.dataframe(shown.style.format(formats), hide_index=True, placeholder="–", column_config=columns)
    cut = t("app.rows_shown", shown=len(shown), count=len(frame)) if len(frame) > len(shown) else ""
    st.caption(plain(f"{table.note} {cut}"))


def write_out(frame: pd.DataFrame, formats: Mapping[str, Callable[[float], str]]) -> None:
    """A short table is plain HTML, in which sentences wrap and nothing is cut off."""
    kinds = ["figure" if dtype.kind in "fiu" else "words" for dtype in frame.dtypes]
    spell = [formats.get(name, lambda cell: "–" if pd.isna(cell) else str(cell)) for name in frame.columns]

    def row(tag: str, cells: Iterable[str]) -> str:
        pairs = zip(kinds, cells, strict=True)
        return (
            "<tr>"
            + "".join(f'<{tag} class="{kind}">{_breakable(cell)}</{tag}>' for kind, cell in pairs)
            + "</tr>"
        )

    rows = (
        row("td", (how(cell) for how, cell in zip(spell, cells, strict=True)))
        for cells in frame.itertuples(index=False)
    )
    st.html(f'<div class="short-table"><table>{row("th", frame.columns)}{"".join(rows)}</table></div>')


def _breakable(cell: str) -> str:
    """A long call wraps after its opening bracket, and so not in the middle of its number."""
    return re.sub(r"(?<=[a-z])\(", "(<wbr>", escape(cell))


def show_rows(visit: Visit, frame: pd.DataFrame, rows: int | None = None, **options: object) -> None:
    """A corner of a table of data, numbered by its index. `rows` is how many the whole has."""
    shown = frame.iloc[:MOST_ROWS, :MOST_COLUMNS]
    # Categories go as text, since they would send all of their levels along.
    shown = shown.astype(dict.fromkeys(shown.select_dtypes("category"), "str"))
    for name, times in shown.select_dtypes("datetime").items():
        if times.dt.normalize().equals(times):
            shown[name] = times.dt.date
    st.dataframe(shown, placeholder="", **options)  # type: ignore[call-overload]
    if rows is not None:
        key = "app.whole_table" if (rows, frame.shape[1]) == shown.shape else "app.corner"
        corner = {"shown_rows": len(shown), "shown_columns": shown.shape[1]}
        st.caption(visit.t(key, rows=rows, columns=frame.shape[1], **corner))


def file_name(visit: Visit, ending: str) -> str:
    """A download is named after the data, and so never has the same name as it."""
    return f"{PurePath(visit.analysis.source.name).stem.strip('*?') or 'lambdascope'}-{ending}"
