"""The settings that wait behind one more click: how terms are made, and how rows are split."""

from typing import Any

import streamlit as st

from regression_core.analysis.profile import count_incomplete
from regression_core.dashboard.visit import Visit
from regression_core.dashboard.widgets import bound, columns_setting, kept, setting
from regression_core.design.settings import RANGES
from regression_core.design.source import Source

_SPLITS = {
    "automatic": None,
    "random": None,
    "column": "split_column",
    "group": "group_column",
    "time": "time_column",
    "order": "keep_order",
}
_NO_SPLIT = {"split_column": None, "group_column": None, "time_column": None, "keep_order": False}


def terms(visit: Visit, source: Source) -> None:
    t, settings, kinds = visit.t, visit.settings, source.kinds
    features = visit.roles.features if visit.roles else list(kinds)
    numbers = [name for name in features if kinds[name] == "number"]
    amounts = [name for name in numbers if name not in settings.categories]
    dates = [name for name in features if kinds[name] == "date"]
    first, second, third = st.columns(3, gap="large")
    with first:
        st.subheader(t("data.derived"), anchor=False)
        columns_setting(visit, "log", amounts)
        columns_setting(visit, "polynomial", [*amounts, *dates])
        if settings.polynomial:
            _number(visit, "degree")
        columns_setting(visit, "calendar", dates)
        _interactions(visit, features)
    with second:
        st.subheader(t("data.levels_and_blanks"), anchor=False)
        columns_setting(visit, "categories", numbers)
        _number(visit, "pool_below")
        _reference(visit)
        setting(visit, st.checkbox, "drop_incomplete")
        if (roles := visit.roles) is not None:
            cost = visit.cache.get(("incomplete",), roles, lambda: count_incomplete(source, roles))
            st.caption(t("notice.rows_incomplete", count=cost, total=roles.split.count))
    with third:
        st.subheader(t("data.penalty"), anchor=False)
        columns_setting(visit, "unpenalised", features)
        _column(visit, "weights", [name for name, kind in kinds.items() if kind == "number"])
        for name in ("positive", "intercept", "standardize"):
            setting(visit, st.checkbox, name)


def split(visit: Visit, source: Source) -> None:
    t, settings, kinds = visit.t, visit.settings, source.kinds
    active = next((name for name, field in _SPLITS.items() if field and getattr(settings, field)), None)
    awaiting = visit.kept.get("split")  # It has been chosen, but its column has not.
    unnamed = "automatic" if settings.test_size is None else "random"
    chosen = active or (awaiting if awaiting in ("column", "group", "time") else unnamed)

    def choose(name: str) -> None:
        visit.kept["split"] = name
        test_size = {"automatic": None, "random": settings.test_size or 0.0}.get(
            name, settings.test_size or None
        )
        visit.change(**_NO_SPLIT | {"keep_order": name == "order"}, test_size=test_size)

    left, right = st.columns(2, gap="large")
    with left:
        bound(
            visit,
            st.radio,
            "split",
            t("data.how_to_split"),
            chosen,
            choose,
            list(_SPLITS),
            format_func=lambda name: t(f"data.split_{name}"),
        )
        if (field := _SPLITS[chosen]) not in (None, "keep_order"):
            _column(
                visit,
                str(field),
                [name for name, kind in kinds.items() if chosen != "time" or kind != "text"],
            )
    with right:
        automatic = t("data.automatic")
        _number(visit, "test_size", step=0.05, placeholder=automatic, disabled=chosen == "column")
        _number(visit, "folds", placeholder=automatic)
        _number(visit, "repeats", placeholder=automatic, disabled=chosen in ("time", "order"))
        _number(visit, "seed")
        setting(
            visit,
            st.checkbox,
            "refit",
            disabled=chosen == "column" or (visit.has_analysis and not visit.analysis.test_rows),
        )
    if visit.has_analysis:
        st.caption(t(visit.analysis.split_in_words))


def _number(visit: Visit, name: str, step: float = 1, **details: Any) -> None:
    _, low, high = RANGES[name]
    kind, value = type(step), getattr(visit.settings, name)
    shown = None if value is None else kind(value)
    bound(
        visit,
        st.number_input,
        name,
        visit.t(f"setting.label_{name}"),
        shown,
        lambda new: visit.change(**{name: new}),
        kind(low),
        kind(high),
        None if "placeholder" in details else "min",
        step,
        **details,
    )


def _column(visit: Visit, name: str, allowed: list[str]) -> None:
    target, chosen = visit.roles.target if visit.roles else None, getattr(visit.settings, name)
    offered = [column for column in dict.fromkeys([*allowed, chosen]) if column not in (None, target)]
    setting(visit, st.selectbox, name, offered, index=None)


def _interactions(visit: Visit, features: list[str]) -> None:
    t, pairs = visit.t, visit.settings.interactions

    def add(names: list[str]) -> None:
        visit.kept["pair"] = names if len(names) < 2 else []
        if len(names) == 2:
            visit.change(interactions=dict.fromkeys([*pairs, tuple(names)]).keys())

    started = [name for name in visit.kept.get("pair", []) if name in features]
    bound(visit, st.multiselect, "pair", t("data.add_interaction"), started, add, features)
    if pairs:
        setting(visit, st.multiselect, "interactions", pairs, value=list(pairs), format_func=" × ".join)


def _reference(visit: Visit) -> None:
    groups = visit.analysis.design.encoder.groups if visit.has_analysis else ()
    levels = {group[0].column: group[0].levels for group in groups if group[0].transform == "level"}
    if not levels:
        return
    t, chosen = visit.t, dict(visit.settings.reference)
    name = kept(visit, st.selectbox, "reference_column", t("setting.label_reference"), list(levels))

    def store(level: str | None) -> None:
        visit.change(reference={column: kept for column, kept in (chosen | {name: level}).items() if kept})

    bound(
        visit,
        st.selectbox,
        "reference_level",
        t("data.reference_level"),
        chosen.get(name),
        store,
        levels[name],
        index=None,
        placeholder=t("data.most_frequent"),
        label_visibility="collapsed",
    )
