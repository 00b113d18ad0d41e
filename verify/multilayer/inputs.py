"""What the public functions take for a network."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, Unpack

from verify.errors import InputError
from verify.multilayer.choices import Choices, Keywords
from verify.multilayer.formats.instances import from_instance
from verify.multilayer.formats.loaded import Loaded
from verify.multilayer.network import Network, instance_fields


class Layers(list[Any]):
    """networkx layers that remember the rest of their network, for `as_network` to read back."""

    def __init__(self, network: Network):
        import networkx as nx

        kind = nx.DiGraph if network.directed else nx.Graph
        super().__init__(nx.empty_graph(network.n, kind) for _ in network.layers)
        for graph, layer in zip(self, network.layers, strict=True):
            graph.add_edges_from(layer)
        self.network = network


def as_network(source: Any, **keywords: Unpack[Keywords]) -> Network:
    """What every public function accepts; docs/python.md lists it."""
    choices = Choices(**keywords)
    if isinstance(source, str | os.PathLike):
        raise InputError(f"read the file first, with read_network({os.fspath(source)!r})")
    if isinstance(source, Network) or _is_instance(source):
        choices.refuse_columns("the network")
        network = (
            source if isinstance(source, Network) else from_instance(source, choices.direction)
        )
    else:
        from verify.multilayer.formats.values import from_values  # slow to import

        network = from_values(source, Choices() if isinstance(source, Layers) else choices)
    if isinstance(source, Layers):
        kept = ["unknown", "master", "names", "ranges"]
        kept += ["layer_names"] if network.k == source.network.k else []
        fields = source.network.to_json()
        network = Network.from_json(network.to_json() | {key: fields.get(key) for key in kept})
    truth = instance_fields(source).get("thresholds") if _is_instance(source) else None
    return Loaded(network, "", thresholds=truth).with_choices(choices).network


def _is_instance(source: Any) -> bool:
    """Any other dictionary holds layers by their names."""
    return isinstance(source, Mapping) and any(
        str(key).strip().lower() == "layers" or not isinstance(value, Iterable)
        for key, value in source.items()
    )
