"""Answers by exhaustion. Nothing here is shared with the algorithms that the claims check."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import combinations, permutations

from verify.trusted.hypotheses import (
    Formula,
    FormulaInstance,
    Graph,
    GraphInstance,
    Pattern,
    Term,
)

Vertices = frozenset[int]
Samples = tuple[tuple[int, bool], ...]

NAMED_FAMILIES: dict[str, tuple[Pattern, ...]] = {
    "vertex-cover": ((2, ((0, 1),)),),
    "cluster-deletion": ((3, ((0, 1), (0, 2))),),
    "cograph-deletion": ((4, ((0, 1), (0, 2), (1, 3))),),
    "split-deletion": (
        (4, ((0, 2), (1, 3))),
        (4, ((0, 2), (0, 3), (1, 2), (1, 3))),
        (5, ((0, 2), (0, 3), (1, 3), (1, 4), (2, 4))),
    ),
}


@cache
def subsets(n: int, most: int) -> tuple[Vertices, ...]:
    """The subsets of 0 … n − 1 with at most `most` elements, smallest first."""
    return tuple(frozenset(c) for size in range(most + 1) for c in combinations(range(n), size))


@lru_cache(maxsize=16)
def _columns(n: int, samples: Samples) -> tuple[dict[Term, int], int]:
    """The samples that satisfy each literal, and the positive samples, as masks of rows."""
    literals = {}
    for v in range(n):
        ones = sum(1 << row for row, (x, _) in enumerate(samples) if x >> v & 1)
        literals[1 << v, 0] = ones
        literals[0, 1 << v] = ones ^ (1 << len(samples)) - 1
    return literals, sum(1 << row for row, (_, label) in enumerate(samples) if label)


def _as_dnf(instance: FormulaInstance) -> Samples:
    """A CNF is false just where one of its clauses, negated into a term, is true."""
    is_cnf = instance.problem.endswith("cnf")
    return tuple((x, label != is_cnf) for x, label in instance.samples)


@lru_cache(maxsize=16)
def _safe_terms(n: int, samples: Samples, starts: tuple[Term, ...]) -> dict[int, Term]:
    """A term for each largest set of rows that a term can accept without a negative sample."""
    literals, positive = _columns(n, samples)
    found = {literals.get(start, (1 << len(samples)) - 1): start for start in starts}
    waiting = list(found)
    for rows in waiting:
        if wrong := rows & ~positive:
            plain, negated = found[rows]
            for (more_plain, more_negated), column in literals.items():
                fewer = rows & column
                if not column & wrong & -wrong and fewer & positive and fewer not in found:
                    found[fewer] = plain | more_plain, negated | more_negated
                    waiting.append(fewer)
    safe = [rows for rows in found if not rows & ~positive]
    return {rows: found[rows] for rows in safe if not any(rows & o == rows != o for o in safe)}


def few_terms(instance: FormulaInstance, using: Iterable[Term] = ((0, 0),)) -> Formula | None:
    """A shortest consistent DNF within k terms: list the safe terms, then try their unions.

    With `using`, every term must have one of those literals.
    For a CNF, the result is the DNF of its negation.
    """
    samples = _as_dnf(instance)
    terms = _safe_terms(instance.n, samples, tuple(using))
    unfinished: dict[int, Formula] = {_columns(instance.n, samples)[1]: ()}
    for _ in range(instance.k):
        if 0 not in unfinished:
            unfinished = {
                left & ~rows: (*formula, term)
                for left, formula in unfinished.items()
                for rows, term in terms.items()
                if rows & left & -left
            }
    return unfinished.get(0)


def has_few_terms(instance: FormulaInstance) -> bool:
    return few_terms(instance) is not None


def tightened(instance: FormulaInstance, formula: Formula) -> Formula:
    """The same DNF on these samples, with every literal added that changes no term's value."""
    terms = []
    for plain, negated in formula:
        ones = zeros = (1 << instance.n) - 1
        for x, _ in instance.samples:
            if x & plain == plain and not x & negated:
                ones, zeros = ones & x, zeros & ~x
        terms.append((ones, zeros))
    return tuple(terms)


def has_short_terms(instance: FormulaInstance) -> bool:
    """Whether a k-DNF or k-CNF is consistent, by trying every term of at most k literals."""
    literals, positive = _columns(instance.n, _as_dnf(instance))
    accepted = {(1 << len(instance.samples)) - 1}
    for _ in range(instance.k):
        accepted |= {rows & column for rows in accepted for column in literals.values()}
    left = positive
    for rows in accepted:
        if not rows & ~positive:
            left &= ~rows
    return not left


