"""The formulas behind an answer as DIMACS, DRAT and SMT-LIB2 files, for outside tools."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from verify.dimension.certify import dealing_proof, proved_by_sat, shares_of
from verify.dimension.dealing import smt_commands
from verify.dimension.result import Dimension
from verify.dimension.sat import estimated_literals, fits, vertices_of
from verify.dimension.shattering import Shattering
from verify.dimension.smt import SizeFormula
from verify.errors import InputError, Undecided
from verify.io.files import PathLike, write_into
from verify.multilayer.network import Network
from verify.runtime.budget import Budget
from verify.solvers.export import formula_texts
from verify.trusted.cnf import MAX_LITERALS
from verify.trusted.drat import unpack_proof
from verify.trusted.encodings import Vertex, size_clauses
from verify.trusted.shattering import ENCODING, dealing_clauses

# A set refuted by weights may have no short DRAT proof, so the search for one is cut off.
DEALING_PROOF_SECONDS = 10

Files = Iterator[tuple[str, str]]  # name, text


def require_exportable(network: Network) -> None:
    rule = "product" if network.has_majority else "face"
    if not fits(network, rule):
        raise InputError(
            f"this network is too large to export: its formula would have about "
            f"{estimated_literals(network, rule):,} literals and the limit is {MAX_LITERALS:,}"
        )


def _dimension_files(result: Dimension, budget: Budget) -> Files:
    network, evidence = result.network, result.upper_evidence
    require_exportable(network)
    if not evidence or evidence["argument"] != "drat":
        proved = proved_by_sat(result, budget)
        if proved is None or proved.upper_evidence is None:
            raise Undecided("the time limit ran out before there was a proof to export")
        result, evidence = proved, proved.upper_evidence
    name, vertices = evidence["encoding"], vertices_of(network)
    capacities = [entry["at_most"] for entry in evidence["capacities"]]
    with_smt = fits(network, "product")

    def question(
        stem: str, text: str, who: Sequence[Vertex], room: list[int], size: int, proof: str | None
    ) -> Files:
        commands = (
            [*SizeFormula(who, room).commands(), f"(assert at_least_{size})"] if with_smt else []
        )
        return formula_texts(
            stem,
            [text, f"Encoding: {name}"],
            size_clauses(name, who, room, size),
            None if proof is None else unpack_proof(proof) if proof else b"",
            ("QF_BV", commands) if with_smt else None,
        )

    text = f"Satisfiable: some set of {result.lower} configurations is shattered."
    yield from question("lower", text, vertices, capacities, result.lower, None)
    text = (
        f"Unsatisfiable: no set of {result.upper + 1} configurations is shattered.\n"
        f"It rests on the capacity files, which allow {sum(capacities)} members in all."
    )
    yield from question(
        "upper", text, vertices, capacities, result.upper + 1, evidence.get("proof", "")
    )
    alike: dict[Vertex, list[int]] = {}
    for position, vertex in enumerate(vertices):
        alike.setdefault(vertex.alone(), []).append(position)
    for vertex, group in alike.items():
        numbers = [network.unknown[position] for position in group]
        size, proof = capacities[group[0]] + 1, evidence["capacities"][group[0]]["proof"]
        text = f"Unsatisfiable: none of the vertices {numbers} shatters {size} configurations."
        yield from question(f"capacity-{numbers[0]}", text, [vertex], [size], size, proof)


def _shatter_files(result: Shattering, budget: Budget) -> Files:
    configurations = result.configurations if result.shattered else result.core
    shares, count = shares_of(result.network, configurations), len(configurations)
    clauses, proof = dealing_clauses(shares, count), None
    if not result.shattered:
        with suppress(Undecided):
            proof = dealing_proof(clauses, budget.at_most(DEALING_PROOF_SECONDS))
    verdict = "Satisfiable: this set is" if result.shattered else "Unsatisfiable: this set is not"
    comments = [f"{verdict} shattered.", *configurations, f"Encoding: {ENCODING}"]
    commands = [*smt_commands(shares, count, portable=True)]
    commands += [f"(assert dealt_{j})" for j in range(count)]
    stem = "set" if result.shattered else "core"
    return formula_texts(stem, comments, clauses, proof, ("QF_LIA", commands))


def formula_files(result: Dimension | Shattering, budget: Budget) -> dict[str, str]:
    if isinstance(result, Dimension):
        return dict(_dimension_files(result, budget))
    return dict(_shatter_files(result, budget))


def export(
    result: Dimension | Shattering, directory: PathLike, budget: Budget | None = None
) -> list[Path]:
    """Write the files for an answer of `ndim` or `shatter`. Each opens with what it says."""
    return write_into(directory, formula_files(result, budget or Budget()))
