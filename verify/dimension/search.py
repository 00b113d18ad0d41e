"""The exact dimension of one small network, by the face rule."""

import threading
from concurrent.futures import Future, wait

from verify.dimension.batch import Batch, Solved
from verify.dimension.faces.solver import MAX_VERTICES, Solver, stop_flag
from verify.dimension.faces.table import Stopped
from verify.dimension.result import FACE_RULE, PRODUCT_RULE, Dimension
from verify.errors import InputError
from verify.multilayer.network import Network
from verify.solvers.budget import Budget

RULES = (PRODUCT_RULE, FACE_RULE)
_SECONDS_TO_STOP = 0.5
# A solver in use is taken out, so threads never share one.
_idle_solvers: dict[tuple[int, int], Solver] = {}


def search(network: Network, budget: Budget | None = None) -> Dimension:
    """After a time-out or Ctrl-C the result has the upper bound reached, and no witness."""
    if network.n > MAX_VERTICES:
        raise InputError(f"the exact search is limited to {MAX_VERTICES} vertices")
    size, stop = (network.n, network.k), stop_flag()
    solver = _idle_solvers.pop(size, None) or Solver(*size)
    outcome: Future[Solved] = Future()

    def work() -> None:
        try:
            outcome.set_result(solver.solve(Batch.of([network]), stop))
        except Exception as error:
            outcome.set_exception(error)

    # A kernel cannot see Ctrl-C or the clock, so this thread watches both for it.
    threading.Thread(target=work, daemon=True).start()
    interrupted = False
    try:
        wait([outcome], min((budget or Budget()).remaining, threading.TIMEOUT_MAX))
    except KeyboardInterrupt:
        interrupted = True
    stop[0] = 1
    try:
        solved = outcome.result(_SECONDS_TO_STOP)
    except (Stopped, TimeoutError) as stopped:
        upper = stopped.args[0] if stopped.args else network.k * network.sigma
        return Dimension(network, (), upper, "search", RULES, interrupted=interrupted)
    _idle_solvers.clear()
    _idle_solvers[size] = solver
    upper = int(solved.ndim[0])
    return Dimension(network, solved.witness(0), upper, "search", RULES, interrupted=interrupted)


def load_kernels() -> None:
    """Compile or load the search now, so that this does not count against a time limit."""
    Solver(1, 1).solve(Batch.of([Network(1, ((),), (0,), ("or",))]), stop_flag())
