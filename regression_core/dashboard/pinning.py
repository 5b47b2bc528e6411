"""Making a pin of what a page shows."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from regression_core.dashboard.text import plain
from regression_core.dashboard.visit import Visit
from regression_core.errors import InputError
from regression_core.workspace.pins import LONGEST_CAPTION, Pin

Pinner = Callable[..., None]  # takes a pin's caption and whatever the player adds to it


def of_table(visit: Visit, view: str, detail: Sequence[str] = (), **changes: Any) -> Pinner | None:
    """`changes` are those by which this view's result differs from the one that the pages show."""
    if not visit.has_analysis:
        return None
    origin, columns = visit.desk.origin, visit.analysis.source.kinds
    # A typed row may be a real person's, so only the pin that draws it keeps it.
    typed_row = visit.shown_choices.typed_row if view == "contributions" else ()
    typed_row = tuple(cell for cell in typed_row if cell[0] in columns)
    choices = visit.shown_choices.changed(**changes, typed_row=typed_row)
    return partial(_add, visit, Pin(view, tuple(detail), origin.key, origin.name, choices))


def of_lesson(visit: Visit, view: str, *detail: str) -> Pinner:
    return partial(_add, visit, Pin(view, detail))


def _add(visit: Visit, pin: Pin, caption: str, **shown: Any) -> None:
    try:
        visit.desk.talk.add(replace(pin, caption=caption.strip()[:LONGEST_CAPTION], **shown))
        st.toast(visit.t("talk.pinned", count=len(visit.desk.talk.pins)), icon=":material/push_pin:")
    except InputError as refusal:
        st.toast(plain(visit.t(refusal.message)))


def pin_button(visit: Visit, name: str, pin: Pinner | None) -> None:
    """For what is no chart. A chart's own button is in the player."""
    if pin is None:
        return
    t, slot = visit.t, f"pin_{name}"

    def take() -> None:
        visit.widgets[slot] = not visit.widgets.get(slot)  # Under another key, the box is closed.
        pin(caption=st.session_state[f"{slot}_caption"])

    look: dict[str, Any] = {"icon": ":material/push_pin:", "type": "tertiary"}
    with (
        st.popover(t("player.pin"), key=f"{slot}_{visit.widgets.get(slot)}", **look),
        st.form(slot, border=False, clear_on_submit=True),
    ):
        st.text_input(t("player.caption"), key=f"{slot}_caption", max_chars=LONGEST_CAPTION, width=360)
        st.form_submit_button(t("player.pin"), on_click=take, type="primary")
