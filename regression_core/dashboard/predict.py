"""The Predict page: score a file or one typed row, with this fit or a saved model."""

from dataclasses import replace
from functools import partial
from pathlib import PurePath
from typing import Any

import numpy as np
import streamlit as st

from regression_core.analysis.model import Model, load_model
from regression_core.analysis.model_file import pack
from regression_core.analysis.scoring import score_file
from regression_core.analysis.tables.odds import unseen_rows
from regression_core.dashboard import pinning, typed_row
from regression_core.dashboard.notices import show_all
from regression_core.dashboard.player import play
from regression_core.dashboard.reading import reading_options
from regression_core.dashboard.tables import file_name, show_rows
from regression_core.dashboard.text import plain
from regression_core.dashboard.typed_row import predicted_label
from regression_core.dashboard.visit import Visit
from regression_core.dashboard.widgets import UNLABELLED, choice, download, section, uploader
from regression_core.errors import InputError
from regression_core.export.spreadsheet import csv_bytes
from regression_core.figures.names import text_width
from regression_core.figures.overview import observed_scene
from regression_core.figures.threshold import threshold_scene
from regression_core.locales.numbers import format_number
from regression_core.reading import ReadOptions
from regression_core.workspace.choices import INTERVAL_LEVELS, Origin
from regression_core.workspace.desk import Refusal


def show(visit: Visit) -> None:
    t, views = visit.t, visit.workspace.views
    saved: Origin | None = views.get("saved_model")
    result, threshold = visit.result, visit.shown_choices.threshold
    model = (
        _loaded(visit, saved)
        if saved
        else visit.remember("model", lambda: visit.findings.model, (result, threshold))
    )
    t, level = replace(t, family=model.family), visit.shown_choices.level
    has_threshold = saved is None and visit.analysis.offers("threshold")
    with st.container(horizontal=True, vertical_alignment="center"):
        chosen = section(visit, "predict", ("file", "row", "threshold") if has_threshold else ("file", "row"))
        if model.outcome is None:
            levels = {level: t("predict.interval", level=level) for level in INTERVAL_LEVELS}
            choice(visit, st.selectbox, "level", t("cli.help_level"), levels, width=190, **UNLABELLED)
        name = file_name(visit, "model.json") if saved is None else saved.name
        download(t("predict.save"), partial(pack, model), name, icon=":material/save:")
        with st.popover(t("predict.load"), icon=":material/folder_open:"):
            uploader(visit, "saved_model", t("predict.model_file"), partial(_take_model, visit))
        if saved is not None:
            st.button(t("predict.use_this_fit"), on_click=views.pop, args=["saved_model", None])
    name = t("predict.this_fit") if saved is None else saved.name
    values = {"target": model.label(t), "value": model.lambda_, "count": model.rows}
    st.caption(plain(t("predict.using", name=name, model=t(f"model.{model.kind}"), **values)))
    {"file": _file, "row": typed_row.show, "threshold": _threshold}[chosen](visit, model, level)


def _threshold(visit: Visit, model: Model, level: int) -> None:
    t, result = visit.t, visit.result
    assert model.outcome is not None
    rows = unseen_rows(result)
    draw = partial(
        threshold_scene, rows, model.outcome, model.label(t), t("chance.unseen_rows", count=len(rows[0])), t
    )
    news = play(
        visit.remember("threshold", draw, result),
        "threshold",
        t,
        model.threshold,
        lambda value: draw(min(value, 1)),
        pin=pinning.of_table(visit, "threshold"),
    )
    if news.value is not None and min(news.value, 1) != model.threshold:
        visit.adjust(threshold=min(news.value, 1.0))
        st.rerun()  # The button that saves the model has been drawn with the old one.
    st.caption(t("chance.about_threshold"))


def _loaded(visit: Visit, saved: Origin) -> Model:
    return visit.cache.get(("saved model",), saved, partial(load_model, saved.content or b""))


def _take_model(visit: Visit, saved: Origin) -> None:
    visit.desk.clear_messages()
    try:
        _loaded(visit, saved)
        visit.workspace.views["saved_model"] = saved
    except InputError as refusal:
        visit.desk.refusal = Refusal(saved.name, refusal.message)


def _needed_columns(visit: Visit, model: Model) -> None:
    t, needed = visit.t, model.needed
    st.caption(t("predict.needs", count=len(needed)) if needed else t("predict.needs_nothing"))
    with st.container(key="needed"):
        st.text(t("common.list_separator").join(needed))


def _file(visit: Visit, model: Model, level: int) -> None:
    t, views = visit.t, visit.workspace.views

    def take(upload: Origin | None) -> None:
        views.update(new_rows=upload, new_rows_options=ReadOptions())

    uploader(visit, "new_rows", t("predict.new_rows"), take)
    upload: Origin | None = views.get("new_rows")
    if upload is None or (content := upload.content) is None:
        _needed_columns(visit, model)
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(plain(t("predict.rows_from", name=upload.name)), width="content")
        st.button(
            t("workspace.remove"),
            on_click=take,
            args=[None],
            type="tertiary",
            icon=":material/close:",
            key="remove_rows",
        )
    options = views["new_rows_options"]

    def change(**changes: Any) -> None:
        views["new_rows_options"] = replace(options, **changes)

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
        headings = {
            "prediction": predicted_label(model, t),
            "lower": t("predict.lower"),
            "upper": t("predict.upper"),
            "class": t("chance.called_at", threshold=model.threshold),
            "note": t("predict.note"),
            "mean": t("heading.mean"),
        }
        # An added column is called prediction or prediction_lower and so on, perhaps with a number.
        by_kind = {name.rstrip("_0123456789").split("_")[-1]: name for name in added}
        for_notes = min(60 + 6 * max(map(text_width, table[by_kind["note"]].unique()), default=0), 400)
        columns = {
            name: st.column_config.Column(headings[kind], width=for_notes if kind == "note" else None)
            for kind, name in by_kind.items()
        }
        numbers, words = (
            [by_kind[kind] for kind in kinds if kind in by_kind]
            for kinds in (("prediction", "mean", "lower", "upper"), ("class", "note"))
        )
        shown = table[[*numbers, *words, *own]].head(1000)
        shown[numbers] = shown[numbers].map(format_number)
        height = min(35 * len(shown) + 38, 320)
        show_rows(visit, shown.set_axis(shown.index + 1), len(table), column_config=columns, height=height)
        show_all(visit, scored.notices, "scored", change)
        if accuracy := scored.accuracy:
            st.subheader(t("predict.against_target"), anchor=False)
            st.markdown(plain(t(accuracy.in_words)))
            predicted = scored.predictions["prediction"][accuracy.observed.index]
            if model.outcome is None:
                scene = observed_scene(accuracy.observed, predicted, model.target, t)
            else:
                rows = predicted.to_numpy(), accuracy.observed.to_numpy(), np.ones(len(predicted))
                scene = replace(
                    threshold_scene(rows, model.outcome, model.label(t), "", t, model.threshold),
                    control=None,
                    readouts=(),
                )
            play(scene, "observed", t)
    with st.expander(t("data.section_reading")):
        reading_options(visit, "new_rows", options, None if scored is None else scored.source, change)
