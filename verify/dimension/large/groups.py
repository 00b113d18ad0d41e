"""Find the groups of vertices that cannot have all that the upper bound still allows them.

Counting gives a target: a best use of the slots that the facts so far allow, near the use that the
search has. Around each vertex where the search falls short of it, a SAT solver is asked whether
a window of vertices could meet the target. A no is a new fact, and a yes is advice for the search.
Windows grow with the effort that has gone into a place.
"""

import heapq
import random
from collections import Counter, deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain, combinations

from verify.dimension.large.choosing import Chooser
from verify.dimension.large.evidence import Cluster, Cover
from verify.dimension.large.lower import Faces, LocalSearch
from verify.dimension.large.state import STUCK
from verify.dimension.large.wholes import WholeProver
from verify.dimension.large.windows import PAUSE, Questions, Refuter, Steps, Window, all_slots
from verify.errors import EngineFault, Undecided
from verify.runtime.budget import CLOCK, Budget
from verify.trusted.group import Shape

_FIRST_LIMIT, _LAST_LIMIT = 1_000, 500_000  # on the clauses of one formula
_GROWTH = 3
_PATIENCE = 0.7  # the time without a new fact that earns a window its turn, as a share of that turn
_PROOF_TURNS = 4  # a group that is known to fail is worth a longer wait for its proof
_SECONDS_PER_CLAUSE = 1e-5
_SECONDS_TO_COUNT = 1.0
_SECONDS_PER_ROUND = 0.25
_FEWEST_FAILURES = 8
_FAILURES_TO_SURVEY = 300
_SURVEY_LIMIT = 1_500  # on clauses
_SURVEYED_SIZE = 4
_SURVEYED_GROUPS = 40  # around one vertex
_P_KEEP = 0.5  # for advice to stay near what the search has
_CHEAP_SECONDS = 0.2  # windows that took longer earn more advice than one piece
_SOLVERS_KEPT = 4

Asked = tuple[Window, tuple[int, ...]]  # with a share for each of its vertices


