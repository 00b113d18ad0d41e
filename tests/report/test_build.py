"""The report is a function of the stored results, and it never costs a user a file."""

import json
import posixpath
import re
import shutil
from fractions import Fraction
from pathlib import Path
from urllib.parse import unquote

import pytest
from support import ROOT

from verify.claims.catalogue import shipped
from verify.papers.multilayer.pages import census_data
from verify.report import build
from verify.report.charts import percent
from verify.trusted.recheck import recheck

REPORTS = ROOT / "reports"
REMARK = "counterexamples/multilayer/remark-4.8"


@pytest.fixture
def copy(tmp_path, monkeypatch):
    """A checkout of the report alone, as the working folder."""
    shutil.copytree(REPORTS, tmp_path / "reports")
    shutil.copytree(ROOT / "small_instances", tmp_path / "small_instances")
    monkeypatch.chdir(tmp_path)
    return Path("reports")


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def edit(path, change):
    document = json.loads(path.read_text())
    change(document)
    path.write_text(json.dumps(document))


def edit_claim(folder, claim_id, change):
    def find(document):
        change(next(claim for claim in document["claims"] if claim["id"] == claim_id))

    edit(folder / "data/check.json", find)


def test_the_committed_report_is_up_to_date(cli):
    outcome = cli("report", REPORTS, "--check")
    assert outcome.status == 0, outcome.out


def test_another_folder_gets_the_same_bytes(cli, copy):
    assert cli("report", "elsewhere").status == 0
    written = contents(Path("elsewhere"))
    del written[Path(".generated.json")]
    assert len(written) > 100
    assert written.items() <= contents(copy).items()


def test_certificates_are_made_afresh_alike(cli, copy):
    shutil.copytree(copy / "data", "only/data")
    for folder in ("one", "two"):
        assert cli("report", folder, "--data", "only/data").status == 0
    assert contents(Path("one")) == contents(Path("two"))


def test_each_counterexample_has_its_files_and_its_commands_work(cli, copy, monkeypatch):
    claims = json.loads((copy / "report.json").read_text())["claims"]
    refuted = [claim for claim in claims if claim["verdict"] == "refuted"]
    assert refuted
    root = Path.cwd()
    for claim in refuted:
        assert recheck(root / copy / claim["certificate"])
        instance = json.loads(
            (root / f"small_instances/counterexamples/{claim['id']}.json").read_text()
        )
        assert instance == claim["counterexample"] | {"refutes": claim["id"]}
        page = root / copy / claim["page"]
        monkeypatch.chdir(page.parent)
        commands = re.findall("^python -m verify (.*)", page.read_text(), re.MULTILINE)
        assert [cli(*line.split()).status for line in commands] == [0, 0]


def test_every_markdown_link_leads_somewhere():
    links = 0
    for page in [*REPORTS.glob("*.md"), *REPORTS.glob("[ac]*/**/*.md")]:
        for address in re.findall(r"(?<!\\)\]\(([^)]*)\)", page.read_text()):
            file, _, anchor = unquote(address).partition("#")
            target = Path(posixpath.normpath(page.parent / file)) if file else page
            assert target.is_file(), (page, address)
            assert not anchor or f'id="{anchor}"' in target.read_text(), (page, address)
            links += 1
    assert links > 100


def test_versions_come_from_the_results(cli, copy):
    edit(copy / "data/check.json", lambda run: run.update(tool="9.8.7", solvers={"z3": "6.5.4"}))
    assert cli("report").status == 0
    for name in ("citing.md", "index.html", f"{REMARK}.md", f"{REMARK}.html"):
        text = (copy / name).read_text()
        assert "verify 9.8.7 and z3 6.5.4" in text
        assert shipped("multilayer").title in text


def test_intervals_on_networks_are_shown(cli, copy):
    figures = dict.fromkeys(["n", "edges", "greedy", "pnn", "capacity"], 1)
    row = {"name": "<b>", "k": 2, "sigma": 3000, "lower": 4000, "upper": 4001, **figures}
    run = {"format": "verify-networks", "version": 1, "tool": "1", "solvers": {}, "command": "c"}
    (copy / "data/networks.json").write_text(json.dumps(run | {"credit": "Z.", "networks": [row]}))
    assert cli("report").status == 0
    assert re.search(r"\\<b\\> . 4,000 . 4,001 .* 6,000", (copy / "networks.md").read_text())


