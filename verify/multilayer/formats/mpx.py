"""The .mpx format of the multinet library, as its manual and its writer define it."""

import re
from itertools import dropwhile

from verify.errors import InputError
from verify.io.tables import Cells, TextTable, heading, parse_table
from verify.multilayer.formats.builder import Builder
from verify.multilayer.formats.columns import LAYOUTS, named_layout, role
from verify.multilayer.formats.names import Format

_SYNONYMS = {"nodes": "vertices", "vertexes": "vertices", "nodeattributes": "vertexattributes"}
_SECTIONS = {"version", "type", "layers", "actors", "vertices", "edges"} | {
    f"{owner}attributes" for owner in ("actor", "vertex", "edge", "layer")
}
_DIRECTIONS = {"DIRECTED", "UNDIRECTED"}

Section = list[tuple[int, Cells]]


def add_mpx(builder: Builder, text: str, path: str) -> None:
    builder.choices.refuse_columns(path)
    table = parse_table(re.sub(r"(?m)^[ \t]*--.*", "", text), path, separators="\t;,")
    sections = _sections(table)
    multilayer = _is_multilayer(table, sections["type"])
    # Edges under the wrong heading would otherwise pass for actors with attributes.
    for section, owner, width in (("actors", "actor", 1), ("vertices", "vertex", 2)):
        for line, cells in [] if sections[f"{owner}attributes"] else sections[section]:
            if len(cells) > width:
                cause = f"further columns need #{owner.upper()} ATTRIBUTES; is #EDGES missing?"
                raise table.error(line, cause)
    directed = _declare_layers(builder, table, sections["layers"])
    builder.declare_vertices(_cells(table, row, 1, "an actor")[0] for row in sections["actors"])
    for row in sections["vertices"]:
        actor, layer = _cells(table, row, 2, "actor,layer")
        builder.declare_vertices([actor])
        builder.declare_layer(layer)
    _add_edges(builder, table, sections, multilayer, directed)


def _sections(table: TextTable) -> dict[str, Section]:
    sections: dict[str, Section] = {name: [] for name in _SECTIONS}
    # Without any section the rows are edges; above the first section they are a title.
    untitled: Section = []
    current = untitled
    spaced = [
        (line, (text.strip().rstrip(",;\t"),)) for line, text in table.comments if "`" not in text
    ]
    for line, cells in sorted([*table, *spaced]) if spaced else table:
        if len(cells) > 1 or not cells[0].startswith(("#", "%")):
            current.append((line, cells))
            continue
        name = _SYNONYMS.get(heading(cells[0]), heading(cells[0]))
        if name in {"typemultiplex", "typemultilayer"}:
            sections["type"].append((line, (name.removeprefix("type"),)))
            current = sections["edges"]
        elif name in _SECTIONS:
            current = sections[name]
        elif not re.match(r"[#%]+(\s|$)", cells[0]):
            raise table.error(line, f"{cells[0]!r} is not a section of an .mpx file")
    if current is not untitled:
        untitled = list(dropwhile(lambda row: len(row[1]) == 1, untitled))
    sections["edges"][:0] = untitled
    return sections


def _is_multilayer(table: TextTable, rows: Section) -> bool:
    for line, cells in rows:
        if len(cells) > 1 or heading(cells[0]) not in {"multiplex", "multilayer"}:
            raise table.error(line, "the type must be multiplex or multilayer")
    return any(heading(cells[0]) == "multilayer" for _, cells in rows)


def _declare_layers(builder: Builder, table: TextTable, rows: Section) -> dict[str, bool]:
    """Whether each listed layer is directed."""
    directed = {}
    for line, cells in rows:
        at = next((i for i in (1, 2) if "".join(cells[i : i + 1]).upper() in _DIRECTIONS), None)
        if (at is None and len(cells) > 1) or not all(cells[:at]):
            raise table.error(line, "expected a layer's name, then DIRECTED or UNDIRECTED")
        for layer in cells[:at]:
            builder.declare_layer(layer)
        if at and cells[0] == cells[at - 1]:
            directed[cells[0]] = cells[at].upper() == "DIRECTED"
    builder.declares_arcs |= any(directed.values())
    return directed


def _add_edges(
    builder: Builder,
    table: TextTable,
    sections: dict[str, Section],
    multilayer: bool,
    directed: dict[str, bool],
) -> None:
    rows = sections["edges"]
    layout = LAYOUTS[Format.MUXVIZ if multilayer else Format.U_V_LAYER]
    width = max(layout.needed) + 1
    form = "actor,layer,actor,layer" if multilayer else "actor,actor,layer"
    if rows and (named := named_layout(rows[0][1])) and named.layer is not None:
        raise table.error(rows[0][0], "an .mpx file has no header row; give --format csv")
    for row in rows:
        cells = _cells(table, row, width, form)
        if len(row[1]) > width and not sections["edgeattributes"]:
            raise table.error(
                row[0],
                f"expected {form}; further columns need #EDGE ATTRIBUTES"
                + ("" if multilayer else ", or #TYPE multilayer for actor,layer,actor,layer"),
            )
        u, v, layer, other_layer = (cells[column] for column in layout.needed)
        try:
            values = row[1][width:]
            weight = _weight(values, layer, sections["edgeattributes"]) if values else None
            if layer == other_layer:
                builder.add_edge(u, v, layer, directed.get(layer), weight)
            else:
                builder.add_coupling(u, v, layer, other_layer, None)
        except InputError as error:
            raise table.error(row[0], str(error)) from None
    if any(len(cells) > width for _, cells in rows):
        builder.notes.append("ignored the edge attributes")


def _weight(values: Cells, layer: str, attributes: Section) -> str | None:
    """An attribute is `name,type` for every edge, or follows the layer that it belongs to."""
    own = [cells for _, cells in attributes if len(cells) > 1 and set(cells[:-2]) <= {layer}]
    weights = [i for i, cells in enumerate(own[: len(values)]) if role(cells[-2]) == "weight"]
    if weights and len({len(cells) > 2 for cells in own}) > 1 and {"0", "0.0"} & set(values):
        raise InputError("with both general and per-layer attributes, this 0 may be the weight")
    return values[weights[0]] if weights else None


def _cells(table: TextTable, row: tuple[int, Cells], count: int, form: str) -> Cells:
    line, cells = row
    if len(cells) < count or not all(cells[:count]):
        raise table.error(line, f"expected {form}")
    return cells[:count]
