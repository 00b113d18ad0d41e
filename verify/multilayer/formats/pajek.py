"""The .net files of Pajek and of Infomap. networkx would lose their relations."""

import re
import reprlib
from typing import Any, NamedTuple

from verify.errors import InputError, located
from verify.io.tables import SPACES, Cells, TextTable, is_number, parse_table
from verify.multilayer.formats.builder import Builder
from verify.multilayer.formats.matrices import add_arcs
from verify.multilayer.network import check_size

# Whether a section's links are arcs. Infomap's sections do not say.
_DIRECTED = {"arcs": True, "arcslist": True, "edges": False, "edgeslist": False}
_FORMS = {
    "arcs": "u v",
    "edges": "u v",
    "links": "u v",
    "bipartite": "u v",
    "arcslist": "u",
    "edgeslist": "u",
    "intra": "layer u v",
    "inter": "layer u layer",
    "multilayer": "layer u layer v",
    "multiplex": "layer u layer v",
}
# In a project file these follow the network, each with a *Vertices of its own.
_OTHER_DATA = {"partition", "vector", "permutation", "cluster", "hierarchy"}
_RELATION = re.compile(r"[0-9]{1,9}:")


class _Section(NamedTuple):
    kind: str
    line: int
    words: Cells
    rows: list[tuple[int, Cells]]
    relation: str | None
    label: str


def add_pajek(builder: Builder, text: str, path: str) -> None:
    builder.choices.refuse_columns(path)
    table = parse_table(text, path, SPACES)
    sections = _sections(table)
    lists = [section for section in sections if section.kind == "vertices"]
    if len(lists) > 1:
        raise table.error(lists[1].line, "a second network starts here; give each its own file")
    names = _vertices(builder, table, lists[0]) if lists else {}
    is_closed = bool(lists and lists[0].words)
    layers = _relations(builder, table, sections)

    def vertex(cell: str) -> str:
        if cell not in names:
            if is_closed or not cell.isdecimal():
                raise InputError(f"{reprlib.repr(cell)} is not the number of a vertex")
            names[cell] = cell
        return names[cell]

    for section in sections:
        kind = section.kind
        if kind == "matrix":
            with located(f"{path}, line {section.line}"):
                sizes = lists[0].words if lists else ()
                _add_matrix(builder, section, list(names.values()), sizes, layers[section.relation])
        if kind not in _FORMS:
            continue
        directed, form = _DIRECTED.get(kind), _FORMS[kind]
        width = len(form.split())
        for line, cells in section.rows:
            layer = layers[section.relation]
            if form[0] == "u" and cells[0][-1:] == ":" and _RELATION.fullmatch(cells[0]):
                layer, cells = layers[cells[0][:-1]], cells[1:]
            weight = cells[width] if len(cells) > width else None
            try:
                if len(cells) < width or (form[0] == "l" and not cells[0].isdecimal()):
                    raise InputError(f"expected `{form}`")
                if form == "u v":
                    weight = weight if weight and is_number(weight) else None  # else a colour, say
                    builder.add_edge(vertex(cells[0]), vertex(cells[1]), layer, directed, weight)
                elif form == "u":
                    for cell in cells[1:]:
                        builder.add_edge(vertex(cells[0]), vertex(cell), layer, directed)
                elif kind == "intra":
                    builder.add_edge(vertex(cells[1]), vertex(cells[2]), cells[0], None, weight)
                else:
                    u, v = vertex(cells[1]), vertex(cells[1 if kind == "inter" else 3])
                    if cells[0] == cells[2]:
                        builder.add_edge(u, v, cells[0], None, weight)
                    else:
                        builder.add_coupling(u, v, cells[0], cells[2], weight)
            except InputError as error:
                raise table.error(line, str(error)) from None


