"""The choice of features, in the sidebar and for the Data page."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np
import streamlit as st

from regression_core.analysis.series import OrderedColumns, ordered_columns
from regression_core.dashboard.text import plain
from regression_core.dashboard.visit import Visit
from regression_core.dashboard.widgets import UNLABELLED, bound
from regression_core.design.roles import Roles
from regression_core.design.settings import Settings

FEW_FEATURES = 12
MOST_FEATURES_LISTED = 100


@dataclass(frozen=True)
class Candidates:
    """Only names, since Streamlit keeps a widget's callback, and would keep a table that it held."""

    names: list[str]
    start_excluded: set[str]

    @classmethod
    def of(cls, settings: Settings, roles: Roles) -> Candidates:
        taken = (roles.target, settings.weights, settings.split_column, settings.group_column)
        return cls(
            [name for name in roles.kinds if name not in taken or name in roles.features], {*roles.reasons}
        )

    def as_changes(self, chosen: Collection[str]) -> dict[str, Any]:
        """Features are kept as differences from the default, which carry over to another target or a copy."""
        wanted = set(chosen)
        return {
            "features": None,
            "exclude": [
                name for name in self.names if name not in wanted and name not in self.start_excluded
            ],
            "include": [name for name in self.names if name in wanted and name in self.start_excluded],
        }


def _range(
    visit: Visit, series: OrderedColumns, in_use: list[str], use: Callable[[Collection[str]], None]
) -> None:
    positions, is_used = series.positions, np.isin(series.names, in_use)
    ends = positions[is_used][[0, -1]] if is_used.any() else positions[[0, -1]]
    others, step = set(in_use) - set(series.names), float(np.diff(positions).min())

    def store(chosen: tuple[float, float]) -> None:
        inside = (positions >= chosen[0] - step / 2) & (positions <= chosen[1] + step / 2)
        use(others | set(compress(series.names, inside)))

    label = visit.t("app.range", name=series.title or visit.t("explore.position"))
    limits = float(positions[0]), float(positions[-1])
    bound(visit, st.slider, "range", label, tuple(ends.tolist()), store, *limits, step=step, format="%g")


def show(visit: Visit, roles: Roles) -> None:
    """The box only ever lists the features in use. Too many to list are taken out and put back by name."""
    t, in_use, candidates = visit.t, roles.features, Candidates.of(visit.settings, roles)
    label = t("app.features", count=len(in_use), total=len(candidates.names))

    def use(chosen: Collection[str]) -> None:
        visit.change(**candidates.as_changes(chosen))

    def toggle(column: str | None) -> None:
        if column is not None:
            use(set(in_use) ^ {column})

    def pick(name: str, offered: list[str]) -> None:
        words = t(f"app.feature_{name}")
        bound(visit, st.selectbox, name, words, None, toggle, offered, None, placeholder=words, **UNLABELLED)

    if series := ordered_columns(roles):
        _range(visit, series, in_use, use)
    if len(in_use) <= MOST_FEATURES_LISTED and not series:
        bound(visit, st.multiselect, "features", label, in_use, use, candidates.names, wrap=True)
    else:
        st.caption(plain(label))
        if left_out := sorted(set(candidates.names) - set(in_use)):
            pick("put_back", left_out)
    if len(in_use) > FEW_FEATURES:
        pick("take_out", in_use)
        st.button(t("app.choose_few"), type="tertiary", on_click=use, args=[[]])
