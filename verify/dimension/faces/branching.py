"""Branch and bound over the vertices' options, sixteen options to an instruction.

The search aims at the capacity sum and steps down. At each node every open vertex has a ceiling,
the largest size at which it still has an option that fits. It branches on the vertex with the
fewest such options: first on each of them, and last on lowering that vertex's ceiling.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

from verify.dimension.batch import Integers, Masks
from verify.dimension.faces.options import Sets
from verify.jit import allocation_free, inlined, lowest_bit, popcount

LANES = 16
_FAILED = -1
_STOPPED = -2
# Columns of a frame. A frame's ceilings follow these.
_GOT, _REACH, _OPEN, _VERTEX, _BLOCK, _UNTRIED, _LANE, _CEILINGS = range(8)


@intrinsic
def _meeting(_context: Any, pool: Any, row: Any, sets: Any, start: Any, words: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        word = ir.IntType(32)
        vector = ir.VectorType(word, LANES)
        zero = ir.Constant(vector, None)
        rows, state = (
            context.make_array(signature.args[i])(context, builder, arguments[i]).data
            for i in (0, 2)
        )
        rows = builder.gep(builder.bitcast(rows, vector.as_pointer()), [arguments[1]])
        state = builder.gep(state, [arguments[3]])
        common = cgutils.alloca_once_value(builder, zero)
        with cgutils.for_range(builder, arguments[4]) as loop:
            mine = builder.load(builder.gep(state, [loop.index]))
            spread = builder.shuffle_vector(builder.insert_element(zero, mine, word(0)), zero, zero)
            theirs = builder.load(builder.gep(rows, [loop.index]), align=4)
            builder.store(builder.or_(builder.load(common), builder.and_(spread, theirs)), common)
        lanes = builder.icmp_unsigned("!=", builder.load(common), zero)
        return builder.zext(builder.bitcast(lanes, ir.IntType(LANES)), ir.IntType(64))

    return types.int64(pool, types.int64, sets, types.int64, types.int64), generate


# Bit j says whether lane j of the set at `pool[row]` meets the set at `sets[start]`.
_meeting_lanes = cast(Callable[[Sets, int, Sets, int, int], int], _meeting)


class Workspace(NamedTuple):
    """A frame's sets are the configurations not yet covered, then each chosen private part."""

    pool: Sets
    spans: NDArray[np.int32]
    sets: Sets
    frames: Integers
    last: Integers  # [v]: the size, block and lane of v's option in the last solution
    stop: Integers


def workspace(
    pool: Sets, spans: NDArray[np.int32], n: int, words: int, stop: Integers
) -> Workspace:
    slots = n * (spans.shape[1] - 1)
    sets = np.zeros((n + 1, (slots + 1) * words), dtype=np.uint32)
    frames = np.zeros((n + 1, _CEILINGS + n), dtype=np.int64)
    return Workspace(pool, spans, sets, frames, np.zeros((n, 3), dtype=np.int64), stop)


@inlined
def _fitting(space: Workspace, block: int, size: int, depth: int, got: int, words: int) -> int:
    """The block's options that keep their own private parts and those already chosen."""
    start = depth * space.sets.shape[1]
    lanes = _meeting_lanes(space.pool, block + words, space.sets, start, words)
    for slot in range(2, size + 1):
        lanes &= _meeting_lanes(space.pool, block + slot * words, space.sets, start, words)
    for slot in range(1, got + 1):
        lanes &= _meeting_lanes(space.pool, block, space.sets, start + slot * words, words)
    return lanes


@inlined
def _descend(space: Workspace, depth: int, words: int) -> None:
    """Make the next frame by taking this frame's current option."""
    pool, sets, frames = space.pool, space.sets, space.frames
    here, below = np.uint64(depth), np.uint64(depth + 1)
    v, got = frames[here, _VERTEX], frames[here, _GOT]
    block, lane = frames[here, _BLOCK], np.uint64(frames[here, _LANE])
    size = frames[here, _CEILINGS + v]
    for w in range(words):
        uncovered = pool[np.uint64(block + w), lane]
        for slot in range(got + 1):
            at = np.uint64(slot * words + w)
            sets[below, at] = sets[here, at] & uncovered
        for slot in range(1, size + 1):
            private = pool[np.uint64(block + slot * words + w), lane]
            sets[below, np.uint64((got + slot) * words + w)] = private & sets[here, w]
    for column in range(_CEILINGS, frames.shape[1]):
        frames[below, column] = frames[here, column]
    frames[below, _GOT] = got + size
    frames[below, _REACH] = frames[here, _REACH]
    frames[below, _OPEN] = frames[here, _OPEN] & ~(1 << v)


@inlined
def _choose_vertex(space: Workspace, profiles: Any, depth: int, goal: int, words: int) -> bool:
    """Lower the ceilings to what fits and pick a vertex, unless the goal is out of reach."""
    frame = space.frames[np.uint64(depth)]
    fewest, waiting = 1 << 60, frame[_OPEN]
    while waiting and frame[_REACH] >= goal:
        v = lowest_bit(waiting)
        size = frame[_CEILINGS + v]
        if size == 0:
            frame[_OPEN] &= ~(1 << v)
            waiting &= waiting - 1
            continue
        span = space.spans[np.uint64(profiles[v]), np.uint64(size)]
        block, count = np.int64(span[0]), 0
        lanes = first_lanes = _fitting(space, block, size, depth, frame[_GOT], words)
        while True:
            count += popcount(lanes)
            block += (size + 1) * words
            if block >= span[1]:
                break
            lanes = _fitting(space, block, size, depth, frame[_GOT], words)
        if count == 0:
            frame[_CEILINGS + v] -= 1
            frame[_REACH] -= 1
            continue
        if count < fewest:
            fewest, frame[_VERTEX], frame[_BLOCK], frame[_UNTRIED] = count, v, span[0], first_lanes
        waiting &= waiting - 1
    return frame[_REACH] >= goal


