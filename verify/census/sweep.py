"""Every class of a family as arrays, for checks that numpy can make on many rows at once."""

from collections.abc import Iterator

from verify.census.enumerator import enumerator
from verify.census.family import Family
from verify.dimension.batch import Batch, Solved


def batches(n: int, k: int, sigma: int | None = None, master: str = "or") -> Iterator[Batch]:
    return enumerator(Family.of(n, k, sigma, master)).batches()


def solved_batches(
    n: int, k: int, sigma: int | None = None, master: str = "or"
) -> Iterator[Solved]:
    """With each row's dimension by the search, and its capacity sum by brute force."""
    from verify.dimension.faces.solver import Solver, stop_flag

    unsolved = batches(n, k, sigma, master)
    solver = Solver(n, k, brute_force=True)
    return (solver.solve(batch, stop_flag()) for batch in unsolved)
