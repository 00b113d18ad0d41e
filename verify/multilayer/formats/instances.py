"""JSON instances and graph6 layers, singly or one network a line."""

from typing import Any

from verify.errors import InputError, located
from verify.io.files import json_lines, parse_json_text, read_suffix
from verify.io.graph6 import GRAPH6_SUFFIXES, decode, starts_with_graph6, words_by_line
from verify.multilayer.formats.loaded import Loaded
from verify.multilayer.formats.names import Format
from verify.multilayer.network import Edge, Network, check_size, instance_fields


def parse_instances(
    text: str, path: str, format: Format | None, batch: bool, directed: bool | None
) -> list[Loaded] | None:
    """The networks of a format that can hold a batch; None for any other."""
    match format:
        case Format.JSON:
            value = parse_json_text(text, path)
            if not (isinstance(value, list) and value and isinstance(value[0], dict)):
                return [_instance(value, path, False, directed)]
            entries = [(f"{path}, entry {i}", each) for i, each in enumerate(value, start=1)]
            return [_instance(each, place, True, directed) for place, each in entries]
        case Format.JSON_LINES:
            lines = json_lines(text, path)
            return [_instance(each, f"{path}, line {i}", True, directed) for i, each in lines]
        case Format.GRAPH6 | Format.GRAPH6_BATCH:
            return parse_graph6(text, path, format == Format.GRAPH6_BATCH)
        case None if read_suffix(path) in GRAPH6_SUFFIXES or starts_with_graph6(text):
            return parse_graph6(text, path, batch or None)
    return None


def from_instance(value: Any, directed: bool | None) -> Network:
    """On request, the pairs of an instance that does not state its direction are arcs."""
    if directed and (fields := instance_fields(value)).get("directed") is None:
        value = fields | {"directed": True}
    return Network.from_json(value)


def _instance(value: Any, place: str, in_batch: bool, directed: bool | None) -> Loaded:
    with located(place):
        network = from_instance(value, directed)
    return Loaded(network, place, in_batch, thresholds=instance_fields(value).get("thresholds"))


def parse_graph6(text: str, path: str, batch: bool | None) -> list[Loaded]:
    """A network a line, or a layer a line. With `batch` None, lines of one graph are layers."""
    lines = words_by_line(text, path)
    several = len(lines) > 1
    if batch or (batch is None and several and any(len(words) > 1 for _, words in lines)):
        return [Loaded(_network([line], line[0]), line[0], in_batch=True) for line in lines]
    note = f"read the {len(lines):,} lines as layers (--format graph6-batch makes each a network)"
    return [Loaded(_network(lines, path), path, notes=(note,) if several and batch is None else ())]


def _network(lines: list[tuple[str, list[str]]], place: str) -> Network:
    n = 0
    layers: list[tuple[Edge, ...]] = []
    for line, words in lines:
        with located(line):
            for word in words:
                size, edges = decode(word)
                if layers and size != n:
                    raise InputError(f"this layer has {size} vertices, but the first has {n}")
                n = size
                layers.append(edges)
                check_size(n, len(layers))
    if not layers:
        raise InputError(f"{place}: there is no graph")
    return Network(n, tuple(layers), tuple(range(n)), ()).with_master("or")
