"""`recheck --coq`. Outside the tests of the command, Python's own check of a certificate is off."""

import copy
import json
import random
import re
from itertools import combinations, product

import pytest
from support import ROOT, wider_network

from verify import certificate, ndim
from verify.dimension.large.interval import interval
from verify.errors import InputError
from verify.formal import tools
from verify.formal.certificate import CHECKER, confirm, script_for
from verify.formal.facts import UpperBound
from verify.formal.hints import refutation
from verify.formal.terms import sequence, table
from verify.runtime.budget import Budget
from verify.trusted.instance import parse_instance

STORED = ROOT / "tests/data/certificates"
# A cycle beside an empty layer: five facts with a proof, and a count that rests on them.
FACTS = json.loads((STORED / "facts.json").read_text())
# A triangle beside an empty layer, with the two merges that the first release wrote.
MERGES = FACTS | {
    "ndim": 4,
    "lower": 4,
    "upper": 4,
    "instance": {"n": 3, "layers": [[], [[0, 1], [0, 2], [1, 2]]]},
    "witness": [
        {"vertex": 0, "thresholds": [2, 3], "members": [{"ones": [0]}, {"zeros": [0]}]},
        {"vertex": 1, "thresholds": [1, 1], "members": [{"ones": []}]},
        {"vertex": 2, "thresholds": [2, 2], "members": [{"ones": [2]}]},
    ],
    "upper_evidence": json.loads((STORED.parent / "cover-version-1.json").read_text()),
}


def checks(coq, certificates):
    """For each certificate, whether Coq's checkers accept its lower and its upper bound."""
    modules = []
    for number, stored in enumerate(certificates):
        script = script_for(stored)
        start, end = script.index("Definition certified"), script.index("Lemma lower")
        lower, upper = re.findall(r"Lemma \w+ : (.*) = true", script)
        question = f"Eval vm_compute in ({lower}, {upper})."
        modules.append(f"Module C{number}.\n{script[start:end]}{question}\nEnd C{number}.\n")
    printed = coq.run(
        script[:start] + "Require Verify.Certificates.Checker.\n" + "".join(modules), [CHECKER]
    )
    return [(a == "true", b == "true") for a, b in re.findall(r"= \((\w+), (\w+)\)", printed)]


def altered(original, change):
    stored = copy.deepcopy(original)
    change(stored)
    return stored


def test_the_command_proves_a_dimension_that_needs_a_merge(coq, cli, tmp_path):
    outcome = cli("recheck", STORED / "facts.json", "--coq", "--export", tmp_path, "--json")
    assert (outcome.status, outcome.json["valid"], outcome.json["kernel"]) == (0, True, True)
    assert outcome.json["rules"] == []
    assert "(model_of certified known)) = 7." in (tmp_path / "Dimension.v").read_text()


def test_an_interval_is_stated_as_one(coq):
    script = script_for(FACTS | {"lower": 6, "upper": 8, "ndim": None})
    assert "6 <= Ndim (hypotheses (model_of certified known)) <= 8." in script
    confirm(script, coq)


def test_the_kernel_rejects_a_false_theorem(coq):
    with pytest.raises(tools.Rejected, match="Coq rejects the upper bound"):
        confirm(script_for(FACTS | {"lower": 6, "upper": 6, "ndim": 6}), coq)


def test_both_engines_are_accepted_in_the_wider_model(coq):
    generator, certificates = random.Random(4), [MERGES]
    for _ in range(12):
        network = wider_network(generator, generator.randint(3, 4), generator.randint(2, 3))
        certificates += map(certificate, (ndim(network), interval(network, Budget(0.2))))
    assert {each["upper_evidence"]["argument"] for each in certificates} == {"cover", "drat"}
    assert checks(coq, certificates) == [(True, True)] * len(certificates)


def test_equal_neighbourhoods_share_their_sums():
    """If they do not, the solver finds no proof for a clique."""
    layers = [[], list(combinations(range(9), 2))]
    instance = parse_instance({"n": 9, "layers": layers})
    evidence = {"argument": "drat", "capacities": [{"at_most": 2}] * 9}
    assert UpperBound(instance, evidence, 16).refutations[0][-1].clause == []


