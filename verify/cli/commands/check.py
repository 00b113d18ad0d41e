"""`check`: give each claim a verdict and compare it with the recorded one."""

from __future__ import annotations

import shlex
import textwrap
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer

from verify.cli.common import (
    ExitStatus,
    JsonOption,
    WorkersOption,
    notice,
    progress_bar,
    say,
    say_json,
    say_table,
)
from verify.errors import InputError

if TYPE_CHECKING:
    from verify.claims.results import Result


def command(
    selectors: Annotated[
        list[str] | None,
        typer.Argument(metavar="[CLAIM]...", help="A paper, an id or a pattern.  [default: all]"),
    ] = None,
    full: Annotated[bool, typer.Option("--full", help="Use the large scopes (minutes).")] = False,
    replay: Annotated[
        bool, typer.Option("--replay", help="Judge the stored counterexamples; do not search.")
    ] = False,
    details: Annotated[
        bool,
        typer.Option("--details", help="Show each claim's evidence.  [default: for one claim]"),
    ] = False,
    time_limit: Annotated[
        float | None, typer.Option(metavar="SECONDS", min=0, help="Limit for each claim.")
    ] = None,
    save: Annotated[
        str | None, typer.Option(metavar="OUT", help="Store the run as JSON, for `report`.")
    ] = None,
    record: Annotated[
        bool, typer.Option("--record", help="Make these verdicts the recorded ones.")
    ] = False,
    export: Annotated[
        str | None, typer.Option(metavar="DIR", help="Write the claims' proofs as SMT-LIB2.")
    ] = None,
    workers: WorkersOption = None,
    as_json: JsonOption = False,
) -> None:
    """Check the papers' claims: a verdict, a scope and a count for each."""
    from verify.claims import records

    selectors = selectors or []
    if replay and (full or record):
        raise InputError("--replay does not search, so it cannot go with --full or --record")
    results = _replay(selectors) if replay else _search(selectors, full, time_limit, workers)
    refusal = None
    if record:
        try:
            records.record(results, full)
        except InputError as error:
            refusal = error  # raised once the results are shown
    flags = ["--full"] * full + ["--replay"] * replay
    line = shlex.join(["python", "-m", "verify", "check", *selectors, *flags])
    document = records.run_to_json(results, line, full)
    if as_json:
        say_json(document)
    else:
        _show(results, details or replay or len(results) == 1)
    if save:
        records.store(save, document)
    if export:
        _export(results, export)
    if refusal:
        raise refusal
    problems = [f"{result.id}: {problem}" for result in results for problem in result.problems]
    for problem in problems:
        notice(f"FAILED {problem}")
    if problems:
        raise typer.Exit(ExitStatus.FAILED)
    if any(result.verdict == "undecided" for result in results):
        raise typer.Exit(ExitStatus.FAILED if replay else ExitStatus.UNDECIDED)


def _search(
    selectors: list[str], full: bool, time_limit: float | None, workers: int | None
) -> list[Result]:
    from verify.claims.runner import check

    known: list[Result] = []
    try:
        with progress_bar("checking") as update:

            def advance(result: Result, total: int) -> None:
                known.append(result)
                update(len(known), total, f"checked {result.id}")

            return check(
                *selectors, full=full, time_limit=time_limit, workers=workers, progress=advance
            )
    except KeyboardInterrupt:
        notice(f"interrupted after {len(known)} claims")
        for result in known:
            notice(f"  {result.id}: {result.verdict}")
        raise


def _replay(selectors: list[str]) -> list[Result]:
    from verify.claims.catalogue import list_claims
    from verify.claims.records import record_of
    from verify.claims.runner import replay

    claims = list_claims(*selectors)
    stored = [claim for claim in claims if record_of(claim.id).get("counterexample")]
    return [replay(claim) for claim in stored or claims]


def _export(results: Sequence[Result], directory: str) -> None:
    from verify.claims.proofs import export_proof

    proofs = {proof.id: proof for result in results for proof in result.claim.proofs}
    written = [path for proof in proofs.values() for path in export_proof(proof, directory)]
    notice(f"wrote {len(written)} SMT-LIB2 files to {directory}")


