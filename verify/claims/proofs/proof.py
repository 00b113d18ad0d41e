"""A proof as SMT-LIB2 queries. Z3 is given the very text that is exported."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal

import z3

from verify.claims.proofs.logic import Argument, Line
from verify.claims.proofs.smtlib import Elements, script
from verify.io.files import PathLike, write_into
from verify.runtime.budget import NO_LIMIT, Budget, remembered
from verify.solvers import smt

Writer = Callable[[Argument], None]
QueryKind = Literal["obligation", "premises", "mutant"]

# Each query takes well under a second, so one that gets this far will not finish.
QUERY_SECONDS = 60

_NEEDED: tuple[QueryKind, ...] = "obligation", "mutant"
_FAULTS: dict[QueryKind, str] = {
    "obligation": "does not follow",
    "premises": "cannot be satisfied",
    "mutant": "is not refuted",
}


@dataclass(frozen=True)
class Query:
    """An obligation, negated, must be unsatisfiable. Premises and mutants must have a model."""

    kind: QueryKind
    argument: str
    name: str
    text: str

    @property
    def satisfiable(self) -> bool:
        return self.kind != "obligation"


@dataclass(frozen=True)
class Proof:
    """Arguments for `statement`, as a second opinion on steps of the claim with this id."""

    id: str
    statement: str
    arguments: tuple[Writer, ...]
    supports: tuple[str, ...] = ()  # any other claims
    outside: tuple[str, ...] = ()

    @property
    def queries(self) -> tuple[Query, ...]:
        return tuple(query for write in self.arguments for query in _queries(write))

    def names(self, kind: QueryKind) -> list[str]:
        return [f"{q.argument}: {q.name}" for q in self.queries if q.kind == kind]


@dataclass(frozen=True)
class ProofResult:
    proof: Proof
    faults: tuple[str, ...]

    @property
    def proved(self) -> bool:
        return not self.faults

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.proof.id,
            "statement": self.proof.statement,
            "proved": self.proved,
            "obligations": self.proof.names("obligation"),
            "mutants": self.proof.names("mutant"),
            "outside": list(self.proof.outside),
            "faults": list(self.faults),
        }


def run_proof(proof: Proof, budget: Budget | None = None) -> ProofResult:
    """Put every query to Z3. Raises Undecided if it cannot answer one."""
    faults = [
        f"{query.argument}: {query.kind} “{query.name}” {_FAULTS[query.kind]}"
        for query in proof.queries
        if _has_model(budget or NO_LIMIT, query.text) != query.satisfiable
    ]
    faults += [f"it has no {kind}" for kind in _NEEDED if not proof.names(kind)]
    return ProofResult(proof, tuple(faults))


def query_files(proof: Proof) -> dict[str, str]:
    heading = [f"{proof.id}: {proof.statement}", *(f"Outside: {step}" for step in proof.outside)]
    comments, texts = "".join(f"; {line}\n" for line in heading), {}
    for index, query in enumerate(proof.queries, 1):
        words = re.sub(r"[^a-z0-9]+", "-", f"{query.argument} {query.kind}")
        texts[f"{proof.id}/{index:02}-{words}.smt2"] = comments + query.text
    return texts


def export_proof(proof: Proof, directory: PathLike) -> list[Path]:
    """Write one SMT-LIB2 file a query, in a folder named after the proof."""
    return write_into(directory, query_files(proof))


@remembered  # proofs share arguments
def _has_model(budget: Budget, text: str) -> bool:
    # A fresh context, so that the search does not depend on what ran before.
    solver = z3.SimpleSolver(ctx=z3.Context())
    # Z3 would report a wrong answer as its own error; the caller names the fault instead.
    solver.from_string(re.sub(r"\(set-info :status \w+\)", "", text))
    return smt.check(solver, budget.at_most(QUERY_SECONDS))


@cache
def _queries(write: Writer) -> tuple[Query, ...]:
    def query(
        kind: QueryKind, name: str, lines: list[Line], finite: Elements | None = None
    ) -> Query:
        title = write.__name__.strip("_").replace("_", " ")
        return Query(kind, title, name, script(f"{title}, {kind}: {name}", lines, finite))

    original = Argument()
    write(original)
    queries = [
        query("obligation", goal.name, [*premises, _negation([goal])])
        for premises, goal in original.obligations
    ]
    queries += [
        query("premises", f"all{case}", [*lines, *original.examples], original.elements)
        for case, lines in _small_worlds(original)
    ]
    for name in original.mutants:
        mutant = Argument(name)
        write(mutant)
        queries += [
            query("mutant", name + case, [*lines, _negation(mutant.conclusions)], mutant.elements)
            for case, lines in _small_worlds(mutant)
        ]
    return tuple(queries)


def _small_worlds(argument: Argument) -> Iterator[tuple[str, list[Line]]]:
    lines = [*argument.premises, *argument.setting]
    if not argument.cases:
        yield "", lines
    for name, formula in argument.cases.items():
        yield f" ({name})", [*lines, Line(f"the case {name}", formula)]


def _negation(goals: list[Line]) -> Line:
    formula = goals[0].formula if len(goals) == 1 else z3.And([goal.formula for goal in goals])
    return Line("NEGATED: " + "; ".join(goal.name for goal in goals), z3.Not(formula))
