"""What a search is after: the greatest gain among the instances that meet a premise."""

from collections.abc import Callable
from typing import Any, NamedTuple

from verify.census.conditions import Condition, Statement
from verify.census.expressions import Values
from verify.hunting.conjecture import Conjecture, Question
from verify.hunting.gauges import Guide, Measure, Quantity, approximately
from verify.multilayer.network import Network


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
    if not condition.is_text:
        return Gauge(lambda network: -float(condition.ask(network) != wanted))
    guide = Guide(condition.text)
    return Gauge(lambda values: -guide.distance(values, wanted), tuple(guide.names), of_values=True)


def refuting(conjecture: Conjecture) -> Goal:
    premise = _nearness(conjecture.premise, True) if conjecture.premise else None
    return Goal(premise, _nearness(conjecture.conclusion, False), 0.0)


class Objective(Question):
    """A quantity to make as large or as small as a premise allows."""

    def __init__(self, measure: Measure, where: Statement | None, *, greatest: bool) -> None:
        self.quantity, self.sign = Quantity(measure), 1 if greatest else -1
        self.direction = "maximise" if greatest else "minimise"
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
