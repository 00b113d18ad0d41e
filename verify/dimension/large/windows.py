"""Ask a SAT solver what a few vertices could hold, were they the only unknown ones.

Every question is a generator that pauses often, so that the caller can report progress or stop.
"""

import random
import time
from collections.abc import Collection, Generator, Iterable, Mapping, Sequence
from itertools import chain
from typing import TypeVar

from verify.dimension.counting import Fact, Refutation
from verify.dimension.large.evidence import Cover
from verify.dimension.large.lower import Faces, Share
from verify.errors import Undecided
from verify.runtime.budget import Budget
from verify.runtime.waiting import watched
from verify.solvers.sat import Solver
from verify.trusted.cnf import FALSE, TRUE, Formula
from verify.trusted.drat import check_proof, pack_proof, within_limits
from verify.trusted.group import Row, Shape, encode, overfull, scorers_of, shape_of

Answer = TypeVar("Answer")
Steps = Generator[None, None, Answer]

PAUSE = 0.05
_RANDOM_WISHES = 3
_P_LOW, _HIGHEST_CAP, _CAP_NOISE = 0.75, 7, 1.5


class Window:
    """Vertices in the order of a formula, with the slots that it lists."""

    def __init__(
        self,
        cover: Cover,
        vertices: Sequence[int],
        listed: Collection[int],
        given: list[Fact],
        twins: Iterable[int] = (),
    ) -> None:
        network = cover.network
        self.cover, self.vertices, self.given = cover, vertices, given
        self.sides = [(v, side) for v in vertices for side in cover.sides[v]]
        place_of = {v: place for place, v in enumerate(vertices)}
        slots = [v * network.k + side.layer for v, side in self.sides]
        rows = [
            Row(place_of[v], network.masters[v] == "and", side.floor, side.top, slot in listed)
            for slot, (v, side) in zip(slots, self.sides, strict=True)
        ]
        row_of = {slot: r for r, slot in enumerate(slots)}
        limits = [([row_of[slot] for slot in fact.slots], fact.most) for fact in given]
        self.slots = [slot for slot in slots if slot in listed]
        whole = len(self.slots) == cover.slot_count
        self.shape = shape_of(rows, [side.closed for _, side in self.sides], limits, twins, whole)

    def regions(self) -> list[list[int]]:
        """The vertices in each of the shape's regions."""
        members: dict[tuple[int, ...], list[int]] = {}
        for u, scorers in scorers_of([side.closed for _, side in self.sides]).items():
            members.setdefault(scorers, []).append(u)
        return [members[scorers] for scorers, _ in self.shape.regions]

    def fact(self, most: int, packed_proof: str) -> Fact:
        refutation = Refutation(self.slots, packed_proof, tuple(self.given), self.shape.twins)
        return Fact(frozenset(self.slots), most, refutation=refutation)


