"""The options and the loading that every command on a network file shares."""

from __future__ import annotations

import csv
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from verify.cli.common import notice, one_line
from verify.errors import InputError, located

if TYPE_CHECKING:
    from verify.multilayer.formats import Loaded
    from verify.multilayer.network import Network

FormatOption = Annotated[
    str | None,
    typer.Option(
        "--format",
        metavar="NAME",
        help="How to read the network: json, jsonl, graph6, graph6-batch, mpx, csv, layer-u-v, "
        "u-v-layer, u-v, muxviz or layer-u-layer-v.  [default: from the file]",
    ),
]
UnknownOption = Annotated[
    list[str] | None,
    typer.Option(
        "--unknown",
        metavar="NAMES",
        help="The vertices with unknown thresholds, separated by commas; may be repeated.  "
        "[default: the file's, or all]",
    ),
]
MasterOption = Annotated[
    str | None,
    typer.Option(
        "--master",
        metavar="or|and",
        help="The master function, or one for each vertex, separated by commas.  "
        "[default: the file's, or OR]",
    ),
]


def load_networks(
    path: str,
    format: str | None = None,
    unknown: list[str] | None = None,
    master: str | None = None,
    prefer_batch: bool = False,
) -> list[Loaded]:
    """Read a file, folder or batch, apply the options, and say what was merged or dropped."""
    from verify.multilayer.formats import load

    return [_prepared(loaded, unknown, master) for loaded in load(path, format, prefer_batch)]


def load_network(
    path: str,
    format: str | None = None,
    unknown: list[str] | None = None,
    master: str | None = None,
) -> Loaded:
    """The same for a command that takes exactly one network."""
    from verify.multilayer.formats import load_one

    return _prepared(load_one(path, format), unknown, master)


def _prepared(loaded: Loaded, unknown: list[str] | None, master: str | None) -> Loaded:
    network = loaded.network
    with located(loaded.place):
        if unknown:
            network = network.with_unknown(_vertex_names(unknown, network))
        if master is not None:
            network = network.with_master(master.split(",") if "," in master else master)
    if loaded.notes:
        notice(f"note: {loaded.notice}")
    return replace(loaded, network=network)


def bit_order(network: Network) -> str:
    """Which vertex each place of a bit string stands for."""
    if not network.names:
        return "vertex 0 leftmost"
    names = network.names if network.n <= 16 else (*network.names[:3], "…", network.names[-1])
    return one_line("vertices in the order " + ", ".join(names))


def _vertex_names(values: list[str], network: Network) -> list[str]:
    """Split at commas, unless the whole value is a name. Quotes protect a comma too."""
    whole_names = set(network.names or ())
    names = []
    for value in values:
        if value in whole_names:
            names.append(value)
        else:
            rows = csv.reader(value.splitlines(), skipinitialspace=True)
            names += [name.strip() for row in rows for name in row if name.strip()]
    if not names:
        raise InputError("--unknown names no vertex")
    return names
