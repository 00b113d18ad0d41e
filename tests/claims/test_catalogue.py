"""The proof regression suite: one test for each claim of both papers."""

import json

import pytest

from verify.claims.catalogue import PAPERS, list_claims
from verify.claims.records import record_of, recorded
from verify.claims.runner import check, replay
from verify.dimension.search import load_kernels
from verify.errors import InputError

CLAIMS = {claim.id: claim for claim in list_claims()}
REFUTED = [claim.id for claim in CLAIMS.values() if claim.refutation]


@pytest.fixture(scope="module", autouse=True)
def _loaded_before_forking():
    load_kernels()


def assert_as_recorded(claim_id, full):
    (result,) = check(claim_id, full=full)
    record = record_of(claim_id)
    assert result.verdict == record["verdict"], result.reason
    assert result.problems == []
    if result.verdict in ("holds", "proved"):
        assert result.mutants
        assert result.instances > result.sampled
    if result.verdict == "refuted":
        found = json.loads(json.dumps(result.counterexample))
        assert found["explanation"]
        assert result.replayed == (result.claim.refutation.needs_full and not full)
        compared = ["instance", "explanation"] if full else list(record["counterexample"])
        assert [found[key] for key in compared] == [
            record["counterexample"][key] for key in compared
        ]


@pytest.mark.parametrize("claim_id", CLAIMS)
def test_claim(claim_id):
    assert_as_recorded(claim_id, full=False)


@pytest.mark.slow
@pytest.mark.parametrize("claim_id", CLAIMS)
def test_claim_on_its_full_scope(claim_id):
    assert_as_recorded(claim_id, full=True)


@pytest.mark.parametrize("claim_id", REFUTED)
def test_a_refuted_claim_replays_and_has_a_true_twin(claim_id):
    assert replay(CLAIMS[claim_id]).counterexample == record_of(claim_id)["counterexample"]
    assert CLAIMS[claim_id].refutation.repair == f"{claim_id}-repaired"
    assert record_of(f"{claim_id}-repaired")["verdict"] in ("holds", "proved")


def test_the_records_match_the_catalogue():
    assert len(CLAIMS) == len(list_claims())
    assert [claim_id for paper in PAPERS for claim_id in recorded(paper)] == list(CLAIMS)
    assert [i for i in CLAIMS if record_of(i)["verdict"] == "refuted"] == REFUTED


def test_claims_refer_only_to_claims():
    for claim in CLAIMS.values():
        about = claim.describe()
        affected = about.get("refutation", {}).get("affects", [])
        assert {*claim.assumes, *about.get("rests_on", ()), *affected} <= set(CLAIMS), claim.id
        assert claim.place


def test_no_check_assumes_itself_or_a_false_claim():
    for claim in CLAIMS.values():
        assumed = list(claim.assumes)
        for other in assumed:
            assert other != claim.id
            assert record_of(other)["verdict"] in ("holds", "proved")
            assumed += [further for further in CLAIMS[other].assumes if further not in assumed]


@pytest.mark.parametrize("name", ["lemma-4.4", "lemma-4.6", "theorem-4.8", "product-rule"])
def test_what_the_face_rule_builds_in_is_not_checked_by_it(name):
    assert "multilayer/face-rule" not in CLAIMS[f"multilayer/{name}"].assumes


@pytest.mark.parametrize(
    ("selectors", "expected"),
    [
        (["multilayer/lemma-4.4"], ["lemma-4.4"]),
        (["Lemma 4.4", "multilayer/lemma-4.4"], ["lemma-4.4"]),
        (["theorem-4.8", "multilayer/lemma-4.6"], ["lemma-4.6", "theorem-4.8"]),
        (["multilayer/lemma-4.9-mixed*"], ["lemma-4.9-mixed", "lemma-4.9-mixed-repaired"]),
    ],
)
def test_selection(selectors, expected):
    assert [claim.id for claim in list_claims(*selectors)] == [f"multilayer/{e}" for e in expected]


def test_a_paper_selects_its_claims():
    assert [claim.id for claim in list_claims("multilayer/")] == list(recorded("multilayer"))


def test_a_misspelt_id_gets_a_suggestion():
    with pytest.raises(InputError, match=r"did you mean multilayer/duality\?"):
        list_claims("multilayer/dualty")
