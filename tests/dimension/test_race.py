"""The exact search and the bounds, side by side. Only one of them is allowed to finish."""

import gc
import threading
import time
import weakref

import networkx as nx
import pytest

import verify
from verify.dimension import race
from verify.dimension.faces.solver import FaceSolver
from verify.dimension.faces.table import Stopped
from verify.dimension.large.groups import GroupProver
from verify.dimension.result import Dimension
from verify.dimension.search import search
from verify.errors import EngineFault

LAYERS = [nx.empty_graph(5), nx.cycle_graph(5)]  # Ndim = 7, and the capacities sum to 10
UNTIL_EXACT = 600  # seconds


@pytest.fixture(autouse=True)
def _no_head_start(monkeypatch):
    monkeypatch.setattr(race, "_SECONDS_ALONE", 0)


def idle(*_):
    """A loop that never slept would starve the thread that compiles the local search."""
    while True:
        yield time.sleep(0.01)


def stuck_at(goal):
    def stuck(network, budget, upper):
        upper[0] = goal
        while not budget.expired:
            time.sleep(0.01)
        return Dimension(network, (), goal, "search", ())

    return stuck


def test_a_set_as_large_as_the_goal_of_the_search_ends_the_race(monkeypatch):
    monkeypatch.setattr(race, "search", stuck_at(7))
    monkeypatch.setattr(GroupProver, "steps", idle)
    heard = []
    result = verify.ndim(LAYERS, time_limit=UNTIL_EXACT, progress=lambda *pair: heard.append(pair))
    assert (result.ndim, result.upper_evidence, heard[-1]) == (7, None, (7, 7))
    assert verify.recheck(verify.certificate(result)).statement.startswith("Ndim = 7 ")


def test_the_bounds_may_finish_first(monkeypatch):
    monkeypatch.setattr(race, "search", stuck_at(9))
    result = verify.ndim(LAYERS, time_limit=UNTIL_EXACT)
    assert (result.ndim, result.engine) == (7, "bounds")


def test_the_search_may_finish_after_the_bounds_have_begun(monkeypatch):
    begun = threading.Event()
    monkeypatch.setattr(race, "search", lambda *given: begun.wait() and search(*given))
    monkeypatch.setattr(GroupProver, "steps", idle)
    result = verify.ndim(LAYERS, time_limit=UNTIL_EXACT, progress=lambda *_: begun.set())
    assert result.ndim == 7


def test_a_goal_below_a_shattered_set_is_a_fault(monkeypatch):
    monkeypatch.setattr(race, "search", stuck_at(3))
    with pytest.raises(EngineFault, match="disagree"):
        verify.ndim(LAYERS, time_limit=UNTIL_EXACT)


def test_ctrl_c_while_the_bounds_load_keeps_the_interval(monkeypatch):
    def pressed(_module):
        raise KeyboardInterrupt

    monkeypatch.setattr(race, "search", stuck_at(9))
    monkeypatch.setattr(race, "import_module", pressed)
    result = verify.ndim(LAYERS, time_limit=UNTIL_EXACT)
    assert result.interrupted
    assert 5 <= result.lower < result.upper == 9


def test_a_stopped_search_frees_its_tables_at_once(monkeypatch):
    solvers = []

    def stopped(self, *_):
        solvers.append(weakref.ref(self))
        raise Stopped

    monkeypatch.setattr(FaceSolver, "solve", stopped)
    gc.disable()
    try:
        assert search(verify.Network.from_graphs(LAYERS)).lower == 0
        time.sleep(0.1)  # for its thread to end
        assert solvers[0]() is None
    finally:
        gc.enable()


def test_the_search_gives_way_only_where_trees_outrun_it():
    def random_layers(n, k):
        return [nx.gnp_random_graph(n, 0.4, seed=seed) for seed in range(k)]

    twins = [nx.empty_graph(12), nx.complete_graph(12)]
    cases = random_layers(10, 5), random_layers(9, 5), random_layers(10, 9), twins
    left = [race._is_left_to_trees(verify.Network.from_graphs(layers)) for layers in cases]
    assert left == [True, False, False, False]
