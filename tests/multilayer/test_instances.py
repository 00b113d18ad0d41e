"""JSON instances, Python values and the bulk paths of the edge-list reader."""

import json
from contextlib import suppress

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from verify import InputError, Network, pac_sample_size, read_network, read_networks
from verify.multilayer.choices import Choices
from verify.multilayer.formats import builder
from verify.multilayer.formats.reader import load_one
from verify.multilayer.inputs import as_network

PATH = {"n": 3, "layers": [[[0, 1], [1, 2]]]}


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"unknowns": [0]}, 'must be called "unknown"'),
        ({"Masters": "and"}, 'must be called "master"'),
        ({"N": 4}, "twice"),
        ({"sigma": 1}, "makes it 3"),
        ({"k": 2}, "makes it 1"),
        ({"names": ["a", "b", "c"], "unknown": ["d"]}, "no vertex named 'd'"),
    ],
)
def test_a_member_that_would_be_ignored_is_refused(members, cause):
    with pytest.raises(InputError, match=cause):
        Network.from_json(PATH | members)


def test_names_nulls_and_arrays_in_an_instance():
    members = {"names": ["a", "b", "c"], "unknown": ["c", 0], "master": None}
    network = Network.from_json({"n": 3, "layers": np.array(PATH["layers"]), **members})
    assert (network.unknown, network.masters, network.edge_count) == ((0, 2), ("or",) * 3, 2)


@pytest.mark.parametrize("name", ["batch.json", "batch.txt"])
def test_a_json_list_is_a_batch(tmp_path, name):
    (tmp_path / name).write_text(json.dumps([PATH, PATH | {"n": 4}]))
    assert [network.n for network in read_networks(tmp_path / name)] == [3, 4]


def test_one_unknown_name_is_not_read_letter_by_letter():
    path = nx.path_graph(13)
    assert {as_network([path], unknown=name).unknown for name in ("12", 12)} == {(12,)}


@pytest.mark.parametrize(
    ("source", "cause"),
    [("a.csv", "read_network"), ([nx.Graph([(0, "0")])], "0 and '0'"), ([], "no layer")],
)
def test_a_mistaken_source_is_explained(source, cause):
    with pytest.raises(InputError, match=cause):
        as_network(source)


def test_an_empty_layer_file_is_pointed_out(tmp_path):
    (tmp_path / "a.txt").write_text("1 2\n")
    (tmp_path / "b.txt").touch()
    with pytest.warns(UserWarning, match="b.txt as a layer without edges"):
        assert read_network(tmp_path).k == 2


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 3) | st.floats() | st.sampled_from(["", "or", "0"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("n"), inner),
)
KEYS = st.sampled_from(["n", "k", "layers", "unknown", "master", "names", "layer_names"])


@given(st.dictionaries(KEYS, VALUES, max_size=2))
def test_any_json_gives_a_sound_network_or_an_input_error(members):
    network = Network.from_json(PATH)
    with suppress(InputError):
        network = Network.from_json(PATH | members)
    assert Network.from_json(network.to_json()) == network


@given(st.lists(st.tuples(*[st.integers(0, 11)] * 2, st.sampled_from("ba")), min_size=1))
def test_large_and_small_files_are_simplified_alike(tmp_path, monkeypatch, edges):
    path = tmp_path / "edges.csv"
    path.write_text("source,target,layer\n" + "".join(f"{u},{v},{i}\n" for u, v, i in edges))
    loaded = []
    for limit in (0, 10**9):
        monkeypatch.setattr(builder, "_EDGES_WORTH_NUMPY", limit)
        loaded.append([load_one(path, None, Choices(directed=each)) for each in (False, True)])
    assert loaded[0] == loaded[1]


@pytest.mark.parametrize("counts", [(-1, -2), (2.5, 2)])
def test_a_sample_size_needs_whole_counts(counts):
    with pytest.raises(InputError, match="whole number"):
        pac_sample_size(*counts, 0.1, 0.1)
