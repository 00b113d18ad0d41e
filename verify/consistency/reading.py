"""Samples from files and Python values, and forbidden graphs from files."""

from collections.abc import Iterable, Mapping, Sized
from typing import Any

from verify.consistency.instances import Question, forbidden_family, parse_question, to_json
from verify.consistency.tables import Columns, below_header, table_question
from verify.errors import InputError, located
from verify.io import graph6
from verify.io.files import PathLike, is_batch, read_json, read_json_lines, read_suffix, read_text
from verify.io.tables import read_table, table_of_frame
from verify.trusted.hypotheses import FormulaInstance, GraphInstance


def _with_settings(fields: Any, settings: Mapping[str, Any]) -> Any:
    """The instance's fields, overridden by the user's options."""
    if not isinstance(fields, Mapping):
        return fields
    chosen = "forbidden" in settings or settings.get("problem", "deletion") != "deletion"
    replaced = ("problem", "forbidden") if chosen else ()
    return {**{key: fields[key] for key in fields if key not in replaced}, **settings}


def read_questions(
    path: PathLike, settings: Mapping[str, Any], columns: Columns
) -> list[tuple[str, Question]]:
    """Each instance of a file, after its place. Any name but .json and .jsonl is a table."""
    if not is_batch(path) and read_suffix(path) != ".json":
        table = below_header(read_table(path), columns)
        return [(str(path), table_question(table, settings, columns))]
    with located(path):
        _refuse(columns)
    entries = read_json_lines(path) if is_batch(path) else [(str(path), read_json(path))]
    questions = []
    for place, fields in entries:
        with located(place):
            questions.append((place, parse_question(_with_settings(fields, settings))))
    return questions


def question_of(source: Any, settings: Mapping[str, Any], columns: Columns) -> Question:
    """From a DataFrame, (X, y), pairs of a sample and its label, or an instance."""
    if _is_points_and_labels(source):
        points, labels = source
        if len(labels) != (count := points.shape[0] if hasattr(points, "shape") else len(points)):
            raise InputError(f"there are {count:,} samples, but {len(labels):,} labels")
        if not hasattr(points, "columns"):
            source = zip(
                points.toarray() if hasattr(points, "toarray") else points, labels, strict=True
            )
        elif columns.label is not None:
            raise InputError("give y or name a label column, not both")
        else:
            name = str(getattr(labels, "name", None) or "y")
            name += "'" if name in points.columns else ""
            source, columns = points.assign(**{name: list(labels)}), columns._replace(label=name)
    if hasattr(source, "columns"):
        return table_question(table_of_frame(source), settings, columns)
    _refuse(columns)
    if isinstance(source, FormulaInstance | GraphInstance):
        source = to_json(source)
    elif isinstance(source, Iterable) and not isinstance(source, Mapping):
        source = {"samples": source}
    return parse_question(_with_settings(source, settings))


def _is_points_and_labels(source: Any) -> bool:
    """Two samples with their labels are a pair too, but then its first half holds a label."""
    if type(source) not in (tuple, list) or len(source) != 2 or not isinstance(source[1], Sized):
        return False
    points = source[0]
    if hasattr(points, "shape"):
        return len(points.shape) == 2 or points.dtype.kind == "U"
    return isinstance(points, list | tuple) and all(isinstance(each, Sized) for each in points)


def _refuse(columns: Columns) -> None:
    for option, given, default in zip(Columns._fields, columns, Columns(), strict=True):
        if given != default:
            raise InputError(f"--{option} applies only to a table")


def _read_graph6(path: PathLike) -> list[dict[str, Any]]:
    graphs = []
    for place, words in graph6.words_by_line(read_text(path), path):
        with located(place):
            graphs += [{"n": n, "edges": edges} for n, edges in map(graph6.decode, words)]
    return graphs


def read_forbidden(path: PathLike) -> list[dict[str, Any]]:
    """A family of graphs, from graph6 (.g6) or from a JSON list, in its JSON form."""
    is_graph6 = read_suffix(path) in graph6.GRAPH6_SUFFIXES
    graphs: Any = _read_graph6(path) if is_graph6 else read_json(path)
    if isinstance(graphs, dict):
        graphs = graphs.get("forbidden", [graphs])
    with located(path):
        return [{"n": order, "edges": edges} for order, edges in forbidden_family(graphs)]