def test_coq_follows_the_solvers_hints(coq):
    """Units, repeats and empty clauses make CaDiCaL number its lemmas among the clauses."""
    generator, questions, expected = random.Random(0), [], []
    for number in range(150):
        widths = generator.choices([0, 1, 2, 3, 4], [number % 10 == 0, 2, 8, 20, 8], k=number // 4)
        clauses = [tuple(generator.choices(range(2, 12), k=width)) for width in widths]
        models = product(*((2 * x, 2 * x + 1) for x in range(1, 6)))
        expected.append(not any(all(set(c) & set(model) for c in clauses) for model in models))
        lemmas = sequence(f"({sequence(c)}, {sequence(h)})" for c, h in refutation(clauses) or [])
        questions.append(f"Eval vm_compute in (refutes {table(clauses)} {lemmas})%positive.")
    imports = (
        "From Coq Require Import PArith. From mathcomp Require Import all_ssreflect.\n"
        "From Verify Require Import Certificates.UnitPropagation.\n"
    )
    answers = re.findall(r"= (true|false)", coq.run(imports + "\n".join(questions), [CHECKER]))
    assert [answer == "true" for answer in answers] == expected
    assert 30 < sum(expected) < 120


def test_twins_are_sorted_only_where_they_are_twins(coq):
    layers = [[], list(combinations(range(4), 2))]
    clique = certificate(ndim({"n": 4, "layers": layers}))

    def claimed(most, slots=range(8), **change):
        fact = {"slots": list(slots), "most": most, "given": [], "twins": [1, 2, 3]}
        evidence = {"argument": "cover", "version": 2, "facts": [fact], "sum": [0]}
        instance = {"n": 4, "layers": layers} | change
        return clique | {"instance": instance, "upper": 7, "upper_evidence": evidence}

    # After the second, each bound is true and only the claim of twins is false.
    bounds = [
        claimed(6),
        claimed(5),
        claimed(6, slots=range(7)),
        claimed(7, ranges=[[[0, 2], [0, 5 - (v == 2)]] for v in range(4)]),
        claimed(7, layers=[[], layers[1][1:]]),
        claimed(7, master=["or", "or", "or", "and"]),
    ]
    assert [upper for _, upper in checks(coq, bounds)] == [True] + [False] * 5
    for bound in bounds:
        bound["upper_evidence"]["facts"][0]["twins"] = []
    assert [upper for _, upper in checks(coq, bounds[2:])] == [True] * 4


@pytest.mark.parametrize("limit", ["MAX_SECONDS", "MAX_PROOF_BYTES"])
def test_a_proof_that_is_too_hard_is_refused(limit, monkeypatch):
    monkeypatch.setattr(f"verify.formal.hints.{limit}", 0)
    with pytest.raises(InputError, match="proof for Coq"):
        script_for(FACTS)


def test_altered_sets_are_rejected(coq):
    def repeat_a_member(stored):
        stored["witness"][0]["members"].append(stored["witness"][0]["members"][0])

    def narrow_the_ranges(stored):
        stored["instance"]["ranges"] = [[[1, 1], [1, 1]]] * stored["instance"]["n"]

    changes = [
        repeat_a_member,
        narrow_the_ranges,
        lambda c: c.update(lower=8, upper=8),
        lambda c: c["witness"][0].update(thresholds=[0, 0]),
        lambda c: c["witness"][0]["members"][0].update(c["witness"][1]["members"][0]),
        lambda c: c["instance"].update(master="and"),
        lambda c: c["instance"].update(unknown=[1, 2, 3, 4]),
        lambda c: c["instance"].update(layers=[[], []]),
    ]
    nothing = {"argument": "cover", "version": 2, "facts": [], "sum": []}
    sets = [altered(FACTS | {"upper_evidence": nothing}, change) for change in changes]
    assert [lower for lower, _ in checks(coq, sets)] == [False] * len(sets)


def test_altered_upper_bounds_are_rejected(coq):
    def fact(number, **fields):
        return altered(FACTS, lambda c: c["upper_evidence"]["facts"][number].update(fields))

    weighing = FACTS["upper_evidence"]["facts"][5]["cases"][0]
    bounds = [
        fact(0, most=2),
        fact(0, slots=[8, 9, 4, 5]),  # vertices that are not neighbours
        fact(0, slots=[8, 9], most=1),
        fact(5, most=6),
        fact(5, cases=[weighing | {"weights": weighing["weights"][1:]}]),
        fact(5, cases=[weighing | {"weights": [[5, 2]]}]),
        fact(5, cases=[{"slot": 0}, weighing]),
        altered(FACTS, lambda c: c["upper_evidence"].update(sum=[0, 0, 0])),
        altered(MERGES, lambda c: c["upper_evidence"].update(merges=[])),
    ]
    assert checks(coq, bounds) == [(True, False)] * len(bounds)
    assert checks(coq, [fact(5, cases=[{"slot": 0}, weighing, weighing])]) == [(True, True)]


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (lambda c: c.update(kind="shatter"), "not a certificate of kind shatter"),
        (lambda c: c["instance"].update(master="majority"), "majority"),
        (lambda c: c["instance"].update(n=20_000), "n·k ≤"),
        (lambda c: c["upper_evidence"].update(argument="weights"), "argument 'weights'"),
        (lambda c: c["upper_evidence"].update(sum=["0]. Axiom no : False"]), "a number"),
    ],
)
def test_what_is_refused(change, complaint):
    with pytest.raises(Exception, match=complaint):
        script_for(altered(FACTS, change))


def test_the_command_without_coq(cli, monkeypatch):
    monkeypatch.setattr(tools, "installed", lambda: False)
    outcome = cli("recheck", STORED / "facts.json", "--coq")
    assert outcome.status == 2
    assert "apt-get install" in outcome.err


def test_export_needs_coq_and_spares_other_files(cli, tmp_path):
    mine = tmp_path / "Mine.v"
    mine.write_text("(* mine *)")
    for options in ([], ["--coq"]):
        assert cli("recheck", STORED / "facts.json", "--export", mine, *options).status == 2
    assert mine.read_text() == "(* mine *)"
