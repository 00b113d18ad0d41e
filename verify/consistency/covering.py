"""A local search for a DNF with few terms. It can only ever say yes.

Ordinary tables have no small backdoor, and exact methods stall on them. But when a short formula
explains many samples, growing terms greedily tends to find it.
"""

import math
import random
from functools import reduce
from operator import and_, or_

from verify.bit_columns import transpose
from verify.consistency.bitsets import mask_of, repeated
from verify.consistency.terms import as_formula
from verify.runtime.budget import Budget
from verify.trusted.hypotheses import Formula, FormulaInstance, members

_NOISE = 0.3  # how far chance may raise a literal's score


class _Grower:
    """Samples are bit positions here, and a term is a list of literals."""

    def __init__(self, instance: FormulaInstance, budget: Budget) -> None:
        self.positives = sum(label << i for i, (_, label) in enumerate(instance.samples))
        self._everyone = (1 << len(instance.samples)) - 1
        columns = transpose([x for x, _ in instance.samples], instance.n)
        self._holders = columns + [column ^ self._everyone for column in columns]
        self._rng = random.Random(0)
        self._budget = budget

    def covered(self, term: list[int]) -> int:
        return reduce(and_, map(self._holders.__getitem__, term), self._everyone)

    def grow(self, waiting: int) -> list[int]:
        """A term that covers one waiting sample, many others, and no negative sample."""
        seed = self._rng.choice(list(members(waiting)))
        usable = [literal for literal, mask in enumerate(self._holders) if mask >> seed & 1]
        term: list[int] = []
        while wrong := self.covered(term) & ~self.positives:
            self._budget.check()
            term.append(self._best(usable, self.covered(term) & waiting, wrong))
        for literal in list(term):
            self._budget.check()
            rest = [other for other in term if other != literal]
            if not self.covered(rest) & ~self.positives:
                term = rest
        return term

    def _best(self, usable: list[int], right: int, wrong: int) -> int:
        """The literal of highest information gain (as in Quinlan's FOIL) that excludes a sample."""
        mistakes = wrong.bit_count()
        before = math.log1p(mistakes / right.bit_count())

        def gain(literal: int) -> float:
            kept = (right & self._holders[literal]).bit_count()
            left = (wrong & self._holders[literal]).bit_count()
            if left == mistakes:
                return -math.inf
            return kept * (before - math.log1p(left / kept)) * (1 + _NOISE * self._rng.random())

        return max(usable, key=gain)


def guess_few_terms(instance: FormulaInstance, budget: Budget) -> Formula:
    """Keep replacing terms until k of them cover every positive sample, or the budget ends.

    No sample may have both labels.
    """
    grower = _Grower(instance, budget)
    rng = random.Random(0)
    terms: list[tuple[list[int], int]] = []

    def missed_by(some: list[tuple[list[int], int]]) -> int:
        return grower.positives & ~reduce(or_, (covered for _, covered in some), 0)

    while missed_by(terms):
        budget.check()
        kept = terms if len(terms) < instance.k else [t for t in terms if rng.random() < 0.7]
        fresh: list[tuple[list[int], int]] = []
        while len(kept) + len(fresh) <= instance.k and (waiting := missed_by(kept + fresh)):
            term = grower.grow(waiting)
            fresh.append((term, grower.covered(term)))
        terms += fresh
        while len(terms) > instance.k:
            budget.check()
            twice = repeated(covered for _, covered in terms)
            terms.remove(min(terms, key=lambda term: (term[1] & ~twice).bit_count()))
    return as_formula([mask_of(term) for term, _ in terms], instance.n)
