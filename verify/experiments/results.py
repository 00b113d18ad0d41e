"""Measurements, and the figures made of them."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from statistics import fmean, stdev
from typing import Any, Literal, NamedTuple

Agreement = Literal["agrees", "agrees in part", "differs", "cannot tell"]


@dataclass(frozen=True)
class Point:
    x: float
    mean: float
    deviation: float  # the standard deviation over the repeats
    repeats: int

    @property
    def band(self) -> tuple[float, float]:
        return self.mean - self.deviation, self.mean + self.deviation


@dataclass(frozen=True)
class Estimated(Point):
    """With a 95% interval, which allows for the repeats that a time limit left undecided."""

    low: float
    high: float
    undecided: int

    @property
    def band(self) -> tuple[float, float]:
        return self.low, self.high


@dataclass(frozen=True)
class Series:
    label: str
    points: Sequence[Point]
    style: int  # series that belong together share a colour
    dashed: bool = False


@dataclass(frozen=True)
class Chart:
    name: str
    title: str
    x_label: str
    y_label: str
    series: list[Series]
    logarithmic: str = ""  # the axis, "x" or "y"
    level: float | None = None  # of a line to compare with


@dataclass(frozen=True)
class Finding:
    statement: str  # what the paper's text says, in our words
    verdict: Agreement
    evidence: str


@dataclass(frozen=True)
class Figure:
    number: int | str  # the paper's, or the name of an experiment of ours
    title: str
    method: str
    panels: list[Chart]
    findings: list[Finding]
    notes: list[str] = field(default_factory=list)  # what was found, where the paper says nothing

    @property
    def heading(self) -> str:
        kind = "Figure" if isinstance(self.number, int) else "Experiment"
        return f"{kind} {self.number}: {self.title}"

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


class Settings(NamedTuple):
    seed: int
    repeats: int
    tests: int


Trial = Callable[[int], Sequence[float]]  # one repeat's values, from the repeat's number
Outcomes = list[list[tuple[float, ...]]]  # [trial][value][repeat]
Measure = Callable[[Sequence[Trial]], Outcomes]  # runs every repeat of each trial


def series(
    label: str, xs: Sequence[float], values: Sequence[Sequence[float]], style: int
) -> Series:
    points = [Point(x, fmean(v), stdev(v), len(v)) for x, v in zip(xs, values, strict=True)]
    return Series(label, points, style)
