"""Evidence for a consistency answer: a certificate for `recheck`, and files for other tools."""

from typing import Any

from verify.consistency.describe import as_lists
from verify.consistency.instances import to_json
from verify.consistency.sat import SatRun, solve_by_sat
from verify.consistency.solve import Answer
from verify.errors import EngineFault
from verify.runtime.budget import Budget
from verify.solvers.export import confirmed, formula_texts
from verify.solvers.sat import solve
from verify.trusted import consistency_encoding
from verify.trusted.drat import pack_proof
from verify.trusted.hypotheses import Instance
from verify.trusted.recheck import envelope


def _confirm(instance: Instance, expected: bool, budget: Budget) -> tuple[SatRun, bytes]:
    """Solve by SAT, which must agree with the answer; a no comes with its proof."""
    run = solve_by_sat(instance, budget)
    proof = None if run.hypothesis is not None else solve(run.clauses, budget, prove=True).proof
    if (proof is None) != expected:
        raise EngineFault(f"the SAT engine disagrees with the answer for k = {instance.k}")
    return run, proof or b""


def _refuted_values(answer: Answer) -> range:
    """The values of k whose refutations the answer rests on."""
    stop = answer.instance.k + (not answer)
    if not answer.least:
        return range(answer.instance.k, stop)
    return range(0 if answer.instance.problem == "independent-set" else max(0, stop - 1), stop)


def _refutation(answer: Answer, k: int, budget: Budget) -> dict[str, Any]:
    if answer.question.conflict:
        first: dict[Any, int] = {}
        for index, (point, _) in enumerate(answer.instance.samples):
            if first.setdefault(point, index) != index:
                return {"k": k, "argument": "conflict", "samples": [first[point], index]}
    run, proof = _confirm(answer.instance._replace(k=k), False, budget)
    return {
        "k": k,
        "argument": "drat",
        "encoding": consistency_encoding.NAME,
        "steps": run.steps,
        "proof": pack_proof(proof),
    }


def certificate(answer: Answer, budget: Budget | None = None) -> dict[str, Any]:
    """A certificate that has passed `recheck`. Each no is solved again by SAT, for its proof."""
    evidence = envelope(
        "consistency",
        consistent=answer.consistent,
        least=answer.least,
        hypothesis=as_lists(answer.instance, answer.solution) if answer else None,
        instance=to_json(answer.instance),
        refutations=[_refutation(answer, k, budget or Budget()) for k in _refuted_values(answer)],
    )
    confirmed(evidence)
    return evidence


def formula_files(answer: Answer, budget: Budget) -> dict[str, str]:
    """The SAT engine's last formula for each k, and a DRAT proof of each that is refuted."""
    refuted = _refuted_values(answer)
    texts: dict[str, str] = {}
    for k in sorted({*refuted, answer.instance.k}):
        run, proof = _confirm(answer.instance._replace(k=k), k not in refuted, budget)
        stem = f"{answer.instance.problem}-k{k}"
        status = "unsatisfiable" if k in refuted else "satisfiable"
        comment = f"{stem}, encoding {consistency_encoding.NAME}: {status}"
        texts.update(formula_texts(stem, [comment], run.clauses, proof if k in refuted else None))
    return texts
