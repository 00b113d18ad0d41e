"""The census as a job: what each shard counts, and the checked result of them all."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import sqrt
from operator import add
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from verify.census.family import Family
from verify.census.jobs import Job, Summary
from verify.census.model import format_version
from verify.dimension.batch import Solved, network_of_key
from verify.dimension.faces.reuse import solve_batch
from verify.dimension.result import PRODUCT_RULE
from verify.errors import InputError
from verify.integers import whole_number
from verify.io.origin import header
from verify.multilayer.network import Network
from verify.runtime.budget import Budget

if TYPE_CHECKING:
    from verify.census.conditions import Statement

MAX_AUDIT = 1_000_000
_NOTHING: Summary = {
    "classes": 0, "histogram": {}, "capacity": 0, "below": [0, 0], "left_out": [0, 0], "drawn": [],
}  # fmt: skip


class Count(NamedTuple):
    classes: int
    labelled: int


@dataclass(frozen=True)
class Census:
    family: Family
    histogram: dict[int, Count]
    examples: dict[int, Network]  # for each dimension, an instance with the fewest edges
    greatest_capacity: int  # the largest capacity sum, found by brute force
    below_capacity: Count  # where the dimension is less than the capacity sum
    audited: int = 0  # how many classes SAT solved again, with the same answers
    seed: int = 0
    where: str | None = None  # the condition; all counts are of the instances that meet it

    @property
    def classes(self) -> int:
        return sum(count.classes for count in self.histogram.values())

    @property
    def labelled(self) -> int:
        return sum(count.labelled for count in self.histogram.values())

    @property
    def least(self) -> int:
        return min(self._dimensions())

    @property
    def greatest(self) -> int:
        return max(self._dimensions())

    def _dimensions(self) -> list[int]:
        if not self.histogram:
            raise InputError(f'no instance meets "{self.where}"')
        return list(self.histogram)

    @property
    def lower_bound_held(self) -> bool:
        """σ ≤ Ndim, shown by a validated shattered set for every class."""
        return all(ndim >= self.family.sigma for ndim in self.histogram)

    @property
    def upper_bound_held(self) -> bool:
        """Ndim ≤ kσ, from the capacities: the search itself cannot return more."""
        return self.greatest_capacity <= self.family.k * self.family.sigma

    def to_json(self) -> dict[str, Any]:
        audit = {"instances": self.audited, "seed": self.seed, "rules": [PRODUCT_RULE]}
        scope = self.family.to_json()
        if self.where is not None:
            whole = Count(self.family.classes, self.family.labelled)
            scope |= {"where": self.where, "out_of": whole._asdict()}
        return {
            **header("census", format_version({"job": "census", **scope})),
            **scope,
            "labelled": self.labelled,
            "classes": self.classes,
            "histogram": {
                str(ndim): {**count._asdict(), "example": self.examples[ndim].to_json()}
                for ndim, count in self.histogram.items()
            },
            "lower_bound_held": self.lower_bound_held,
            "upper_bound_held": self.upper_bound_held,
            "greatest_capacity": self.greatest_capacity,
            "below_capacity": self.below_capacity._asdict(),
            "rules": self.family.rules,
            "audit": audit if self.audited else None,
        }


class CensusJob(Job):
    def __init__(
        self, family: Family, audit: int | str = 0, seed: int = 0, where: "Statement | None" = None
    ) -> None:
        family.require_enumerable()
        seed = whole_number(seed, "the seed", 0)
        self.family, self.seed = family, seed
        self.classes, self.shards = family.classes, family.shards
        wanted = str(audit).strip().lower()
        if wanted != "all" and not (wanted.isdecimal() and len(wanted) < 20):
            raise InputError(f'the audit takes a count or "all", not {audit!r}')
        self.audit = self.classes if wanted == "all" else min(self.classes, int(wanted))
        if self.audit > MAX_AUDIT:
            raise InputError(f"an audit is limited to {MAX_AUDIT:,} classes, not {self.audit:,}")
        self.parameters = {"job": "census", **family.to_json(), "audit": self.audit, "seed": seed}
        self.where = None
        if where is not None:
            from verify.census.conditions import Condition  # a plain census starts sooner without

            self.where = Condition(where)
            named = self.parameters | {"where": self.where.text}
            self.parameters = named if self.where.formula else None

    def summarise(self, shard: int, budget: Budget) -> Summary:
        from verify.census.counting import tally
        from verify.census.enumerator import enumerator

        summary = _NOTHING
        lots = np.random.default_rng([self.seed, shard]) if self.audit else None
        solve = self.where.solve_where_true if self.where else solve_batch
        for batch in enumerator(self.family).batches(shard, self.shards):
            solved = solve(batch, budget, brute_force=True)
            counted = tally(solved) | {
                "classes": len(batch),
                "left_out": [
                    len(batch) - len(solved),
                    int(batch.weight.sum() - solved.weight.sum()),
                ],
                "drawn": self._draw(solved, lots, summary["drawn"]) if lots else [],
            }
            summary = self.combine(summary, counted)
        return summary

    def _draw(self, solved: Solved, lots: "np.random.Generator", earlier: list[Any]) -> list[Any]:
        """Each class draws a lot, and the lowest lots of the whole census are audited."""
        cutoff = (self.audit + 10 * sqrt(self.audit) + 50) / self.classes
        if self.where:  # nobody knows yet how many classes will draw
            cutoff = max(earlier)[0] if len(earlier) >= self.audit else 1
        drawn = lots.random(len(solved))
        rows = np.flatnonzero(drawn < cutoff)
        lowest = rows[drawn[rows].argsort()[: self.audit]].tolist()
        return [[drawn[row].item(), int(solved.ndim[row]), solved.key(row)] for row in lowest]

    def combine(self, first: Summary, second: Summary) -> Summary:
        histogram = dict(first["histogram"])
        for ndim, (classes, labelled, example) in second["histogram"].items():
            old = histogram.get(ndim, (0, 0, example))
            histogram[ndim] = [old[0] + classes, old[1] + labelled, min(old[2], example)]
        drawn = first["drawn"] + second["drawn"]
        first, second = _NOTHING | first, _NOTHING | second  # version 1 lacks "left_out"
        return {
            "classes": first["classes"] + second["classes"],
            "histogram": histogram,
            "capacity": max(first["capacity"], second["capacity"]),
            **{key: list(map(add, first[key], second[key])) for key in ("below", "left_out")},
            "drawn": sorted(drawn)[: self.audit] if len(drawn) > 2 * self.audit else drawn,
        }

    def result(self, summary: Summary) -> Census:
        """The census, once its totals agree with Burnside's count and the labelled total."""

        rows: list[Any] = sorted((int(ndim), *row) for ndim, row in summary["histogram"].items())
        census = Census(
            self.family,
            {ndim: Count(classes, labelled) for ndim, classes, labelled, _ in rows},
            {ndim: network_of_key(example) for ndim, _, _, example in rows},
            summary["capacity"],
            Count(*summary["below"]),
            where=self.where.text if self.where else None,
        )
        classes, labelled = (_NOTHING | summary)["left_out"]
        self.family.require_complete(census.classes + classes, census.labelled + labelled)
        return census

    def audited(
        self, summary: Summary, workers: int | None, progress: Callable[[int, int], None] | None
    ) -> Census:
        """The result, once SAT agrees on the classes that were drawn."""
        census = self.result(summary)
        if not self.audit:
            return census
        from verify.census.audit import audit

        drawn = sorted(summary["drawn"])[: self.audit]
        audit(drawn, workers, progress)
        return replace(census, audited=len(drawn), seed=self.seed)
