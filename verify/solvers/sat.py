"""CaDiCaL under a time limit and Ctrl-C, with an optional DRAT proof."""

import tempfile
import time
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import NamedTuple, Self

import pysolvers
from pysat.solvers import Cadical195

from verify.errors import Undecided
from verify.runtime.budget import NO_LIMIT, Budget

# CaDiCaL cannot be stopped from outside, so it runs in slices. They adapt only when slow, which
# keeps the models and proofs of small formulas the same from run to run.
_SLICE_CONFLICTS = 2000
_SLICE_SECONDS = 0.3
_SLICE_WORK = 200_000_000  # conflicts × clauses: a large formula starts with short slices
_CLAUSES_AT_ONCE = 50_000

# Options for a proof that must outlast earlier questions to the same solver. These two techniques
# remove clauses and put them back for a later question, which DRAT cannot express.
INCREMENTAL_PROOFS = {"elim": 0, "decompose": 0}
# Options for a proof in LRAT, as text: each lemma names the clauses that it follows from.
HINTED_PROOFS = {"lrat": 1, "binary": 0}


class Solver:
    """Incremental, with CaDiCaL's `options`. Loading raises Undecided if `budget` runs out."""

    def __init__(
        self,
        clauses: Iterable[Sequence[int]] = (),
        prove: bool = False,
        options: Mapping[str, int] | None = None,
        budget: Budget = NO_LIMIT,
    ) -> None:
        self._cadical = cadical = Cadical195()
        cadical.configure({"quiet": 1, **(options or {})})
        if prove:  # only now, as the options set the proof's format
            cadical.prfile = tempfile.TemporaryFile()  # noqa: SIM115  # closed with the solver
            cadical.prfp = pysolvers.cadical195_tracepr(cadical.cadical, cadical.prfile)
        self._assumptions: list[int] = []
        pending = iter(clauses)
        while some := list(islice(pending, _CLAUSES_AT_ONCE)):
            budget.check("the time limit ran out while the formula was being loaded")
            self.add(some)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_details: object) -> None:
        self._cadical.delete()

    def add(self, clauses: Iterable[Sequence[int]]) -> None:
        add_clause, handle = pysolvers.cadical195_add_cl, self._cadical.cadical
        for clause in clauses:
            add_clause(handle, clause)

    def solve(self, budget: Budget = NO_LIMIT, assumptions: Iterable[int] = ()) -> bool:
        """Whether there is a model. Raises Undecided when the budget runs out."""
        self._assumptions = list(assumptions)
        conflicts = min(_SLICE_CONFLICTS, 100 + _SLICE_WORK // (self._cadical.nof_clauses() + 1))
        while not budget.expired:
            started = time.thread_time()
            self._cadical.conf_budget(conflicts)
            # The 0 leaves SIGINT to Python. python-sat's own handler jumps out of the solver.
            status = pysolvers.cadical195_solve_lim(self._cadical.cadical, self._assumptions, 0)
            if status:
                return status > 0
            slow = time.thread_time() - started > _SLICE_SECONDS
            conflicts = max(20, conflicts // 2) if slow else min(_SLICE_CONFLICTS, conflicts + 50)
        raise Undecided("the time limit ran out before the SAT solver had an answer")

    def model(self) -> frozenset[int]:
        """The true literals, after a yes. Variables past the last one in a clause are absent."""
        return frozenset(pysolvers.cadical195_model(self._cadical.cadical) or ())

    def core(self) -> list[int]:
        """Assumptions that are enough for the no."""
        return pysolvers.cadical195_core(self._cadical.cadical, self._assumptions) or []

    def proof(self) -> bytes:
        """After a no, in binary DRAT by default. Empty if unit propagation refutes the clauses."""
        pysolvers.flushpr(self._cadical.prfp)
        self._cadical.prfile.seek(0)
        return self._cadical.prfile.read()


class Answer(NamedTuple):
    model: frozenset[int] | None  # the true literals; None if there is no model
    proof: bytes | None  # if there is no model and a proof was asked for; not yet checked


def solve(
    clauses: Iterable[Sequence[int]], budget: Budget = NO_LIMIT, prove: bool = False
) -> Answer:
    """Decide the clauses. Raises Undecided when the budget runs out."""
    with Solver(clauses, prove, budget=budget) as solver:
        if solver.solve(budget):
            return Answer(solver.model(), None)
        return Answer(None, solver.proof() if prove else None)
