"""Section 3.1: the learner is consistent and errs on one side only."""

from collections.abc import Iterator
from functools import partial
from random import Random

from verify.claims.framework import Mutant, Scopes, Unchecked
from verify.multilayer.dynamics import Thresholds, next_state, successor
from verify.multilayer.learner import fit
from verify.multilayer.network import Network
from verify.papers.multilayer.cases import Case, claim
from verify.papers.multilayer.scopes import (
    ORDER,
    CaseKind,
    Sampled,
    UpTo,
    configuration_sets,
    random_table,
    threshold_tables,
)


def learned(case: Case) -> Thresholds:
    """The paper's hypothesis, trained on the case's configurations."""
    examples = [(c, successor(case.network, case.thresholds, c)) for c in case.configurations]
    return fit(case.network, examples, case.thresholds)


def oriented(network: Network, vertex: int, layer: int, threshold: int) -> int:
    """A threshold as it counts under OR: an AND vertex is an OR vertex that counts the 0s."""
    if network.masters[vertex] == "or":
        return threshold
    return len(network.neighbourhoods[vertex][layer]) + 1 - threshold


def _shifted(case: Case, step: int) -> Thresholds:
    """A broken learner, whose thresholds are `step` further from their starting values."""
    table = list(learned(case))
    for v in case.network.unknown:
        table[v] = [t + (step if case.network.masters[v] == "or" else -step) for t in table[v]]
    return table


def _without_the_last(case: Case) -> Thresholds:
    return learned(case._replace(configurations=case.configurations[:-1]))


def is_consistent(case: Case, hypothesis: Thresholds) -> bool:
    network, truth = case.network, case.thresholds
    return all(
        successor(network, hypothesis, c) == successor(network, truth, c)
        for c in case.configurations
    )


def _never_overshoots(case: Case, hypothesis: Thresholds) -> bool:
    network = case.network
    return all(
        0 <= oriented(network, v, i, hypothesis[v][i]) <= oriented(network, v, i, true)
        for v in network.unknown
        for i, true in enumerate(case.thresholds[v])
    )


def _sound(case: Case, hypothesis: Thresholds) -> bool:
    return is_consistent(case, hypothesis) and _never_overshoots(case, hypothesis)


def _errs_on_one_side(case: Case, shift: int = 0) -> bool:
    network, hypothesis = case.network, _shifted(case, shift)
    return all(
        (guess := next_state(network, hypothesis[v], c, v)) == (network.masters[v] == "or")
        or guess == next_state(network, case.thresholds[v], c, v)
        for v in network.unknown
        for c in range(1 << network.n)
    )


def _training_sets(network: Network) -> Iterator[Case]:
    for thresholds in threshold_tables(network, network.unknown):
        for configurations in configuration_sets(network.n, 4):
            yield Case(network, thresholds, configurations)


def _random_training_set(network: Network, random: Random) -> Case:
    examples = tuple(random.getrandbits(network.n) for _ in range(random.randint(0, 30)))
    return Case(network, random_table(network, random), examples)


TRAINING = CaseKind(
    _training_sets,
    order=f"{ORDER}, then thresholds, then examples",
    limits="up to 4 examples",
    draw=_random_training_set,
)
_SCOPES = Scopes(
    scope=TRAINING.scope(UpTo(2, 2), UpTo(3, 1, 1), sampled=Sampled(300, 6, 4)),
    full_scope=TRAINING.scope(UpTo(2, 3), UpTo(3, 2, 1), sampled=Sampled(3000, 8, 5)),
)

CLAIMS = (
    claim(
        "theorem-3.1",
        "Equation (1) gives a member of the class that fits every example. None of its "
        "thresholds is above the true one at an OR vertex, or below it at an AND vertex. It is a "
        "PAC learner from (σk)²/(εδ) examples, and takes at most |T|·(n + 1) steps a threshold. "
        "So the class is efficiently PAC learnable.",
        place="Theorem 3.1",
        role="theorem",
        **_SCOPES,
        conclusion=lambda case: _sound(case, learned(case)),
        mutants=[
            Mutant(
                "the + 1 of Equation (1) is dropped", lambda case: _sound(case, _shifted(case, -1))
            ),
            Mutant("the + 1 is + 2", lambda case: _never_overshoots(case, _shifted(case, 1))),
            Mutant("the last example is ignored", lambda c: _sound(c, _without_the_last(c))),
        ],
    ),
    claim(
        "theorem-3.1-efficiency",
        "Given the scores, the learner makes at most nk·|T| updates. Working the scores out reads "
        "|T|·Σ(deg + 1) states more, which is at most n²k·|T|.",
        place="the running time in Section 3.1",
        omits="the printed O(nk·|T|) where the scores are not given",
        unchecked=Unchecked(["theorem-3.1"]),
    ),
    claim(
        "claim-6.0.2",
        "The learned system can be wrong at an OR vertex only by predicting 1 for a true 0, and "
        "at an AND vertex only by predicting 0 for a true 1.",
        place="Claim 6.0.2",
        **_SCOPES,
        conclusion=_errs_on_one_side,
        mutants=[Mutant("the + 1 of Equation (1) is + 2", partial(_errs_on_one_side, shift=1))],
    ),
)
