"""A multilayer network with its unknown vertices and master functions: one learning problem."""

from __future__ import annotations

import os
import reprlib
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Integral
from typing import TYPE_CHECKING, Any, Literal

from verify.errors import InputError

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Master = Literal["or", "and"]
Edge = tuple[int, int]

MAX_VERTICES = 1_000_000
MAX_LAYERS = 1_000
MAX_VERTEX_LAYER_PAIRS = 5_000_000
# Other keys are ignored, but ignoring one of these would silently solve another problem.
_MISSPELT = {
    "unknown": ("unknowns", "unkown", "unknow", "unknown_vertices", "unknown vertices", "v'", "v′"),
    "master": ("masters", "master_function", "master function"),
}


@dataclass(frozen=True)
class Network:
    """Simple undirected layers on the vertices 0 … n − 1.

    The constructor trusts its arguments; `from_json` and `from_graphs` validate theirs.
    """

    n: int
    layers: tuple[tuple[Edge, ...], ...]  # each sorted, with u < v in every edge
    unknown: tuple[int, ...]  # V′, sorted
    masters: tuple[Master, ...]  # one for each vertex
    names: tuple[str, ...] | None = None
    layer_names: tuple[str, ...] | None = None

    @property
    def k(self) -> int:
        return len(self.layers)

    @property
    def sigma(self) -> int:
        return len(self.unknown)

    @property
    def edge_count(self) -> int:
        return sum(map(len, self.layers))

    def name(self, vertex: int) -> str:
        return self.names[vertex] if self.names else str(vertex)

    def layer_name(self, layer: int) -> str:
        """Unnamed layers count from 1, as in the paper."""
        return self.layer_names[layer] if self.layer_names else str(layer + 1)

    @cached_property
    def neighbourhoods(self) -> tuple[tuple[tuple[int, ...], ...], ...]:
        """`[v][i]` is the closed neighbourhood of v on layer i, sorted."""
        members = [[[v] for _ in self.layers] for v in range(self.n)]
        for i, layer in enumerate(self.layers):
            for u, v in layer:
                members[u][i].append(v)
                members[v][i].append(u)
        return tuple(tuple(tuple(sorted(closed)) for closed in row) for row in members)

    @cached_property
    def masks(self) -> tuple[tuple[int, ...], ...]:
        """`neighbourhoods` as bit masks. They take n² bits a layer, so they suit small n."""
        return tuple(
            tuple(sum(1 << u for u in closed) for closed in row) for row in self.neighbourhoods
        )

    @cached_property
    def incidence(self) -> csr_array:
        """The sparse 0/1 matrix whose row v·k + i marks v's closed neighbourhood on layer i."""
        import numpy as np
        from scipy.sparse import csr_array

        rows, columns = [], []
        everyone = np.arange(self.n, dtype=np.int32)
        for i, layer in enumerate(self.layers):
            u, v = np.array(layer, dtype=np.int32).reshape(-1, 2).T
            rows.append(np.concatenate([u, v, everyone]) * self.k + i)
            columns.append(np.concatenate([v, u, everyone]))
        row, column = np.concatenate(rows), np.concatenate(columns)
        ones = np.ones(len(row), dtype=np.int32)
        return csr_array((ones, (row, column)), shape=(self.n * self.k, self.n))

    def with_unknown(self, names: Iterable[Hashable]) -> Network:
        """The same network with V′ given by vertex names (numbers, if it has no names)."""
        numbers = {self.name(v): v for v in range(self.n)}
        single = isinstance(names, str) or not isinstance(names, Iterable)
        wanted = [str(name) for name in ([names] if single else names)]
        for name in wanted:
            if name not in numbers:
                alike = (each for each in numbers if each.casefold() == name.casefold())
                hint = next((f"; did you mean {each!r}?" for each in alike), "")
                raise InputError(f"there is no vertex named {name!r}{hint}")
        return replace(self, unknown=tuple(sorted({numbers[name] for name in wanted})))

    def with_master(self, master: str | Sequence[str]) -> Network:
        return replace(self, masters=_masters(master, self.n))

    @classmethod
    def from_json(cls, instance: Any) -> Network:
        """Validate an instance such as `{"n": 3, "layers": [[[0, 1]], []], "unknown": [0]}`."""
        fields = instance_fields(instance)
        n, layers = _integer(fields["n"], '"n"'), _items(fields["layers"], '"layers"')
        check_size(n, len(layers))
        names, master = _names(fields.get("names"), n, '"names"'), fields.get("master")
        network = cls(
            n,
            tuple([_layer(layer, n, i) for i, layer in enumerate(layers)]),
            _unknown(fields.get("unknown"), n, names),
            _masters("or" if master is None else master, n),
            names,
            _names(fields.get("layer_names"), len(layers), '"layer_names"'),
        )
        for key, count, source in (("k", network.k, "layers"), ("sigma", network.sigma, "unknown")):
            if type(fields.get(key)) is int and fields[key] != count:
                raise InputError(f'"{key}" is {fields[key]}, but "{source}" makes it {count}')
        return network

    def to_json(self) -> dict[str, Any]:
        instance: dict[str, Any] = {
            "n": self.n,
            "layers": [[list(edge) for edge in layer] for layer in self.layers],
            "unknown": list(self.unknown),
            "master": self.masters[0] if len(set(self.masters)) == 1 else list(self.masters),
        }
        if self.names:
            instance["names"] = list(self.names)
        if self.layer_names:
            instance["layer_names"] = list(self.layer_names)
        return instance

    @classmethod
    def from_graphs(cls, graphs: Iterable[Any]) -> Network:
        """One networkx graph a layer, over the union of their nodes.

        Nodes 0 … n − 1 keep their numbers; others are numbered in order of appearance and keep
        their names. Directions, weights and loops are dropped, as the model has none.
        """
        graphs = list(graphs)
        if not graphs:
            raise InputError("there is no layer")
        if not all(hasattr(graph, "edges") and hasattr(graph, "nodes") for graph in graphs):
            raise InputError("each layer must be a networkx graph")
        nodes = list(dict.fromkeys(node for graph in graphs for node in graph.nodes))
        numbered = set(nodes) == set(range(len(nodes)))
        number = {node: int(node) if numbered else v for v, node in enumerate(nodes)}
        layers = [[(number[u], number[v]) for u, v in g.edges() if u != v] for g in graphs]
        names = None if numbered else [str(node) for node in nodes]
        if names and len(set(names)) < len(names):
            name = Counter(names).most_common(1)[0][0]
            alike = " and ".join(repr(node) for node in nodes if str(node) == name)
            raise InputError(f"the nodes {alike} differ, but would have the same name")
        return cls.from_json({"n": len(nodes), "layers": layers, "names": names})

    def to_graphs(self) -> Layers:
        """One networkx graph a layer, on the nodes 0 … n − 1."""
        import networkx as nx

        graphs = [nx.empty_graph(self.n) for _ in self.layers]
        for graph, layer in zip(graphs, self.layers, strict=True):
            graph.add_edges_from(layer)
        return Layers(graphs, self.unknown, self.masters)


