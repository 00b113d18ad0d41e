"""Counterexamples known from elsewhere, and bugs planted in the functions under check."""

import inspect
from collections import Counter
from fractions import Fraction
from itertools import islice, product

import pytest

from verify.claims.framework import blocks_to_json
from verify.claims.runner import check
from verify.consistency import kernel, pac, reductions
from verify.papers.parameterized import bridges, feedback, formulas, graphs
from verify.papers.parameterized.paper import CLAIMS
from verify.papers.parameterized.scopes import SAMPLED_CASES
from verify.trusted.hypotheses import fits
from verify.trusted.instance import Invalid
from verify.trusted.refuted_parameterized import CHECKERS

BY_NAME = {claim.id.removeprefix("parameterized/"): claim for claim in CLAIMS}


def dnf(k, text):
    samples = [[word[:-1], int(word[-1] == "+")] for word in text.split()]
    return {"problem": "term-dnf", "k": k, "samples": samples}


KNOWN = {
    "one-term-remark": (dnf(1, "00- 10+ 01+"), "least number of terms is 2"),
    "claim-5.3": (dnf(1, "1001+ 0100+ 0010+ 0001-"), "S = {4}"),
    "claim-5.3-pigeonhole": (dnf(1, "1001+ 0101+ 0011+ 0000-"), "The formula x4 agrees"),
    "lemma-6.3": ({"n": 4, "k": 1, "sets": [[0, 1], [2, 3]]}, "∅ is a feedback vertex set"),
    "theorem-3.17": (
        {"n": 3, "f": 1, "samples": [["110", 1], ["101", 1], ["000", 0]]},
        "it keeps all of “x1 or x2 or x3”",
    ),
    "theorem-3.19": ({"problem": "fvs-masks", "n": 3, "k": 1}, "|H| = 4, and log₂|H| = 2 is below"),
    "lemma-6.1-minimality": (
        {"problem": "vertex-cover", "n": 3, "k": 2, "samples": [[[[0, 1], [1, 2]], 1]]},
        "left at {0, 1}, so the proof takes this leaf to be minimal. But its subset {1}",
    ),
    "lemma-3.16-sampler": ({"weights": [3, 1], "wrong": [1]}, "at most 1/3"),
}


def test_every_refuted_claim_has_a_known_counterexample():
    assert {name for name, claim in BY_NAME.items() if claim.refutation} == set(KNOWN)


@pytest.mark.parametrize("name", KNOWN)
def test_known_counterexample_refutes_the_claim_and_not_its_repair(name):
    instance, phrase = KNOWN[name]
    claim = BY_NAME[name]
    case = claim.decode(instance)
    assert claim.judge(case) is False
    repair = BY_NAME[f"{name}-repaired"]
    assert repair.unchecked or repair.judge(case) is not False
    assert phrase in " ".join(b.get("text", "") for b in blocks_to_json(claim.explain(case)))
    assert claim.decode(claim.encode(case)) == case


def test_the_repaired_pigeonhole_step_is_enough_to_lift():
    # A term without positive literals outside S is not: ¬x5 is one here, and misses the class.
    twin = BY_NAME["claim-5.3-pigeonhole-repaired"]
    instance = twin.decode(dnf(2, "10001+ 01001+ 00101+ 00011+ 00000+"))
    others = instance._replace(samples=instance.samples[1:])
    useless, useful = (0, 0b10000), (0b10000, 0b00001)
    assert fits(others, (useless, useful))
    assert not fits(instance, (useless, useful))
    assert fits(instance, (useless, (0b10000, 0)))
    assert twin.judge(instance)
    assert twin.conclusion(twin.decode(dnf(1, "1000+ 0101+ 0011+"))) is False


@pytest.mark.parametrize("name", [name for name, claim in BY_NAME.items() if claim.mutants])
def test_the_first_sampled_cases_hold_and_are_seeded(name):
    claim = BY_NAME[name]
    (part,) = [part for part in claim.full_scope.parts if part.sampled]
    cases = list(islice(part.instances(), 60))
    verdicts = Counter(map(claim.judge, cases))
    assert cases == list(islice(part.instances(), 60))
    assert verdicts[False] == 0
    assert verdicts[True] >= 30


def test_a_sampled_part_has_its_stated_size():
    part = BY_NAME["theorem-5.1-reduction"].full_scope.parts[-1]
    assert sum(1 for _ in part.instances()) == SAMPLED_CASES == 10**4


def never(*_):
    return None


def is_caught(claim):
    cases = (case for part in claim.scope.parts for case in part.instances())
    return any(claim.judge(case) is False for case in cases)


