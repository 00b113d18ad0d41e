"""The SAT engine. It uses the trusted encoding and evaluation, and none of the paper's algorithms.

It encodes only the samples that its models get wrong, so formulas and proofs stay small.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any, NamedTuple

from verify.consistency.bitsets import minimal_subset
from verify.errors import EngineFault, InputError
from verify.runtime.budget import NO_LIMIT, Budget
from verify.solvers.sat import Solver
from verify.trusted.cnf import MAX_LITERALS
from verify.trusted.consistency_encoding import GraphEncoding, Step, encoding_of
from verify.trusted.hypotheses import (
    DELETION_PROBLEMS,
    GraphInstance,
    Hypothesis,
    Instance,
    in_class,
    label_of,
)

# How long a sample's forbidden subgraphs may take to list, for each time it has been got wrong.
_LISTING_STEPS = 4000
_LITERALS_TO_COUNT = 13  # what the encoding charges for one variable of its counter


class SatRun(NamedTuple):
    hypothesis: Hypothesis | None
    steps: list[Step]  # how the trusted encoding rebuilds the clauses
    clauses: list[list[int]]  # they have a model exactly when there is a hypothesis


class _TooMany(Exception):
    pass


class _Steps(Budget):
    """A budget that also ends, with _TooMany, after a number of checks."""

    def __init__(self, allowance: int, within: Budget) -> None:
        super().__init__(within=within)
        self._left = allowance

    def check(self, *message: str) -> None:
        super().check(*message)
        if self._left < 0:
            raise _TooMany
        self._left -= 1


def _refuse_long_counter(instance: GraphInstance, vertices: int) -> None:
    """Else the formula would meet its limit only after seconds, and hundreds of megabytes."""
    counted = sum(min(place, instance.k) for place in range(vertices))
    if instance.k < instance.n and counted * _LITERALS_TO_COUNT > MAX_LITERALS:
        raise InputError(f"the formula would pass the limit of {MAX_LITERALS:,} literals")


def _can_list(instance: GraphInstance, index: int, allowance: int, budget: Budget) -> bool:
    graph = instance.samples[index][0]
    try:
        demands = GraphEncoding(instance).demands(graph, _Steps(allowance, budget))
    except (_TooMany, InputError):
        return False
    _refuse_long_counter(instance, len(set(chain(*demands))))
    return True


def _steps_against(
    instance: Instance, index: int, hypothesis: Any, failures: int, budget: Budget
) -> Iterator[Step]:
    """Steps that rule out a hypothesis which gets this sample wrong."""
    if isinstance(instance, GraphInstance) and instance.problem == "dominating-set":
        _refuse_long_counter(instance, instance.n)
    if not isinstance(instance, GraphInstance) or instance.problem not in DELETION_PROBLEMS:
        yield {"sample": index}
        return
    graph, label = instance.samples[index]
    if instance.problem == "fvs":
        whole = not label
    else:
        due = failures.bit_count() == 1
        whole = due and _can_list(instance, index, failures * _LISTING_STEPS, budget)
    if whole:
        yield {"sample": index}
        return

    def outside_class(kept: set[int]) -> bool:
        budget.check()
        return not in_class(instance, graph, kept, budget)

    present = set(range(instance.n) if instance.problem == "deletion" else chain(*graph))
    if not label:
        enough = minimal_subset(sorted(hypothesis), lambda gone: not outside_class(present - gone))
        yield {"sample": index, "vertices": sorted(enough)}
        return
    present -= hypothesis
    for _ in range(instance.k + 1):
        if not outside_class(present):
            return
        obstruction = minimal_subset(sorted(present), outside_class)
        yield {"sample": index, "vertices": sorted(obstruction)}
        present -= obstruction


def solve_by_sat(instance: Instance, budget: Budget = NO_LIMIT) -> SatRun:
    encoding = encoding_of(instance)
    clauses = encoding.formula.clauses
    steps: list[Step] = []
    failures: Counter[int] = Counter()
    encoded: set[int] = set()
    order = list(range(len(instance.samples)))
    with Solver(clauses, options={"phase": 0}) as solver:
        while solver.solve(budget):
            hypothesis = encoding.decode(solver.model())
            wrong = (
                index
                for index in order
                if label_of(instance, hypothesis, instance.samples[index][0], budget)
                != instance.samples[index][1]
            )
            batch = list(islice(wrong, 1 + len(failures) // 8))
            if not batch:
                return SatRun(hypothesis, steps, clauses)
            known = len(clauses)
            for index in batch:
                if index in encoded:
                    raise EngineFault("the SAT engine's model breaks a sample that it encodes")
                failures[index] += 1
                for step in _steps_against(instance, index, hypothesis, failures[index], budget):
                    encoding.add(step, budget)
                    steps.append(step)
                    if "vertices" not in step:
                        encoded.add(index)
            solver.add(clauses[known:])
            resume = order.index(batch[-1]) + 1
            order = order[resume:] + order[:resume]
    return SatRun(None, steps, clauses)
