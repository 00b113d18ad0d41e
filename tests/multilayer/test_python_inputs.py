"""The Python values that stand for a network."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.sparse import coo_array, csr_matrix

import verify
from verify import InputError, Network
from verify.dimension.canonical import depth_first_set
from verify.dimension.constructions import pnn_witness
from verify.multilayer.inputs import as_network

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
EDGES = {"work": [("a", "b"), ("b", "c")], "home": [("a", "b"), ("a", "c")]}
ROWS = [(u, v, layer) for layer, edges in EDGES.items() for u, v in edges]
OFFICE = Network.from_json(
    {"n": 3, "layers": list(EDGES.values()), "names": ["a", "b", "c"], "layer_names": list(EDGES)}
)
GRAPHS = {layer: nx.Graph(edges) for layer, edges in EDGES.items()}
ARRAYS = [nx.to_numpy_array(graph) for graph in GRAPHS.values()]


def multigraph(key):
    return nx.MultiGraph([(u, v, {key: layer}) for u, v, layer in ROWS])


@pytest.mark.parametrize(
    ("source", "keywords"),
    [
        (multigraph("layer"), {}),
        ([multigraph("Relation")], {}),
        (multigraph("year"), {"columns": ["source", "target", "year"]}),
        (EDGES, {}),
        (GRAPHS, {}),
        ({layer: nx.to_pandas_edgelist(graph) for layer, graph in GRAPHS.items()}, {}),
        ({layer: nx.to_pandas_adjacency(g)[["c", "a", "b"]] for layer, g in GRAPHS.items()}, {}),
        (pd.DataFrame(ROWS, columns=["source", "target", "layer"]), {}),
        (pd.DataFrame(ROWS), {"columns": [0, 1, 2]}),
        (GRAPHS | {"club": nx.DiGraph([("c", "a")])}, {"layers": ["work", "home"]}),
        (OFFICE.to_graphs(), {}),
    ],
)
def test_spellings_of_one_network(source, keywords):
    assert OFFICE.layers == (((0, 1), (1, 2)), ((0, 1), (0, 2)))
    assert as_network(source, **keywords) == OFFICE


@pytest.mark.parametrize(
    "source", [ARRAYS, np.array(ARRAYS, bool), [csr_matrix(ARRAYS[0]), coo_array(ARRAYS[1])]]
)
def test_matrices(source):
    assert as_network(source) == Network(3, OFFICE.layers, (0, 1, 2), ("or",) * 3)


def test_direction_and_zero_weights():
    arcs = nx.DiGraph([(1, 0, {"weight": 2}), (1, 2, {"weight": 0})])
    for source in (arcs, nx.to_numpy_array(arcs, [0, 1, 2])):
        network = as_network(source)
        assert (network.n, network.directed, network.layers) == (3, True, (((1, 0),),))
        assert as_network(source, undirected=True).layers == (((0, 1),),)
    assert as_network({"x": [(1, 0)]}, directed=True).layers == (((1, 0),),)
    assert as_network([arcs, nx.path_graph(2)]).layers[1] == ((0, 1), (1, 0))


def test_nodes_keep_their_order_unless_they_count_from_zero():
    assert as_network(nx.path_graph([3, 1, 2])).names == ("3", "1", "2")
    assert as_network(nx.path_graph([2, 0, 1])).layers == (((0, 1), (0, 2)),)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (multigraph("year"), "'year' could hold the layers"),
        (nx.MultiGraph([(u, v, layer, {}) for u, v, layer in ROWS]), "'key' could hold"),
        (nx.Graph([(0, 1, {"layer": "x"}), (1, 2)]), "'1', '2' needs one value of 'layer'"),
        ([multigraph("layer"), GRAPHS["work"]], "layer 1: this holds several layers"),
        (pd.DataFrame({"u": ["a", None], "v": ["b", "c"]}), "row 2: a vertex is missing"),
        (pd.DataFrame(ROWS), "--columns"),
        (np.array([[0, 1], [1, 2], [2, 3]]), "square"),
        (np.array([[0, 1], [1, 2]]), "a matrix or two edges"),
        (np.array([[0, np.nan], [1, 0]]), "missing value"),
        ([np.zeros((3, 3)), np.zeros((4, 4))], "4 rows, but there are 3"),
        ([GRAPHS["work"], ARRAYS[0]], "this matrix does not"),
        ([(0, 1), (1, 2)], "0 is no edge"),
        ({"n": 3}, '"layers" is missing'),
        (7, "give a Network"),
    ],
)
def test_doubtful_values_are_refused(source, cause):
    with pytest.raises(InputError, match=cause):
        as_network(source)


def test_the_model_is_chosen_by_keywords_that_take_names():
    keywords = {"master": {"b": "and"}, "known_layers": ["home=1"], "thresholds": "1..deg+1"}
    network = as_network(GRAPHS, unknown=iter("ab"), **keywords)
    assert (network.unknown, network.masters) == ((0, 1), ("or", "and", "or"))
    assert network.ranges[1] == ((1, 3), (1, 1))
    each = verify.ndim_each([GRAPHS, EDGES], layers="work")
    assert [result.network.k for result in each] == [1, 1]


def test_names_work_in_place_of_numbers():
    path = GRAPHS["work"]
    assert depth_first_set(path, "cba") == depth_first_set(path, [2, 1, 0])
    assert pnn_witness(OFFICE, [("c", 1)]) == pnn_witness(OFFICE, [(2, 1)])
    with pytest.raises(InputError, match="no vertex named 'z'"):
        OFFICE.vertex("z")


def test_networks_solved_together_ignore_no_keyword():
    with pytest.raises(TypeError, match="unkown"):
        list(verify.ndim_each([GRAPHS, GRAPHS], unkown=["a"]))
    with pytest.raises(verify.InputError, match="a rule applies only"):
        list(verify.ndim_each([GRAPHS, GRAPHS], rule="face"))
