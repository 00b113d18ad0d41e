"""Section 5, Lemma 5.2 and Theorem 5.6: the kernel, and the algorithm in its four variants."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import product
from random import Random
from typing import Any, NamedTuple

from verify.claims.framework import Claim, Mutant, Unchecked, ours, parts
from verify.consistency import instances, kernel
from verify.consistency.duality import swap_signs
from verify.consistency.formulas import solve_with_backdoor
from verify.papers.parameterized import brute_force
from verify.papers.parameterized.formulas import is_right
from verify.papers.parameterized.rules import keeps_the_answer, unlifted
from verify.papers.parameterized.scopes import (
    consistency_claim,
    formula_scopes,
    mask_families,
    random_formula_instance,
    scopes,
)
from verify.trusted.hypotheses import FormulaInstance

_PROBLEMS = ("term-dnf", "clause-cnf")


class Profile(NamedTuple):
    """The samples with one pattern on S. Small n alone would almost never fire Claim 5.3."""

    positives: int  # each with a variable of its own, like the negatives
    negatives: int
    plain: bool | None  # the label of the sample that sets nothing outside S, if there is one


class Backdoored(NamedTuple):
    instance: FormulaInstance
    s: int  # S is the first s variables

    def to_json(self) -> dict[str, Any]:
        return instances.to_json(self.instance) | {"s": self.s}


def _build(s: int, k: int, profiles: Iterable[tuple[int, Profile]]) -> Backdoored:
    n, samples = s, []
    for pattern, (positives, negatives, plain) in profiles:
        for label in [True] * positives + [False] * negatives:
            samples.append((pattern | 1 << n, label))
            n += 1
        if plain is not None:
            samples.append((pattern, plain))
    return Backdoored(FormulaInstance("term-dnf", n, k, tuple(samples)), s)


def _profiles(k: int) -> list[Profile]:
    return list(map(Profile._make, product(range(k + 4), range(3), (None, True, False))))


def _all_profiles(s: int, k: int) -> Iterator[Backdoored]:
    return (_build(s, k, enumerate(each)) for each in product(_profiles(k), repeat=1 << s))


_profile_parts = partial(parts, "s = {}, k = {}", _all_profiles)


def _random_profiles(random: Random) -> Backdoored:
    s, k = random.randint(2, 3), random.randint(1, 4)
    patterns = random.sample(range(1 << s), random.randint(2, 4))
    return _build(s, k, zip(patterns, random.choices(_profiles(k), k=len(patterns)), strict=True))


def _kernel(case: Backdoored) -> kernel.Reduced:
    return kernel.kernelize(case.instance, (1 << case.s) - 1)


def _is_small(case: Backdoored, fewer_samples: int = 0, fewer_variables: int = 0) -> bool:
    _, n, k, samples = _kernel(case).instance
    bound = 2**case.s * (case.instance.k + 2)
    within = len(samples) <= bound - fewer_samples and n <= case.s + bound + 1 - fewer_variables
    return within and k == case.instance.k


def _kernel_is_right(case: Backdoored) -> bool:
    """In both orders, as the order decides which of the freed variables stands for the others."""
    backwards = case._replace(instance=case.instance._replace(samples=case.instance.samples[::-1]))
    return _is_small(case) and all(
        keeps_the_answer(one.instance, _kernel(one)) for one in (case, backwards)
    )


def _backdoor_is_least(instance: FormulaInstance, margin: int = 0) -> bool:
    found = kernel.least_backdoor(instance)
    smaller = (s for s in range(1 << instance.n) if s.bit_count() < found.bit_count() + margin)
    is_backdoor = partial(brute_force.is_backdoor, instance)
    return is_backdoor(found) and not any(is_backdoor(s) for s in smaller if s != found)


def _unlabelled_instances(n: int) -> Iterator[FormulaInstance]:
    for points in mask_families(n):
        yield FormulaInstance("term-dnf", n, 1, tuple((x, True) for x in points))


def _random_sparse_samples(random: Random) -> FormulaInstance:
    n = random.randint(5, 9)
    points = {
        sum(1 << v for v in random.sample(range(n), random.randint(0, 3)))
        for _ in range(random.randint(2, 6))
    }
    return FormulaInstance("term-dnf", n, 1, tuple((x, True) for x in sorted(points)))


def _all_variants_are_right(instance: FormulaInstance, extra: int = 0, swap: bool = False) -> bool:
    solvable = brute_force.has_few_terms(instance)
    asked = instance._replace(k=instance.k + extra)
    answers = (solve_with_backdoor(asked, rare) for rare in (True, False))
    return all(is_right(instance, swap_signs(a) if a and swap else a, solvable) for a in answers)


def _random_variant(random: Random) -> FormulaInstance:
    """Half are dense. Half have a small backdoor, for either rare value, so that the rules fire."""
    if random.random() < 0.5:
        return random_formula_instance(_PROBLEMS, random)
    _, n, k, samples = _random_profiles(random).instance
    problem, flip = random.choice(_PROBLEMS), random.choice([0, (1 << n) - 1])
    is_cnf = problem == "clause-cnf"
    return FormulaInstance(problem, n, k, tuple((x ^ flip, a != is_cnf) for x, a in samples))


CLAIMS: tuple[Claim[Any], ...] = (
    consistency_claim(
        "least-backdoor",
        "A least S for Lemma 5.2 is every variable that two samples set, with all but one of each "
        "sample's other true variables. The paper assumes S without finding it.",
        **ours("for Lemma 5.2"),
        **scopes(
            "by variables, then samples; up to renaming",
            ("all sets of assignments, n ≤ 3", parts("n = {}", _unlabelled_instances, range(1, 4))),
            ("all sets of assignments, n ≤ 4", parts("n = {}", _unlabelled_instances, [4])),
            ("5 to 9 variables", _random_sparse_samples),
        ),
        conclusion=_backdoor_is_least,
        mutants=[Mutant("the least S is unique", partial(_backdoor_is_least, margin=1))],
    ),
    Claim(
        "lemma-5.2",
        "Learning k-term DNF is in FPT-PAC-time for k + s, where s variables are a backdoor of the "
        "support: O((kn + 1/δ)/ε) examples, and a function of k and s times a cubic number of "
        "steps.",
        place="Lemma 5.2",
        unchecked=Unchecked(),
    ),
    Claim(
        "lemma-5.2-kernel",
        "In cubic time the three rules leave an instance with the same k and the same answer, "
        "whose solutions lift, with at most 2ˢ(k + 2) samples on at most s + 2ˢ(k + 2) + 1 "
        "variables.",
        place="the kernel in Lemma 5.2",
        **scopes(
            "by s, then k, then the numbers of samples with each pattern on S",
            (
                "class profiles: s = 0, k ≤ 3; s = 1, k ≤ 1",
                _profile_parts([(0, 0), (0, 1), (0, 2), (0, 3), (1, 0), (1, 1)]),
            ),
            ("class profiles, s ≤ 1, k ≤ 3", _profile_parts([(1, 2), (1, 3)])),
            ("profiles with s = 2 or 3, k ≤ 4", _random_profiles),
        ),
        premise=lambda case: brute_force.is_backdoor(case.instance, (1 << case.s) - 1),
        conclusion=_kernel_is_right,
        mutants=[
            Mutant("one sample fewer", partial(_is_small, fewer_samples=1)),
            # The printed bound has room: at most k + 1 samples of a class keep their own variable.
            Mutant("2ˢ + 1 variables fewer", lambda c: _is_small(c, fewer_variables=2**c.s + 1)),
            Mutant("no lifting", lambda c: keeps_the_answer(c.instance, unlifted(_kernel(c)))),
        ],
    ),
    consistency_claim(
        "theorem-5.6",
        "Through the kernel, the algorithm decides whether a k-term DNF or a k-clause CNF is "
        "consistent and finds one, whether true or false is the rare value outside S. All four "
        "learning problems are in FPT-PAC-time for k + s, with the bounds of Lemma 5.2.",
        place="Theorem 5.6",
        role="theorem",
        **formula_scopes(
            _PROBLEMS, "4 to 7 variables, or profiles with s = 2 or 3", _random_variant
        ),
        conclusion=_all_variants_are_right,
        mutants=[
            Mutant("k + 1 terms or clauses", partial(_all_variants_are_right, extra=1)),
            Mutant("the signs are left swapped", partial(_all_variants_are_right, swap=True)),
        ],
    ),
)
