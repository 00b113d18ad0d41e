"""Recheck a tree of cases which shows that at most so many slots are used.

By the face rule, each vertex takes an option, and each used slot needs a *candidate*: a
configuration in its private part that no other vertex's option covers. A case has given some
vertices their options, and each of the others has a ceiling on its slots. It is closed when the
used slots and the ceilings add up to no more than the bound. Otherwise the tree's next byte names
an open vertex. Each of its options that reaches the ceiling and leaves every slot a candidate makes
a new case, and a last case lowers the ceiling by one. So the tree only says where to split.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from verify.trusted.instance import require
from verify.trusted.options import Options, Table

Array = NDArray[Any]

_BITS = np.uint64(1) << np.arange(64, dtype=np.uint64)
_WORDS_AT_ONCE = 1 << 21


def check_tree(vertices: Sequence[Options], ceilings: list[int], most: int, tree: bytes) -> None:
    steps = iter(tree)

    @cache
    def table_of(v: int, size: int) -> Table:
        return vertices[v].table(size)

    def close(free: Array, held: Array, starts: Array, ceilings: list[int], excess: int) -> None:
        """Nothing covers `free`. Each used slot's candidates lie in `held`, from its start on."""
        while excess > 0:
            v = next(steps, len(vertices))
            require(v < len(vertices) and ceilings[v], "a tree leaves a case open")
            table, kind = table_of(v, ceilings[v]), vertices[v].kind
            free_kinds, held_kinds = kind.take(free), kind.take(held)
            for block in _blocks(table, len(free) * ceilings[v] + len(held)):
                private = block.private.take(free_kinds, axis=0)
                spared = block.spared.take(held_kinds, axis=0)
                needs = np.bitwise_or.reduce(private), np.bitwise_or.reduceat(spared, starts)
                for word, fitting in enumerate(np.bitwise_and.reduce(np.concatenate(needs))):
                    for bit in _BITS[fitting & _BITS > 0] if fitting else ():
                        [kept] = (spared[:, word] & bit > 0).nonzero()
                        slots, won = (private[:, :, word].T & bit > 0).nonzero()
                        later = len(kept) + slots.searchsorted(range(ceilings[v]))
                        close(
                            free[block.spared[:, word].take(free_kinds) & bit > 0],
                            np.concatenate([held.take(kept), free.take(won)]),
                            np.concatenate([kept.searchsorted(starts), later]),
                            [*ceilings[:v], 0, *ceilings[v + 1 :]],
                            excess,
                        )
            ceilings[v], excess = ceilings[v] - 1, excess - 1

    nothing = np.arange(0)
    close(np.arange(len(vertices[0].kind)), nothing, nothing, ceilings, sum(ceilings) - most)
    require(next(steps, None) is None, "a tree goes on after its last case")


def _blocks(table: Table, rows: int) -> Iterator[Table]:
    """The table in parts, since a row for each configuration could take gigabytes."""
    step = 1 + _WORDS_AT_ONCE // (rows + 1)
    for first in range(0, table.spared.shape[1], step):
        words = slice(first, first + step)
        yield Table([], table.spared[:, words], table.private[:, :, words])
