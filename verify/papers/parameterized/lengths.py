"""Theorems 3.17 and 3.19: both bridges overlook how long a hypothesis is."""

import math
from collections.abc import Iterator
from itertools import combinations, product
from typing import Any, NamedTuple

from verify.claims.framework import Claim, Passage, Refutation, Scope, Table, Unchecked, ours, parts
from verify.multilayer.configurations import format_bits
from verify.papers.parameterized import pictures
from verify.papers.parameterized.explanations import as_set
from verify.papers.parameterized.scopes import graphs
from verify.trusted.hypotheses import Graph, GraphInstance, label_of, members

Literal = tuple[int, bool]  # a variable, and the value that satisfies it


class Disjunctive(NamedTuple):
    """Is a disjunction of at most f literals consistent with these samples?"""

    n: int
    f: int
    samples: tuple[tuple[int, bool], ...]

    def to_json(self) -> dict[str, Any]:
        samples = [[format_bits(x, self.n), int(label)] for x, label in self.samples]
        return {"problem": "disjunction", "n": self.n, "f": self.f, "samples": samples}

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Disjunctive":
        samples = tuple((int(x[::-1], 2), bool(label)) for x, label in fields["samples"])
        return cls(fields["n"], fields["f"], samples)


def _accepts(clause: tuple[Literal, ...], x: int) -> bool:
    return any(x >> v & 1 == value for v, value in clause)


def _eliminated(case: Disjunctive) -> tuple[Literal, ...]:
    """The least that the elimination learner keeps: what is left once it has seen every sample."""
    negatives = [x for x, label in case.samples if not label]
    literals = product(range(case.n), (True, False))
    return tuple(one for one in literals if not any(_accepts((one,), x) for x in negatives))


def _short_solutions(case: Disjunctive) -> list[tuple[Literal, ...]]:
    clauses = (c for size in range(case.f + 1) for c in combinations(_eliminated(case), size))
    return [c for c in clauses if all(_accepts(c, x) == label for x, label in case.samples)]


def _two_positives(n: int) -> Iterator[Disjunctive]:
    for x, y in combinations(range(1 << n), 2):
        if x & y not in (x, y):
            yield Disjunctive(n, 1, ((x, True), (y, True), (0, False)))


def _written(clause: tuple[Literal, ...]) -> str:
    return " or ".join(f"{'' if value else '¬'}x{v + 1}" for v, value in clause)


def _explain_elimination(case: Disjunctive) -> Iterator[Passage]:
    short, long = _short_solutions(case)[0], _eliminated(case)
    yield (
        "The elimination algorithm is an efficient PAC learner of disjunctions: it returns every "
        f"literal that no negative example satisfies. Let the length be at most f = {case.f}, "
        f"counted in literals. Then “{_written(short)}” is a solution. But whichever samples the "
        f"learner draws, it keeps all of “{_written(long)}”, so the proof's algorithm never "
        "succeeds."
    )
    yield Table(
        "The samples, with variable 1 leftmost, and the value of each disjunction",
        ["sample", "label", _written(short), _written(long)],
        [
            [format_bits(x, case.n), int(label), int(_accepts(short, x)), int(_accepts(long, x))]
            for x, label in case.samples
        ],
    )


class Masks(NamedTuple):
    """The feedback vertex sets of at most k of n vertices, each written as n bits."""

    n: int
    k: int

    @property
    def sets(self) -> list[frozenset[int]]:
        return [frozenset(members(m)) for m in range(1 << self.n) if m.bit_count() <= self.k]

    def labels(self, graph: Graph) -> list[bool]:
        instance = GraphInstance("fvs", self.n, self.k, ())
        return [label_of(instance, one, graph) for one in self.sets]

    def to_json(self) -> dict[str, Any]:
        return {"problem": "fvs-masks", **self._asdict()}


def _contested(case: Masks) -> Iterator[Graph]:
    return (graph for graph in graphs(case.n) if len(set(case.labels(graph))) > 1)


def _solver_can_learn(case: Masks) -> bool:
    """A solver that never finds anything leaves a fixed output, which must suit every target."""
    return 1 << case.n <= len(case.sets) or not any(_contested(case))


def _explain_masks(case: Masks) -> Iterator[Passage]:
    graph, count = next(_contested(case)), len(case.sets)
    yield (
        f"Write a feedback vertex set on N = {case.n} vertices as a mask of {case.n} bits, and let "
        f"k = {case.k}. Then |H| = {count}, and log₂|H| = {math.log2(count):.3g} is below the "
        "length of every mask. So a solver that always answers “none” is right, and the learner's "
        "output cannot depend on its examples. Put all weight on the graph in the picture: "
        "whatever the output says of it, some target says the opposite, and the error is 1."
    )
    yield Table(
        "The hypotheses",
        ["set", "mask", "its label for the graph"],
        [
            [as_set(one), format_bits(sum(1 << v for v in one), case.n), int(label)]
            for one, label in zip(case.sets, case.labels(graph), strict=True)
        ],
    )


