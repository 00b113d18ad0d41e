"""Ndim/kσ on scale-free, small-world and expander layers, which the paper leaves open."""

from collections.abc import Callable, Sequence
from functools import partial
from math import sqrt
from statistics import fmean, stdev
from typing import NamedTuple

from verify.experiments.results import Chart, Estimated, Figure, Measure, Series, Settings

LAYERS, VERTICES, DEGREE, REWIRING = 3, 32, 4, 0.1
SIZES = (8, 12, 16, 24, 32, 64, 128)
DEGREES = (2, 4, 8, 16, 24, 28, 30)
OVERLAPS = (0, 0.25, 0.5, 0.75, 0.9, 1)
SECONDS = 2.0  # for each graph
# Each from n and the mean degree.
_MODELS: dict[str, Callable[[int, int], str]] = {
    "G(n, p)": lambda n, degree: f"gnp:{degree / (n - 1)}",
    "scale-free": lambda n, degree: f"ba:{degree // 2}",
    "small-world": lambda n, degree: f"ws:{degree},{REWIRING}",
    "regular": lambda n, degree: f"regular:{degree}",
}


class _Setting(NamedTuple):
    panel: str
    label: str
    x: float
    n: int
    model: str


def _settings() -> list[_Setting]:
    n, settings = VERTICES, []
    for label, model in _MODELS.items():
        settings += [_Setting("a", label, size, size, model(size, DEGREE)) for size in SIZES]
        for degree in DEGREES:
            # Attachment gives m(n − m) edges, so it cannot make a dense graph.
            if label != "scale-free" or degree <= n // 2:
                mean = degree * (1 - degree / 2 / n) if label == "scale-free" else degree
                settings.append(_Setting("b", label, round(mean / (n - 1), 3), n, model(n, degree)))
        settings += [
            _Setting("c", label, overlap, n, f"noisy:{1 - overlap},{model(n, DEGREE)}")
            for overlap in OVERLAPS
        ]
    return settings


def _ratio(setting: _Setting, seed: tuple[int, int], repeat: int) -> list[float]:
    """A lower and an upper bound, which are equal unless time ran out."""
    from verify.census.family import Family
    from verify.census.random_models import random_model
    from verify.census.sampling import random_network
    from verify.dimension.ceiling import dimension_bounds

    family = Family.of(setting.n, LAYERS)
    network = random_network(family, (*seed, repeat), random_model(setting.model, family))
    return [end / (LAYERS * setting.n) for end in dimension_bounds(network, SECONDS)]


def mean_ratio(x: float, lowers: Sequence[float], uppers: Sequence[float]) -> Estimated:
    """Student's interval, from below the mean lower bound to above the mean upper bound."""
    from scipy.special import stdtrit

    count = len(lowers)
    reach = float(stdtrit(count - 1, 0.975)) / sqrt(count)
    low, high = fmean(lowers) - reach * stdev(lowers), fmean(uppers) + reach * stdev(uppers)
    undecided = sum(lower < upper for lower, upper in zip(lowers, uppers, strict=True))
    return Estimated(x, fmean(lowers), stdev(lowers), count, max(low, 0), min(high, 1), undecided)


def figure_models(run: Settings, measure: Measure) -> Figure:
    settings = _settings()
    outcomes = measure([partial(_ratio, each, (run.seed, i)) for i, each in enumerate(settings)])
    points = [mean_ratio(s.x, *ends) for s, ends in zip(settings, outcomes, strict=True)]

    def chart(name: str, title: str, x_label: str, logarithmic: str = "") -> Chart:
        own = [(s.label, p) for s, p in zip(settings, points, strict=True) if s.panel == name]
        curves = [Series(m, [p for of, p in own if of == m], i) for i, m in enumerate(_MODELS)]
        return Chart(name, title, x_label, "Ndim / kσ", curves, logarithmic)

    panels = [
        chart("a", f"mean degree {DEGREE}", "n", logarithmic="x"),
        chart("b", f"n = {VERTICES}", "density"),
        chart("c", f"n = {VERTICES}, mean degree {DEGREE}", "overlap"),
    ]
    undecided = sum(point.undecided for point in points)
    return Figure(
        "models",
        "the dimension on random models",
        f"Each point is the mean over {run.repeats} graphs with {LAYERS} layers, V′ = V and OR "
        "masters, and each band a 95% Student interval for that mean. Scale-free layers grow "
        "by preferential attachment; small-world layers are rings with "
        f"{REWIRING:.0%} of the edges rewired; random regular layers of degree 3 or more are "
        "almost always expanders. In (a) and (b) the layers are independent. In (c) each pair "
        "of vertices of a layer copies one shared graph with the chance called overlap, and "
        f"otherwise a fresh one. Of {len(settings) * run.repeats:,} dimensions, {undecided:,} "
        f"stayed an interval after {SECONDS:g} s. Their lower ends count in the points, and "
        "the bands allow for both ends.",
        panels,
        [],
        [_extremes(panel) for panel in panels],
    )


def _extremes(panel: Chart) -> str:
    def course(curve: Series) -> str:
        first, *_, last = curve.points
        peak = max(curve.points, key=lambda point: point.mean)
        has_peak = peak.mean > max(first.mean, last.mean) + 0.005
        shown = [first, peak, last] if has_peak else [first, last]
        return f"{curve.label} " + ", ".join(f"{p.mean:.3f} at {p.x:g}" for p in shown)

    return f"Ndim/kσ by {panel.x_label}: " + "; ".join(map(course, panel.series)) + "."
