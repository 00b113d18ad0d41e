"""Checks a certificate of kind "counterexample": this instance refutes that claim.

Each claim has a checker of its own, which tests the premise and the failure of the conclusion.
It returns what it found and the rules that it relied on.
"""

from typing import Any

from verify.trusted import conjecture, refuted_multilayer, refuted_parameterized
from verify.trusted.instance import require

CHECKERS = {**refuted_multilayer.CHECKERS, **refuted_parameterized.CHECKERS}


def check(certificate: dict[str, Any]) -> tuple[str, tuple[str, ...]]:
    claim = certificate["claim"]
    if claim == "conjecture":
        return conjecture.check(certificate)
    require(claim in CHECKERS, "this release has no checker for the claim")
    finding, rules = CHECKERS[claim](certificate["instance"], certificate["evidence"])
    return f"{claim} is false: {finding}", tuple(rules)
