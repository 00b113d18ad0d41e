"""Checks a certificate of a consistency answer.

It holds an instance, a `hypothesis` or null, and `refutations`, each for one value of k. A
hypothesis is evaluated on every sample. A refutation is two equal samples with opposite labels, or
a DRAT proof for a formula that is rebuilt here from the instance.
"""

from typing import Any

from verify.trusted import consistency_encoding
from verify.trusted.hypotheses import (
    FORMULA_PROBLEMS,
    GRAPH_PROBLEMS,
    MAX_FORBIDDEN_ORDER,
    MAX_K,
    MAX_N,
    FormulaInstance,
    Graph,
    GraphInstance,
    Hypothesis,
    Instance,
    fits,
)
from verify.trusted.instance import require, whole


def _graph(edges: Any, n: int) -> Graph:
    ends = [(whole(u, 0, n - 1, "a vertex"), whole(v, 0, n - 1, "a vertex")) for u, v in edges]
    require(all(u != v for u, v in ends), "an edge is a loop")
    return tuple(sorted({(min(edge), max(edge)) for edge in ends}))


def parse_instance(data: dict[str, Any]) -> Instance:
    problem, n, k = (
        data["problem"],
        whole(data["n"], 0, MAX_N, "n"),
        whole(data["k"], 0, MAX_K, "k"),
    )
    samples = [(point, whole(label, 0, 1, "a label") == 1) for point, label in data["samples"]]
    if problem in FORMULA_PROBLEMS:
        require(all(len(x) == n and not x.strip("01") for x, _ in samples), "a sample is malformed")
        rows = tuple((int("0" + x[::-1], 2), label) for x, label in samples)
        return FormulaInstance(problem, n, k, rows)
    require(problem in GRAPH_PROBLEMS, "the problem is unknown")
    forbidden = tuple(
        (whole(h["n"], 1, MAX_FORBIDDEN_ORDER, "a forbidden order"), _graph(h["edges"], h["n"]))
        for h in (data["forbidden"] if problem == "deletion" else ())
    )
    graphs = tuple((_graph(edges, n), label) for edges, label in samples)
    return GraphInstance(problem, n, k, graphs, forbidden)


def _parse_hypothesis(instance: Instance, data: Any) -> Hypothesis:
    n = instance.n
    if isinstance(instance, GraphInstance):
        return frozenset(whole(v, 0, n - 1, "a vertex") for v in data)
    terms = [{whole(literal, -n, n, "a literal") for literal in term} for term in data]
    require(not any(0 in term for term in terms), "a literal is 0")
    return tuple(
        (sum(1 << (x - 1) for x in term if x > 0), sum(1 << (-x - 1) for x in term if x < 0))
        for term in terms
    )


def _check_refutation(instance: Instance, refutation: dict[str, Any]) -> set[str]:
    """The rules that it relies on."""
    if refutation["argument"] == "conflict":
        last = len(instance.samples) - 1
        one, other = (
            instance.samples[whole(i, 0, last, "a sample")] for i in refutation["samples"]
        )
        require(one[0] == other[0] and one[1] != other[1], "the two samples do not conflict")
        return set()
    from verify.trusted.drat import check_proof, unpack_proof

    require(refutation["argument"] == "drat", "the argument is unknown")
    require(refutation["encoding"] == consistency_encoding.NAME, "the encoding is unknown")
    encoding = consistency_encoding.encoding_of(instance)
    for step in refutation["steps"]:
        encoding.add(step)
    check_proof(encoding.formula.clauses, unpack_proof(refutation["proof"]))
    return {"heredity" for step in refutation["steps"] if "vertices" in step}


def check(certificate: dict[str, Any]) -> tuple[str, list[str]]:
    instance = parse_instance(certificate["instance"])
    found = certificate["hypothesis"] is not None
    require(certificate["consistent"] is found, "the answer is not the one that is proved")
    if found:
        hypothesis = _parse_hypothesis(instance, certificate["hypothesis"])
        require(fits(instance, hypothesis), "the hypothesis does not fit the instance")
    refuted, rules = set(), set()
    for refutation in certificate["refutations"]:
        k = whole(refutation["k"], 0, instance.k, "a refuted k")
        rules |= _check_refutation(instance._replace(k=k), refutation)
        refuted.add(k)
    require(found or instance.k in refuted, "nothing refutes the instance")
    statement = (
        f"{'some' if found else 'no'} {instance.problem} hypothesis with k = {instance.k}"
        f" is consistent with the {len(instance.samples)} samples (n = {instance.n})"
    )
    require(type(certificate["least"]) is bool, '"least" is neither true nor false')
    if certificate["least"]:
        # Every problem but one reads k as "at most k", so one refutation covers the smaller k.
        exact = instance.problem == "independent-set"
        covered = refuted if exact else range(max(refuted, default=-1) + 1)
        require(all(k in covered for k in range(instance.k)), "a smaller k is not refuted")
        statement += ", and none with a smaller k is"
    return statement, sorted(rules)
