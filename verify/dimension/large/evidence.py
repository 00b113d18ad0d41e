"""The upper bound as a sum of facts, and those facts in the form that `trusted.cover` reads.

Each vertex starts alone, with its capacity. A fact about several vertices joins them in a cluster,
whose facts overlap, and counting finds the best sum within each cluster.
"""

from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from verify.dimension.capacity import Capacity
from verify.dimension.counting import Fact, Program, Weighing, connected, loss_of, renamed
from verify.dimension.independence import Profile, profile_of, sides_of
from verify.dimension.result import Gap, Group
from verify.errors import Undecided
from verify.multilayer.network import Network
from verify.runtime.budget import Budget
from verify.trusted.capacity import Side

_FIRST_TURN_SECONDS = 0.25  # for one capacity, so that a hard one does not hold up the rest
_SECONDS_PER_SLOT_PAIR = 1e-5  # more, for a greedy choice to finish
_CASES_PER_SECOND = 400  # of that turn, or of a cluster's


@dataclass(eq=False)
class Cluster:
    vertices: list[int]
    facts: list[Fact]
    summands: list[Fact]
    target: set[int] = field(default_factory=set)  # a best use of its slots that the facts allow


class Cover:
    def __init__(self, network: Network) -> None:
        self.network = network
        self.sides = {v: sides_of(network, v) for v in network.unknown}
        self._slot_counts = {
            v: sum([side.floor <= side.top for side in own]) for v, own in self.sides.items()
        }
        self.upper = self.slot_count = sum(self._slot_counts.values())
        self.capacities: dict[int, Capacity] = {}
        self._turns: deque[tuple[Capacity, list[int], float]] = deque()
        self._held: Mapping[int, int] = {}
        self._limits: dict[int, Fact] = {}
        self._clusters: dict[int, Cluster] = {}

    def slots(self, v: int) -> list[int]:
        return [v * self.network.k + s.layer for s in self.sides[v] if s.floor <= s.top]

    def sides_by_layer(self, v: int) -> dict[int, Side]:
        return {s.layer: Side(frozenset(s.closed), s.floor, s.top) for s in self.sides[v]}

    def owner(self, slot: int) -> int:
        return slot // self.network.k

    def capacity(self, v: int) -> int:
        """An upper bound, which is exact unless time ran short."""
        return self.capacities[v].upper if v in self.capacities else self._slot_counts[v]

    def unfilled(self, held: Mapping[int, int]) -> list[int]:
        """The vertices with a slot that a shattered set, of which they hold these, leaves free."""
        self._held = held
        return [v for v, count in self._slot_counts.items() if held.get(v, 0) < count]

    def begin_capacities(self, vertices: Iterable[int], budget: Budget) -> None:
        """Give each vertex the first turn, which settles most. Alike vertices share the work."""
        alike: dict[Profile, tuple[Capacity, list[int]]] = {}
        for v in sorted(vertices, key=self._slot_counts.__getitem__):
            if budget.expired:
                break
            if (profile := profile_of(self.sides[v])) not in alike:
                alike[profile] = Capacity(profile), []
                with suppress(Undecided):
                    alike[profile][0].narrow(budget.at_most(self._first_turn(v)), 0)
            capacity, sharers = alike[profile]
            sharers.append(v)
            self.capacities[v] = capacity
            self.upper -= self._slot_counts[v] - capacity.upper
        for capacity, sharers in alike.values():
            if capacity.is_open:
                self._turns.append((capacity, sharers, self._first_turn(sharers[0])))

    def _first_turn(self, v: int) -> float:
        return _FIRST_TURN_SECONDS + self._slot_counts[v] ** 2 * _SECONDS_PER_SLOT_PAIR

    def narrow_a_capacity(self, budget: Budget) -> list[int]:
        """Give the next open capacity a turn, and return the vertices that have it."""
        if not self._turns:
            return []
        capacity, sharers, seconds = self._turns.popleft()
        before = capacity.upper
        try:
            capacity.narrow(budget.at_most(seconds), seconds * _CASES_PER_SECOND)
        except Undecided:
            seconds *= 2
        self.upper -= (before - capacity.upper) * len(sharers)
        if capacity.is_open:
            self._turns.append((capacity, sharers, seconds))
        return sharers

    def is_settled(self, v: int) -> bool:
        """A cluster copies what is known of a vertex, so that must be final."""
        return not (v in self.capacities and self.capacities[v].is_open)

    def may_join(self, v: int) -> bool:
        return v in self.sides and self.is_settled(v) and self.capacity(v) > 0

    def _own(self, v: int, facts: list[Fact], done: dict[Fact, Fact]) -> list[Fact]:
        return renamed(facts, [v * self.network.k + side.layer for side in self.sides[v]], done)

    def cluster(self, v: int) -> Cluster:
        if v not in self._clusters:
            self._clusters[v] = cluster = Cluster([v], [], [])
            cluster.target = set(self.slots(v))
            if capacity := self.capacities.get(v):
                done: dict[Fact, Fact] = {}
                cluster.facts = self._own(v, capacity.facts, done)
                cluster.summands = self._own(v, capacity.summands, done)
                layers = (self.sides[v][i].layer for i in capacity.corner)
                cluster.target = {v * self.network.k + layer for layer in layers}
            if cluster.summands:
                weighing = Weighing(1, tuple((fact, 1) for fact in cluster.summands))
                self._limits[v] = Fact(frozenset(self.slots(v)), self.capacity(v), (weighing,))
                cluster.facts.append(self._limits[v])
        return self._clusters[v]

    def wanted(self, v: int) -> list[int]:
        """The vertex's slots in its cluster's target."""
        target = self.cluster(v).target
        return [slot for slot in self.slots(v) if slot in target]

    def limits(self, vertices: Iterable[int]) -> list[Fact]:
        """The capacities of the vertices, where these say anything."""
        return [self._limits[v] for v in vertices if self.cluster(v) and v in self._limits]

    def facts_within(self, vertices: Collection[int]) -> list[Fact]:
        """Those about several vertices."""
        slots = set(chain.from_iterable(map(self.slots, vertices)))
        clusters = dict.fromkeys(map(self.cluster, vertices))
        inside = (fact for cluster in clusters for fact in cluster.facts if fact.slots <= slots)
        return [fact for fact in inside if len(set(map(self.owner, fact.slots))) > 1]

    def bound(self, vertices: Collection[int]) -> int:
        """On the slots that the vertices use together."""
        slots = set(chain.from_iterable(map(self.slots, vertices)))
        clusters = dict.fromkeys(map(self.cluster, vertices))
        return len(slots) - loss_of(
            f for each in clusters for f in each.summands if f.slots <= slots
        )

    def add(self, fact: Fact) -> Cluster:
        """The fact takes the place of the summands that it overlaps, if that is a gain."""
        joined = dict.fromkeys(self.cluster(self.owner(slot)) for slot in fact.slots)
        cluster, *others = sorted(joined, key=lambda cluster: -len(cluster.vertices))
        for other in others:
            # In this order, so that Ctrl-C can lose a summand but not count one twice.
            summands, other.summands = other.summands, []
            self._clusters.update(dict.fromkeys(other.vertices, cluster))
            cluster.vertices += other.vertices
            cluster.facts += other.facts
            cluster.target |= other.target
            cluster.summands = cluster.summands + summands
        cluster.facts.append(fact)
        cluster.target -= set(sorted(cluster.target & fact.slots)[fact.most :])
        apart = [summand for summand in cluster.summands if summand.slots.isdisjoint(fact.slots)]
        self._adopt(cluster, [*apart, fact])
        return cluster

    def _adopt(self, cluster: Cluster, summands: list[Fact]) -> None:
        if (gain := loss_of(summands) - loss_of(cluster.summands)) >= 0:
            cluster.summands = summands
            self.upper -= gain

    def recount(self, cluster: Cluster, held: set[int], budget: Budget) -> None:
        """Find the cluster's best sum and, if that is above the slots held, a target near them."""
        slots = list(chain.from_iterable(map(self.slots, cluster.vertices)))
        if len(held) >= len(slots) - loss_of(cluster.summands):
            cluster.target = held
            return
        if len(cluster.vertices) == 1:
            return
        program = Program(slots, cluster.facts, held, budget)
        self._adopt(cluster, program.summands()[0])
        while (bound := len(slots) - loss_of(cluster.summands)) > len(held):
            outcome = program.exceed(bound - 1, _CASES_PER_SECOND * budget.remaining)
            if not isinstance(outcome, Fact):
                cluster.target = outcome
                return
            cluster.facts.append(outcome)
            self._adopt(cluster, [outcome])
        cluster.target = held

    def parts(self, cluster: Cluster) -> list[Group]:
        """The cluster's vertices, as finely divided as its sum allows, with the bounds."""
        parts = {v: Group((v,), self._slot_counts[v]) for v in cluster.vertices}
        for facts in connected(cluster.summands, self.owner):
            vertices = tuple(sorted({self.owner(slot) for fact in facts for slot in fact.slots}))
            most = sum(parts.pop(v).most for v in vertices) - loss_of(facts)
            parts[vertices[0]] = Group(vertices, most)
        return list(parts.values())

    def _summands(self) -> Iterator[Fact]:
        for cluster in dict.fromkeys(self._clusters.values()):
            yield from cluster.summands
        for v, capacity in self.capacities.items():
            if capacity.summands and v not in self._clusters:
                yield from self._own(v, capacity.summands, {})

    def gap(self) -> Gap:
        capacities = {v: self.capacity(v) for v in self.sides}
        parts = chain.from_iterable(map(self.parts, dict.fromkeys(self._clusters.values())))
        short = [part for part in parts if part.most < sum(capacities[v] for v in part.vertices)]
        reached = Counter({v: len(capacity.corner) for v, capacity in self.capacities.items()})
        reached |= Counter(self._held)
        return Gap(capacities, reached, tuple(sorted(short)))

    def evidence(self) -> tuple[int, dict[str, Any]]:
        """With the bound that it proves, which Ctrl-C may have kept `upper` from reaching."""
        numbers: dict[Fact, int] = {}
        facts: list[dict[str, Any]] = []
        proofs: dict[str, int] = {}

        def step(case: int | Weighing) -> dict[str, Any]:
            if isinstance(case, int):
                return {"slot": case}
            return {"scale": case.scale, "weights": [[numbers[f], w] for f, w in case.weights]}

        summands = list(self._summands())
        pending = summands[::-1]
        while pending:
            fact = pending[-1]
            if unwritten := [premise for premise in fact.premises if premise not in numbers]:
                pending += unwritten
            elif pending.pop() not in numbers:
                stored: dict[str, Any] = {"slots": sorted(fact.slots), "most": fact.most}
                if fact.cases:
                    stored["cases"] = list(map(step, fact.cases))
                if fact.refutation:
                    stored["slots"], proof, given, twins, is_tree = fact.refutation
                    stored["given"] = [numbers[premise] for premise in given]
                    stored["tree" if is_tree else "proof"] = proofs.setdefault(proof, len(proofs))
                    if twins:
                        stored["twins"] = list(twins)
                numbers[fact] = len(facts)
                facts.append(stored)
        return self.slot_count - loss_of(summands), {
            "argument": "cover",
            "version": 3 if any("tree" in stored for stored in facts) else 2,
            "facts": facts,
            "sum": [numbers[fact] for fact in summands],
            "proofs": list(proofs),
        }


def cover_by_capacities(network: Network, budget: Budget) -> Cover:
    """Its bound is the capacity sum, or above that if the time runs out."""
    cover = Cover(network)
    cover.begin_capacities(network.unknown, budget)
    while not budget.expired and cover.narrow_a_capacity(budget):
        pass
    return cover
