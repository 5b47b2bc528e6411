"""Widgets that show a value held elsewhere, and hand back changes. Labels are plain text."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from mimetypes import guess_type
from typing import Any

import streamlit as st
from streamlit.runtime import Runtime
from streamlit.runtime.uploaded_file_manager import UploadedFile

from regression_core.dashboard.browser import session_id
from regression_core.dashboard.text import plain
from regression_core.dashboard.visit import Visit
from regression_core.errors import InputError
from regression_core.workspace.choices import Origin

UNLABELLED: dict[str, Any] = {"label_visibility": "collapsed"}  # Only screen readers get the label.
_UNSAID = object()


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
    key = f"{name}_{visit.language}"
    # Sending back what a widget has just said would wipe out a second, quick change to it.
    if visit.widgets.pop(key, _UNSAID) != value or key not in st.session_state:
        st.session_state[key] = value

    def on_change() -> None:
        if st.session_state.get("undo") or st.session_state.get("redo"):
            return  # In a quick run of undos, the browser still reports what the last one has changed.
        visit.widgets[key] = st.session_state[key]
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


def number(
    visit: Visit,
    name: str,
    label: str,
    value: float | None,
    store: Callable[[Any], None],
    limits: tuple[float, float],
    step: float = 1,
    **options: Any,
) -> None:
    """Streamlit would refuse in English, so the limits are checked here. A placeholder lets it be empty."""
    kind, (low, high) = type(step), limits

    def check(new: float | None) -> None:
        if new is not None and not low <= new <= high:
            raise InputError("app.out_of_range", name=label, low=low, high=high, value=new)
        store(new)

    shown, default = None if value is None else kind(value), None if "placeholder" in options else "min"
    bound(visit, st.number_input, name, label, shown, check, None, None, default, step, **options)


def kept(
    visit: Visit,
    widget: Callable[..., Any],
    name: str,
    label: str,
    offered: Collection[Any],
    within: dict[str, Any] | None = None,
    **options: Any,
) -> Any:
    """What a page shows, which is no setting and is not undone. It starts as the first that is offered.

    A dict offers its keys, and shows its values. It is kept `within` the table's views by default.
    """
    within = visit.workspace.views if within is None else within
    if widget is st.segmented_control:
        options["required"] = True
    if isinstance(offered, dict):
        options["format_func"] = offered.get
    values, value = list(offered), within.get(name)
    value = value if value in values else values[0]
    return bound(visit, widget, name, label, value, partial(within.__setitem__, name), values, **options)


def place(visit: Visit, name: str, label: str, titles: dict[str, str], **options: Any) -> str:
    """Where on a page the visitor is. The address holds it, and it stays when the table changes."""
    places = visit.desk.places
    places[name] = kept(visit, st.segmented_control, name, label, titles, places, **UNLABELLED, **options)
    return places[name]


def choice(
    visit: Visit, widget: Callable[..., Any], name: str, label: str, titles: dict, **options: Any
) -> Any:
    """The widget for one of the fields of `Choices` that need no new analysis."""
    value, store = getattr(visit.shown_choices, name), lambda new: visit.adjust(**{name: new})
    return bound(visit, widget, name, label, value, store, list(titles), format_func=titles.get, **options)


def uploader(visit: Visit, name: str, label: str, take: Callable[[Origin], None], **options: Any) -> None:
    """It hands its file over and is empty again, so that it never names one that is not in use."""
    turn = visit.widgets.get(name, 0)
    key = f"{name}_{turn}"

    def on_change() -> None:
        if isinstance(file := st.session_state[key], UploadedFile):
            visit.widgets[name] = 1 - turn
            Runtime.instance().uploaded_file_mgr.remove_file(session_id(), file.file_id)  # type: ignore[attr-defined]
            take(Origin(file.name, file.getvalue(), language=visit.t.language))

    st.file_uploader(label, key=key, on_change=on_change, **options)


def download(label: str, make: Callable[[], bytes], name: str, **look: Any) -> None:
    """The file is made only when the button is clicked, and the click does not run the page again."""
    look = {"icon": ":material/download:", "mime": guess_type(name)[0] or "application/octet-stream"} | look
    st.download_button(plain(label), make, name, on_click="ignore", **look)


def section(visit: Visit, page: str, names: Iterable[str]) -> str:
    """Sections look like tabs, but only the chosen one is computed."""
    label, titles = visit.t(f"app.page_{page}"), {name: visit.t(f"{page}.section_{name}") for name in names}
    return place(visit, f"{page}_section", label, titles)
