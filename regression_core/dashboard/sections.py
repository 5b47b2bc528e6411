"""The choice of the reports' sections, on the Export page."""

from functools import partial

import streamlit as st

from regression_core.analysis.sections import (
    checked_sections,
    kept_sections,
    offered_sections,
    usual_sections,
)
from regression_core.dashboard.visit import Visit
from regression_core.dashboard.widgets import bound


def sections_of(visit: Visit) -> list[str]:
    return kept_sections(visit.findings, visit.shown_choices.sections)


def choose_sections(visit: Visit) -> None:
    t, found, chosen = visit.analysis.words(visit.t), visit.findings, sections_of(visit)
    offered, usual = offered_sections(found), usual_sections(found)

    def store(name: str, is_wanted: bool) -> None:
        # The choice is read afresh, since two quick clicks can arrive in one run.
        names = set(kept_sections(found, visit.shown_choices.sections))
        ordered = checked_sections(found, names | {name} if is_wanted else names - {name})
        visit.adjust(sections=None if ordered == usual else tuple(ordered))

    label = t("report.choose_sections", count=len(chosen), total=len(offered))
    with st.popover(label, icon=":material/checklist:", type="tertiary", key="report_sections"):
        with st.container(gap="xsmall"):
            for name in offered:
                title = t(f"report.section_{name}")
                bound(visit, st.checkbox, f"report_{name}", title, name in chosen, partial(store, name))
        back = partial(visit.adjust, sections=None)
        st.button(t("report.usual_sections"), on_click=back, type="tertiary", disabled=chosen == usual)
