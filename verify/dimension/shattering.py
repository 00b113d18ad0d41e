"""Is a given set of configurations shattered? Decided by a solver, assuming the product rule."""

import reprlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar, Unpack

from verify.dimension.dealing import DEALERS, Deal, deal
from verify.dimension.dealing_shortcuts import Walk
from verify.dimension.result import PRODUCT_RULE, Member
from verify.dimension.witness import realise
from verify.errors import InputError, Undecided, located
from verify.integers import is_whole
from verify.multilayer.choices import Keywords
from verify.multilayer.configurations import active_vertices, format_bits, from_active, parse_bits
from verify.multilayer.dynamics import next_state
from verify.multilayer.inputs import as_network
from verify.multilayer.network import Network
from verify.multilayer.states import bit_string
from verify.runtime.budget import Budget
from verify.trusted.instance import parse_instance
from verify.trusted.shattering import all_levels, positions, possible_shares

Value = TypeVar("Value")


class Association(NamedTuple):
    """A member with its two successors. "*" marks a vertex whose known thresholds decide."""

    configuration: str
    contested: int
    a: str
    b: str


@dataclass(frozen=True)
class Shattering:
    """After a yes, `members` deals the set out. After a no, `core` is a subset that already fails.

    The core is inclusion-minimal unless shrinking it was cut short; `minimal` says which.
    """

    network: Network = field(repr=False)
    configurations: tuple[str, ...] = field(repr=False)
    shattered: bool
    engine: str
    members: tuple[Member, ...] = field(default=(), repr=False)
    core: tuple[str, ...] = ()
    minimal: bool = field(default=True, repr=False)
    interrupted: bool = field(default=False, repr=False)
    rules: tuple[str, ...] = (PRODUCT_RULE,)

    def __bool__(self) -> bool:
        return self.shattered

    def associations(self) -> list[Association]:
        """Cᴬ and Cᴮ of each member. An unknown vertex with no share takes its top thresholds."""
        network = self.network
        thresholds = {
            share["vertex"]: share.get("thresholds") or share["patterns"][0]
            for share in realise(network, self.members)
        }
        blank = ["*"] * network.n
        for v in network.unknown:
            if network.ranges:
                thresholds.setdefault(v, [highest for _, highest in network.ranges[v]])
            blank[v] = "0"  # what degree + 2 on every layer gives
        result = []
        for member in self.members:
            configuration, a = from_active(member.active), blank.copy()
            for v, own in thresholds.items():
                a[v] = "01"[next_state(network, own, configuration, v)]
            b = a.copy()
            a[member.vertex], b[member.vertex] = "0", "1"
            bits = format_bits(configuration, network.n)
            result.append(Association(bits, member.vertex, "".join(a), "".join(b)))
        return result


def listed(configurations: Iterable[int]) -> list[tuple[int, set[int]]]:
    """The configurations in the trusted base's form."""
    return [(0, set(active_vertices(c))) for c in configurations]