class Layers(list[Any]):
    """networkx layers that remember V′ and the masters, for `as_network` to read back."""

    def __init__(self, graphs: list[Any], unknown: tuple[int, ...], masters: tuple[Master, ...]):
        super().__init__(graphs)
        self.unknown, self.masters = unknown, masters


def as_network(
    source: Any,
    unknown: Iterable[Hashable] | None = None,
    master: str | Sequence[str] | None = None,
) -> Network:
    """What every public function accepts: a Network, a JSON instance, or networkx layers."""
    if isinstance(source, Network):
        network = source
    elif isinstance(source, str | os.PathLike):
        raise InputError(f"read the file first, with read_network({os.fspath(source)!r})")
    elif isinstance(source, Mapping):
        network = Network.from_json(source)
    elif isinstance(source, Layers):
        network = Network.from_graphs(source).with_unknown(source.unknown)
        network = network.with_master(source.masters)
    elif isinstance(source, Iterable):
        network = Network.from_graphs([source] if hasattr(source, "edges") else source)
    else:
        raise InputError("give a Network, an instance dictionary or a list of networkx graphs")
    if unknown is not None:
        network = network.with_unknown(unknown)
    return network if master is None else network.with_master(master)


def instance_fields(instance: Any) -> dict[str, Any]:
    """An instance's members, by their keys in lower case."""
    if not isinstance(instance, Mapping):
        raise InputError('an instance is a JSON object with the keys "n" and "layers"')
    fields: dict[str, Any] = {}
    for spelling, value in instance.items():
        if (key := str(spelling).strip().lower()) in fields:
            raise InputError(f"the key {key!r} appears twice, in different spellings")
        fields[key] = value
    for key in ("n", "layers"):
        if key not in fields:
            raise InputError(f'the key "{key}" is missing')
    for key, spellings in _MISSPELT.items():
        if key not in fields and (found := fields.keys() & spellings):
            raise InputError(f'the key "{min(found)}" must be called "{key}"')
    return fields


