"""Ours: the paper's learner is optimal on every network. All probabilities are exact."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache, partial
from itertools import permutations, product
from math import ceil, comb, log
from random import Random

from verify.claims.framework import Mutant, Scopes, ours
from verify.dimension.solve import ndim
from verify.multilayer.guarantees import binomial_below, blocks_bound, distinct_neighbourhoods
from verify.multilayer.network import Network
from verify.papers.multilayer import probability
from verify.papers.multilayer.bounds import ORACLE_SCOPES
from verify.papers.multilayer.cases import Case, claim
from verify.papers.multilayer.learning import TRAINING, is_consistent, learned
from verify.papers.multilayer.literal import dimension, hypotheses, shattered
from verify.papers.multilayer.probability import (
    chance_that,
    distribution,
    errors,
    outcomes,
    with_shattered_sets,
)
from verify.papers.multilayer.sample_complexity import (
    pac_failure,
    pac_size,
    pmac_failure,
    pmac_size,
)
from verify.papers.multilayer.scopes import CaseKind, Sampled, UpTo

_ours = partial(claim, **ours("on the paper's first open problem"))
RULES = ["product-rule", "face-rule"]
_BELOW_E = Fraction("2.718")
_SETTINGS = [
    {"epsilon": rate, "delta": rate, "beta": rate, "samples": q}
    for rate, q in [(Fraction(1, 2), 0), (Fraction(1, 4), 4), (Fraction(1, 10), 25)]
]


@lru_cache(maxsize=4096)
def searched_dimension(network: Network) -> int:
    return ndim(network, time_limit=float("inf")).upper


def ndim_of(case: Case) -> int:
    return searched_dimension(case.network)


def _count(case: Case) -> int:
    return distinct_neighbourhoods(case.network)


def _q(case: Case) -> int:
    """The stars come without a number of examples. Near this one their bounds are tight."""
    return int(_count(case) / case.epsilon) if case.samples is None else case.samples


def _only(part: str) -> Scopes[Case]:
    quick, full = (
        replace(scope, description=f"{scope.description}; {part}")
        for scope in (_SCOPES["scope"], _SCOPES["full_scope"])
    )
    return Scopes(scope=quick, full_scope=full)


def _cores(case: Case, minimal: bool = True) -> Iterator[Case]:
    taught, members = outcomes(case), list(enumerate(case.configurations))
    for subset, thresholds in enumerate(taught):
        kept = [(j, c) for j, c in members if subset >> j & 1]
        spare = any(taught[subset ^ 1 << j] == thresholds for j, _ in kept)
        if thresholds == taught[-1] and not (minimal and spare):
            yield case._replace(configurations=tuple(c for _, c in kept))


def _mean_error(case: Case) -> Fraction | int:
    each = errors(case)
    return sum(e * chance_that(case, _q(case), (x == e for x in each)) for e in set(each))


def _tail(case: Case) -> Fraction:
    """The chance of an error of ε or more, at the case's q."""
    return pac_failure(case, _q(case))


def _within_blocks(case: Case, divisor: int = 1) -> bool:
    d = ndim_of(case)
    return _tail(case) <= blocks_bound(d, case.epsilon, _q(case)) / divisor**d


def binomial_with(count: Callable[[Case], int]) -> Callable[[Case], bool]:
    return lambda case: _tail(case) <= binomial_below(_q(case), case.epsilon, count(case))


def _within_moments(case: Case, fewer: int = 0) -> bool:
    count, q = max(_count(case) - fewer, 0), _q(case)
    bounds = (comb(m + count - 1, m) / (comb(q + m, m) * case.epsilon**m) for m in range(1, 9))
    return _tail(case) <= min(bounds)


def _enough(case: Case, share: float = 1) -> bool:
    size = ceil(share * (5 * ndim_of(case) - 2 * log(case.delta)) / case.epsilon)
    return pac_failure(case, size) <= case.delta


