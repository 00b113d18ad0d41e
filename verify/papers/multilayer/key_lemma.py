"""Lemma 3.2: the chance of learning one threshold badly. Under AND, 0 and 1 change places."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from itertools import product
from random import Random

from verify.claims.framework import Json, Mutant, Scopes
from verify.multilayer.dynamics import Thresholds, next_state, scores
from verify.multilayer.network import Network
from verify.papers.multilayer import probability
from verify.papers.multilayer.cases import Case, claim
from verify.papers.multilayer.learning import oriented
from verify.papers.multilayer.probability import chance_that, distribution, outcomes, subset_where
from verify.papers.multilayer.scopes import Sampled, UpTo


def _threshold(case: Case, system: Thresholds) -> int:
    ((v, i),) = case.pairs
    return oriented(case.network, v, i, system[v][i])


def _tails(case: Case) -> list[int]:
    """For each ρ, the part of the support with true next state 0 and a score of at least ρ."""
    network, ((v, i),) = case.network, case.pairs
    size, dual = len(network.neighbourhoods[v][i]), network.masters[v] == "and"
    levels = [
        abs(size * dual - scores(network, c, v)[i])
        if next_state(network, case.thresholds[v], c, v) == dual
        else -1
        for c in case.configurations
    ]
    return [subset_where(level >= rho for level in levels) for rho in range(size + 2)]


def _heavy_levels(case: Case, tails: list[int]) -> list[int]:
    mass = distribution(case.weights).mass
    return [
        rho for rho in range(_threshold(case, case.thresholds)) if mass[tails[rho]] >= case.alpha
    ]


def _learned_badly(case: Case, tails: list[int]) -> list[bool]:
    """For each training set, whether the bad event A(C, i, v, h) has probability α or more."""
    mass = distribution(case.weights).mass
    return [mass[tails[_threshold(case, h)]] >= case.alpha for h in outcomes(case)]


def _rarely_bad(case: Case, extra_power: int = 0) -> bool:
    assert case.samples is not None
    tails = _tails(case)
    bound = (1 - case.alpha) ** (case.samples + extra_power) if _heavy_levels(case, tails) else 0
    return chance_that(case, case.samples, _learned_badly(case, tails)) <= bound


def _one_example_suffices(case: Case, level: Callable[[list[int]], int] = max) -> bool:
    tails = _tails(case)
    telling = tails[level(_heavy_levels(case, tails))]
    return not any(bad and seen & telling for seen, bad in enumerate(_learned_badly(case, tails)))


def _pairs_and_rates(network: Network) -> list[Json]:
    rates = [(Fraction(1, 10), 1), (Fraction(1, 4), 4), (Fraction(1, 2), 2)]
    pairs = product(network.unknown, range(network.k))
    return [
        {"pairs": (pair,), "alpha": alpha, "samples": q} for pair in pairs for alpha, q in rates
    ]


def _draw(network: Network, random: Random) -> Case:
    pair = (random.choice(network.unknown), random.randrange(network.k))
    case = probability.random_target_and_distribution(network, random)
    return case._replace(pairs=(pair,), samples=random.randint(1, 20))


_FAMILY = probability.on_the_grid(_pairs_and_rates, "3 settings of α and q", _draw)
_SCOPES = Scopes(
    scope=_FAMILY.scope(UpTo(2, 2, 1), sampled=Sampled(200, 6, 3)),
    full_scope=_FAMILY.scope(UpTo(2, 3, 1), UpTo(3, 2, 1), sampled=Sampled(3000, 8, 4)),
)

CLAIMS = (
    claim(
        "lemma-3.2",
        "Fix an unknown vertex and a layer with a true threshold of at least 1. Call a hypothesis "
        "bad if, with probability α or more, that layer fires although the true next state is 0. "
        "The learner is bad with probability at most (1 − α)^q, and never if the true next state "
        "is 0 with probability below α. Dually under AND.",
        place="Lemma 3.2",
        **_SCOPES,
        premise=lambda case: _threshold(case, case.thresholds) >= 1,
        conclusion=_rarely_bad,
        mutants=[Mutant("the exponent is q + 1", partial(_rarely_bad, extra_power=1))],
    ),
    claim(
        "claim-6.0.1",
        "Let ρ be the largest score such that, with probability α or more, the true next state is "
        "0 and the score is at least ρ. One such training example keeps the hypothesis from being "
        "bad in the sense of Lemma 3.2.",
        place="Claim 6.0.1",
        **_SCOPES,
        premise=lambda case: _heavy_levels(case, _tails(case)),
        conclusion=_one_example_suffices,
        mutants=[Mutant("ρ is the smallest such score", partial(_one_example_suffices, level=min))],
    ),
)
