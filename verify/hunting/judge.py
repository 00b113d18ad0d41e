"""Rates designs for a search: quickly, to steer it, or exactly, to report what it found."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from verify.census.conditions import measurements
from verify.dimension.faces import EXACT_SEARCH_VERTICES
from verify.dimension.faces.table import TooManyOptions
from verify.errors import InputError, Undecided
from verify.hunting.designs import Design, Space
from verify.hunting.listed import exact_values
from verify.hunting.questions import Gauge, Goal
from verify.runtime.budget import NO_LIMIT, Budget
from verify.runtime.waiting import watched

_SOLVED = "ndim", "capacity"
_TABULATED_CAPACITIES = 8  # vertices; past this, counting clashes is quicker than the tables
_LEAST_PATIENCE, _CONFIRMING_SECONDS = 0.5, 3.0
_MOST_REMEMBERED = 200_000


class Rating(NamedTuple):
    """Higher is better. The gain counts only once the premise is met, which `premise` = 0 says."""

    premise: float
    gain: float


def seconds_to_solve(space: Space, n: int) -> float:
    """A rough cost of one dimension. Work is measured by this and not by the clock, so that a
    seed repeats a search."""
    k = space.largest.k
    if space.largest.needs_sat:
        return min(0.5, 0.02 * 2.5 ** (n - 4))
    if n > EXACT_SEARCH_VERTICES:
        return 0.001 * n * k
    return min(0.3, 0.001 * 2.5 ** (n - 8) * 4.0 ** (k - 3))


class Judge:
    """Its quick ratings add up dimensions and capacities over components, which is not proved."""

    def __init__(self, space: Space, goal: Goal) -> None:
        self.space, self.goal = space, goal
        self.work = 0.0  # in rough seconds
        self.tried = self.undecided = 0
        self._solved: dict[tuple[str, Design], int | None] = {}
        self._scores: dict[tuple[Gauge, tuple[int, ...]], float] = {}

    def is_enough(self, rating: Rating | None) -> bool:
        return rating == (0, self.goal.enough)

    def rate(self, designs: Sequence[Design], by_pnn: bool = False) -> list[Rating | None]:
        """None for a design left undecided. All must share n.

        `by_pnn` lets the largest PNN set stand in for what is costly.
        """
        if len(self._solved) + len(self._scores) > _MOST_REMEMBERED:
            self._solved, self._scores = {}, {}
        premises = self._score(self.goal.premise, designs, by_pnn)
        met = [design for design, score in zip(designs, premises, strict=True) if score == 0]
        gains = iter(self._score(self.goal.gain, met, by_pnn))
        scores = [(premise, next(gains) if premise == 0 else 0.0) for premise in premises]
        ratings = [None if a is None or b is None else Rating(a, b) for a, b in scores]
        self.work += 3e-4 + 4e-6 * len(designs) * designs[0].n * (self.space.largest.k + 2)
        if not by_pnn:
            self.tried += len(designs)
            self.undecided += ratings.count(None)
        return ratings

    def confirm(self, design: Design) -> tuple[Rating, dict[str, int]] | None:
        """The rating from exact values of the whole network, with those values."""
        network, (premise, gain, _) = self.space.network(design), self.goal
        names = dict.fromkeys([*gain.names, *(premise.names if premise else ())])

        def score(gauge: Gauge) -> float:
            return gauge.score(values if gauge.of_values else network)

        with suppress(Undecided):
            values = self._exact(design, list(names), _CONFIRMING_SECONDS)
            nearness = score(premise) if premise else 0.0
            return Rating(nearness, 0.0 if nearness else score(gain)), values
        return None

    def _score(
        self, gauge: Gauge | None, designs: Sequence[Design], by_pnn: bool
    ) -> Sequence[float | None]:
        if gauge is None or not designs:
            return [0.0] * len(designs)
        if not gauge.of_values:
            return [self._ask(gauge, design) for design in designs]
        measured = measurements(self.space.batch(designs), NO_LIMIT)
        names = ["pnn" if by_pnn and name in _SOLVED else name for name in gauge.names]
        columns = [
            self._summed(name, designs) if name in _SOLVED else measured[name].tolist()
            for name in names
        ]
        if "pnn" in names and designs[0].n * self.space.largest.k > 64:
            self.work += 1e-3 * len(designs)
        scores: list[float | None] = []
        for row in zip(*columns, strict=True) if columns else [()] * len(designs):
            if None not in row and (gauge, row) not in self._scores:
                try:
                    score = gauge.score(dict(zip(gauge.names, row, strict=True)))
                except InputError:  # stand-in values need not have a meaning
                    if not by_pnn:
                        raise
                else:
                    self._scores[gauge, row] = score
            scores.append(self._scores.get((gauge, row)))
        return scores

    def _ask(self, gauge: Gauge, design: Design) -> float | None:
        self.work += 1e-3 + seconds_to_solve(self.space, design.n)
        with suppress(Undecided):
            return gauge.score(self.space.network(design))
        return None

    def _summed(self, name: str, designs: Sequence[Design]) -> list[int | None]:
        splits, waiting = [design.components() for design in designs], defaultdict(list)
        for part in dict.fromkeys(part for parts in splits for part in parts):
            if (name, part) not in self._solved:
                waiting[part.n].append(part)
        for parts in waiting.values():
            answers = self._solve(name, parts)
            self._solved |= zip(((name, part) for part in parts), answers, strict=True)
        terms = [[self._solved[name, part] for part in parts] for parts in splits]
        return [None if None in own else sum(filter(None, own)) for own in terms]

    def _solve(self, name: str, parts: Sequence[Design]) -> Sequence[int | None]:
        n, by_sat = parts[0].n, self.space.largest.needs_sat
        each = seconds_to_solve(self.space, n)
        together = n <= (EXACT_SEARCH_VERTICES if name == "ndim" else _TABULATED_CAPACITIES)
        if together and not by_sat:
            batch, limit = self.space.batch(parts), _LEAST_PATIENCE + 5 * each * len(parts)
            self.work += each * len(parts)
            with suppress(Undecided, TooManyOptions):
                return watched(lambda step: measurements(batch, step)[name].tolist(), Budget(limit))
            self.work += limit
            return [None] * len(parts)
        answers: list[int | None] = []
        for part in parts:
            self.work += each if name == "ndim" or by_sat else 1e-4 * n
            try:
                answers.append(self._exact(part, [name], _LEAST_PATIENCE + 2 * each)[name])
            except Undecided:
                answers.append(None)
                self.work += _LEAST_PATIENCE
        return answers

    def _exact(self, design: Design, names: Sequence[str], seconds: float) -> dict[str, int]:
        try:
            return exact_values(self.space.network(design), names, seconds)
        except InputError as error:  # a formula for majority masters would be too large
            raise Undecided(str(error)) from None
