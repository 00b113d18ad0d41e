"""Ours: patterns that small cases suggested. Those without a formal statement are open."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import combinations
from random import Random

import numpy as np

from verify.claims.framework import Json, Mutant, Part, Scope, ours
from verify.multilayer.guarantees import distinct_neighbourhoods
from verify.multilayer.network import Network
from verify.papers.multilayer.cases import Case, claim
from verify.papers.multilayer.optimality import RULES, binomial_with, ndim_of, searched_dimension
from verify.papers.multilayer.rows import CensusKind, Flags, Rows, census_claim
from verify.papers.multilayer.scopes import CaseKind, Sampled, Size, UpTo, networks, random_table

_OPEN: Json = {**ours("an open conjecture"), "assumes": RULES}
# Its dimension is 9, and its capacities sum to 14.
_THREE_LAYERS = {
    "n": 5,
    "layers": [[[0, 1], [0, 2]], [[1, 3], [2, 3]], [[0, 3], [0, 4], [1, 2], [3, 4]]],
}


def _beside_smaller(network: Network) -> Iterator[Case]:
    """The network next to each one of no more vertices. `order` lists its own vertices."""
    n = network.n
    for size in (Size(m, network.k, m, "mixed") for m in range(1, min(n, 5 - n) + 1)):
        for other in networks(size):
            pairs = zip(network.layers, other.layers, strict=True)
            layers = tuple(own + tuple((u + n, v + n) for u, v in added) for own, added in pairs)
            unknown = network.unknown + tuple(v + n for v in other.unknown)
            union = Network(n + other.n, layers, unknown, network.masters + other.masters)
            yield Case(union, order=tuple(range(n)))


def _part(network: Network, vertices: list[int]) -> Network:
    place = {v: j for j, v in enumerate(vertices)}
    layers = [[(place[u], place[v]) for u, v in layer if u in place] for layer in network.layers]
    unknown = tuple(place[v] for v in network.unknown if v in place)
    masters = tuple(network.masters[v] for v in vertices)
    return Network(len(vertices), tuple(map(tuple, layers)), unknown, masters)


def _adds_up(case: Case, missing: int = 0) -> bool:
    sides = list(case.order), list(range(len(case.order), case.network.n))
    total = sum(searched_dimension(_part(case.network, side)) for side in sides)
    return searched_dimension(case.network) == total - missing


def _lower_end(most: int) -> Callable[[Rows], Flags]:
    return lambda rows: (rows.differing(most + 1) > 0) == (rows.solved.ndim > rows.sigma)


def _similar_layers(network: Network, random: Random) -> Rows:
    """Independent layers would almost never come near the boundary of the condition."""
    pairs, first = list(combinations(range(network.n), 2)), set(network.layers[0])
    layers = (first ^ set(random.choices(pairs, k=random.randint(0, 2))) for _ in network.layers)
    return Rows.of(replace(network, layers=tuple(tuple(sorted(layer)) for layer in layers)))


def _share_at_least(share: Fraction) -> Callable[[Rows], Flags]:
    return lambda rows: (
        share.denominator * rows.solved.ndim >= share.numerator * rows.solved.capacity
    )


def _with_three_layers(scope: Scope[Rows]) -> Scope[Rows]:
    """For the mutant only: the claim's premise excludes it."""
    part = Part("one network with k = 3", lambda: [Rows.of(Network.from_json(_THREE_LAYERS))])
    return scope.including(part, scope.description)


def _wide_supports(network: Network, count: int) -> Iterator[Case]:
    """The conjecture says more than the theorem only if D has more than Ndim configurations."""
    random = Random(str(network.to_json()))
    for _ in range(count):
        support = tuple(random.sample(range(1 << network.n), min(1 << network.n, 7)))
        shares = [random.choice((1, 1, 1, 2, 8)) for _ in support]
        weights = tuple(Fraction(share, sum(shares)) for share in shares)
        epsilon = sum(weights[: random.randint(1, 3)], Fraction(0))
        case = Case(network, random_table(network, random), support, weights)
        yield case._replace(epsilon=epsilon, samples=random.randint(1, int(8 / epsilon)))


def _draws(count: int) -> CaseKind:
    limits = f"for each, {count} seeded draws of a target, q, ε and D on up to 7 points"
    return CaseKind(partial(_wide_supports, count=count), least_k=2, limits=limits)


_UNIONS = CaseKind(
    _beside_smaller, limits="beside each no larger one with σ = n; 5 vertices at most"
)
_LAYERS = CensusKind(least_k=2, draw=_similar_layers)

CLAIMS = (
    claim(
        "disjoint-unions",
        "Ndim adds up over disjoint unions, for any OR and AND masters, directions and ranges.",
        **ours("from the census"),
        scope=_UNIONS.scope(UpTo(2, 2), UpTo(3, 2, masters="or")),
        full_scope=_UNIONS.scope(UpTo(2, 3), UpTo(3, 2)),
        assumes=RULES,
        conclusion=_adds_up,
        mutants=[Mutant("the union loses one", partial(_adds_up, missing=1))],
    ),
    census_claim(
        "conjecture-lower-end",
        "For any k, Ndim = σ exactly when any two neighbourhoods of each unknown vertex differ in "
        "at most one vertex.",
        **_OPEN,
        scope=_LAYERS.scope(UpTo(3, 4), UpTo(4, 3, masters="or"), sampled=Sampled(200, 6, 4)),
        full_scope=_LAYERS.scope(UpTo(3, 4), UpTo(4, 3), sampled=Sampled(3000, 8, 5)),
        conclusion=_lower_end(1),
        mutants=[Mutant(f"they differ in at most {most}", _lower_end(most)) for most in (0, 2)],
    ),
    census_claim(
        "conjecture-capacity-share",
        "For k = 2, Ndim is at least 2/3 of the sum of the capacities.",
        **_OPEN,
        scope=_with_three_layers(_LAYERS.scope(UpTo(4, 2), UpTo(5, 2, masters="or"))),
        full_scope=_with_three_layers(_LAYERS.scope(UpTo(5, 2), UpTo(6, 2, masters="or"))),
        premise=lambda rows: np.full(len(rows.batch), rows.batch.k == 2),
        conclusion=_share_at_least(Fraction(2, 3)),
        mutants=[
            Mutant("the share is 7/10", _share_at_least(Fraction(7, 10))),
            Mutant("k may be 3", premise=lambda _: True),
        ],
    ),
    claim(
        "conjecture-binomial",
        "An error of ε or more has probability at most Pr[Binomial(q, ε) < Ndim]. This is open "
        "where Ndim is below the number N of distinct neighbourhoods.",
        **_OPEN,
        scope=_draws(3).scope(UpTo(3, 2, 2, "or")),
        full_scope=_draws(4).scope(UpTo(3, 2), UpTo(3, 3, masters="or")),
        premise=lambda case: ndim_of(case) < distinct_neighbourhoods(case.network),
        conclusion=binomial_with(ndim_of),
        mutants=[Mutant("Ndim − 1", binomial_with(lambda case: ndim_of(case) - 1))],
    ),
)
