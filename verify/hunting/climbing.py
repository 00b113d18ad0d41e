"""One turn of a search at one size: it builds unions or climbs, and shrinks a counterexample."""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from random import Random
from typing import Any, Literal, NamedTuple

from verify.census.conditions import kinds_of, measurements
from verify.census.enumerator import enumerator
from verify.errors import InputError, Undecided
from verify.hunting.designs import Design, Space, union
from verify.hunting.judge import Judge, Rating, seconds_to_solve
from verify.hunting.listed import exact_values
from verify.hunting.moves import neighbour
from verify.hunting.questions import Goal
from verify.hunting.shapes import random_start
from verify.runtime.budget import NO_LIMIT, Budget

_MOST_PART_CLASSES, _MOST_PART_CLASSES_BY_SAT = 12_000, 30
_MOST_AT_ONCE = 24
_TEMPERATURES = 0.08, 0.15, 0.25  # as shares of the usual step in the gain
_LEADERS_CONFIRMED = 2
_PREPARING_SECONDS = 1.0
_SHRINKING_WORK, _SHRINKING_SECONDS = 3.0, 10.0

Method = Literal["prepare", "unions", "fresh", "by pnn", "onwards"]


class Find(NamedTuple):
    rating: Rating
    design: Design
    values: dict[str, int] | None  # exact; None if the rating is only a quick one


class Turn(NamedTuple):
    number: int
    method: Method
    n: int
    work: float
    known: Mapping[int, Find]  # the best so far of each size
    budget: Budget


class Outcome(NamedTuple):
    find: Find | None
    tried: int
    undecided: int


class Climber:
    """A worker keeps it from turn to turn."""

    def __init__(self, space: Space, goal: Goal, seed: int) -> None:
        self.space, self.goal, self.seed = space, goal, seed
        gauges = filter(None, [goal.gain, goal.premise])
        # A function of the layers most likely looks at these.
        self.names = {name for g in gauges for name in (g.names if g.of_values else ["ndim"])}

    def __call__(self, turn: Turn) -> Outcome | InputError:
        try:
            return _Climb(self, turn).run()
        except InputError as error:
            return error

    @cached_property
    def parts(self) -> list[Design]:
        """Small connected instances: a sparsest one for each choice of the goal's invariants."""
        found: dict[tuple[int, ...], Design] = {}
        most = _MOST_PART_CLASSES_BY_SAT if self.space.largest.needs_sat else _MOST_PART_CLASSES
        for n in range(1, self.space.largest.n):
            family = replace(self.space.largest, n=n, sigma=n)
            if family.classes > most:
                break
            for batch in enumerator(family).batches():
                measured = measurements(batch.select(batch.edges.argsort()[::-1]), NO_LIMIT)
                measured = measured.select((measured["union_components"] == 1).nonzero()[0])
                names = ["n", *sorted(self.names)]
                for row in kinds_of(measured, names)[1] if len(measured.batch) else ():
                    kind = tuple(measured.values(names, row).values())
                    found.setdefault(kind, self.space.design(measured.batch.network(row)))
        return list(found.values())


