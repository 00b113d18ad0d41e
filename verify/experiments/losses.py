"""Figures 2 and 3: the learner's loss against the training size, σ and k."""

from collections.abc import Sequence
from functools import partial
from itertools import combinations
from random import Random
from typing import NamedTuple

from verify.experiments import trends
from verify.experiments.results import (
    Chart,
    Figure,
    Finding,
    Measure,
    Series,
    Settings,
    Trial,
    series,
)
from verify.multilayer.learner import Hypothesis
from verify.multilayer.network import Network
from verify.multilayer.sampling import (
    count_mistakes,
    fit_to_target,
    random_batch,
    random_batches,
    random_target,
)

ZERO_CHANCES = (0.1, 0.5, 0.9)
UNIFORM = 0.5
# The paper's text does not list its grids of training sizes and σ, so these are ours.
TRAINING_SIZES = (100, 250, 500, 1000, 1500, 2000, 3000, 4000, 5000)
FIXED_TRAINING_SIZE = 500
LAYER_COUNTS = (2, 3, 4, 5, 6)
LAYERED_N, LAYERED_DEGREE, LAYERED_SIGMAS = 500, 10, (100, 300, 500)
# Vertices, layers and edges, from the paper's Table 1.
MULTI_GNP = (500, 2, 7495)
REAL_NETWORKS = {
    "Aarhus": (61, 5, 620),
    "CKM-Phy": (246, 3, 1551),
    "PPI": (900, 7, 12870),
    "Twitter": (2000, 2, 10233),
}


class System(NamedTuple):
    name: str
    network: Network
    target: Hypothesis
    own_thresholds: bool = False

    def describe(self) -> str:
        network = self.network
        masters = " and ".join(sorted({master.upper() for master in network.masters}))
        return (
            f"{self.name} (n = {network.n:,}, k = {network.k}, {network.edge_count:,} edges, "
            f"σ = {network.sigma:,}, {masters}, "
            f"{'its own' if self.own_thresholds else 'random'} thresholds)"
        )


def random_system(name: str, n: int, k: int, edges: int, random: Random) -> System:
    """k independent G(n, p) layers with `edges` edges expected in all, and random thresholds."""
    import numpy as np

    later, earlier = np.tril_indices(n, -1)
    generator = np.random.default_rng(random.getrandbits(64))
    layers = []
    for _ in range(k):
        chosen = generator.random(len(later)) < edges / k / len(later)
        pairs = zip(earlier[chosen].tolist(), later[chosen].tolist(), strict=True)
        layers.append(tuple(sorted(pairs)))
    network = Network(n, tuple(layers), tuple(range(n)), ()).with_master("or")
    return System(name, network, random_target(network, random))


def _losses(
    system: System, cases: Sequence[tuple[int, int]], p_zero: float, tests: int, random: Random
) -> list[float]:
    """The loss for each (training size, σ), with its own training set and its own random V′.

    Nested training sets would make the curves monotone whatever the learner's merits.
    """
    network, hypotheses = system.network, []
    for size, sigma in cases:
        training = random_batch(network.n, size, p_zero, random)
        unknown = random.sample(network.unknown, sigma)
        hypotheses.append(fit_to_target(network, system.target, training, unknown))
    fresh = (batch for _, batch in random_batches(network.n, tests, p_zero, random))
    counts = [count_mistakes(network, system.target, hypotheses, batch) for batch in fresh]
    return [sum(mistakes) / tests for mistakes in zip(*counts, strict=True)]


def _trial(
    system: System, cases: Sequence[tuple[int, int]], p_zero: float, settings: Settings, key: str
) -> Trial:
    return lambda repeat: _losses(
        system, cases, p_zero, settings.tests, Random(f"{settings.seed} {key} {repeat}")
    )


def _method(settings: Settings) -> str:
    return (
        f"Each point is the mean loss of {settings.repeats} hypotheses, each learned from its own "
        f"training set and tested on {settings.tests:,} fresh configurations; bands show one "
        "standard deviation. Random thresholds are uniform on 1 … degree + 1. The grids of "
        "training sizes and σ are ours, as the paper's text does not list them."
    )


