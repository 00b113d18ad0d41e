"""Finite classes from CSV, JSON and JSON Lines."""

from collections import Counter
from dataclasses import replace
from decimal import Decimal
from itertools import chain, compress, zip_longest
from typing import Any

from verify.classes.table import FiniteClass, as_class, from_rows
from verify.errors import InputError, located
from verify.io.files import PathLike, is_batch, json_lines, parse_json_text, read_suffix, read_text
from verify.io.tables import Cells, TextTable, heading, is_number, parse_table
from verify.multilayer.network import Network
from verify.plurals import counted

TABLE_SUFFIXES = ("", ".csv", ".tsv", ".tab", ".txt", ".dat", ".json", ".jsonl")
_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "?", "*"}
_ROW_NAMES = {"", "h", "id", "name", "index", "hypothesis", "hypotheses", "concept", "function"}
_TOTALS = {"total", "totals", "grandtotal", "sum"}
_REMARKS = {"remark", "remarks", "note", "notes", "comment", "comments"}


def read_classes(path: PathLike, header: bool | None = None) -> list[FiniteClass]:
    """One class, or a batch. `header` says whether the first row names the points."""
    text = read_text(path)
    if text.lstrip().startswith(("{", "[")) or read_suffix(path) in (".json", ".jsonl"):
        if header is not None:
            raise InputError(f"{path}: JSON has no header row")
        if not is_batch(path):
            return [_from_json(parse_json_text(text, path), path)]
        if classes := [_from_json(row, f"{path}, line {i}") for i, row in json_lines(text, path)]:
            return classes
    if not (table := parse_table(text, path)):
        raise InputError(f"{path}: the file has no rows")
    return [_from_table(_without_titles(_without_empty_columns(table)), header)]


def _from_json(value: Any, place: object) -> FiniteClass:
    with located(place):
        if isinstance(value, dict):
            value = {key.strip().lower(): member for key, member in value.items()}
            if "layers" in value and "table" not in value:
                value = Network.from_json(value)
        return as_class(value)


def _without_empty_columns(table: TextTable) -> TextTable:
    filled = [any(column) for column in zip_longest(*table.rows)]
    return replace(table, rows=[tuple(compress(row, filled)) for row in table.rows])


def _without_titles(table: TextTable) -> TextTable:
    """A short row with labels in it is a hypothesis that lacks some, and no title."""
    width = table.width
    labels = {cell for row in table.rows if len(row) >= width for cell in row} - {""}

    def is_data(row: Cells) -> bool:
        return len(row) >= width or not labels.isdisjoint(row) or all(map(is_number, row))

    return table.below_header(is_data)


def _has_header(table: TextTable) -> bool:
    """The first column may name the rows, so it has no say unless it is the only one."""
    first, skip = table.rows[0], int(table.width > 1)
    if {"source", "target"} <= set(map(heading, first)):
        raise table.error(table.lines[0], "this is an edge list; give --network to use its class")
    if not first[0] or (len(table) == 1 and all(map(is_number, first))):
        return not first[0]
    body = Counter(chain.from_iterable(row[skip:] for row in table.rows[1:] if row != first))
    own = first[skip:]
    counting = first in (tuple(map(str, range(i, i + len(first)))) for i in (0, 1))
    if counting and len(first) > 1:
        if len(first) < 4 and set(own) <= body.keys():
            return False
    elif set(own) <= body.keys() or all(map(is_number, chain(first, body))):
        return False
    elif body.keys().isdisjoint(own) and not any(map(is_number, own)):
        repeated = min(body.values(), default=0) > 1 and len(set(first)) == len(first)
        if body and (repeated or all(map(is_number, body))):
            return True
    if all(map(is_number, first)):
        _refuse_stray_words(table, 0)
    raise table.error(
        table.lines[0], "this row may be a header or a hypothesis; give --header or --no-header"
    )


def _from_table(table: TextTable, header: bool | None) -> FiniteClass:
    for line, row in table:
        if len(row) != table.width:
            raise table.error(
                line, f"{counted(len(row), 'cell')}, where other rows have {table.width}"
            )
    names: Cells = ()
    if _has_header(table) if header is None else header:
        names = table.rows[0]
        # Joining files repeats the header. One made of labels could also be a hypothesis.
        others = table.where(names.__ne__)
        labels = set(chain.from_iterable(others.rows))
        table = table.skip(1) if all(is_number(x) or x in labels for x in names) else others
    skip = int(_names_rows(table, names))
    if remarks := [name for name in names[skip:] if heading(name) in _REMARKS]:
        cause = f"the column {remarks[0]!r} looks like remarks; remove it, or rename the point"
        raise InputError(f"{table.path}: {cause}")
    if skip and table and heading(last := table.rows[-1][0]) in _TOTALS:
        cause = f"{last!r} looks like a row of totals; remove it, or rename the hypothesis"
        raise table.error(table.lines[-1], cause)
    columns = [_labels(table, column) for column in range(skip, table.width)]
    _refuse_stray_words(table, skip)
    with located(table.path):
        return from_rows(list(zip(*columns, strict=True)), names[skip:] or None)


def _names_rows(table: TextTable, names: Cells) -> bool:
    firsts = {row[0] for row in table.rows}
    if table.width < 2 or len(firsts) < len(table):
        return False
    if names and heading(names[0]) in _ROW_NAMES:
        return True
    others = {cell for row in table.rows for cell in row[1:]}
    return len(table) > 2 and not any(map(is_number, firsts)) and all(map(is_number, others))


def _refuse_stray_words(table: TextTable, skip: int) -> None:
    """A row of units or totals, or a spreadsheet's error, would else count as a hypothesis."""
    words = {cell for cell in {c for row in table.rows for c in row[skip:]} if not is_number(cell)}
    wordy = table.where(lambda row: not words.isdisjoint(row[skip:]))
    if len(wordy) == 1 and len(table) > 2:
        cause = "only this row has words among its labels; mend it, or give the table as JSON"
        raise table.error(wordy.lines[0], cause)


def _labels(table: TextTable, column: int) -> list[int | str]:
    """Equal numbers are one label, however they are written."""
    cells = [row[column] for row in table.rows]
    label: dict[str, int | str] = {}
    spelling: dict[Decimal | str, str] = {}
    for cell in dict.fromkeys(cells):
        key = Decimal(cell.replace(",", ".")) if is_number(cell) else cell.casefold()
        first = spelling.setdefault(key, cell)
        if key in _MISSING:
            cause = "the label is missing; a hypothesis must label every point"
        elif isinstance(key, str) and first != cell:
            cause = f"{cell!r} and {first!r} differ only in case; make them equal or rename one"
        else:
            label[cell] = int(first) if first.isdecimal() and len(first) < 19 else first
            continue
        raise table.error(table.lines[cells.index(cell)], f"column {column + 1}: {cause}")
    return list(map(label.__getitem__, cells))
