"""The tree search and its rechecker, against the exact search and the literal definition."""

import random
import threading
from dataclasses import replace
from itertools import combinations, product

import networkx as nx
import numpy as np
import pytest
from support import is_valid_witness, wider_network

from verify import certificate, ndim, recheck
from verify.dimension.large import wholes
from verify.dimension.large.evidence import Cover, cover_by_capacities
from verify.dimension.large.groups import GroupProver
from verify.dimension.large.interval import interval
from verify.dimension.large.trees import complete, part
from verify.dimension.large.trees.complete import CompleteSearch
from verify.dimension.large.trees.part import Part, slots_in, suits_trees
from verify.dimension.large.trees.probes import Probes
from verify.dimension.large.windows import Window
from verify.dimension.search import search
from verify.errors import EngineFault, InputError, Undecided
from verify.multilayer.network import Network
from verify.runtime.budget import Budget
from verify.solvers.sat import solve
from verify.trusted import drat, options
from verify.trusted.cnf import Formula
from verify.trusted.cover import check_cover
from verify.trusted.definition import Oracle
from verify.trusted.drat import pack_proof, unpack_proof
from verify.trusted.group import overfull
from verify.trusted.instance import Invalid, parse_instance

UNTIL_EXACT = 600  # seconds; the bounds meet long before


def gnp(n, k, p, seed):
    chance = random.Random(seed)
    return Network.from_graphs(nx.gnp_random_graph(n, p, seed=chance) for _ in range(k))


def whole_part(cover):
    vertices = [v for v in cover.sides if cover.slots(v)]
    return Part(cover, vertices, Budget()) if vertices else None


def evidence_against(network, size, workers=None):
    cover = cover_by_capacities(network, Budget())
    refuting = CompleteSearch(whole_part(cover), size, workers)
    assert refuting.run(Budget()) is None
    cover.add(refuting.fact())
    return cover.evidence()[1]


def bound_of(network, evidence):
    return check_cover(parse_instance(network.to_json()), evidence)[0]


def small_networks(count, most_n, most_k):
    rng = random.Random(0)
    for trial in range(count):
        n, k = rng.randint(2, most_n), rng.randint(1, most_k)
        network = wider_network(rng, n, k) if trial % 3 else gnp(n, k, rng.random(), trial)
        if network.unknown:
            yield network


def test_trees_find_the_exact_dimension_and_a_proof_of_it():
    refuted = 0
    for trial, network in enumerate(small_networks(240, 7, 5)):
        # Half of them start from the slots alone, and so must find the capacities too.
        cover = cover_by_capacities(network, Budget()) if trial % 2 else Cover(network)
        if not (asked := whole_part(cover)) or not (exact := search(network).ndim):
            continue
        found = CompleteSearch(asked, exact, 1 + trial % 3).run(Budget())
        assert found is not None  # or else the probes would never end
        for choice in found, Probes(asked, trial).reach(exact, Budget(UNTIL_EXACT)):
            members = asked.witness(choice).members()
            assert len(members) == slots_in(choice) == exact
            assert is_valid_witness(network, members)
        if exact < cover.upper:
            refuted += 1
            refuting = CompleteSearch(asked, exact + 1, 1 + trial % 3)
            assert refuting.run(Budget()) is None
            cover.add(refuting.fact())
            assert bound_of(network, cover.evidence()[1]) == exact
    assert refuted > 60


def test_trees_agree_with_the_literal_definition():
    for network in small_networks(60, 3, 2):
        if asked := whole_part(Cover(network)):
            exact = len(Oracle(network.to_json()).largest_shattered_set())
            assert CompleteSearch(asked, exact + 1).run(Budget()) is None
            assert CompleteSearch(asked, exact).run(Budget()) is not None


