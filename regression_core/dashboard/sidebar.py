"""What everyone needs: the data, the target, the features and the model."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from regression_core.dashboard import features, files, target
from regression_core.dashboard.visit import Visit
from regression_core.dashboard.widgets import UNLABELLED, bound, setting
from regression_core.design.settings import MODELS
from regression_core.locales import LANGUAGES, Translator
from regression_core.models.penalties import LASSOS, PENALTIES, VARIANTS
from regression_core.workspace.desk import Workspace


def show(visit: Visit) -> None:
    t = Translator(visit.language, visit.roles.family if visit.roles else visit.t.family)
    files.show(visit)
    if visit.source is not None:
        target.show(visit, visit.source)
    model = visit.settings.model
    with st.container(key="model"):
        bound(
            visit,
            st.segmented_control,
            f"model_{t.family}",  # Its options travel as their text, which depends on the family.
            t("setting.label_model"),
            "lasso" if model in LASSOS else model,
            lambda model: visit.change(model=model),
            [name for name in MODELS if name not in VARIANTS],
            format_func=lambda name: t(f"model.{name}"),
            required=True,
            width="stretch",
        )
    if model in LASSOS:
        with st.container(key="variant"):
            names = {name: t(f"model.variant_{name}") for name in LASSOS}
            bound(
                visit,
                st.segmented_control,
                "variant",
                t("model.variants"),
                model,
                lambda new: visit.change(model=new),
                LASSOS,
                format_func=names.get,
                required=True,
                width="stretch",
                **UNLABELLED,
            )
    if PENALTIES[model].has_mix:
        setting(visit, st.slider, "mix", 0.0, 1.0, step=0.05, value=float(visit.settings.mix))
    if visit.roles is not None:
        features.show(visit, visit.roles)


def language_switch(visit: Visit) -> None:
    def switch(language: str) -> None:
        visit.language = language

    with st.container(key="language", width="content"):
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


def history(visit: Visit) -> None:
    def step(move: Callable[[Workspace], None]) -> None:
        visit.desk.clear_messages()
        move(visit.workspace)

    workspace = visit.workspace
    with st.container(horizontal=True, wrap=False, width="content", gap=None, key="history"):
        for name, move, steps in (
            ("undo", Workspace.undo, workspace.past),
            ("redo", Workspace.redo, workspace.future),
        ):
            look: dict[str, Any] = {"icon": f":material/{name}:", "type": "tertiary", "disabled": not steps}
            label = visit.t(f"workspace.history_{name}")
            st.button(label, key=name, help=label, on_click=step, args=[move], **look)
