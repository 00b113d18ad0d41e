"""Section 6, up to Theorem 6.2: deletion sets for forbidden induced subgraphs."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product
from random import Random
from typing import Any

from verify.claims.framework import (
    Claim,
    Json,
    Mutant,
    Passage,
    Refutation,
    Scopes,
    Table,
    Unchecked,
    parts,
)
from verify.consistency import instances
from verify.consistency.describe import describe_class
from verify.consistency.search_tree import search_tree, solve_by_branching
from verify.papers.parameterized import brute_force, pictures
from verify.papers.parameterized.brute_force import Vertices, consistent_sets, minimal
from verify.papers.parameterized.explanations import as_edges, as_set
from verify.papers.parameterized.scopes import (
    consistency_claim,
    graph_sample_sets,
    random_graph,
    scopes,
)
from verify.trusted.hypotheses import GraphInstance, Pattern

Problem = tuple[str, tuple[Pattern, ...]]

_FAMILIES = brute_force.NAMED_FAMILIES | {
    "K₁": ((1, ()),),
    "2K₁": ((2, ()),),
    "K₃": ((3, ((0, 1), (0, 2), (1, 2))),),
    "K₁ + K₂": ((3, ((0, 1),)),),
    "the claw": ((4, ((0, 1), (0, 2), (0, 3))),),
}
# A named family has a search of its own, so it is checked both by name and as a user's family.
DELETIONS: list[Problem] = [
    *((name, ()) for name in brute_force.NAMED_FAMILIES),
    *(("deletion", family) for family in _FAMILIES.values()),
]


def _instances(problems: Sequence[Problem], n: int, size: int) -> Iterator[GraphInstance]:
    for (name, family), samples, k in product(problems, graph_sample_sets(n, size), range(n + 1)):
        yield GraphInstance(name, n, k, samples, family)


def _random_instance(problems: Sequence[Problem], random: Random) -> GraphInstance:
    """Labels come from a hidden set, with some flipped, so that both answers are common."""
    name, family = random.choice(problems)
    instance = GraphInstance(name, random.randint(6, 7), random.randint(1, 4), (), family)
    hidden = frozenset(random.sample(range(instance.n), instance.k))
    samples = {}
    for _ in range(random.randint(2, 4)):
        graph = random_graph(random, instance.n)
        samples[graph] = brute_force.labeller(instance, graph)(hidden) != (random.random() < 0.2)
    return instance._replace(samples=tuple(samples.items()))


def graph_scopes(problems: Sequence[Problem], label: str) -> Scopes[GraphInstance]:
    sized = partial(parts, "N = {}, t = {}", partial(_instances, problems))
    quick = sized([(1, 1), (2, 1), (3, 1), (4, 1), (5, 1), (2, 2), (3, 2), (3, 3)])
    more = sized([*((3, t) for t in range(4, 9)), (4, 2)])
    return scopes(
        "by part (one sample first, by N), then problem, edges and k; up to renaming",
        (f"{label}; N ≤ 3, up to 3 samples; N ≤ 5, one sample", quick),
        (f"{label}; N ≤ 3; N = 4, up to 2 samples; N = 5, one sample", more),
        ("6 or 7 vertices, 2 to 4 samples", partial(_random_instance, problems)),
    )


def is_right(answer: Vertices | None, solutions: Sequence[Vertices]) -> bool:
    return not solutions if answer is None else answer in solutions


def positive_part(instance: GraphInstance) -> GraphInstance:
    return instance._replace(samples=tuple(one for one in instance.samples if one[1]))


def _most_leaves(instance: GraphInstance) -> int:
    return max(order for order, _ in brute_force.family_of(instance)) ** instance.k


def _tree_is_right(instance: GraphInstance) -> bool:
    tree, solutions = search_tree(instance), consistent_sets(instance)
    clearing = consistent_sets(positive_part(instance))
    return (
        tree.leaf_count <= _most_leaves(instance)
        and set(minimal(clearing)) <= set(tree.leaves) <= set(clearing)
        and any(leaf in solutions for leaf in tree.leaves) == bool(solutions)
        and is_right(solve_by_branching(instance), solutions)
    )


def _is_hereditary(instance: GraphInstance, upwards: bool = False) -> bool:
    solutions = set(consistent_sets(instance))
    others = set(consistent_sets(positive_part(instance))) - solutions
    return not any(s < other if upwards else other < s for s in solutions for other in others)


def _needless_leaves(instance: GraphInstance) -> Iterator[tuple[Vertices, Vertices]]:
    """Each leaf with a proper subset that also clears the positive samples."""
    clearing = consistent_sets(positive_part(instance))
    return ((leaf, s) for leaf in search_tree(instance).leaves for s in clearing if s < leaf)


def _some_leaf_decides(instance: GraphInstance, tried: int | None = None) -> bool:
    leaves, solutions = search_tree(instance).leaves[:tried], consistent_sets(instance)
    return any(leaf in solutions for leaf in leaves) == bool(solutions)


def _minimal_sets_are_leaves(instance: GraphInstance) -> bool:
    clearing = consistent_sets(positive_part(instance))
    return set(minimal(clearing)) <= set(search_tree(instance).leaves)


def _branch(instance: GraphInstance) -> list[tuple[list[int], int]]:
    """The way to a needless leaf: each forbidden copy, and the vertex deleted from it."""
    leaf, smaller = next(_needless_leaves(instance))
    copies = [
        copy
        for graph, _ in positive_part(instance).samples
        for copy in brute_force.forbidden_copies(brute_force.family_of(instance), instance.n, graph)
    ]
    steps = []
    while copies:
        vertex = min(copies[0] & leaf, key=lambda v: (v in smaller, v))
        steps.append((sorted(copies[0]), vertex))
        copies = [copy for copy in copies if vertex not in copy]
    return steps


def _wasteful_branch(stored: Json) -> Json:
    instance = instances.from_json(stored)
    assert isinstance(instance, GraphInstance)
    return {"branch": _branch(instance) if any(_needless_leaves(instance)) else []}


def _explain_leaf(instance: GraphInstance) -> Iterator[Passage]:
    (leaf, smaller), steps = next(_needless_leaves(instance)), _branch(instance)
    family, positives = brute_force.family_of(instance), positive_part(instance).samples
    graphs = "; ".join(as_edges(graph) for graph, _ in positives)
    patterns = " and ".join(f"{order} vertices with edges {as_edges(h)}" for order, h in family)
    yield (
        f"Look for a {describe_class(instance)}. Forbidden: {patterns}. "
        f"Edges of the positive samples: {graphs}."
    )
    rows = [[as_set(u for _, u in steps[:i]), as_set(copy), v] for i, (copy, v) in enumerate(steps)]
    yield Table("One branch of the tree", ["S so far", "a forbidden copy left", "add"], rows)
    yield (
        f"No forbidden copy is left at {as_set(leaf)}, so the proof takes this leaf to be minimal. "
        f"But its subset {as_set(smaller)} meets every copy too."
    )


_DELETIONS = graph_scopes(DELETIONS, f"{len(_FAMILIES)} forbidden families")

CLAIMS: tuple[Claim[Any], ...] = (
    consistency_claim(
        "lemma-6.1",
        "For forbidden induced subgraphs of at most q vertices, the search tree has at most qᵏ "
        "leaves. Searching it finds a consistent deletion set if there is one, in (k + 1)qᵏ times "
        "a polynomial number of steps.",
        place="Lemma 6.1",
        **_DELETIONS,
        conclusion=_tree_is_right,
        mutants=[
            Mutant(
                "fewer than qᵏ leaves",
                lambda i: search_tree(i).leaf_count < _most_leaves(i) or not i.k,
            ),
            Mutant(
                "negative samples are ignored",
                lambda i: is_right(solve_by_branching(positive_part(i)), consistent_sets(i)),
            ),
        ],
    ),
    consistency_claim(
        "lemma-6.1-heredity",
        "A subset of a consistent deletion set that still clears every positive sample is "
        "consistent too.",
        place="proof of Lemma 6.1",
        **_DELETIONS,
        conclusion=_is_hereditary,
        mutants=[Mutant("supersets in place of subsets", partial(_is_hereditary, upwards=True))],
    ),
    consistency_claim(
        "lemma-6.1-minimality",
        "A leaf of the search tree that clears the positive samples is a minimal such set.",
        place="proof of Lemma 6.1",
        **_DELETIONS,
        conclusion=lambda instance: not any(_needless_leaves(instance)),
        refutation=Refutation(
            "step",
            "lemma-6.1-minimality-repaired",
            affects=["lemma-6.1", "theorem-6.2"],
            note="The algorithm needs only the converse, that every minimal set is a leaf.",
            evidence=_wasteful_branch,
            picture=pictures.branch,
        ),
        explain=_explain_leaf,
    ),
    consistency_claim(
        "lemma-6.1-minimality-repaired",
        "Every minimal set of at most k vertices that clears the positive samples is a leaf, so a "
        "search that goes on past failed leaves finds a consistent set if there is one.",
        place="proof of Lemma 6.1",
        **_DELETIONS,
        conclusion=lambda i: _minimal_sets_are_leaves(i) and _some_leaf_decides(i),
        mutants=[Mutant("stop at the first leaf", partial(_some_leaf_decides, tried=1))],
    ),
    Claim(
        "theorem-6.2",
        "For finitely many forbidden induced subgraphs of at most q vertices, learning a deletion "
        "set of size k is in FPT-PAC-time: O((k log N + 1/δ)/ε) examples, and (k + 1)qᵏ times a "
        "polynomial number of steps.",
        place="Theorem 6.2",
        role="theorem",
        unchecked=Unchecked(),
    ),
)
