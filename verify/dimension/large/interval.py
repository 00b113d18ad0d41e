"""A certified interval for the dimension, narrowed from both sides until the time is up.

The lower bound is a largest PNN set until a local search, on one core, passes it. The upper bound
starts from the capacity sum and falls as groups of vertices are refuted, on the other.
"""

import time
from collections import Counter
from collections.abc import Callable

from verify.dimension.large.audit import is_shattered
from verify.dimension.large.evidence import Cover
from verify.dimension.large.groups import GroupProver
from verify.dimension.large.lower import LocalSearch
from verify.dimension.large.state import MAX_ENTRIES
from verify.dimension.large.wholes import WholeProver
from verify.dimension.large.witness import Witness, depth_first_witness, pnn_witness
from verify.dimension.pnn import Nesting
from verify.dimension.result import FACE_RULE, PRODUCT_RULE, Dimension
from verify.dimension.witness import realise
from verify.errors import EngineFault, InputError
from verify.multilayer.network import Network
from verify.runtime.budget import Budget
from verify.runtime.garbage import rare_collections

MAX_PAIRS = 400_000  # n·k
MAX_EDGES = (MAX_ENTRIES - MAX_PAIRS) // 2

_GROUPS_BESIDE_CAPACITIES = 0.2  # their time, as a share of that for open capacities
_MOST_SLOTS_AFRESH = 100_000  # a search does best from nothing, given time to pass the PNN set
_DEPTH_FIRST_LIMIT = 2_000  # on σ; that set's size is quadratic in it
_DEPTH_FIRST_PER_SECOND = 1_000
_SECONDS_PER_ENTRY = 5e-7  # to check and hand over a witness, which must fit in the budget too
_SECONDS_PER_PAIR = 2.5e-5  # to find and check the PNN set
_LEAST_SECONDS = 0.3  # for each step of the set-up, so that a small network always gets them
_FEW_PAIRS = 100  # up to here the rechecker is quick, and needs no compiling

Progress = Callable[[int, int], None]


@rare_collections()
def interval(
    network: Network,
    budget: Budget,
    progress: Progress | None = None,
    seed: int = 0,
    is_enough: Callable[[int], bool] = lambda _: False,
) -> Dimension:
    """Bounds on the dimension, with evidence. `progress(lower, upper)` hears of each improvement.

    It returns when the bounds meet, when a set's size `is_enough`, when the budget ends, or on
    Ctrl-C. Time spent compiling, on a first run, is not charged to the budget.
    """
    network.refuse_majority("the engine for large networks")
    if network.n * network.k > MAX_PAIRS or network.edge_count > MAX_EDGES:
        raise InputError(
            f"bounds on the dimension are limited to n·k ≤ {MAX_PAIRS:,} and {MAX_EDGES:,} edges; "
            f"this network has n·k = {network.n * network.k:,} and {network.edge_count:,} edges"
        )
    run = _Run(network, budget, progress, is_enough)
    try:
        run.narrow(seed)
        return run.result(interrupted=False)
    except KeyboardInterrupt:
        return run.result(interrupted=True)
    finally:
        if run.search:
            run.search.stop()


class _Run:
    def __init__(
        self,
        network: Network,
        budget: Budget,
        progress: Progress | None,
        is_enough: Callable[[int], bool],
    ) -> None:
        self._budget, self._is_enough = budget, is_enough
        self.search: LocalSearch | None = None
        self._network, self._progress = network, progress
        self._cover: Cover | None = None
        self._cited_lower = network.sigma if network.is_papers_model else 0  # Theorem 4.8
        self._witness = Witness.of([], [], False)
        self._reported = (-1, -1)

    def narrow(self, seed: int) -> None:
        network, budget = self._network, self._budget
        self._cover = cover = Cover(network)
        # When time is short, a PNN set on some of the vertices is better than none on all.
        seconds = max(budget.remaining / 2, _LEAST_SECONDS)
        if not network.ranges:
            count = int(min(seconds / _SECONDS_PER_PAIR / network.k, network.n))
            nesting = Nesting.of(network, network.unknown[:count])
            self._accept(pnn_witness(network, nesting.largest_set()))
        self._report(cover)
        pnn_set = self._witness.pairs
        unfilled = cover.unfilled(Counter(pnn_set[:, 0].tolist()))
        most = min(_DEPTH_FIRST_LIMIT, _DEPTH_FIRST_PER_SECOND * seconds)
        if network.is_papers_model and len(self._witness.pairs) < network.sigma <= most:
            self._accept(depth_first_witness(network))
        cover.begin_capacities(unfilled, Budget(max(budget.remaining / 2, _LEAST_SECONDS)))
        if not self._is_open(cover):
            return
        self.search = search = LocalSearch(cover, seed)
        if cover.upper > _MOST_SLOTS_AFRESH:
            search.begin_with(pnn_set)
        search.start()
        wholes = WholeProver(cover, search, seed, budget, self._accept)
        groups = GroupProver(cover, search, seed, budget).steps(wholes)
        owed = 0.0  # to the groups, which get little while capacities, the surer gain, are open
        while self._is_open(cover):
            started = time.monotonic()
            if owed <= 0 and (narrowed := cover.narrow_a_capacity(budget)):
                search.note_capacities(narrowed)
                owed += (time.monotonic() - started) * _GROUPS_BESIDE_CAPACITIES
            else:
                next(groups)
                owed -= time.monotonic() - started

    def _report(self, cover: Cover) -> int:
        """Pass on any change in the bounds, and return the size of the best set."""
        size = max(len(self._witness.pairs), self.search.best if self.search else 0)
        bounds = max(size, self._cited_lower), cover.upper
        if self._progress and self._reported != bounds:
            self._reported = bounds
            self._progress(*bounds)
        return size

    def _is_open(self, cover: Cover) -> bool:
        """Whether there is reason and time to go on."""
        size = self._report(cover)
        entries = 16 * size + (self.search.entries if self.search else 0)
        has_time = self._budget.remaining > entries * _SECONDS_PER_ENTRY
        return size < cover.upper and has_time and not self._is_enough(size)

    def _accept(self, witness: Witness) -> None:
        network = self._network
        if len(witness.pairs) <= len(self._witness.pairs):
            return
        if network.n * network.k <= _FEW_PAIRS:
            realise(network, witness.members())
        elif not is_shattered(network, witness):
            raise EngineFault("the set found for the lower bound is not shattered")
        self._witness = witness

    def result(self, interrupted: bool) -> Dimension:
        network, cover = self._network, self._cover
        if self.search and self.search.stop():
            self._accept(self.search.witness())
        upper, evidence = cover.evidence() if cover else (network.k * network.sigma, None)
        if max(len(self._witness.pairs), self._cited_lower) > upper:
            raise EngineFault("the lower bound is above the upper bound")
        return Dimension(
            network,
            self._witness.members(),
            upper,
            "bounds",
            (PRODUCT_RULE, FACE_RULE),
            evidence,
            interrupted,
            self._cited_lower,
            cover.gap() if cover else None,
        )
