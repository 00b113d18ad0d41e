"""Small seeded consistency instances, and their answers by brute force."""

from itertools import combinations

from verify.trusted.hypotheses import FormulaInstance, GraphInstance, fits, label_of

PATTERNS = [
    ((1, ()),),
    ((2, ()),),
    ((3, ((0, 1),)),),
    ((3, ((0, 1), (0, 2), (1, 2))),),
    ((4, ((0, 3), (1, 3), (2, 3))),),
    ((3, ((0, 1), (0, 2), (1, 2))), (3, ())),
]


def subsets(n, most):
    return [frozenset(s) for size in range(most + 1) for s in combinations(range(n), size)]


def bit_samples(text):
    """Samples written like "01+ 10-", with variable 1 leftmost."""
    return tuple((int(word[-2::-1], 2), word[-1] == "+") for word in text.split())


def all_terms(n):
    return [(yes, no) for yes in range(1 << n) for no in range(1 << n) if not yes & no]


def brute_force(instance):
    if isinstance(instance, GraphInstance):
        return next((s for s in subsets(instance.n, instance.k) if fits(instance, s)), None)
    side = instance.problem.endswith("dnf")
    narrow = instance.problem in ("dnf", "cnf")
    safe = {}
    for term in all_terms(instance.n):
        decided = frozenset(s for s in instance.samples if label_of(instance, [term], s[0]) == side)
        too_wide = narrow and (term[0] | term[1]).bit_count() > instance.k
        if not too_wide and all(label == side for _, label in decided):
            safe[decided] = term
    best = [term for decided, term in safe.items() if not any(decided < other for other in safe)]
    formulas = [best] if narrow else combinations(best, min(instance.k, len(best)))
    return next((formula for formula in formulas if fits(instance, formula)), None)


def random_formula_instance(rng, problem):
    n = rng.randint(0, 4)
    points = rng.sample(range(1 << n), rng.randint(0, 1 << n))
    if rng.random() < 0.4:
        flip = rng.choice([0, (1 << n) - 1])
        points = [(1 << v >> 1) ^ flip for v in range(n + 1)]
    samples = tuple((x, rng.random() < 0.55) for x in points)
    return FormulaInstance(problem, n, rng.randint(0, 3), samples)


def random_graph(rng, n, density):
    return tuple(edge for edge in combinations(range(n), 2) if rng.random() < density)


def random_graph_instance(rng, problem):
    """Labelled by a hidden set, often with one label then flipped."""
    n = rng.randint(4, 7)
    forbidden = rng.choice(PATTERNS) if problem == "deletion" else ()
    shell = GraphInstance(problem, n, rng.randint(0, 3), (), forbidden)
    hidden = frozenset(rng.sample(range(n), shell.k))
    graphs = {random_graph(rng, n, rng.uniform(0.1, 0.7)) for _ in range(rng.randint(1, 9))}
    samples = [(graph, label_of(shell, hidden, graph)) for graph in sorted(graphs)]
    if rng.random() < 0.5:
        graph, label = samples.pop(rng.randrange(len(samples)))
        samples.append((graph, not label))
    return shell._replace(samples=tuple(samples))
