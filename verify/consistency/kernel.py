"""Lemma 5.2: the backdoor, the three reduction rules and the kernel of k-term DNF.

A backdoor is a mask S of variables. Outside it, each sample has at most one true variable and
each variable is true in at most one sample. The rules accept any S, and return None where their
premise fails. Each applies wherever it can, or once, at `only`.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from verify.bit_columns import transpose
from verify.consistency.bitsets import repeated
from verify.trusted.hypotheses import Formula, FormulaInstance, members


class Reduced(NamedTuple):
    """A smaller instance, and the map from its solutions to solutions of the original."""

    instance: FormulaInstance
    lift: Callable[[Formula], Formula]


def least_backdoor(instance: FormulaInstance) -> int:
    """The variables true in two samples, and all but the first of each sample's others."""
    backdoor = repeated(x for x, _ in instance.samples)
    unshared = ~backdoor
    for x, _ in instance.samples:
        own = x & unshared
        backdoor |= own & (own - 1)
    return backdoor


def _pivots(instance: FormulaInstance, backdoor: int, label: bool) -> dict[int, int]:
    """The samples with this label and exactly one true variable outside S, and that variable."""
    outside = ~backdoor
    return {
        index: own.bit_length() - 1
        for index, (x, given) in enumerate(instance.samples)
        if given == label and (own := x & outside).bit_count() == 1
    }


def _droppable(instance: FormulaInstance, pivots: dict[int, int], only: int | None) -> list[int]:
    wanted: Iterable[int] = pivots if only is None else pivots.keys() & {only}
    shared = repeated(x for x, _ in instance.samples) if wanted else 0
    return [index for index in wanted if not shared >> pivots[index] & 1]


def _without(instance: FormulaInstance, dropped: set[int]) -> FormulaInstance:
    kept = [one for index, one in enumerate(instance.samples) if index not in dropped]
    return instance._replace(samples=tuple(kept))


def drop_positives(
    instance: FormulaInstance, backdoor: int, only: int | None = None, *, as_printed: bool = False
) -> Reduced | None:
    """Claim 5.3: of k + 2 positive samples that agree on S, drop one with a private variable.

    As printed, the samples need not agree on S, and the lifting edits the first term without a
    plain literal. That version is false.
    """
    pivots = _pivots(instance, backdoor, True)
    if len(pivots) < instance.k + 2:
        return None
    agreeing = 0 if as_printed else backdoor
    classes: dict[int, dict[int, int]] = {}  # pattern on S -> pivot -> sample
    for index, pivot in pivots.items():
        x = instance.samples[index][0]
        classes.setdefault(x & agreeing, {})[pivot] = x
    dropped = set()
    freed: dict[int, int] = {}
    for index in _droppable(instance, pivots, only):
        pattern = instance.samples[index][0] & agreeing
        if len(classes[pattern]) >= instance.k + 2:
            del classes[pattern][pivots[index]]
            dropped.add(index)
            freed[pattern] = freed.get(pattern, 0) | 1 << pivots[index]

    def lift(formula: Formula) -> Formula:
        terms = list(formula)
        for pattern, variables in freed.items():
            others = classes[pattern].values()
            for place, (plain, negated) in enumerate(terms):
                covered = sum(x & plain == plain and not x & negated for x in others)
                if not plain if as_printed else covered >= 2:
                    terms[place] = plain, negated & ~variables
                    break
        return tuple(terms)

    return Reduced(_without(instance, dropped), lift) if dropped else None


def drop_negatives(
    instance: FormulaInstance, backdoor: int, only: int | None = None
) -> Reduced | None:
    """Claim 5.4: drop a negative sample whose one true variable outside S is private."""
    pivots = _pivots(instance, backdoor, False)
    dropped = _droppable(instance, pivots, only)
    if not dropped:
        return None

    def lift(formula: Formula) -> Formula:
        private = sum(1 << pivots[index] for index in dropped)
        return tuple([(plain, negated | private) for plain, negated in formula])

    return Reduced(_without(instance, set(dropped)), lift)


def merge_variables(instance: FormulaInstance, only: int | None = None) -> Reduced | None:
    """Claim 5.5: drop a variable that equals another on every sample, and renumber the rest."""
    problem, n, k, samples = instance
    columns = transpose([x for x, _ in samples], n)
    if only is None:
        kept = sorted({columns[v]: v for v in reversed(range(n))}.values())
    else:
        kept = [v for v in range(n) if v != only or columns.count(columns[v]) == 1]
    if len(kept) == n:
        return None
    rows = transpose([columns[v] for v in kept], len(samples))
    smaller = tuple([(x, label) for x, (_, label) in zip(rows, samples, strict=True)])

    def spread(mask: int) -> int:
        return sum(1 << kept[v] for v in members(mask))

    def lift(formula: Formula) -> Formula:
        return tuple([(spread(plain), spread(negated)) for plain, negated in formula])

    return Reduced(FormulaInstance(problem, len(kept), k, smaller), lift)


def kernelize(instance: FormulaInstance, backdoor: int | None = None) -> Reduced:
    """Apply the rules in turn, with a least backdoor unless one is given.

    At most 2^s (k + 2) samples remain, on at most s + 2^s (k + 2) + 1 variables.
    """
    if backdoor is None:
        backdoor = least_backdoor(instance)
    lifts = []
    for rule in drop_negatives, drop_positives, None:
        if step := rule(instance, backdoor) if rule else merge_variables(instance):
            instance = step.instance
            lifts.append(step.lift)

    def lift(formula: Formula) -> Formula:
        for undo in reversed(lifts):
            formula = undo(formula)
        return formula

    return Reduced(instance, lift)


def one_term(instance: FormulaInstance) -> Formula:
    """The term that Section 5 promises when no sample has two true variables.

    It fails if the zero vector is negative, and then one term may not be enough.
    """
    return ((0, sum(x for x, label in instance.samples if not label)),)
