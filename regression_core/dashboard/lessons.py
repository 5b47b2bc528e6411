"""The Lessons page: one question and one moving picture to a screen."""

from html import escape

import streamlit as st

from regression_core.dashboard import pinning
from regression_core.dashboard.player import play
from regression_core.dashboard.text import plain
from regression_core.dashboard.visit import Visit
from regression_core.dashboard.widgets import bound, place
from regression_core.errors import InputError
from regression_core.figures.scene import Scene
from regression_core.lessons.catalogue import LESSONS, OWN_TABLE, own_scene, scene_of
from regression_core.lessons.derivations import FORMULAS, breakable
from regression_core.lessons.simulations.zeros import ranked_terms
from regression_core.locales import Translator

_STYLE = """<style>
[data-testid="stMain"] [data-testid="stMainBlockContainer"] { padding-bottom: 0; }
.lesson-question { margin: 0; padding: 0; font-size: clamp(1.2rem, 1.9vw, 2.1rem); line-height: 1.2; }
.st-key-lesson_bar button { min-height: 2.1rem; padding-block: 0; white-space: nowrap; }
.st-key-lesson_bar > div:not(:first-child) { flex: none; }
/* The room depends on the sidebar, so the pickers ask their container and not the window. */
.st-key-lesson_choice { container-type: inline-size; }
.st-key-lesson_choice [role="radiogroup"] { display: grid; grid-template-columns: repeat(8, auto); gap: 3px; }
.st-key-lesson_choice [role="radiogroup"] button { margin: 0; padding-inline: 0.2rem; border-radius: 0.4rem; }
@container (width < 960px) {
  .st-key-lesson_choice [role="radiogroup"] { grid-template-columns: repeat(4, minmax(0, 1fr)); }
  .st-key-lesson_choice [role="radiogroup"] button { min-height: 1.75rem; height: 1.75rem; }
}
@container (width < 560px) {
  .st-key-lesson_choice [role="radiogroup"] { grid-template-columns: repeat(2, minmax(0, 1fr)); }
}
.st-key-lesson_parts [role="radiogroup"] { flex-wrap: wrap; row-gap: 3px; }
@media (width < 640px) {
  .st-key-lesson_bar > div:first-child { flex-basis: 100%; }
  .st-key-lesson_parts [role="radiogroup"] button { padding-inline: 0.55rem; }
  [role="dialog"] [data-testid="stHorizontalBlock"] { row-gap: 0.4rem; }
}
[role="dialog"] .katex-display > .katex { white-space: normal; }
[role="dialog"] .katex .base { margin-block: 0.2em; }
[role="dialog"] .katex-display { padding-bottom: 1rem; font-size: clamp(0.9rem, 1.2vw, 1.25rem); }
[role="dialog"] [data-testid="stColumn"] p { font-size: clamp(0.95rem, 1.15vw, 1.3rem); line-height: 1.4; }
</style>"""


def show(visit: Visit) -> None:
    t = Translator(visit.language)
    st.html(_STYLE)
    name = _chosen_lesson(visit)
    with st.container(horizontal=True, vertical_alignment="center", key="lesson_bar"):
        st.html(f'<h2 class="lesson-question">{escape(t(f"lesson.question_{name}"))}</h2>')
        wants_derivation = st.button(t("lesson.derivation"), icon=":material/function:")
        if st.button(t("lesson.try"), type="primary", help=t(f"lesson.next_{name}")):
            _go_to_own_table(visit, name)
    with st.container(horizontal=True, vertical_alignment="center", key="lesson_parts"):
        parts = {part: t(f"lesson.part_{part}") for part in LESSONS[name].parts}
        if not visit.analysis.offers("geometry"):  # That picture draws squared errors.
            parts.pop(OWN_TABLE, None)
        part = place(visit, f"lesson_part_{name}", t("lesson.choose_part"), parts)
        pair = _chosen_pair(visit) if part == OWN_TABLE else None
    if wants_derivation:
        st.dialog(t(f"lesson.question_{name}"), width="large")(_derivation)(visit, name, t)
    places, position = visit.desk.places, f"lesson_at_{part}"
    scene, pin = _scene(visit, name, part, pair), _pinner(visit, name, part, pair)
    start = LESSONS[name].parts[0] if part == OWN_TABLE else part  # The lessons' talk has no own table.
    news = play(scene, f"lesson_{part}", t, places.get(position), pin=pin, place=start)
    if news.value is not None:
        places[position] = news.value


