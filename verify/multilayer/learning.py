"""`learn`: the paper's learner on users' data, with its result checked against that data."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from numbers import Real
from random import Random
from typing import Any, NamedTuple, Unpack

from verify.errors import InputError
from verify.integers import whole_number
from verify.multilayer.batches import Score, StateColumns, at_least, firing, highest
from verify.multilayer.choices import Keywords
from verify.multilayer.examples import Examples, as_examples, read_examples
from verify.multilayer.guarantees import (
    SampleSize,
    best_sample_size,
    distinct_neighbourhoods,
    expected_error,
)
from verify.multilayer.inputs import as_network
from verify.multilayer.learner import Hypothesis
from verify.multilayer.network import Network
from verify.multilayer.ranges import Range
from verify.multilayer.sample_size import Rate
from verify.multilayer.sampling import count_mistakes, random_batches, random_target
from verify.multilayer.states import bit_string
from verify.multilayer.targets import as_thresholds, read_threshold_table
from verify.multilayer.training import Training

MAX_SAMPLES = 10**9


class Conflict(NamedTuple):
    """Examples that no thresholds of the vertex explain together."""

    vertex: str
    row: int
    state: int  # the vertex's next state in that row
    # Rows with the other next state; none if its thresholds alone rule it out.
    against: tuple[int, ...]


class Unexplained(InputError):
    """No threshold system on the network explains the examples."""

    def __init__(self, message: str, conflicts: Sequence[Conflict] = ()) -> None:
        super().__init__(message)
        self.conflicts = tuple(conflicts)  # one for each vertex at fault


@dataclass(frozen=True)
class Learned:
    network: Network
    thresholds: Hypothesis  # [v][i]; () outside V′ where no thresholds were given
    examples: int
    core: tuple[int, ...]  # the positions, from 0, of a minimal set of examples that teach the same
    enough: SampleSize  # for the ε and δ that were asked for
    target: Hypothesis | None = None  # kept only if it is complete and explains the examples
    mistakes: int | None = None  # among `tests` fresh configurations
    tests: int = 0

    @property
    def loss(self) -> float | None:
        """The share of fresh configurations whose successor differs from the target's."""
        return None if self.mistakes is None else self.mistakes / self.tests

    @property
    def expected_error(self) -> float:
        """A bound on the mean error after so many independent examples, of any distribution."""
        return expected_error(distinct_neighbourhoods(self.network), self.examples)

    def predict(self, configuration: Any) -> str:
        """The successor as a bit string, with ? for a vertex that has no thresholds."""
        network = self.network
        batch = StateColumns.from_bit_strings([bit_string(configuration, network)], network.n)
        parts = zip(network.neighbourhoods, self.thresholds, network.masters, strict=True)
        return "".join(
            str(firing(batch.scores(closed), own, master, 1)) if own else "?"
            for closed, own, master in parts
        )

    def to_json(self) -> dict[str, Any]:
        """An instance with "thresholds", which can be read again as a target."""
        return {
            **self.network.to_json(),
            "thresholds": [list(own) or None for own in self.thresholds],
            "examples": self.examples,
            "core": len(self.core),
            "tests": self.tests,
            "loss": self.loss,
        }


def learn(
    source: Any,
    examples: Any = None,
    *,
    target: Any = None,
    samples: int | None = None,
    epsilon: Rate = 0.1,
    delta: Rate = 0.1,
    p_zero: float = 0.5,
    tests: int = 10_000,
    seed: int = 0,
    progress: Callable[[float, float], None] | None = None,
    **keywords: Unpack[Keywords],
) -> Learned:
    """Learn the thresholds of V′ from examples, or from samples of a target system.

    `examples` is a file or (configuration, successor) pairs. `target` is "random", a CSV file,
    a list `[v][i]` or a mapping from names; it also supplies the thresholds outside V′. Without
    examples, `samples` configurations are drawn (by default the fewest proved enough for ε and
    δ), with each vertex 0 with probability `p_zero`. Raises Unexplained if no system fits.
    """
    network = as_network(source, **keywords)
    enough = best_sample_size(network, epsilon, delta)
    tests = whole_number(tests, "the number of tests", 1, MAX_SAMPLES)
    if not (isinstance(p_zero, Real) and 0 <= p_zero <= 1):
        raise InputError(f"the probability of state 0 must be from 0 to 1, not {p_zero!r}")
    given = _target(target, network, seed)
    _require_allowed(given, network)
    missing = next((v for v in network.unknown if not given[v]), None)
    report = progress or (lambda _done, _total: None)
    training = Training(network, given)
    if examples is not None:
        if samples is not None:
            raise InputError("give either examples or a number of samples, not both")
        from_file = isinstance(examples, str | os.PathLike)
        if not (from_file or isinstance(examples, Iterable)):
            raise InputError(
                "the examples are a file, or pairs of a configuration and its successor"
            )
        data = (read_examples if from_file else as_examples)(examples, network)
        explained = _fit_examples(training, data, given, examples if from_file else None)
        count = data.before.size
        if missing is not None or not explained:
            return Learned(network, tuple(training.thresholds), count, training.core(), enough)
    elif target is None:
        raise InputError('give examples, or a target to sample: its thresholds, or "random"')
    elif missing is not None:
        raise InputError(f"the target has no thresholds for vertex {network.name(missing)!r}")
    else:
        wanted = enough.examples if samples is None else samples
        count = whole_number(wanted, "the number of samples", 0, MAX_SAMPLES)
        for done, batch in random_batches(network.n, count, p_zero, Random(f"training {seed}")):
            training.fit_target(given, batch)
            report(done, count + tests)
    thresholds, mistakes = tuple(training.thresholds), 0
    for done, batch in random_batches(network.n, tests, p_zero, Random(f"tests {seed}")):
        mistakes += count_mistakes(network, given, [thresholds], batch)[0]
        report(count + done, count + tests)
    return Learned(network, thresholds, count, training.core(), enough, given, mistakes, tests)


