import random
from dataclasses import replace
from itertools import combinations, combinations_with_replacement, permutations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import is_valid_witness, networks, reference

import verify
from verify.census.classes import batches
from verify.census.family import Family
from verify.census.sampling import random_batch
from verify.dimension.batch import Batch
from verify.dimension.capacity import capacity_sum
from verify.dimension.faces import solver, table
from verify.dimension.faces.branching import Answers
from verify.dimension.faces.solver import FaceSolver
from verify.dimension.faces.validation import ALL_VALID, first_invalid_row
from verify.dimension.search import search
from verify.multilayer.inputs import as_network
from verify.multilayer.network import Network
from verify.runtime.budget import Budget
from verify.trusted.definition import Oracle

SHAPES = {
    "empty": nx.empty_graph,
    "path": nx.path_graph,
    "cycle": nx.cycle_graph,
    "star": lambda n: nx.star_graph(n - 1),
    "complete": nx.complete_graph,
}


def assert_equals_oracle(network, claimed, witness):
    oracle = Oracle(network.to_json())
    assert len(oracle.largest_shattered_set()) == claimed, network.to_json()
    assert oracle.is_shattered(member.configuration(network.n) for member in witness)


def solved_batches(n, k, *roles):
    engine = FaceSolver(n, k, brute_force=True)
    return (engine.solve(batch) for batch in batches(n, k, *roles))


def census_rows(n, k, master):
    return [
        (solved, row)
        for sigma in range(n + 1)
        for solved in solved_batches(n, k, sigma, master)
        for row in range(len(solved))
    ]


def test_the_reference_answers():
    rows = reference("ndim")
    assert [verify.ndim(row).ndim for row in rows] == [row["ndim"] for row in rows]


