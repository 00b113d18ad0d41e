import os
import signal
import threading

import pytest
import z3
from pysat.examples.genhard import PHP

from verify.errors import Undecided
from verify.runtime.budget import NO_LIMIT, Budget
from verify.solvers import smt
from verify.solvers.export import dimacs_text
from verify.solvers.sat import Solver, solve

ENDLESS = PHP(15).clauses


def by_cadical(clauses, budget=NO_LIMIT):
    return solve(clauses, budget).model is not None


def by_z3(clauses, budget=NO_LIMIT):
    solver = z3.Solver()
    solver.from_string(dimacs_text(clauses))
    return smt.check(solver, budget)


class PressedWhileSolving(Budget):
    """Sends Ctrl-C from another thread, once the solver has been at work for some slices."""

    looks = 0

    @property
    def remaining(self):
        self.looks += 1
        if self.looks == 8:
            threading.Timer(0.01, os.kill, (os.getpid(), signal.SIGINT)).start()
        return super().remaining


@pytest.mark.parametrize("decide", [by_cadical, by_z3])
class TestEachSolver:
    def test_answers(self, decide):
        assert decide([[1, 2], [-1]])
        assert not decide(PHP(4).clauses)

    @pytest.mark.parametrize("seconds", [0, 0.05])
    def test_a_time_out_is_not_an_answer(self, decide, seconds):
        with pytest.raises(Undecided, match="time limit"):
            decide(ENDLESS, Budget(seconds))

    def test_ctrl_c_works_twice_and_leaves_the_solver_usable(self, decide):
        for _ in range(2):
            with pytest.raises(KeyboardInterrupt):
                decide(ENDLESS, PressedWhileSolving(600))
        assert decide([[1]])


def test_assumptions_models_and_cores():
    with Solver([[-1, 2], [-2, -3], [4, 5]]) as solver:
        assert solver.solve(assumptions=[1])
        assert {1, 2, -3} <= solver.model()
        assert not solver.solve(assumptions=[4, 1, 3])
        assert set(solver.core()) == {1, 3}
        solver.add([[-4], [-5]])
        assert not solver.solve()


def test_loading_counts_against_the_time_limit():
    with pytest.raises(Undecided, match="being loaded"):
        Solver(ENDLESS, budget=Budget(0))
