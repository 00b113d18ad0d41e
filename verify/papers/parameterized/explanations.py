"""Pieces of the explanations that come with counterexamples."""

from collections.abc import Iterable, Iterator

from verify.claims.framework import Passage, Table
from verify.consistency.describe import describe
from verify.multilayer.configurations import format_bits
from verify.papers.parameterized import brute_force
from verify.trusted.hypotheses import Formula, FormulaInstance, Graph, label_of

ONLY_RANDOMISED = (
    "the printed assumption FPT ≠ W[2], which does not exclude randomised algorithms, and the "
    "standard passage from counted steps to complexity classes"
)


def as_set(elements: Iterable[int]) -> str:
    listed = ", ".join(map(str, sorted(elements)))
    return f"{{{listed}}}" if listed else "∅"


def as_edges(graph: Graph) -> str:
    return ", ".join(f"{u}–{v}" for u, v in graph) or "none"


def evaluation(instance: FormulaInstance, *formulas: Formula) -> Table:
    return Table(
        "The samples, with variable 1 leftmost, and the value of each formula",
        ["sample", "label", *(describe(instance, formula) for formula in formulas)],
        [
            [
                format_bits(x, instance.n),
                int(label),
                *(int(label_of(instance, f, x)) for f in formulas),
            ]
            for x, label in instance.samples
        ],
    )


def why_no_formula(instance: FormulaInstance, *also_show: Formula) -> Iterator[Passage]:
    """Why k terms are too few, and the samples."""
    enough = brute_force.few_terms(instance._replace(k=len(instance.samples)))
    assert enough is not None
    shown = [*also_show, enough]
    if instance.k == 1:
        positives = instance._replace(samples=tuple(one for one in instance.samples if one[1]))
        tightest = brute_force.tightened(positives, ((0, 0),))
        wrong = next(x for x, a in instance.samples if not a and label_of(instance, tightest, x))
        strictest = describe(instance, tightest) if any(tightest[0]) else "the empty one, “true”"
        yield (
            "A single term that accepts all positive samples can use only literals that they all "
            f"satisfy. The strictest such term is {strictest}, and even that "
            f"accepts the negative sample {format_bits(wrong, instance.n)}."
        )
        shown.insert(-1, tightest)
    yield f"The least number of terms is {len(enough)}, as in {describe(instance, enough)}."
    yield evaluation(instance, *shown)
