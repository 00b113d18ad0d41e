"""`merge`: joins the parts that `--shard` made."""

from typing import Annotated

import typer

from verify.cli.census_output import conclude_census, conclude_sample
from verify.cli.common import refuse_options
from verify.cli.sweeps import Results
from verify.io.files import PathLike


def command(
    context: typer.Context,
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="One file for each shard.")],
    out: Results,
    workers: Annotated[
        int | None, typer.Option(min=1, max=4096, help="Cores for an audit.  [default: all]")
    ] = None,
) -> None:
    from verify.census.checkpoints import Progress, merge_parts
    from verify.census.family import Family
    from verify.census.model import take_model
    from verify.census.sampling import SampleJob
    from verify.census.tally import CensusJob
    from verify.cli.hunt_output import conclude
    from verify.hunting.beyond import job_of
    from verify.hunting.designs import Space
    from verify.hunting.questions import Conjecture, Objective

    out.reserve({}, files)
    parts: list[tuple[PathLike, Progress]] = [(file, Progress.load(file)) for file in files]
    settings = dict(parts[0][1].parameters or {})
    scope = {key: settings[key] for key in ("n", "k", "sigma", "master")} | take_model(settings)
    kind, where = settings["job"], settings.get("where")
    if not settings.get("audit"):
        refuse_options(context, "without an audit to run", "workers")
    if kind != "hunt":
        refuse_options(context, "except to a hunt", "page", "certificate")
    if kind == "sample":
        draws = settings["samples"], settings["seed"], settings.get("model")
        sample = SampleJob(Family.of(**scope), *draws)
        conclude_sample(sample, merge_parts(sample, parts), out.save, out.json)
    elif kind == "census":
        census = CensusJob(Family.of(**scope), settings["audit"], settings["seed"], where)
        conclude_census(census, merge_parts(census, parts), workers, out.save, out.json)
    else:
        text = settings["expression"]
        question = Conjecture(text, where) if kind == "hunt" else Objective(text, where, kind)
        job = job_of(question, Space.of(**scope))
        conclude(job.result(merge_parts(job, parts)), out)
