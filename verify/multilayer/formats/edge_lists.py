"""Edge lists and CSV: one edge a row, with names from `_nodes` and `_layers` files."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import chain, compress, count
from operator import itemgetter
from pathlib import Path

from verify.errors import InputError, located
from verify.io.files import STANDARD_INPUT, read_suffix, read_text
from verify.io.tables import TextTable, heading, is_number, parse_table
from verify.multilayer.formats.builder import Builder
from verify.multilayer.formats.columns import (
    LAYER_LIKE,
    LAYOUTS,
    Layout,
    chosen_layout,
    column_names,
    could_hold_layers,
    guess_format,
    named_layout,
    role,
)
from verify.multilayer.formats.graphs import Link, add_links
from verify.multilayer.formats.labels import companion, plain_ids, read_labels
from verify.multilayer.formats.matrices import add_matrix_table, is_matrix
from verify.multilayer.formats.names import TABLE_SUFFIXES, Format, is_multiplex
from verify.multilayer.formats.preamble import edge_rows, first_is_stranger

_DIRECTIONS = {"directed": True, "undirected": False, "mutual": False, "": None}
_TRUTHS = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}
# networkx ends each line with the edge's attributes, as a Python dictionary.
_ATTRIBUTES = re.compile(r"[ \t,;](\{(?:'[^{\n]*(?:\{[^{\n]*){0,9})?\})[ \t]*$", re.MULTILINE)
# The first comment of SNAP's and of KONECT's files.
_SAYS_DIRECTED = re.compile(r"# Directed graph\b|% asym\b")
_KONECT = re.compile(r"% a?sym\b")


def add_table(builder: Builder, text: str, path: str, format: Format | None) -> None:
    """An edge list or an adjacency matrix."""
    alone = builder.part is None
    if alone and path != STANDARD_INPUT and not builder.companions:
        _add_companions(builder, path)
    if "{" in text and _ATTRIBUTES.search(text):
        _add_networkx_list(builder, text, path)
        return
    table, columns = parse_table(text, path), builder.choices.columns
    undeclared = format is None and columns is None and read_suffix(path) != ".edges"
    if format == Format.MATRIX or (undeclared and is_matrix(table)):
        builder.choices.refuse_columns(path)
        add_matrix_table(builder, table, trusted=format is not None)
        return
    notes: list[str] = []
    wanted = [] if columns is None else column_names(columns)
    table = edge_rows(table, wanted, notes, "#" in text and '"#' not in text)
    if not table and alone:
        raise InputError(f"{path}: there are no edges")
    builder.notes += notes if alone else [f"{note} in {Path(path).name}" for note in notes]
    if not table:
        builder.notes.append(f"read {Path(path).name} as a layer without edges")
        return
    lists_files = all(read_suffix(cells[0]) in TABLE_SUFFIXES for cells in table.rows)
    if undeclared and not table.header and lists_files:
        raise table.error(
            table.lines[0],
            "every row starts with a file's name; for a muxViz configuration, write "
            "`edges;label;layout` with no title; for edges, give --format or --columns",
        )
    if _KONECT.match(text):
        format = format or Format.U_V
    add_edge_table(builder, table, format, True if _SAYS_DIRECTED.match(text) else None)


def _add_networkx_list(builder: Builder, text: str, path: str) -> None:
    """Two ends, then a dictionary."""
    lines = text.split("\n")
    table = edge_rows(parse_table(_ATTRIBUTES.sub("", text), path), [], builder.notes, "#" in text)
    attributes = []
    for line, cells in table:
        found = _ATTRIBUTES.search(lines[line - 1])
        if len(cells) != 2 or (own := _dictionary(found[1] if found else "{}")) is None:
            raise table.error(line, "expected two vertices and a dictionary of constants")
        attributes.append(own)
    ids, _ = _ids(table, chain.from_iterable(table.rows), builder.vertex_labels, "vertex")
    pairs = zip(table.rows, attributes, strict=True)
    with located(path):
        add_links(builder, [Link(ids[u], ids[v], own, None) for (u, v), own in pairs])


@lru_cache(maxsize=1024)
def _dictionary(text: str) -> dict[object, object] | None:
    try:
        # numpy's scalars print as np.float64(0.5).
        return dict(ast.literal_eval(re.sub(r"np\.\w+(?=\()", "", text)))
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return None


def _add_companions(builder: Builder, path: str) -> None:
    if nodes := companion(path, ("nodes", "layout")):
        add_vertex_list(builder, nodes)
    if layers := companion(path, ("layers",)):
        add_layer_list(builder, layers)
    if properties := companion(path, ("gprops",)):
        builder.companions.append(str(properties))
        if re.search(r"(?im)^(is_)?directed, *(true|1)", read_text(properties)):
            builder.declares_arcs = True


def add_vertex_list(builder: Builder, path: Path) -> None:
    labels = read_labels(path)
    if builder.vertex_labels and labels != builder.vertex_labels:
        raise InputError(f"{path}: another file lists other vertices")
    builder.vertex_labels = labels
    builder.declare_vertices(labels)
    builder.companions.append(str(path))


def add_layer_list(builder: Builder, path: Path) -> None:
    builder.layer_labels = read_labels(path)
    for layer in builder.layer_labels:
        builder.declare_layer(layer)
    builder.companions.append(str(path))


def add_edge_table(
    builder: Builder, table: TextTable, format: Format | None = None, directed: bool | None = None
) -> None:
    """The rows below any header."""
    if builder.declares_arcs and builder.part is None:
        directed = True
    layout = _layout(table, format, builder)
    _check_widths(table, layout)
    ends = chain.from_iterable(map(itemgetter(layout.u, layout.v), table.rows))
    vertex_id, codes = _ids(table, ends, builder.vertex_labels, "vertex")
    numbers = list(map(builder.vertex_number, vertex_id.values()))
    vertices = list(map(numbers.__getitem__, codes))
    weights = _column(table, layout.weight)
    is_edge = {weight: builder.is_edge(weight) for weight in set(weights)}
    kept = [] if all(is_edge.values()) else list(map(is_edge.__getitem__, weights))
    builder.zero_weights += kept.count(False)
    if layout.layer is None or layout.other_layer is None:
        layers = [builder.declare_layer(None)] * len(table)
    else:
        cells = chain.from_iterable(map(itemgetter(layout.layer, layout.other_layer), table.rows))
        crossing = layout.layer != layout.other_layer
        picked = cells if crossing else map(itemgetter(layout.layer), table.rows)
        layer_id, codes = _ids(table, picked, builder.layer_labels, "layer")
        with located(table.path):
            numbers = list(map(builder.declare_layer, layer_id.values()))
        layers = list(map(numbers.__getitem__, codes[:: 1 + crossing]))
        for i, row in enumerate(table.rows if crossing else ()):
            layer, other_layer = layer_id[row[layout.layer]], layer_id[row[layout.other_layer]]
            if layer != other_layer and (kept := kept or [True] * len(table))[i]:
                kept[i] = False
                with located(f"{table.path}, {table.unit} {table.lines[i]}"):
                    u, v = vertex_id[row[layout.u]], vertex_id[row[layout.v]]
                    builder.add_coupling(u, v, layer, other_layer, None)
    one_way = bytes([builder.is_arc(directed)]) * len(table)
    for column in range(len(table.header)):
        if column not in layout and (directions := _directions(table, column)):
            one_way = bytes(map(builder.is_arc, directions))
    if kept:
        vertices = list(compress(vertices, chain.from_iterable(zip(kept, kept, strict=True))))
        layers, one_way = list(compress(layers, kept)), bytes(compress(one_way, kept))
    builder.add_edges(vertices, layers, one_way)


def _column(table: TextTable, column: int | None) -> list[str]:
    """Nothing, if no row reaches it."""
    if column is None or max(table.widths) <= column:
        return []
    if min(table.widths) > column:
        return list(map(itemgetter(column), table.rows))
    return [cells[column] if column < len(cells) else "" for cells in table.rows]


def _directions(table: TextTable, column: int) -> list[bool | None]:
    """What each row declares in a column such as Gephi's Type; nothing for any other column."""
    name = heading(table.header[column])
    if name != "type" and role(name) != "direction":
        return []
    meanings = _DIRECTIONS | (_TRUTHS if name in {"dir", "directed"} else {})
    cells = list(map(str.lower, _column(table, column)))
    return list(map(meanings.__getitem__, cells)) if meanings.keys() >= set(cells) else []


