"""What a visitor has chosen. It outlives every widget, so no change of page or language loses any of it."""

from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from regression_core.design.settings import ONE_COLUMN, SEVERAL_COLUMNS, Settings
from regression_core.design.source import Source
from regression_core.reading import ReadOptions

_READING = {option.name for option in fields(ReadOptions)}


@dataclass(frozen=True, eq=False)
class Origin:
    """Where a table comes from. Two uploads are never the same origin, whatever their names."""

    name: str
    content: bytes | Path | None = field(default=None, repr=False)
    read: Source | None = field(default=None, repr=False)  # as the command line has already read it
    language: str = "en"  # the visitor's when it was opened, so that switching does not change how it reads

    @property
    def is_sample(self) -> bool:
        return self.content is None and self.read is None


@dataclass(frozen=True)
class Choices:
    origin: Origin
    options: ReadOptions = field(default_factory=ReadOptions)
    settings: Settings = field(default_factory=Settings)

    def changed(self, **changes: Any) -> "Choices":
        """`changes` are fields of `ReadOptions` or `Settings`."""
        reading = {name: changes.pop(name) for name in _READING & changes.keys()}
        if changes.keys() & {"model", "target", "log_target"} or "sheet" in reading:
            changes.setdefault("lambda_", "min")  # The same number would mean something else there.
        if reading.keys() & {"sheet", "header_row", "keep_rows", "transpose"}:
            changes["leave_out"] = ()  # Rows would be numbered differently.
        options = ReadOptions() if "sheet" in reading else self.options
        return Choices(self.origin, replace(options, **reading), replace(self.settings, **changes))

    def moved_to(self, origin: Origin) -> "Choices":
        # A test size of 0 only says that the old table was no series, and the new one may be.
        settings = replace(self.settings, test_size=self.settings.test_size or None)
        return Choices(origin, ReadOptions(), replace(settings, lambda_="min", leave_out=(), as_missing=()))

    def limited_to(self, columns: set[str]) -> "Choices":
        """Drops the settings that name a column which the table lacks."""
        settings = self.settings
        if set(settings.columns_named()) <= columns:
            return self
        changes: dict[str, Any] = {
            name: None for name in ONE_COLUMN if getattr(settings, name) not in columns
        }
        for name in SEVERAL_COLUMNS:
            kept = tuple(column for column in getattr(settings, name) or () if column in columns)
            changes[name] = kept or (None if name == "features" else ())
        for name in ("reference", "as_missing"):
            changes[name] = tuple(pair for pair in getattr(settings, name) if pair[0] in columns)
        changes["interactions"] = tuple(pair for pair in settings.interactions if set(pair) <= columns)
        changes["log_target"] = settings.log_target and settings.target in columns
        return replace(self, settings=replace(settings, **changes))
