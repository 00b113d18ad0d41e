"""`consistent`: is there a hypothesis that gives every sample its label?"""

import os
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any, cast

from verify.consistency.describe import as_lists, describe, describe_class
from verify.consistency.engines import ENGINES, decide, decide_least, largest_useful_k
from verify.consistency.formulas import backdoor_size
from verify.consistency.instances import Question
from verify.consistency.reading import question_of, read_forbidden, read_questions
from verify.consistency.tables import Columns
from verify.errors import InputError
from verify.runtime.budget import Budget
from verify.trusted.hypotheses import FormulaInstance, GraphInstance, Hypothesis, Instance, size_of


@dataclass(frozen=True, repr=False)
class Answer:
    """True exactly when a hypothesis is consistent."""

    question: Question  # under `least`, its k is the least one, or the largest worth trying
    solution: Hypothesis | None  # in the form that the algorithms and `label_of` use
    engine: str
    least: bool

    def __bool__(self) -> bool:
        return self.consistent

    @property
    def consistent(self) -> bool:
        return self.solution is not None

    @property
    def instance(self) -> Instance:
        return self.question.instance

    @property
    def k(self) -> int | None:
        """The bound that was asked about, or the least one. None if no k has a hypothesis."""
        return None if self.least and not self else self.instance.k

    @property
    def hypothesis(self) -> list[Any] | None:
        """The vertices, or each term's literals: 3 is the third variable and -3 its negation."""
        if self.solution is None:
            return None
        parts, names = as_lists(self.instance, self.solution), self.question.names
        if names and isinstance(self.instance, GraphInstance):
            return [names[v] for v in parts]
        return parts

    @property
    def text(self) -> str | None:
        return describe(self.instance, self.solution, self.question.names) if self else None

    @property
    def label(self) -> str | int | None:
        """A table's label column: its name, or else its number from 1."""
        return self.question.label

    @property
    def backdoor(self) -> int | None:
        """The size s of the least backdoor, for the problems of Theorem 5.6."""
        if self.instance.problem not in ("term-dnf", "clause-cnf"):
            return None
        return backdoor_size(cast(FormulaInstance, self.instance))

    def __str__(self) -> str:
        positive = self.question.positive
        remarks = {
            f"label column {self.label!r}": self.label,
            f"positive label {positive!r}": positive,
            f"backdoor size s = {(size := self.backdoor)}": size,
        }
        about = ", ".join(remark for remark, value in remarks.items() if value is not None)
        return (
            self._verdict() + (f" ({about})" if about else "") + (f"\n{self.text}" if self else "")
        )

    def _verdict(self) -> str:
        count = len(self.instance.samples)
        samples = f"the {count:,} distinct samples" if count != 1 else "the one sample"
        if conflict := self.question.conflict:
            return f"no: the same sample is positive at {conflict[0]} and negative at {conflict[1]}"
        if self.k is None:
            return f"no: for no k does a {self.instance.problem} hypothesis fit {samples}"
        allowed = describe_class(self.instance)
        if not self:
            return f"no: there is no {allowed} that fits {samples}"
        least = ", and no smaller k does" if self.least else ""
        return f"yes: this {allowed} fits {samples}{least}"

    def __repr__(self) -> str:
        return f"Answer(consistent={self.consistent}, k={self.k}, text={self.text!r})"

    def to_json(self) -> dict[str, Any]:
        return {
            "consistent": self.consistent,
            "hypothesis": self.hypothesis,
            "text": self.text,
            "problem": self.instance.problem,
            "n": self.instance.n,
            "k": self.k,
            "least": self.least,
            "samples": len(self.instance.samples),
            "conflict": self.question.conflict,
            "label": self.label,
            "backdoor": self.backdoor,
            "engine": self.engine,
        }


def settings_of(problem: str | None, k: int | None, forbidden: Any, least: bool) -> dict[str, Any]:
    """The fields of an instance that options set."""
    if least and k is not None:
        raise InputError("give k or ask for the least k, not both")
    if isinstance(forbidden, str | os.PathLike):
        forbidden = read_forbidden(forbidden)
    given = {"problem": problem, "k": 0 if least else k, "forbidden": forbidden}
    return {key: value for key, value in given.items() if value is not None}


def answer(question: Question, engine: str, least: bool, budget: Budget) -> Answer:
    if engine not in ENGINES:
        raise InputError(f"the engine is one of {', '.join(ENGINES)}, not {engine!r}")
    instance = question.instance
    find = decide_least if least else decide
    solution = None if question.conflict else find(instance, engine, budget)
    if least:
        k = largest_useful_k(instance) if solution is None else size_of(instance, solution)
        question = question._replace(instance=instance._replace(k=k))
    return Answer(question, solution, engine, least)


def consistent(
    source: Any,
    *,
    problem: str | None = None,
    k: int | None = None,
    n: int | None = None,
    forbidden: Any = None,
    label: Hashable | None = None,
    positive: Hashable | None = None,
    categorical: Sequence[Hashable] = (),
    ignore: Sequence[Hashable] = (),
    least: bool = False,
    engine: str = "auto",
    time_limit: float | None = None,
) -> Answer:
    """Find a hypothesis that gives every sample its label, or show that there is none.

    `source` is a file, a DataFrame, (X, y), pairs (sample, label), or an instance or its JSON
    form. A sample is a bit string, a row of 0s and 1s, a networkx graph, or an edge list on `n`
    vertices. Graphs share the union of their nodes. `forbidden` is a file or a list of graphs.
    `label`, `positive`, `categorical` and `ignore` describe a table's columns. Options override
    the source. Raises Undecided after `time_limit` seconds.
    """
    budget = Budget(time_limit)
    settings = settings_of(problem, k, forbidden, least) | ({} if n is None else {"n": n})
    listed = (
        (each,) if isinstance(each, str | int) else tuple(each) for each in (categorical, ignore)
    )
    columns = Columns(label, positive, *listed)
    if isinstance(source, str | os.PathLike):
        (_, question), *others = read_questions(source, settings, columns)
        if others:
            raise InputError(f"{source}: this is a batch; pass its instances one at a time")
    else:
        question = question_of(source, settings, columns)
    return answer(question, engine, least, budget)
