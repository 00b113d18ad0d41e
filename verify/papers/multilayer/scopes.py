"""Scopes of networks, smallest first, and the other things that claims quantify over."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import combinations, product
from random import Random
from typing import Any, Literal, NamedTuple

from verify.census.classes import instance_classes
from verify.claims.framework import Part, Scope
from verify.multilayer.dynamics import threshold_choices
from verify.multilayer.network import Network
from verify.papers.multilayer.cases import Case

Masters = Literal["or", "uniform", "mixed"]
Expand = Callable[[Network], Iterable[Case]]
Draw = Callable[[Network, Random], Any]
ThresholdTable = tuple[tuple[int, ...], ...]

ORDER = "vertices, then layers, then unknown vertices, then edges"
_MASTERS = {"or": "OR", "uniform": "OR, AND", "mixed": "mixed"}
_BREADTH = list(_MASTERS)


class Size(NamedTuple):
    n: int
    k: int
    sigma: int
    masters: Masters

    def __str__(self) -> str:
        return f"n = {self.n}, k = {self.k}, σ = {self.sigma}, {_MASTERS[self.masters]}"

    @property
    def census_masters(self) -> Sequence[str]:
        return ("or", "and") if self.masters == "uniform" else (self.masters,)


@dataclass(frozen=True)
class UpTo:
    """Every network with at most n vertices, k layers and σ unknown vertices, up to symmetry."""

    n: int
    k: int
    sigma: int | None = None
    masters: Masters | None = None  # if not those of the scope


class Sampled(NamedTuple):
    """Seeded random networks with from 2 to n vertices and up to k layers."""

    draws: int
    n: int
    k: int


@dataclass(frozen=True)
class CaseKind:
    """A kind of instance. Its scopes' descriptions are generated, so they say what was swept."""

    expand: Expand = lambda network: [Case(network)]
    masters: Masters = "mixed"
    least_k: int = 1
    order: str = ORDER
    limits: str = ""  # where `expand` gives less than the statement ranges over
    draw: Draw = lambda network, _: Case(network)  # a case on a sampled network

    def scope(self, *boxes: UpTo, sampled: Sampled | None = None) -> Scope[Any]:
        parts = [self.part(size) for size in self.sizes(boxes)]
        description = "; ".join([*map(self._describe, boxes), *filter(None, [self.limits])])
        if sampled:
            label = f"sampled to n = {sampled.n}"
            parts.append(Part(label, partial(self._draws, sampled), sampled=True))
            description += f"; {label}"
        return Scope(description, parts, self.order)

    def sizes(self, boxes: Iterable[UpTo]) -> list[Size]:
        broadest: dict[tuple[int, int, int], Masters] = {}
        for box in sorted(boxes, key=lambda box: _BREADTH.index(box.masters or self.masters)):
            for n, k in product(range(1, box.n + 1), range(self.least_k, box.k + 1)):
                for sigma in range(1, min(box.sigma or n, n) + 1):
                    broadest[n, k, sigma] = box.masters or self.masters
        return [Size(*key, masters) for key, masters in sorted(broadest.items())]

    def part(self, size: Size) -> Part[Any]:
        def cases() -> Iterator[Case]:
            return (case for network in networks(size) for case in self.expand(network))

        return Part(str(size), cases, split=size.n > 3)

    def _describe(self, box: UpTo) -> str:
        terms = [f"n ≤ {box.n}", _span("k", self.least_k, box.k)]
        terms += [_span("σ", 1, box.sigma)] if box.sigma else []
        return f"{', '.join(terms)} ({_MASTERS[box.masters or self.masters]})"

    def _draws(self, sampled: Sampled) -> Iterator[Case]:
        random = Random(0)
        for _ in range(sampled.draws):
            n, density = random.randint(2, sampled.n), random.random()
            layers = [
                [edge for edge in combinations(range(n), 2) if random.random() < density]
                for _ in range(random.randint(self.least_k, sampled.k))
            ]
            unknown = random.sample(range(n), random.randint(1, n))
            masters = [random.choice(("or", "and")) for _ in range(n)]
            master = {"or": "or", "uniform": masters[0], "mixed": masters}[self.masters]
            instance = {"n": n, "layers": layers, "unknown": unknown, "master": master}
            yield self.draw(Network.from_json(instance), random)


def _span(name: str, least: int, most: int) -> str:
    if least == most:
        return f"{name} = {most}"
    return f"{name} ≤ {most}" if least == 1 else f"{least} ≤ {name} ≤ {most}"


@cache
def networks(size: Size) -> list[Network]:
    """One network of each class under renaming vertices and reordering layers."""
    found = [
        network
        for master in size.census_masters
        for network, _ in instance_classes(size.n, size.k, size.sigma, master)
    ]
    return sorted(found, key=lambda m: (m.edge_count, m.masters.count("and"), m.unknown, m.layers))


def configuration_sets(n: int, most: int | None = None) -> Iterator[tuple[int, ...]]:
    """Every set of at most so many configurations, the empty one too, smallest first."""
    for size in range(min(1 << n, most or 1 << n) + 1):
        yield from combinations(range(1 << n), size)


def threshold_tables(network: Network, vertices: Iterable[int]) -> Iterator[ThresholdTable]:
    """Tables in which each of the vertices takes each of its threshold vectors at least once.

    The vertices step through their vectors together. That covers every system for a statement
    about one vertex at a time. Other vertices have the threshold 1.
    """
    choices = {v: list(threshold_choices(network, v)) for v in vertices}
    for step in range(max(map(len, choices.values()), default=1)):
        yield tuple(
            choices[v][step % len(choices[v])] if v in choices else (1,) * network.k
            for v in range(network.n)
        )


def known_tables(network: Network) -> Iterator[ThresholdTable]:
    return threshold_tables(network, set(range(network.n)).difference(network.unknown))


def random_table(network: Network, random: Random) -> ThresholdTable:
    return tuple(
        tuple(random.randint(0, len(closed) + 1) for closed in row)
        for row in network.neighbourhoods
    )
