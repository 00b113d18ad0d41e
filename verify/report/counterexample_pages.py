"""One page for each refuted claim, to be confirmed with a pencil."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from verify.report import naming
from verify.report.citation import made_by
from verify.report.claim_pages import stored_blocks
from verify.report.document.blocks import (
    Badge,
    Block,
    Bullets,
    Code,
    Heading,
    Link,
    Page,
    Paragraph,
    Strong,
    listed,
)
from verify.report.dossier import (
    CERTIFICATE,
    DYNAMICS,
    Dossier,
    command_line,
    origin_blocks,
    recheck_blocks,
)
from verify.report.evidence import kept_or_new
from verify.report.illustrations import illustrate
from verify.report.stored import Json, Stored

_TITLES = {
    "result": "A counterexample",
    "step": "A step to repair",
    "extension": "Beyond the paper",
}


def dossier_of(claim: Json, stored: Stored, earlier: Sequence[Path]) -> Dossier:
    """`earlier` are the folders of reports whose certificates may still serve."""
    stem, found = f"counterexamples/{claim['id']}", claim["counterexample"]
    paths = [folder / (stem + CERTIFICATE) for folder in earlier]
    certificate, verdict = kept_or_new(claim["id"], found["instance"], paths)
    blocks = [
        *_claim(claim, stored),
        Heading("The counterexample"),
        illustrate(f"{stem}.svg", certificate),
        *[Paragraph(DYNAMICS)] * ("layers" in found["instance"]),
        *stored_blocks(found["explanation"]),
        Paragraph(_smallness(found)),
        *_repair(stored.claims[claim["refutation"]["repair"]]),
        Heading("To confirm it by machine"),
        command_line("check", claim["id"], "--replay"),
        *recheck_blocks(stem, verdict, claim["id"]),
    ]
    page = Page(stem, naming.counterexample_anchor(claim), _title(claim), blocks)
    origin = origin_blocks(
        ["Generated from ", Code(stored.check["command"]), f", run with {made_by(stored.check)}."]
    )
    return Dossier(page, found["instance"] | {"refutes": claim["id"]}, certificate, origin)


def index_page(stored: Stored) -> Page:
    blocks: list[Block] = [
        Paragraph("Each comes with its instance, a certificate, and a LaTeX version of its page.")
    ]
    for paper, name in stored.check["papers"].items():
        items = [
            Link(_title(claim), naming.counterexample_anchor(claim))
            for claim in stored.refuted
            if naming.paper_of(claim) == paper
        ]
        blocks += [Heading(name), Bullets(items)] * bool(items)
    title = "Counterexamples"
    return Page("counterexamples/README", "counterexamples", title, blocks, title)


def _title(claim: Json) -> str:
    if naming.is_ours(claim):
        return f"A guess of our own: {naming.name_of(claim)}"
    return f"{_TITLES[claim['refutation']['kind']]}: {claim['place']}"


def _claim(claim: Json, stored: Stored) -> Iterator[Block]:
    refutation, paper = claim["refutation"], stored.check["papers"][naming.paper_of(claim)]
    relation = (
        "The claim is about the model of" if naming.is_ours(claim) else "The numbering is that of"
    )
    yield Paragraph([f"{relation} “{paper}”. In our words (", Code(claim["id"]), "):"])
    yield Paragraph(claim["statement"], quoted=True)
    resting = [naming.with_verdict(stored.claims[other]) for other in refutation["affects"]]
    yield Paragraph(
        [
            Strong(f"{naming.capitalised(refutation['meaning'])}."),
            f" {refutation['note']} ",
            ["Resting on it: ", listed(resting), "."] if resting else "No other claim rests on it.",
        ]
    )


def _smallness(found: Json) -> str:
    if found["sampled"]:
        return f"It was drawn at random ({found['part']}), so a smaller one may exist."
    return (
        f"It is a smallest counterexample in this scope: {found['smallest_in']}. "
        f"Order of the search: {found['order']}."
    )


def _repair(repair: Json) -> Iterator[Block]:
    yield Heading("The repair")
    yield Paragraph(repair["statement"], quoted=True)
    link = Link(repair["id"], naming.claim_anchor(repair))
    yield Paragraph(
        ["Verdict: ", Badge(repair["verdict"]), f" {naming.reach(repair)} (", link, ")."]
    )
