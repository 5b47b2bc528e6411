"""Work that the server does out of visitors' sight: loading the kernel, and clearing up after they leave."""

import threading
import time
from functools import cache

from streamlit.runtime import Runtime

from regression_core.dashboard.allocator import release_memory
from regression_core.dashboard.tabs import Tabs
from regression_core.solvers import kernel

SECONDS_BETWEEN_ROUNDS = 2
SECONDS_FOR_A_RELOAD = 10  # Results are kept for this long after a visitor leaves.

tabs = Tabs(lambda session: Runtime.exists() and Runtime.instance().is_active_session(session))
_sessions: dict[str, float] = {}  # when each was last connected


def watch(session: str) -> None:
    _sessions[session] = time.monotonic()


@cache
def start() -> None:
    """Each run calls this at its end, so the first page is drawn before any housekeeping starts."""
    if Runtime.exists():
        threading.Thread(target=_load_kernels, daemon=True, name="compiling").start()
        threading.Thread(target=_keep_house, daemon=True, name="housekeeping").start()


def _load_kernels() -> None:
    time.sleep(1.5)  # The browser needs the cores to draw its first chart.
    kernel.load()
    kernel.load_others()


def _keep_house() -> None:
    has_dropped = False
    while Runtime.exists():
        time.sleep(SECONDS_BETWEEN_ROUNDS)
        if has_dropped:  # This waits a round, by when the sessions have been closed.
            release_memory()
        now = time.monotonic()
        has_dropped = tabs.clear_up(now, SECONDS_FOR_A_RELOAD) | _close_sessions(Runtime.instance(), now)


def _close_sessions(runtime: Runtime, now: float) -> bool:
    """A session's buttons and downloads hold the analysis. The work itself is safe in its tab."""
    has_closed = False
    for session, seen in list(_sessions.items()):
        if runtime.is_active_session(session):
            _sessions[session] = now
        elif now - seen > SECONDS_FOR_A_RELOAD:
            del _sessions[session]
            runtime.stopped.get_loop().call_soon_threadsafe(runtime.close_session, session)  # type: ignore[attr-defined]
            has_closed = True
    return has_closed
