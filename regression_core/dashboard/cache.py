"""Each visitor's computed results. Nothing is shared between visitors, and all of them share one budget."""

import threading
import time
from collections.abc import Callable
from typing import Any
from weakref import WeakSet

import numpy as np
import pandas as pd

from regression_core.dashboard.allocator import release_memory

BUDGET_BYTES = 4 * 1024**3
MOST_ENTRIES = 40  # for one visitor
WORTH_RELEASING_BYTES = 32 * 1024**2

_caches: WeakSet[Cache] = WeakSet()
_lock = threading.RLock()


class Cache:
    """A slot holds one value, and a new key replaces it. Whatever is dropped is computed again on demand."""

    def __init__(self) -> None:
        self._entries: dict[Any, tuple[Any, Any]] = {}
        self.size = 0
        self.last_used = time.monotonic()
        with _lock:
            _caches.add(self)

    def get[Value](self, slot: Any, key: Any, build: Callable[[], Value]) -> Value:
        self.last_used = time.monotonic()
        entry = self._entries.get(slot)
        if entry is not None and entry[0] == key:
            return entry[1]
        value = build()
        self.put(slot, value, key)
        return value

    def put(self, slot: Any, value: Any, key: Any = None) -> None:
        with _lock:
            self._entries.pop(slot, None)
            self._entries[slot] = key, value
            # Slots with plain names hold the table and its analysis, which stay.
            for old in [name for name in self._entries if not isinstance(name, str)][:-MOST_ENTRIES]:
                del self._entries[old]

    @property
    def is_empty(self) -> bool:
        return not self._entries

    def peek(self, slot: Any) -> Any:
        """The last value that was built for the slot, or None."""
        return self._entries.get(slot, (None, None))[1]

    def drop(self, is_stale: Callable[[Any], bool] = lambda slot: True) -> None:
        with _lock:
            self._entries = {slot: entry for slot, entry in self._entries.items() if not is_stale(slot)}
            self.size = self.size if self._entries else 0

    def settle_up(self) -> None:
        """Measures this cache, and empties the least recently used others while all are over the budget."""
        with _lock:
            before, self.size = self.size, size_of([value for _, value in self._entries.values()], set())
            others = sorted(
                (cache for cache in _caches if cache is not self), key=lambda cache: cache.last_used
            )
            excess = self.size + sum(cache.size for cache in others) - BUDGET_BYTES
            for cache in others:
                if excess > 0:
                    excess -= cache.size
                    cache.drop()
        if abs(before - self.size) > WORTH_RELEASING_BYTES:
            release_memory()


def size_of(value: Any, seen: set[int]) -> int:
    """The bytes of the arrays, tables and texts that `value` holds."""
    if id(value) in seen:
        return 0
    seen.add(id(value))
    if isinstance(value, np.ndarray):
        return size_of(value.base, seen) if isinstance(value.base, np.ndarray) else value.nbytes
    if isinstance(value, pd.DataFrame):
        return 8 * value.size
    if isinstance(value, bytes | str):
        return len(value)
    if isinstance(value, dict):
        value = list(value.values())
    elif type(value).__module__.startswith("regression_core"):
        value = list(getattr(value, "__dict__", {}).values())
    if not isinstance(value, list | tuple):
        return 0
    if value and isinstance(value[0], str) and set(map(type, value)) == {str}:
        return sum(map(len, value))
    step = len(value) // 300 + 1  # A sample will do, since a long list's items are all alike.
    return step * sum(size_of(item, seen) for item in value[::step])
