"""The one reader of delimited text, as people save and type it.

The csv module splits the lines. Cells are trimmed, and empty rows, empty margins and comments are
dropped. Every row keeps its line number, for error messages.
"""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress, islice, takewhile
from typing import Any

from verify.errors import InputError
from verify.io.files import MAX_FILE_BYTES, PathLike, read_text

Cells = tuple[str, ...]
RowTest = Callable[[Cells], object]

SPACES = " "
SEPARATORS = "\t;|,"  # by priority: a comma may also sit inside a name or a number
MAX_LINES = 10_000_000
MAX_TITLE_ROWS = 20
_SAMPLED_LINES = 200
_COMMENT = re.compile(r"[#%]+(\s|$)|```\w*$")  # with the fence of a pasted Markdown block
_NUMBER = re.compile(r"[-+]?(\d+([.,]\d+)?|\.\d+)([eE][-+]?\d+)?")


@dataclass(frozen=True)
class TextTable:
    """Rows of cells. Iterating gives (line number, cells); no row ends in an empty cell."""

    path: str
    lines: Sequence[int]
    rows: list[Cells]
    separator: str = ","
    comments: Sequence[tuple[int, str]] = ()
    header: Cells = ()
    header_line: int = 0
    titles: Sequence[int] = ()  # the lines that `below_header` skipped
    unit: str = "line"  # "row" for a table that no file holds

    def __iter__(self) -> Iterator[tuple[int, Cells]]:
        return zip(self.lines, self.rows, strict=True)

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def widths(self) -> Counter[int]:
        return Counter(map(len, self.rows))

    @cached_property
    def width(self) -> int:
        """The commonest number of cells in a row; the larger one in a tie."""
        return max(self.widths, key=lambda width: (self.widths[width], width), default=0)

    def error(self, line: int, cause: str) -> InputError:
        return InputError(f"{self.path}{f', {self.unit} {line}' if line else ''}: {cause}")

    def skip(self, count: int) -> "TextTable":
        return replace(self, lines=self.lines[count:], rows=self.rows[count:]) if count else self

    def where(self, test: RowTest) -> "TextTable":
        kept = list(map(test, self.rows))
        lines, rows = list(compress(self.lines, kept)), list(compress(self.rows, kept))
        return replace(self, lines=lines, rows=rows)

    def with_header(
        self, is_header: RowTest, comments: Sequence[tuple[int, str]] = ()
    ) -> "TextTable":
        """Take out the header: a row near the top that passes, or else one of these comments."""
        top = list(islice(self, MAX_TITLE_ROWS))
        top.sort(key=lambda row: len(row[1]) != self.width)
        top += [(line, self._cells_of(text)) for line, text in comments[:MAX_TITLE_ROWS][::-1]]
        return next((self._under(*row) for row in top if row[1] and is_header(row[1])), self)

    def below_header(self, is_data: RowTest) -> "TextTable":
        """Drop the titles, which are the rows above the first that is data.

        A header that `with_header` found ends them. Without one, the last title that is about as
        wide as the data is the header.
        """
        end = self.header_line or float("inf")
        titles = list(takewhile(lambda row: row[0] < end and not is_data(row[1]), self))
        if not titles:
            return self
        body = replace(self.skip(len(titles)), titles=[line for line, _ in titles])
        least = 1 if body.width == 1 else max(body.width - 1, 2)
        wide = [row for row in titles if len(row[1]) >= least]
        return body._under(*wide[-1]) if wide and not self.header else body

    def _under(self, line: int, header: Cells) -> "TextTable":
        """Repeats of the header, which joining files leaves behind, go too."""
        return replace(self.where(header.__ne__), header=header, header_line=line)

    def _cells_of(self, comment: str) -> Cells:
        try:
            return _split([comment.lstrip("#% \t")], self.separator, self.path)[1][0]
        except (InputError, IndexError):
            return ()


def read_table(path: PathLike) -> TextTable:
    """Read a file that has at least one row."""
    table = parse_table(read_text(path), path)
    if not table:
        raise InputError(f"{path}: the file has no rows")
    return table


def parse_table(text: str, path: PathLike, separators: str = SEPARATORS + SPACES) -> TextTable:
    """Split text at the likeliest of the separators. A comment starts with "# " or "% "."""
    if "\0" in text:
        raise InputError(f"{path}: not UTF-8 text; save it as CSV or plain text in UTF-8")
    if text.count("\n") > MAX_LINES:
        raise InputError(f"{path}: longer than the limit of {MAX_LINES:,} lines")
    lines = normal(text).rstrip("\n").split("\n")
    comments = []
    if "#" in text or "%" in text or "`" in text:
        comments = [(i + 1, line) for i, line in enumerate(lines) if _COMMENT.match(line.lstrip())]
        for number, _ in comments:
            lines[number - 1] = ""
    if declared := re.fullmatch(r'"?sep=([^"])"?', lines[0], re.IGNORECASE):  # Excel's first line
        separator, lines[0] = declared[1], ""
    else:
        separator = _separator(lines, separators)
    numbers, rows = _split(lines, separator, path)
    if rows and not rows[-1][0]:
        margin = min(len(list(takewhile("".__eq__, cells))) for cells in rows)
        rows = [cells[margin:] for cells in rows]
    return TextTable(str(path), numbers, rows, separator, comments)