def test_a_verdict_on_part_of_a_theorem_is_never_given_to_the_whole(cli, copy):
    part = {"place": "the learner of Theorem 3.3", "omits": "the rest"}
    edit_claim(copy, "multilayer/theorem-3.3", lambda claim: claim.update(part))
    cli("report")
    summary = (copy / "README.md").read_text()
    assert re.search(r"^> .*\[the learner of Theorem 3.3\]", summary, re.MULTILINE)
    assert "Not covered: the rest" in summary
    assert "Not covered: sparse networks" in summary
    for page in copy.rglob("*.md"):
        assert "[Theorem 3.3]" not in page.read_text(), page


def test_results_of_version_1_open_and_claim_no_kernel(cli, copy):
    shutil.copy(ROOT / "tests/data/check-v1.json", copy / "data/check.json")
    outcome = cli("report")
    assert (outcome.status, "has no stored result" in outcome.out) == (1, True)
    claims = json.loads((copy / "report.json").read_text())["claims"]
    assert [(c["id"].partition("/")[2], c["verdict"], c["role"]) for c in claims] == [
        ("equation-2", "refuted", "statement"),
        ("equation-2-repaired", "holds", "repair"),
        ("theorem-4.8", "holds", "theorem"),
        ("product-rule", "holds", "ours"),
    ]
    assert "confirmed by Z3" in (copy / "claims.md").read_text()
    assert recheck(copy / claims[0]["certificate"])


def test_the_summary_follows_the_verdicts(cli, copy):
    assert "on which no theorem rests" in (copy / "README.md").read_text()
    affects = ["multilayer/theorem-4.8"]
    edit_claim(copy, "multilayer/remark-4.8", lambda c: c["refutation"].update(affects=affects))
    edit_claim(
        copy, "multilayer/theorem-3.3", lambda c: c.update(verdict="crashed", problems=["x"])
    )
    edit(copy / "data/census-n4-k2.json", lambda census: census.update(upper_bound_held=False))
    assert cli("report").status == 1
    summary = (copy / "README.md").read_text()
    assert "used by [Theorem 4.8]" in summary
    assert "This run failed its own tests** at [Theorem 3.3]" in summary
    assert "FAILED at n = 4, k = 2" in (copy / "census.md").read_text()


@pytest.mark.parametrize(
    ("claim_id", "change", "fault"),
    [
        ("multilayer/theorem-3.3", lambda c: c.update(verdict="vacuous"), "the recorded verdict"),
        ("multilayer/theorem-3.3", lambda c: c.update(statement="."), "worded differently"),
        ("multilayer/theorem-3.3", lambda c: c.update(instances=1), "claims.md is out of date"),
        ("multilayer/theorem-3.3", lambda c: c.update(problems=["a mutant"]), "failed: a mutant"),
        ("multilayer/lemma-4.6", lambda c: c.update(proofs=[]), "other proofs"),
        ("multilayer/lemma-4.6", lambda c: c.update(mutants=[]), "other mutants"),
        ("multilayer/lemma-4.6", lambda c: c.update(scope="n ≤ 99"), "another scope"),
        ("multilayer/union-bounds", lambda c: c.update(id="multilayer/x"), "no stored result"),
        (
            "multilayer/remark-4.8",
            lambda c: c["counterexample"]["instance"].update(unknown=[1]),
            "another counterexample",
        ),
    ],
)
def test_check_finds_stale_results(cli, copy, claim_id, change, fault):
    edit_claim(copy, claim_id, change)
    before = contents(copy)
    outcome = cli("report", "--check")
    assert outcome.status == 1
    assert fault in outcome.out
    assert contents(copy) == before


@pytest.mark.parametrize(
    "name",
    [
        "reports/index.html",
        f"reports/{REMARK}.svg",
        f"reports/{REMARK}.certificate.json",
        "small_instances/counterexamples/multilayer/remark-4.8.json",
    ],
)
def test_an_edited_file_is_stale_and_is_kept(cli, copy, name):
    Path(name).write_text("mine")
    assert cli("report", "--check", "--json").json == {"stale": [f"{name} is out of date"]}
    before = contents(Path())
    outcome = cli("report")
    assert outcome.status == 2
    assert f"{name} was edited" in outcome.err
    assert contents(Path()) == before
    Path(name).unlink()
    assert "is missing" in cli("report", "--check").out
    assert [cli("report").status, cli("report", "--check").status] == [0, 0]


