"""`shatter`: is this set of configurations shattered?"""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from verify.cli.common import (
    CertificateOption,
    ExitStatus,
    JsonOption,
    NetworkArgument,
    TimeLimitOption,
    notice,
    say,
    say_json,
    say_rules,
    say_table,
)
from verify.cli.network_options import NetworkOptions, bit_order
from verify.cli.outputs import ForceOption, evidence_files, export_to, reserve, write_evidence
from verify.plurals import counted
from verify.runtime.budget import Budget

if TYPE_CHECKING:
    from verify.dimension.shattering import Shattering


def _as_json(result: Shattering) -> dict[str, Any]:
    fields = {"shattered": result.shattered, "engine": result.engine, "rules": result.rules}
    fields["model"] = result.network.model
    if not result.shattered:
        return fields | {"core": result.core, "minimal": result.minimal}
    members = [
        member._asdict() | {"contested_name": result.network.name(member.contested)}
        for member in result.associations()
    ]
    return fields | {"members": members}


def _show(result: Shattering) -> None:
    network, count = result.network, len(result.configurations)
    if network.names:
        notice(f"note: bit strings list the {bit_order(network)}")
    if not network.is_papers_model:
        say(f"Model: {network.model}")
    if result.shattered:
        say(f"Shattered: {counted(count, 'configuration')}.")
        rows = [(c, network.name(v), a, b) for c, v, a, b in result.associations()]
        say_table(("C", "contested", "Cᴬ", "Cᴮ"), rows, "<<<<")
        if network.sigma < network.n:
            say("A * is the state that the vertex's known thresholds give, the same in Cᴬ and Cᴮ.")
        return
    extent = "an inclusion-minimal subset" if result.minimal else "a subset"
    say(f"Not shattered. This is {extent} that already is not ({len(result.core)} of {count}):")
    say("\n".join(result.core))
    say_rules(result.rules)


def _words(text: str) -> list[str]:
    from verify.multilayer.states import names_vertices

    return [text] if names_vertices(text) else text.replace(",", " ").split() or [text]


def command(
    file: NetworkArgument,
    configurations: Annotated[
        list[str],
        typer.Argument(
            metavar="CONFIG...",
            help="Bit strings with the first vertex leftmost, the vertices in state 1 as "
            "'{ann,bo}', or one file (or -) that lists them.",
        ),
    ],
    engine: Annotated[Literal["sat", "smt"], typer.Option(help="CaDiCaL or Z3.")] = "sat",
    *,
    options: NetworkOptions,
    time_limit: TimeLimitOption = None,
    certificate: CertificateOption = None,
    export: Annotated[
        str | None, typer.Option(metavar="DIR", help="Write DIMACS, DRAT and SMT-LIB2 files.")
    ] = None,
    _force: ForceOption = False,
    as_json: JsonOption = False,
) -> None:
    from verify.dimension.shattering import shatter
    from verify.multilayer.examples import read_configurations

    loaded = options.load_one(file)
    listing = configurations[0]
    reserve(evidence_files(certificate, export), (file, listing, *loaded.companions))
    is_file = listing == "-" or (listing.strip("01") and os.path.exists(listing))
    if is_file and len(configurations) == 1:
        given = read_configurations(listing, loaded.network)
    else:
        given = [word for text in configurations for word in _words(text)]
    result = shatter(loaded.network, given, engine=engine, time_limit=time_limit)
    if len(result.configurations) < len(given):
        notice("note: a repeated configuration counts once")
    if as_json:
        say_json(_as_json(result))
    else:
        _show(result)
    if result.interrupted:
        raise typer.Exit(ExitStatus.INTERRUPTED)
    if not result.minimal:
        notice("note: the subset may not be minimal; a longer --time-limit lets it shrink further")
    if certificate is not None:
        write_evidence(certificate, result, Budget(time_limit))
    if export is not None:
        from verify.dimension.export import formula_files

        export_to(export, formula_files(result, Budget(time_limit)))