@lru_cache(maxsize=64)
def _hard_targets(network: Network) -> list[tuple[int, ...]]:
    """The labels of the systems that shatter a largest set and agree on its first member."""
    every = hypotheses(Case(network))
    members = every.largest_shattered_set
    rows = product(*(every.patterns(v, members) for v in range(network.n)))
    labels = {tuple(map(probability.subset_where, zip(*row, strict=True))) for row in rows}
    for first, second in permutations(sorted(labels), 2):
        mixes = partial(product, *zip(first, second, strict=True))
        if all(map(int.__ne__, first, second)) and all(mix in labels for mix in mixes()):
            return [mix for mix in mixes() if mix[0] == first[0]]
    raise AssertionError("the set is not shattered")


def _least_mean_error(case: Case) -> Fraction:
    """That of the best possible answers, averaged over the hard targets."""
    targets = _hard_targets(case.network)
    others = len(targets[0]) - 1
    light = Fraction(1, max(_q(case) + 1, others))
    weights = (1 - others * light, *[light] * others)
    total = Fraction(0)
    for seen in range(1 << len(weights)):
        alike = defaultdict(list)
        for target in targets:
            alike[tuple(y for j, y in enumerate(target) if seen >> j & 1)].append(target)
        wrong = sum(
            weight * (len(group) - max(Counter(column).values()))
            for group in alike.values()
            for weight, column in zip(weights, zip(*group, strict=True), strict=True)
        )
        total += distribution(weights).chance(_q(case), [seen]) * wrong
    return total / len(targets)


def _no_learner_beats(case: Case, constant: Fraction | int = 2 * _BELOW_E) -> bool:
    free = dimension(case) - 1
    return _least_mean_error(case) * constant * max(_q(case) + 1, free) >= free


def _learns_within(case: Case, told: Network) -> bool:
    """The learner is told this network, and must fit the examples within the case's ranges."""
    network, h = case.network, learned(case._replace(network=told))
    return is_consistent(case, h) and all(
        low <= threshold <= high
        for v in network.unknown
        for threshold, (low, high) in zip(h[v], network.allowed(v), strict=True)
    )


def _draw(network: Network, random: Random) -> Case:
    """Half of the draws have directed layers, and half have ranges around the true thresholds."""
    if random.random() < 0.5:
        arcs = network.with_direction(True).layers
        kept = tuple(tuple(arc for arc in layer if random.random() < 0.7) for layer in arcs)
        network = replace(network, layers=kept, directed=True)
    case = probability.random_target_and_distribution(network, random)
    if random.random() < 0.5:
        truth = case.thresholds
        network = network.with_ranges(
            lambda v, i: (random.randint(0, truth[v][i]), truth[v][i] + random.randint(0, 3))
        )
    return case._replace(network=network, samples=random.randint(0, 30))


_DRAWS = probability.on_the_grid(
    lambda _: _SETTINGS, "3 settings of ε and q; the draws have direction and ranges", _draw
)
_SCOPES = Scopes(
    scope=with_shattered_sets(_DRAWS.scope(UpTo(2, 1), sampled=Sampled(200, 5, 3)), 4),
    full_scope=with_shattered_sets(
        _DRAWS.scope(UpTo(2, 1), UpTo(2, 2, 1), sampled=Sampled(1500, 6, 3)), 6
    ),
)
_TRAINING = replace(TRAINING, draw=_draw)
_FEW_EXAMPLES = CaseKind(
    lambda network: (Case(network, samples=q) for q in range(6)), limits="q ≤ 5"
)

