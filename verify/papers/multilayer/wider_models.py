"""What is left of Theorem 4.8 on directed layers, and under ranges of thresholds."""

from verify.claims.framework import Mutant, ours
from verify.papers.multilayer.bounds import (
    TOO_HIGH,
    TOO_LOW,
    at_least_sigma,
    at_most_k_sigma,
    within_bounds,
)
from verify.papers.multilayer.rows import CensusKind, census_claim
from verify.papers.multilayer.scopes import UpTo

_RULES = "1..deg+1", "0..2", "deg..deg+2"
_DIRECTED = CensusKind(models=[{"directed": True}], limits="directed")
_RANGES = CensusKind(
    models=[{"directed": True, "thresholds": rule} for rule in _RULES],
    limits=f"directed, with the thresholds {', '.join(_RULES)}",
)

CLAIMS = (
    census_claim(
        "directed-layers",
        "On directed layers too, with any OR and AND masters, σ ≤ Ndim ≤ kσ. So one directed layer "
        "has Ndim = σ.",
        **ours("beyond the paper's model"),
        scope=_DIRECTED.scope(UpTo(4, 1), UpTo(3, 2)),
        full_scope=_DIRECTED.scope(UpTo(5, 1), UpTo(4, 2, masters="uniform"), UpTo(3, 3)),
        assumes=["product-rule"],
        conclusion=within_bounds,
        mutants=[TOO_HIGH, TOO_LOW],
    ),
    census_claim(
        "threshold-ranges",
        "Whatever range each threshold is kept to, on directed or undirected layers and with any "
        "OR and AND masters, Ndim ≤ kσ.",
        **ours("beyond the paper's model"),
        scope=_RANGES.scope(UpTo(3, 2)),
        full_scope=_RANGES.scope(UpTo(4, 2, masters="or"), UpTo(3, 3)),
        assumes=["product-rule"],
        conclusion=at_most_k_sigma,
        mutants=[Mutant("σ ≤ Ndim as well", at_least_sigma), TOO_LOW],
    ),
)
