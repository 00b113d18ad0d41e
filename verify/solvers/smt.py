"""Z3 under a time limit and Ctrl-C."""

from collections.abc import Iterable, Sequence
from itertools import islice

import z3

from verify.errors import Undecided
from verify.runtime.budget import NO_LIMIT, Budget
from verify.runtime.waiting import watched


def check(
    solver: z3.Solver, budget: Budget = NO_LIMIT, assumptions: Sequence[z3.BoolRef] = ()
) -> bool:
    """Whether the solver's assertions have a model. Raises Undecided if Z3 cannot tell in time."""
    # Z3's own SIGINT handler makes Ctrl-C look like a time-out, so Python keeps the signal.
    solver.set("ctrl_c", False)
    if not budget.expired:
        answer = watched(lambda _: solver.check(*assumptions), budget, solver.interrupt)
        if answer != z3.unknown:
            return bool(answer == z3.sat)
    budget.check("the time limit ran out before Z3 had an answer")
    raise Undecided(f"Z3 gave up: {solver.reason_unknown()}")


def loaded(commands: Iterable[str], budget: Budget) -> z3.Solver:
    """A solver that has read these commands on Booleans and bit-vectors, a few at a time."""
    solver, pending = z3.SolverFor("QF_FD"), iter(commands)
    while text := "\n".join(islice(pending, 5000)):
        budget.check("the time limit ran out while the formula was being built")
        solver.from_string(text)
    return solver
