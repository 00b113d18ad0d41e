"""What a hunt found."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from verify.io.origin import header
from verify.multilayer.network import Network
from verify.runtime.open_answers import note_open


class Searched(NamedTuple):
    seconds: float
    seed: int
    enumerated: int  # every class with at most this many vertices was tried
    tried: int  # instances past those, with repeats
    undecided: int  # how many of them were dropped, as a value was not found in time
    interrupted: bool


@dataclass(frozen=True)
class Hunt:
    expression: str
    where: str | None
    scope: str  # what was gone through
    rules: tuple[str, ...]
    instances: int | None = None  # how many met the premise; None if a counterexample ended the run
    labelled: int | None = None
    counterexample: Network | None = None
    values: dict[str, int] = field(default_factory=dict)  # the counterexample's invariants
    position: int | None = None  # the counterexample's index in a batch
    undecided: tuple[int, ...] = ()  # indices in a batch whose exact dimension was out of reach
    search: Searched | None = None  # if a census did not settle it
    certificate: dict[str, Any] | None = field(default=None, repr=False, compare=False)  # rechecked
    is_text: bool = True  # if not, `expression` or `where` is only the name of a Python function

    def __post_init__(self) -> None:
        if self.verdict == "undecided":
            note_open(f"the hunt for {self.expression}")

    @property
    def verdict(self) -> str:
        if self.counterexample is not None:
            return "refuted"
        if self.undecided or self.search:
            return "undecided"
        return "holds" if self.instances else "vacuous"

    @property
    def is_smallest(self) -> bool:
        """Whether the counterexample is smallest in the scope, by vertices and then edges."""
        return not (self.undecided or self.search)

    def to_json(self) -> dict[str, Any]:
        return {
            **header("hunt"),
            "verdict": self.verdict,
            "counterexample": self.counterexample and self.counterexample.to_json(),
            "expression": self.expression,
            "where": self.where,
            "scope": self.scope,
            "instances": self.instances,
            "labelled": self.labelled,
            "values": self.values,
            "position": self.position,
            "undecided": list(self.undecided),
            "search": self.search and self.search._asdict(),
            "certified": self.certificate is not None,
            "rules": list(self.rules),
        }
