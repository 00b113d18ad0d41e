"""Finds twins: unknown vertices that can swap names without changing the instance.

A swap of twins fixes every other vertex's options and maps the twins' options to each other. So
the search may let twins take their options in table order, instead of trying every order.
"""

from itertools import combinations

import numpy as np

from verify.dimension.batch import Batch, Integers


def twin_classes(batch: Batch, spacing: int) -> Integers:
    """`[row, v]` has bit u·spacing set for u = v and for each twin u whose table mirrors v's."""
    closed = np.ascontiguousarray(batch.closed.transpose(1, 2, 0))
    vertices = np.arange(batch.n)[:, None]
    roles = (batch.unknown >> vertices & 1) * (1 + (batch.conjunctive >> vertices & 1))
    classes = np.repeat(1 << vertices * spacing, len(batch), axis=1)
    for u, v in combinations(range(batch.n), 2):
        alike = ((closed[u] ^ closed[v]) | (1 << u | 1 << v) == 1 << u | 1 << v).all(axis=0)
        rows = np.flatnonzero(alike & (roles[u] == roles[v]))
        # Options are listed with the layers sorted by mask, so both must sort them the same way.
        orders = np.argsort(closed[:, :, rows][[u, v]], axis=1, kind="stable")
        rows = rows[(orders[0] == orders[1]).all(axis=0)]
        classes[u, rows] |= 1 << v * spacing
        classes[v, rows] |= 1 << u * spacing
    return np.ascontiguousarray(classes.T)
