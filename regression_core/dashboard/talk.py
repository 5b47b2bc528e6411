"""The Talk page: the pins in their order, to present, export or save."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from regression_core.dashboard import presenting
from regression_core.dashboard.text import plain
from regression_core.dashboard.visit import Visit
from regression_core.dashboard.widgets import UNLABELLED, bound, download
from regression_core.errors import InputError
from regression_core.lessons.catalogue import LESSONS
from regression_core.locales import Message, prose
from regression_core.talk.deck import data_held, talk_html
from regression_core.talk.slides import TOUR, Slide
from regression_core.workspace import saved
from regression_core.workspace.pins import LONGEST_CAPTION


def show(visit: Visit) -> None:
    t, talk = visit.t, visit.desk.talk
    with st.container(horizontal=True, vertical_alignment="center"):
        heading = t("talk.pins", count=len(talk.pins)) if talk.pins else t("talk.no_pins")
        st.subheader(heading, anchor=False)
        if talk.removed:
            _button(visit, "put_back", "undo", talk.put_back, type="tertiary")
        # The browser itself answers any button whose key starts so. See hosted.js.
        st.button(t("player.present"), key="present_all", icon=":material/play_arrow:", type="primary")
    st.caption(t("talk.how_to_step") if talk.pins else t("talk.how_to_pin"))
    for index, slide in enumerate(presenting.pinned(visit)):
        _pin(visit, index, slide)
    if not visit.desk.live_pins:
        _lessons(visit)
    if slides := presenting.slides(visit):
        _files(visit, slides)


def _lessons(visit: Visit) -> None:
    """The talk that is given while nothing is pinned. It can start at any of its lessons."""
    t = visit.t
    starts = {lesson.parts[0]: t(f"lesson.question_{name}") for name, lesson in LESSONS.items()}
    if visit.has_analysis:
        origin = visit.desk.origin
        starts[TOUR] = t("talk.tour_of", name=presenting.table_title(origin.key, origin.name, t))
    with st.container(border=True, gap=None):
        for place, title in starts.items():
            st.button(plain(title), key=f"present_{place}", icon=":material/play_arrow:", type="tertiary")


def _pin(visit: Visit, index: int, slide: Slide | Message) -> None:
    t, talk = visit.t, visit.desk.talk
    with st.container(horizontal=True, vertical_alignment="center", border=True, key=f"pin_row_{index}"):
        with st.container(gap="xsmall"):
            about = [slide.label, slide.table_name] if isinstance(slide, Slide) else [t(slide)]
            st.markdown(f"**{index + 1}** &ensp;{plain(' · '.join(filter(None, about)))}")
            bound(
                visit,
                st.text_input,
                f"caption_{index}",
                t("talk.caption_of", number=index + 1),
                talk.pins[index].caption,
                partial(talk.caption, index),
                placeholder=t("player.caption"),
                max_chars=LONGEST_CAPTION,
                **UNLABELLED,
            )
        with st.container(horizontal=True, width="content", gap=None, wrap=False, key=f"pin_tools_{index}"):
            tool = partial(_button, visit, type="tertiary", index=index)
            label = t("talk.action_present")
            look: dict[str, Any] = {"icon": ":material/play_arrow:", "type": "tertiary", "help": label}
            st.button(label, key=f"present_pin_{index}", disabled=isinstance(slide, Message), **look)
            tool("earlier", "arrow_upward", partial(talk.move, index, index - 1), disabled=index == 0)
            is_last = index == len(talk.pins) - 1
            tool("later", "arrow_downward", partial(talk.move, index, index + 1), disabled=is_last)
            tool("unpin", "close", partial(talk.remove, index))


def _button(
    visit: Visit, name: str, icon: str, act: Callable[[], None], index: int | None = None, **look: Any
) -> None:
    def on_click() -> None:
        try:
            act()
        except InputError as refusal:
            st.toast(plain(visit.t(refusal.message)))

    label = visit.t(f"talk.action_{name}")
    hint = None if index is None else label
    st.button(label, key=f"{name}_{index}", icon=f":material/{icon}:", help=hint, on_click=on_click, **look)


def _files(visit: Visit, slides: list[Slide]) -> None:
    t, desk = visit.t, visit.desk
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader(t("talk.to_show"), anchor=False)
        download(t("talk.export"), partial(talk_html, slides, t), "talk.html", key="export_talk")
        st.caption(plain(prose([t("talk.about_export"), *data_held(slides, t)], t)))
    if desk.live_pins:
        whole = desk.saved_talk()
        files = [one.origin.name for one in (whole, *whole.others) if one.origin.content is not None]
        with right:
            st.subheader(t("talk.to_edit"), anchor=False)
            download(t("talk.save"), partial(saved.pack, whole), f"talk{saved.ENDING}", key="save_talk")
            holds = t("talk.saves_files", names=files) if files else t("talk.saves_no_files")
            skipped = t("talk.skipped_not_saved") if whole.pins != desk.talk.pins else None
            st.caption(plain(prose([t("talk.about_save"), holds, skipped], t)))
