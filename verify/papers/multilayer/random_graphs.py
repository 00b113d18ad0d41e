"""Lemma 4.10 and Theorem 4.11: how common it is that no two neighbourhoods are nested."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import cache, partial
from itertools import combinations, permutations, product
from math import comb
from typing import Any, NamedTuple

from verify.claims.framework import Mutant, Part, Passage, Refutation, Scope, Table, Unchecked, ours
from verify.papers.multilayer import evidence
from verify.papers.multilayer.cases import claim, vertex_set
from verify.papers.multilayer.rows import census
from verify.papers.multilayer.scopes import Size

_THREE_QUARTERS = Fraction(3, 4)


class Space(NamedTuple):
    """All labelled k-layer graphs on n vertices, of which the first σ are unknown."""

    n: int
    k: int
    sigma: int


def _separated(count: int, holders: int) -> int:
    """The ordered pairs of neighbourhoods such that a vertex is in the first and not the second."""
    pairs = enumerate(permutations(range(count), 2))
    return sum(1 << place for place, (a, b) in pairs if holders >> a & ~holders >> b & 1)


@cache
def _tally(space: Space) -> Counter[int]:
    """How many choices of the edges that touch V′ separate exactly these ordered pairs."""
    n, k, sigma = space
    count, tally = k * sigma, Counter[int]()
    if n > sigma:
        # A known vertex joins any subset of the neighbourhoods, whatever the other vertices do.
        steps = Counter(_separated(count, holders) for holders in range(1 << count))
        for before, ways in _tally(Space(n - 1, k, sigma)).items():
            for step, repeats in steps.items():
                tally[before | step] += ways * repeats
        return tally
    edges = list(combinations(range(n), 2))
    for choice in product(range(1 << k), repeat=len(edges)):
        holders = [(1 << k) - 1 << v * k for v in range(n)]
        for (u, v), layers in zip(edges, choice, strict=True):
            holders[u] |= layers << v * k
            holders[v] |= layers << u * k
        separated = 0
        for own in holders:
            separated |= _separated(count, own)
        tally[separated] += 1
    return tally


def non_nested_share(space: Space) -> Fraction:
    """The exact share of the graphs in which the kσ neighbourhoods are pairwise non-nested."""
    count, tally = space.k * space.sigma, _tally(space)
    return Fraction(tally[(1 << count * (count - 1)) - 1], tally.total())


def _bound(space: Space) -> Fraction:
    return 1 - 4 * (space.sigma * space.k) ** 2 * _THREE_QUARTERS**space.n


def _by_size(description: str, most: int, cases: Callable[[int], Iterable[Any]]) -> Scope[Any]:
    sizes = range(1, most + 1)
    part = Part(description, lambda: (case for n in sizes for case in cases(n)))
    return Scope(description, [part], "vertices first")


def _spaces(most_n: int, most_pairs: int) -> Scope[Space]:
    shapes = [(k, s) for k in range(2, most_pairs + 1) for s in range(1, most_pairs // k + 1)]
    description = f"n ≤ {most_n}, k ≥ 2, kσ ≤ {most_pairs}; each an exact count of all graphs"
    return _by_size(description, most_n, lambda n: (Space(n, k, s) for k, s in shapes if s <= n))


class Containment(NamedTuple):
    """The pairs (0, first layer) and (vertex, layer), in a uniformly random graph."""

    n: int
    vertex: int
    layer: int


@cache
def _neighbourhood_pairs(case: Containment) -> list[tuple[int, int]]:
    """The two neighbourhoods under each choice of the edges that bear on them."""
    stars = [
        {(layer, min(u, v), max(u, v)): 1 << u for u in range(case.n) if u != v}
        for v, layer in ((0, 0), (case.vertex, case.layer))
    ]
    outcomes = [(1, 1 << case.vertex)]
    for edge in sorted(stars[0] | stars[1]):
        first, second = (star.get(edge, 0) for star in stars)
        outcomes += [(a | first, b | second) for a, b in outcomes]
    return outcomes


def _nested_chance(case: Containment, inner: int | None = None) -> Fraction:
    outcomes = _neighbourhood_pairs(case)
    return Fraction(sum(not a & ~b and inner in (None, a) for a, b in outcomes), len(outcomes))


def _misprinted_sets(case: Containment) -> Iterator[tuple[int, Fraction]]:
    """The sets A for which the printed Pr[N[v, i] = A ⊆ N[v′, i′]] is wrong, with that value."""
    needed = 1 | 1 << case.vertex
    for inner in range(1 << case.n):
        printed = Fraction(1, 2) ** (case.n + inner.bit_count() - 2 - case.vertex)
        if inner & needed == needed and _nested_chance(case, inner) != printed:
            yield inner, printed


def _explain_probability(case: Containment) -> Iterator[Passage]:
    inner, printed = next(_misprinted_sets(case))
    first, second = "N[0, 1]", f"N[{case.vertex}, {case.layer + 1}]"
    yield (
        f"Take n = {case.n}, vertex 0 on layer 1, vertex {case.vertex} on layer {case.layer + 1}, "
        f"and A = {vertex_set(inner)}. Each edge is present with probability 1/2."
    )
    yield Table(
        "The equally likely outcomes",
        [first, second, f"{first} = A ⊆ {second}"],
        [
            [vertex_set(a), vertex_set(b), "yes" if a == inner and not a & ~b else "no"]
            for a, b in _neighbourhood_pairs(case)
        ],
    )
    yield f"The probability is {_nested_chance(case, inner)}; the printed formula gives {printed}."


def _containments(most: int) -> Scope[Containment]:
    def cases(n: int) -> list[Containment]:
        return [Containment(n, *other) for other in ((0, 1), (1, 0), (1, 1)) if other[0] < n]

    return _by_size(f"n ≤ {most}; exact counts, for each kind of two pairs", most, cases)


def _true_chance(case: Containment) -> Fraction:
    return _THREE_QUARTERS ** (case.n - 2) / 2 if case.vertex else _THREE_QUARTERS ** (case.n - 1)


def _printed_sum(n: int) -> Fraction:
    return sum((comb(n, d) * Fraction(2) ** (2 - n - d) for d in range(1, n + 1)), Fraction(0))


def _shares(full: bool) -> Iterator[Passage]:
    def share(size: Size) -> str:
        solved = [rows.solved for rows in census(size)]
        top = sum(int(s.weight[s.ndim == size.k * size.sigma].sum()) for s in solved)
        exact = Fraction(top, sum(int(s.weight.sum()) for s in solved))
        return f"{exact} ({float(exact):.2%})"

    sizes = range(2, 7 if full else 6)
    yield Table(
        "The exact share of the labelled 2-layer graphs with Ndim = 2σ (OR)",
        ["n", "σ = 1", "σ = n"],
        [[n, *(share(Size(n, 2, sigma, "or")) for sigma in (1, n))] for n in sizes],
    )


def _first_positive(_full: bool) -> Iterator[Passage]:
    def first(sigma: Callable[[int], int]) -> int:
        return next(n for n in range(2, 1000) if _bound(Space(n, 2, sigma(n))) > 0)

    yield (
        f"For k = 2 the bound is first positive at n = {first(lambda _: 1)} for σ = 1, at "
        f"n = {first(lambda _: 2)} for σ = 2, and at n = {first(int)} for σ = n."
    )


def _about(kind: Any) -> Callable[..., Any]:
    return partial(claim, encode=kind._asdict, decode=lambda fields: kind(**fields))


_SHARE_BOUND = {
    "premise": lambda space: _bound(space) > 0,
    "conclusion": lambda space: non_nested_share(space) >= _bound(space),
}

CLAIMS = (
    _about(Space)(
        "lemma-4.10",
        "For k ≥ 2, the kσ neighbourhoods are pairwise non-nested in at least a share "
        "1 − 4(σk)²·(3/4)ⁿ of all k-layer graphs on n vertices.",
        place="Lemma 4.10",
        scope=_spaces(50, 4),
        full_scope=_spaces(60, 5),
        **_SHARE_BOUND,
        mutants=[
            Mutant(
                "the factor 4(σk)² is 2",
                lambda space: non_nested_share(space) >= 1 - 2 * _THREE_QUARTERS**space.n,
            ),
            Mutant(
                "the base 3/4 is 2/3",
                lambda s: 1 - non_nested_share(s) <= (1 - _bound(s)) * Fraction(8, 9) ** s.n,
            ),
        ],
    ),
    _about(Space)(
        "lemma-4.10-small",
        "The bound of Lemma 4.10, at the sizes that a census can reach. It is not positive there.",
        **ours("on Lemma 4.10"),
        scope=_by_size(
            "n ≤ 9, 2 ≤ k ≤ 4, every σ",
            9,
            lambda n: (Space(n, k, s) for k in (2, 3, 4) for s in range(1, n + 1)),
        ),
        **_SHARE_BOUND,
        figures=_first_positive,
    ),
    _about(Containment)(
        "lemma-4.10-probability",
        "For a set A of d vertices that holds v and v′, the probability that N[v, i] = A and "
        "A ⊆ N[v′, i′] is (1/2)^(n + d − 3) if v ≠ v′, and (1/2)^(n + d − 2) if v = v′.",
        place="proof of Lemma 4.10",
        scope=_containments(5),
        conclusion=lambda case: not any(_misprinted_sets(case)),
        explain=_explain_probability,
        refutation=Refutation(
            "step",
            "lemma-4.10-probability-repaired",
            affects=["lemma-4.10", "theorem-4.11"],
            note="On different layers the edge between v and v′ is drawn twice, so each such A has "
            "half the printed probability. But then the sets A without v′ count too, and they "
            "restore the total exactly (for n = 5, 27/256 + 27/256 = 27/128). What needs an "
            "argument is the later sum of (1/2)^(n + d − 2), since on one layer the terms are "
            "twice that. It is still an upper bound, as it runs over all sets of d vertices and "
            "not only those that hold v and v′. So the lemma is true.",
            picture=evidence.containment_picture,
        ),
    ),
    _about(Containment)(
        "lemma-4.10-probability-repaired",
        "N[v, i] ⊆ N[v′, i′] has probability (3/4)^(n − 1) if v = v′, and (3/4)^(n − 2)/2 if not. "
        "Both are at most the sum in the proof, which is below 4·(3/4)ⁿ.",
        place="proof of Lemma 4.10, repaired",
        scope=_containments(7),
        full_scope=_containments(9),
        conclusion=lambda case: (
            _nested_chance(case)
            == _true_chance(case)
            <= _printed_sum(case.n)
            < 4 * _THREE_QUARTERS**case.n
        ),
        mutants=[
            Mutant(
                "one formula serves for both",
                lambda case: _nested_chance(case) == _THREE_QUARTERS ** (case.n - 1),
            )
        ],
    ),
    claim(
        "theorem-4.11",
        "For each k ≥ 2 and any mix of OR and AND, the share of k-layer graphs with Ndim = kσ "
        "tends to 1 as n grows, whatever V′ is.",
        place="Theorem 4.11",
        role="theorem",
        unchecked=Unchecked(["lemma-4.6", "lemma-4.9-mixed-repaired", "lemma-4.10"]),
        figures=_shares,
    ),
)
