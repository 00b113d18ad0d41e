"""`ndim`: the dimension of one network, a batch, or every graph of one size."""

from typing import Annotated, Literal

import typer

from verify.cli import sweeps
from verify.cli.common import (
    CertificateOption,
    JsonOption,
    SeedOption,
    WorkersOption,
    refuse_options,
)
from verify.cli.network_options import FormatOption, UnknownOption, load_networks
from verify.errors import InputError
from verify.files import refuse_overwrite


def _rate(meaning: str) -> typer.models.OptionInfo:
    return typer.Option(metavar="RATE", help=meaning)


def command(
    file: Annotated[
        str | None,
        typer.Argument(
            metavar="[FILE]", help="A network: a file, a folder, a batch, or - for standard input."
        ),
    ] = None,
    n: sweeps.VerticesOption = None,
    k: sweeps.LayersOption = None,
    sigma: sweeps.SigmaOption = None,
    master: sweeps.MastersOption = None,
    audit: Annotated[
        str | None, typer.Option(metavar="COUNT|all", help="Solve classes again by SAT.")
    ] = None,
    sample: Annotated[
        int | None, typer.Option(metavar="COUNT", help="Estimate the histogram from a sample.")
    ] = None,
    seed: SeedOption = 0,
    workers: WorkersOption = None,
    shard: sweeps.ShardOption = None,
    scheduler: sweeps.SchedulerOption = None,
    checkpoint: sweeps.CheckpointOption = None,
    save: sweeps.SaveOption = None,
    format: FormatOption = None,
    unknown: UnknownOption = None,
    engine: Annotated[
        Literal["search", "sat", "smt", "definition"] | None,
        typer.Option(help="How to solve a FILE.  [default: search]"),
    ] = None,
    rule: Annotated[
        Literal["product", "face"] | None,
        typer.Option(help="What --engine sat assumes.  [default: product]"),
    ] = None,
    time_limit: Annotated[
        float | None,
        typer.Option(
            metavar="SECONDS",
            min=0,
            help="Stop after this long, with an interval.  [default: 10 for search, else none]",
        ),
    ] = None,
    epsilon: Annotated[
        str | None, _rate("The error ε of the sample sizes.  [default: 0.1]")
    ] = None,
    delta: Annotated[str | None, _rate("Their failure rate δ.  [default: 0.1]")] = None,
    beta: Annotated[str | None, _rate("The slack β of Theorem 3.4.  [default: 0.1]")] = None,
    certificate: CertificateOption = None,
    export: Annotated[
        str | None,
        typer.Option(
            metavar="OUT",
            help="A census: a .csv or .parquet table. A FILE: a folder for DIMACS, DRAT, SMT-LIB2.",
        ),
    ] = None,
    json: JsonOption = False,
) -> None:
    """The Natarajan dimension of a network, or a census with --n and --k."""
    if file is not None:
        from verify.cli.dimension_output import Request, solve_and_show

        refuse_options(
            "with a FILE",
            n=n, k=k, sigma=sigma, audit=audit, sample=sample, workers=workers,
            shard=shard, scheduler=scheduler, checkpoint=checkpoint, save=save,
        )  # fmt: skip
        if engine != "sat":
            refuse_options("without --engine sat", rule=rule)
        rates = epsilon or "0.1", delta or "0.1", beta or "0.1"
        request = Request(
            engine or "search",
            rule or "product",
            time_limit,
            seed,
            rates,
            certificate,
            export,
            json,
        )
        entries = load_networks(file, format, unknown, master)
        for source in (file, *entries[0].companions):
            refuse_overwrite(certificate, source)
        solve_and_show(entries, request)
        return
    if n is None or k is None:
        raise InputError("give a FILE, or --n and --k for a census")
    refuse_options(
        "without a FILE",
        format=format, unknown=unknown, engine=engine, rule=rule, time_limit=time_limit,
        epsilon=epsilon, delta=delta, beta=beta, certificate=certificate,
    )  # fmt: skip
    from verify.census.family import Family

    family = Family.of(n, k, sigma, master or "or")
    if sample is None:
        family.require_enumerable()
    from verify.census.scheduling import Schedule
    from verify.cli import census_output

    schedule = Schedule(workers, scheduler, checkpoint, shard)
    if sample is not None:
        from verify.census.sampling import SampleJob

        refuse_options("with --sample", audit=audit, export=export)
        sampling = SampleJob(family, sample, seed)
        with sweeps.swept(sampling, family, schedule, save, json) as summary:
            census_output.conclude_sample(sampling, summary, save, json)
        return
    from verify.census.tally import CensusJob

    if export is not None:
        from verify.census.export import require_exportable

        refuse_options("with --export", shard=shard, scheduler=scheduler)
        require_exportable(family, export)
    census = CensusJob(family, audit or 0, seed)
    with sweeps.swept(census, family, schedule, save, json) as summary:
        census_output.conclude_census(census, summary, schedule.cores, save, json)
        if export is not None:
            census_output.write_table(family, export)
