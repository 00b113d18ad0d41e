"""The recorded verdicts and counterexamples that ship with the package, and stored runs."""

import json
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from verify import __version__
from verify.claims.catalogue import PAPERS, list_claims
from verify.claims.framework import Json
from verify.claims.results import Result
from verify.errors import InputError
from verify.files import PathLike, read_json, write_text

FOLDER = Path(__file__).parent / "recorded"
_INNERMOST_LIST = re.compile(r"\[\n([^\[\]{}]*)\n *\]")


@cache
def recorded(paper: str) -> dict[str, Json]:
    """`{"verdict", "counterexample"}` for each claim of the paper, by id."""
    path = FOLDER / f"{paper}.json"
    return read_json(path)["claims"] if paper in PAPERS and path.exists() else {}


def record_of(claim_id: str) -> Json:
    return recorded(claim_id.partition("/")[0]).get(claim_id, {})


def record(results: Sequence[Result]) -> None:
    """Make these verdicts the recorded ones. Other claims keep theirs."""
    for result in results:
        result.recorded = result.verdict
        if result.problems or result.verdict == "undecided":
            cause = result.problems[0] if result.problems else result.reason
            raise InputError(f"nothing was recorded: {result.id}: {cause}")
    fresh = {r.id: {"verdict": r.verdict, "counterexample": r.counterexample} for r in results}
    for paper in {claim_id.partition("/")[0] for claim_id in fresh}:
        known = recorded(paper) | fresh
        claims = {claim.id: known[claim.id] for claim in list_claims(paper) if claim.id in known}
        store(
            FOLDER / f"{paper}.json", {"format": "verify-verdicts", "version": 1, "claims": claims}
        )
    recorded.cache_clear()


def run_to_json(results: Sequence[Result], command: str, full: bool) -> Json:
    """A whole run, with the command that made it. Equal results give equal documents."""
    return {
        "format": "verify-check",
        "version": 1,
        "tool": __version__,
        "command": command,
        "full": full,
        "papers": {p: title for p, title in PAPERS.items() if any(p in r.id for r in results)},
        "claims": [result.to_json() for result in results],
    }


def store(path: PathLike, document: Json) -> None:
    """Write JSON that reads well in a diff: indented, with each flat list on one line."""
    text = json.dumps(document, indent=1, ensure_ascii=False)
    flat = _INNERMOST_LIST.sub(lambda m: "[" + re.sub(r"\n *", " ", m[1]).strip() + "]", text)
    write_text(path, flat + "\n")
