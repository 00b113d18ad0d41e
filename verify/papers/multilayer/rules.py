"""Duality, and the rules that our engines assume, each held against the literal definition."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import combinations, product
from random import Random

from verify.claims.framework import Mutant, Passage, Refutation, Scopes, Table, ours
from verify.multilayer.configurations import from_active
from verify.multilayer.dynamics import scores
from verify.multilayer.network import Network
from verify.papers.multilayer import evidence
from verify.papers.multilayer.bounds import ORACLE_SCOPES
from verify.papers.multilayer.cases import Case, bits, claim, introduce, score_table
from verify.papers.multilayer.literal import Members, dimension, hypotheses, shattered
from verify.papers.multilayer.probability import subset_where
from verify.papers.multilayer.scopes import CaseKind, Sampled, UpTo, random_table
from verify.papers.multilayer.single_layer import SET_ORDER, small_sets

# The parts of the case's set that a vertex can take, as bit masks; their subsets go unsaid.
Shares = Callable[..., Iterable[int]]


def _agrees_with(shares: Shares, case: Case, **variant: bool) -> bool:
    """Whether the set is shattered exactly when it can be dealt out in such shares."""
    covered = {0}
    for v in case.network.unknown:
        own = set(shares(case, v, **variant))
        covered |= {done | share for done in covered for share in own}
    return shattered(case) == ((1 << len(case.configurations)) - 1 in covered)


def _product_shares(case: Case, vertex: int, fixed_labels: bool = True) -> Iterator[int]:
    patterns = list(map(subset_where, hypotheses(case).patterns(vertex, case.configurations)))
    for size in range(1, len(patterns).bit_length()):
        for share in map(from_active, combinations(range(len(case.configurations)), size)):
            seen = patterns if fixed_labels else {pattern & share for pattern in patterns}
            if 1 << size in Counter(pattern & ~share for pattern in seen).values():
                yield share


def _face_shares(
    case: Case, vertex: int, complement: bool = True, boxed: bool = True
) -> Iterator[int]:
    network = case.network
    flip = (1 << network.n) - 1 if complement and network.masters[vertex] == "and" else 0
    points = [scores(network, c ^ flip, vertex) for c in case.configurations]
    for corner in product(*(range(len(closed) + 1) for closed in network.neighbourhoods[vertex])):
        inside = [not boxed or all(map(int.__le__, point, corner)) for point in points]
        share = 0
        for i, top in enumerate(corner):
            face = subset_where(ok and p[i] == top for ok, p in zip(inside, points, strict=True))
            share |= face if face.bit_count() == 1 else 0
        yield share


def _dual(case: Case, complement: bool = True) -> Case:
    network = case.network
    swapped = replace(
        network, masters=tuple("or" if m == "and" else "and" for m in network.masters)
    )
    flip = (1 << network.n) - 1 if complement else 0
    return Case(swapped, case.thresholds, tuple(c ^ flip for c in case.configurations))


def _sets_past_the_bound(network: Network) -> Iterator[Case]:
    return small_sets(network, network.k * network.sigma + 1)


def _draw_borderline_set(network: Network, random: Random) -> Case:
    """A set grown at random until it is not shattered, or that set without its last member."""
    case = Case(network, random_table(network, random))
    for configuration in random.sample(range(1 << network.n), 1 << network.n):
        larger = case._replace(configurations=(*case.configurations, configuration))
        if not shattered(larger):
            return random.choice((case, larger))
        case = larger
    return case


def _fullest_shares(case: Case) -> list[list[Members]]:
    return [hypotheses(case).fullest_shares(v) for v in case.network.unknown]


def _capacity_sum(case: Case) -> int:
    return sum(len(shares[0]) for shares in _fullest_shares(case))


def _attains_capacity(case: Case) -> bool:
    return dimension(case) == _capacity_sum(case)


def _far_apart(case: Case) -> bool:
    reach = [set().union(*case.network.neighbourhoods[v]) for v in case.network.unknown]
    return all(first.isdisjoint(second) for first, second in combinations(reach, 2))


def _obstacle(case: Case, deal: tuple[Members, ...]) -> str:
    members = sum(deal, ())
    if len(set(members)) < len(members):
        return "the shares overlap"
    for v, share in zip(case.network.unknown, deal, strict=True):
        others = [c for c in members if c not in share]
        for blamed in (*combinations(others, 1), others):
            together = case._replace(configurations=(*share, *blamed))
            if (1 << len(share)) - 1 not in _product_shares(together, v):
                named = " ".join(bits(case.network, c) for c in blamed)
                return f"vertex {v} cannot take every pattern and keep one state on {named}"
    raise AssertionError("this deal shatters a set as large as the capacity sum")


def _explain_shortfall(case: Case) -> Iterator[Passage]:
    network = case.network
    yield introduce(network)
    yield from (score_table(network, range(1 << network.n), v) for v in network.unknown)
    yield (
        f"The capacities sum to {_capacity_sum(case)}. A shattered set of that size would give "
        "each unknown vertex a largest share: configurations that each have the strictly best "
        "score on some layer."
    )
    yield Table(
        "Every way to choose those shares",
        [*(f"share of vertex {v}" for v in network.unknown), "why it fails"],
        [
            [*(" ".join(bits(network, c) for c in share) for share in deal), _obstacle(case, deal)]
            for deal in product(*_fullest_shares(case))
        ],
    )
    yield f"So Ndim is less than the sum. It is {dimension(case)}."


_product_rule = partial(_agrees_with, _product_shares)
_face_rule = partial(_agrees_with, _face_shares)
_SETS = CaseKind(
    _sets_past_the_bound, order=f"{SET_ORDER}, up to kσ + 1", draw=_draw_borderline_set
)
_SET_SCOPES = Scopes(
    scope=_SETS.scope(UpTo(2, 3), UpTo(3, 2, 2, "uniform"), sampled=Sampled(100, 4, 3)),
    full_scope=_SETS.scope(UpTo(3, 2), UpTo(3, 3, 1), sampled=Sampled(2000, 4, 4)),
)

CLAIMS = (
    claim(
        "duality",
        "A set is shattered exactly when the complements of its members are shattered with every "
        "master swapped. So Ndim is the same under all-OR and all-AND.",
        place="Section 6.2",
        **_SET_SCOPES,
        conclusion=lambda case: shattered(case) == shattered(_dual(case)),
        mutants=[
            Mutant(
                "the same set is shattered",
                lambda case: shattered(case) == shattered(_dual(case, complement=False)),
            )
        ],
    ),
    claim(
        "product-rule",
        "A set is shattered exactly when its members can be dealt out to the unknown vertices so "
        "that each vertex takes every pattern on its share and keeps fixed labels on the rest.",
        **ours(),
        **_SET_SCOPES,
        conclusion=_product_rule,
        mutants=[
            Mutant("the labels on the rest may change", partial(_product_rule, fixed_labels=False))
        ],
    ),
    claim(
        "face-rule",
        "Give each unknown vertex a vector t. Its face on layer i holds the configurations whose "
        "scores are at most t and equal it on layer i; an AND vertex scores the complement. A set "
        "is shattered exactly when, for some vectors, each member is alone on some face.",
        **ours(),
        **_SET_SCOPES,
        conclusion=_face_rule,
        mutants=[
            Mutant("a face ignores the other layers", partial(_face_rule, boxed=False)),
            Mutant(
                "an AND vertex scores the configuration itself",
                partial(_face_rule, complement=False),
            ),
        ],
    ),
    claim(
        "census-capacity-bound",
        "A vertex's capacity is the VC dimension of its own functions. Ndim is at most the sum of "
        "the unknown vertices' capacities.",
        **ours("from the census"),
        **ORACLE_SCOPES,
        conclusion=lambda case: dimension(case) <= _capacity_sum(case),
        mutants=[
            Mutant("it is less than the sum", lambda case: dimension(case) < _capacity_sum(case))
        ],
    ),
    claim(
        "capacity-equality",
        "Ndim equals the sum of the unknown vertices' capacities. A vertex's capacity is the VC "
        "dimension of its own functions.",
        **ours("from the census"),
        scope=CaseKind(masters="or").scope(UpTo(3, 2)),
        conclusion=_attains_capacity,
        explain=_explain_shortfall,
        refutation=Refutation(
            "extension",
            "capacity-equality-repaired",
            note="Neighbouring vertices compete for the same configurations.",
            evidence=evidence.dimension,
        ),
    ),
    claim(
        "capacity-equality-repaired",
        "Ndim equals the sum of the capacities if no two unknown vertices have closed "
        "neighbourhoods that meet, on any layers.",
        **ours("from the census"),
        **ORACLE_SCOPES,
        premise=_far_apart,
        conclusion=_attains_capacity,
        mutants=[
            Mutant(
                "two unknown vertices may be close", premise=lambda case: case.network.sigma <= 2
            )
        ],
    ),
)
