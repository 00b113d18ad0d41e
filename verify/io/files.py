"""Reading users' files with clear errors, and writing them whole or not at all."""

import gzip
import json
import os
import shutil
import sys
import zlib
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, TextIO

from verify.errors import InputError

MAX_FILE_BYTES = 1 << 30
STANDARD_INPUT = "-"
PathLike = str | os.PathLike[str]


def read_text(path: PathLike) -> str:
    """The UTF-8 text of a file, a .gz file or standard input ("-"), with newlines made uniform."""
    source = sys.stdin.fileno() if os.fspath(path) == STANDARD_INPUT else path
    too_large = InputError(f"{path}: larger than the limit of {MAX_FILE_BYTES >> 30} GiB")
    try:
        if os.stat(source).st_size > MAX_FILE_BYTES:
            raise too_large
        if Path(path).suffix.lower() != ".gz":
            with open(source, encoding="utf-8-sig", closefd=source is path) as file:
                return file.read()
        with gzip.open(path) as packed:
            # Seeking keeps nothing in memory, so a small file cannot fill it.
            if packed.seek(MAX_FILE_BYTES + 1) > MAX_FILE_BYTES:
                raise too_large
        with gzip.open(path, "rt", encoding="utf-8-sig") as unpacked:
            return unpacked.read()
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError(f"{path}: not a gzip file, or a damaged one") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: not UTF-8 text; save it as UTF-8") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def _without_repeated_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
        raise InputError(f"the key {key!r} appears twice in one object")
    return members


def parse_json_text(text: str, path: PathLike, first_line: int = 1) -> Any:
    if not text.strip():
        raise InputError(f"{path}: the file is empty")
    try:
        return json.loads(text, object_pairs_hook=_without_repeated_keys)
    except json.JSONDecodeError as error:
        line = first_line + error.lineno - 1
        raise InputError(f"{path}, line {line}: broken JSON: {error.msg}") from None
    except RecursionError:
        raise InputError(f"{path}, line {first_line}: the JSON is nested too deeply") from None
    except ValueError as error:
        raise InputError(f"{path}, line {first_line}: {error}") from None


def read_json(path: PathLike) -> Any:
    return parse_json_text(read_text(path), path)


def json_lines(text: str, path: PathLike) -> Iterator[tuple[int, Any]]:
    """Each non-blank line's number and value."""
    for number, line in enumerate(text.split("\n"), start=1):
        if line.strip():
            yield number, parse_json_text(line, path, number)


def read_json_lines(path: PathLike) -> list[tuple[str, Any]]:
    """Each non-blank line's value, after its place ("FILE, line N") for error messages."""
    values = [(f"{path}, line {i}", value) for i, value in json_lines(read_text(path), path)]
    if not values:
        raise InputError(f"{path}: the file is empty")
    return values


def read_suffix(path: PathLike) -> str:
    """The suffix that tells what `read_text` will give: in lower case, and before any .gz."""
    return Path(Path(path).name.lower().removesuffix(".gz")).suffix


def is_batch(path: PathLike) -> bool:
    """Whether the path holds one JSON value a line: a `.jsonl` file or standard input."""
    return os.fspath(path) == STANDARD_INPUT or read_suffix(path) == ".jsonl"


@contextmanager
def _writing(path: PathLike) -> Iterator[Path]:
    """Yield the file that the path leads to, through links, and explain any failure."""
    try:
        yield Path(os.path.realpath(path))
    except OSError as error:
        raise InputError(f"{path}: cannot write: {error.strerror or error}") from None


def _require_replaceable(path: PathLike) -> None:
    """Renaming over a device, a pipe or a read-only file would succeed, and destroy it."""
    if os.path.exists(path):
        if not os.path.isfile(path):
            raise OSError("it is a folder" if os.path.isdir(path) else "it is not a regular file")
        if not os.access(path, os.W_OK):
            raise OSError("the file is read-only")


def require_writable(path: PathLike, folder: bool = False) -> None:
    """Fail now if this file, or a file in this folder, could not be written. Leaves no trace."""
    with _writing(path) as target:
        if not folder:
            _require_replaceable(path)
        nearest = next(each for each in (target, *target.parents)[not folder :] if each.exists())
        if not nearest.is_dir():
            raise OSError(f"{nearest.name} is a file, not a folder")
        probe = _scratch_in(nearest)
        probe.touch()
        probe.unlink()


def _scratch_in(folder: Path) -> Path:
    return folder / f".verify-{os.urandom(8).hex()}.part"


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yield a scratch path that becomes `path` on success, so a failed write loses nothing."""
    with _writing(path) as target:
        _require_replaceable(path)
        missing = [folder for folder in target.parents if not folder.exists()]
        scratch = _scratch_in(target.parent)
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            yield scratch
            with scratch.open("rb+") as written:
                os.fsync(written.fileno())
            if target.exists():
                shutil.copymode(target, scratch)
            scratch.replace(target)
        except BaseException:
            for remove in (scratch.unlink, *(folder.rmdir for folder in missing)):
                with suppress(OSError):
                    remove()
            raise


def _open_text(scratch: Path) -> TextIO:
    """A name that is no valid Unicode, as JSON and file names allow, is written as an escape."""
    return scratch.open("w", encoding="utf-8", errors="backslashreplace", newline="")


def write_text(path: PathLike, text: str) -> None:
    with replacing(path) as scratch, _open_text(scratch) as file:
        file.write(text)


def write_into(folder: PathLike, texts: Mapping[str, str]) -> list[Path]:
    """Write each text under its name. No file is put in place until all are written."""
    with ExitStack() as stack:
        for name, text in texts.items():
            with _open_text(stack.enter_context(replacing(Path(folder, name)))) as file:
                file.write(text)
    return [Path(folder, name) for name in texts]


def refuse_overwrite(output: PathLike, source: PathLike) -> None:
    """Refuse an output path that is the command's own input."""
    if os.path.isfile(output) and os.path.exists(source) and os.path.samefile(output, source):
        raise InputError(f"{output}: this is the input file; choose another name for the output")
