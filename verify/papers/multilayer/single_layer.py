"""Section 4.1: on one layer, shattered means canonical, and the dimension is σ.

With one layer, OR and AND are the same master.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from random import Random

from verify.claims.framework import Mutant, Scopes
from verify.dimension.canonical import depth_first_set, discovery_orders, is_canonical, landmarks
from verify.dimension.constructions import Construction, landmark_witness
from verify.multilayer.dynamics import scores
from verify.multilayer.network import Network
from verify.papers.multilayer.cases import Case, claim
from verify.papers.multilayer.literal import (
    contested_once,
    dimension,
    hypotheses,
    in_every_shattering,
    shattered,
)
from verify.papers.multilayer.scopes import (
    ORDER,
    CaseKind,
    Sampled,
    UpTo,
    configuration_sets,
    known_tables,
    random_table,
)
from verify.trusted.definition import MAX_VERTICES

SET_ORDER = f"{ORDER}, then the size of the set"


def small_sets(network: Network, most: int) -> Iterator[Case]:
    return (Case(network, (), members) for members in configuration_sets(network.n, most))


def _sets_past_sigma(network: Network) -> Iterator[Case]:
    # Both properties pass to subsets and no canonical set exceeds σ, so σ + 1 covers every set.
    return small_sets(network, network.sigma + 1)


def _sets_with_known_thresholds(network: Network) -> Iterator[Case]:
    for known in known_tables(network):
        for members in configuration_sets(network.n, network.sigma):
            yield Case(network, known, members)


def random_canonical_set(network: Network, random: Random) -> tuple[int, ...]:
    members: tuple[int, ...] = ()
    for configuration in (random.getrandbits(network.n) for _ in range(3 * network.sigma)):
        if configuration not in members and is_canonical(network, (*members, configuration)):
            members += (configuration,)
    return members


def _draw_canonical(network: Network, random: Random) -> Case:
    return Case(network, random_table(network, random), random_canonical_set(network, random))


def _canonical(case: Case) -> bool:
    return is_canonical(case.network, case.configurations)


def _each_has_a_landmark(case: Case) -> bool:
    return all(landmarks(case.network, case.configurations).values())


def _witness(case: Case) -> Construction:
    return landmark_witness(case.network, case.configurations, case.thresholds)


def _idle_vertices_at_one(case: Case) -> bool:
    witness, unknown = _witness(case), case.network.unknown
    base = [(1,) if v in unknown else own for v, own in enumerate(witness.base)]
    return replace(witness, base=base).shatters()


def _is_landmark(case: Case, vertex: int, contested: list[int]) -> bool:
    found = landmarks(case.network, case.configurations)
    return all(vertex in found[configuration] for configuration in contested)


def _has_top_score(case: Case, vertex: int, contested: list[int]) -> bool:
    top = max((scores(case.network, c, vertex) for c in case.configurations), default=None)
    return all(scores(case.network, c, vertex) == top for c in contested)


def _orders(network: Network) -> Iterator[Case]:
    return (Case(network, order=order) for order in discovery_orders(network))


def _draw_order(network: Network, random: Random) -> Case:
    preference = random.sample(network.unknown, network.sigma)
    return Case(network, order=tuple(depth_first_set(network, preference)))


Stacks = Callable[[Case], dict[int, int]]


def _stacks(case: Case) -> dict[int, int]:
    return depth_first_set(case.network, case.order)


def _never_popped(case: Case) -> dict[int, int]:
    return {v: sum(1 << u for u in case.order[: j + 1]) for j, v in enumerate(case.order)}


def _vertex_alone(case: Case) -> dict[int, int]:
    return {v: 1 << v for v in case.order}


def _attains_sigma(case: Case, stacks: Stacks = _stacks) -> bool:
    network, recorded = case.network, stacks(case)
    found = landmarks(network, recorded.values())
    if tuple(recorded) != case.order or len(found) != network.sigma:
        return False
    if not all(v in found[stack] for v, stack in recorded.items()):
        return False
    # What the oracle cannot reach, or reaches only slowly, follows from Lemma 4.4.
    return (network.n > MAX_VERTICES or hypotheses(case).shatters(list(found))) and (
        network.n >= MAX_VERTICES or dimension(case) == network.sigma
    )


def _scores_differ(case: Case, stacks: Stacks = _stacks, later: bool = False) -> bool:
    """A vertex scores less at an earlier or a later discovery; more if it is on the stack then."""
    recorded = list(stacks(case).items())
    for place, (v, own) in enumerate(recorded):
        (closed,) = case.network.masks[v]
        for _, other in recorded[place + 1 :] if later else recorded[:place]:
            rise = (other & closed).bit_count() - (own & closed).bit_count()
            if rise == 0 or (rise > 0) != other >> v & 1:
                return False
    return True


_SETS = CaseKind(_sets_past_sigma, "or", order=SET_ORDER)
_TRIPLES = CaseKind(partial(small_sets, most=3), "or", order=SET_ORDER, limits="sets of up to 3")
_CONTEST_SCOPES = Scopes(
    scope=_TRIPLES.scope(UpTo(3, 1)), full_scope=_TRIPLES.scope(UpTo(3, 1), UpTo(4, 1, 3))
)
_KNOWN = CaseKind(_sets_with_known_thresholds, "or", order=SET_ORDER, draw=_draw_canonical)
_PAIRS = CaseKind(partial(small_sets, most=2), order=SET_ORDER, limits="sets of up to 2")
_ORDERS = CaseKind(_orders, "or", order=f"{ORDER}, then every discovery order", draw=_draw_order)
_QUICK_ORDERS = _ORDERS.scope(UpTo(5, 1), sampled=Sampled(200, 20, 1))
_MANY_ORDERS = Sampled(2000, 40, 1)
_STEP_SCOPES = Scopes(
    scope=_QUICK_ORDERS, full_scope=_ORDERS.scope(UpTo(6, 1), sampled=_MANY_ORDERS)
)

CLAIMS = (
    claim(
        "lemma-4.4",
        "On a single layer, a set of configurations is shattered exactly when it is canonical: "
        "its members can be given different landmark vertices.",
        place="Lemma 4.4",
        scope=_SETS.scope(UpTo(3, 1), UpTo(4, 1, 1)),
        full_scope=_SETS.scope(UpTo(4, 1)),
        conclusion=lambda case: shattered(case) == _canonical(case),
        mutants=[
            Mutant(
                "members may share a landmark",
                lambda case: shattered(case) == _each_has_a_landmark(case),
            ),
            Mutant(
                "every set of at most σ is shattered",
                lambda case: shattered(case) == (len(case.configurations) <= case.network.sigma),
            ),
        ],
    ),
    claim(
        "lemma-4.4-witness",
        "The successors Cᴬ and Cᴮ and the thresholds in the proof of Lemma 4.4 shatter every "
        "canonical set.",
        place="proof of Lemma 4.4",
        scope=_KNOWN.scope(UpTo(3, 1), sampled=Sampled(100, 10, 1)),
        full_scope=_KNOWN.scope(UpTo(4, 1), sampled=Sampled(1000, 14, 1)),
        premise=_canonical,
        conclusion=lambda case: _witness(case).shatters(),
        mutants=[Mutant("unused vertices get the threshold 1", _idle_vertices_at_one)],
    ),
    claim(
        "claim-6.4.1",
        "However a set is shattered, only unknown vertices are contested.",
        place="Claim 6.4.1",
        scope=_PAIRS.scope(UpTo(2, 2), UpTo(3, 1)),
        full_scope=_PAIRS.scope(UpTo(3, 2), UpTo(4, 1, 2)),
        premise=shattered,
        conclusion=in_every_shattering(lambda case, v, won: v in case.network.unknown or not won),
        mutants=[
            Mutant(
                "every unknown vertex is contested",
                in_every_shattering(
                    lambda case, v, won: (
                        not case.configurations or (v in case.network.unknown) == bool(won)
                    )
                ),
            )
        ],
    ),
    claim(
        "claim-6.4.2",
        "On a single layer, however a set is shattered, no vertex is contested for two members.",
        place="Claim 6.4.2",
        **_CONTEST_SCOPES,
        premise=shattered,
        conclusion=contested_once,
        mutants=[
            Mutant(
                "no member has two contested vertices",
                lambda case: all(
                    mask.bit_count() == 1
                    for contested in hypotheses(case).contests(case.configurations)
                    for mask in contested
                ),
            )
        ],
    ),
    claim(
        "claim-6.4.3",
        "On a single layer, however a set is shattered, a vertex that is contested for a member "
        "is a landmark of it.",
        place="Claim 6.4.3",
        **_CONTEST_SCOPES,
        premise=shattered,
        conclusion=in_every_shattering(_is_landmark),
        mutants=[Mutant("the member has the top score there", in_every_shattering(_has_top_score))],
    ),
    claim(
        "theorem-4.5",
        "On a single layer, the stacks at the σ discoveries of any depth-first search of V′ form "
        "a canonical, and so shattered, set. Hence Ndim = σ. The search tests at most 3σ² pairs "
        "for adjacency.",
        place="Theorem 4.5",
        role="theorem",
        scope=_QUICK_ORDERS,
        full_scope=_ORDERS.scope(UpTo(7, 1), sampled=_MANY_ORDERS),
        assumes=["lemma-4.4"],
        conclusion=_attains_sigma,
        mutants=[
            Mutant(
                "finished vertices stay on the stack", partial(_attains_sigma, stacks=_never_popped)
            ),
            Mutant(
                "only the new vertex is in state 1", partial(_attains_sigma, stacks=_vertex_alone)
            ),
        ],
    ),
    claim(
        "claim-6.4.4",
        "In the search of Theorem 4.5, a vertex scores less in each configuration recorded before "
        "its own than in its own.",
        place="Claim 6.4.4",
        **_STEP_SCOPES,
        conclusion=_scores_differ,
        mutants=[
            Mutant(
                "only the new vertex is in state 1", partial(_scores_differ, stacks=_vertex_alone)
            )
        ],
    ),
    claim(
        "claim-6.4.5",
        "In each configuration that the search of Theorem 4.5 records after its own, a vertex "
        "scores more than in its own while it is on the stack, and less afterwards.",
        place="Claim 6.4.5",
        **_STEP_SCOPES,
        conclusion=partial(_scores_differ, later=True),
        mutants=[
            Mutant(
                "finished vertices stay on the stack",
                lambda c: _scores_differ(c, _never_popped, later=True),
            )
        ],
    ),
)
