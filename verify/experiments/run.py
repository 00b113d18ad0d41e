"""`experiment`: makes the figures, running their repeats on all cores."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from functools import partial
from itertools import product
from pathlib import Path
from random import Random
from typing import Any

from verify.errors import EngineFault, InputError, located
from verify.experiments.ceiling_share import figure_share
from verify.experiments.losses import System, figure_2, figure_3
from verify.experiments.output import output_paths, write_figure
from verify.experiments.pnn_sizes import figure_7
from verify.experiments.random_layers import figure_models
from verify.experiments.results import Figure, Outcomes, Settings, Trial
from verify.integers import whole_number
from verify.io.files import PathLike, refuse_overwrite, require_writable
from verify.multilayer.formats.loaded import Loaded
from verify.multilayer.formats.reader import load_one
from verify.multilayer.inputs import as_network
from verify.multilayer.learning import MAX_SAMPLES
from verify.multilayer.network import one_or_many
from verify.multilayer.sampling import random_target
from verify.multilayer.targets import as_thresholds
from verify.runtime.pool import Failure, run_all

REPEATS: dict[int | str, int] = {2: 50, 3: 50, 7: 100, "models": 20, "share": 50}
_WITH_LOSSES: dict[int | str, Callable[..., Figure]] = {2: figure_2, 3: figure_3}
_ON_RANDOM_GRAPHS = {7: figure_7, "models": figure_models, "share": figure_share}
MAX_REPEATS = 10_000


def chosen_figures(figures: int | str | Iterable[int | str]) -> list[int | str]:
    known, chosen = {str(number): number for number in REPEATS}, []
    for figure in one_or_many(figures):
        if (name := str(figure).lower()) not in known:
            raise InputError(
                f"there is no experiment {figure!r}; choose 2, 3 or 7, or models or share"
            )
        chosen.append(known[name])
    return list(dict.fromkeys(chosen))


def measure_losses(numbers: Iterable[int | str]) -> bool:
    return any(number in _WITH_LOSSES for number in numbers)


def experiment(
    figures: int | str | Iterable[int | str] = (2, 3, 7),
    networks: Mapping[str, Any] | Iterable[Any] = (),
    *,
    repeats: int | None = None,
    tests: int = 10_000,
    seed: int = 0,
    out: PathLike | None = None,
    credit: str = "",
    command: str = "",
    workers: int | None = None,
    progress: Callable[[float, float], None] | None = None,
) -> list[Figure]:
    """Redo figures of the paper, by default with its settings and on generated graphs.

    `networks` lists paths, Networks or lists of networkx layers, or maps names to them. Figure 2
    takes the first and Figure 3(a) all. With `out`, each figure is written there as SVG, CSV and
    Markdown, the page quoting `command` and `credit`. Results do not depend on `workers`.
    "models" and "share" go beyond the paper, to the dimension of random graphs.
    """
    numbers = chosen_figures(figures)
    tests = whole_number(tests, "the number of tests", 1, MAX_SAMPLES)
    seed = whole_number(seed, "the seed", 0)
    if repeats is not None:
        repeats = whole_number(repeats, "the number of repeats", 2, MAX_REPEATS)
    loaded = _load(networks)
    if loaded and not measure_losses(numbers):
        raise InputError("this experiment is about random graphs; `ndim FILE` bounds a given one")
    if out is not None:
        _check_folder(out, numbers, loaded.values())
    systems = [_system(name, each, seed) for name, each in loaded.items()]
    results: list[Figure] = []

    def report(share: float) -> None:
        if progress:
            progress(len(results) + share, len(numbers))

    for number in numbers:
        settings = Settings(seed, repeats or REPEATS[number], tests)
        measure = partial(_measure, times=settings.repeats, workers=workers, report=report)
        make = _WITH_LOSSES.get(number)
        figure = (partial(make, systems) if make else _ON_RANDOM_GRAPHS[number])(settings, measure)
        if out is not None:
            write_figure(figure, out, command, credit if make else "")
        results.append(figure)
    return results


def _load(networks: Mapping[str, Any] | Iterable[Any]) -> dict[str, Loaded]:
    if isinstance(networks, str | os.PathLike) or not isinstance(networks, Iterable):
        networks = [networks]
    named = networks.items() if isinstance(networks, Mapping) else (("", each) for each in networks)
    loaded: dict[str, Loaded] = {}
    for index, (given_name, source) in enumerate(named, start=1):
        if isinstance(source, str | os.PathLike):
            source = load_one(source)
        elif not isinstance(source, Loaded):
            source = Loaded(as_network(source), f"network {index}")
        source.network.require_papers_model("an experiment of the paper")
        name = str(given_name) or Path(os.path.abspath(source.place)).name
        loaded[f"{name} ({index})" if name in loaded else name] = source
    return loaded


def _check_folder(out: PathLike, numbers: Sequence[int | str], inputs: Iterable[Loaded]) -> None:
    """Fail now rather than after minutes of work."""
    for loaded in inputs:
        for path in (path for number in numbers for path in output_paths(out, number)):
            for source in (loaded.place, *loaded.companions):
                refuse_overwrite(path, source)
    require_writable(out, folder=True)


def _system(name: str, loaded: Loaded, seed: int) -> System:
    network = loaded.network
    with located(loaded.place):
        if not network.unknown:
            raise InputError("no vertex is unknown, so there is nothing to learn")
        if loaded.thresholds is None:
            return System(name, network, random_target(network, Random(f"target {seed}")))
        target = as_thresholds(loaded.thresholds, network)
        for v in network.unknown:
            if not target[v]:
                raise InputError(f"there are no thresholds for vertex {network.name(v)!r}")
    return System(name, network, target, own_thresholds=True)


def _measure(
    trials: Sequence[Trial], times: int, workers: int | None, report: Callable[[float], None]
) -> Outcomes:
    # Trials differ in cost, so taking them in turn keeps the estimate of the time left steady.
    tasks = list(product(range(times), range(len(trials))))
    values: dict[tuple[int, int], Sequence[float]] = {}
    with closing(run_all(lambda task: trials[task[1]](task[0]), tasks, workers)) as answers:
        for task, answer in answers:
            if isinstance(answer, Failure):
                raise EngineFault(f"a repeat of the experiment failed: {answer.reason}")
            values[task] = answer
            report(len(values) / len(tasks))
    by_trial = ([values[repeat, trial] for repeat in range(times)] for trial in range(len(trials)))
    return [list(zip(*repeats, strict=True)) for repeats in by_trial]
