"""The files that a command is asked to write: checked before the work, and announced after it."""

import os
import re
import threading
from collections.abc import Iterable, Mapping, Sequence
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer

from verify.certificates import certificate
from verify.cli.common import finish_unread, notice
from verify.errors import InputError
from verify.io.files import (
    STANDARD_INPUT,
    PathLike,
    refuse_overwrite,
    require_writable,
    write_into,
)
from verify.io.origin import save_result
from verify.io.state import is_as_we_wrote_it, remember
from verify.plurals import counted

_BYTES_INSPECTED = 1 << 16


class Kind(NamedTuple):
    """What an option writes. A file is ours if it has the mark, or else if we remember it."""

    name: str
    mark: bytes | None = None  # a regular expression, which no user's file would match


Outputs = Mapping[str, tuple[str | None, Kind]]  # by option

FOLDER = Kind("a folder")
CERTIFICATE = Kind("a certificate", rb'^\{\s*"format":\s*"verify-certificate"')
RESULT = Kind(
    "a saved result", rb'^\{\s*"format":\s*"verify-(census|sample|hunt|extremes|experiment)"'
)
SHARD = Kind("a shard", rb'^\{\s*"format":\s*"verify-shards"')
# A page's own ledger then decides whether it was edited.
PAGE = Kind("a generated page", rb"Generated.by.verify|^<svg ")
UNMARKED = Kind("an unchanged output of an earlier run")

forced = threading.Event()
_unmarked: dict[str, os.stat_result | None] = {}  # each as it was when reserved


def _force(wanted: bool) -> None:
    if wanted:
        forced.set()


ForceOption = Annotated[
    bool, typer.Option("--force", callback=_force, help="Replace output files, whoever wrote them.")
]


def evidence_files(certificate: str | None, export: str | None) -> Outputs:
    return {"--certificate": (certificate, CERTIFICATE), "--export": (export, FOLDER)}


def reserve(outputs: Outputs, inputs: Iterable[PathLike | None] = ()) -> None:
    """Refuse, by option, any output that could not be written or would cost the user a file."""
    sources, taken = list(filter(None, inputs)), dict[str, str]()
    for option, (path, kind) in outputs.items():
        if path is None:
            continue
        if path == STANDARD_INPUT:
            raise InputError(f"{option} takes the name of a file or folder, not -")
        if (other := taken.setdefault(os.path.realpath(path), option)) != option:
            raise InputError(f"{path}: {other} and {option} need different names")
        for source in sources:
            refuse_overwrite(path, source)
        require_writable(path, folder=kind is FOLDER)
        before = os.stat(path) if os.path.isfile(path) else None
        if before and before.st_size and not forced.is_set() and not _is_ours(path, kind):
            raise InputError(
                f"{path}: this file is not {kind.name}, so {option} will not replace it; "
                "choose another name, or add --force"
            )
        if kind is UNMARKED:
            _unmarked[path] = before
        finish_unread.set()


def reserve_with_page(
    outputs: Outputs, page: str | None, maker: str, inputs: Sequence[PathLike]
) -> None:
    """`maker` is the module of `verify` that writes the page."""
    if page is None:
        return reserve(outputs, inputs)
    from verify.report.ledger import PAGE_SUFFIXES

    kind = PAGE if page.lower().endswith(PAGE_SUFFIXES) else FOLDER
    reserve({**outputs, "--page": (page, kind)}, inputs)
    taken = [*inputs, *(path for path, own in outputs.values() if own is not FOLDER)]
    return import_module(f"verify.{maker}").FILES.reserve(page, taken, forced.is_set())


def _is_ours(path: str, kind: Kind) -> bool:
    if kind.mark is None:
        return is_as_we_wrote_it(path)
    with open(path, "rb") as file:
        start = file.read(_BYTES_INSPECTED)
        file.seek(-len(start), os.SEEK_END)
        return bool(re.search(kind.mark, start + file.read()))


def remember_outputs() -> None:
    """End a command, however it went: note the unmarked files that it put in place."""
    forced.clear()
    while _unmarked:
        path, before = _unmarked.popitem()
        if os.path.isfile(path) and not (before and os.path.samestat(before, os.stat(path))):
            remember(path)


def write_evidence(path: str, result: object, budget: object = None) -> dict[str, Any]:
    from verify.solvers.export import write_certificate

    write_certificate(path, evidence := certificate(result, budget))
    notice(f"wrote {path}")
    return evidence


def write_result(path: str, result: dict[str, Any], command: str) -> None:
    save_result(path, result, command)
    notice(f"wrote {path}")


def export_to(folder: PathLike, texts: Mapping[str, str]) -> None:
    """Fill a folder with all these formulas or none, and say so in a line."""
    for name in texts:
        reserve({"--export": (str(Path(folder, name)), UNMARKED)})
    files = write_into(folder, texts)
    older = [
        file.name
        for suffix in ("cnf", "drat", "smt2")
        for file in sorted(Path(folder).glob(f"*.{suffix}"))
        if file.name not in texts
    ]
    rest = f"; {len(older):,} more there, such as {older[0]}, are from another run" if older else ""
    notice(f"wrote {counted(len(files), 'file')} in {folder}{rest}")
