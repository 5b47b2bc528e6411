"""The sidebar's choice of data: uploading, pasting, the list of tables, and removing one."""

import streamlit as st

from regression_core.dashboard import housekeeping, simulation
from regression_core.dashboard.text import plain
from regression_core.dashboard.visit import Visit
from regression_core.dashboard.widgets import UNLABELLED, bound, uploader
from regression_core.reading.samples import SAMPLES, SIMULATIONS
from regression_core.workspace.choices import Origin
from regression_core.workspace.desk import sample_origin


def show(visit: Visit) -> None:
    t, desk = visit.t, visit.desk
    uploader(visit, "upload", t("app.upload"), desk.upload, **UNLABELLED)
    with st.container(horizontal=True, horizontal_alignment="distribute", wrap=False, key="file_actions"):
        _paste(visit)
        if desk.origin.content is not None:
            st.button(
                t("workspace.remove"),
                on_click=_remove,
                args=[visit],
                type="tertiary",
                icon=":material/close:",
            )
    titles = {name: t(f"sample.title_{name}") for name in SAMPLES}
    # Streamlit knows an option by its text, which a file may share with a sample.
    own = {key: origin.name + " " * (origin.name in titles.values()) for key, origin in desk.files.items()}
    titles = dict(sorted(own.items(), key=lambda item: item[1].casefold())) | titles

    def turn_to(key: str) -> None:
        if key in SAMPLES or key in desk.files:
            desk.show(desk.files.get(key) or sample_origin(key))

    bound(
        visit, st.selectbox, "data", t("app.data"), desk.origin.key, turn_to, titles, format_func=titles.get
    )
    if desk.origin.is_sample:
        st.caption(plain(t(f"sample.credit_{desk.origin.name}")))
    if desk.origin.is_sample and desk.origin.name in SIMULATIONS:
        simulation.show(visit, SIMULATIONS[desk.origin.name])
    table = visit.source.table if visit.source else None
    if table is not None and len(table.sheets) > 1:
        sheet, sheets = table.recipe.sheet, table.sheets
        bound(
            visit, st.selectbox, "sheet", t("app.sheet"), sheet, lambda new: visit.change(sheet=new), sheets
        )


def _remove(visit: Visit) -> None:
    if (origin := visit.desk.origin).content is not None:
        visit.desk.remove(origin)
        housekeeping.tabs.forget_file(visit.tab.owner, origin.key)


def _paste(visit: Visit) -> None:
    t = visit.t

    def take() -> None:
        visit.widgets["paste"] = not visit.widgets.get("paste")  # Under another key, the box is closed.
        visit.desk.upload(Origin(t("app.pasted"), st.session_state["pasted"].encode("utf-8-sig", "replace")))

    key = f"paste_{visit.widgets.get('paste')}"
    with (
        st.popover(t("app.paste"), icon=":material/content_paste:", type="tertiary", key=key),
        st.form("paste", border=False, clear_on_submit=True, enter_to_submit=False),
    ):
        st.text_area(t("app.paste_here"), key="pasted", height=180, width=420)
        st.form_submit_button(t("app.use_pasted"), on_click=take, type="primary")
