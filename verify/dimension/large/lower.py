"""Run the local search on a thread of its own, and watch it from another."""

import threading
from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from verify.dimension.large.moves import climb
from verify.dimension.large.state import MAX_LAYERS, Array, empty_search
from verify.dimension.large.witness import Witness, contrary_vertices
from verify.multilayer.network import Network

_ATTEMPTS_AT_ADVICE = 6


def _own_layers(network: Network, start: Witness) -> Array:
    """A layer for each distinct neighbourhood of each unknown vertex, those of `start` first.

    A vertex with too many never fires on the rest, which only shrinks the class.
    """
    held = defaultdict(list)
    for v, i in start.pairs.tolist():
        held[v].append(i)
    layer_of = np.full((network.n, min(network.k, MAX_LAYERS)), -1)
    for v in network.unknown:
        distinct: dict[tuple[int, ...], int] = {}
        for i in (*held[v], *range(network.k)):
            distinct.setdefault(network.neighbourhoods[v][i], i)
        layer_of[v, : len(distinct)] = list(distinct.values())[:MAX_LAYERS]
    return layer_of


class LocalSearch:
    """The two threads share arrays without a lock: a stale number only misdirects some effort."""

    def __init__(
        self, network: Network, start: Witness, capacities: Mapping[int, int], seed: int
    ) -> None:
        self._layer_of = _own_layers(network, start)
        self._state, self._store = empty_search(network, self._layer_of, contrary_vertices(network))
        self._totals, self._vertex = self._state.totals[0], self._state.vertex
        self._vertex["ceiling"][list(capacities)] = list(capacities.values())
        self._vertex["capacity"] = np.minimum(self._vertex["ceiling"], self._vertex["layer_count"])
        self._totals["upper"] = sum(capacities.values())
        self._stage(start)
        arguments = (self._state, self._store, seed % 2**32)
        self._thread = threading.Thread(target=climb, args=arguments, daemon=True)

    def _stage(self, start: Witness) -> None:
        owners, layers = start.pairs.T
        matches, lengths = self._layer_of[owners] == layers[:, None], np.diff(start.starts)
        slots = owners * self._layer_of.shape[1] + matches.argmax(axis=1)
        heads = np.column_stack([slots, lengths]).ravel()
        runs = np.insert(start.vertices, np.repeat(start.starts[:-1], 2), heads)
        runs = runs[np.repeat(matches.any(axis=1), lengths + 2)]
        self._store.staged[: len(runs) + 1] = np.r_[len(runs), runs]

    def start(self) -> None:
        self._thread.start()

    @property
    def best(self) -> int:
        """The size of the best witness so far; 0 until the kernel is compiled and running."""
        return int(self._totals["best"])

    @property
    def entries(self) -> int:
        """The total length of its configurations."""
        return int(self._totals["entries"])

    def shortfalls(self, fewest_failures: int) -> list[tuple[int, int]]:
        """The vertices that might hold another slot, each with its failed attempts at one."""
        vertex = self._vertex
        short = np.bitwise_count(vertex["chosen"]) < vertex["capacity"]
        short &= (vertex["held"] < vertex["ceiling"])[vertex["part"]]
        failures = vertex["failures"].copy()
        found = np.flatnonzero(short & (failures >= fewest_failures))
        return list(zip(found.tolist(), failures[found].tolist(), strict=True))

    def is_short(self, part: Sequence[int]) -> bool:
        return bool(self._vertex["held"][part[0]] < self._vertex["ceiling"][part[0]])

    def tighten(self, part: Sequence[int], bound: int) -> None:
        """Tell the search of a merge, which lowers the upper bound by one."""
        self._vertex["ceiling"][part[0]] = bound
        self._vertex["part"][list(part)] = part[0]
        self._totals["upper"] -= 1

    def advise(self, v: int, faces: Mapping[int, int]) -> None:
        """Suggest that v hold these layers of the network, each with the given t."""
        own = {i: faces[layer] for i, layer in enumerate(self._layer_of[v]) if layer in faces}
        self._state.advised_corner[v, list(own)] = list(own.values())
        self._vertex["advice"][v] = sum(1 << i for i in own)
        self._vertex["advice_left"][v] = _ATTEMPTS_AT_ADVICE

    def wait(self, seconds: float) -> None:
        """Pause, but only until the search meets the upper bound."""
        self._thread.join(seconds)

    def stop(self) -> bool:
        """End the search, and say if it had begun. One still compiling ends by itself later."""
        self._totals["stop"] = 1
        if begun := bool(self._totals["running"]):
            self._thread.join()
        return begun

    def witness(self) -> Witness:
        """The best witness of a search that has stopped."""
        runs: Array = self._store.best[1 : self._store.best[0] + 1]
        heads, place = [], 0
        while place < len(runs):
            heads.append(place)
            place += 2 + runs.item(place + 1)
        places = np.array(heads, dtype=np.int64)
        owners, layers = np.divmod(runs[places].astype(np.int64), self._layer_of.shape[1])
        return Witness(
            np.column_stack([owners, self._layer_of[owners, layers]]),
            np.cumsum(np.r_[0, runs[places + 1]], dtype=np.int64),
            np.delete(runs, np.r_[places, places + 1]).astype(np.uint32),
        )
