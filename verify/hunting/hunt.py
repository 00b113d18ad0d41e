"""Tests a conjecture, or finds the extremes of a quantity."""

from collections.abc import Iterable
from typing import Any

from verify.census.conditions import Statement
from verify.census.model import take_model
from verify.census.scheduling import result_of
from verify.errors import InputError
from verify.hunting.beyond import job_of, search_for
from verify.hunting.designs import Space
from verify.hunting.extremes import Extremes
from verify.hunting.gauges import Measure
from verify.hunting.listed import hunt_listed
from verify.hunting.questions import Conjecture, Objective
from verify.hunting.result import Hunt
from verify.hunting.search import Search
from verify.multilayer.inputs import as_network


def hunt(
    conjecture: Statement,
    n: int | None = None,
    k: int | None = None,
    sigma: int | None = None,
    master: str = "or",
    *,
    where: Statement | None = None,
    instances: Iterable[Any] | None = None,
    time_limit: float | None = None,
    **options: Any,
) -> Hunt:
    """Test an expression, or a predicate on networkx layers, on every class up to n vertices.

    One instance of each class is tried, so a predicate must not depend on the names of the vertices
    or the order of the layers. `where` is a premise. With `instances`, those are tried instead.
    With `search`, that many seconds are spent on a search from `seed`, which can only refute. The
    other options are those of `run_census`.
    """
    statement = Conjecture(conjecture, where)
    if instances is not None:
        given = {key for key, value in options.items() if value is not None and value is not False}
        if given - {"seed"} or (n, k, sigma, master) != (None, None, None, "or"):
            raise InputError("instances carry their own settings; give only where and time_limit")
        return hunt_listed(statement, [as_network(source) for source in instances], time_limit)
    if n is None or k is None:
        raise InputError("give either n and k, or instances")
    if time_limit is not None:
        raise InputError("time_limit applies only to instances")
    return _answer(statement, (n, k, sigma, master), **options)


def maximise(
    quantity: Measure, n: int, k: int, sigma: int | None = None, master: str = "or", **options: Any
) -> Extremes:
    """For each size up to n, an instance with the greatest value of the quantity.

    That is an expression, or a function from networkx layers to a number. The options are `hunt`'s.
    With `search`, the sizes past a quick census get the best that was found.
    """
    objective = Objective(quantity, options.pop("where", None), "maximise")
    return _answer(objective, (n, k, sigma, master), **options)


def minimise(
    quantity: Measure, n: int, k: int, sigma: int | None = None, master: str = "or", **options: Any
) -> Extremes:
    """As `maximise`, with the least value."""
    objective = Objective(quantity, options.pop("where", None), "minimise")
    return _answer(objective, (n, k, sigma, master), **options)


def _answer(
    question: Conjecture | Objective,
    size: tuple[int, int, int | None, str],
    search: float | None = None,
    seed: int = 0,
    **options: Any,
) -> Any:
    space = Space.of(*size, **take_model(options))
    if search is None:
        return result_of(job_of(question, space), **options)
    if others := sorted(options.keys() - {"workers", "progress"}):
        raise InputError(f"{others[0]} does not apply to a search")
    return search_for(question, Search(space, search, seed, **options))
