"""Estimates the histogram from uniformly drawn labelled instances, where no census is possible."""

from collections import Counter
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np

from verify import __version__
from verify.census.family import Family
from verify.census.jobs import Job, Summary, solve
from verify.dimension.batch import Batch, Integers
from verify.dimension.result import FACE_RULE, PRODUCT_RULE
from verify.errors import InputError

CONFIDENCE = 0.95
MAX_SAMPLES = 10**10
MAX_VERTICES = 12
MAX_LAYERS = 16


class Share(NamedTuple):
    """How often a dimension came up, and a Clopper–Pearson interval for its true share."""

    samples: int
    low: float
    high: float


@dataclass(frozen=True)
class Estimate:
    family: Family
    samples: int
    seed: int
    histogram: dict[int, Share]

    def to_json(self) -> dict[str, Any]:
        return {
            "format": "verify-sample",
            "version": 1,
            "tool": __version__,
            **asdict(self.family),
            "samples": self.samples,
            "seed": self.seed,
            "confidence": CONFIDENCE,
            "histogram": {
                str(ndim): {"share": share.samples / self.samples, **share._asdict()}
                for ndim, share in self.histogram.items()
            },
            "rules": [PRODUCT_RULE, FACE_RULE],
        }


def random_batch(family: Family, count: int, seed: tuple[int, int]) -> Batch:
    n, generator = family.n, np.random.default_rng(seed)
    closed = np.empty((count, n, family.k), dtype=np.uint16)
    for v in range(n):
        earlier = generator.integers(1 << v, size=(count, family.k), dtype=np.uint16)
        closed[:, v] = earlier | 1 << v
        for u in range(v):
            closed[:, u] |= (earlier >> u & 1) << v
    roles = np.array(family.roles, dtype=np.uint16).T
    unknown, conjunctive = roles.take(generator.integers(roles.shape[1], size=count), axis=1)
    return Batch(closed, unknown, conjunctive, np.ones(count, dtype=np.int64))


class SampleJob(Job):
    def __init__(self, family: Family, samples: int, seed: int = 0) -> None:
        if not 1 <= samples <= MAX_SAMPLES:
            raise InputError(f"the sample size must be from 1 to 10^10, not {samples}")
        if family.n > MAX_VERTICES or family.k > MAX_LAYERS:
            raise InputError(
                f"sampling is limited to {MAX_VERTICES} vertices and {MAX_LAYERS} layers, "
                "where the search is exact"
            )
        self.family, self.classes, self.seed = family, samples, seed
        self.shards = min(4096, -(-samples // 256))
        self.parameters = {"job": "sample", **asdict(family), "samples": samples, "seed": seed}

    def summarise(self, shard: int, stop: Integers) -> Summary:
        size = len(range(shard, self.classes, self.shards))
        counts = Counter[int]()
        for start in range(0, size, 1 << 16):
            seed = self.seed, start * self.shards + shard
            batch = random_batch(self.family, min(1 << 16, size - start), seed)
            counts.update(solve(batch, stop).ndim.tolist())
        return {"classes": size, "histogram": {str(ndim): n for ndim, n in counts.items()}}

    def combine(self, first: Summary, second: Summary) -> Summary:
        histogram = Counter[str](first["histogram"]) + Counter[str](second["histogram"])
        return {"classes": first["classes"] + second["classes"], "histogram": dict(histogram)}

    def result(self, summary: Summary) -> Estimate:
        from scipy.special import betaincinv

        total, tail = summary["classes"], (1 - CONFIDENCE) / 2
        histogram = {
            int(ndim): Share(
                hits,
                float(betaincinv(hits, total - hits + 1, tail)),
                float(betaincinv(hits + 1, total - hits, 1 - tail)) if hits < total else 1.0,
            )
            for ndim, hits in summary["histogram"].items()
        }
        return Estimate(self.family, total, self.seed, dict(sorted(histogram.items())))
