"""The files that list vertices or layers, with a label or a threshold for each."""

import re
from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path

from verify.errors import InputError
from verify.io.files import read_text
from verify.io.tables import (
    SEPARATORS,
    SPACES,
    Cells,
    TextTable,
    heading,
    is_number,
    parse_table,
    read_table,
)
from verify.multilayer.formats.names import unzipped

# "1.000" may be a thousand, so it is left as it is.
_WHOLE_FLOAT = re.compile(r"-?[0-9]{1,18}\.(0|00|0{4,})|-?[0-9](\.[0-9]+)?[eE]\+[01][0-9]")
_ID_HEADING = re.compile(r"(node|vertex|actor|layer)s?(id|name)?|id|name|index")
_LABEL_HEADING = re.compile(r"(node|vertex|actor|layer)?(label|name)")
_EDGE_FILE_ENDING = re.compile(r"[_.-](multiplex|multilayer|extended|edges|edge_?list)$", re.I)


def plain_ids(ids: Sequence[str]) -> Sequence[str]:
    """Respell 7.0 and 7.000e+00, which numpy, pandas and MATLAB write, as 7."""
    if "." not in (text := "".join(ids)) and "+" not in text:
        return ids
    distinct = set(ids)
    floats = {each: Decimal(each) for each in filter(_WHOLE_FLOAT.fullmatch, distinct)}
    if not floats or not all(map(is_number, distinct)):
        return ids
    if any(value != int(value) for value in floats.values()):
        return ids
    plain = {each: str(int(value)) for each, value in floats.items()}
    return [plain.get(each, each) for each in ids]


def companion(path: str, kinds: Sequence[str]) -> Path | None:
    """The file NAME_nodes.txt, say, beside NAME.edges or NAME_multiplex.edges."""
    edges = unzipped(path)
    prefixes = [f"{stem}_" for stem in (edges.stem, _EDGE_FILE_ENDING.sub("", edges.stem))]
    if edges.stem.lower() == "edges":
        prefixes.append("")
    suffixes = ".txt", ".csv", ".txt.gz", ".csv.gz"
    names = (f"{p}{kind}{suffix}" for p in prefixes for kind in kinds for suffix in suffixes)
    return next((file for name in names if (file := edges.parent / name).is_file()), None)


def read_labels(path: Path) -> dict[str, str]:
    """Each id in the first column with its label, which is empty if there is none."""
    text = read_text(path)
    # Under this header, commas belong to the labels.
    spaced = re.match(r"\s*(node|layer)id \w", text, re.IGNORECASE)
    if text.startswith("# index"):  # graph-tool, which escapes a quotation mark with a backslash
        text = re.sub(r"\\(.)", lambda escape: '""' if escape[1] == '"' else escape[1], text)
    table = _below_header(parse_table(text, path, SPACES if spaced else SEPARATORS + SPACES))
    if not table:  # going on without it would lose the isolated vertices
        raise InputError(f"{path}: the file lists nothing; fill it in, or remove it")
    header = table.header
    named = (i for i, cell in enumerate(header) if i and _LABEL_HEADING.fullmatch(heading(cell)))
    column = next(named, None) if header else 1
    labels: dict[str, str] = {}
    for (line, cells), each in zip(table, _first_column(table), strict=True):
        label = ""
        if column is not None and column < len(cells):
            # Where spaces separate the columns, a label with spaces takes up the surplus cells.
            surplus = len(cells) - (len(header) or 2) if table.separator == SPACES else 0
            label = " ".join(cells[column : column + 1 + max(surplus, 0)])
        if labels.setdefault(each, label) != label:
            raise table.error(line, f"{each!r} is already labelled {labels[each]!r}")
    return labels


def read_thresholds(path: Path) -> dict[str, int]:
    """Rows of `vertex threshold`."""
    table = _below_header(read_table(path))
    thresholds: dict[str, int] = {}
    values = plain_ids([cells[-1] for cells in table.rows])
    for (line, cells), vertex, value in zip(table, _first_column(table), values, strict=True):
        if len(cells) != 2 or not re.fullmatch("[0-9]{1,9}", value):
            raise table.error(line, "expected a vertex and its threshold, a whole number from 0")
        if thresholds.setdefault(vertex, int(value)) != int(value):
            raise table.error(line, f"vertex {vertex!r} already has another threshold")
    return thresholds


def _first_column(table: TextTable) -> Sequence[str]:
    for line, cells in table:
        if not cells[0]:
            raise table.error(line, "the first column is empty")
    return plain_ids([cells[0] for cells in table.rows])


def _below_header(table: TextTable) -> TextTable:
    """Below a usual heading; or, if the ids are numbers, below the words above them."""

    def is_header(cells: Cells) -> bool:
        return bool(_ID_HEADING.fullmatch(heading(cells[0]))) and not any(map(is_number, cells))

    table = table.with_header(is_header, [c for c in table.comments if c[1].startswith("# index")])
    if table.header:
        return table.below_header(lambda cells: is_number(cells[0]))
    body = table.below_header(lambda cells: any(map(is_number, cells)))
    numbered = len(body.titles) == 1 and all(is_number(cells[0]) for cells in body.rows)
    return body if numbered and body else table
