"""Version 1 of the cover argument."""

import json

import pytest
from hypothesis import given, settings
from support import ROOT, networks

from verify.dimension.capacity import capacity_sum
from verify.dimension.search import search
from verify.errors import InputError
from verify.solvers.sat import solve
from verify.trusted.cover import check_cover
from verify.trusted.instance import Invalid, parse_instance
from verify.trusted.merges import overfull, shape_of

TRIANGLE = {"n": 3, "layers": [[], [[0, 1], [0, 2], [1, 2]]]}


@pytest.fixture
def stored():
    """Written by the first release, for TRIANGLE. It must stay valid."""
    return json.loads((ROOT / "tests" / "data" / "cover-version-1.json").read_text())


@given(networks(max_n=7, max_k=5))
def test_no_limit_below_the_capacity_is_accepted(network):
    for v in network.unknown:
        most = capacity_sum(network.with_unknown([v])) - 1
        evidence = {"version": 1, "limits": [[v, list(range(network.k)), most]]}
        with pytest.raises(Invalid):
            check_cover(parse_instance(network.to_json()), evidence)


@settings(max_examples=60)
@given(networks(max_n=4, max_k=3))
def test_the_encoding_is_satisfiable_up_to_the_dimension_and_no_further(network):
    exact = search(network).ndim
    for share in (exact, exact + 1):
        shape = shape_of(network.neighbourhoods, network.masters, [network.unknown], [share])
        assert (solve(overfull(shape)).model is not None) == (share == exact)


def test_stored_evidence_stays_valid(stored):
    assert check_cover(parse_instance(TRIANGLE), stored)[0] == 4


def test_a_proof_does_not_carry_over_to_a_bound_that_is_false(stored):
    for number in range(len(stored["proofs"])):
        with pytest.raises(Invalid, match="proof"):
            check_cover(
                parse_instance(TRIANGLE), stored | {"merges": [*stored["merges"], [[0], number]]}
            )


def test_a_proof_does_not_carry_over_to_a_roomier_network(stored):
    roomy = {"n": 6, "layers": [[[0, 3], [1, 4], [2, 5]], TRIANGLE["layers"][1]]}
    with pytest.raises(Invalid, match="proof"):
        check_cover(parse_instance(roomy), stored)


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"version": 4}, "version"),
        ({"limits": [[2, [0], 1]]}, "not unknown"),
        ({"limits": [[0, [0, 1], 2], [0, [1], 1]]}, "overlap"),
        ({"limits": [[0, [0, -1], 2]]}, "a layer"),
        ({"limits": [[0, [], 0]]}, "a limit"),
        ({"merges": [[[], 0]]}, "unknown vertices"),
        ({"merges": [[[0, 2], 0]]}, "unknown vertices"),
        ({"merges": [[[0, 0], 0]]}, "twice"),
        ({"merges": [[[0, 1], -1]]}, "proof number"),
    ],
)
def test_malformed_evidence_is_rejected(stored, change, complaint):
    with pytest.raises(Invalid, match=complaint):
        check_cover(parse_instance(TRIANGLE | {"unknown": [0, 1]}), stored | change)


def test_a_huge_merge_is_refused_before_its_formula_is_built():
    instance = parse_instance({"n": 30_000, "layers": [[]]})
    evidence = {"version": 1, "limits": [], "merges": [[list(range(30_000)), 0]], "proofs": [""]}
    with pytest.raises(InputError, match="too large"):
        check_cover(instance, evidence)


def test_an_endless_capacity_is_refused(monkeypatch):
    monkeypatch.setattr("verify.trusted.capacity.MAX_STEPS", 100)
    instance = parse_instance({"n": 41, "layers": [[[0, v]] for v in range(1, 41)]})
    with pytest.raises(InputError, match="steps"):
        check_cover(instance, {"version": 1, "limits": [[0, list(range(40)), 20]]})
