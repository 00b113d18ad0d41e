"""The clause builder and the proof checker."""

import base64
import random
import zlib
from itertools import product

import dratify
import pytest
from pysat.examples.genhard import PHP

from verify.solvers.export import dimacs_text, drat_text
from verify.solvers.sat import Solver, solve
from verify.trusted.cnf import FALSE, TRUE, Formula
from verify.trusted.drat import MAX_PROOF_BYTES, check_proof, pack_proof, unpack_proof
from verify.trusted.instance import Invalid

PIGEONS = PHP(5).clauses


def assignments(variables):
    for values in product((False, True), repeat=len(variables)):
        yield sum(values), [x if true else -x for x, true in zip(variables, values, strict=True)]


@pytest.mark.parametrize(("size", "limit"), list(product(range(6), range(7))))
def test_a_count_is_forced_both_ways(size, limit):
    formula = Formula()
    inputs = [formula.variable() for _ in range(size)]
    count = formula.count([*inputs, FALSE, TRUE], limit)
    gates = formula.any_of(inputs), formula.all_of(inputs)
    assert len(count) == limit + 1
    with Solver(formula.clauses) as solver:
        for ones, fixed in assignments(inputs):
            assert solver.solve(assumptions=fixed)
            expected = [ones + 1 >= j for j in range(limit + 1)] + [ones > 0, ones == size]
            for literal, true in zip([*count, *gates], expected, strict=True):
                assert not solver.solve(assumptions=[*fixed, -literal if true else literal])


@pytest.mark.parametrize(("least", "most"), list(product(range(-1, 6), repeat=2)))
def test_cardinality_bounds_in_and_out_of_range(least, most):
    formula = Formula()
    inputs = [formula.variable() for _ in range(4)]
    formula.at_least(inputs, least)
    formula.at_most(inputs, most)
    with Solver(formula.clauses) as solver:
        for ones, fixed in assignments(inputs):
            assert solver.solve(assumptions=fixed) == (least <= ones <= most)


@pytest.mark.parametrize("clauses", [PIGEONS, [[1], [-1]], [[1, 2], []], [[1, 1], [-1, -1]]])
def test_proofs_survive_packing_and_convince_a_second_checker(clauses):
    proof = unpack_proof(pack_proof(solve(clauses, prove=True).proof))
    check_proof(clauses, proof)
    formula = dratify.parse_dimacs(dimacs_text(clauses, ["two\nlines"]))
    assert dratify.check_proof(formula, drat_text(clauses, proof), engine="python").ok


@pytest.mark.parametrize(
    "proof",
    [
        b"",
        b"a\0",
        b"a\x02",
        b"x\x02\0",
        b"\0",
        b"a\x01\0",
        b"a\xff\x7f\0",
        b"a" + b"\xff" * 12 + b"\0",
    ],
)
def test_empty_and_damaged_proofs_are_rejected(proof):
    with pytest.raises(Invalid):
        check_proof(PIGEONS, proof)


def test_deleting_a_reason_does_not_let_its_opposite_in():
    # (1), (−1 2); delete the second, then claim (−2), which DRAT's RAT rule would allow.
    with pytest.raises(Invalid):
        check_proof([[1], [-1, 2]], b"d\x03\x04\0a\x05\0a\0")


def test_no_altered_proof_refutes_a_satisfiable_formula():
    proof, rng = solve(PIGEONS, prove=True).proof, random.Random(0)
    for _ in range(200):
        weaker = PIGEONS.copy()
        weaker.pop(rng.randrange(len(weaker)))
        altered = bytearray(proof)
        for _ in range(rng.randrange(3)):
            altered[rng.randrange(len(altered))] = rng.randrange(64)
        with pytest.raises(Invalid):
            check_proof(weaker, bytes(altered))


def test_a_small_text_cannot_unpack_to_a_huge_proof():
    text = base64.b64encode(zlib.compress(b"\x02" * (MAX_PROOF_BYTES + 9), 1)).decode()
    with pytest.raises(Invalid, match="longer"):
        unpack_proof(text)
