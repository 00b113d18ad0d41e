"""Certificates for direction, threshold ranges and majority masters."""

import copy
import random

import pytest
from support import wider_network

import verify

TRIANGLE = {"n": 3, "layers": [[], [[0, 1], [0, 2], [1, 2]]]}
CLAW = {"n": 4, "layers": [[[0, 1]], [[0, 2]], [[0, 3]]], "unknown": [0, 1], "master": "majority"}


def certified(instance, **options):
    return verify.certificate(verify.ndim(instance, **options))


@pytest.mark.parametrize("options", [{}, {"engine": "sat"}, {"engine": "sat", "rule": "face"}])
def test_an_exact_answer_has_an_exact_certificate(options):
    generator = random.Random(0)
    masters = ["or", "and"] + ["majority"] * ("rule" not in options)
    for _ in range(25):
        network = wider_network(generator, generator.randint(2, 4), 3, masters)
        result = verify.ndim(network, **options)
        certificate = verify.certificate(result)
        assert network.is_papers_model or certificate["version"] == 2
        assert verify.recheck(certificate).statement.startswith(f"Ndim = {result.ndim} for")


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"directed": True}, "directed network with n = 3, k = 2, σ = 3, 3 arcs"),
        ({"thresholds": "1..deg+1"}, "restricted thresholds"),
        ({"master": "majority"}, "MAJORITY masters"),
    ],
)
def test_a_wider_model_is_named_and_never_passes_as_version_1(options, named):
    certificate = certified(TRIANGLE, **options)
    assert certificate["version"] == 2
    assert named in verify.recheck(certificate).statement
    assert "later version" in verify.recheck(certificate | {"version": 1}).reason


@pytest.mark.parametrize("master", ["or", "and"])
def test_a_witness_may_not_leave_the_ranges(master):
    certificate = certified(TRIANGLE, master=master) | {"version": 2}
    certificate["instance"]["ranges"] = [[[0, 2], [0, 4]]] * 3
    assert verify.recheck(certificate)
    certificate["instance"]["ranges"] = [[[1, 1], [1, 3]]] * 3
    assert "threshold" in verify.recheck(certificate).reason


def test_a_proof_for_narrow_ranges_fails_for_wide_ones():
    certificate = certified(TRIANGLE, thresholds="1..deg+1", engine="sat")
    assert certificate["ndim"] == 3
    del certificate["instance"]["ranges"]
    assert not verify.recheck(certificate)


def test_a_majority_witness_needs_every_pattern():
    certificate = certified(CLAW)
    for place, share in enumerate(certificate["witness"]):
        for index in range(len(share["patterns"])):
            spoiled = copy.deepcopy(certificate)
            spoiled["witness"][place]["patterns"][index] = share["patterns"][index - 1]
            assert "do not switch" in verify.recheck(spoiled).reason


def test_a_majority_witness_must_hold_the_other_members_still():
    certificate = certified({"n": 2, "layers": [[]], "master": "majority"})
    for share in certificate["witness"]:
        share["patterns"] = [[0], [2]]
    assert "do not switch" in verify.recheck(certificate).reason


@pytest.mark.parametrize("options", [{}, {"engine": "sat", "rule": "face"}])
def test_the_face_rule_proves_nothing_about_majority(options):
    evidence = certified(CLAW, master="and", **options)["upper_evidence"]
    verdict = verify.recheck(certified(CLAW) | {"upper_evidence": evidence})
    assert "face rule fails" in verdict.reason
