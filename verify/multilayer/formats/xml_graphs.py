"""GraphML and GEXF.

networkx is not used: it refuses mixed directions, ignores attributes' defaults, and keeps only the
first of several graphs.
"""

import reprlib
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from verify.errors import InputError, located
from verify.multilayer.formats.builder import Builder
from verify.multilayer.formats.graphs import Link, add_links

MAX_ELEMENTS = 10_000_000
_DIRECTED = dict.fromkeys(("directed", "true", "1"), True)
_DIRECTED |= dict.fromkeys(("undirected", "mutual", "false", "0"), False)


def add_xml_graph(builder: Builder, text: str, path: str) -> None:
    root = _parse(text, path)
    with located(path):
        graphs = root.findall("graph")
        if root.tag not in {"graphml", "gexf"} or not graphs:
            raise InputError("there is no GraphML or GEXF graph")
        if root.find(".//hyperedge") is not None:
            raise InputError("this is a hypergraph, and the model's edges have two ends")
        if len(list(root.iter("graph"))) > 1:
            raise InputError("holds several graphs; put one a layer in the files of a folder")
        is_graphml = root.tag == "graphml"
        read = _graphml_attributes if is_graphml else _gexf_attributes
        names = builder.declare_labelled(_labels(list(read(root, "node")), is_graphml))
        default = _direction(graphs[0].get("edgedefault" if is_graphml else "defaultedgetype"))
        builder.declares_arcs |= bool(default)
        links = []
        for edge, attributes in read(root, "edge"):
            ends = edge.get("source", ""), edge.get("target", "")
            if unlisted := [end for end in ends if end not in names]:
                raise InputError(f"an edge ends at {reprlib.repr(unlisted[0])}, which is no node")
            own = _direction(edge.get("directed" if is_graphml else "type"))
            links.append(
                Link(names[ends[0]], names[ends[1]], attributes, default if own is None else own)
            )
        add_links(builder, links)


def _parse(text: str, path: str) -> Element:
    """The document, without namespaces."""
    if "<!ENTITY" in text:  # a few of these can expand to gigabytes
        raise InputError(f"{path}: XML that declares entities is not read")
    if text.count("<") - text.count("</") > MAX_ELEMENTS:
        raise InputError(f"{path}: more than the limit of {MAX_ELEMENTS:,} XML elements")
    try:
        root = ElementTree.fromstring(text.lstrip())
    except ElementTree.ParseError as error:
        line = error.position[0] + text.count("\n", 0, text.find("<"))
        raise InputError(f"{path}, line {line}: broken XML: {str(error).split(':')[0]}") from None
    own = root.tag.rpartition("}")[0] + "}"
    for element in root.iter():
        element.tag = element.tag.removeprefix(own)
    return root


def _direction(word: str | None) -> bool | None:
    if word is None:
        return None
    if (key := word.strip().lower()) not in _DIRECTED:
        raise InputError(f"{reprlib.repr(word)} is neither directed nor undirected")
    return _DIRECTED[key]


def _labels(nodes: list[tuple[Element, dict[str, Any]]], is_graphml: bool) -> dict[str, str]:
    ids = [node.get("id", "") for node, _ in nodes]
    if len(set(ids) - {""}) < len(ids):
        raise InputError("each node needs an id of its own")
    for key in ("name", "label") if is_graphml else ("label",):
        labels = [attributes.get(key, "") for _, attributes in nodes]
        # In GraphML these are attributes like any other, which may well be classes.
        if not is_graphml or len(set(labels) - {""}) == len(ids):
            return dict(zip(ids, labels, strict=True))
    return dict.fromkeys(ids, "")


def _graphml_attributes(root: Element, kind: str) -> Iterator[tuple[Element, dict[str, Any]]]:
    keys = [key for key in root.findall("key") if key.get("for", "all") in {kind, "all"}]
    titles, defaults = _declared(keys, "attr.name")
    for each in root.iter(kind):
        stated = ((data.get("key", ""), data.text or "") for data in each.findall("data"))
        yield each, defaults | {titles.get(key, key): text.strip() for key, text in stated}


def _gexf_attributes(root: Element, kind: str) -> Iterator[tuple[Element, dict[str, Any]]]:
    keys = root.findall(f"graph/attributes[@class='{kind}']/attribute")
    titles, defaults = _declared(keys, "title")
    for each in root.iter(kind):
        attributes = dict(defaults)
        for value in each.iter("attvalue") if kind == "edge" else ():
            key = value.get("for", value.get("id", ""))
            attributes[titles.get(key, key)] = value.get("value", "").strip()
        attributes.pop("networkx_key", None)
        built_in = {key: each.get(key) for key in ("label", "weight", "kind") if each.get(key)}
        yield each, attributes | built_in


def _declared(keys: list[Element], title: str) -> tuple[dict[str | None, str], dict[str, Any]]:
    """Each key's title, and the default of each title that has one."""
    titles = {key.get("id"): key.get(title, key.get("id", "")) for key in keys}
    stated = ((titles[key.get("id")], key.findtext("default")) for key in keys)
    return titles, {name: value.strip() for name, value in stated if value is not None}
