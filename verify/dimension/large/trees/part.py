"""The vertices that are asked about, with their options listed when a search needs them."""

import threading
from collections.abc import Iterator, Sequence

import numpy as np

from verify.dimension.faces.branching import LANES
from verify.dimension.faces.table import aligned_rows
from verify.dimension.large.evidence import Cover
from verify.dimension.large.kernels import branches
from verify.dimension.large.kernels.branches import Stack, Tables
from verify.dimension.large.lower import Share
from verify.dimension.large.state import Array
from verify.dimension.large.witness import Witness
from verify.dimension.pnn import Pair
from verify.multilayer.configurations import active_vertices
from verify.runtime.budget import Budget
from verify.trusted.options import MAX_REACH, MAX_SIDES, TooMany, options_of

Choice = Array  # a row for each vertex with slots in use: its place, how many, and its option

NO_CHOICE = np.zeros((0, 3), dtype=np.int64)
_MOST_CHUNKS, _MOST_ROWS = 4096, 1 << 21  # 150 MB


def slots_in(choice: Choice) -> int:
    return int(choice[:, 1].sum())


def suits_trees(cover: Cover, vertices: Sequence[int]) -> bool:
    reach = {u for v in vertices for side in cover.sides[v] for u in side.closed}
    return len(reach) <= MAX_REACH and all(
        cover.capacity(v) <= LANES and len(cover.sides[v]) <= MAX_SIDES for v in vertices
    )


class Part:
    def __init__(self, cover: Cover, vertices: Sequence[int], budget: Budget) -> None:
        self._cover, self.vertices = cover, vertices
        self.budget = budget.at_most(None)  # for listing, which may outlast any one turn
        self.slots = [slot for v in vertices for slot in cover.slots(v)]
        self.given = tuple(cover.limits(vertices))
        self.capacities = np.array(list(map(cover.capacity, vertices)))
        self._options = options_of(
            {v: cover.sides_by_layer(v) for v in vertices},
            {v: [slot % cover.network.k for slot in cover.slots(v)] for v in vertices},
            cover.network.masters,
        )
        self.tables = Tables(
            np.array([options.kind for options in self._options], dtype=np.uint16),
            np.full((len(vertices), LANES + 1, 2), branches.UNLISTED),
            np.zeros((_MOST_CHUNKS, 2), dtype=np.int64),
            np.zeros(_MOST_ROWS, dtype=np.int64),  # untouched pages cost nothing
            aligned_rows(_MOST_ROWS),
        )
        self.layers: dict[tuple[int, int], list[tuple[int, ...]]] = {}  # by place and size
        self._chunks = self._rows = 0
        self._listing = threading.Lock()

    def stack(self) -> Stack:
        return branches.empty_stack(len(self.vertices), self.tables.kind.shape[1], _MOST_CHUNKS)

    def begin(self, stack: Stack, goal: int, kept: Choice = NO_CHOICE, seed: int = 0) -> Stack:
        stack.ceilings[0] = self.capacities
        stack.frames[0, branches.SLACK] = self.capacities.sum() - goal
        branches.begin(self.tables, stack, kept, seed)
        return stack

    def list_options(self, place: int, size: int) -> None:
        with self._listing:
            if (place, size) in self.layers:  # by another thread, meanwhile
                return
            table, tables = self._options[place].table(size, self.budget), self.tables
            (kinds, words), first = table.spared.shape, self._chunks
            if first + words > _MOST_CHUNKS or self._rows + kinds * words > _MOST_ROWS:
                raise TooMany
            for word in range(words):
                rows = slice(self._rows, self._rows + kinds)
                tables.spared[rows] = table.spared[:, word]
                tables.private[rows, :size] = table.private[:, :, word]
                options = np.bitwise_or.reduce(tables.private[rows, 0])
                tables.chunks[self._chunks] = rows.start, options
                self._chunks, self._rows = self._chunks + 1, rows.stop
            self.layers[place, size] = table.layers
            tables.spans[place, size, 1] = self._chunks
            tables.spans[place, size, 0] = first  # last, as it sets other threads reading

    def witness(self, choice: Choice) -> Witness:
        """It is shattered if the part has all the vertices with slots."""
        members = self._members(choice)
        return Witness.of(list(members), list(members.values()), False)

    def advice(self, choice: Choice) -> dict[int, Share]:
        """The same set for the local search, with each vertex's least corner."""
        members, reach = self._members(choice), self._options[0].reach

        def share(v: int) -> Iterator[tuple[int, dict[int, bool]]]:
            is_and = self._cover.network.masters[v] == "and"
            own = {
                layer: {u: u in ones for u in reach}
                for (owner, layer), ones in members.items()
                if owner == v
            }
            for side in self._cover.sides[v]:
                scores = [sum(states[u] != is_and for u in side.closed) for states in own.values()]
                yield max(0, side.floor - 1, *scores), own.get(side.layer, {})

        return {v: list(share(v)) for v in self.vertices}

    def _members(self, choice: Choice) -> dict[Pair, list[int]]:
        """The 1s of a configuration for each used slot, in order."""
        stack, depth = self.begin(self.stack(), 0, choice), len(choice)
        pairs = [
            (self.vertices[place], layer)
            for place, size, option in choice.tolist()
            for layer in self.layers[place, size][option]
        ]
        firsts = stack.held[depth, stack.ends[depth, : len(pairs)]].tolist()
        ones = ([self._options[0].reach[j] for j in active_vertices(c)] for c in firsts)
        return dict(sorted(zip(pairs, ones, strict=True)))
