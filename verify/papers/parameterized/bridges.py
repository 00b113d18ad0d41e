"""Section 3: from learners to consistency and back, with exact probabilities.

A concept on the points 0 … m − 1 is the mask of its positive points.
"""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache, partial
from itertools import count, cycle, product
from random import Random
from typing import Any, NamedTuple

from verify.claims.draws import ways
from verify.claims.framework import Claim, Mutant, Unchecked, ours, parts
from verify.consistency import pac
from verify.papers.parameterized import lengths, sampler
from verify.papers.parameterized.brute_force import Samples
from verify.papers.parameterized.scopes import distributions, mask_families, scopes
from verify.trusted.hypotheses import members

# Flipping a point's label in every concept changes nothing, so one labelling stands for all.
TRUTH = 0b101010101
EPSILONS = (Fraction(1, 2), Fraction(1, 5))
DELTAS = (Fraction(1, 2), Fraction(1, 20))


def _predict(concept: int, point: int) -> bool:
    return bool(concept >> point & 1)


def _labelled(points: int) -> Samples:
    return tuple((point, _predict(TRUTH, point)) for point in members(points))


def _weight(weights: Sequence[int], points: int) -> int:
    return sum(weight for point, weight in enumerate(weights) if points >> point & 1)


def _worst_consistent(ranked: Sequence[int], samples: Samples) -> int | None:
    seen = sum(1 << point for point, _ in samples)
    positive = sum(label << point for point, label in samples)
    return next((concept for concept in ranked if concept & seen == positive), None)


@cache
def _observed(m: int, hypotheses: int, epsilon: Fraction, delta: Fraction) -> tuple[int, list[Any]]:
    """How many samples the learner draws, and what it asks its solver for each set of points."""
    learner = pac.learner_from_solver(lambda samples: samples, hypotheses)
    drawn: list[tuple[int, bool]] = []

    def counting_oracle() -> tuple[int, bool]:
        drawn.append((0, True))
        return drawn[-1]

    learner(counting_oracle, epsilon, delta)
    oracles = (cycle(_labelled(points)).__next__ for points in range(1, 1 << m))
    return len(drawn), [(), *(learner(oracle, epsilon, delta) for oracle in oracles)]


class Learning(NamedTuple):
    concepts: tuple[int, ...]
    weights: tuple[int, ...]  # the distribution, up to a common factor
    epsilon: Fraction
    delta: Fraction

    def to_json(self) -> dict[str, Any]:
        target = TRUTH & (1 << len(self.weights)) - 1
        lists = {"concepts": [*self.concepts], "target": target, "weights": [*self.weights]}
        return lists | {"epsilon": str(self.epsilon), "delta": str(self.delta)}


def failure_probability(
    case: Learning, epsilon: Fraction, delta: Fraction, hypotheses: int | None = None
) -> Fraction:
    """Pr[error > case.ε] of the learner told ε, δ and |H|, on the least helpful solver."""
    told = hypotheses or len(case.concepts)
    draws, questions = _observed(len(case.weights), told, epsilon, delta)
    total = sum(case.weights)
    most = math.floor(case.epsilon * total)
    bad = [c for c in case.concepts if _weight(case.weights, c ^ TRUTH) > most]
    counts = ways(case.weights, draws)
    failing = (s for s in counts if _worst_consistent(bad, questions[s]) is not None)
    return Fraction(sum(counts[points] for points in failing), total**draws)


def _is_pac(case: Learning) -> bool:
    draws, _ = _observed(len(case.weights), len(case.concepts), case.epsilon, case.delta)
    bound = (math.log(len(case.concepts)) + 1 / float(case.delta)) / float(case.epsilon)
    is_the_bound = draws == math.ceil(round(bound, 9))
    return is_the_bound and failure_probability(case, case.epsilon, case.delta) <= case.delta


def _concepts(m: int, mistakes: Sequence[int]) -> tuple[int, ...]:
    return tuple((TRUTH ^ wrong) & (1 << m) - 1 for wrong in mistakes)


def _learning_problems(m: int) -> Iterator[Learning]:
    classes = [_concepts(m, mistakes) for mistakes in mask_families(m) if 0 in mistakes]
    return map(Learning._make, product(classes, distributions(m, 4), EPSILONS, DELTAS))


def _shattered(m: int) -> Iterator[Learning]:
    """Every concept on m equally likely points, where the examples needed grow with ln|H|."""
    return map(Learning._make, product([_concepts(m, range(1 << m))], [(1,) * m], EPSILONS, DELTAS))


def _random_class(random: Random, m: int) -> tuple[int, ...]:
    return _concepts(m, [0, *random.sample(range(1, 1 << m), random.randint(1, 12))])


def _random_learning_problem(random: Random) -> Learning:
    m = random.randint(5, 6)
    weights = tuple(random.choices([1, 2, 5], k=m))
    return Learning(_random_class(random, m), weights, random.choice(EPSILONS), DELTAS[0])


class Solving(NamedTuple):
    concepts: tuple[int, ...]
    points: int  # the mask of those that are samples
    delta: Fraction

    def to_json(self) -> dict[str, Any]:
        samples = [[point, int(label)] for point, label in _labelled(self.points)]
        return {"concepts": [*self.concepts], "samples": samples, "delta": str(self.delta)}