@pytest.mark.parametrize("k", [1, 2, 3])
@pytest.mark.parametrize("n", [1, 2, 3])
def test_every_labelled_instance_to_three_vertices_equals_the_oracle(n, k):
    """The oracle solves one instance of each class, and the search every renaming of it."""
    total = 0
    for solved, row in census_rows(n, k, "mixed"):
        network = solved.network(row)
        assert_equals_oracle(network, solved.ndim[row], solved.witness(row))
        copies = {
            Network(
                n,
                tuple(tuple(sorted(tuple(sorted((p[u], p[v]))) for u, v in x)) for x in layers),
                tuple(sorted(p[v] for v in network.unknown)),
                tuple(network.masters[p.index(v)] for v in range(n)),
            )
            for p in permutations(range(n))
            for layers in permutations(network.layers)
        }
        again = FaceSolver(n, k).solve(Batch.of(list(copies)))
        assert set(again.ndim) == {solved.ndim[row]}
        total += len(copies)
    assert total == 2 ** (k * n * (n - 1) // 2) * 3**n


@pytest.mark.parametrize("count", [100, pytest.param(None, marks=pytest.mark.slow)])
def test_classes_on_four_vertices_equal_the_oracle(count):
    rows = census_rows(4, 2, "or")
    for solved, row in rows if count is None else random.Random(4).sample(rows, count):
        assert_equals_oracle(solved.network(row), solved.ndim[row], solved.witness(row))


@given(networks(max_n=3, max_k=2), st.data())
@settings(max_examples=40)
def test_known_thresholds_play_no_part(network, data):
    known = [[data.draw(st.integers(0, len(x) + 1)) for x in row] for row in network.neighbourhoods]
    assert len(Oracle(network.to_json(), known).largest_shattered_set()) == search(network).ndim


@pytest.mark.parametrize("settings_", [(6, 2), (5, 3), (6, 2, 2, "mixed")])
def test_reusing_the_last_solution_changes_no_answer(settings_):
    solved = next(solved_batches(*settings_))
    order = np.random.default_rng(0).permutation(len(solved))
    shuffled = FaceSolver(solved.n, solved.k).solve(solved.select(order))
    assert np.array_equal(shuffled.ndim, solved.ndim[order])
    assert np.array_equal(shuffled.capacity, solved.capacity[order])


@pytest.mark.parametrize(
    ("n", "layers"),
    [
        (4, ["01 02", "01 03", "01 03 12", "02 12 13 23"]),
        (5, ["01 03 12", "01 04 13 24", "12 13"]),
        (5, ["01 04 12 13 23", "12 24", "23 24"]),
    ],
)
def test_an_option_that_covers_more_is_kept_for_its_private_parts(n, layers):
    """Among the smallest networks that lose a member if dominance compares only the covers."""
    edges = [[(int(u), int(v)) for u, v in layer.split()] for layer in layers]
    renamed = [
        Network.from_json({"n": n, "layers": [[(p[u], p[v]) for u, v in x] for x in edges]})
        for p in permutations(range(n))
    ]
    solved = FaceSolver(n, len(layers)).solve(Batch.of(renamed))
    assert set(solved.ndim) == {verify.ndim(renamed[0], engine="sat").ndim}


def test_restarting_the_table_changes_no_answer(monkeypatch):
    batch = random_batch(Family.of(7, 3, 4, "mixed"), 300, (1, 1))
    expected = FaceSolver(7, 3).solve(batch)
    monkeypatch.setattr(table, "_RESTART_ROWS", 2_000)
    solved = FaceSolver(7, 3, brute_force=True).solve(batch)
    assert np.array_equal(solved.ndim, expected.ndim)
    assert np.array_equal(solved.capacity, expected.capacity)


@given(networks(min_n=4, max_n=8, max_k=5))
@settings(max_examples=60)
def test_three_computations_of_the_capacity_agree(network):
    network = replace(network, unknown=network.unknown[:1])
    brute = FaceSolver(network.n, network.k, brute_force=True).solve(Batch.of([network]))
    assert brute.capacity[0] == brute.ndim[0] == capacity_sum(network)


@pytest.mark.parametrize("size", [(4, 2, 3, "mixed"), (7, 2), (7, 3, 5, "mixed"), (12, 3)])
def test_the_validator_equals_the_rechecker_on_spoiled_sets(size):
    generator, verdicts = random.Random(1), []
    solved = FaceSolver(*size[:2]).solve(random_batch(Family.of(*size), 30, (2, 2)))
    for row in range(len(solved)):
        assert is_valid_witness(solved.network(row), solved.witness(row))
        solved.members[row, generator.randrange(solved.ndim[row])] ^= 1 << row % solved.n
        one = solved.select([row])
        problem = one.closed, one.unknown, one.conjunctive
        valid = first_invalid_row(problem, Answers(one.ndim, one.shares, one.members)) == ALL_VALID
        assert valid == is_valid_witness(solved.network(row), solved.witness(row))
        verdicts.append(valid)
    assert not all(verdicts)


def test_pairs_of_named_layers():
    found = {
        (a, b): verify.ndim([SHAPES[a](10), SHAPES[b](10)], time_limit=300).ndim
        for a, b in combinations_with_replacement(SHAPES, 2)
    }
    assert None not in found.values()
    assert (found["empty", "complete"], found["empty", "cycle"]) == (18, 15)


def blown_up(generator, n, k):
    """A few kinds of vertex, joined by kind, so that most vertices have twins."""
    kinds = [generator.randrange(3) for _ in range(n)]
    layers = []
    for _ in range(k):
        joined = [{a, b} for a in range(3) for b in range(a + 1) if generator.random() < 0.5]
        layers.append([e for e in combinations(range(n), 2) if {kinds[v] for v in e} in joined])
    masters = generator.choices(["or", "and"], [4, 1], k=n)
    return as_network(
        {"n": n, "layers": layers}, unknown=generator.sample(range(n), 6), master=masters
    )


@pytest.mark.parametrize("k", [2, 3])
def test_skipping_what_failed_for_a_twin_changes_no_answer(k, monkeypatch):
    generator = random.Random(k)
    batch = Batch.of([blown_up(generator, 8, k) for _ in range(300)])
    with_twins = FaceSolver(8, k).solve(batch)
    assert (with_twins.ndim < with_twins.capacity).sum() > 20

    def loners(closed, _unknown, _conjunctive, spacing):
        return np.tile(1 << np.arange(8) * spacing, (len(closed), 1))

    monkeypatch.setattr(solver, "twin_classes", loners)
    assert np.array_equal(FaceSolver(8, k).solve(batch).ndim, with_twins.ndim)


def test_twins_bring_twelve_vertices_within_reach():
    assert search(as_network([nx.star_graph(11), nx.complete_graph(12)])).ndim == 22


def test_a_stopped_search_gives_a_bound_and_no_answer():
    network = as_network([nx.empty_graph(12), nx.cycle_graph(12), nx.complete_graph(12)])
    result = search(network, Budget(0.05))
    assert result.ndim is None
    assert 24 <= result.upper <= 36
    assert search(as_network([nx.empty_graph(12)] * 2)).ndim == 12


def test_too_many_layers_fall_back_to_an_interval(monkeypatch):
    monkeypatch.setattr(table, "_MAX_VERTEX_BYTES", 1)
    pairs, generator = list(combinations(range(9), 2)), random.Random(0)
    layers = [generator.sample(pairs, 18) for _ in range(6)]
    result = verify.ndim({"n": 9, "layers": layers}, time_limit=1)
    assert 9 <= result.lower <= result.upper <= 54


def test_networks_solved_together_get_their_own_answers():
    rows = [*reference("ndim"), {"n": 14, "layers": [[]], "ndim": 14}]
    results = list(verify.ndim_each(rows))
    assert [result.ndim for result in results] == [row["ndim"] for row in rows]
    assert all(is_valid_witness(result.network, result.witness) for result in results)


@pytest.mark.parametrize("options", [{"rule": "face"}, {"time_limit": "3"}, {"engine": "guess"}])
def test_bad_arguments_are_refused(options):
    with pytest.raises(verify.InputError):
        verify.ndim({"n": 1, "layers": [[]]}, **options)
