"""One line above each page: why there is no new analysis, or what is most worth knowing about it."""

from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

import streamlit as st

from regression_core.dashboard.text import plain
from regression_core.dashboard.visit import Visit
from regression_core.locales import prose
from regression_core.notices import Importance, Notice
from regression_core.workspace.choices import Choices
from regression_core.workspace.desk import Refusal

_ICONS = {
    Importance.WARNING: ":orange[:material/warning:]",
    Importance.CHOICE: ":blue[:material/info:]",
    Importance.DETAIL: ":gray[:material/info:]",
}


def show(visit: Visit, least: Importance | None) -> None:
    """Notices less important than `least` are not shown; with None, none are."""
    t, desk = visit.t, visit.desk
    if desk.refusal is not None:
        _refusal(visit, desk.refusal)
    elif desk.news:
        with _row("news"):
            st.info(plain(prose(desk.news, t)))
            st.button(t("workspace.dismiss"), on_click=desk.clear_messages)
    if visit.error is not None:
        # An empty box of features is a step on the way to choosing some, and no fault.
        say = st.info if visit.error.key == "design.no_features" else st.error
        with _row("error"):
            say(plain(prose([visit.error, t("app.still_showing") if visit.has_analysis else None], t)))
            st.button(t("app.go_back"), on_click=desk.go_back)
    elif (
        least is not None
        and visit.has_analysis
        and (notices := [n for n in visit.result.notices if n.importance <= least])
    ):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False, key="notices"):
            _one(visit, notices[0], "first", visit.change)
            if len(notices) > 1:
                with st.popover(t("app.more_notices", count=len(notices) - 1), type="tertiary"):
                    show_all(visit, notices[1:], "more", visit.change)


def _row(name: str) -> Any:
    return st.container(horizontal=True, vertical_alignment="center", wrap=False, key=f"message_{name}")


def _refusal(visit: Visit, refusal: Refusal) -> None:
    t, desk = visit.t, visit.desk
    with _row("refusal"):
        st.error(plain(t("workspace.refused", name=refusal.name, reason=refusal.reason)))
        if refusal.origin and st.button(t("workspace.open_anyway")):
            desk.open(refusal.origin, Choices())
            desk.places["data_section"] = "reading"
            st.switch_page(visit.pages["data"])
        st.button(t("app.go_back"), on_click=desk.clear_messages, key="after_refusal")


def show_all(visit: Visit, notices: list[Notice], key: str, change: Callable[..., None]) -> None:
    for index, notice in enumerate(notices):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            _one(visit, notice, f"{key}_{index}", change)


def _one(visit: Visit, notice: Notice, key: str, change: Callable[..., None]) -> None:
    text = f"{_ICONS[notice.importance]} {plain(visit.t(notice.message))}"
    # Several buttons need a line of their own, under the text.
    with st.container(gap=None) if notice.other_fixes else nullcontext():
        st.markdown(text, width="stretch")
        with st.container(horizontal=True) if notice.other_fixes else nullcontext():
            for index, fix in enumerate(notice.fixes):
                label = plain(visit.t(fix.label))
                st.button(label, key=f"fix_{key}_{notice.code}_{index}", on_click=change, kwargs=fix.changes)
