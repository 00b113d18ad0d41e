"""Turns the evidence for an upper bound into the facts of Certificates/Checker.v.

Only the plan of the evidence is kept: which slots, how many of them, and from which earlier facts.
Its DRAT proofs refute other formulas than Coq's, and Coq checks no tree, so each is found again.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice, permutations
from typing import Any, NamedTuple

from verify.errors import InputError
from verify.formal.clauses import Clause, Column, Group, formula
from verify.formal.hints import Lemma, refutation
from verify.formal.terms import natural, sequence, table
from verify.trusted.capacity import Side, sides_of, slots_of
from verify.trusted.group import scorers_of
from verify.trusted.instance import Instance

MAX_CLAUSES = 1_000_000
Slot = tuple[int, int]  # a vertex, and the first layer with the neighbourhood


class _Fact(NamedTuple):
    slots: Sequence[Slot]
    most: int


class UpperBound:
    """`facts` are Coq terms, whose refutations are named `refutation_0`, … in the order of
    `refutations`. The bounds of the facts numbered in `parts` add up."""

    def __init__(self, instance: Instance, evidence: Any, upper: int) -> None:
        self._instance = instance
        self._sides = {v: sides_of(instance, v) for v in instance.unknown}
        self._known: list[_Fact] = []
        self._proved: dict[Group, int] = {}
        self.facts: list[str] = []
        self.refutations: list[list[Lemma]] = []
        match evidence["argument"], evidence.get("version"):
            case "cover", 2 | 3:
                self.parts = self._from_facts(evidence)
            case "cover", 1:
                self.parts = self._from_merges(evidence)
            case "drat", _:
                self.parts = self._from_capacities(evidence, upper)
            case argument, _:
                raise InputError(f"Coq has no checker for the argument {argument!r}")

    def _from_facts(self, evidence: dict[str, Any]) -> list[int]:
        for stored in evidence["facts"]:
            fact = _Fact(list(map(self._slot, stored["slots"])), natural(stored["most"]))
            if "cases" in stored:
                self._add(fact, f"Count {self._cases(iter(stored['cases']))}")
            else:
                given, twins = (
                    list(map(natural, stored.get(key, []))) for key in ("given", "twins")
                )
                self._derive(fact, given, twins)
        return list(map(natural, evidence["sum"]))

    def _from_merges(self, evidence: dict[str, Any]) -> list[int]:
        part_of: dict[int, tuple[int, ...]] = {v: (v,) for v in self._sides}
        bounds: defaultdict[tuple[int, ...], list[int]] = defaultdict(list)
        for v, layers, most in evidence["limits"]:
            row = self._instance.closed[v]
            slots = [(v, i) for i in sorted({row.index(row[i]) for i in layers})]
            bounds[part_of[v]].append(self._derive(_Fact(slots, natural(most)), []))
        for vertices, _ in evidence.get("merges", []):
            parts = [part_of[v] for v in vertices]
            given = [number for part in parts for number in bounds.pop(part, [])]
            merged = sum(parts, ())
            slots = self._slots_at(merged)
            most = natural(len(slots) - self._shortfall(given) - 1)
            bounds[merged] = [self._derive(_Fact(slots, most), given)]
            part_of.update(dict.fromkeys(merged, merged))
        return [number for numbers in bounds.values() for number in numbers]

    def _from_capacities(self, evidence: dict[str, Any], upper: int) -> list[int]:
        parts = []
        for v, capacity in zip(self._sides, evidence["capacities"], strict=True):
            slots, most = self._slots_at([v]), natural(capacity["at_most"])
            if most < len(slots):
                parts.append(self._derive(_Fact(slots, most), []))
        slots = self._slots_at(list(self._sides))
        if len(slots) - self._shortfall(parts) <= upper:
            return parts
        return [self._derive(_Fact(slots, upper), parts)]

    def _slot(self, number: Any) -> Slot:
        return divmod(natural(number), self._instance.k)

    def _slots_at(self, vertices: Sequence[int]) -> list[Slot]:
        return [(v, i) for v in vertices for i in slots_of(self._sides[v])]

    def _side(self, slot: Slot) -> Side:
        return self._sides[slot[0]][slot[1]]

    def _shortfall(self, numbers: Sequence[int]) -> int:
        return sum(len(self._known[number].slots) - self._known[number].most for number in numbers)

    def _add(self, fact: _Fact, reason: str) -> int:
        self._known.append(fact)
        self.facts.append(f"(({_slots(fact.slots)}, {fact.most}), {reason})")
        return len(self.facts) - 1

    def _cases(self, steps: Iterator[dict[str, Any]]) -> str:
        if (step := next(steps, None)) is None:
            return "(Weigh N0 [::])"  # Coq rejects a case that is left open
        if "slot" in step:
            split = _slot(self._slot(step["slot"]))
            return f"(Split {split} {self._cases(steps)} {self._cases(steps)})"
        weights = sequence(tuple(map(natural, pair)) for pair in step["weights"])
        return f"(Weigh {natural(step['scale'])}%num {weights}%num)"

    def _derive(self, fact: _Fact, given: list[int], twins: Sequence[int] = ()) -> int:
        """Add a fact that follows from the face rule and the given ones."""
        vertices = list(dict.fromkeys(v for v, _ in fact.slots))
        is_clash = len(vertices) == 1 and fact.most + 1 >= len(fact.slots)
        if is_clash and (walk := _walk({slot: self._side(slot) for slot in fact.slots})):
            return self._add(fact, f"Walk {_slot(walk[0])} {_slots(walk[1:])}")
        # At a single vertex, another neighbourhood matters only if its range is narrow.
        further = [
            (v, i)
            for v in vertices
            for i, side in self._sides[v].items()
            if (v, i) not in fact.slots and (len(vertices) > 1 or side.top < len(side.closed))
        ]
        sides = [(slot[0], self._side(slot)) for slot in [*fact.slots, *further]]
        regions = _Regions([side.closed for _, side in sides])
        masters = self._instance.masters
        columns = [
            Column(vertices.index(v), masters[v] == "and", side.floor, side.top + 1, region)
            for (v, side), region in zip(sides, regions.of_columns, strict=True)
        ]
        limits = [
            (tuple(s for s, slot in enumerate(fact.slots) if slot in old.slots), old.most)
            for old in map(self._known.__getitem__, given)
        ]
        sizes, unions = tuple(map(len, regions.points)), tuple(regions.unions)
        pairs = tuple((place - 1, place) for place in sorted(set(twins)))
        group = Group(
            tuple(columns), len(fact.slots), fact.most, sizes, unions, tuple(limits), pairs
        )
        if group not in self._proved:
            self._proved[group] = len(self.refutations)
            # A false fact has no refutation, and then it is Coq that says no.
            self.refutations.append(refutation(_clauses(group)) or [])
        return self._add(
            fact,
            f"Refutation {sequence(given)}%num {_slots(further)} {table(regions.points)}%num "
            f"{sequence(unions)} {sequence((vertices[a], vertices[b]) for a, b in pairs)}%num "
            f"refutation_{self._proved[group]}",
        )


def _clauses(group: Group) -> list[Clause]:
    clauses = list(islice(formula(group), MAX_CLAUSES + 1))
    if len(clauses) > MAX_CLAUSES:
        raise InputError(f"a fact takes more than the {MAX_CLAUSES:,} clauses of Coq's checker")
    return clauses


class _Regions:
    """The neighbourhoods as unions of smaller sets. One tree splits them all, for sharing."""

    def __init__(self, neighbourhoods: Sequence[frozenset[int]]) -> None:
        scorers = scorers_of(neighbourhoods)
        alike: defaultdict[tuple[int, ...], list[int]] = defaultdict(list)
        for u in sorted(scorers):
            alike[scorers[u]].append(u)
        kinds = sorted(alike, key=lambda kind: [(-len(neighbourhoods[c]), c) for c in kind])
        self.points = [alike[kind] for kind in kinds]
        self.unions: list[tuple[int, int, int]] = []
        self._numbers: dict[tuple[int, ...], int] = {(r,): r for r in range(len(kinds))}
        self.of_columns = [
            self._union(tuple(r for r, kind in enumerate(kinds) if c in kind))
            for c in range(len(neighbourhoods))
        ]

    def _union(self, parts: tuple[int, ...]) -> int:
        if parts not in self._numbers:
            bit = 1 << (parts[0] ^ parts[-1]).bit_length() - 1
            first = self._union(tuple(r for r in parts if not r & bit))
            second = self._union(tuple(r for r in parts if r & bit))
            self._numbers[parts] = len(self.points)
            self.unions.append((len(self.points), first, second))
            self.points.append(sorted(self.points[first] + self.points[second]))
        return self._numbers[parts]


def _walk(sides: dict[Slot, Side]) -> list[Slot] | None:
    """A walk that Certificates/Slots.v accepts as a clash, by Floyd and Warshall's method."""
    best = {
        (s, r): (len(sides[s].closed - sides[r].closed) - 1, [r]) for s, r in permutations(sides, 2)
    }
    for middle in sides:
        for s, r in permutations(sides.keys() - {middle}, 2):
            (first, there), (second, onward) = best[s, middle], best[middle, r]
            best[s, r] = min(best[s, r], (first + second, there + onward))
        for (s, r), (length, walk) in best.items():
            if length + best[r, s][0] < 0:
                return [s, *walk, *best[r, s][1]]
            if sides[r].top + length < sides[s].floor:
                return [s, *walk]
    return None


def _slot(slot: Slot) -> str:
    return f"({slot[0]}%num, {slot[1]})"


def _slots(slots: Sequence[Slot]) -> str:
    return sequence(map(_slot, slots))
