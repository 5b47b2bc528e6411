"""Runs the L1 kernel compiled or, for a small first fit, as the plain Python that it is.

Loading numba takes longer than interpreting a small problem, and compiling takes seconds, once.
"""

import threading
from collections.abc import Callable
from functools import cache

import numpy as np

from regression_core.solvers import active_set, cholesky

MOST_TERMS_INTERPRETED = 16

_interpret_small = threading.Event()
_loading = threading.Lock()


def interpret_small_problems() -> None:
    """For a process that someone is waiting on. It lasts until `load` is called."""
    _interpret_small.set()


def load() -> None:
    with _loading:
        _compiled()
    _interpret_small.clear()


def kernel_for(terms: int) -> Callable[..., None]:
    if terms <= MOST_TERMS_INTERPRETED and _interpret_small.is_set():
        return active_set.solve_path
    with _loading:
        return _compiled()


@cache
def _compiled() -> Callable[..., None]:
    import numba
    from numba.extending import register_jitable

    # Sums may be reordered, which lets them vectorise. No reference counts, which would dominate short loops.
    options = {"fastmath": {"reassoc", "contract", "nsz"}, "error_model": "numpy"}
    for helper in (
        cholesky.dot,
        cholesky.add_multiple,
        cholesky.solve_lower,
        cholesky.solve_upper,
        cholesky.append_term,
        cholesky.remove_term,
        active_set.refresh_gradient,
    ):
        register_jitable(_nrt=False, **options)(helper)
    register_jitable(**options)(active_set.correct_for_shift)
    vector, matrix, flags = (numba.typeof(array) for array in (np.ones(1), np.ones((1, 1)), np.ones(1, bool)))
    signature = (matrix, vector, vector, vector, flags, vector, vector, vector, matrix, flags)
    return numba.njit([signature], cache=True, nogil=True, **options)(active_set.solve_path)  # type: ignore[call-overload]


if __name__ == "__main__":
    load()