def test_a_strangers_file_stops_the_whole_report(cli, copy):
    Path("notes").mkdir()
    Path("notes/census.md").write_text("mine")
    outcome = cli("report", "notes")
    assert outcome.status == 2
    assert "census.md exists and was not generated" in outcome.err
    assert contents(Path("notes")) == {Path("census.md"): b"mine"}


def test_only_its_own_left_overs_are_removed(cli, copy):
    (copy / "data/census-n3-k3.json").unlink()
    (copy / "data/census-n4-k3.json").unlink()
    (copy / "pictures/mine.svg").write_text("mine")
    (copy / "pictures/census-n3-k3-greatest.svg").write_text("edited")
    outside = Path("outside.md")
    shutil.copy(copy / "README.md", outside)
    edit(
        copy / ".generated.json",
        lambda g: g["files"].update({"../outside.md": g["files"]["README.md"]}),
    )
    assert "census-n4-k3-greatest.svg is no longer generated" in cli("report", "--check").out
    assert cli("report").status == 0
    assert not (copy / "pictures/census-n4-k3-greatest.svg").exists()
    assert (copy / "pictures/census-n3-k3-greatest.svg").read_text() == "edited"
    assert (copy / "pictures/mine.svg").exists()
    assert outside.exists()


def test_other_line_ends_are_no_edit(cli, copy):
    page = copy / "README.md"
    page.write_bytes(page.read_bytes().replace(b"\n", b"\r\n"))
    assert cli("report", "--check").status == 0


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("check.json", lambda run: run.pop("solvers"), "solvers is missing"),
        ("check.json", lambda run: run.update(version=3), "version 2, not 3"),
        ("check.json", lambda run: run["claims"][0].update(id="../x"), "the id is malformed"),
        (
            "check.json",
            lambda run: run["claims"][1].update(instances="1"),
            "claims[1].instances is",
        ),
        ("check.json", lambda run: run["claims"][0].update(assumes=["a/b"]), "this run lacks"),
        (
            "check.json",
            lambda run: run["claims"][0].update(verdict="proved", formal=None),
            "formal is",
        ),
        ("census-n4-k2.json", lambda run: run.update(format="x"), "not a stored result"),
        ("census-n4-k2.json", lambda run: run["histogram"].pop("8"), "does not add up"),
    ],
)
def test_a_damaged_result_gets_one_line(cli, copy, name, change, cause):
    edit(copy / "data" / name, change)
    outcome = cli("report")
    assert outcome.status == 2
    assert name in outcome.err
    assert cause in outcome.err
    assert outcome.err.count("\n") == 1


@pytest.mark.parametrize("name", ["claim-5.3", "lemma-6.1-minimality", "lemma-6.3"])
def test_a_damaged_counterexample_gets_no_page(cli, copy, name):
    edit_claim(copy, f"parameterized/{name}", lambda c: c["counterexample"].update(instance={}))
    before = contents(copy)
    outcome = cli("report")
    assert outcome.status
    assert name in outcome.err
    assert contents(copy) == before


def test_bad_places(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("file").touch()
    assert "is a file" in cli("report", "file").err
    assert "No such file" in cli("report", "--data", "absent").err
    assert "nothing to compare" in cli("report", "--check").err


def test_without_results_it_makes_quick_ones_and_says_so(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(build, "check", lambda _claims, run=build.check: run("one-term-*"))
    monkeypatch.setattr(census_data, "SMALL", [(3, 2)])
    assert "no stored results" in cli("report", "mine").err
    assert "from the quick scopes" in Path("mine/README.md").read_text()
    assert "n = 3, k = 2: 13 classes" in Path("mine/census.md").read_text()
    assert "no stored results" not in cli("report", "mine").err


@pytest.mark.slow
def test_a_first_report_from_nothing(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert [cli("report").status, cli("report", "--check").status] == [0, 0]


def test_a_rare_share_is_not_shown_as_none():
    shares = [0, Fraction(1, 10**9), Fraction(1, 8), 1 - Fraction(1, 10**9), 1]
    assert [*map(percent, shares)] == ["0%", "<0.1%", "12.5%", ">99.9%", "100%"]


def test_a_census_without_unknown_vertices_is_not_shown_as_one_with_all(cli, copy):
    cli("ndim", "--n", 3, "--k", 2, "--sigma", 0, "--save", copy / "data" / "census-none.json")
    assert cli("report").status == 0
    assert "n = 3, k = 2, σ = 0" in (copy / "census.md").read_text("utf-8")
