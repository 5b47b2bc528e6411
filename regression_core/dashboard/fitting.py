"""Brings a desk's table up to date with its choices, and redoes only the stages that a change affects."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from regression_core.analysis.result import Analysis
from regression_core.analysis.run import analyse, with_model
from regression_core.dashboard.allocator import release_memory
from regression_core.dashboard.cache import Cache
from regression_core.design.roles import Roles, assign_roles
from regression_core.design.settings import Settings
from regression_core.design.source import Source
from regression_core.errors import InputError
from regression_core.locales import Message
from regression_core.progress import Progress, checkpoint, silent
from regression_core.reading import ReadOptions
from regression_core.reading.file import find_format, unpacked
from regression_core.workspace.choices import Choices, Origin
from regression_core.workspace.copies import inherited, likeness_of, named_alike
from regression_core.workspace.desk import Desk

MOST_RECENT = 6  # analyses of the table on show, so that going back to one needs no fit
MOST_BYTES_WITH_RECENT = 256 * 1024**2  # A larger cache holds only the analysis on show.


@dataclass(frozen=True)
class Fitted:
    """How far some choices get: to a table, to its roles, and to an analysis or else an error."""

    origin: Origin
    choices: Choices
    source: Source | None = None
    roles: Roles | None = None
    analysis: Analysis | None = None
    error: Message | None = None


class Fitting:
    """A cancelled run may still be unwinding beside a newer one, so a `checkpoint` guards each change."""

    def __init__(self, desk: Desk, results: Cache, progress: Progress) -> None:
        self.desk, self.cache, self.progress = desk, results, progress

    @property
    def present(self) -> Fitted:
        return self._held("present") or Fitted(self.desk.origin, self.desk.workspace.choices)

    @property
    def good(self) -> Fitted | None:
        """That of the present choices or, if they fail, of the last that worked on this table."""
        return self._held("good")

    def refresh(self, before_fitting: Callable[[], None] = silent) -> None:
        """`before_fitting` is called once the table's columns are known, which is long before its fit is."""
        desk, workspace = self.desk, self.desk.workspace
        if workspace.may_inherit:
            self._inherit()
        present = self._prepare_present()
        before_fitting()
        present = self._analysed(present)
        checkpoint()
        if present.error and workspace.is_on_trial and self._fails_by_default(present):
            desk.refuse(present.error, _is_a_table_format(present.origin))
            self.refresh()
            return
        desk.accept()
        if present.analysis is not None:
            workspace.last_good = present.choices
            self._keep(present)
        elif self.good is None and workspace.last_good is not None:
            self._keep(self._analysed(self._prepared(desk.origin, workspace.last_good)))
        self.cache.put("present", present)

    def _fails_by_default(self, failed: Fitted) -> bool:
        """Whether the fault is the file's, and not that of choices which it inherited or was just given."""
        if not self.desk.workspace.past:
            return True
        return self._analysed(self._prepared(failed.origin, Choices())).error is not None

    def _held(self, slot: str) -> Fitted | None:
        fitted = self.cache.peek(slot)
        return fitted if fitted and fitted.origin is self.desk.origin else None

    def _keep(self, fitted: Fitted) -> None:
        before = self.cache.peek("good")
        if before is None or before.analysis is not fitted.analysis:
            room = MOST_RECENT - 1 if self.cache.size < MOST_BYTES_WITH_RECENT else 0
            earlier = [old for old in self._recent(fitted.source) if old is not fitted.analysis][:room]
            recent = [fitted.analysis, *earlier] if fitted.analysis else []
            # What is derived from an analysis is in a slot that starts with it.
            self.cache.drop(lambda slot: not isinstance(slot, str) and slot[0] not in recent)
            self.cache.put("recent", recent)
        self.cache.put("good", fitted if fitted.analysis else None)

    def _recent(self, source: Source | None) -> list[Analysis]:
        """The latest comes first."""
        return [analysis for analysis in self.cache.peek("recent") or [] if analysis.source is source]

    def _prepare_present(self) -> Fitted:
        origin, workspace = self.desk.origin, self.desk.workspace
        asked = workspace.choices
        fitted = self._prepared(origin, asked)
        checkpoint()
        workspace.choices = fitted.choices
        if lost := asked.lost_in(fitted.choices):
            self.desk.news.append(Message("workspace.no_longer_apply", lost=lost))
        if fitted.source is not None and not origin.is_sample:
            target = fitted.roles.target if fitted.roles else None
            workspace.likeness = replace(likeness_of(fitted.source), name=origin.name, target=target)
        self.cache.put("present", fitted)
        return fitted

    def _prepared(self, origin: Origin, choices: Choices) -> Fitted:
        fitted = Fitted(origin, choices)
        try:
            source = self._source(origin, choices.options, **choices.simulation)
            fitted = Fitted(origin, choices.limited_to(source.kinds), source)
            if (alike := self._with_same_terms(fitted)) is not None:
                return replace(fitted, roles=alike.roles)
            on_terms = _without_model(fitted.choices.settings)
            roles = self.cache.get("roles", (source, on_terms), lambda: assign_roles(source, on_terms))
        except InputError as refusal:
            return replace(fitted, error=refusal.message)
        return replace(fitted, roles=roles)

    def _analysed(self, fitted: Fitted) -> Fitted:
        if fitted.source is None or fitted.error:
            return fitted
        settings = replace(fitted.choices.settings, lambda_="min")
        try:
            if (alike := self._with_same_terms(fitted)) is not None:
                analysis = with_model(alike, self.progress, model=settings.model, mix=settings.mix)
            else:
                analysis = analyse(fitted.source, settings, progress=self.progress, roles=fitted.roles)
        except InputError as refusal:
            return replace(fitted, error=refusal.message)
        return replace(fitted, analysis=analysis)

    def _with_same_terms(self, fitted: Fitted) -> Analysis | None:
        """A recent analysis that differs at most in its model, and if possible not even in that."""
        settings = replace(fitted.choices.settings, lambda_="min")
        terms = _without_model(settings)
        alike = [old for old in self._recent(fitted.source) if _without_model(old.settings) == terms]
        return min(alike, key=lambda old: old.settings != settings, default=None)

    def _source(self, origin: Origin, options: ReadOptions, **simulation: Any) -> Source:
        def read() -> Source:
            good = self.good
            if (
                good
                and good.source
                and (good.choices.options, good.choices.simulation) == (options, simulation)
            ):
                return good.source
            source = origin.read(options, self.progress, **simulation)
            if source.table.frame.size > 10**6:
                release_memory()  # The parser's memory goes back before the fit takes its own.
            checkpoint()
            return source

        return self.cache.get("source", (origin, options, simulation), read)

    def _inherit(self) -> None:
        """An edited copy takes its forerunner's choices, under any that were made while it was being read."""
        desk, origin, workspace = self.desk, self.desk.origin, self.desk.workspace

        @cache
        def read(options: ReadOptions) -> Source | None:
            with suppress(InputError):
                return self._source(origin, options)
            return None

        plain = read(ReadOptions())
        columns = plain.kinds.keys() if plain else set[str]()
        known = [
            (old, old.likeness) for old in desk.workspaces.values() if old.likeness and old is not workspace
        ]
        # One with the very same columns comes first, and then the one that was changed last.
        for old, likeness in sorted(
            known, key=lambda pair: (pair[1].columns != columns, -pair[0].changed_at)
        ):
            if old.choices == Choices() and not old.sheets:
                continue
            if found := inherited(old.choices, likeness, named_alike(origin.name, likeness.name), read):
                choices, lost = found
                checkpoint()
                workspace.choose(choices.changed(**workspace.choices.differences))
                workspace.sheets = dict(old.sheets)
                if choices != Choices():
                    desk.news.append(Message("workspace.inherited", name=likeness.name))
                if lost:
                    desk.news.append(Message("workspace.no_longer_apply", lost=lost))
                break
        workspace.may_inherit = False


def _without_model(settings: Settings) -> Settings:
    """All that the terms and the folds depend on."""
    return replace(settings, lambda_="min", model="lasso", mix=0.5)


def _is_a_table_format(origin: Origin) -> bool:
    with suppress(InputError):
        return bool(find_format(unpacked(origin.content or b"")))
    return False
