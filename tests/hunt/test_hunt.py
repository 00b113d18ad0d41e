import json
import threading
import time
from itertools import combinations

import networkx as nx
import pytest
from hypothesis import given, settings
from support import networks

import verify
from verify.census.classes import graph_classes
from verify.census.expressions import Expression
from verify.dimension.batch import Batch
from verify.dimension.invariants import INVARIANTS, Measurements
from verify.dimension.pnn import largest_pnn_set


@pytest.mark.parametrize(("expression", "n"), [("ndim == capacity", 3), ("ndim < k*sigma", 4)])
def test_false_conjectures_fall_at_the_known_size(cli, expression, n):
    outcome = cli("hunt", expression, "--n", 6, "--k", 2, "--json")
    assert (outcome.status, outcome.json["verdict"]) == (1, "refuted")
    assert outcome.json["counterexample"]["n"] == n
    assert (
        verify.ndim(outcome.json["counterexample"], engine="sat").ndim
        == outcome.json["values"]["ndim"]
    )


def test_the_counterexample_has_the_fewest_edges():
    found = verify.hunt("ndim < 9", 6, 2).counterexample
    edges = [x.edge_count for x, _ in graph_classes(5, 2) if verify.ndim(x).ndim >= 9]
    assert (found.n, found.edge_count) == (5, min(edges))


def test_a_true_conjecture_counts_its_instances_and_names_its_rules(cli):
    status, out, _ = cli("hunt", "σ ≤ Ndim ≤ capacity", "--n", 4, "--k", 2)
    assert status == 0
    assert f"{1 + 3 + 13 + 154} classes ({1 + 4 + 64 + 4096:,} labelled" in out
    assert "face-rule" in out
    assert "by construction" in out


def test_a_premise_filters_and_may_leave_nothing():
    assert (
        verify.hunt("ndim == sigma", 5, 2, where="max_difference <= 1").labelled
        == 26_624 + 640 + 37
    )
    assert verify.hunt("ndim == sigma", 4, 2, where="edges > 100").verdict == "vacuous"
    assert verify.hunt("ndim / edges > 0", 4, 2, where="edges > 0 and ndim > 0").verdict == "holds"


def test_a_predicate_sees_the_layers_with_their_unknown_vertices():
    def below_ceiling(layers):
        return verify.ndim(layers).ndim < 4

    by_function = verify.hunt(below_ceiling, 4, 2, sigma=2, master="mixed")
    assert by_function.counterexample == verify.hunt("ndim < 4", 4, 2, 2, "mixed").counterexample
    connected = verify.hunt("edges >= n - 1", 5, 1, where=lambda layers: nx.is_connected(layers[0]))
    assert connected.instances == 1 + 1 + 2 + 6 + 21
    with pytest.raises(verify.InputError, match="True or False"):
        verify.hunt(lambda layers: None, 2, 1)


def test_a_batch_of_any_sizes(cli, tmp_path):
    path = tmp_path / "batch.jsonl"
    cycles = [[nx.empty_graph(n), nx.cycle_graph(n)] for n in (7, 6, 4, 4)]
    rows = [verify.Network.from_graphs(layers).to_json() for layers in cycles]
    rows.insert(0, {"n": 40, "layers": [[[0, 39]], []]})
    path.write_text("\n".join(map(json.dumps, rows)))
    assert cli("hunt", "pnn <= ndim <= capacity", path, "--json").json["instances"] == 5
    assert "line 4" in cli("hunt", "ndim == sigma", path).out
    large = cli("hunt", "ndim > sigma", path, "--json").json
    assert (large["position"], large["values"]) == (0, {"ndim": 40, "sigma": 40})


@pytest.mark.parametrize(
    ("text", "truth"),
    [("n / 2 == 3.5", True), ("n // 2 == 3 and n % 2 == 1", True), ("0.1 * 3 == 0.3", True),
     ("2**70 * n > 2**70 * 6", True), ("1 < n < 7", False), ("not n != 7", True),
     ("implies(n < 0, 1 / 0 > 0)", True), ("ceil(n / 2) + floor(-n / 2) == abs(0)", True),
     ("max(n, 9, 2) - min(n, 8) == (2 if n > 1 else 5)", True), ("(n > 1) == (n > 9)", False),
     ("n ** -1 == 1 / 7 or False", True)],
)  # fmt: skip
def test_expressions_are_exact(text, truth):
    assert Expression(text)({"n": 7}) is truth


