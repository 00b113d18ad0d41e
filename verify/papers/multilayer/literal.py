"""The hypothesis class written out in full, for checks that may assume no lemma (n ≤ 4)."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import combinations, product

from verify.multilayer.dynamics import Thresholds
from verify.multilayer.network import Network
from verify.papers.multilayer.cases import Case
from verify.trusted.definition import Oracle

Members = tuple[int, ...]


class HypothesisClass:
    def __init__(self, network: Network, known: Thresholds | None) -> None:
        self.network = network
        self._oracle = Oracle(network.to_json(), known)
        self._functions = [states.tolist() for states in self._oracle.next_states]
        self._verdicts: dict[Members, bool] = {}
        self._contests: dict[Members, set[Members]] = {}

    def shatters(self, configurations: Sequence[int]) -> bool:
        members = tuple(sorted(configurations))
        if members not in self._verdicts:
            # Like the oracle itself, skip a set that has a subset known not to be shattered.
            subsets = combinations(members, len(members) - 1) if members else ()
            possible = all(self._verdicts.get(subset, True) for subset in subsets)
            self._verdicts[members] = possible and self._oracle.is_shattered(members)
        return self._verdicts[members]

    @cached_property
    def largest_shattered_set(self) -> Members:
        return self._oracle.largest_shattered_set()

    def patterns(self, vertex: int, members: Members) -> set[Members]:
        """The next states that the vertex can give to these configurations at once."""
        return {tuple([function[c] for c in members]) for function in self._functions[vertex]}

    def fullest_shares(self, vertex: int) -> list[Members]:
        """The largest sets of configurations on which the vertex alone takes every pattern."""
        level: list[Members] = [()]
        while larger := [
            (*members, c)
            for members in level
            for c in range(max(members, default=-1) + 1, 1 << self.network.n)
            if len(self.patterns(vertex, (*members, c))) == 2 << len(members)
        ]:
            level = larger
        return level

    def contests(self, members: Members) -> set[Members]:
        """For every way to shatter the set, each member's contested vertices, as Cᴬ xor Cᴮ."""
        if members not in self._contests:
            columns = [
                [[state << v for state in pattern] for pattern in self.patterns(v, members)]
                for v in range(self.network.n)
            ]
            behaviours = {tuple(map(sum, zip(*each, strict=True))) for each in product(*columns)}
            self._contests[members] = set(_contests(behaviours, len(members)))
        return self._contests[members]


def _contests(behaviours: set[Members], size: int) -> Iterator[Members]:
    if size == 0:
        yield from behaviours
        return
    after: dict[int, set[Members]] = {}
    for behaviour in behaviours:
        after.setdefault(behaviour[0], set()).add(behaviour[1:])
    for first, second in combinations(after, 2):
        either_way = after[first] & after[second]
        if len(either_way) >= 1 << size - 1:
            for rest in _contests(either_way, size - 1):
                yield (first ^ second, *rest)


_hypothesis_class = lru_cache(maxsize=8192)(HypothesisClass)


def hypotheses(case: Case) -> HypothesisClass:
    return _hypothesis_class(case.network, case.thresholds or None)


def shattered(case: Case) -> bool:
    return hypotheses(case).shatters(case.configurations)


def dimension(case: Case) -> int:
    return len(hypotheses(case).largest_shattered_set)


def in_every_shattering(test: Callable[[Case, int, list[int]], bool]) -> Callable[[Case], bool]:
    """Whether `test(case, v, members for which v is contested)` passes for every Cᴬ, Cᴮ and v."""

    def holds(case: Case) -> bool:
        members = case.configurations
        return all(
            test(case, v, [c for c, mask in zip(members, contested, strict=True) if mask >> v & 1])
            for contested in hypotheses(case).contests(members)
            for v in range(case.network.n)
        )

    return holds


contested_once = in_every_shattering(lambda _case, _v, contested: len(contested) <= 1)
