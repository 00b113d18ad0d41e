"""A page that can be sent alone, with its files: a counterexample's, or a network's."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace

from verify.document.blocks import Block, Command, File, Heading, Page, Paragraph, Text, listed
from verify.document.html import html_text
from verify.document.latex import latex_text
from verify.document.markdown import markdown_files
from verify.io.origin import command_line
from verify.report.naming import rule_names
from verify.report.stored import Json
from verify.trusted.recheck import Ruling

INSTANCE, CERTIFICATE = ".instance.json", ".certificate.json"


def local_name(path: str) -> str:
    """The file as an argument in its own folder, where it must not read as an option."""
    name = path.rpartition("/")[2]
    return f"./{name}" if name.startswith("-") else name


def recheck_blocks(stem: str, verdict: Ruling, claim: str = "") -> list[Block]:
    rules = rule_names(verdict.rules)
    finding = str(verdict.statement).removeprefix(f"{claim} is false: ")
    return [
        Paragraph("The certificate can be validated without any search engine:"),
        Command(command_line("recheck", local_name(stem + CERTIFICATE))),
        Paragraph(
            f"It confirms that {finding}. "
            + (f"This relies on the {rules}." if rules else "This relies on the definitions alone.")
        ),
    ]


def enclosures(stem: str, instance: Json, certificate: Json | None) -> Iterator[File]:
    yield File("the instance", stem + INSTANCE, json.dumps(instance) + "\n")
    if certificate:
        text = json.dumps(certificate, separators=(",", ":")) + "\n"
        yield File("the certificate", stem + CERTIFICATE, text)


class Dossier:
    def __init__(self, body: Page, origin: Text, enclosed: Iterable[File]) -> None:
        """`origin` is what the page needs in order to be cited on its own."""
        source = Heading("Source"), Paragraph(origin)
        latex = latex_text(replace(body, blocks=[*body.blocks, *source]))
        links = [*enclosed, File("this page in LaTeX and TikZ", f"{body.stem}.tex", latex)]
        self.attachments = {link.path: link.content or "" for link in links}
        blocks = [*body.blocks, Paragraph(["Files: ", listed(links), "."])]
        self.section = replace(body, blocks=blocks)  # of the report, which names its own sources
        self.page = replace(body, blocks=[*blocks, *source])

    def files(self) -> dict[str, str]:
        """Among other pages, write the Markdown again with them, so that its links reach them."""
        html = {f"{self.page.stem}.html": html_text([self.page])}
        return html | self.attachments | markdown_files([self.page])
