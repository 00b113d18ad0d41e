"""Samples from a table: which column is the label, and which variables the others give."""

import re
import reprlib
import shlex
import unicodedata
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from verify.consistency.instances import Question, parse_question
from verify.errors import InputError, located
from verify.io.tables import Cells, TextTable, column_finder, heading, is_number
from verify.trusted.hypotheses import GRAPH_PROBLEMS, MAX_N

MAX_CELLS = 500_000_000  # samples times variables, once each value has its variable
_WORDS = dict.fromkeys(("true", "t", "yes", "y"), "1") | dict.fromkeys(
    ("false", "f", "no", "n"), "0"
)
_DECIMAL_BIT = re.compile(r"([01])([.,]0+)?([eE][-+]?0+)?")
_LABEL_HEADINGS = ("label", "class", "target")
_REMARK_HEADING = re.compile(r"id|name|(remark|note|comment)s?")
_COMPARED_ROWS = 100
_FEWEST_NAMED_ROWS = 8  # in a shorter table, a category's values may well all differ


class Columns(NamedTuple):
    """What the user says of a table's columns, each by name, number from 1, first or last."""

    label: Hashable | None = None
    positive: Hashable | None = None  # the label's value in positive samples
    categorical: Sequence[Hashable] = ()
    ignore: Sequence[Hashable] = ()


@lru_cache(maxsize=1024)
def _bit(cell: str) -> str | None:
    if decimal := _DECIMAL_BIT.fullmatch(cell):
        return decimal[1]
    return _WORDS.get(cell.casefold())


@lru_cache(maxsize=1024)
def _folded(cell: str) -> str:
    """One spelling for a category, however it was typed."""
    return unicodedata.normalize("NFKC", cell).casefold().rstrip(".")


def below_header(table: TextTable, chosen: Columns) -> TextTable:
    """A file's samples, without its titles, header and units."""
    label = "" if chosen.label is None else heading(str(chosen.label))
    telling = {*_LABEL_HEADINGS} | ({label} if label and not label.isdecimal() else set())

    def is_data(cells: Cells) -> bool:
        """A sample with a typing error must not pass for a header, nor `x,y,z` for a sample."""
        bits = [cell for cell in cells if _bit(cell)]
        if len(bits) > 1 or any(not cell.isalpha() or len(cell) > 1 for cell in bits):
            return True
        others = (
            row for row in table.rows[:_COMPARED_ROWS] if row != cells and len(row) == len(cells)
        )
        return all(map(is_number, cells)) or any(any(map(str.__eq__, cells, row)) for row in others)

    def is_header(cells: Cells) -> bool:
        """The other columns may just be numbered. A label's name is in no other row."""
        names = {cell for cell in cells if heading(cell) in telling}
        others = (row for row in table.rows if row != cells)
        wide = len(cells) >= max(table.width - 1, min(table.width, 2))
        return bool(names) and wide and (all(map(names.isdisjoint, others)) or not is_data(cells))

    body = table.with_header(is_header).below_header(is_data)
    if body.header and len(body) > 1 and not any(map(_bit, body.rows[0])):
        has_units = all(map(_bit, set().union(*body.rows[1:]))) and not is_data(body.rows[0])
        body = body.skip(has_units)
    return body


