"""Section 5, up to Lemma 5.2: what is easy and what is hard for DNF and CNF."""

from collections.abc import Iterator
from functools import partial
from random import Random
from typing import Any, NamedTuple

from verify.claims.framework import Claim, Mutant, Refutation, Unchecked, always, ours, parts
from verify.consistency import kernel, reductions
from verify.consistency.formulas import solve_bounded_width, solve_with_backdoor
from verify.papers.parameterized import brute_force, pictures
from verify.papers.parameterized.explanations import ONLY_RANDOMISED, why_no_formula
from verify.papers.parameterized.rules import answer_for_all
from verify.papers.parameterized.scopes import (
    HITTING_SETS,
    HittingSet,
    consistency_claim,
    formula_scopes,
    graphs,
    labelled_sets,
    random_formula_instance,
    random_graph,
    scopes,
)
from verify.trusted.hypotheses import Formula, FormulaInstance, Graph, fits

_REDUCTIONS = (reductions.hitting_set_to_cnf, reductions.hitting_set_to_dnf)


def is_right(instance: FormulaInstance, answer: Formula | None, solvable: bool) -> bool:
    return not solvable if answer is None else solvable and fits(instance, answer)


def _short_terms_are_found(instance: FormulaInstance, extra: int = 0) -> bool:
    answer = solve_bounded_width(instance._replace(k=instance.k + extra))
    return is_right(instance, answer, brute_force.has_short_terms(instance))


def _reduces_hitting_set(case: HittingSet) -> bool:
    solutions = brute_force.hitting_sets(*case)
    built = [reduce(*case, as_printed=flag) for reduce in _REDUCTIONS for flag in (True, False)]
    for instance, forward, backward in {one.instance: one for one in built}.values():
        formula = solve_bounded_width(instance)
        if not brute_force.has_short_terms(instance) == (formula is not None) == bool(solutions):
            return False
        if not all(fits(instance, forward(chosen)) for chosen in solutions):
            return False
        if formula is not None and backward(formula) not in solutions:
            return False
    return True


def _same_answer_if_altered(case: HittingSet, extra: int = 0, keep: int | None = None) -> bool:
    _, n, k, samples = reductions.hitting_set_to_cnf(*case).instance
    altered = FormulaInstance("cnf", n, k + extra, samples[:keep])
    return brute_force.has_short_terms(altered) == bool(brute_force.hitting_sets(*case))


def _is_small_instance(case: HittingSet, as_printed: bool = False, spare: int = 1) -> bool:
    rows = max(len(case.family), case.k + 1) + spare
    return all(
        k == case.k and n <= max(case.n, k + 1) and len(dict(samples)) == len(samples) <= rows
        for _, n, k, samples in (one(*case, as_printed=as_printed).instance for one in _REDUCTIONS)
    )


def _sparse_instances(n: int) -> Iterator[FormulaInstance]:
    points = [0, *(1 << v for v in range(n))]
    return (FormulaInstance("term-dnf", n, 1, samples) for samples in labelled_sets(points))


def _random_sparse_instance(random: Random) -> FormulaInstance:
    n = random.randint(8, 40)
    units = [(1 << v, random.random() < 0.5) for v in range(n) if random.random() < 0.7]
    return FormulaInstance("term-dnf", n, 1, (*[(0, True)][: random.randint(0, 1)], *units))


class Colouring(NamedTuple):
    n: int
    edges: Graph
    k: int


def _reduces_colouring(case: Colouring, extra: int = 0) -> bool:
    instance, forward, backward = reductions.colouring_to_term_dnf(*case)
    instance = instance._replace(k=instance.k + extra)
    colours, formula = brute_force.colouring(*case), brute_force.few_terms(instance)
    if not is_right(instance, solve_with_backdoor(instance), colours is not None):
        return False
    if colours is None or formula is None:
        return colours is None and formula is None
    # The search needs no plain literal, but one may serve as the term of an isolated vertex.
    plain = [(1 << v, 0) for v in range(case.n) if not any(v in edge for edge in case.edges)]
    return (
        len(set(backward(formula))) <= case.k
        and brute_force.is_proper(backward(formula), case.edges)
        and brute_force.is_proper(backward((*plain, *formula)), case.edges)
        and fits(instance, forward(colours))
    )


def _colourings(n: int) -> Iterator[Colouring]:
    return (Colouring(n, edges, k) for edges in graphs(n) for k in range(n + 1))


def _random_colouring(random: Random) -> Colouring:
    n = random.randint(7, 8)
    return Colouring(n, random_graph(random, n), random.randint(2, 4))


