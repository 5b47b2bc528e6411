"""The Explore page: four charts under one λ, and what the fit at that λ says."""

from functools import partial
from html import escape

import pandas as pd
import streamlit as st

from regression_core.analysis.result import Result
from regression_core.dashboard.player import play
from regression_core.dashboard.visit import Visit
from regression_core.figures.explore import exact_scene, explore_scene
from regression_core.figures.explore.summary import (
    MOST_KNOTS,
    coefficient_table,
    equation,
    order_table,
    sentence,
)
from regression_core.figures.scene import Scene
from regression_core.locales import Translator

MOST_ROWS_LISTED = 2000
ROWS_IN_VIEW, ROW_HEIGHT = 14, 35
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
    if not (result.fit.converged and result.final.converged):
        st.warning(t("fit.not_converged", count=1))
    st.caption(t("explore.charts_rest_on", count=analysis.train_rows))
    pieces = (f"<span>{escape(number)} <b>{escape(name)}</b></span>" for number, name in equation(result, t))
    st.html(f'<div class="explore-equation">{" ".join(pieces)}</div>')
    st.caption(_final_rows(result, t))

    order = visit.remember("explore order", lambda: order_table(analysis, t))
    left, right = st.columns([3, 2], gap="large") if len(order) else (st.container(), None)
    with left:
        _coefficients(result, t)
    if right is not None:
        with right:
            _order(order, analysis.train_rows, t)


def _solve(visit: Visit, value: float) -> Scene:
    visit.set_lambda(value)  # so that the picture and the text under it share one solution
    return visit.remember("explore frame", lambda: exact_scene(visit.result, visit.t), varying=value)


def _final_rows(result: Result, t: Translator) -> str:
    analysis = result.analysis
    return t("explore.refitted" if analysis.refits else "explore.not_refitted", count=analysis.final_rows)


def _coefficients(result: Result, t: Translator) -> None:
    st.subheader(t("explore.coefficient_table"), anchor=False)
    table = coefficient_table(result, t)
    _table(table.head(MOST_ROWS_LISTED + 1))
    notes = [_final_rows(result, t), t("explore.scales")]
    if len(table) > MOST_ROWS_LISTED + 1:
        notes.append(t("explore.table_is_cut", shown=MOST_ROWS_LISTED, count=len(table) - 1))
    st.caption(" ".join(notes))


def _order(order: pd.DataFrame, rows: int, t: Translator) -> None:
    st.subheader(t("explore.order"), anchor=False)
    _table(order)
    cut = t("explore.order_is_cut", count=MOST_KNOTS) if len(order) == MOST_KNOTS else ""
    st.caption(f"{t('explore.order_rests_on', count=rows)} {cut}")


def _table(table: pd.DataFrame) -> None:
    figures = {name: st.column_config.NumberColumn(format="%.4g") for name in table.select_dtypes(float)}
    height = ROW_HEIGHT * (min(len(table), ROWS_IN_VIEW) + 1) + 3
    st.dataframe(
        table, height=height, row_height=ROW_HEIGHT, hide_index=True, column_config=figures, placeholder="–"
    )
