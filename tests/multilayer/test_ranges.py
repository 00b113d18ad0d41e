"""How direction, threshold ranges and known layers are given."""

import json
import random
from itertools import product

import pytest
from support import wider_network

import verify
from verify import InputError, Network
from verify.multilayer.inputs import as_network

PATH = {"n": 3, "layers": [[[0, 1], [1, 2]], []], "layer_names": ["work", "a=b"]}


def test_every_view_of_a_network_agrees():
    generator = random.Random(0)
    for _ in range(40):
        network = wider_network(generator, 4, 2, ("or", "and", "majority"))
        assert Network.from_json(network.to_json()) == as_network(network.to_graphs()) == network
        for v, i in product(range(4), range(2)):
            row = network.incidence[[v * 2 + i]].indices
            assert tuple(sorted(row)) == network.neighbourhoods[v][i]
            assert tuple(network.threshold_ranges[v, i]) == network.allowed(v)[i]


def test_an_arc_counts_towards_its_head():
    network = Network.from_json({"n": 2, "layers": [[[1, 0]]], "directed": True})
    assert network.neighbourhoods == (((0, 1),), ((1,),))


@pytest.mark.parametrize(
    ("options", "middle"),
    [
        ({"thresholds": "1..deg+1"}, ((1, 3), (1, 1))),
        ({"thresholds": " DEG - 1 .. 99"}, ((1, 4), (0, 2))),
        ({"known_layers": "work"}, ((4, 4), (0, 2))),
        ({"known_layers": "a=b", "master": "and"}, ((0, 4), (0, 0))),
        ({"known_layers": ["work=deg", 2], "thresholds": "1..deg+1"}, ((2, 2), (1, 1))),
    ],
)
def test_the_ranges_that_options_give(options, middle):
    assert as_network(PATH, **options).allowed(1) == middle


def test_ranges_that_allow_everything_are_the_papers_model():
    assert as_network(PATH, thresholds="0..99").is_papers_model


@pytest.mark.parametrize("master", ["or", "and"])
def test_an_idle_layer_might_as_well_be_absent(master):
    generator = random.Random(master)
    for _ in range(20):
        network = wider_network(generator, 4, 3).with_thresholds("0..deg+2").with_master(master)
        assert (
            verify.ndim(network, known_layers="1").ndim == verify.ndim(network, layers=[2, 3]).ndim
        )


def test_a_known_layer_takes_the_files_thresholds_or_says_that_it_is_idle(cli, tmp_path):
    path = tmp_path / "system.json"
    path.write_text(json.dumps(PATH | {"thresholds": [[1, 2], [2, 2], [0, 1]]}))
    network = verify.read_network(path, known_layers="work")
    assert [network.allowed(v)[0] for v in range(3)] == [(1, 1), (2, 2), (0, 0)]
    assert cli("learn", path, "--known-layers", "work", "--json").json["loss"] == 0
    path.write_text(json.dumps(PATH))
    assert "decides least often" in cli("ndim", path, "--known-layers", "work").err


@pytest.mark.parametrize(
    ("members", "options", "cause"),
    [
        ({"directed": "yes"}, {}, "true or false"),
        ({"ranges": [[[0, 1]]] * 3}, {}, "each of 3 vertices on 2 layers"),
        ({"ranges": [[[2, 1], [0, 1]]] * 3}, {}, "vertex 0, layer 1: a range is"),
        ({"range": []}, {}, 'must be called "ranges"'),
        ({}, {"thresholds": "1..deg"}, "vertex 0: the range 1..deg holds no threshold"),
        ({}, {"thresholds": "1..2..3"}, "LOW..HIGH"),
        ({}, {"known_layers": "work=1..2"}, "one threshold"),
        ({}, {"known_layers": "play"}, "no layer 'play'"),
        ({"directed": True, "ranges": [[[1, 1], [1, 1]]] * 3}, {"undirected": True}, "merged"),
    ],
)
def test_refusals(members, options, cause):
    with pytest.raises(InputError, match=cause):
        as_network(PATH | members, **options)


def test_a_layer_is_known_with_one_threshold_only():
    assert as_network(PATH, known_layers=["work=1", "1=1"]).allowed(0)[0] == (1, 1)
    with pytest.raises(InputError, match="'work' is given two different"):
        as_network(PATH, known_layers=["work=1", "1=2"])
    with pytest.raises(InputError, match="'2' is given two different"):
        verify.run_census(2, 2, known_layers=["2", "2=1"])


@pytest.mark.parametrize("truth", [[[0, 2]] * 3, ((0, 2),) * 3, dict.fromkeys("012", (0, 2))])
@pytest.mark.parametrize("layers", [[2, 1], [2]])
def test_stored_thresholds_follow_their_layers(tmp_path, truth, layers):
    instance = PATH | {"layer_names": ["x", "y"], "thresholds": truth}
    (file := tmp_path / "system.json").write_text(json.dumps(instance))
    network = as_network(instance, layers=layers, known_layers="y")
    assert network == verify.read_network(file, layers=layers, known_layers="y")
    assert [network.allowed(v)[0] for v in range(3)] == [(2, 2)] * 3
