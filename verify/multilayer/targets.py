"""A target system's thresholds, from Python values or from a table."""

import reprlib
from collections.abc import Mapping
from typing import Any

from verify.errors import InputError, located
from verify.integers import is_whole
from verify.io.files import PathLike
from verify.io.spreadsheet import text_cell
from verify.io.tables import Cells, column_finder, is_number, normal, read_table
from verify.multilayer.learner import Hypothesis
from verify.multilayer.network import Network, as_plain


def as_thresholds(given: Any, network: Network) -> Hypothesis:
    """Validate `[v][i]`, or a mapping from names. A vertex that is left out gets ().

    A threshold above degree + 2 never fires, just like degree + 2, which replaces it.
    """
    names = [network.name(v) for v in range(network.n)]
    if isinstance(given, Mapping):
        by_name = {str(name): own for name, own in given.items()}
        network.with_unknown(by_name)
        given = [by_name.get(name) for name in names]
    given = as_plain(given)
    if not isinstance(given, list | tuple) or len(given) != network.n:
        raise InputError(
            f"the thresholds must be a list with an entry for each of {network.n} vertices"
        )
    thresholds: list[tuple[int, ...]] = []
    for name, own, row in zip(names, map(as_plain, given), network.neighbourhoods, strict=True):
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


def _is_threshold(value: Any) -> bool:
    return is_whole(value) and value >= 0


def read_threshold_table(path: PathLike, network: Network) -> Hypothesis:
    """A row for each vertex, below a header of "vertex" and the layers' names."""
    table = read_table(path)
    wanted = ["vertex", *map(network.layer_name, range(network.k))]

    def find_columns(header: Cells) -> list[int]:
        first, last = column_finder(header), column_finder(header, last=True)
        return [first("vertex"), *(max(last(i), last(str(text_cell(i)))) for i in wanted[1:])]

    table = table.with_header(lambda cells: len({*find_columns(cells)} - {-1}) == len(wanted))
    if not (header := table.header):
        raise table.error(table.lines[0], f"expected the header {reprlib.repr(','.join(wanted))}")
    columns = find_columns(header)
    names = [network.name(v) for v in range(network.n)]
    name_of = {text_cell(normal(name)): name for name in names}
    name_of |= {normal(name): name for name in names}
    given: dict[str, list[float]] = {}
    for line, cells in table.below_header(lambda _: False):
        vertex, *own = ("".join(cells[i : i + 1]) for i in columns)
        if vertex not in name_of or name_of[vertex] in given:
            raise table.error(line, f"{vertex!r} is not a vertex, or is listed twice")
        if len(cells) > len(header) or not all(is_number(cell) and "," not in cell for cell in own):
            raise table.error(line, f"expected {network.k} thresholds, not {reprlib.repr(own)}")
        given[name_of[vertex]] = list(map(float, own))
    with located(path):
        return as_thresholds(given, network)
