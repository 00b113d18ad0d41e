"""Compiles the Coq sources into a cache, each file once for each state of what it imports."""

import hashlib
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import cached_property
from graphlib import TopologicalSorter
from pathlib import Path
from typing import TypeVar

from verify.errors import InputError
from verify.formal import tools
from verify.formal.statements import ROOT, digest
from verify.io.files import require_writable
from verify.io.state import cache_folder
from verify.runtime.cores import available_cores

LOGICAL_ROOT = "Verify"
Progress = Callable[[int, int, str], None]
Node = TypeVar("Node")


def module_of(source: str) -> str:
    return f"{LOGICAL_ROOT}.{source.removesuffix('.v').replace('/', '.')}"


def reachable(edges: Mapping[Node, Iterable[Node]], start: Iterable[Node]) -> set[Node]:
    reached = fresh = set(start)
    while fresh := {other for node in fresh for other in edges[node]} - reached:
        reached |= fresh
    return reached


def _writable_cache() -> Path:
    folder = cache_folder() / "coq"
    try:
        require_writable(folder, folder=True)
    except InputError as error:
        raise InputError(f"{error}; set VERIFY_CACHE_DIR to a folder for Coq's files") from None
    folder.mkdir(parents=True, exist_ok=True)
    return folder.resolve()


class Library:
    """The `.v` files below `root`, named like `Common/Probability.v`."""

    def __init__(
        self, root: Path = ROOT, workers: int | None = None, progress: Progress | None = None
    ) -> None:
        self.root = root
        self.workers = workers or available_cores()
        self.progress: Progress = progress or (lambda _done, _total, _label: None)
        self.sources = sorted(path.relative_to(root).as_posix() for path in root.rglob("*.v"))
        self.digests = {source: digest(root / source) for source in self.sources}

    @cached_property
    def imports(self) -> dict[str, list[str]]:
        rules = tools.run("coqdep", "-Q", ".", LOGICAL_ROOT, *self.sources, folder=self.root)
        source = {f"{name}o": name for name in self.sources}
        return {
            source[words[0]]: [source[word] for word in words[1:] if word in source]
            for words in (line.replace("./", "").split() for line in rules.splitlines())
            if words and words[0] in source
        }

    def closure(self, targets: Iterable[str]) -> list[str]:
        """The targets and all that they import."""
        return sorted(reachable(self.imports, targets))

    @cached_property
    def homes(self) -> dict[str, Path]:
        """Each file's folder in the cache. It exists only once the file has compiled."""
        cache, homes = _writable_cache(), dict[str, Path]()
        for source in TopologicalSorter(self.imports).static_order():
            imported = [homes[each].name for each in self.imports[source]]
            state = repr([tools.fingerprint(), source, self.digests[source], imported])
            homes[source] = cache / hashlib.sha256(state.encode()).hexdigest()[:24]
        return homes

    def load_path(self, targets: Iterable[str]) -> list[str]:
        homes = [str(self.homes[source]) for source in self.closure(targets)]
        return [word for home in homes for word in ("-Q", home, LOGICAL_ROOT)]

    def build(self, targets: Iterable[str]) -> None:
        missing = {source for source in self.closure(targets) if not self.homes[source].exists()}
        order = TopologicalSorter({s: missing & set(self.imports[s]) for s in sorted(missing)})
        order.prepare()
        running: dict[Future[None], str] = {}
        finished = 0
        with self.threads() as pool:
            while order.is_active():
                running |= {pool.submit(self._compile, each): each for each in order.get_ready()}
                self.progress(finished, len(missing), f"compiling {next(iter(running.values()))}")
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    future.result()
                    order.done(running.pop(future))
                    finished += 1

    def run(self, script: str, targets: Iterable[str]) -> str:
        """What Coq prints for a script that requires the targets, which are built first."""
        targets = list(targets)
        self.build(targets)
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "Script.v").write_text(script, encoding="utf-8")
            arguments = ["-q", "-noglob", *self.load_path(targets), "Script.v"]
            return tools.run("coqc", *arguments, folder=Path(folder))

    @contextmanager
    def threads(self) -> Iterator[ThreadPoolExecutor]:
        """Each thread only waits for a Coq process. After a failure no further one starts."""
        pool = ThreadPoolExecutor(self.workers)
        try:
            yield pool
        finally:
            pool.shutdown(cancel_futures=True)

    def _compile(self, source: str) -> None:
        home = self.homes[source]
        with tempfile.TemporaryDirectory(dir=home.parent) as scratch:
            folder = Path(scratch, "home")
            (folder / source).parent.mkdir(parents=True)
            shutil.copyfile(self.root / source, folder / source)
            if digest(folder / source) != self.digests[source]:
                raise InputError(f"{source} changed while it was being checked")
            load_path = [*self.load_path(self.imports[source]), "-Q", ".", LOGICAL_ROOT]
            tools.run("coqc", "-q", *load_path, source, folder=folder)
            try:
                folder.rename(home)
            except OSError:
                if not home.exists():  # else another run compiled it meanwhile
                    raise