def test_every_share_that_a_corner_allows_has_an_option_that_covers_no_more():
    """The face rule word for word, against the list that both search and rechecker rely on."""
    shares = 0
    for network in small_networks(100, 4, 3):
        cover, v = Cover(network), network.unknown[0]
        sides, slots = cover.sides_by_layer(v), [slot % network.k for slot in cover.slots(v)]
        if not slots:
            continue
        [listed] = options.options_of({v: sides}, {v: slots}, network.masters)
        scored = network.masters[v] == "or"
        scores = [
            {
                i: sum(bool(c >> listed.reach.index(u) & 1) == scored for u in side.closed)
                for i, side in sides.items()
            }
            for c in range(len(listed.kind))
        ]
        for size in range(1, len(slots) + 1):
            table = listed.table(size)
            spared = np.unpackbits(table.spared[listed.kind].view(np.uint8), -1, None, "little")
            private = np.unpackbits(table.private[listed.kind].view(np.uint8), -1, None, "little")
            corners = product(*(range(s.floor - 1, s.top + 1) for s in sides.values()))
            for values, used in product(corners, list(combinations(sorted(slots), size))):
                t = dict(zip(sides, values, strict=True))
                if any(t[i] < sides[i].floor for i in used):
                    continue
                faces = [
                    [i for i in used if own[i] == t[i] and all(own[j] <= t[j] for j in t)]
                    for own in scores
                ]
                uncovered = [c for c, on in enumerate(faces) if not on]
                candidates = [[c for c, on in enumerate(faces) if on == [i]] for i in used]
                for share in product(*candidates):
                    shares += 1
                    serves = private[share, range(size)].all(0) & spared[uncovered].all(0)
                    assert used in [table.layers[option] for option in np.flatnonzero(serves)]
    assert shares > 1000


def test_a_fact_about_some_of_the_slots_agrees_with_the_formula():
    rng, refuted = random.Random(0), 0
    for network in small_networks(150, 5, 4):
        cover, narrowed = Cover(network), Cover(network)
        listed = {v: [s for s in cover.slots(v) if rng.random() < 0.7] for v in cover.sides}
        narrowed.slots, narrowed.capacity = listed.get, lambda v, own=listed: len(own[v])
        if not (asked := whole_part(narrowed)):
            continue
        most, fact = len(asked.slots), None
        while (refuting := CompleteSearch(asked, most, 1)).run(Budget()) is None:
            most, fact = most - 1, refuting.fact()
        if fact:
            refuted += 1
            shape = Window(cover, asked.vertices, set(asked.slots), []).shape
            clauses = overfull(shape, most, Formula()).formula.clauses
            assert solve(clauses, Budget(), prove=True).proof is not None
            cover.add(fact)
            assert bound_of(network, cover.evidence()[1]) == cover.upper
    assert refuted > 30


def test_a_fact_about_some_of_a_vertex_s_slots_is_no_ceiling_on_all():
    layers = [[], [[0, 1]], [[0, 2], [0, 3]]]
    network = Network.from_json({"n": 4, "layers": layers, "unknown": [0]})
    assert search(network).ndim == 2
    facts = [{"slots": [0, 1], "most": 1}, {"slots": [0, 1, 2], "most": 1, "given": [0], "tree": 0}]
    with pytest.raises(Invalid, match="leaves a case open"):
        bound_of(network, {"version": 3, "facts": facts, "sum": [1], "proofs": [pack_proof(b"")]})


SHORT = gnp(7, 5, 0.4, 1)
STORED_TREE = (
    "eAEti4ENwAAIwqig/588toxoggWzwmIOmwFzS9nNnL9hKva0"
    "us05/l5yqTYSvAuL6rQpSNSkoqVeIbJf0NT8vo4HU38BIg=="
)


def test_a_stored_tree_stays_valid():
    """It fails if the options or their order change."""
    assert bound_of(SHORT, evidence_against(SHORT, 25) | {"proofs": [STORED_TREE]}) == 24


def test_a_table_may_be_rechecked_in_parts(monkeypatch):
    monkeypatch.setattr("verify.trusted.tree._WORDS_AT_ONCE", 0)
    network = gnp(9, 6, 0.3, 1)
    exact = search(network).ndim
    assert bound_of(network, evidence_against(network, exact + 1)) == exact


def test_sixteen_vertices_may_be_in_reach():
    """A star on the first nine adds one slot, and moves the rest to the highest bits."""
    star = nx.star_graph(options.MAX_REACH - SHORT.n - 1)
    shifted = ([(u + len(star), v + len(star)) for u, v in layer] for layer in SHORT.layers)
    layers = [[*star.edges, *layer] for layer in shifted]
    network = Network.from_json({"n": 16, "layers": layers, "unknown": [0, *range(len(star), 16)]})
    asked = whole_part(cover_by_capacities(network, Budget()))
    members = asked.witness(CompleteSearch(asked, 25).run(Budget())).members()
    assert len(members) == 25
    assert is_valid_witness(network, members)
    assert bound_of(network, evidence_against(network, 26)) == 25


