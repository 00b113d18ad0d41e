"""Lemma 4.9 when OR and AND vertices mix. The paper does not claim it, and it is false.

Counterexamples are too rare to sample, so the sweep is exhaustive, fewest edges first. By the
product rule, edges between known vertices play no part. By duality, at most half of V′ is AND.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import combinations, combinations_with_replacement, product
from typing import Any

import numpy as np

from verify.claims.framework import Mutant, Part, Passage, Refutation, Table
from verify.dimension.batch import Batch, Integers, Masks
from verify.dimension.pnn import largest_pnn_set
from verify.papers.multilayer import evidence, non_nested
from verify.papers.multilayer.cases import Case, claim, introduce, vertex_set
from verify.papers.multilayer.rows import Flags, Rows, census_claim
from verify.papers.multilayer.scopes import ORDER, CaseKind, Sampled, Size, UpTo
from verify.runtime.jit import allocation_free, lowest_bit, popcount

_ROWS_AT_ONCE = 1 << 16


@allocation_free
def _largest_sets(
    closed: Masks, sigma: int, conjunctive: int, must_meet: bool, work: Integers, sizes: Integers
) -> None:
    """For each row, the size of a largest set of non-nested pairs, by branch and bound.

    V′ is the first σ vertices. With `must_meet`, an OR pair and an AND pair must also intersect.
    """
    k = closed.shape[2]
    members, masters, compatible, open_at = work[0], work[1], work[2], work[3]
    for row in range(len(closed)):
        count = 0
        for v in range(sigma):
            for i in range(k):
                mine, master = np.int64(closed[row, v, i]), conjunctive >> v & 1
                members[count], masters[count], compatible[count] = mine, master, 0
                for other in range(count):
                    common = mine & members[other]
                    apart = must_meet & (common == 0) & (master != masters[other])
                    fits = (common != mine) & (common != members[other]) & (not apart)
                    compatible[other] |= np.int64(fits) << count
                count += 1
        best = depth = 0
        open_at[0] = (1 << count) - 1
        while depth >= 0:
            best, left = max(best, depth), open_at[depth]
            if depth + popcount(left) <= best:
                depth -= 1
            else:
                open_at[depth] = left & left - 1
                open_at[depth + 1] = left & compatible[lowest_bit(left)]
                depth += 1
        sizes[row] = best


def largest_sets(batch: Batch, must_meet: bool) -> Integers:
    """The rows must share their masters and their V′, which must be the first σ vertices."""
    sigma, sizes = int(batch.unknown[0]).bit_length(), np.empty(len(batch), dtype=np.int64)
    work = np.empty((4, sigma * batch.k + 1), dtype=np.int64)
    _largest_sets(batch.closed, sigma, int(batch.conjunctive[0]), must_meet, work, sizes)
    return sizes


def _reaches_the_largest_set(rows: Rows) -> Flags:
    largest = largest_sets(rows.batch, must_meet=False)
    # The repaired lemma settles most rows, so few need the search.
    doubtful = largest_sets(rows.batch, must_meet=True) < largest
    holds = ~doubtful
    holds[doubtful] = rows.select(doubtful).solved.ndim >= largest[doubtful]
    return holds


def _layers_by_edge_count(n: int, sigma: int) -> list[Masks]:
    edges = [edge for edge in combinations(range(n), 2) if edge[0] < sigma]

    def closed(layer: tuple[tuple[int, int], ...]) -> list[int]:
        return [1 << v | sum(1 << u + w - v for u, w in layer if v in (u, w)) for v in range(n)]

    return [
        np.array([closed(layer) for layer in combinations(edges, count)], dtype=np.uint16)
        for count in range(len(edges) + 1)
    ]


def fewest_edges_first(size: Size) -> Iterator[Rows]:
    layers = _layers_by_edge_count(size.n, size.sigma)
    for counts in sorted(combinations_with_replacement(range(len(layers)), size.k), key=sum):
        picks = np.indices([len(layers[count]) for count in counts], np.uint8).reshape(size.k, -1)
        for i in range(1, size.k):
            if counts[i] == counts[i - 1]:  # one order of the layers is enough
                picks = picks[:, picks[i - 1] <= picks[i]]
        starts = range(0, picks.shape[1], _ROWS_AT_ONCE)
        for start, conjunctive in product(starts, range(1, size.sigma // 2 + 1)):
            some = picks[:, start : start + _ROWS_AT_ONCE]
            closed = np.stack([layers[c].take(p, 0) for c, p in zip(counts, some, strict=True)], 2)
            ones = np.ones(len(closed), dtype=np.uint16)
            unknown, masters = ones * ((1 << size.sigma) - 1), ones * ((1 << conjunctive) - 1)
            yield Rows(Batch(closed, unknown, masters, ones.astype(np.int64)))


@dataclass(frozen=True)
class _Labelled(CaseKind):
    def sizes(self, boxes: Any) -> list[Size]:
        return [size for size in super().sizes(boxes) if size.sigma > 1]

    def part(self, size: Size) -> Part[Any]:
        return Part(str(size), partial(fewest_edges_first, size), split=size.n + size.k > 7)


def _explain(rows: Rows) -> Iterator[Passage]:
    network = rows.batch.network(0)
    pairs = largest_pnn_set(network)
    yield introduce(network)
    yield Table(
        "The set Q: no neighbourhood here contains another",
        ["vertex", "master", "layer", "closed neighbourhood"],
        [
            [v, network.masters[v].upper(), network.layer_name(i), vertex_set(network.masks[v][i])]
            for v, i in pairs
        ],
    )
    for first, second in _disjoint_across_masters(Case(network, pairs=tuple(pairs)))[:1]:
        yield (
            f"The AND neighbourhood {vertex_set(first)} and the OR neighbourhood "
            f"{vertex_set(second)} do not meet. The AND pair's configuration is the complement of "
            "the first, so it fills the second too, and the paper's construction breaks."
        )
    yield (
        f"No other construction does better: Q has {len(pairs)} pairs, but an exhaustive search "
        f"gives Ndim = {rows.solved.ndim[0]}. That last figure takes a machine to confirm."
    )


def _disjoint_across_masters(case: Case) -> list[tuple[int, int]]:
    masks, masters = case.network.masks, case.network.masters
    return [
        (masks[v][i], masks[u][j])
        for (v, i), (u, j) in product(case.pairs, repeat=2)
        if (masters[v], masters[u]) == ("and", "or") and not masks[v][i] & masks[u][j]
    ]


def non_nested_and_meeting(case: Case) -> bool:
    return non_nested.non_nested(case) and not _disjoint_across_masters(case)


_SWEEP = _Labelled(least_k=2, order=f"{ORDER}; labelled, with only edges that touch V′")
_PAIRS = non_nested.pair_kind(non_nested_and_meeting)

CLAIMS = (
    census_claim(
        "lemma-4.9-mixed",
        "Even when OR and AND vertices mix, Ndim is at least the size of each set of pairs with "
        "pairwise non-nested neighbourhoods.",
        place="an extension of Lemma 4.9",
        scope=_SWEEP.scope(UpTo(4, 3)),
        full_scope=_SWEEP.scope(UpTo(4, 4), UpTo(5, 2), UpTo(5, 3, 3)),
        assumes=["product-rule", "face-rule", "duality", "lemma-4.9-mixed-repaired"],
        conclusion=_reaches_the_largest_set,
        explain=_explain,
        refutation=Refutation(
            "extension",
            "lemma-4.9-mixed-repaired",
            note="The model lets each vertex have its own master, but the paper proves its "
            "results for OR and carries them over to AND.",
            needs_full=True,
            evidence=evidence.pairs_and_dimension,
        ),
    ),
    claim(
        "lemma-4.9-mixed-repaired",
        "Under any masters, a pairwise non-nested set Q gives a shattered set of size |Q| if each "
        "of its OR neighbourhoods meets each of its AND neighbourhoods.",
        place="the extension of Lemma 4.9, repaired",
        scope=_PAIRS.scope(UpTo(3, 2), sampled=Sampled(100, 9, 3)),
        full_scope=_PAIRS.scope(UpTo(3, 3), UpTo(4, 2, 2), sampled=Sampled(1000, 12, 4)),
        premise=non_nested_and_meeting,
        conclusion=non_nested.gives_a_shattered_set,
        mutants=[
            Mutant("the same set serves when they do not meet", premise=non_nested.non_nested)
        ],
    ),
)
