import csv

import pytest

from verify.errors import InputError
from verify.io import tables
from verify.io.spreadsheet import csv_text
from verify.io.tables import column_finder, parse_table, read_table

ROWS = [("a", "b", "c"), ("1", "2", "3"), ("4", "5", "6")]


@pytest.mark.parametrize(
    "text",
    [
        "a,b,c\n1,2,3\n4,5,6",
        "a;b;c\n1;2;3\n4;5;6\n",
        "a\tb\tc\n1\t2\t3\n4\t5\t6\n",
        "a|b|c\n1|2|3\n4|5|6\n",
        "  a   b c\n1 2\t3\n4 5\t6 \n",
        "a, b , c\n\n1,2,3,,\n,,\n4,5,\u00a06\n",
        '"a" ,"b", "c"\n"1","2","3"\n4,5,6\n',
        "sep=;\na;b;c\n1;2;3\n4;5;6\n",
        "# a remark, with; every|separator\na b c\n% another\n1 2 3\n4 5 6\n",
        ",a,b,c\n,1,2,3\n,4,5,6\n",
    ],
)
def test_spellings_of_one_table(text):
    assert parse_table(text, "f").rows == ROWS


def test_rows_keep_their_lines_past_blank_rows_and_quoted_line_breaks():
    table = parse_table('a,b\n\n"x\ny",2\n# remark\n3,4\n', "f")
    assert list(table) == [(1, ("a", "b")), (3, ("x\ny", "2")), (6, ("3", "4"))]


def test_commas_inside_names_and_numbers_do_not_separate():
    assert parse_table("Lee, A;Wu, B\nLi, C;Ng, D", "f").rows[0] == ("Lee, A", "Wu, B")
    assert parse_table("1 2 0,5\n2 3 1,5", "f").rows[0] == ("1", "2", "0,5")
    assert parse_table("New York,Los Angeles\nSan Jose,El Paso", "f").width == 2


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b'a,b\n"c,d\ne,f\n', "line 2: a quotation"), (b"\n \n", "no rows"), (b"a\0,\0", "UTF-8")],
)
def test_bad_files_name_the_cause(tmp_path, content, cause):
    (tmp_path / "f.csv").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_table(tmp_path / "f.csv")


def test_too_many_lines_are_refused(monkeypatch):
    monkeypatch.setattr(tables, "MAX_LINES", 2)
    with pytest.raises(InputError, match="limit of 2 lines"):
        parse_table("a\nb\nc\n", "f")


def test_an_exact_spelling_beats_another_case():
    find = column_finder(("A", "a", "B"))
    assert [find("a"), find("A"), find("b"), find("c")] == [1, 0, 2, -1]


def test_formulas_stay_text_and_numbers_stay_numbers():
    rows = [["=1+1", -3], [" @x", 0.5], ['a;=1,"b"', None]]
    text = csv_text(["+h", "n"], rows)
    assert list(csv.reader(text.splitlines())) == [
        ["'+h", "n"],
        ["'=1+1", "-3"],
        ["' @x", "0.5"],
        ['a;=1,"b"', ""],
    ]
