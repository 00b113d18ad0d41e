import json
import os
import signal
import subprocess
import sys
from fractions import Fraction
from random import Random

import networkx as nx
import pytest

import verify
from verify.census.classes import graph_classes
from verify.hunting import judge, search
from verify.hunting.climbing import Climber, Turn
from verify.hunting.designs import Space, union
from verify.hunting.gauges import Guide
from verify.hunting.moves import neighbour
from verify.hunting.questions import Conjecture, Objective
from verify.hunting.shapes import random_start
from verify.multilayer.network import Network
from verify.runtime.budget import Budget

MODELS = [
    {},
    {"sigma": 3, "master": "mixed"},
    {"directed": True, "thresholds": "1..deg+1"},
    {"known_layers": "2=1", "master": "and"},
    {"master": "majority"},
]


@pytest.fixture(autouse=True)
def _patient(monkeypatch):
    monkeypatch.setattr(judge, "_LEAST_PATIENCE", 600)
    monkeypatch.setattr(judge, "_CONFIRMING_SECONDS", 600)


def turn(goal, space, method, work=1.0, seed=0):
    return Climber(space, goal, seed)(Turn(0, method, space.largest.n, work, {}, Budget()))


@pytest.mark.parametrize("model", MODELS)
def test_starts_and_moves_stay_in_the_space(model):
    space, random = Space.of(7, 2, **model), Random(0)
    for _ in range(40):
        design = neighbour(space, random_start(space, 7, random), random)
        network = space.network(design)
        assert Network.from_json(network.to_json()) == network
        assert (network.sigma, space.design(network)) == (model.get("sigma", 7), design)
        merged = nx.compose_all(network.to_graphs()).to_undirected()
        assert len(design.components()) == nx.number_connected_components(merged)
        assert union(design.components()).size == design.size


@pytest.mark.parametrize(
    ("text", "wanted", "far", "near", "met"),
    [
        ("ndim < 3*n", False, 1, 5, 6),
        ("not ndim >= 6 and n > 0", False, 1, 5, 6),
        ("implies(n > 1, 0 < ndim < sqrt(30))", False, 3, 5, 6),
        ("ndim == 0 or 12 / ndim == 2", True, 2, 5, 6),
    ],
)
def test_the_guide_falls_to_zero(text, wanted, far, near, met):
    distances = [Guide(text).distance({"n": 2, "ndim": x}, wanted) for x in (far, near, met)]
    assert distances[0] > distances[1] > distances[2] == 0


def test_unions_find_three_triangles():
    found = turn(Conjecture("capacity - ndim <= 5").goal(), Space.of(9, 2), "unions").find
    assert found.values == {"capacity": 18, "ndim": 12}


def test_a_climb_is_seeded_and_shrinks_what_it_finds():
    space = Space.of(7, 2)
    goal = Conjecture("ndim < 2*n or triangles != 2", "connected").goal()
    found = turn(goal, space, "fresh").find
    assert found == turn(goal, space, "fresh").find
    assert found.rating == (0, 0)
    smaller = [space.flipped(found.design, [arc]) for arc in space.arcs(found.design)]
    assert (0, 0) not in judge.Judge(space, goal).rate(smaller)


def test_a_sum_over_components_is_never_reported(monkeypatch):
    monkeypatch.setattr(judge.Judge, "_summed", lambda _self, _name, designs: [99] * len(designs))
    assert turn(Conjecture("ndim <= 2*n").goal(), Space.of(7, 2), "fresh", 0.1).find is None


def test_an_open_interval_is_no_value(monkeypatch):
    monkeypatch.setattr("verify.hunting.listed.dimension_bounds", lambda *_: (1, 2))
    for goal in Conjecture("ndim > 50").goal(), Objective("ndim", None, "maximise").goal():
        assert turn(goal, Space.of(14, 2), "fresh", 0.1).find is None


