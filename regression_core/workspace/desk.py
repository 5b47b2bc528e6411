"""All that one browser tab has open: a workspace for each table, with its own history."""

import time
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from regression_core.errors import InputError
from regression_core.locales import Message
from regression_core.reading.samples import FIRST_SAMPLE, SAMPLES
from regression_core.workspace.choices import Choices, Origin
from regression_core.workspace.copies import Likeness
from regression_core.workspace.pins import MOST_PINS, Pin, Talk
from regression_core.workspace.saved import Saved, is_saved_analysis, unpack

MOST_STEPS = 200
MOST_FILES = 12
MOST_BYTES = 2 * 1024**3

sample_origin = cache(Origin)


@dataclass
class Workspace:
    choices: Choices = field(default_factory=Choices)
    past: tuple[Choices, ...] = ()
    future: tuple[Choices, ...] = ()
    last_good: Choices | None = None  # the latest that gave an analysis
    sheets: dict[str, Choices] = field(default_factory=dict)  # as each of a workbook's other sheets was left
    views: dict[str, Any] = field(default_factory=dict)  # what pages show of this table, which is not undone
    likeness: Likeness | None = None  # by which an edited copy of the table is known
    is_on_trial: bool = False  # A new upload is, until it gives an analysis or is refused.
    may_inherit: bool = False  # A new upload may, until its forerunner has been looked for.
    changed_at: float = 0.0

    def choose(self, choices: Choices) -> None:
        if choices != self.choices:
            self.past, self.future = (*self.past, self.choices)[-MOST_STEPS:], ()
            self.choices, self.changed_at = choices, time.monotonic()

    def undo(self) -> None:
        if self.past:
            self.future = (self.choices, *self.future)
            self.past, self.choices, self.changed_at = self.past[:-1], self.past[-1], time.monotonic()

    def redo(self) -> None:
        if self.future:
            self.past = (*self.past, self.choices)
            self.choices, self.future, self.changed_at = self.future[0], self.future[1:], time.monotonic()

    def turn_to_sheet(self, present: str, wanted: str) -> None:
        """Each sheet is a table of its own."""
        self.sheets[present] = self.choices
        self.choose(self.sheets.get(wanted, Choices().changed(sheet=wanted)))

    def copy(self) -> Workspace:
        return replace(self, sheets=dict(self.sheets), views=dict(self.views))


@dataclass(frozen=True)
class Refusal:
    name: str
    reason: Message
    origin: Origin | None = None  # if other reading options or settings might yet make something of it


