"""Running Dask tasks here, or on a cluster that may have no workers or lose them."""

import time
from collections.abc import Sequence
from concurrent.futures import CancelledError
from typing import Any

from regression_core.errors import InputError
from regression_core.progress import checkpoint

SECONDS_TO_CONNECT = 10
SECONDS_WITHOUT_WORKERS = 15  # This leaves time for one that has died to be started again.


def connect(address: str | None) -> Any:
    if address is None:
        return None
    from distributed import Client

    try:
        return Client(address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
    except OSError, ValueError:
        raise InputError("parts.no_scheduler", address=address) from None


def compute(tasks: Sequence[Any], client: Any) -> Sequence[Any]:
    """Without a `client`, Dask uses whatever scheduler is current."""
    if client is None:
        import dask

        return dask.compute(*tasks)
    from distributed import KilledWorker
    from distributed.comm import CommClosedError

    address, futures = client.scheduler.address if client.scheduler else "", []
    try:
        futures = client.compute(list(tasks))
        for future in futures:
            _wait_while_staffed(client, future, address)
        return client.gather(futures)
    except KilledWorker:
        raise InputError("parts.workers_die", address=address) from None
    except CancelledError, CommClosedError:
        raise InputError("parts.scheduler_lost", address=address) from None
    finally:
        for future in futures:
            future.release()


def _wait_while_staffed(client: Any, future: Any, address: str) -> None:
    """A scheduler keeps tasks for ever, in the hope of a worker."""
    last_staffed = time.monotonic()
    while True:
        try:
            future.exception(timeout=0.5)  # This waits, without fetching the outcome.
            return
        except TimeoutError:
            checkpoint()
        if client.nthreads():
            last_staffed = time.monotonic()
        elif time.monotonic() - last_staffed > SECONDS_WITHOUT_WORKERS:
            raise InputError("parts.no_workers", address=address)
