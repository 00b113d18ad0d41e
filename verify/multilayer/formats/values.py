"""Graphs, tables and matrices in memory, singly or one a layer."""

import reprlib
import warnings
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

from verify.errors import InputError, located
from verify.io.tables import normal, table_of_frame
from verify.multilayer.choices import Choices
from verify.multilayer.formats.builder import Builder
from verify.multilayer.formats.edge_lists import add_edge_table
from verify.multilayer.formats.graphs import add_graph
from verify.multilayer.formats.matrices import add_array
from verify.multilayer.network import Network

_ACCEPTED = "a networkx graph, a list of edges, a DataFrame of edges or an adjacency matrix"


def _is_graph(value: Any) -> bool:
    return hasattr(value, "is_multigraph")


def from_values(source: Any, choices: Choices) -> Network:
    if _is_graph(source) or len(getattr(source, "shape", ())) == 2:
        parts: list[tuple[str | None, Any]] = [(None, source)]
    elif isinstance(source, Mapping):
        parts = [(str(name), layer) for name, layer in source.items()]
    elif isinstance(source, Iterable):
        listed = list(source)
        parts = [(str(i) if listed[1:] else None, each) for i, each in enumerate(listed, start=1)]
    else:
        raise InputError(f"give a Network, an instance dictionary, or for each layer {_ACCEPTED}")
    if not parts:
        raise InputError("there is no layer")
    builder = Builder("the table", choices)
    names = _declare_nodes(builder, [part for _, part in parts if _is_graph(part)])
    for layer, part in parts:
        if layer is None:
            _add_part(builder, part, names)
        else:
            with located(f"layer {layer}"):
                builder.begin_part(layer)
                _add_part(builder, part, names)
    loaded = builder.build()
    if loaded.notes and any(hasattr(part, "columns") for _, part in parts):
        warnings.warn(loaded.notice, stacklevel=4)
    return loaded.network


def _declare_nodes(builder: Builder, graphs: list[Any]) -> dict[Hashable, str]:
    """Nodes 0 … n − 1 keep their numbers; others are numbered in order of appearance."""
    nodes = list(dict.fromkeys(node for graph in graphs for node in graph))
    if set(nodes) == set(range(len(nodes))):
        names: dict[Hashable, str] = {node: str(node) for node in range(len(nodes))}
    else:
        builder.keeps_order = True
        first: dict[str, Hashable] = {}
        for node in nodes:
            if (other := first.setdefault(str(node), node)) is not node:
                raise InputError(
                    f"the nodes {other!r} and {node!r} differ, but would have the same name"
                )
        names = {node: normal(node) for node in nodes}
    builder.declare_vertices(names.values())
    return names


def _add_part(builder: Builder, part: Any, names: Mapping[Hashable, str]) -> None:
    if _is_graph(part):
        add_graph(builder, part, names)
    elif hasattr(part, "columns"):
        _add_frame(builder, part)
    elif hasattr(part, "shape"):
        builder.choices.refuse_columns("the matrix")
        if part.shape == (2, 2) and part.diagonal().any():
            raise InputError("this array could be a matrix or two edges; give edges as a list")
        add_array(builder, part)
    else:
        builder.choices.refuse_columns("the list")
        for edge in part if isinstance(part, Iterable) else [part]:
            if isinstance(edge, str) or not hasattr(edge, "__len__") or len(edge) != 2:
                raise InputError(f"a layer is {_ACCEPTED}, but {reprlib.repr(edge)} is no edge")
            u, v = map(normal, edge)
            builder.add_edge(u, v, None)


def _add_frame(builder: Builder, frame: Any) -> None:
    """A DataFrame is an adjacency matrix if its rows and columns have the same names."""
    rows, columns = (
        list(map(normal, frame.index[: frame.shape[1] + 1])),
        list(map(normal, frame.columns)),
    )
    if builder.choices.columns is None and sorted(rows) == sorted(set(columns)) == sorted(columns):
        add_array(builder, frame.to_numpy()[:, list(map(columns.index, rows))], rows)
    elif table := table_of_frame(frame):
        add_edge_table(builder, table)