@dataclass
class Desk:
    origin: Origin = field(default_factory=lambda: sample_origin(FIRST_SAMPLE))  # the table on show
    previous: Origin | None = None  # the one before it
    files: dict[str, Origin] = field(default_factory=dict)  # by key, the most recently shown last
    workspaces: dict[str, Workspace] = field(default_factory=dict)  # by key. They outlast their files.
    places: dict[str, Any] = field(default_factory=dict)  # each page's section, and the lessons' positions
    talk: Talk = field(default_factory=Talk)
    # These two are shown until the visitor's next change.
    refusal: Refusal | None = None
    news: list[Message] = field(default_factory=list)

    @property
    def workspace(self) -> Workspace:
        return self.workspaces.setdefault(self.origin.key, Workspace())

    def clear_messages(self) -> None:
        self.refusal, self.news = None, []

    def show(self, origin: Origin) -> None:
        self.clear_messages()
        if origin.key != self.origin.key and not self.workspace.is_on_trial:
            self.previous = self.origin
        self.origin = origin
        if not origin.is_sample:
            self.files.pop(origin.key, None)
            self.files[origin.key] = origin

    def upload(self, origin: Origin) -> None:
        """Takes a table or a saved analysis. A file that has been here finds its workspace as it was left."""
        if is_saved_analysis(origin.name, origin.content or b""):
            try:
                saved = unpack(origin.content or b"")
            except InputError as refusal:
                self.refusal = Refusal(origin.name, refusal.message)
                return
            self.clear_messages()
            if not saved.has_only_pins:
                self.workspaces.setdefault(saved.origin.key, Workspace(saved.choices, is_on_trial=True))
                self.open(saved.origin, saved.choices, saved.sheets)
            self.take_talk(saved)
            return
        self.workspaces.setdefault(origin.key, Workspace(is_on_trial=True, may_inherit=True))
        origin, known = self._named_apart(origin), self.files.get(origin.key)
        self.show(known if known and known.name == origin.name else origin)

    def open(self, origin: Origin, choices: Choices, sheets: dict[str, Choices] | None = None) -> None:
        """Shows a table with these choices. Undo brings back any that it had."""
        is_known = origin.key in self.workspaces
        self.show(self._named_apart(origin))
        if is_known:
            self.workspace.choose(choices)
        else:
            self.workspaces[origin.key] = Workspace(choices)
        self.workspace.sheets |= sheets or {}

    def origin_of(self, key: str) -> Origin | None:
        return sample_origin(key) if key in SAMPLES else self.files.get(key)

    @property
    def live_pins(self) -> tuple[Pin, ...]:
        """All but those of files that have been removed."""
        return tuple(pin for pin in self.talk.pins if pin.table is None or self.origin_of(pin.table))

    def take_talk(self, saved: Saved) -> None:
        """Its pins follow any that are here already."""
        if left_out := self.talk.take(saved.pins):
            self.news.append(Message("talk.no_room", count=left_out, limit=MOST_PINS))
        elif saved.pins:
            self.news.append(Message("talk.opened", count=len(saved.pins)))
        for other in saved.others:
            self.workspaces.setdefault(other.origin.key, Workspace(other.choices))
            self.files.setdefault(other.origin.key, self._named_apart(other.origin))

    def saved(self, choices: Choices) -> Saved:
        """The table on show, with the pins that tell nothing of any other upload."""
        pins = [pin for pin in self.talk.pins if pin.table in (None, self.origin.key, *SAMPLES)]
        return Saved(self.origin, choices, dict(self.workspace.sheets), tuple(pins))

    def saved_talk(self) -> Saved:
        """The pins, with the files that they are of. Of a removed file not even the name is saved."""
        choices = {pin.table: pin.choices for pin in reversed(self.talk.pins)}
        origins = [self.files[key] for key in self.talk.tables if key in self.files]
        tables = [Saved(origin, choices[origin.key]) for origin in origins if origin.parts is None]
        sample = next((key for key in self.talk.tables if key in SAMPLES), FIRST_SAMPLE)
        first, *others = tables or [Saved(sample_origin(sample), choices.get(sample, Choices()))]
        return replace(first, pins=self.live_pins, others=tuple(others), has_only_pins=not tables)

    def accept(self) -> None:
        """Ends the present table's trial, and makes room for it among the files."""
        self.workspace.is_on_trial = False
        while len(self.files) > MOST_FILES or (
            sum(map(len, self.contents)) > MOST_BYTES and len(self.files) > 1
        ):
            others = [origin for origin in self.files.values() if origin is not self.origin]
            oldest = min(others, key=lambda origin: origin.key in self.talk.tables)  # Pinned files go last.
            self.remove(oldest)
            self.news.append(Message("workspace.made_room", name=oldest.name))

    def refuse(self, reason: Message, may_be_mended: bool) -> None:
        """Ends the present table's trial, and leaves all as it was before the upload."""
        refused = self.origin
        self.remove(refused)
        del self.workspaces[refused.key]
        self.refusal = Refusal(refused.name, reason, refused if may_be_mended else None)

    def remove(self, origin: Origin) -> None:
        """Lets go of a file. Its choices are kept, in case it or an edited copy comes again."""
        self.files.pop(origin.key, None)
        self.workspaces.setdefault(origin.key, Workspace()).views = {}  # They may hold cells.
        if self.origin.key == origin.key:
            self.show(self.previous or next(reversed(self.files.values()), sample_origin(FIRST_SAMPLE)))
        if self.previous and self.previous.key in (origin.key, self.origin.key):
            self.previous = None

    def go_back(self) -> None:
        """From choices that fail to the last that worked or, if none has, to the table before."""
        workspace = self.workspace
        self.clear_messages()
        if workspace.last_good is not None and workspace.last_good != workspace.choices:
            workspace.choose(workspace.last_good)
        elif workspace.past:
            workspace.undo()
        elif workspace.choices != Choices():
            workspace.choose(Choices())
        else:
            self.show(self.previous or sample_origin(FIRST_SAMPLE))

    def copy(self) -> Desk:
        """For another tab, whose changes must not reach this one."""
        workspaces = {key: workspace.copy() for key, workspace in self.workspaces.items()}
        return Desk(self.origin, self.previous, dict(self.files), workspaces, dict(self.places), self.talk)

    def take_work_of(self, other: Desk) -> None:
        """Of a table that both have, the workspace that was changed last is kept."""
        self.talk = other.talk
        for key, workspace in list(other.workspaces.items()):
            if workspace.is_on_trial:
                continue
            if workspace.changed_at >= self.workspaces.get(key, workspace).changed_at:
                self.workspaces[key] = workspace.copy()
            if (origin := other.files.get(key)) and origin.content is not None:
                self.files[key] = self._named_apart(origin)

    def take_pinned_files_of(self, other: Desk) -> None:
        for key in self.talk.tables:
            if key not in self.files and (origin := other.files.get(key)):
                self.files[key] = self._named_apart(origin)
                self.workspaces.setdefault(key, other.workspaces[key].copy())

    @property
    def contents(self) -> list[bytes]:
        """The bytes of every file that is held, among them those given to Predict."""
        viewed = [
            view for workspace in list(self.workspaces.values()) for view in list(workspace.views.values())
        ]
        held = (*self.files.values(), *viewed, self.refusal and self.refusal.origin)
        return [one.content for one in held if isinstance(one, Origin) and one.content]

    def _named_apart(self, origin: Origin) -> Origin:
        """Numbers a second file of the same name, as a browser does its downloads."""
        taken = {other.name for key, other in self.files.items() if key != origin.key}
        stem, dot, ending = origin.name.partition(".")
        name, number = origin.name, 1
        while name in taken and not origin.is_sample:
            number += 1
            name = f"{stem} ({number}){dot}{ending}"
        return origin if number == 1 else replace(origin, name=name)
