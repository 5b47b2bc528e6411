"""The Predict page: score a file or one typed row, with this fit or a saved model."""

from functools import partial
from pathlib import PurePath
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from regression_core.analysis.model import Model, load_model
from regression_core.analysis.model_file import pack
from regression_core.analysis.scoring import FLAGS, score_file
from regression_core.dashboard.notices import show_all
from regression_core.dashboard.player import play
from regression_core.dashboard.reading import reading_options
from regression_core.dashboard.state import Origin
from regression_core.dashboard.tables import file_name, show_rows
from regression_core.dashboard.text import plain
from regression_core.dashboard.visit import Visit
from regression_core.dashboard.widgets import UNLABELLED, bound, download, kept, section
from regression_core.errors import InputError
from regression_core.export.spreadsheet import csv_bytes
from regression_core.figures.overview import contribution_scene, observed_scene
from regression_core.locales import Translator
from regression_core.locales.numbers import format_number
from regression_core.reading import ReadOptions

MOST_INPUTS = 24


def show(visit: Visit) -> None:
    t = visit.t
    with st.container(horizontal=True, vertical_alignment="center"):
        chosen = section(visit, "predict", ("file", "row"))
        levels = {level: t("predict.interval", level=level) for level in (95, 90, 80, 99)}
        level = kept(visit, st.selectbox, "level", t("cli.help_level"), levels, width=190, **UNLABELLED)
        model = _model(visit)
    saved = visit.kept.get("saved_model")
    name = t("predict.this_fit") if saved is None else saved.name
    values = {"target": _target_label(model, t), "value": model.lambda_, "count": model.rows}
    st.caption(plain(t("predict.using", name=name, model=t(f"model.{model.kind}"), **values)))
    (_file if chosen == "file" else _row)(visit, model, level)


def _upload(visit: Visit, name: str, label: str) -> Origin | None:
    """The file is kept outside the widget, which would forget it on another page."""

    def take() -> None:
        file = st.session_state[name]
        visit.kept[name] = None if file is None else Origin(file.name, file.getvalue())
        visit.kept.pop(f"{name}_options", None)

    st.file_uploader(label, key=name, on_change=take)
    return visit.kept.get(name)


def _model(visit: Visit) -> Model:
    t, result = visit.t, visit.result
    download(
        t("predict.save"), lambda: pack(result.model), file_name(visit, "model.json"), icon=":material/save:"
    )
    with st.popover(t("predict.load"), icon=":material/folder_open:"):
        saved = _upload(visit, "saved_model", t("predict.model_file"))
    if saved is None or not isinstance(saved.content, bytes):
        return result.model
    st.button(t("predict.use_this_fit"), on_click=visit.kept.pop, args=["saved_model"])
    return visit.cache.get(("saved model",), saved, partial(load_model, saved.content))


def _file(visit: Visit, model: Model, level: int) -> None:
    t = visit.t
    upload = _upload(visit, "new_rows", t("predict.new_rows"))
    if upload is None or (content := upload.content) is None:
        st.caption(
            plain(t("predict.needs", names=model.needed)) if model.needed else t("predict.needs_nothing")
        )
        return
    options = visit.kept.get("new_rows_options", ReadOptions())

    def change(**changes: Any) -> None:
        visit.kept["new_rows_options"] = ReadOptions(**vars(options) | changes)

    try:
        scored = visit.cache.get(
            ("scored",), (model, upload, options, level), lambda: score_file(model, content, options, level)
        )
    except InputError as refusal:
        st.error(plain(t(refusal.message)))
        scored = None
    if scored is not None:
        table = scored.table(t)
        name = f"{PurePath(upload.name).stem}-predictions.csv"
        download(t("predict.download"), lambda: csv_bytes(table), name, type="primary")
        own, added = table.columns[: scored.cells.shape[1]], table.columns[scored.cells.shape[1] :]
        headings = [
            _predicted(model, t),
            t("predict.lower"),
            t("predict.upper"),
            t("predict.note"),
            t("heading.mean"),
        ]
        columns = {
            name: st.column_config.Column(heading, width=190 if name == added[3] else None)
            for name, heading in zip(added, headings, strict=False)
        }
        numbers = [added[0], *added[4:], *added[1:3]]
        shown = table[[*numbers, added[3], *own]].head(1000)
        shown[numbers] = shown[numbers].map(format_number)
        height = min(35 * len(shown) + 38, 320)
        show_rows(visit, shown.set_axis(shown.index + 1), len(table), column_config=columns, height=height)
        show_all(visit, scored.notices, "scored", change)
        if accuracy := scored.accuracy:
            st.subheader(t("predict.against_target"), anchor=False)
            st.markdown(plain(t(accuracy.in_words)))
            predicted = scored.predictions["prediction"][accuracy.observed.index]
            play(observed_scene(accuracy.observed, predicted, model.target, t), "observed", t)
    with st.expander(t("data.section_reading")):
        reading_options(visit, "new_rows", options, None if scored is None else scored.source, change)


def _target_label(model: Model, t: Translator) -> str:
    return t("term.reading_log", name=model.target) if model.log_target else model.target


def _predicted(model: Model, t: Translator) -> str:
    return t("predict.median" if model.log_target else "predict.predicted", name=model.target)


def _row(visit: Visit, model: Model, level: int) -> None:
    t, typical = visit.t, model.typical_row()
    typed: dict[str, Any] = visit.cache.get(("typed row",), model, dict)
    inputs, outcome = st.columns([2, 3], gap="large")
    needed = model.needed
    with inputs:
        names = needed[:MOST_INPUTS]
        columns = st.columns(2)
        for index, name in enumerate(names):
            with columns[index % 2]:
                _input(visit, model, index, name, typed, typical[name])
        if len(needed) > len(names):
            st.caption(t("predict.rest_are_typical", count=len(needed) - len(names)))
    row = pd.DataFrame([typical | typed])
    (found,) = model.predict(row, level).to_dict("records")
    with outcome:
        with st.container(horizontal=True):
            st.metric(plain(_predicted(model, t)), format_number(found["prediction"]))
            if "mean" in found:
                st.metric(plain(t("predict.mean", name=model.target)), format_number(found["mean"]))
        st.markdown(t("predict.between", level=level, low=found["lower"], high=found["upper"]))
        for flag in filter(found.get, FLAGS):
            st.warning(t(f"predict.rows_{flag}", count=1))
        target = _target_label(model, t)
        play(contribution_scene(model.terms(t), model.contributions(row)[0], target, t), "contributions", t)


def _input(visit: Visit, model: Model, index: int, name: str, typed: dict[str, Any], typical: Any) -> None:
    def store(value: Any) -> None:
        is_date = model.recipe.columns[name].kind == "date" and not levels
        typed[name] = typical if value is None else pd.Timestamp(value) if is_date else value

    key, value, levels = f"input_{index}", typed.get(name, typical), model.levels(name)
    if levels:
        bound(visit, st.selectbox, f"{key}_level", name, value, store, levels)
    elif model.recipe.columns[name].kind == "date":
        ends = {"min_value": "1700-01-01", "max_value": "2200-01-01"}
        bound(visit, st.date_input, f"{key}_date", name, value.date(), store, **ends)
    else:
        step = 1 if typical % 1 == 0 else 10.0 ** np.floor(np.log10(abs(typical)) - 1)
        bound(visit, st.number_input, key, name, value, store, step=float(step), format="%.10g")
