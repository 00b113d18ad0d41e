"""`ndim`: the dimension of one network, a batch, or every graph of one size."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from verify.cli import outputs, sweeps
from verify.cli.common import (
    CertificateOption,
    DeltaOption,
    EpsilonOption,
    JsonOption,
    SeedOption,
    notice,
    progress_bar,
    refuse_options,
    seconds_option,
)
from verify.cli.groups import names
from verify.cli.network_options import FILE_ONLY, NetworkOptions
from verify.errors import InputError, located
from verify.io.files import STANDARD_INPUT

if TYPE_CHECKING:
    from verify.census.family import Family


@dataclass(frozen=True)
class ForFile:
    PANEL = "Options for a FILE"

    engine: Annotated[
        Literal["search", "sat", "smt", "definition"], typer.Option(help="How to solve it.")
    ] = "search"
    rule: Annotated[Literal["product", "face"], typer.Option(help="What --engine sat assumes.")] = (
        "product"
    )
    time_limit: Annotated[
        float | None,
        seconds_option(
            "Stop after this long, with an interval.  [default: 10 for search, else none]"
        ),
    ] = None
    epsilon: EpsilonOption = "0.1"
    delta: DeltaOption = "0.1"
    beta: Annotated[str, typer.Option(metavar="RATE", help="The slack β of Theorem 3.4.")] = "0.1"
    examples: Annotated[
        int | None,
        typer.Option(
            min=0,
            metavar="COUNT",
            help="Give the expected error for so many examples.  [default: the best sample size]",
        ),
    ] = None
    certificate: CertificateOption = None
    page: Annotated[
        str | None,
        typer.Option(metavar="OUT", help="Write a page about the network: NAME.html, or a folder."),
    ] = None


@dataclass(frozen=True)
class ForCensus:
    PANEL = sweeps.Size.PANEL

    where: Annotated[
        str | None,
        typer.Option(metavar="EXPRESSION", help='Only these graphs, such as "connected".'),
    ] = None
    audit: Annotated[
        str | None, typer.Option(metavar="COUNT|all", help="Solve classes again by SAT.")
    ] = None
    sample: Annotated[
        int | None, typer.Option(metavar="COUNT", help="Estimate the histogram from a sample.")
    ] = None
    model: Annotated[
        str | None,
        typer.Option(
            metavar="NAME:PARAMETERS",
            help="What --sample draws from: gnp:P, ba:M, ws:DEGREE,P, regular:DEGREE or "
            "noisy:NOISE,MODEL.  [default: all graphs alike]",
        ),
    ] = None
    save: sweeps.SaveOption = None


@dataclass(frozen=True)
class ForBoth:
    PANEL = "Options"

    seed: SeedOption = 0
    export: Annotated[
        str | None,
        typer.Option(
            metavar="OUT",
            help="For a FILE, a folder of DIMACS, DRAT and SMT-LIB2 files. "
            "For a census, a .csv or .parquet table with a row for each class.",
        ),
    ] = None
    force: outputs.ForceOption = False
    json: JsonOption = False


@dataclass(frozen=True)
class Request(ForFile, ForBoth):
    name: str | None = None  # of the network, for the page

    @property
    def rates(self) -> tuple[str, str, str]:
        return self.epsilon, self.delta, self.beta


def command(
    context: typer.Context,
    file: Annotated[
        str | None,
        typer.Argument(
            metavar="[FILE]", help="A network: a file, a folder, a batch, or - for standard input."
        ),
    ] = None,
    *,
    options: NetworkOptions,
    for_file: ForFile,
    size: sweeps.Size,
    for_census: ForCensus,
    running: sweeps.Running,
    both: ForBoth,
) -> None:
    """`ndim FILE` solves one network or a batch. `ndim --n N --k K` is the census: it solves every
    graph with N vertices and K layers.
    """
    if file is not None:
        refuse_options(context, "with a FILE", *names(sweeps.Size, ForCensus, sweeps.Running))
        _solve_file(context, file, options, for_file, both)
        return
    if size.n is None or size.k is None:
        raise InputError("give a FILE, or --n and --k for a census")
    refuse_options(context, "without a FILE", *FILE_ONLY, *names(ForFile))
    if for_census.audit is None and running.scheduler:
        refuse_options(context, "with --scheduler", "workers")
    from verify.census.family import Family

    family = Family.of(size.n, size.k, size.sigma, options.master or "or", **sweeps.model(options))
    if for_census.sample is None:
        refuse_options(context, "without --sample", "model")
        _take_census(context, family, for_census, running, both)
    else:
        refuse_options(context, "with --sample", "where", "audit", "export")
        _sample(family, for_census.sample, for_census, running, both)


def _solve_file(
    context: typer.Context, file: str, options: NetworkOptions, own: ForFile, both: ForBoth
) -> None:
    from verify.cli.dimension_output import solve_and_show

    if own.engine != "sat":
        refuse_options(context, "without --engine sat", "rule")
    if own.engine != "search":
        refuse_options(context, f"with --engine {own.engine}", "seed")
    entries = options.load(file)
    if entries[0].in_batch:
        why = "to a batch, which shows no sample sizes"
        refuse_options(context, why, "epsilon", "delta", "beta", "examples")
    if entries[0].network.has_majority:
        refuse_options(context, "under majority, which Theorem 3.4 does not cover", "beta")
    if len(entries) > 1:
        refuse_options(context, "to a batch; give one network", "certificate", "export", "page")
    files = outputs.evidence_files(own.certificate, both.export)
    maker = "papers.multilayer.one_network.page"
    outputs.reserve_with_page(files, own.page, maker, (file, *entries[0].companions))
    if both.export is not None:
        from verify.dimension.export import require_exportable

        with located(file):
            require_exportable(entries[0].network)
    name = None if file == STANDARD_INPUT else Path(file).resolve().stem
    solve_and_show(entries, Request(**vars(own), **vars(both), name=name))


def _take_census(
    context: typer.Context, family: "Family", own: ForCensus, running: sweeps.Running, both: ForBoth
) -> None:
    family.require_enumerable()
    from verify.census.tally import CensusJob
    from verify.cli.census_output import conclude_census

    if own.audit is None:
        refuse_options(context, "to a census without --audit or --sample", "seed")
    if both.export is not None:
        from verify.census.export import export_census, require_exportable

        refuse_options(context, "with --export", "shard", "scheduler")
        require_exportable(family, both.export)
    job, schedule = CensusJob(family, own.audit or 0, both.seed, own.where), running.schedule()
    table = {"--export": (both.export, outputs.UNMARKED)}
    with sweeps.swept(job, family, schedule, own.save, both.json, table) as summary:
        conclude_census(job, summary, schedule.cores, own.save, both.json)
        if both.export is not None:
            with progress_bar("export") as update:
                export_census(both.export, **family.to_json(), where=own.where, progress=update)
            notice(f"wrote {both.export}")


def _sample(
    family: "Family", count: int, own: ForCensus, running: sweeps.Running, both: ForBoth
) -> None:
    from verify.census.sampling import SampleJob
    from verify.cli.census_output import conclude_sample

    job = SampleJob(family, count, both.seed, own.model)
    with sweeps.swept(job, family, running.schedule(), own.save, both.json) as summary:
        conclude_sample(job, summary, own.save, both.json)
