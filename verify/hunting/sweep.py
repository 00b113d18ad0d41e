"""Going through every class with at most n vertices, as a job in shards."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from verify.census.conditions import measurements
from verify.census.jobs import Job, Summary
from verify.dimension.batch import Batch, Key, network_of_key
from verify.errors import EngineFault
from verify.hunting.designs import Space
from verify.hunting.questions import Conjecture, Question
from verify.hunting.result import Hunt
from verify.multilayer.network import Network
from verify.runtime.budget import NO_LIMIT, Budget


def census_values(network: Network, names: Sequence[str]) -> dict[str, int]:
    return measurements(Batch.of([network]), NO_LIMIT).values(names)


class SweepJob(Job):
    """Its summaries count the "classes" and the "labelled" instances gone through."""

    def __init__(self, name: str, question: Question, space: Space) -> None:
        space.largest.require_enumerable(
            "`--search SECONDS` goes on past it, and `ndim --sample COUNT` samples it"
        )
        self.space, self.families = space, list(map(space.family, space.sizes))
        self._pieces = [(f, shard) for f in self.families for shard in range(f.shards)]
        self.shards, self.classes = len(self._pieces), sum(f.classes for f in self.families)
        settings = {"expression": question.expression, "where": question.where}
        self.parameters = {"job": name, **space.to_json(), **settings} if question.is_text else None

    def batches(self, shard: int) -> Iterator[Batch]:
        from verify.census.enumerator import enumerator

        family, index = self._pieces[shard]
        return enumerator(family).batches(index, family.shards)

    def require_complete(self, summary: Summary) -> None:
        totals = self.classes, sum(family.labelled for family in self.families)
        if (summary["classes"], summary["labelled"]) != totals:
            raise EngineFault(f"the sweep met {summary['classes']:,} of {self.classes:,} classes")


class HuntJob(SweepJob):
    any_order = False

    def __init__(self, conjecture: Conjecture, space: Space) -> None:
        super().__init__("hunt", conjecture, space)
        self.conjecture = conjecture
        # The smallest counterexample so far. Larger rows cannot replace it, so they are skipped.
        self._smallest: Key | None = None

    def needs(self, shard: int, so_far: Summary) -> bool:
        self._smallest = _smaller(self._smallest, so_far.get("counterexample"))
        return self._smallest is None or self._pieces[shard][0].n <= self._smallest[0]

    def summarise(self, shard: int, budget: Budget) -> Summary:
        seen, met, found = np.zeros(2, dtype=object), np.zeros(2, dtype=object), None
        for batch in self.batches(shard):
            seen += len(batch), int(batch.weight.sum())
            if smallest := self._smallest:
                if smallest[0] < batch.n:
                    break
                if smallest[0] == batch.n:
                    batch = batch.select(batch.edges <= smallest[1])
            rows, broken = self.conjecture.try_on(measurements(batch, budget), budget)
            met += len(rows), int(batch.weight[rows].sum())
            if len(broken):
                found = _smaller(found, batch.key(int(broken[batch.edges[broken].argmin()])))
                self._smallest = _smaller(self._smallest, found)
        return {"classes": seen[0], "labelled": seen[1], "met": list(met), "counterexample": found}

    def combine(self, first: Summary, second: Summary) -> Summary:
        return {
            "classes": first["classes"] + second["classes"],
            "labelled": first["labelled"] + second["labelled"],
            "met": [a + b for a, b in zip(first["met"], second["met"], strict=True)],
            "counterexample": _smaller(first["counterexample"], second["counterexample"]),
        }

    def result(self, summary: Summary) -> Hunt:
        hunt = self.conjecture.outcome(str(self.space), by_faces=not self.space.largest.needs_sat)
        if summary["counterexample"]:
            network = network_of_key(summary["counterexample"])
            values = census_values(network, self.conjecture.names)
            return replace(hunt, counterexample=network, values=values)
        self.require_complete(summary)
        return replace(hunt, instances=summary["met"][0], labelled=summary["met"][1])


def _smaller(first: Key | None, second: Key | None) -> Key | None:
    return min(filter(None, (first, second)), default=None)
