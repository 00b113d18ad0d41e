"""Section 4.2: σ ≤ Ndim ≤ kσ on several layers."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from random import Random
from typing import Any

from verify.claims.framework import (
    Mutant,
    Part,
    Passage,
    Refutation,
    Scope,
    Scopes,
    Table,
    Unchecked,
    always,
)
from verify.dimension.canonical import is_canonical
from verify.dimension.constructions import Construction, layer_witness, single_layer
from verify.multilayer.dynamics import scores
from verify.multilayer.network import Network
from verify.papers.multilayer.cases import Case, bits, claim, introduce, score_table
from verify.papers.multilayer.literal import (
    contested_once,
    dimension,
    in_every_shattering,
    shattered,
)
from verify.papers.multilayer.rows import CensusKind, Flags, Rows, census_claim
from verify.papers.multilayer.scopes import (
    CaseKind,
    Sampled,
    UpTo,
    configuration_sets,
    known_tables,
    random_table,
)
from verify.papers.multilayer.single_layer import SET_ORDER, random_canonical_set, small_sets


def _wins_a_layer(case: Case, v: int, contested: list[int], under_and: Any = min) -> bool:
    pick = max if case.network.masters[v] == "or" else under_and
    layers = zip(*(scores(case.network, c, v) for c in contested), strict=True)
    winners = {layer.index(pick(layer)) for layer in layers if layer.count(pick(layer)) == 1}
    return len(winners) == len(contested)


def _with_the_claw(scope: Scope[Case]) -> Scope[Case]:
    """Among two members, a strict maximum implies a strict minimum. Three need four vertices."""
    claw = Network.from_json({"n": 4, "layers": [[[0, u]] for u in (1, 2, 3)], "unknown": [0]})
    label = "the claw, one edge a layer (OR, AND)"
    both = [claw, claw.with_master("and")]
    part = Part(label, lambda: (case for network in both for case in _TRIPLES.expand(network)))
    return scope.including(part, f"{scope.description}; {label}")


def _sets_on_a_layer(network: Network) -> Iterator[Case]:
    for layer in range(network.k):
        for members in configuration_sets(network.n, network.sigma):
            yield Case(network, (), members, layer=layer)


def _with_known_thresholds(network: Network) -> Iterator[Case]:
    for case in _sets_on_a_layer(network):
        if _canonical_on_the_layer(case):
            yield from (case._replace(thresholds=known) for known in known_tables(network))


def _draw_layer(network: Network, random: Random) -> Case:
    layer = random.randrange(network.k)
    members = random_canonical_set(single_layer(network, layer), random)
    return Case(network, random_table(network, random), members, layer=layer)


def _thinned(case: Case) -> Network:
    assert case.layer is not None
    return single_layer(case.network, case.layer)


def _shattered_on_the_layer(case: Case) -> bool:
    return shattered(Case(_thinned(case), (), case.configurations))


def _canonical_on_the_layer(case: Case) -> bool:
    return is_canonical(_thinned(case), case.configurations)


def _lifted(case: Case, as_printed: bool = False) -> Construction:
    assert case.layer is not None
    members, known = case.configurations, case.thresholds
    return layer_witness(case.network, case.layer, members, known, as_printed=as_printed)


def lowered(witness: Construction) -> Construction:
    """A broken witness, whose silenced layers get deg + 1 where they need deg + 2."""
    unknown, closed = witness.network.unknown, witness.network.neighbourhoods
    base = [
        [min(t, len(members)) for t, members in zip(own, closed[v], strict=True)]
        if v in unknown
        else own
        for v, own in enumerate(witness.base)
    ]
    return replace(witness, base=base)


def explain_flaw(witness: Construction) -> Iterator[Passage]:
    network, flaw = witness.network, witness.flaw()
    assert flaw is not None
    yield Table(
        "The successors that the proof asks for",
        ["configuration", "Cᴬ", "Cᴮ"],
        [[bits(network, c) for c in (s.configuration, *s.successors)] for s in witness.switches],
    )
    yield score_table(network, [flaw.configuration], flaw.vertex)
    wanted = flaw.wanted >> flaw.vertex & 1
    role = "unknown" if flaw.vertex in network.unknown else "known"
    yield (
        f"The {role} vertex {flaw.vertex} has the thresholds {list(flaw.own)} and the master "
        f"{network.masters[flaw.vertex].upper()}. From {bits(network, flaw.configuration)} it goes "
        f"to state {1 - wanted}, but the successor {bits(network, flaw.wanted)} needs "
        f"state {wanted}."
    )


def _explain_lifted(case: Case) -> Iterator[Passage]:
    assert case.layer is not None
    yield introduce(case.network)
    yield (
        f"Layer {case.network.layer_name(case.layer)} alone shatters the set below. The proof "
        "reuses that layer's successors for the whole system."
    )
    yield from explain_flaw(_lifted(case, as_printed=True))


def at_least_sigma(rows: Rows) -> Flags:
    return rows.sigma <= rows.solved.ndim


def at_most_k_sigma(rows: Rows) -> Flags:
    # The search cannot exceed kσ by its very design, so the capacities give the verdict.
    return rows.solved.capacity <= rows.batch.k * rows.sigma


def within_bounds(rows: Rows) -> Flags:
    return at_least_sigma(rows) & at_most_k_sigma(rows)


TOO_HIGH = Mutant[Rows]("the lower bound is σ + 1", lambda rows: rows.sigma < rows.solved.ndim)
TOO_LOW = Mutant[Rows](
    "the upper bound is kσ − 1", lambda rows: rows.solved.capacity < rows.batch.k * rows.sigma
)
_NETWORKS = CaseKind()
ORACLE_SCOPES = Scopes(
    scope=_NETWORKS.scope(UpTo(2, 3), UpTo(3, 2)),
    full_scope=_NETWORKS.scope(UpTo(3, 3), UpTo(4, 2, 1, "or")),
)
_TRIPLES = CaseKind(partial(small_sets, most=3), order=SET_ORDER, limits="sets of up to 3")
_LAYER_SETS = CaseKind(_sets_on_a_layer, least_k=2, order=SET_ORDER)
_WITNESSES = CaseKind(
    _with_known_thresholds, least_k=2, order=f"{SET_ORDER}, then known thresholds", draw=_draw_layer
)
_CENSUS = CensusKind(least_k=2, draw=lambda network, _: Rows.of(network))

CLAIMS = (
    claim(
        "lemma-4.6",
        "No shattered set has more than kσ members, whatever the masters are.",
        place="Lemma 4.6",
        **ORACLE_SCOPES,
        conclusion=lambda case: dimension(case) <= case.network.k * case.network.sigma,
        mutants=[
            Mutant(
                "the bound is kσ − 1 for k ≥ 2",
                lambda case: dimension(case) < case.network.k * case.network.sigma,
                premise=lambda case: case.network.k >= 2,
            )
        ],
    ),
    claim(
        "claim-6.4.6",
        "However a set is shattered, each member for which v is contested has, among those "
        "members, the strictly highest score at v on some layer; under AND, the strictly lowest.",
        place="Claim 6.4.6",
        scope=_with_the_claw(_TRIPLES.scope(UpTo(2, 2), UpTo(3, 2, 1))),
        full_scope=_with_the_claw(_TRIPLES.scope(UpTo(2, 3), UpTo(3, 2, 2), UpTo(3, 3, 1))),
        premise=shattered,
        conclusion=in_every_shattering(_wins_a_layer),
        mutants=[
            Mutant("a vertex is contested for one member at most", contested_once),
            Mutant(
                "the highest score under AND too",
                in_every_shattering(partial(_wins_a_layer, under_and=max)),
            ),
        ],
    ),
    claim(
        "lemma-4.7",
        "A set that is shattered on one of the layers alone is shattered on all k together.",
        place="Lemma 4.7",
        scope=_LAYER_SETS.scope(UpTo(2, 3), UpTo(3, 2, 2, "or")),
        full_scope=_LAYER_SETS.scope(UpTo(3, 2), UpTo(3, 3, 2), UpTo(4, 2, 2, "or")),
        premise=_shattered_on_the_layer,
        conclusion=shattered,
        mutants=[
            Mutant("the converse", _shattered_on_the_layer, premise=shattered),
            Mutant("any σ configurations will do", premise=always),
        ],
    ),
    claim(
        "lemma-4.7-witness",
        "The single layer's successors Cᴬ and Cᴮ also serve for the whole system, once the unknown "
        "vertices have the threshold deg + 2 on the other layers.",
        place="proof of Lemma 4.7",
        scope=replace(_WITNESSES, masters="or").scope(UpTo(3, 2)),
        conclusion=lambda case: _lifted(case, as_printed=True).shatters(),
        explain=_explain_lifted,
        refutation=Refutation(
            "step",
            "lemma-4.7-witness-repaired",
            affects=["lemma-4.7", "theorem-4.8"],
            note="A known vertex can fire on another layer. With V′ = V the proof is right as "
            "printed, and the repair gives the lemma in general.",
        ),
    ),
    claim(
        "lemma-4.7-witness-repaired",
        "The single layer's successors serve for the whole system once each known vertex takes its "
        "true next state in them. An AND vertex takes the threshold 0 on the other layers.",
        place="proof of Lemma 4.7, repaired",
        scope=_WITNESSES.scope(UpTo(2, 2), sampled=Sampled(300, 8, 4)),
        full_scope=_WITNESSES.scope(UpTo(2, 3), UpTo(3, 2), sampled=Sampled(3000, 10, 5)),
        conclusion=lambda case: _lifted(case).shatters(),
        mutants=[
            Mutant("the other layers get deg + 1", lambda case: lowered(_lifted(case)).shatters())
        ],
    ),
    census_claim(
        "theorem-4.8",
        "With k ≥ 2 layers and any masters, σ ≤ Ndim ≤ kσ.",
        place="Theorem 4.8",
        role="theorem",
        scope=_CENSUS.scope(UpTo(4, 3), UpTo(5, 2, masters="uniform")),
        full_scope=_CENSUS.scope(
            UpTo(4, 3), UpTo(5, 2), UpTo(6, 2, masters="uniform"), sampled=Sampled(500, 7, 3)
        ),
        assumes=["product-rule"],
        conclusion=within_bounds,
        mutants=[TOO_HIGH, TOO_LOW],
    ),
    claim(
        "sample-complexity",
        "For ε, δ ≤ 1/8, every learner needs (σ + ln(1/δ))/(24ε) examples. For any ε and δ, "
        "(2kσ·ln(kσ/ε) + kσ² + ln(1/δ))/ε are enough.",
        place="the sample complexity after Theorem 4.8",
        omits="the lower bound at larger ε or δ; near 1, a guess needs no example",
        unchecked=Unchecked(["theorem-4.8"]),
    ),
)
