"""The certificate of a counterexample that a hunt found."""

from collections.abc import Container
from typing import Any

from verify.dimension import certify
from verify.dimension.solve import ndim
from verify.errors import InputError, Undecided
from verify.hunting.result import Hunt
from verify.runtime.budget import Budget
from verify.trusted.conjecture import MAX_LAYERS, MAX_VERTICES
from verify.trusted.recheck import envelope

PROOF_SECONDS = 120
_SHOWING_SECONDS = 2  # for a shattered set that the conjecture does not depend on


def require_certifiable(names: Container[str], has_majority: bool) -> None:
    if has_majority and "capacity" in names:
        raise InputError(
            "`recheck` cannot judge a capacity under majority, "
            "so there is no certificate or page for this conjecture"
        )


def certificate(hunt: Hunt, budget: Budget | None = None) -> dict[str, Any]:
    """That the network refutes the conjecture. Of a Python function, only its Ndim is certified."""
    if hunt.certificate:
        return hunt.certificate
    network = hunt.counterexample
    if network is None:
        raise InputError("the conjecture was not refuted, so there is nothing to certify")
    if network.n > MAX_VERTICES or network.k > MAX_LAYERS:
        raise InputError(
            f"a counterexample's certificate is limited to {MAX_VERTICES} vertices and "
            f"{MAX_LAYERS} layers"
        )
    require_certifiable(hunt.values, network.has_majority)
    needs_exact = "ndim" in hunt.values
    budget = (budget or Budget()).at_most(PROOF_SECONDS if needs_exact else _SHOWING_SECONDS)
    seconds = budget.remaining
    result = ndim(network, time_limit=seconds)
    if result.interrupted:
        raise KeyboardInterrupt
    dimension = certify.certificate(result, Budget(seconds))
    if needs_exact and dimension["ndim"] is None:
        raise Undecided(f"Ndim was not certified within {seconds:.0f} s")
    if not hunt.is_text:
        return dimension
    return envelope(
        "counterexample",
        claim="conjecture",
        expression=hunt.expression,
        where=hunt.where,
        values=hunt.values,
        instance=network.to_json(),
        evidence={"dimension": dimension},
    )
