"""Deciding one instance, by the paper's algorithms, by SAT, or by both in turns."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from verify.consistency.duality import negate_labels, swap_signs
from verify.consistency.formulas import solve_bounded_width, solve_with_backdoor
from verify.consistency.independent import solve_independent
from verify.consistency.limits import ticker
from verify.consistency.search_tree import solve_by_branching
from verify.consistency.terms import few_terms, shorten
from verify.errors import EngineFault, InputError, Undecided
from verify.solvers.budget import Budget
from verify.trusted.hypotheses import (
    FormulaInstance,
    GraphInstance,
    Hypothesis,
    Instance,
    Tick,
    fits,
    size_of,
)

ENGINES = ("auto", "search", "sat")
_FIRST_TURN_SECONDS = 0.25
_SECONDS_PER_EDGE = 2e-6


def _by_sat(instance: Instance, budget: Budget) -> Any:
    from verify.consistency.sat import solve_by_sat

    return solve_by_sat(instance, budget).hypothesis


def _in_turns(search: Callable[[Any, Tick], Any], instance: Instance, budget: Budget) -> Any:
    """Each method is exponentially slower than the other somewhere, so both get growing turns."""
    seconds = _FIRST_TURN_SECONDS
    if isinstance(instance, GraphInstance):
        seconds += _SECONDS_PER_EDGE * sum(len(graph) for graph, _ in instance.samples)
    while True:
        ticker(budget)()
        with suppress(Undecided):
            return search(instance, ticker(budget.at_most(seconds)))
        try:
            with suppress(Undecided):
                return _by_sat(instance, budget.at_most(2 * seconds))
        except InputError:  # the formula is past its size limit
            return search(instance, ticker(budget))
        seconds *= 4


def _find(instance: Instance, engine: str, budget: Budget) -> Any:
    if engine == "sat":
        return _by_sat(instance, budget)

    def run(search: Callable[[Any, Tick], Any], part: Instance, tick: Tick) -> Any:
        return search(part, tick) if engine == "search" else _in_turns(search, part, budget)

    tick = ticker(budget)
    if isinstance(instance, GraphInstance):
        exact_size = instance.problem == "independent-set"
        return run(solve_independent if exact_size else solve_by_branching, instance, tick)
    if instance.problem in ("dnf", "cnf"):
        return run(solve_bounded_width, instance, tick)
    return solve_with_backdoor(instance, None, tick, partial(run, few_terms))


def decide(instance: Instance, engine: str, budget: Budget) -> Hypothesis | None:
    """A hypothesis that has been evaluated on every sample, or None if there is none."""
    tick = ticker(budget)
    tick()
    hypothesis = _find(instance, engine, budget)
    if hypothesis is None:
        return None
    if isinstance(instance, FormulaInstance):
        if instance.problem.endswith("dnf"):
            hypothesis = shorten(instance, hypothesis, tick)
        else:
            hypothesis = swap_signs(shorten(negate_labels(instance), swap_signs(hypothesis), tick))
    if not fits(instance, hypothesis, tick):
        raise EngineFault(f"the {engine} engine's hypothesis does not fit the samples")
    return hypothesis


def largest_useful_k(instance: Instance) -> int:
    """If any k has a hypothesis, then some k up to this one has."""
    negatives = sum(not label for _, label in instance.samples)
    return {
        "term-dnf": len(instance.samples) - negatives,
        "clause-cnf": negatives,
        "independent-set": min(instance.n, 2 * negatives),  # keep one edge of each negative
    }.get(instance.problem, instance.n)


def decide_least(instance: Instance, engine: str, budget: Budget) -> Hypothesis | None:
    """A hypothesis for the least k that has one, whatever the instance's own k."""
    most = largest_useful_k(instance)
    best = None
    lower, upper = 0, most + 1
    while lower < upper:
        if instance.problem == "independent-set":  # exactly k, so a no says nothing of smaller k
            k = lower
        else:
            k = min(most, lower + lower // 2) if best is None else (lower + upper) // 2
        try:
            found = decide(instance._replace(k=k), engine, budget)
        except Undecided as error:
            known = "if there is one" if best is None else f"and at most {upper}"
            raise Undecided(f"{error}; the least k is at least {lower}, {known}") from None
        if found is None:
            lower = k + 1
        else:
            best, upper = found, size_of(instance, found)
    if best is not None and upper < lower:
        raise EngineFault(f"the {engine} engine both refuted and solved k = {upper}")
    return best
