"""Adjacency matrices: as a table, in Matrix Market's format, or in memory.

An entry in row u and column v is an arc from u to v. A symmetric matrix is undirected.
"""

import re
import reprlib
from collections.abc import Sequence
from dataclasses import replace
from io import BytesIO
from itertools import chain, compress
from typing import Any, NamedTuple

from verify.errors import InputError, located
from verify.io.tables import MAX_TITLE_ROWS, Cells, TextTable, column_finder, is_number
from verify.multilayer.formats.builder import Builder, ordered, weight_of
from verify.multilayer.formats.columns import LAYOUTS, named_layout
from verify.multilayer.formats.labels import plain_ids
from verify.multilayer.network import Edge, check_size

_WIDEST_EDGE_LIST = 5
_TRUTHS = {"true", "false"}


class _Grid(NamedTuple):
    names: Sequence[str] | None
    rows: TextTable
    named_rows: bool = False


def add_arcs(builder: Builder, ids: Sequence[str], arcs: list[Edge], layer: str | None) -> None:
    """The non-zero entries, as places among the ids."""
    directed = builder.choices.direction
    if directed is None and set(arcs) != {(v, u) for u, v in arcs}:
        directed = True
        builder.notes.append("read an asymmetric matrix as arcs from row to column")
    elif directed is None:
        arcs = [(u, v) for u, v in arcs if u <= v]
    builder.declare_vertices(ids)
    numbers = list(map(builder.vertex_number, ids))
    ends = list(map(numbers.__getitem__, chain.from_iterable(arcs)))
    builder.add_edges(
        ends, [builder.declare_layer(layer)] * len(arcs), [bool(directed)] * len(arcs)
    )


def add_array(
    builder: Builder, matrix: Any, ids: Sequence[str] | None = None, first: int = 0
) -> None:
    """A numpy array or a scipy sparse matrix. Without ids, the rows count from `first`."""
    import numpy as np
    from scipy.sparse import coo_array

    if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1]:
        raise InputError(f"an adjacency matrix is square, not of shape {matrix.shape}")
    check_size(matrix.shape[0], 1)
    if matrix.dtype.kind not in "biufc":
        raise InputError("an adjacency matrix holds numbers")
    entries = coo_array(matrix.astype(complex if matrix.dtype.kind == "c" else float))
    entries.sum_duplicates()
    entries.eliminate_zeros()
    if np.isnan(entries.data).any():
        raise InputError("the matrix has a missing value; write 0 for no edge")
    builder.weighted |= bool((entries.data != 1).any())
    arcs = list(zip(entries.row.tolist(), entries.col.tolist(), strict=True))
    add_arcs(builder, ids or _row_ids(builder, matrix.shape[0], first), arcs, None)


