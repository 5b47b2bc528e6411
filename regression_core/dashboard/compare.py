"""The Compare page: which model, how ridge and the lasso differ, and how stable the choice of terms is."""

from dataclasses import replace
from typing import Any

import streamlit as st

from regression_core.analysis.comparison import BASELINES, compare
from regression_core.analysis.findings import Findings
from regression_core.analysis.result import Analysis, Result
from regression_core.analysis.run import with_model
from regression_core.analysis.stability import bootstrap, resamples, stability_at
from regression_core.analysis.suggestions import trials_of
from regression_core.analysis.tables import fit as tables
from regression_core.dashboard import pinning
from regression_core.dashboard.player import play
from regression_core.dashboard.tables import show_table
from regression_core.dashboard.text import plain
from regression_core.dashboard.visit import Visit
from regression_core.dashboard.widgets import UNLABELLED, kept, section
from regression_core.figures.compare import comparison_scene, side_by_side_scene, stability_scene
from regression_core.models.penalties import PENALTIES


def show(visit: Visit) -> None:
    sections = {"models": _models, "suggestions": _suggestions, "paths": _paths, "stability": _stability}
    sections[section(visit, "compare", sections)](visit)


def _as(visit: Visit, model: str) -> Analysis:
    return visit.remember(("as", model), lambda: with_model(visit.analysis, visit.progress, model=model))


def _models(visit: Visit) -> None:
    t, analysis = visit.t, visit.analysis
    comparison = compare(analysis, progress=visit.progress)
    best = comparison.best
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(plain(t(comparison.verdict)), anchor=False)
        if best not in BASELINES:
            _offer(visit, best, comparison.mix)
    if not comparison.unbeaten_baseline:
        smallest = comparison.smallest
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.markdown(plain(t(smallest.in_words)))
            if replace(visit.settings, **smallest.changes) == visit.settings:
                st.badge(t("compare.in_use"), icon=":material/check:")
            elif smallest.terms < smallest.terms_of_best:
                st.button(t("compare.use_smallest"), on_click=visit.change, kwargs=smallest.changes)
    scene = visit.remember("comparison scene", lambda: comparison_scene(analysis, t))
    play(scene, "comparison", t, pin=pinning.of_table(visit, "comparison"))
    show_table(visit, tables.comparison(visit.findings))


def _offer(visit: Visit, model: str, mix: float) -> None:
    """A button for this model at its best λ, unless that is in use."""
    t, settings, penalty = visit.t, visit.settings, PENALTIES[model]
    changes: dict[str, Any] = {"model": model, "mix": mix if penalty.has_mix else settings.mix}
    if replace(settings, **changes) != settings:
        name = t("compare.net_with_mix", mix=mix) if penalty.has_mix else t(f"compare.rival_{model}")
        label = t("compare.use", model=name)
    elif penalty.has_lambda and settings.lambda_ != "min":
        label = t("compare.use_best")
    else:
        return
    st.button(label, on_click=visit.change, kwargs=changes | {"lambda_": "min"})


def _suggestions(visit: Visit) -> None:
    t, analysis = visit.t, visit.analysis
    tried = trials_of(analysis, progress=visit.progress)
    found = [one for one in tried if one.helps]
    st.subheader(
        t("compare.suggestions", count=len(found)) if found else t("compare.no_suggestions"), anchor=False
    )
    for index, one in enumerate(found):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False, border=True):
            words = f"**{plain(t(one.description))}**  \n{plain(t(one.gain_in_words))}"
            st.markdown(words, width="stretch")
            look: Any = "secondary" if index else "primary"
            if st.button(t("compare.apply"), key=f"suggestion_{index}", type=look):
                visit.change(**one.changes, lambda_=visit.result.rule or "min")
                st.switch_page(visit.pages["explore"])
    st.caption(t("compare.about_suggestions"))
    with st.expander(t("compare.tried", count=len(tried))):
        for one in tried:
            st.markdown(f"**{plain(t(one.description))}**  \n{plain(t(one.gain_in_words))}")
            if len(logged := [*one.changes.get("log", ()), *one.changes.get("log1p", ())]) > 1:
                st.caption(plain(", ".join(logged)))


def _paths(visit: Visit) -> None:
    t = visit.t
    scene = visit.remember(
        "side by side", lambda: side_by_side_scene(_as(visit, "ridge"), _as(visit, "lasso"), t)
    )
    position: dict[str, float] = visit.remember("side by side position", dict)
    news = play(scene, "side_by_side", t, position.get("value"), pin=pinning.of_table(visit, "side_by_side"))
    if news.value is not None:
        position["value"] = news.value
    st.caption(t("compare.aligned", count=visit.analysis.train_rows))


def _stability(visit: Visit) -> None:
    t, own = visit.t, visit.analysis.settings.model
    model = own if visit.analysis.has_lambda else "lasso"
    if own == "ridge":
        label, models = t("setting.label_model"), {name: t(f"model.{name}") for name in ("lasso", "ridge")}
        model = kept(visit, st.radio, "stability_model", label, models, horizontal=True, **UNLABELLED)
    analysis = _as(visit, model)
    bootstrap(analysis, progress=visit.progress)
    scene = visit.remember(("stability scene", model), lambda: stability_scene(analysis, t))
    # Another model than the visitor's own keeps its own λ, since the two are not comparable.
    rival = visit.remember(("stability result", model), lambda: [analysis.at("min")])

    def result_at(lambda_: float | None, mark: int | None = None) -> Result:
        if lambda_ is not None and model == own:
            visit.set_lambda(lambda_, mark)
        elif lambda_ is not None:
            rival[0] = analysis.at(lambda_)
        result = visit.result if model == own else rival[0]
        stability_at(result, progress=visit.progress)
        return result

    opening = (visit.result if model == own else rival[0]).lambda_
    pin = pinning.of_table(visit, "stability", model=model)
    news = play(
        scene, "stability", t, opening, lambda value: stability_scene(analysis, t, result_at(value)), pin=pin
    )
    result, name = result_at(news.value, news.mark), t(f"model.{model}")
    st.caption(t("compare.resampled", model=name, resamples=resamples(analysis), count=analysis.final_rows))
    if analysis.selects:
        show_table(visit, tables.selection(Findings(result)), model=model, lambda_=result.lambda_)
