"""What a claim is: a scope of instances, a premise, a conclusion, and mutants that must fail."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, Literal, TypedDict, TypeVar, get_args

from verify.claims.verdict_files import read_verdicts
from verify.document.blocks import Picture
from verify.document.blocks import Table as Table
from verify.errors import InputError
from verify.runtime.open_answers import settled

if TYPE_CHECKING:
    from verify.claims.proofs import Proof

Case = TypeVar("Case")
Json = dict[str, Any]
Fault = Literal["result", "step", "extension"]
# A theorem of the paper, any other statement of it, a repair of one, or a statement of our own.
Role = Literal["theorem", "statement", "repair", "ours"]

AS_LISTED = "as listed"
KINDS: dict[Fault, str] = {
    "result": "a stated result is false",
    "step": "only a step of a proof is false; the result stands",
    "extension": "an extension that the paper does not assert is false",
}


@dataclass(frozen=True)
class Part(Generic[Case]):
    """One size of a scope. `instances()` gives the same instances in the same order each time."""

    label: str
    instances: Callable[[], Iterable[Case]]
    sampled: bool = False  # seeded draws, not every instance of this size
    split: bool = False  # deal the instances out to all cores; each core still lists them all


@dataclass(frozen=True)
class Scope(Generic[Case]):
    """Parts that are swept in turn, so the first counterexample is a smallest one under `order`."""

    description: str
    parts: Sequence[Part[Case]]
    order: str = AS_LISTED

    @classmethod
    def of(cls, instances: Iterable[Case], description: str | None = None) -> "Scope[Case]":
        """A scope of the given instances, in the given order."""
        kept = tuple(instances)
        label = description or f"{len(kept):,} given instances"
        return cls(label, [Part(label, partial(iter, kept), split=True)])

    def including(self, part: Part[Case], description: str) -> "Scope[Case]":
        """With one more part, which comes before any sampled ones."""
        return Scope(description, sorted([*self.parts, part], key=lambda p: p.sampled), self.order)


def parts(label: str, cases: Callable[..., Iterable[Any]], sizes: Iterable[Any]) -> list[Part[Any]]:
    """A part for each size: a number or a tuple, which `label.format` and `cases` take."""
    arguments = (size if isinstance(size, tuple) else (size,) for size in sizes)
    return [Part(label.format(*size), partial(cases, *size)) for size in arguments]


class Scopes(TypedDict, Generic[Case]):
    """Both scopes, for claims that share them."""

    scope: Scope[Case]
    full_scope: Scope[Case]


@dataclass(frozen=True)
class Mutant(Generic[Case]):
    """A false variant of a claim, with the premise or the conclusion replaced."""

    name: str
    conclusion: Callable[[Case], object] | None = None
    premise: Callable[[Case], object] | None = None


Passage = str | Table  # an explanation is a few sentences and tables


@dataclass(frozen=True)
class Refutation:
    """What it means for the paper that a claim is false."""

    kind: Fault
    repair: str = ""  # the id of the repaired twin
    affects: Sequence[str] = ()  # the ids of the claims that rest on this one
    note: str = ""
    needs_full: bool = False  # the quick scope is too small, so it replays the stored instance
    condition: str = ""  # if the refutation needs one, as a phrase: "unless P = NP"
    # From the stored instance, what else its checker in `verify.trusted` needs.
    evidence: Callable[[Json], Json] | None = None
    # From the picture's path, the instance and that evidence. A network is drawn without it.
    picture: Callable[[str, Any, Json], Picture] | None = None

    def to_json(self) -> Json:
        about = {"kind": self.kind, "meaning": KINDS[self.kind], "affects": list(self.affects)}
        return about | {"repair": self.repair, "note": self.note, "condition": self.condition}


@dataclass(frozen=True)
class Unchecked:
    """Why a statement has no finite check, and the claims that it rests on. Coq may prove it."""

    rests_on: Sequence[str] = ()
    gap: str = "It is not a finite statement."


def always(_case: object) -> bool:
    return True


def ours(subject: str = "") -> dict[str, Any]:
    """The place and the role of a claim that is not the paper's."""
    return {"place": f"ours, {subject}" if subject else "ours", "role": "ours"}


def to_json(case: Any) -> Any:
    """The case's own JSON form, or the case itself if it is JSON already, or else its repr."""
    own = case.to_json() if hasattr(case, "to_json") else case
    return json.loads(json.dumps(own, default=_plain, skipkeys=True))


def _plain(value: Any) -> Any:
    if hasattr(value, "to_json"):
        return value.to_json()
    return value.tolist() if hasattr(value, "tolist") else repr(value)  # numpy has `tolist`


