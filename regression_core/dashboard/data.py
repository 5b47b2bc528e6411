"""The Data page: what was read, what each column is for, and how rows and terms are made from them."""

from dataclasses import dataclass

import pandas as pd
import streamlit as st

from regression_core.analysis.profile import correlation_matrix, describe_columns
from regression_core.dashboard import options, pinning
from regression_core.dashboard.features import Candidates
from regression_core.dashboard.notices import show_all
from regression_core.dashboard.player import play
from regression_core.dashboard.reading import reading_options
from regression_core.dashboard.tables import show_rows
from regression_core.dashboard.visit import Visit
from regression_core.dashboard.widgets import bound, section
from regression_core.design.roles import Roles
from regression_core.design.source import Source
from regression_core.figures.names import text_width
from regression_core.figures.overview import correlation_scene
from regression_core.workspace.choices import Choices

MOST_COLUMNS_LISTED = 500
_TYPES = ("number", "category", "date")
_EDITABLE = ["use", "type"]


def show(visit: Visit) -> None:
    source, roles = visit.source, visit.roles
    if source is None:
        _reading(visit)
        return
    chosen = section(visit, "data", ("columns", "reading", "terms", "split"))
    if chosen == "terms":
        options.terms(visit, source)
    elif chosen == "split":
        options.split(visit, source)
    elif chosen == "reading" or roles is None:
        _reading(visit)
    else:
        _columns(visit, source, roles)
        _preview(visit, source)
        _correlations(visit, roles)


def _reading(visit: Visit) -> None:
    source = visit.source
    if visit.desk.origin.content is not None:
        reading_options(visit, "table", visit.choices.options, source.table if source else None, visit.change)
    if source is not None:
        target = visit.roles.target if visit.roles else None
        show_all(visit, [notice.sparing(target) for notice in source.notices], "reading", visit.change)
        _preview(visit, source)


def _preview(visit: Visit, source: Source) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", horizontal_alignment="right"):
        st.subheader(visit.t("data.preview"), anchor=False)
        pinning.pin_button(visit, "rows", None if visit.error else pinning.of_table(visit, "rows"))
    rows = int(visit.roles.split.row_starts[-1]) if visit.roles else len(source.head)
    show_rows(visit, source.head.set_axis(source.head.index + 1), rows, height=min(35 * rows + 38, 300))


def _correlations(visit: Visit, roles: Roles) -> None:
    t = visit.t
    matrix = visit.cache.get(("correlations",), roles, lambda: correlation_matrix(roles))
    if len(matrix) > 1:
        scene = visit.cache.get(("heat map",), (roles, t), lambda: correlation_scene(matrix, roles, t))
        play(scene, "correlations", t, pin=None if visit.error else pinning.of_table(visit, "correlations"))


