"""A hunt through instances that the user lists, of any size."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby

import numpy as np

from verify.dimension.batch import Batch, Solved
from verify.dimension.capacity import capacity_sum
from verify.dimension.ceiling import dimension_bounds
from verify.dimension.faces import EXACT_SEARCH_VERTICES
from verify.dimension.faces.table import TooManyOptions
from verify.dimension.invariants import Measurements
from verify.dimension.search import solve_within
from verify.errors import Undecided
from verify.hunting.questions import Conjecture
from verify.hunting.result import Hunt
from verify.multilayer.network import Network
from verify.runtime.budget import DEFAULT_SECONDS, NO_LIMIT, Budget

_ROWS_AT_ONCE = 4096


def hunt_listed(
    conjecture: Conjecture, networks: Sequence[Network], time_limit: float | None = None
) -> Hunt:
    """`time_limit` is for each instance's dimension, and again for its capacities."""
    seconds = DEFAULT_SECONDS if time_limit is None else time_limit
    sizes = [(network.n, network.k, network.directed, network.has_majority) for network in networks]
    order = sorted(range(len(networks)), key=sizes.__getitem__)
    met, broken, undecided = 0, list[tuple[int, int, dict[str, int]]](), []
    for (n, *_), same_size in groupby(order, key=sizes.__getitem__):
        if broken and n > networks[broken[0][1]].n:
            break
        indices, step = list(same_size), _ROWS_AT_ONCE if n <= EXACT_SEARCH_VERTICES else 1
        waiting = [indices[first : first + step] for first in range(0, len(indices), step)]
        while waiting:
            chunk = waiting.pop()
            batch = Batch.of([networks[i] for i in chunk])
            solve = _Engine(conjecture.names, seconds)
            try:
                rows, bad = conjecture.try_on(Measurements(batch, solve), NO_LIMIT)
                if len(bad):
                    row = int(bad[batch.edges[bad].argmin()])
                    measured = Measurements(batch.select(slice(row, row + 1)), solve)
                    broken.append(
                        (int(batch.edges[row]), chunk[row], measured.values(conjecture.names))
                    )
                met += len(rows)
            except Undecided:
                if len(chunk) == 1:
                    undecided += chunk
                else:
                    waiting += [[index] for index in chunk]
    _, position, values = min(broken) if broken else (0, None, {})
    return conjecture.outcome(
        "the given instance" if len(networks) == 1 else f"the {len(networks):,} given instances",
        by_faces=not all(network.has_majority for network in networks),
        instances=None if broken else met,
        counterexample=None if position is None else networks[position],
        values=values,
        position=position,
        undecided=tuple(sorted(undecided)),
    )


def exact_values(network: Network, names: Sequence[str], seconds: float) -> dict[str, int]:
    """Raises Undecided if a dimension or a capacity is not found in time."""
    return Measurements(Batch.of([network]), _Engine(names, seconds)).values(names)


class _Engine:
    """Solves many small rows at once, or one row by any means. Raises Undecided if it cannot."""

    def __init__(self, names: Sequence[str], seconds: float) -> None:
        self._names, self._seconds = names, seconds
        self._single: dict[Network, tuple[int, int]] = {}

    def __call__(self, batch: Batch) -> Solved:
        if len(batch) > 1:
            if batch.majority is None:
                with suppress(TooManyOptions):
                    return solve_within(batch, Budget(self._seconds))
            raise Undecided
        network = batch.network(0)
        if network not in self._single:
            # Either can be slow, and one that the conjecture does not name is never read.
            self._single[network] = (
                self._dimension(network) if "ndim" in self._names else 0,
                self._capacity(network) if "capacity" in self._names else 0,
            )
        dimension, capacity = np.array(self._single[network])[:, None]
        return batch.solved(dimension, capacity)

    def _capacity(self, network: Network) -> int:
        if network.has_majority:
            from verify.dimension.sat import capacity_sum_by_sat

            return capacity_sum_by_sat(network, Budget(self._seconds))
        return capacity_sum(network, Budget(self._seconds))

    def _dimension(self, network: Network) -> int:
        lower, upper = dimension_bounds(network, self._seconds)
        if lower < upper:
            raise Undecided
        return lower
