"""How long work tells its caller where it is.

Both kinds of callback run on the caller's own thread, and may raise to cancel the work.
"""

from collections.abc import Callable

from regression_core.locales import Message

Progress = Callable[[Message, float], None]  # is told the step, and the share of it that is done
StepProgress = Callable[[float], None]  # is told the share of one step that is done


def silent(*news: object) -> None:
    """Stands in for either callback where the caller wants no news."""
