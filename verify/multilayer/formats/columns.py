"""Works out what the columns of an edge list mean, from its header or else from its values."""

import csv
import re
import reprlib
import shlex
from collections.abc import Collection, Hashable, Sequence
from functools import lru_cache
from itertools import filterfalse
from operator import itemgetter
from typing import NamedTuple

from verify.errors import InputError
from verify.io.tables import Cells, TextTable, column_finder, heading, is_number, normal
from verify.multilayer.formats.names import Format
from verify.multilayer.network import one_or_many


class Layout(NamedTuple):
    """Column numbers. `layer` is u's layer, and `other_layer` is v's."""

    u: int
    v: int
    layer: int | None = None
    other_layer: int | None = None
    weight: int | None = None

    @property
    def needed(self) -> list[int]:
        return [column for column in self[:4] if column is not None]

    @property
    def meaning(self) -> str:
        """Such as `u v layer`."""
        ends = {self.u: "u", self.v: "v"}
        return " ".join(ends.get(column, "layer") for column in sorted(set(self.needed)))


LAYOUTS = {
    Format.LAYER_U_V: Layout(1, 2, 0, 0, weight=3),
    Format.U_V_LAYER: Layout(0, 1, 2, 2, weight=3),
    Format.U_V: Layout(0, 1, weight=2),
    Format.MUXVIZ: Layout(0, 2, 1, 3, weight=4),
    Format.LAYER_U_LAYER_V: Layout(1, 3, 0, 2, weight=4),
}
LAYER_LIKE = {"type", "kind", "network"}  # these may hold the layers, or anything else
_VERTEX = "(?:node|vertex|actor|id|name|user|person)"
_LAYER = "(?:layer|relation|relationship|edgetype|etype)"
_FIRST, _SECOND = "(?:source|src|from|start|1|a|u|i)", "(?:target|tgt|dst|dest|to|end|2|b|v|j)"
_ROLES = {
    "u": f"source|src|from|u|i|ego|sender|origin|v1|{_VERTEX}{_FIRST}|{_FIRST}{_VERTEX}",
    "v": f"target|tgt|dst|dest|destination|to|v|j|alter|receiver|v2|{_VERTEX}{_SECOND}"
    f"|{_SECOND}{_VERTEX}",
    "vertex": "node|vertex|actor",
    "layer": _LAYER,
    "layer of u": f"{_LAYER}{_FIRST}|{_FIRST}{_LAYER}",
    "layer of v": f"{_LAYER}{_SECOND}|{_SECOND}{_LAYER}",
    "weight": "weight|weights|edgeweight|w|value|count|strength",
    "direction": "dir|directed|direction",
}


@lru_cache(maxsize=1024)
def role(cell: str) -> str | None:
    """What a column with this heading holds, if the heading is a usual one."""
    word = heading(cell)
    for spelling in (word, re.sub("(id|name|label)$", "", word)):
        for name, pattern in _ROLES.items():
            if re.fullmatch(pattern, spelling):
                return name
    return None


def named_layout(header: Cells) -> Layout | None:
    """The layout that a header states; None if it does not name each part exactly once."""
    roles = [role(cell) for cell in header]

    def find(*names: str) -> list[int]:
        return [column for name in names for column, held in enumerate(roles) if held == name]

    ends = find("u", "v") or find("vertex")
    layers = find("layer of u", "layer of v") or find("layer")
    if len(ends) != 2 or len(layers) > 2 or len(find("u")) != len(find("v")):
        return None
    if len(find("layer of u")) != len(find("layer of v")):
        return None
    if len(find("layer")) > 1 and len({heading(header[i]) for i in find("layer")}) > 1:
        layers = [column for column in layers if heading(header[column]) == "layer"]
    first, last = (layers[0], layers[-1]) if layers else (None, None)
    return Layout(ends[0], ends[1], first, last, next(iter(find("weight")), None))


def column_names(columns: Sequence[Hashable] | str) -> list[str]:
    """What `--columns` or `columns=` lists."""
    if isinstance(columns, str):
        columns = next(csv.reader([" ".join(columns.splitlines())], skipinitialspace=True), [])
    names = [normal(name).strip() for name in one_or_many(columns)]
    if not 2 <= len(names) <= 4 or not all(names[:2]):
        raise InputError("--columns takes SOURCE,TARGET, then perhaps LAYER and WEIGHT")
    return names


def could_hold_layers(names: Sequence[str], source: str = "source", target: str = "target") -> str:
    """Asks which of these columns or attributes, if any, gives the layers."""
    layered = _columns_option(source, target, "LAYER" if names[1:] else names[0])
    return (
        f"{' or '.join(map(reprlib.repr, names[:9]))} could hold the layers; give {layered}, "
        f"or {_columns_option(source, target)} if all the edges are one layer"
    )


def _columns_option(*names: str) -> str:
    """The option that chooses these columns, ready to be pasted."""
    cells = ['"{}"'.format(x.replace('"', '""')) if re.search('[,"]', x) else x for x in names]
    return f"--columns {shlex.quote(','.join(cells))}"


