"""Refutes clauses, with the hints that let Certificates/UnitPropagation.v follow the proof."""

from collections.abc import Sequence
from itertools import count, islice
from typing import NamedTuple

from verify.errors import InputError, Undecided
from verify.formal.clauses import Clause
from verify.runtime.budget import Budget
from verify.solvers.sat import HINTED_PROOFS, Solver

MAX_SECONDS = 120
MAX_PROOF_BYTES = 50_000_000  # more would give far too large a Coq file


class Lemma(NamedTuple):
    clause: Sequence[int]
    hints: list[int]  # the clauses that become unit or false, in order


def refutation(clauses: Sequence[Clause]) -> list[Lemma] | None:
    """The lemmas that the empty clause needs, numbered as in Coq; None if there is a model."""
    if () in clauses:  # CaDiCaL then writes no lemma
        return [Lemma([], [clauses.index(()) + 1])]
    variables = list(dict.fromkeys(literal >> 1 for clause in clauses for literal in clause))
    place = {variable: x for x, variable in enumerate(variables, 1)}
    proof = _lrat([[-place[x >> 1] if x & 1 else place[x >> 1] for x in c] for c in clauses])
    if proof is None:
        return None
    # A line that is no deletion reads: the lemma's number, its literals, 0, its hints, 0.
    heads = (line.split(maxsplit=1) for line in proof.splitlines() if b"d" not in line)
    lines = {int(number): rest for number, rest in heads}
    needed, lemmas = {max(lines)}, {}
    for old in filter(needed.__contains__, reversed(lines)):
        *words, _ = map(int, lines[old].split())
        end = words.index(0)
        lemmas[old] = words[:end], words[end + 1 :]
        needed.update(words[end + 1 :])
    # CaDiCaL may derive lemmas while it reads the clauses, which take the numbers in between.
    given = islice((old for old in count(1) if old not in lines), len(clauses))
    number = {old: new for new, old in enumerate([*given, *reversed(lemmas)], 1)}
    return [
        Lemma([2 * variables[abs(x) - 1] + (x < 0) for x in clause], [number[h] for h in hints])
        for clause, hints in reversed(lemmas.values())
    ]


def _lrat(clauses: list[list[int]]) -> bytes | None:
    with Solver(clauses, prove=True, options=HINTED_PROOFS) as solver:
        try:
            if solver.solve(Budget(MAX_SECONDS)):
                return None
        except Undecided:
            raise InputError(
                f"finding a fact's proof for Coq takes more than {MAX_SECONDS} s"
            ) from None
        if len(proof := solver.proof()) > MAX_PROOF_BYTES:
            raise InputError(
                f"a fact's proof for Coq is above the limit of {MAX_PROOF_BYTES:,} bytes"
            )
        return proof