def _layout(table: TextTable, format: Format | None, builder: Builder) -> Layout:
    named, stranger = named_layout(table.header), first_is_stranger(table)
    if builder.choices.columns is not None:
        if format in LAYOUTS:
            raise InputError(f"{table.path}: give --columns or --format {format}, not both")
        layout = chosen_layout(column_names(builder.choices.columns), table)
        if stranger:
            cause = "this could be a header or an edge; give --columns the names in a header"
            raise table.error(table.lines[0], cause)
        return layout
    if format in LAYOUTS:
        if named and format == Format.U_V:
            return named._replace(layer=None, other_layer=None)
        if named and named.layer is not None and named[:4] != LAYOUTS[format][:4]:
            raise table.error(table.header_line, f"the header contradicts --format {format}")
        if stranger:
            builder.notes.append(f"read line {table.lines[0]} as an edge, not as a header")
        return LAYOUTS[format]
    if named:
        has_layers = named.layer is not None or builder.part is not None
        return named if has_layers else _with_layer_column(table, named, builder)
    if table.header or format == Format.CSV:
        raise table.error(
            table.header_line or table.lines[0],
            "the header must name one source, one target and one layer column; "
            "give their names with --columns SOURCE,TARGET,LAYER",
        )
    if builder.part is not None:
        return _layout_of_one_layer(table, stranger)
    if stranger:
        raise table.error(
            table.lines[0],
            "this could be a header or an edge; if a header, give --columns SOURCE,TARGET,LAYER "
            "with its names; if an edge, add a header that names source, target and layer",
        )
    if is_multiplex(table.path) and table.width in {3, 4}:
        return LAYOUTS[Format.LAYER_U_V]
    guess = guess_format(table, builder.layer_labels)
    if table.width > 2 and not builder.layer_labels:
        builder.notes.append(f"read the columns as `{LAYOUTS[guess].meaning}` (--format {guess})")
    return LAYOUTS[guess]


