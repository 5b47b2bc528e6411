"""Brings a desk's table up to date with its choices, and redoes only the stages that a change affects."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache

from regression_core.analysis.result import Analysis
from regression_core.analysis.run import analyse, with_model
from regression_core.dashboard.allocator import release_memory
from regression_core.dashboard.cache import Cache
from regression_core.design.roles import Roles, assign_roles
from regression_core.design.settings import Settings
from regression_core.design.source import Source
from regression_core.errors import InputError
from regression_core.locales import Message
from regression_core.progress import Progress, checkpoint
from regression_core.reading import ReadOptions
from regression_core.reading.file import find_format, unpacked
from regression_core.workspace.choices import Choices, Origin
from regression_core.workspace.copies import Likeness, inherited, named_alike
from regression_core.workspace.desk import Desk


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

    def refresh(self) -> None:
        desk = self.desk
        if desk.workspace.is_on_trial and desk.workspace.choices == Choices():
            self._inherit()
        present = self._attempt()
        if present.error and desk.workspace.is_on_trial:
            desk.refuse(present.error, _is_a_table_format(present.origin))
            present = self._attempt()
        workspace = desk.workspace
        if present.analysis is not None:
            desk.accept()
            workspace.last_good = present.choices
            self._keep(present)
        elif self.good is None and workspace.last_good is not None:
            self._keep(self._fit(desk.origin, workspace.last_good))
        self.cache.put("present", present)

    def _held(self, slot: str) -> Fitted | None:
        fitted = self.cache.peek(slot)
        return fitted if fitted and fitted.origin is self.desk.origin else None

    def _keep(self, fitted: Fitted) -> None:
        before = self.cache.peek("good")
        if before is None or before.analysis is not fitted.analysis:
            self.cache.drop(lambda slot: not isinstance(slot, str))
        self.cache.put("good", fitted if fitted.analysis else None)

    def _attempt(self) -> Fitted:
        origin, workspace = self.desk.origin, self.desk.workspace
        asked = workspace.choices
        fitted = self._fit(origin, asked)
        checkpoint()
        workspace.choices = fitted.choices
        if lost := asked.lost_in(fitted.choices):
            self.desk.news.append(Message("workspace.no_longer_apply", lost=lost))
        if fitted.source is not None and not origin.is_sample:
            source = fitted.source
            workspace.likeness = self.cache.get("likeness", source, lambda: Likeness.of(source))
        return fitted

    def _fit(self, origin: Origin, choices: Choices) -> Fitted:
        good, fitted = self.good, Fitted(origin, choices)
        try:
            source = self._source(origin, choices.options)
            fitted = Fitted(origin, choices.limited_to(source.kinds), source)
            settings = replace(fitted.choices.settings, lambda_="min")
            on_terms = _without_model(settings)
            if (
                good
                and good.analysis
                and (good.source, _without_model(good.choices.settings)) == (source, on_terms)
            ):
                fitted = replace(fitted, roles=good.roles)
                analysis = with_model(good.analysis, self.progress, model=settings.model, mix=settings.mix)
            else:
                roles = self.cache.get("roles", (source, on_terms), lambda: assign_roles(source, on_terms))
                fitted = replace(fitted, roles=roles)
                analysis = analyse(source, settings, progress=self.progress, roles=roles)
        except InputError as refusal:
            return replace(fitted, error=refusal.message)
        return replace(fitted, analysis=analysis)

    def _source(self, origin: Origin, options: ReadOptions) -> Source:
        def read() -> Source:
            if (good := self.good) and good.source and good.choices.options == options:
                return good.source
            source = origin.read(options, self.progress)
            if source.table.frame.size > 10**6:
                release_memory()  # The parser's memory goes back before the fit takes its own.
            checkpoint()
            return source

        return self.cache.get("source", (origin, options), read)

    def _inherit(self) -> None:
        """An edited copy takes the choices of the latest table that it is a copy of."""
        desk, origin = self.desk, self.desk.origin

        @cache
        def read(options: ReadOptions) -> Source | None:
            with suppress(InputError):
                return self._source(origin, options)
            return None

        for other in reversed(list(desk.files.values())):
            old = desk.workspaces[other.key]
            if other is origin or old.likeness is None or old.choices == Choices():
                continue
            if choices := inherited(old.choices, old.likeness, named_alike(origin.name, other.name), read):
                checkpoint()
                desk.workspace.choose(choices)
                desk.accept()
                if choices != Choices():
                    desk.news.append(Message("workspace.inherited", name=other.name))
                if lost := old.choices.lost_in(choices):
                    desk.news.append(Message("workspace.no_longer_apply", lost=lost))
                return


def _without_model(settings: Settings) -> Settings:
    """All that the terms and the folds depend on."""
    return replace(settings, lambda_="min", model="lasso", mix=0.5)


def _is_a_table_format(origin: Origin) -> bool:
    with suppress(InputError):
        return bool(find_format(unpacked(origin.content or b"")))
    return False
