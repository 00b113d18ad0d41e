"""The page of one network: its dimension, where the gap to kσ comes from, and sample sizes."""

from collections.abc import Iterator
from pathlib import Path

from verify import __version__
from verify.dimension.explanation import Explanation, explain
from verify.dimension.result import Dimension
from verify.document.blocks import Block, File, Heading, Page, Paragraph, Picture, Strong, Table
from verify.document.drawing import Panel, svg
from verify.document.text import visible
from verify.io.files import PathLike
from verify.io.spreadsheet import csv_text
from verify.multilayer import TITLE
from verify.multilayer.sample_size import Rate
from verify.papers.multilayer.one_network import tables
from verify.papers.multilayer.one_network.pictures import MOST_LAYERS, RING_VERTICES, Artist
from verify.plurals import counted
from verify.report.dossier import Dossier
from verify.report.ledger import PageKind
from verify.report.naming import rule_names

_NETWORK, _LAYERS, _GROUP, _CHARTS = ".svg", ".layers.svg", ".group.svg", ".charts.svg"
_CSV = ".vertices.csv"
FILES = PageKind("network", (".html", ".md", ".tex", _CSV, _NETWORK, _LAYERS, _GROUP, _CHARTS))
_NAMES_ROOM, _MOST_GROUPS, _MOST_ROWS, _MOST_DEGREES = 360, 12, 16, 8


def write_page(
    result: Dimension | Explanation,
    path: PathLike,
    *,
    name: str | None = None,
    epsilon: Rate = "0.1",
    delta: Rate = "0.1",
    beta: Rate = "0.1",
    examples: int | None = None,
    force: bool = False,
) -> list[Path]:
    """Write the page as HTML, Markdown and LaTeX, with its pictures and a table of all vertices.

    A path that ends in .html, .md, .tex or .svg names the files. Any other is a folder for them.
    """
    explanation = result if isinstance(result, Explanation) else explain(result)
    _, stem = FILES.place(path)
    pictures = _pictures(explanation, stem)
    blocks = [
        *_headline(explanation),
        _bounds_table(explanation),
        *([pictures[_CHARTS]] if _CHARTS in pictures else []),
        *_gap(explanation, pictures),
        *_learning(explanation.dimension, (epsilon, delta, beta), examples),
    ]
    page = Page(stem, FILES.stem, f"The Natarajan dimension of {name or 'a network'}", blocks)
    main = next(iter(pictures.values()))
    enclosed = [
        File("every vertex as CSV", stem + _CSV, _csv(explanation)),
        File("the main picture", main.path, svg(main.panels, main.caption)),
    ]
    return FILES.output(path, Dossier(page, _origin(explanation), enclosed).files()).write(force)


def _headline(explanation: Explanation) -> Iterator[Block]:
    result = explanation.dimension
    network = result.network
    status = (
        "The time ran out before the bounds met." if explanation.undecided else "This is exact."
    )
    yield Paragraph([Strong(f"{result}."), f" {status}"], quoted=True)
    yield Paragraph(
        f"The network has n = {counted(network.n, 'vertex', 'vertices')} and "
        f"{counted(network.edge_count, 'arc' if network.directed else 'edge')} on "
        f"k = {counted(network.k, 'layer')}. The thresholds of σ = "
        f"{counted(network.sigma, 'vertex', 'vertices')} are unknown"
        + (f", with {tables.masters_of(network)} masters." if network.sigma else ".")
    )
    if not explanation.paper:
        yield Paragraph(
            f"This model has {network.model}. The paper's bounds are for its own model, so they "
            "are not shown."
        )


def _bounds_table(explanation: Explanation) -> Table:
    result = explanation.dimension
    papers = tables.papers_bounds(explanation.paper) if explanation.paper else []
    ours = [("Ndim ≤ the bound proved here", f"{result.upper:,}")]
    if len(result.witness) == result.lower:
        ours.insert(0, ("Ndim ≥ the shattered set found", f"{result.lower:,}"))
    capacities = "capacities" if explanation.capacities_are_exact else "capacities' bounds"
    rows = [
        *papers[:-1],
        *(list(map(Strong, row)) for row in ours),
        (f"Ndim ≤ the sum of the {capacities}", f"{explanation.capacity_bound:,}"),
        *papers[-1:],
    ]
    return Table("", ("Bounds on the dimension", ""), rows)


