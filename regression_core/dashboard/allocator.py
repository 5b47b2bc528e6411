"""Getting freed memory back to the system, which glibc and Arrow otherwise keep for later."""

import ctypes
import gc

_M_ARENA_MAX = -8
_IS_GLIBC = hasattr(ctypes.pythonapi, "malloc_trim")


def use_one_heap() -> None:
    """Streamlit starts a thread for each run, and a thread's own heap is never fully given back."""
    if _IS_GLIBC:
        ctypes.pythonapi.mallopt(_M_ARENA_MAX, 1)


def release_memory() -> None:
    import pyarrow

    gc.collect()
    pyarrow.default_memory_pool().release_unused()
    if _IS_GLIBC:
        ctypes.pythonapi.malloc_trim(0)
