"""The settings that wait behind one more click: how terms are made, and how rows are split."""

from typing import Any

import streamlit as st

from regression_core.analysis.profile import count_incomplete
from regression_core.dashboard.visit import Visit
from regression_core.dashboard.widgets import bound, columns_setting, kept, number, setting
from regression_core.design.settings import RANGES
from regression_core.design.source import Source
from regression_core.design.split_columns import split_columns
from regression_core.errors import InputError

_SPLITS = {
    "automatic": None,
    "random": None,
    "column": "split_column",
    "group": "group_column",
    "time": "time_column",
    "order": "keep_order",
}
_BY_COLUMN = ("split_column", "group_column", "time_column")
_NO_SPLIT: dict[str, Any] = dict.fromkeys(_BY_COLUMN)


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
        columns_setting(visit, "log1p", amounts)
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
        _family(visit)


def _family(visit: Visit) -> None:
    """Only a target of two numbers can be fitted either way."""
    t, roles = visit.t, visit.roles
    if roles and roles.kinds[roles.target] == "number" and (roles.outcome or visit.settings.family):
        names = {name: t(f"chance.family_{name}") for name in ("binomial", "gaussian")}

        def choose(name: str) -> None:
            visit.change(family=name, event=None, log_target=False)

        bound(
            visit,
            st.radio,
            "family",
            t("setting.label_family"),
            roles.family,
            choose,
            list(names),
            format_func=names.get,
        )


def split(visit: Visit, source: Source) -> None:
    t, settings, kinds = visit.t, visit.settings, source.kinds
    active = next((name for name, field in _SPLITS.items() if field and getattr(settings, field)), None)
    chosen = active or ("automatic" if settings.test_size is None else "random")

    def columns_for(field: str) -> list[str]:
        roles = visit.roles or (visit.analysis.roles if visit.has_analysis else None)
        found = visit.cache.get(("split", field), roles, lambda: split_columns(field, roles) if roles else [])
        return [name for name in found if name in kinds]

    def choose(name: str) -> None:
        """A split by a column starts on the likeliest, so that the fit always is what the control shows."""
        changes: dict[str, Any] = {"keep_order": name == "order", "before_single": None}
        if (field := _SPLITS[name]) in _BY_COLUMN:
            if not columns_for(field):
                raise InputError("data.no_split_column")
            changes[field] = columns_for(field)[0]
        test_size = {"automatic": None, "random": settings.test_size or 0.0}
        visit.change(**_NO_SPLIT | changes, test_size=test_size.get(name, settings.test_size or None))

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
        if (field := _SPLITS[chosen]) in _BY_COLUMN:
            setting(
                visit, st.selectbox, field, list(dict.fromkeys([*columns_for(field), settings.split_key]))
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
    label, value = visit.t(f"setting.label_{name}"), getattr(visit.settings, name)
    number(
        visit, name, label, value, lambda new: visit.change(**{name: new}), RANGES[name][1:], step, **details
    )


def _column(visit: Visit, name: str, allowed: list[str]) -> None:
    target, chosen = visit.roles.target if visit.roles else None, getattr(visit.settings, name)
    offered = [column for column in dict.fromkeys([*allowed, chosen]) if column not in (None, target)]
    setting(visit, st.selectbox, name, offered, index=None)


def _interactions(visit: Visit, features: list[str]) -> None:
    t, pairs = visit.t, visit.settings.interactions

    def add(names: list[str]) -> None:
        visit.workspace.views["pair"] = names if len(names) < 2 else []
        if len(names) == 2:
            visit.change(interactions=dict.fromkeys([*pairs, tuple(names)]).keys())

    started = [name for name in visit.workspace.views.get("pair", []) if name in features]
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