THEOREM_3_17: tuple[Claim[Any], ...] = (
    Claim(
        "theorem-3.17",
        "If a problem is in FPT-PAC (XP-PAC), and f and the sampler keep to such bounds, then "
        "f-Consistency is in FPT (XP). The reason given: a PAC learner, run on the samples, "
        "probably returns a consistent hypothesis of length at most f if there is one.",
        place="Theorem 3.17",
        role="theorem",
        scope=Scope(
            "disjunctions with f = 1 on two positive samples, neither below the other, and a "
            "negative zero vector; n ≤ 3; the elimination learner",
            parts("n = {}", _two_positives, (2, 3)),
            "by variables",
        ),
        premise=_short_solutions,
        conclusion=lambda case: len(_eliminated(case)) <= case.f,
        refutation=Refutation(
            "result",
            "theorem-3.17-repaired",
            affects=["theorem-5.1", "theorem-6.4"],
            condition="unless P = NP",
            note="A PAC learner need not return a short hypothesis. So the algorithm in the proof "
            "of Lemma 3.16 fails outright, and that is what Coq refutes. No other proof can save "
            "the theorem: disjunctions are efficiently learnable, while finding a short "
            "consistent one is Hitting Set (theorem-3.17-consequence). The theorem thus gives "
            "P = NP, or RP = NP if its algorithm may be randomised. The fault about length does "
            "not arise if f bounds every hypothesis, as in Section 6 of the paper.",
            picture=pictures.samples,
        ),
        explain=_explain_elimination,
        decode=Disjunctive.from_json,
    ),
    Claim(
        "theorem-3.17-consequence",
        "Disjunctions are PAC-learnable in polynomial time. Yet a family on n elements has a "
        "hitting set of size at most k exactly when, after padding, a disjunction of at most n "
        "literals on 2n variables is consistent with it.",
        **ours("against Theorem 3.17"),
        unchecked=Unchecked(),
    ),
    Claim(
        "theorem-3.17-repaired",
        "Let the learner's outputs have length at most f, and let hypotheses be checked against "
        "the samples in bounded time. Draw uniformly, and try each parameter up to k. This decides "
        "f-Consistency by a randomised algorithm with one-sided error, in time polynomial in the "
        "learner's and the check's.",
        place="Theorem 3.17",
        unchecked=Unchecked(),
    ),
)

THEOREM_3_19: tuple[Claim[Any], ...] = (
    Claim(
        "theorem-3.19",
        "If log|H|-Consistency is in FPT (XP), and log|H| keeps to such a bound, then the learning "
        "problem is in FPT-PAC-time (XP-PAC-time). The reason given: a solver that seeks "
        "representations of at most log|H| bits is a PAC learner.",
        place="Theorem 3.19",
        role="theorem",
        scope=Scope(
            "feedback vertex sets as masks, 1 ≤ k ≤ N ≤ 4",
            parts("N = {}", lambda n: [Masks(n, k + 1) for k in range(n)], range(1, 5)),
            "by vertices, then k",
        ),
        conclusion=_solver_can_learn,
        refutation=Refutation(
            "result",
            "theorem-3.19-repaired",
            affects=["lemma-5.2", "theorem-5.6", "theorem-6.2", "observation-6.5"],
            condition="unless W[2] is in randomised FPT",
            note="The target need not have so short a representation. So the learner in the proof "
            "of Lemma 3.18 fails outright, and that is what Coq refutes. No other proof can save "
            "the theorem: for feedback vertex sets as masks its premise holds, even with any "
            "constant multiple of log|H| (theorem-3.19-consequence), and its conclusion "
            "contradicts Theorem 6.4. The paper's own uses take log|H| for a bound on the length "
            "of every hypothesis, and with that premise the learner is right. It also draws more "
            "than log|H| examples, which the “time” classes allow only if that is polynomial.",
            picture=pictures.triangle,
        ),
        explain=_explain_masks,
        decode=lambda fields: Masks(fields["n"], fields["k"]),
    ),
    Claim(
        "theorem-3.19-consequence",
        "Let H be the sets of at most k of N vertices, and c any constant. If a mask of N bits is "
        "as short as c(log₂|H| + 1), then N ≤ (2c(k + 1))², and trying every feedback vertex set "
        "takes FPT time.",
        **ours("against Theorem 3.19"),
        unchecked=Unchecked(),
    ),
    Claim(
        "theorem-3.19-repaired",
        "Let the solver find a consistent hypothesis whenever H has one, of whatever length, and "
        "let H have at most 2ᵇ concepts. Then it learns from (b + 1/δ)/ε examples, in its own time "
        "plus a polynomial. The “time” classes follow if b is polynomial.",
        place="Theorem 3.19",
        unchecked=Unchecked(),
    ),
)
