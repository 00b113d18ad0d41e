"""Exact chances for the set S of distinct points among q independent draws.

Pr[S] = Σ over T ⊆ S of (−1)^|S∖T| · D(T)^q. Sets are bit masks, and weights are whole numbers,
since sums over one common denominator are far quicker than adding fractions.
"""

from functools import lru_cache
from itertools import product


def masses(weights: tuple[int, ...]) -> list[int]:
    """The weight of each set of points."""
    sums = [0]
    for weight in weights:
        sums += [mass + weight for mass in sums]
    return sums


@lru_cache(maxsize=4096)
def ways(weights: tuple[int, ...], draws: int) -> dict[int, int]:
    """Pr[S] · (total weight)^q, for each S that can occur."""
    counts = [mass**draws for mass in masses(weights)]
    for point, points in product(range(len(weights)), range(len(counts))):
        if points >> point & 1:
            counts[points] -= counts[points ^ 1 << point]
    return {points: count for points, count in enumerate(counts) if count}
