"""Turns named vertices, layers and edges into a Network, and counts what the model cannot hold."""

import re
import reprlib
import unicodedata
from array import array
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import filterfalse

from verify.errors import InputError, located
from verify.multilayer.formats.loaded import Loaded
from verify.multilayer.network import Edge, Network, check_size
from verify.plurals import counted

_INTEGER = re.compile(r"-?[0-9]{1,30}")
_PLAIN_NUMBER = re.compile(r"0|[1-9][0-9]{0,29}")
_MISSING_VALUES = ("NA", "N/A", "#N/A", "n/a", "NaN", "nan", "NULL", "null", "None", "-", "?")
_EDGES_WORTH_NUMPY = 50_000  # below this, importing it takes longer than the work


@dataclass
class Builder:
    """Vertices and layers are numbered as their ids first appear. Labels rename them last."""

    place: str
    vertices: dict[str, int] = field(default_factory=dict)
    layers: dict[str, int] = field(default_factory=dict)
    ends: "array[int]" = field(default_factory=lambda: array("i"))  # two for each edge
    edge_layers: "array[int]" = field(default_factory=lambda: array("i"))
    vertex_labels: Mapping[str, str] = field(default_factory=dict)
    layer_labels: Mapping[str, str] = field(default_factory=dict)
    thresholds: dict[str, dict[str, int]] = field(default_factory=dict)  # [layer][vertex]
    vertices_listed: bool = False  # whether something besides the edges lists the vertices
    weighted: bool = False
    zero_weights: int = 0
    couplings: int = 0
    notes: list[str] = field(default_factory=list)
    companions: list[str] = field(default_factory=list)

    def vertex_number(self, vertex: str) -> int:
        return self.vertices.setdefault(vertex, len(self.vertices))

    def declare_vertices(self, ids: Iterable[str]) -> None:
        for vertex in ids:
            self.vertex_number(vertex)
        self.vertices_listed = True

    def declare_layer(self, layer: str) -> int:
        return self.layers.setdefault(layer, len(self.layers))

    def add_edge(self, u: str, v: str, layer: str, other_layer: str) -> None:
        """Add an edge from u on `layer` to v on `other_layer`."""
        self.ends.extend((self.vertex_number(u), self.vertex_number(v)))
        self.edge_layers.append(self.declare_layer(layer))
        if layer != other_layer:
            self.count_coupling(u, v, layer, other_layer)

    def count_coupling(self, u: str, v: str, layer: str, other_layer: str) -> None:
        """An added edge joins two layers. It must be a loop, and is dropped with the others."""
        if u != v:
            raise InputError(
                f"the edge joins {u!r} on layer {layer!r} to {v!r} on layer {other_layer!r}, "
                "and the model has no edges between different vertices on different layers"
            )
        self.declare_layer(other_layer)
        self.couplings += 1

    def build(self) -> Loaded:
        if not self.vertices:
            raise InputError(f"{self.place}: there are no edges or vertices")
        with located(self.place):
            check_size(len(self.vertices), len(self.layers))
        vertices, layers = _ordered(self.vertices), _ordered(self.layers)
        n, edges = len(vertices), self._edges(vertices, layers)
        self._note_gaps(vertices)
        network = Network(
            n,
            edges,
            tuple(range(n)),
            (),
            self._names(vertices, self.vertex_labels, "vertex", first_number=0),
            self._names(layers, self.layer_labels, "layer", first_number=1),
        ).with_master("or")
        table = None
        if self.thresholds:
            table = [[self.thresholds.get(i, {}).get(v) for i in layers] for v in vertices]
        return Loaded(network, self.place, False, tuple(self.notes), table, tuple(self.companions))

    def _edges(self, vertices: list[str], layers: list[str]) -> tuple[tuple[Edge, ...], ...]:
        simplify = (
            _simplified if len(self.edge_layers) < _EDGES_WORTH_NUMPY else _simplified_by_numpy
        )
        result, arcs, distinct = simplify(
            self.ends,
            self.edge_layers,
            _places(self.vertices, vertices),
            _places(self.layers, layers),
        )
        loops = len(self.edge_layers) - self.couplings - arcs
        repeats, reversals = arcs - distinct, distinct - sum(map(len, result))
        zeros = f" (kept {counted(self.zero_weights, 'edge')} of weight 0)"
        remarks = [
            (reversals, f"merged the two directions of {counted(reversals, 'edge')}"),
            (repeats, f"merged {counted(repeats, 'repeated edge')}"),
            (loops, f"dropped {counted(loops, 'loop')}"),
            (
                self.couplings,
                f"dropped {counted(self.couplings, 'link')} between a vertex's copies",
            ),
            (self.weighted, f"ignored the weights{zeros if self.zero_weights else ''}"),
        ]
        self.notes += [remark for applies, remark in remarks if applies]
        return tuple(result)

    def _note_gaps(self, vertices: list[str]) -> None:
        if self.vertices_listed or not all(map(_INTEGER.fullmatch, vertices)):
            return
        low, high = int(vertices[0]), int(vertices[-1])
        absent = high - min(low, 1) + 1 - len(vertices)
        if low >= 0 and 0 < absent <= len(vertices):
            self.notes.append(
                f"left out {counted(absent, 'number')} below {high} that no edge mentions "
                "(list isolated vertices in NAME_nodes.txt)"
            )

    def _names(
        self, ids: list[str], labels: Mapping[str, str], kind: str, first_number: int
    ) -> tuple[str, ...] | None:
        """The labels, made distinct; None when they are the numbers that need no names."""
        names = [labels.get(each) or each for each in ids]
        uses = Counter(names)
        if len(uses) < len(names):
            pairs = zip(ids, names, strict=True)
            names = [name if uses[name] == 1 else f"{name} ({each})" for each, name in pairs]
            names = names if len(set(names)) == len(names) else ids
            self.notes.append(f"told equal {kind} labels apart by their ids")
        if names == list(map(str, range(first_number, first_number + len(names)))):
            return None
        if all(map(_PLAIN_NUMBER.fullmatch, names)):
            return tuple(names)
        if pair := _lookalikes(names):
            first, second = map(reprlib.repr, pair)
            self.notes.append(f"kept the similar {kind} names {first} and {second} apart")
        if missing := next((name for name in _MISSING_VALUES if name in uses), None):
            self.notes.append(f"took {missing!r} for a {kind} name, not a missing value")
        elif 0 < 3 * len(words := list(filterfalse(_INTEGER.fullmatch, names))) <= len(names):
            self.notes.append(f"took {reprlib.repr(words[0])} for a {kind} name among numbers")
        return tuple(names)


