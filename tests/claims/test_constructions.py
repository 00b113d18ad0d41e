from dataclasses import replace
from itertools import permutations, product

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import networks

from verify.dimension.canonical import (
    depth_first_set,
    discovery_orders,
    is_canonical,
    landmark_map,
    landmarks,
)
from verify.dimension.constructions import landmark_witness, layer_witness, pnn_witness
from verify.dimension.pnn import largest_pnn_set
from verify.errors import InputError
from verify.multilayer.dynamics import successor

PATH = nx.path_graph(3)


def test_the_path():
    assert depth_first_set(PATH) == {0: 0b001, 1: 0b011, 2: 0b111}
    assert landmarks(PATH, [0b001, 0b010, 0b111]) == {0b001: [2], 0b010: [2], 0b111: [0, 1, 2]}
    assert not is_canonical(PATH, [0b001, 0b010, 0b111])


def test_a_long_path_needs_no_recursion():
    assert len(depth_first_set(nx.path_graph(3000))) == 3000


@given(networks(max_n=5, max_k=1), st.sets(st.integers(0, 31), max_size=5))
def test_the_matching_equals_brute_force(network, drawn):
    found = landmarks(network, {c % (1 << network.n) for c in drawn})
    maps = [
        dict(zip(found, c, strict=True)) for c in product(*found.values()) if len({*c}) == len(c)
    ]
    chosen = landmark_map(network, found)
    assert chosen in maps if maps else chosen is None


@given(networks(max_n=5, max_k=1))
def test_discovery_orders_are_exactly_the_orders_that_a_search_takes(network):
    taken = {tuple(depth_first_set(network, p)) for p in permutations(network.unknown)}
    assert sorted(discovery_orders(network)) == sorted(taken)


@given(networks(max_n=4, max_k=2), st.data())
def test_replaying_vertex_by_vertex_equals_replaying_every_hypothesis(network, data):
    row = st.tuples(*[st.integers(0, 2)] * network.k)
    table = st.tuples(*[row] * network.n)
    witness = pnn_witness(network, largest_pnn_set(network), data.draw(table))
    for variant in (witness, replace(witness, base=data.draw(table))):
        assert variant.shatters() == all(
            successor(network, variant.hypothesis(sides), switch.configuration)
            == switch.successors[side]
            for sides in product((0, 1), repeat=len(variant.switches))
            for switch, side in zip(variant.switches, sides, strict=True)
        )


@pytest.mark.parametrize(
    "call",
    [
        lambda: landmarks([PATH, PATH], [1]),
        lambda: landmarks(PATH, [8]),
        lambda: landmarks(PATH, [-1]),
        lambda: depth_first_set(PATH, [0, 1]),
        lambda: landmark_witness(PATH, [1, 2, 7]),
        lambda: layer_witness([PATH, PATH], 2, [1]),
        lambda: pnn_witness(PATH, [(3, 0)]),
        lambda: pnn_witness(PATH, [(0, 0)], [[1]]),
    ],
)
def test_misuse_is_an_input_error(call):
    with pytest.raises(InputError):
        call()