def _chosen_lesson(visit: Visit) -> str:
    t = visit.t
    names = {name: f"{number} · {t(f'lesson.name_{name}')}" for number, name in enumerate(LESSONS, 1)}
    with st.container(key="lesson_choice"):
        return place(visit, "lesson", t("lesson.choose"), names, width="stretch")


def _chosen_pair(visit: Visit) -> tuple[int, int] | None:
    """The terms are remembered by their English names, which outlast a change of language or features."""
    t, analysis = visit.t, visit.analysis
    ranked = visit.remember("lesson terms", lambda: ranked_terms(analysis.shown))
    if len(ranked) < 2:
        return None
    names, identities = analysis.terms(t), analysis.terms(Translator())
    # The address shows the desk's places, and must not name an upload's columns.
    kept = visit.desk.places if visit.desk.origin.is_sample else visit.workspace.views

    def choose(slot: str, label: str, offered: list[int], default: int) -> int:
        wanted = (term for term in offered if identities[term] == kept.get(slot))
        return bound(
            visit,
            st.selectbox,
            slot,
            label,
            next(wanted, default),
            lambda term: kept.update({slot: identities[term]}),
            offered,
            format_func=names.__getitem__,
            label_visibility="collapsed",
            width=164,
        )

    first = choose("lesson_first", t("lesson.first_feature"), ranked, ranked[0])
    others = [term for term in ranked if term != first]
    # A somewhat weaker partner reaches zero well before the first does.
    return first, choose("lesson_second", t("lesson.second_feature"), others, others[len(others[:6]) // 3])


def _scene(visit: Visit, name: str, part: str, pair: tuple[int, int] | None) -> Scene:
    if part != OWN_TABLE:
        with st.spinner(visit.t("lesson.computing")):
            return scene_of(name, part, Translator(visit.language))
    if pair is None:
        raise InputError("lesson.needs_two")
    return visit.remember("lesson scene", lambda: own_scene(visit.analysis, pair, visit.t), pair)


def _pinner(visit: Visit, name: str, part: str, pair: tuple[int, int] | None) -> pinning.Pinner | None:
    if pair is None:
        return pinning.of_lesson(visit, "lesson", name, part)
    identities = visit.analysis.terms(Translator())
    return pinning.of_table(visit, "own_lesson", [identities[term] for term in pair])


def _go_to_own_table(visit: Visit, name: str) -> None:
    lesson = LESSONS[name]
    if visit.settings.model != lesson.model:
        visit.change(model=lesson.model)
    if lesson.section:
        visit.desk.places[f"{lesson.page}_section"] = lesson.section
    st.switch_page(visit.pages[lesson.page])


def _derivation(visit: Visit, name: str, t: Translator) -> None:
    with st.container(horizontal=True, horizontal_alignment="right"):
        if st.button(t("player.pin"), key="pin_derivation", icon=":material/push_pin:", type="tertiary"):
            pinning.of_lesson(visit, "derivation", name)(caption="")
            st.rerun()  # A dialog runs by itself, and only a whole run sends the talk to the browser.
    for number, formula in enumerate(FORMULAS[name], 1):
        words, mathematics = st.columns([2, 3], vertical_alignment="center", gap="medium")
        words.markdown(f"**{number}.** {plain(t(f'lesson.step_{name}_{number}'))}")
        mathematics.latex(breakable(formula))