def _show(results: Sequence[Result], details: bool) -> None:
    if details:
        for result in results:
            _show_details(result)
    else:
        rows = [(r.id, r.verdict, _count(r), r.reason or _scope(r)) for r in results]
        say_table(("claim", "verdict", "instances", "scope"), rows, "<<><")
        say()
        for result in results:
            if result.verdict == "refuted" and (
                refutation := result.claim.describe().get("refutation")
            ):
                _paragraph(f"{result.id}: {_consequence(refutation)}", indent="")
        say("For a claim's statement and evidence: python -m verify check CLAIM")
    tally = Counter(result.verdict for result in results)
    mutants = [mutant["refuted"] for result in results for mutant in result.mutants]
    summary = ", ".join(f"{count} {verdict}" for verdict, count in tally.most_common())
    summary += f"; {sum(mutants)} of {len(mutants)} mutants refuted" * bool(mutants)
    as_recorded = all(result.verdict == result.recorded for result in results)
    say(summary + ("; every verdict is the recorded one." if as_recorded else "."))


def _count(result: Result) -> str:
    return "" if result.verdict == "unchecked" else f"{result.instances:,}"


def _scope(result: Result) -> str:
    if result.replayed and result.scope != "the stored counterexample":
        return f"stored counterexample replayed (--full finds it); none in: {result.scope}"
    return result.scope + f" ({result.sampled:,} of the count)" * bool(result.sampled)


def _consequence(refutation: dict[str, Any]) -> str:
    resting = ", ".join(refutation["affects"]) or "nothing"
    return f"{refutation['meaning']}. Resting on it: {resting}. Repair: {refutation['repair']}."


def _paragraph(text: str, indent: str = "  ") -> None:
    wrapped = textwrap.fill(
        text, 100, initial_indent=indent, subsequent_indent=indent + "  ", break_on_hyphens=False
    )
    say(wrapped)


def _show_blocks(blocks: Sequence[dict[str, Any]]) -> None:
    for block in blocks:
        if "text" in block:
            _paragraph(block["text"])
        else:
            say(f"\n  {block['caption']}")
            header, *rows = (["  ", *row] for row in (block["header"], *block["rows"]))
            say_table(header, rows, "<" * len(header))
            say()


def _show_details(result: Result) -> None:
    import json

    about = result.claim.describe()
    say(f"{result.id}: {result.verdict}" + f" ({result.reason})" * bool(result.reason))
    _paragraph(f"{about['place']}: {about['statement']}")
    if result.claim.unchecked:
        _paragraph(f"Rests on: {', '.join(about['rests_on'])}")
        _paragraph(f"Gap: {about['gap']}")
    else:
        _paragraph(f"Scope: {_scope(result)}")
        _paragraph(f"Instances that met the premise: {_count(result)}")
        _paragraph(f"The check assumes: {', '.join(about['assumes']) or 'no other claim'}")
    for mutant in result.mutants:
        _paragraph(f"Mutant {'refuted' if mutant['refuted'] else 'SURVIVED'}: {mutant['name']}")
    for proof in result.proofs:
        role = "For every size" if proof["whole"] else "A step, for every size"
        status = "proved by Z3" if proof["proved"] else "NOT PROVED"
        _paragraph(f"{role} ({proof['id']}, {status}): {proof['statement']}")
        for step in proof["outside"]:
            _paragraph(f"Outside the solver: {step}", indent="    ")
    if found := result.counterexample:
        first = "drawn at random from" if found["sampled"] else "the first in"
        _paragraph(f"Counterexample, {first} {found['smallest_in']} (order: {found['order']}):")
        say(f"    {json.dumps(found['instance'], ensure_ascii=False)}")
        _show_blocks(found["explanation"])
        if refutation := about.get("refutation"):
            _paragraph(f"Kind: {_consequence(refutation)} {refutation['note']}")
    _show_blocks(result.figures)
    say()
