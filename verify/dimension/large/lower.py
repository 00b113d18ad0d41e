"""Run the local search on a thread of its own, and watch it from another."""

import threading
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count

import numpy as np
from scipy.sparse import csr_array

from verify.dimension.large.evidence import Cover
from verify.dimension.large.kernels.excursions import climb
from verify.dimension.large.state import Array, empty_search
from verify.dimension.large.witness import Witness, mostly_and
from verify.dimension.result import Group

# For each of a vertex's sides: its t and, if it is to be chosen, its configuration's states nearby.
Share = Sequence[tuple[int, Mapping[int, bool]]]
Faces = Mapping[int, int]  # the t of each chosen side, by its layer

_MOST_SELF_FACED = 0.35
_ROOMY = 6  # vertices in a neighbourhood


def _usual_state(cover: Cover) -> bool:
    """The background: one that no vertex scores, unless that makes most configurations long.

    A vertex with a slot for itself alone may be scored only if enough neighbours are, to take it
    out of its box. Where those are mostly of its kind, the need spreads, and all had better be.
    """
    self_faced = sum(
        0 in capacity.corner and len(sides[0].closed) == 1 and len(sides[-1].closed) >= _ROOMY
        for v, capacity in cover.capacities.items()
        if (sides := cover.sides[v])
    )
    return mostly_and(cover.network) != (self_faced > _MOST_SELF_FACED * len(cover.sides))


