"""The stored censuses that the report shows."""

import re
from pathlib import Path
from typing import Any, Literal

from typing_extensions import TypedDict

from verify.errors import InputError, located
from verify.io.files import read_json
from verify.io.origin import command_line, save_result
from verify.multilayer.network import Network
from verify.report.stored import Json, Run, read_run
from verify.trusted.recheck import recheck

SMALL = [(2, 2), (3, 2), (4, 2), (5, 2), (6, 2), (2, 3), (3, 3), (4, 3)]


class _Count(TypedDict):
    classes: int
    labelled: int


class _Row(_Count):
    example: Json


class _Audit(TypedDict):
    instances: int
    seed: int
    rules: list[str]


class _StoredCensus(Run, _Count):
    n: int
    k: int
    sigma: int | None
    master: Literal["or", "and", "mixed"]
    greatest_capacity: int
    lower_bound_held: bool
    upper_bound_held: bool
    histogram: dict[str, _Row]
    below_capacity: _Count
    rules: list[str]
    audit: _Audit | None


def sigma_of(census: Json) -> int:
    return census["n"] if census["sigma"] is None else census["sigma"]


def read_censuses(folder: Path) -> list[Json]:
    return sorted(map(_read, folder.glob("census-*.json")), key=_order)


def _order(census: Json) -> tuple[Any, ...]:
    master, sigma = ("or", "and", "mixed").index(census["master"]), sigma_of(census)
    return master, sigma < census["n"], census["k"], census["n"], sigma, census["command"]


def _read(path: Path) -> Json:
    census = read_run(path, "verify-census", _StoredCensus)
    with located(path):
        for dimension, row in census["histogram"].items():
            if not re.fullmatch("[0-9]{1,4}", dimension):
                raise InputError("a dimension is malformed")
            Network.from_json(row["example"])
        for key in ("classes", "labelled"):
            if not 0 < census[key] == sum(row[key] for row in census["histogram"].values()):
                raise InputError(f'the histogram does not add up to "{key}"')
    return census | {"name": re.sub("[^a-z0-9]+", "-", path.stem.lower())}


def read_ceilings(folder: Path) -> list[tuple[Path, Network]]:
    """Graphs with Ndim = kn at sizes that have no census, each with its rechecked certificate."""
    ceilings = []
    for path in sorted(folder.glob("ceiling-*.json")):
        certificate = read_json(path)
        with located(path):
            if not (ruling := recheck(certificate)) or ruling.kind != "dimension":
                raise InputError(ruling.reason or "not a certificate of a dimension")
            network = Network.from_json(certificate["instance"])
            if not network.is_papers_model or certificate["lower"] != network.k * network.n:
                raise InputError("it does not show that Ndim = kn in the paper's model")
        ceilings.append((path, network))
    return ceilings


def store_small_censuses(folder: Path) -> None:
    from verify.census.run import run_census

    for n, k in SMALL:
        if not (path := folder / f"census-n{n}-k{k}.json").exists():
            save_result(path, run_census(n, k).to_json(), command_line("ndim", n=n, k=k))
