"""Recheck an upper bound that is put together from bounds on single vertices.

By the product rule a shattered set is dealt out to the unknown vertices, and the share of v is at
most its capacity. The evidence is

    {"argument": "cover", "version": 1, "limits": [[vertex, layers, most], …]}

A capacity is at most the number of the vertex's distinct neighbourhoods. Each limit lowers that:
it says that at most `most` of these layers are independent at the vertex.
"""

from typing import Any

from verify.trusted.capacity import has_independent
from verify.trusted.instance import Instance, require, whole

RULES = ("product-rule", "face-rule")


def check_cover(instance: Instance, evidence: dict[str, Any]) -> tuple[int, tuple[str, ...]]:
    """The upper bound that the evidence proves, and the rules that the proof assumes."""
    whole(evidence["version"], 1, 1, "the version of the cover argument")
    return sum(_capacities(instance, evidence["limits"]).values()), RULES


def _capacities(instance: Instance, limits: list[Any]) -> dict[int, int]:
    unlimited = {v: set(map(frozenset, instance.closed[v])) for v in instance.unknown}
    capacities = {v: len(sets) for v, sets in unlimited.items()}
    for vertex, layers, most in limits:
        v = whole(vertex, 0, instance.n - 1, "a vertex")
        require(v in unlimited, f"vertex {v} has a limit but is not unknown")
        sets = {
            frozenset(instance.closed[v][whole(i, 0, instance.k - 1, "a layer")]) for i in layers
        }
        require(sets <= unlimited[v], f"the limits of vertex {v} overlap")
        unlimited[v] -= sets
        capacities[v] -= len(sets) - whole(most, 1, len(sets), f"a limit of vertex {v}")
        require(
            not has_independent(sorted(sets, key=len), most + 1),
            f"vertex {v} has more than {most} independent layers",
        )
    return capacities
