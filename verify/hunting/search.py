"""Searches past the census: shares out turns among sizes and cores until the time is up."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import count, cycle
from random import Random

from verify.dimension.faces import EXACT_SEARCH_VERTICES
from verify.errors import EngineFault, InputError
from verify.hunting.climbing import Climber, Find, Method, Outcome, Turn
from verify.hunting.designs import Space
from verify.hunting.judge import seconds_to_solve
from verify.hunting.questions import Goal
from verify.hunting.result import Searched
from verify.integers import whole_number
from verify.runtime.budget import Budget
from verify.runtime.cores import available_cores
from verify.runtime.pool import OUT_OF_TIME, Failure, Pool

MAX_VERTICES, MAX_LAYERS = 60, 12
_CENSUS_SHARE = 0.25  # of the time
_FIRST_WORK, _MOST_WORK = 0.3, 3.0
_TURNS_FOR_SMALLER = 8  # climbs below a counterexample's size, before it is taken as it is
_GRACE_SECONDS = 20  # to shrink and confirm what was found just in time


@dataclass
class Search:
    space: Space
    seconds: float
    seed: int = 0
    workers: int | None = None
    progress: Callable[[float, float], None] | None = None
    finds: dict[int, Find] = field(default_factory=dict)  # the best of each size

    def __post_init__(self) -> None:
        if isinstance(self.seconds, bool) or not math.isfinite(Budget(self.seconds).remaining):
            raise InputError(f"a search takes a number of seconds, not {self.seconds!r}")
        self.seed = whole_number(self.seed, "the seed", 0)
        if self.space.largest.n > MAX_VERTICES or self.space.largest.k > MAX_LAYERS:
            raise InputError(
                f"a search is limited to {MAX_VERTICES} vertices and {MAX_LAYERS} layers"
            )
        self._began = time.monotonic()

    def enumerable(self, is_text: bool) -> Space | None:
        """The sizes whose census fits in a share of the time."""
        space, cost, largest = self.space, 0.0, None
        for n in space.sizes:
            family = space.family(n)
            each = 1e-6 * 2 ** max(0, family.k - 3)
            if family.needs_sat or not is_text:
                each = 1e-3 + 2 * seconds_to_solve(space, n)
            cost += family.classes * each if n <= 10 else math.inf
            if cost > _CENSUS_SHARE * min(self.seconds, 600):
                break
            largest = space.up_to(n)
        return largest

    def run(self, goal: Goal, enumerated: Space | None) -> Searched:
        """Fill `finds` for the sizes past the census. After Ctrl-C they are the best so far."""
        done = enumerated.largest.n if enumerated else 0
        self._sizes = [n for n in self.space.sizes if n > done]
        self._climber = Climber(self.space, goal, self.seed)
        self._tried = self._undecided = 0
        self._climbs_left = math.inf
        interrupted = False
        try:
            if self._sizes:
                self._take_turns(available_cores(self.workers))
        except KeyboardInterrupt:
            interrupted = True
        return Searched(self.seconds, self.seed, done, self._tried, self._undecided, interrupted)

    def _take_turns(self, cores: int) -> None:
        """Outcomes are taken in the order of their turns, so that timing does not steer."""
        seconds = max(self.seconds / 2, self.seconds - (time.monotonic() - self._began))
        climber, small = self._climber, min(self._sizes[0], EXACT_SEARCH_VERTICES)
        with Pool[Turn](cores) as pool:
            for n in dict.fromkeys([small, min(self._sizes[-1], EXACT_SEARCH_VERTICES + 1)]):
                for number in range(cores if n in self.space.sizes else 0):
                    pool.submit(climber, Turn(number, "prepare", n, 0, {}, Budget()))
                for _, answer in pool.answers():
                    _outcome(answer)
            budget, overtime = Budget(seconds), Budget(seconds + _GRACE_SECONDS)
            plan, ready = enumerate(self._plan()), dict[int, Outcome]()

            def submit_next() -> None:
                if not budget.expired and (planned := next(plan, None)):
                    number, (method, n) = planned
                    work = min(_MOST_WORK, _FIRST_WORK * (1 + number / len(self._sizes) / 4))
                    turn = Turn(number, method, n, work, dict(self.finds), budget)
                    pool.submit(climber, turn, overtime)

            for _ in range(2 * cores):
                submit_next()
            taken = 0
            for turn, answer in pool.answers():
                ready[turn.number] = _outcome(answer)
                while taken in ready:
                    self._take(ready.pop(taken))
                    taken += 1
                    submit_next()
                if self.progress:
                    self.progress(seconds - budget.remaining, seconds)

    def _take(self, outcome: Outcome) -> None:
        self._tried += outcome.tried
        self._undecided += outcome.undecided
        if (find := outcome.find) is None:
            return
        n, enough = find.design.n, self._climber.goal.enough
        self.finds[n] = max(find, self.finds.get(n, find), key=_merit)
        if find.rating == (0, enough) and self._sizes and n <= self._sizes[-1]:
            self._sizes = [size for size in self._sizes if size < n]
            self._climbs_left = _TURNS_FOR_SMALLER

    def _plan(self) -> Iterator[tuple[Method, int]]:
        """Unions at every size, which cost little, and then climbs; and so on."""
        random, visits = Random(self.seed), dict.fromkeys(self._sizes, 0)
        methods: list[Method] = ["fresh", "onwards", "fresh", "onwards"]
        if "ndim" in self._climber.goal.gain.names:
            methods = ["by pnn", "fresh", "onwards", "onwards"]
        for lap in count():
            for n in list(self._sizes):
                if n in self._sizes:
                    yield "unions", n
            for n in self._climbs((lap + 2) * max(len(self._sizes), 4), random):
                yield methods[visits[n] % len(methods)], n
                visits[n] += 1
            if not (self._sizes and self._climbs_left):
                return

    def _climbs(self, number: int, random: Random) -> Iterator[int]:
        cheap = cycle([n for n in self._sizes if n <= EXACT_SEARCH_VERTICES] or self._sizes[:1])
        every = cycle(list(self._sizes))
        for step in range(number):
            if not (self._sizes and self._climbs_left):
                return
            self._climbs_left -= 1
            rated = [n for n in self._sizes if n in self.finds]
            if self._climber.goal.enough is None:  # every size has a row to fill
                yield next(every)
            elif self._climbs_left < math.inf:
                yield self._sizes[-1]
            elif step % 4 == 1 and rated:
                yield max(rated, key=lambda n: (self.finds[n].rating, -n))
            elif step % 4 == 3:
                yield random.choice([self._sizes[-1], random.choice(self._sizes)])
            else:
                yield next(cheap)


def _merit(find: Find) -> tuple[tuple[float, float], int]:
    """Of two that may be reported, the sparser. Otherwise ties let the search drift."""
    return find.rating, 0 if find.values is None else -find.design.size[1]


def _outcome(answer: Outcome | InputError | Failure) -> Outcome:
    if isinstance(answer, InputError):
        raise answer
    if answer == OUT_OF_TIME:
        return Outcome(None, 0, 0)
    if isinstance(answer, Failure):
        raise EngineFault(f"a turn of the search failed: {answer.reason}")
    return answer
