"""Formulas, proofs and certificates as files for other programs."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from verify.errors import EngineFault
from verify.io.files import PathLike, write_text
from verify.trusted.recheck import Ruling, recheck


def _variable_count(clauses: Sequence[Sequence[int]]) -> int:
    return max((abs(literal) for clause in clauses for literal in clause), default=1)


def _line(literals: Iterable[int]) -> str:
    return " ".join(map(str, [*literals, 0])) + "\n"


def _commented(mark: str, comments: Iterable[str]) -> str:
    return "".join(f"{mark} {line}\n" for comment in comments for line in comment.splitlines())


def dimacs_text(clauses: Sequence[Sequence[int]], comments: Iterable[str] = ()) -> str:
    header = _commented("c", comments) + f"p cnf {_variable_count(clauses)} {len(clauses)}\n"
    return header + "".join(map(_line, clauses))


def drat_text(clauses: Sequence[Sequence[int]], proof: bytes) -> str:
    """A binary proof of these clauses as text DRAT, ending in the empty clause."""
    from verify.trusted.drat import proof_steps

    lines = []
    for deletion, codes in proof_steps(proof, _variable_count(clauses)):
        if not codes:
            break
        literals = (-(code // 2 + 1) if code % 2 else code // 2 + 1 for code in codes)
        lines.append(("d " if deletion else "") + _line(literals))
    return "".join(lines) + "0\n"


def formula_texts(
    stem: str,
    comments: list[str],
    clauses: Sequence[Sequence[int]],
    proof: bytes | None,
    smt: tuple[str, Iterable[str]] | None = None,
) -> Iterator[tuple[str, str]]:
    """Each file's name and text. `smt` is a logic and commands; the last comment is not for it."""
    yield f"{stem}.cnf", dimacs_text(clauses, comments)
    if proof is not None:
        yield f"{stem}.drat", drat_text(clauses, proof)
    if smt:
        script = [f"(set-logic {smt[0]})", *smt[1], "(check-sat)\n"]
        yield f"{stem}.smt2", _commented(";", comments[:-1]) + "\n".join(script)


def confirmed(certificate: dict[str, Any]) -> Ruling:
    """`recheck`, for a certificate that we made ourselves."""
    if not (ruling := recheck(certificate)):
        subject = certificate.get("claim", "this answer")
        raise EngineFault(f"the certificate of {subject} failed its own check: {ruling.reason}")
    return ruling


def write_certificate(path: PathLike, certificate: dict[str, Any]) -> None:
    """Write compact JSON with one top-level field a line, so that `head` shows the claim."""
    fields = (
        f"{json.dumps(key)}: {json.dumps(value, separators=(',', ':'))}"
        for key, value in certificate.items()
    )
    write_text(path, "{" + ",\n ".join(fields) + "}\n")
