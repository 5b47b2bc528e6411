"""Where a table comes from, and all that was chosen for it. Both are values that never change."""

from collections.abc import Collection
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from hashlib import sha256
from typing import Any, Literal

from regression_core.analysis.axis import AXES, Axis
from regression_core.analysis.findings import Findings
from regression_core.analysis.result import Result
from regression_core.analysis.sections import SectionName
from regression_core.design.settings import ONE_COLUMN, SEVERAL_COLUMNS, Settings
from regression_core.design.source import InMemory, Source
from regression_core.errors import InputError
from regression_core.locales import Message
from regression_core.progress import Progress, silent
from regression_core.reading import ReadOptions, load_table
from regression_core.reading.recipe import Recipe
from regression_core.reading.samples import SIMULATION_RANGES, load_sample

INTERVAL_LEVELS = (95, 90, 80, 99)

_READING = {option.name for option in fields(ReadOptions)}
_SETTINGS = {setting.name for setting in fields(Settings)}


@dataclass(frozen=True, eq=False)
class Origin:
    """A sample's name, a file's bytes, or a table in parts that the command line has opened."""

    name: str
    content: bytes | None = field(default=None, repr=False)
    parts: Source | None = field(default=None, repr=False)
    language: str = "en"  # the visitor's when it was opened, so that switching does not change how it reads
    # A saved analysis brings its recipe, which holds for as long as its reading options are unchanged.
    recipes: dict[ReadOptions, Recipe] = field(default_factory=dict, repr=False)
    read_already: dict[ReadOptions, Source] = field(default_factory=dict, repr=False)  # by the command line
    truth: dict[str, float] = field(default_factory=dict, repr=False)  # of a simulated sample that was saved

    @property
    def is_sample(self) -> bool:
        return self.content is None and self.parts is None

    @cached_property
    def key(self) -> str:
        """What makes two origins the same table. For a file that is its bytes, whatever its name."""
        if self.content is None:
            return self.name if self.is_sample else f"parts {self.name}"
        return sha256(self.content).hexdigest()

    def read(self, options: ReadOptions, progress: Progress = silent, **simulation: Any) -> Source:
        if self.content is None:
            return self.parts or InMemory(load_sample(self.name, **simulation))
        if options in self.read_already:
            return self.read_already[options]
        details: dict[str, Any] = {"name": self.name, "language": self.language, "progress": progress}
        table = load_table(self.content, options, recipe=self.recipes.get(options), **details)
        return InMemory(replace(table, truth=self.truth) if self.truth else table, options)


