"""What Lambdascope decided or noticed, and how to change it."""

from dataclasses import dataclass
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
