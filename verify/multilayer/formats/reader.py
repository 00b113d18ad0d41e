"""Chooses the reader for a path."""

import os
import warnings
from dataclasses import replace
from typing import Unpack

from verify.errors import InputError, located
from verify.io.files import STANDARD_INPUT, PathLike
from verify.multilayer.choices import Choices, Keywords
from verify.multilayer.formats.instances import parse_instances
from verify.multilayer.formats.loaded import Loaded
from verify.multilayer.formats.names import Format, named_format, read_declared
from verify.multilayer.network import Network
from verify.runtime.garbage import rare_collections


def read_network(
    path: PathLike, format: str | None = None, **keywords: Unpack[Keywords]
) -> Network:
    """The network in a file or folder. A warning says what was merged or dropped."""
    choices = Choices(**keywords)
    return _networks([load_one(path, format, choices)], choices)[0]


def read_networks(
    path: PathLike, format: str | None = None, **keywords: Unpack[Keywords]
) -> list[Network]:
    """Every network of a batch: JSON lines or lines of graph6 layers."""
    choices = Choices(**keywords)
    return _networks(load(path, format, True, choices), choices)


def _networks(entries: list[Loaded], choices: Choices) -> list[Network]:
    if entries[0].notes:
        warnings.warn(entries[0].notice, stacklevel=3)
    networks = []
    for loaded in entries:
        with located(loaded.place):
            networks.append(loaded.with_choices(choices).network)
    return networks


def load_one(path: PathLike, format: str | None = None, choices: Choices | None = None) -> Loaded:
    return only_network(load(path, format, choices=choices), path)


def only_network(entries: list[Loaded], path: PathLike) -> Loaded:
    if len(entries) > 1:
        raise InputError(f"{path}: holds {len(entries):,} networks, where one is needed")
    return entries[0]


@rare_collections()
def load(
    path: PathLike,
    format: str | None = None,
    prefer_batch: bool = False,
    choices: Choices | None = None,
) -> list[Loaded]:
    """The networks at a path ("-" is standard input): at least one, with notes on the reading.

    `prefer_batch` makes each line of a graph6 file a network, as it is on standard input. Of the
    choices, only the columns and the direction bear on the reading; the caller applies the rest.
    """
    place, chosen, choices = os.fspath(path), named_format(format), choices or Choices()
    text = None
    if place == STANDARD_INPUT or not os.path.isdir(place):
        text, chosen = read_declared(place, chosen)
        if not text.strip():
            raise InputError(f"{place}: the file is empty")
        batch = prefer_batch or place == STANDARD_INPUT
        if (entries := parse_instances(text, place, chosen, batch, choices.direction)) is not None:
            choices.refuse_columns(place)
            if not entries:
                raise InputError(f"{place}: there is no network in the file")
            return entries
    return [_built(text, place, chosen, choices)]


def _built(text: str | None, place: str, chosen: Format | None, choices: Choices) -> Loaded:
    """From a file's text, or else from a folder."""
    # Importing these takes longer than reading a JSON instance.
    from verify.multilayer.formats import folders
    from verify.multilayer.formats.builder import Builder
    from verify.multilayer.formats.layer_files import add_file

    builder = Builder(place, choices)
    if text is None:
        if (inside := folders.whole_network(place)) is not None:
            loaded = load_one(inside, chosen, choices)
            return replace(loaded, companions=(str(inside), *loaded.companions))
        folders.add_folder(builder, place, chosen)
    elif chosen == Format.MUXVIZ_CONFIG:
        folders.add_configuration(builder, text, place)
    else:
        add_file(builder, text, place, chosen)
    with located(place):
        return builder.build()
