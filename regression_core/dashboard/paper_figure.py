"""The Export page's figure for a paper: its options, its preview and its files."""

from functools import partial
from itertools import cycle
from typing import TYPE_CHECKING

import streamlit as st

from regression_core.analysis.findings import Findings
from regression_core.dashboard.axis_menu import axis_names
from regression_core.dashboard.tables import file_name
from regression_core.dashboard.text import plain
from regression_core.dashboard.visit import Visit
from regression_core.dashboard.widgets import choice, download, kept
from regression_core.export.figure_style import FORMATS, WIDTHS_MM, FigureStyle
from regression_core.locales import Translator

if TYPE_CHECKING:
    from regression_core.export.figure_files import FigureFile

PREVIEW_DOTS_PER_INCH = 210
PREVIEW_PIXELS_PER_MM = 4.2


def show(visit: Visit) -> None:
    t, found = visit.t, visit.findings
    st.subheader(t("export.figure"), anchor=False)
    if not found.analysis.has_lambda:
        st.caption(t("export.no_pair"))
        return
    options, preview = st.columns([1, 2], gap="medium")
    with options:
        choice(visit, st.selectbox, "axis", t("explore.axis_menu"), axis_names(t))
        style = _chosen_style(visit)
        for column, format_ in zip(cycle(st.columns(2, gap="xsmall")), FORMATS):
            make, name = partial(_content, found, t, style, format_), file_name(visit, f"figure.{format_}")
            with column:
                download(format_.upper(), make, name, key=f"export_figure_{format_}", width="stretch")
        st.caption(t("export.about_figure"))
    with preview:
        draw = partial(_file, found, t, style, "png", dots_per_inch=PREVIEW_DOTS_PER_INCH)
        varying = (style, found.axis, found.result.lambda_, found.result.rule)
        shown = visit.remember("figure preview", draw, varying)
        width = round(PREVIEW_PIXELS_PER_MM * WIDTHS_MM[style.columns])
        # An image that is given a width of its own would be resampled to it.
        st.container(width=width).image(shown.content, width="stretch", output_format="PNG")
        st.caption(plain(shown.caption))


def _chosen_style(visit: Visit) -> FigureStyle:
    t = visit.t
    widths = {count: t(f"export.columns_{count}") for count in (2, 1)}
    inks = {ink: t(f"export.ink_{ink}") for ink in ("colour", "grey")}
    return FigureStyle(
        kept(visit, st.segmented_control, "figure_columns", t("export.width"), widths),
        kept(visit, st.segmented_control, "figure_ink", t("export.ink"), inks) == "grey",
    )


def _file(found: Findings, t: Translator, style: FigureStyle, format_: str, **options: int) -> FigureFile:
    from regression_core.export.figure_files import figure_file  # matplotlib is slow to load

    return figure_file(found, t, style, format_, **options)


def _content(found: Findings, t: Translator, style: FigureStyle, format_: str) -> bytes:
    return _file(found, t, style, format_).content
