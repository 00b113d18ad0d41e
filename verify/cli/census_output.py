"""Prints and stores a census or its estimate."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import typer

from verify.cli.common import (
    ExitStatus,
    one_line,
    progress_bar,
    say,
    say_json,
    say_rules,
    say_table,
)
from verify.cli.outputs import write_result
from verify.io.origin import command_line

if TYPE_CHECKING:
    from verify.census.jobs import Job, Summary
    from verify.census.sampling import Estimate, SampleJob
    from verify.census.tally import Census, CensusJob
    from verify.multilayer.network import Network


def conclude_census(
    job: CensusJob, summary: Summary, workers: int | None, save: str | None, json: bool
) -> None:
    with progress_bar("audit by SAT") as update:
        census = job.audited(summary, workers, update)
    _conclude(census, _say_census, job, save, json)
    if job.family.is_papers_model and not (census.lower_bound_held and census.upper_bound_held):
        raise typer.Exit(ExitStatus.FAILED)


def conclude_sample(job: SampleJob, summary: Summary, save: str | None, json: bool) -> None:
    _conclude(job.result(summary), _say_estimate, job, save, json)


def _conclude(
    result: Any, show: Callable[[Any], None], job: Job, path: str | None, json: bool
) -> None:
    if json:
        say_json(result.to_json())
    else:
        show(result)
    if path is None:
        return
    settings = dict(job.parameters or {})
    settings["sample"] = settings.pop("samples", 0)
    defaults = {"job": settings["job"], "sigma": settings["n"], "master": "or"}
    options = {key: value for key, value in settings.items() if value != defaults.get(key, 0)}
    write_result(path, result.to_json(), command_line("ndim", **options))


def describe_network(network: Network) -> str:
    """A small network on one line."""
    link = "→" if network.directed else "-"
    layers = [
        " ".join(f"{network.name(u)}{link}{network.name(v)}" for u, v in layer) or "no edge"
        for layer in network.layers
    ]
    text = "layers " + " | ".join(layers)
    if network.sigma < network.n:
        text += "; V′ = {" + ", ".join(map(network.name, network.unknown)) + "}"
    conjunctive = [network.name(v) for v in network.unknown if network.masters[v] == "and"]
    if 0 < len(conjunctive) < network.sigma:
        text += "; AND at " + ", ".join(conjunctive)
    return one_line(text)


def _percent(share: float) -> str:
    """Two significant digits at least, so that a rare dimension never shows as 0%."""
    return f"{share:.2%}" if share >= 0.001 or share == 0 else f"{100 * share:#.2g}%"


def _say_bounds(census: Census) -> None:
    sigma, k = census.family.sigma, census.family.k
    lower = "held: every class has a validated shattered set of at least that size"
    say(f"σ = {sigma} ≤ Ndim " + (lower if census.lower_bound_held else "FAILED"))
    upper = "held" if census.upper_bound_held else "is NOT CONFIRMED"
    say(
        f"Ndim ≤ kσ = {k * sigma} {upper}: "
        f"brute-force capacities sum to at most {census.greatest_capacity}"
    )


def _say_observed(census: Census) -> None:
    sigma, k = census.family.sigma, census.family.k
    below = sum(count.classes for ndim, count in census.histogram.items() if ndim < sigma)
    above = sum(count.classes for ndim, count in census.histogram.items() if ndim > k * sigma)
    say(
        f"The paper claims no bound for this model. Classes below σ = {sigma}: {below:,}; "
        f"above kσ = {k * sigma}: {above:,}."
    )


def _say_census(census: Census) -> None:
    family = census.family
    say(f"Natarajan dimension for {family}")
    if census.where is not None:
        say(
            f"where {one_line(census.where)}: {census.classes:,} of {family.classes:,} classes, "
            f"{_percent(census.labelled / family.labelled)} of the labelled instances"
        )
    say()
    if census.histogram:
        _say_histogram(census)
    totals = "The totals" if census.where is None else "With the instances left out, the totals"
    say(f"{totals} equal Burnside's count and the number of labelled instances.")
    say_rules(census.to_json()["rules"], "for exact values")
    if census.audited:
        say(
            f"Audit: SAT agrees on {census.audited:,} of {census.classes:,} classes (seed "
            f"{census.seed}), with the product rule alone and every proof checked."
        )


def _say_histogram(census: Census) -> None:
    rows = [
        [ndim, f"{classes:,}", f"{labelled:,}", _percent(labelled / census.labelled)]
        for ndim, (classes, labelled) in census.histogram.items()
    ]
    rows.append(["all", f"{census.classes:,}", f"{census.labelled:,}", _percent(1)])
    say_table(["Ndim", "classes", "labelled", "share"], rows, ">>>>")
    say()
    for word, ndim in (("Least", census.least), ("Greatest", census.greatest)):
        say(f"{word + ',':<9} Ndim = {ndim}: {describe_network(census.examples[ndim])}")
    say()
    (_say_bounds if census.family.is_papers_model else _say_observed)(census)


def _say_estimate(estimate: Estimate) -> None:
    population = "a random model's draws" if estimate.model else "labelled instances"
    say(f"Estimated shares of {population} for {estimate.family}")
    drawn = f"samples of the model {estimate.model}" if estimate.model else "uniform samples"
    say(f"from {estimate.samples:,} {drawn} (seed {estimate.seed})\n")
    rows = [
        [
            ndim,
            f"{hits:,}",
            _percent(hits / estimate.samples),
            f"{_percent(low)} to {_percent(high)}",
        ]
        for ndim, (hits, low, high) in estimate.histogram.items()
    ]
    say_table(["Ndim", "samples", "share", "95% interval"], rows, ">>>>")
    say("\nIntervals are Clopper–Pearson, one for each row. Rare dimensions may not have come up.")
    if estimate.undecided:
        say(f"Undecided at the time limit: {estimate.undecided:,}; each row allows for them.")
    say_rules(estimate.to_json()["rules"], "for each counted dimension, which is exact")
