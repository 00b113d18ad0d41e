"""Networks with a file for each layer: a folder, or the files that a muxViz configuration lists."""

import os
import re
from pathlib import Path, PurePosixPath

from verify.errors import InputError, located
from verify.io.files import read_suffix, read_text
from verify.io.tables import normal, parse_table
from verify.multilayer.formats.builder import Builder
from verify.multilayer.formats.edge_lists import add_layer_list, add_vertex_list
from verify.multilayer.formats.labels import read_thresholds
from verify.multilayer.formats.layer_files import add_file
from verify.multilayer.formats.names import (
    LAYER_SUFFIXES,
    TABLE_SUFFIXES,
    Format,
    format_of_text,
    is_multiplex,
    read_declared,
    unzipped,
)
from verify.plurals import counted

_DOCUMENT = re.compile(r"(readme|licen[sc]e|copying|citation)([\W_].*)?", re.IGNORECASE)
_VERTEX_LIST = re.compile(r"(.*[_.-])?(nodes|layout)", re.IGNORECASE)
_OTHER_LIST = re.compile(r"(.*[_.-])?(layers|config|gprops)", re.IGNORECASE)
_THRESHOLD_MARK = re.compile(r"^thresholds?[_. -]?|[_. -]thresholds?$", re.IGNORECASE)
_NUMBERED_LAYER = re.compile(r"g_?[0-9]+", re.IGNORECASE)
_LARGEST_CONFIGURATION = 1 << 20


def _stem(file: Path) -> str:
    return normal(unzipped(file).stem)


def _is_table(file: Path) -> bool:
    return read_suffix(file) in TABLE_SUFFIXES


def _files(folder: str) -> list[Path]:
    """The folder's visible files, in the order G_1, G_2, …, G_10."""
    try:
        files = [file for file in Path(folder).iterdir() if file.is_file()]
    except OSError as error:
        raise InputError(f"{folder}: {error.strerror}") from None
    return sorted(
        (f for f in files if f.name[0] not in ".~" and not _DOCUMENT.fullmatch(f.stem)),
        key=lambda f: (re.sub("[0-9]+", lambda m: m[0].zfill(20), _stem(f).lower()), f.name),
    )


def _threshold_files(files: list[Path]) -> list[Path]:
    return [file for file in files if _is_table(file) and _THRESHOLD_MARK.search(_stem(file))]


def _layer_files(files: list[Path]) -> list[Path]:
    return [
        file
        for file in files
        if (_is_table(file) or read_suffix(file) in LAYER_SUFFIXES)
        and not (_VERTEX_LIST.fullmatch(_stem(file)) or _OTHER_LIST.fullmatch(_stem(file)))
        and not _THRESHOLD_MARK.search(_stem(file))
    ]


def whole_network(folder: str) -> Path | None:
    """The file to read in the folder's place, if one file holds or lists the whole network."""
    files = _files(folder)
    if _threshold_files(files):
        return None
    layers = _layer_files(files)
    if len(multiplexes := list(filter(is_multiplex, layers))) == 1:
        return multiplexes[0]
    configurations = list(filter(_is_configuration, files))
    if len(configurations) > 1:
        names = " and ".join(file.name for file in configurations[:2])
        raise InputError(f"{folder}: {names} both list layers; give one of them")
    whole = configurations or layers
    return whole[0] if len(whole) == 1 else None


def _is_configuration(file: Path) -> bool:
    if not _is_table(file) or file.stat().st_size > _LARGEST_CONFIGURATION:
        return False
    return format_of_text(read_text(file), file) == Format.MUXVIZ_CONFIG