CLAIMS = (
    _ours(
        "learner-wider",
        "On directed layers and under threshold ranges too, the learner stays in the class and "
        "fits its examples, and Theorems 3.3 and 3.4 hold.",
        place="ours, beyond the paper's model",
        **_SCOPES,
        conclusion=lambda case: (
            _learns_within(case, case.network)
            and pac_failure(case, pac_size(case)) <= case.delta
            and pmac_failure(case, pmac_size(case)) <= case.delta
        ),
        mutants=[
            Mutant(
                "the learner ignores the ranges",
                lambda case: _learns_within(case, replace(case.network, ranges=None)),
            )
        ],
    ),
    _ours(
        "core-shattered",
        "A core is a minimal subset of the examples that teaches the same thresholds. Every "
        "training set has one, and every core is shattered, so it has at most Ndim members.",
        scope=with_shattered_sets(_TRAINING.scope(UpTo(2, 2), sampled=Sampled(150, 4, 3)), 2),
        full_scope=with_shattered_sets(_TRAINING.scope(UpTo(2, 2), sampled=Sampled(2000, 4, 4)), 2),
        conclusion=lambda case: {shattered(core) for core in _cores(case)} == {True},
        mutants=[
            Mutant(
                "it need not be minimal",
                lambda case: all(map(shattered, _cores(case, minimal=False))),
            ),
            Mutant(
                "it has at most σ members",
                lambda case: all(len(c.configurations) <= case.network.sigma for c in _cores(case)),
            ),
        ],
    ),
    _ours(
        "expected-error",
        "After q examples the learner's expected error is at most Ndim/(q + 1). So an error of ε "
        "or more has probability at most Ndim/((q + 1)ε).",
        **_only("the first part"),
        assumes=RULES,
        conclusion=lambda case: _mean_error(case) <= Fraction(ndim_of(case), _q(case) + 1),
        mutants=[
            Mutant(
                "Ndim/(q + 2)",
                lambda case: _mean_error(case) <= Fraction(ndim_of(case), _q(case) + 2),
            ),
            Mutant("1/(q + 1)", lambda case: _mean_error(case) <= Fraction(1, _q(case) + 1)),
        ],
    ),
    _ours(
        "error-blocks",
        "For any d ≥ Ndim, an error of ε or more has probability at most 4^d·(1 − ε)^(d⌊q/2d⌋).",
        **_SCOPES,
        assumes=RULES,
        conclusion=_within_blocks,
        mutants=[Mutant("the factor 4^d is dropped", partial(_within_blocks, divisor=4))],
    ),
    _ours(
        "distinct-neighbourhoods",
        "Let N count the distinct pairs of a vertex and its closed neighbourhood on a layer where "
        "its threshold is not known. Then Ndim ≤ N.",
        **ORACLE_SCOPES,
        conclusion=lambda case: dimension(case) <= _count(case),
        mutants=[
            Mutant("Ndim < N", lambda case: dimension(case) < _count(case)),
            Mutant("Ndim = N", lambda case: dimension(case) == _count(case)),
        ],
    ),
    _ours(
        "error-binomial",
        "With N distinct neighbourhoods, an error of ε or more has probability at most "
        "Pr[Binomial(q, ε) < N].",
        **_SCOPES,
        conclusion=binomial_with(_count),
        mutants=[
            Mutant("N − 1 for N", binomial_with(lambda case: _count(case) - 1)),
            Mutant("N is at most 1", binomial_with(lambda case: min(_count(case), 1))),
        ],
    ),
    _ours(
        "error-moments",
        "With N distinct neighbourhoods, an error of ε or more has probability at most "
        "C(m + N − 1, m)/(C(q + m, m)·εᵐ), for every m.",
        **_only("m ≤ 8"),
        conclusion=_within_moments,
        mutants=[Mutant("N − 1 for N", partial(_within_moments, fewer=1))],
    ),
    _ours(
        "error-lower-bound",
        "Let d = Ndim ≥ 1, under any masters. For every learner, randomised or not, some target "
        "and distribution force an expected error of at least (d − 1)/(2e·max(q + 1, d − 1)).",
        scope=_FEW_EXAMPLES.scope(UpTo(2, 2), UpTo(3, 1), UpTo(3, 2, 1)),
        full_scope=_FEW_EXAMPLES.scope(UpTo(2, 3), UpTo(3, 2)),
        conclusion=_no_learner_beats,
        mutants=[Mutant("4 for 2e", partial(_no_learner_beats, constant=4))],
    ),
    _ours(
        "optimal-sample-size",
        "For the paper's learner, (5·Ndim + 2·ln(1/δ))/ε examples are enough. If ε, δ ≤ 1/8 and "
        "Ndim ≥ 2, every learner needs (Ndim + ln(1/δ))/(24ε).",
        **_only("the first part"),
        assumes=RULES,
        conclusion=_enough,
        mutants=[Mutant("an eighth of those examples are enough", partial(_enough, share=1 / 8))],
    ),
)
