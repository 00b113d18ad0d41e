"""Solves classes of a census again by SAT, with the product rule alone and checked proofs."""

import json
from collections.abc import Callable, Sequence
from contextlib import closing
from typing import Any

from verify.dimension.batch import network_of_key
from verify.dimension.sat import ndim_by_sat
from verify.errors import EngineFault, Undecided
from verify.runtime.pool import Failure, run_all


def audit(
    drawn: Sequence[Sequence[Any]], workers: int | None, progress: Callable[[int, int], None] | None
) -> None:
    """Return only if SAT gives each (lot, dimension, instance key) that dimension.

    A disagreement is an EngineFault, which discards the census. A worker that is killed or meets a
    limit says nothing against the counts, so that is Undecided and the checkpoint stays.
    """

    def solve_again(row: Sequence[Any]) -> EngineFault | Undecided | None:
        _, counted, key = row
        try:
            found = ndim_by_sat(network_of_key(key), rule="product", prove=True)
        except EngineFault as fault:
            return fault
        if found.ndim == counted:
            return None
        complaint = f"the search gave {counted} and SAT gave {found.ndim or found}"
        return (Undecided if found.lower <= counted <= found.upper else EngineFault)(complaint)

    with closing(run_all(solve_again, drawn, workers)) as outcomes:
        for confirmed, ((_, _, key), outcome) in enumerate(outcomes, 1):
            if outcome is not None:
                instance = json.dumps(network_of_key(key).to_json())
                if isinstance(outcome, EngineFault):
                    raise EngineFault(f"AUDIT FAILED: {outcome} on {instance}")
                cause = outcome.reason if isinstance(outcome, Failure) else outcome
                raise Undecided(f"the audit is unfinished: {cause} on {instance}")
            if progress:
                progress(confirmed, len(drawn))
