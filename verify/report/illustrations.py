"""The picture of each kind of counterexample."""

from fractions import Fraction

from verify.consistency.reductions import hitting_set_to_fvs
from verify.multilayer.network import Network
from verify.report.charts import bars_panel
from verify.report.document.blocks import Picture
from verify.report.pictures import bits_panel, graph_panel, network_picture
from verify.report.stored import Json

_LABELS = ("negative", "positive")


def illustrate(path: str, certificate: Json) -> Picture:
    instance, evidence = certificate["instance"], certificate["evidence"]
    match instance:
        case {"layers": _}:
            return network_picture(path, Network.from_json(instance))
        case {"problem": "term-dnf"}:
            return _samples(path, instance, has_backdoor="rest" in evidence)
        case {"problem": "hitting-set"}:
            return _short_cycles(path, instance)
        case {"problem": "sampler"}:
            return _weights(path, instance)
        case {"samples": _}:
            return _branch(path, instance, [vertex for _, vertex in evidence["branch"]])
    return _containment(path, instance)


def _samples(path: str, instance: Json, has_backdoor: bool) -> Picture:
    n = instance["n"]
    rows = [
        (f"sample {i}", bits, _LABELS[label])
        for i, (bits, label) in enumerate(instance["samples"], 1)
    ]
    backdoor = range(instance["k"] + 2, n) if has_backdoor else range(0)
    panel = bits_panel(f"k = {instance['k']}", [f"x{v + 1}" for v in range(n)], rows, backdoor)
    return Picture(path, [panel], "The samples." + " S is the outlined variables." * bool(backdoor))


def _short_cycles(path: str, instance: Json) -> Picture:
    n, panels = instance["n"], []
    for subset in instance["sets"]:
        ((edges, _),) = hitting_set_to_fvs(n, [subset], 0, as_printed=True).instance.samples
        panels.append(graph_panel(f"the set {{{', '.join(map(str, subset))}}}", n, edges, subset))
    return Picture(path, panels, "The graph that each set becomes. The set's elements are filled.")


def _weights(path: str, instance: Json) -> Picture:
    weights = instance["weights"]
    names = [f"sample {i + 1}" for i in range(len(weights))]
    shares = {name: Fraction(w, sum(weights)) for name, w in zip(names, weights, strict=True)}
    allowed, wrong = Fraction(1, len(weights) + 1), [names[i] for i in instance["wrong"]]
    return Picture(
        path,
        [bars_panel("probability", shares, wrong)],
        f"The distribution. The hypothesis is wrong only on {', '.join(wrong)}, which weighs less "
        f"than the allowed error of {allowed}.",
    )


def _branch(path: str, instance: Json, deleted: list[int]) -> Picture:
    edges = sorted({tuple(edge) for graph, label in instance["samples"] if label for edge in graph})
    panels = [
        graph_panel(f"depth {depth}", instance["n"], edges, deleted[:depth])
        for depth in range(len(deleted) + 1)
    ]
    caption = "One branch of the tree, on the positive samples' edges. Filled vertices are in S."
    return Picture(path, panels, caption)


def _containment(path: str, instance: Json) -> Picture:
    """The graphs in which both neighbourhoods are everything."""
    n, centres = instance["n"], [(0, 0), (instance["vertex"], instance["layer"])]
    panels = [
        graph_panel(f"layer {i + 1}", n, [(v, u) for u in range(n) if u != v], [v])
        for v, i in centres
    ]
    caption = (
        "The edges that the event needs when A holds every vertex. The pairs' vertices are filled."
    )
    return Picture(path, panels, caption)
