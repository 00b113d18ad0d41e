"""The exact dimension by CaDiCaL, on the frozen encodings of `trusted.encodings`."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from verify.dimension.narrowing import Interval, counting_bound
from verify.dimension.result import Dimension, Member
from verify.errors import EngineFault, InputError, Undecided
from verify.multilayer.network import Network
from verify.runtime.budget import Budget, remembered
from verify.solvers.sat import INCREMENTAL_PROOFS, Solver, solve
from verify.trusted.cnf import MAX_LITERALS, Formula
from verify.trusted.drat import check_proof, pack_proof, within_limits
from verify.trusted.encodings import ENCODINGS, Vertex, encode
from verify.trusted.instance import Invalid

ENCODING_OF = {"product": "product-1", "face": "face-1"}


class Capacity(NamedTuple):
    at_most: int
    proof: str  # checked and packed; empty unless asked for


class _TimedFormula(Formula):
    """Large formulas take seconds to build, and that counts against the limit too."""

    def __init__(self, budget: Budget) -> None:
        super().__init__()
        self._budget = budget

    def variable(self) -> int:
        if self.variables % 256 == 1:
            self._budget.check("the time limit ran out while the formula was being built")
        return super().variable()


def vertices_of(network: Network) -> list[Vertex]:
    return [
        Vertex(network.masters[v], network.neighbourhoods[v], network.allowed(v))
        for v in network.unknown
    ]


def _layers_in_play(vertex: Vertex) -> int:
    """Under OR and AND a repeated layer adds nothing, but under majority it has a vote."""
    return len(vertex.closed if vertex.master == "majority" else set(vertex.closed))


def estimated_literals(network: Network, rule: str) -> int:
    """An estimate of the formula's size, in the units of `trusted.cnf.MAX_LITERALS`."""
    vertices = vertices_of(network)
    # Only a guess at the capacities, to refuse quickly: nothing is concluded from it.
    guesses = [min(_layers_in_play(v), len(set().union(*v.closed)), 30) for v in vertices]
    slots = network.k * network.sigma if rule == "face" else sum(guesses)
    each_slot = sum(
        (2**guess if rule == "product" else 1) * 16 * (len(closed) + 3) + 8 * len(closed) ** 2
        for vertex, guess in zip(vertices, guesses, strict=True)
        for closed in vertex.closed
    )
    return slots * (each_slot + 6 * slots)


def fits(network: Network, rule: str) -> bool:
    return estimated_literals(network, rule) <= MAX_LITERALS


def require_fit(network: Network, rule: str) -> None:
    if rule == "face":
        network.refuse_majority("the face rule")
    if not fits(network, rule):
        advice = "the default engine takes any size"
        if network.has_majority:
            advice = "majority masters have no engine for large networks"
        raise InputError(
            f"this network is too large for a solver: its formula would have about "
            f"{estimated_literals(network, rule):,} literals and the limit is {MAX_LITERALS:,}; "
            f"{advice}"
        )


def checked(clauses: Sequence[Sequence[int]], proof: bytes) -> str:
    """The solver's proof, packed for a certificate once the trusted base accepts it."""
    if not within_limits(proof):
        raise Undecided("the proof is longer than a certificate allows")
    try:
        check_proof(clauses, proof)
    except Invalid as error:
        raise EngineFault(f"the SAT solver's proof was rejected: {error}") from None
    return pack_proof(proof)


def _for_solving(budget: Budget, prove: bool) -> Budget:
    """Checking a proof takes about as long as finding it, and cannot be cut short."""
    return budget.at_most(budget.remaining / 2) if prove else budget


@remembered
def _capacity(budget: Budget, name: str, vertex: Vertex, prove: bool) -> Capacity:
    """The most members that the vertex shatters on its own, found by trying each number."""
    size = 0
    while True:
        formula = _TimedFormula(budget)
        _, at_least = encode(formula, name, [vertex], [size + 1])
        formula.add(at_least[size + 1])
        model, proof = solve(formula.clauses, _for_solving(budget, prove), prove)
        if model is None:
            return Capacity(size, "" if proof is None else checked(formula.clauses, proof))
        size += 1


def capacity_sum_by_sat(network: Network, budget: Budget) -> int:
    """Σ c(v) as plain VC dimensions, under any master."""
    name = ENCODING_OF["product"]
    return sum(_capacity(budget, name, v.alone(), False).at_most for v in vertices_of(network))


class _Questions:
    """One solver that answers for every size, and remembers its proof of each no."""

    def __init__(
        self, network: Network, name: str, capacities: list[int], budget: Budget, prove: bool
    ) -> None:
        self._unknown, self._prove = network.unknown, prove
        self._formula = _TimedFormula(budget)
        self._slots, self._at_least = encode(self._formula, name, vertices_of(network), capacities)
        self.solver = Solver(self._formula.clauses, prove, INCREMENTAL_PROOFS, budget)
        self._proof = b""

    def ask(self, size: int, budget: Budget) -> list[Member] | None:
        if not self.solver.solve(budget, [self._at_least[size]]):
            self._proof = self.solver.proof() if self._prove else b""
            return None
        model = self.solver.model()
        return [
            Member(
                self._unknown[slot.owner], tuple(u for u, x in slot.states.items() if x in model)
            )
            for slot in self._slots
            if slot.used in model
        ]

    def proof_against(self, size: int) -> str:
        return checked([*self._formula.clauses, [self._at_least[size]]], self._proof)


def ndim_by_sat(
    network: Network,
    budget: Budget | None = None,
    rule: str = "product",
    prove: bool = False,
    start: Sequence[Member] = (),
) -> Dimension:
    """The dimension, or the interval proved when the time runs out or Ctrl-C comes.

    `rule="product"` assumes the product rule alone, `rule="face"` the face rule too. With `prove`,
    the upper bound rests on checked proofs, which `upper_evidence` holds; it is None only if the
    run stopped before the capacities were known. `start` is a set known to be shattered.
    """
    if rule not in ENCODING_OF:
        raise InputError(f'the rule is "product" or "face", not {rule!r}')
    require_fit(network, rule)
    name, budget = ENCODING_OF[rule], budget or Budget()
    ceiling = network.k * network.sigma if rule == "face" else counting_bound(network)
    interval = Interval(network, ceiling, start)
    evidence: dict[str, Any] | None = None
    proved = ceiling
    with interval.until_stopped():
        capacities = [_capacity(budget, name, v.alone(), prove) for v in vertices_of(network)]
        bounds = [entry.at_most for entry in capacities]
        stored = [entry._asdict() for entry in capacities]
        evidence = {"argument": "drat", "encoding": name, "capacities": stored}
        proved = interval.upper = sum(bounds)
        if len(start) < proved:
            questions = _Questions(network, name, bounds, budget, prove)
            with questions.solver:
                interval.narrow(questions.ask, _for_solving(budget, prove))
            if prove and interval.upper < proved:
                evidence["proof"] = questions.proof_against(interval.upper + 1)
                proved = interval.upper
    if prove:
        interval.upper = proved
    return interval.result("sat", ENCODINGS[name].rules, evidence if prove else None)
