"""A Dask cluster as an executor. Dask itself runs a lost worker's shard again."""

import logging
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager

from verify.errors import InputError

_CONNECT_SECONDS = 10
_SECONDS_BETWEEN_HEADCOUNTS = 2
_log = logging.getLogger(__name__)


@contextmanager
def cluster_executor(address: str) -> Iterator[tuple[Executor, Callable[[], int]]]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError(
            'a cluster needs Dask: run `pip install ".[cluster]"` in the clone'
        ) from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    threads, counted_at = -1, 0.0

    def window() -> int:
        nonlocal threads, counted_at
        if time.monotonic() - counted_at > _SECONDS_BETWEEN_HEADCOUNTS:
            before, threads, counted_at = threads, sum(client.nthreads().values()), time.monotonic()
            if before and not threads:
                _log.info(f"waiting for workers to join {address}")
        return 3 * max(1, threads)

    try:
        yield client.get_executor(pure=False), window
    except (CancelledError, KilledWorker, OSError) as error:
        raise InputError(f"the cluster at {address} failed: {error!r}") from None
    except ModuleNotFoundError as error:
        raise InputError(f"a worker at {address} lacks the package {error.name!r}") from None
    finally:
        client.close()
