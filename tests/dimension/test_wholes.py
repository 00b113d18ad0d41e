"""Questions about whole components, and the sorting of twins that they rely on."""

import random
from itertools import permutations

import networkx as nx
import pytest
from support import is_valid_witness, wider_network

from verify import certificate, recheck
from verify.dimension.large import wholes
from verify.dimension.large.evidence import Cover
from verify.dimension.large.interval import interval
from verify.dimension.large.twins import Sizes, sorted_window, twin_classes
from verify.dimension.search import search
from verify.multilayer.network import Network
from verify.runtime.budget import Budget
from verify.trusted.cover import check_cover
from verify.trusted.instance import Invalid, parse_instance

UNTIL_EXACT = 600  # seconds; the bounds meet long before


def with_near_twins(rng):
    """Vertices of one kind are twins, unless a stray arc, master, range or V′ tells them apart."""
    n, k = rng.randint(3, 5), rng.randint(1, 3)
    kinds = rng.choices(range(2), k=n)

    def stray():
        return rng.random() < 0.04

    def layer():
        joined = {(a, b): rng.random() < 0.5 for a in range(2) for b in range(2)}
        arcs = permutations(range(n), 2)
        return [(u, v) for u, v in arcs if joined[kinds[u], kinds[v]] != (rng.random() < 0.02)]

    masters = rng.choices(["or", "and"], k=2)
    network = Network.from_json(
        {
            "n": n,
            "layers": [layer() for _ in range(k)],
            "directed": True,
            "master": [masters[kind ^ (rng.random() < 0.15)] for kind in kinds],
            "unknown": [v for v in range(n) if not stray()],
        }
    )
    cuts = [[rng.choices([0, 0, 0, 1, 2], k=2) for _ in range(k)] for _ in range(2)]

    def allowed(v, i):
        lowest, cut = cuts[kinds[v] ^ (rng.random() < 0.1)][i]
        return lowest, max(lowest, network.degree(v, i) + 2 - cut)

    return network.with_ranges(allowed) if rng.random() < 0.5 else network


def whole_window(network):
    cover = Cover(network)
    classes = twin_classes(cover, [v for v in network.unknown if cover.slots(v)])
    return sorted_window(cover, classes) if classes else None


def evidence_against(size, window, solver=None):
    solver = solver or Sizes(window.shape)
    assert not solver.is_possible(size, Budget())
    window.cover.add(solver.fact(window, size))
    return window.cover.evidence()[1]


def test_with_twins_sorted_the_solver_finds_the_exact_dimension():
    rng, sorted_and_short = random.Random(0), 0
    for trial in range(200):
        network = with_near_twins(rng) if trial % 6 else wider_network(rng, 4, 2)
        if not (window := whole_window(network)):
            continue
        exact = search(network).ndim
        solver = Sizes(window.shape)
        # From above, so that the last proof must outlast the earlier questions.
        sizes = range(len(window.slots), exact + 1, -1)
        assert not any(solver.is_possible(size, Budget()) for size in sizes)
        assert solver.is_possible(exact, Budget())
        members = solver.witness(window).members()
        assert len(members) == exact
        assert is_valid_witness(network, members)
        if exact < len(window.slots):
            sorted_and_short += bool(window.shape.twins)
            instance = parse_instance(network.to_json())
            assert check_cover(instance, evidence_against(exact + 1, window, solver))[0] == exact
    assert sorted_and_short > 30


CLIQUE = Network.from_graphs([nx.empty_graph(4), nx.complete_graph(4)])


@pytest.mark.parametrize(
    "change",
    [
        {"master": ["or", "or", "and", "or"]},
        {"ranges": [[[0, 2], [0, 5 - (v == 2)]] for v in range(4)]},
        {"n": 5, "layers": [[[2, 4]], CLIQUE.to_json()["layers"][1]]},
        {"layers": [[], CLIQUE.to_json()["layers"][1][1:]]},
    ],
)
def test_vertices_that_differ_are_not_taken_for_twins(change):
    instance = {"n": 4, "layers": CLIQUE.to_json()["layers"]} | change
    with pytest.raises(Invalid, match="not twins"):
        check_cover(parse_instance(instance), evidence_against(7, whole_window(CLIQUE)))


def test_twins_must_look_alike_to_the_rest_of_their_group():
    instance = parse_instance({"n": 3, "layers": [[[0, 2]]], "directed": True})
    fact = {"slots": [0, 1, 2], "most": 2, "given": [], "proof": 0, "twins": [1]}
    with pytest.raises(Invalid, match="not twins"):
        check_cover(instance, {"version": 2, "facts": [fact], "sum": [], "proofs": [""]})


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({"slots": [0, 1, 2, 3, 4, 5, 6]}, "not twins"),
        ({"twins": [0]}, "place of a twin"),
        ({"twins": [4]}, "place of a twin"),
        ({"most": 5}, "proof"),
    ],
)
def test_forged_facts_about_twins_are_rejected(fields, complaint):
    evidence = evidence_against(7, whole_window(CLIQUE))
    evidence["facts"][0] |= fields
    with pytest.raises(Invalid, match=complaint):
        check_cover(parse_instance(CLIQUE.to_json()), evidence)


def test_a_large_clique_beside_an_empty_layer():
    network = Network.from_graphs([nx.empty_graph(18), nx.complete_graph(18)])
    result = interval(network.with_master("and"), Budget(UNTIL_EXACT))
    assert result.ndim == 34
    assert recheck(certificate(result))


def test_the_exact_search_s_answer_is_certified_by_sorting_twins():
    layers = [nx.complete_graph(size) for size in (3, 6, 9)]
    for layer in layers:
        layer.add_nodes_from(range(9))
    stored = certificate(search(Network.from_graphs(layers)))
    assert stored["upper_evidence"]["facts"][-1]["twins"] == [1, 2, 4, 5, 7, 8]
    assert recheck(stored).statement.startswith("Ndim = 20 ")


def test_each_component_is_asked_about_alone():
    cliques = nx.disjoint_union_all(map(nx.complete_graph, (14, 14, 15, *[2] * 100)))
    network = Network.from_graphs([nx.empty_graph(243), cliques])
    result = interval(network, Budget(UNTIL_EXACT))
    assert [group.most for group in result.gap.groups[:3]] == [26, 26, 28]
    assert recheck(certificate(result))


@pytest.mark.parametrize("by_trees", [False, True])
def test_the_wholes_alone_close_a_small_network(monkeypatch, by_trees):
    monkeypatch.setattr(wholes, "suits_trees", lambda *_: by_trees)
    monkeypatch.setattr(wholes.LocalSearch, "start", lambda _: None)
    monkeypatch.setattr(wholes.LocalSearch, "wait", lambda *_: None)
    network = Network.from_graphs(nx.gnm_random_graph(6, 6, seed=seed) for seed in range(3))
    result = interval(network, Budget(UNTIL_EXACT))
    assert result.ndim == search(network).ndim
    assert recheck(certificate(result))