class Questions:
    """One solver for a shape. What it learns from one question serves the next."""

    def __init__(self, shape: Shape) -> None:
        self._shape, self._encoding = shape, encode(shape, Formula())
        rows = range(len(shape.rows))
        places = range(shape.rows[-1].vertex + 1)
        self._shares = [
            self._encoding.usage(r for r in rows if shape.rows[r].vertex == place)
            for place in places
        ]
        self._total = self._encoding.usage(rows)
        self._solver = Solver(self._encoding.formula.clauses)
        self._encoding.formula.clauses.clear()  # they take more memory than the solver's copy
        self._model: frozenset[int] = frozenset()

    def core(self, shares: Sequence[int], budget: Budget) -> Steps[list[int]]:
        """The places of few vertices that cannot all have their shares; none if all can."""
        asked = [count[share] for count, share in zip(self._shares, shares, strict=True)]
        started = time.thread_time()
        if (yield from _satisfiable(self._solver, asked, budget)):
            self._model = self._solver.model()
            return []
        core = self._solver.core()
        # Any core is true, so making it smaller is worth only about as much as finding it.
        shrinking = budget.at_most(PAUSE + 2 * (time.thread_time() - started))
        for literal in core[::-1]:
            rest = [other for other in core if other != literal]
            turn = shrinking.at_most(shrinking.remaining / 2)
            try:
                if rest != core and not (yield from _satisfiable(self._solver, rest, turn)):
                    core = self._solver.core()
            except Undecided:
                continue
        return [place for place, literal in enumerate(asked) if literal in core]

    def sharing(self, total: int, budget: Budget) -> Steps[tuple[int, ...]]:
        """Shares that are possible together and reach the total; none if there are none."""
        if not (yield from _satisfiable(self._solver, [self._total[total]], budget)):
            return ()
        self._model = self._solver.model()
        return tuple(map(self._value, self._shares))

    def _value(self, number: list[int]) -> int:
        return len(self._model.intersection(number[1:]))

    def _wishes_to_keep(self, window: Window, kept: Mapping[int, Faces]) -> list[int]:
        row_of = {(v, side.layer): r for r, (v, side) in enumerate(window.sides)}
        wishes = []
        for v, faces in kept.items():
            for layer, t in faces.items():
                r = row_of[v, layer]
                at_least = [*self._encoding.corner[r], FALSE]
                wishes += [self._encoding.used[r], at_least[t], -at_least[t + 1]]
        return [wish for wish in wishes if wish not in (TRUE, FALSE)]

    def _random_wishes(self, chance: random.Random) -> list[int]:
        """Faces with t = 0 disturb the background. The rest gives another way each time.

        Mostly that is a low corner: few configurations lie in a small box, and those soon leave it.
        """
        _, used, corner, _, _ = self._encoding
        choices = [x for x in [*used, *(x for t in corner for x in t[2:])] if x != FALSE]
        drawn = [chance.choice([x, -x]) for x in chance.choices(choices, k=_RANDOM_WISHES)]
        if chance.random() < _P_LOW:
            caps = [(j, -t[j]) for t in corner for j in range(2, min(len(t), _HIGHEST_CAP + 2))]
            caps.sort(key=lambda cap: _CAP_NOISE * chance.random() - cap[0])
            drawn = [literal for _, literal in caps]
        return [t[1] for t in corner if len(t) > 1] + drawn

    def solution(
        self,
        window: Window,
        shares: Sequence[int],
        kept: Mapping[int, Faces],
        chance: random.Random,
        budget: Budget,
    ) -> Steps[Mapping[int, Share]]:
        """A way to give the vertices their shares, which must be possible.

        As far as it can, it leaves vertices their faces in `kept`, the earlier ones above all.
        """
        _, used, corner, _, ones = self._encoding
        asked = [count[share] for count, share in zip(self._shares, shares, strict=True)]
        wishes = self._wishes_to_keep(window, kept) if kept else self._random_wishes(chance)
        fits = self._model.issuperset(asked)
        turn = budget.at_most(PAUSE) if fits else budget
        try:
            while not (yield from _satisfiable(self._solver, asked + wishes, turn)):
                core = self._solver.core()
                wishes.remove(next(wish for wish in reversed(wishes) if wish in core))
            self._model = self._solver.model()
        except Undecided:
            if not fits:
                raise
        regions = window.regions()

        def states(r: int) -> dict[int, bool]:
            if r not in ones:  # its vertex scores only itself
                scored = self._value(corner[r]) == 1
                return {window.sides[r][0]: scored != self._shape.rows[r].conjunctive}
            return {
                u: place < self._value(number)
                for region, number in zip(regions, ones[r], strict=True)
                for place, u in enumerate(chance.sample(region, len(region)))
            }

        found: dict[int, list[tuple[int, dict[int, bool]]]] = {v: [] for v in window.vertices}
        for r, (v, _) in enumerate(window.sides):
            found[v].append((self._value(corner[r]), states(r) if used[r] in self._model else {}))
        return found


class Refuter:
    """Proves facts. Windows of one shape share a proof."""

    def __init__(self, whole: Budget) -> None:
        self._whole = whole  # a proof once found is worth checking, unless all the time is up
        self._proofs: dict[tuple[Shape, int], str | None] = {}

    def fact(self, window: Window, most: int, budget: Budget) -> Steps[Fact | None]:
        """That at most so many of the window's slots are used; or None, if more can be."""
        if (key := (window.shape, most)) not in self._proofs:
            clauses = overfull(window.shape, most, Formula()).formula.clauses
            with Solver(clauses, prove=True) as solver:
                possible = yield from _satisfiable(solver, [], budget)
                proof = None if possible else solver.proof()
            if proof is not None:
                if not within_limits(proof):
                    raise Undecided("the proof is longer than a certificate allows")
                watched(lambda _: check_proof(clauses, proof), self._whole)
            self._proofs[key] = None if proof is None else pack_proof(proof)
        return None if (packed := self._proofs[key]) is None else window.fact(most, packed)


def all_slots(cover: Cover, vertices: Iterable[int]) -> set[int]:
    return set(chain.from_iterable(map(cover.slots, vertices)))


def _satisfiable(solver: Solver, assumptions: list[int], budget: Budget) -> Steps[bool]:
    while True:
        try:
            return solver.solve(budget.at_most(PAUSE), assumptions)
        except Undecided:
            if budget.expired:
                raise
        yield