def _columns(visit: Visit, source: Source, roles: Roles) -> None:
    t, names = visit.t, list(roles.kinds)
    if len(names) > MOST_COLUMNS_LISTED:
        wanted = visit.workspace.views.get("search", "")
        label = t("data.search", shown=MOST_COLUMNS_LISTED, count=len(names))
        bound(
            visit,
            st.text_input,
            "search",
            label,
            wanted,
            lambda new: visit.workspace.views.update(search=new),
        )
        names = [name for name in names if wanted.casefold() in name.casefold()][:MOST_COLUMNS_LISTED]
    looks = visit.cache.get(
        ("columns",), (roles, tuple(names)), lambda: describe_columns(source, roles, names)
    )
    in_use, types = set(roles.features), {t(f"data.type_{name}"): name for name in _TYPES}
    table = looks.assign(
        use=[name in in_use for name in names],
        name=names,
        type=[t(f"data.type_{_type_of(visit, roles, name)}") for name in names],
        role=[_role(visit, roles, name, in_use) for name in names],
    ).reset_index(drop=True)
    editor, kinds, candidates = _editor(visit, table), roles.kinds, Candidates.of(visit.settings, roles)
    table[_EDITABLE] = editor.start

    def take_edits() -> None:
        before, editor.now = editor.now, editor.start.copy()
        for row, edit in st.session_state[editor.key]["edited_rows"].items():
            for heading in edit.keys() & _EDITABLE:
                editor.now.loc[int(row), heading] = edit[heading]
        # Several ticks may arrive before the first has been fitted, so each time all are applied.
        ticked = {name for name, is_on in zip(names, editor.now["use"], strict=True) if is_on}
        chosen = (in_use - set(names)) | ticked
        choices = visit.choices
        if not editor.now["use"].equals(before["use"]):
            choices = choices.changed(**candidates.as_changes(chosen))
        for name, old, new in zip(names, before["type"], editor.now["type"], strict=True):
            if new != old and new in types:
                choices = _retyped(choices, kinds[name], name, types[new])
        visit.desk.clear_messages()
        visit.workspace.choose(choices)

    config = st.column_config
    columns = {
        "use": config.CheckboxColumn(t("data.use"), width=60),
        "name": config.TextColumn(t("data.column"), width=_width_of(table["name"], 170)),
        "type": config.SelectboxColumn(t("data.type"), options=list(types), required=True, width=85),
        "role": config.TextColumn(t("data.role"), width=_width_of(table["role"], 150)),
        "blanks": config.NumberColumn(t("data.blanks"), format="localized", width=60),
        "distribution": config.BarChartColumn(t("data.distribution"), y_min=0, width=85),
        "correlation": config.NumberColumn(t("data.correlation"), format="%.3f", width=85),
    }
    st.data_editor(
        table[list(columns)],
        column_config=columns,
        hide_index=True,
        key=editor.key,
        on_change=take_edits,
        placeholder="–",
        disabled=["name", "role", "blanks", "distribution", "correlation"],
        height=min(35 * len(names) + 38, 458),
    )
    st.caption(t("data.columns_note", count=len(roles.judged)))


def _width_of(texts: pd.Series, most: int) -> int:
    """All columns together fit a screen of 1024 px. A wider one shares out its spare room."""
    return min(20 + 7 * max(map(text_width, texts), default=0), most)


@dataclass
class _Editor:
    """Streamlit shows the browser's edits on top of the cells that it is given, until its key changes."""

    key: str
    names: list[str]
    start: pd.DataFrame  # the cells that it is given
    now: pd.DataFrame  # with the edits


def _editor(visit: Visit, table: pd.DataFrame) -> _Editor:
    """A new editor scrolls to the top, so the old one stays for as long as what it shows is true."""
    old, names, cells = visit.widgets.get("editor"), table["name"].tolist(), table[_EDITABLE]
    if old is None or old.key not in st.session_state or old.names != names or not old.now.equals(cells):
        key = "columns_b" if old and old.key == "columns_a" else "columns_a"
        visit.widgets["editor"] = _Editor(key, names, cells, cells)
    return visit.widgets["editor"]


def _type_of(visit: Visit, roles: Roles, name: str) -> str:
    return (
        "category" if roles.kinds[name] == "text" or name in visit.settings.categories else roles.kinds[name]
    )


def _role(visit: Visit, roles: Roles, name: str, in_use: set[str]) -> str:
    t, settings = visit.t, visit.settings
    if name in in_use:
        return t("data.role_feature")
    special = {settings.weights: "weights", settings.split_key: "split", roles.target: "target"}
    if name in special:
        return t(f"data.role_{special[name]}")
    return t("data.role_excluded", reason=t(f"data.reason_{roles.reasons.get(name, 'chosen')}"))


def _retyped(choices: Choices, kind: str, name: str, wanted: str) -> Choices:
    """A number becomes a category in the design. Any other change has the file read again."""
    categories = [column for column in choices.settings.categories if column != name]
    is_category = wanted == "category" and kind != "text"
    choices = choices.changed(categories=[*categories, name] if is_category else categories)
    if wanted in ("category", kind):
        return choices
    fields = ("text_columns", "number_columns", "date_columns")
    lists = {
        field: [column for column in getattr(choices.options, field) if column != name] for field in fields
    }
    return choices.changed(**lists | {f"{wanted}_columns": (*lists[f"{wanted}_columns"], name)})
