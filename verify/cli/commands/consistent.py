"""`consistent`: the consistency problems of the parameterized paper."""

from typing import Annotated, Literal

import typer

from verify.cli.common import (
    CertificateOption,
    ExitStatus,
    JsonOption,
    TimeLimitOption,
    say,
    say_json,
)
from verify.cli.network_options import split_names
from verify.cli.outputs import ForceOption, evidence_files, export_to, reserve, write_evidence
from verify.errors import InputError, Undecided, located
from verify.io.files import is_batch
from verify.runtime.budget import Budget


def command(
    file: Annotated[
        str,
        typer.Argument(
            metavar="FILE",
            help="A .json instance, a .jsonl batch (or - for standard input), or a CSV table of"
            " variables and a label.",
        ),
    ],
    problem: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="term-dnf, clause-cnf, dnf, cnf, vertex-cover, cluster-deletion, cograph-deletion,"
            " split-deletion, deletion, fvs, dominating-set or independent-set.",
        ),
    ] = None,
    k: Annotated[
        int | None, typer.Option("--k", help="The bound on terms, literals or vertices.")
    ] = None,
    least: Annotated[bool, typer.Option("--least", help="Find the least k.")] = False,
    forbidden: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Your own forbidden induced subgraphs: JSON or .g6."),
    ] = None,
    label: Annotated[
        str | None,
        typer.Option(
            metavar="NAME|NUMBER|first|last",
            help="A table's label column.  [default: the one called label, class or target]",
        ),
    ] = None,
    positive: Annotated[
        str | None,
        typer.Option(metavar="VALUE", help="The positive label, if labels are not 0 and 1."),
    ] = None,
    categorical: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COLUMNS",
            help="Columns that give a variable for each value.  [default: those of words]",
        ),
    ] = None,
    ignore: Annotated[
        list[str] | None, typer.Option(metavar="COLUMNS", help="Columns that are no variables.")
    ] = None,
    engine: Annotated[
        Literal["auto", "search", "sat"],
        typer.Option(help="The paper's algorithms, an independent SAT encoding, or both in turns."),
    ] = "auto",
    time_limit: TimeLimitOption = None,
    certificate: CertificateOption = None,
    export: Annotated[
        str | None, typer.Option(metavar="DIR", help="Write DIMACS and DRAT files here.")
    ] = None,
    _force: ForceOption = False,
    json: JsonOption = False,
) -> None:
    from verify.consistency.reading import read_questions
    from verify.consistency.solve import answer, settings_of
    from verify.consistency.tables import Columns

    reserve(evidence_files(certificate, export), [file, forbidden])
    listed = split_names("--categorical", categorical), split_names("--ignore", ignore)
    columns = Columns(label, positive, *(names or () for names in listed))
    questions = read_questions(file, settings_of(problem, k, forbidden, least), columns)
    if len(questions) > 1 and (certificate or export):
        raise InputError(f"{file}: --certificate and --export take one instance, not a batch")
    undecided = False
    for place, question in questions:
        budget = Budget(time_limit)
        try:
            with located(place):
                result = answer(question, engine, least, budget)
        except Undecided as error:
            undecided = True
            if json:
                say_json({"consistent": None, "hypothesis": None, "undecided": str(error)})
            elif is_batch(file):
                say(f"{place}: {error}")
            else:
                raise
            continue
        if json:
            say_json(result.to_json())
        else:
            say(f"{place}: {result}".replace("\n", ": ") if is_batch(file) else str(result))
        try:
            if certificate:
                write_evidence(certificate, result, budget)
            if export:
                from verify.consistency.certify import formula_files

                export_to(export, formula_files(result, budget))
        except Undecided:
            raise Undecided("the time limit ran out before the evidence was written") from None
    if undecided:
        raise typer.Exit(ExitStatus.UNDECIDED)
