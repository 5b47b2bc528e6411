"""Independent jobs on threads, with BLAS held to one thread each."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from functools import cache

import numpy  # noqa: F401  (its BLAS must be loaded before the controller looks for one)
from threadpoolctl import ThreadpoolController

from regression_core.progress import StepProgress, cancelled_by, checkpoint, silent

CORES = min(len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1, 8)
SECONDS_BETWEEN_REPORTS = 0.1
CELLS_IN_CACHE = 2**17
MOST_CELLS_AT_ONCE = 2**25

_controller = cache(ThreadpoolController)
_lock = threading.Lock()
_limit = ExitStack()
_holders = 0


@contextmanager
def one_blas_thread() -> Iterator[None]:
    # The limit is the whole process's, so the last of several visitors to leave lifts it.
    global _holders
    with _lock:
        if _holders == 0:
            _limit.enter_context(_controller().limit(limits=1, user_api="blas"))
        _holders += 1
    try:
        yield
    finally:
        with _lock:
            _holders -= 1
            if _holders == 0:
                _limit.close()


def slice_length(blocks: int, columns: int) -> int:
    """How many rows to take at once: few enough for the cache, yet enough to be worth a merge."""
    return min(
        min(blocks, 12) * max(CELLS_IN_CACHE // columns, 4 * columns), MOST_CELLS_AT_ONCE // columns + 1
    )


def in_parallel[Item, Outcome](
    job: Callable[[Item], Outcome],
    items: Sequence[Item],
    *,
    threads: int = CORES,
    on_share: StepProgress = silent,
) -> Iterator[Outcome]:
    """Yields `job` of each item, in the items' order."""
    abandoned = threading.Event()

    def report(done: int) -> None:
        checkpoint()
        on_share(done / len(items))

    def stop_if_abandoned() -> None:
        if abandoned.is_set():
            raise CancelledError

    def run(item: Item) -> Outcome:
        with cancelled_by(stop_if_abandoned):
            return job(item)

    if min(threads, len(items)) < 2:
        for done, item in enumerate(items):
            report(done)
            yield job(item)
        return
    # Each call has its own pool, so that one visitor's jobs never queue behind another's.
    pool = ThreadPoolExecutor(min(threads, CORES))
    ahead = 2 * CORES  # This bounds the outcomes that wait in memory.
    try:
        with one_blas_thread():
            running = deque(pool.submit(run, item) for item in items[:ahead])
            for done in range(len(items)):
                oldest = running.popleft()
                report(done)
                while not wait([oldest], SECONDS_BETWEEN_REPORTS).done:
                    report(done)
                running.extend(pool.submit(run, item) for item in items[done + ahead : done + ahead + 1])
                yield oldest.result()
    finally:
        # Waiting for the jobs to stop keeps their memory from adding to that of whatever comes next.
        abandoned.set()
        pool.shutdown(cancel_futures=True)
