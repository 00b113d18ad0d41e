"""Section 5, Claims 5.3 to 5.5: the three reduction rules for k-term DNF.

Variables are numbered as in the claims, which loses no generality. So does taking S as large as
each claim allows, as a larger S only weakens the premise on the variables outside it.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from random import Random
from typing import Any

from verify.claims.framework import Claim, Json, Mutant, Passage, Refutation, parts
from verify.consistency import instances, kernel
from verify.consistency.describe import as_lists, describe
from verify.consistency.kernel import Reduced
from verify.multilayer.configurations import format_bits
from verify.papers.parameterized import brute_force, pictures
from verify.papers.parameterized.brute_force import has_few_terms
from verify.papers.parameterized.explanations import as_set, evaluation, why_no_formula
from verify.papers.parameterized.scopes import (
    consistency_claim,
    labelled_sets,
    random_samples,
    sample_sets,
    scopes,
)
from verify.trusted.hypotheses import Formula, FormulaInstance, fits


def keeps_the_answer(instance: FormulaInstance, step: Reduced | None) -> bool:
    """Both have a solution or neither, and the loosest and the tightest solution both lift."""
    if step is None:
        return False
    formula = brute_force.few_terms(step.instance)
    if formula is None or brute_force.few_terms(instance) is None:
        return formula is brute_force.few_terms(instance)
    tight = brute_force.tightened(step.instance, formula)
    return fits(instance, step.lift(formula)) and fits(instance, step.lift(tight))


def unlifted(step: Reduced | None) -> Reduced | None:
    return step and Reduced(step.instance, lambda formula: formula)


def _without_first(instance: FormulaInstance) -> FormulaInstance:
    return instance._replace(samples=instance.samples[1:])


def _drops_the_first(instance: FormulaInstance, step: Reduced | None) -> bool:
    is_the_rule = step is not None and step.instance == _without_first(instance)
    return is_the_rule and keeps_the_answer(instance, step)


def _certified(instance: Json) -> Json:
    from verify.consistency.certify import certificate
    from verify.consistency.solve import consistent

    return certificate(consistent(instance))


def answer_for_all(stored: Json) -> Json:
    return {"all": _certified(stored)}


def _answer_for_rest(stored: Json) -> Json:
    return _certified(stored | {"samples": stored["samples"][1:]})


def _pivots(k: int, patterns: Sequence[int]) -> tuple[tuple[int, bool], ...]:
    """The k + 2 positive samples of Claim 5.3. S is every variable after their own."""
    return tuple((1 << i | pattern << k + 2, True) for i, pattern in enumerate(patterns))


def _backdoor(instance: FormulaInstance) -> int:
    return (1 << instance.n) - (1 << instance.k + 2)


def _with_many_positives(n: int) -> Iterator[FormulaInstance]:
    most = 1 << n - 1 if n <= 4 else 2
    for size in range(2, n + most + 1):
        for k in range(max(0, size - 2 - most), min(n, size) - 1):
            for patterns in product(range(1 << n - k - 2), repeat=k + 2):
                pivots = _pivots(k, patterns)
                others = [x for x in range(0, 1 << n, 2) if (x, True) not in pivots]
                for samples in labelled_sets(others, sizes=[size - k - 2]):
                    yield FormulaInstance("term-dnf", n, k, pivots + samples)


def _random_with_many_positives(random: Random) -> FormulaInstance:
    k = random.randint(1, 4)
    s = random.randint(max(1, 4 - k), 3)
    pivots = _pivots(k, [random.randrange(1 << s)] * (k + 2))
    others = [(2 * x, label) for x, label in random_samples(random, k + s + 1, 8)]
    kept = [one for one in others if (one[0], True) not in pivots]
    return FormulaInstance("term-dnf", k + s + 2, k, (*pivots, *kept))


def _agree_on_backdoor(instance: FormulaInstance) -> bool:
    return len({x & _backdoor(instance) for x, _ in instance.samples[: instance.k + 2]}) == 1


def _drop_positive(instance: FormulaInstance, as_printed: bool = False) -> Reduced | None:
    return kernel.drop_positives(instance, _backdoor(instance), 0, as_printed=as_printed)


def _one_fewer_would_do(instance: FormulaInstance) -> bool:
    looser = instance._replace(k=instance.k + 1)
    return has_few_terms(looser) == has_few_terms(_without_first(looser))


def _setting(instance: FormulaInstance) -> str:
    k, n = instance.k, instance.n
    return (
        f"Take k = {k} and S = {as_set(range(k + 3, n + 1))}. Each of the first {k + 2} samples is "
        "positive and sets its own variable outside S, and only the first sets variable 1."
    )


def _explain_dropping(instance: FormulaInstance) -> Iterator[Passage]:
    formula = brute_force.few_terms(_without_first(instance))
    assert formula is not None
    yield _setting(instance)
    yield (
        f"The formula {describe(instance, formula)} agrees with every sample but "
        f"{format_bits(instance.samples[0][0], instance.n)}, so the claim promises one for all "
        "of them."
    )
    yield from why_no_formula(instance, formula)


def _meets_the_proof(instance: FormulaInstance) -> bool:
    return _agree_on_backdoor(instance) and has_few_terms(_without_first(instance))


def _all_terms_positive(instance: FormulaInstance) -> Formula | None:
    """A solution for the others with a plain literal in each term."""
    return brute_force.few_terms(_without_first(instance), [(1 << v, 0) for v in range(instance.n)])


def _positive_terms(stored: Json) -> Json:
    instance = instances.from_json(stored)
    assert isinstance(instance, FormulaInstance)
    formula = as_lists(instance, _all_terms_positive(instance) or ())
    return {"rest": _answer_for_rest(stored) | {"hypothesis": formula}}


def _some_term_lifts(instance: FormulaInstance, more_terms: int = 0) -> bool:
    """Each solution for the others has a term that accepts the first sample once ¬x₁ is dropped."""
    first, _ = instance.samples[0]
    failing = [(0, 1 << v) if first >> v & 1 else (1 << v, 0) for v in range(1, instance.n)]
    looser = _without_first(instance)._replace(k=instance.k + more_terms)
    return brute_force.few_terms(looser, failing) is None


def _explain_pigeonhole(instance: FormulaInstance) -> Iterator[Passage]:
    formula = _all_terms_positive(instance)
    assert formula is not None
    yield _setting(instance) + " They agree on S."
    yield (
        f"The formula {describe(instance, formula)} agrees with every sample after the first, "
        "although each of its terms has a positive literal. A positive literal in S does not stop "
        "a term from accepting several of these samples, so the pigeonhole count fails."
    )
    yield evaluation(instance, formula)


def _with_private_negative(n: int) -> Iterator[FormulaInstance]:
    for others, first, k in product(sample_sets(n - 1), range(1, 1 << n, 2), range(n + 1)):
        samples = ((first, False), *((2 * x, label) for x, label in others))
        yield FormulaInstance("term-dnf", n, k, samples)


def _random_with_private_negative(random: Random) -> FormulaInstance:
    n = random.randint(5, 8)
    first = random.randrange(1, 1 << n, 2)
    others = ((2 * x, label) for x, label in random_samples(random, n - 1, 12))
    return FormulaInstance("term-dnf", n, random.randint(1, 3), ((first, False), *others))


def _drop_negative(instance: FormulaInstance) -> Reduced | None:
    return kernel.drop_negatives(instance, (1 << instance.n) - 2, 0)


def _positive_would_do(instance: FormulaInstance) -> bool:
    flipped = instance._replace(samples=((instance.samples[0][0], True), *instance.samples[1:]))
    return has_few_terms(flipped) == has_few_terms(_without_first(flipped))


def _doubling_first(n: int, k: int, samples: brute_force.Samples) -> FormulaInstance:
    return FormulaInstance("term-dnf", n, k, tuple((2 * x | x & 1, a) for x, a in samples))


def _with_twin_variables(n: int) -> Iterator[FormulaInstance]:
    for samples, k in product(labelled_sets(range(1 << n - 1)), range(n + 1)):
        yield _doubling_first(n, k, samples)


def _random_with_twin_variables(random: Random) -> FormulaInstance:
    n = random.randint(5, 8)
    return _doubling_first(n, random.randint(1, 3), random_samples(random, n - 1, 12))


def _without_variables(instance: FormulaInstance, count: int) -> FormulaInstance:
    samples = tuple((x >> count, label) for x, label in instance.samples)
    return instance._replace(n=instance.n - count, samples=samples)


def _merges(instance: FormulaInstance) -> bool:
    step = kernel.merge_variables(instance, 0)
    is_the_rule = step is not None and step.instance == _without_variables(instance, 1)
    return is_the_rule and keeps_the_answer(instance, step)


_ORDER = "by variables, then samples, then k"
_MANY_POSITIVES = scopes(
    _ORDER,
    ("all instances, n ≤ 4", parts("n = {}", _with_many_positives, range(2, 5))),
    (
        "all instances, n ≤ 4; n = 5 with up to k + 4 samples",
        parts("n = {}, ≤ 2 more samples", _with_many_positives, [5]),
    ),
    ("6 to 9 variables", _random_with_many_positives),
)

CLAIMS: tuple[Claim[Any], ...] = (
    consistency_claim(
        "claim-5.3",
        "For i up to k + 2, let sample i be positive and, outside S, set just variable i. Let only "
        "the first sample set variable 1. If a k-term DNF agrees with all samples but the first, "
        "one agrees with all.",
        place="Claim 5.3",
        **_MANY_POSITIVES,
        premise=lambda instance: has_few_terms(_without_first(instance)),
        conclusion=has_few_terms,
        refutation=Refutation(
            "step",
            "claim-5.3-repaired",
            affects=["lemma-5.2", "theorem-5.6"],
            note="The missing premise, that the k + 2 samples agree on S, is stated in the text "
            "before the claim, and it holds wherever Lemma 5.2 applies the claim.",
            evidence=lambda stored: {"rest": _answer_for_rest(stored), **answer_for_all(stored)},
            picture=pictures.samples,
        ),
        explain=_explain_dropping,
    ),
    consistency_claim(
        "claim-5.3-repaired",
        "Claim 5.3 holds if the k + 2 samples agree on S. To lift a formula, drop ¬x₁ from its "
        "terms.",
        place="Claim 5.3",
        **_MANY_POSITIVES,
        premise=_agree_on_backdoor,
        conclusion=lambda instance: _drops_the_first(instance, _drop_positive(instance)),
        mutants=[
            Mutant("k + 1 samples are enough", _one_fewer_would_do),
            Mutant(
                "lift by a term without positive literals, as printed",
                lambda instance: _drops_the_first(instance, _drop_positive(instance, True)),
            ),
        ],
    ),
    consistency_claim(
        "claim-5.3-pigeonhole",
        "In the setting of Claim 5.3, with the k + 2 samples agreeing on S, every k-term DNF that "
        "agrees with all samples but the first has a term without positive literals.",
        place="proof of Claim 5.3",
        **_MANY_POSITIVES,
        premise=_meets_the_proof,
        conclusion=lambda instance: _all_terms_positive(instance) is None,
        refutation=Refutation(
            "step",
            "claim-5.3-pigeonhole-repaired",
            affects=["lemma-5.2", "theorem-5.6"],
            note="The proof needs only a term that accepts two of the other k + 1 samples, and the "
            "pigeonhole principle does give one.",
            evidence=_positive_terms,
            picture=pictures.samples,
        ),
        explain=_explain_pigeonhole,
    ),
    consistency_claim(
        "claim-5.3-pigeonhole-repaired",
        "In the setting of Claim 5.3, with the k + 2 samples agreeing on S, every k-term DNF that "
        "agrees with all samples but the first has a term that accepts the first too, once any "
        "¬x₁ is dropped from it.",
        place="proof of Claim 5.3",
        **_MANY_POSITIVES,
        premise=_meets_the_proof,
        conclusion=_some_term_lifts,
        mutants=[
            Mutant("the DNF may have k + 1 terms", lambda case: _some_term_lifts(case, 1)),
            Mutant("they need not agree on S", premise=lambda i: has_few_terms(_without_first(i))),
        ],
    ),
    consistency_claim(
        "claim-5.4",
        "A negative sample that alone sets variable 1 can be dropped: adding ¬x₁ to each term "
        "turns a k-term DNF for the other samples into one for all.",
        place="Claim 5.4",
        **scopes(
            _ORDER + "; up to renaming",
            ("all instances, n ≤ 3", parts("n = {}", _with_private_negative, range(1, 4))),
            ("all instances, n ≤ 4", parts("n = {}", _with_private_negative, [4])),
            ("5 to 8 variables", _random_with_private_negative),
        ),
        conclusion=lambda instance: _drops_the_first(instance, _drop_negative(instance)),
        mutants=[
            Mutant("the sample may be positive", _positive_would_do),
            Mutant("no lifting", lambda i: keeps_the_answer(i, unlifted(_drop_negative(i)))),
        ],
    ),
    consistency_claim(
        "claim-5.5",
        "If no sample tells variables 1 and 2 apart, a k-term DNF is consistent exactly when one "
        "without variable 1 is.",
        place="Claim 5.5",
        **scopes(
            _ORDER,
            ("all instances, n ≤ 3", parts("n = {}", _with_twin_variables, range(2, 4))),
            ("all instances, n ≤ 4", parts("n = {}", _with_twin_variables, [4])),
            ("5 to 8 variables", _random_with_twin_variables),
        ),
        conclusion=_merges,
        mutants=[
            Mutant(
                "both variables are dropped",
                lambda instance: (
                    has_few_terms(instance) == has_few_terms(_without_variables(instance, 2))
                ),
            )
        ],
    ),
)
