"""Recheck a bound on one vertex's capacity.

By the face rule, a vertex's share of a shattered set has one configuration Cᵢ for each of some
layers i, and Cᵢ alone has the top score on layer i. Call the neighbourhoods Nᵢ of such layers
independent. Dropping the vertices outside Nᵢ from Cᵢ does no harm, so let Cᵢ be Nᵢ less eᵢ of its
vertices. Then |Cᵢ ∩ Nⱼ| < |Cⱼ| says that at least eⱼ + 1 − |Nⱼ ∖ Nᵢ| of those eᵢ lie in Nⱼ.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from verify.errors import InputError

Sets = Sequence[frozenset[int]]
MAX_STEPS = 1_000_000


def has_independent(sets: Sets, size: int) -> bool:
    return _can_extend(sets, size, (), iter(range(MAX_STEPS, 0, -1)))


def _can_extend(sets: Sets, size: int, chosen: Sets, steps: Iterator[int]) -> bool:
    """Whether `size` of the sets can join the chosen ones. Independence passes to subsets."""
    if size == 0:
        return True
    fitting = [s for s in sets if _independent([*chosen, s], steps)]
    return any(
        _can_extend(fitting[place + 1 :], size - 1, [*chosen, fitting[place]], steps)
        for place in range(len(fitting) - size + 1)
    )


def _independent(sets: Sets, steps: Iterator[int]) -> bool:
    """Raise each eᵢ only as far as the others force it, so that e stays below every solution."""
    if len(sets) == 1:
        return True
    rows = []
    for i, own in enumerate(sets):
        others = [j for j in range(len(sets)) if j != i]
        kinds = Counter(frozenset(j for j in others if u in sets[j]) for u in own)
        rows.append((kinds, {j: len(sets[j] - own) for j in others}))
    e = [0] * len(sets)
    while all(e[i] < len(own) for i, own in enumerate(sets)):
        short = [
            i
            for i, (kinds, outside) in enumerate(rows)
            if not _can_pick(
                e[i], kinds, Counter({j: e[j] + 1 - outside[j] for j in outside}), steps
            )
        ]
        if not short:
            return True
        for i in short:
            e[i] += 1
    return False  # some Cᵢ would be empty, and so could not outscore anything


def _can_pick(
    count: int, kinds: Counter[frozenset[int]], demands: Counter[int], steps: Iterator[int]
) -> bool:
    """Whether `count` vertices can include demands[j] from each Nⱼ. A kind lists a vertex's j."""
    if not next(steps, 0):
        raise InputError(f"a capacity takes more than the limit of {MAX_STEPS:,} steps to recheck")
    demands = +demands
    if not demands:
        return True
    [(j, greatest)] = demands.most_common(1)
    if greatest > count:
        return False
    left: Counter[frozenset[int]] = Counter()
    for kind, number in (+kinds).items():
        left[kind.intersection(demands)] += number
    # Some pick lies in Nⱼ, and swapping it for an unpicked vertex of a wider kind does no harm.
    for kind in [a for a in left if j in a and not any(a < b for b in left)]:
        picks = min(left[kind], greatest) if len(kind) == len(demands) else 1
        rest = demands - Counter(dict.fromkeys(kind, picks))
        if _can_pick(count - picks, left - Counter({kind: picks}), rest, steps):
            return True
        del left[kind]
    return False