_WIDTHS = "dnf", "cnf"
_SPARSE = scopes(
    "by variables, then samples",
    ("all such sample sets, n ≤ 5", parts("n = {}", _sparse_instances, range(1, 6))),
    ("all such sample sets, n ≤ 7", parts("n = {}", _sparse_instances, [6, 7])),
    ("8 to 40 variables", _random_sparse_instance),
)

CLAIMS: tuple[Claim[Any], ...] = (
    consistency_claim(
        "k-dnf-algorithm",
        "Trying the terms (clauses) of at most k literals decides whether a k-DNF (k-CNF) is "
        "consistent, and finds one, in XP time. Learning them is in XP-PAC.",
        place="Section 5, before Theorem 5.1",
        omits="XP-PAC-time, which needs another learner: this one draws about (2n + 1)ᵏ examples",
        **formula_scopes(_WIDTHS, "4 to 7 variables", partial(random_formula_instance, _WIDTHS)),
        conclusion=_short_terms_are_found,
        mutants=[Mutant("terms of k + 1 literals", partial(_short_terms_are_found, extra=1))],
    ),
    Claim(
        "theorem-5.1",
        "A PAC learner of k-CNF or k-DNF yields a randomised algorithm for Hitting Set, with "
        "one-sided error and in time polynomial in the learner's. So neither problem is in FPT-PAC "
        "unless W[2] has randomised FPT algorithms.",
        place="Theorem 5.1, for randomised algorithms",
        role="theorem",
        omits=ONLY_RANDOMISED,
        unchecked=Unchecked(),
    ),
    Claim(
        "theorem-5.1-reduction",
        "A family has a hitting set of size at most k exactly when a k-CNF accepts its sets and "
        "rejects the zero vector, or a k-DNF does the opposite. Solutions map both ways.",
        place="the reduction in Theorem 5.1",
        **HITTING_SETS,
        conclusion=_reduces_hitting_set,
        mutants=[
            Mutant("the zero vector is left out", partial(_same_answer_if_altered, keep=-1)),
            Mutant("clauses of k + 1 literals", partial(_same_answer_if_altered, extra=1)),
        ],
    ),
    Claim(
        "theorem-5.1-size",
        "Once an empty or repeated set is dealt with, the reduction in Theorem 5.1 keeps k and "
        "gives distinct samples: at most max(m, k + 1) + 1 for m sets, on at most max(n, k + 1) "
        "variables, in polynomial time.",
        **ours("for Theorem 5.1 and Definition 3.15"),
        **HITTING_SETS,
        conclusion=_is_small_instance,
        mutants=[
            Mutant("the empty set is a sample", partial(_is_small_instance, as_printed=True)),
            Mutant("one sample fewer", partial(_is_small_instance, spare=0)),
        ],
    ),
    consistency_claim(
        "one-term-remark",
        "If no sample sets more than one variable, a DNF with one term is consistent.",
        place="Section 5, before Lemma 5.2",
        **_SPARSE,
        conclusion=brute_force.has_few_terms,
        refutation=Refutation(
            "result",
            "one-term-remark-repaired",
            note="This is a side remark, and no theorem rests on it. Consistency is still easy in "
            "this case, which Lemma 5.2 covers with s = 0.",
            evidence=answer_for_all,
            picture=pictures.samples,
        ),
        explain=why_no_formula,
    ),
    consistency_claim(
        "one-term-remark-repaired",
        "If no sample sets more than one variable and the zero vector is not a negative sample, a "
        "DNF with one term is consistent.",
        place="Section 5, before Lemma 5.2",
        **_SPARSE,
        premise=lambda instance: (0, False) not in instance.samples,
        conclusion=lambda instance: fits(instance, kernel.one_term(instance)),
        mutants=[Mutant("the zero vector may be negative", premise=always)],
    ),
    Claim(
        "colouring-reduction",
        "With eᵢ positive for each vertex and eᵢ + eⱼ negative for each edge, the least number of "
        "terms is the chromatic number. Solutions map both ways.",
        place="Section 5, quoted from Pitt and Valiant",
        **scopes(
            "by vertices, then edges, then k; up to isomorphism",
            ("all graphs, n ≤ 5", parts("n = {}", _colourings, range(1, 6))),
            ("all graphs, n ≤ 6", parts("n = {}", _colourings, [6])),
            ("7 or 8 vertices", _random_colouring),
        ),
        conclusion=_reduces_colouring,
        mutants=[Mutant("one term more than colours", partial(_reduces_colouring, extra=1))],
        encode=Colouring._asdict,
    ),
)
