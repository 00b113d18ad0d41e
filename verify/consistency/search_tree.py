"""The bounded search tree of Lemma 6.1, whole and pruned.

Branching on an obstruction of a positive sample gives at most q^k leaves when obstructions have at
most q vertices. Cycles and closed neighbourhoods can have n, so for feedback vertex sets and
dominating sets the same tree is the XP algorithm of Observation 6.5.
"""

from collections import deque
from itertools import islice
from typing import NamedTuple

from verify.consistency.bitsets import commonest, mask_of
from verify.consistency.obstructions import Scanner
from verify.trusted.hypotheses import GraphInstance, Tick, members, no_limit

_MOST_LEARNED_AT_ONCE = 2048


class Tree(NamedTuple):
    leaves: list[frozenset[int]]  # those that solve every positive sample, left to right
    leaf_count: int  # with the leaves discarded at depth k


def _scanners(instance: GraphInstance, label: bool, tick: Tick) -> list[Scanner]:
    return [Scanner(instance, graph, tick) for graph, given in instance.samples if given == label]


def search_tree(instance: GraphInstance, tick: Tick = no_limit) -> Tree:
    """The paper's whole tree. Every minimal set is a leaf, but not every leaf is minimal."""
    positives = _scanners(instance, True, tick)
    leaves, discarded = [], 0
    stack: list[frozenset[int]] = [frozenset()]
    while stack:
        tick()
        chosen = stack.pop()
        found = next((found for graph in positives for found in graph.missed_by(chosen)), None)
        if found is None:
            leaves.append(chosen)
        elif len(chosen) == instance.k:
            discarded += 1
        else:
            stack += [chosen | {v} for v in sorted(found, reverse=True)]
    return Tree(leaves, len(leaves) + discarded)


class _Obstructions:
    """Remembers obstructions as masks, so that most nodes of the tree never look at a graph."""

    def __init__(self, instance: GraphInstance, tick: Tick) -> None:
        self.known: list[int] = []
        # The vertices that last spoiled a negative sample: branching there fails soonest.
        self.contested = 0
        self._positives = deque(_scanners(instance, True, tick))
        self._negatives: list[tuple[Scanner, list[int]]] = [
            (graph, []) for graph in _scanners(instance, False, tick)
        ]
        self._tick = tick

    def spoils_a_negative(self, chosen: int) -> bool:
        """Whether the set, and so each superset, solves a negative sample."""
        for graph, witnesses in self._negatives:
            if all(map(chosen.__and__, witnesses)):
                self._tick()
                found = next(graph.missed_by(set(members(chosen))), None)
                if found is None:
                    self.contested = mask_of(v for one in witnesses for v in members(one))
                    return True
                witnesses.insert(0, mask_of(found))
        return False

    def learn(self, chosen: int, room: int) -> bool:
        """Note obstructions of the next positive sample that the set fails on, if there is one."""
        vertices = set(members(chosen))
        for _ in range(len(self._positives)):
            self._tick()
            self._positives.rotate(-1)
            found = self._positives[-1].missed_by(vertices)
            fresh = list(map(mask_of, islice(found, min(4 * room + 1, _MOST_LEARNED_AT_ONCE))))
            if fresh:
                self.known += fresh
                return True
        return False


def _needs_more_than(room: int, pending: list[int]) -> bool:
    """Whether there are more disjoint obstructions than vertices left to choose."""
    used = 0
    for one in pending:
        if not one & used:
            used |= one
            room -= 1
            if room < 0 or not one:
                return True
    return False


def solve_by_branching(instance: GraphInstance, tick: Tick = no_limit) -> frozenset[int] | None:
    """A consistent set of at most k vertices, or None; for every problem but independent sets.

    It walks the tree, skipping each subtree that repeats an earlier one, cannot finish within k,
    or already solves a negative sample.
    """
    obstructions = _Obstructions(instance, tick)
    known = obstructions.known
    stack: list[tuple[int, int, list[int], int]] = [(0, -1, [], 0)]
    while stack:
        tick()
        chosen, allowed, pending, seen = stack.pop()
        room = instance.k - chosen.bit_count()
        pending = [one & allowed for one in pending + known[seen:] if not one & chosen]
        pending.sort(key=int.bit_count)
        seen = len(known)
        if _needs_more_than(room, pending) or obstructions.spoils_a_negative(chosen):
            continue
        if not pending:
            if not obstructions.learn(chosen, room):
                return frozenset(members(chosen))
            stack.append((chosen, allowed, pending, seen))
        elif pending[0].bit_count() == 1:
            forced = mask_of(one.bit_length() - 1 for one in pending if one.bit_count() == 1)
            stack.append((chosen | forced, allowed, pending, seen))
        else:
            narrowest = pending[0].bit_count()
            among = 0
            for one in pending:
                if one.bit_count() == narrowest:
                    among |= one
            vertex = commonest(pending, among & obstructions.contested or among)
            stack.append((chosen, allowed & ~vertex, pending, seen))
            stack.append((chosen | vertex, allowed, pending, seen))
    return None
