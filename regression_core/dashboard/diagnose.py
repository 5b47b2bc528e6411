"""The Diagnose page: residuals, the least squares table, collinearity and the ridge trace."""

from functools import partial

import numpy as np
import streamlit as st

from regression_core.analysis import tables
from regression_core.analysis.collinearity import collinearity
from regression_core.analysis.residuals import Residuals, examine, rows_numbered
from regression_core.analysis.ridge_trace import ridge_trace
from regression_core.dashboard.player import play
from regression_core.dashboard.tables import MOST_COLUMNS, show_rows, show_table
from regression_core.dashboard.text import plain
from regression_core.dashboard.visit import Visit
from regression_core.dashboard.widgets import kept, section, setting
from regression_core.figures.diagnose import collinearity_scene, residual_scene
from regression_core.figures.ridge import ridge_scene
from regression_core.locales import Message


def show(visit: Visit) -> None:
    sections = {
        "residuals": _residuals,
        "least_squares": _least_squares,
        "collinearity": _collinearity,
        "ridge": _ridge,
    }
    chosen = section(visit, "diagnose", {name: visit.t(f"diagnose.section_{name}") for name in sections})
    if chosen != "residuals" and visit.analysis.least_squares is None:
        st.info(visit.t("diagnose.too_large"))
    else:
        sections[chosen](visit)


def _residuals(visit: Visit) -> None:
    t, analysis, result = visit.t, visit.analysis, visit.result
    report = partial(visit.progress, Message("diagnose.examining"))
    residuals = visit.remember(
        "residuals", lambda: examine(analysis, result.final, report=report), result.lambda_
    )
    numbers = residuals.rows["number"].to_numpy()
    charts, controls = st.container(), st.container(horizontal=True, vertical_alignment="bottom")
    with controls:
        name = kept(
            visit, st.selectbox, "against", t("diagnose.choose_feature"), analysis.features, width=240
        )
    feature = visit.remember(
        "feature", lambda: rows_numbered(analysis, numbers, [name])[name], (name, result.lambda_)
    )
    picked = visit.kept.get("row")
    scene = visit.remember(
        "residual scene",
        lambda: residual_scene(analysis, residuals, t, feature, picked),
        (result.lambda_, name, picked),
    )
    with charts:
        news = play(scene, "residuals", t)
    if news.point is not None and news.point != picked:
        visit.kept["row"] = news.point
        st.rerun()
    with controls:
        picked = _row_controls(visit, residuals)
    row = visit.remember(
        "row", lambda: rows_numbered(analysis, np.array([picked]), _columns_to_show(visit)), picked
    )
    show_rows(visit, row)
    model = t(f"model.{analysis.settings.model}")
    notes = [t("diagnose.rests_on", model=model, value=result.lambda_, count=residuals.count)]
    notes += [t("diagnose.sampled", shown=len(numbers))] * (len(numbers) < residuals.count)
    st.caption(" ".join(notes))
    show_table(visit, tables.checks_table(residuals, t))


def _columns_to_show(visit: Visit) -> list[str]:
    roles = visit.analysis.roles
    return list(dict.fromkeys([roles.target, *roles.kinds]))[:MOST_COLUMNS]


def _row_controls(visit: Visit, residuals: Residuals) -> int:
    t, left_out = visit.t, visit.settings.leave_out
    cook = residuals.rows.set_index("number")["cook"].sort_values(ascending=False).to_dict()
    picked = kept(
        visit,
        st.selectbox,
        "row",
        t("diagnose.choose_row"),
        list(cook),
        width=290,
        format_func=lambda number: t("diagnose.row_with_cook", number=str(number), value=cook[number]),
    )
    st.button(t("diagnose.leave_out"), on_click=visit.change, kwargs={"leave_out": (*left_out, picked)})
    if left_out:
        setting(visit, st.multiselect, "leave_out", left_out, value=list(left_out))
    return picked


def _least_squares(visit: Visit) -> None:
    t, analysis = visit.t, visit.analysis
    if not analysis.inference.residual_df > 0:
        st.info(
            t("notice.more_terms_than_rows", terms=len(analysis.inference.coef), rows=analysis.final_rows)
        )
        return
    report = partial(visit.progress, Message("diagnose.examining"))
    residuals = visit.remember(
        "least squares", lambda: examine(analysis, analysis.inference, robust=True, report=report)
    )
    show_table(visit, tables.least_squares_summary(analysis, residuals, t))
    kind = kept(
        visit,
        st.radio,
        "errors",
        t("table.std_error"),
        ["classical", "hc3"],
        format_func=lambda name: t(f"diagnose.errors_{name}"),
        horizontal=True,
    )
    show_table(visit, tables.least_squares_table(analysis, t, residuals if kind == "hc3" else None))


def _collinearity(visit: Visit) -> None:
    t, analysis = visit.t, visit.analysis
    l2 = visit.result.lambda_ * (1 - analysis.path.l1_ratio)
    found = collinearity(analysis.final_training, l2)
    headline, *details = tables.collinearity_reading(analysis, found, t)
    st.subheader(plain(headline), anchor=False)
    play(
        visit.remember("collinearity", lambda: collinearity_scene(analysis, found, t), l2), "collinearity", t
    )
    st.markdown("\n".join(f"- {plain(sentence)}" for sentence in details))
    show_table(visit, tables.eigenvalue_table(analysis, found, t))


def _ridge(visit: Visit) -> None:
    t, analysis = visit.t, visit.analysis
    trace = visit.remember("ridge trace", lambda: ridge_trace(analysis, visit.progress))
    scene = visit.remember("ridge scene", lambda: ridge_scene(analysis, trace, t))
    is_ridge = analysis.settings.model == "ridge"
    k = visit.result.lambda_ if is_ridge else visit.kept.get("ridge_k", trace.suggestions["cv"])
    news = play(scene, "ridge", t, k, lambda value: ridge_scene(analysis, trace, t, value))
    if news.value is not None:
        k = visit.kept["ridge_k"] = news.value
        if is_ridge:
            visit.set_lambda(k)
    if not is_ridge:
        st.button(
            t("diagnose.use_k", k=float(k)), on_click=visit.change, kwargs={"model": "ridge", "lambda_": k}
        )
    for table in (*tables.ridge_tables(analysis, trace, k, t), tables.ridge_suggestions(analysis, trace, t)):
        show_table(visit, table)
