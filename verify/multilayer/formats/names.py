"""The formats, and how a file says which one it has."""

import re
from enum import StrEnum
from pathlib import Path

from verify.errors import InputError
from verify.io.files import PathLike, read_suffix, read_text


class Format(StrEnum):
    JSON = "json"
    JSON_LINES = "jsonl"
    GRAPH6 = "graph6"
    GRAPH6_BATCH = "graph6-batch"
    MPX = "mpx"
    PAJEK = "pajek"
    GRAPHML = "graphml"
    GEXF = "gexf"
    GML = "gml"
    MATRIX_MARKET = "mtx"
    PACE = "pace"
    MUXVIZ_CONFIG = "muxviz-config"
    MATRIX = "matrix"
    CSV = "csv"
    LAYER_U_V = "layer-u-v"
    U_V_LAYER = "u-v-layer"
    U_V = "u-v"
    MUXVIZ = "muxviz"
    LAYER_U_LAYER_V = "layer-u-layer-v"


TABLE_FORMATS = {
    Format.MATRIX, Format.CSV, Format.LAYER_U_V, Format.U_V_LAYER, Format.U_V, Format.MUXVIZ,
    Format.LAYER_U_LAYER_V,
}  # fmt: skip
TABLE_SUFFIXES = (".edges", ".edge", ".edgelist", ".el", ".txt", ".csv", ".tsv", ".dat")
# Files of these formats can be the layers of a folder.
LAYER_SUFFIXES = {
    ".net": Format.PAJEK,
    ".paj": Format.PAJEK,
    ".pajek": Format.PAJEK,
    ".graphml": Format.GRAPHML,
    ".gexf": Format.GEXF,
    ".gml": Format.GML,
    ".mtx": Format.MATRIX_MARKET,
    ".gr": Format.PACE,
    ".col": Format.PACE,
    ".clq": Format.PACE,
    ".dimacs": Format.PACE,
}
_SUFFIXES = LAYER_SUFFIXES | {
    ".json": Format.JSON,
    ".jsonl": Format.JSON_LINES,
    ".ndjson": Format.JSON_LINES,
    ".mpx": Format.MPX,
}
_FOREIGN_SUFFIXES = {
    "an archive": ".zip .bz2 .xz .zst .7z .rar .tgz .tar",
    "a spreadsheet": ".xls .xlsx .xlsm .ods",
    "a binary file": ".gt .npy .npz .mat .rds .rda .rdata .pkl .pickle .gpickle .parquet .gephi",
    "a hypergraph": ".hgr",
    "a Graphviz file": ".dot .gv",
    "a METIS file": ".metis .graph",
    "a UCINET file": ".dl .vna",
    "a GDF file": ".gdf",
    "a Tulip file": ".tlp",
    "a LEDA file": ".gw .lgr .leda",
    "a Cytoscape file": ".sif .xgmml .cyjs",
    "an adjacency list": ".adjlist .lgl",
    "a digraph6 file": ".d6",
}

