"""Exact probabilities over the learner's random training set.

The learner sees only the set of distinct examples. Subsets of a case's support are bit masks here.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, permutations, product
from math import lcm
from random import Random

from verify.claims.draws import masses, ways
from verify.claims.framework import Json, Part, Scope
from verify.multilayer.dynamics import Thresholds, next_state, successor, threshold_choices
from verify.multilayer.network import Network
from verify.papers.multilayer.cases import Case
from verify.papers.multilayer.learning import learned
from verify.papers.multilayer.scopes import ORDER, CaseKind, Draw, ThresholdTable, random_table

_GRID = {1: ["1"], 2: ["1/10 9/10", "1/2 1/2"], 3: ["1/2 1/4 1/4"]}  # by the size of the support


class Distribution:
    def __init__(self, weights: tuple[Fraction, ...]) -> None:
        self._scale = lcm(*(weight.denominator for weight in weights))
        self._weights = tuple(int(weight * self._scale) for weight in weights)
        self.mass = [Fraction(mass, self._scale) for mass in masses(self._weights)]

    def chance(self, draws: int, samples: Iterable[int]) -> Fraction:
        """The probability that the distinct examples among the draws are one of these subsets."""
        counts = ways(self._weights, draws)
        return Fraction(sum(counts.get(sample, 0) for sample in samples), self._scale**draws)


distribution = lru_cache(maxsize=256)(Distribution)


def subset_where(flags: Iterable[object]) -> int:
    return sum(1 << place for place, flag in enumerate(flags) if flag)


@lru_cache(maxsize=4096)
def _outcomes(
    network: Network, truth: ThresholdTable, support: tuple[int, ...]
) -> list[Thresholds]:
    return [
        learned(Case(network, truth, tuple(c for j, c in enumerate(support) if sample >> j & 1)))
        for sample in range(1 << len(support))
    ]


def outcomes(case: Case) -> list[Thresholds]:
    """The learner's hypothesis for each subset of the support."""
    return _outcomes(case.network, case.thresholds, case.configurations)


@lru_cache(maxsize=4096)
def _mistakes(
    network: Network, truth: ThresholdTable, support: tuple[int, ...], wrong: int
) -> list[int]:
    labels = [(c, successor(network, truth, c)) for c in support]
    return [
        subset_where((successor(network, h, c) ^ label).bit_count() >= wrong for c, label in labels)
        for h in _outcomes(network, truth, support)
    ]


def errors(case: Case, wrong_vertices: int = 1) -> list[Fraction]:
    """For each subset as training set, the chance of a prediction wrong at so many vertices."""
    mass = distribution(case.weights).mass
    mistakes = _mistakes(case.network, case.thresholds, case.configurations, wrong_vertices)
    return [mass[subset] for subset in mistakes]


def chance_that(case: Case, draws: int, events: Iterable[object]) -> Fraction:
    """`events` says, for each subset of the support, whether training on it counts."""
    samples = (sample for sample, happens in enumerate(events) if happens)
    return distribution(case.weights).chance(draws, samples)


def on_the_grid(settings: Callable[[Network], Sequence[Json]], limits: str, draw: Draw) -> CaseKind:
    """Each target and distribution of the grid, with each setting of the case's other fields."""

    def expand(network: Network) -> Iterator[Case]:
        own = settings(network)
        return (case._replace(**one) for case in _targets_and_distributions(network) for one in own)

    order = f"{ORDER}, then distributions, with every labelling of their configurations"
    limits = f"a grid of D on up to 3 configurations; {limits}"
    return CaseKind(expand, order=order, limits=limits, draw=draw)


def _targets_and_distributions(network: Network) -> Iterator[Case]:
    """Each distribution of the grid, with one true system for each way to label its support."""
    for size, shapes in _GRID.items():
        grid = sorted({p for shape in shapes for p in permutations(map(Fraction, shape.split()))})
        for support in combinations(range(1 << network.n), size):
            rows = [_labellings(network, v, support) for v in range(network.n)]
            for truth, weights in product(product(*rows), grid):
                yield Case(network, truth, support, weights)


def _labellings(network: Network, v: int, support: tuple[int, ...]) -> list[tuple[int, ...]]:
    if v not in network.unknown:
        return [(1,) * network.k]
    # Of the vectors with equal labels, keep the one furthest from where the learner starts.
    choices = sorted(threshold_choices(network, v), reverse=network.masters[v] == "and")
    by_labels = {tuple(next_state(network, own, c, v) for c in support): own for own in choices}
    return list(by_labels.values())


def random_target_and_distribution(network: Network, random: Random) -> Case:
    support = tuple(random.sample(range(1 << network.n), random.randint(2, 4)))
    shares = [random.randint(1, 9) for _ in support]
    weights = tuple(Fraction(share, sum(shares)) for share in shares)
    epsilon, delta, beta, alpha = (Fraction(random.randint(1, 9), 10) for _ in range(4))
    case = Case(network, random_table(network, random), support, weights)
    return case._replace(epsilon=epsilon, delta=delta, beta=beta, alpha=alpha)


def with_shattered_sets(scope: Scope[Case], most: int) -> Scope[Case]:
    """The scope, and distributions on which any of up to `most` thresholds can be wrong."""
    label = f"stars with kσ ≤ {most}, D on a shattered set of kσ (OR)"
    shapes = [(sigma, k) for sigma in range(1, most + 1) for k in range(1, most // sigma + 1)]
    part = Part(label, lambda: (case for shape in shapes for case in _on_stars(*shape)))
    return scope.including(part, f"{label}; {scope.description}")


def _on_stars(sigma: int, k: int) -> Iterator[Case]:
    """Each unknown vertex has a leaf of its own on each layer, and in truth never fires.

    The learner errs on an edge's two ends exactly until it has seen them. So if it takes j edges
    to weigh just over ε, it fails when j are unseen. The rest of D is on the zero vector.
    """
    stars = [[[v, (i + 1) * sigma + v] for v in range(sigma)] for i in range(k)]
    network = Network.from_json({"n": (k + 1) * sigma, "layers": stars, "unknown": [*range(sigma)]})
    never = tuple(tuple(len(closed) + 1 for closed in row) for row in network.neighbourhoods)
    support = (*(1 << v | 1 << leaf for layer in stars for v, leaf in layer), 0)
    epsilon, beta = Fraction(1, 10), Fraction(99, 100 * sigma)  # one wrong vertex is too many
    for j, delta in product(range(1, sigma * k + 1), (Fraction(1, 10), Fraction(1, 100))):
        weights = (epsilon * Fraction(101, 100) / j,) * (sigma * k)
        case = Case(network, never, support, (*weights, 1 - sum(weights, Fraction(0))))
        yield case._replace(epsilon=epsilon, delta=delta, beta=beta)