def table_question(table: TextTable, settings: Mapping[str, Any], chosen: Columns) -> Question:
    if settings.get("problem") in GRAPH_PROBLEMS or "forbidden" in settings:
        raise InputError(
            f"{table.path}: a table holds assignments; give graph samples in a .json file"
        )
    if not table:
        raise InputError(f"{table.path}: no row of 0s and 1s")
    header = table.header
    width = len(header) or table.width
    for name, times in Counter(header).items():
        if times > 1 or ("" in header[1:] and not name):
            cause = f"two columns are named {name!r}" if name else "unnamed column"
            raise table.error(table.header_line, cause)
    with located(table.path):
        label = _label_column(header, width, chosen.label)
        categorical = {_column(header, width, each) for each in chosen.categorical}
        ignored = {_column(header, width, each) for each in chosen.ignore}
    if header[:1] == ("",):  # the rows' names, as pandas and R write them
        ignored.add(0)
    least = 1 + max({*range(width)} - ignored | {label})
    for line, cells in table if len(table.widths) > 1 or table.width != width else ():
        if not least <= len(cells) <= width:
            hint = ""
            if header and len(cells) < width and len(cells) != label:
                name = _reference(header, len(cells))
                hint = f"; if {name} is no variable, give --ignore {name}"
            raise table.error(line, f"expected {width} columns, not {len(cells)}{hint}")
    columns = list(zip(*table.rows, strict=False))
    labels = _labels(table, label, columns[label], chosen.positive)
    variables: list[tuple[str, str]] = []
    for column in sorted({*range(width)} - ignored - {label}):
        for variable in _variables(table, column, columns[column], column in categorical):
            variables.append(variable)
            if len(variables) > min(MAX_N, MAX_CELLS // len(table)):
                raise InputError(f"{table.path}: too many variables; leave some out with --ignore")
    bits = "".join(bits for _, bits in variables)
    samples = [(bits[row :: len(table)], label == "1") for row, label in enumerate(labels)]
    with located(table.path):
        places = [f"{table.unit} {line}" for line in table.lines]
        question = parse_question({**settings, "samples": samples}, places)
    names = tuple(name for name, _ in variables)
    is_plain = not header and not ignored and "=" not in "".join(names)
    return question._replace(
        names=None if is_plain else names,
        label=header[label] if header else label + 1,
        positive=None if chosen.positive is None else str(chosen.positive),
    )


def _column(header: Cells, width: int, given: Hashable) -> int:
    text = str(given).strip()
    headings = list(map(heading, header))
    if (column := column_finder(header)(text)) >= 0:
        return column
    if heading(text) and headings.count(heading(text)) == 1:
        return headings.index(heading(text))
    places = {"first": 0, "last": width - 1} | {str(i + 1): i for i in range(width)}
    if text.lower() not in places:
        there = f"the header is {reprlib.repr(list(header))}" if header else f"there are {width}"
        raise InputError(f"no column is named {text!r}; {there}")
    return places[text.lower()]


def _label_column(header: Cells, width: int, label: Hashable | None) -> int:
    if label is not None:
        return _column(header, width, label)
    named = [column for column, name in enumerate(header) if heading(name) in _LABEL_HEADINGS]
    if len(named) == 1:
        return named[0]
    advice = "choose it with --label NAME, NUMBER, first or last"
    if named:
        doubt = " or ".join(repr(header[column]) for column in named)
        raise InputError(f"the label could be {doubt}; {advice}")
    there = f" (the header is {reprlib.repr(list(header))})" if header else ""
    raise InputError(f"no column is called label, class or target; {advice}{there}")


def _reference(header: Cells, column: int) -> str:
    """How an option names the column."""
    return shlex.quote(header[column]) if header else str(column + 1)


def _not_a_bit(table: TextTable, column: int, cells: Cells, advice: str) -> InputError:
    row = next(row for row, cell in enumerate(cells) if not _bit(cell))
    name = repr(table.header[column]) if table.header else column + 1
    cause = f"column {name} has {reprlib.repr(cells[row])}, not 0 or 1; {advice}"
    return table.error(table.lines[row], cause)


def _labels(table: TextTable, column: int, cells: Cells, positive: Hashable | None) -> str:
    values = list(dict.fromkeys(cells))
    if "" in values:
        raise table.error(table.lines[cells.index("")], "the label is missing")
    if positive is None:
        if not all(map(_bit, values)):
            advice = f"if {reprlib.repr(values)} are the classes, choose one with --positive"
            raise _not_a_bit(table, column, cells, advice)
        return _as_bits(cells)
    wanted = _folded(str(positive))
    if wanted not in map(_folded, values):
        raise InputError(f"{table.path}: no label is {positive!r}, only {reprlib.repr(values)}")
    return "".join(["01"[_folded(cell) == wanted] for cell in cells])


def _variables(
    table: TextTable, column: int, cells: Cells, categorical: bool
) -> Iterator[tuple[str, str]]:
    """The name and the bits of each variable: the column itself, or one for each of its values."""
    name = table.header[column] if table.header else f"x{column + 1}"
    values = set(cells)
    words = {_folded(value) for value in values if not _bit(value)}
    if not (words or categorical):
        yield name, _as_bits(cells)
        return
    # One odd value among bits is a typing error or a gap. Row names would let anything fit.
    odd = len(words) == 1 and any(map(_bit, values))
    not_words = any(is_number(value) or not heading(value) for value in values)
    names_rows = len(values) == len(cells) >= _FEWEST_NAMED_ROWS
    remarks = _REMARK_HEADING.fullmatch(heading(name))
    if not categorical and (odd or names_rows or remarks or not_words):
        option = _reference(table.header, column)
        advice = f"give --ignore {option}, or --categorical {option} for a variable for each value"
        raise _not_a_bit(table, column, cells, advice)
    folded = list(map(_folded, cells))
    spellings = dict(zip(folded[::-1], cells[::-1], strict=True))
    for value in sorted(spellings):
        yield f"{name}={spellings[value]}", "".join(["01"[cell == value] for cell in folded])


def _as_bits(cells: Cells) -> str:
    text = "".join(cells)
    is_plain = len(text) == len(cells) == text.count("0") + text.count("1")
    return text if is_plain else "".join(map(str, map(_bit, cells)))
