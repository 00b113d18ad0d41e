"""`report`: write the pages that a referee can send, or test that they are up to date."""

from typing import Annotated

import typer

from verify.cli.common import ExitStatus, JsonOption, notice, say, say_json


def command(
    folder: Annotated[str, typer.Argument(metavar="[DIR]", help="Where to write.")] = "reports",
    data: Annotated[
        str | None,
        typer.Option(
            metavar="DIR",
            help="The stored results.  [default: the report's data/, else reports/data]",
        ),
    ] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Write nothing; exit 1 if the report is out of date.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Write the report: verdicts, census tables and a page for each counterexample."""
    from verify.report.build import stale, write_report

    if check:
        faults = stale(folder, data)
        result: dict[str, object] = {"stale": faults}
        text = "\n".join(faults) or f"The report in {folder} is up to date."
    else:
        report = write_report(folder, data, notice)
        faults = [f"the results in {report.data} are out of date: {x}" for x in report.outdated]
        result = {"page": str(report.page), "files": list(map(str, report.files)), "stale": faults}
        done = f"Wrote {len(report.files)} files from {report.data}. Open {report.page}"
        text = "\n".join([done, *faults])
    if as_json:
        say_json(result)
    else:
        say(text)
    if faults:
        notice("`check --full --save` renews the stored results, and `report` the pages")
        raise typer.Exit(ExitStatus.FAILED)
