"""Theorem 4.11's share of graphs with Ndim = kσ, and the n from which it passes 99%."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import count, takewhile
from math import ceil, comb, sqrt

from verify.experiments.results import Chart, Estimated, Figure, Measure, Series, Settings

LAYER_COUNTS = (2, 3, 4)
MISSING = 0.01  # the share that may fall short
_NEAR_FROM = 13  # every n is tried from here on
_FEWEST, _MOST = 4, 500  # graphs in one repeat


def _expected_short(n: int, k: int) -> float:
    """Pairs of one vertex's neighbourhoods that differ in at most one vertex: most of the misses.

    It only plans the sizes and the samples.
    """
    return comb(k, 2) * n * n / 2 ** (n - 1)


def _sizes(k: int) -> list[int]:
    near = takewhile(lambda n: _expected_short(n, k) > MISSING / 5, count(_NEAR_FROM))
    return [6, 8, 10, *near]


def _graphs(n: int, k: int) -> int:
    """In 50 repeats, enough to put the share 3.5 standard errors from the line."""
    short = _expected_short(n, k)
    return min(max(ceil(short / (short - MISSING) ** 2 / 4), _FEWEST), _MOST)


def count_at_ceiling(n: int, k: int, graphs: int, seed: tuple[int, ...]) -> list[float]:
    """How many uniform graphs have Ndim = kn, and how many more were left undecided."""
    import numpy as np

    from verify.census.family import Family
    from verify.census.random_models import closed_masks, random_model
    from verify.dimension.batch import network_of_key
    from verify.dimension.capacity import capacity_sum
    from verify.dimension.ceiling import dimension_bounds, shown_at_ceiling

    model = random_model("gnp:0.5", Family.of(n, k))
    closed = closed_masks(model.draw(graphs, np.random.default_rng(seed)))
    shown = shown_at_ceiling(closed, n)
    hits, undecided = int(shown.sum()), 0
    for masks in closed[~shown].tolist():
        network = network_of_key([n, 0, masks, (1 << n) - 1, 0])
        if capacity_sum(network) == k * n:
            lower, upper = dimension_bounds(network)
            hits, undecided = hits + (lower == k * n), undecided + (lower < upper == k * n)
    return [hits, undecided]


def figure_share(run: Settings, measure: Measure) -> Figure:
    from verify.census.sampling import Share

    grid = [(n, k) for k in LAYER_COUNTS for n in _sizes(k)]

    def trial(n: int, k: int, repeat: int) -> list[float]:
        return count_at_ceiling(n, k, _graphs(n, k), (run.seed, n, k, repeat))

    outcomes = measure([partial(trial, n, k) for n, k in grid])

    curves: dict[int, list[Estimated]] = {k: [] for k in LAYER_COUNTS}
    for (n, k), counts in zip(grid, outcomes, strict=True):
        (hits, undecided), total = (int(sum(c)) for c in counts), _graphs(n, k) * run.repeats
        _, low, high = Share.of(hits, undecided, total)
        deviation = sqrt(hits * (total - hits)) / total
        curves[k].append(Estimated(n, hits / total, deviation, total, low, high, undecided))
    reaching = [Series(f"k = {k}", curves[k], i) for i, k in enumerate(LAYER_COUNTS)]
    missing = [
        Series(f"k = {k}", [_complement(p) for p in curves[k] if p.x >= _NEAR_FROM], i)
        for i, k in enumerate(LAYER_COUNTS)
    ]
    return Figure(
        "share",
        "how soon almost all graphs reach kσ",
        "Graphs are drawn uniformly, with V′ = V and OR masters, and most where the share is "
        "near 99%. Bands are 95% Clopper–Pearson intervals, one for each point. A graph "
        "counts as reaching kσ only with a checked shattered set of that size.",
        [
            Chart("a", "Ndim = kσ", "n", "share", reaching),
            Chart("b", "Ndim < kσ, with 1% dotted", "n", "share", missing, "y", MISSING),
        ],
        [],
        [passing(k, curves[k]) for k in LAYER_COUNTS],
    )


def _complement(point: Estimated) -> Estimated:
    return replace(point, mean=1 - point.mean, low=1 - point.high, high=1 - point.low)


def passing(k: int, points: Sequence[Estimated]) -> str:
    """Where the intervals put the crossing, beside where the theorem's own bound does."""
    line = 1 - MISSING
    below = [point for point in points if point.high < line]
    above = [point for point in points if point.low > line and below and point.x > below[-1].x]
    proved = next(n for n in count(1) if 4 * (n * k) ** 2 * 0.75**n <= MISSING)
    if not above:
        found = "these samples cannot tell where the share passes 99%"
    else:
        last, first = below[-1], above[0]
        place = f"at n = {first.x}"
        if first.x > last.x + 1:
            place = f"at some n from {last.x + 1} to {first.x}"
        found = f"the share passes 99% {place}. It is " + " and ".join(
            f"{p.mean:.2%} ({p.low:.2%} to {p.high:.2%}, {p.repeats:,} graphs) at n = {p.x}"
            for p in (last, first)
        )
    return f"For k = {k}, {found}. The paper's bound passes 99% at n = {proved}."
