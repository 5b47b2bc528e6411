"""How long work tells its caller where it is."""

from collections.abc import Callable

from regression_core.locales import Message

# Called on the caller's own thread with the step and the share of it done. It may raise to cancel the work.
Progress = Callable[[Message, float], None]


def silent(step: Message, share: float) -> None:
    """The progress report for callers who want none."""
