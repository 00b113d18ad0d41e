"""Ask about whole components, where no small group explains why the search falls short.

A question is "can these vertices hold so many?" It goes to a tree search where they have few
configurations, and to a SAT solver that sorts the twins among them. A no is a fact. A yes about all
of V′ is a shattered set. Both keep their work from one turn to the next.
"""

from collections.abc import Callable, Iterable
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial

from verify.dimension.counting import Fact
from verify.dimension.faces import MANY_TWINS
from verify.dimension.large.evidence import Cover
from verify.dimension.large.lower import LocalSearch, Share
from verify.dimension.large.trees.complete import CompleteSearch
from verify.dimension.large.trees.part import Part, slots_in, suits_trees
from verify.dimension.large.trees.probes import Probes
from verify.dimension.large.twins import Sizes, sorted_window, twin_classes
from verify.dimension.large.windows import PAUSE, Steps, Window, all_slots
from verify.dimension.large.witness import Witness
from verify.errors import Undecided
from verify.runtime.budget import CLOCK, Budget
from verify.trusted.options import TooMany

_MOST_CLAUSES = 400_000
_MOST_CLAUSES_WITH_TWINS = 900_000
_MOST_SLOTS = 300  # more would pass either limit
_SECONDS_PER_CLAUSE = 3e-6  # to build and load a formula
_SOLVERS_KEPT = 2
_PATIENCE = 3  # turns of the groups without a gain
_LEAST_WAIT = 0.2  # seconds
_TURNS_FOR_ALL, _TURNS_FOR_SOME = 5, 1  # for V′ or a component, to each turn of the groups
_SECONDS_ABOVE, _SECONDS_BELOW = 0.6, 0.3  # in turn, for the greatest open size and for the least
_SEARCHING, _PROBING = 0.4, 0.1  # the same for trees
_TREES_ALONE = 8.0  # seconds, before the solver gets any without twins


@dataclass(eq=False)
class _Whole:
    vertices: list[int]
    classes: list[list[int]]
    is_all: bool
    by_solver: bool
    by_trees: bool
    seconds_to_build: float
    most: int  # the bounds found here
    reached: int = 0
    solving: float = 0.0  # seconds
    branching: float = 0.0
    window: Window | None = None  # from the solver's first question on
    advice: dict[int, Share] = field(default_factory=dict)  # a component's best set by trees

    @property
    def is_asked(self) -> bool:
        return self.by_solver or self.by_trees

    @property
    def doublings(self) -> int:
        """Of its time. A hard component gives way to the others at each, so seldom loses work."""
        return int(self.solving + self.branching).bit_length()

    @property
    def is_for_trees(self) -> bool:
        """Trees know nothing of twins, and without twins they are far ahead of the solver."""
        has_twins = len(self.vertices) - len(self.classes) >= MANY_TWINS
        due = self.solving if has_twins else _TREES_ALONE + _TURNS_FOR_ALL * self.solving
        return self.by_trees and (not self.by_solver or self.branching <= due)


def _trees(cover: Cover, seed: int, budget: Budget, whole: _Whole) -> tuple[Part, Probes]:
    part = Part(cover, whole.vertices, budget)
    return part, Probes(part, seed)