def table_of_frame(frame: Any) -> TextTable:
    """A pandas DataFrame's cells as text, with an empty one for each missing value."""

    filled = frame.astype(object).where(frame.notna(), "")
    rows = [_trimmed(list(map(normal, row))) for row in filled.itertuples(index=False, name=None)]
    header = tuple(normal(name).strip() for name in frame.columns)
    table = TextTable("the table", range(1, len(rows) + 1), rows, header=header, unit="row")
    return table.where(bool)


def normal(name: object) -> str:
    """One spelling for names that differ only in how Unicode composes their letters."""
    return unicodedata.normalize("NFC", str(name))


def heading(cell: str) -> str:
    """A column's name without case, spaces or punctuation: "Node ID" gives "nodeid"."""
    return re.sub(r"[\W_]+", "", cell.casefold())


def column_finder(header: Cells, last: bool = False) -> Callable[[str], int]:
    """Looks up the first or last column of a name: as spelled, else in any case, else −1."""
    columns = list(enumerate(header))[:: 1 if last else -1]
    exact = {cell: column for column, cell in columns}
    folded = {cell.casefold(): column for column, cell in columns}

    def find(name: str) -> int:
        name = normal(name)
        return exact.get(name, folded.get(name.casefold(), -1))

    return find


def is_number(cell: str) -> bool:
    """Whether the cell is a number, with a decimal point or a decimal comma."""
    return bool(_NUMBER.fullmatch(cell))


def _split(lines: list[str], separator: str, path: PathLike) -> tuple[Sequence[int], list[Cells]]:
    """The line numbers and the rows."""
    csv.field_size_limit(MAX_FILE_BYTES)
    text = "\n".join(lines)
    numbers: Sequence[int] = range(1, len(lines) + 1)
    if separator == SPACES:
        rows = list(map(tuple, map(_words if '"' in text else str.split, lines)))
    elif '"' in text:
        numbers, rows = _quoted_rows(lines, separator, path)
    else:
        rows = list(map(tuple, csv.reader(lines, delimiter=separator)))
        # Most large files need no trimming, which takes longer than the splitting.
        bare = text.replace(separator, "").replace("\n", "")
        if bare.split() != [bare] or separator + "\n" in text + "\n":
            rows = list(map(_trimmed, rows))
    if all(rows):
        return numbers, rows
    return list(compress(numbers, rows)), list(filter(None, rows))


def _words(line: str) -> Sequence[str]:
    """Between spaces, a quotation mark that its own line does not close is part of a name."""
    if '"' not in line:
        return line.split()
    spaced = [line.replace("\t", " ").strip()]
    try:
        return _trimmed(next(csv.reader(spaced, delimiter=" ", skipinitialspace=True, strict=True)))
    except csv.Error:
        return line.split()


def _trimmed(cells: Sequence[str]) -> Cells:
    stripped = list(map(str.strip, cells))
    while stripped and not stripped[-1]:
        stripped.pop()
    return tuple(stripped)


def _quoted_rows(lines: list[str], separator: str, path: PathLike) -> tuple[list[int], list[Cells]]:
    # The strict reader notices a quote that is never closed, but allows no space after one.
    padding = re.compile(f'(?<=[^{re.escape(separator)} "]") +(?={re.escape(separator)}|$)')
    tidy = ((padding.sub("", line) if '" ' in line else line) + "\n" for line in lines)
    reader = csv.reader(tidy, delimiter=separator, skipinitialspace=True, strict=True)
    starts, rows = [1], []
    try:
        for cells in reader:
            rows.append(_trimmed(cells))
            starts.append(reader.line_num + 1)
    except csv.Error:
        raise InputError(f"{path}, line {starts[-1]}: a quotation mark is not closed") from None
    return starts[:-1], rows


def _separator(lines: list[str], separators: str) -> str:
    """The separator that splits most lines alike, or else runs of spaces.

    csv.Sniffer and CleverCSV take the commas in `Lee, A;Wu, B` and `1 2 0,5` for separators.
    """
    filled = list(filter(str.strip, lines))
    ends = filled[:_SAMPLED_LINES] + filled[_SAMPLED_LINES:][-_SAMPLED_LINES:]
    sample = [re.sub(r'"[^"]*"', "q", line) for line in ends]
    support = {}
    for separator in separators.replace(SPACES, ""):
        split = [line for line in sample if separator in line]
        # A long title can outnumber a short table, so the last two lines count as well.
        common = 2 * len(split) > len(sample) or (split and split[-2:] == sample[-2:])
        unspaced = all(len(line.split()) == 1 for line in sample if separator not in line)
        if common or (split and (unspaced or SPACES not in separators)):
            support[separator] = max(Counter(line.count(separator) for line in split).values())
    if not support:
        return separators[-1]
    best = max(support, key=support.__getitem__)
    # Decimal commas, or tabs mixed with spaces, in columns of numbers.
    spaced = any(" " in cell.strip() for line in sample[-2:] for cell in line.split(best))
    numeric = all(is_number(word) for line in sample[-2:] for word in line.split())
    return SPACES if spaced and numeric and SPACES in separators else best
