"""The paper's algorithms for the four kinds of formula."""

from collections.abc import Callable

from verify.consistency.duality import negate_labels, negate_variables, swap_signs
from verify.consistency.kernel import kernelize, least_backdoor
from verify.consistency.terms import few_terms, short_terms
from verify.trusted.hypotheses import Formula, FormulaInstance, Tick, no_limit

KernelSolver = Callable[[FormulaInstance, Tick], Formula | None]


def solve_with_backdoor(
    instance: FormulaInstance,
    rare: bool | None = None,
    tick: Tick = no_limit,
    solve_kernel: KernelSolver = few_terms,
) -> Formula | None:
    """Theorem 5.6: a consistent k-term DNF or k-clause CNF, or None.

    `rare` is the value that is rare outside the backdoor. By default it is the one with the
    smaller backdoor. The answer is right whatever the backdoor's size.
    """
    is_cnf = instance.problem == "clause-cnf"
    if is_cnf:
        instance = negate_labels(instance)
    views = {
        value: instance if value else negate_variables(instance)
        for value in ((True, False) if rare is None else (rare,))
    }
    backdoors = {value: least_backdoor(view) for value, view in views.items()}
    rare = min(backdoors, key=lambda value: backdoors[value].bit_count())
    kernel, lift = kernelize(views[rare], backdoors[rare])
    formula = solve_kernel(kernel, tick)
    if formula is None:
        return None
    return swap_signs(lift(formula)) if is_cnf == rare else lift(formula)


def solve_bounded_width(instance: FormulaInstance, tick: Tick = no_limit) -> Formula | None:
    """The XP algorithm: a consistent k-DNF or k-CNF, or None."""
    if instance.problem == "dnf":
        return short_terms(instance, tick)
    formula = short_terms(negate_labels(instance), tick)
    return None if formula is None else swap_signs(formula)
