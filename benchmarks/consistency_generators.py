"""Seeded instances whose answers are known by construction.

Each generator labels samples by a hidden hypothesis of size k. A "no" instance hides one of size
k + 1 and includes samples that no smaller hypothesis explains.
"""

import random
from itertools import combinations, pairwise

from verify.trusted.hypotheses import FormulaInstance, Graph, GraphInstance, label_of


def term_dnf(size: int, yes: bool, s: int = 4, k: int = 3, seed: int = 0) -> FormulaInstance:
    """`size` variables and samples. All but 2^s samples have one private variable."""
    rng = random.Random(seed)
    # Patterns of even weight are never adjacent, so no term can cover two of them.
    even = [pattern for pattern in range(1 << s) if pattern.bit_count() % 2 == 0]
    hidden = rng.sample(even, k if yes else k + 1)
    samples = [(pattern, pattern in hidden) for pattern in range(1 << s)]
    for v in rng.sample(range(s, size), size - len(samples)):
        pattern = rng.randrange(1 << s)
        samples.append((pattern | 1 << v, pattern in hidden and rng.random() < 0.8))
    rng.shuffle(samples)
    return FormulaInstance("term-dnf", size, k, tuple(samples))


def _graph(edges: list[tuple[int, int]]) -> Graph:
    return tuple(sorted({(min(edge), max(edge)) for edge in edges}))


def _labelled(shell: GraphInstance, hidden: list[int], graphs: list[Graph]) -> GraphInstance:
    samples = tuple((graph, label_of(shell, frozenset(hidden), graph)) for graph in graphs)
    return shell._replace(samples=samples)


def vertex_cover(n: int, t: int, yes: bool, k: int = 15, seed: int = 0) -> GraphInstance:
    """About n edges a sample, at the hidden vertices. Every other sample has one stray edge."""
    rng = random.Random(seed)
    hidden = rng.sample(range(n), k if yes else k + 1)
    others = sorted(set(range(n)) - set(hidden))
    graphs = []
    for index in range(t):
        edges = list(zip(hidden, rng.sample(others, len(hidden)), strict=True))
        edges += [(rng.choice(hidden), rng.choice(others)) for _ in range(n)]
        if index % 2:
            edges.append((rng.choice(others[::2]), rng.choice(others[1::2])))
        graphs.append(_graph(edges))
    return _labelled(GraphInstance("vertex-cover", n, k, ()), hidden, graphs)


def cluster_deletion(n: int, t: int, yes: bool, k: int = 8, seed: int = 0) -> GraphInstance:
    """Cliques of 8, joined by the hidden vertices. Every other sample lacks one clique edge."""
    rng = random.Random(seed)
    hidden = rng.sample(range(n), k if yes else k + 1)
    others = sorted(set(range(n)) - set(hidden))
    graphs = []
    for index in range(t):
        rng.shuffle(others)
        cliques = [others[start : start + 8] for start in range(0, len(others), 8)]
        edges = [edge for clique in cliques for edge in combinations(clique, 2)][index % 2 :]
        for i, v in enumerate(hidden):
            # Its neighbours in cliques 2i and 2i + 1 give each hidden vertex a path of its own.
            ends = [cliques[2 * i][0], cliques[2 * i + 1][0], *rng.sample(others, 20)]
            edges += [(v, end) for end in ends]
        graphs.append(_graph(edges))
    return _labelled(GraphInstance("cluster-deletion", n, k, ()), hidden, graphs)


def many_minimal_sets(instance: GraphInstance, seed: int = 0) -> GraphInstance:
    """A "no" in which q^k minimal sets solve the positive samples and one negative spoils each."""
    rng = random.Random(seed)
    order = 2 if instance.problem == "vertex-cover" else 3
    vertices = rng.sample(range(instance.n), order * instance.k)
    paths = [list(pairwise(vertices[i : i + order])) for i in range(0, len(vertices), order)]
    negatives = [sample for sample in instance.samples if not sample[1]]
    positives = [
        (
            _graph(
                [edge for path in (paths[i % instance.k], *rng.sample(paths, 3)) for edge in path]
            ),
            True,
        )
        for i in range(len(negatives))
    ]
    spoiler = _graph([edge for path in paths for edge in path])
    return instance._replace(samples=(*positives, *negatives, (spoiler, False)))


def spoiled(instance: GraphInstance, seed: int = 0) -> GraphInstance:
    """A "no" that negatives decide: a positive sample, less one vertex's edges, called negative."""
    rng = random.Random(seed)
    graph = rng.choice([graph for graph, label in instance.samples if label])
    vertex = rng.choice(rng.choice(graph))
    smaller = tuple(edge for edge in graph if vertex not in edge)
    return instance._replace(samples=(*instance.samples, (smaller, False)))
