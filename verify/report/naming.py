"""How the report names, sorts and links the claims."""

import re
from collections.abc import Iterable

from verify.plurals import counted
from verify.report.document.blocks import Link, Text
from verify.report.stored import Json

MEANINGS = {
    "proved": "for every size, by an SMT solver",
    "holds": "on every instance of a stated scope",
    "refuted": "false as printed, with a counterexample",
    "vacuous": "says nothing within the scope",
    "unchecked": "not a finite statement",
    "undecided": "the time limit ran out",
    "crashed": "the check itself failed",
}


def paper_of(claim: Json) -> str:
    return claim["id"].partition("/")[0]


def name_of(claim: Json) -> str:
    return claim["id"].partition("/")[2]


def is_theorem(claim: Json) -> bool:
    return bool(re.fullmatch(r"theorem-[\d.]+", name_of(claim)))


def is_ours(claim: Json) -> bool:
    return claim["place"].startswith("ours")


def is_printed(claim: Json) -> bool:
    """Whether the paper asserts it, unlike a repair, an extension or a statement of our own."""
    extension = claim.get("refutation", {}).get("kind") == "extension"
    return not (is_ours(claim) or extension or name_of(claim).endswith("-repaired"))


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def place_of(claim: Json) -> str:
    unmarked = name_of(claim).endswith("-repaired") and "repaired" not in claim["place"]
    return capitalised(claim["place"]) + ", repaired" * unmarked


def claim_anchor(claim: Json) -> str:
    return claim["id"].replace("/", "-")


def counterexample_anchor(claim: Json) -> str:
    return f"counterexample-{claim_anchor(claim)}"


def link_to(claim: Json) -> Link:
    """By its number if it is a numbered statement, by its place if a part of one, else by id."""
    if claim["omits"]:
        return Link(claim["place"], claim_anchor(claim))
    numbered = re.fullmatch(r"(theorem|lemma|claim|observation)-([\d.]+)", name_of(claim))
    text = f"{numbered[1].title()} {numbered[2]}" if numbered else name_of(claim)
    return Link(text, claim_anchor(claim))


def with_verdict(claim: Json) -> Text:
    return [link_to(claim), f" ({claim['verdict']})"]


def reach(claim: Json) -> str:
    """How far the verdict goes, as a phrase."""
    if claim["verdict"] == "proved":
        outside = {step for p in claim["proofs"] if p["whole"] for step in p["outside"]}
        return MEANINGS[
            "proved"
        ] + f", with {counted(len(outside), 'step')} left outside it" * bool(outside)
    if claim["verdict"] != "holds":
        return claim.get("reason") or MEANINGS[claim["verdict"]]
    return f"on {instances_of(claim)}: {claim['scope']}"


def omission(claim: Json) -> str:
    """A sentence to follow the verdict of a claim that is only part of a numbered statement."""
    return f" Not covered: {claim['omits']}." * bool(claim["omits"])


def instances_of(claim: Json) -> str:
    count = counted(claim["instances"], "instance")
    return count + f" ({claim['sampled']:,} of them sampled)" * bool(claim["sampled"])


def rule_names(rules: Iterable[str]) -> str:
    """Such as "product rule and the face rule"."""
    return " and the ".join(rule.replace("-", " ") for rule in rules)