def add_matrix_market(builder: Builder, text: str, path: str) -> None:
    from scipy.io import mmread

    builder.choices.refuse_columns(path)
    banner = re.match(r"\s*%+ ?MatrixMarket[ \t]+(.*)\s*(?:%.*\s*)*+(.*)", text, re.IGNORECASE)
    if not banner:
        raise InputError(f"{path}, line 1: a Matrix Market file starts with %%MatrixMarket")
    sizes, body = banner[2].split(), text[banner.end() :]
    with located(path):
        if len(sizes) < 2 or not all(re.fullmatch("[0-9]{1,18}", size) for size in sizes):
            raise InputError("expected the numbers of rows, columns and entries below the banner")
        # scipy allocates what the file announces, and reads "1 2x" or "1 2.5" as "1 2".
        rows, columns, *entries = map(int, sizes)
        if rows != columns:
            raise InputError(f"an adjacency matrix is square, not {rows:,} by {columns:,}")
        if (entries[0] if entries else rows * (rows - 1) // 2) > body.count("\n"):
            raise InputError("the file has fewer entries than it announces")
        check_size(rows, 1)
    number = r"[-+]?(?>[0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?"
    row = (
        rf"[0-9]+[ \t]+[0-9]+([ \t]+{number}){{0,2}}" if entries else rf"{number}([ \t]+{number})?"
    )
    if bad := re.search(rf"(?m)^(?![ \t]*+({row})?[ \t]*$)", body):
        line = text.count("\n", 0, banner.end() + bad.start()) + 1
        raise InputError(f"{path}, line {line}: expected an entry of the matrix")
    # As integers, scipy would cut 0.5 down to 0.
    kind = banner[1].lower().replace("integer", "real")
    comments = "%\n" * (text.count("\n", 0, banner.end()) - 1)
    with located(path):
        try:
            tidy = f"%%MatrixMarket {kind}\n{comments}{banner[2]}{body}\n"
            matrix = mmread(BytesIO(tidy.encode()))
        except (ValueError, OverflowError, RuntimeError) as error:
            raise InputError(f"not in Matrix Market's format: {error}") from None
        add_array(builder, matrix, first=1)


def is_matrix(table: TextTable) -> bool:
    """Whether the table is an adjacency matrix. One that could as well be edges is refused."""
    if len(table) > 2 * (table.width + MAX_TITLE_ROWS) and len({*chain(*table.rows[-50:])}) > 2:
        return False
    grid = _grid(table)
    rows, n = grid.rows.rows, len(grid.rows)
    if grid.names is not None:
        return True
    width = grid.rows.width
    if width < 3 or n < 3 or (n != width and len({*chain(*rows[-50:])}) > 2):
        return False
    if len(grid.rows.widths) > 1 or not all(map(_is_entry, values := set(chain(*rows)))):
        return width > _WIDEST_EDGE_LIST
    if width > _WIDEST_EDGE_LIST or all(weight_of(cell) in (0, 1) for cell in values):
        return True
    hollow = n == width and not any(weight_of(rows[v][v]) for v in range(n))
    symmetric = rows == list(zip(*rows, strict=True))
    if hollow and symmetric:
        return True
    if hollow or (n == width and (symmetric or any((weight_of(row[1]) or 0) % 1 for row in rows))):
        raise InputError(
            f"{table.path}: this could be an adjacency matrix or an edge list; give --format "
            f"matrix, or the order of the columns: --format {' or --format '.join(LAYOUTS)}"
        )
    return False


def add_matrix_table(builder: Builder, table: TextTable, trusted: bool) -> None:
    """Unless the user has called it a matrix, codes that are no weights are refused."""
    names, body, named_rows = _grid(table)
    n = len(names or body)
    if not body:
        raise InputError(f"{table.path}: the matrix has no rows")
    if names and len(set(names) - {""}) < n:
        raise table.error(table.lines[0], "the columns need different names")
    places = _row_places(body, names) if names and named_rows else range(len(body))
    arcs: list[Edge] = []
    is_edge = {"": False}
    for u, (line, row) in zip(places, body, strict=True):
        # Nobody has a tie to themselves, so the diagonal may hold NA or a dash.
        cells = ["" if v == u and not _is_entry(x) else x for v, x in enumerate(row[named_rows:])]
        if len(cells) > n or (len(cells) < n and not named_rows):
            cause = f"an adjacency matrix is square, but this has {n} rows and {len(cells)} columns"
            raise table.error(line, cause)
        for cell in set(cells) - is_edge.keys():
            if not _is_entry(cell):
                raise table.error(line, f"{reprlib.repr(cell)} is no number; write 0 for no edge")
            is_edge[cell] = builder.is_edge(cell)
        arcs += [(u, v) for v in compress(range(n), map(is_edge.__getitem__, cells))]
    if not trusted and "10" in is_edge and is_edge.keys() <= {"", "0", "1", "10", "11"}:
        raise InputError(
            f"{table.path}: RSiena writes 10 for no edge, so replace it by 0; "
            "or, if it is a weight, give --format matrix"
        )
    with located(table.path):
        add_arcs(builder, names or _row_ids(builder, n, 0), arcs, None)


def _row_places(body: TextTable, names: Sequence[str]) -> list[int]:
    """The column that has each row's name."""
    find, places = column_finder(tuple(names)), dict[int, None]()
    for line, name in zip(body.lines, plain_ids([cells[0] for cells in body.rows]), strict=True):
        if (place := find(name)) < 0 or place in places:
            raise body.error(line, f"the matrix has no column of its own for the row {name!r}")
        places[place] = None
    if missing := [name for place, name in enumerate(names) if place not in places]:
        raise InputError(f"{body.path}: the matrix has no row for the column {missing[0]!r}")
    return list(places)


def _row_ids(builder: Builder, n: int, first: int) -> Sequence[str]:
    """Unnamed rows are the vertices that are already known, if there are any."""
    if not builder.vertices:
        return list(map(str, range(first, first + n)))
    if len(builder.vertices) != n:
        known = len(builder.vertices)
        raise InputError(f"the matrix has {n:,} rows, but there are {known:,} vertices")
    known_ids = ordered(builder.vertices)
    if not builder.vertex_labels and not all(map(str.isdecimal, known_ids)):
        raise InputError("the other layers name their vertices, and this matrix does not")
    return known_ids


def _grid(table: TextTable) -> _Grid:
    """Find the numbers below any titles, and the names above them and on either side."""
    for top, header in enumerate(table.rows[:MAX_TITLE_ROWS]):
        body = table.skip(top + 1)
        if len(body) < 2 or named_layout(header):
            continue
        if names := _names_of_named_rows(header, body):
            return _Grid(names, body, named_rows=True)
        if len(body) <= len(header) + MAX_TITLE_ROWS and not is_number(body.rows[0][-1]):
            turned = replace(body, rows=[(row[-1], *row[:-1]) for row in body.rows])
            has_corner = len(header) == body.width
            corner_first = (header[-1], *header[:-1]) if has_corner else header
            if names := _names_of_named_rows(corner_first, turned):
                return _Grid(names, turned, named_rows=True)
        n, names = len(body), plain_ids(header)
        counting = [list(map(str, range(first, first + n))) for first in (0, 1)]
        is_header = list(names) in counting or not any(map(_is_entry, header))
        square = is_header and len(header) == n > 2 and body.widths == {n: n}
        if square and all(
            _is_entry(row[v]) and not weight_of(row[v]) for v, row in enumerate(body.rows)
        ):
            return _Grid(names, body)
    return _Grid(
        None, table.below_header(lambda cells: 2 * sum(map(_is_entry, cells)) > len(cells))
    )


def _names_of_named_rows(header: Cells, body: TextTable) -> Sequence[str]:
    """The columns' names, if the rows start with them too. R leaves the corner out."""
    firsts = {name.casefold() for name in plain_ids([cells[0] for cells in body.rows])}
    has_corner = header[0].casefold() not in firsts
    names = plain_ids(header[has_corner:])
    shared = firsts.intersection(map(str.casefold, names))
    if any(map(is_number, names)):  # an edge list's numbers recur too, so all must fit
        is_set_apart = not is_number(header[0]) or len(header) == body.width - 1 > 2
        return names if is_set_apart and len(shared) == len(names) == len(body) else ()
    cells = [cell for row in body.rows for cell in row[1:] if cell] if len(shared) > 1 else []
    return names if cells and 2 * sum(map(_is_entry, cells)) >= len(cells) else ()


def _is_entry(cell: str) -> bool:
    return is_number(cell) or cell.lower() in _TRUTHS
