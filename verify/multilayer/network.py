"""A multilayer network with its unknown vertices and master functions: one learning problem."""

from __future__ import annotations

import reprlib
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, get_args

from verify.errors import InputError, located
from verify.integers import whole_number
from verify.multilayer.ranges import (
    Range,
    RangeRule,
    clamped,
    known_range,
    known_rules,
)
from verify.trusted.instance import MISSPELT

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray
    from scipy.sparse import csr_array

Master = Literal["or", "and", "majority"]
Edge = tuple[int, int]

MAX_VERTICES = 1_000_000
MAX_LAYERS = 1_000
MAX_VERTEX_LAYER_PAIRS = 5_000_000


@dataclass(frozen=True)
class Network:
    """Simple layers on the vertices 0 … n − 1.

    The constructor trusts its arguments; `from_json` and `from_graphs` validate theirs.
    """

    n: int
    layers: tuple[tuple[Edge, ...], ...]  # each sorted; u < v in every edge, unless directed
    unknown: tuple[int, ...]  # V′, sorted
    masters: tuple[Master, ...]  # one for each vertex
    names: tuple[str, ...] | None = None
    layer_names: tuple[str, ...] | None = None
    directed: bool = False  # then (u, v) is an arc: u counts towards v's score
    # [v][i], within 0 … degree + 2; None if every threshold is allowed, as in the paper
    ranges: tuple[tuple[Range, ...], ...] | None = None

    @property
    def k(self) -> int:
        return len(self.layers)

    @property
    def sigma(self) -> int:
        return len(self.unknown)

    @property
    def edge_count(self) -> int:
        return sum(map(len, self.layers))

    @property
    def has_majority(self) -> bool:
        return "majority" in self.masters

    @property
    def is_papers_model(self) -> bool:
        return not (self.directed or self.ranges or self.has_majority)

    @property
    def model(self) -> str:
        """How the model differs from the paper's, as a phrase for output."""
        changes = {
            "directed layers": self.directed,
            "restricted thresholds": self.ranges,
            "majority masters": self.has_majority,
        }
        return ", ".join(change for change, made in changes.items() if made) or "the paper's model"

    def require_papers_model(self, task: str) -> None:
        if not self.is_papers_model:
            raise InputError(f"{task} needs the paper's model, but this network has {self.model}")

    def refuse_majority(self, task: str) -> None:
        if self.has_majority:
            raise InputError(f"{task} needs OR and AND masters, not majority")

    def name(self, vertex: int) -> str:
        return self.names[vertex] if self.names else str(vertex)

    def vertex(self, given: Any) -> int:
        """The vertex with this name, if it is a string, or else at this position."""
        return _vertex(given, self.n, self._numbers if isinstance(given, str) else {})

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {self.name(v): v for v in range(self.n)}

    def layer_name(self, layer: int) -> str:
        """Unnamed layers count from 1, as in the paper."""
        return self.layer_names[layer] if self.layer_names else str(layer + 1)

    @cached_property
    def neighbourhoods(self) -> tuple[tuple[tuple[int, ...], ...], ...]:
        """`[v][i]` is v with the vertices that count towards its score on layer i, sorted."""
        members = [[[v] for _ in self.layers] for v in range(self.n)]
        for i, layer in enumerate(self.layers):
            for u, v in layer:
                members[v][i].append(u)
                if not self.directed:
                    members[u][i].append(v)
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
            heads, tails = ([v], [u]) if self.directed else ([u, v], [v, u])
            rows.append(np.concatenate([*heads, everyone]) * self.k + i)
            columns.append(np.concatenate([*tails, everyone]))
        row, column = np.concatenate(rows), np.concatenate(columns)
        ones = np.ones(len(row), dtype=np.int32)
        return csr_array((ones, (row, column)), shape=(self.n * self.k, self.n))

    def degree(self, vertex: int, layer: int) -> int:
        """On a directed layer, the in-degree."""
        return len(self.neighbourhoods[vertex][layer]) - 1

    def allowed(self, vertex: int) -> tuple[Range, ...]:
        """The vertex's lowest and highest threshold on each layer."""
        if self.ranges:
            return self.ranges[vertex]
        return tuple((0, len(closed) + 1) for closed in self.neighbourhoods[vertex])

    @cached_property
    def threshold_ranges(self) -> NDArray[np.int64]:
        """`allowed` for all vertices, as an array of shape (n, k, 2)."""
        import numpy as np

        if self.ranges:
            return np.array(self.ranges, dtype=np.int64)
        highest = np.diff(self.incidence.indptr).astype(np.int64).reshape(self.n, self.k) + 1
        return np.stack([np.zeros_like(highest), highest], axis=2)

    def with_direction(self, directed: bool) -> Network:
        """Each edge as two arcs, or each arc as an edge."""
        if directed == self.directed:
            return self
        if self.ranges and not directed:
            raise InputError('the "ranges" are for the directed layers, so these cannot be merged')
        both_ways = ({*layer, *((v, u) for u, v in layer)} for layer in self.layers)
        layers = (sorted((u, v) for u, v in arcs if directed or u < v) for arcs in both_ways)
        return replace(self, layers=tuple(map(tuple, layers)), directed=directed)

    def with_ranges(self, allowed: Callable[[int, int], Range]) -> Network:
        """The same network with `allowed(v, i)` as v's range on layer i."""
        ranges, restricted = [], False
        for v in range(self.n):
            degrees = [self.degree(v, i) for i in range(self.k)]
            with located(f"vertex {self.name(v)}"):
                own = [clamped(allowed(v, i), degree) for i, degree in enumerate(degrees)]
            restricted |= own != [(0, degree + 2) for degree in degrees]
            ranges.append(tuple(own))
        return replace(self, ranges=tuple(ranges) if restricted else None)

    def with_thresholds(self, thresholds: str) -> Network:
        """The same network with one rule, such as `1..deg+1`, for all its ranges."""
        rule = RangeRule.parse(thresholds)
        return self.with_ranges(lambda v, i: rule.at(self.degree(v, i)))

    def with_known_layers(
        self, layers: Iterable[Hashable], truth: Sequence[Sequence[int]] = ()
    ) -> Network:
        """Fix the thresholds of the layers, each given as `NAME` or `NAME=THRESHOLD`.

        A bare name takes `truth[v][i]` where there is one. What it means otherwise depends on the
        masters and the ranges, so set those first.
        """
        names = [self.layer_name(i) for i in range(self.k)]
        known = known_rules(one_or_many(layers), names)

        def allowed(v: int, i: int) -> Range:
            if i in known and known[i] is None and truth and truth[v]:
                return truth[v][i], truth[v][i]
            degree = self.degree(v, i)
            before = self.ranges[v][i] if self.ranges else (0, degree + 2)
            return known_range(known[i], before, self.masters[v], degree) if i in known else before

        return self.with_ranges(allowed)

    def with_unknown(self, names: Iterable[Hashable]) -> Network:
        """The same network with V′ given by vertex names (numbers, if it has no names)."""
        numbers, wanted = self._numbers, [str(name) for name in one_or_many(names)]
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
        n, layers = whole_number(fields["n"], '"n"'), _items(fields["layers"], '"layers"')
        check_size(n, len(layers))
        names, master = _names(fields.get("names"), n, '"names"'), fields.get("master")
        directed = False if fields.get("directed") is None else fields["directed"]
        if not isinstance(directed, bool):
            raise InputError(f'"directed" must be true or false, not {reprlib.repr(directed)}')
        numbers = {name: v for v, name in enumerate(names or ())}
        network = cls(
            n,
            tuple([_layer(layer, n, i, directed, numbers) for i, layer in enumerate(layers)]),
            _unknown(fields.get("unknown"), n, numbers),
            _masters("or" if master is None else master, n),
            names,
            _names(fields.get("layer_names"), len(layers), '"layer_names"'),
            directed,
        )
        if fields.get("ranges") is not None:
            ranges = _ranges(fields["ranges"], n, network.k)
            network = network.with_ranges(lambda v, i: ranges[v][i])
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
        if self.directed:
            instance["directed"] = True
        if self.ranges:
            instance["ranges"] = [[list(allowed) for allowed in own] for own in self.ranges]
        if self.names:
            instance["names"] = list(self.names)
        if self.layer_names:
            instance["layer_names"] = list(self.layer_names)
        return instance

    @staticmethod
    def from_graphs(graphs: Iterable[Any]) -> Network:
        """One networkx graph a layer, over the union of their nodes."""
        from verify.multilayer.inputs import as_network

        return as_network(graphs)

    def to_graphs(self) -> list[Any]:
        """One networkx graph a layer, on the nodes 0 … n − 1."""
        from verify.multilayer.inputs import Layers

        return Layers(self)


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
    # Other keys are ignored, but ignoring one of these would silently solve another problem.
    for key, spellings in MISSPELT.items():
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


