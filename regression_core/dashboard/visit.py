"""One visitor's choices and what follows from them. Each page is a function of a `Visit`."""

import time
from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import cache
from typing import Any, TypeVar

import streamlit as st

from regression_core.analysis.findings import Findings
from regression_core.analysis.result import Analysis, Result
from regression_core.analysis.run import analyse, with_model
from regression_core.dashboard.allocator import release_memory
from regression_core.dashboard.cache import Cache
from regression_core.dashboard.state import Choices, Origin
from regression_core.dashboard.text import plain
from regression_core.design.roles import Roles, assign_roles
from regression_core.design.settings import Settings
from regression_core.design.source import InMemory, Source
from regression_core.errors import InputError
from regression_core.locales import Message, Translator
from regression_core.reading import load_table
from regression_core.reading.samples import FIRST_SAMPLE, load_sample

Value = TypeVar("Value")

SECONDS_BEFORE_PROGRESS = 0.5

sample_origin = cache(Origin)


class Visit:
    """Lives as long as the browser tab. `refresh` brings it up to date at the start of each run."""

    def __init__(self, choices: Choices, language: str) -> None:
        self.choices = choices
        self.t = Translator(language)
        # The visitor's own table stays on offer beside the samples.
        self.own_data = None if choices.origin.is_sample else choices.origin
        self.last_good: Choices | None = None
        self.kept: dict[str, Any] = {}  # what pages choose for themselves
        self.error: Message | None = None  # why the present choices give no analysis
        self.pages: dict[str, Any] = {}  # by name, for `st.switch_page` and `st.page_link`
        self.cache = Cache()
        self._next_report = 0.0
        self._reached = 0  # how many of the table, the roles and the analysis the present choices give

    @property
    def settings(self) -> Settings:
        return self.choices.settings

    @property
    def source(self) -> Source | None:
        return self.cache.peek("source") if self._reached >= 1 else None

    @property
    def roles(self) -> Roles | None:
        return self.cache.peek("roles") if self._reached >= 2 else None

    @property
    def has_analysis(self) -> bool:
        return self.cache.peek("analysis") is not None

    @property
    def analysis(self) -> Analysis:
        """The analysis of the present choices or, if they fail, of the last ones that worked."""
        if not self.has_analysis:
            st.rerun()  # It was dropped to make room, part-way through this run.
        return self.cache.peek("analysis")

    @property
    def result(self) -> Result:
        """The analysis at the chosen λ."""
        analysis, lambda_ = self.analysis, (self.last_good or self.choices).settings.lambda_
        # The control reports a number even where it rests on a λ that the data chose.
        validation = analysis.validation
        lambda_ = {validation.lambda_1se: "1se", validation.lambda_min: "min"}.get(lambda_, lambda_)  # type: ignore[arg-type]
        return self.cache.get(("result",), (analysis, lambda_), lambda: analysis.at(lambda_))

    @property
    def findings(self) -> Findings:
        """The result with what was chosen on Diagnose. Every page and every export starts from this."""
        kept = self.kept
        return Findings(
            self.result, kept.get("ridge_k"), kept.get("errors") == "hc3", kept.get("ridge_tests") == "biased"
        )

    def change(self, **changes: Any) -> None:
        """`changes` are fields of `ReadOptions` or `Settings`. Call it from a callback, or rerun after it."""
        self.choices = self.choices.changed(**changes)

    def set_lambda(self, value: float | str) -> None:
        """Takes effect at once, without a rerun."""
        self.change(lambda_=value)
        if self.last_good is not None:
            self.last_good = self.last_good.changed(lambda_=value)

    def open(self, origin: Origin) -> None:
        # A single split is a look at one table, and would hide that the next is a series.
        self.choices = self.choices.changed(**self.kept.pop("before_single", {})).moved_to(origin)
        for name in ("ridge_k", "row"):
            self.kept.pop(name, None)
        if not origin.is_sample:
            self.own_data = origin

    def go_back(self) -> None:
        self.choices = self.last_good or Choices(sample_origin(FIRST_SAMPLE))

    def remember(self, key: Hashable, build: Callable[[], Value], varying: Hashable = None) -> Value:
        """Something derived from the analysis, in this language. Only the latest `varying` is kept."""
        return self.cache.get(("derived", key), (self.analysis, self.t, varying), build)

    def progress(self, step: Message, share: float) -> None:
        """Shows a bar once a run is long. Drawing it is also where Streamlit cancels a superseded run."""
        now = time.monotonic()
        if now >= self._next_report:
            self._next_report = now + 0.1
            self._bar.progress(min(max(share, 0.0), 1.0), plain(self.t(step)))

    def start_run(self) -> None:
        self._bar = st.container(key="progress").empty()
        self._next_report = time.monotonic() + SECONDS_BEFORE_PROGRESS

    def end_progress(self) -> None:
        self._bar.empty()

    def refresh(self) -> None:
        choices, reached, error = self.choices, 0, None
        try:
            source = self._stage("source", (choices.origin, choices.options), lambda: self._read(choices))
            reached = 1
            choices = self.choices = choices.limited_to(set(source.kinds))
            on_terms = replace(choices.settings, lambda_="min", model="lasso", mix=0.5)
            roles = self._stage("roles", (source, on_terms), lambda: assign_roles(source, on_terms))
            reached = 2
            settings = replace(choices.settings, lambda_="min")
            self._stage("analysis", (source, settings), lambda: self._analyse(source, settings, roles))
            reached, self.last_good = 3, choices
        except InputError as refusal:
            error = refusal.message
        self.end_progress()
        self._reached, self.error = reached, error

    def _stage(self, slot: str, key: Any, build: Callable[[], Value]) -> Value:
        def build_unless_superseded() -> Value:
            value = build()
            # A newer run may be under way beside this one. Touching the session stops the older here,
            # before it can put back a table or a choice that the visitor has since replaced.
            st.session_state.get("visit")
            return value

        return self.cache.get(slot, key, build_unless_superseded)

    def _read(self, choices: Choices) -> Source:
        origin = choices.origin
        if origin.read and (origin.content is None or choices.options == origin.read.options):
            return origin.read
        if origin.content is None:
            return InMemory(load_sample(origin.name))
        table = load_table(
            origin.content,
            choices.options,
            name=origin.name,
            language=origin.language,
            progress=self.progress,
        )
        if table.frame.size > 10**6:
            release_memory()  # The parser's memory goes back before the fit takes its own.
        return InMemory(table, choices.options)

    def _analyse(self, source: Source, settings: Settings, roles: Roles) -> Analysis:
        previous: Analysis | None = self.cache.peek("analysis")
        if previous is not None and previous.roles is roles:
            analysis = with_model(previous, self.progress, model=settings.model, mix=settings.mix)
        else:
            analysis = analyse(source, settings, progress=self.progress, roles=roles)
        self.cache.drop(lambda slot: not isinstance(slot, str))
        return analysis
