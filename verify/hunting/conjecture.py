"""A statement with its premise, and its truth on each row of a batch."""

from typing import Any

import numpy as np

from verify.census.conditions import Condition, Statement
from verify.dimension.batch import Integers
from verify.dimension.invariants import Measurements
from verify.dimension.result import FACE_RULE, PRODUCT_RULE
from verify.hunting.gauges import Quantity
from verify.hunting.result import Hunt
from verify.runtime.budget import Budget


class Question:
    """A statement or a quantity, about the instances that meet a premise."""

    def __init__(self, subject: Condition | Quantity, where: Statement | None) -> None:
        self.premise = None if where is None else Condition(where)
        self.expression, self.where = subject.text, self.premise.text if self.premise else None
        parts = [subject, self.premise] if self.premise else [subject]
        self.is_text = all(part.is_text for part in parts)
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