def _gap(explanation: Explanation, pictures: dict[str, Picture]) -> Iterator[Block]:
    network = explanation.dimension.network
    yield Heading("Capacities" if network.has_majority else "Where the gap to kσ comes from")
    yield Paragraph(
        "Each configuration of a shattered set is decided by one unknown vertex. A vertex's "
        "capacity is the most that it could decide if it were the only unknown one"
        + ("." if network.has_majority else ". It is at most k.")
    )
    yield Paragraph(str(explanation))
    yield from (pictures[name] for name in (_NETWORK, _LAYERS) if name in pictures)
    if network.sigma > _MOST_ROWS:
        yield tables.capacity_table(explanation, _NAMES_ROOM)
    if explanation.groups:
        yield tables.group_table(explanation, _NAMES_ROOM // 3, _MOST_GROUPS)
    yield from _vertex_table(explanation)
    if _GROUP in pictures:
        yield pictures[_GROUP]


def _learning(result: Dimension, rates: tables.Rates, examples: int | None) -> Iterator[Block]:
    guarantees = tables.guarantees(result, rates, examples)
    if found := list(tables.guarantee_tables(guarantees, rates)):
        yield Heading("Sample sizes")
        meaning = "The learner must reach an error below ε with probability 1 − δ."
        if guarantees["sample_sizes"]:
            meaning += " Theorem 3.4 promises less: it excuses a share β of the unknown vertices."
        yield Paragraph(meaning)
        yield from found


def _pictures(explanation: Explanation, stem: str) -> dict[str, Picture]:
    """By kind. The first has the page's own name: the network, or if that is large the charts."""
    network, artist = explanation.dimension.network, Artist(explanation)
    pictures: dict[str, Picture] = {}

    def add(kind: str, panels: list[Panel], *sentences: str | bool) -> None:
        caption = " ".join(sentence for sentence in sentences if isinstance(sentence, str))
        pictures[kind] = Picture(stem + (kind if pictures else _NETWORK), panels, caption)

    rings = bool(explanation.groups) and "Rings mark the groups that cannot all reach theirs."
    cut = network.k > MOST_LAYERS and f"Only the first {MOST_LAYERS} layers are drawn."
    key = (
        any(network.masters[v] == "and" for v in network.unknown) and "Squares have AND masters.",
        network.directed and "A vertex counts towards the scores that it points at.",
        cut,
    )
    if network.n <= RING_VERTICES:
        panels = artist.rings(range(network.n), range(network.n))
        add(_NETWORK, panels, "An unknown vertex has its capacity inside.", rings, *key)
        return pictures
    if maps := artist.maps():
        lead = "All layers together. The unknown vertices are coloured by their capacities."
        add(_NETWORK, [maps[0]], lead, rings, network.directed and "Direction is not drawn.")
        if network.k > 1:
            add(_LAYERS, maps[1], "Each layer alone. Vertices without an edge there are pale.", cut)
    charts = [artist.bounds_chart(), *([artist.degree_chart()] if network.sigma else [])]
    counting = network.sigma > 0 and "Neighbours are counted over all layers, each once."
    add(_CHARTS, charts, "The dimension and the unknown vertices' capacities.", counting)
    if close_up := artist.close_up():
        lead = f"Group {close_up[0]} with its capacities, its neighbours and its own edges."
        add(_GROUP, close_up[1], lead, *key)
    return pictures


def _vertex_table(explanation: Explanation) -> Iterator[Table]:
    """Every unknown vertex if they are few, and else the first groups that fit."""
    network, labels = explanation.dimension.network, tables.group_labels(explanation)
    vertices, caption = list(explanation.vertices), "Each unknown vertex"
    if len(vertices) > _MOST_ROWS:
        vertices = []
        for group in explanation.groups[:_MOST_GROUPS]:
            if len(vertices) + len(group.vertices) <= _MOST_ROWS:
                vertices += group.vertices
        caption = f"The vertices of {'the' if len(vertices) == len(labels) else 'some'} groups"
    columns = {"vertex": [tables.short_name(vertex.name) for vertex in vertices]}
    numbers = [vertex.number for vertex in vertices]
    if labels:
        columns["group"] = [labels.get(v, "") for v in numbers]
    if len(set(network.masters)) > 1:
        columns["master"] = [network.masters[v].upper() for v in numbers]
    if network.k <= _MOST_DEGREES:
        columns["in-degrees by layer" if network.directed else "degrees by layer"] = [
            ", ".join(str(network.degree(v, i)) for i in range(network.k)) for v in numbers
        ]
    columns["capacity"] = list(map(tables.capacity_of, vertices))
    columns["in the set found"] = [str(vertex.held) for vertex in vertices]
    if vertices:
        yield Table(caption, list(columns), list(zip(*columns.values(), strict=True)))


def _csv(explanation: Explanation) -> str:
    labels = tables.group_labels(explanation)
    rows = (
        (visible(v.name), v.capacity, v.at_least, v.at_most, v.held, labels.get(v.number))
        for v in explanation.vertices
    )
    return csv_text(("name", "capacity", "at_least", "at_most", "in_set_found", "group"), rows)


def _origin(explanation: Explanation) -> str:
    result = explanation.dimension
    rules = rule_names(dict.fromkeys(result.rules + explanation.rules))
    return (
        f"Generated by verify {__version__}, with the engine “{result.engine}”. Upper bounds rely "
        f"on the {rules}. Numbered results are "
        f"those of “{TITLE}”, and names that start with multilayer/ are claims that verify checks."
    )
