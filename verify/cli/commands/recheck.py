"""`recheck`: validate a certificate."""

from dataclasses import asdict
from typing import Annotated

import typer

from verify.cli.common import ExitStatus, JsonOption, say, say_json, say_rules


def command(
    certificate: Annotated[str, typer.Argument(help="A file written by --certificate.")],
    as_json: JsonOption = False,
) -> None:
    """Validate a certificate, without trusting any engine."""
    from verify.trusted.recheck import recheck

    verdict = recheck(certificate)
    if as_json:
        say_json(asdict(verdict))
    elif verdict.valid:
        say(f"Valid: {verdict.statement}")
        say_rules(verdict.rules)
    else:
        say(f"Invalid: {verdict.reason}")
    if not verdict.valid:
        raise typer.Exit(ExitStatus.FAILED)
