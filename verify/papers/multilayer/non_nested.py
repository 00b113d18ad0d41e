"""Lemma 4.9: vertex-layer pairs with pairwise non-nested neighbourhoods give a shattered set."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import combinations, permutations, product
from random import Random

from verify.claims.framework import Mutant, Passage, Refutation, Scopes, always
from verify.dimension.constructions import Construction, pnn_witness
from verify.dimension.pnn import greedy_pnn_set, largest_pnn_set
from verify.multilayer.dynamics import scores
from verify.multilayer.network import Network
from verify.papers.multilayer.bounds import explain_flaw, lowered
from verify.papers.multilayer.cases import Case, claim, introduce
from verify.papers.multilayer.literal import dimension, hypotheses
from verify.papers.multilayer.scopes import (
    ORDER,
    CaseKind,
    Masters,
    Sampled,
    UpTo,
    known_tables,
    random_table,
)
from verify.trusted.definition import MAX_VERTICES


def pair_sets(network: Network) -> Iterator[Case]:
    pairs = list(product(network.unknown, range(network.k)))
    for size in range(1, len(pairs) + 1):
        yield from (Case(network, pairs=chosen) for chosen in combinations(pairs, size))


def non_nested(case: Case) -> bool:
    closed = [case.network.masks[v][i] for v, i in case.pairs]
    return all(first & ~second for first, second in permutations(closed, 2))


def pair_kind(allowed: Callable[[Case], bool], masters: Masters = "mixed") -> CaseKind:
    """Every set Q. A sampled one is grown at random for as long as it is `allowed`."""

    def draw(network: Network, random: Random) -> Case:
        case = Case(network, random_table(network, random))
        pairs = list(product(network.unknown, range(network.k)))
        for pair in random.sample(pairs, len(pairs)):
            if allowed(larger := case._replace(pairs=(*case.pairs, pair))):
                case = larger
        return case

    return CaseKind(pair_sets, masters, order=f"{ORDER}, then the size of Q", draw=draw)


def witness(case: Case, as_printed: bool = False) -> Construction:
    return pnn_witness(case.network, case.pairs, case.thresholds, as_printed=as_printed)


def gives_a_shattered_set(case: Case) -> bool:
    """By the oracle where it reaches, and past that by replaying the witness."""
    if case.network.n > MAX_VERTICES:
        return witness(case).shatters()
    members = set(witness(case).configurations)
    return len(members) == len(case.pairs) and hypotheses(case).shatters(list(members))


def _with_known_thresholds(network: Network) -> Iterator[Case]:
    for case in filter(non_nested, pair_sets(network)):
        yield from (case._replace(thresholds=known) for known in known_tables(network))


def _explain_witness(case: Case) -> Iterator[Passage]:
    listed = ", ".join(f"(vertex {v}, layer {case.network.layer_name(i)})" for v, i in case.pairs)
    yield introduce(case.network)
    yield f"Take Q = {{{listed}}}. The proof sends each configuration to the zero vector as Cᴮ."
    yield from explain_flaw(witness(case, as_printed=True))


def _gaps(case: Case) -> list[list[int]]:
    """[a][b]: how far the a-th pair's configuration is from filling the b-th neighbourhood."""
    network = case.network

    def gap(configuration: int, v: int, i: int) -> int:
        ones = scores(network, configuration, v)[i]
        return len(network.neighbourhoods[v][i]) - ones if network.masters[v] == "or" else ones

    return [[gap(c, v, i) for v, i in case.pairs] for c in witness(case).configurations]


def _others_fall_short(by: int) -> Callable[[Case], bool]:
    return lambda case: all(
        gap >= by for a, row in enumerate(_gaps(case)) for b, gap in enumerate(row) if a != b
    )


def _own_gap_is(value: int) -> Callable[[Case], bool]:
    return lambda case: all(row[a] == value for a, row in enumerate(_gaps(case)))


def _colouring_bounds(case: Case) -> bool:
    greedy, largest = greedy_pnn_set(case.network), largest_pnn_set(case.network)
    most = max(len(other.pairs) for other in filter(non_nested, pair_sets(case.network)))
    valid = all(non_nested(case._replace(pairs=tuple(pairs))) for pairs in (greedy, largest))
    return valid and 0 < len(greedy) <= len(largest) == most <= dimension(case)


