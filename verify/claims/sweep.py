"""One pass of a claim or a mutant over a scope: what a worker does, and how the pieces add up."""

from array import array
from ctypes import c_int64
from dataclasses import dataclass, field
from itertools import islice
from multiprocessing.sharedctypes import RawValue
from typing import Any, NamedTuple

from verify.claims.framework import Claim, Json, Scope, blocks_to_json

_NOWHERE = 1 << 62


class Share(NamedTuple):
    """What one of a part's shards saw."""

    counts: "array[int]"  # for each case in turn, the instances that met the premise
    position: int = _NOWHERE  # of its counterexample, in the whole part
    counterexample: Json | None = None


def evidence(claim: Claim[Any], case: Any) -> Json:
    explanation = blocks_to_json(claim.explain(case)) if claim.explain else []
    return {"instance": claim.encode(case), "explanation": explanation}


@dataclass
class Sweep:
    """Parts run one after another, and a part's shards side by side."""

    claim: Claim[Any]
    scope: Scope[Any]
    parts: list[Json] = field(default_factory=list)
    counterexample: Json | None = None
    _shares: dict[int, Share] = field(default_factory=dict)
    # Shared with the workers: a shard stops once it is past another shard's counterexample.
    _earliest: Any = field(default_factory=lambda: RawValue(c_int64, _NOWHERE))

    @property
    def done(self) -> bool:
        return self.counterexample is not None or len(self.parts) == len(self.scope.parts)

    def run(self, part: int, shard: int, shards: int) -> Share:
        """In a worker: judge every `shards`-th case of the part."""
        counts = array("q")
        cases = enumerate(self.scope.parts[part].instances())
        for position, case in islice(cases, shard, None, shards):
            if position > self._earliest.value:
                break
            met, counterexamples = self.claim.examine(case)
            counts.append(met)
            if counterexamples:
                self._earliest.value = min(position, self._earliest.value)
                return Share(counts, position, evidence(self.claim, *counterexamples))
        return Share(counts)

    def absorb(self, shard: int, shards: int, share: Share) -> bool:
        """Take in a shard's answer, and say whether its part is now complete."""
        self._shares[shard] = share
        if len(self._shares) < shards:
            return False
        part = self.scope.parts[len(self.parts)]
        first = min(self._shares.values(), key=lambda share: share.position)
        # Count only up to the first counterexample, so that the cores make no difference.
        count = sum(
            sum(share.counts[: (first.position - shard) // shards + 1])
            for shard, share in self._shares.items()
        )
        self.parts.append({"label": part.label, "sampled": part.sampled, "instances": count})
        self._shares = {}
        if first.counterexample:
            self.counterexample = first.counterexample | {
                "part": part.label,
                "sampled": part.sampled,
                "smallest_in": self.scope.description,
                "order": self.scope.order,
            }
        return True
