"""Graphs whose edges carry attributes, such as a layer: networkx's, and GML files."""

import re
import reprlib
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, NamedTuple

from verify.errors import InputError, located
from verify.io.tables import column_finder, heading, normal
from verify.multilayer.formats.builder import Builder
from verify.multilayer.formats.columns import LAYER_LIKE, column_names, could_hold_layers, role
from verify.multilayer.formats.labels import plain_ids


class Link(NamedTuple):
    u: str
    v: str
    attributes: Mapping[Any, Any]
    directed: bool | None


def add_links(builder: Builder, links: list[Link]) -> None:
    keys = {normal(key): key for link in links for key in link.attributes}
    layer, weight = _layer_and_weight(builder, links, keys)
    layers: list[Any] = [None] * len(links)
    if layer is not None:
        layers = [link.attributes.get(keys[layer]) for link in links]
        for link, own in zip(links, layers, strict=True):
            if own is None or str(own) in {"", "nan"} or isinstance(own, list | set | dict):
                raise InputError(f"the edge {link.u!r}, {link.v!r} needs one value of {layer!r}")
        layers = list(plain_ids(list(map(normal, layers))))
    for (u, v, attributes, directed), own in zip(links, layers, strict=True):
        builder.add_edge(
            u, v, own, directed, None if weight is None else attributes.get(keys[weight])
        )


def _layer_and_weight(
    builder: Builder, links: list[Link], keys: Mapping[str, Hashable]
) -> tuple[str | None, str | None]:
    """The attributes that hold them."""
    weights = sorted((key for key in keys if role(key) == "weight"), key="weight".__ne__)
    if builder.choices.columns is not None:
        names = tuple(keys)
        find, chosen = column_finder(names), column_names(builder.choices.columns)[2:]
        if missing := [name for name in chosen if name and find(name) < 0]:
            raise InputError(
                f"the edges have no attribute {missing[0]!r}, only {reprlib.repr(names)}"
            )
        layer, weight = (names[find(name)] if name else None for name in [*chosen, "", ""][:2])
        return layer, weight or next((key for key in weights if key != layer), None)
    layers = [key for key in keys if role(key) == "layer"]
    layers = [key for key in layers if heading(key) == "layer"] or layers
    doubtful = layers if len(layers) > 1 else []
    if not layers and builder.part is None:
        spare = [key for key in keys if key not in weights and heading(key) != "id"]
        doubtful = [key for key in spare if _could_be_layer(key, keys[key], links)]
    if doubtful:
        raise InputError(f"the edges' attribute {could_hold_layers(doubtful)}")
    return next(iter(layers), None), next(iter(weights), None)


def _could_be_layer(name: str, key: Hashable, links: list[Link]) -> bool:
    """Whether it has a telling name and varies, or tells parallel edges apart."""
    seen: dict[object, str] = {}
    everywhere = heading(name) in LAYER_LIKE
    for u, v, attributes, directed in links:
        value = str(attributes.get(key))
        pair = None if everywhere else (u, v) if directed or u < v else (v, u)
        if seen.setdefault(pair, value) != value:
            return True
    return False


def add_graph(builder: Builder, graph: Any, names: Mapping[Hashable, str]) -> None:
    """A networkx graph whose nodes have been declared under these names."""
    directed = graph.is_directed()
    builder.declares_arcs |= directed
    edges: Iterable[tuple[Any, Any, Any]] = graph.edges(data=True)
    if graph.is_multigraph():  # networkx numbers parallel edges; any other key is the user's
        edges = [
            (u, v, data if isinstance(key, int) else {"key": key} | data)
            for u, v, key, data in graph.edges(keys=True, data=True)
        ]
    add_links(builder, [Link(names[u], names[v], data, directed) for u, v, data in edges])


def add_gml(builder: Builder, text: str, path: str) -> None:
    import networkx as nx

    # networkx refuses undeclared parallel edges, and graph-tool's keys that start with _.
    text = re.sub(r"(?m)^([ \t]*)_(?=\w+\s)", r"\1x_", text)
    text = re.sub(r"(?m)^([^\"\n#]*?\bgraph\s*\[)", r"\1 multigraph 1 ", text, count=1)
    with located(path):
        try:
            graph = nx.parse_gml(text, label=None)
        except (nx.NetworkXError, TypeError, ValueError, AttributeError, IndexError) as error:
            raise InputError(f"not in the GML format: {str(error)[:200]}") from None
        except RecursionError:
            raise InputError("the GML is nested too deeply") from None
        labels = {
            repr(node): str(data.get("label", data.get("name", node)))
            for node, data in graph.nodes(data=True)
        }
        names = builder.declare_labelled(labels)
        add_graph(builder, graph, {node: names[repr(node)] for node in graph})