@dataclass(frozen=True)
class Claim(Generic[Case]):
    """Every instance of the scope that meets the premise meets the conclusion."""

    id: str
    statement: str
    _: KW_ONLY
    scope: Scope[Case] | Iterable[Case] = field(default=(), repr=False)
    full_scope: Scope[Case] | None = field(default=None, repr=False)
    premise: Callable[[Case], object] = field(default=always, repr=False)
    conclusion: Callable[[Case], object] | None = field(default=None, repr=False)
    mutants: Sequence[Mutant[Case]] = field(default=(), repr=False)
    place: str = ""
    role: Role = "statement"  # its Paper marks the repairs
    omits: str = ""  # what the paper's numbered statement says beyond this claim, as a phrase
    assumes: Sequence[str] = ()  # ids of the claims that the check's own engine relies on
    # Z3's arguments for steps of its proof. Its Paper attaches them.
    proofs: Sequence["Proof"] = field(default=(), repr=False)
    refutation: Refutation | None = None
    unchecked: Unchecked | None = None
    explain: Callable[[Case], Iterable[Passage]] | None = field(default=None, repr=False)
    # Figures to show beside the verdict; the argument says whether the run is a full one.
    figures: Callable[[bool], Iterable[Passage]] | None = field(default=None, repr=False)
    encode: Callable[[Case], Any] = field(default=to_json, repr=False)
    decode: Callable[[Any], Case] | None = field(default=None, repr=False)
    # Set by its Paper. `replace` drops it, so a changed claim inherits no recorded verdict.
    verdict_file: Path | None = field(default=None, init=False, repr=False)

    def __post_init__(self) -> None:
        if (self.conclusion is None) == (self.unchecked is None):
            raise InputError(f"{self.id}: a claim needs either a conclusion or `unchecked`")
        if not all(isinstance(mutant, Mutant) for mutant in self.mutants):
            raise InputError(f"{self.id}: give each mutant as Mutant(name, conclusion)")
        if self.role not in get_args(Role):
            raise InputError(f"{self.id}: the role is one of {', '.join(get_args(Role))}")
        if self.refutation and self.refutation.kind not in KINDS:
            raise InputError(f"{self.id}: a refutation's kind is one of {', '.join(KINDS)}")
        if not isinstance(self.scope, Scope):
            # Mutants sweep the scope again, which a generator would not allow.
            object.__setattr__(self, "scope", Scope.of(self.scope))

    @property
    def name(self) -> str:
        """The id without its paper."""
        return self.id.rpartition("/")[2]

    @property
    def record(self) -> Json:
        """Its recorded `verdict` and `counterexample`, if it has any."""
        return read_verdicts(self.verdict_file).get(self.id, {}) if self.verdict_file else {}

    def scope_for(self, full: bool) -> Scope[Case]:
        assert isinstance(self.scope, Scope)
        return self.full_scope if full and self.full_scope else self.scope

    def mutated(self, mutant: Mutant[Case]) -> "Claim[Case]":
        return replace(
            self,
            premise=mutant.premise or self.premise,
            conclusion=mutant.conclusion or self.conclusion,
            explain=None,
        )

    def examine(self, case: Case) -> tuple[int, list[Case]]:
        """How many of the case's instances met the premise, and the counterexample, if any."""
        assert self.conclusion is not None
        if not self._answer(self.premise, case):
            return 0, []
        return 1, [] if self._answer(self.conclusion, case) else [case]

    def judge(self, case: Case) -> bool | None:
        """Whether the conclusion is true of the case; None if the premise is not."""
        met, counterexamples = self.examine(case)
        return not counterexamples if met else None

    def _answer(self, predicate: Callable[[Case], object], case: Case) -> bool:
        answer = settled(predicate, case)
        # A missing `return`, or a missing all(…), would otherwise settle the verdict in silence.
        if answer is None or isinstance(answer, Iterator):
            raise TypeError(f"a premise or conclusion must return true or false, not {answer!r}")
        return bool(answer)

    def describe(self) -> Json:
        """What can be said of the claim without running it."""
        about: Json = {
            "id": self.id,
            "statement": self.statement,
            "place": self.place,
            "role": self.role,
            "omits": self.omits,
            "assumes": list(self.assumes),
        }
        if self.refutation:
            about["refutation"] = self.refutation.to_json()
        if self.unchecked:
            about |= {"rests_on": list(self.unchecked.rests_on), "gap": self.unchecked.gap}
        return about


def blocks_to_json(blocks: Iterable[Passage]) -> list[Json]:
    return [
        {"text": block}
        if isinstance(block, str)
        else {
            "caption": block.caption,
            "header": [str(cell) for cell in block.header],
            "rows": [[str(cell) for cell in row] for row in block.rows],
        }
        for block in blocks
    ]