@dataclass(frozen=True)
class Choices:
    """One step of undo puts back all of this."""

    options: ReadOptions = field(default_factory=ReadOptions)
    settings: Settings = field(default_factory=Settings)
    ridge_k: float | None = None
    errors: Literal["classical", "hc3"] = "classical"  # the standard errors of least squares
    ridge_tests: Literal["valid", "biased"] = "valid"
    level: int = INTERVAL_LEVELS[0]
    typed_row: tuple[tuple[str, float | str], ...] = ()  # A date is in ISO form.
    threshold: float = 0.5  # for a yes/no target
    sections: tuple[SectionName, ...] | None = None  # of the reports, if not the usual ones
    axis: Axis = "lambda"  # what the paths and errors are drawn against
    # These change a simulated sample.
    rows: int | None = None
    noise: float | None = None
    correlation: float | None = None
    draw: int | None = None
    before_single: Settings | None = None  # what "All splits" goes back to

    def __post_init__(self) -> None:
        if self.level not in INTERVAL_LEVELS:
            raise InputError("setting.not_one_of", name="level", allowed=INTERVAL_LEVELS, value=self.level)
        if self.axis not in AXES:
            raise InputError("setting.not_one_of", name="axis", allowed=AXES, value=self.axis)
        for name, value in self.simulation.items():
            if not (low := SIMULATION_RANGES[name][0]) <= value <= SIMULATION_RANGES[name][1]:
                raise InputError(
                    "setting.not_between", name=name, low=low, high=SIMULATION_RANGES[name][1], value=value
                )
        if not 0 <= self.threshold <= 1:
            raise InputError("setting.not_between", name="threshold", low=0, high=1, value=self.threshold)
        if self.sections == ():
            raise InputError("report.needs_a_section")
        if self.ridge_k is not None:
            Settings(lambda_=self.ridge_k)  # This refuses a K that would be refused as a λ.

    @property
    def simulation(self) -> dict[str, Any]:
        return {name: value for name in SIMULATION_RANGES if (value := getattr(self, name)) is not None}

    def changed(self, **changes: Any) -> Choices:
        """`changes` are fields of `ReadOptions`, of `Settings` or of this class."""
        reading = {name: changes.pop(name) for name in _READING & changes.keys()}
        chosen = {name: changes.pop(name) for name in _SETTINGS & changes.keys()}
        options, old = replace(self.options, **reading), self.settings
        differs = {name for name, value in chosen.items() if value != getattr(old, name)}
        if "target" in differs and old.target is not None:
            chosen = {"family": None, "event": None} | chosen  # They were about the other target.
        if differs & {"model", "target", "log_target", "family"} and not isinstance(old.lambda_, str):
            chosen.setdefault("lambda_", "min")  # The same number would mean something else there.
        if "event" in differs or ("target" in differs and old.target is not None):
            changes.setdefault("threshold", 0.5)  # It was a chance of something else.
        if differs & {"model", "target", "family"}:
            changes.setdefault("sections", None)  # Another model has other sections to offer.
        is_renumbered = reading.keys() & {"header_row", "keep_rows", "transpose"} and options != self.options
        if is_renumbered or changes.keys() & {"rows", "draw"}:
            chosen["leave_out"] = ()  # Rows would be numbered differently.
        return replace(self, options=options, settings=replace(old, **chosen), **changes)

    @property
    def differences(self) -> dict[str, Any]:
        """The changes that make these choices out of the defaults."""
        chosen, usual = (vars(one.options) | vars(one.settings) | vars(one) for one in (self, Choices()))
        return {
            name: value
            for name, value in chosen.items()
            if value != usual[name] and name not in ("options", "settings")
        }

    def limited_to(self, columns: Collection[str]) -> Choices:
        """Without the settings that name a column which the table lacks."""
        settings = self.settings
        if all(name in columns for name in settings.columns_named()):
            return self
        changes: dict[str, Any] = {
            name: None for name in ONE_COLUMN if getattr(settings, name) not in columns
        }
        for name in SEVERAL_COLUMNS:
            kept = tuple(column for column in getattr(settings, name) or () if column in columns)
            changes[name] = kept or (None if name == "features" else ())
        for name in ("reference", "as_missing"):
            changes[name] = tuple(pair for pair in getattr(settings, name) if pair[0] in columns)
        changes["interactions"] = [pair for pair in settings.interactions if set(pair) <= set(columns)]
        if settings.target is not None and settings.target not in columns:
            changes["log_target"] = False
        return self.changed(**changes, before_single=None)

    def findings(self, result: Result) -> Findings:
        return Findings(
            result,
            self.ridge_k,
            self.errors == "hc3",
            self.ridge_tests == "biased",
            self.threshold,
            self.axis,
        )

    def lost_in(self, rest: Choices) -> list[Message]:
        """Names each setting and reading option of these choices that `rest` does not have in full."""
        before, after = (vars(one.options) | vars(one.settings) for one in (self, rest))
        return [
            _described(name, value, after[name]) for name, value in before.items() if value != after[name]
        ]


def _described(name: str, value: Any, left: Any) -> Message:
    label = Message(f"reading.option_{name}" if name in _READING else f"setting.label_{name}")
    if isinstance(value, bool):
        return label
    gone = [item for item in value if item not in (left or ())] if isinstance(value, tuple) else [value]
    return Message("workspace.lost_setting", label=label, values=gone)
