"""What Lambdascope decided or noticed, and how to change it."""

from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any

from regression_core.locales import Message


class Importance(IntEnum):
    WARNING = 0  # the result may mislead
    CHOICE = 1  # a guess that changes the result
    DETAIL = 2


@dataclass(frozen=True)
class Fix:
    """A button: `changes` gives new values for fields of `ReadOptions` or `Settings`."""

    label: Message
    changes: dict[str, Any]


@dataclass(frozen=True)
class Notice:
    message: Message
    importance: Importance = Importance.CHOICE
    fix: Fix | None = None
    other_fixes: tuple[Fix, ...] = ()  # where there are more than two readings to choose from

    @property
    def code(self) -> str:
        return self.message.key.split(".", 1)[1]

    @property
    def fixes(self) -> tuple[Fix, ...]:
        return (self.fix, *self.other_fixes) if self.fix else ()

    def sparing(self, target: str | None) -> Notice:
        """Without any offer to read the target as text, after which another column would be taken for it."""
        values, wanted = self.message.values, self.fix.changes.get("text_columns", ()) if self.fix else ()
        named = values.get("columns", [values.get("name")])
        if self.fix is None or target not in wanted or target not in named:
            return self
        others = tuple(name for name in wanted if name != target)
        return replace(self, fix=Fix(self.fix.label, {"text_columns": others}) if len(named) > 1 else None)
