"""Turns any engine's answer into a certificate that `recheck` validates."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from verify.dimension.counting import Fact
from verify.dimension.faces import EXACT_SEARCH_VERTICES
from verify.dimension.large.evidence import Cover, cover_by_capacities
from verify.dimension.result import FACE_RULE, Dimension
from verify.dimension.shattering import Shattering, listed
from verify.dimension.witness import realise, stored_configuration
from verify.errors import EngineFault, Undecided
from verify.multilayer.configurations import parse_bits
from verify.multilayer.network import Network
from verify.runtime.budget import Budget
from verify.trusted.instance import parse_instance
from verify.trusted.options import TooMany
from verify.trusted.recheck import envelope
from verify.trusted.shattering import ENCODING, all_shares, dealing_clauses

_LEAST_SECONDS = 1.0  # for capacities, without which the certificate says little
_MANY_TWINS = 5  # beyond the first of each class
_MANY_SLOTS = 24  # with fewer, a DRAT proof is quick too, and other tools can check it
_SHARE = 0.6  # of the time left, for each way to a proof


def certificate(result: Dimension | Shattering, budget: Budget | None = None) -> dict[str, Any]:
    """The certificate of an answer of `ndim` or `shatter`, as JSON data.

    If the budget runs out before a dimension's upper bound is proved, the certificate states the
    wider interval that is. For a set that is not shattered, Undecided is raised instead.
    """
    if isinstance(result, Dimension):
        return _dimension_certificate(result, budget or Budget())
    return _shatter_certificate(result, budget or Budget())


def proved_by_sat(result: Dimension, budget: Budget) -> Dimension | None:
    """The answer again with checked DRAT proofs, from the same rules where that is feasible."""
    from verify.dimension.sat import fits, ndim_by_sat

    network = result.network
    by_product = FACE_RULE not in result.rules and fits(network, "product")
    rule = "product" if by_product or network.has_majority else "face"
    if not fits(network, rule):
        return None
    proved = ndim_by_sat(network, budget, rule, prove=True, start=result.witness)
    if proved.interrupted:
        raise KeyboardInterrupt
    if proved.lower > result.upper:
        raise EngineFault(
            f"the {result.engine} engine gave Ndim ≤ {result.upper}, "
            f"but the SAT engine shattered {proved.lower} configurations"
        )
    return proved if proved.upper_evidence else None


def _by_twins(cover: Cover, vertices: list[int], size: int, budget: Budget) -> Fact | None:
    """Sorting many twins makes a proof far shorter than that of `proved_by_sat`."""
    from verify.dimension.large.twins import Sizes, sorted_window, twin_classes

    if len(vertices) - len(classes := twin_classes(cover, vertices)) < _MANY_TWINS:
        return None
    window = sorted_window(cover, classes)
    solver = Sizes(window.shape)
    if solver.is_possible(size, budget):
        raise EngineFault(f"the SAT solver shattered {size} configurations")
    return solver.fact(window, size)


def _by_tree(cover: Cover, vertices: list[int], size: int, budget: Budget) -> Fact | None:
    if cover.slot_count < _MANY_SLOTS:
        return None
    from verify.dimension.large.trees.complete import CompleteSearch
    from verify.dimension.large.trees.part import Part, suits_trees

    if not suits_trees(cover, vertices):
        return None
    search = CompleteSearch(Part(cover, vertices, budget), size)
    if search.run(budget) is not None:
        raise EngineFault(f"the tree search shattered {size} configurations")
    return search.fact()


def _lower(cover: Cover, most: int, budget: Budget) -> None:
    """Try for one fact that brings the cover's bound down to that of the exact search."""
    vertices = [v for v in cover.sides if cover.slots(v)]
    if cover.network.n > EXACT_SEARCH_VERTICES or not all(map(cover.is_settled, vertices)):
        return
    for refute in _by_twins, _by_tree:
        with suppress(Undecided, TooMany):
            if fact := refute(cover, vertices, most + 1, budget.at_most(budget.remaining * _SHARE)):
                cover.add(fact)
                return


def _with_evidence(result: Dimension, budget: Budget) -> Dimension:
    if result.upper_evidence:
        return result
    if result.network.has_majority:
        if proved := proved_by_sat(result, budget):
            return proved
        raise Undecided("the time limit ran out before an upper bound had a proof")
    seconds = max(budget.remaining / 2, _LEAST_SECONDS)
    cover = cover_by_capacities(result.network, Budget(seconds))
    if result.upper < cover.upper and FACE_RULE in result.rules and not budget.expired:
        _lower(cover, result.upper, budget)
    ceiling, evidence = cover.evidence()
    # The capacity argument uses the face rule, so it is second best for an answer that did not.
    if result.upper < ceiling or (result.ndim is not None and FACE_RULE not in result.rules):
        proved = proved_by_sat(result, budget)
        if proved and proved.upper <= ceiling:
            return proved
    return replace(result, upper=ceiling, upper_evidence=evidence)


def _dimension_certificate(result: Dimension, budget: Budget) -> dict[str, Any]:
    proved = _with_evidence(replace(result, cited_lower=0), budget)
    return envelope(
        "dimension",
        ndim=proved.ndim,
        lower=proved.lower,
        upper=proved.upper,
        instance=proved.network.to_json(),
        witness=realise(proved.network, proved.witness),
        upper_evidence=proved.upper_evidence,
    )


def shares_of(network: Network, configurations: tuple[str, ...]) -> list[list[int]]:
    members = listed(parse_bits(text, network.n) for text in configurations)
    return all_shares(parse_instance(network.to_json()), members)


def dealing_proof(clauses: list[list[int]], budget: Budget) -> bytes:
    from verify.solvers.sat import solve

    proof = solve(clauses, budget, prove=True).proof
    if proof is None:
        raise EngineFault("the SAT solver dealt out a set that was reported as not shattered")
    return proof


def _core_evidence(result: Shattering, budget: Budget) -> dict[str, Any]:
    from verify.dimension.dealing import SMALL_SET
    from verify.dimension.dealing_shortcuts import Cases
    from verify.dimension.sat import checked

    shares, count = shares_of(result.network, result.core), len(result.core)
    cases, seconds = Cases(shares, (1 << count) - 1), 1.0
    # Either method can be hopeless where the other is quick, so they take turns.
    while count <= SMALL_SET or not (cases.settle(seconds, budget) and cases.refuted):
        clauses = dealing_clauses(shares, count)
        try:
            proof = dealing_proof(clauses, budget.at_most(seconds))
        except Undecided:
            if budget.expired:
                raise
            seconds *= 2
        else:
            return {"argument": "drat", "encoding": ENCODING, "proof": checked(clauses, proof)}
    if len(cases.steps) == 1:
        return {"argument": "weights", **cases.steps[0]}
    return {"argument": "cases", "steps": cases.steps}


def _shatter_certificate(result: Shattering, budget: Budget) -> dict[str, Any]:
    network = result.network

    def stored(texts: tuple[str, ...]) -> list[dict[str, list[int]]]:
        members = listed(parse_bits(text, network.n) for text in texts)
        return [stored_configuration(active, network.n) for _, active in members]

    claim = envelope(
        "shatter",
        shattered=result.shattered,
        instance=network.to_json(),
        configurations=stored(result.configurations),
    )
    if result.shattered:
        return claim | {"witness": realise(network, result.members)}
    return claim | {"core": stored(result.core), "evidence": _core_evidence(result, budget)}
