"""Ties a session to its browser: finds the tab that it continues, and sets what Streamlit cannot."""

import re
import secrets
from pathlib import Path

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from regression_core.dashboard import housekeeping, launch, link
from regression_core.dashboard.tabs import Tab
from regression_core.locales import Translator

_SECRET = re.compile(r"[0-9a-f]{32}")
_SCRIPTS = (Path(__file__).with_name(name) for name in ("glossary.js", "page.js"))
_page = st.components.v2.component(
    "lambdascope_page", js="\n".join(script.read_text(encoding="utf-8") for script in _SCRIPTS)
)
_glossary = st.components.v2.component(
    "lambdascope_glossary", js="export default ({ data }) => void (window.lambdascopeWords = data);"
)


def session_id() -> str:
    context = get_script_run_ctx()
    assert context is not None
    return context.session_id


def find_tab() -> Tab:
    owner, session = str(st.context.cookies.get(_cookie_name())), session_id()
    if not _SECRET.fullmatch(owner):
        owner = secrets.token_hex(16)
    housekeeping.watch(session)
    return link.follow(st.query_params.to_dict(), housekeeping.tabs, owner, session, launch.opened)


def set_up(tab: Tab, t: Translator) -> None:
    def take_owner() -> None:
        # Another tab, opened at the same moment, has given the browser its secret first.
        if _SECRET.fullmatch(owner := str(st.session_state["page"]["owner"])):
            tab.owner = owner

    data = {
        "cookie": _cookie_name(),
        "owner": tab.owner,
        "language": t.language,
        "has_pins": bool(tab.desk.live_pins),
    }
    _page(key="page", data=data, on_owner_change=take_owner)


def offer_explanations(words: list[tuple[str, str]]) -> None:
    _glossary(key="glossary", data=words)


def _cookie_name() -> str:
    """A browser sends a cookie to every port of a host, and each server needs its own."""
    return f"lambdascope_{st.get_option('server.port')}"
