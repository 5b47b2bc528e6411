"""One session's view of its tab: the choices, and what follows from them. Each page is a function of it."""

import time
from collections.abc import Callable, Hashable
from typing import Any

import streamlit as st

from regression_core.analysis.findings import Findings
from regression_core.analysis.result import Analysis, Result
from regression_core.dashboard.fitting import Fitted, Fitting
from regression_core.dashboard.tabs import Tab
from regression_core.dashboard.text import plain
from regression_core.design.roles import Roles
from regression_core.design.settings import CRITERIA, Settings
from regression_core.design.source import Source
from regression_core.errors import InputError
from regression_core.locales import Message, Translator
from regression_core.locales.glossary import patterns
from regression_core.workspace.choices import Choices
from regression_core.workspace.desk import Workspace

SECONDS_BEFORE_PROGRESS = 0.5


class Visit:
    def __init__(self, tab: Tab, language: str) -> None:
        self.tab, self.desk, self.cache = tab, tab.desk, tab.cache
        self.fitting = Fitting(self.desk, self.cache, self.progress)
        self.language = language
        self.pages: dict[str, Any] = {}  # by name, for `st.switch_page` and `st.page_link`
        self.widgets: dict[str, Any] = {}  # what widgets note about themselves, for this session only
        self._next_report = 0.0
        self._under_way: tuple[Message, float] | None = None

    @property
    def t(self) -> Translator:
        """It has the words of the family that the pages show."""
        good = self.fitting.good
        return Translator(self.language, good.roles.family if good and good.roles else "gaussian")

    @property
    def workspace(self) -> Workspace:
        return self.desk.workspace

    @property
    def choices(self) -> Choices:
        return self.workspace.choices

    @property
    def settings(self) -> Settings:
        return self.choices.settings

    @property
    def source(self) -> Source | None:
        return self.fitting.present.source

    @property
    def roles(self) -> Roles | None:
        return self.fitting.present.roles

    @property
    def error(self) -> Message | None:
        """Why the present choices give no analysis."""
        return self.fitting.present.error

    @property
    def has_analysis(self) -> bool:
        return self.fitting.good is not None

    @property
    def shown(self) -> Fitted:
        if self.fitting.good is None:
            st.rerun()  # It was dropped to make room, part-way through this run.
        return self.fitting.good

    @property
    def analysis(self) -> Analysis:
        """The analysis of the present choices or, if they fail, of the last ones that worked."""
        analysis = self.shown.analysis
        assert analysis is not None
        return analysis

    @property
    def shown_choices(self) -> Choices:
        """Those that the pages show the result of."""
        return self.workspace.last_good or self.choices

    @property
    def result(self) -> Result:
        """The analysis at the chosen λ."""
        analysis, lambda_ = self.analysis, self.shown_choices.settings.lambda_
        try:
            return self.cache.get((analysis, "result"), lambda_, lambda: analysis.at(lambda_))
        except InputError as refusal:  # Where the outcomes are separated, λ = 0 has no fit.
            st.toast(plain(self.t(refusal.message)), duration="long")
            self.adjust(lambda_="min")
            return self.result

    @property
    def findings(self) -> Findings:
        """The result with what was chosen on Diagnose. Every page and every export starts from this."""
        return self.shown_choices.findings(self.result)

    @property
    def explained_words(self) -> list[tuple[str, str]]:
        columns = tuple(self.source.head.columns) if self.source else ()
        return self.cache.get("words", (self.language, columns), lambda: patterns(self.language, columns))

    def change(self, **changes: Any) -> None:
        """One step of undo. Call it from a callback, or rerun after it. See `Choices.changed`."""
        self.desk.clear_messages()
        if "sheet" in changes and (source := self.source) and source.recipe.sheet:
            self.workspace.turn_to_sheet(source.recipe.sheet, changes["sheet"])
        else:
            self.workspace.choose(self.choices.changed(**changes))

    def adjust(self, **changes: Any) -> None:
        """For a change that needs no new analysis, such as of λ. It takes effect without a rerun."""
        workspace = self.workspace
        workspace.choose(self.choices.changed(**changes))
        if workspace.last_good is not None:
            workspace.last_good = workspace.last_good.changed(**changes)

    @property
    def criterion(self) -> str | None:
        """The information criterion that was last chosen. Its mark stays when λ is moved away."""
        views, chosen = self.workspace.views, self.shown_choices.settings.lambda_
        if chosen in CRITERIA:
            views["criterion"] = chosen
        return views.get("criterion")

    def set_lambda(self, value: float, mark: int | None = None) -> None:
        """At one of the control's marks λ becomes that rule, and follows it from then on."""
        validation = self.analysis.validation
        rules = {validation.lambda_1se: "1se", validation.lambda_min: "min"}
        if mark is not None:
            self.adjust(lambda_=("min", "1se", self.criterion or "min")[mark])
        elif value != self.result.lambda_:
            self.adjust(lambda_=rules.get(value, value))

    def remember[Value](self, key: Hashable, build: Callable[[], Value], varying: Hashable = None) -> Value:
        """Something derived from the analysis, in this language. Only the latest `varying` is kept."""
        return self.cache.get((self.analysis, "derived", key), (self.t, varying), build)

    def progress(self, step: Message, share: float) -> None:
        """Shows a bar once a run is long."""
        now, self._under_way = time.monotonic(), (step, share)
        if now >= self._next_report:
            self._next_report = now + 0.1
            self._bar.progress(min(max(share, 0.0), 1.0), plain(self.t(step)))

    def check_in(self) -> None:
        """Streamlit stops a superseded or abandoned run when it touches the session."""
        st.session_state.get("visit")
        if self._under_way is not None:  # A step that last reported before the bar was due shows it now.
            self.progress(*self._under_way)

    def start_run(self) -> None:
        self._under_way = None
        self._bar = st.container(key="progress").empty()
        self._next_report = time.monotonic() + SECONDS_BEFORE_PROGRESS

    def end_progress(self) -> None:
        self._under_way = None
        self._bar.empty()
