"""What users may choose about a network: how it is read, and which model it stands for."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypedDict

from verify.errors import InputError
from verify.io.tables import normal
from verify.multilayer.network import Network, one_or_many
from verify.multilayer.ranges import known_layer

Masters = str | Sequence[str] | Mapping[Any, str]


class Keywords(TypedDict, total=False):
    """What every public function on a network takes."""

    unknown: Iterable[Hashable] | None
    master: Masters | None

    columns: Sequence[Hashable] | str | None
    layers: Iterable[Hashable] | None
    directed: bool | None
    undirected: bool
    thresholds: str | None
    known_layers: Iterable[Hashable] | None


@dataclass(frozen=True)
class Choices:
    unknown: Iterable[Hashable] | None = None
    master: Masters | None = None
    columns: Sequence[Hashable] | str | None = None
    layers: Iterable[Hashable] | None = None
    directed: bool | None = None
    undirected: bool = False
    thresholds: str | None = None
    known_layers: Iterable[Hashable] | None = None

    def __post_init__(self) -> None:
        if self.directed and self.undirected:
            raise InputError("give --directed or --undirected, not both")
        # One choice may serve a whole batch, which would exhaust an iterator.
        for name in ("unknown", "layers", "known_layers"):
            if (given := getattr(self, name)) is not None:
                object.__setattr__(self, name, list(one_or_many(given)))

    @property
    def direction(self) -> bool | None:
        """Whether the layers are to be directed; None leaves it to the input."""
        return False if self.undirected else self.directed

    def refuse_columns(self, place: str) -> None:
        if self.columns is not None:
            raise InputError(f"{place}: --columns applies only to edges with columns or attributes")

    def kept_layers(self, network: Network) -> list[int]:
        """Each layer is given by its name, or else by its number from 1."""
        if self.layers is None:
            return list(range(network.k))
        names = [network.layer_name(i) for i in range(network.k)]
        found = [known_layer(name, names) for name in _as_spelled(self.layers, names)]
        if not found or any(rule for _, rule in found):
            raise InputError("--layers takes the names of one or more layers")
        kept = [layer for layer, _ in found]
        if repeated := [names[layer] for layer in kept if kept.count(layer) > 1]:
            raise InputError(f"--layers names the layer {repeated[0]!r} more than once")
        return kept

    def applied_to(self, network: Network, truth: Any = None) -> Network:
        """`truth` is a table of thresholds that came with the network, for its known layers.

        Ranges depend on degrees, and known layers on masters, so those come first.
        """
        if self.layers is not None:
            network = _with_layers(network, self.kept_layers(network))
        if self.unknown is not None:
            network = network.with_unknown(_as_spelled(self.unknown, network.names))
        if self.master is not None:
            network = network.with_master(_masters(self.master, network))
        if self.direction is not None:
            network = network.with_direction(self.direction)
        if self.thresholds is not None:
            network = network.with_thresholds(self.thresholds)
        if self.known_layers is not None:
            from verify.multilayer.targets import as_thresholds

            table = () if truth is None else as_thresholds(truth, network)
            names = _as_spelled(self.known_layers, network.layer_names)
            network = network.with_known_layers(names, table)
        return network


def _as_spelled(wanted: Iterable[Hashable], names: Sequence[str] | None) -> list[str]:
    spelling = {normal(name): name for name in names or ()} | {name: name for name in names or ()}
    return [spelling.get(str(name)) or spelling.get(normal(name), normal(name)) for name in wanted]


def _masters(master: Masters, network: Network) -> str | Sequence[str]:
    if not isinstance(master, Mapping):
        return master
    given = dict(zip(_as_spelled(master, network.names), master.values(), strict=True))
    network.with_unknown(given)  # refuses a name that is no vertex
    return [given.get(network.name(v), own) for v, own in enumerate(network.masters)]


def _with_layers(network: Network, kept: list[int]) -> Network:
    """The vertices all stay. Leaving out every layer with a one-way arc leaves no direction."""
    if kept == list(range(network.k)):
        return network
    layers, ranges = tuple(network.layers[i] for i in kept), network.ranges
    names = tuple(map(network.layer_name, kept))
    network = replace(network, layers=layers, layer_names=names, ranges=None)
    if network.directed and all({(v, u) for u, v in arcs} == set(arcs) for arcs in layers):
        network = network.with_direction(False)
    return network.with_ranges(lambda v, i: ranges[v][kept[i]]) if ranges else network
