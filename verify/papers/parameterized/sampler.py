"""Section 3, the proof of Lemma 3.16: when a small error means no mistake at all."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from itertools import product
from random import Random
from typing import Any, NamedTuple

from verify.claims.framework import Claim, Mutant, Passage, Refutation, Table, parts
from verify.consistency import pac
from verify.papers.parameterized import pictures
from verify.papers.parameterized.scopes import distributions, scopes
from verify.trusted.hypotheses import members


class Sampling(NamedTuple):
    """A distribution on t samples, and the samples on which a hypothesis is wrong."""

    weights: tuple[int, ...]
    wrong: tuple[int, ...]

    @property
    def error(self) -> Fraction:
        return Fraction(sum(self.weights[i] for i in self.wrong), sum(self.weights))

    def to_json(self) -> dict[str, Any]:
        return {"problem": "sampler", "weights": [*self.weights], "wrong": [*self.wrong]}


@cache
def _accuracy_asked(t: int) -> Fraction:
    """The ε with which the solver calls its learner on t samples."""
    solver = pac.solver_from_learner(lambda _, epsilon, __: epsilon, lambda *_: True, 0.5)
    return Fraction(solver(tuple((point, True) for point in range(t))) or 0)


def _samplings(t: int) -> Iterator[Sampling]:
    for total in range(t, 3 * t + 1):
        for weights, wrong in product(distributions(t, total, 1), range(1 << t)):
            yield Sampling(weights, tuple(members(wrong)))


def _random_sampling(random: Random) -> Sampling:
    t = random.randint(5, 200)
    return Sampling((1,) * t, tuple(random.sample(range(t), random.randint(0, 2))))


def _small_error_is_none(case: Sampling) -> bool:
    return not case.wrong or case.error > _accuracy_asked(len(case.weights))


def _explain_sampling(case: Sampling) -> Iterator[Passage]:
    t, total = len(case.weights), sum(case.weights)
    yield (
        f"With t = {t} samples the proof asks the learner for error at most {_accuracy_asked(t)}. "
        f"The hypothesis below has error {case.error}, so the learner may always return it, and "
        "yet it is not consistent."
    )
    yield Table(
        "The sampler's distribution",
        ["sample", "probability", "the hypothesis is"],
        [
            [i + 1, Fraction(weight, total), "wrong" if i in case.wrong else "right"]
            for i, weight in enumerate(case.weights)
        ],
    )


_SAMPLINGS = scopes(
    "by samples t, then the probabilities' common denominator",
    ("t ≤ 4 samples, denominators ≤ 3t", parts("t = {}", _samplings, range(1, 5))),
    None,
    ("uniform on 5 to 200 samples", _random_sampling),
)

CLAIMS: tuple[Claim[Any], ...] = (
    Claim(
        "lemma-3.16-sampler",
        "Under any distribution whose support is the t samples, a hypothesis with error below "
        "1/(t + 1) is consistent with all of them.",
        place="proof of Lemma 3.16",
        **_SAMPLINGS,
        premise=lambda case: case.error < _accuracy_asked(len(case.weights)),
        conclusion=lambda case: not case.wrong,
        refutation=Refutation(
            "step",
            "lemma-3.16-sampler-repaired",
            affects=["lemma-3.16", "theorem-3.17"],
            note="The proof draws from whichever typical distribution λ provides. Uniform draws "
            "always serve: by Definition 3.3, distributions with equal supports have equal λ. "
            "The lemma has a second fault, which Theorem 3.17 inherits.",
            picture=pictures.distribution,
        ),
        explain=_explain_sampling,
        decode=lambda fields: Sampling(tuple(fields["weights"]), tuple(fields["wrong"])),
    ),
    Claim(
        "lemma-3.16-sampler-repaired",
        "Under the uniform distribution on t samples, a hypothesis with error at most 1/(t + 1) "
        "is consistent with all of them.",
        place="proof of Lemma 3.16",
        **_SAMPLINGS,
        premise=lambda case: len(set(case.weights)) == 1,
        conclusion=_small_error_is_none,
        mutants=[
            Mutant(
                "ε = 1/t",
                lambda case: not case.wrong or case.error > Fraction(1, len(case.weights)),
            )
        ],
    ),
)