def success_probability(case: Solving, epsilon: Fraction | None = None) -> Fraction | None:
    """Pr[a consistent concept is returned]; None if an inconsistent one can be.

    The learner is that of Lemma 3.18 on the least helpful solver, and the draws are uniform.
    It works to `epsilon`, if given, whatever it is asked for.
    """
    samples = _labelled(case.points)
    weights = tuple(case.points >> point & 1 for point in range(case.points.bit_length()))
    worst_first = sorted(case.concepts, key=lambda concept: -_weight(weights, concept ^ TRUTH))
    learn = pac.learner_from_solver(partial(_worst_consistent, worst_first), len(worst_first))

    def learner(oracle: pac.Oracle[int], asked: pac.Real, delta: pac.Real) -> int | None:
        return learn(oracle, epsilon or asked, delta)

    def solve(drawn: int) -> tuple[int | None, int]:
        """The answer if the draws fall on just these points, and the number of draws."""
        places = [place for place, (point, _) in enumerate(samples) if drawn >> point & 1]
        tally = count()
        solver = pac.solver_from_learner(
            learner, _predict, case.delta, lambda among: among[places[next(tally) % len(places)]]
        )
        return solver(samples), next(tally)

    _, draws = solve(case.points)
    successes = 0
    for drawn, number in ways(weights, draws).items():
        if (concept := solve(drawn)[0]) is not None:
            if (concept ^ TRUTH) & case.points:
                return None
            successes += number
    return Fraction(successes, len(samples) ** draws)


def _solves(case: Solving, epsilon: Fraction | None = None, surely: bool = False) -> bool:
    success = success_probability(case, epsilon)
    if all((concept ^ TRUTH) & case.points for concept in case.concepts):
        return success == 0
    return success is not None and success >= (1 if surely else 1 - case.delta)


def _solving_problems(m: int) -> Iterator[Solving]:
    classes = [_concepts(m, mistakes) for mistakes in mask_families(m) if mistakes]
    return map(Solving._make, product(classes, range(1, 1 << m), DELTAS[:1]))


def _random_solving_problem(random: Random) -> Solving:
    concepts = _random_class(random, 6)[random.randint(0, 1) :]
    return Solving(concepts, random.randrange(1, 64), random.choice(DELTAS))


def _one_mistake_each(m: int) -> list[Solving]:
    """Only a learner that has seen every sample is safe, so the draws needed grow with t."""
    return [Solving(_concepts(m, [0, *(1 << p for p in range(m))]), (1 << m) - 1, DELTAS[0])]


_BY_POINTS = "by points, then concepts; up to renaming points and flipping labels"
_LEARNER = (
    f"up to 6 points with a concept wrong on each; the learner of Lemma 3.18; δ = {DELTAS[0]}"
)
_GRID = (
    "weights in quarters; equal weights on up to 9 shattered points; "
    f"{len(EPSILONS) * len(DELTAS)} settings of ε and δ"
)

CLAIMS: tuple[Claim[Any], ...] = (
    Claim(
        "definition-3.3-support",
        "A parameterization of distributions depends only on the support.",
        **ours("on Definition 3.3"),
        unchecked=Unchecked(),
    ),
    Claim(
        "lemma-3.16",
        "A PAC learner, run with ε = 1/(t + 1) on uniform draws from t samples, finds a consistent "
        "hypothesis with probability at least 1 − δ if there is one.",
        place="the probability in Lemma 3.16",
        omits="its promise of a short hypothesis, which its algorithm does not keep (see Theorem "
        "3.17, whose repair has the running time)",
        **scopes(
            _BY_POINTS,
            (
                f"all classes on ≤ 3 points; {_LEARNER}",
                [
                    *parts("{} points", _solving_problems, range(1, 4)),
                    *parts("a concept wrong on each of {} points", _one_mistake_each, range(4, 7)),
                ],
            ),
            (f"all classes on ≤ 4 points; {_LEARNER}", parts("{} points", _solving_problems, [4])),
            ("classes on 6 points", _random_solving_problem),
        ),
        conclusion=_solves,
        mutants=[
            Mutant("it succeeds with probability 1", partial(_solves, surely=True)),
            Mutant("ε = 1/2", partial(_solves, epsilon=Fraction(1, 2))),
        ],
    ),
    *sampler.CLAIMS,
    *lengths.THEOREM_3_17,
    Claim(
        "lemma-3.18",
        "A solver that finds a consistent hypothesis whenever H has one, given (ln|H| + 1/δ)/ε "
        "examples, returns one of error at most ε with probability at least 1 − δ. Already "
        "ln(1/δ) in place of 1/δ is enough.",
        place="the sample size in Lemma 3.18",
        omits="its use of a solver for short representations only, which fails (see Theorem 3.19, "
        "whose repair has the running time)",
        **scopes(
            _BY_POINTS,
            (
                f"all classes on ≤ 3 points; {_GRID}",
                [
                    *parts("{} points", _learning_problems, range(1, 4)),
                    *parts("{} shattered points", _shattered, range(4, 10)),
                ],
            ),
            (f"all classes on ≤ 4 points; {_GRID}", parts("{} points", _learning_problems, [4])),
            ("classes on 5 or 6 points", _random_learning_problem),
        ),
        conclusion=_is_pac,
        mutants=[
            Mutant(
                "the sample size ignores ln|H|",
                lambda case: failure_probability(case, case.epsilon, case.delta, 1) <= case.delta,
            ),
            Mutant(
                "the sample size ignores ε",
                lambda case: failure_probability(case, Fraction(1), case.delta) <= case.delta,
            ),
            Mutant(
                "the sample size ignores δ",
                lambda case: failure_probability(case, case.epsilon, Fraction(1)) <= case.delta,
            ),
        ],
    ),
    *lengths.THEOREM_3_19,
)
