"""Ask how many members some vertices can hold, with the twins among them in sorted order."""

from collections.abc import Sequence
from itertools import accumulate

from verify.dimension.counting import Fact
from verify.dimension.large.evidence import Cover
from verify.dimension.large.windows import Window, all_slots
from verify.dimension.large.witness import Witness
from verify.runtime.budget import Budget
from verify.solvers.sat import INCREMENTAL_PROOFS, Solver
from verify.trusted.cnf import Formula
from verify.trusted.cover import are_twins
from verify.trusted.drat import pack_proof, within_limits
from verify.trusted.group import Shape, encode

# CaDiCaL's stable mode finds these sets several times as fast, and refutes nearly as fast.
_OPTIONS = INCREMENTAL_PROOFS | {"stabilizeonly": 1}


def twin_classes(cover: Cover, vertices: Sequence[int]) -> list[list[int]]:
    """The vertices, with those together that can swap names unnoticed by any of them."""
    sides = {v: cover.sides_by_layer(v) for v in vertices}
    classes: list[list[int]] = []
    for v in vertices:
        alike = (each for each in classes if are_twins(each[0], v, sides, cover.network.masters))
        if twins := next(alike, None):
            twins.append(v)
        else:
            classes.append([v])
    return classes


def sorted_window(cover: Cover, classes: Sequence[Sequence[int]]) -> Window:
    """All the slots of these classes of twins, with what is known about parts of them."""
    vertices = [v for twins in classes for v in twins]
    firsts = accumulate(map(len, classes), initial=0)
    slots = all_slots(cover, vertices)
    smaller = [fact for fact in cover.facts_within(vertices) if fact.slots < slots]
    places = set(range(len(vertices))).difference(firsts)
    return Window(cover, vertices, slots, cover.limits(vertices) + smaller, places)


class Sizes:
    """One solver for a shape. What it learns about one size serves the next."""

    def __init__(self, shape: Shape) -> None:
        self._encoding = encode(shape, Formula())
        self._total = self._encoding.usage(range(len(shape.rows)))
        self._solver = Solver(self._encoding.formula.clauses, True, _OPTIONS)
        self._encoding.formula.clauses.clear()  # they take more memory than the solver's copy
        self._proofs: dict[int, str | None] = {}  # each refutes the formula `overfull`

    def is_possible(self, size: int, budget: Budget) -> bool:
        """Whether so many slots can be used. After Undecided it may be asked again."""
        if size not in self._proofs and not self._solver.solve(budget, [self._total[size]]):
            proof = self._solver.proof()
            self._proofs[size] = pack_proof(proof) if within_limits(proof) else None
        return size not in self._proofs

    def fact(self, window: Window, size: int) -> Fact | None:
        """After a no; None if its proof is too long for a certificate."""
        return None if (proof := self._proofs[size]) is None else window.fact(size - 1, proof)

    def witness(self, window: Window) -> Witness:
        """Straight after a yes about a whole shape."""
        model, regions, members = self._solver.model(), window.regions(), {}
        for r, (v, side) in enumerate(window.sides):
            if self._encoding.used[r] in model:
                counts = (len(model.intersection(number[1:])) for number in self._encoding.ones[r])
                ones = (u for region, n in zip(regions, counts, strict=True) for u in region[:n])
                members[v, side.layer] = sorted(ones)
        return Witness.of(sorted(members), [members[pair] for pair in sorted(members)], False)
