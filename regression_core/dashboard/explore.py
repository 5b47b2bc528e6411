"""The Explore page: four charts under one λ, and what the fit at that λ says."""

from functools import partial
from html import escape

import streamlit as st

from regression_core.analysis.tables import fit as tables
from regression_core.dashboard.player import play
from regression_core.dashboard.tables import show_table
from regression_core.dashboard.visit import Visit
from regression_core.figures.explore import exact_scene, explore_scene
from regression_core.figures.explore.summary import equation, sentence
from regression_core.figures.scene import Scene

_STYLE = """<style>
.explore-sentence { margin: 1rem 0 0; font-size: 1.3rem; font-weight: 600; line-height: 1.35; }
.explore-equation { padding: 0.7rem 1rem; border-radius: 0.6rem; background: #8391A51A; font-size: 1.1rem; }
.explore-equation span { display: inline-block; }
.explore-equation b { font-weight: 600; }
</style>"""


def show(visit: Visit) -> None:
    t, analysis = visit.t, visit.analysis
    scene = visit.remember("explore scene", lambda: explore_scene(analysis, t))
    news = play(scene, "explore", t, visit.result.lambda_, partial(_solve, visit))
    if news.value is not None:
        visit.set_lambda(news.value)
    result = visit.result

    st.html(f'{_STYLE}<p class="explore-sentence">{escape(sentence(result, t))}</p>')
    if not result.converged:
        st.warning(t("fit.not_converged", count=1))
    st.caption(t("explore.charts_rest_on", count=analysis.train_rows))
    pieces = (f"<span>{escape(number)} <b>{escape(name)}</b></span>" for number, name in equation(result, t))
    st.html(f'<div class="explore-equation">{" ".join(pieces)}</div>')
    st.caption(
        t("explore.refitted" if analysis.refits else "explore.not_refitted", count=analysis.final_rows)
    )

    order = tables.order(visit.findings)
    show_table(visit, tables.coefficients(visit.findings, beside_training=True))
    if len(order.frame):
        show_table(visit, order)


def _solve(visit: Visit, value: float) -> Scene:
    visit.set_lambda(value)  # The picture and the text under it then share one solution.
    return visit.remember("explore frame", lambda: exact_scene(visit.result, visit.t), varying=value)