BUGS = [
    ("lemma-5.2-kernel", kernel, "drop_positives", never),
    ("lemma-5.2-kernel", kernel, "drop_negatives", never),
    ("lemma-5.2-kernel", kernel, "merge_variables", never),
    ("claim-5.4", kernel, "_without", lambda instance, _: instance),
    ("least-backdoor", kernel, "least_backdoor", lambda i: kernel.repeated(dict(i.samples))),
    ("theorem-5.6", kernel, "repeated", lambda _: 0),
    ("k-dnf-algorithm", formulas, "solve_bounded_width", never),
    ("theorem-5.1-reduction", reductions, "swap_signs", lambda terms: terms[:1] * 2 + ((0, 0),)),
    ("lemma-6.3-repaired", reductions, "_ring", lambda _: ()),
    ("lemma-6.1", graphs, "solve_by_branching", never),
    ("observation-6.5-others", feedback, "solve_independent", never),
    ("lemma-3.16", pac, "sample_size", lambda *_: 1),
    ("lemma-3.18", pac, "sample_size", lambda *_: 1),
]


@pytest.mark.parametrize(("name", "module", "function", "broken"), BUGS)
def test_a_planted_bug_is_caught(name, module, function, broken, monkeypatch):
    monkeypatch.setattr(module, function, broken)
    monkeypatch.setattr(bridges, "_observed", bridges._observed.__wrapped__)
    assert is_caught(BY_NAME[name])


@pytest.mark.parametrize(
    ("name", "module", "right", "wrong"),
    [
        ("lemma-5.2-kernel", kernel, "in freed.items()", "in [*freed.items()][:1]"),
        ("colouring-reduction", reductions, "yes & ~(1 << v) or ", ""),
        ("lemma-3.16", pac, "Fraction(1, len(samples) + 1)", "Fraction(1, 2)"),
        ("lemma-3.16", pac, "predict(hypothesis, x) != label", "False"),
    ],
)
def test_a_bug_planted_in_the_source_is_caught(name, module, right, wrong, monkeypatch):
    source, edited = inspect.getsource(module), {"__name__": module.__name__}
    assert source.count(right) == 1
    exec(source.replace(right, wrong), edited)
    for function, _ in inspect.getmembers(module, inspect.isfunction):
        monkeypatch.setattr(module, function, edited[function])
    assert is_caught(BY_NAME[name])


@pytest.mark.parametrize(
    ("name", "change", "complaint"),
    [
        ("theorem-3.17", {"f": 3}, "can return a short"),
        ("theorem-3.17", {"samples": [["100", 1], ["010", 1], ["000", 0]]}, "no disjunction"),
        ("theorem-3.17", {"samples": [["110", 1], ["110", 0]]}, "repeated"),
        ("theorem-3.17", {"samples": [["1x0", 1], ["000", 0]]}, "not n bits"),
        ("theorem-3.19", {"k": 3}, "short enough"),
    ],
)
def test_the_checkers_of_the_two_theorems_refuse_near_misses(name, change, complaint):
    checker, (instance, _) = CHECKERS[f"parameterized/{name}"], KNOWN[name]
    assert "the proof's" in checker(instance, {})[0]
    with pytest.raises(Invalid, match=complaint):
        checker(instance | change, {})


def test_failure_probability_is_the_sum_over_all_sequences_of_draws():
    truth, weights = bridges.TRUTH & 7, (1, 1, 2)
    mistakes = [{0}, {1, 2}, {2}]
    concepts = (truth, *(truth ^ sum(1 << p for p in wrong) for wrong in mistakes))
    case = bridges.Learning(concepts, weights, Fraction(1, 4), Fraction(1, 2))
    draws = pac.sample_size(4, 1, Fraction(1, 2))
    # Only the last two concepts have an error above 1/4.
    failing = [
        sequence
        for sequence in product([0, 1, 2, 2], repeat=draws)
        if any(wrong.isdisjoint(sequence) for wrong in mistakes[1:])
    ]
    exact = bridges.failure_probability(case, Fraction(1), Fraction(1, 2))
    assert exact == Fraction(len(failing), 4**draws) == Fraction(1, 16)


def test_success_probability_of_a_small_case():
    # Nine draws from two samples fail only if they all miss the one that exposes the wrong concept.
    truth = bridges.TRUTH & 3
    case = bridges.Solving((truth, truth ^ 2), 0b11, Fraction(1, 2))
    assert bridges.success_probability(case) == 1 - Fraction(1, 2**9)


def test_the_default_sampler_is_uniform_as_the_exact_check_supposes():
    drawn = Counter()

    def learner(oracle, _epsilon, _delta):
        drawn.update(oracle() for _ in range(9000))

    pac.solver_from_learner(learner, never, 0.5)(((0, True), (1, False), (2, True)))
    assert len(drawn) == 3
    assert all(abs(times - 3000) < 200 for times in drawn.values())


@pytest.mark.slow
def test_the_full_scopes():
    assert [r.problems for r in check("parameterized", full=True) if r.problems] == []
