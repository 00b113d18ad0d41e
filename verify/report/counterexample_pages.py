"""One page for each refuted claim, to be confirmed with a pencil."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from verify.claims.framework import AS_LISTED, Refutation
from verify.document.blocks import (
    Badge,
    Block,
    Bullets,
    Code,
    Command,
    Heading,
    Link,
    Page,
    Paragraph,
    Strong,
    Text,
    listed,
)
from verify.errors import InputError
from verify.io.origin import command_line
from verify.multilayer.network import Network
from verify.report import naming
from verify.report.certificates import kept_or_new
from verify.report.citation import made_by
from verify.report.claim_pages import stored_blocks
from verify.report.dossier import CERTIFICATE, Dossier, enclosures, local_name, recheck_blocks
from verify.report.pictures import DYNAMICS, network_picture
from verify.report.stored import Json, Stored
from verify.trusted.counterexample import CHECKERS

_TITLES = {
    "result": "A counterexample",
    "step": "A step to repair",
    "extension": "Beyond the paper",
}


def dossier_of(claim: Json, stored: Stored, earlier: Sequence[Path]) -> Dossier:
    """`earlier` are the folders of reports whose certificates may still serve."""
    stem, found = f"counterexamples/{claim['id']}", claim["counterexample"]
    instance, refutation = found["instance"], naming.refutation_of(claim)
    paper = next(paper for paper in stored.papers if paper.name == naming.paper_of(claim))
    source = next((own for own in paper.claims if own.id == claim["id"]), None)
    certificate, confirmation = None, []
    if source and source.id in CHECKERS:
        paths = [folder / (stem + CERTIFICATE) for folder in earlier]
        certificate, verdict = kept_or_new(source, instance, paths)
        confirmation = recheck_blocks(stem, verdict, source.id)
    evidence = certificate["evidence"] if certificate else {}
    selectors = (
        [local_name(paper.file.name), claim["id"]] if paper.file else [claim["id"], "--replay"]
    )
    blocks = [
        *_claim(claim, stored),
        Heading("The counterexample"),
        *_illustration(f"{stem}.svg", instance, evidence, source.refutation if source else None),
        *(stored_blocks(found["explanation"]) or [Paragraph(Code(json.dumps(instance)))]),
        Paragraph(_smallness(found)),
        *_kernel(claim),
        *(_repair(stored.claims[refutation["repair"]]) if refutation["repair"] else ()),
        Heading("To confirm it by machine"),
        Command(command_line("check", *selectors)),
        *confirmation,
    ]
    page = Page(stem, naming.counterexample_anchor(claim), _title(claim), blocks)
    run = stored.check
    origin: Text = ["Generated from ", Code(run["command"]), f", run with {made_by(run)}."]
    fields = instance if isinstance(instance, dict) else {"instance": instance}
    return Dossier(page, origin, enclosures(stem, fields | {"refutes": claim["id"]}, certificate))


def _illustration(
    path: str, instance: Any, evidence: Json, refutation: Refutation | None
) -> list[Block]:
    if refutation and refutation.picture:
        return [refutation.picture(path, instance, evidence)]
    if isinstance(instance, dict) and "layers" in instance:
        with suppress(InputError):  # a user's instance may have layers of another kind
            return [network_picture(path, Network.from_json(instance)), Paragraph(DYNAMICS)]
    return []


def index_page(stored: Stored) -> Page | None:
    if not stored.refuted:
        return None
    blocks: list[Block] = [
        Paragraph("Each comes with its instance and a LaTeX version of its page.")
    ]
    for paper, name in stored.check["papers"].items():
        items = [
            Link(_title(claim), naming.counterexample_anchor(claim))
            for claim in stored.refuted
            if naming.paper_of(claim) == paper
        ]
        if items:
            blocks += [Heading(name), Bullets(items)]
    title = "Counterexamples"
    return Page("counterexamples/README", "counterexamples", title, blocks, title)


def _title(claim: Json) -> str:
    if claim["role"] == "ours":
        return f"A guess of our own: {naming.name_of(claim)}"
    return f"{_TITLES[naming.refutation_of(claim)['kind']]}: {claim['place']}"


def _claim(claim: Json, stored: Stored) -> Iterator[Block]:
    refutation = naming.refutation_of(claim)
    paper = stored.check["papers"][naming.paper_of(claim)]
    relation = (
        "The claim is about the model of" if claim["role"] == "ours" else "The numbering is that of"
    )
    yield Paragraph([f"{relation} “{paper}”. In our words (", Code(claim["id"]), "):"])
    yield Paragraph(claim["statement"], quoted=True)
    resting = [naming.with_verdict(stored.claims[other]) for other in refutation["affects"]]
    yield Paragraph(
        [
            Strong(naming.finding(claim)),
            f" {refutation['note']} ",
            ["Resting on it: ", listed(resting), "."] if resting else "No other claim rests on it.",
        ]
    )


def _kernel(claim: Json) -> Iterator[Block]:
    if (claim.get("formal") or {}).get("verdict") == "refuted":
        statement = Link("the claim's formal statement", naming.claim_anchor(claim))
        yield Paragraph(["Coq's kernel has also accepted the negation of ", statement, "."])


def _smallness(found: Json) -> str:
    if found["sampled"]:
        return f"It was drawn at random ({found['part']}), so a smaller one may exist."
    if found["order"] == AS_LISTED:
        return f"It is the first counterexample in this scope: {found['smallest_in']}."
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