def check_size(n: int, k: int) -> None:
    if not 1 <= n <= MAX_VERTICES:
        raise InputError(f"n must be from 1 to {MAX_VERTICES:,}, not {n:,}")
    if not 1 <= k <= MAX_LAYERS:
        raise InputError(f"the number of layers must be from 1 to {MAX_LAYERS:,}, not {k:,}")
    if n * k > MAX_VERTEX_LAYER_PAIRS:
        raise InputError(f"n·k is {n * k:,}, above the limit of {MAX_VERTEX_LAYER_PAIRS:,}")


def _integer(value: Any, what: str) -> int:
    if type(value) is int:
        return value
    whole = isinstance(value, Integral) or (isinstance(value, float) and value.is_integer())
    if isinstance(value, bool) or not whole:
        raise InputError(f"{what} must be a whole number, not {reprlib.repr(value)}")
    return int(value)


def _items(value: Any, what: str) -> Sequence[Any]:
    value = value.tolist() if hasattr(value, "tolist") else value
    if not isinstance(value, list | tuple | range):
        raise InputError(f"{what} must be a list, not {reprlib.repr(value)}")
    return value


def _vertex(value: Any, n: int) -> int:
    vertex = _integer(value, "a vertex")
    if not 0 <= vertex < n:
        raise InputError(f"vertex {vertex} is out of range: the vertices are 0 to {n - 1}")
    return vertex


def _unknown(given: Any, n: int, names: tuple[str, ...] | None) -> tuple[int, ...]:
    """A number is a vertex's position, and a string is its name."""
    if given is None:
        return tuple(range(n))
    number = {name: v for v, name in enumerate(names or ())}
    chosen = set()
    for each in _items(given, '"unknown"'):
        try:
            if isinstance(each, str) and names and each not in number:
                raise InputError(f"there is no vertex named {reprlib.repr(each)}")
            chosen.add(number[each] if isinstance(each, str) and names else _vertex(each, n))
        except InputError as error:
            raise InputError(f'"unknown": {error}') from None
    return tuple(sorted(chosen))


def _layer(edges: Any, n: int, index: int) -> tuple[Edge, ...]:
    distinct = set()
    for edge in _items(edges, f"layer {index + 1}"):
        if type(edge) in (list, tuple) and len(edge) == 2:
            u, v = edge
            if type(u) is type(v) is int and u != v and 0 <= u < n and 0 <= v < n:
                distinct.add((u, v) if u < v else (v, u))
                continue
        try:
            if len(_items(edge, "an edge")) != 2:
                raise InputError("an edge is a pair of vertices")
            u, v = _vertex(edge[0], n), _vertex(edge[1], n)
            if u == v:
                raise InputError("the model has no loops")
        except InputError as error:
            raise InputError(f"layer {index + 1}, edge {reprlib.repr(edge)}: {error}") from None
        distinct.add((u, v) if u < v else (v, u))
    return tuple(sorted(distinct))


def _masters(master: Any, n: int) -> tuple[Master, ...]:
    given, copies = ([master], n) if isinstance(master, str) else (master, 1)
    if isinstance(given, list | tuple) and len(given) * copies == n:
        words = [str(word).strip().lower() for word in given]
        if set(words) <= {"or", "and"}:
            return tuple(["or" if word == "or" else "and" for word in words]) * copies
    raise InputError(
        f'the master must be "or", "and" or a list of {n} of them, not {reprlib.repr(master)}'
    )


def _names(names: Any, count: int, what: str) -> tuple[str, ...] | None:
    if names is None:
        return None
    texts = tuple(map(str, _items(names, what)))
    if len(set(texts)) != count or len(texts) != count:
        raise InputError(f"{what} must hold {count} different names")
    return texts
