"""The dimension of one network, by the engine of your choice."""

from collections.abc import Callable, Iterable, Iterator
from inspect import signature
from itertools import islice
from typing import Any, Unpack

from verify.dimension.faces import EXACT_SEARCH_VERTICES
from verify.dimension.result import Dimension
from verify.errors import EngineFault, InputError
from verify.multilayer.choices import Keywords
from verify.multilayer.configurations import format_bits
from verify.multilayer.inputs import as_network
from verify.multilayer.network import Network
from verify.runtime.budget import DEFAULT_SECONDS, Budget
from verify.runtime.open_answers import may_stay_open

ENGINES = ("search", "sat", "smt", "definition")
_SOLVED_TOGETHER = 1024

Progress = Callable[[int, int], None]


@may_stay_open
def ndim(
    source: Any,
    *,
    engine: str = "search",
    rule: str = "product",
    time_limit: float | None = None,
    seed: int = 0,
    progress: Progress | None = None,
    **keywords: Unpack[Keywords],
) -> Dimension:
    """The Natarajan dimension of networkx layers, an instance dictionary or a Network.

    The result is exact (`.ndim`) or an interval (`.lower`, `.upper`). The default engine stops
    after 10 s unless given a `time_limit`; the others run to the end. `rule` is what the SAT
    encoding assumes: "product" or "face". Ctrl-C returns the best so far, with `.interrupted` set.
    `unknown` is V′ and `master` the master function. `directed`, `thresholds` and `known_layers`
    choose a wider model than the paper's.
    """
    network = as_network(source, **keywords)
    if rule != "product" and engine != "sat":
        raise InputError('a rule applies only to the engine "sat"')
    match engine:
        case "search":
            limit = DEFAULT_SECONDS if time_limit is None else time_limit
            return _by_search(network, limit, seed, progress)
        case "sat":
            from verify.dimension.sat import ndim_by_sat

            return ndim_by_sat(network, Budget(time_limit), rule)
        case "smt":
            from verify.dimension.smt import ndim_by_smt

            return ndim_by_smt(network, Budget(time_limit))
        case "definition":
            return _by_definition(network, time_limit)
    raise InputError(f"there is no engine {engine!r}; choose {', '.join(ENGINES)}")


def ndim_each(sources: Iterable[Any], **options: Any) -> Iterator[Dimension]:
    """`ndim` of each network in turn, with the same options. Small ones are solved together."""
    own = {key: options.pop(key) for key in options.keys() & signature(ndim).parameters}
    networks = (as_network(source, **options) for source in sources)
    together = own.get("engine", "search") == "search" and own.get("rule", "product") == "product"
    while chunk := list(islice(networks, _SOLVED_TOGETHER)):
        quick = {}
        if together and min(network.n for network in chunk) <= EXACT_SEARCH_VERTICES:
            from verify.dimension.search import search_together

            quick = search_together(chunk)
        for index, network in enumerate(chunk):
            yield quick.get(index) or ndim(network, **own)


def _by_search(network: Network, seconds: float, seed: int, progress: Progress | None) -> Dimension:
    if network.has_majority:  # the search and the bounds both rest on the face rule
        from verify.dimension.sat import ndim_by_sat

        return ndim_by_sat(network, Budget(seconds))
    if network.n <= EXACT_SEARCH_VERTICES:
        from verify.dimension.race import race

        return race(network, seconds, progress, seed)
    from verify.dimension.large.interval import interval

    return interval(network, Budget(seconds), progress, seed)


def _by_definition(network: Network, seconds: float | None) -> Dimension:
    from verify.dimension.shattering import shatter
    from verify.trusted.definition import Oracle

    budget = Budget(seconds)
    largest = Oracle(network.to_json()).largest_shattered_set(budget)
    upper = 1 << network.n if budget.expired else len(largest)
    # The definition names no contested vertices, which a certificate needs.
    dealt = shatter(network, [format_bits(c, network.n) for c in largest])
    if not dealt.shattered:
        raise EngineFault("SAT and the literal definition disagree on a shattered set")
    return Dimension(network, tuple(dealt.members), upper, "definition", ())
