"""Every class of a family as a network, with the number of labelled instances it stands for."""

from collections.abc import Iterator

from verify.census.sweep import batches
from verify.multilayer.network import Network


def instance_classes(
    n: int, k: int, sigma: int | None = None, master: str = "or"
) -> Iterator[tuple[Network, int]]:
    """Instances with |V′| = σ, up to renaming vertices and reordering layers."""
    for batch in batches(n, k, sigma, master):
        for row, weight in enumerate(batch.weight.tolist()):
            yield batch.network(row), weight


def graph_classes(n: int, k: int) -> Iterator[tuple[Network, int]]:
    """The classes with V′ = V and OR masters."""
    return instance_classes(n, k)