class LocalSearch:
    """The two threads share arrays without a lock: a stale number only misdirects some effort."""

    def __init__(self, cover: Cover, seed: int) -> None:
        network, self._cover, self._usual = cover.network, cover, _usual_state(cover)
        self._state, self._store = empty_search(network, cover.sides, self._usual)
        self._totals, self._vertex = self._state.totals[0], self._state.vertex
        self.note_capacities(network.unknown)
        self.look()
        self._seeds, self._climbing = count(seed), threading.Lock()

    def begin_with(self, pairs: Array) -> None:
        """Start from a PNN set, if the vertices all score what its configurations list."""
        unknown = list(self._cover.sides)
        if (self._vertex["contrary"][unknown] == self._usual).all():
            neighbourhoods, first = self._cover.network.neighbourhoods, self._vertex["first_side"]
            aimed = [
                first[v] + [s.closed for s in self._cover.sides[v]].index(neighbourhoods[v][i])
                for v, i in pairs.tolist()
            ]
            self._state.side["aimed"][aimed] = 1

    def start(self) -> None:
        self._totals["stop"] = 0
        thread = threading.Thread(target=self._climb, args=[next(self._seeds) % 2**32], daemon=True)
        thread.start()
        self._thread = thread

    def _climb(self, seed: int) -> None:
        with self._climbing:
            climb(self._state, self._store, seed)

    @contextmanager
    def resting(self) -> Iterator[None]:
        """Lend the search's core to others."""
        begun = self._totals["running"] and self.stop()
        try:
            yield
        finally:
            if begun:
                self.start()

    @property
    def best(self) -> int:
        """The size of the best witness so far; 0 until the kernel is compiled and running."""
        return int(self._totals["best"])

    @property
    def entries(self) -> int:
        """About the total length of the witness's lists."""
        return int(self._totals["entries"]) + int(self._totals["strays"]) * self.best

    def shortfalls(self, fewest_failures: int) -> dict[int, int]:
        """The vertices that might hold another slot, each with its failed attempts at one."""
        vertex = self._vertex
        short = vertex["held"] < vertex["capacity"]
        short &= (vertex["part_held"] < vertex["ceiling"])[vertex["part"]]
        short |= vertex["held"] < vertex["wanted"]
        failures = vertex["failures"].copy()
        found = np.flatnonzero(short & (failures >= fewest_failures))
        return dict(zip(found.tolist(), failures[found].tolist(), strict=True))

    def is_short(self, v: int) -> bool:
        """Of its target, at this moment."""
        return bool(self._vertex["held"][v] < self._vertex["wanted"][v])

    def trades_with(self, v: int) -> Counter[int]:
        """How often the vertex has lately won a slot from each other one, or lost one to it."""
        trades = self._store.trades
        return Counter(trades[:, ::-1][trades == v].tolist())

    def unfilled(self) -> list[int]:
        return np.flatnonzero(self._vertex["held"] < self._vertex["capacity"]).tolist()

    def look(self) -> None:
        """Note which slots are held. The search keeps trading them, so `held` reads one moment."""
        self._chosen = self._state.side["chosen"].copy()

    def held(self, vertices: Iterable[int]) -> set[int]:
        chosen, first = self._chosen, self._vertex["first_side"]
        return {
            v * self._cover.network.k + side.layer
            for v in vertices
            for s, side in enumerate(self._cover.sides[v], first[v])
            if chosen[s]
        }

    def faces(self, v: int) -> Faces:
        own = self._state.side[self._vertex["first_side"][v] : self._vertex["end_side"][v]]
        rows = zip(self._cover.sides[v], own["corner"].tolist(), own["chosen"], strict=True)
        return {side.layer: corner for side, corner, chosen in rows if chosen}

    def neighbours(self, v: int) -> list[int]:
        """The vertices that count towards v's scores, and those whose scores v counts towards."""
        vertex = self._vertex[v]
        inward = self._state.sources[vertex["first"] : vertex["end"]]
        outward = self._state.arcs["target"][vertex["first_arc"] : vertex["end_arc"]]
        return [*inward.tolist(), *outward.tolist()]

    def note_capacities(self, vertices: Sequence[int]) -> None:
        cover, widest = self._cover, []
        for v in vertices:
            if v in cover.capacities:
                corner = cover.capacities[v].corner
                widest += [corner.get(i, -1) for i in range(len(cover.sides[v]))]
            else:
                widest += [side.top if side.floor <= side.top else -1 for side in cover.sides[v]]
        places = np.array(vertices, dtype=np.int64)
        records = self._vertex[places]
        self._state.side["widest"][_runs(records["first_side"], records["end_side"])] = widest
        capacities = list(map(cover.capacity, vertices))
        self._vertex["capacity"][places] = self._vertex["ceiling"][places] = capacities
        self._vertex["wanted"][places] = capacities
        self._totals["upper"] = cover.upper

    def note_parts(self, parts: Iterable[Group]) -> None:
        """The search leaves alone the parts that are at their bounds."""
        for vertices, most in parts:
            self._vertex["ceiling"][vertices[0]] = most
            self._vertex["part"][list(vertices)] = vertices[0]
        self._totals["upper"] = self._cover.upper

    def note_target(self, vertices: list[int]) -> None:
        """The search puts its effort into the slots that counting wants of these vertices."""
        self._vertex["wanted"][vertices] = [len(self._cover.wanted(v)) for v in vertices]

    @property
    def takes_advice(self) -> bool:
        return not self._store.advice[0]

    def advise(self, shares: Mapping[int, Share]) -> None:
        """Suggest shares for some vertices. The search must be ready to take advice."""
        runs = []
        for v, share in shares.items():
            for s, (corner, states) in enumerate(share, self._vertex["first_side"][v]):
                runs += [s, corner, len(states), *(2 * u + on for u, on in states.items())]
        if len(runs) < len(self._store.advice):
            self._store.advice[1 : len(runs) + 1] = runs
            self._store.advice[0] = len(runs)  # last, as it sets the other thread reading

    def wait(self, seconds: float) -> None:
        """Pause, but only until the search meets the upper bound."""
        self._thread.join(seconds)

    def stop(self) -> bool:
        """End the search, and say if it had begun. One still compiling ends by itself later."""
        self._totals["stop"] = 1
        if begun := bool(self._totals["running"]):
            # Ctrl-C may have kept `start` from noting the thread. One that comes late does nothing.
            with self._climbing:
                pass
        return begun

    def witness(self) -> Witness:
        """The witness of a search that has stopped."""
        chosen = np.flatnonzero(self._state.side["chosen"])
        layers = np.array([side.layer for own in self._cover.sides.values() for side in own])
        lists = self._store.lists[chosen]
        listed = self._store.pool[_runs(lists["start"], lists["start"] + lists["length"])]
        strays = np.flatnonzero(self._vertex["rest"] != self._usual)
        members = np.arange(len(chosen))
        rows = np.r_[np.repeat(members, lists["length"]), np.repeat(members, len(strays))]
        places = rows, np.r_[listed, np.tile(strays, len(chosen))]
        shape = len(chosen), len(self._vertex)
        unusual = csr_array((np.ones(len(rows), dtype=np.int8), places), shape=shape) == 1
        return Witness(
            np.column_stack([self._state.side["owner"][chosen], layers[chosen]]).astype(np.int64),
            unusual.indptr.astype(np.int64),
            unusual.indices.astype(np.uint32),
            self._usual,
        )


def _runs(firsts: Array, ends: Array) -> Array:
    """The ranges from each first to its end, one after another."""
    lengths = ends - firsts
    return np.repeat(ends - np.cumsum(lengths), lengths) + np.arange(lengths.sum())
