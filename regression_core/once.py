"""Computing each derived result once, so that a page, a report and a file all show the same one."""

from collections.abc import Callable
from functools import wraps
from operator import attrgetter
from threading import Lock
from typing import Any, cast
from weakref import WeakKeyDictionary

# The locks are kept apart from their owners, which must be able to be pickled.
_locks: WeakKeyDictionary[Any, dict[tuple, Lock]] = WeakKeyDictionary()


def once[Function: Callable[..., Any]](
    function: Function, keeper: Callable[[Any], Any] = lambda first: first
) -> Function:
    """Keeps the result on the first argument. The other arguments, but for `progress`, tell results apart."""

    @wraps(function)
    def remembering(first: Any, *arguments: Any, **keywords: Any) -> Any:
        key = (function.__name__, *arguments, *(pair for pair in keywords.items() if pair[0] != "progress"))
        kept = vars(owner := keeper(first)).setdefault("_once", {})
        if key not in kept:
            with _locks.setdefault(owner, {}).setdefault(key, Lock()):
                if key not in kept:  # Another thread may have finished it meanwhile.
                    kept[key] = function(first, *arguments, **keywords)
        return kept[key]

    return cast(Function, remembering)


def once_for_all_models[Function: Callable[..., Any]](function: Function) -> Function:
    """Analyses that differ only in their model have the same training, which keeps their result."""
    return once(function, attrgetter("training"))


def already(function: Callable[..., Any], owner: Any) -> Any:
    """What `function` has given for this owner, or None if it has not been asked yet."""
    return vars(owner).get("_once", {}).get((function.__name__,))