def _shrink(members: list[int], still_fails: Callable[[int], bool]) -> None:
    """Lead `still_fails` to a minimal failing subset, dropping from the end in growing runs."""
    kept, undecided, run = 0, members.copy(), 1
    while undecided:
        run = min(run, len(undecided))
        if still_fails(kept | from_active(undecided[:-run])):
            del undecided[-run:]
            run *= 2
        elif run == 1:
            kept |= 1 << undecided.pop()
        else:
            run = max(1, run // 4)


class _Subsets:
    """Decides subsets of one list of configurations. A subset is a mask of positions."""

    def __init__(self, network: Network, given: list[int], engine: str, budget: Budget) -> None:
        self._given, self._engine, self._budget = given, engine, budget
        self._masters = [network.masters[v] for v in network.unknown]
        levels = all_levels(parse_instance(network.to_json()), listed(given))
        self._levels = [self._in_time(own) for own in levels]
        self.patient = True
        self.failing = self.everyone = (1 << len(given)) - 1

    def _in_time(self, value: Value) -> Value:
        self._budget.check("the time limit ran out before the set was decided")
        return value

    def _shares(self, present: int, wanted: int) -> list[list[int]]:
        return [
            self._in_time(possible_shares(levels, master, present, wanted))
            for levels, master in zip(self._levels, self._masters, strict=True)
        ]

    def deal(self, present: int, wanted: int) -> Deal:
        """Deal out the wanted members, while each vertex keeps fixed labels on all the others."""
        return deal(self._shares(present, wanted), wanted, self._engine, self._budget, self.patient)

    def _drop_bystanders(self, stuck: int) -> None:
        """Keep the stuck members and just the others that block them: a cheap question each."""

        def still_stuck(others: int) -> bool:
            if not self.deal(stuck | others, stuck).stuck:
                return False
            self.failing = stuck | others
            return True

        # The likeliest blockers are the most alike, so try those first, twice as many each time.
        first = self._given[next(positions(stuck))]
        others = sorted(
            positions(self.failing & ~stuck), key=lambda j: (self._given[j] ^ first).bit_count()
        )
        enough = 0
        while enough < len(others) and not still_stuck(from_active(others[:enough])):
            enough = 2 * enough + 1
        _shrink(others[:enough], still_stuck)

    def minimise(self, stuck: int) -> None:
        """Shrink `failing`, which stays unshattered throughout, until each member is needed."""
        needed = 0
        while stuck:
            self._drop_bystanders(stuck)
            walk, stuck = Walk(self._shares(self.failing, self.failing), self.failing), 0
            while not stuck and (untested := self.failing & ~needed):
                rest = self.failing ^ (member := untested & -untested)
                if stuck := self.deal(rest, rest).stuck:
                    self.failing = rest
                else:
                    # Shares stay possible when members leave, so any left out alone is needed too.
                    needed |= member | walk.left_out_alone(10, self._budget)


def _members(network: Network, given: list[int], outcome: Deal) -> tuple[Member, ...]:
    owner = {
        j: v
        for v, share in zip(network.unknown, outcome.taken, strict=True)
        for j in positions(share)
    }
    members = tuple(Member(owner[j], tuple(active_vertices(c))) for j, c in enumerate(given))
    realise(network, members)
    return members


def shatter(
    source: Any,
    configurations: Iterable[Any],
    *,
    engine: str = "sat",
    time_limit: float | None = None,
    **keywords: Unpack[Keywords],
) -> Shattering:
    """Decide whether the set is shattered. Raises Undecided if the time runs out first.

    A configuration is a bit string with vertex 0 leftmost, the `set` of the vertices in state 1,
    or any other form that `learn` takes. Repeats count once.
    `engine` is "sat" (CaDiCaL) or "smt" (Z3).
    Shrinking a no to a minimal core stops at a hard question, unless `time_limit` allows it time.
    """
    network, budget = as_network(source, **keywords), Budget(time_limit)
    if engine not in DEALERS:
        raise InputError(f'the engine is "sat" or "smt", not {reprlib.repr(engine)}')
    if isinstance(configurations, str) or not isinstance(configurations, Iterable):
        raise InputError("give the configurations as a list")
    configurations = list(configurations)
    if len(configurations) == network.n > 2 and all(
        is_whole(c) and c in (0, 1) for c in configurations
    ):
        raise InputError("these are the states of one configuration; put it in a list")
    distinct: dict[int, None] = {}
    for number, configuration in enumerate(configurations, start=1):
        with located(f"configuration {number}"):
            distinct[parse_bits(bit_string(configuration, network), network.n)] = None
    given = list(distinct)
    texts = tuple(format_bits(c, network.n) for c in given)
    subsets = _Subsets(network, given, engine, budget)
    outcome = subsets.deal(subsets.everyone, subsets.everyone)
    if not outcome.stuck:
        return Shattering(network, texts, True, engine, _members(network, given, outcome))
    subsets.patient = time_limit is not None
    minimal = interrupted = False
    try:
        subsets.minimise(outcome.stuck)
        minimal = True
    except (Undecided, KeyboardInterrupt) as stop:
        interrupted = isinstance(stop, KeyboardInterrupt)
    core = tuple(texts[j] for j in positions(subsets.failing))
    return Shattering(network, texts, False, engine, (), core, minimal, interrupted)
