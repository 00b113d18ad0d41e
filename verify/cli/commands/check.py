"""`check`: give each claim a verdict and compare it with the recorded one."""

from __future__ import annotations

from collections import ChainMap, defaultdict
from typing import TYPE_CHECKING, Annotated, Any

import typer

from verify.cli.check_output import show
from verify.cli.common import (
    ClaimsArgument,
    ExitStatus,
    JsonOption,
    WorkersOption,
    notice,
    progress_bar,
    say_json,
    seconds_option,
)
from verify.cli.outputs import FOLDER, ForceOption, Kind, export_to, reserve
from verify.errors import InputError
from verify.io.origin import command_line

if TYPE_CHECKING:
    from verify.claims.framework import Claim
    from verify.claims.results import Result

_SAVED_RUN = Kind("a saved check", rb'"format":\s*"verify-check"')


def command(
    selectors: ClaimsArgument = None,
    full: Annotated[bool, typer.Option("--full", help="Use the large scopes (minutes).")] = False,
    replay: Annotated[
        bool, typer.Option("--replay", help="Judge the stored counterexamples; do not search.")
    ] = False,
    details: Annotated[
        bool,
        typer.Option("--details", help="Show each claim's evidence.  [default: for one claim]"),
    ] = False,
    time_limit: Annotated[float | None, seconds_option("Limit for each claim.")] = None,
    save: Annotated[
        str | None, typer.Option(metavar="OUT", help="Store the run as JSON, for `report`.")
    ] = None,
    record: Annotated[
        bool, typer.Option("--record", help="Record these verdicts, and stale Coq proofs.")
    ] = False,
    export: Annotated[
        str | None, typer.Option(metavar="DIR", help="Write Z3's arguments as SMT-LIB2.")
    ] = None,
    workers: WorkersOption = None,
    _force: ForceOption = False,
    as_json: JsonOption = False,
) -> None:
    from verify.claims import records
    from verify.claims.catalogue import select
    from verify.claims.verdict_files import store

    selectors = selectors or []
    if replay and (full or record):
        raise InputError("--replay does not search, so it cannot go with --full or --record")
    reserve({"--save": (save, _SAVED_RUN), "--export": (export, FOLDER)})
    papers, claims = select(*selectors)
    if record:
        _renew_stale_proofs(claims, workers)
    results = _replay(claims) if replay else _search(claims, full, time_limit, workers)
    refusal = None
    if record:
        try:
            records.record(results, papers, full)
        except InputError as error:
            refusal = error  # raised once the results are shown
    line = command_line("check", *selectors, full=full, replay=replay)
    document = records.run_to_json(results, papers, line, full)
    if as_json:
        say_json(document)
    else:
        show(results, papers, details or replay or len(results) == 1)
    if save:
        store(save, document)
    if export:
        from verify.claims.proofs.proof import query_files

        files = (query_files(proof) for result in results for proof in result.claim.proofs)
        export_to(export, dict(ChainMap(*files)))
    if refusal:
        raise refusal
    problems = defaultdict(list)
    for result in results:
        for problem in result.problems:
            problems[problem].append(result.id)
    for problem, (first, *others) in problems.items():
        notice(f"FAILED {first}{f' and {len(others)} more' if others else ''}: {problem}")
    if problems:
        raise typer.Exit(ExitStatus.FAILED)
    if any(result.verdict == "undecided" for result in results):
        raise typer.Exit(ExitStatus.FAILED if replay else ExitStatus.UNDECIDED)


def _renew_stale_proofs(claims: list[Claim[Any]], workers: int | None) -> None:
    from verify.claims.kernel import stale_papers
    from verify.formal.prove import prove

    if papers := stale_papers(claims):
        with progress_bar("proving") as update:
            proofs = prove(*papers, record=True, workers=workers, progress=update)
        for reason in {proof.reason for proof in proofs if proof.verdict == "failed"}:
            notice(f"FAILED {reason}")


def _search(
    claims: list[Claim[Any]], full: bool, time_limit: float | None, workers: int | None
) -> list[Result]:
    from verify.claims.runner import check

    known: list[Result] = []
    try:
        with progress_bar("checking") as update:

            def advance(result: Result, total: int) -> None:
                known.append(result)
                update(len(known), total, f"checked {result.id}")

            return check(
                claims, full=full, time_limit=time_limit, workers=workers, progress=advance
            )
    except KeyboardInterrupt:
        notice(f"interrupted after {len(known)} claims")
        for result in known:
            notice(f"  {result.id}: {result.verdict}")
        raise


def _replay(claims: list[Claim[Any]]) -> list[Result]:
    from verify.claims.runner import replay

    stored = [claim for claim in claims if claim.record.get("counterexample")]
    return [replay(claim) for claim in stored or claims]
