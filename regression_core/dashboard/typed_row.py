"""Predict's one typed row. What is typed is a choice, so it outlasts any change of model, and is undone."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from regression_core.analysis.contributions import contributions_of
from regression_core.analysis.model import Model
from regression_core.analysis.scoring import warnings_about
from regression_core.analysis.typed_row import FIRST_DAY, LAST_DAY, typed_cells
from regression_core.dashboard import pinning
from regression_core.dashboard.player import play
from regression_core.dashboard.text import plain
from regression_core.dashboard.visit import Visit
from regression_core.dashboard.widgets import UNLABELLED, bound, kept
from regression_core.figures.names import LONGEST_NAME, text_width
from regression_core.figures.overview import contribution_scene
from regression_core.locales import Translator
from regression_core.locales.numbers import format_number, percentage

INPUTS_AT_ONCE = 24


def predicted_label(model: Model, t: Translator) -> str:
    name = model.target if model.log_target else model.label(t)
    return replace(t, family=model.family)(
        "predict.median" if model.log_target else "predict.predicted", name=name
    )


def show(visit: Visit, model: Model, level: int) -> None:
    t, cells = replace(visit.t, family=model.family), typed_cells(model, dict(visit.choices.typed_row))
    inputs, outcome = st.columns([2, 3], gap="large")
    with inputs:
        _inputs(visit, model, cells)
    row = pd.DataFrame([cells])
    predictions = model.flagged(row, level)
    (found,) = predictions.to_dict("records")
    with outcome:
        if model.outcome is None:
            _amount(model, found, level, t)
        else:
            st.metric(plain(predicted_label(model, t)), percentage(found["prediction"]))
            answer = (
                model.outcome.event
                if found["prediction"] >= model.threshold
                else model.outcome.other_label(t)
            )
            st.markdown(plain(t("chance.called", threshold=model.threshold, answer=answer)))
        for warning in warnings_about(predictions, model.unseen_levels(model.conformed(row))):
            st.warning(plain(t(warning)))
        target = t("explore.left_side", name=model.label(t))
        is_of_this_table = not visit.workspace.views.get("saved_model")
        play(
            contribution_scene(*contributions_of(model, row, t), target, t),
            "contributions",
            t,
            pin=pinning.of_table(visit, "contributions") if is_of_this_table else None,
        )


def _amount(model: Model, found: dict[str, Any], level: int, t: Translator) -> None:
    with st.container(horizontal=True):
        st.metric(plain(predicted_label(model, t)), format_number(found["prediction"]))
        if "mean" in found:
            st.metric(plain(t("predict.mean", name=model.target)), format_number(found["mean"]))
    st.markdown(t("predict.between", level=level, low=found["lower"], high=found["upper"]))


def _inputs(visit: Visit, model: Model, cells: dict[str, Any]) -> None:
    t, needed, start = visit.t, model.needed, 0
    if len(needed) > INPUTS_AT_ONCE:
        pages = {
            first: t(
                "predict.inputs",
                first=first + 1,
                last=min(first + INPUTS_AT_ONCE, len(needed)),
                count=len(needed),
            )
            for first in range(0, len(needed), INPUTS_AT_ONCE)
        }
        start = kept(visit, st.selectbox, "inputs", t("setting.label_features"), pages, **UNLABELLED)
    names = needed[start : start + INPUTS_AT_ONCE]
    is_long = any(text_width(level) > LONGEST_NAME for name in names for level in model.levels(name))
    columns = st.columns(1 if is_long else 2)
    for index, name in enumerate(names):
        with columns[index % len(columns)]:
            _input(visit, model, f"input_{index}", name, cells[name])
    if visit.choices.typed_row:
        st.button(t("predict.reset_row"), on_click=visit.adjust, kwargs={"typed_row": ()}, type="tertiary")


def _input(visit: Visit, model: Model, key: str, name: str, value: Any) -> None:
    def store(new: Any) -> None:
        typed = dict(visit.choices.typed_row) | {name: new.isoformat() if hasattr(new, "isoformat") else new}
        visit.adjust(typed_row=tuple(pair for pair in typed.items() if pair[1] is not None))

    if levels := model.levels(name):
        bound(visit, st.selectbox, f"{key}_level", name, value, store, levels)
    elif isinstance(value, pd.Timestamp):
        bound(
            visit,
            st.date_input,
            f"{key}_date",
            name,
            value.date(),
            store,
            min_value=FIRST_DAY,
            max_value=LAST_DAY,
        )
    elif value is not None:
        step = 1 if value % 1 == 0 else 10.0 ** np.floor(np.log10(abs(value)) - 1)
        label = model.recipe.columns[name].named(name, visit.t)
        bound(visit, st.number_input, key, label, value, store, step=float(step), format="%.10g")
