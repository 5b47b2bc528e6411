"""The Diagnose page: residuals, the least squares table, collinearity and the ridge trace."""

import numpy as np
import streamlit as st

from regression_core.analysis.findings import ridge_trace
from regression_core.analysis.residuals import Residuals, least_squares_residuals, residuals_of, rows_numbered
from regression_core.analysis.study import TEXTBOOK
from regression_core.analysis.tables import diagnostics as tables, odds
from regression_core.dashboard import pinning
from regression_core.dashboard.player import play
from regression_core.dashboard.tables import MOST_COLUMNS, show_rows, show_table
from regression_core.dashboard.text import plain
from regression_core.dashboard.visit import Visit
from regression_core.dashboard.widgets import choice, kept, section, setting
from regression_core.errors import InputError
from regression_core.figures.diagnose import collinearity_scene, residual_scene
from regression_core.figures.ridge import reach_for, ridge_scene
from regression_core.locales import prose
from regression_core.models.training import most_unpenalised


def show(visit: Visit) -> None:
    sections = {
        "residuals": _residuals,
        "least_squares": _least_squares,
        "collinearity": _collinearity,
        "ridge": _ridge,
    }
    analysis = visit.analysis
    if analysis.offers("odds_ratios"):
        sections["least_squares"] = _odds_ratios
    if not analysis.offers("ridge_trace"):
        del sections["ridge"]
    chosen = section(visit, "diagnose", sections)
    if chosen != "residuals" and analysis.has_lambda and not analysis.can_decompose:
        has_way = analysis.offers("ridge_trace") and visit.findings.term_count <= most_unpenalised(
            analysis.family
        )
        advice = visit.t("diagnose.try_least_squares") if has_way else None
        st.info(prose([visit.t("diagnose.too_large"), advice], visit.t))
    else:
        sections[chosen](visit)


def _residuals(visit: Visit) -> None:
    t, analysis, result = visit.t, visit.analysis, visit.result
    residuals = residuals_of(result, progress=visit.progress)
    numbers = residuals.rows["row"].to_numpy()
    charts, controls = st.container(), st.container(horizontal=True, vertical_alignment="bottom")
    with controls:
        features = sorted(analysis.features, key=lambda name: analysis.roles.kinds[name] == "text")
        name = kept(visit, st.selectbox, "against", t("diagnose.choose_feature"), features, width=240)
    feature = visit.remember(
        "feature", lambda: rows_numbered(analysis, numbers, [name])[name], (name, result.lambda_)
    )
    picked = visit.workspace.views.get("row")
    varying = result.lambda_, name, picked
    scene = visit.remember("residual scene", lambda: residual_scene(result, t, feature, picked), varying)
    with charts:
        news = play(
            scene, "residuals", t, pin=pinning.of_table(visit, "residuals", [name, str(picked or "")])
        )
    if news.point is not None and news.point != picked:
        visit.workspace.views["row"] = news.point
        st.rerun()
    with controls:
        picked = _row_controls(visit, residuals)
    row = visit.remember(
        "row", lambda: rows_numbered(analysis, np.array([picked]), _columns_to_show(visit)), picked
    )
    show_rows(
        visit,
        row.rename(columns={analysis.target: analysis.target_label(t)}) if analysis.roles.outcome else row,
    )
    model = t(f"model.{analysis.settings.model}")
    key = "diagnose.rests_on" if residuals.has_leverage else "diagnose.rests_on_without_leverage"
    rests_on = t(key, model=model, value=result.lambda_, count=residuals.count)
    sampled = t("diagnose.sampled", shown=len(numbers)) if len(numbers) < residuals.count else None
    st.caption(prose([rests_on, sampled], t))
    if analysis.offers("residual_checks"):
        show_table(visit, tables.residual_checks(visit.findings))
    show_table(visit, tables.worst_held_out(visit.findings))


def _columns_to_show(visit: Visit) -> list[str]:
    roles = visit.analysis.roles
    return list(dict.fromkeys([roles.target, *roles.kinds]))[:MOST_COLUMNS]


def _row_controls(visit: Visit, residuals: Residuals) -> int:
    t, left_out = visit.t, visit.settings.leave_out
    key = "diagnose.row_with_cook" if residuals.has_leverage else "diagnose.row_with_residual"
    sizes = residuals.prominence.set_axis(residuals.rows["row"]).sort_values(ascending=False).to_dict()
    rows = {row: t(key, number=str(row), value=value) for row, value in sizes.items()}
    picked = kept(visit, st.selectbox, "row", t("diagnose.choose_row"), rows, width=290)
    st.button(t("diagnose.leave_out"), on_click=visit.change, kwargs={"leave_out": (*left_out, picked)})
    if left_out:
        setting(visit, st.multiselect, "leave_out", left_out, value=list(left_out))
    return picked


def _least_squares(visit: Visit) -> None:
    t, analysis = visit.t, visit.analysis
    if not visit.findings.has_spare_rows:
        st.info(t("report.no_spare_rows", terms=visit.findings.term_count, rows=analysis.final_rows))
        return
    least_squares_residuals(analysis, progress=visit.progress)
    show_table(visit, tables.least_squares_summary(visit.findings))
    kinds = {name: t(f"diagnose.errors_{name}") for name in ("classical", "hc3")}
    choice(visit, st.radio, "errors", t("heading.std_error"), kinds, horizontal=True)
    show_table(visit, tables.least_squares(visit.findings))


def _odds_ratios(visit: Visit) -> None:
    try:
        for table in [odds.odds_summary(visit.findings), odds.odds_ratios(visit.findings)]:
            show_table(visit, table)
    except InputError as refusal:
        st.info(plain(visit.t(refusal.message)))


def _collinearity(visit: Visit) -> None:
    t, result = visit.t, visit.result
    headline, relief, details = tables.collinearity_in_words(visit.findings, t)
    st.subheader(plain(headline), anchor=False)
    scene = visit.remember("collinearity", lambda: collinearity_scene(result, t), result)
    play(scene, "collinearity", t, pin=pinning.of_table(visit, "collinearity"))
    st.markdown("\n".join(f"- {plain(sentence)}" for sentence in [relief, *details] if sentence))
    show_table(visit, tables.eigenvalues(visit.findings))


def _ridge(visit: Visit) -> None:
    t, analysis = visit.t, visit.analysis
    ridge_trace(analysis, progress=visit.progress)
    k, reach = visit.findings.k, reach_for(visit.findings.k)
    scene = visit.remember("ridge scene", lambda: ridge_scene(analysis, t, reach, k), reach)
    pin = pinning.of_table(visit, "ridge")
    news = play(scene, "ridge", t, k, lambda value: ridge_scene(analysis, t, reach, only=value), pin=pin)
    if news.value is not None:
        visit.adjust(**{"lambda_" if visit.findings.k_is_lambda else "ridge_k": news.value})
        if reach_for(news.value) > reach:
            st.rerun()  # A K that was typed beyond the axis needs a longer one.
    kinds = {name: t(f"diagnose.tests_{name}") for name in ("valid", "biased")}
    choice(visit, st.radio, "ridge_tests", t("diagnose.tests"), kinds, horizontal=True)
    found = visit.findings
    if not found.k_is_lambda:
        label = t("diagnose.use_k" if analysis.is_textbook else "diagnose.use_k_plain", k=found.k)
        st.button(label, on_click=visit.change, kwargs=TEXTBOOK | {"model": "ridge", "lambda_": found.k})
    for build in (tables.ridge, tables.ridge_summary, tables.ridge_suggestions):
        show_table(visit, build(found))
