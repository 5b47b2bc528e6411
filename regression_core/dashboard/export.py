"""The Export page. No file is made until its button is clicked, and that happens outside the script's run."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from regression_core.analysis.findings import Findings
from regression_core.analysis.model_file import pack
from regression_core.analysis.tables import on_offer
from regression_core.analysis.tables.fit import lambda_elsewhere
from regression_core.analysis.tables.table import ResultTable
from regression_core.dashboard import paper_figure
from regression_core.dashboard.sections import choose_sections, sections_of
from regression_core.dashboard.tables import file_name, write_out
from regression_core.dashboard.text import plain
from regression_core.dashboard.visit import Visit
from regression_core.dashboard.widgets import download
from regression_core.errors import InputError
from regression_core.export.html import html_report
from regression_core.export.scripts import require_exportable, scripts_zip
from regression_core.export.spreadsheet import csv_bytes, tables_zip
from regression_core.locales import Translator, prose
from regression_core.workspace import saved


def show(visit: Visit) -> None:
    t, result, analysis, found = visit.t, visit.result, visit.analysis, visit.findings
    values = {"name": analysis.target_label(t), "value": result.lambda_, "count": analysis.final_rows}
    key = "export.state" if analysis.has_lambda else "export.state_plain"
    state = [
        t(key, model=t(f"model.{analysis.settings.model}"), **values),
        None if found.ridge_k is None or found.k_is_lambda else t("export.state_k", k=found.k),
        t("export.state_hc3") if found.hc3 else None,
    ]
    st.markdown(plain(prose(state, t)))

    cards: list[tuple[str, str, Callable[[], bytes]]] = [
        ("word", "report.docx", partial(_word, found, t, sections_of(visit))),
        ("html", "report.html", partial(html_report, found, t, sections_of(visit))),
        ("model", "model.json", lambda: pack(found.model)),
    ]
    if visit.desk.origin.parts is None and (source := visit.shown.source):
        whole = visit.desk.saved(visit.shown_choices)
        cards.append(("analysis", f"analysis{saved.ENDING}", partial(saved.pack, whole, source)))
    for column, (name, file, make) in zip(st.columns(len(cards), border=True), cards, strict=True):
        with column:
            _download(visit, t(f"export.get_{name}"), file, make, type="primary", width="stretch")
            about = [t(f"export.about_{name}"), *(_about_pins(visit) if name == "analysis" else ())]
            st.caption(prose(about, t))
    choose_sections(visit)
    figure = st.container(key="paper_figure")
    left, right = st.columns(2, gap="large")
    with left:
        _tables(visit, found)
    with right:
        _elsewhere(visit, found)
    with figure:  # It comes last, so that the rest of the page does not wait for its preview.
        paper_figure.show(visit)


def _about_pins(visit: Visit) -> list[str | None]:
    t, count = visit.t, len(visit.desk.saved(visit.shown_choices).pins)
    return [
        t("talk.saved_with_analysis", count=count) if count else None,
        t("talk.others_not_saved") if count < len(visit.desk.talk.pins) else None,
    ]


def _download(visit: Visit, label: str, ending: str, make: Callable[[], bytes], **look: Any) -> None:
    download(label, make, file_name(visit, ending), key=f"export_{ending}", **look)


def _word(found: Findings, t: Translator, sections: list[str]) -> bytes:
    from regression_core.export.word import word_report  # matplotlib is slow to load

    return word_report(found, t, sections)


def _csv(build: Callable[[Findings], ResultTable], found: Findings, t: Translator) -> bytes:
    return csv_bytes(build(found).translated(t).frame)


def _tables(visit: Visit, found: Findings) -> None:
    t = visit.t
    st.subheader(t("export.tables"), anchor=False)
    st.caption(t("export.about_tables"))
    _download(visit, t("export.get_tables"), "tables.zip", partial(tables_zip, found, t))
    tables = list(on_offer(found).items())
    half = (len(tables) + 1) // 2
    for column, listed in zip(st.columns(2), (tables[:half], tables[half:]), strict=True):
        with column.container(gap=None):
            for name, build in listed:
                make = partial(_csv, build, found, t)
                _download(visit, t(f"table.name_{name}"), f"{name}.csv", make, type="tertiary")


def _elsewhere(visit: Visit, found: Findings) -> None:
    t = visit.t
    st.subheader(
        t("table.name_lambda_elsewhere" if found.analysis.has_lambda else "export.elsewhere"), anchor=False
    )
    st.caption(t("export.about_scripts"))
    try:
        require_exportable(found.analysis)
        _download(visit, t("export.get_scripts"), "scripts.zip", partial(scripts_zip, found.result, t))
    except InputError as refusal:
        st.info(plain(t(refusal.message)))
    if found.analysis.has_lambda:
        table = lambda_elsewhere(found).cut(slice(None), without=["value"]).translated(t)
        write_out(table.frame, {})
        st.caption(plain(table.note))
    st.subheader(t("export.charts"), anchor=False)
    st.caption(t("export.about_charts"))