def test_the_command_searches_and_certifies(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(search, "_CENSUS_SHARE", 1e-6)
    monkeypatch.setattr(search, "_TURNS_FOR_SMALLER", 1)
    evidence, page = tmp_path / "c.json", tmp_path / "page.md"
    options = "--search", 600, "--workers", 1, "--certificate", evidence, "--page", page, "--json"
    result = cli("hunt", "capacity - ndim <= 3", "--n", 7, "--k", 2, *options)
    assert (result.status, result.json["certified"]) == (1, True)
    assert result.json["search"]["enumerated"] < result.json["counterexample"]["n"]
    assert verify.recheck(evidence)
    assert "may not be a smallest" in page.read_text("utf-8")


def test_a_function_named_as_an_invariant_is_not_certified_as_one():
    def connected(layers):
        return len(layers[0]) > 1

    found = verify.hunt("edges > 0", 3, 2, where=connected, search=600)
    assert verify.recheck(verify.certificate(found)).kind == "dimension"


def test_finding_nothing_is_not_holding(cli):
    for n in 2, 5:
        result = cli("hunt", "edges >= 0", "--n", n, "--k", 2, "--search", 0.01, "--workers", 1)
        assert (result.status, result.out.split(":")[0]) == (3, "undecided")


ANNOUNCING_A_FIND = """
from verify.cli.app import main
from verify.hunting import search

def take(self, outcome, take=search.Search._take):
    take(self, outcome)
    if outcome.find:
        search.Search._take = take
        print(flush=True)

search._CENSUS_SHARE, search.Search._take = 0, take
main()
"""


def test_ctrl_c_prints_the_best_so_far_and_ends_the_workers():
    command = [sys.executable, "-c", ANNOUNCING_A_FIND, "hunt", "--maximise", "edges", "--json"]
    command += ["--n", "6", "--k", "2", "--search", "600", "--workers", "1"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen(command, start_new_session=True, **pipes) as process:
        process.stdout.readline()
        os.killpg(process.pid, signal.SIGINT)  # as a terminal does
        out, err = process.communicate(timeout=600)  # a worker that lived on would hold the pipes
    stored = json.loads(out)
    assert (process.returncode, stored["search"]["interrupted"]) == (130, True)
    assert {best["exact"] for best in stored["best"]} == {False}
    assert all(line.startswith(b"compiling") for line in err.splitlines())


def test_exact_extremes_equal_those_of_every_class():
    def ratio(layers):
        return Fraction(verify.ndim(layers).ndim, 1 + sum(len(layer.edges) for layer in layers))

    for find, pick in (verify.maximise, max), (verify.minimise, min):
        by_text, by_function = (find(q, 3, 2).best for q in ("ndim / (1 + edges)", ratio))
        for n in 1, 2, 3:
            expected = pick(ratio(network.to_graphs()) for network, _ in graph_classes(n, 2))
            assert by_text[n].value == by_function[n].value == expected
            assert by_text[n].exact
            assert ratio(by_text[n].network.to_graphs()) == expected


def test_extremes_merge_from_shards(cli, tmp_path):
    command = "hunt", "--minimise", "ndim / sqrt(n)", "--where", "triangles > 0", "--n", 5, "--k", 2
    whole = cli(*command, "--json").json
    assert [best["n"] for best in whole["best"]] == [3, 4, 5]
    for part in "12":
        cli(*command, "--shard", f"{part}/2", "--save", tmp_path / part)
    assert cli("merge", tmp_path / "1", tmp_path / "2", "--json").json == whole


def test_searched_extremes_are_marked(cli, tmp_path):
    options = "--n", 8, "--k", 2, "--search", 1, "--workers", 1, "--save", tmp_path / "best.json"
    assert cli("hunt", "--maximise", "edges", *options).status == 0
    stored = json.loads((tmp_path / "best.json").read_text("utf-8"))
    for best in stored["best"]:
        assert best["exact"] == (best["n"] <= stored["search"]["enumerated"] < 8)
        assert best["value"] == Network.from_json(best["instance"]).edge_count


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "give one of"),
        (["n > 0", "--maximise", "n"], "give one of"),
        (["n > 0", "--seed", 1], "without --search"),
        (["n > 0", "--search", "inf"], "number of seconds"),
        (["n > 0", "--search", 1, "--shard", "1/2"], "with --search"),
        (["n > 0", "--search", 1, "--n", 61], "60 vertices"),
        (["--maximise", "n", "--n", 20], "--search SECONDS"),
        (["--maximise", "1/edges"], "division by zero"),
    ],
)
def test_bad_requests(cli, arguments, cause):
    result = cli("hunt", "--n", 3, "--k", 2, *arguments)
    assert result.status == 2
    assert cause in result.err