def test_nothing_is_put_past_the_ends_of_the_kernel_s_arrays(monkeypatch):
    for k in 8, 9:
        layers = [[[0, u]] for u in range(1, k + 1)]
        cover = Cover(Network.from_json({"n": k + 1, "layers": layers, "unknown": [0]}))
        assert suits_trees(cover, [0]) == (k == 8)
    monkeypatch.setattr(part, "_MOST_ROWS", 10)
    with pytest.raises(options.TooMany):
        evidence_against(SHORT, 25)


def test_a_tree_that_is_too_long_for_a_certificate_is_no_fact(monkeypatch):
    refuting = CompleteSearch(whole_part(cover_by_capacities(SHORT, Budget())), 25)
    assert refuting.run(Budget()) is None
    monkeypatch.setattr(drat, "MAX_PROOF_BYTES", 10)
    assert refuting.fact() is None


def test_there_is_no_answer_while_a_worker_has_a_case():
    refuting = CompleteSearch(whole_part(cover_by_capacities(SHORT, Budget())), 25, 2)
    slow, quick = refuting._workers
    slow.piece = bytearray()
    refuting._work(quick, Budget())
    assert refuting._top is None
    with pytest.raises(Undecided):
        refuting.run(Budget(0))


def test_a_search_may_be_stopped_and_asked_again(monkeypatch):
    monkeypatch.setattr(complete, "_STEPS_PER_CALL", 3)
    exact, cover = search(SHORT).ndim, cover_by_capacities(SHORT, Budget())
    refuting, turns = CompleteSearch(whole_part(cover), exact + 1, 2), 0
    advance = refuting._advance
    monkeypatch.setattr(refuting, "_advance", lambda *given: (turn.cancel(), advance(*given))[1])
    while True:
        turn, turns = Budget(), turns + 1
        try:
            assert refuting.run(turn) is None
            break
        except Undecided:
            continue
    assert turns > 20
    cover.add(refuting.fact())
    assert bound_of(SHORT, cover.evidence()[1]) == exact


@pytest.mark.parametrize(
    ("forge", "complaint"),
    [
        (lambda tree: tree[:-1], "leaves a case open"),
        (lambda tree: b"", "leaves a case open"),
        (lambda tree: tree + b"\1", "goes on after"),
        (lambda tree: b"\7" + tree[1:], "leaves a case open"),
        (lambda tree: tree[:1] * len(tree), "leaves a case open"),
    ],
)
def test_forged_trees_are_rejected(forge, complaint):
    evidence = evidence_against(SHORT, search(SHORT).ndim + 1)
    evidence["proofs"] = [pack_proof(forge(unpack_proof(evidence["proofs"][0])))]
    with pytest.raises(Invalid, match=complaint):
        bound_of(SHORT, evidence)


def test_no_tree_proves_a_false_bound():
    """The rechecker's own questions are answered at random, but with vertices that are open."""
    rng = random.Random(0)
    for network in small_networks(60, 4, 3):
        cover = Cover(network)
        if (asked := whole_part(cover)) and (exact := search(network).ndim):
            fact = {"slots": asked.slots, "most": exact - 1, "given": [], "tree": 0}
            trees = [b""]
            if exact < len(asked.slots):
                refuting = CompleteSearch(asked, exact + 1)
                refuting.run(Budget())
                trees.append(unpack_proof(refuting.fact().refutation.proof))
            trees.append(bytes(rng.choices(range(len(asked.vertices)), k=3)))
            for tree in trees:
                forged = {"version": 3, "facts": [fact], "sum": [0], "proofs": [pack_proof(tree)]}
                with pytest.raises(Invalid, match="a tree"):
                    bound_of(network, forged)


