"""Replays the thresholds that show a set to be shattered. No rule is assumed.

A witness gives each vertex that has a share its base thresholds. A step moves one of them by 1:
down under OR, up under AND. Each member needs a step that changes its vertex's next state on that
member and on no other. Steps at different vertices do not interact. At one vertex, a layer that
fires (OR) or fails (AND) decides alone, so several steps together change just what each changes.
Every choice of members is therefore switched by some system, which is Definition 6.1.
"""

from collections.abc import Collection, Sequence
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from verify.errors import InputError
from verify.trusted.instance import Instance, require, whole

MAX_MEMBER_LAYER_PAIRS = 20_000_000


def read_configuration(stored: dict[str, Any], n: int) -> tuple[int, set[int]]:
    """`{"ones": […]}` or `{"zeros": […]}` as the state of most vertices, and the exceptions."""
    require(list(stored) in (["ones"], ["zeros"]), 'a configuration has "ones" or "zeros"')
    ((key, listed),) = stored.items()
    return int(key == "zeros"), {whole(u, 0, n - 1, "a vertex") for u in listed}


def _matrix(rows: Sequence[Collection[int]], n: int) -> csr_array:
    columns = np.fromiter(chain.from_iterable(rows), dtype=np.int32)
    starts = np.cumsum([0, *map(len, rows)])
    return csr_array((np.ones_like(columns), columns, starts), shape=(len(rows), n))


def _switched(scores: NDArray[Any], thresholds: list[int], master: str) -> NDArray[np.bool_]:
    """`[i, j]`: whether the step on layer i changes the next state, given `scores[:, j]`."""
    base = np.array(thresholds)[:, None]
    if master == "or":
        return (scores >= base - 1) & ~(scores >= base).any(axis=0)
    return (scores < base + 1) & (scores >= base).all(axis=0)


def check_witness(instance: Instance, shares: list[dict[str, Any]]) -> int:
    """The size of the set, if the thresholds shatter it."""
    n, k = instance.n, instance.k
    owners = [whole(share["vertex"], 0, n - 1, "a vertex") for share in shares]
    require(len(set(owners)) == len(owners), "a vertex has two shares")
    require(set(owners) <= set(instance.unknown), "a vertex with known thresholds has a share")
    members = [read_configuration(member, n) for share in shares for member in share["members"]]
    if len(members) * k > MAX_MEMBER_LAYER_PAIRS:
        raise InputError(f"members × layers is above the limit of {MAX_MEMBER_LAYER_PAIRS:,}")
    starts = np.cumsum([0, *(len(share["members"]) for share in shares)])
    usual = np.array([state for state, _ in members], dtype=np.bool_)
    exceptions = _matrix([listed for _, listed in members], n).T.tocsr()
    block = max(1, min(32, 4_000_000 // (k * len(members) + 1)))
    for first in range(0, len(shares), block):
        group = range(first, min(first + block, len(shares)))
        rows = [closed for s in group for closed in instance.closed[owners[s]]]
        counts = _matrix(rows, n) @ exceptions
        # Members with no exception in sight look all 0 or all 1 here: two of each stand for all.
        shown = np.zeros(len(members), dtype=np.bool_)
        shown[counts.indices] = shown[starts[first] : starts[group.stop]] = True
        for alike in (~shown & usual, ~shown & ~usual):
            shown[np.flatnonzero(alike)[:2]] = True
        columns = np.flatnonzero(shown)
        seen = counts[:, columns].toarray()
        sizes = np.array([[len(closed)] for closed in rows], dtype=np.int32)
        scores = np.where(usual[columns], sizes - seen, seen).reshape(len(group), k, len(columns))
        for s, own_scores in zip(group, scores, strict=True):
            v, master = owners[s], instance.masters[owners[s]]
            require(len(shares[s]["thresholds"]) == k, f"vertex {v} needs a threshold a layer")
            least = int(master == "or")  # leaves room for the step, within 0 … degree + 2
            thresholds = [
                whole(threshold, least, len(closed) + least, f"a threshold of vertex {v}")
                for threshold, closed in zip(
                    shares[s]["thresholds"], instance.closed[v], strict=True
                )
            ]
            switched = _switched(own_scores, thresholds, master)
            alone = columns[switched[switched.sum(axis=1) == 1].any(axis=0)]
            require(
                set(range(starts[s], starts[s + 1])) <= set(alone.tolist()),
                f"the thresholds of vertex {v} do not switch each of its members alone",
            )
    return len(members)
