"""What a hunt asks of the instances that meet a premise, and the goal that this sets a search."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from verify.census.conditions import Condition, Query, Statement
from verify.census.expressions import Values
from verify.dimension.batch import Integers
from verify.dimension.invariants import Measurements
from verify.dimension.result import FACE_RULE, PRODUCT_RULE
from verify.hunting.gauges import Guide, Measure, Quantity, approximately
from verify.hunting.result import Hunt
from verify.multilayer.network import Network
from verify.runtime.budget import Budget


class Gauge(NamedTuple):
    """A score, at its best when highest."""

    score: Callable[[Any], float]
    names: tuple[str, ...] = ()
    of_values: bool = False  # it takes the named invariants, and not the network


class Goal(NamedTuple):
    premise: Gauge | None  # 0 where it is met, and negative elsewhere
    gain: Gauge
    enough: float | None  # the gain that ends the search


def _nearness(condition: Condition, wanted: bool) -> Gauge:
    if not condition.formula:
        return Gauge(lambda network: -float(condition.ask(network) != wanted))
    guide = Guide(condition.text)
    return Gauge(lambda values: -guide.distance(values, wanted), tuple(guide.names), of_values=True)


class Question:
    """A statement or a quantity, about the instances that meet a premise."""

    def __init__(self, subject: Query, where: Statement | None) -> None:
        self.premise = None if where is None else Condition(where)
        self.expression, self.where = subject.text, self.premise.text if self.premise else None
        parts = [subject, self.premise] if self.premise else [subject]
        self.is_text = all(part.formula for part in parts)
        self.names = list(dict.fromkeys(name for part in parts for name in part.names))

    def rules_given(self, *, by_faces: bool) -> tuple[str, ...]:
        """What the invariants rest on. Majority masters are solved without the face rule."""
        product = (PRODUCT_RULE,) if "ndim" in self.names else ()
        uses_faces = by_faces and (product or "capacity" in self.names)
        return (*product, FACE_RULE) if uses_faces else product


class Conjecture(Question):
    def __init__(self, statement: Statement, where: Statement | None = None) -> None:
        self.conclusion = Condition(statement)
        super().__init__(self.conclusion, where)

    def outcome(self, scope: str, *, by_faces: bool, **found: Any) -> Hunt:
        rules = self.rules_given(by_faces=by_faces)
        return Hunt(self.expression, self.where, scope, rules, is_text=self.is_text, **found)

    def try_on(self, measured: Measurements, budget: Budget) -> tuple[Integers, Integers]:
        """The rows that meet the premise, and those of them that break the conclusion."""
        rows = np.arange(len(measured.batch))
        if self.premise is not None:
            rows = np.flatnonzero(self.premise.holds(measured, budget))
            measured = measured.select(rows)
        return rows, rows[~self.conclusion.holds(measured, budget)]

    def goal(self) -> Goal:
        premise = _nearness(self.premise, True) if self.premise else None
        return Goal(premise, _nearness(self.conclusion, False), 0.0)


class Objective(Question):
    """A quantity to make as large or as small as a premise allows."""

    def __init__(self, measure: Measure, where: Statement | None, direction: str) -> None:
        self.quantity, self.direction = Quantity(measure), direction
        self.sign = {"maximise": 1, "minimise": -1}[direction]
        super().__init__(self.quantity, where)

    def value(self, network: Network, values: Values) -> Any:
        formula = self.quantity.formula
        return formula.value(values) if formula else self.quantity.ask(network)

    def goal(self) -> Goal:
        formula, sign = self.quantity.formula, self.sign
        measure: Callable[[Any], Any] = formula.value if formula else self.quantity.ask
        names = tuple(self.quantity.names)
        gain = Gauge(lambda given: sign * approximately(measure(given)), names, bool(formula))
        return Goal(_nearness(self.premise, True) if self.premise else None, gain, None)
