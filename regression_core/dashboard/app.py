"""The frame around every page: navigation, the sidebar, the notices and the link."""

import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from pathlib import Path

import streamlit as st

from regression_core.dashboard import allocator, housekeeping, launch, link, notices, sidebar
from regression_core.dashboard.text import plain
from regression_core.dashboard.visit import Visit
from regression_core.errors import InputError
from regression_core.notices import Importance
from regression_core.solvers import kernel

PAGES = ("explore", "data", "compare", "diagnose", "predict", "export", "lessons")
_LEAST_NOTICE = {"": Importance.DETAIL, "data": Importance.DETAIL, "lessons": None}  # by path
_FOLDER = Path(__file__).parent
_STYLE = (_FOLDER / "app.css").read_text(encoding="utf-8")

# `launch` does this too, but `streamlit run` does not come by way of it.
launch.keep_private()
allocator.use_one_heap()
kernel.interpret_small_problems()


def run() -> None:
    if "visit" not in st.session_state:
        choices = link.choices_from(st.query_params, launch.opened)
        st.session_state["visit"] = Visit(choices, link.language_from(st.query_params, st.context.locale))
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
    visit.start_run()
    # Each part stays usable whatever goes wrong in another.
    with _guarded(visit, "analysis"):
        visit.refresh()
    with st.sidebar, _guarded(visit, "sidebar"):
        sidebar.language_switch(visit)
        sidebar.show(visit)
    with _guarded(visit, "page"):
        with st.container():
            if visit.error is not None or visit.has_analysis:
                notices.show(visit, _LEAST_NOTICE.get(page.url_path, Importance.WARNING))
        page.run()
    visit.end_progress()
    link.write_link(visit)
    visit.cache.settle_up()
    housekeeping.look_after(visit.cache)


def _show(name: str, visit: Visit) -> None:
    if visit.has_analysis or name == "data":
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
            st.button(visit.t("app.go_back"), on_click=visit.go_back, key=f"after_fault_{part}")