_PAIRS = pair_kind(non_nested, "uniform")
_NETWORKS = CaseKind(masters="uniform")
_SCOPES = Scopes(
    scope=_PAIRS.scope(UpTo(3, 2), sampled=Sampled(100, 9, 3)),
    full_scope=_PAIRS.scope(UpTo(3, 3), UpTo(4, 2, masters="or"), sampled=Sampled(1000, 12, 4)),
)
_WITNESSES = replace(
    _PAIRS, expand=_with_known_thresholds, order=f"{_PAIRS.order}, then known thresholds"
)

CLAIMS = (
    claim(
        "lemma-4.9",
        "Under OR, or under AND, a set Q of pairs of an unknown vertex and a layer, whose closed "
        "neighbourhoods are pairwise non-nested, gives a shattered set of size |Q|.",
        place="Lemma 4.9, under one master",
        omits="a mix of OR and AND, which the paper does not discuss and where it fails "
        "(lemma-4.9-mixed)",
        **_SCOPES,
        premise=non_nested,
        conclusion=gives_a_shattered_set,
        mutants=[
            Mutant(
                "the neighbourhoods need only differ",
                premise=lambda case: len(set(witness(case).configurations)) == len(case.pairs),
            )
        ],
    ),
    claim(
        "observation-6.5",
        "The configuration of a pair of Q scores deg + 1 at that pair; under AND, 0.",
        place="Observation 6.5",
        **_SCOPES,
        premise=non_nested,
        conclusion=_own_gap_is(0),
        mutants=[Mutant("it scores deg", _own_gap_is(1))],
    ),
    claim(
        "observation-6.6",
        "The configuration of a pair of Q scores less than deg + 1 at each other pair of Q; under "
        "AND, more than 0.",
        place="Observation 6.6",
        **_SCOPES,
        premise=non_nested,
        conclusion=_others_fall_short(1),
        mutants=[
            Mutant("it scores less than deg", _others_fall_short(2)),
            Mutant("neighbourhoods may be nested", premise=always),
        ],
    ),
    claim(
        "lemma-4.9-witness",
        "The configuration of a pair (v, i) of Q can be sent, as one chooses, to the zero vector "
        "or to the vector with a single 1 at v.",
        place="proof of Lemma 4.9",
        scope=replace(_WITNESSES, masters="or", least_k=2).scope(UpTo(3, 2)),
        conclusion=lambda case: witness(case, as_printed=True).shatters(),
        explain=_explain_witness,
        refutation=Refutation(
            "step",
            "lemma-4.9-witness-repaired",
            affects=["lemma-4.9", "colouring-bound", "theorem-4.11"],
            note="A known vertex can fire whatever the hypothesis is. With V′ = V these successors "
            "are right as printed, and the repair gives the lemma in general.",
        ),
    ),
    claim(
        "lemma-4.9-witness-repaired",
        "The proof's successors serve once each known vertex takes its true next state in them and "
        "each pair outside Q has the threshold deg + 2. Dually under AND.",
        place="proof of Lemma 4.9, repaired",
        scope=_WITNESSES.scope(UpTo(3, 2), sampled=Sampled(100, 9, 3)),
        full_scope=_WITNESSES.scope(UpTo(3, 3), sampled=Sampled(1000, 12, 4)),
        conclusion=lambda case: witness(case).shatters(),
        mutants=[
            Mutant("pairs outside Q get deg + 1", lambda case: lowered(witness(case)).shatters())
        ],
    ),
    claim(
        "colouring-bound",
        "Join two pairs when their neighbourhoods are nested, and colour greedily. The largest "
        "colour class is pairwise non-nested, and its size is at most that of the largest such "
        "set. Under OR, or under AND, that is at most Ndim.",
        place="Section 6.4",
        scope=_NETWORKS.scope(UpTo(3, 2)),
        full_scope=_NETWORKS.scope(UpTo(3, 3), UpTo(4, 2, 1, "or")),
        conclusion=_colouring_bounds,
        mutants=[
            Mutant(
                "the bound is exact",
                lambda case: len(largest_pnn_set(case.network)) == dimension(case),
            )
        ],
    ),
)
