"""Training examples and target thresholds, from Python values or from files."""

import re
import reprlib
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral
from pathlib import Path
from typing import Any, NamedTuple

from verify.errors import InputError, located
from verify.files import PathLike, read_json, read_json_lines
from verify.multilayer.batches import Batch
from verify.multilayer.configurations import format_bits
from verify.multilayer.learner import Hypothesis
from verify.multilayer.network import Network
from verify.spreadsheet import text_cell
from verify.tables import Cells, Table, heading, is_number, read_table

_BEFORE = {"configuration", "config", "state", "before", "input", "current"}
_AFTER = {"successor", "next", "nextstate", "after", "output"}
_DIGITS = b"01" + b"?" * 254
_STATES = {"0": "0", "1": "1", "0.0": "0", "1.0": "1", "false": "0", "true": "1"}


class Examples(NamedTuple):
    before: Batch
    after: Batch
    numbers: Sequence[int]  # how messages refer to each example
    unit: str  # "line" or "row"


def as_examples(pairs: Iterable[Any], network: Network) -> Examples:
    """Pairs of bit strings, 0/1 sequences or arrays, or integers whose bit v is vertex v."""
    return _examples(enumerate(pairs, start=1), network, "row")


def read_examples(path: PathLike, network: Network) -> Examples:
    """A table with a configuration and its successor in each row, or JSON pairs."""
    suffix = Path(path).suffix.lower()
    rows: Iterable[tuple[int, Any]]
    if suffix == ".json":
        pairs = read_json(path)
        if not isinstance(pairs, list):
            raise InputError(f"{path}: expected a list of [configuration, successor] pairs")
        rows, unit = enumerate(pairs, start=1), "row"
    elif suffix == ".jsonl":
        rows = [(int(place.split()[-1]), pair) for place, pair in read_json_lines(path)]
        unit = "line"
    else:
        rows, unit = _table_pairs(read_table(path), network), "line"
    try:
        # In a file, the number 101 is a bit string that has lost its quotes and leading zeros.
        examples = _examples(rows, network, unit, integers=False)
    except InputError as error:
        raise InputError(f"{path}, {error}") from None
    if not examples.numbers:
        raise InputError(f"{path}: there are no examples")
    return examples


def _examples(
    rows: Iterable[tuple[int, Any]], network: Network, unit: str, integers: bool = True
) -> Examples:
    numbers, before, after = [], [], []
    for number, pair in rows:
        if isinstance(pair, Mapping):
            fields = {heading(str(key)): value for key, value in pair.items()}
            pair = [fields[key] for keys in (_BEFORE, _AFTER) for key in keys & fields.keys()]
        try:
            if isinstance(pair, str) or not hasattr(pair, "__len__") or len(pair) != 2:
                raise InputError("expected a configuration and its successor")
            first, second = (bit_string(each, network.n, integers) for each in pair)
        except InputError as error:
            raise InputError(f"{unit} {number}: {error}") from None
        numbers.append(number)
        before.append(first)
        after.append(second)
    batches = (Batch.from_bit_strings(strings, network.n) for strings in (before, after))
    return Examples(next(batches), next(batches), numbers, unit)


def bit_string(value: Any, n: int, integers: bool = True) -> str:
    text = value if isinstance(value, str) else "?"
    if isinstance(value, list | tuple):
        try:
            text = bytes(value).translate(_DIGITS).decode()
        except (TypeError, ValueError):
            text = "".join(_STATES.get(str(state).lower(), "?") for state in value)
    elif getattr(value, "shape", None) == (n,):
        ones = value == 1
        if (ones == value).all():
            text = ones.__array__().tobytes().translate(_DIGITS).decode()
    elif integers and isinstance(value, Integral) and 0 <= int(value) < 1 << n:
        text = format_bits(int(value), n)
    binary = text.isascii() and not text.encode().translate(None, b"01")
    if binary and len(text) == n:
        return text
    lost = isinstance(value, str) and binary and text[:1] != "0" and 0 < len(text) < n
    hint = " (did a spreadsheet drop the leading zeros?)" if lost else ""
    raise InputError(f"expected {n} states, each 0 or 1, not {reprlib.repr(value)}{hint}")


