"""CSV that is safe to open in a spreadsheet: text such as =1+1 stays text."""

import csv
from collections.abc import Iterable, Sequence
from io import StringIO

_FORMULA_STARTS = ("=", "+", "-", "@")


def text_cell(value: object) -> object:
    """Put an apostrophe before text that a spreadsheet would evaluate. Numbers are left alone."""
    if isinstance(value, str) and (
        value.lstrip().startswith(_FORMULA_STARTS) or value.startswith(("\t", "\r"))
    ):
        return f"'{value}"
    return value


def csv_text(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    # Quoting all text keeps it in one cell in spreadsheets that split at semicolons too.
    writer = csv.writer(text := StringIO(), lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows(map(text_cell, row) for row in (header, *rows))
    return text.getvalue()
