"""Separates an edge list's rows from its titles, header and comments."""

from dataclasses import replace
from itertools import chain

from verify.io.tables import MAX_TITLE_ROWS, SPACES, Cells, TextTable, column_finder, is_number
from verify.multilayer.formats.columns import named_layout, role
from verify.plurals import counted


def edge_rows(
    table: TextTable, wanted: list[str], notes: list[str], hash_comments: bool
) -> TextTable:
    """The table below its header, which has the `wanted` columns or else the usual ones.

    With `hash_comments`, a row that starts with # may be a comment.
    """
    table = _with_header(table, wanted)
    if hash_comments:
        table = _without_hash_comments(table, notes)
    body = table.below_header(lambda cells: not _is_title(cells, table))
    # Words above numbers may as well be a title, unless separators make them into columns.
    is_columns = body.separator != SPACES and len(body.header) == body.width > 2
    if not (table.header or (is_columns and not any(map(is_number, body.header)))):
        body = replace(body, header=(), header_line=0)
    if titles := [line for line in body.titles if line != body.header_line]:
        where = f"line {titles[0]} to {titles[-1]}" if len(titles) > 1 else f"line {titles[0]}"
        notes.append(f"skipped {where} as a title")
    if body.header and body and body.rows[0].count("-") > 1:
        notes.append(f"skipped line {body.lines[0]} as units")
        return body.skip(1)
    return body


def first_is_stranger(table: TextTable) -> bool:
    """Whether the first row could be a header in words that are not known."""
    if table.header or table.titles or len(table) <= 2 or table.width <= 1:
        return False
    return not any(map(is_number, table.rows[0])) and not _recurs(table.rows[0], table)


def _with_header(table: TextTable, wanted: list[str]) -> TextTable:
    # A comment between spaces could be a sentence, so each of its words must be a heading.
    remarks = [
        (line, text)
        for line, text in table.comments[: 10 * MAX_TITLE_ROWS]
        if table.separator != SPACES
        or (len(words := text.split()[1:]) == table.width and all(map(role, words)))
    ]
    headings = [name for name in wanted if name and not name.isdecimal()]

    def has_headings(cells: Cells) -> bool:
        return len(cells) >= table.width and min(map(column_finder(cells), headings)) >= 0

    def has_layout(cells: Cells) -> bool:
        return named_layout(cells) is not None and _is_header(cells, table)

    for test in [has_headings, has_layout] if headings else [has_layout]:
        if (found := table.with_header(test, remarks)).header:
            return found
    return table.with_header(lambda cells: _is_header(cells, table))


def _is_header(cells: Cells, table: TextTable) -> bool:
    if len(cells) < table.width or sum(role(cell) is not None for cell in cells) < 2:
        return False
    # Vertices may well be called u and v, but then they, or the row's other cells, recur.
    doubtful = {cell for cell in cells if cell and (len(cell) <= 2 or not role(cell))}
    others = (row for row in table.rows if row != cells)
    return not any(map(is_number, cells)) and (
        not doubtful or doubtful.isdisjoint(chain.from_iterable(others))
    )


def _without_hash_comments(table: TextTable, notes: list[str]) -> TextTable:
    """Drop rows such as "#1 2 3", unless the file shows that its names can start with #."""
    if any(
        cell.startswith("#")
        for cells in table.rows
        if len(cells) == table.width
        for cell in cells[1:]
    ):
        return table
    like_edges = [
        line for line, cells in table if cells[0][:1] == "#" and len(cells) == table.width
    ]
    if like_edges:
        notes.append(
            f"skipped {counted(len(like_edges), 'comment')} from line {like_edges[0]} "
            "(quote a name that starts with #)"
        )
    return table.where(lambda cells: not cells[0].startswith("#"))


def _is_title(cells: Cells, table: TextTable) -> bool:
    index = table.rows.index(cells)
    words = [column for column, cell in enumerate(cells) if cell and not is_number(cell)]
    if not words or index + 1 == len(table) or index >= MAX_TITLE_ROWS:
        return False
    below = table.skip(index + 1)
    if table.header:
        return len(cells) != below.width or not _recurs(cells, below)
    if len(cells) != below.width:
        return not _recurs(cells, below)
    sample = [row for row in below.rows[-MAX_TITLE_ROWS:] if len(row) == len(cells)]
    over_numbers = [i for i in words if all(is_number(row[i]) for row in sample)]
    return len(over_numbers) >= 2 and not _recurs(cells, below)


def _recurs(cells: Cells, table: TextTable) -> bool:
    """Whether a word of the row is also in another row of the usual width."""
    words = {cell for cell in cells if cell and not is_number(cell)}
    others = (row for row in table.rows if row is not cells and len(row) == table.width)
    return not words.isdisjoint(chain.from_iterable(others))