def _table_pairs(table: Table, network: Network) -> list[tuple[int, Any]]:
    """Two bit strings a row, or 2n cells of one state each."""
    n, header, header_line = network.n, (), 0
    top = 0
    while top < len(table) and not _holds_states(table.rows[top], n):
        top += 1
    if top == len(table):
        top = min(1, len(table) - 1)
    for line, cells in list(table)[:top]:
        if len(cells) == table.width:
            header, header_line = cells, line
    table = table.skip(top).without(header)
    if table.width == 2 * n > 2 and all(
        len(cell) == 1 or cell.lower() in _STATES for cell in table.rows[0]
    ):
        order = _wide_order(table, header_line, header, network)
        return [
            (
                line,
                [[cells[half + i] for i in order] for half in (0, n)]
                if len(cells) == 2 * n
                else (),
            )
            for line, cells in table
        ]
    named = [
        [i for i, cell in enumerate(header) if heading(cell) in words]
        for words in (_BEFORE, _AFTER)
    ]
    if all(len(columns) == 1 for columns in named):
        return [
            (line, [cells[i] for (i,) in named if i < len(cells) <= len(header)])
            for line, cells in table
        ]
    if 1 in named[0] or 0 in named[1]:
        raise table.error(header_line, "call the columns configuration and successor")
    return list(table)


def _holds_states(cells: Cells, n: int) -> bool:
    """Whether the row is an example, sound or not, rather than a title or header."""
    states = [cell for cell in cells if re.fullmatch("[01]+", cell) or cell.lower() in _STATES]
    return len(states) > min(n, len(cells) - 1) or any(len(cell) == n > 1 for cell in states)


def _wide_order(table: Table, line: int, header: Cells, network: Network) -> list[int]:
    """Each vertex's column within a half, from a header such as a,b,a',b'."""
    n = network.n
    if not header:
        return list(range(n))
    column = {name: i for i, name in enumerate(header[:n])}
    names = [network.name(v) for v in range(n)]
    marks = {after.replace(name, "", 1) for name, after in zip(header, header[n:], strict=False)}
    if set(names) != column.keys() or len(marks) != 1:
        raise table.error(
            line, "the header must name every vertex, then repeat them in order, as in a,b,a',b'"
        )
    return [column[name] for name in names]


def as_thresholds(given: Any, network: Network) -> Hypothesis:
    """Validate `[v][i]`, or a mapping from names. A vertex that is left out gets ().

    A threshold above degree + 2 never fires, just like degree + 2, which replaces it.
    """
    names = [network.name(v) for v in range(network.n)]
    if isinstance(given, Mapping):
        by_name = {str(name): own for name, own in given.items()}
        network.with_unknown(by_name)
        given = [by_name.get(name) for name in names]
    given = _plain(given)
    if not isinstance(given, list | tuple) or len(given) != network.n:
        raise InputError(
            f"the thresholds must be a list with an entry for each of {network.n} vertices"
        )
    thresholds: list[tuple[int, ...]] = []
    for name, own, row in zip(names, map(_plain, given), network.neighbourhoods, strict=True):
        listed = isinstance(own, list | tuple)
        if own is None or (listed and all(value is None for value in own)):
            thresholds.append(())
        elif listed and len(own) == network.k and all(map(_is_threshold, own)):
            thresholds.append(tuple(min(int(t), len(c) + 1) for t, c in zip(own, row, strict=True)))
        else:
            raise InputError(
                f"vertex {name!r} needs a whole number from 0 as its threshold on each of "
                f"{network.k} layers, not {reprlib.repr(own)}"
            )
    return tuple(thresholds)


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else value


def _is_threshold(value: Any) -> bool:
    whole = isinstance(value, Integral) or (isinstance(value, float) and value.is_integer())
    return whole and not isinstance(value, bool) and value >= 0


def read_threshold_table(path: PathLike, network: Network) -> Hypothesis:
    """A row for each vertex: its name, then its thresholds, below a header of layer names."""
    table = read_table(path)
    layers = [network.layer_name(i) for i in range(network.k)]
    spellings = [{name, text_cell(name)} for name in layers]
    start = next((i for i, cells in enumerate(table.rows) if heading(cells[0]) == "vertex"), None)
    header = () if start is None else table.rows[start]
    columns = [[i for i, cell in enumerate(header) if i and cell in names] for names in spellings]
    if start is None or any(len(found) != 1 for found in columns):
        expected = reprlib.repr(",".join(["vertex", *layers]))
        raise table.error(table.lines[start or 0], f"expected the header {expected}")
    names = [network.name(v) for v in range(network.n)]
    name_of = {spelling: name for name in names for spelling in (text_cell(name), name)}
    given: dict[str, list[float]] = {}
    for line, cells in table.skip(start + 1).without(header):
        own = ["".join(cells[i : i + 1]) for (i,) in columns]
        if cells[0] not in name_of or name_of[cells[0]] in given:
            raise table.error(line, f"{cells[0]!r} is not a vertex, or is listed twice")
        if len(cells) > len(header) or not all(is_number(cell) and "," not in cell for cell in own):
            raise table.error(line, f"expected a vertex and {network.k} thresholds")
        given[name_of[cells[0]]] = list(map(float, own))
    with located(path):
        return as_thresholds(given, network)