@inlined
def _reach_goal(space: Workspace, profiles: Any, base: int, goal: int, words: int) -> int:
    """Extend frame `base` to `goal` faces. Returns the solution's depth, _FAILED or _STOPPED."""
    depth, fresh = base, True
    while depth >= base:
        frame = space.frames[np.uint64(depth)]
        if fresh:
            if frame[_GOT] >= goal:
                return depth
            if space.stop[0]:
                return _STOPPED
            if not _choose_vertex(space, profiles, depth, goal, words):
                depth, fresh = depth - 1, False
                continue
        v = frame[_VERTEX]
        size = frame[_CEILINGS + v]
        while not frame[_UNTRIED]:
            frame[_BLOCK] += (size + 1) * words
            if frame[_BLOCK] >= space.spans[profiles[v], size, 1]:
                break
            frame[_UNTRIED] = _fitting(space, frame[_BLOCK], size, depth, frame[_GOT], words)
        if frame[_UNTRIED]:
            frame[_LANE] = lowest_bit(frame[_UNTRIED])
            frame[_UNTRIED] &= frame[_UNTRIED] - 1
            _descend(space, depth, words)
            depth += 1
        else:
            frame[_CEILINGS + v] -= 1
            frame[_REACH] -= 1
        fresh = True
    return _FAILED


@inlined
def _start(space: Workspace, profiles: Any, kept: int, words: int) -> int:
    """Set up the root, then retake the last solution's options at the `kept` vertices."""
    root = space.frames[0]
    root[_GOT], root[_REACH], root[_OPEN] = 0, 0, (1 << len(profiles)) - 1
    for v in range(len(profiles)):
        capacity = space.spans[np.uint64(profiles[v]), 0, 0]
        root[_CEILINGS + v] = capacity
        root[_REACH] += capacity
    for w in range(words):
        space.sets[0, w] = 0xFFFFFFFF
    depth = 0
    while kept:
        v, frame = lowest_bit(kept), space.frames[np.uint64(depth)]
        frame[_VERTEX], frame[_BLOCK], frame[_LANE] = v, space.last[v, 1], space.last[v, 2]
        _descend(space, depth, words)
        depth, kept = depth + 1, kept & (kept - 1)
    return depth


@inlined
def _record(space: Workspace, depth: int, shares: Any, members: Any, words: int) -> None:
    """Take one configuration from each private part, in order of vertex."""
    frames, last = space.frames, space.last
    for v in range(len(shares)):
        last[v, 0] = 0
    for level in range(depth):
        v = np.uint64(frames[level, _VERTEX])
        last[v, 0] = frames[level + 1, _GOT] - frames[level, _GOT]
        last[v, 1], last[v, 2] = frames[level, _BLOCK], frames[level, _LANE]
    before = 0
    for v in range(len(shares)):
        shares[v] = last[v, 0]
        frames[depth, _CEILINGS + v] = before
        before += last[v, 0]
    for level in range(depth):
        at = frames[depth, _CEILINGS + frames[level, _VERTEX]]
        for slot in range(frames[level, _GOT] + 1, frames[level + 1, _GOT] + 1):
            configuration = 0
            for w in range(words - 1, -1, -1):
                word = space.sets[np.uint64(depth), np.uint64(slot * words + w)]
                configuration = w * 32 + lowest_bit(word) if word else configuration
            members[np.uint64(at)] = configuration
            at += 1


@inlined
def _solve_rows(
    space: Workspace, profiles: Any, upper: Integers, shares: Any, members: Masks, words: int
) -> int:
    n = profiles.shape[1]
    for row in range(len(profiles)):
        # Neighbouring rows of a census differ at few vertices, so most of a solution carries over.
        kept = capacity = 0
        for v in range(n):
            own = space.spans[np.uint64(profiles[row, v]), 0, 0]
            capacity += own
            if row:
                same = (profiles[row, v] == profiles[row - 1, v]) & (space.last[v, 0] == own)
                kept |= (same & (own > 0)) << v
        upper[row] = capacity
        while True:
            base = _start(space, profiles[row], kept, words)
            depth = _reach_goal(space, profiles[row], base, upper[row], words)
            if depth == _STOPPED:
                return row
            if depth != _FAILED:
                break
            # Only a failure from the root proves anything.
            upper[row] -= kept == 0
            kept = 0
        _record(space, depth, shares[row], members[row], words)
    return len(profiles)


@allocation_free
def solve_rows(
    space: Workspace, profiles: Any, upper: Integers, shares: Any, members: Masks, words: int
) -> int:
    """Solve rows until stopped and return how many; the next row's `upper` is then a bound."""
    # A constant width lets LLVM unroll the loops over words, for n = 6 and n = 7.
    if words == 2:
        return _solve_rows(space, profiles, upper, shares, members, 2)
    if words == 4:
        return _solve_rows(space, profiles, upper, shares, members, 4)
    return _solve_rows(space, profiles, upper, shares, members, words)