def _layout_of_one_layer(table: TextTable, stranger: bool) -> Layout:
    # A layer in the first column would repeat where a vertex does not.
    layered = table.width == 3 and len(table) > 1 and len({cells[0] for cells in table.rows}) == 1
    named_third = table.width == 3 and not is_number(table.rows[-1][-1])
    if table.width > 3 or layered or named_third:
        raise table.error(
            table.lines[0],
            "expected one layer, as `u v [weight]` or a square matrix, but this file may have a "
            "layer column. If it is no layer, move it away; if it is one, give it a header that "
            "names source and target",
        )
    if stranger and read_suffix(table.path) in {".csv", ".tsv"}:
        raise table.error(
            table.lines[0],
            "this could be a header or an edge; if a header, give --columns SOURCE,TARGET with "
            "its names; if an edge, add the header source,target",
        )
    return LAYOUTS[Format.U_V]


def _with_layer_column(table: TextTable, layout: Layout, builder: Builder) -> Layout:
    """With no column called layer: one called type, or a single layer if nothing else fits."""
    header = table.header
    spare = [
        column
        for column, cell in enumerate(header)
        if role(cell) not in {"u", "v", "vertex", "weight", "direction"}
        and heading(cell) not in {"", "id"}
        and any(_column(table, column))
        and not _directions(table, column)
    ]
    if not spare:
        return layout
    name = header[spare[0]]
    if len(spare) == 1 and heading(name) in LAYER_LIKE:
        builder.notes.append(f"took the layers from the column {name!r}")
        return layout._replace(layer=spare[0], other_layer=spare[0])
    doubt = could_hold_layers([header[i] for i in spare], header[layout.u], header[layout.v])
    raise table.error(table.header_line, f"no column is called layer, but {doubt}")


def _check_widths(table: TextTable, layout: Layout) -> None:
    """Only a weight, or a column that the header names, may come and go between rows."""
    least, header = max(layout.needed) + 1, table.header
    most = max(len(header), least) if header else max(table.width, least + 1)
    widths = table.widths
    if least <= min(widths) and max(widths) <= most and len(widths) == 1:
        return
    for line, cells in table:
        weight = "" if layout.weight is None else "".join(cells[layout.weight : layout.weight + 1])
        stray = not header and len(cells) != table.width and weight and not is_number(weight)
        if stray or not least <= len(cells) <= most:
            expected = len(header) or max(table.width, least)
            hint = " (quote a name that holds the separator)" if len(cells) > expected else ""
            raise table.error(line, f"expected {expected} columns, found {len(cells)}{hint}")


def _ids(
    table: TextTable, cells: Iterable[str], labels: Mapping[str, str], kind: str
) -> tuple[dict[str, str], list[int]]:
    """The id of each spelling, and each cell's place among the spellings. Cells come row by row.

    With a list of labels, each cell must be a listed id or label.
    """
    code_of = defaultdict[str, int](count().__next__)
    codes = list(map(code_of.__getitem__, cells))
    spellings = list(code_of)
    ids = plain_ids(spellings)
    if labels and not labels.keys() >= set(ids):
        id_of = {label: each for each, label in labels.items() if label}
        if id_of.keys() >= set(ids) and len(id_of) == len(labels):
            ids = [id_of[label] for label in ids]
    for code, each in enumerate(ids):
        if not each or (labels and each not in labels):
            listing = "nodes" if kind == "vertex" else "layers"
            cause = f"the {kind} {each!r} is not in the {listing} file"
            line = table.lines[codes.index(code) * len(table) // len(codes)]
            raise table.error(line, cause if each else f"a {kind} is missing")
    return dict(zip(spellings, ids, strict=True)), codes
