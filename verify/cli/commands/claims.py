"""`claims`: list the papers' claims without checking them."""

import textwrap
from typing import Annotated, Any

import typer

from verify.cli.common import JsonOption, say, say_json


def command(
    selectors: Annotated[
        list[str] | None,
        typer.Argument(metavar="[CLAIM]...", help="A paper, an id or a pattern.  [default: all]"),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """List the claims, with their recorded verdicts."""
    from verify.claims.catalogue import PAPERS, list_claims
    from verify.claims.records import record_of

    listed: list[dict[str, Any]] = [
        claim.describe()
        | {
            "recorded": record_of(claim.id).get("verdict"),
            "scope": None if claim.unchecked else claim.scope_for(False).description,
            "full_scope": None if claim.unchecked else claim.scope_for(True).description,
            "mutants": [mutant.name for mutant in claim.mutants],
        }
        for claim in list_claims(*selectors or ())
    ]
    if as_json:
        say_json({"claims": listed})
        return
    for paper, title in PAPERS.items():
        own = [entry for entry in listed if entry["id"].startswith(f"{paper}/")]
        if own:
            say(f"{title}\n")
        for entry in own:
            say(f"{entry['id']}  [{entry['recorded'] or 'not recorded'}]  {entry['place']}")
            text = entry["statement"] + f" Not covered: {entry['omits']}." * bool(entry["omits"])
            say(textwrap.indent(textwrap.fill(text, 96), "    ") + "\n")
