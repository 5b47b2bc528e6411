"""Runs the L1 kernel compiled or, for a small first fit, as the plain Python that it is.

Loading numba takes longer than interpreting a small problem, and compiling takes seconds, once.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from inspect import isfunction
from types import SimpleNamespace
from typing import Any

import numpy as np

from regression_core.solvers import (
    active_set,
    bundles,
    cholesky,
    conjugate,
    descent,
    logistic_rows,
    newton,
    newton_step,
    refit,
    trend,
)

MOST_TERMS_INTERPRETED = 16
MOST_PATHS_INTERPRETED = 14  # Over more folds than this, loading numba is the quicker way.

# Sums may be reordered, which lets them vectorise.
_OPTIONS = {"fastmath": {"reassoc", "contract", "nsz"}, "error_model": "numpy"}
_VECTOR, _MATRIX, _FLAGS = np.ones(1), np.ones((1, 1)), np.ones(1, bool)
_PENALTY = newton_step.Penalty(_VECTOR, _VECTOR, _FLAGS, _VECTOR)
_ROWS, _INDICES = logistic_rows.Rows(_MATRIX, *[_VECTOR] * 4), np.ones(1, np.intp)
_CSR = np.ones(1, np.uint64), np.ones(1, np.uint32), _VECTOR
_BUNDLES = bundles.Bundles(np.ones((1, 1), np.intp), np.ones((1, 1, 1)))
_PRODUCTS = conjugate.Products(_MATRIX, _MATRIX, _VECTOR, *_CSR, _VECTOR, _BUNDLES)

_turns: Iterator[bool] = iter(())  # one for each path that may still be interpreted
# No kernel waits for another.
_loading, _loading_logistic, _loading_sparse = threading.Lock(), threading.Lock(), threading.Lock()


def interpret_small_problems() -> None:
    """Spares a waiting user the loading of numba, for a few small problems, until `load` is called."""
    global _turns
    _turns = iter([True] * MOST_PATHS_INTERPRETED)


def load() -> None:
    global _turns
    with _loading:
        _compiled()
    _turns = iter(())


def load_others() -> None:
    """Those that a yes/no target and many levels need."""
    logistic_kernel()
    sparse_kernel()
    compiled_sparse_steps()


def kernel_for(terms: int) -> Callable[..., None]:
    if terms <= MOST_TERMS_INTERPRETED and next(_turns, False):
        return active_set.solve_path
    with _loading:
        return _compiled()


@cache
def compiled_sweep() -> Callable[..., float]:
    with _loading:
        return _compile(descent.sweep, _MATRIX, _VECTOR, True, _INDICES, _VECTOR, _VECTOR, True, _VECTOR)


@cache
def compiled_refit() -> Callable[..., None]:
    with _loading:
        return _compile(refit.refit_path, _MATRIX, _VECTOR, _MATRIX, _MATRIX)


def logistic_kernel() -> Callable[..., int]:
    with _loading_logistic:
        return _compiled_logistic()


def sparse_kernel() -> Callable[..., int]:
    with _loading_sparse:
        return _compiled_sparse()


@cache
def compiled_sparse_steps() -> SimpleNamespace:
    """The steps of `sparse_logistic.py` that loop over all rows or all terms."""
    point, penalties = (_PENALTY, _INDICES, _VECTOR, _VECTOR), (0.0, 0.0)
    with _loading_sparse:
        return SimpleNamespace(
            evaluate=_compile(logistic_rows.evaluate_sparse, _ROWS, *_CSR, 0.0, _VECTOR, _VECTOR),
            miss_of=_compile(newton_step.miss_of, *point, *penalties),
            judge=_compile(newton_step.judge, *point, _VECTOR, _VECTOR, *penalties, 0.0),
            limit_step=_compile(newton_step.limit_step, _INDICES, _VECTOR, _VECTOR),
            continue_trend=_compile(trend.continue_trend, _PENALTY, _VECTOR, _VECTOR, 0, _MATRIX, _VECTOR),
        )


@cache
def compiled_advance() -> Callable[..., float]:
    with _loading_logistic:
        return _compile(newton_step.advance, _PENALTY, _MATRIX, 0.0, 0.0, 0.0, *[_VECTOR] * 4)


@cache
def compiled_responses() -> Callable[..., None]:
    with _loading_logistic:
        return _compile(logistic_rows.respond_to_each, _ROWS, _MATRIX, _VECTOR, _INDICES, np.ones((1, 1, 1)))


@cache
def _compiled_logistic() -> Callable[..., int]:
    return _compile(
        newton.solve_path, _ROWS, _PENALTY, _VECTOR, _VECTOR, 0, _VECTOR, _MATRIX, _MATRIX, _FLAGS
    )


@cache
def _compiled_sparse() -> Callable[..., int]:
    given = _PRODUCTS, _VECTOR, True, _PENALTY, _VECTOR, _VECTOR
    return _compile(conjugate.solve_path, *given, 0, _VECTOR, 0.0, 0, _MATRIX, _FLAGS)


@cache
def _compiled() -> Callable[..., None]:
    return _compile(active_set.solve_path, _MATRIX, *[_VECTOR] * 3, _FLAGS, *[_VECTOR] * 3, _MATRIX, _FLAGS)


def _compile(function: Callable[..., Any], *examples: Any) -> Callable[..., Any]:
    numba = _numba_with_helpers()
    compiled = numba.njit(nogil=True, **_OPTIONS)(function)
    with suppress(RuntimeError):  # With no folder to write to, each process compiles for itself.
        compiled.enable_caching()
    compiled.compile(tuple(map(numba.typeof, examples)))
    compiled.disable_compile()
    return compiled


@cache
def _numba_with_helpers() -> Any:
    import numba
    from numba.extending import register_jitable

    # The steps that allocate nothing can do without reference counts, which would dominate short loops.
    # The L1 kernel's are inlined, since handing each its `Work` would double the time of a small path.
    allocate = (active_set.new_work, logistic_rows.hessian_of, newton.choose_terms, newton_step.quadratic)
    called_from_python = ("solve_path", "advance", "respond_to_each", "find_bundles")
    for module in (cholesky, active_set, logistic_rows, newton_step, trend, newton, bundles, conjugate):
        for step in filter(isfunction, vars(module).values()):
            if step.__module__ == module.__name__ and step.__name__ not in called_from_python:
                is_inlined = module is active_set or step is logistic_rows.lesser_chance
                register_jitable(_nrt=step in allocate, forceinline=is_inlined, **_OPTIONS)(step)
    return numba


if __name__ == "__main__":
    load()
    compiled_refit()
    load_others()
    compiled_sweep()
