"""Pages as Markdown for a git host: one file a page, and one for each picture."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from urllib.parse import quote

from verify.document import blocks as b
from verify.document.drawing import svg
from verify.document.text import as_markdown, visible

_LIST_MARKER = re.compile(r"^\s*(\d*)([-+=.)])")


def markdown_files(pages: Sequence[b.Page]) -> dict[str, str]:
    homes = {anchor: page for page in pages for anchor in page.anchors()}
    files = {}
    for page in pages:
        writer = _Writer(page, homes)
        parts = [f"# {as_markdown(page.title)}", *writer.parts(page.blocks)]
        files[f"{page.stem}.md"] = "\n\n".join(parts) + "\n"
        for block in page.walk():
            if isinstance(block, b.Picture):
                files[block.path] = svg(block.panels, block.caption)
    return files


def _fence(text: str, least: int) -> str:
    return "`" * max(least, 1 + max(map(len, re.findall("`+", text)), default=0))


def _heading(level: int, text: str, anchor: str | None) -> str:
    target = f'<a id="{anchor}"></a>' if anchor else ""
    return f"{'#' * level} {target}{text}"


class _Writer:
    def __init__(self, page: b.Page, homes: dict[str, b.Page]) -> None:
        self.page, self.homes = page, homes

    def address(self, path: str) -> str:
        return quote(posixpath.relpath(path, posixpath.dirname(self.page.stem) or "."))

    def span(self, span: b.Span, in_table: bool) -> str:
        match span:
            case b.Code(text):
                text = visible(text).replace("|", "\\|" if in_table else "|")
                return f"{_fence(text, 1)} {text} {_fence(text, 1)}" if "`" in text else f"`{text}`"
            case b.Strong(text) | b.Badge(text):
                return f"**{as_markdown(text)}**"
            case b.File(text, path):
                return f"[{as_markdown(text)}]({self.address(path)})"
            case b.Link(text, anchor) if home := self.homes.get(anchor):
                fragment = "" if anchor == home.anchor else f"#{anchor}"
                file = "" if home is self.page and fragment else self.address(f"{home.stem}.md")
                return f"[{as_markdown(text)}]({file}{fragment})"
        return as_markdown(b.plain(span))

    def text(self, text: b.Text, in_table: bool = False) -> str:
        line = "".join(self.span(span, in_table) for span in b.spans(text))
        return line if in_table else _LIST_MARKER.sub(r"\1\\\2", line)

    def table(self, table: b.Table) -> Iterator[str]:
        if table.caption:
            yield f"**{as_markdown(table.caption)}**"
        rule = ["--:" if table.holds_figures(i) else ":--" for i in range(len(table.header))]
        header, *rows = ([self.text(c, True) for c in row] for row in (table.header, *table.rows))
        yield "\n".join("| " + " | ".join(row) + " |" for row in (header, rule, *rows))

    def parts(self, blocks: Sequence[b.Block]) -> Iterator[str]:
        for block in blocks:
            match block:
                case b.Heading(title, level, anchor):
                    yield _heading(level + 1, as_markdown(title), anchor)
                case b.Paragraph(text, quoted):
                    yield f"> {self.text(text)}" if quoted else self.text(text)
                case b.Bullets(items):
                    yield "\n".join(f"- {self.text(item)}" for item in items)
                case b.Command(line):
                    yield f"{_fence(line, 3)}sh\n{visible(line)}\n{_fence(line, 3)}"
                case b.Listing(source, language):
                    fence = _fence(source, 3)
                    yield "\n".join([fence + language, *map(visible, source.splitlines()), fence])
                case b.Beside(left, right):
                    yield from self.parts([left, right])
                case b.Table():
                    yield from self.table(block)
                case b.Picture(path, _, caption) | b.Image(path, _, caption):
                    yield f"![{as_markdown(caption.partition('. ')[0])}]({self.address(path)})"
                    yield f"*{as_markdown(caption)}*"
                case b.Tally(counts):
                    rows = [(b.Badge(verdict), str(n), meaning) for verdict, n, meaning in counts]
                    yield from self.table(b.Table("", ("verdict", "claims", "meaning"), rows))
                case b.Details(summary, inner, anchor):
                    yield _heading(3, self.text(summary), anchor)
                    yield from self.parts(inner)
