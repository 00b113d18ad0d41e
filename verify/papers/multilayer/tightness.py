"""Where the ends of σ ≤ Ndim ≤ kσ are attained: the paper's remarks, and what the census adds."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import combinations, product
from random import Random
from typing import Any

import numpy as np

from verify.census.classes import instance_classes
from verify.claims.framework import Mutant, Part, Passage, Refutation, Scope, Table, ours, parts
from verify.dimension.batch import Batch
from verify.multilayer.dynamics import next_state, threshold_choices
from verify.multilayer.network import Edge, Network
from verify.papers.multilayer import evidence
from verify.papers.multilayer.cases import Case, bits, claim, introduce, score_table
from verify.papers.multilayer.literal import dimension, hypotheses
from verify.papers.multilayer.rows import CensusKind, Flags, Rows, census, census_claim
from verify.papers.multilayer.scopes import Sampled, Size, UpTo

Layers = tuple[tuple[Edge, ...], ...]


def _perfect_matchings(vertices: tuple[int, ...], used: set[Edge]) -> Iterator[tuple[Edge, ...]]:
    if not vertices:
        yield ()
    for partner in vertices[1:]:
        if (edge := (vertices[0], partner)) not in used:
            rest = tuple(v for v in vertices if v not in edge)
            yield from ((edge, *others) for others in _perfect_matchings(rest, used))


def _grown(layers: Layers, n: int, k: int) -> Iterator[Layers]:
    if len(layers) == k:
        yield layers
        return
    for matching in _perfect_matchings(tuple(range(n)), set(layers[-1])):
        yield from _grown((*layers, tuple(sorted(layers[-1] + matching))), n, k)


@cache
def _chains(n: int, k: int, sigma: int) -> list[Network]:
    """Networks in which each layer adds one neighbour to every vertex: a perfect matching."""
    starts = (network for network, _ in instance_classes(n, 1, sigma))
    chains = [replace(m, layers=layers) for m in starts for layers in _grown(m.layers, n, k)]
    return sorted(chains, key=lambda network: network.edge_count)


def _chain_scope(most: int, cases: Callable[[list[Network]], Iterable[Any]]) -> Scope[Any]:
    evens = range(2, most + 1, 2)
    sizes = [(n, k, sigma) for n in evens for sigma in range(1, n + 1) for k in range(2, n + 1)]
    sized = parts("n = {}, k = {}, σ = {}, OR", lambda *size: cases(_chains(*size)), sizes)
    order = "vertices, then unknown vertices, then layers, then edges"
    return Scope(f"all such networks with n ≤ {most} (OR)", sized, order)


def _explain_chain(case: Case) -> Iterator[Passage]:
    network, members = case.network, hypotheses(case).largest_shattered_set
    yield introduce(network)
    yield "Each layer gives every vertex exactly one neighbour more than the layer before."
    for v in network.unknown:
        yield score_table(network, members, v)
        realised = {
            tuple(int(next_state(network, own, c, v)) for c in members): own
            for own in threshold_choices(network, v)
        }
        yield Table(
            f"Next states of vertex {v}",
            ["thresholds", *(bits(network, c) for c in members)],
            [[list(own), *states] for states, own in sorted(realised.items())],
        )
    yield f"These {len(members)} configurations are shattered, but σ = {network.sigma}."


def _together(chains: list[Network]) -> list[Rows]:
    return [Rows(Batch.of(chains))]


def _within_half(rows: Rows) -> Flags:
    # With k = 2 the two ends meet, so this also says that Ndim = σ there.
    most = (rows.batch.k + 1) // 2 * rows.sigma
    return (rows.sigma <= rows.solved.ndim) & (rows.solved.capacity <= most)


def _extreme_scope(most_n: int, most_k: int) -> Scope[Rows]:
    def rows(n: int, k: int) -> Iterator[Rows]:
        kinds = product(((), tuple(combinations(range(n), 2))), repeat=k)
        networks = [
            Network(n, layers, tuple(range(sigma)), (master,) * n)
            for layers in kinds
            for sigma in range(1, n + 1)
            for master in ("or", "and")
        ]
        yield Rows(Batch.of(networks))

    sized = parts("n = {}, k = {}", rows, product(range(1, most_n + 1), range(1, most_k + 1)))
    return Scope(f"n ≤ {most_n}, k ≤ {most_k} (OR, AND)", sized, "vertices, then layers")


def _layers_equal(rows: Rows) -> Flags:
    return (rows.batch.closed == rows.batch.closed[:, :, :1]).all(axis=(1, 2))


def _lower_end(least: int) -> Callable[[Rows], Flags]:
    # Either way the evidence is direct: capacities that sum to σ, or a validated larger set.
    return lambda rows: np.where(
        rows.differing(least) == 0,
        (rows.solved.ndim == rows.sigma) & (rows.solved.capacity == rows.sigma),
        rows.solved.ndim > rows.sigma,
    )


def _capacity_formula(least: int) -> Callable[[Rows], Flags]:
    return lambda rows: rows.solved.capacity == rows.sigma + rows.differing(least)


def _nearly_equal_layers(network: Network, random: Random) -> Rows:
    """Independent layers would almost never come near the boundary of the condition."""
    pairs = list(combinations(range(network.n), 2))
    changed = set(network.layers[0]) ^ set(random.choices(pairs, k=random.randint(1, 4)))
    return Rows.of(replace(network, layers=(network.layers[0], tuple(sorted(changed)))))


def _attained(size: Size, value: int) -> bool:
    return any((rows.solved.ndim == value).any() for rows in census(size))


def _upper_end_from(least_n: Callable[[int], int]) -> Callable[[Size], bool]:
    return lambda size: _attained(size, 2 * size.sigma) == (size.n >= least_n(size.sigma))


def _size_scope(most: int) -> Scope[Size]:
    sizes = _TWO_LAYERS.sizes([UpTo(most, 2, masters="or")])
    sized = [Part(str(size), partial(iter, [size])) for size in sizes]
    return Scope(f"each n ≤ {most} and σ, k = 2 (OR)", sized, "vertices, then unknown vertices")


def _ranges(full: bool) -> Iterator[Passage]:
    rows = []
    for size in _TWO_LAYERS.sizes([UpTo(5 + full, 2, masters="or"), UpTo(4, 3, masters="or")]):
        seen = {
            int(d) for batch in census(size) for d in np.bincount(batch.solved.ndim).nonzero()[0]
        }
        rows.append([size.k, size.n, size.sigma, min(seen), max(seen), size.k * size.sigma])
    header = ["k", "n", "σ", "least Ndim", "greatest Ndim", "kσ"]
    yield Table("The range of the dimension (OR)", header, sorted(rows))


_TWO_LAYERS = CensusKind(least_k=2, draw=_nearly_equal_layers)

CLAIMS = (
    claim(
        "remark-4.8",
        "If each layer gives every vertex exactly one neighbour more than the layer before, and "
        "keeps the others, then Ndim = σ.",
        place="remark after Theorem 4.8",
        scope=_chain_scope(4, partial(map, Case)),
        conclusion=lambda case: dimension(case) == case.network.sigma,
        explain=_explain_chain,
        refutation=Refutation(
            "result",
            "remark-4.8-repaired",
            note="The remark only illustrates that the lower bound is tight, which is still true. "
            "It is right for k = 2.",
            evidence=evidence.shattered_set,
        ),
    ),
    census_claim(
        "remark-4.8-repaired",
        "If each layer adds one neighbour to every vertex, then σ ≤ Ndim ≤ ⌈k/2⌉σ. So Ndim = σ for "
        "k = 2.",
        place="remark after Theorem 4.8, repaired",
        scope=_chain_scope(4, _together),
        full_scope=_chain_scope(6, _together),
        assumes=["product-rule"],
        conclusion=_within_half,
        mutants=[
            Mutant("⌊k/2⌋σ", lambda rows: rows.solved.capacity <= rows.batch.k // 2 * rows.sigma)
        ],
    ),
    census_claim(
        "extreme-layers",
        "If every layer is empty, or every layer is complete, then Ndim = σ.",
        place="Section 6.4",
        scope=_extreme_scope(6, 3),
        full_scope=_extreme_scope(8, 3),
        assumes=["product-rule"],
        premise=_layers_equal,
        conclusion=lambda rows: (
            (rows.solved.ndim == rows.sigma) & (rows.solved.capacity == rows.sigma)
        ),
        mutants=[Mutant("empty and complete layers may mix", premise=lambda _: True)],
    ),
    claim(
        "census-ends",
        "For k = 2, some network attains σ at every n and σ. Some network attains 2σ exactly when "
        "n ≥ 3 for σ = 1, and n ≥ 4 for larger σ.",
        **ours("from the census"),
        scope=_size_scope(5),
        full_scope=_size_scope(6),
        assumes=["face-rule"],
        conclusion=lambda size: (
            _attained(size, size.sigma) and _upper_end_from(lambda sigma: 3 + (sigma > 1))(size)
        ),
        mutants=[
            Mutant("3 vertices always suffice", _upper_end_from(lambda _: 3)),
            Mutant("4 vertices are always needed", _upper_end_from(lambda _: 4)),
        ],
        encode=Size._asdict,
        decode=lambda fields: Size(**fields),
        figures=_ranges,
    ),
    census_claim(
        "census-capacity",
        "For k = 2, a vertex has capacity 2 if its two neighbourhoods differ in at least two "
        "vertices, and 1 otherwise.",
        **ours("from the census"),
        scope=_TWO_LAYERS.scope(UpTo(5, 2, 1)),
        full_scope=_TWO_LAYERS.scope(UpTo(6, 2, 1)),
        conclusion=_capacity_formula(2),
        mutants=[Mutant(f"the line is at {least}", _capacity_formula(least)) for least in (1, 3)],
    ),
    census_claim(
        "census-lower-end",
        "For k = 2, Ndim = σ exactly when the two neighbourhoods of each unknown vertex differ in "
        "at most one vertex.",
        **ours("from the census"),
        scope=_TWO_LAYERS.scope(UpTo(5, 2), sampled=Sampled(200, 7, 2)),
        full_scope=_TWO_LAYERS.scope(
            UpTo(5, 2), UpTo(6, 2, masters="or"), sampled=Sampled(3000, 9, 2)
        ),
        assumes=["product-rule"],
        conclusion=_lower_end(2),
        mutants=[
            Mutant("the layers must be equal there", _lower_end(1)),
            Mutant("they may differ in two vertices", _lower_end(3)),
        ],
    ),
)
