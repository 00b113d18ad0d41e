"""Worker processes that may die or be killed without taking the run with them.

Workers are fresh interpreters, on every system. Work reaches them through cloudpickle, so it may
be a lambda, and a script needs no `__main__` guard.
"""

import gc
import heapq
import io
import multiprocessing
import os
import pickle
import re
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from multiprocessing import resource_tracker
from typing import Any, Generic, Literal, Self, TypeVar

import cloudpickle
import loky
import psutil

from verify.errors import Undecided, describe_error
from verify.runtime.budget import NO_LIMIT, Budget
from verify.runtime.cores import available_cores

Task = TypeVar("Task")
Work = Callable[[Any], Any]

_POLL_SECONDS = 0.05
_ENVIRONMENT = {
    # Workers that share out the items of a set must all list it in the same order.
    "PYTHONHASHSEED": "0",
    # loky takes growing caches for a leak, and would replace the process and lose its work.
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e18",
}
_MEMOISED: Any = type(lru_cache(print))


@dataclass(frozen=True)
class Failure:
    reason: str
    verdict: Literal["crashed", "undecided"] = "crashed"


OUT_OF_TIME = Failure("the time limit ran out", "undecided")


def run_all(
    work: Callable[[Task], Any], tasks: Iterable[Task], workers: int | None
) -> Generator[tuple[Task, Any], None, None]:
    """Each task with `work(task)` or a Failure, as they finish. Close it to end the workers."""
    with Pool[Task](available_cores(workers)) as pool:
        for task in tasks:
            pool.submit(work, task)
        yield from pool.answers()


@dataclass(order=True)
class _Order:
    task: Any
    work: Work = field(compare=False)
    budget: Budget = field(compare=False)


class Pool(Generic[Task]):
    """Runs tasks, the least first, in at most `size` processes that start as they are needed."""

    def __init__(self, size: int) -> None:
        self._workers = [_Worker() for _ in range(size)]
        self._waiting: list[_Order] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        for worker in self._workers:
            worker.kill()

    def submit(self, work: Callable[[Task], Any], task: Task, budget: Budget = NO_LIMIT) -> None:
        """Queue `work(task)`, which is killed if the budget ends.

        A paused budget resumes once a worker has loaded the work. A worker keeps its latest work,
        so that may be large if the tasks are small.
        """
        heapq.heappush(self._waiting, _Order(task, work, budget))

    def answers(self) -> Iterator[tuple[Task, Any]]:
        """Each task with its answer or a Failure, until none is left. More may be submitted."""
        while self._waiting or any(worker.order for worker in self._workers):
            for worker in self._workers:
                while self._waiting and not worker.order:
                    order = heapq.heappop(self._waiting)
                    if failure := worker.take(order):
                        yield order.task, failure
            busy = [worker for worker in self._workers if worker.order]
            wait([worker.running for worker in busy], _POLL_SECONDS, FIRST_COMPLETED)
            for worker in busy:
                yield from worker.finished()


class _Worker:
    """An executor of one process, since a death breaks all the processes of an executor."""

    def __init__(self) -> None:
        self.order: _Order | None = None
        self.running: Future[Any] = Future()
        self._executor: Any = None
        self._loaded: Work | None = None

    def take(self, order: _Order) -> Failure | None:
        if order.budget.expired:
            return OUT_OF_TIME
        if self._loaded == order.work:
            order.budget.resume()
            self._call(_perform, order.task)
        else:
            try:
                pickled = _pickled(order.work)
            except Exception as error:
                return Failure(f"it cannot be sent to a worker process: {error}")
            self._loaded = None
            self._call(_load, pickled)
        self.order = order
        return None

    def finished(self) -> Iterator[tuple[Any, Any]]:
        """The task and its answer, if it is over."""
        order = self.order
        assert order is not None
        if self.running.done():
            answer = self._answer()
        elif order.budget.expired:
            answer = OUT_OF_TIME
            self.kill()
        else:
            return
        self.order = None
        if self._loaded is None and not isinstance(answer, Failure):
            self._loaded = order.work
            if not (answer := self.take(order)):
                return
        yield order.task, answer

    def kill(self) -> None:
        if self._executor:
            self._executor.shutdown(kill_workers=True)
        self._executor = self._loaded = None

    def _call(self, function: Work, argument: Any) -> None:
        self._executor = self._executor or loky.ProcessPoolExecutor(
            1, initializer=_begin, initargs=(os.getpid(),), env=_ENVIRONMENT
        )
        try:
            with _allowed_children():
                self.running = self._executor.submit(function, argument)
        except BrokenExecutor as error:  # the process died while idle
            self.running = Future()
            self.running.set_exception(error)

    def _answer(self) -> Any:
        error = self.running.exception()
        if error is None:
            return self.running.result()
        self.kill()
        if cause := re.search(r"exit codes of the workers are \{(.+?)\}", str(error)):
            return Failure(f"the process died: {cause[1]}")
        return Failure(f"the process failed: {str(error).splitlines()[0]}")


@contextmanager
def _allowed_children() -> Iterator[None]:
    """Let a process start even from another pool's worker, and deaf to Ctrl-C from the first."""
    current = multiprocessing.current_process()
    # A daemon may have no children as they would outlive it, which ours do not.
    daemonic, current.daemon = current.daemon, False
    if sys.platform != "win32":
        resource_tracker.ensure_running()  # starting it would undo the mask
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        current.daemon = daemonic
        if sys.platform != "win32":
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)


class _Pickler(cloudpickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        """A memoised function goes by name, which finds nothing if a script defined it."""
        if isinstance(value, _MEMOISED):
            module = sys.modules.get(value.__module__) if value.__module__ != "__main__" else None
            if getattr(module, getattr(value, "__qualname__", ""), None) is not value:
                return _memoised, (value.__wrapped__, value.cache_parameters())
        return super().reducer_override(value)


def _pickled(work: Work) -> bytes:
    with io.BytesIO() as stream:
        _Pickler(stream).dump(work)
        return stream.getvalue()


def _memoised(function: Work, parameters: dict[str, Any]) -> Work:
    return lru_cache(**parameters)(function)


# The rest runs in the workers.

_work: Work


def _begin(parent: int) -> None:
    def end_with_parent() -> None:
        try:
            psutil.Process(parent).wait()
        finally:
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(100_000)  # frequent collections slow the loading of numba
    threading.Thread(target=end_with_parent, daemon=True).start()


def _load(pickled: bytes) -> Failure | None:
    global _work
    try:
        _work = pickle.loads(pickled)
    except BaseException as error:
        return Failure(f"a worker process cannot load it: {describe_error(error)}")
    return None


def _perform(task: Any) -> Any:
    try:
        return _work(task)
    except Undecided as error:
        return Failure(str(error), "undecided")
    except BaseException as error:
        return Failure(describe_error(error))
    finally:
        sys.stdout.flush()  # a worker ends by being killed, which would lose its output