def _sections(table: TextTable) -> list[_Section]:
    sections: list[_Section] = []
    rows: list[tuple[int, Cells]] | None = None
    in_network = True
    for line, cells in table:
        mark = cells[0][:1]
        if mark == "*":
            kind, *words = " ".join(cells)[1:].replace(":", " :", 1).split() or [""]
            kind, rows = kind.lower(), []
            in_network = kind == "network" or (in_network and kind not in _OTHER_DATA)
            if not in_network or kind in {"network", "description"}:
                continue
            if kind not in {*_FORMS, "vertices", "matrix"}:
                raise table.error(line, f"the section {reprlib.repr(cells[0])} is not read")
            relation = re.fullmatch(r": ?([0-9]{1,9}) ?(.*)", " ".join(words))
            number, label = relation.groups() if relation else (None, "")
            sections.append(_Section(kind, line, tuple(words), rows, number, label))
        elif mark in {"%", "#"}:
            continue
        elif rows is not None:
            rows.append((line, cells))
        elif all(map(is_number, cells)):  # anything else up here is a title
            raise table.error(line, "expected *Vertices or *Edges, as in a Pajek file")
    if not sections:
        raise InputError(f"{table.path}: there is no *Vertices or *Edges, as in a Pajek file")
    return sections


def _vertices(builder: Builder, table: TextTable, section: _Section) -> dict[str, str]:
    """Each number's name. The count includes the vertices that are not listed."""
    labels: dict[str, str] = {}
    for line, cells in section.rows:
        if not cells[0].isdecimal() or cells[0] in labels:
            raise table.error(line, "expected a new vertex's number and its label")
        # Coordinates may follow the label, so only words continue one that lacks its quotes.
        plain = not any(map(is_number, cells[2:])) and not {"ic", "bc"} & set(cells[2:])
        shaped = cells[-1].lower() in {"box", "ellipse", "diamond", "triangle", "cross", "empty"}
        labels[cells[0]] = " ".join(cells[1 : None if plain and not shaped else 2])
    if section.words:
        with located(f"{table.path}, line {section.line}"):
            if not all(re.fullmatch("[0-9]{1,18}", word) for word in section.words[:2]):
                raise InputError("expected the number of vertices")
            check_size(n := int(section.words[0]), 1)
            counted = dict.fromkeys(map(str, range(1, n + 1)), "") | labels
            if len(counted) > n != len(labels):
                raise InputError(f"the vertices below are not numbered from 1 to {n:,}")
            labels = counted if len(counted) == n else labels
    with located(table.path):
        return builder.declare_labelled(labels)


def _relations(
    builder: Builder, table: TextTable, sections: list[_Section]
) -> dict[Any, str | None]:
    """The layer of each relation's number. Beside numbered ones, links without one are 0."""
    labels: dict[str, str] = {}
    unnumbered = False
    for section in sections:
        if section.relation:
            labels[section.relation] = section.label or labels.get(section.relation, "")
        if section.kind in _DIRECTED or section.kind in {"matrix", "links", "bipartite"}:
            own = [cells[0][:-1] for _, cells in section.rows if _RELATION.fullmatch(cells[0])]
            labels |= dict.fromkeys(set(own).difference(labels), "")
            unnumbered |= len(own) < len(section.rows) and not section.relation
    layered = any(_FORMS.get(each.kind, "")[:1] == "l" and each.rows for each in sections)
    if unnumbered and (labels or layered):
        labels.setdefault("0", "")
    numbers = sorted(labels, key=int)
    layers = dict(zip(numbers, builder.distinct_names(numbers, labels, "layer"), strict=True))
    with located(table.path):
        for name in layers.values():
            builder.declare_layer(name)
    return {**layers, None: layers.get("0")}


def _add_matrix(
    builder: Builder, section: _Section, names: list[str], sizes: Cells, layer: str | None
) -> None:
    """In a two-mode network the rows are the first mode, and the columns the second."""
    first_mode = int(sizes[1]) if len(sizes) > 1 else 0
    height, width = first_mode or len(names), len(names) - first_mode
    cells = [cell for _, row in section.rows for cell in row]
    if len(cells) != height * width or not all(map(is_number, set(cells))):
        raise InputError(f"expected a matrix of {height:,} by {width:,} numbers")
    is_edge = {cell: builder.is_edge(cell) for cell in set(cells)}
    arcs = [(i // width, first_mode + i % width) for i, cell in enumerate(cells) if is_edge[cell]]
    add_arcs(builder, names, arcs + [(v, u) for u, v in arcs if first_mode], layer)
