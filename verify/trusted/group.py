"""The frozen encoding of a few vertices under the face rule. Stored proofs rest on it.

Each vertex has a corner t and one slot for each of its distinct neighbourhoods. (Equal
neighbourhoods have equal scores, so the bounding box of a share treats them as one.) A used slot
has a configuration on its own face and on no other used face. Only the group's neighbourhoods
matter, and the other vertices are left out, which can only allow more.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from verify.trusted.cnf import FALSE, Formula


class Slot(NamedTuple):
    part: int
    vertex: int  # its place in the group
    conjunctive: bool


class Shape(NamedTuple):
    """All that the formula depends on, so groups of one shape can share a proof."""

    slots: tuple[Slot, ...]
    points: tuple[tuple[int, ...], ...]  # for each vertex in reach: the slots that score it
    shares: tuple[int, ...]  # the number of slots asked of each part


def shape_of(
    neighbourhoods: Sequence[Sequence[Iterable[int]]],
    masters: Sequence[str],
    parts: Sequence[Sequence[int]],
    shares: Sequence[int],
) -> Shape:
    slots: list[Slot] = []
    scorers = defaultdict(list)
    members = [(number, v) for number, part in enumerate(parts) for v in part]
    for place, (number, v) in enumerate(members):
        for closed in dict.fromkeys(map(frozenset, neighbourhoods[v])):
            for u in closed:
                scorers[u].append(len(slots))
            slots.append(Slot(number, place, masters[v] == "and"))
    return Shape(tuple(slots), tuple(sorted(map(tuple, scorers.values()))), tuple(shares))


class Encoding(NamedTuple):
    formula: Formula
    full: list[int]  # for each part: it has its share
    used: list[int]  # for each slot
    corner: list[list[int]]  # [slot][a]: t ≥ a


def encode(shape: Shape) -> Encoding:
    formula, slots = Formula(), range(len(shape.slots))
    reach = [[p for p, scorers in enumerate(shape.points) if s in scorers] for s in slots]
    box = [[r for r in slots if shape.slots[r].vertex == shape.slots[s].vertex] for s in slots]
    used = [formula.variable() for _ in slots]
    corner = [formula.count([formula.variable() for _ in reach[s]], len(reach[s])) for s in slots]
    for own in slots:
        state = [formula.variable() for _ in shape.points]
        # Vertices that the same slots score are interchangeable, so their 1s may come first.
        for p, q in pairwise(range(len(state))):
            if shape.points[p] == shape.points[q]:
                formula.add(state[p], -state[q])
        reaches, within = [], []
        for s in slots:
            sign = -1 if shape.slots[s].conjunctive else 1
            score = formula.count([sign * state[p] for p in reach[s]], len(reach[s]))
            reaches.append(_no_less(formula, score, corner[s]))
            within.append(_no_less(formula, corner[s], score))
        for literal in (reaches[own], *(within[r] for r in box[own])):
            formula.add(-used[own], literal)
        for s in slots:
            if s != own:
                formula.add(-used[own], -used[s], -reaches[s], *(-within[r] for r in box[s]))
    full = [
        formula.count([used[s] for s in slots if shape.slots[s].part == part], share)[share]
        for part, share in enumerate(shape.shares)
    ]
    return Encoding(formula, full, used, corner)


def overfull(shape: Shape) -> list[list[int]]:
    """Clauses that have a model exactly when all the parts can have their shares at once."""
    formula, full, _, _ = encode(shape)
    for literal in full:
        formula.add(literal)
    return formula.clauses


def _no_less(formula: Formula, x: list[int], y: list[int]) -> int:
    """A literal for x ≥ y. Entry a of a number is true when the number is at least a."""
    result = formula.variable()
    for x_has, y_has, y_exceeds in zip(x, y, [*y[1:], FALSE], strict=True):
        formula.add(-result, -y_has, x_has)
        formula.add(result, -x_has, y_exceeds)
    return result
