"""Training examples, from Python values or from files."""

import re
import reprlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from verify.errors import InputError, located
from verify.io.files import PathLike, json_lines, read_json, read_suffix, read_text
from verify.io.tables import Cells, TextTable, column_finder, heading, is_number, read_table
from verify.multilayer.batches import StateColumns
from verify.multilayer.network import Network
from verify.multilayer.states import bit_string, state_of

_BEFORE = {"configuration", "config", "state", "before", "input", "current"}
_AFTER = {"successor", "next", "nextstate", "after", "output"}


class Examples(NamedTuple):
    before: StateColumns
    after: StateColumns
    numbers: Sequence[int]  # how messages refer to each example
    unit: str  # "line" or "row"


def as_examples(pairs: Iterable[Any], network: Network) -> Examples:
    """Pairs of configurations, in any form that `bit_string` takes."""
    return _examples(enumerate(pairs, start=1), network, "row")


def read_examples(path: PathLike, network: Network) -> Examples:
    """A table with a configuration and its successor in each row, or JSON pairs."""
    suffix = read_suffix(path)
    rows: Iterable[tuple[int, Any]]
    if suffix == ".json":
        rows, unit = _json_list(path, "[configuration, successor] pairs"), "row"
    elif suffix == ".jsonl":
        rows, unit = list(json_lines(read_text(path), path)), "line"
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


def read_configurations(path: PathLike, network: Network) -> list[str]:
    """Bit strings from a JSON list, or from rows of bit strings or of one state a vertex."""
    if read_suffix(path) == ".json":
        found = [(f"entry {i}", value) for i, value in _json_list(path, "configurations")]
    else:
        found = _table_configurations(read_table(path), network)
    if not found:
        raise InputError(f"{path}: there are no configurations")
    strings = []
    for place, value in found:
        with located(f"{path}, {place}"):
            strings.append(bit_string(value, network, integers=False))
    return strings


def _json_list(path: PathLike, what: str) -> Iterable[tuple[int, Any]]:
    if not isinstance(values := read_json(path), list):
        raise InputError(f"{path}: expected a list of {what}")
    return enumerate(values, start=1)


def _table_configurations(table: TextTable, network: Network) -> list[tuple[str, Any]]:
    n, names = network.n, list(map(network.name, range(network.n)))
    order, width, found = list(range(n)), n, list[tuple[str, Any]]()
    for line, cells in table:
        states = [cells[i] for i in order] if max(order) < len(cells) <= width else []
        if len(states) > 1 and "?" not in map(state_of, states):
            found.append((f"line {line}", states))
        elif not found and _is_header(cells, names, table.width):
            order, width = list(map(column_finder(cells), names)), len(cells)
            repeats = order != list(map(column_finder(cells, last=True), names))
            if len(set(order) - {-1}) < n or repeats:
                raise table.error(line, "expected states, or a header that names each vertex once")
        elif n > 1 and len(cells) > 1 and sum(len(cell) == 1 for cell in cells) > 1:
            wanted = "each 0 or 1" if width == n else "with 0 or 1 under each vertex"
            raise table.error(
                line, f"expected {width} columns, {wanted}, not {reprlib.repr(cells)}"
            )
        elif found or re.search("[01]", "".join(cells)):  # else it is a title
            found += [(f"line {line}", cell) for cell in cells]
    return found


def _is_header(cells: Cells, names: list[str], width: int) -> bool:
    """Sound or not: one that passed for a title would leave the states in the wrong order."""
    if not len(cells) >= len(names) > 1:
        return False
    if len(cells) == len(names) == width:
        return not all(map(_is_bits, cells))
    named = [cells[column] for column in map(column_finder(cells), names) if column >= 0]
    return 2 * len(named) > len(names) and not all(map(_is_bits, named))


