"""The Explore page: four charts under one λ, and what the fit at that λ says."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial
from html import escape
from typing import Any

import streamlit as st

from regression_core.analysis.axis import AXES
from regression_core.analysis.expectation import expectation
from regression_core.analysis.tables import fit as tables, odds
from regression_core.dashboard import pinning
from regression_core.dashboard.axis_menu import with_axis_menu
from regression_core.dashboard.player import play
from regression_core.dashboard.tables import show_table
from regression_core.dashboard.text import plain
from regression_core.dashboard.visit import Visit
from regression_core.dashboard.widgets import UNLABELLED, bound
from regression_core.design.planning import DEFAULT_TEST_SIZE
from regression_core.design.settings import Settings
from regression_core.figures.explore import exact_scene, explore_scene
from regression_core.figures.explore.summary import equation, sentence
from regression_core.figures.explore.tour import ERRORS
from regression_core.figures.scene import Scene
from regression_core.locales import Translator, prose
from regression_core.models.penalties import VARIANTS

_SINGLE_SPLIT = ("test_size", "repeats", "seed", "time_column", "keep_order")


def show(visit: Visit) -> None:
    t, analysis = visit.t, visit.analysis
    actions, axis = _split_actions(visit), visit.shown_choices.axis

    def draw() -> Scene:
        scene = explore_scene(analysis, t, criterion=visit.criterion, axis=axis)
        return _with_actions(with_axis_menu(scene, axis, t), actions, t)

    scene = visit.remember("explore scene", draw, (*actions, visit.criterion, axis))
    pin = pinning.of_table(visit, "explore", [visit.criterion] if visit.criterion else [])
    news = play(scene, "explore", t, visit.result.lambda_, partial(_solve, visit), pin=pin)
    if news.action in actions:
        visit.change(**actions[news.action])
        st.rerun()
    if news.action in AXES:
        visit.adjust(axis=news.action)
        st.rerun()
    if news.value is not None:
        visit.set_lambda(news.value, news.mark)
    result = visit.result

    st.html(f'<p class="explore-sentence">{escape(sentence(result, t))}</p>')
    if not analysis.test_rows:
        st.html(f'<p class="explore-expected">{escape(t(expectation(result)))}</p>')
    _ways_on(visit)
    if not result.converged:
        st.warning(t("fit.not_converged", count=1))
    _show_fit(visit, of_training=analysis.refits)
    if visit.findings.has_order and len((order := tables.order(visit.findings)).frame):
        show_table(visit, order)
    if analysis.refits:
        st.divider()
        st.header(t("explore.refitted", count=analysis.final_rows), anchor=False)
        _show_fit(visit, of_training=False)


def _ways_on(visit: Visit) -> None:
    t, analysis, rule = visit.t, visit.analysis, visit.result.rule
    with st.container(horizontal=True, vertical_alignment="center"):
        if analysis.has_lambda:
            names = {"min": t("explore.min"), "1se": t("explore.one_se"), "aic": "AIC", "bic": "BIC"}

            def choose(new: str | None) -> None:
                visit.adjust(lambda_=new or rule or "min")

            st.markdown(t("explore.rule"), width="content")
            bound(
                visit,
                st.segmented_control,
                "rule",
                t("explore.rule"),
                rule,
                choose,
                list(names),
                format_func=names.get,
                **UNLABELLED,
            )
        if st.button(t("explore.improve"), icon=":material/lightbulb:"):
            visit.desk.places["compare_section"] = "suggestions"
            st.switch_page(visit.pages["compare"])


def _show_fit(visit: Visit, of_training: bool) -> None:
    t, analysis = visit.t, visit.analysis
    pieces = (
        f"<span>{escape(number)} <b>{escape(name)}</b></span>"
        for number, name in equation(visit.result, t, of_training)
    )
    st.html(f'<div class="explore-equation">{" ".join(pieces)}</div>')
    is_refit = analysis.refits and not of_training
    legend = "explore.band" if analysis.test_rows else "explore.band_and_splits"
    notes = [analysis.split_in_words, t(legend) if analysis.has_lambda else None]
    if analysis.settings.model in VARIANTS:
        notes.insert(0, t(f"explore.about_{analysis.settings.model}", gamma=analysis.path.method.gamma))
    st.caption(t("explore.refit_note") if is_refit else plain(prose(notes, t)))
    has_tests = visit.findings.has_odds_tests and not of_training
    show_table(
        visit,
        odds.odds_ratios(visit.findings) if has_tests else tables.coefficients(visit.findings, of_training),
    )


def _split_actions(visit: Visit) -> dict[str, dict[str, Any]]:
    """The buttons on the error chart, with the settings that each changes."""
    analysis = visit.analysis
    split = analysis.design.split
    if not analysis.test_rows:
        order = {"time_column": split.settings.time_column, "keep_order": split.settings.keep_order}
        return {
            "single": {"test_size": DEFAULT_TEST_SIZE, "repeats": 1, "before_single": visit.settings, **order}
        }
    before = visit.choices.before_single
    back = {name: getattr(before or Settings(), name) for name in _SINGLE_SPLIT} | {"before_single": None}
    if split.kind in ("random", "group"):
        return {"all": back, "another": {"seed": (split.settings.seed + 1) % 2**32}}
    return {"all": back} if before and split.kind == "time" else {}


def _with_actions(scene: Scene, actions: Collection[str], t: Translator) -> Scene:
    charts = list(scene.charts)
    charts[ERRORS] = replace(charts[ERRORS], actions={name: t(f"explore.action_{name}") for name in actions})
    return replace(scene, charts=charts)


def _solve(visit: Visit, value: float) -> Scene:
    visit.set_lambda(value)  # The picture and the text under it then share one solution.
    axis = visit.shown_choices.axis
    return visit.remember(
        "explore frame", lambda: exact_scene(visit.result, visit.t, axis=axis), (value, axis)
    )
