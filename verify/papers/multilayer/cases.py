"""One instance of a claim about networks, and the sentences and tables that explain it."""

from collections.abc import Iterable
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

from verify.claims.framework import Claim, Json, Table
from verify.dimension.pnn import Pair
from verify.multilayer.configurations import active_vertices, format_bits, parse_bits
from verify.multilayer.dynamics import scores
from verify.multilayer.network import Network

_UNSET = Fraction(0)


class Case(NamedTuple):
    """A network, and whatever else the claim quantifies over. Unused fields stay empty."""

    network: Network
    thresholds: tuple[tuple[int, ...], ...] = ()  # of the true system, [v][i]
    configurations: tuple[int, ...] = ()
    weights: tuple[Fraction, ...] = ()  # a distribution on `configurations`
    pairs: tuple[Pair, ...] = ()
    layer: int | None = None
    order: tuple[int, ...] = ()  # of discovery
    epsilon: Fraction = _UNSET
    delta: Fraction = _UNSET
    beta: Fraction = _UNSET
    alpha: Fraction = _UNSET
    samples: int | None = None

    def to_json(self) -> Json:
        """A standard instance, with one more key for each field in use."""
        used = {k: v for k, v in self._asdict().items() if v != self._field_defaults.get(k, v)}
        if self.configurations:
            used["configurations"] = [bits(self.network, c) for c in self.configurations]
        return self.network.to_json() | {key: _plain(value) for key, value in used.items()}

    @classmethod
    def from_json(cls, instance: Json) -> "Case":
        network = Network.from_json(instance)
        fields = {key: instance[key] for key in cls._field_defaults if key in instance}
        fields["configurations"] = [
            parse_bits(c, network.n) for c in fields.get("configurations", ())
        ]
        return cls(network, **{key: _exact(value) for key, value in fields.items()})


def _plain(value: Any) -> Any:
    if isinstance(value, tuple | list):
        return [_plain(item) for item in value]
    return str(value) if isinstance(value, Fraction) else value


def _exact(value: Any) -> Any:
    if isinstance(value, list):
        return tuple(map(_exact, value))
    return Fraction(value) if isinstance(value, str) else value


claim = partial(Claim[Any], decode=Case.from_json)


def bits(network: Network, configuration: int) -> str:
    return format_bits(configuration, network.n)


def vertex_set(mask: int) -> str:
    return "{" + ", ".join(map(str, active_vertices(mask))) + "}"


def introduce(network: Network) -> str:
    """The network in words. Every explanation opens with it."""
    layers = "; ".join(
        f"layer {network.layer_name(i)} has "
        + (", ".join(f"{u}–{v}" for u, v in layer) or "no edge")
        for i, layer in enumerate(network.layers)
    )
    unknown = ", ".join(f"{v} ({network.masters[v].upper()})" for v in network.unknown)
    vertices = f"are {network.n} vertices" if network.n > 1 else "is one vertex"
    return (
        f"There {vertices}; {layers}. Unknown: {unknown}. "
        "Configurations are written with vertex 0 leftmost."
    )


def score_table(network: Network, configurations: Iterable[int], vertex: int) -> Table:
    closed = enumerate(map(vertex_set, network.masks[vertex]))
    return Table(
        f"Scores of vertex {vertex}: the 1s in its closed neighbourhood on each layer",
        ["configuration", *(f"layer {network.layer_name(i)} {own}" for i, own in closed)],
        [[bits(network, c), *scores(network, c, vertex)] for c in configurations],
    )
