"""First-order formulas that read like the papers, and arguments made of them."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import z3

Formula = Any  # a Z3 expression, or a Python bool or int that Z3 converts
Predicate = Callable[..., Formula]


class Quantifiers:
    """∀ and ∃ over a lambda, whose parameters take their sorts from their names."""

    def __init__(self, **sorts: z3.SortRef) -> None:
        self._sorts = sorts
        self._depth = 0

    def every(self, body: Predicate) -> Formula:
        return z3.ForAll(*self._bind(body))

    def some(self, body: Predicate) -> Formula:
        return z3.Exists(*self._bind(body))

    def _bind(self, body: Predicate) -> tuple[list[Formula], Formula]:
        # Naming by depth keeps an inner quantifier from capturing an outer variable.
        self._depth += 1
        try:
            names = inspect.signature(body).parameters
            variables = [z3.Const(f"{name}.{self._depth}", self._sorts[name]) for name in names]
            return variables, body(*variables)
        finally:
            self._depth -= 1


def relation(name: str, *sorts: z3.SortRef) -> Predicate:
    return z3.Function(name, *sorts, z3.BoolSort())


def number(name: str, *sorts: z3.SortRef) -> Predicate:
    return z3.Function(name, *sorts, z3.IntSort())


class Line(NamedTuple):
    name: str
    formula: Formula


class Obligation(NamedTuple):
    premises: tuple[Line, ...]
    goal: Line


@dataclass
class Argument:
    """Premises, then what follows from them. A function writes it, as is or as one mutant.

    Whatever is not a premise or a conclusion bears only on the queries that must be satisfiable:
    `elements` and `setting` make a small concrete world of them, one for each of `cases`.
    """

    mutant: str | None = None
    mutants: list[str] = field(default_factory=list)
    premises: list[Line] = field(default_factory=list)
    conclusions: list[Line] = field(default_factory=list)
    obligations: list[Obligation] = field(default_factory=list)
    elements: dict[str, tuple[str, ...]] = field(default_factory=dict)
    setting: list[Line] = field(default_factory=list)
    examples: list[Line] = field(default_factory=list)
    cases: dict[str, Formula] = field(default_factory=dict)
    _lemmas: list[Line] = field(default_factory=list)

    def assume(self, name: str, formula: Formula) -> None:
        self.premises.append(Line(name, formula))

    def need(self, name: str, formula: Formula) -> None:
        """A premise, with the mutant that drops it."""
        if not self.mutated(f"without the premise that {name}"):
            self.assume(name, formula)

    def mutated(self, mutant: str) -> bool:
        """Declare a mutant, and say whether it is the one being written."""
        if mutant not in self.mutants:
            self.mutants.append(mutant)
        return mutant == self.mutant

    def step(self, name: str, formula: Formula) -> None:
        """An obligation that later ones may use."""
        line = Line(name, formula)
        self.obligations.append(Obligation((*self.premises, *self._lemmas), line))
        self._lemmas.append(line)

    def conclude(self, name: str, formula: Formula) -> None:
        """An obligation that is part of the statement. Every mutant must falsify one of these."""
        line = Line(name, formula)
        self.obligations.append(Obligation((*self.premises, *self._lemmas), line))
        self.conclusions.append(line)

    def for_example(self, name: str, formula: Formula) -> None:
        """The premises must be satisfiable together with this, so not only in a trivial way."""
        self.examples.append(Line(name, formula))

    def small(self, sort: z3.SortRef, size: int) -> list[Formula]:
        """Look for models in which the sort has this many elements, and return those."""
        names = tuple(f"{sort.name().lower()}.{index}" for index in range(size))
        self.elements[sort.name()] = names
        return [z3.Const(name, sort) for name in names]
