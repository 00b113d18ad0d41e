"""Facts of the form "at most so many of these slots are used", and what they imply together.

A linear program finds the best weights for adding facts up. Its floats only suggest: every bound
is computed again from whole-number weights, as `trusted.cover` will do.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np

from verify.errors import Undecided
from verify.runtime.budget import Budget

_SCALES = 1, 2, 3, 4, 6, 12, 60, 2520, 1_000_000  # common denominators to try for the weights
_LEAST_WEIGHT = 0.01
_TOLERANCE = 1e-6
_BONUS = 0.02  # shared by all the preferred slots: it breaks ties, and moves no bound


class Weighing(NamedTuple):
    scale: int
    weights: tuple[tuple["Fact", int], ...]

    def bound(self, slots: Iterable[int], fixed: Mapping[int, bool]) -> int:
        """On `scale` times the number of used slots, in the case that some are fixed."""
        value = dict.fromkeys(slots, self.scale)
        for fact, weight in self.weights:
            for slot in fact.slots:
                value[slot] -= weight
        rest = (worth for slot, worth in value.items() if fixed.get(slot, worth > 0))
        return sum(weight * fact.most for fact, weight in self.weights) + sum(rest)


class Refutation(NamedTuple):
    order: list[int]  # of the slots, in the formula of `trusted.group`
    proof: str  # packed
    given: tuple["Fact", ...]
    twins: tuple[int, ...] = ()  # the places of the vertices that are twins of the one before
    is_tree: bool = False  # for `trusted.tree`, in place of a DRAT proof


@dataclass(frozen=True, eq=False, slots=True)
class Fact:
    """With no reason given it is a clash. A case is a slot to split on, or else is closed."""

    slots: frozenset[int]
    most: int
    cases: tuple[int | Weighing, ...] = ()
    refutation: Refutation | None = None

    @property
    def loss(self) -> int:
        return len(self.slots) - self.most

    @property
    def premises(self) -> list["Fact"]:
        closed = (case for case in self.cases if isinstance(case, Weighing))
        given = self.refutation.given if self.refutation else ()
        return [*given, *(fact for case in closed for fact, _ in case.weights)]


def loss_of(facts: Iterable[Fact]) -> int:
    return sum(fact.loss for fact in facts)


def renamed(facts: Iterable[Fact], names: Sequence[int], done: dict[Fact, Fact]) -> list[Fact]:
    """Facts without proofs, with slot i called names[i]. `done` holds those renamed so far."""

    def case_of(case: int | Weighing) -> int | Weighing:
        if isinstance(case, int):
            return names[case]
        return Weighing(case.scale, tuple((fact_of(fact), w) for fact, w in case.weights))

    def fact_of(fact: Fact) -> Fact:
        if fact not in done:
            slots = frozenset([names[i] for i in fact.slots])
            done[fact] = Fact(slots, fact.most, tuple(map(case_of, fact.cases)))
        return done[fact]

    return list(map(fact_of, facts))


def connected(facts: Iterable[Fact], key: Callable[[int], int] = int) -> list[list[Fact]]:
    """The facts in groups, joined wherever two have slots with one key."""
    leader: dict[int, int] = {}

    def find(item: int) -> int:
        while (above := leader.setdefault(item, item)) != item:
            leader[item] = leader[above]
            item = leader[item]
        return item

    facts = list(facts)
    for fact in facts:
        first, *others = {find(key(slot)) for slot in fact.slots}
        leader.update(dict.fromkeys(others, first))
    groups: dict[int, list[Fact]] = {}
    for fact in facts:
        groups.setdefault(find(key(min(fact.slots))), []).append(fact)
    return list(groups.values())


class Relaxation(NamedTuple):
    use: dict[int, float]  # of each slot, from 0 to 1
    weights: dict[Fact, float]


class Program:
    """Use as many of the slots as the facts allow, and of those the preferred ones."""

    def __init__(
        self, slots: Iterable[int], facts: list[Fact], preferred: Collection[int], budget: Budget
    ) -> None:
        self._slots, self._facts, self._budget = list(slots), facts, budget
        self._place = {slot: place for place, slot in enumerate(self._slots)}
        bonus = _BONUS / max(len(preferred), 20)
        self._gains = np.array([1 + bonus * (slot in preferred) for slot in self._slots])

    def summands(self) -> tuple[list[Fact], dict[int, float]]:
        """Disjoint facts with the least sum that weights can prove, and a use that attains it.

        Each connected group of weighted facts is rounded down alone. If that cuts off the use,
        the result joins the facts and the program is solved again.
        """
        while True:
            use, weights = self._relax({})
            groups = connected(fact for fact, weight in weights.items() if weight > _LEAST_WEIGHT)
            pieces = [_rounded_down({fact: weights[fact] for fact in group}) for group in groups]
            cuts = [f for f in pieces if sum(use[s] for s in f.slots) > f.most + _LEAST_WEIGHT]
            if not cuts:
                return [piece for piece in pieces if piece.loss > 0], use
            self._facts += cuts

    def exceed(self, most: int, most_cases: float) -> set[int] | Fact:
        """More than `most` slots that the facts allow together, or the fact that there are none."""
        pending: list[dict[int, bool]] = [{}]
        cases: list[int | Weighing] = []
        while pending:
            if len(cases) > most_cases:
                raise Undecided("the count takes too many cases")
            fixed = pending.pop()
            used = {slot for slot, is_used in fixed.items() if is_used}
            if broken := next((f for f in self._facts if len(used & f.slots) > f.most), None):
                cases.append(Weighing(0, ((broken, 1),)))
                continue
            use, weights = self._relax(fixed)
            if sum(use.values()) < most + 1 - _TOLERANCE:
                tried = (_weighing(weights, scale) for scale in _SCALES)
                closing = (w for w in tried if w.bound(self._slots, fixed) < w.scale * (most + 1))
                if closed := next(closing, None):
                    cases.append(closed)
                    continue
            free = [slot for slot in self._slots if slot not in fixed]
            slot = min(free, key=lambda slot: abs(use[slot] - 0.5), default=None)
            used = {slot for slot, share in use.items() if share > 1 - _TOLERANCE}
            if len(used) > most:
                return used
            assert slot is not None  # with all fixed, weights of 0 would have closed the case
            cases.append(slot)
            pending += [fixed | {slot: False}, fixed | {slot: True}]
        return Fact(frozenset(self._slots), most, tuple(cases))

    def _relax(self, fixed: Mapping[int, bool]) -> Relaxation:
        from scipy.optimize import linprog  # slow to import, and most networks need none
        from scipy.sparse import csr_array

        self._budget.check()
        columns = [self._place[slot] for fact in self._facts for slot in fact.slots]
        starts = np.cumsum([0, *(len(fact.slots) for fact in self._facts)])
        shape = len(self._facts), len(self._slots)
        solution = linprog(
            -self._gains,
            A_ub=csr_array((np.ones(len(columns)), columns, starts), shape=shape),
            b_ub=[fact.most for fact in self._facts],
            bounds=[(fixed.get(slot, 0), fixed.get(slot, 1)) for slot in self._slots],
            method="highs-ds",
            options={"time_limit": self._budget.remaining},
        )
        if not solution.success:
            raise Undecided("the time limit ran out in a linear program")
        return Relaxation(
            dict(zip(self._slots, solution.x.tolist(), strict=True)),
            dict(zip(self._facts, (-solution.ineqlin.marginals).tolist(), strict=True)),
        )


def _weighing(weights: Mapping[Fact, float], scale: int) -> Weighing:
    whole = Counter({fact: round(weight * scale) for fact, weight in weights.items()})
    return Weighing(scale, tuple((+whole).items()))


def _rounded_down(weights: Mapping[Fact, float]) -> Fact:
    if len(weights) == 1:
        return next(iter(weights))
    slots = frozenset(chain.from_iterable(fact.slots for fact in weights))
    tried = [_weighing(weights, scale) for scale in _SCALES]
    most, place = min((w.bound(slots, {}) // w.scale, place) for place, w in enumerate(tried))
    return Fact(slots, most, (tried[place],))
