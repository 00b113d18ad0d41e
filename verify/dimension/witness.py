"""The thresholds that realise a shattered set, in the form that certificates store."""

from collections.abc import Collection, Iterable
from typing import Any

from verify.dimension.result import Member
from verify.errors import EngineFault
from verify.multilayer.network import Network
from verify.trusted.instance import Invalid, parse_instance
from verify.trusted.witness import check_witness


def stored_configuration(
    listed: Collection[int], n: int, inverted: bool = False
) -> dict[str, list[int]]:
    """The shorter of a configuration's two lists, given its 1s, or its 0s if `inverted`."""
    if 2 * len(listed) > n:
        listed, inverted = set(range(n)).difference(listed), not inverted
    return {"zeros" if inverted else "ones": sorted(map(int, listed))}


def _base_thresholds(network: Network, vertex: int, share: list[Member]) -> list[int]:
    """The tightest thresholds that give the whole share 0 under OR, or 1 under AND."""
    thresholds = []
    for closed in map(set, network.neighbourhoods[vertex]):
        counts = ((len(closed.intersection(m.active)), m.inverted) for m in share)
        scores = [len(closed) - count if inverted else count for count, inverted in counts]
        thresholds.append(max(scores) + 1 if network.masters[vertex] == "or" else min(scores))
    return thresholds


def realise(network: Network, witness: Iterable[Member]) -> list[dict[str, Any]]:
    """Each vertex's share and base thresholds, after the trusted base has replayed them."""
    dealt: dict[int, list[Member]] = {}
    for member in witness:
        dealt.setdefault(int(member.vertex), []).append(member)
    shares = [
        {
            "vertex": vertex,
            "thresholds": _base_thresholds(network, vertex, share),
            "members": [stored_configuration(m.active, network.n, m.inverted) for m in share],
        }
        for vertex, share in sorted(dealt.items())
    ]
    try:
        check_witness(parse_instance(network.to_json()), shares)
    except Invalid as error:
        raise EngineFault(f"the engine's set is not shattered: {error}") from None
    return shares


def is_valid_witness(network: Network, members: Iterable[Member]) -> bool:
    """Whether some thresholds shatter the set, with each member contested at its vertex."""
    try:
        realise(network, members)
    except EngineFault:
        return False
    return True