class _Climb:
    def __init__(self, climber: Climber, turn: Turn) -> None:
        self._climber, self._turn, self._space = climber, turn, climber.space
        self._judge = Judge(climber.space, climber.goal)
        self._random = Random(f"{climber.seed} {turn.number}")
        self._leaders: dict[Rating, Design] = {}
        self._reached = False
        costly = climber.names & {"ndim", "capacity"}
        self._each = seconds_to_solve(self._space, turn.n) if costly else 0.0

    def run(self) -> Outcome:
        turn, find = self._turn, None
        if turn.method == "prepare":
            self._prepare()
        elif not turn.budget.expired:
            if turn.method == "unions":
                self._unions()
            else:
                self._climb()
            find = self._best()
        return Outcome(find, self._judge.tried, self._judge.undecided)

    def _prepare(self) -> None:
        """Load the kernels, or compile them, before the clock starts."""
        n, space = self._turn.n, self._space
        _ = self._climber.parts
        # No shortcut settles a path beside empty layers.
        path = space.flipped(space.empty(n), [(0, v - 1, v) for v in range(1, n)])
        with suppress(Undecided, InputError):
            exact_values(space.network(path), sorted(self._climber.names), _PREPARING_SECONDS)

    def _goes_on(self, share: float = 1) -> bool:
        turn = self._turn
        return not (self._reached or turn.budget.expired or self._judge.work >= share * turn.work)

    def _width(self, by_pnn: bool = False) -> int:
        """How many designs to rate at once: many if they are cheap, to spread the overhead."""
        return max(1, min(_MOST_AT_ONCE, int(0.002 / (1e-5 + self._each * (not by_pnn)))))

    def _rated(self, designs: Sequence[Design], by_pnn: bool = False) -> dict[Design, Rating]:
        ratings = zip(designs, self._judge.rate(designs, by_pnn), strict=True)
        rated = {design: rating for design, rating in ratings if rating is not None}
        if not by_pnn:
            self._leaders |= {rating: design for design, rating in rated.items()}
            self._reached |= any(map(self._judge.is_enough, rated.values()))
        return rated

    def _unions(self) -> None:
        """Copies of each part, and then changes of one part in the best of those."""
        n, random = self._turn.n, self._random
        found = [find.design for size, find in self._turn.known.items() if size < n]
        parts = [part for part in [*self._climber.parts, *found] if part.n < n]

        def filled(chosen: list[Design]) -> list[Design]:
            while room := n - sum(part.n for part in chosen):
                size = random.choice(sorted({part.n for part in parts if part.n <= room}))
                chosen = [*chosen, random.choice([part for part in parts if part.n == size])]
            return chosen

        waiting = [[part] * (n // part.n) for part in reversed(parts)]
        leader: tuple[Rating, list[Design]] | None = None
        for _ in range(len(parts) // _MOST_AT_ONCE + 8 if parts else 0):
            lists = [waiting.pop() for _ in range(min(_MOST_AT_ONCE, len(waiting)))]
            while leader and len(lists) < _MOST_AT_ONCE:
                kept = max(0, len(leader[1]) - random.randint(1, 2))
                lists.append(random.sample(leader[1], kept))
            if not (lists and self._goes_on()):
                break
            made = {self._space.fitted(union(full)): full for full in map(filled, lists)}
            for design, rating in self._rated(list(made)).items():
                if leader is None or rating >= leader[0]:
                    leader = rating, made[design]

    def _climb(self) -> None:
        turn, space = self._turn, self._space
        by_pnn = turn.method == "by pnn"
        starts = self._rated(self._inherited()) if turn.method == "onwards" else {}
        while self._goes_on(0.2 if starts else 1) and not (starts and turn.method == "onwards"):
            fresh = [random_start(space, turn.n, self._random) for _ in range(self._width(by_pnn))]
            self._judge.work += 2e-6 * len(fresh) * turn.n**2 * space.largest.k
            starts |= self._rated(fresh, by_pnn)
        if starts and by_pnn:
            starts = self._rated([self._anneal(starts, 0.7, by_pnn)], by_pnn=False)
        if starts:
            self._anneal(starts, 1)

    def _inherited(self) -> list[Design]:
        """The best design of this size, and those of the next sizes made to fit."""
        n, known, space, random = self._turn.n, self._turn.known, self._space, self._random
        designs = [known[n].design] if n in known else []
        if n + 1 in known:
            gone = random.sample(range(n + 1), min(n + 1, 2 * self._width()))
            designs += filter(
                None, (space.without_vertices(known[n + 1].design, [v]) for v in gone)
            )
        if n - 1 in known:
            grown = union([known[n - 1].design, space.empty(1)])
            designs.append(space.fitted(grown))
        return designs or [random_start(space, n, random)]

    def _anneal(self, starts: dict[Design, Rating], share: float, by_pnn: bool = False) -> Design:
        """Step to the best of a few neighbours, after noise, and return the best design met."""
        random, judge = self._random, self._judge
        best = current = max(starts.items(), key=lambda start: start[1])
        temperature, step = random.choice(_TEMPERATURES), 0.0

        def noisy(entry: tuple[Design, Rating]) -> tuple[float, float]:
            (premise, gain), noise = entry[1], -math.log(random.expovariate(1) or 1e-300)
            # A premise that is met stays met.
            return (min(premise + 0.2 * noise, -1e-9), 0) if premise else (0, gain + heat * noise)

        while self._goes_on(share) and not judge.is_enough(best[1]):
            near = [neighbour(self._space, current[0], random) for _ in range(self._width(by_pnn))]
            rated = self._rated(near, by_pnn)
            for rating in rated.values():
                if not rating.premise and (change := abs(rating.gain - current[1].gain)):
                    step += (change - step) * (0.05 if step else 1)
            heat = temperature * step or 1e-9
            best = max([*rated.items(), best], key=lambda entry: entry[1])
            current = max([current, *rated.items()], key=noisy)
        return best[0]

    def _best(self) -> Find | None:
        """Whatever may be reported is confirmed first."""
        judge, known = self._judge, self._turn.known.get(self._turn.n)
        for rating in sorted(self._leaders, reverse=True)[:_LEADERS_CONFIRMED]:
            design = self._leaders[rating]
            if known and rating < known.rating:
                break
            if rating.premise or not (judge.goal.enough is None or judge.is_enough(rating)):
                return Find(rating, design, None)
            if known and rating == known.rating and design.size >= known.design.size:
                break
            for each in dict.fromkeys([self._shrunk(design, rating), design]):
                if (exact := judge.confirm(each)) and exact[0] >= rating:
                    return Find(exact[0], each, exact[1])
        return None

    def _shrunk(self, design: Design, rating: Rating) -> Design:
        """A counterexample with no vertex or edge to spare, if the work allows."""
        judge, space, before = self._judge, self._space, None
        most, budget = judge.work + _SHRINKING_WORK, Budget(_SHRINKING_SECONDS)

        def prune(
            design: Design,
            items: Callable[[Design], Sequence[Any]],
            without: Callable[[Design, Any], Design | None],
        ) -> Design:
            """Drop runs of the items, of ever smaller length."""
            for halvings in reversed(range(len(items(design)).bit_length())):
                end = len(items(design))
                while end > 0 and judge.work < most and not budget.expired:
                    start = max(0, end - 2**halvings)
                    smaller = without(design, items(design)[start:end])
                    if smaller and judge.rate([smaller]) == [rating]:
                        design = smaller
                    end = start
            return design

        while design != before and judge.is_enough(rating):
            before = design
            design = prune(design, lambda each: range(each.n), space.without_vertices)
            design = prune(design, lambda each: list(space.arcs(each)), space.flipped)
        return design
