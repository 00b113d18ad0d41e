"""Solves classes of a census again by SAT, with the product rule alone and checked proofs."""

import json
from collections.abc import Callable, Sequence
from typing import Any

from verify.dimension.batch import network_of_key
from verify.dimension.sat import ndim_by_sat
from verify.errors import EngineFault
from verify.pool import Failure, Pool


def audit(
    drawn: Sequence[Sequence[Any]], workers: int, progress: Callable[[int, int], None] | None
) -> None:
    """Raise EngineFault unless SAT gives each (lot, dimension, instance key) that dimension."""

    def solve_again(index: int) -> int | None:
        return ndim_by_sat(network_of_key(drawn[index][2]), rule="product", prove=True).ndim

    started = confirmed = 0
    with Pool(solve_again, workers) as pool:
        while confirmed < len(drawn):
            while pool.has_room and started < len(drawn):
                pool.submit(started)
                started += 1
            for index, answer in pool.finished(0.25):
                _, counted, key = drawn[index]
                if answer != counted:
                    found = answer.reason if isinstance(answer, Failure) else answer
                    raise EngineFault(
                        f"AUDIT FAILED: the search gave {counted} and SAT gave {found} on "
                        + json.dumps(network_of_key(key).to_json())
                    )
                confirmed += 1
            if progress:
                progress(confirmed, len(drawn))
