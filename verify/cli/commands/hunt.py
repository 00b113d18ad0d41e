"""`hunt`: a user's own conjecture, on a census or a batch of instances."""

from typing import Annotated

import typer

from verify.cli import sweeps
from verify.cli.common import JsonOption, TimeLimitOption, WorkersOption, refuse_options
from verify.cli.hunt_output import conclude_hunt
from verify.cli.network_options import FormatOption, UnknownOption, load_networks
from verify.errors import InputError
from verify.files import refuse_overwrite

PageOption = Annotated[
    str | None, typer.Option(metavar="OUT", help="Write the counterexample's page (.md or .html).")
]


def command(
    expression: Annotated[
        str,
        typer.Argument(
            metavar="EXPRESSION",
            help='Such as "ndim == capacity". An unknown name lists the known ones.',
        ),
    ],
    file: Annotated[
        str | None,
        typer.Argument(metavar="[FILE]", help="Instances to try instead; - is standard input."),
    ] = None,
    n: sweeps.VerticesOption = None,
    k: sweeps.LayersOption = None,
    sigma: sweeps.SigmaOption = None,
    master: sweeps.MastersOption = None,
    where: Annotated[str | None, typer.Option(metavar="EXPRESSION", help="A premise.")] = None,
    page: PageOption = None,
    workers: WorkersOption = None,
    shard: sweeps.ShardOption = None,
    scheduler: sweeps.SchedulerOption = None,
    checkpoint: sweeps.CheckpointOption = None,
    save: sweeps.SaveOption = None,
    format: FormatOption = None,
    unknown: UnknownOption = None,
    time_limit: TimeLimitOption = None,
    json: JsonOption = False,
) -> None:
    """Test your own conjecture on every class with at most N vertices."""
    from verify.claims.hunting.conjecture import Conjecture

    conjecture = Conjecture(expression, where)
    if file is not None:
        from verify.claims.hunting.listed import hunt_listed

        refuse_options(
            "with a FILE",
            n=n, k=k, sigma=sigma, shard=shard, scheduler=scheduler, checkpoint=checkpoint,
        )  # fmt: skip
        entries = load_networks(file, format, unknown, master, prefer_batch=True)
        for output in (page, save):
            for source in (file, *entries[0].companions):
                refuse_overwrite(output, source)
        hunt = hunt_listed(conjecture, [entry.network for entry in entries], time_limit)
        conclude_hunt(hunt, page, save, json, [entry.place for entry in entries])
    if n is None or k is None:
        raise InputError("give --n and --k, or a FILE of instances (- for standard input)")
    from verify.census.scheduling import Schedule
    from verify.claims.hunting.sweep import HuntJob

    refuse_options("without a FILE", format=format, unknown=unknown, time_limit=time_limit)
    if shard:
        refuse_options("with --shard; give it to `merge`", page=page)
    job = HuntJob(conjecture, n, k, sigma, master or "or")
    schedule = Schedule(workers, scheduler, checkpoint, shard)
    with sweeps.swept(job, job.families[-1], schedule, save, json) as summary:
        conclude_hunt(job.result(summary), page, save, json)