def _examples(
    rows: Iterable[tuple[int, Any]], network: Network, unit: str, integers: bool = True
) -> Examples:
    numbers, before, after = [], [], []
    for number, pair in rows:
        if isinstance(pair, Mapping):
            fields = {heading(str(key)): value for key, value in pair.items()}
            found = [keys & fields.keys() for keys in (_BEFORE, _AFTER)]
            pair = [fields[keys.pop()] for keys in found if len(keys) == 1]
        try:
            if isinstance(pair, str) or not hasattr(pair, "__len__") or len(pair) != 2:
                raise InputError("expected a configuration and its successor")
            first, second = (bit_string(each, network, integers) for each in pair)
        except InputError as error:
            raise InputError(f"{unit} {number}: {error}") from None
        numbers.append(number)
        before.append(first)
        after.append(second)
    batches = (StateColumns.from_bit_strings(strings, network.n) for strings in (before, after))
    return Examples(next(batches), next(batches), numbers, unit)


def _table_pairs(table: TextTable, network: Network) -> Iterator[tuple[int, Any]]:
    """Two bit strings a row, or 2n cells of one state each."""
    n = network.n
    table = table.with_header(
        lambda cells: (
            all(words.intersection(map(heading, cells)) for words in (_BEFORE, _AFTER))
            and len(cells) >= table.width
        )
    )
    body = table.below_header(lambda cells: _holds_states(cells, n))
    if not body and len(body.titles) > 1:
        raise InputError(f"line {table.lines[1]}: expected {n} states, each 0 or 1, and {n} more")
    table, header, header_line = body, body.header, body.header_line
    named = [
        [i for i, cell in enumerate(header) if heading(cell) in words]
        for words in (_BEFORE, _AFTER)
    ]
    halves = [[0], [1]]
    if all(len(columns) == 1 for columns in named):
        halves = named
    elif header and len(header) >= 2 * n > 2:
        halves = _columns_by_vertex(header_line, header, network)
    elif table.width == 2 * n:
        halves = [list(range(n)), list(range(n, 2 * n))]
    elif 1 in named[0] or 0 in named[1]:
        raise InputError(f"line {header_line}: call the columns configuration and successor")
    least = max(map(max, halves)) + 1
    most = len(header) if halves is named or len(halves[0]) > 1 else least
    for line, cells in table:
        if not least <= len(cells) <= max(least, most):
            raise InputError(
                f"line {line}: expected a configuration and its successor, as two bit strings "
                f"or {2 * n} single states, but found {len(cells)} columns"
            )
        yield (
            line,
            [cells[half[0]] if len(half) == 1 else [cells[i] for i in half] for half in halves],
        )


def _is_bits(cell: str) -> bool:
    return bool(re.fullmatch("[01]+", cell)) or state_of(cell) != "?"


def _holds_states(cells: Cells, n: int) -> bool:
    """Whether the row is an example, sound or not, rather than a title or header."""
    states = list(filter(_is_bits, cells))
    if len(cells) >= 2 * n > 2 and all(len(cell) < n or not cell.isdigit() for cell in states):
        # Numbered vertices put a few 0s and 1s in a header.
        return 4 * len(states) >= 3 * len(cells)
    numbers = sum(map(is_number, cells))
    return (
        any(len(cell) == n for cell in states)
        or numbers == len(cells)
        or 2 * len(states) >= max(len(cells), 2)
    )


def _columns_by_vertex(line: int, header: Cells, network: Network) -> list[list[int]]:
    """The columns of both halves, from a header such as a,b,a',b' or a,b,next_a,next_b."""
    names = [network.name(v) for v in range(network.n)]
    first, last = column_finder(header), column_finder(header, last=True)
    before = [first(name) for name in names]
    pattern = re.compile(f"(.*?){re.escape(names[0])}(.*)", re.IGNORECASE | re.DOTALL)
    options = []
    for prefix, suffix in {match.groups() for cell in header if (match := pattern.match(cell))}:
        if last(prefix + names[-1] + suffix) >= 0:
            after = [last(prefix + name + suffix) for name in names]
            if len({*before, *after} - {-1}) == 2 * network.n:
                options.append(after)
    if len(options) != 1:
        raise InputError(
            f"line {line}: the header must name every vertex twice, as in a,b,a',b'; "
            "or remove it, to give the states in the order of the vertices"
        )
    return [before, options[0]]
