"""`dimensions`: the Natarajan, graph and DS dimensions of any finite class."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from verify.cli.common import ExitStatus, JsonOption, say, say_json, say_table, seconds_option
from verify.cli.network_options import NetworkOptions
from verify.errors import InputError, located
from verify.io.files import read_suffix
from verify.io.origin import option_words
from verify.plurals import counted
from verify.runtime.budget import DEFAULT_SECONDS

if TYPE_CHECKING:
    from verify.classes.solve import Dimensions, Shattered

_TITLES = {"natarajan": "Natarajan", "graph": "graph", "ds": "DS", "vc": "VC"}


def _value(bound: "Shattered") -> str:
    return str(bound.lower) if bound.value is not None else f"{bound.lower} to {bound.upper}"


def _show(result: "Dimensions") -> None:
    hypotheses = counted(result.hypotheses, "different hypothesis", "different hypotheses")
    say(f"{hypotheses} on {counted(result.points, 'point')}")
    rows = [
        (_TITLES[name], _value(bound), ", ".join(map(str, bound.points)))
        for name, bound in result.bounds.items()
    ]
    say_table(("dimension", "value", "shattered points"), rows, "<><")
    if any(bound.value is None for bound in result.bounds.values()):
        say("The search was stopped. Each interval holds its dimension; try a longer --time-limit.")


def command(
    file: Annotated[
        str,
        typer.Argument(
            metavar="FILE",
            help="A table with a hypothesis a row and a point a column, or a small network.",
        ),
    ],
    options: NetworkOptions,
    header: Annotated[
        bool | None,
        typer.Option(
            help="The first row names the points; --no-header says that it is a hypothesis.  "
            "[default: from the file]"
        ),
    ] = None,
    network: Annotated[
        bool, typer.Option("--network", help="The file is a network, such as an edge list.")
    ] = False,
    time_limit: Annotated[float, seconds_option("Limit for each class.")] = DEFAULT_SECONDS,
    as_json: JsonOption = False,
) -> None:
    from verify.classes.reading import TABLE_SUFFIXES, read_classes
    from verify.classes.solve import dimensions
    from verify.classes.table import as_class

    kind = read_suffix(file)
    network = network or Path(file).is_dir() or kind not in TABLE_SUFFIXES
    if (words := option_words(vars(options))) and not network and kind not in (".json", ".jsonl"):
        # A class's table would pass for an edge list, and give another class's dimensions.
        raise InputError(f"{words[0]} applies only to a network; if {file} is one, add --network")
    if network or words:
        if header is not None:
            raise InputError("--header and --no-header do not apply to a network")
        classes = []
        for loaded in options.load(file):
            with located(loaded.place):
                classes.append(as_class(loaded.network))
    else:
        classes = read_classes(file, header)
    for finite in classes:
        result = dimensions(finite, time_limit)
        if as_json:
            say_json(result.to_json())
        elif len(classes) > 1:
            say(", ".join(f"{_TITLES[name]} {_value(b)}" for name, b in result.bounds.items()))
        else:
            _show(result)
        if result.interrupted:
            raise typer.Exit(ExitStatus.INTERRUPTED)
