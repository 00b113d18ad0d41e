"""Exact searches for a DNF with few terms or with short terms.

A term is a mask of 2n literals here: bit v is variable v and bit n + v is its negation.
"""

from collections import Counter
from functools import lru_cache
from itertools import chain

from verify.bit_columns import transpose
from verify.consistency.bitsets import rarest, small_hitting_set
from verify.runtime.budget import NO_LIMIT, Budget
from verify.trusted.hypotheses import Formula, FormulaInstance, members


def _literal_sets(instance: FormulaInstance) -> tuple[list[int], list[int]]:
    """The literals that each positive sample makes true, and each negative sample false."""
    n, every = instance.n, (1 << instance.n) - 1
    positives = [x | (x ^ every) << n for x, label in instance.samples if label]
    negatives = [x ^ every | x << n for x, label in instance.samples if not label]
    return positives, negatives


def as_formula(terms: list[int], n: int) -> Formula:
    return tuple([(term & ((1 << n) - 1), term >> n) for term in terms])


def shorten(instance: FormulaInstance, formula: Formula, budget: Budget = NO_LIMIT) -> Formula:
    """Strip a consistent DNF of the literals and terms that it does not need."""
    positives, negatives = _literal_sets(instance)
    terms = [
        small_hitting_set([(plain | negated << instance.n) & y for y in negatives], budget)
        for plain, negated in formula
    ]
    covers = []
    for term in terms:
        budget.check()
        covers.append([i for i, x in enumerate(positives) if x & term == term])
    times = Counter(chain.from_iterable(covers))
    needed = []
    for term, cover in sorted(zip(terms, covers, strict=True), key=lambda pair: len(pair[1])):
        if any(times[i] == 1 for i in cover):
            needed.append(term)
        else:
            times.subtract(cover)
    return as_formula(needed[::-1], instance.n)


def few_terms(instance: FormulaInstance, budget: Budget = NO_LIMIT) -> Formula | None:
    """A consistent DNF of at most k terms, or None.

    Deals the positive samples out to terms, the most constrained sample first. A term keeps every
    literal that its samples share, which is its best chance to exclude the negative samples.
    """
    positives, negatives = _literal_sets(instance)
    if not set(positives).isdisjoint([y ^ ((1 << 2 * instance.n) - 1) for y in negatives]):
        return None
    everyone = (1 << len(positives)) - 1
    holders = transpose(positives, 2 * instance.n)

    @lru_cache(maxsize=1 << 14)
    def reach(term: int) -> tuple[int, int]:
        """The positive samples that the term covers, and those that could join it."""
        covered = joinable = everyone
        for literal in members(term):
            covered &= holders[literal]
        for barrier in set(map(term.__and__, negatives)):
            budget.check()
            lost = joinable
            while barrier and lost:
                literal = barrier.bit_length() - 1
                lost &= ~holders[literal]
                barrier ^= 1 << literal
            joinable ^= lost
        return covered, joinable

    stack: list[list[int]] = [[]]
    while stack:
        budget.check()
        terms = stack.pop()
        reaches = list(map(reach, terms))
        waiting = everyone
        for covered, _ in reaches:
            waiting &= ~covered
        if not waiting:
            return as_formula(terms, instance.n)
        sample = rarest([joinable for _, joinable in reaches], waiting)
        x = positives[sample.bit_length() - 1]
        if len(terms) < instance.k:
            stack.append([*terms, x])
        hosts = [i for i, (_, joinable) in enumerate(reaches) if joinable & sample]
        hosts.sort(key=lambda i: -(terms[i] & ~x).bit_count())
        stack += ([*terms[:i], terms[i] & x, *terms[i + 1 :]] for i in hosts)
    return None


def _short_term(
    x: int, k: int, negatives: list[int], spared: list[int], budget: Budget
) -> int | None:
    """At most k of the literals `x` that together exclude every negative sample."""
    stack = [(0, x, (1 << len(negatives)) - 1)]
    while stack:
        budget.check()
        term, usable, left = stack.pop()
        room = k - term.bit_count()
        if not left:
            return term
        if room == 1:
            while left and usable:
                last = left.bit_length() - 1
                usable &= negatives[last]
                left ^= 1 << last
            if usable:
                return term | usable & -usable
        elif room:
            options = sorted(
                ((left & spared[literal]).bit_count(), literal) for literal in members(usable)
            )
            size = left.bit_count()
            if sum(size - remaining for remaining, _ in options[:room]) < size:
                continue
            needed = negatives[left.bit_length() - 1]
            children = []
            for _, literal in options:
                if needed >> literal & 1:
                    usable ^= 1 << literal
                    children.append((term | 1 << literal, usable, left & spared[literal]))
            stack += reversed(children)
    return None


def short_terms(instance: FormulaInstance, budget: Budget = NO_LIMIT) -> Formula | None:
    """The XP algorithm: a consistent DNF whose terms have at most k literals, or None.

    Each positive sample needs one term of its own literals that no negative sample satisfies, and
    there are at most (n + 1)^k to try.
    """
    positives, negatives = _literal_sets(instance)
    spared = [~excluded for excluded in transpose(negatives, 2 * instance.n)]
    terms = []
    while positives:
        term = _short_term(positives[0], instance.k, negatives, spared, budget)
        if term is None:
            return None
        terms.append(term)
        positives = [x for x in positives if x & term != term]
    return as_formula(terms, instance.n)
