"""Finite classes, against their definitions and independent answers."""

import json
import re
from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from support import ROOT, networks, reference

from verify import EngineFault, InputError, dimensions, ndim
from verify.classes import search, solve

HEXAGON = ROOT / "small_instances" / "classes" / "hexagon.csv"


def values(result):
    return result.natarajan, result.graph, result.ds


def natarajan(behaviours):
    pairs = [combinations(set(column), 2) for column in zip(*behaviours, strict=True)]
    return any(behaviours.issuperset(product(*choice)) for choice in product(*pairs))


def graph(behaviours):
    patterns = [{tuple(np.equal(f, h)) for h in behaviours} for f in behaviours]
    return any(len(each) == 2 ** len(min(behaviours)) for each in patterns)


def ds(family):
    def differences(g, h):
        return tuple(i for i in range(len(g)) if g[i] != h[i])

    kept = {
        h for h in family if {differences(g, h) for g in family} >= {(i,) for i in range(len(h))}
    }
    return bool(kept) and (kept == family or ds(kept))


def literal(table, shattered):
    sets = (s for size in range(1, 6) for s in combinations(range(table.shape[1]), size))
    return max(
        (len(s) for s in sets if shattered(set(map(tuple, table[:, s].tolist())))), default=0
    )


def test_the_reference_answers():
    for row in reference("tables"):
        assert values(dimensions(row)) == (row["natarajan"], row["graph"], row["ds"]), row


@pytest.mark.parametrize("work", [1, solve._WORK_IN_A_TURN])
def test_random_tables_match_the_definitions_however_often_the_search_pauses(work, monkeypatch):
    monkeypatch.setattr(solve, "_WORK_IN_A_TURN", work)
    monkeypatch.setattr(solve, "_PACE", dict.fromkeys(solve._PACE, 1))
    random, seen = np.random.default_rng(work), set()
    for rows in range(1, 40):
        counts = random.integers(1, 7, 4) if rows % 2 else [9, 9]
        table = random.integers(counts, size=(rows, len(counts)))
        expected = tuple(literal(table, sense) for sense in (natarajan, graph, ds))
        assert values(dimensions(table)) == expected, table
        seen.add(expected)
    assert any(n < d for n, _, d in seen)
    assert any(d < g for _, g, d in seen)


@settings(max_examples=25)
@given(networks(max_n=3, max_k=2))
def test_a_networks_class_has_its_dimension(network):
    assert dimensions(network, None).natarajan == ndim(network).ndim


def test_at_the_time_limit_nothing_is_called_exact(cli):
    assert values(dimensions(np.eye(8), time_limit=0)) == (None, None, None)
    assert "0 to 2" in cli("dimensions", HEXAGON, "--time-limit", 0).out


def test_a_false_witness_is_withheld(monkeypatch):
    found = search.found
    monkeypatch.setattr(search, "found", lambda ended: (found(ended)[0], found(ended)[1][1:]))
    with pytest.raises(EngineFault):
        dimensions([[0], [1]])


def test_a_data_frame_names_its_points():
    frame = pd.DataFrame({"a": ["x", "x", "y", "y"], "same": 1, "b": [0, 1, 0, 1]})
    assert dimensions(frame).bounds["vc"].points == ("a", "b")
    with pytest.raises(InputError, match="row 2, column 1: the label is missing"):
        dimensions(pd.DataFrame({"a": pd.array([1, None])}))


@pytest.mark.parametrize(
    "table", [[], [[]], [1, 2], [[1], [1, 2]], [[[1]]], np.array([[np.nan]]), np.ones(3), "ab", {}]
)
def test_what_is_no_table_is_refused(table):
    with pytest.raises(InputError):
        dimensions(table)


@pytest.mark.parametrize(
    "text",
    [
        "0,0\n0,1\n1,0\n1,1\n",
        "My class\n\nx;y\n0;0\n0;1,0\n\nx;y\n1;0\n1.0;1\n",
        ",0,1\n0,0,0\n1,0,1\n2,1,0\n3,1,1\n",
        "0,,0\n0,,1\n1,,0\n1,,1\n",
        "f 0 0\ng 0 1\nh 1 0\ni 1 1\n",
        "no,no\nno,yes\nyes,no\nyes,yes\n",
        "x,y\nno,no\nno,yes\nyes,no\nyes,yes\n",
        '{"Table": [[0, 0], [0, 1], [1, 0], [1, 1]]}',
    ],
)
def test_tables_as_people_save_them(cli, tmp_path, text):
    (tmp_path / "class.txt").write_text(text)
    answer = cli("dimensions", tmp_path / "class.txt", "--json").json
    assert (answer["hypotheses"], answer["points"], answer["vc"]) == (4, 2, 2)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("0,1,2\n0,0,0\n1,1,1\n", "line 1: this row may be a header"),
        ("a,b\nc,d\n", "--no-header"),
        ("0,1\n0,1,1\n1,0,1\n", "line 1: 2 cells"),
        ("1,1,1\n0,,1\n1,1,1\n", "line 2: column 2: the label is missing"),
        ("cat,cat\nCat,cat\n", "line 2: column 1: 'Cat' and 'cat'"),
        ("source,target,layer\na,b,1\n", "--network"),
        ("x,y\nkg,m\n0,1\n1,0\n0,0\n", "--header|only this row"),
        ("1,1\n1,#REF!\n1,0\n0,0\n", "line 2: only this row has words"),
        ("x,y\n", "--header"),
        ("name,x,y\nf,0,1\ng,1,1\nTotal,1,2\n", "line 4: 'Total' looks like"),
        ("name,x,Remarks\nf,0,ok\ng,1,ok\nh,0,new\ni,1,new\n", "'Remarks' looks like"),
        ("", "no rows"),
    ],
)
def test_doubtful_tables_get_a_message(cli, tmp_path, text, cause):
    (tmp_path / "class.csv").write_text(text)
    outcome = cli("dimensions", tmp_path / "class.csv")
    assert outcome.status == 2
    assert re.search(cause, outcome.err)


def test_the_options_settle_what_a_file_is(cli, tmp_path):
    path = tmp_path / "class.csv"
    path.write_text("0,1,2\n0,0,0\n1,1,1\n")
    answers = [cli("dimensions", path, flag, "--json").json for flag in ("--header", "--no-header")]
    assert [answer["hypotheses"] for answer in answers] == [2, 3]
    assert "add --network" in cli("dimensions", path, "--columns", "1,2").err
    path.write_text("source,target\na,b\n")
    assert cli("dimensions", path, "--network", "--json").json["natarajan"] == 2


def test_a_batch_gives_a_line_for_each_table(cli):
    lines = cli("dimensions", ROOT / "tests" / "data" / "tables.jsonl", "--json").out.splitlines()
    assert [json.loads(line)["ds"] for line in lines] == [row["ds"] for row in reference("tables")]
