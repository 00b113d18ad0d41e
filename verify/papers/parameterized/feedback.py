"""Section 6, from Lemma 6.3: feedback vertex sets are hard, but in XP."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations
from typing import Any

from verify.claims.framework import (
    Claim,
    Mutant,
    Passage,
    Refutation,
    Scope,
    Table,
    Unchecked,
    parts,
)
from verify.consistency.independent import solve_independent
from verify.consistency.reductions import hitting_set_to_fvs
from verify.consistency.search_tree import solve_by_branching
from verify.papers.parameterized import brute_force, pictures
from verify.papers.parameterized.brute_force import consistent_sets, hitting_sets, minimal
from verify.papers.parameterized.explanations import ONLY_RANDOMISED, as_edges, as_set
from verify.papers.parameterized.graphs import graph_scopes, is_right, positive_part
from verify.papers.parameterized.scopes import HITTING_SETS, HittingSet, consistency_claim
from verify.trusted.hypotheses import GraphInstance, fits


def _without_singletons(count: int) -> Iterator[HittingSet]:
    """A reader may take a set of one element for a loop, so the counterexample does without."""
    sets = [frozenset(one) for size in (2, 3, 4) for one in combinations(range(4), size)]
    return (HittingSet(4, family, 1) for family in combinations(sets, count))


def _same_answer(case: HittingSet) -> bool:
    instance = hitting_set_to_fvs(*case, as_printed=True).instance
    return bool(hitting_sets(*case)) == bool(consistent_sets(instance))


def _explain_short_cycle(case: HittingSet) -> Iterator[Passage]:
    instance = hitting_set_to_fvs(*case, as_printed=True).instance
    drawn = [hitting_set_to_fvs(case.n, [one], case.k, as_printed=True) for one in case.family]
    yield Table(
        "The sets, and the positive sample that each becomes",
        ["set", "edges", "cycles"],
        [
            [as_set(one), as_edges(graph), len(brute_force.cycles(graph))]
            for one, reduction in zip(case.family, drawn, strict=True)
            for graph, _ in reduction.instance.samples
        ],
    )
    yield (
        "A simple graph has no cycle on fewer than three vertices, so "
        f"{as_set(consistent_sets(instance)[0])} is a feedback vertex set of every sample. But no "
        f"set of size at most k = {case.k} meets every set of the family."
    )


def _padded_reduction_is_right(case: HittingSet, extra: int = 0, keep: bool = False) -> bool:
    instance, forward, backward = hitting_set_to_fvs(*case)
    instance = instance._replace(k=instance.k + extra)
    solutions, images = hitting_sets(*case), list(brute_force.cycle_breakers(instance))
    return (
        instance.k - extra == case.k
        and len(instance.samples) <= max(len(case.family), case.k + 1)
        and instance.n <= case.n + 2 * len(case.family) + 3 * (case.k + 1)
        and all(label for _, label in instance.samples)
        and bool(images) == bool(solutions)
        and all(fits(instance, forward(chosen)) for chosen in minimal(solutions))
        and all((image if keep else backward(image)) in solutions for image in images)
    )


def _xp_is_right(instance: GraphInstance, asked: GraphInstance | None = None) -> bool:
    solve = solve_independent if instance.problem == "independent-set" else solve_by_branching
    return is_right(solve(asked or instance), consistent_sets(instance))


_xp_claim = partial(
    consistency_claim,
    conclusion=_xp_is_right,
    mutants=[
        Mutant("k + 1 vertices", lambda i: _xp_is_right(i, i._replace(k=i.k + 1))),
        Mutant("negative samples are ignored", lambda i: _xp_is_right(i, positive_part(i))),
    ],
)

CLAIMS: tuple[Claim[Any], ...] = (
    Claim(
        "lemma-6.3",
        "Let k ≥ 1 and let no set be empty. With a cycle on each set as a positive sample, a "
        "feedback vertex set of size at most k is consistent exactly when the family has a hitting "
        "set of size at most k.",
        place="the reduction in Lemma 6.3",
        omits="the W[2]-hardness itself, which the repaired reduction gives",
        scope=Scope(
            "one or two sets of at least two of four elements; k = 1",
            parts("{} sets", _without_singletons, (1, 2)),
            "by sets, then their sizes",
        ),
        # The empty set and k = 0 refute it too, but a reader may fairly take both as excluded.
        premise=lambda case: case.k > 0 and all(case.family),
        conclusion=_same_answer,
        refutation=Refutation(
            "step",
            "lemma-6.3-repaired",
            affects=["theorem-6.4"],
            note="Only sets of fewer than three elements go wrong, and padding them keeps the "
            "W[2]-hardness. Samples are adjacency matrices, so a pair cannot be a double edge.",
            picture=pictures.short_cycles,
        ),
        explain=_explain_short_cycle,
        decode=HittingSet.from_json,
    ),
    Claim(
        "lemma-6.3-repaired",
        "The reduction is right once small sets are padded with fresh vertices, and a family with "
        "∅ becomes k + 1 singletons. It keeps k, takes polynomial time, gives at most "
        "max(m, k + 1) positive samples on at most n + 2m + 3(k + 1) vertices for m sets, and maps "
        "solutions both ways.",
        place="the reduction in Lemma 6.3",
        **HITTING_SETS,
        conclusion=_padded_reduction_is_right,
        mutants=[
            Mutant("k + 1 vertices may go", partial(_padded_reduction_is_right, extra=1)),
            Mutant(
                "fresh vertices map to themselves", partial(_padded_reduction_is_right, keep=True)
            ),
        ],
    ),
    Claim(
        "theorem-6.4",
        "A PAC learner of feedback vertex sets yields a randomised algorithm for Hitting Set, with "
        "one-sided error and in time polynomial in the learner's. So the problem is not in FPT-PAC "
        "unless W[2] has randomised FPT algorithms.",
        place="Theorem 6.4, for randomised algorithms",
        role="theorem",
        omits=ONLY_RANDOMISED,
        unchecked=Unchecked(),
    ),
    _xp_claim(
        "observation-6.5",
        "Trying the sets of at most k vertices finds a consistent feedback vertex set if there is "
        "one. Learning it is in XP-PAC-time: O((k log N + 1/δ)/ε) examples, and (N + 1)ᵏ times a "
        "polynomial number of steps.",
        place="Observation 6.5",
        **graph_scopes([("fvs", ())], "feedback vertex sets"),
    ),
    _xp_claim(
        "observation-6.5-others",
        "Observation 6.5 holds too for dominating sets of at most k vertices, and for independent "
        "sets of exactly k.",
        place="the remark after Observation 6.5",
        **graph_scopes([("dominating-set", ()), ("independent-set", ())], "both problems"),
    ),
)