def figure_2(systems: Sequence[System], settings: Settings, measure: Measure) -> Figure:
    generated = partial(random_system, "Generated G(n, p)", *MULTI_GNP)
    system = systems[0] if systems else generated(Random(f"{settings.seed} figure 2"))
    most = system.network.sigma
    sigmas = sorted({max(1, most * tenths // 10) for tenths in range(1, 11)})
    cases = [(size, most) for size in TRAINING_SIZES] + [(FIXED_TRAINING_SIZE, s) for s in sigmas]
    cut = len(TRAINING_SIZES)
    outcomes = measure([_trial(system, cases, p, settings, f"2 {p}") for p in ZERO_CHANCES])
    runs = list(enumerate(zip(ZERO_CHANCES, outcomes, strict=True)))
    by_size = [series(f"p = {p}", TRAINING_SIZES, values[:cut], i) for i, (p, values) in runs]
    by_sigma = [series(f"p = {p}", sigmas, values[cut:], i) for i, (p, values) in runs]
    return Figure(
        2,
        "the loss against the training size and σ",
        f"Network: {system.describe()}. Each vertex of a sampled configuration is 0 with "
        f"probability p. {_method(settings)}",
        [
            Chart("a", f"σ = {most:,}", "training examples", "loss", by_size),
            Chart("b", f"{FIXED_TRAINING_SIZE} examples", "unknown vertices σ", "loss", by_sigma),
        ],
        [
            trends.along("The loss falls as the training set grows.", by_size, -1),
            trends.between("At every training size, the loss rises with p.", by_size),
            trends.along("The loss rises with σ.", by_sigma, 1),
            trends.spread(by_size + by_sigma, 0.09),
        ],
    )


def figure_3(systems: Sequence[System], settings: Settings, measure: Measure) -> Figure:
    systems = systems or [
        random_system(f"G(n, p) of {name}'s size", *size, Random(f"{settings.seed} {name}"))
        for name, size in REAL_NETWORKS.items()
    ]

    def layered(k: int, repeat: int) -> list[float]:
        # A new system for each repeat keeps one lucky draw from passing for an effect of k.
        random = Random(f"{settings.seed} 3b {k} {repeat}")
        system = random_system("", LAYERED_N, k, k * LAYERED_N * LAYERED_DEGREE // 2, random)
        cases = [(FIXED_TRAINING_SIZE, sigma) for sigma in LAYERED_SIGMAS]
        return _losses(system, cases, UNIFORM, settings.tests, random)

    cases = ([(size, s.network.sigma) for size in TRAINING_SIZES] for s in systems)
    trials = [_trial(systems[i], own, UNIFORM, settings, f"3a {i}") for i, own in enumerate(cases)]
    outcomes = measure([*trials, *(partial(layered, k) for k in LAYER_COUNTS)])
    by_size = [series(s.name, TRAINING_SIZES, outcomes[i], i) for i, s in enumerate(systems)]
    sigmas = zip(LAYERED_SIGMAS, zip(*outcomes[len(systems) :], strict=True), strict=True)
    by_layers = [series(f"σ = {s}", LAYER_COUNTS, own, i) for i, (s, own) in enumerate(sigmas)]
    return Figure(
        3,
        "the loss across networks and against the number of layers",
        f"Chart (a): {'; '.join(system.describe() for system in systems)}. Chart (b): a new "
        f"G(n, p) system for each repeat, with n = {LAYERED_N} and mean degree "
        f"{LAYERED_DEGREE} on each layer. Configurations are uniform. {_method(settings)}",
        [
            Chart("a", "uniform configurations", "training examples", "loss", by_size),
            Chart("b", f"G(n, p), {FIXED_TRAINING_SIZE} examples", "layers k", "loss", by_layers),
        ],
        [
            trends.along("The loss falls as the training set grows.", by_size, -1),
            *_network_findings(systems, by_size),
            trends.along(
                "Overall, more layers bring a higher loss (judged end to end).",
                by_layers,
                1,
                overall=True,
            ),
            trends.spread(by_size + by_layers, 0.08),
        ],
    )


def _network_findings(systems: Sequence[System], curves: Sequence[Series]) -> list[Finding]:
    """The paper's comparisons between networks, as far as the networks at hand allow."""
    findings = []
    order = sorted(zip(systems, curves, strict=True), key=lambda pair: pair[0].network.sigma)
    pairs = [
        (smaller, larger)
        for (first, smaller), (second, larger) in combinations(order, 2)
        if first.network.sigma < second.network.sigma
    ]
    if pairs:
        findings.append(
            trends.usually("A network with more vertices usually has a higher loss.", pairs)
        )
    by_size = {(s.network.n, s.network.k): curve for s, curve in order}
    named = [by_size.get(REAL_NETWORKS[name][:2]) for name in ("Twitter", "PPI")]
    if named[0] and named[1]:
        statement = "PPI has a higher loss than Twitter, which has more vertices but fewer layers."
        findings.append(trends.between(statement, [named[0], named[1]]))
    return findings
