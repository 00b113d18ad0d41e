"""How the report names, sorts and links the claims."""

from collections.abc import Iterable

from verify.claims.framework import Refutation
from verify.document.blocks import Link, Text
from verify.plurals import counted
from verify.report.stored import Json

MEANINGS = {
    "proved": "for every size: Coq's kernel accepted the whole statement",
    "holds": "on every instance of a stated scope",
    "refuted": "false as printed",
    "vacuous": "says nothing within the scope",
    "unchecked": "neither a finite statement nor proved",
    "undecided": "the time limit ran out",
    "crashed": "the check itself failed",
}


def paper_of(claim: Json) -> str:
    return claim["id"].partition("/")[0]


def name_of(claim: Json) -> str:
    return claim["id"].partition("/")[2]


def is_theorem(claim: Json) -> bool:
    return claim["role"] == "theorem"


def refutation_of(claim: Json) -> Json:
    """A claim that its author took for true has none of its own."""
    return Refutation("result").to_json() | claim.get("refutation", {})


def finding(claim: Json) -> str:
    """What kind of thing is false, and on what condition, as a sentence."""
    refutation = refutation_of(claim)
    return (
        capitalised(", ".join(filter(None, [refutation["meaning"], refutation["condition"]]))) + "."
    )


def is_printed(claim: Json) -> bool:
    """Whether the paper asserts it, unlike a repair, an extension or a statement of our own."""
    extension = refutation_of(claim)["kind"] == "extension"
    return claim["role"] in ("theorem", "statement") and not extension


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def place_of(claim: Json) -> str:
    unmarked = claim["role"] == "repair" and "repaired" not in claim["place"]
    return capitalised(f"{claim['place']}, repaired" if unmarked else claim["place"])


def claim_anchor(claim: Json) -> str:
    return claim["id"].replace("/", "-")


def counterexample_anchor(claim: Json) -> str:
    return f"counterexample-{claim_anchor(claim)}"


def refutation_anchor(claim: Json) -> str:
    """Coq may refute a claim that has no finite counterexample, and so no page of its own."""
    return counterexample_anchor(claim) if claim["counterexample"] else claim_anchor(claim)


def link_to(claim: Json) -> Link:
    """By its place, or by its name where several claims may share the place."""
    telling = claim["omits"] or name_of(claim) == claim["place"].lower().replace(" ", "-")
    return Link(claim["place"] if telling else name_of(claim), claim_anchor(claim))


def place_link(claim: Json) -> Link:
    link = link_to(claim)
    if link.text == name_of(claim) != claim["place"]:  # the place would not say which it is
        return Link(f"{place_of(claim)}: {link.text}", link.anchor)
    return Link(place_of(claim), link.anchor)


def with_verdict(claim: Json) -> Text:
    return [link_to(claim), f" ({claim['verdict']})"]


def reach(claim: Json) -> str:
    """How far the verdict goes, as a phrase."""
    if claim["verdict"] == "proved":
        return "for every size, by Coq"
    if claim["verdict"] == "refuted" and (condition := refutation_of(claim)["condition"]):
        return f"false as printed, {condition}"
    if claim["verdict"] != "holds":
        return claim.get("reason") or MEANINGS[claim["verdict"]]
    return f"on {instances_of(claim)}: {claim['scope']}"


def how_far(claim: Json) -> str:
    if claim["verdict"] == "unchecked":
        return claim["gap"]
    return f"{capitalised(reach(claim))}."


def omission(claim: Json) -> str:
    """A sentence to follow the verdict of a claim that is only part of a numbered statement."""
    return f" Not covered: {claim['omits']}." if claim["omits"] else ""


def instances_of(claim: Json) -> str:
    count = counted(claim["instances"], "instance")
    return f"{count} ({claim['sampled']:,} of them sampled)" if claim["sampled"] else count


def rule_names(rules: Iterable[str]) -> str:
    """Such as "product rule and the face rule"."""
    return " and the ".join(rule.replace("-", " ") for rule in rules)