def is_backdoor(instance: FormulaInstance, backdoor: int) -> bool:
    """The two conditions of Lemma 5.2."""
    outside = [x & ~backdoor for x, _ in instance.samples if x & ~backdoor]
    return all(x.bit_count() == 1 for x in outside) and len(set(outside)) == len(outside)


def hitting_sets(n: int, family: Sequence[Vertices], k: int) -> list[Vertices]:
    return [chosen for chosen in subsets(n, k) if not any(map(chosen.isdisjoint, family))]


def is_proper(colours: Sequence[int], edges: Graph) -> bool:
    return all(colours[u] != colours[v] for u, v in edges)


def colouring(n: int, edges: Graph, k: int) -> tuple[int, ...] | None:
    """A proper colouring with at most k colours, which are numbered in order of first use."""
    partial: list[tuple[int, ...]] = [()]
    for v in range(n):
        earlier = [u for u, w in edges if w == v]
        partial = [
            (*colours, colour)
            for colours in partial
            for colour in range(min(k, max(colours, default=-1) + 2))
            if all(colours[u] != colour for u in earlier)
        ]
    return partial[0] if partial else None


def family_of(instance: GraphInstance) -> tuple[Pattern, ...]:
    return instance.forbidden or NAMED_FAMILIES[instance.problem]


@cache
def _drawings(pattern: Pattern) -> set[tuple[bool, ...]]:
    """The pattern's adjacency under each numbering of its vertices."""
    order, edges = pattern
    return {
        tuple((u, v) in edges or (v, u) in edges for u, v in combinations(numbering, 2))
        for numbering in permutations(range(order))
    }


@lru_cache(maxsize=4096)
def forbidden_copies(family: tuple[Pattern, ...], n: int, graph: Graph) -> list[Vertices]:
    is_edge = set(graph).__contains__
    return [
        frozenset(vertices)
        for pattern in family
        for vertices in combinations(range(n), pattern[0])
        if tuple(map(is_edge, combinations(vertices, 2))) in _drawings(pattern)
    ]


def _is_forest(edges: list[tuple[int, int]]) -> bool:
    """Whether pulling off leaves uses up every edge."""
    while edges:
        ends = [v for edge in edges for v in edge]
        inner = [(u, v) for u, v in edges if ends.count(u) > 1 and ends.count(v) > 1]
        if len(inner) == len(edges):
            return False
        edges = inner
    return True


def labeller(instance: GraphInstance, graph: Graph) -> Callable[[Vertices], bool]:
    """The label that each vertex set gives to the graph."""
    match instance.problem:
        case "fvs":
            return lambda chosen: _is_forest([edge for edge in graph if chosen.isdisjoint(edge)])
        case "independent-set":
            return lambda chosen: not any(map(chosen.issuperset, graph))
        case "dominating-set":
            around = [{v}.union(*(e for e in graph if v in e)) for v in range(instance.n)]
            return lambda chosen: not any(map(chosen.isdisjoint, around))
    copies = forbidden_copies(family_of(instance), instance.n, graph)
    return lambda chosen: not any(map(chosen.isdisjoint, copies))


def consistent_sets(instance: GraphInstance) -> list[Vertices]:
    """Every allowed vertex set that gives each sample its label, smallest first."""
    found = list(subsets(instance.n, instance.k))
    if instance.problem == "independent-set":
        found = [chosen for chosen in found if len(chosen) == instance.k]
    for graph, label in instance.samples:
        label_of = labeller(instance, graph)
        found = [chosen for chosen in found if label_of(chosen) == label]
    return found


def minimal(sets: Sequence[Vertices]) -> list[Vertices]:
    return [one for one in sets if not any(other < one for other in sets)]


@lru_cache(maxsize=4096)
def cycles(graph: Graph) -> list[Vertices]:
    import networkx as nx

    return [frozenset(cycle) for cycle in nx.simple_cycles(nx.Graph(graph))]


def cycle_breakers(instance: GraphInstance) -> Iterator[Vertices]:
    """Sets of at most k vertices that meet every cycle of every sample, the minimal ones included.

    Unlike `consistent_sets` this copes with the many vertices that padding adds.
    """
    every_cycle = [cycle for graph, _ in instance.samples for cycle in cycles(graph)]
    every_cycle.sort(key=len)
    level: set[Vertices] = {frozenset()}
    for _ in range(instance.k + 1):
        missed = {chosen: next(filter(chosen.isdisjoint, every_cycle), None) for chosen in level}
        yield from (chosen for chosen, cycle in missed.items() if cycle is None)
        level = {
            chosen | {v}
            for chosen, cycle in missed.items()
            if cycle and len(chosen) < instance.k
            for v in cycle
        }
