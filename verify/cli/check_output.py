"""What `check` prints: a table for each paper, or each claim's evidence."""

from __future__ import annotations

import json
import textwrap
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from verify.cli.common import say, say_table
from verify.io.origin import command_line

if TYPE_CHECKING:
    from verify.claims.paper import Paper
    from verify.claims.results import Result

WIDTH = 100
_FALSE = {
    "result": "a stated result",
    "step": "a step; the result stands",
    "extension": "an extension, not in the paper",
}
_KERNEL = {
    "proved": "By the record of `prove`, Coq's kernel accepted",
    "refuted": "By the record of `prove`, Coq's kernel accepted the negation of",
    "failed": "No valid record of `prove` covers",
}


def show(results: Sequence[Result], papers: Sequence[Paper], details: bool) -> None:
    if details:
        for result in results:
            _show_details(result)
    else:
        for paper in papers:
            _show_paper(paper, [r for r in results if r.id.startswith(f"{paper.name}/")])
        line = command_line("check", *(str(paper.file) for paper in papers if paper.file))
        say(f"For a claim's statement and evidence: {line} CLAIM")
    tally = Counter(result.verdict for result in results)
    mutants = [mutant["refuted"] for result in results for mutant in result.mutants]
    summary = ", ".join(f"{count} {verdict}" for verdict, count in tally.most_common())
    if mutants:
        summary += f"; {sum(mutants)} of {len(mutants)} mutants refuted"
    as_recorded = all(result.verdict == result.recorded for result in results)
    summary += "; every verdict is the recorded one." if as_recorded else "."
    say("\n".join(_wrapped(summary, WIDTH)))
    if "proved" in tally:
        say("`proved` is taken from the record that `prove` wrote; the Coq sources still match it.")


def _show_paper(paper: Paper, results: Sequence[Result]) -> None:
    say(f"{paper.name}: {paper.title}\n")
    rows = [
        (
            r.claim.name,
            f"{r.verdict}*" if r.claim.omits else r.verdict,
            _count(r),
            r.reason or _scope(r),
        )
        for r in results
    ]
    _say_wrapped(("claim", "verdict", "instances", "scope"), rows, "<<><")
    if partial := [(r.claim.name, r.claim.omits) for r in results if r.claim.omits]:
        _say_wrapped(("* only in part", "what the verdict does not cover"), partial, "<<")
    refuted = [
        (
            r.claim.name,
            ", ".join(filter(None, [_FALSE[about.kind], about.condition])),
            "; ".join(map(_name, about.affects)) or "nothing",
        )
        for r in results
        if r.verdict == "refuted" and (about := r.claim.refutation)
    ]
    if refuted:
        _say_wrapped(("refuted", "what is false", "used by"), refuted, "<<<")


def _name(claim_id: str) -> str:
    return claim_id.partition("/")[2]


def _wrapped(text: str, width: int) -> list[str]:
    """Lines that break at semicolons where they can, so that "n ≤ 3, k = 2" stays whole."""
    lines: list[str] = []
    for clause in text.replace("; ", ";\n").splitlines():
        if lines and len(f"{lines[-1]} {clause}") <= width:
            lines[-1] += f" {clause}"
        else:
            lines += textwrap.wrap(clause, width, break_on_hyphens=False)
    return lines


def _say_wrapped(header: Sequence[str], rows: Sequence[Sequence[str]], align: str) -> None:
    """A table whose last column takes the width that the others leave."""
    *columns, _ = zip(header, *rows, strict=True)
    room = WIDTH - sum(max(map(len, column)) + 2 for column in columns)
    say_table(header, rows, align, lambda last: _wrapped(last, max(room, WIDTH // 4)))
    say()


def _count(result: Result) -> str:
    return "" if result.claim.unchecked else f"{result.instances:,}"


def _scope(result: Result) -> str:
    if result.verdict != "proved":
        return _searched(result)
    tried = "" if result.claim.unchecked else f"; tried on: {result.scope}"
    return f"every size, by Coq{tried}"


def _searched(result: Result) -> str:
    if result.replayed and result.scope != "the stored counterexample":
        return f"stored counterexample replayed; --full finds it; none in: {result.scope}"
    return f"{result.scope} ({result.sampled:,} of the count)" if result.sampled else result.scope


def _paragraph(text: str, indent: str = "  ") -> None:
    wrapped = textwrap.fill(
        text, WIDTH, initial_indent=indent, subsequent_indent=indent + "  ", break_on_hyphens=False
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
    about = result.claim.describe()
    say(f"{result.id}: {result.verdict}" + (f" ({result.reason})" if result.reason else ""))
    _paragraph(f"{about['place']}: {about['statement']}")
    if about["omits"]:
        _paragraph(f"Not covered: {about['omits']}")
    if formal := result.formal:
        _paragraph(f"{_KERNEL[formal['verdict']]}:")
        say(textwrap.indent(formal["text"], "    "))
        if formal["verdict"] != "failed":
            _paragraph(f"Axioms: {', '.join(formal['axioms']) or 'none'}")
    if result.verdict == "unchecked":
        _paragraph(f"Rests on: {', '.join(about['rests_on']) or 'no other claim'}")
        _paragraph(f"Gap: {about['gap']}")
    elif not result.claim.unchecked:
        _paragraph(f"Scope: {_searched(result)}")
        _paragraph(f"Instances that met the premise: {_count(result)}")
        _paragraph(f"The check assumes: {', '.join(about['assumes']) or 'no other claim'}")
    for mutant in result.mutants:
        _paragraph(f"Mutant {'refuted' if mutant['refuted'] else 'SURVIVED'}: {mutant['name']}")
    for proof in result.proofs:
        status = "proved by Z3" if proof["proved"] else "NOT PROVED by Z3"
        _paragraph(f"Second opinion on steps ({proof['id']}, {status}): {proof['statement']}")
        for step in proof["outside"]:
            _paragraph(f"Outside the solver: {step}", indent="    ")
    if found := result.counterexample:
        first = "drawn at random from" if found["sampled"] else "the first in"
        _paragraph(f"Counterexample, {first} {found['smallest_in']} (order: {found['order']}):")
        say(f"    {json.dumps(found['instance'], ensure_ascii=False)}")
        _show_blocks(found["explanation"])
    if result.verdict == "refuted" and (refutation := about.get("refutation")):
        meaning = ", ".join(filter(None, [refutation["meaning"], refutation["condition"]]))
        _paragraph(f"Kind: {meaning}. {refutation['note']}")
        _paragraph(f"Resting on it: {', '.join(refutation['affects']) or 'nothing'}")
        _paragraph(f"Repair: {refutation['repair'] or 'none given'}")
    _show_blocks(result.figures)
    say()
