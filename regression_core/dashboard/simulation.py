"""The sidebar's controls for a simulated sample."""

from typing import Any

import streamlit as st

from regression_core.dashboard.visit import Visit
from regression_core.dashboard.widgets import bound
from regression_core.reading.samples import Simulation

_STEPS: dict[str, list[Any]] = {
    "rows": [20, 30, 50, 80, 100, 120, 150, 200, 300, 500, 1000, 2000, 5000],
    "noise": [0.0, 0.25, 0.5, 1.0, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 7.5, 10.0, 20.0],
    "correlation": [0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99],
}


def show(visit: Visit, usual: Simulation) -> None:
    t, now = visit.t, vars(usual) | visit.choices.simulation
    with st.container(horizontal=True, horizontal_alignment="distribute", wrap=False, key="simulation"):
        again = {"draw": (now["draw"] + 1) % 10**9}
        st.button(
            t("sample.draw"), icon=":material/casino:", type="tertiary", on_click=visit.change, kwargs=again
        )
        with st.popover(t("sample.change"), type="tertiary"):
            for name, steps in _STEPS.items():

                def store(value: float, name: str = name) -> None:
                    visit.change(**{name: value})

                offered, label = sorted({*steps, now[name]}), t(f"sample.label_{name}")
                bound(
                    visit,
                    st.select_slider,
                    f"sample_{name}",
                    label,
                    now[name],
                    store,
                    offered,
                    format_func="{:g}".format,
                    width=200,
                )
