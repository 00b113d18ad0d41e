"""The default engine on a small network: the exact search, joined by the bounds if it is slow.

The exact search works down from above, so it has no shattered set until it ends. The bounds find
sets quickly, and one as large as the search's goal settles the dimension. On 10 vertices
or more, their tree search outruns the exact search unless there are twins, so that then gives way.
"""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from dataclasses import replace
from importlib import import_module

import numpy as np

from verify.dimension.batch import Batch
from verify.dimension.faces import MANY_TWINS
from verify.dimension.faces.branching import LANES
from verify.dimension.faces.table import TooManyOptions
from verify.dimension.faces.twins import twin_classes
from verify.dimension.result import Dimension
from verify.dimension.search import load_kernels, search
from verify.errors import EngineFault
from verify.multilayer.network import Network
from verify.runtime.budget import Budget

_SECONDS_ALONE = 1.0  # most searches end by then, and the bounds are slow to load
_SECONDS_BEFORE_TREES, _VERTICES_FOR_TREES = 0.5, 10
_POLL_SECONDS = 0.05


def race(
    network: Network, seconds: float, progress: Callable[[int, int], None] | None, seed: int
) -> Dimension:
    load_kernels()
    budget = Budget(seconds)
    turn, upper = budget.at_most(None), np.array([network.k * network.sigma])

    def report(least: int, most: int) -> None:
        if progress:
            progress(least, min(most, int(upper[0])))

    def is_enough(size: int) -> bool:
        return size >= upper[0] or _answer(exact) is not None

    exact: Future[Dimension] = Future()
    with ThreadPoolExecutor(2) as pool, ExitStack() as leaving:
        leaving.callback(turn.cancel)
        alone, interrupted = budget.at_most(min(_SECONDS_ALONE, seconds / 3)), False
        try:
            exact = pool.submit(search, network, turn, upper)
            _wait(exact, alone.at_most(_SECONDS_BEFORE_TREES))
            if not exact.done() and _is_left_to_trees(network):
                turn.cancel()
            _wait(exact, alone)
            if not _answer(exact):  # on a thread, so that Ctrl-C cannot leave it half loaded
                pool.submit(import_module, "verify.dimension.large.interval").result()
        except KeyboardInterrupt:
            interrupted = True
            turn.cancel()
        if answer := _answer(exact):
            return replace(answer, interrupted=interrupted)
        from verify.dimension.large.interval import interval

        # The import is slow, so it may have taken all the time.
        rest = Budget(0 if interrupted else max(budget.remaining, seconds / 6))
        bounds = interval(network, rest, report, seed, is_enough)
    if bounds.lower > upper[0] or ((answer := _answer(exact)) and answer.upper > bounds.upper):
        raise EngineFault("the exact search and the bounds disagree")
    interrupted |= bounds.interrupted
    if answer and bounds.lower < bounds.upper:
        bounds = answer
    elif upper[0] < bounds.upper:
        bounds = replace(bounds, upper=int(upper[0]), upper_evidence=None)
    return replace(bounds, interrupted=interrupted)


def _wait(exact: Future[Dimension], budget: Budget) -> None:
    while not (exact.done() or budget.expired):
        wait([exact], min(budget.remaining, _POLL_SECONDS))


def _is_left_to_trees(network: Network) -> bool:
    if network.n < _VERTICES_FOR_TREES or network.k > LANES:
        return False
    batch = Batch.of([network])
    [classes] = twin_classes(batch.inputs(), batch.unknown, batch.conjunctive, 1)
    return network.n - len(set(classes)) < MANY_TWINS


def _answer(exact: Future[Dimension]) -> Dimension | None:
    if not exact.done() or isinstance(exact.exception(), TooManyOptions):
        return None
    result = exact.result()
    return result if result.lower == result.upper else None