_FIRST = r"\A\s*+(?:(?:[#%]|//).*\n\s*)*+"  # the first line that is no comment
_TABLE_ENDING = rf"(?:{'|'.join(map(re.escape, TABLE_SUFFIXES))})(?:\.gz)?"
# A format that is read, or else what to call the file.
_MARKS: list[tuple[str, Format | str]] = [
    (r'\A\s*(\[\s*)?\{\s*["}]', Format.JSON),
    (r"\A\s*+(?=<)(?s:.*?)<(\w+:)?graphml\b", Format.GRAPHML),
    (r"\A\s*+(?=<)(?s:.*?)<(\w+:)?gexf\b", Format.GEXF),
    (r"\A\s*<(\?xml|!doctype|!--|html)", "XML other than GraphML and GEXF"),
    (r"^(?-i:#(EDGES|ACTORS|LAYERS|TYPE( \w+)?))[ ,;\t]*$", Format.MPX),
    (
        r'^[ \t"]*\*(vertices|(arcs|edges)(list)?|links|intra|multi(layer|plex)|states)\b',
        Format.PAJEK,
    ),
    (r"^[ \t]*%+ ?MatrixMarket\b", Format.MATRIX_MARKET),
    (r"^[ \t]*graph\s*\[\s*(\w+\s|#)", Format.GML),
    (r"^[ \t]*p([ \t]+[a-z]+)([ \t]+\d+){2,4}\s*(\Z|^(c\b|[ean][ \t]+\d|\d))", Format.PACE),
    (_FIRST + r"(strict\s+)?(di)?graph\b[^\n{]*+\s*\{", "a Graphviz file"),
    (_FIRST + r"(dl(\s*$|[\s,]+n[rcm]?\s*=)|\*node data)", "a UCINET file"),
    (_FIRST + "nodedef>", "a GDF file"),
    (_FIRST + r"\(tlp\b", "a Tulip file"),
    (_FIRST + r"LEDA\.GRAPH", "a LEDA file"),
    (_FIRST + r"(33D32945|SECTION (Graph|Comment))", "a SteinLib file"),
    (r"\A#.*\n# GMT .*\n# ", "an adjacency list"),  # as networkx heads one
    (r"\A% bip\b", "a KONECT file whose two sides are numbered separately"),
    (r"\A(>>digraph6<<|&[?-~]+$)", "a digraph6 file"),
    (_FIRST + rf'([^;\n]+{_TABLE_ENDING}"? *;|[^;,|\s]+{_TABLE_ENDING}$)', Format.MUXVIZ_CONFIG),
]
_MARKED_WITHIN = 1 << 16


def named_format(name: str | None) -> Format | None:
    try:
        return None if name is None else Format(name.strip().lower())
    except ValueError:
        raise InputError(f"there is no format {name!r}; choose {', '.join(Format)}") from None


def unzipped(path: PathLike) -> Path:
    """The path without a final .gz."""
    return Path(path).with_suffix("") if Path(path).suffix.lower() == ".gz" else Path(path)


def is_multiplex(path: PathLike) -> bool:
    """Such a file holds every layer, as `layer u v`."""
    return unzipped(path).name.lower().endswith("_multiplex.edges")


def read_declared(path: PathLike, chosen: Format | None) -> tuple[str, Format | None]:
    """A file's text and format. A chosen table format overrides a suffix, but not the text."""
    format = chosen or _format_of_suffix(path)
    text = read_text(path)
    if format is None or format in TABLE_FORMATS:
        declared = format_of_text(text, path)
        if declared == Format.JSON and re.match(r"\s*\{.*\}[^\S\n]*(\n|\Z)", text):
            declared = Format.JSON_LINES
        # A configuration is known only by its looks, which an edge list could share.
        if format and declared not in (None, Format.MUXVIZ_CONFIG):
            raise InputError(f"{path}: the file has the format {declared}, not {format}")
        format = format or declared
    return text, format


def _format_of_suffix(path: PathLike) -> Format | None:
    suffix = read_suffix(path)
    for kind, suffixes in _FOREIGN_SUFFIXES.items():
        if suffix in suffixes.split():
            raise _foreign(path, kind)
    return _SUFFIXES.get(suffix)


def format_of_text(text: str, path: PathLike) -> Format | None:
    head = text[:_MARKED_WITHIN]
    for mark, meaning in _MARKS:
        if re.search(mark, head, re.IGNORECASE | re.MULTILINE):
            if isinstance(meaning, Format):
                return meaning
            raise _foreign(path, meaning)
    return None


def _foreign(path: PathLike, kind: str) -> InputError:
    advice = {
        "an archive": "unpack it first",
        "a hypergraph": "the model's edges have two ends",
    }.get(kind, "save the edges as CSV or GraphML")
    return InputError(f"{path}: this is {kind}, which is not read; {advice}")
