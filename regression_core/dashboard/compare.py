"""The Compare page: which model, how ridge and the lasso differ, and how stable the choice of terms is."""

import streamlit as st

from regression_core.analysis import tables
from regression_core.analysis.comparison import as_model, compare
from regression_core.analysis.result import Analysis
from regression_core.analysis.stability import bootstrap
from regression_core.dashboard.player import play
from regression_core.dashboard.tables import show_table
from regression_core.dashboard.text import plain
from regression_core.dashboard.visit import Visit
from regression_core.dashboard.widgets import kept, section
from regression_core.figures.compare import comparison_scene, side_by_side_scene, stability_scene


def show(visit: Visit) -> None:
    sections = {"models": _models, "paths": _paths, "stability": _stability}
    titles = {name: visit.t(f"compare.section_{name}") for name in sections}
    sections[section(visit, "compare", titles)](visit)


def _as(visit: Visit, model: str) -> Analysis:
    return visit.remember(("as", model), lambda: as_model(visit.analysis, model, visit.progress))


def _models(visit: Visit) -> None:
    t, analysis = visit.t, visit.analysis
    comparison = visit.remember("comparison", lambda: compare(analysis, visit.progress))
    best = comparison.best
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(plain(t(comparison.verdict)), anchor=False)
        if best.model not in ("mean", analysis.settings.model):
            changes = {"model": best.model, "mix": best.mix or analysis.settings.mix}
            st.button(
                t("compare.use", model=t(f"compare.rival_{best.model}")),
                on_click=visit.change,
                kwargs=changes,
            )
    play(
        visit.remember("comparison scene", lambda: comparison_scene(analysis, comparison, t)), "comparison", t
    )
    show_table(visit, tables.comparison_table(analysis, comparison, t))


def _paths(visit: Visit) -> None:
    t = visit.t
    scene = visit.remember(
        "side by side", lambda: side_by_side_scene(_as(visit, "ridge"), _as(visit, "lasso"), t)
    )
    position: dict[str, float] = visit.remember("side by side position", dict)
    news = play(scene, "side_by_side", t, position.get("value"))
    if news.value is not None:
        position["value"] = news.value
    st.caption(t("compare.aligned", count=visit.analysis.train_rows))


def _stability(visit: Visit) -> None:
    t, own = visit.t, visit.analysis.settings.model
    model = "lasso" if own == "ols" else own
    if own == "ridge":
        label = t("setting.label_model")
        model = kept(
            visit,
            st.radio,
            "stability_model",
            label,
            ["lasso", "ridge"],
            format_func=lambda name: t(f"model.{name}"),
            horizontal=True,
            label_visibility="collapsed",
        )
    analysis = _as(visit, model)
    stability = visit.remember(("stability", model), lambda: bootstrap(analysis, progress=visit.progress))
    scene = visit.remember(("stability scene", model), lambda: stability_scene(analysis, stability, t))
    position = visit.remember(
        ("stability position", model), lambda: {"value": analysis.validation.lambda_min}
    )
    news = play(scene, "stability", t, visit.result.lambda_ if model == own else position["value"])
    if news.value is not None:
        position["value"] = news.value
        if model == own:
            visit.set_lambda(news.value)
    st.caption(
        t(
            "compare.resampled",
            model=t(f"model.{model}"),
            resamples=stability.resamples,
            count=analysis.final_rows,
        )
    )
    if stability.path.l1_ratio > 0:
        lambda_ = visit.result.lambda_ if model == own else position["value"]
        show_table(visit, tables.selection_table(analysis, stability, lambda_, t))
