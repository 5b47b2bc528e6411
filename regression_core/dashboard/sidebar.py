"""What everyone needs: the data, the target, the features and the model."""

from functools import partial

import streamlit as st

from regression_core.dashboard.state import Origin
from regression_core.dashboard.text import plain
from regression_core.dashboard.visit import Visit, sample_origin
from regression_core.dashboard.widgets import bound, setting
from regression_core.design.roles import Roles
from regression_core.design.settings import MODELS
from regression_core.figures.axes import text_width
from regression_core.locales import LANGUAGES, Translator
from regression_core.models.penalties import PENALTIES
from regression_core.reading.samples import SAMPLES

ROOM_FOR_NAMES = 100  # Past this many letters, it is shorter to list the features that are left out.
_OWN = "own"


def show(visit: Visit) -> None:
    t = visit.t
    _data(visit)
    if visit.source is not None:
        numeric = [name for name, kind in visit.source.kinds.items() if kind == "number"]
        target = visit.roles.target if visit.roles else visit.settings.target
        setting(visit, st.selectbox, "target", numeric, value=target if target in numeric else None)
        setting(visit, st.checkbox, "log_target")
    with st.container(key="model"):
        setting(
            visit,
            st.segmented_control,
            "model",
            MODELS,
            format_func=lambda name: t(f"model.{name}"),
            required=True,
            width="stretch",
        )
    if PENALTIES[visit.settings.model].has_mix:
        setting(visit, st.slider, "mix", 0.0, 1.0, step=0.05, value=float(visit.settings.mix))
    if visit.roles is not None:
        _features(visit, visit.roles)


def language_switch(visit: Visit) -> None:
    def switch(language: str) -> None:
        visit.t = Translator(language)

    with st.container(key="language"):
        bound(
            visit,
            st.segmented_control,
            "language",
            visit.t("app.language"),
            visit.t.language,
            switch,
            list(LANGUAGES),
            format_func=LANGUAGES.get,
            required=True,
            label_visibility="collapsed",
        )


def _data(visit: Visit) -> None:
    t, origin, own = visit.t, visit.choices.origin, visit.own_data

    def take_upload() -> None:
        if (upload := st.session_state["upload"]) is not None:
            visit.open(Origin(upload.name, upload.getvalue(), language=t.language))

    def title(name: str) -> str:
        return own.name if own and name == _OWN else t(f"sample.title_{name}")

    st.file_uploader(t("app.upload"), key="upload", on_change=take_upload, label_visibility="collapsed")
    with st.popover(t("app.paste"), icon=":material/content_paste:", type="tertiary", key=f"paste_{id(own)}"):
        _paste(visit)
    bound(
        visit,
        st.selectbox,
        "data",
        t("app.data"),
        origin.name if origin.is_sample else _OWN,
        lambda name: visit.open(own if own and name == _OWN else sample_origin(name)),
        list(SAMPLES) if own is None else [_OWN, *SAMPLES],
        format_func=title,
    )
    if origin.is_sample:
        st.caption(plain(t(f"sample.credit_{origin.name}")))
    table = visit.source.table if visit.source else None
    if table is not None and len(table.sheets) > 1:
        sheet, sheets = table.recipe.sheet, table.sheets
        bound(
            visit, st.selectbox, "sheet", t("app.sheet"), sheet, lambda new: visit.change(sheet=new), sheets
        )


def _paste(visit: Visit) -> None:
    def take() -> None:
        visit.open(Origin(visit.t("app.pasted"), st.session_state["pasted"].encode("utf-8-sig", "replace")))

    with st.form("paste", border=False, clear_on_submit=True, enter_to_submit=False):
        st.text_area(visit.t("app.paste_here"), key="pasted", height=180, width=420)
        st.form_submit_button(visit.t("app.use_pasted"), on_click=take, type="primary")


def set_features(visit: Visit, chosen: list[str]) -> None:
    """Stores the features as differences from the default, which carry over to another target or file."""
    if (roles := visit.roles) is not None:
        wanted = {*chosen, *roles.reasons}
        exclude = [name for name in _candidates(visit, roles) if name not in wanted]
        visit.change(
            features=None, exclude=exclude, include=[name for name in chosen if name in roles.reasons]
        )


def _candidates(visit: Visit, roles: Roles) -> list[str]:
    settings = visit.settings
    taken = (roles.target, settings.weights, settings.split_column, settings.group_column)
    return [name for name in roles.kinds if name not in taken or name in roles.features]


def _features(visit: Visit, roles: Roles) -> None:
    t, candidates, in_use = visit.t, _candidates(visit, roles), set(roles.features)
    label = t("app.features", count=len(in_use), total=len(candidates))
    left_out = [name for name in candidates if name not in in_use]
    if _room_for(roles.features) <= max(ROOM_FOR_NAMES, _room_for(left_out)):
        bound(
            visit,
            st.multiselect,
            "features",
            label,
            roles.features,
            partial(set_features, visit),
            candidates,
            wrap=True,
        )
        return

    def leave_out(names: list[str]) -> None:
        set_features(visit, sorted(set(candidates) - set(names)))

    bound(
        visit,
        st.multiselect,
        "left_out",
        t("app.all_except", features=label) if left_out else label,
        left_out,
        leave_out,
        candidates,
        wrap=True,
        placeholder=t("app.choose_to_leave_out"),
    )
    st.button(t("app.choose_few"), type="tertiary", on_click=set_features, args=(visit, []))


def _room_for(names: list[str]) -> int:
    return sum(text_width(name) + 6 for name in names)
