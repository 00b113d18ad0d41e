"""Recheck an upper bound that is put together from facts about small groups of vertices.

By the product and face rules, each member of a shattered set uses a slot of its own. Slot v·k + i
is the neighbourhood that the unknown vertex v first has on layer i. A fact says that at most so
many of some slots are used, and it may rest on earlier facts. The evidence is

    {"argument": "cover", "version": 3, "facts": […], "sum": [fact number, …], "proofs": […]}

where the facts of the sum have no slot in common, so that their bounds add up. Version 2 is the
same without trees.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from verify.trusted.capacity import Side, has_independent, sides_of, slots_of
from verify.trusted.cnf import Formula
from verify.trusted.drat import check_proof, unpack_proof
from verify.trusted.group import Row, Shape, overfull, shape_of
from verify.trusted.instance import Instance, require, whole
from verify.trusted.merges import check_merges
from verify.trusted.options import options_of
from verify.trusted.tree import check_tree

RULES = ("product-rule", "face-rule")
_LARGEST_WEIGHT = 10**12

Sides = Mapping[int, Mapping[int, Side]]  # by vertex and first layer


class Fact(NamedTuple):
    slots: frozenset[int]
    most: int


def check_cover(instance: Instance, evidence: dict[str, Any]) -> tuple[int, tuple[str, ...]]:
    """The upper bound that the evidence proves, and the rules that the proof assumes."""
    if (version := whole(evidence["version"], 1, 3, "the version of the cover argument")) == 1:
        return check_merges(instance, evidence), RULES
    k, proofs = instance.k, evidence["proofs"]
    sides = {v: sides_of(instance, v) for v in instance.unknown}
    every = {v * k + i for v, own in sides.items() for i in slots_of(own)}
    facts: list[Fact] = []
    refuted: set[tuple[Shape, int, int]] = set()
    for stored in evidence["facts"]:
        slots = [whole(slot, 0, instance.n * k, "a slot") for slot in stored["slots"]]
        require(slots and every.issuperset(slots), "a fact must list slots of unknown vertices")
        fact = Fact(frozenset(slots), whole(stored["most"], 0, len(slots), "a fact's bound"))
        require(len(fact.slots) == len(slots), "a fact lists a slot twice")
        if "cases" in stored:
            _check_cases(fact, stored["cases"], facts)
        elif "tree" in stored and version > 2:
            given = [_earlier(facts, number, fact) for number in stored["given"]]
            listed = _by_vertex(slots, k)
            ceilings = [_most({v * k + i for i in own}, given) for v, own in listed.items()]
            tree = unpack_proof(proofs[whole(stored["tree"], 0, len(proofs) - 1, "a proof number")])
            check_tree(options_of(sides, listed, instance.masters), ceilings, fact.most, tree)
        elif "proof" in stored:
            given = [_earlier(facts, number, fact) for number in stored["given"]]
            twins = _twin_places(instance, sides, slots, stored.get("twins", []))
            shape = _shape(instance, sides, slots, given, twins, len(slots) == len(every))
            number = whole(stored["proof"], 0, len(proofs) - 1, "a proof number")
            if (shape, fact.most, number) not in refuted:
                clauses = overfull(shape, fact.most, Formula()).formula.clauses
                check_proof(clauses, unpack_proof(proofs[number]))
                refuted.add((shape, fact.most, number))
        else:
            v = slots[0] // k
            require(all(slot // k == v for slot in slots), "a clash must lie at one vertex")
            require(
                not has_independent(sides[v], [slot % k for slot in slots], fact.most + 1),
                f"vertex {v} has more than {fact.most} independent slots among those listed",
            )
        facts.append(fact)
    bound = 0
    for number in evidence["sum"]:
        fact = facts[whole(number, 0, len(facts) - 1, "a fact number")]
        require(fact.slots <= every, "the facts of the sum overlap")
        every -= fact.slots
        bound += fact.most
    return bound + len(every), RULES


def _earlier(facts: Sequence[Fact], number: Any, user: Fact) -> Fact:
    fact = facts[whole(number, 0, len(facts) - 1, "the number of an earlier fact")]
    require(fact.slots <= user.slots, "a fact rests on one about other slots")
    return fact


def _most(slots: set[int], given: list[Fact]) -> int:
    return min([len(slots), *(fact.most for fact in given if slots <= fact.slots)])


def _by_vertex(slots: list[int], k: int) -> dict[int, set[int]]:
    listed: dict[int, set[int]] = {}
    for slot in slots:
        listed.setdefault(slot // k, set()).add(slot % k)
    return listed


def are_twins(u: int, v: int, sides: Sides, masters: Sequence[str]) -> bool:
    """Whether swapping the two names changes nothing for the vertices whose sides are given."""
    other = {u: v, v: u}

    def swapped(side: Side) -> Side:
        return side._replace(closed=frozenset(other.get(x, x) for x in side.closed))

    return masters[u] == masters[v] and all(
        {i: swapped(side) for i, side in sides[w].items()} == sides[other.get(w, w)]
        for w in (u, *sides)
    )


def _twin_places(instance: Instance, sides: Sides, slots: list[int], places: list[Any]) -> set[int]:
    """The places, in a group, of vertices that are claimed to be twins of the one before."""
    listed = _by_vertex(slots, instance.k)
    vertices, within = list(listed), {v: sides[v] for v in listed}
    twins = {whole(place, 1, len(vertices) - 1, "the place of a twin") for place in places}
    for place in twins:
        u, v = vertices[place - 1 : place + 1]
        require(
            listed[u] == listed[v] and are_twins(u, v, within, instance.masters),
            f"vertices {u} and {v} are not twins",
        )
    return twins


def _shape(
    instance: Instance,
    sides: Sides,
    slots: list[int],
    given: list[Fact],
    twins: set[int],
    is_whole: bool,
) -> Shape:
    """The vertices come in the order of the slots, and each one's sides smallest first."""
    rows: list[Row] = []
    neighbourhoods, row_of, listed = [], {}, set(slots)
    for place, v in enumerate(dict.fromkeys(slot // instance.k for slot in slots)):
        for i, side in sorted(sides[v].items(), key=lambda item: len(item[1].closed)):
            slot, conjunctive = v * instance.k + i, instance.masters[v] == "and"
            row_of[slot] = len(rows)
            rows.append(Row(place, conjunctive, side.floor, side.top, slot in listed))
            neighbourhoods.append(side.closed)
    limits = [([row_of[slot] for slot in fact.slots], fact.most) for fact in given]
    return shape_of(rows, neighbourhoods, limits, twins, is_whole)


def _check_cases(fact: Fact, steps: list[dict[str, Any]], facts: Sequence[Fact]) -> None:
    """A step takes the latest open case, and splits it on a slot or closes it by weights."""
    cases: list[dict[int, bool]] = [{}]
    for step in steps:
        require(cases, "a count goes on after its last case")
        fixed = cases.pop()
        if "slot" in step:
            slot = step["slot"]
            require(slot in fact.slots and slot not in fixed, "a count splits on no free slot")
            cases += [fixed | {slot: False}, fixed | {slot: True}]
            continue
        # Add the weighted facts up, and bound what that leaves of `scale` times each slot.
        scale, total = whole(step["scale"], 0, _LARGEST_WEIGHT, "a scale"), 0
        left = dict.fromkeys(fact.slots, scale)
        for number, weight in step["weights"]:
            earlier = _earlier(facts, number, fact)
            total += whole(weight, 0, _LARGEST_WEIGHT, "a weight") * earlier.most
            for slot in earlier.slots:
                left[slot] -= weight
        total += sum(value for slot, value in left.items() if fixed.get(slot, value > 0))
        require(total < scale * (fact.most + 1), "the weights do not give a fact's bound")
    require(not cases, "a count leaves a case open")
