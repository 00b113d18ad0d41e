"""Sections 3.2 and 3.3: how many examples are enough, in exact fractions."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache, lru_cache, partial
from itertools import product
from math import ceil, log, prod
from typing import NamedTuple

from verify.claims.framework import (
    Json,
    Mutant,
    Passage,
    Refutation,
    Scope,
    Scopes,
    Table,
    Unchecked,
    parts,
)
from verify.multilayer import sample_size
from verify.multilayer.dynamics import next_state, threshold_choices
from verify.multilayer.network import Network
from verify.papers.multilayer import probability
from verify.papers.multilayer.cases import Case, bits, claim, introduce
from verify.papers.multilayer.probability import chance_that, errors
from verify.papers.multilayer.scopes import CaseKind, Sampled, UpTo

_pac_size = cache(sample_size.pac_sample_size)
_pmac_size = cache(sample_size.pmac_sample_size)
_repaired_size = lru_cache(maxsize=64)(sample_size.equation_2_repaired)


def pac_size(case: Case) -> int:
    return _pac_size(case.network.sigma, case.network.k, case.epsilon, case.delta)


def pmac_size(case: Case) -> int:
    return _pmac_size(case.network.sigma, case.network.k, case.epsilon, case.delta, case.beta)


def pac_failure(case: Case, draws: int) -> Fraction:
    """The probability of learning a system whose error is ε or more."""
    return chance_that(case, draws, (error >= case.epsilon for error in errors(case)))


def pmac_failure(case: Case, draws: int) -> Fraction:
    """The probability of learning a system that misses βσ vertices more than ε of the time."""
    gross = errors(case, ceil(case.beta * case.network.sigma))
    return chance_that(case, draws, (error > case.epsilon for error in gross))


def _fractions(text: str) -> tuple[Fraction, ...]:
    return tuple(map(Fraction, text.split()))


_TENTH = Fraction(1, 10)
_RATES = [
    dict(zip(("epsilon", "delta", "beta"), _fractions(text), strict=True))
    for text in ("1/10 1/2 9/10", "1/4 1/2 1/2", "1/5 1/10 3/4")
]


def _example(network: Json, **rest: object) -> Case:
    return Case.from_json({**network, "delta": "1/2", **rest})


# "At most δ" is slack, so these exact values are shown too; a changed learner would move them.
PAC_EXAMPLES = {
    "A": _example(
        {"n": 1, "layers": [[]]},
        thresholds=[[2]],
        configurations=["0", "1"],
        weights=["9/10", "1/10"],
        epsilon="1/10",
    ),
    "B": _example(
        {"n": 3, "layers": [[[0, 1]], [[0, 2]]], "unknown": [0]},
        thresholds=[[2, 2], [1, 1], [1, 1]],
        configurations=["000", "010", "001"],
        weights=["1/2", "1/4", "1/4"],
        epsilon="1/4",
    ),
}
PMAC_EXAMPLES = {
    "C": _example(
        {"n": 2, "layers": [[]]},
        thresholds=[[2], [2]],
        configurations=["00", "10", "11"],
        weights=["1/2", "1/4", "1/4"],
        epsilon="1/5",
        beta="3/4",
    )
}


def _worked_examples(
    examples: dict[str, Case],
    size: Callable[[Case], int],
    failure: Callable[[Case, int], Fraction],
    _full: bool,
) -> Iterator[Passage]:
    rows = []
    for name, case in examples.items():
        truth = ", ".join(f"τ({v}) = {list(case.thresholds[v])}" for v in case.network.unknown)
        weights = zip(case.configurations, case.weights, strict=True)
        law = ", ".join(f"{bits(case.network, c)} with {weight}" for c, weight in weights)
        yield f"{name}: {introduce(case.network)} {truth}. D draws {law}."
        rates = (case.epsilon, case.delta, case.beta or "")
        rows.append([name, *rates, size(case), failure(case, size(case))])
    yield Table("Exact failure probabilities", ["", "ε", "δ", "β", "q", "failure"], rows)


class Rates(NamedTuple):
    sigma: int
    k: int
    epsilon: Fraction
    delta: Fraction
    beta: Fraction

    def to_json(self) -> Json:
        return {key: str(value) for key, value in self._asdict().items()}


def _rate_grid(most: int) -> Scope[Rates]:
    def grid(sigma: int) -> Iterator[Rates]:
        for k, *rates in product(range(1, 4), *[_fractions("1/10 1/2 9/10")] * 3):
            yield Rates(sigma, k, *rates)  # type: ignore[arg-type]

    sized = parts("σ = {}", grid, range(1, most + 1))
    return Scope(f"σ ≤ {most}, k ≤ 3; ε, δ, β in {{0.1, 0.5, 0.9}}", sized, "σ, then k")


def _union_bounds_close(rates: Rates, fewer: int = 0) -> bool:
    sigma, k, epsilon, delta, beta = rates
    pac = (1 - epsilon / (sigma * k)) ** (_pac_size(*rates[:4]) - fewer)
    pmac = (1 - epsilon * beta / k) ** (_pmac_size(*rates) - fewer)
    return sigma * k * max(pac, pmac) <= delta


def _possible_successors(network: Network, configuration: int) -> int:
    return prod(
        len({next_state(network, own, configuration, v) for own in threshold_choices(network, v)})
        for v in network.unknown
    )


def _power(case: Case) -> Fraction:
    """d^(σk)/δ. The bound is its logarithm over ε."""
    network = case.network
    return sample_size.average_degree(network) ** (network.sigma * network.k) / case.delta


def _not_too_few(case: Case) -> bool:
    """What any valid bound must satisfy: it allows no examples only if guessing is good enough."""
    if _power(case) > 1:
        return True
    return 1 - Fraction(1, _possible_successors(case.network, *case.configurations)) <= case.delta


def _point_masses(network: Network) -> Iterator[Case]:
    if network.sigma == network.n:
        for configuration, delta in product(range(1 << network.n), _fractions("1/10 1/2")):
            yield Case(network, (), (configuration,), (Fraction(1),), epsilon=_TENTH, delta=delta)


def _explain_too_few(case: Case) -> Iterator[Passage]:
    network, (configuration,) = case.network, case.configurations
    degree = sample_size.average_degree(network)
    count = _possible_successors(network, configuration)

    def thresholds_for(v: int, state: bool) -> str:
        choices = threshold_choices(network, v)
        return ", ".join(
            str(list(own)) for own in choices if next_state(network, own, configuration, v) == state
        )

    yield introduce(network)
    yield (
        f"Take ε = {case.epsilon} and δ = {case.delta}. The average degree is {degree}, so the "
        f"bound is ({network.sigma * network.k}·log({degree}) + log({1 / case.delta}))/ε = "
        f"log({_power(case)})/ε. That is not positive, in any base and however it is rounded. So "
        "it says that some learner needs no example."
    )
    yield Table(
        f"Next states from {bits(network, configuration)}, which D always draws",
        ["vertex", "thresholds that give 1", "thresholds that give 0"],
        [[v, *(thresholds_for(v, state) for state in (True, False))] for v in network.unknown],
    )
    yield (
        f"So {count} successors are possible. For any learner without examples, there is one "
        f"that it names with probability at most 1/{count}. If that is the true one, the learner's "
        f"error is 1 with probability at least {1 - Fraction(1, count)}, which is above δ."
    )


@lru_cache(maxsize=64)
def _class_is_small(network: Network, slack: int) -> bool:
    size = prod(len(list(threshold_choices(network, v))) for v in network.unknown)
    return size <= (sample_size.average_degree(network) + slack) ** (network.sigma * network.k)


def _enough(size: Callable[[Case], int]) -> Callable[[Case], bool]:
    return lambda case: pac_failure(case, size(case)) <= case.delta


def _mostly_enough(size: Callable[[Case], int]) -> Callable[[Case], bool]:
    return lambda case: pmac_failure(case, size(case)) <= case.delta


def _pairs(case: Case) -> int:
    return case.network.sigma * case.network.k


def _size(case: Case, factor: Fraction | int, pairs: int) -> int:
    """The form of both theorems' q, for mutants that leave a part out."""
    return ceil(factor / case.epsilon * log(pairs / case.delta))


