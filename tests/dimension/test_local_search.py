"""The local search on its own, with advice and targets given by the test."""

import random
import time
from unittest.mock import Mock

import networkx as nx
import pytest
from support import wider_network

from verify.dimension.large.audit import is_shattered
from verify.dimension.large.choosing import Chooser
from verify.dimension.large.evidence import cover_by_capacities
from verify.dimension.large.groups import GroupProver
from verify.dimension.large.lower import LocalSearch
from verify.dimension.large.windows import Questions, Window, all_slots
from verify.multilayer.network import Network
from verify.runtime.budget import NO_LIMIT


def answer(steps):
    while True:
        try:
            next(steps)
        except StopIteration as ended:
            return ended.value


def run_until(search, condition):
    search.start()
    deadline = time.monotonic() + 600
    try:
        while not condition():
            assert time.monotonic() < deadline
            search.wait(0.001)
    finally:
        search.stop()


def crowded(rng, n):
    """Few inputs and many followers: faces keep forcing the background to shift."""
    arcs = [[(rng.randrange(n // 4), rng.randrange(n)) for _ in range(n)] for _ in range(2)]
    layers = [sorted({(u, v) for u, v in layer if u != v}) for layer in arcs]
    masters = rng.choices(["or", "and"], k=n)
    return Network.from_json({"n": n, "layers": layers, "directed": True, "master": masters})


@pytest.mark.parametrize("seed", range(40))
def test_the_set_is_shattered_whenever_the_search_stops(seed):
    rng = random.Random(seed)
    network = crowded(rng, 40) if seed % 4 else wider_network(rng, 9, 4)
    cover = cover_by_capacities(network, NO_LIMIT)
    search = LocalSearch(cover, seed)
    failures = search._vertex["failures"]
    run_until(search, lambda: search.best == cover.upper or failures.max() > 10 * seed)
    witness = search.witness()
    assert len(witness.pairs) == search.best
    assert is_shattered(network, witness)


def test_rivals_are_the_vertices_that_trade_slots():
    triangles = nx.disjoint_union_all([nx.complete_graph(3)] * 2)
    cover = cover_by_capacities(Network.from_graphs([nx.empty_graph(6), triangles]), NO_LIMIT)
    search = LocalSearch(cover, 0)
    run_until(search, lambda: all(search.trades_with(v).total() > 200 for v in range(6)))
    assert search.trades_with(0).keys() == {1, 2}
    chooser = Chooser(cover, search, random.Random(0))
    assert sorted(chooser.rivals(4, 10_000)) == [3, 4, 5]
    assert chooser.rivals(4, 0) == [4]
    assert chooser.filled([4], 10_000) == [3, 4, 5]


@pytest.mark.parametrize("faces", [{1: 1}, {1: 4}, {0: 0}, {0: 1, 1: 3}])
def test_advice_keeps_the_faces_that_it_can(faces):
    network = Network.from_graphs([nx.empty_graph(6), nx.complete_graph(6)])
    cover = cover_by_capacities(network, NO_LIMIT)
    window = Window(cover, [0, 1], all_slots(cover, [0, 1]), [])
    solving = Questions(window.shape).solution
    advice = answer(solving(window, [len(faces), 1], {0: faces}, random.Random(0), NO_LIMIT))
    assert {
        layer: t for layer, (t, states) in enumerate(advice[0]) if states
    }.items() >= faces.items()


def test_advice_that_keeps_nothing_mostly_has_low_corners():
    stars = [nx.star_graph([0, *range(1 + 6 * i, 7 + 6 * i)]) for i in range(3)]
    cover = cover_by_capacities(Network.from_graphs(stars), NO_LIMIT)
    window = Window(cover, [0], all_slots(cover, [0]), [])
    solving, rng = Questions(window.shape).solution, random.Random(0)
    pieces = [answer(solving(window, [3], {}, rng, NO_LIMIT))[0] for _ in range(40)]
    assert 20 < sum(all(t == 1 for t, _ in share) for share in pieces) < 40


def test_no_cluster_copies_a_capacity_that_may_still_fall():
    triangles = nx.disjoint_union_all([nx.complete_graph(3)] * 2)
    cover = cover_by_capacities(Network.from_graphs([nx.empty_graph(6), triangles]), NO_LIMIT)
    search = LocalSearch(cover, 0)
    run_until(search, lambda: search._vertex["failures"][:6].reshape(2, 3).max(axis=1).min() > 2000)
    cover.is_settled = lambda v: v < 3
    wholes = Mock(longest_wait=None, **{"turn.return_value": ["the round is over"]})
    next(filter(None, GroupProver(cover, search, 0, NO_LIMIT).steps(wholes)))
    assert cover._clusters.keys() == {0, 1, 2}
