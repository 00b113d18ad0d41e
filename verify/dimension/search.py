"""The exact dimension of small networks by the face rule, under a time limit and Ctrl-C."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from traceback import clear_frames

import numpy as np

from verify.dimension.batch import Batch, Integers, Solved
from verify.dimension.faces import EXACT_SEARCH_VERTICES
from verify.dimension.faces.reuse import solve_batch
from verify.dimension.faces.table import TooManyOptions
from verify.dimension.result import FACE_RULE, PRODUCT_RULE, Dimension
from verify.errors import InputError, Undecided
from verify.multilayer.network import Network
from verify.runtime.budget import Budget
from verify.runtime.waiting import watched

_RULES = PRODUCT_RULE, FACE_RULE
_EASY_SECONDS = 0.001


def search(
    network: Network, budget: Budget | None = None, upper: Integers | None = None
) -> Dimension:
    """After a time-out or Ctrl-C the result has the upper bound reached, and no witness.

    Another thread may watch that bound fall from kσ, in the one element of `upper`.
    """
    if network.n > EXACT_SEARCH_VERTICES:
        raise InputError(f"the exact search is limited to {EXACT_SEARCH_VERTICES} vertices")
    network.refuse_majority("the exact search")
    upper = np.array([network.k * network.sigma]) if upper is None else upper
    try:
        solved = watched(lambda step: solve_batch(Batch.of([network]), step, upper=upper), budget)
        return _exact(network, solved, 0)
    except (Undecided, KeyboardInterrupt) as stop:
        interrupted = isinstance(stop, KeyboardInterrupt)
        clear_frames(stop.__traceback__)  # or a cycle keeps the tables, of up to hundreds of MB
    return Dimension(network, (), int(upper[0]), "search", _RULES, interrupted=interrupted)


def _exact(network: Network, solved: Solved, row: int) -> Dimension:
    witness = solved.witness(row)
    return Dimension(network, witness, len(witness), "search", _RULES)


def search_together(networks: Sequence[Network]) -> dict[int, Dimension]:
    """By index, the answers for those networks that share a size and are all easy."""
    indices_by_size = defaultdict(list)
    for index, network in enumerate(networks):
        if network.n <= EXACT_SEARCH_VERTICES and not network.has_majority:
            indices_by_size[network.n, network.k].append(index)
    answers = {}
    for indices in (indices for indices in indices_by_size.values() if len(indices) > 1):
        load_kernels()
        batch = Batch.of([networks[index] for index in indices])
        with suppress(TooManyOptions, Undecided):
            solved = solve_within(batch, Budget(len(batch) * _EASY_SECONDS))
            for row, index in enumerate(indices):
                answers[index] = _exact(networks[index], solved, row)
    return answers


def solve_within(batch: Batch, budget: Budget) -> Solved:
    """Raises Undecided when the budget ends, and lets Ctrl-C through."""
    return watched(lambda step: solve_batch(batch, step), budget)


@cache
def load_kernels() -> None:
    """Compile or load the search now, so that this does not count against a time limit."""
    if search(Network(1, ((),), (0,), ("or",))).interrupted:
        raise KeyboardInterrupt
