import json

import pytest


@pytest.fixture
def network(tmp_path):
    path = tmp_path / "path.json"
    instance = {"n": 3, "layers": [[[0, 1], [1, 2]]], "unknown": [0, 1], "names": ["a", "b", "c"]}
    path.write_text(json.dumps(instance))
    return path


@pytest.mark.parametrize("engine", ["sat", "smt"])
def test_a_yes_shows_both_successors(cli, network, engine):
    outcome = cli("shatter", network, "100,110", "100", "--engine", engine, "--json")
    assert (outcome.status, outcome.json["shattered"]) == (0, True)
    assert "repeated" in outcome.err
    members = outcome.json["members"]
    assert {member["contested_name"] for member in members} == {"a", "b"}
    assert all(member["a"] != member["b"] and member["a"][2] == "*" for member in members)
    assert "Cᴬ" in cli("shatter", network, "100", "110").out


def test_a_no_shows_a_minimal_subset(cli, network):
    outcome = cli("shatter", network, "110", "100", "010")
    assert outcome.status == 0
    assert "inclusion-minimal" in outcome.out
    assert outcome.out.splitlines()[1:3] == ["100", "010"]


@pytest.mark.parametrize("configurations", [("100", "110"), ("100", "010")])
def test_certificates_and_exports(cli, network, tmp_path, configurations):
    stored, folder = tmp_path / "certificate.json", tmp_path / "formulas"
    assert (
        cli("shatter", network, *configurations, "--certificate", stored, "--export", folder).status
        == 0
    )
    assert len(list(folder.glob("*.cnf"))) == 1
    outcome = cli("recheck", stored)
    assert (outcome.status, outcome.out[:6]) == (0, "Valid:")
    assert "Rules relied on" in outcome.out
    altered = json.loads(stored.read_text())
    stored.write_text(json.dumps(altered | {"shattered": not altered["shattered"]}))
    outcome = cli("recheck", stored, "--json")
    assert (outcome.status, outcome.json["valid"]) == (1, False)


@pytest.mark.parametrize("configuration", ["10", "1x0", ""])
def test_a_bad_configuration_gets_one_line(cli, network, configuration):
    outcome = cli("shatter", network, "100", configuration)
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert "configuration 2" in outcome.err


def test_no_time_is_no_answer(cli, network):
    assert cli("shatter", network, "100", "--time-limit", 0)[:2] == (3, "")


def test_the_input_is_never_overwritten(cli, network):
    before = network.read_text()
    assert cli("shatter", network, "100", "--certificate", network).status == 2
    assert network.read_text() == before


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "broken JSON"),
        (" \n", "the file is empty"),
        ("[]", "not a certificate"),
        ('{"n": 1, "layers": [[]]}', "not a certificate"),
        ('{"format": "verify-certificate", "version": 4}', "reads versions 1 to 3"),
        ('{"format": "verify-certificate", "version": 1, "kind": []}', "the kind is one of"),
    ],
)
def test_what_is_no_certificate_is_bad_input(cli, tmp_path, text, cause):
    (tmp_path / "file.json").write_text(text)
    outcome = cli("recheck", tmp_path / "file.json")
    assert (outcome.status, outcome.out) == (2, "")
    assert "file.json" in outcome.err
    assert cause in outcome.err
