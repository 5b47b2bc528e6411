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
    t, now, views = visit.t, vars(usual) | visit.choices.simulation, visit.workspace.views
    with st.container(horizontal=True, horizontal_alignment="distribute", wrap=False, key="simulation"):
        again = {"draw": (now["draw"] + 1) % 10**9}
        st.button(
            t("sample.draw"), icon=":material/casino:", type="tertiary", on_click=visit.change, kwargs=again
        )
        is_open = views.get("simulation", False)
        icon = f":material/expand_{'less' if is_open else 'more'}:"
        st.button(
            t("sample.change"),
            icon=icon,
            type="tertiary",
            on_click=views.update,
            kwargs={"simulation": not is_open},
        )
    # The sliders stay in the sidebar, since a popover would hide the charts that they move.
    for name in _STEPS if is_open else ():
        _slider(visit, name, now[name])


def _slider(visit: Visit, name: str, value: float) -> None:
    def store(new: float) -> None:
        visit.change(**{name: new})

    offered, label = sorted({*_STEPS[name], value}), visit.t(f"sample.label_{name}")
    bound(visit, st.select_slider, f"sample_{name}", label, value, store, offered, format_func="{:g}".format)
