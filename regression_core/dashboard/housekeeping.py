"""Work that the server does out of visitors' sight: loading the kernel, and clearing up after they leave."""

import threading
import time
from functools import cache

from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from regression_core.dashboard.allocator import release_memory
from regression_core.dashboard.cache import Cache
from regression_core.solvers import kernel

SECONDS_BETWEEN_ROUNDS = 15
# This outlasts a dropped connection. Streamlit itself forgets a visitor only when another leaves.
SECONDS_CHOICES_ARE_KEPT = 600

_visitors: dict[str, tuple[Cache, float]] = {}  # each visitor's cache, and when they were last connected


def look_after(visitor_cache: Cache) -> None:
    """Each run calls this at its end, so the first page is drawn before any housekeeping starts."""
    context = get_script_run_ctx()
    if context is not None and Runtime.exists():
        _visitors[context.session_id] = visitor_cache, time.monotonic()
        _start()


@cache
def _start() -> None:
    threading.Thread(target=_keep_house, daemon=True, name="housekeeping").start()


def _keep_house() -> None:
    time.sleep(1.5)  # The browser needs the cores to draw its first chart.
    kernel.load()
    while Runtime.exists():
        time.sleep(SECONDS_BETWEEN_ROUNDS)
        if clear_up(Runtime.instance(), time.monotonic()):
            time.sleep(1)
            release_memory()


def clear_up(runtime: Runtime, now: float) -> bool:
    """Drops the results of those who have gone, and later their uploads. Says whether it dropped any."""
    dropped = False
    for session, (visitor_cache, seen) in list(_visitors.items()):
        if runtime.is_active_session(session):
            _visitors[session] = visitor_cache, now
        elif now - seen > SECONDS_CHOICES_ARE_KEPT:
            del _visitors[session]
            runtime.stopped.get_loop().call_soon_threadsafe(runtime.close_session, session)  # type: ignore[attr-defined]
            dropped = True
        elif visitor_cache.size:
            visitor_cache.drop()
            visitor_cache.size, dropped = 0, True
    return dropped
