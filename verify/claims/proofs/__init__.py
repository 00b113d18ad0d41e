"""Proofs for every size, by Z3, with SMT-LIB2 export for a second solver."""

from verify.claims.proofs import (
    canonical,
    deletion,
    depth_first,
    formulas,
    layers,
    learner,
    neighbourhoods,
    rules,
)
from verify.claims.proofs.proof import Proof, ProofResult, export_proof, run_proof

__all__ = ["PROOFS", "Proof", "ProofResult", "export_proof", "proofs_for", "run_proof"]

PROOFS: tuple[Proof, ...] = (
    *learner.PROOFS,
    *canonical.PROOFS,
    *depth_first.PROOFS,
    *layers.PROOFS,
    *neighbourhoods.PROOFS,
    *rules.PROOFS,
    *formulas.PROOFS,
    *deletion.PROOFS,
)


def proofs_for(claim_id: str) -> tuple[Proof, ...]:
    """The proofs of this claim's whole statement, or of a step of it."""
    return tuple(proof for proof in PROOFS if claim_id in proof.proves + proof.supports)