def _places(numbers: Mapping[str, int], order: Sequence[str]) -> list[int]:
    """For each number, where its id stands in the order."""
    places = [0] * len(order)
    for place, each in enumerate(order):
        places[numbers[each]] = place
    return places


def _simplified(
    ends: Sequence[int], layers: Sequence[int], vertex_at: list[int], layer_at: list[int]
) -> tuple[list[tuple[Edge, ...]], int, int]:
    """Each layer's sorted edges; how many arcs were no loops; and how many of those differed."""
    placed = map(vertex_at.__getitem__, ends)
    arcs = [(layer_at[i], u, v) for i, u, v in zip(layers, placed, placed, strict=True) if u != v]
    distinct, edges = set(arcs), [set[Edge]() for _ in layer_at]
    for i, u, v in distinct:
        edges[i].add((u, v) if u < v else (v, u))
    return [tuple(sorted(layer)) for layer in edges], len(arcs), len(distinct)


def _simplified_by_numpy(
    ends: Sequence[int], layers: Sequence[int], vertex_at: list[int], layer_at: list[int]
) -> tuple[list[tuple[Edge, ...]], int, int]:
    import numpy as np

    n = len(vertex_at)
    u, v = np.array(vertex_at)[np.asarray(ends)].reshape(-1, 2).T
    edge = (np.array(layer_at)[np.asarray(layers)] * n + np.minimum(u, v)) * n + np.maximum(u, v)
    arcs = np.sort((2 * edge + (u > v))[u != v])
    distinct = arcs[np.diff(arcs, prepend=-1) > 0] // 2
    edges = distinct[np.diff(distinct, prepend=-1) > 0]
    numbers = np.arange(n).astype(object)  # one Python integer a vertex, shared by its edges
    parts = np.split(edges, np.searchsorted(edges, np.arange(1, len(layer_at)) * n * n))
    pairs = (zip(numbers[x // n % n].tolist(), numbers[x % n].tolist(), strict=True) for x in parts)
    return list(map(tuple, pairs)), len(arcs), len(distinct)


def _ordered(ids: Collection[str]) -> list[str]:
    """Ascending if all are integers, else in order of first mention."""
    return sorted(ids, key=int) if all(map(_INTEGER.fullmatch, ids)) else list(ids)


def _lookalikes(names: Sequence[str]) -> tuple[str, str] | None:
    """Two names that differ only in case, spacing, leading zeros, a full stop or Unicode form."""
    seen: dict[str, str] = {}
    for name in names:
        key = "".join(unicodedata.normalize("NFKC", name).casefold().split())
        key = key.lstrip("0").rstrip(".")
        if seen.setdefault(key, name) != name:
            return seen[key], name
    return None
