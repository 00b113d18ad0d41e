"""An excursion is a run of moves at one place, which is taken back if it ends with fewer slots.

A hole is a vertex that should have another slot. Each try raises the worth of its slots, so those
that are hard to place come to evict the easy ones. A leap is a move that may evict many: advice,
or a rare kick.
"""

import math
from typing import Any

import numpy as np

from verify.dimension.large.kernels.basics import below, chance, cheapness, pop, push
from verify.dimension.large.kernels.journal import has_room, place_side, replace_list, undo
from verify.dimension.large.kernels.mending import recall_strays
from verify.dimension.large.kernels.moves import WORTH_OF_A_LEAP, close_box, follow_advice, move
from verify.dimension.large.kernels.repair import level
from verify.dimension.large.state import STUCK, State, Store
from verify.runtime.jit import allocation_free, inlined, int64, pasted

_EARLY_FAILURES = 4  # until then no neighbour moves
_WORTH_PER_TRY = 0.03  # that a hole gains, until it can evict several easier slots
_WORTH_KEPT = 0.8  # of that gain, from one round to the next
_WORTH_UNWANTED = 0.7  # of a slot that the target leaves out
_HEAT = 0.15  # the mean loss that a move may accept, as a share of the hole's worth
_KICK, _P_KICK, _WORTH_TO_KICK = 15.0, 0.02, 2
_FEWEST_MOVES = 4
_MOST_MOVES = 300
_MOVES_PER_GAIN = 8
_MOVES_OF_GRACE = 30  # more, to make up a loss
_MOVES_AFTER_ADVICE = 50  # that has lost nothing
_PATIENCE = 150  # moves to win back the next slot after a leap; at random, a multiple of that
_FAILURES_PER_MULTIPLE = 300
_DEEPEST_LOSS = 3  # in slots, but for a leap
_FAILURES_UNWANTED = 20  # the most that count, at a hole that the target leaves
_P_NEIGHBOUR = 0.2  # to let a neighbour make room


@inlined
def _is_hole(state: State, v: int) -> bool:
    vertex = state.vertex[v]
    part = state.vertex[vertex.part]
    return vertex.held < (vertex.capacity if part.part_held < part.ceiling else vertex.wanted)


@inlined
def _mover_for(state: State, v: int) -> int:
    """The hole, or now and then a neighbour, to make room."""
    hole = state.vertex[v]
    if not chance(_P_NEIGHBOUR):
        return v
    reach = hole.end - hole.first
    u = int64(state.sources[hole.first + below(reach)])
    # One with more room is seldom in the way, and costs more to move.
    return u if chance((reach / max(state.vertex[u].end - state.vertex[u].first, 1)) ** 2) else v


@inlined
def _set_floor(totals: Any) -> None:
    totals.floor = min(totals.best - _DEEPEST_LOSS, totals.slots - 1)


@pasted
def _excursion(state: State, store: Store, failures: int, moves: float) -> None:
    """Try to fill the holes, and those that this makes. The longer they resisted, the harder."""
    totals, holes = state.totals[0], store.holes
    before, regained, patience = totals.best, totals.slots, moves
    _set_floor(totals)
    while True:
        if totals.slots >= totals.best:
            moves += _MOVES_PER_GAIN * (totals.slots > totals.best)
            totals.best, store.journal[0] = totals.slots, 0
            _set_floor(totals)
        if regained < totals.slots <= before:
            regained, moves = totals.slots, max(moves, patience)
        solved = totals.best > before and failures > STUCK
        grace = -_MOVES_OF_GRACE * (totals.slots < totals.best)
        advised = store.advice[0] and totals.slots == totals.best
        if solved or advised or not (moves > grace and holes[0] and has_room(state, store)):
            break
        place = 1 + below(holes[0])
        v = int64(holes[place])
        hole = state.vertex[v]
        if not _is_hole(state, v):
            holes[place] = holes[holes[0]]
            holes[0] -= 1
            continue
        if failures > _EARLY_FAILURES:
            v = _mover_for(state, v)
        moves -= 1 / math.sqrt(cheapness(hole))
        failures += 1
        hole.worth = hole.worth + _WORTH_PER_TRY if hole.held < hole.wanted else _WORTH_UNWANTED
        if not state.vertex[v].capacity:
            continue
        kicks = hole.worth > _WORTH_TO_KICK and totals.slots == totals.best and chance(_P_KICK)
        if kicks:
            totals.floor = 0
        move(state, store, v, failures - 1, _KICK if kicks else _HEAT * hole.worth)
        if kicks and totals.slots < totals.best:
            regained, patience, moves = totals.slots, _PATIENCE, _PATIENCE
            state.vertex[v].worth += WORTH_OF_A_LEAP
            _set_floor(totals)
    undo(state, store, int64(0))
    while holes[0]:
        hole = state.vertex[pop(holes)]
        hole.failures = 0 if totals.best > before else max(hole.failures, min(failures, 1 << 30))


@pasted
def _begin(state: State, store: Store) -> None:
    """Choose the sides that come aimed, a PNN set, each with its whole neighbourhood listed."""
    for s in range(len(state.side) - 1):
        side = state.side[s]
        state.vertex[side.owner].standing += level(side.gap, int64(0))
        length = int64(side.aimed * (side.end - side.first))
        for place in range(length):
            store.seed[place] = state.sources[side.first + place]
        replace_list(state, store, s, store.seed[:length])
        place_side(state, s, int64(side.top), int64(side.aimed))
    for v in store.order:
        if state.vertex[v].held:
            close_box(state, store, int64(v))
            store.journal[0] = 0
    state.totals[0].best = state.totals[0].slots


@pasted
def _begin_round(state: State) -> None:
    """Count the parts again, since the other thread changes them, and let worth fade."""
    for vertex in state.vertex:
        state.vertex[vertex.part].mark += vertex.held
    for vertex in state.vertex:
        vertex.part_held, vertex.mark = vertex.mark, 0
        faded = 1 + (vertex.worth - 1) * _WORTH_KEPT
        vertex.worth = faded if vertex.held <= vertex.wanted else _WORTH_UNWANTED


@allocation_free
def climb(state: State, store: Store, seed: int) -> None:
    """Choose ever more sides, until told to stop or the upper bound is met."""
    np.random.seed(seed)
    totals = state.totals[0]
    if not totals.running:  # or else it goes on after a rest
        totals.running = 1
        _begin(state, store)
    while not totals.stop and totals.slots < totals.upper:
        _begin_round(state)
        recall_strays(state, store)
        for v in store.order:
            if totals.stop or totals.slots >= totals.upper:
                break
            if store.advice[0]:
                failures = follow_advice(state, store)
                multiple = (1 + failures / _FAILURES_PER_MULTIPLE) ** np.random.random()
                moves = _PATIENCE * multiple if totals.slots < totals.best else _MOVES_AFTER_ADVICE
            elif _is_hole(state, int64(v)):
                failures = int64(state.vertex[v].failures)
                if state.vertex[v].held >= state.vertex[v].wanted:
                    failures = int64(min(failures, _FAILURES_UNWANTED))
                moves = min(_FEWEST_MOVES + failures / 2, _MOST_MOVES)
                push(store.holes, v)
            else:
                continue
            _excursion(state, store, failures, moves)
