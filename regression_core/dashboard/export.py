"""The Export page. Nothing is made until its button is clicked, and that happens outside the script's run."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from regression_core.analysis.model_file import model_bytes
from regression_core.analysis.tables import ResultTable
from regression_core.dashboard.tables import file_name
from regression_core.dashboard.text import plain
from regression_core.dashboard.visit import Visit
from regression_core.errors import InputError
from regression_core.export.document import prose
from regression_core.export.elsewhere import elsewhere_table, require_exportable, scripts_zip
from regression_core.export.findings import Findings
from regression_core.export.html import html_report
from regression_core.export.spreadsheet import csv_bytes
from regression_core.export.tables import tables_of, tables_zip
from regression_core.locales import Translator


def show(visit: Visit) -> None:
    t, result = visit.t, visit.result
    found = Findings(result, visit.kept.get("ridge_k"), visit.kept.get("errors") == "hc3")
    analysis = found.analysis
    model = t(f"model.{analysis.settings.model}")
    key = "export.state" if found.is_penalised else "export.state_plain"
    state = [
        t(key, model=model, name=analysis.target_label(t), value=result.lambda_, count=analysis.final_rows)
    ]
    if found.ridge_k is not None and not found.k_is_lambda:
        state.append(t("export.state_k", k=found.k))
    st.markdown(plain(prose([*state, t("export.state_hc3") * found.hc3], t)))

    options: dict[str, Any] = {"ridge_k": found.ridge_k, "hc3": found.hc3}
    cards: list[tuple[str, str, Callable[[], bytes]]] = [
        ("word", "report.docx", partial(_word, found, t)),
        ("html", "report.html", partial(html_report, result, t, **options)),
        ("model", "model.json", lambda: model_bytes(result.model)),
    ]
    for column, (name, file, make) in zip(st.columns(len(cards), border=True), cards, strict=True):
        with column:
            _download(visit, t(f"export.get_{name}"), file, make, type="primary", width="stretch")
            st.caption(t(f"export.about_{name}"))
    left, right = st.columns(2, gap="large")
    with left:
        _tables(visit, found)
    with right:
        _elsewhere(visit, found)


def _download(visit: Visit, label: str, ending: str, make: Callable[[], bytes], **look: Any) -> None:
    name = file_name(visit, ending)
    st.download_button(
        plain(label),
        make,
        name,
        key=f"export_{ending}",
        on_click="ignore",
        icon=":material/download:",
        **look,
    )


def _word(found: Findings, t: Translator) -> bytes:
    from regression_core.export.word import word_report  # matplotlib is slow to load

    return word_report(found.result, t, ridge_k=found.ridge_k, hc3=found.hc3)


def _csv(build: Callable[[], ResultTable]) -> bytes:
    return csv_bytes(build().frame)


def _tables(visit: Visit, found: Findings) -> None:
    t = visit.t
    st.subheader(t("export.tables"), anchor=False)
    st.caption(t("export.about_tables"))
    _download(visit, t("export.get_tables"), "tables.zip", partial(tables_zip, found, t))
    tables = list(tables_of(found, t).items())
    half = (len(tables) + 1) // 2
    for column, listed in zip(st.columns(2), (tables[:half], tables[half:]), strict=True):
        with column.container(gap=None):
            for name, build in listed:
                _download(
                    visit, t(f"export.table_{name}"), f"{name}.csv", partial(_csv, build), type="tertiary"
                )


def _elsewhere(visit: Visit, found: Findings) -> None:
    t = visit.t
    st.subheader(
        t("export.table_lambda_elsewhere" if found.is_penalised else "export.elsewhere"), anchor=False
    )
    st.caption(t("export.about_scripts"))
    try:
        require_exportable(found.analysis)
        _download(visit, t("export.get_scripts"), "scripts.zip", partial(scripts_zip, found.result, t))
    except InputError as refusal:
        st.info(plain(t(refusal.message)))
    if found.is_penalised:
        table = elsewhere_table(found.result, t)
        st.dataframe(table.frame.iloc[:, :2], hide_index=True)
        st.caption(plain(table.note))
    st.subheader(t("export.charts"), anchor=False)
    st.caption(t("export.about_charts"))
