"""The sidebar's choice of target and, for a yes/no target, of its event."""

from typing import Any

import numpy as np
import streamlit as st

from regression_core.dashboard.text import plain
from regression_core.dashboard.visit import Visit
from regression_core.dashboard.widgets import bound, setting
from regression_core.design.outcome import MOST_LEVELS
from regression_core.design.source import Source
from regression_core.figures.names import shorten_apart


def show(visit: Visit, source: Source) -> None:
    t, roles, settings = visit.t, visit.roles, visit.settings
    offered = visit.cache.get(("targets",), source, lambda: _possible_targets(source))
    chosen = roles.target if roles else settings.target

    def choose(name: str) -> None:
        visit.change(**{"target": name, "family": None, "event": None} | offered[name])

    bound(
        visit,
        st.selectbox,
        "target",
        t("setting.label_target"),
        chosen if chosen in offered else None,
        choose,
        list(offered),
    )
    if roles is None or roles.outcome is None:
        setting(visit, st.checkbox, "log_target")
        return
    levels, label = roles.outcome.levels, t("chance.choose_label")
    arguments = label, roles.outcome.event, lambda event: visit.change(event=event), levels
    if len(levels) > 2:
        bound(visit, st.selectbox, "event_among", *arguments)
    else:
        names = dict(zip(levels, map(plain, shorten_apart(levels, 12)), strict=True))
        bound(
            visit,
            st.segmented_control,
            "event",
            *arguments,
            format_func=names.get,
            required=True,
            width="stretch",
        )


def _possible_targets(source: Source) -> dict[str, dict[str, Any]]:
    """Each, with what else must change for it to be fitted at once."""
    head, found = source.head.iloc[:5000], dict[str, dict[str, Any]]()
    numbers = [name for name, kind in source.kinds.items() if kind == "number"]
    values = head[numbers].to_numpy()
    ends = np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf)
    has_two = dict(zip(numbers, ~((values > ends[0]) & (values < ends[1])).any(axis=0), strict=True))
    for name, kind in source.kinds.items():
        if kind == "number":
            found[name] = {"log_target": False} if has_two[name] else {}
        elif kind == "text" and 2 <= (count := head[name].nunique()) <= MOST_LEVELS:
            found[name] = {
                "log_target": False,
                "event": next(iter(head[name].mode()), None) if count > 2 else None,
            }
    return found
