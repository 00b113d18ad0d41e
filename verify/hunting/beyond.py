"""A census as far as it is quick, and a search from there on."""

from contextlib import suppress
from dataclasses import replace

from verify.census.scheduling import result_of
from verify.errors import InputError, Undecided
from verify.hunting.certify import certificate
from verify.hunting.climbing import Find
from verify.hunting.designs import Space
from verify.hunting.extremes import Best, Extremes, ExtremesJob
from verify.hunting.gauges import approximately
from verify.hunting.judge import Rating
from verify.hunting.questions import Conjecture, Objective
from verify.hunting.result import Hunt
from verify.hunting.search import Search
from verify.hunting.sweep import HuntJob
from verify.runtime.budget import Budget
from verify.solvers.export import confirmed

_PROOF_SECONDS = 30


def job_of(question: Conjecture | Objective, space: Space) -> HuntJob | ExtremesJob:
    if isinstance(question, Conjecture):
        return HuntJob(question, space)
    return ExtremesJob(question, space)


def search_for(question: Conjecture | Objective, search: Search) -> Hunt | Extremes:
    small, found = search.enumerable(question.is_text), None
    if small:
        job = job_of(question, small)
        job.parameters = None  # too short to need a checkpoint, and no other run's must be resumed
        found = result_of(job, workers=search.workers)
    if isinstance(question, Conjecture):
        return _counterexample(question, search, small, found)
    return _extremes(question, search, small, found.best if found else {})


def _counterexample(
    conjecture: Conjecture, search: Search, small: Space | None, found: Hunt | None
) -> Hunt:
    space = search.space
    if found and found.counterexample:
        return _certified(replace(found, scope=str(space)))
    searched = search.run(conjecture.goal(), small)
    hunt = conjecture.outcome(str(space), by_faces=not space.largest.needs_sat, search=searched)
    for _, find in sorted(search.finds.items()):
        if find.values is not None and find.rating == (0, 0):
            values = {name: find.values[name] for name in conjecture.names}
            hunt = replace(hunt, counterexample=space.network(find.design), values=values)
            return hunt if searched.interrupted else _certified(hunt)
    return hunt


def _certified(hunt: Hunt) -> Hunt:
    """Its values are exact even if no proof comes in time, or the rechecker cannot judge one."""
    with suppress(Undecided, InputError):
        evidence = certificate(hunt, Budget(_PROOF_SECONDS))
        confirmed(evidence)
        return replace(hunt, certificate=evidence)
    return hunt


def _extremes(
    objective: Objective, search: Search, small: Space | None, best: dict[int, Best]
) -> Extremes:
    space = search.space
    for n, exact in best.items():
        rating = Rating(0, objective.sign * approximately(exact.value))
        search.finds[n] = Find(rating, space.design(exact.network), exact.values)
    searched = search.run(objective.goal(), small)
    for n, find in sorted(search.finds.items()):
        if n not in best and find.values is not None:
            network = space.network(find.design)
            values = {name: find.values[name] for name in objective.names}
            best[n] = Best(objective.value(network, values), network, values, exact=False)
    return replace(Extremes.of(objective, space, best), search=searched)
