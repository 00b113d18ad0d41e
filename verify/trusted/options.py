"""The frozen list of the ways in which a vertex can use so many slots. Stored trees rest on it.

An option is a corner t and some used slots. It *covers* their faces, and the *private part* of a
slot is what only its own face holds. All of this depends on a configuration through the vertex's
scores alone, so configurations with the same scores are one *kind*. A set of kinds is a bit mask.

The corner may be taken to be the least allowed one around the vertex's members. On an unused side,
then, t is as low as it can be, or else some member has the score t.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from verify.errors import InputError
from verify.runtime.budget import NO_LIMIT, Budget
from verify.trusted.capacity import Side

MAX_REACH = 16  # vertices in the neighbourhoods
MAX_SIDES = 64  # of one vertex
MAX_CORNERS = 1_000_000  # partial ones, tried for one vertex and size
MAX_BITS = 1 << 28  # in one table


class TooMany(InputError):
    def __init__(self) -> None:
        super().__init__("a vertex has more options than the limit for a tree")


class Table(NamedTuple):
    """Options of one size, those that cover the fewest kinds first. Option j is bit j of a row."""

    layers: list[tuple[int, ...]]  # each option's used slots
    spared: NDArray[np.uint64]  # [kind]: the options that do not cover it
    private: NDArray[np.uint64]  # [kind, s]: those in whose s-th private part it lies


class _Option(NamedTuple):
    layers: tuple[int, ...]
    cover: int
    parts: list[int]


class Options:
    """Of one vertex. Bit j of a configuration is the state of `reach[j]`."""

    def __init__(
        self, sides: Mapping[int, Side], slots: Collection[int], is_and: bool, reach: Sequence[int]
    ) -> None:
        self._sides, self._slots, self.reach = dict(sorted(sides.items())), sorted(slots), reach
        scored = np.arange(1 << len(reach))[:: -1 if is_and else 1]
        masks = [sum(1 << reach.index(u) for u in side.closed) for side in self._sides.values()]
        scores = np.bitwise_count(scored[:, None] & np.array(masks))
        rows = scores.view(f"V{len(masks)}").ravel()
        _, firsts, self.kind = np.unique(rows, return_index=True, return_inverse=True)
        self._kinds = len(firsts)
        self._below = {  # [i][t]: the kinds that score less than t on layer i
            i: [_mask(column < t) for t in range(side.top + 2)]
            for (i, side), column in zip(self._sides.items(), scores[firsts].T, strict=True)
        }

    def table(self, size: int, budget: Budget = NO_LIMIT) -> Table:
        options: list[_Option] = []
        corners = iter(range(MAX_CORNERS, 0, -1))
        for used in combinations(self._slots, size):
            for option in self._using(used, corners, budget):
                options.append(option)
                if len(options) * (size + 1) * self._kinds > MAX_BITS:
                    raise TooMany
        options.sort(key=lambda option: option.cover.bit_count())
        every = (1 << self._kinds) - 1
        spared = self._by_kind([every ^ option.cover for option in options])
        private = [self._by_kind([option.parts[s] for option in options]) for s in range(size)]
        return Table([option.layers for option in options], spared, np.stack(private, axis=1))

    def _using(
        self, used: tuple[int, ...], corners: Iterator[int], budget: Budget
    ) -> Iterator[_Option]:
        order = [*used, *(i for i in self._sides if i not in used)]

        def extend(
            place: int, box: int, inside: int, parts: list[int], touched: list[int]
        ) -> Iterator[_Option]:
            """`inside` is the box without the used faces. Some member lies in each of `touched`."""
            budget.check()
            if not next(corners, 0):
                raise TooMany
            if place == len(order):
                if narrowed := _touching(parts, touched):
                    yield _Option(used, box ^ inside, narrowed)
                return
            side, below = self._sides[order[place]], self._below[order[place]]
            is_used = place < len(used)
            least = max(side.floor if is_used else side.floor - 1, 0)
            for t in range(least, side.top + 1):
                within, level = below[t + 1], below[t + 1] ^ below[t]
                kept = below[t] if is_used else within
                left = [part & kept for part in parts] + ([inside & level] if is_used else [])
                asked = [] if is_used or t == least else [level]
                if all(left) and _touching(left, asked):
                    yield from extend(place + 1, box & within, inside & kept, left, touched + asked)

        every = (1 << self._kinds) - 1
        return extend(0, every, every, [], [])

    def _by_kind(self, sets: list[int]) -> NDArray[np.uint64]:
        """Row c has bit j set if sets[j] holds kind c."""
        width, padded = -(-self._kinds // 8), sets + [0] * (-len(sets) % 64)
        octets = np.frombuffer(b"".join(s.to_bytes(width, "little") for s in padded), np.uint8)
        bits = np.unpackbits(octets.reshape(len(padded), width), 1, self._kinds, "little")
        return np.packbits(np.ascontiguousarray(bits.T), 1, "little").view("<u8")


def options_of(
    sides: Mapping[int, Mapping[int, Side]],
    slots: Mapping[int, Collection[int]],
    masters: Sequence[str],
) -> list[Options]:
    """For each vertex that has slots listed. Leaving the others out can only allow more."""
    reach = sorted({u for v in slots for side in sides[v].values() for u in side.closed})
    if len(reach) > MAX_REACH:
        raise InputError(f"a tree's neighbourhoods may hold at most {MAX_REACH} vertices")
    if any(len(sides[v]) > MAX_SIDES for v in slots):
        raise TooMany
    return [Options(sides[v], slots[v], masters[v] == "and", reach) for v in slots]


def _mask(flags: NDArray[np.bool_]) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def _touching(parts: list[int], levels: list[int]) -> list[int]:
    """The parts, given that some member lies in each level; none if that cannot be."""
    parts = list(parts)
    for level in levels:
        meeting = [s for s, part in enumerate(parts) if part & level]
        if not meeting:
            return []
        if len(meeting) == 1:
            parts[meeting[0]] &= level
    return parts