@pytest.mark.parametrize(
    ("text", "cause"),
    [("dim > 1", "the names are n, k"), ("ndim = 3", "=="), ("ndim", "is a number"), ("", "in"),
     ("n^2 > 1", "**"), ("__import__('os').system('true') == 0", "not arithmetic"),
     ("n.real > 0", "not arithmetic"), ("open(n) > 0", "the functions are"), ("'a' < 'b'", "not a"),
     ("9**9**9 > 0", "bits"), ("n / (n - n) > 0", "division by zero at n = 1"),
     ("1e999999999 > 0", "too large"), ("-" * 500 + "n > 0", "nested"), ("n" * 3000, "limited"),
     ("(" * 400 + "n" + ")" * 400, "nested"), ("n > 0 # and k > 5", "#"),
     ("n ** 0.5 > 0", "whole")],
)  # fmt: skip
def test_bad_expressions_get_one_line(cli, text, cause):
    status, out, err = cli("hunt", "--n", 2, "--k", 2, "--", text)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


@given(networks(max_n=7, max_k=4) | networks(min_n=17, max_n=18, max_k=2))
@settings(max_examples=80)
def test_invariants_equal_their_definitions(network):
    layers = [set(layer) for layer in network.layers]
    graphs = list(network.to_graphs())
    degrees = [degree for graph in network.to_graphs() for _, degree in graph.degree]
    differences = [
        len(set(a) ^ set(b))
        for v in network.unknown
        for a, b in combinations(network.neighbourhoods[v], 2)
    ]
    expected = {
        "n": network.n,
        "k": network.k,
        "sigma": network.sigma,
        "and_vertices": sum(network.masters[v] == "and" for v in network.unknown),
        "pnn": len(largest_pnn_set(network)),
        "edges": network.edge_count,
        "min_edges": min(map(len, layers)),
        "max_edges": max(map(len, layers)),
        "union_edges": len(set.union(*layers)),
        "common_edges": len(set.intersection(*layers)),
        "min_degree": min(degrees),
        "max_degree": max(degrees),
        "min_difference": min(differences, default=0),
        "max_difference": max(differences, default=0),
        "components": sum(map(nx.number_connected_components, graphs)),
        "union_components": nx.number_connected_components(nx.compose_all(graphs)),
        "triangles": sum(sum(nx.triangles(graph).values()) for graph in graphs) // 3,
        "connected": all(map(nx.is_connected, graphs)),
        "nested": all(a <= b or b <= a for a, b in combinations(layers, 2)),
    }
    measured = Measurements(Batch.of([network]), solve=None)
    assert {x: measured[x][0] for x in INVARIANTS if x not in ("ndim", "capacity")} == expected


@pytest.mark.parametrize(
    "settings",
    [
        {"instances": [{"n": 2, "layers": [[]]}], "unknown": [0]},
        {"instances": [{"n": 2, "layers": [[]]}], "sigma": 1},
        {"n": 2, "k": 1, "time_limit": 1},
    ],
)
def test_a_setting_that_would_be_ignored_is_refused(settings):
    with pytest.raises(verify.InputError, match="instances"):
        verify.hunt("sigma == 1", **settings)


def test_a_failure_at_a_larger_size_does_not_hide_a_counterexample():
    failed = threading.Event()

    def conjecture(layers):
        if len(layers[0]) == 2:
            failed.set()
            raise ZeroDivisionError
        failed.wait(60)
        time.sleep(0.3)  # lets the failure arrive first
        return False

    assert verify.hunt(conjecture, n=2, k=1, workers=2).counterexample.n == 1


def test_a_predicate_on_an_open_dimension_refutes_nothing():
    layers = nx.empty_graph(12), nx.cycle_graph(12), nx.complete_graph(12)
    instance = verify.Network.from_graphs(layers)
    found = verify.hunt(lambda g: verify.ndim(g, time_limit=0).ndim == 24, instances=[instance])
    assert found.verdict == "undecided"


def test_the_time_limit_covers_capacities():
    dense = verify.Network.from_graphs([nx.gnp_random_graph(12, 0.5, seed=i) for i in range(100)])
    assert verify.hunt("pnn <= capacity", instances=[dense], time_limit=0).verdict == "undecided"


def test_a_function_named_as_an_invariant_is_not_certified_as_that():
    def connected(_layers):
        return True

    def nested(layers):
        return layers[0].number_of_edges() == 0

    for statement, premise in ("connected or ndim < 2", connected), (nested, "nested"):
        evidence = verify.certificate(verify.hunt(statement, 3, 2, where=premise))
        assert evidence["kind"] == "dimension"
        assert verify.recheck(evidence)
