"""One line above each page: why there is no new analysis, or what is most worth knowing about it."""

from collections.abc import Callable
from contextlib import nullcontext

import streamlit as st

from regression_core.dashboard.text import plain
from regression_core.dashboard.visit import Visit
from regression_core.notices import Importance, Notice

_ICONS = {
    Importance.WARNING: ":orange[:material/warning:]",
    Importance.CHOICE: ":blue[:material/info:]",
    Importance.DETAIL: ":gray[:material/info:]",
}


def show(visit: Visit, least: Importance | None) -> None:
    """Notices less important than `least` are not shown; with None, none are."""
    t = visit.t
    if visit.error is not None:
        still = t("app.still_showing") if visit.has_analysis else ""
        with st.container(horizontal=True, vertical_alignment="center", wrap=False, key="refusal"):
            st.error(plain(f"{t(visit.error)} {still}"))
            st.button(t("app.go_back"), on_click=visit.go_back)
    elif least is not None and (notices := [n for n in visit.result.notices if n.importance <= least]):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False, key="notices"):
            _one(visit, notices[0], "first", visit.change)
            if len(notices) > 1:
                with st.popover(t("app.more_notices", count=len(notices) - 1), type="tertiary"):
                    show_all(visit, notices[1:], "more", visit.change)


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
