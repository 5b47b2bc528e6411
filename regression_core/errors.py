"""The one error that users are meant to see."""

from typing import Any

from regression_core.locales import Message


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and the remedy."""

    def __init__(self, key: str, /, **values: Any) -> None:
        super().__init__(key)
        self.message = Message(key, **values)

    def __str__(self) -> str:
        return str(self.message)