def one_or_many(names: Any) -> Iterable[Any]:
    return [names] if isinstance(names, str) or not isinstance(names, Iterable) else names


def as_plain(value: Any) -> Any:
    """An array as a list."""
    return value.tolist() if hasattr(value, "tolist") else value


def _items(value: Any, what: str) -> Sequence[Any]:
    value = as_plain(value)
    if not isinstance(value, list | tuple | range):
        raise InputError(f"{what} must be a list, not {reprlib.repr(value)}")
    return value


def _vertex(value: Any, n: int, numbers: Mapping[str, int]) -> int:
    """A number is a vertex's position, and a string is its name."""
    if isinstance(value, str) and numbers:
        if value not in numbers:
            raise InputError(f"there is no vertex named {reprlib.repr(value)}")
        return numbers[value]
    vertex = whole_number(value, "a vertex")
    if not 0 <= vertex < n:
        raise InputError(f"vertex {vertex} is out of range: the vertices are 0 to {n - 1}")
    return vertex


def _unknown(given: Any, n: int, numbers: Mapping[str, int]) -> tuple[int, ...]:
    if given is None:
        return tuple(range(n))
    listed = _items(given, '"unknown"')
    with located('"unknown"'):
        return tuple(sorted({_vertex(each, n, numbers) for each in listed}))


