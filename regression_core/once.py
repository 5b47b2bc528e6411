"""Computing each derived result once, so that a page, a report and a file all show the same one."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])


def once(function: Function) -> Function:
    """Keeps the result on the first argument, for as long as that lives.

    Further positional arguments tell results apart. Keywords, such as `progress`, must not affect them.
    """

    @wraps(function)
    def remembering(owner: Any, *arguments: Any, **keywords: Any) -> Any:
        kept, key = vars(owner).setdefault("_once", {}), (function.__name__, *arguments)
        if key not in kept:
            kept[key] = function(owner, *arguments, **keywords)
        return kept[key]

    return cast(Function, remembering)


def already(function: Callable[..., Any], owner: Any) -> Any:
    """What `function` has given for this owner, or None if it has not been asked yet."""
    return vars(owner).get("_once", {}).get((function.__name__,))
