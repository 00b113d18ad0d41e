"""Checks from the scores that a set, dealt out to unknown vertices, is shattered."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from verify.dimension.result import Member
from verify.multilayer.network import Network

_SCORES_AT_ONCE = 1 << 22


def is_valid_witness(network: Network, members: Sequence[Member]) -> bool:
    """Whether each member is alone on some face of the bounding box of its vertex's share."""
    from scipy.sparse import csr_array

    shares: dict[int, list[int]] = {}
    for index, member in enumerate(members):
        shares.setdefault(member.vertex, []).append(index)
    if not shares.keys() <= set(network.unknown):
        return False
    if not members:
        return True
    active = np.fromiter(chain.from_iterable(member.active for member in members), dtype=np.int64)
    starts = np.cumsum([0, *(len(member.active) for member in members)])
    ones = np.ones(len(active), dtype=np.int32)
    states = csr_array((ones, active, starts), shape=(len(members), network.n)).T.tocsr()
    k, owners = network.k, np.array(list(shares))
    for group in np.array_split(owners, 1 + len(owners) * k * len(members) // _SCORES_AT_ONCE):
        closed = network.incidence[(group[:, None] * k + np.arange(k)).ravel()]
        group_scores = (closed @ states).toarray().reshape(len(group), k, len(members))
        for vertex, scores in zip(group.tolist(), group_scores, strict=True):
            # Scoring the complement, as an AND vertex does, reverses the order of the scores.
            if network.masters[vertex] == "and":
                np.negative(scores, out=scores)
            corner = scores[:, shares[vertex]].max(axis=1, keepdims=True)
            faces = (scores == corner) & (scores <= corner).all(axis=0)
            alone = faces[:, shares[vertex]] & (np.count_nonzero(faces, axis=1) == 1)[:, None]
            if not alone.any(axis=0).all():
                return False
    return True