class GroupProver:
    def __init__(self, cover: Cover, search: LocalSearch, seed: int, budget: Budget) -> None:
        self._random = random.Random(seed)
        self._cover, self._search, self._budget = cover, search, budget
        self._limits: dict[int, int] = {}
        self._spent: Counter[int] = Counter()
        self._chooser = Chooser(cover, search, self._random)
        self._cores: dict[tuple[Shape, tuple[int, ...]], list[int]] = {}
        self._questions = lru_cache(_SOLVERS_KEPT)(Questions)
        self._refuter = Refuter(budget)
        self._surveying, self._surveyed = False, set[int]()
        self._seen, self._never_full = set[frozenset[int]](), set[frozenset[int]]()
        self._last_fact = CLOCK.now()
        self._aimed: set[Cluster] = set()

    def steps(self, wholes: WholeProver) -> Iterator[None]:
        """Work without end. Between rounds no question is open, so others may add facts."""
        while True:
            started, short, allowed = CLOCK.now(), dict[int, int](), Budget(wholes.longest_wait)
            for _ in self._round(short):
                yield
                if allowed.expired:
                    break
            ended = CLOCK.now()
            yield from wholes.turn(short, ended - started)
            self._last_fact += CLOCK.now() - ended  # windows must not grow on others' time

    def _round(self, short: dict[int, int]) -> Iterator[None]:
        """Fills `short` with the vertices below their targets, and their clusters' failures."""
        pause, failures = Budget(PAUSE / 5), self._search.shortfalls(_FEWEST_FAILURES)
        failures = {v: count for v, count in failures.items() if self._cover.may_join(v)}
        self._aimed.clear()
        self._search.look()
        for cluster in dict.fromkeys(map(self._cover.cluster, failures)):
            self._aim(cluster.vertices[0])
            count = max(failures.get(v, 0) for v in cluster.vertices)
            short |= dict.fromkeys(filter(self._is_short, cluster.vertices), count)
            yield
        queue = [(self._spent[v] / count, v) for v, count in short.items()]
        turn = Budget(_SECONDS_PER_ROUND)
        for _, v in heapq.nsmallest(1 + len(queue) // 2, queue):
            learnt = self._is_short(v) and (yield from self._examine(v, short[v] > STUCK))
            if turn.expired and not learnt:
                break
            yield
        self._surveying |= max(short.values(), default=0) > _FAILURES_TO_SURVEY
        if self._surveying:
            yield from self._survey_clusters(set(map(self._cover.cluster, short)))
        self._search.wait(pause.remaining)
        yield

    def _aim(self, v: int) -> Cluster:
        """The vertex's cluster, with a target that is no older than this round."""
        cluster = self._cover.cluster(v)
        if cluster not in self._aimed:
            self._aimed.add(cluster)
            held = self._search.held(cluster.vertices)
            with suppress(Undecided):
                self._cover.recount(cluster, held, self._budget.at_most(_SECONDS_TO_COUNT))
            if len(cluster.vertices) > 1:
                self._search.note_parts(self._cover.parts(cluster))
                self._search.note_target(cluster.vertices)
        return cluster

    def _is_short(self, v: int) -> bool:
        return len(self._search.held([v])) < len(self._cover.wanted(v))

    def _examine(self, v: int, advising: bool) -> Steps[bool]:
        """Whether that gives a new fact."""
        limit, started = self._next_limit(v), CLOCK.now()
        seconds, possible = PAUSE + limit * _SECONDS_PER_CLAUSE, []
        for vertices in self._windows(v, limit):
            if 2 * len(vertices) > len(self._cover.sides):  # their windows would be much the same
                self._limits |= dict.fromkeys(vertices, self._limits[v])
            with suppress(Undecided):
                asked = yield from self._try(vertices, seconds)
                if asked is None:
                    self._limits |= dict.fromkeys(vertices, limit)  # more may be found at once
                    self._last_fact = CLOCK.now() - _PATIENCE * seconds
                    return True
                possible.append(asked)
            yield
        if possible and advising:
            turn = self._budget.at_most(max(CLOCK.now() - started - _CHEAP_SECONDS, 0))
            with suppress(Undecided):
                yield from self._advise(*possible[-1], seconds, turn)
        return False

    def _windows(self, v: int, limit: int) -> Iterator[list[int]]:
        """The rivals are the better guess at a conflict, so they get most of the clauses."""
        most = min(_GROWTH * limit, self._affordable)
        if limit == _FIRST_LIMIT or len(rivals := self._chooser.rivals(v, most)) == 1:
            yield from self._chooser.around(v, limit)
            return
        self._limits |= dict.fromkeys(rivals, self._limits[v])  # the gap wanders among them
        yield from self._chooser.around(v, max(limit // _GROWTH**2, _FIRST_LIMIT))
        yield self._chooser.filled(rivals, most)

    def _advise(
        self, window: Window, shares: Sequence[int], seconds: float, turn: Budget
    ) -> Steps[None]:
        """Suggest one way after another, since the formula has been paid for."""
        solving = self._questions(window.shape).solution
        while True:
            if self._search.takes_advice:
                kept, budget = self._kept(window.vertices), self._budget.at_most(seconds)
                advice = yield from solving(window, shares, kept, self._random, budget)
                self._search.advise(advice)
            self._search.wait(min(turn.remaining, PAUSE))
            if turn.expired or not any(map(self._search.is_short, window.vertices)):
                return
            yield

    @property
    def _affordable(self) -> int:
        """The clauses of the largest formula that there is time to build."""
        return int(min(self._budget.remaining / _SECONDS_PER_CLAUSE, _LAST_LIMIT))

    def _kept(self, vertices: Sequence[int]) -> dict[int, Faces]:
        """Faces for advice to leave alone: the more neighbours, the more a change would break."""
        search, chance = self._search, self._random
        if chance.random() > _P_KEEP:
            return {}
        order = sorted(vertices, key=lambda v: -len(search.neighbours(v)) * chance.random())
        return {v: search.faces(v) for v in order}

    def _next_limit(self, v: int) -> int:
        """While small windows keep giving facts, a large one would only hold them up."""
        worth = (CLOCK.now() - self._last_fact) / _PATIENCE / _SECONDS_PER_CLAUSE
        limit = self._limits.setdefault(v, _FIRST_LIMIT)
        if limit <= worth:
            self._limits[v] = _GROWTH * limit if limit < _LAST_LIMIT else _FIRST_LIMIT
        while limit > max(min(worth, 2 * self._affordable), _FIRST_LIMIT):
            limit //= _GROWTH
        self._spent[v] += limit
        return limit

    def _try(self, vertices: list[int], seconds: float) -> Steps[Asked | None]:
        """Shares that the vertices can have, as many as the target's; or else learn a fact."""
        cover = self._cover
        for v in vertices:
            self._aim(v)
        wanted = {v: len(cover.wanted(v)) for v in vertices}
        window, shares = self._asked(wanted)
        if self._is_asked_as_a_whole(wanted):
            sharing = self._questions(window.shape).sharing
            if found := (yield from sharing(sum(shares), self._budget.at_most(seconds))):
                return window, found
        elif core := (yield from self._core(window, shares, seconds)):
            wanted = {v: wanted[v] for v in core}
        else:
            return window, shares
        yield from self._learn(wanted, self._budget.at_most(_PROOF_TURNS * seconds))
        return None

    def _is_asked_as_a_whole(self, wanted: Mapping[int, int]) -> bool:
        """In a component, each placing of the gaps takes a proof, unless vertices are alike."""
        cover = self._cover
        near = set(chain.from_iterable(map(self._search.neighbours, wanted)))
        return (
            len(wanted) > _SURVEYED_SIZE
            and any(share < cover.capacity(v) for v, share in wanted.items())
            and not any(map(cover.may_join, near.difference(wanted)))
            and len({tuple(len(side.closed) for side in cover.sides[v]) for v in wanted}) > 1
        )

    def _survey_clusters(self, clusters: set[Cluster]) -> Iterator[None]:
        cover, turn = self._cover, Budget(_SECONDS_PER_ROUND)
        for v in filter(cover.may_join, set(self._search.unfilled()) - self._surveyed):
            if cover.cluster(v) in clusters and not turn.expired:
                yield from self._survey(v)

    def _survey(self, v: int) -> Iterator[None]:
        """Find the smallest groups around an unfilled vertex that cannot be full.

        Targets would reveal them only one at a time, while their shapes repeat and so cost little.
        """
        cover, refuted, seen = self._cover, self._never_full, self._seen
        self._surveyed.add(v)
        groups = deque([frozenset([v])] if self._chooser.fits([v], _SURVEY_LIMIT) else [])
        for _ in range(_SURVEYED_GROUPS):
            if not groups:
                break
            group = groups.popleft()
            subgroups = (combinations(group, size) for size in range(2, len(group) + 1))
            if not refuted.isdisjoint(map(frozenset, chain.from_iterable(subgroups))):
                continue
            with suppress(Undecided):
                shares = {u: cover.capacity(u) for u in group}
                if core := (yield from self._core(*self._asked(shares), PAUSE)):
                    refuted.add(frozenset(core))
                    budget = self._budget.at_most(_PROOF_TURNS * PAUSE)
                    yield from self._learn({u: shares[u] for u in core}, budget)
                    continue
            if len(group) < _SURVEYED_SIZE:
                near = {u for w in group for u in self._search.neighbours(w)} - group
                wider = [
                    group | {u} for u in near if self._chooser.fits([*group, u], _SURVEY_LIMIT)
                ]
                groups += [each for each in wider if each not in seen]
                seen.update(wider)
            yield

    def _sorted(self, shares: Mapping[int, int]) -> list[int]:
        """So that alike windows tend to get the same shape."""
        sides = self._cover.sides
        return sorted(shares, key=lambda v: ([len(side.closed) for side in sides[v]], -shares[v]))

    def _asked(self, shares: Mapping[int, int]) -> Asked:
        cover, vertices = self._cover, self._sorted(shares)
        window = Window(cover, vertices, all_slots(cover, vertices), cover.limits(vertices))
        return window, tuple(shares[v] for v in vertices)

    def _core(self, window: Window, shares: tuple[int, ...], seconds: float) -> Steps[list[int]]:
        """The seconds start once the formula is built, or a slow machine would never solve one."""
        if (key := (window.shape, shares)) not in self._cores:
            questions = self._questions(window.shape)
            self._cores[key] = yield from questions.core(shares, self._budget.at_most(seconds))
        return [window.vertices[place] for place in self._cores[key]]

    def _learn(self, shares: Mapping[int, int], budget: Budget) -> Steps[None]:
        """Bound all the slots of vertices that cannot have these shares, or else the target's."""
        cover, core, most = self._cover, self._sorted(shares), sum(shares.values()) - 1
        full = [v for v in core if shares[v] == cover.capacity(v)]
        fact = None
        if full != core:
            given = cover.limits(core) + cover.facts_within(core)
            window = Window(cover, core, all_slots(cover, core), given)
            with suppress(Undecided):
                turn = budget.at_most(budget.remaining / 2)
                fact = yield from self._refuter.fact(window, most, turn)
        if fact is None:
            wanted = (cover.wanted(v) for v in core if v not in full)
            window = Window(cover, core, all_slots(cover, full).union(*wanted), cover.limits(full))
            fact = yield from self._refuter.fact(window, most, budget)
        if fact is None:
            raise EngineFault("two formulas disagree on whether a group can have its shares")
        self._aimed.add(cover.add(fact))
