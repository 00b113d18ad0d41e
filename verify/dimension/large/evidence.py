"""The evidence for an upper bound, in the form that `trusted.cover` rechecks."""

from typing import Any

from verify.dimension.capacity import capacity
from verify.multilayer.network import Network


def capacity_evidence(network: Network) -> dict[str, Any]:
    """The evidence that the dimension is at most the capacity sum."""
    limits = [
        [v, list(range(network.k)), most]
        for v in network.unknown
        if (most := capacity(network, v)) < len(set(network.neighbourhoods[v]))
    ]
    return {"argument": "cover", "version": 1, "limits": limits}
