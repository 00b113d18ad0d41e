"""The arrays that the local search works on.

Slot v·k + i stands for the face of v on layer i. Each chosen slot holds a configuration that lies
on its face and on no other chosen face, stored as the list of its vertices in state 1. Every other
configuration is then near the all-zero one, which is kept off all faces.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from verify.multilayer.network import Network

MAX_LAYERS = 62  # a set of layers is one machine word
MAX_ENTRIES = 4_000_000  # in all configurations together, so that a witness stays quick to check

Array = NDArray[Any]


def _record(*names: str) -> list[tuple[str, Any]]:
    return [(name, np.int64) for name in names]


_VERTEX = _record(
    "chosen",  # the layers of its chosen slots, as bits
    "contrary",  # 1 if it scores the 0s of a configuration
    "weight",  # how much it counts, in the repair under way, to be on one of its faces
    "listed",  # whether it is on the stack `violated`
    "first",  # its closed neighbourhood is neighbour[first:end]
    "end",
    "on",  # its state in the configuration under repair
    "flipped",  # when that last changed; 0 if it is not on the stack `touched`
    "usable",  # one layer for each of its distinct neighbourhoods
    "capacity",
    "failures",  # attempts to give it another slot, since the last that worked
    "part",  # the vertex that stands for its part of the upper bound
    "ceiling",  # at such a vertex: the bound of the part
    "held",  # at such a vertex: the slots that the part holds
    "mark",
)
_SLOT = _record("count", "verdict", "failures")
_LIST = _record("start", "length", "room")
_TOTALS = _record("slots", "best", "saved", "upper", "running", "stop", "entries", "pool_used")


class State(NamedTuple):
    """A stack keeps its height at index 0."""

    vertex: Any
    neighbour: Array
    layers: Array  # beside each neighbour: the layers on which it is one, as bits
    size: Array  # [v, i]: of the closed neighbourhood
    corner: Array  # [v, i]: the vector t of the face rule
    gap: Array  # [v, i]: the score of the configuration under repair, less t
    reach: Array  # [v, level]: the layers whose gap is at least level − 1; level 4 is a sink
    touched: Array  # stack of vertices flipped in the repair under way
    violated: Array  # stack of vertices on whose faces that configuration may lie
    weighted: Array  # stack of vertices whose weight is above 1
    totals: Any  # one record, through which other threads watch and stop the search


class Store(NamedTuple):
    """The configurations, and what a move holds back until it is accepted."""

    slot: Any
    lists: Any  # each slot's configuration, then for each vertex the slots that have it on
    pool: Array
    staged: Array  # stack of runs: slot, length, vertices
    evicted: Array  # stack of slots
    hit: Array  # stack of slots
    needy: Array  # stack of vertices
    seed: Array  # a first try at a configuration
    spare: Array  # two rows of one number a layer
    best: Array  # the best witness, in the form of `staged`


def empty_search(network: Network, contrary: Array) -> tuple[State, Store]:
    """A search with no slot chosen. Its large arrays take memory only as they fill."""
    n, k = network.n, network.k
    incidence = network.incidence.tocoo()
    pairs = incidence.row.astype(np.int64) // k * n + incidence.col
    edges, place = np.unique(pairs, return_inverse=True)
    layers = np.zeros(len(edges), dtype=np.int64)
    np.add.at(layers, place, 1 << incidence.row.astype(np.int64) % k)
    bounds = np.searchsorted(edges, np.arange(n + 1) * n)

    vertex = np.zeros(n, dtype=_VERTEX)
    vertex["first"], vertex["end"] = bounds[:-1], bounds[1:]
    vertex["contrary"], vertex["weight"], vertex["part"] = contrary, 1, np.arange(n)
    for v in network.unknown:
        distinct = {
            closed: 1 << i for i, closed in reversed(list(enumerate(network.neighbourhoods[v])))
        }
        vertex["usable"][v] = sum(distinct.values())

    def stack(height: int) -> Array:
        return np.zeros(height + 1, dtype=np.int32)

    entries = min(n * n * k, MAX_ENTRIES)
    runs = entries + 2 * n * k + n
    state = State(
        vertex=vertex,
        neighbour=(edges % n).astype(np.uint32),
        layers=layers,
        size=np.diff(network.incidence.indptr).astype(np.int64).reshape(n, k),
        corner=np.zeros((n, k), dtype=np.int64),
        gap=np.zeros((n, k), dtype=np.int64),
        reach=np.zeros((n, 5), dtype=np.int64),
        touched=stack(n),
        violated=stack(n),
        weighted=stack(n),
        totals=np.zeros(1, dtype=_TOTALS),
    )
    store = Store(
        slot=np.zeros(n * k, dtype=_SLOT),
        lists=np.zeros(n * k + n, dtype=_LIST),
        pool=np.zeros(24 * runs, dtype=np.uint32),
        staged=stack(runs),
        evicted=stack(n * k),
        hit=stack(n * k),
        needy=stack(n),
        seed=np.zeros(n, dtype=np.uint32),
        spare=np.zeros((2, k), dtype=np.int64),
        best=stack(runs),
    )
    return state, store