def chosen_layout(names: list[str], table: TextTable) -> Layout:
    """Each column is given by its heading, or else by its number from 1."""
    find, width = column_finder(table.header), max(len(table.header), table.width)
    numbers = {str(column + 1): column for column in range(width)}
    found = {name: find(name) if find(name) >= 0 else numbers.get(name) for name in names if name}
    if missing := [name for name in found if found[name] is None]:
        first = reprlib.repr(list(table.header or table.rows[0]))
        raise InputError(f"{table.path}: there is no column {missing[0]!r} in {first}")
    u, v, layer, weight = map(found.get, [*names, "", ""][:4])
    if u is None or v is None or len(set(found.values())) < len(list(filter(None, names))):
        raise InputError(f"{table.path}: --columns names one column twice")
    if weight is None:
        weights = (i for i, cell in enumerate(table.header) if role(cell) == "weight")
        weight = next((i for i in weights if i not in found.values()), None)
    return Layout(u, v, layer, layer, weight)


def guess_format(table: TextTable, layer_ids: Collection[str]) -> Format:
    """The one reading that the values support. `layer_ids` come from a `_layers` file."""
    if table.width == 2:
        return Format.U_V
    if not 3 <= table.width <= 5:
        raise table.error(
            table.lines[0],
            f"an edge list has 2 to 5 columns, not {table.width}; add a header that names "
            "source, target and layer, or give their numbers with --columns",
        )
    width = table.width
    rows = [cells for cells in table.rows if len(cells) == width]
    values = [set(map(itemgetter(column), rows)) for column in range(width)]
    readings = _possible(rows, values)
    listed = [
        reading
        for reading in readings
        if (layer := LAYOUTS[reading].layer) is not None
        and all(value in layer_ids for value in values[layer])
    ]
    supported = [reading for reading in readings if _supported(reading, rows, values)]
    for choice in (readings, listed, supported):
        if len(choice) == 1:
            return choice[0]
    meanings = [
        f"`{layout.meaning} weight`" if layout.weight == width - 1 else f"`{layout.meaning}`"
        for layout in map(LAYOUTS.__getitem__, readings)
    ]
    options = [f"--format {reading}" for reading in readings]
    if len(table) == width:
        meanings.append("an adjacency matrix")
        options.append(f"--format {Format.MATRIX}")
    raise InputError(
        f"{table.path}: the columns could mean {' or '.join(meanings)}; give {' or '.join(options)}"
    )


def _possible(rows: list[Cells], values: list[set[str]]) -> list[Format]:
    if len(values) == 5:
        layers_first = len(values[0] | values[2]) < len(values[1] | values[3])
        doubtful = layers_first and any(cells[1] != cells[3] for cells in rows)
        return [Format.MUXVIZ, Format.LAYER_U_LAYER_V] if doubtful else [Format.MUXVIZ]
    readings = [Format.LAYER_U_V, Format.U_V_LAYER]
    if len(values) == 3 and _numeric(values[2]):
        fractional = any(re.fullmatch(r"[-+]?\d*[.,]\d*[1-9]\d*", value) for value in values[2])
        return [Format.U_V] if fractional else [*readings, Format.U_V]
    if len(values) == 4:
        named_layers = values[1] & values[3] and not _numeric(values[1] & values[3])
        if named_layers or (
            all(cells[1] == cells[3] or cells[0] == cells[2] for cells in rows)
            and any(cells[1] == cells[3] for cells in rows)
        ):
            readings.append(Format.MUXVIZ)
        if all(cells[0] == cells[2] for cells in rows):
            readings.append(Format.LAYER_U_LAYER_V)
    return readings


def _supported(reading: Format, rows: list[Cells], values: list[set[str]]) -> bool:
    """Whether the two ends draw on the same values, and the layer on other or far fewer ones."""
    layout = LAYOUTS[reading]
    if len(values) == 5:
        return False
    if layout.layer is None:  # weights look just like numbered layers
        named_ends = not _numeric(values[0] & values[1])
        return named_ends or _supported(Format.U_V_LAYER, rows, values)
    us, vs, layers = values[layout.u], values[layout.v], values[layout.layer]
    fewest, shared = min(len(us), len(vs)), len(us & vs)
    if _numeric(us) != _numeric(vs) and not shared:
        return False
    if not _numeric(us | vs | layers) and layers.isdisjoint(us | vs):
        return shared > 0 or len(layers) < fewest or _numeric(us | vs) != _numeric(layers)
    if fewest >= 4 and 4 * shared >= fewest and 2 * len(layers) <= fewest:
        return True
    # Small numbered files: the other readings would make loops, and this one makes none.
    return (
        reading == Format.LAYER_U_V
        and shared > 0
        and len(layers) <= fewest
        and any(cells[0] == cells[1] for cells in rows)
        and all(cells[1] != cells[2] for cells in rows)
    )


def _numeric(values: Collection[str]) -> bool:
    return all(map(is_number, filterfalse(str.isdecimal, values)))
