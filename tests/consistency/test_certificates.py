"""False certificates are rejected, and stored ones stay valid."""

import hashlib
import json
import random

import networkx as nx
import pytest
from consistency_support import brute_force, random_formula_instance, random_graph_instance
from support import ROOT

from verify.consistency import sat
from verify.consistency.certify import certificate
from verify.consistency.instances import PROBLEMS, from_json, to_json
from verify.consistency.solve import consistent
from verify.trusted.consistency_encoding import encoding_of
from verify.trusted.hypotheses import FORMULA_PROBLEMS
from verify.trusted.recheck import recheck

STORED = ROOT / "tests" / "data" / "consistency_certificates.jsonl"


def certified(source, **options):
    return json.loads(json.dumps(certificate(consistent(source, **options))))


@pytest.mark.parametrize("problem", PROBLEMS)
@pytest.mark.parametrize("listing", [True, False])
def test_evidence_never_carries_over_to_an_instance_where_it_is_false(
    problem, listing, monkeypatch
):
    monkeypatch.setattr(sat, "_can_list", lambda *_: listing)
    rng = random.Random(1)
    make = random_formula_instance if problem in FORMULA_PROBLEMS else random_graph_instance
    rejected = 0
    for _ in range(30):
        instance = make(rng, problem)
        evidence = certified(instance)
        altered = [instance._replace(k=k) for k in range(5)]
        for i, (point, label) in enumerate(instance.samples[:4]):
            samples = (*instance.samples[:i], (point, not label), *instance.samples[i + 1 :])
            altered.append(instance._replace(samples=samples))
        for other in altered:
            if (brute_force(other) is not None) != evidence["consistent"]:
                refutations = [{**one, "k": other.k} for one in evidence["refutations"]]
                forged = {**evidence, "instance": to_json(other), "refutations": refutations}
                assert not recheck(forged), forged
                rejected += 1
    assert rejected > 20


FORGERIES = {
    "answer": lambda c: c.update(consistent=False),
    "hypothesis dropped": lambda c: c.update(consistent=False, hypothesis=None),
    "vertex dropped": lambda c: c["hypothesis"].pop(),
    "vertex out of range": lambda c: c["hypothesis"].append(-1),
    "k raised": lambda c: c["instance"].update(k=c["instance"]["k"] + 1),
    "refutation dropped": lambda c: c["refutations"].clear(),
    "steps dropped": lambda c: c["refutations"][0].update(steps=[]),
    "false step": lambda c: c["refutations"][0]["steps"].append({"sample": 0, "vertices": []}),
    "proof cut": lambda c: c["refutations"][0].update(proof=c["refutations"][0]["proof"][:-8]),
    "encoding": lambda c: c["refutations"][0].update(encoding="other"),
    "no conflict": lambda c: c["refutations"][0].update(argument="conflict", samples=[0, 0]),
    "loop": lambda c: c["instance"]["samples"][0][0].append([1, 1]),
    "no instance": lambda c: c.pop("instance"),
}


@pytest.mark.parametrize("forgery", FORGERIES)
def test_forgeries(forgery):
    evidence = certified([(nx.petersen_graph(), 1)], problem="fvs", least=True)
    assert "k = 3" in recheck(evidence).statement
    FORGERIES[forgery](evidence)
    assert not recheck(evidence)


def test_an_exact_size_needs_every_smaller_k_refuted():
    samples = [([(0, 1)], 0), ([(2, 3)], 0)]
    evidence = certified(samples, problem="independent-set", n=4, least=True)
    assert [one["k"] for one in evidence["refutations"]] == [0, 1, 2, 3]
    del evidence["refutations"][1]
    assert not recheck(evidence)


def test_a_conflict_is_its_own_evidence():
    evidence = certified([("10", 1), ("11", 1), ("10", 0)], problem="dnf", k=2)
    assert evidence["refutations"] == [{"k": 2, "argument": "conflict", "samples": [0, 2]}]


def test_stored_certificates_stay_valid_and_the_encoding_frozen():
    stored = [json.loads(line) for line in STORED.read_text().splitlines()]
    assert {evidence["instance"]["problem"] for evidence in stored} == set(PROBLEMS)
    digest = hashlib.sha256()
    for evidence in stored:
        assert recheck(evidence)
        for refutation in evidence["refutations"]:
            encoding = encoding_of(from_json({**evidence["instance"], "k": refutation["k"]}))
            for step in refutation["steps"]:
                encoding.add(step)
            digest.update(repr(encoding.formula.clauses).encode())
    assert digest.hexdigest()[:16] == "9562690f8044c327"
