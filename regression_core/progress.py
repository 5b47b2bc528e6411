"""How long work tells its caller where it is, and how it is cancelled.

Both kinds of callback run on the caller's own thread, and may raise to cancel the work.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import get_ident

from regression_core.locales import Message

Progress = Callable[[Message, float], None]  # is told the step, and the share of it that is done
StepProgress = Callable[[float], None]  # is told the share of one step that is done


def silent(*news: object) -> None:
    """Stands in for either callback where the caller wants no news."""


_check: ContextVar[Callable[[], object]] = ContextVar("check", default=silent)


@contextmanager
def cancelled_by(check: Callable[[], object]) -> Iterator[None]:
    """Has every `checkpoint` on this thread call `check`, which raises once the work is no longer wanted."""
    thread = get_ident()  # Dask hands this thread's context to its own threads, which must not call it.
    token = _check.set(lambda: get_ident() == thread and check())
    try:
        yield
    finally:
        _check.reset(token)


def checkpoint() -> None:
    """Long loops that have no progress to report call this, so that they too can be cancelled."""
    _check.get()()
