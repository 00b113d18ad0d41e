"""`learn`: thresholds from examples or from a target system."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from verify.cli.common import (
    DeltaOption,
    EpsilonOption,
    JsonOption,
    NetworkArgument,
    SeedOption,
    notice,
    progress_bar,
    refuse_options,
    say,
    say_json,
    say_table,
)
from verify.cli.network_options import NetworkOptions
from verify.cli.outputs import UNMARKED, ForceOption, reserve
from verify.errors import InputError, located
from verify.io.files import write_text
from verify.plurals import counted

if TYPE_CHECKING:
    from verify.multilayer.learning import Learned


def command(
    context: typer.Context,
    file: NetworkArgument,
    examples: Annotated[
        str | None,
        typer.Argument(
            metavar="[EXAMPLES]",
            help="A file with a configuration and its successor in each row. "
            "Without it, the target is sampled.",
        ),
    ] = None,
    target: Annotated[
        str | None,
        typer.Option(
            metavar="CSV|random",
            help="The true thresholds, which also fix the vertices that are not unknown.  "
            "[default: those stored with the network]",
        ),
    ] = None,
    samples: Annotated[
        int | None,
        typer.Option(help="Examples to draw.  [default: the fewest proved enough for ε and δ]"),
    ] = None,
    epsilon: EpsilonOption = "0.1",
    delta: DeltaOption = "0.1",
    p_zero: Annotated[
        float, typer.Option(metavar="P", help="The chance that a sampled vertex is in state 0.")
    ] = 0.5,
    tests: Annotated[int, typer.Option(help="Fresh configurations for the loss.")] = 10_000,
    seed: SeedOption = 0,
    *,
    options: NetworkOptions,
    out: Annotated[
        str | None,
        typer.Option(metavar="OUT", help="Write the thresholds as .csv, or the system as .json."),
    ] = None,
    _force: ForceOption = False,
    as_json: JsonOption = False,
) -> None:
    from verify.multilayer.learning import learn
    from verify.multilayer.sample_size import pac_sample_size
    from verify.multilayer.targets import as_thresholds

    if out is not None and Path(out).suffix.lower() not in {".csv", ".json"}:
        raise InputError(f"{out}: the name after --out must end in .csv or .json")
    loaded = options.load_one(file)
    network = loaded.network
    reserve({"--out": (out, UNMARKED)}, (file, examples, target, *loaded.companions))
    stored = None
    if target is None and loaded.thresholds is not None:
        with located(file):
            stored = as_thresholds(loaded.thresholds, network)
    if examples is None and target is None and stored is None:
        raise InputError(f"{file} has no thresholds; give a file of examples, or --target random")
    if target is None and stored is None:
        refuse_options(context, "without a target to test against", "p_zero", "tests", "seed")
    with progress_bar("learning") as progress:
        learned = learn(
            network,
            examples,
            target=stored or target,
            samples=samples,
            epsilon=epsilon,
            delta=delta,
            p_zero=p_zero,
            tests=tests,
            seed=seed,
            progress=progress,
        )
    if learned.loss is None and (stored or target):
        notice("note: no loss, as the target is incomplete or does not explain the examples")
    if out is not None:
        _write(learned, out)
    best, papers = learned.enough, pac_sample_size(network.sigma, network.k, epsilon, delta)
    if as_json:
        sizes = {"best": best.examples, "theorem-3.3": papers}
        error = {"examples": learned.examples, "at_most": learned.expected_error}
        proved = {"sample_sizes": sizes, "best_by": best.claim, "expected_error": error}
        say_json(learned.to_json() | proved)
        return
    if out is None:
        _say_thresholds(learned)
    _say_summary(learned, p_zero)
    if not network.is_papers_model:
        say(f"Model: {network.model}")
    say(
        f"At ε = {epsilon}, δ = {delta}, {best.examples:,} examples are enough ({best.claim}); "
        f"Theorem 3.3 asks for {papers:,}."
    )


def _header(learned: Learned) -> list[str]:
    return ["vertex", *map(learned.network.layer_name, range(learned.network.k))]


def _write(learned: Learned, out: str) -> None:
    from verify.io.spreadsheet import csv_text

    if Path(out).suffix.lower() == ".json":
        write_text(out, json.dumps(learned.to_json()) + "\n")
    else:
        rows = ([learned.network.name(v), *own] for v, own in enumerate(learned.thresholds) if own)
        write_text(out, csv_text(_header(learned), rows))
    notice(f"wrote {out}")


def _say_thresholds(learned: Learned) -> None:
    network, header = learned.network, _header(learned)
    if not network.layer_names:
        header[1:] = [f"layer {name}" for name in header[1:]]
    rows = [
        [network.name(v), *learned.thresholds[v], network.masters[v].upper()]
        for v in network.unknown
    ]
    say_table([*header, "master"], rows, "<" + ">" * network.k + "<")
    say()


def _say_summary(learned: Learned, p_zero: float) -> None:
    network = learned.network
    say(
        f"Learned the thresholds of {network.sigma:,} of {network.n:,} vertices "
        f"from {counted(learned.examples, 'example')}."
    )
    say(f"A core of {len(learned.core):,} teaches the same thresholds.")
    if learned.loss is not None:
        say(
            f"Loss {learned.loss:.4g}: wrong on {learned.mistakes:,} of {learned.tests:,} fresh "
            f"configurations, each vertex being 0 with probability {p_zero:g}."
        )
    if learned.expected_error < 1:
        say(f"So many independent examples give an expected error ≤ {learned.expected_error:g}.")
