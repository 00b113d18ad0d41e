"""A condition on instances, as an expression or a Python function, and its truth on a batch."""

from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from verify.census.expressions import Expression
from verify.dimension.batch import Batch, Integers, Solved
from verify.dimension.faces.reuse import capacity_sums, solve_batch
from verify.dimension.invariants import Measurements
from verify.errors import InputError
from verify.multilayer.network import Network
from verify.runtime.budget import Budget
from verify.runtime.open_answers import settled

Statement = str | Callable[[Any], bool]
Truths = NDArray[np.bool_]


def measurements(batch: Batch, budget: Budget, *, brute_force: bool = False) -> Measurements:
    """The invariants of a census's batch. Capacities alone cost no search."""
    solve = partial(solve_batch, budget=budget, brute_force=brute_force)
    return Measurements(
        batch, solve, partial(capacity_sums, budget=budget, brute_force=brute_force)
    )


class Query:
    """What a user asks of each instance: an expression, or a function of networkx layers."""

    NOUN, LANGUAGE = "condition", Expression

    def __init__(self, given: Any) -> None:
        if not isinstance(given, str) and not callable(given):
            raise InputError(f"a {self.NOUN} is an expression or a function of networkx layers")
        self._given, self.formula = given, self.LANGUAGE(given) if isinstance(given, str) else None
        self.text = self.formula.text if self.formula else getattr(given, "__name__", repr(given))
        self.names = self.formula.names if self.formula else []


class Condition(Query):
    def holds(self, measured: Measurements, budget: Budget, without: str = "") -> Truths:
        """A row also passes if its truth cannot be told `without` that invariant."""
        batch, test = measured.batch, self.formula
        if not len(batch):
            return np.zeros(0, dtype=np.bool_)
        if test is None:
            return np.array(list(map(self.ask, batch.networks(budget))))
        names = tuple(name for name in self.names if name != without)
        kinds, examples = kinds_of(measured, names)
        values = np.array([measured[name][examples] for name in names], dtype=np.int64)
        rows = values.reshape(len(names), len(examples)).T.tolist()
        return np.array([_evaluate(test, names, tuple(row)) for row in rows]).take(kinds)

    def kept(self, measured: Measurements, budget: Budget, without: str = "") -> Measurements:
        return measured.select(np.flatnonzero(self.holds(measured, budget, without)))

    def solve_where_true(
        self, batch: Batch, budget: Budget, *, brute_force: bool = False
    ) -> Solved:
        """Rows that fail without a look at their dimension are never searched."""
        measured = self.kept(measurements(batch, budget, brute_force=brute_force), budget, "ndim")
        solved = measured.solved
        return solved.select(self.holds(measured, budget)) if "ndim" in self.names else solved

    def ask(self, network: Network) -> bool:
        """A function's answer. Undecided if it rests on an open interval."""
        answer = settled(self._given, network.to_graphs())
        if not isinstance(answer, bool | np.bool_):
            raise InputError(f"{self.text} must return True or False, not {answer!r}")
        return bool(answer)


def kinds_of(measured: Measurements, names: Iterable[str]) -> tuple[Integers, Integers]:
    """Each row's kind, which it shares with rows of the same values, and a row of each kind.

    Few rows differ in the invariants used, so exact arithmetic on each kind costs little.
    """
    rows = len(measured.batch)
    kinds, count = np.zeros(rows, dtype=np.int64), 1
    # Ndim comes first, as the search gives the capacities too.
    for column in (measured[name] for name in sorted(names, key="ndim".__ne__)):
        if count * (values := int(column.max(initial=0)) + 1) >= 1 << 62:
            kinds, count = np.unique(kinds, return_inverse=True)[1], rows
        kinds, count = kinds * values + column, count * values
    if count > rows:
        kinds, count = np.unique(kinds, return_inverse=True)[1], rows
    example = np.full(count, -1)
    example[kinds] = np.arange(rows)
    return (np.cumsum(example >= 0) - 1).take(kinds), example[example >= 0]


@lru_cache(maxsize=1 << 16)
def _evaluate(expression: Expression, names: tuple[str, ...], values: tuple[int, ...]) -> bool:
    try:
        return expression(dict(zip(names, values, strict=True)))
    except KeyError as missing:
        if missing.args[0] not in set(expression.names) - set(names):
            raise
        return True
