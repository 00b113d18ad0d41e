"""The instances on which the parameterized paper is checked, one for each symmetry class."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import combinations, permutations, product
from random import Random
from typing import Any, NamedTuple, TypeVar

from verify.claims.framework import Claim, Part, Scope, Scopes, parts
from verify.consistency import instances as json_form
from verify.trusted.hypotheses import FormulaInstance, Graph, members

Case = TypeVar("Case")
Point = TypeVar("Point")
Renaming = Sequence[int]  # where each point, by its index, goes

SAMPLED_CASES = 10_000

consistency_claim = partial(Claim[Any], encode=json_form.to_json, decode=json_form.from_json)


def scopes(
    order: str,
    quick: tuple[str, Sequence[Part[Case]]],
    full: tuple[str, Sequence[Part[Case]]] | None,
    sampled: tuple[str, Callable[[Random], Case]],
) -> Scopes[Case]:
    """A quick scope, and a full one that goes on to any more parts and then to seeded draws."""
    (label, draw), full = sampled, full or (quick[0], [])

    def draws() -> Iterator[Case]:
        random = Random(label)
        return (draw(random) for _ in range(SAMPLED_CASES))

    everything = [*quick[1], *full[1], Part(label, draws, sampled=True)]
    return {
        "scope": Scope(quick[0], quick[1], order),
        "full_scope": Scope(f"{full[0]}; sampled: {label}", everything, order),
    }


def labelled_sets(
    points: Sequence[Point],
    renamings: Sequence[Renaming] = (),
    sizes: Iterable[int] | None = None,
    labels: Sequence[bool] = (True, False),
) -> Iterator[tuple[tuple[Point, bool], ...]]:
    """Sets of distinct labelled points, smallest first, one for each orbit of the renamings."""
    for size in range(len(points) + 1) if sizes is None else sizes:
        seen: set[frozenset[tuple[int, bool]]] = set()
        for chosen in combinations(range(len(points)), size):
            for given in product(labels, repeat=size):
                samples = list(zip(chosen, given, strict=True))
                if frozenset(samples) not in seen:
                    seen.update(frozenset((to[i], a) for i, a in samples) for to in renamings)
                    yield tuple((points[i], label) for i, label in samples)


@cache
def renamings_of_bits(n: int) -> list[Renaming]:
    """What each permutation of n variables does to the assignments 0 … 2ⁿ − 1."""
    return [
        [sum(1 << to[v] for v in members(x)) for x in range(1 << n)]
        for to in permutations(range(n))
    ]


@cache
def sample_sets(n: int) -> list[tuple[tuple[int, bool], ...]]:
    return list(labelled_sets(range(1 << n), renamings_of_bits(n)))


@cache
def mask_families(n: int) -> list[tuple[int, ...]]:
    """Families of subsets of n elements, as masks, up to renaming the elements."""
    found = labelled_sets(range(1 << n), renamings_of_bits(n), labels=[True])
    return [tuple(mask for mask, _ in family) for family in found]


def _renamings_of_pairs(n: int) -> list[Renaming]:
    pairs = list(combinations(range(n), 2))
    index = {frozenset(pair): i for i, pair in enumerate(pairs)}
    return [[index[frozenset((to[u], to[v]))] for u, v in pairs] for to in permutations(range(n))]


def graphs(n: int) -> Iterator[Graph]:
    """One graph of each isomorphism class, fewest edges first."""
    found = labelled_sets(list(combinations(range(n), 2)), _renamings_of_pairs(n), labels=[True])
    return (tuple(edge for edge, _ in edges) for edges in found)


@cache
def graph_sample_sets(n: int, size: int) -> list[tuple[tuple[Graph, bool], ...]]:
    """Sets of `size` labelled graphs on the same n vertices, up to renaming the vertices."""
    pairs = list(combinations(range(n), 2))
    edge_sets = [c for m in range(len(pairs) + 1) for c in combinations(range(len(pairs)), m)]
    index = {frozenset(edges): i for i, edges in enumerate(edge_sets)}
    renamings = [
        [index[frozenset(map(to.__getitem__, edges))] for edges in edge_sets]
        for to in _renamings_of_pairs(n)
    ]
    points = [tuple(pairs[i] for i in edges) for edges in edge_sets]
    return list(labelled_sets(points, renamings, [size]))


def _formula_instances(problems: Sequence[str], n: int) -> Iterator[FormulaInstance]:
    """Every sample set, with every k that can matter for n ≤ 3."""
    for samples, k, problem in product(sample_sets(n), range(n + 2), problems):
        yield FormulaInstance(problem, n, k, samples)


def random_samples(random: Random, n: int, most: int) -> tuple[tuple[int, bool], ...]:
    points = random.sample(range(1 << n), random.randint(2, most))
    return tuple((x, random.random() < 0.5) for x in points)


def random_formula_instance(problems: Sequence[str], random: Random) -> FormulaInstance:
    n = random.randint(4, 7)
    samples = random_samples(random, n, 14)
    return FormulaInstance(random.choice(problems), n, random.randint(1, 3), samples)


def formula_scopes(
    problems: Sequence[str], label: str, draw: Callable[[Random], FormulaInstance]
) -> Scopes[FormulaInstance]:
    every = parts("n = {}", partial(_formula_instances, problems), range(1, 4))
    order = "by variables, then samples, then k; up to renaming"
    return scopes(order, ("all sample sets, n ≤ 3", every), None, (label, draw))


def random_graph(random: Random, n: int) -> Graph:
    density = random.random()
    return tuple(pair for pair in combinations(range(n), 2) if random.random() < density)


def distributions(m: int, total: int, least: int = 0) -> list[tuple[int, ...]]:
    """Integer weights on m points, of at least `least` each, that add up to `total`."""
    return [w for w in product(range(total, least - 1, -1), repeat=m) if sum(w) == total]


class HittingSet(NamedTuple):
    n: int
    family: tuple[frozenset[int], ...]
    k: int

    def to_json(self) -> dict[str, Any]:
        sets = [sorted(one) for one in self.family]
        return {"problem": "hitting-set", "n": self.n, "k": self.k, "sets": sets}

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "HittingSet":
        return cls(fields["n"], tuple(map(frozenset, fields["sets"])), fields["k"])


def _hitting_sets(n: int) -> Iterator[HittingSet]:
    for masks in mask_families(n):
        family = tuple(frozenset(members(mask)) for mask in masks)
        yield from (HittingSet(n, family, k) for k in range(n + 1))


def _random_hitting_set(random: Random) -> HittingSet:
    """Empty and repeated sets are drawn on purpose."""
    n = random.randint(5, 7)
    sizes = random.choices(range(5), [1, 6, 12, 12, 6], k=random.randint(2, 8))
    family = [frozenset(random.sample(range(n), size)) for size in sizes]
    return HittingSet(n, (*family, *family[: random.randint(0, 1)]), random.randint(1, 3))


HITTING_SETS = scopes(
    "by elements, then sets, then k; up to renaming",
    ("all families on ≤ 3 elements", parts("{} elements", _hitting_sets, range(4))),
    ("all families on ≤ 4 elements", parts("{} elements", _hitting_sets, [4])),
    ("5 to 7 elements", _random_hitting_set),
)
