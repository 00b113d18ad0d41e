"""The arrays that the local search works on.

Each vertex numbers its distinct neighbourhoods from 0, as its own layers, and k is the most that
any has. Slot v·k + i stands for the face of v on layer i. Each chosen slot holds a configuration
that lies on its face and on no other chosen face, stored as the list of its vertices in state 1.
The lists stay short because few faces, if any, pass through the all-zero configuration.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from verify.multilayer.network import Network

MAX_LAYERS = 62  # of one vertex, so that a set of layers is one machine word
MAX_ENTRIES = 4_000_000  # in all configurations together, so that a witness stays quick to check
STUCK = 100  # failed attempts at a slot, after which costlier means are worth trying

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
    "first_link",  # its links are links[first_link:end_link]
    "end_link",
    "on",  # its state in the configuration under repair
    "flipped",  # when that last changed; 0 if it is not on the stack `touched`
    "layer_count",
    "capacity",
    "failures",  # attempts to give it another slot, since the last that worked
    "part",  # the vertex that stands for its part of the upper bound
    "ceiling",  # at such a vertex: the bound of the part
    "held",  # at such a vertex: the slots that the part holds
    "advice",  # a set of layers that suits its neighbours, with the corner advised_corner[v]
    "advice_left",  # attempts at following it
    "mark",
)
_SLOT = _record("stored", "count", "verdict", "failures")
_LIST = _record("start", "length", "room")
_TOTALS = _record("slots", "best", "saved", "upper", "running", "stop", "entries", "pool_used")


class State(NamedTuple):
    """A stack keeps its height at index 0."""

    vertex: Any
    neighbour: Array
    layers: Array  # beside each neighbour: the layers on which it is one, as bits
    their_layers: Array  # the same layers, as the neighbour numbers them
    links: Any  # for each vertex, the vertices and layers that score it
    size: Array  # [v, i]: of the closed neighbourhood
    corner: Array  # [v, i]: the vector t of the face rule
    advised_corner: Array
    gap: Array  # [v, i]: the score of the configuration under repair, less t
    reach: Array  # [v, level]: the layers whose gap is at least level − 1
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


def empty_search(network: Network, layer_of: Array, contrary: Array) -> tuple[State, Store]:
    """A search with no slot chosen. Its large arrays take memory only as they fill.

    `layer_of[v, i]` is the network's layer that v calls i, or −1 past its last one.
    """
    n, k = layer_of.shape
    slots = np.flatnonzero(layer_of >= 0)
    closed = network.incidence[slots // k * network.k + layer_of.ravel()[slots]]
    size = np.zeros((n, k), dtype=np.int64)
    size.ravel()[slots] = np.diff(closed.indptr)
    by_member = closed.tocsc()
    scorer, layer = np.divmod(slots[by_member.indices], k)
    member = np.repeat(np.arange(n), np.diff(by_member.indptr))
    links = np.zeros(closed.nnz, dtype=[("vertex", np.uint32), ("layer", np.uint32)])
    links["vertex"], links["layer"] = scorer, layer

    # Summing distinct bits joins them. The explicit zeros give both matrices the same entries.
    both_ways = (np.r_[scorer, member], np.r_[member, scorer])
    bits, zeros = 1 << layer, np.zeros_like(layer)
    own = csr_array((np.r_[bits, zeros], both_ways), shape=(n, n))
    theirs = csr_array((np.r_[zeros, bits], both_ways), shape=(n, n))

    vertex = np.zeros(n, dtype=_VERTEX)
    vertex["first"], vertex["end"] = own.indptr[:-1], own.indptr[1:]
    vertex["first_link"], vertex["end_link"] = by_member.indptr[:-1], by_member.indptr[1:]
    vertex["contrary"], vertex["weight"], vertex["part"] = contrary, 1, np.arange(n)
    vertex["layer_count"] = (layer_of >= 0).sum(axis=1)

    def stack(height: int) -> Array:
        return np.zeros(height + 1, dtype=np.int32)

    entries = min(n * n * k, MAX_ENTRIES)
    runs = entries + 2 * n * k + n
    state = State(
        vertex=vertex,
        neighbour=own.indices.astype(np.uint32),
        layers=own.data,
        their_layers=theirs.data,
        links=links,
        size=size,
        corner=np.zeros((n, k), dtype=np.int64),
        advised_corner=np.zeros((n, k), dtype=np.int64),
        gap=np.zeros((n, k), dtype=np.int64),
        reach=np.zeros((n, 4), dtype=np.int64),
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
