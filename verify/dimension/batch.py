"""Many small instances of one size, as arrays with one row an instance."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from verify.dimension.result import Member
from verify.multilayer.configurations import active_vertices, from_active
from verify.multilayer.network import Network

Masks = NDArray[np.uint16]  # sets of vertices, and configurations
Integers = NDArray[np.int64]


@dataclass(frozen=True)
class Batch:
    closed: Masks  # [row, v, i]: v's closed neighbourhood on layer i
    unknown: Masks  # V′
    conjunctive: Masks  # the vertices whose master is AND
    weight: Integers  # how many labelled instances the row stands for

    def __len__(self) -> int:
        return len(self.closed)

    @property
    def n(self) -> int:
        return self.closed.shape[1]

    @property
    def k(self) -> int:
        return self.closed.shape[2]

    @staticmethod
    def of(networks: Sequence[Network]) -> "Batch":
        """The networks must share n and k."""
        conjunctive = [
            from_active(v for v in network.unknown if network.masters[v] == "and")
            for network in networks
        ]
        return Batch(
            np.array([network.masks for network in networks], dtype=np.uint16),
            np.array([from_active(network.unknown) for network in networks], dtype=np.uint16),
            np.array(conjunctive, dtype=np.uint16),
            np.ones(len(networks), dtype=np.int64),
        )

    def select(self, rows: slice | NDArray[np.bool_] | Integers) -> "Batch":
        return Batch(
            self.closed[rows], self.unknown[rows], self.conjunctive[rows], self.weight[rows]
        )

    def network(self, row: int) -> Network:
        closed, conjunctive = self.closed[row].tolist(), int(self.conjunctive[row])
        pairs = list(combinations(range(self.n), 2))
        return Network(
            self.n,
            tuple(tuple((u, v) for u, v in pairs if closed[u][i] >> v & 1) for i in range(self.k)),
            tuple(active_vertices(int(self.unknown[row]))),
            tuple("and" if conjunctive >> v & 1 else "or" for v in range(self.n)),
        )


@dataclass(frozen=True)
class Solved(Batch):
    ndim: Integers
    capacity: Integers  # the sum of the unknown vertices' capacities
    shares: NDArray[np.uint8]  # [row, v]: how many members of the shattered set v is dealt
    members: Masks  # [row, j]: the shattered set, vertex 0's share first

    def witness(self, row: int) -> tuple[Member, ...]:
        owners = np.repeat(np.arange(self.n), self.shares[row]).tolist()
        return tuple(
            Member(vertex, tuple(active_vertices(configuration)))
            for vertex, configuration in zip(owners, self.members[row].tolist(), strict=False)
        )
