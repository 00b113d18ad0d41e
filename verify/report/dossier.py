"""A counterexample's page with the files that go with it, for the papers and for `hunt` alike."""

import json
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from verify.report.document.blocks import (
    Block,
    Command,
    File,
    Heading,
    Page,
    Paragraph,
    Text,
    listed,
)
from verify.report.document.html import html_text
from verify.report.document.latex import latex_text
from verify.report.naming import rule_names
from verify.report.stored import Json
from verify.trusted.recheck import Verdict

INSTANCE, CERTIFICATE = ".instance.json", ".certificate.json"

DYNAMICS = (
    "A vertex's score on a layer counts the 1s among itself and its neighbours there. Under OR its "
    "next state is 1 if some score reaches that layer's threshold; under AND, if every score does. "
    "V′ is the σ vertices whose thresholds are unknown. A set of configurations is shattered if "
    "each has two different successors, Cᴬ and Cᴮ, and some thresholds on V′ give every choice "
    "between them. Ndim is the size of a largest shattered set."
)


def command_line(*arguments: str) -> Command:
    return Command(shlex.join(["python", "-m", "verify", *arguments]))


def local_name(path: str) -> str:
    """The file as an argument in its own folder, where it must not read as an option."""
    name = path.rpartition("/")[2]
    return "./" * name.startswith("-") + name


def recheck_blocks(stem: str, verdict: Verdict, claim: str = "") -> list[Block]:
    rules = rule_names(verdict.rules)
    finding = str(verdict.statement).removeprefix(f"{claim} is false: ")
    return [
        Paragraph("The certificate can be validated without any search engine:"),
        command_line("recheck", local_name(stem + CERTIFICATE)),
        Paragraph(
            f"It confirms that {finding}. "
            + (f"This relies on the {rules}." if rules else "This relies on the definitions alone.")
        ),
    ]


@dataclass(frozen=True)
class Dossier:
    body: Page
    instance: Json
    certificate: Json
    origin: Sequence[Block]  # what a page needs in order to be cited on its own

    @cached_property
    def attachments(self) -> dict[str, str]:
        stem, whole = self.body.stem, replace(self.body, blocks=[*self.body.blocks, *self.origin])
        return {
            stem + INSTANCE: json.dumps(self.instance) + "\n",
            stem + CERTIFICATE: json.dumps(self.certificate, separators=(",", ":")) + "\n",
            f"{stem}.tex": latex_text(whole),
        }

    def page(self, alone: bool = True) -> Page:
        names = ("the instance", "the certificate", "this page in LaTeX and TikZ")
        pairs = zip(names, self.attachments.items(), strict=True)
        files = Paragraph(["Files: ", listed([File(name, *file) for name, file in pairs]), "."])
        return replace(
            self.body, blocks=[*self.body.blocks, files, *(self.origin if alone else ())]
        )

    def files(self) -> dict[str, str]:
        """All but the Markdown and its picture, whose links depend on the other pages."""
        return {f"{self.body.stem}.html": html_text([self.page()]), **self.attachments}


def origin_blocks(sentence: Text) -> list[Block]:
    return [Heading("Source"), Paragraph(sentence)]
