"""The certificate of a refuted claim that has a checker in `verify.trusted`."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from verify.claims.framework import Claim, Json
from verify.errors import InputError
from verify.io.files import read_json
from verify.solvers.export import confirmed
from verify.trusted.recheck import Ruling, envelope, recheck


def certify(claim: Claim[Any], instance: Json) -> Json:
    find = claim.refutation and claim.refutation.evidence
    evidence = find(instance) if find else {}
    certificate = envelope("counterexample", claim=claim.id, instance=instance, evidence=evidence)
    return json.loads(json.dumps(certificate))


def kept_or_new(claim: Claim[Any], instance: Json, earlier: Iterable[Path]) -> tuple[Json, Ruling]:
    """A valid certificate is kept, as another solver release may write another proof."""
    for path in earlier:
        try:
            verdict = recheck(certificate := read_json(path))
        except InputError:
            continue
        about = [certificate.get(key) for key in ("kind", "claim", "instance")]
        if verdict and about == ["counterexample", claim.id, instance]:
            return certificate, verdict
    try:
        certificate = certify(claim, instance)
    except (LookupError, TypeError, ValueError) as error:
        raise InputError(f"the stored counterexample of {claim.id} is malformed: {error}") from None
    return certificate, confirmed(certificate)
