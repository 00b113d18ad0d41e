"""The best instance of each size for a quantity: exact by census, or the best a search found."""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from verify.census.conditions import kinds_of, measurements
from verify.census.jobs import Summary
from verify.dimension.batch import Batch, Key, network_of_key
from verify.hunting.designs import Space
from verify.hunting.gauges import approximately
from verify.hunting.questions import Objective
from verify.hunting.result import Searched
from verify.hunting.sweep import SweepJob, census_values
from verify.io.origin import header
from verify.multilayer.network import Network
from verify.runtime.budget import Budget


@dataclass(frozen=True)
class Best:
    value: Any  # a Fraction, or a number with logarithms or roots
    network: Network
    values: dict[str, int]  # its invariants
    exact: bool  # whether no instance of its size is better; if not, `value` is only a bound

    @property
    def value_text(self) -> str:
        short = isinstance(self.value, Fraction) and self.value.denominator < 10**6
        return str(self.value) if short else f"≈{approximately(self.value):.6g}"

    def to_json(self) -> dict[str, Any]:
        whole = isinstance(self.value, Fraction) and self.value.denominator == 1
        return {
            "n": self.network.n,
            "value": int(self.value) if whole else approximately(self.value),
            "value_text": self.value_text,
            "exact": self.exact,
            "values": self.values,
            "instance": self.network.to_json(),
        }


@dataclass(frozen=True)
class Extremes:
    direction: str
    expression: str
    where: str | None
    space: Space
    rules: tuple[str, ...]
    best: dict[int, Best]  # by n; a size is absent if nothing met the premise
    search: Searched | None = None

    @classmethod
    def of(cls, objective: Objective, space: Space, best: dict[int, Best]) -> "Extremes":
        rules = objective.rules_given(by_faces=not space.largest.needs_sat)
        return cls(objective.direction, objective.expression, objective.where, space, rules, best)

    def to_json(self) -> dict[str, Any]:
        return {
            **header("extremes"),
            "direction": self.direction,
            "expression": self.expression,
            "where": self.where,
            "scope": str(self.space),
            "best": [best.to_json() for best in self.best.values()],
            "search": self.search and self.search._asdict(),
            "rules": list(self.rules),
        }


class ExtremesJob(SweepJob):
    def __init__(self, objective: Objective, space: Space) -> None:
        super().__init__(objective.direction, objective, space)
        self._objective = objective

    def summarise(self, shard: int, budget: Budget) -> Summary:
        classes = labelled = 0
        leaders = []
        for batch in self.batches(shard):
            classes, labelled = classes + len(batch), labelled + int(batch.weight.sum())
            leaders += self._leader(batch, budget)
        best = [max(leaders, key=lambda leader: leader[:2])[2]] if leaders else []
        return {"classes": classes, "labelled": labelled, "best": best}

    def _leader(self, batch: Batch, budget: Budget) -> list[tuple[Any, int, Key]]:
        """The best row with the fewest edges, after what ranks it; or nothing."""
        objective, measured = self._objective, measurements(batch, budget)
        if objective.premise:
            measured = objective.premise.kept(measured, budget)
        batch, formula = measured.batch, objective.quantity.formula
        if not len(batch):
            return []
        if formula:
            kinds, rows = kinds_of(measured, formula.names)
            numbers = [formula.value(measured.values(formula.names, row)) for row in rows]
        else:
            kinds = np.arange(len(batch))
            numbers = list(map(objective.quantity.ask, batch.networks(budget)))
        top = (max if objective.sign > 0 else min)(numbers)
        tied = np.flatnonzero(np.array([number == top for number in numbers]).take(kinds))
        key = batch.key(int(tied[batch.edges[tied].argmin()]))
        return [(objective.sign * top, -key[1], key)]

    def combine(self, first: Summary, second: Summary) -> Summary:
        best: dict[int, Key] = {}
        for key in sorted([*first["best"], *second["best"]]):
            rival = best.setdefault(key[0], key)
            if rival is not key and self._gain(key) > self._gain(rival):
                best[key[0]] = key
        totals = {name: first[name] + second[name] for name in ("classes", "labelled")}
        return totals | {"best": list(best.values())}

    def _gain(self, key: Key) -> Any:
        return self._objective.sign * _measured(self._objective, network_of_key(key)).value

    def result(self, summary: Summary) -> Extremes:
        self.require_complete(summary)
        networks = map(network_of_key, summary["best"])
        best = {network.n: _measured(self._objective, network) for network in networks}
        return Extremes.of(self._objective, self.space, best)


@lru_cache(maxsize=64)
def _measured(objective: Objective, network: Network) -> Best:
    """A summary is JSON, which cannot hold an exact value, so that is found again."""
    values = census_values(network, objective.names)
    return Best(objective.value(network, values), network, values, exact=True)
