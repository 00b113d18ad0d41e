"""SMT-LIB2 scripts, for sorts of any size or of given finite sizes."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import product
from typing import Any

import z3

from verify.claims.proofs.logic import Line

Elements = Mapping[str, tuple[str, ...]]  # the names of each finite sort's elements
_JUNCTIONS = {"forall": "and true", "exists": "or false"}


def script(title: str, lines: Sequence[Line], finite: Elements | None = None) -> str:
    """Assert the lines, expecting no model; or, with finite sorts, expecting one.

    Solvers are poor at finding models of quantified formulas, so over finite sorts each ∀ and ∃
    is written out. A model of the result is a model of the formulas as they were.
    """
    whole = z3.And([line.formula for line in lines])
    benchmark = z3.Z3_benchmark_to_smtlib_string(
        whole.ctx_ref(), "", "", "", "", 0, None, whole.ast
    )
    sorts = sorted(re.findall(r"\(declare-sort (\S+) 0\)", benchmark))
    functions = dict(re.findall(r"\(declare-fun (\S+) (.*)\)", benchmark))
    formulas = [line.formula.sexpr() for line in lines]
    if finite is None:
        head = ["(set-logic UFLIA)", "(set-info :status unsat)"]
        head += [f"(declare-sort {sort} 0)" for sort in sorts]
    else:
        head = ["(set-logic QF_UFDTLIA)", "(set-info :status sat)"]
        for sort in sorts:
            head.append(f"(declare-datatype {sort} ({' '.join(f'({e})' for e in finite[sort])}))")
            functions = {name: rest for name, rest in functions.items() if name not in finite[sort]}
        formulas = [_written_out(formula, tuple(finite.items())) for formula in formulas]
    head += [f"(declare-fun {name} {signature})" for name, signature in sorted(functions.items())]
    body = [f"; {line.name}\n(assert {text})" for line, text in zip(lines, formulas, strict=True)]
    return "\n".join([f"; {title}", *head, *body, "(check-sat)\n"])


@cache
def _written_out(formula: str, finite: tuple[tuple[str, tuple[str, ...]], ...]) -> str:
    elements = dict(finite)

    def expand(term: Any) -> str:
        match term:
            case ["forall" | "exists" as quantifier, variables, body]:
                inner = expand(body)
                values = [[f"({x} {e})" for e in elements[sort]] for x, sort in variables]
                instances = " ".join(f"(let ({' '.join(one)}) {inner})" for one in product(*values))
                return f"({_JUNCTIONS[quantifier]} {instances})"
            case str():
                return term
            case _:
                return f"({' '.join(map(expand, term))})"

    return expand(_parse(formula))


def _parse(text: str) -> Any:
    open_lists: list[list[Any]] = [[]]
    for token in re.findall(r"[()]|[^\s()]+", text):
        if token == "(":
            open_lists.append([])
        else:
            item = open_lists.pop() if token == ")" else token
            open_lists[-1].append(item)
    return open_lists[0][0]