def test_a_tree_needs_its_version_and_its_capacities():
    evidence = evidence_against(SHORT, search(SHORT).ndim + 1)
    assert evidence["version"] == 3
    with pytest.raises(Invalid, match="a clash must lie at one vertex"):
        bound_of(SHORT, evidence | {"version": 2})
    assert evidence["facts"][-1]["given"]
    evidence["facts"][-1]["given"] = []
    with pytest.raises(Invalid, match="a tree"):
        bound_of(SHORT, evidence)


def test_a_tree_past_the_limits_is_refused(monkeypatch):
    path = Network.from_graphs([nx.path_graph(options.MAX_REACH + 1)])
    fact = {"slots": list(range(path.n)), "most": 1, "given": [], "tree": 0}
    with pytest.raises(InputError, match="at most 16 vertices"):
        bound_of(path, {"version": 3, "facts": [fact], "sum": [0], "proofs": [pack_proof(b"")]})
    evidence = evidence_against(SHORT, search(SHORT).ndim + 1)
    for limit in "MAX_CORNERS", "MAX_BITS":
        with monkeypatch.context() as patch:
            patch.setattr(options, limit, 10)
            with pytest.raises(InputError, match="more options than the limit"):
                bound_of(SHORT, evidence)


@pytest.fixture
def _without_groups(monkeypatch):
    def idle(self, short):
        self._search.look()
        short |= dict.fromkeys(self._search.unfilled(), 1)
        yield self._search.wait(0.05)

    monkeypatch.setattr(GroupProver, "_round", idle)


@pytest.mark.usefixtures("_without_groups")
def test_the_solver_takes_over_where_options_are_too_many(monkeypatch):
    monkeypatch.setattr(part, "_MOST_CHUNKS", 2)
    network = gnp(5, 3, 0.4, 3)
    result = interval(network, Budget(UNTIL_EXACT))
    assert result.ndim == search(network).ndim < sum(result.gap.capacities.values())
    assert result.upper_evidence["version"] == 2


@pytest.mark.usefixtures("_without_groups")
@pytest.mark.parametrize("master", ["or", "and"])
def test_dense_components_of_a_large_network_are_closed_one_by_one(monkeypatch, master):
    monkeypatch.setattr(wholes, "_MOST_CLAUSES", 0)
    pieces = [gnp(n, 5, 0.35, n) for n in (8, 9, 10)]
    layers = [
        nx.disjoint_union_all(
            nx.compose(nx.empty_graph(p.n), nx.Graph(p.layers[i])) for p in pieces
        )
        for i in range(5)
    ]
    result = interval(Network.from_graphs(layers).with_master(master), Budget(UNTIL_EXACT))
    assert result.ndim == sum(search(piece).ndim for piece in pieces)
    assert recheck(certificate(result))


def test_the_exact_search_s_answer_is_certified_by_a_tree():
    stored = certificate(ndim(gnp(9, 6, 0.3, 1)))
    assert "tree" in stored["upper_evidence"]["facts"][-1]
    assert recheck(stored).statement.startswith(f"Ndim = {stored['lower']} ")


def test_a_tree_search_exposes_an_answer_that_is_too_low():
    right = ndim(gnp(9, 6, 0.3, 1))
    wrong = replace(right, witness=right.witness[:-1], upper=right.upper - 1, upper_evidence=None)
    with pytest.raises(EngineFault, match="the tree search shattered"):
        certificate(wrong)


def test_a_certificate_with_a_tree_has_a_version_that_earlier_releases_refuse():
    stored = certificate(ndim(gnp(9, 6, 0.3, 1)))
    assert stored["version"] == 3
    assert "needs a later version" in recheck(stored | {"version": 2}).reason


@pytest.mark.usefixtures("_without_groups")
@pytest.mark.parametrize("begun", [False, True])
def test_ctrl_c_while_the_local_search_wakes_keeps_the_interval(monkeypatch, begun):
    start = threading.Thread.start

    def interrupted(thread):
        owner = getattr(thread._target, "__self__", None)
        if not (isinstance(owner, wholes.LocalSearch) and owner.best):
            return start(thread)
        if begun:
            start(thread)
        raise KeyboardInterrupt

    monkeypatch.setattr(threading.Thread, "start", interrupted)
    result = interval(SHORT, Budget(UNTIL_EXACT))
    assert result.interrupted
    assert recheck(certificate(result))
