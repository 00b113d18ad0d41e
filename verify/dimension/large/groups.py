"""Lower the upper bound by refuting small groups of parts with a SAT solver.

Where the local search keeps failing to fill a part, a few neighbouring parts usually cannot all be
full. Such places are tried with ever larger formulas, in proportion to the search's failures there.
Every step is a generator that pauses often, so that the caller can report progress or stop.
"""

import heapq
import time
from collections.abc import Generator, Iterator, Sequence
from typing import NamedTuple

from verify.dimension.large.evidence import Part, Partition
from verify.dimension.large.lower import LocalSearch
from verify.errors import Undecided
from verify.solvers.budget import Budget
from verify.solvers.sat import Solver
from verify.trusted.drat import check_proof, pack_proof
from verify.trusted.group import Shape, encode, overfull, shape_of

_FIRST_LIMIT, _LAST_LIMIT = 1_000, 500_000  # on the clauses of one formula
_SECONDS_PER_CLAUSE = 2e-5
_LONGEST_PROOF = 4_000_000  # bytes; keeps the certificate quick to recheck
_FEWEST_FAILURES = 3
_PAUSE = 0.05


class _Extent(NamedTuple):
    reach: frozenset[int]
    slots: int
    clauses_per_slot: int


class GroupProver:
    def __init__(self, partition: Partition, search: LocalSearch) -> None:
        self._partition, self._search = partition, search
        self._limits: dict[Part, int] = {}
        self._extents: dict[Part, _Extent] = {}
        self._cores: dict[Shape, Sequence[int]] = {}  # empty if all parts can be full
        self._proofs: dict[Shape, str] = {}

    def steps(self) -> Iterator[None]:
        """Work without end."""
        while True:
            queue = []
            for v, failures in self._search.shortfalls(_FEWEST_FAILURES):
                limit = self._limits.get(self._partition.part_of[v], _FIRST_LIMIT)
                if limit <= _LAST_LIMIT:
                    queue.append((limit / failures, v))
            if not queue:
                time.sleep(_PAUSE)
            for _, v in heapq.nsmallest(1 + len(queue) // 4, queue):
                if self._search.is_short(self._partition.part_of[v]):
                    yield from self._examine(self._partition.part_of[v])
                yield
            yield

    def _examine(self, part: Part) -> Iterator[None]:
        limit = self._limits.get(part, _FIRST_LIMIT)
        self._limits[part] = 2 * limit
        for group in self._groups(part, limit):
            budget = Budget(_PAUSE + limit * _SECONDS_PER_CLAUSE)
            try:
                core = yield from self._core(group, budget)
                proof = (yield from self._prove(core, budget)) if core else None
            except Undecided:
                continue
            if proof is not None:
                merged = self._partition.merge(core, proof)
                self._search.tighten(merged, self._partition.bound(merged))
                return
            if not self._search.is_short(part):
                return
            yield

    def _extent(self, part: Part) -> _Extent:
        if part not in self._extents:
            sets = [s for v in part for s in set(self._partition.network.neighbourhoods[v])]
            clauses = sum(len(closed) * (len(closed) + 6) for closed in sets)
            self._extents[part] = _Extent(frozenset().union(*sets), len(sets), clauses)
        return self._extents[part]

    def _clauses(self, group: Sequence[Part]) -> int:
        extents = list(map(self._extent, group))
        return sum(e.slots for e in extents) * sum(e.clauses_per_slot for e in extents)

    def _groups(self, part: Part, limit: int) -> Iterator[list[Part]]:
        """The part with each neighbour, then with as many of the closest parts as fit.

        Only adjacent parts conflict: a vertex out of a configuration's reach can always be flipped
        off its own faces. Conflicts come from having little room, so closest means fewest new
        vertices.
        """
        if self._clauses([part]) > limit:
            return
        part_of, group, reach = self._partition.part_of, [part], set(self._extent(part).reach)
        while True:
            adjacent = {part_of[u] for u in reach if u in part_of}.difference(group)
            fitting = sorted(
                (len(self._extent(other).reach - reach), clauses, other)
                for other in adjacent
                if (clauses := self._clauses([*group, other])) <= limit
            )
            if not fitting:
                break
            if len(group) == 1:
                yield from ([part, other] for _, _, other in fitting[:6])
            group.append(fitting[0][2])
            reach |= self._extent(group[-1]).reach
        yield group

    def _shape(self, group: list[Part]) -> Shape:
        """Sorts the group, so that alike groups tend to get the same shape."""
        network = self._partition.network
        group.sort(key=lambda part: [list(map(len, network.neighbourhoods[v])) for v in part])
        shares = list(map(self._partition.bound, group))
        return shape_of(network.neighbourhoods, network.masters, group, shares)

    def _core(self, group: list[Part], budget: Budget) -> Generator[None, None, list[Part]]:
        """A minimal subgroup that cannot be full, or an empty one."""
        shape = self._shape(group)
        if shape not in self._cores:
            formula, full = encode(shape)
            with Solver(formula.clauses) as solver:
                core = []
                if not (yield from _satisfiable(solver, full, budget)):
                    core = solver.core()
                for literal in list(core):
                    rest = [other for other in core if other != literal]
                    if rest != core and not (yield from _satisfiable(solver, rest, budget)):
                        core = solver.core()
            self._cores[shape] = [place for place, literal in enumerate(full) if literal in core]
        return [group[place] for place in self._cores[shape]]

    def _prove(self, core: list[Part], budget: Budget) -> Generator[None, None, str | None]:
        shape = self._shape(core)
        if shape not in self._proofs:
            clauses = overfull(shape)
            with Solver(clauses, prove=True) as solver:
                yield from _satisfiable(solver, [], budget)
                proof = solver.proof()
            if len(proof) > _LONGEST_PROOF:
                return None
            check_proof(clauses, proof)
            self._proofs[shape] = pack_proof(proof)
        return self._proofs[shape]


def _satisfiable(
    solver: Solver, assumptions: list[int], budget: Budget
) -> Generator[None, None, bool]:
    while True:
        try:
            return solver.solve(budget.at_most(_PAUSE), assumptions)
        except Undecided:
            if budget.expired:
                raise
        yield