def add_folder(builder: Builder, folder: str, format: Format | None) -> None:
    if format not in (None, Format.U_V, Format.CSV, Format.MATRIX, *LAYER_SUFFIXES.values()):
        raise InputError(f"{folder}: a folder holds one layer a file, not --format {format}")
    files = _files(folder)
    layers = _layer_files(files)
    if not layers:
        raise InputError(f"{folder}: the folder has no edge list (.edges, .txt, .csv or .tsv)")
    vertex_lists = [f for f in files if _is_table(f) and _VERTEX_LIST.fullmatch(_stem(f))]
    if len(vertex_lists) > 1:
        raise InputError(
            f"{folder}: both {vertex_lists[0].name} and {vertex_lists[1].name} list vertices"
        )
    for file in vertex_lists:
        add_vertex_list(builder, file)
    for file in _threshold_files(files):
        _add_thresholds(builder, file, layers)
    numbered = any(_NUMBERED_LAYER.fullmatch(_stem(file)) for file in layers)
    for file in layers:
        if not (numbered and _stem(file) not in builder.thresholds and _is_source(file)):
            _add_layer(builder, file, _stem(file), format)
    read = set(builder.companions)
    if skipped := [file.name for file in files if str(file) not in read]:
        builder.notes.append(f"skipped {counted(len(skipped), 'file')}, such as {skipped[0]}")


def _is_source(file: Path) -> bool:
    """Beside G_1, G_2, … the paper's authors keep the list that those were cut from."""
    if _NUMBERED_LAYER.fullmatch(_stem(file)) or read_suffix(file) != ".edges":
        return False
    width = parse_table(read_text(file), file).width
    telling_name = is_multiplex(file) or _stem(file) == normal(file.absolute().parent.name)
    return width == 4 or (width == 3 and telling_name)


def _add_layer(builder: Builder, file: Path, layer: str, format: Format | None) -> None:
    with located(file):
        builder.begin_part(layer)
    builder.companions.append(str(file))
    text, format = read_declared(file, format)
    add_file(builder, text, str(file), format)


def _add_thresholds(builder: Builder, file: Path, layers: list[Path]) -> None:
    """Threshold_2 belongs to the layer called 2, G_2 or layer2."""
    key = re.escape(_THRESHOLD_MARK.sub("", _stem(file)))
    pattern = re.compile(f"((g|graph|layer|l)[_. -]?)?{key}", re.IGNORECASE)
    owners = list(filter(pattern.fullmatch, map(_stem, layers)))
    if len(owners) != 1 or owners[0] in builder.thresholds:
        raise InputError(f"{file}: these thresholds match no single layer; call it threshold_LAYER")
    thresholds = builder.thresholds[owners[0]] = read_thresholds(file)
    if builder.vertex_labels and (unlisted := thresholds.keys() - builder.vertex_labels.keys()):
        raise InputError(f"{file}: the vertex {min(unlisted)!r} is not in the nodes file")
    builder.declare_vertices(thresholds)
    builder.companions.append(str(file))


def add_configuration(builder: Builder, text: str, path: str) -> None:
    """muxViz's `edges;label;layout` for each layer, or its one line `edges;layers;layout`."""
    table = parse_table(text, path, ";")

    def find(line: int, listed: str) -> Path:
        """The paths are those of the author's machine, so only their ends can be trusted."""
        parts = PurePosixPath(listed.replace("\\", "/").lstrip("/")).parts
        tails = (parts[start:] for start in range(len(parts)) if ".." not in parts[start:])
        for file in (Path(path).parent.joinpath(*tail) for tail in tails):
            if os.path.isfile(file):
                return file
        raise table.error(line, f"this lists files, but {listed!r} is not in its folder")

    rows = [(line, (*cells, "", "")[:3]) for line, cells in table]
    for layout in dict.fromkeys(find(line, cells[2]) for line, cells in rows if cells[2]):
        add_vertex_list(builder, layout)
    for line, (edges, label, _) in rows:
        file = find(line, edges)
        if len(rows) == 1 and label.lower().endswith(TABLE_SUFFIXES):
            add_layer_list(builder, find(line, label))
            add_file(builder, read_text(file), str(file), Format.MUXVIZ)
            builder.companions.append(str(file))
        else:
            _add_layer(builder, file, label or _stem(file), Format.U_V)
