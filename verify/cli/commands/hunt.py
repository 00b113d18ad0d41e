"""`hunt`: a user's own conjecture or quantity, on a census, in a search or on given instances."""

from dataclasses import dataclass
from typing import Annotated

import typer

from verify.cli import sweeps
from verify.cli.common import SeedOption, progress_bar, refuse_options, seconds_option
from verify.cli.groups import names
from verify.cli.network_options import FILE_ONLY, NetworkOptions
from verify.cli.outputs import SHARD
from verify.errors import InputError


@dataclass(frozen=True)
class Beyond:
    PANEL = "Searches and extremes"

    search: Annotated[float | None, seconds_option("Search past the census for this long.")] = None
    seed: SeedOption = 0
    maximise: Annotated[
        str | None,
        typer.Option(
            "--maximise",
            "--maximize",
            metavar="EXPRESSION",
            help="Find its greatest value at each n.",
        ),
    ] = None
    minimise: Annotated[
        str | None,
        typer.Option(
            "--minimise", "--minimize", metavar="EXPRESSION", help="Find its least value at each n."
        ),
    ] = None


def command(
    context: typer.Context,
    expression: Annotated[
        str | None,
        typer.Argument(
            metavar="[EXPRESSION]",
            help='Such as "ndim == capacity". An unknown name lists the known ones.',
        ),
    ] = None,
    file: Annotated[
        str | None,
        typer.Argument(metavar="[FILE]", help="Instances to try instead; - is standard input."),
    ] = None,
    *,
    size: sweeps.Size,
    beyond: Beyond,
    running: sweeps.Running,
    where: Annotated[str | None, typer.Option(metavar="EXPRESSION", help="A premise.")] = None,
    out: sweeps.Results,
    options: NetworkOptions,
    time_limit: Annotated[
        float | None, seconds_option("For each instance of a FILE.  [default: 10]")
    ] = None,
) -> None:
    """With --n N --k K it goes through every class with at most N vertices, fewest first."""
    from verify.cli.hunt_output import conclude
    from verify.hunting.beyond import job_of, search_for
    from verify.hunting.certify import require_certifiable
    from verify.hunting.designs import Space
    from verify.hunting.listed import hunt_listed
    from verify.hunting.questions import Conjecture, Objective
    from verify.hunting.search import Search

    if [expression, beyond.maximise, beyond.minimise].count(None) != 2:
        raise InputError(
            "give one of an EXPRESSION, --maximise and --minimise; only the first takes a FILE"
        )
    question: Conjecture | Objective
    if expression is None:
        refuse_options(context, "with --maximise or --minimise", "page", "certificate")
        direction = "maximise" if beyond.minimise is None else "minimise"
        question = Objective(getattr(beyond, direction), where, direction)
    else:
        question = Conjecture(expression, where)
    if out.page or out.certificate:
        require_certifiable(question.names, (options.master or "").lower() == "majority")
    if file is not None and isinstance(question, Conjecture):
        refuse_options(context, "with a FILE", *names(sweeps.Size, Beyond, sweeps.Running))
        entries = options.load(file, prefer_batch=True)
        out.reserve({}, (file, *entries[0].companions))
        hunt = hunt_listed(question, [entry.network for entry in entries], time_limit)
        conclude(hunt, out, [entry.place for entry in entries])
    if size.n is None or size.k is None:
        raise InputError("give --n and --k, or a FILE of instances (- for standard input)")
    _refuse_idle_options(context, beyond, running)
    space = Space.of(size.n, size.k, size.sigma, options.master or "or", **sweeps.model(options))
    shard = {"--save": (out.save, SHARD)} if running.shard else {}
    out.reserve(shard | {"--checkpoint": (running.checkpoint, SHARD)})
    if beyond.search is not None:
        with progress_bar("search") as update:
            search = Search(space, beyond.search, beyond.seed, running.workers, update)
            found = search_for(question, search)
        conclude(found, out)
    job = job_of(question, space)
    with sweeps.swept(job, space.largest, running.schedule(), out.save, out.json) as summary:
        conclude(job.result(summary), out)


def _refuse_idle_options(context: typer.Context, beyond: Beyond, running: sweeps.Running) -> None:
    refuse_options(context, "without a FILE", *FILE_ONLY, "time_limit")
    if beyond.search is None:
        refuse_options(context, "without --search", "seed")
    else:
        refuse_options(context, "with --search", "shard", "scheduler", "checkpoint")
    if running.shard:
        refuse_options(context, "with --shard; give it to `merge`", "page", "certificate")
    if running.scheduler:
        refuse_options(context, "with --scheduler", "workers")
