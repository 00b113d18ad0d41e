"""The backdoor, the rules, the reductions and the PAC bridges."""

import random
from fractions import Fraction
from itertools import product

import pytest
from consistency_support import (
    all_terms,
    bit_samples,
    brute_force,
    random_formula_instance,
    random_graph,
    subsets,
)

from verify.consistency import pac, reductions
from verify.consistency.formulas import solve_with_backdoor
from verify.consistency.kernel import (
    drop_negatives,
    drop_positives,
    kernelize,
    least_backdoor,
    merge_variables,
    one_term,
)
from verify.consistency.sat import solve_by_sat
from verify.errors import InputError
from verify.trusted.hypotheses import FormulaInstance, fits, label_of


def term_dnf(k, text):
    return FormulaInstance("term-dnf", len(text.split()[0]) - 1, k, bit_samples(text))


def test_backdoor_is_least():
    rng = random.Random(1)
    for _ in range(200):
        points = rng.sample(range(64), rng.randint(0, 4))
        valid = [
            s
            for s in range(64)
            if all((x & ~s).bit_count() <= 1 for x in points)
            and not any(x & y & ~s for x in points for y in points if x != y)
        ]
        found = least_backdoor(FormulaInstance("term-dnf", 6, 1, tuple((x, True) for x in points)))
        assert found in valid
        assert found.bit_count() == min(map(int.bit_count, valid))


def test_each_single_rule_keeps_the_answer_and_lifts_every_solution():
    rng = random.Random(2)
    fired = set()
    for _ in range(300):
        instance = random_formula_instance(rng, "term-dnf")._replace(k=1)
        backdoor, only = rng.choice([0, 1]), rng.randrange(5)
        steps = {
            "positive": drop_positives(instance, backdoor, only),
            "negative": drop_negatives(instance, backdoor, only),
            "variable": merge_variables(instance, only),
        }
        for rule, step in steps.items():
            if step:
                fired.add(rule)
                smaller = step.instance
                assert smaller.n + len(smaller.samples) == instance.n + len(instance.samples) - 1
                assert (brute_force(smaller) is None) == (brute_force(instance) is None)
                for term in all_terms(smaller.n):
                    assert not fits(smaller, (term,)) or fits(instance, step.lift((term,)))
    assert len(fired) == 3


def test_kernel_keeps_the_answer_within_its_bounds():
    rng = random.Random(3)
    for _ in range(150):
        s, k, n = rng.randint(0, 2), rng.randint(0, 3), 40
        points = [rng.getrandbits(s) | 1 << v for v in range(s, n - 2)] + list(range(1 << s))
        chance = [rng.choice([0, 0.2, 0.8]) for _ in range(1 << s)]
        samples = tuple((x, rng.random() < chance[x % (1 << s)]) for x in points)
        instance = FormulaInstance("term-dnf", n, k, samples)
        kernel, lift = kernelize(instance)
        assert len(kernel.samples) <= 2**s * (k + 2)
        assert kernel.n <= s + 2**s * (k + 2) + 1
        found = solve_by_sat(kernel).hypothesis
        assert (found is None) == (solve_by_sat(instance).hypothesis is None)
        assert found is None or fits(instance, lift(found))


def test_claim_5_3_needs_agreement_on_the_backdoor():
    instance = term_dnf(1, "1001+ 0100+ 0010+ 0001-")
    assert brute_force(instance) is None
    assert brute_force(drop_positives(instance, 0b1000, 0, as_printed=True).instance) is not None
    assert drop_positives(instance, 0b1000, 0) is None


def test_one_term_needs_a_zero_vector_that_is_not_negative():
    for text, enough in ("000+ 100+ 010- 001+", True), ("00- 10+ 01+", False):
        assert fits(term_dnf(1, text), one_term(term_dnf(1, text))) == enough


@pytest.mark.parametrize("name", ["cnf", "dnf", "fvs"])
def test_hitting_set_reductions(name):
    rng = random.Random(4)
    for _ in range(120):
        family, k = rng.choices(subsets(4, 4), k=rng.randint(0, 3)), rng.randint(0, 2)
        instance, forward, backward = getattr(reductions, f"hitting_set_to_{name}")(4, family, k)
        hitting = [s for s in subsets(4, k) if all(s & member for member in family)]
        assert len({x for x, _ in instance.samples}) == len(instance.samples)
        assert all(fits(instance, forward(s)) for s in hitting)
        found = solve_by_sat(instance).hypothesis
        assert not hitting if found is None else backward(found) in hitting


def test_the_printed_fvs_reduction_loses_small_sets():
    printed = reductions.hitting_set_to_fvs(2, [{0}, {1}], 1, as_printed=True)
    assert fits(printed.instance, frozenset())
    assert brute_force(reductions.hitting_set_to_fvs(2, [{0}, {1}], 1).instance) is None


def test_colouring_reduction():
    rng = random.Random(5)
    for _ in range(60):
        edges, k = random_graph(rng, 5, 0.5), rng.randint(1, 3)
        proper = [c for c in product(range(k), repeat=5) if all(c[u] != c[v] for u, v in edges)]
        instance, forward, backward = reductions.colouring_to_term_dnf(5, edges, k)
        assert all(fits(instance, forward(colours)) for colours in proper)
        found = solve_with_backdoor(instance)
        assert not proper if found is None else backward(found) in proper


SHELL = FormulaInstance("term-dnf", 5, 2, ())
TARGET = ((0b00011, 0), (0b00100, 0b11000))
LEARNER = pac.learner_from_solver(
    lambda samples: solve_with_backdoor(SHELL._replace(samples=samples)),
    pac.hypothesis_count("term-dnf", 5, 2),
)


def predict(formula, x):
    return label_of(SHELL, formula, x)


def test_a_solver_learns():
    rng = random.Random(6)
    draws = []

    def oracle():
        draws.append(rng.getrandbits(5))
        return draws[-1], predict(TARGET, draws[-1])

    learned = LEARNER(oracle, Fraction(1, 10), Fraction(1, 10))
    assert len(draws) == 210  # (2 ln 244 + 10) * 10
    assert sum(predict(learned, x) != predict(TARGET, x) for x in range(32)) <= 3


def test_a_learner_solves_when_it_is_sampled_uniformly():
    samples = tuple((x, predict(TARGET, x)) for x in range(32))
    solver = pac.solver_from_learner(LEARNER, predict, Fraction(1, 100))
    assert fits(SHELL._replace(samples=samples), solver(samples))
    assert solver(tuple((x, x.bit_count() % 2 == 1) for x in range(32))) is None
    assert pac.solver_from_learner(LEARNER, predict, 0.5, lambda some: some[0])(samples) is None


@pytest.mark.parametrize(("problem", "count"), [("dnf", 2**19), ("fvs", 7), ("clause-cnf", 784)])
def test_hypothesis_count(problem, count):
    assert pac.hypothesis_count(problem, 3, 2) == count


@pytest.mark.parametrize("arguments", [(0, 0.5, 0.5), (2, 0, 0.5), (2, 0.5, 2)])
def test_sample_size_refuses_nonsense(arguments):
    with pytest.raises(InputError):
        pac.sample_size(*arguments)
