"""Widgets that show a value held elsewhere, and hand back changes. Labels are plain text."""

from collections.abc import Callable, Collection, Iterable, Sequence
from mimetypes import guess_type
from typing import Any

import streamlit as st

from regression_core.dashboard.text import plain
from regression_core.dashboard.visit import Visit
from regression_core.errors import InputError

UNLABELLED: dict[str, Any] = {"label_visibility": "collapsed"}  # Only screen readers get the label.


def bound(
    visit: Visit,
    widget: Callable[..., Any],
    name: str,
    label: str,
    value: Any,
    store: Callable[[Any], None],
    *arguments: Any,
    **options: Any,
) -> Any:
    # `name` must come from a fixed set: Streamlit keeps each key's callback, with all it holds.
    # Options travel as their translated text, so each language has widgets of its own.
    key = f"{name}_{visit.t.language}"
    st.session_state[key] = value

    def on_change() -> None:
        try:
            store(st.session_state[key])
        except InputError as refusal:
            st.toast(plain(visit.t(refusal.message)))

    if widget in (st.selectbox, st.multiselect):
        options.setdefault("placeholder", visit.t("app.choose"))
    if widget is st.multiselect:
        options["select_all"] = False  # Streamlit would word that entry in English.
    widget(plain(label), *arguments, key=key, on_change=on_change, **options)
    return value


def setting(visit: Visit, widget: Callable[..., Any], name: str, *arguments: Any, **options: Any) -> None:
    """The widget for one field of `Settings`. `value` overrides what it shows."""
    value = options.pop("value", getattr(visit.settings, name))
    label = visit.t(f"setting.label_{name}")
    bound(visit, widget, name, label, value, lambda new: visit.change(**{name: new}), *arguments, **options)


def columns_setting(visit: Visit, name: str, allowed: Sequence[str]) -> None:
    """A setting that lists columns. One that is no longer allowed stays on offer until it is removed."""
    chosen = list(getattr(visit.settings, name))
    offered = list(dict.fromkeys([*allowed, *chosen]))
    setting(visit, st.multiselect, name, offered, value=chosen, disabled=not offered)


def kept(
    visit: Visit, widget: Callable[..., Any], name: str, label: str, offered: Collection[Any], **options: Any
) -> Any:
    """A choice that belongs to a page and not to the analysis. It starts as the first that is offered.

    A dict offers its keys, and shows its values.
    """
    if widget is st.segmented_control:
        options["required"] = True
    if isinstance(offered, dict):
        options["format_func"] = offered.get
    values, value = list(offered), visit.kept.get(name)
    value = value if value in values else values[0]
    return bound(
        visit, widget, name, label, value, lambda new: visit.kept.update({name: new}), values, **options
    )


def download(label: str, make: Callable[[], bytes], name: str, **look: Any) -> None:
    """The file is made only when the button is clicked, and the click does not run the page again."""
    look = {"icon": ":material/download:", "mime": guess_type(name)[0]} | look
    st.download_button(plain(label), make, name, on_click="ignore", **look)


def section(visit: Visit, page: str, names: Iterable[str]) -> str:
    """Sections look like tabs, but only the chosen one is computed."""
    label, titles = visit.t(f"app.page_{page}"), {name: visit.t(f"{page}.section_{name}") for name in names}
    return kept(visit, st.segmented_control, f"{page}_section", label, titles, **UNLABELLED)
