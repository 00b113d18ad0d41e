"""The one way to stop work: a time limit that a job's steps share, and that may be cancelled."""

import math
import threading
import time
from array import array
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache, wraps
from numbers import Real
from typing import Any, TypeVar

from verify.errors import InputError, Undecided

Value = TypeVar("Value")


class _Clock:
    """One for the process, since a thread that compiles holds up all the others."""

    def __init__(self) -> None:
        self._lock, self._holders = threading.Lock(), set[object]()
        self._state = 0.0, 0.0  # when it stopped, if it has, and the time lost before

    def now(self) -> float:
        stopped_at, lost = self._state
        return (stopped_at or time.monotonic()) - lost

    @contextmanager
    def stopped(self) -> Iterator[None]:
        holder = object()
        try:
            with self._lock:
                self._holders.add(holder)
                self._state = self._state[0] or time.monotonic(), self._state[1]
            yield
        finally:
            with self._lock:
                self._holders.discard(holder)
                if not self._holders:
                    self._state = 0.0, time.monotonic() - self.now()


CLOCK = _Clock()


class Budget:
    """Counts down from `seconds`; None means no limit. It stands still while kernels compile.

    Python loops call `check` or read `expired`. Kernels cannot see the clock, so they read `flag`,
    and `waiting.watched` raises it for them.
    """

    def __init__(self, seconds: float | None = None, within: "Budget | None" = None) -> None:
        if seconds is not None and not (isinstance(seconds, Real) and seconds >= 0):
            raise InputError(f"the time limit must be 0 or more seconds, not {seconds!r}")
        self._deadline = math.inf if seconds is None else CLOCK.now() + seconds
        self._within = within
        self._cancelled = array("q", [0])
        self._paused_at: float | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Budget, (self.remaining,)  # another process has another clock

    @property
    def remaining(self) -> float:
        if self._cancelled[0]:
            return 0.0
        if (own := self._deadline) < math.inf:  # inner loops ask, mostly without a limit
            own = max(0.0, own - (self._paused_at or CLOCK.now()))
        return own if self._within is None else min(own, self._within.remaining)

    @property
    def expired(self) -> bool:
        return self.remaining == 0

    def check(self, message: str = "undecided within the time limit") -> None:
        if self.remaining == 0:
            raise Undecided(message)

    def at_most(self, seconds: float | None) -> "Budget":
        """A budget for one step, which ends no later than this one."""
        return Budget(seconds, within=self)

    def cancel(self) -> None:
        """End the budget now. Any thread may call this."""
        self._cancelled[0] = 1

    @property
    def flag(self) -> Any:
        """An int64 array whose only element turns 1 when this very budget is cancelled."""
        import numpy as np

        return np.frombuffer(self._cancelled, dtype=np.int64)

    def pause(self) -> None:
        self._paused_at = self._paused_at or CLOCK.now()

    def resume(self) -> None:
        if self._paused_at:
            self._deadline += CLOCK.now() - self._paused_at
            self._paused_at = None


NO_LIMIT = Budget()  # a default for arguments, so never to be cancelled
DEFAULT_SECONDS = 10.0  # for a question that may take for ever, and has a useful partial answer


def remembered(function: Callable[..., Value]) -> Callable[..., Value]:
    """Cache a function's answers. Its first argument is a Budget, which stays out of the key."""
    cell = lru_cache(maxsize=1 << 16)(lambda *_key: list[Value]())

    @wraps(function)
    def cached(budget: Budget, *key: Any) -> Value:
        if not (answers := cell(*key)):
            answers.append(function(budget, *key))
        return answers[0]

    return cached