def _layer(
    edges: Any, n: int, index: int, directed: bool, numbers: Mapping[str, int]
) -> tuple[Edge, ...]:
    distinct = set()
    for edge in _items(edges, f"layer {index + 1}"):
        if type(edge) in (list, tuple) and len(edge) == 2:
            u, v = edge
            if type(u) is type(v) is int and u != v and 0 <= u < n and 0 <= v < n:
                distinct.add((u, v) if directed or u < v else (v, u))
                continue
        try:
            if len(_items(edge, "an edge")) != 2:
                raise InputError("an edge is a pair of vertices")
            u, v = _vertex(edge[0], n, numbers), _vertex(edge[1], n, numbers)
            if u == v:
                raise InputError("the model has no loops")
        except InputError as error:
            raise InputError(f"layer {index + 1}, edge {reprlib.repr(edge)}: {error}") from None
        distinct.add((u, v) if directed or u < v else (v, u))
    return tuple(sorted(distinct))


def _ranges(given: Any, n: int, k: int) -> list[list[Range]]:
    rows = [_items(row, 'each row of "ranges"') for row in _items(given, '"ranges"')]
    if len(rows) != n or any(len(row) != k for row in rows):
        raise InputError(f'"ranges" must have a range for each of {n} vertices on {k} layers')
    return [[_range(pair, v, i) for i, pair in enumerate(row)] for v, row in enumerate(rows)]


def _range(pair: Any, vertex: int, layer: int) -> Range:
    what = f'"ranges", vertex {vertex}, layer {layer + 1}'
    ends = [whole_number(end, f"{what}: a threshold") for end in _items(pair, what)]
    if len(ends) != 2 or not 0 <= ends[0] <= ends[1]:
        raise InputError(
            f"{what}: a range is [lowest, highest] with 0 ≤ lowest ≤ highest, "
            f"not {reprlib.repr(pair)}"
        )
    return ends[0], ends[1]


def _masters(master: Any, n: int) -> tuple[Master, ...]:
    given, copies = ([master], n) if isinstance(master, str) else (master, 1)
    if isinstance(given, list | tuple) and len(given) * copies == n:
        words = [str(word).strip().lower() for word in given]
        known: dict[str, Master] = {name: name for name in get_args(Master)}
        if known.keys() >= set(words):
            return tuple([known[word] for word in words]) * copies
    raise InputError(
        f'the master must be "or", "and", "majority" or a list of {n} of them, '
        f"not {reprlib.repr(master)}"
    )


def _names(names: Any, count: int, what: str) -> tuple[str, ...] | None:
    if names is None:
        return None
    texts = tuple(map(str, _items(names, what)))
    if len(set(texts)) != count or len(texts) != count:
        raise InputError(f"{what} must hold {count} different names")
    return texts
