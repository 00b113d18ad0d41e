"""The two symmetries of Section 5. Each changes a solution only by `swap_signs`."""

from verify.trusted.hypotheses import Formula, FormulaInstance

_DUAL = {"term-dnf": "clause-cnf", "clause-cnf": "term-dnf", "dnf": "cnf", "cnf": "dnf"}


def negate_labels(instance: FormulaInstance) -> FormulaInstance:
    """The instance that the negated formula solves: CNF for DNF, and DNF for CNF."""
    problem, n, k, samples = instance
    return FormulaInstance(_DUAL[problem], n, k, tuple([(x, not label) for x, label in samples]))


def negate_variables(instance: FormulaInstance) -> FormulaInstance:
    problem, n, k, samples = instance
    every = (1 << n) - 1
    return FormulaInstance(problem, n, k, tuple([(x ^ every, label) for x, label in samples]))


def swap_signs(formula: Formula) -> Formula:
    return tuple([(negated, plain) for plain, negated in formula])
