"""Which claims' proofs use which, from the cross-references that Coq writes while compiling."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from verify.formal.library import LOGICAL_ROOT, Library, module_of, reachable
from verify.io.files import read_text

Name = tuple[str, str]  # a module, and a lemma in it


def rests_on(library: Library, source: str, theorems: Mapping[str, str]) -> dict[str, list[str]]:
    """`theorems` has each claim's theorem in `source`.

    Such a theorem only cites lemmas. A claim rests on another if its proof reaches all the lemmas
    that the other cites, and the converse fails.
    """
    uses = _uses(library, library.closure([source]))
    cited = {claim: uses[module_of(source), name] for claim, name in theorems.items()}
    reached = {claim: reachable(uses, lemmas) for claim, lemmas in cited.items()}
    return {
        claim: [
            other
            for other, lemmas in cited.items()
            if lemmas and lemmas <= reached[claim] and not cited[claim] <= reached[other]
        ]
        for claim in theorems
    }


def _uses(library: Library, sources: Sequence[str]) -> dict[Name, set[Name]]:
    uses: dict[Name, set[Name]] = defaultdict(set)
    for source in sources:
        current = module_of(source), ""
        for line in read_text((library.homes[source] / source).with_suffix(".glob")).splitlines():
            match line.split():
                case ["prf" | "def" | "thm", _, _, name]:
                    current = module_of(source), name
                case [_, module, _, name, "thm"] if module.startswith(f"{LOGICAL_ROOT}."):
                    uses[current].add((module, name))
    return uses
