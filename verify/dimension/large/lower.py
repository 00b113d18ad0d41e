"""Run the local search on a thread of its own, and watch it from another."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from verify.dimension.large.moves import climb
from verify.dimension.large.state import MAX_LAYERS, Array, empty_search
from verify.dimension.large.witness import Witness, contrary_vertices
from verify.multilayer.network import Network


class LocalSearch:
    """The two threads share arrays without a lock: a stale number only misdirects some effort."""

    def __init__(self, network: Network, start: Witness, capacities: Mapping[int, int]) -> None:
        # Leaving layers out only shrinks the class, so a witness for the rest is one for all.
        slots_held = np.bincount(start.pairs[:, 1], minlength=network.k)
        self._layers = np.sort(np.argsort(-slots_held, kind="stable")[:MAX_LAYERS])
        if network.k > MAX_LAYERS:
            network = replace(network, layers=tuple(network.layers[i] for i in self._layers))
        self._state, self._store = empty_search(network, contrary_vertices(network))
        self._totals, self._vertex = self._state.totals[0], self._state.vertex
        self._vertex["ceiling"][list(capacities)] = list(capacities.values())
        usable = np.bitwise_count(self._vertex["usable"])
        self._vertex["capacity"] = np.minimum(self._vertex["ceiling"], usable)
        self._totals["upper"] = sum(capacities.values())
        self._stage(start)
        self._thread: threading.Thread | None = None

    def _stage(self, start: Witness) -> None:
        owners, layers = start.pairs.T
        kept, lengths = np.isin(layers, self._layers), np.diff(start.starts)
        slots = owners * len(self._layers) + np.searchsorted(self._layers, layers)
        heads = np.column_stack([slots, lengths]).ravel()
        runs = np.insert(start.vertices, np.repeat(start.starts[:-1], 2), heads)
        runs = runs[np.repeat(kept, lengths + 2)]
        self._store.staged[: len(runs) + 1] = np.r_[len(runs), runs]

    def start(self, seed: int) -> None:
        arguments = (self._state, self._store, seed % 2**32)
        self._thread = threading.Thread(target=climb, args=arguments, daemon=True)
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

    def stop(self) -> None:
        """End the search. If it is still compiling, it will end as soon as it begins."""
        self._totals["stop"] = 1
        if self._thread and self._totals["running"]:
            self._thread.join()

    def witness(self) -> Witness:
        """The best witness of a search that has stopped."""
        runs: Array = self._store.best[1 : self._store.best[0] + 1]
        heads, place = [], 0
        while place < len(runs):
            heads.append(place)
            place += 2 + runs.item(place + 1)
        places = np.array(heads, dtype=np.int64)
        owners, layers = np.divmod(runs[places].astype(np.int64), len(self._layers))
        return Witness(
            np.column_stack([owners, self._layers[layers]]),
            np.cumsum(np.r_[0, runs[places + 1]], dtype=np.int64),
            np.delete(runs, np.r_[places, places + 1]).astype(np.uint32),
        )
