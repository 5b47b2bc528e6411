"""The one error that users are meant to see."""

from typing import Any

from regression_core.locales import Message


class InputError(ValueError):
    """Input that cannot be used. It is a `ValueError` whose text names the cause and the remedy.

    Parameters
    ----------
    key : str
        The message's name in the locales.
    **values
        What goes into the message.

    Attributes
    ----------
    message : Message
        The same text, before a language is chosen.

    Examples
    --------
    >>> try:
    ...     rc.fit_path([[1], [2], [3]], [1, 2, 4], l1_ratio=2)
    ... except rc.InputError as refusal:
    ...     print(refusal)
    l1_ratio must be between 0 and 1, but is 2.
    """

    def __init__(self, key: str, /, **values: Any) -> None:
        super().__init__(key)
        self.message = Message(key, **values)

    def __str__(self) -> str:
        return str(self.message)
