"""Turns named vertices, layers and edges into a Network, and counts what the model cannot hold."""

import re
import reprlib
import unicodedata
from array import array
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import filterfalse

from verify.errors import InputError
from verify.io.tables import is_number, normal
from verify.multilayer.choices import Choices
from verify.multilayer.formats.loaded import Loaded
from verify.multilayer.network import Edge, Network, check_size
from verify.plurals import counted

_INTEGER = re.compile(r"-?[0-9]{1,30}")
_PLAIN_NUMBER = re.compile(r"0|[1-9][0-9]{0,29}")
_MISSING_VALUES = ("NA", "N/A", "#N/A", "n/a", "NaN", "nan", "NULL", "null", "None", "-", "?")
_EDGES_WORTH_NUMPY = 50_000  # below this, importing it takes longer than the work
ONLY_LAYER = "1"


@dataclass
class Builder:
    """Vertices and layers are numbered as their ids first appear. Labels rename them last.

    Wherever edges are added, `directed` is what the input declares; None if it does not say.
    """

    place: str
    choices: Choices = field(default_factory=Choices)
    vertices: dict[str, int] = field(default_factory=dict)
    layers: dict[str, int] = field(default_factory=dict)
    ends: "array[int]" = field(default_factory=lambda: array("i"))  # two for each edge
    edge_layers: "array[int]" = field(default_factory=lambda: array("i"))
    one_way: bytearray = field(default_factory=bytearray)  # whether each edge is an arc
    vertex_labels: Mapping[str, str] = field(default_factory=dict)
    layer_labels: Mapping[str, str] = field(default_factory=dict)
    thresholds: dict[str, dict[str, int]] = field(default_factory=dict)  # [layer][vertex]
    vertices_listed: bool = False  # whether something besides the edges lists the vertices
    keeps_order: bool = False  # whether even numbered vertices stay in order of first mention
    declares_arcs: bool = False  # even if it has none
    part: str | None = None  # the layer being read, where each part of the input is one
    weighted: bool = False
    zero_weights: int = 0
    couplings: int = 0
    notes: list[str] = field(default_factory=list)
    companions: list[str] = field(default_factory=list)
    _layers_of_part: set[str] = field(default_factory=set)

    def vertex_number(self, vertex: str) -> int:
        return self.vertices.setdefault(vertex, len(self.vertices))

    def declare_vertices(self, ids: Iterable[str]) -> None:
        for vertex in ids:
            self.vertex_number(vertex)
        self.vertices_listed = True

    def declare_labelled(self, labels: Mapping[str, str]) -> dict[str, str]:
        """Declare vertices by their labels, which other files may share, and give each id's."""
        names = dict(zip(labels, self.distinct_names(list(labels), labels, "vertex"), strict=True))
        if self.vertex_labels:
            listed = {label: each for each, label in self.vertex_labels.items() if label}
            if not listed.keys() >= set(names.values()):
                listed = {each: each for each in self.vertex_labels}
            if unlisted := set(names.values()) - listed.keys():
                raise InputError(f"the vertex {min(unlisted)!r} is not in the nodes file")
            return {each: listed[name] for each, name in names.items()}
        self.declare_vertices(names.values())
        return names

    def begin_part(self, layer: str) -> None:
        self.part = normal(layer)
        if self.part in self.layers:
            raise InputError(f"another part already gives the layer {self.part!r}")
        self._layers_of_part.clear()
        self.declare_layer(None)

    def declare_layer(self, layer: str | None) -> int:
        """None is the layer of an input that names none."""
        if self.part is not None:
            self._layers_of_part.update(filter(None, [layer]))
            if len(self._layers_of_part) > 1:
                raise InputError("this holds several layers, where one is expected; give it alone")
            layer = self.part
        return self.layers.setdefault(ONLY_LAYER if layer is None else layer, len(self.layers))

    def is_arc(self, directed: bool | None) -> bool:
        return bool(self.choices.direction if directed is None else directed)

    def is_edge(self, weight: object) -> bool:
        """A weight of 0 is no edge. Any other is ignored."""
        value = weight_of(str(weight))
        self.weighted |= value not in (0, 1)
        return value != 0

    def add_edge(
        self, u: str, v: str, layer: str | None, directed: bool | None = None, weight: object = None
    ) -> None:
        ends, number = (self.vertex_number(u), self.vertex_number(v)), self.declare_layer(layer)
        if weight is None or self.is_edge(weight):
            self.ends.extend(ends)
            self.edge_layers.append(number)
            self.one_way.append(self.is_arc(directed))
        else:
            self.zero_weights += 1

    def add_edges(self, ends: list[int], layers: list[int], one_way: Iterable[int]) -> None:
        """Many edges at once, by the numbers of their ends and layers."""
        self.ends.fromlist(ends)
        self.edge_layers.fromlist(layers)
        self.one_way.extend(one_way)

    def add_coupling(self, u: str, v: str, layer: str, other_layer: str, weight: object) -> None:
        """A link between two layers is dropped. It must join two copies of one vertex."""
        if u != v and self.is_edge(weight):
            raise InputError(
                f"the edge joins {u!r} on layer {layer!r} to {v!r} on layer {other_layer!r}, "
                "and the model has no edges between different vertices on different layers"
            )
        for vertex, own_layer in ((u, layer), (v, other_layer)):
            self.vertex_number(vertex)
            self.declare_layer(own_layer)
        self.couplings += u == v

    def build(self) -> Loaded:
        if not self.vertices:
            raise InputError("there are no edges or vertices")
        if not self.layers:
            self.declare_layer(None)
        check_size(len(self.vertices), len(self.layers))
        vertices = list(self.vertices) if self.keeps_order else ordered(self.vertices)
        layers = list(self.layers) if self.part is not None else ordered(self.layers)
        directed = self.choices.direction
        if directed is None:
            directed = self.declares_arcs or 1 in self.one_way
        n, edges = len(vertices), self._edges(vertices, layers, directed)
        self._note_gaps(vertices)
        network = Network(
            n,
            edges,
            tuple(range(n)),
            (),
            self._names(vertices, self.vertex_labels, "vertex", first_number=0),
            self._names(layers, self.layer_labels, "layer", first_number=1),
            directed,
        ).with_master("or")
        table = None
        if self.thresholds:
            table = [[self.thresholds.get(i, {}).get(v) for i in layers] for v in vertices]
        notes = tuple(dict.fromkeys(self.notes))
        return Loaded(network, self.place, False, notes, table, tuple(self.companions))

    def _edges(
        self, vertices: list[str], layers: list[str], directed: bool
    ) -> tuple[tuple[Edge, ...], ...]:
        given = len(self.edge_layers)
        two_way = [i for i, is_arc in enumerate(self.one_way if directed else ()) if not is_arc]
        for i in two_way:
            u, v = self.ends[2 * i : 2 * i + 2]
            if u != v:
                self.add_edges([v, u], [self.edge_layers[i]], [False])
        simplify = _simplified if given < _EDGES_WORTH_NUMPY else _simplified_by_numpy
        places = _places(self.vertices, vertices), _places(self.layers, layers)
        result, arcs, distinct = simplify(self, *places, directed)
        loops, couplings = len(self.edge_layers) - arcs, self.couplings
        repeats, reversals = arcs - distinct, distinct - sum(map(len, result))
        remarks = [
            (reversals, f"merged the two directions of {counted(reversals, 'edge')}"),
            (repeats and not two_way, f"merged {counted(repeats, 'repeated edge')}"),
            (two_way, "took each undirected edge as two arcs"),
            (loops, f"dropped {counted(loops, 'loop')}"),
            (couplings, f"dropped {counted(couplings, 'link')} between a vertex's copies"),
            (self.zero_weights, f"dropped {counted(self.zero_weights, 'edge')} of weight 0"),
            (self.weighted, f"ignored the {'other weights' if self.zero_weights else 'weights'}"),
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

    def distinct_names(self, ids: list[str], labels: Mapping[str, str], kind: str) -> list[str]:
        names = [normal(labels.get(each) or each) for each in ids] if labels else ids
        uses = Counter(names)
        if len(uses) == len(names):
            return names
        self.notes.append(f"told equal {kind} labels apart by their ids")
        pairs = zip(ids, names, strict=True)
        names = [name if uses[name] == 1 else f"{name} ({each})" for each, name in pairs]
        return names if len(set(names)) == len(names) else ids

    def _names(
        self, ids: list[str], labels: Mapping[str, str], kind: str, first_number: int
    ) -> tuple[str, ...] | None:
        """None when they are the numbers that need no names."""
        names = self.distinct_names(ids, labels, kind)
        if names == list(map(str, range(first_number, first_number + len(names)))):
            return None
        if all(map(_PLAIN_NUMBER.fullmatch, names)):
            return tuple(names)
        if pair := _lookalikes(names):
            first, second = map(reprlib.repr, pair)
            self.notes.append(f"kept the similar {kind} names {first} and {second} apart")
        if missing := next((name for name in _MISSING_VALUES if name in names), None):
            self.notes.append(f"took {missing!r} for a {kind} name, not a missing value")
        elif 0 < 3 * len(words := list(filterfalse(_INTEGER.fullmatch, names))) <= len(names):
            self.notes.append(f"took {reprlib.repr(words[0])} for a {kind} name among numbers")
        return tuple(names)


@lru_cache(maxsize=1024)
def weight_of(weight: str) -> float | None:
    """None for a weight that is no number."""
    text = weight.strip().lower()
    if is_number(text):
        return float(text.replace(",", "."))
    return {"": 1, "true": 1, "yes": 1, "false": 0, "no": 0}.get(text)


def _places(ids: Iterable[str], order: Sequence[str]) -> list[int]:
    """Where each id stands in the order."""
    place_of = {each: place for place, each in enumerate(order)}
    return [place_of[each] for each in ids]


def _simplified(
    builder: Builder, vertex_at: list[int], layer_at: list[int], directed: bool
) -> tuple[list[tuple[Edge, ...]], int, int]:
    """Each layer's sorted edges; how many arcs were no loops; and how many of those differed."""
    placed, layers = map(vertex_at.__getitem__, builder.ends), builder.edge_layers
    arcs = [(layer_at[i], u, v) for i, u, v in zip(layers, placed, placed, strict=True) if u != v]
    distinct, edges = set(arcs), [set[Edge]() for _ in layer_at]
    for i, u, v in distinct:
        edges[i].add((u, v) if directed or u < v else (v, u))
    return [tuple(sorted(layer)) for layer in edges], len(arcs), len(distinct)


def _simplified_by_numpy(
    builder: Builder, vertex_at: list[int], layer_at: list[int], directed: bool
) -> tuple[list[tuple[Edge, ...]], int, int]:
    import numpy as np

    n = len(vertex_at)
    u, v = np.array(vertex_at)[np.asarray(builder.ends)].reshape(-1, 2).T
    low, high = (u, v) if directed else (np.minimum(u, v), np.maximum(u, v))
    edge = (np.array(layer_at)[np.asarray(builder.edge_layers)] * n + low) * n + high
    arcs = np.sort((2 * edge + (u != low))[u != v])
    distinct = arcs[np.diff(arcs, prepend=-1) > 0] // 2
    edges = distinct[np.diff(distinct, prepend=-1) > 0]
    numbers = np.arange(n).astype(object)  # one Python integer a vertex, shared by its edges
    parts = np.split(edges, np.searchsorted(edges, np.arange(1, len(layer_at)) * n * n))
    pairs = (zip(numbers[x // n % n].tolist(), numbers[x % n].tolist(), strict=True) for x in parts)
    return list(map(tuple, pairs)), len(arcs), len(distinct)


def ordered(ids: Collection[str]) -> list[str]:
    """Ascending if all are integers, else in order of first mention."""
    return sorted(ids, key=int) if all(map(_INTEGER.fullmatch, ids)) else list(ids)


def _lookalikes(names: Sequence[str]) -> tuple[str, str] | None:
    """Two names that differ only in case, spacing, leading zeros, a full stop or typeface."""
    seen: dict[str, str] = {}
    for name in names:
        key = "".join(unicodedata.normalize("NFKC", name).casefold().split())
        key = key.lstrip("0").rstrip(".")
        if seen.setdefault(key, name) != name:
            return seen[key], name
    return None