def _repaired(case: Case) -> int:
    return _repaired_size(case.network, case.epsilon, case.delta)


_DRAW = probability.random_target_and_distribution
_FAMILY = probability.on_the_grid(lambda _: _RATES, f"{len(_RATES)} settings of ε, δ, β", _DRAW)
_POINT_MASSES = CaseKind(
    _point_masses, "or", limits="V′ = V; D draws one configuration; ε = 0.1; δ = 0.1 or 0.5"
)
_SCOPES = Scopes(
    scope=_FAMILY.scope(UpTo(2, 1), UpTo(2, 2, 1), sampled=Sampled(100, 5, 3)),
    full_scope=_FAMILY.scope(UpTo(2, 3), UpTo(3, 2, 1), sampled=Sampled(1000, 6, 3)),
)
_TIGHT_SCOPES = Scopes(
    scope=probability.with_shattered_sets(_SCOPES["scope"], 6),
    full_scope=probability.with_shattered_sets(_SCOPES["full_scope"], 9),
)

CLAIMS = (
    claim(
        "class-size",
        "The class has ∏(deg + 3) systems. That is at most (n + 2)^(σk), and Θ(n^(σk)) if the "
        "degrees are at least a fixed share of n.",
        place="the size of the class in Section 2.2",
        omits="sparse networks, whose class is smaller than the printed Θ(n^(σk))",
        unchecked=Unchecked(),
    ),
    claim(
        "equation-2",
        "If the unknown vertices have average degree d > 0, then (σk·log d + log(1/δ))/ε "
        "examples are enough for some learner.",
        place="Inequality (2), Section 3.2",
        scope=_POINT_MASSES.scope(UpTo(3, 2)),
        premise=lambda case: sample_size.average_degree(case.network) > 0,
        conclusion=_not_too_few,
        explain=_explain_too_few,
        refutation=Refutation(
            "result",
            "equation-2-repaired",
            note="The paper quotes this bound only to compare it with its own. A vertex of degree "
            "d has d + 3 thresholds on a layer, not d. The bound is negative for d < 1 and a "
            "large σ, as in Coq's counterexample. At d = 1 it does not grow with σ, unlike the "
            "paper's own lower bound in Section 4.2.",
        ),
    ),
    claim(
        "equation-2-repaired",
        "The class has at most (d + 3)^(σk) members, and ⌈(σk·ln(d + 3) + ln(1/δ))/ε⌉ examples "
        "are enough for the paper's learner.",
        place="Inequality (2), repaired",
        **_SCOPES,
        conclusion=lambda case: _class_is_small(case.network, 3) and _enough(_repaired)(case),
        mutants=[
            Mutant("d + 2 thresholds a layer", lambda case: _class_is_small(case.network, 2)),
            Mutant("a third of the examples", _enough(lambda case: _repaired(case) // 3)),
        ],
    ),
    claim(
        "theorem-3.3",
        "From q = ⌈σk/ε · ln(σk/δ)⌉ examples, the learner's error is below ε with probability at "
        "least 1 − δ.",
        place="Theorem 3.3",
        role="theorem",
        **_TIGHT_SCOPES,
        conclusion=_enough(pac_size),
        mutants=[
            Mutant("q − 1 examples", _enough(lambda case: pac_size(case) - 1)),
            Mutant("q without its factor σk", _enough(lambda case: _size(case, 1, _pairs(case)))),
        ],
        figures=partial(_worked_examples, PAC_EXAMPLES, pac_size, pac_failure),
    ),
    claim(
        "theorem-3.4",
        "From q = ⌈k/(εβ) · ln(σk/δ)⌉ examples, with probability at least 1 − δ, the learned "
        "system has a chance of at most ε of being wrong at βσ or more vertices.",
        place="Theorem 3.4",
        role="theorem",
        **_TIGHT_SCOPES,
        conclusion=_mostly_enough(pmac_size),
        mutants=[
            Mutant("a quarter of the examples", _mostly_enough(lambda case: pmac_size(case) // 4)),
            Mutant("q without σ, k and β", _mostly_enough(lambda case: _size(case, 1, 1))),
            Mutant(
                "q without its factor k",
                _mostly_enough(lambda case: _size(case, 1 / case.beta, _pairs(case))),
            ),
            Mutant(
                "q without its factor 1/β",
                _mostly_enough(lambda case: _size(case, case.network.k, _pairs(case))),
            ),
        ],
        figures=partial(_worked_examples, PMAC_EXAMPLES, pmac_size, pmac_failure),
    ),
    claim(
        "union-bounds",
        "At the q of Theorem 3.3, σk·(1 − ε/(σk))^q ≤ δ; at that of Theorem 3.4, "
        "σk·(1 − εβ/k)^q ≤ δ.",
        place="the last step of Theorems 3.3 and 3.4",
        scope=_rate_grid(6),
        full_scope=_rate_grid(20),
        conclusion=_union_bounds_close,
        mutants=[Mutant("q − 1 examples", partial(_union_bounds_close, fewer=1))],
    ),
)
