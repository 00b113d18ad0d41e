"""Validates a certificate of any kind, without any engine."""

import os
import reprlib
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from verify.errors import InputError, located
from verify.io.files import PathLike, read_json
from verify.trusted.instance import Instance, Invalid, is_wider, require

FORMAT = "verify-certificate"
# Each marks what earlier readers would misjudge: 2 a wider model or a cover of facts, 3 a tree.
VERSIONS = 1, 2, 3
# Each kind's module in this package has `check(certificate) -> (statement, rules)`.
KINDS = {
    "dimension": "dimension",
    "shatter": "shattering",
    "consistency": "consistency",
    "counterexample": "counterexample",
}
# What a checker raises when a field is missing or has the wrong shape.
_MALFORMED = (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError)


@dataclass(frozen=True)
class Ruling:
    """If `valid`, the `statement` is true provided the `rules` are; if not, `reason` says why."""

    valid: bool
    kind: str
    statement: str | None = None
    rules: tuple[str, ...] = ()
    reason: str | None = None

    def __bool__(self) -> bool:
        return self.valid


def describe(instance: Instance) -> str:
    """The network as a verdict's statement names it."""
    arcs = sum(len(closed) - 1 for layers in instance.closed for closed in layers)
    edges, noun = (arcs, "arc") if instance.directed else (arcs // 2, "edge")
    masters = "/".join(sorted({instance.masters[v].upper() for v in instance.unknown})) or "no"
    return (
        f"the {'directed ' if instance.directed else ''}network with n = {instance.n}, "
        f"k = {instance.k}, σ = {len(instance.unknown)}, {edges} {noun}{'' if edges == 1 else 's'}"
        f"{', restricted thresholds' if instance.ranges else ''} and {masters} masters"
    )


def envelope(kind: str, **body: Any) -> dict[str, Any]:
    return {"format": FORMAT, "version": _version_needed(body), "kind": kind, **body}


def _version_needed(body: dict[str, Any]) -> int:
    instance, evidence = body.get("instance"), body.get("upper_evidence")
    wider = isinstance(instance, dict) and "layers" in instance and is_wider(instance)
    cover = evidence.get("version") if isinstance(evidence, dict) else 1
    return cover if cover in VERSIONS[1:] else 2 if wider else 1


def recheck(certificate: dict[str, Any] | PathLike) -> Ruling:
    """Judge a certificate or its file. InputError means that this release cannot judge it."""
    if not isinstance(certificate, str | os.PathLike):
        return _judge(certificate)
    content = read_json(certificate)
    with located(certificate):
        return _judge(content)


def _judge(certificate: Any) -> Ruling:
    if not isinstance(certificate, dict) or certificate.get("format") != FORMAT:
        raise InputError(f'not a certificate: it lacks "format": "{FORMAT}"')
    version, kind = certificate.get("version"), certificate.get("kind")
    if type(version) is not int or version not in VERSIONS:
        raise InputError(f"this release reads versions 1 to 3, not {reprlib.repr(version)}")
    if not isinstance(kind, str) or kind not in KINDS:
        raise InputError(f"the kind is one of {', '.join(KINDS)}, not {reprlib.repr(kind)}")
    checker = import_module(f"verify.trusted.{KINDS[kind]}")
    try:
        require(version >= _version_needed(certificate), "its content needs a later version")
        statement, rules = checker.check(certificate)
    except InputError:
        raise
    except Invalid as error:
        return Ruling(False, kind, reason=_escaped(str(error)[:500]))
    except _MALFORMED as error:
        fault = f"the field {error} is missing" if isinstance(error, KeyError) else str(error)
        return Ruling(False, kind, reason=f"the certificate is malformed: {_escaped(fault[:200])}")
    return Ruling(True, kind, _escaped(statement), tuple(rules))


def _escaped(text: str) -> str:
    """Whatever a checker quotes from the file stays on one line, and cannot steer a terminal."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)