def _target(target: Any, network: Network, seed: int) -> Hypothesis:
    if target is None:
        return ((),) * network.n
    if isinstance(target, str) and target.lower() == "random":
        return random_target(network, Random(f"target {seed}"))
    if isinstance(target, str | os.PathLike):
        return read_threshold_table(target, network)
    return as_thresholds(target, network)


def _require_allowed(target: Hypothesis, network: Network) -> None:
    for v in network.unknown if network.ranges else ():
        for i, (threshold, (low, high)) in enumerate(
            zip(target[v], network.allowed(v), strict=False)
        ):
            if not low <= threshold <= high:
                raise InputError(
                    f"the target gives vertex {network.name(v)!r} the threshold {threshold} on "
                    f"layer {network.layer_name(i)}, outside its range {low}..{high}"
                )


def _fit_examples(training: Training, data: Examples, given: Hypothesis, path: object) -> bool:
    """Train on the examples, and say whether the given thresholds explain them as well."""
    network, thresholds = training.network, training.thresholds
    rows, unknown = data.before.rows, set(network.unknown)
    conflicts, explained = [], True
    for v in (v for v in range(network.n) if v in unknown or given[v]):
        scores, ones = data.before.scores(network.neighbourhoods[v]), data.after.columns[v]
        master = network.masters[v]
        if v in unknown:
            training.fit(v, scores, ones, rows)
            explained = (
                explained and bool(given[v]) and firing(scores, given[v], master, rows) == ones
            )
        if wrong := firing(scores, thresholds[v], master, rows) ^ ones:
            row = _first(wrong)
            against = []
            if v in unknown and ones >> row & 1 == (master == "or"):
                against = _opposing_rows(scores, network.allowed(v), ones, rows, row)
            numbers = tuple(data.numbers[other] for other in against)
            conflicts.append(Conflict(network.name(v), data.numbers[row], ones >> row & 1, numbers))
    if conflicts:
        message = _complaint(conflicts, data.unit, ranged=bool(network.ranges))
        raise Unexplained(f"{path}: {message}" if path else message, conflicts)
    training.end_batch(data.before.size)
    return explained


def _first(rows: int) -> int:
    return (rows & -rows).bit_length() - 1


def _opposing_rows(
    scores: Sequence[Score], allowed: Sequence[Range], ones: int, rows: int, row: int
) -> list[int]:
    """A few rows with the other next state that rule out every layer as the cause of `row`'s.

    The row is a 1 under OR or a 0 under AND. A layer that its range rules out needs no such row.
    """
    bit = 1 << row
    layers = [
        (score, highest(score, bit), *own) for score, own in zip(scores, allowed, strict=True)
    ]
    if ones & bit:
        options = [at_least(score, own, rows ^ ones) for score, own, low, _ in layers if own >= low]
    else:
        options = [
            ones ^ at_least(score, own + 1, ones) for score, own, _, high in layers if own < high
        ]
    groups: list[int] = []
    for option in options:
        shared = next((i for i, group in enumerate(groups) if group & option), None)
        if shared is None:
            groups.append(option)
        else:
            groups[shared] &= option
    chosen = sorted(map(_first, groups))
    for candidate in list(chosen):
        rest = sum(1 << other for other in chosen if other != candidate)
        if all(option & rest for option in options):
            chosen.remove(candidate)
    return chosen


def _complaint(conflicts: Sequence[Conflict], unit: str, *, ranged: bool) -> str:
    vertex, row, state, against = conflicts[0]
    text = "no threshold system explains the examples: "
    text += f"{unit} {row} sends vertex {vertex!r} to {state}"
    if against:
        rows = (
            f"{unit} {against[0]}"
            if len(against) == 1
            else f"one of {unit}s {', '.join(map(str, against))}"
        )
        text += (
            f" under {'OR' if state else 'AND'}, yet on every layer "
            f"{'whose range allows that, ' if ranged else ''}its score is at least as "
            f"{'high' if state else 'low'} in {rows}, which sends it to {1 - state}"
        )
    else:
        text += f", against its {'allowed' if ranged else 'known'} thresholds"
    if others := [repr(conflict.vertex) for conflict in conflicts[1:]]:
        more = f" and {len(others) - 5:,} more" if len(others) > 5 else ""
        text += f" (also at fault: {', '.join(others[:5])}{more})"
    return text
