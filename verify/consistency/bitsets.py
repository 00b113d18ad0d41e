"""Families of sets, each set an integer mask."""

from collections.abc import Callable, Iterable, Sequence

from verify.bit_columns import count_ones
from verify.runtime.budget import Budget


def mask_of(elements: Iterable[int]) -> int:
    mask = 0
    for element in elements:
        mask |= 1 << element
    return mask


def repeated(masks: Iterable[int]) -> int:
    """The bits that are in two masks or more."""
    once = twice = 0
    for mask in masks:
        twice |= once & mask
        once |= mask
    return twice


def commonest(masks: Iterable[int], among: int) -> int:
    """The lowest of the bits of `among` that are in the most masks."""
    for digit in reversed(count_ones(list(masks))):
        among = among & digit or among
    return among & -among


def rarest(masks: Iterable[int], among: int) -> int:
    """The lowest of the bits of `among` that are in the fewest masks."""
    for digit in reversed(count_ones(list(masks))):
        among = among & ~digit or among
    return among & -among


def small_hitting_set(sets: list[int], budget: Budget) -> int:
    """An inclusion-minimal set that meets all of these non-empty sets, chosen greedily."""
    chosen = 0
    for one in sets:
        if not one & (one - 1):
            chosen |= one
    pending = unforced = [one for one in sets if not one & chosen]
    picks = []
    while pending:
        budget.check()
        picks.append(commonest(pending, min(pending, key=int.bit_count)))
        chosen |= picks[-1]
        pending = [one for one in pending if not one & picks[-1]]
    for pick in picks[:-1]:
        budget.check()
        if all(map((chosen ^ pick).__and__, unforced)):
            chosen ^= pick
    return chosen


def minimal_subset(elements: Sequence[int], suffices: Callable[[set[int]], bool]) -> set[int]:
    """A minimal subset that passes a test which the whole, and every superset, passes."""
    kept = set(elements)
    blocks = [elements]
    while blocks:
        block = blocks.pop()
        if suffices(rest := kept.difference(block)):
            kept = rest
        elif half := len(block) // 2:
            blocks += block[:half], block[half:]
    return kept
