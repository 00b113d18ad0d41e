"""Figure 7: PNN sets of random multilayer graphs, by the paper's colouring and exactly."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import pairwise

from verify.dimension.pnn import Nesting
from verify.experiments import trends
from verify.experiments.results import Chart, Figure, Finding, Measure, Series, Settings, series

VERTICES = 1000
# The paper's text does not list its layer counts and edge probabilities, so these are ours.
LAYER_COUNTS = (2, 3, 4, 5)
WHOLE_RANGE = (0, 0.01, 0.1, 0.25, 0.5, 0.75, 0.9, 0.99, 1)
SPARSE_RANGE = (0, 0.0005, 0.001, 0.002, 0.003, 0.005, 0.0075, 0.01)
CLOSE = 0.95  # the share of kσ that counts as close to it


@cache
def _set_sizes(n: int, chance: float, seed: tuple[int, ...]) -> list[float]:
    """The greedy and the largest size for each layer count, adding layers to one graph."""
    import numpy as np

    uniform = np.random.default_rng(seed).random((max(LAYER_COUNTS), n, n), dtype=np.float32)
    upper = np.triu(uniform < chance, 1)
    layers = upper | upper.transpose(0, 2, 1)
    nestings = (Nesting.of_adjacency(layers[:k]) for k in LAYER_COUNTS)
    return [len(found) for each in nestings for found in (each.greedy_set(), each.largest_set())]


def figure_7(settings: Settings, measure: Measure) -> Figure:
    n, chances = VERTICES, sorted({*WHOLE_RANGE, *SPARSE_RANGE})

    def trial(chance: float, repeat: int) -> list[float]:
        # At probability 0 or 1 every repeat is the same graph, which the cache then answers.
        key = (settings.seed, chances.index(chance), repeat if 0 < chance < 1 else 0)
        return _set_sizes(n, chance, key)

    outcomes = measure([partial(trial, chance) for chance in chances])

    def curves(xs: Sequence[float], exact: bool) -> Iterator[Series]:
        for i, k in enumerate(LAYER_COUNTS):
            label = f"k = {k}, {'largest' if exact else 'greedy'}"
            values = [outcomes[chances.index(x)][2 * i + exact] for x in xs]
            yield replace(series(label, xs, values, i), dashed=not exact)

    def chart(name: str, title: str, xs: Sequence[float]) -> Chart:
        both = [*curves(xs, False), *curves(xs, True)]
        return Chart(name, title, "edge probability", "size of the PNN set", both)

    greedy, largest = (list(curves(chances, exact)) for exact in (False, True))
    return Figure(
        7,
        "lower bounds on the dimension of random graphs",
        f"Each point is the mean over {settings.repeats} graphs with n = σ = {n:,} and "
        "independent G(n, p) layers. Dashed lines are the paper's greedy colouring (we "
        "colour the pairs with most conflicts first; the paper names no order); solid "
        "lines are the largest set of pairwise non-nested (PNN) neighbourhoods, found exactly. "
        "Both are lower bounds on the dimension, not the dimension. The layer counts and "
        "probabilities are ours, as the paper's text does not list them.",
        [chart("a", "all densities", WHOLE_RANGE), chart("b", "sparse graphs", SPARSE_RANGE)],
        [
            _close_to_ceiling(greedy, n),
            _sparse_growth(greedy, largest, n),
            _extremes(largest, n),
            trends.spread(greedy, 50),
        ],
    )


def _close_to_ceiling(greedy: Sequence[Series], n: int) -> Finding:
    shares = [
        point.mean / (k * n)
        for k, curve in zip(LAYER_COUNTS, greedy, strict=True)
        for point in curve.points
        if 0.01 <= point.x <= 0.99
    ]
    close = sum(share >= CLOSE for share in shares)
    return Finding(
        "The bound is close to kσ except at very small or very large edge probabilities.",
        trends.verdict(close, len(shares) - close),
        f"From 0.01 to 0.99 the greedy set reaches {CLOSE:.0%} of kσ at {close} of {len(shares)} "
        f"points; its least share is {min(shares):.1%}.",
    )


def _sparse_growth(greedy: Sequence[Series], largest: Sequence[Series], n: int) -> Finding:
    sparse = [[point for point in curve.points if point.x in SPARSE_RANGE] for curve in greedy]
    steps = [trends.direction(*step) for points in sparse for step in pairwise(points)]
    pairs = [
        (found, best, k)
        for k, points, curve in zip(LAYER_COUNTS, sparse, largest, strict=True)
        for found, best in zip(points, curve.points, strict=False)
    ]
    low, best_at_low, low_k = min(pairs, key=lambda pair: pair[0].mean)
    found, best, k = max(pairs, key=lambda pair: pair[1].mean / pair[0].mean)
    return Finding(
        "On sparse graphs the bound grows from n to kn with the edge probability.",
        trends.verdict(steps.count(1), steps.count(-1)),
        f"The greedy set grows in {steps.count(1)} of {len(steps)} steps and shrinks in "
        f"{steps.count(-1)}. Against n = {n:,}, it is smallest at k = {low_k}, probability "
        f"{low.x:g}: {low.mean:,.0f}, where the largest set has {best_at_low.mean:,.0f}. The "
        f"largest set gains most on it at k = {k}, probability {found.x:g}: {best.mean:,.0f} "
        f"against {found.mean:,.0f}.",
    )


def _extremes(largest: Sequence[Series], n: int) -> Finding:
    empty, complete = (max(curve.points[end].mean for curve in largest) for end in (0, -1))
    return Finding(
        "With all layers empty or all complete, the dimension is σ.",
        "differs" if max(empty, complete) > n else "cannot tell",
        f"The largest PNN set has size {empty:,.0f} on empty layers and {complete:,.0f} on "
        f"complete ones, against σ = {n:,}. A lower bound could refute this but cannot confirm it.",
    )