class WholeProver:
    def __init__(
        self,
        cover: Cover,
        search: LocalSearch,
        seed: int,
        budget: Budget,
        accept: Callable[[Witness], None],
    ) -> None:
        self._cover, self._search, self._budget, self._accept = cover, search, budget, accept
        self._components: dict[int, _Whole | None] = {}
        self._solvers = lru_cache(_SOLVERS_KEPT)(Sizes)
        self._trees = lru_cache(_SOLVERS_KEPT)(partial(_trees, cover, seed, budget))
        self._searches = lru_cache(_SOLVERS_KEPT)(CompleteSearch)
        self._upper, self._idle_turns, self._idle_seconds = cover.upper, 0, 0.0
        self._owed = 0.0  # by the groups

    @property
    def longest_wait(self) -> float | None:
        """For a turn of the groups, which can go on learning for long where trees would be done."""
        if self._all and self._all.by_trees:
            return max(_LEAST_WAIT, self._all.branching / _TURNS_FOR_ALL)
        return None

    def turn(self, short: Iterable[int], seconds: float) -> Steps[None]:
        """Follow a turn of the groups, which took so long and left these vertices short."""
        self._idle_turns += 1
        self._idle_seconds += seconds
        if self._cover.upper < self._upper:
            self._idle_turns, self._idle_seconds = 0, 0.0
        wholes = [whole for whole in dict.fromkeys(map(self._component, short)) if whole]
        wholes.sort(key=lambda whole: (whole.doublings, whole.seconds_to_build))
        wholes += [self._all] if self._all else []
        self._owed += seconds * (_TURNS_FOR_ALL if self._all else _TURNS_FOR_SOME)
        for whole in filter(self._is_ready, wholes):
            while self._owed > 0 and whole.is_asked and (sizes := self._open_sizes(whole)):
                started = CLOCK.now()
                with suppress(Undecided):
                    (self._by_trees if whole.is_for_trees else self._by_solver)(whole, sizes)
                self._owed -= CLOCK.now() - started
                yield
            is_behind = len(self._search.held(whole.vertices)) < whole.reached
            if whole.advice and is_behind and self._search.takes_advice:
                self._search.advise(whole.advice)
        self._upper, self._owed = self._cover.upper, min(self._owed, 0)

    @cached_property
    def _all(self) -> _Whole | None:
        if self._cover.slot_count > _MOST_SLOTS:
            return None
        return self._whole([v for v in self._cover.sides if self._cover.slots(v)])

    def _component(self, v: int) -> _Whole | None:
        cover, vertices, slots = self._cover, [v], 0
        if v not in self._components:
            for u in vertices:
                if (slots := slots + len(cover.slots(u))) > _MOST_SLOTS or u in self._components:
                    self._components |= dict.fromkeys(vertices)
                    return None
                near = set(self._search.neighbours(u)).difference(vertices)
                vertices += [w for w in near if w in cover.sides and cover.slots(w)]
            whole = None if slots == cover.slot_count else self._whole(sorted(vertices))
            self._components |= dict.fromkeys(vertices, whole)
        return self._components[v]

    def _whole(self, vertices: list[int]) -> _Whole | None:
        """None if it is not worth asking about."""
        classes = twin_classes(self._cover, vertices)
        sides = [side.closed for v in vertices for side in self._cover.sides[v]]
        slots = len(all_slots(self._cover, vertices))
        is_all = slots == self._cover.slot_count
        clauses = slots * sum([len(s) ** 2 for s in set(sides)] + [2 * len(s) + 4 for s in sides])
        if len(vertices) - len(classes) >= MANY_TWINS:
            limit = _MOST_CLAUSES_WITH_TWINS
        else:
            limit = _MOST_CLAUSES if is_all else 0
        by_solver, by_trees = clauses <= limit, suits_trees(self._cover, vertices)
        seconds = clauses * _SECONDS_PER_CLAUSE
        whole = _Whole(vertices, classes, is_all, by_solver, by_trees, seconds, slots)
        return whole if whole.is_asked else None

    def _is_ready(self, whole: _Whole) -> bool:
        """Groups give shorter proofs, so they go on alone while they lower the bound."""
        if whole.solving or whole.branching:
            return self._idle_turns > 0
        turns, wait = (1, 0.0) if whole.by_trees else (_PATIENCE, whole.seconds_to_build / 2)
        return (
            self._idle_turns >= turns
            and self._idle_seconds > _LEAST_WAIT + wait
            and all(map(self._cover.is_settled, whole.vertices))
        )

    def _open_sizes(self, whole: _Whole) -> range:
        held = self._search.best if whole.is_all else len(self._search.held(whole.vertices))
        upper = min(whole.most, self._cover.bound(whole.vertices))
        return range(max(whole.reached, held) + 1, upper + 1)

    def _by_trees(self, whole: _Whole, sizes: range) -> None:
        (part, probes), started = self._trees(whole), CLOCK.now()
        turn = self._budget.at_most(PAUSE)
        try:
            if whole.branching % (_PROBING + _SEARCHING) < _PROBING:
                choice = probes.reach(sizes[0], turn)
            else:
                search = self._searches(part, sizes[-1], None if whole.is_all else 1)
                with self._search.resting() if whole.is_all else nullcontext():
                    found = search.run(turn)
                if found is None:
                    return self._refute(whole, sizes[-1], search.fact())
                choice = found
            self._reach(whole, slots_in(choice), lambda: part.witness(choice))
            whole.advice = {} if whole.is_all else part.advice(choice)
        except TooMany:
            whole.by_trees = False
        finally:
            whole.branching += CLOCK.now() - started

    def _by_solver(self, whole: _Whole, sizes: range) -> None:
        """Refuting the greatest size is the surer gain, and teaches the solver about the least."""
        if whole.window is None:
            if self._budget.remaining < whole.seconds_to_build:
                self._search.wait(min(PAUSE, self._budget.remaining))
                return
            whole.window = sorted_window(self._cover, whole.classes)
        solver, window = self._solvers(whole.window.shape), whole.window
        from_above = whole.solving % (_SECONDS_ABOVE + _SECONDS_BELOW) < _SECONDS_ABOVE
        size, started = sizes[-1 if from_above else 0], CLOCK.now()
        try:
            if solver.is_possible(size, self._budget.at_most(PAUSE)):
                self._reach(whole, size, lambda: solver.witness(window))
            else:
                self._refute(whole, size, solver.fact(window, size))
        finally:
            whole.solving += CLOCK.now() - started

    def _reach(self, whole: _Whole, size: int, witness: Callable[[], Witness]) -> None:
        if whole.is_all:
            self._accept(found := witness())
            size = len(found.pairs)
        whole.reached = size

    def _refute(self, whole: _Whole, size: int, fact: Fact | None) -> None:
        whole.most = size - 1
        if fact:
            self._search.note_parts(self._cover.parts(self._cover.add(fact)))
