"""The frame around every page: navigation, the sidebar, the notices and the link."""

import json
import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from typing import Any

import streamlit as st

from regression_core.dashboard import (
    allocator,
    browser,
    housekeeping,
    launch,
    link,
    notices,
    presenting,
    sidebar,
)
from regression_core.dashboard.text import plain
from regression_core.dashboard.visit import Visit
from regression_core.errors import InputError
from regression_core.figures.player import player_css
from regression_core.notices import Importance
from regression_core.progress import cancelled_by, checkpoint
from regression_core.solvers import kernel

PAGES = ("explore", "data", "compare", "diagnose", "predict", "export", "lessons", "talk")
SECONDS_TO_MAKE_WAY = 1.0
_LEAST_NOTICE = {"explore": Importance.DETAIL, "data": Importance.DETAIL, "lessons": None, "talk": None}
_FOLDER = Path(__file__).parent
# Pages share one sheet, since adding or removing one has the browser work out every style again.
_STYLE = (_FOLDER / "app.css").read_text(encoding="utf-8") + player_css()

# `launch` does this too, but `streamlit run` does not come by way of it.
launch.keep_private()
allocator.use_one_heap()
kernel.interpret_small_problems()


def run() -> None:
    is_new = "visit" not in st.session_state
    if is_new:
        st.session_state["visit"] = Visit(
            browser.find_tab(), link.language_from(st.query_params, st.context.locale)
        )
    visit: Visit = st.session_state["visit"]
    t = visit.t
    st.set_page_config("Lambdascope", str(_FOLDER / "icon.svg"), "wide", 280)
    st.logo(str(_FOLDER / "icon.svg"), size="large")
    # Streamlit's own few words are replaced in the style sheet.
    words = {name: json.dumps(t(f"app.word_{name}"), ensure_ascii=False) for name in ("upload", "formats")}
    st.html(
        f"<style>:root {{ --upload: {words['upload']}; --formats: {words['formats']}; }}\n{_STYLE}</style>"
    )
    visit.pages = {
        name: st.Page(
            partial(_show, name, visit), title=t(f"app.page_{name}"), url_path=name, default=name == PAGES[0]
        )
        for name in PAGES
    }
    page = st.navigation(list(visit.pages.values()), position="top")
    name = page.url_path or PAGES[0]
    if is_new:
        visit.desk.places |= link.places_from(st.query_params, name)
    housekeeping.tabs.share_talk(visit.tab)
    browser.set_up(visit.tab, t)
    _write_link(visit, name)  # A reload during a long fit must find this table too.
    visit.start_run()
    try:
        with cancelled_by(visit.check_in), _turn(visit):
            _draw(visit, page, name)
            _write_link(visit, name)
            visit.cache.settle_up()
    finally:
        housekeeping.start()


def _draw(visit: Visit, page: Any, name: str) -> None:
    top, origin = (
        st.sidebar.container(horizontal=True, horizontal_alignment="distribute", wrap=False, key="top"),
        visit.desk.origin,
    )
    with top:
        sidebar.language_switch(visit)

    @cache
    def draw_sidebar() -> None:
        with st.sidebar, _guarded(visit, "sidebar"):
            sidebar.show(visit)

    # Each part stays usable whatever goes wrong in another, and the sidebar even while a fit runs.
    with _guarded(visit, "analysis"):
        visit.fitting.refresh(draw_sidebar)
        visit.end_progress()
    if visit.desk.origin is not origin:
        st.rerun()  # The upload has been refused, after the sidebar was drawn for it.
    draw_sidebar()
    with _guarded(visit, "page"):
        with st.container():
            notices.show(visit, _LEAST_NOTICE.get(name, Importance.WARNING))
        page.run()
    with top:  # These come last, since the page may have moved λ.
        sidebar.history(visit)
    browser.offer_explanations(visit.explained_words)
    with _guarded(visit, "talk"):
        presenting.supply(visit, name)
    visit.end_progress()


@contextmanager
def _turn(visit: Visit) -> Iterator[None]:
    """Gives the run that this one cancelled a moment to stop, so that their memory does not add up."""
    turn, deadline = visit.tab.turn, time.monotonic() + SECONDS_TO_MAKE_WAY
    while not (has_turn := turn.acquire(timeout=0.02)) and time.monotonic() < deadline:
        checkpoint()
    try:
        yield
    finally:
        if has_turn:
            turn.release()


def _write_link(visit: Visit, page: str) -> None:
    wanted, address = link.link_to(visit.tab, page, visit.t.language), st.query_params.to_dict()
    # Rewriting a link that has just been followed would cost Back a second press.
    if wanted != {"lang": link.language_from({}, st.context.locale)} | address:
        st.query_params.from_dict(address := wanted)
    visit.tab.link = address


def _show(name: str, visit: Visit) -> None:
    if visit.has_analysis or name in ("data", "talk"):
        import_module(f"{__package__}.{name}").show(visit)


@contextmanager
def _guarded(visit: Visit, part: str) -> Iterator[None]:
    try:
        yield
    except InputError as refusal:
        st.error(plain(visit.t(refusal.message)))
    except Exception:
        logging.getLogger(__name__).exception("The %s failed", part)
        with st.container(key=f"fault_{part}"):
            st.error(plain(visit.t("app.fault")))
            st.button(visit.t("app.go_back"), on_click=visit.desk.go_back, key=f"after_fault_{part}")
