"""Branch on the vertices' options until enough slots are used, or every branch has failed.

Each open vertex has a ceiling on its slots, and a domain: the options of that size that still fit.
Taking an option shortens the lists of the free configurations and of each used slot's candidates,
and the domains are sifted through those. The steps taken are the tree that `trusted.tree` reads.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

from verify.dimension.faces.branching import LANES, Pointer, at
from verify.dimension.large.state import Array
from verify.runtime.jit import allocation_free, inlined, int64, lowest_bit, popcount, short_loops

Shorts = NDArray[np.uint16]
Steps = NDArray[np.uint8]

PAUSED, FOUND, REFUTED, SPLIT = (
    -1,
    -2,
    -3,
    -4,
)  # any other outcome is a vertex whose options are missing
DEPTH, BASE, STEPS = range(3)  # of `Stack.totals`
SLACK, USED, FREE, VERTEX, OPTION = range(5)  # of a frame
UNLISTED = _UNCHOSEN = -1
_UNSIFTED, _RENEWED = -1, -2  # in place of a domain's size: it is inherited, or it is new
_STRIDE = 32  # free configurations between looks at whether a whole domain is confirmed
_FAVOUR = 4  # how strongly a probe prefers the options that cover least


class Tables(NamedTuple):
    """The `trusted.options.Table`s, cut into chunks of 64 options."""

    kind: Shorts  # [v, configuration]
    spans: Array  # [v, size]: the first and the end chunk, or UNLISTED
    chunks: Array  # the chunk's first row, and its options as a mask
    spared: Array  # [row + kind]
    private: Array  # [row + kind, slot], LANES wide


class Stack(NamedTuple):
    """The search's state. All but the last three arrays have a row for each depth."""

    frames: Array
    free: Shorts  # the configurations that nothing covers
    held: Shorts  # the candidates of each used slot in turn
    ends: Array  # of those lists, after a leading 0
    shrunk: Array  # how many lists the last option shortened or began, and which
    ceilings: Array  # 0 for a closed vertex
    sizes: Array  # of the domains
    domains: Array  # a mask for each chunk
    order: Array  # of sifting: vertices whose domains were lately emptied come first
    spare: Array
    totals: Array  # the search never backs out of the depths before BASE


def empty_stack(vertices: int, configurations: int, chunks: int) -> Stack:
    def rows(width: int, kind: type = np.int64) -> Any:
        return np.zeros((vertices + 1, width), dtype=kind)

    lists, slots = configurations + 1, vertices * LANES + 2  # with room to write past the end
    stack = Stack(
        frames=rows(OPTION + 1),
        free=rows(lists, np.uint16),
        held=rows(lists, np.uint16),
        ends=rows(slots),
        shrunk=rows(slots),
        ceilings=rows(vertices),
        sizes=rows(vertices),
        domains=rows(chunks),
        order=np.arange(vertices),
        spare=np.zeros(lists + LANES, dtype=np.int64),
        totals=np.zeros(STEPS + 1, dtype=np.int64),
    )
    stack.free[0, :-1], stack.frames[0, FREE] = np.arange(configurations), configurations
    return stack


def hand_over(giver: Stack, taker: Stack, depth: int) -> None:
    """Let another search begin with the case at this depth."""
    for name in "frames", "free", "held", "ends", "ceilings":
        getattr(taker, name)[: depth + 1] = getattr(giver, name)[: depth + 1]
    taker.sizes[depth], taker.totals[[DEPTH, BASE]] = _RENEWED, depth


def ceiling(stack: Stack, v: int) -> int:
    return int(stack.ceilings[stack.totals[DEPTH], v])


def chosen(stack: Stack) -> Array:
    """After FOUND, the rows that `begin` takes."""
    frames = stack.frames[: stack.totals[DEPTH]]
    sizes = stack.ceilings[np.arange(len(frames)), frames[:, VERTEX]]
    return np.column_stack([frames[:, VERTEX], sizes, frames[:, OPTION]])


@intrinsic
def _unite_rows(_context: Any, rows: Any, kind: Any, listed: Any, count: Any, union: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        word = ir.IntType(64)
        vector = ir.VectorType(word, LANES).as_pointer()
        vectors, result = (builder.bitcast(arguments[i], vector) for i in (0, 4))
        total = cgutils.alloca_once_value(builder, builder.load(result, align=8))
        with cgutils.for_range(builder, arguments[3]) as loop:
            index = loop.index
            for table in arguments[2], arguments[1]:
                index = builder.zext(builder.load(builder.gep(table, [index])), word)
            row = builder.load(builder.gep(vectors, [index]), align=8)
            builder.store(builder.or_(builder.load(total), row), total)
        builder.store(builder.load(total), result, align=8)

    return types.none(rows, kind, listed, types.int64, union), generate


# union |= rows[kind[c]] for each of `count` listed configurations c.
_unite = cast(Callable[[Pointer, Pointer, Pointer, int, Pointer], None], _unite_rows)


@inlined
def _row(array: Any, index: int) -> Pointer:
    return at(array, index * array.shape[1])


@inlined
def _sparing(
    domain: int, spared: Pointer, kind: Pointer, held: Pointer, start: int, end: int
) -> int:
    """Those of the options that leave one of these candidates uncovered."""
    short_loops()
    unseen = domain
    while unseen and start < end:
        unseen &= ~spared[kind[held[start]]]
        start += 1
    return domain ^ unseen


@inlined
def _sift(tables: Tables, stack: Stack, depth: int, v: int) -> int:
    """Cut the vertex's domain down to what fits, and return its size."""
    short_loops()
    frame, kind, size = _row(stack.frames, depth), _row(tables.kind, v), stack.ceilings[depth, v]
    held, ends, free = _row(stack.held, depth), _row(stack.ends, depth), _row(stack.free, depth)
    shrunk, union = _row(stack.shrunk, depth), at(stack.spare, 0)
    is_new, count = stack.sizes[depth, v] == _RENEWED, int64(0)
    for chunk in range(tables.spans[v, size, 0], tables.spans[v, size, 1]):
        domain = tables.chunks[chunk, 1] if is_new else stack.domains[depth - 1, chunk]
        row, place = tables.chunks[chunk, 0], frame[USED] if is_new else shrunk[0]
        while domain and place:
            slot = place - 1 if is_new else shrunk[place]
            spared = at(tables.spared, row)
            domain = _sparing(domain, spared, kind, held, ends[slot], ends[slot + 1])
            place -= 1
        for slot in range(LANES):
            union[slot] = 0 if slot < size else -1
        confirmed = done = int64(0)
        while domain & ~confirmed and done < frame[FREE]:
            step = min(_STRIDE + done, frame[FREE] - done)
            _unite(_row(tables.private, row), kind, at(free, done), step, union)
            confirmed, done = int64(-1), done + step
            for slot in range(LANES):
                confirmed &= union[slot]
        stack.domains[depth, chunk] = domain & confirmed
        count += popcount(domain & confirmed)
    return count


@inlined
def _take(tables: Tables, stack: Stack, depth: int, option: int) -> None:
    """Make the next depth's state by giving this frame's vertex an option."""
    short_loops()
    frame, below = _row(stack.frames, depth), _row(stack.frames, depth + 1)
    v, lane = frame[VERTEX], option & 63
    size = stack.ceilings[depth, v]
    row = tables.chunks[tables.spans[v, size, 0] + (option >> 6), 0]
    kind, spared, private = _row(tables.kind, v), at(tables.spared, row), _row(tables.private, row)
    held, ends = _row(stack.held, depth), _row(stack.ends, depth)
    kept, new_ends = _row(stack.held, depth + 1), _row(stack.ends, depth + 1)
    shrunk, count, changed = _row(stack.shrunk, depth + 1), int64(0), int64(0)
    for slot in range(frame[USED]):
        for place in range(ends[slot], ends[slot + 1]):
            kept[count] = configuration = held[place]
            count += spared[kind[configuration]] >> lane & 1
        new_ends[slot + 1], shrunk[changed + 1] = count, slot
        changed += count - new_ends[slot] < ends[slot + 1] - ends[slot]
    free, left, covered = _row(stack.free, depth), _row(stack.free, depth + 1), at(stack.spare, 0)
    uncovered = int64(0)
    for place in range(frame[FREE]):
        left[uncovered] = covered[place - uncovered] = configuration = free[place]
        uncovered += spared[kind[configuration]] >> lane & 1
    for slot in range(size):
        for place in range(frame[FREE] - uncovered):
            kept[count] = configuration = covered[place]
            count += private[kind[configuration] * LANES + slot] >> lane & 1
        changed += 1
        new_ends[frame[USED] + slot + 1], shrunk[changed] = count, frame[USED] + slot
    shrunk[0], frame[OPTION] = changed, option
    below[SLACK], below[USED], below[FREE] = frame[SLACK], frame[USED] + size, uncovered
    below[VERTEX] = _UNCHOSEN
    for u in range(len(stack.order)):
        stack.ceilings[depth + 1, u] = 0 if u == v else stack.ceilings[depth, u]
        stack.sizes[depth + 1, u] = _UNSIFTED


@inlined
def _choose(tables: Tables, stack: Stack, depth: int, is_probe: bool) -> int:
    """A vertex with few options and many slots, or the first with an empty or unlisted domain."""
    short_loops()
    order, best, least = stack.order, int64(FOUND), np.inf
    for place in range(len(order)):
        v = order[place]
        size = stack.ceilings[depth, v]
        if not size:
            continue
        if stack.sizes[depth, v] < 0:
            if tables.spans[v, size, 0] == UNLISTED:
                return v
            stack.sizes[depth, v] = _sift(tables, stack, depth, v)
        if not stack.sizes[depth, v]:
            for earlier in range(place, 0, -1):
                order[earlier] = order[earlier - 1]
            order[0] = v
            return v
        score = stack.sizes[depth, v] / size**2 * (1 + np.random.random() if is_probe else 1.0)
        if score < least:
            best, least = v, score
    return best


@inlined
def _pop(tables: Tables, stack: Stack, depth: int, v: int, skipped: int) -> int:
    """Take an option out of the vertex's domain, after skipping so many."""
    short_loops()
    domains = _row(stack.domains, depth)
    chunk = first = tables.spans[v, stack.ceilings[depth, v], 0]
    while skipped >= popcount(domains[chunk]):
        skipped -= popcount(domains[chunk])
        chunk += 1
    rest = domains[chunk]
    for _ in range(skipped):
        rest &= rest - 1
    domains[chunk] ^= rest & -rest
    stack.sizes[depth, v] -= 1
    return (chunk - first) * 64 + lowest_bit(rest)


@allocation_free
def begin(tables: Tables, stack: Stack, kept: Array, seed: int) -> None:
    """Follow the first frame with rows of a vertex, a size and an option, which all fit."""
    short_loops()
    np.random.seed(seed)
    for depth in range(len(kept)):
        v, size, option = kept[depth]
        stack.frames[depth, SLACK] -= stack.ceilings[depth, v] - size
        stack.frames[depth, VERTEX], stack.ceilings[depth, v] = v, size
        _take(tables, stack, depth, option)
    stack.frames[len(kept), VERTEX] = _UNCHOSEN
    for v in range(len(stack.order)):
        stack.sizes[len(kept), v] = _RENEWED
    stack.totals[DEPTH] = stack.totals[BASE] = len(kept)


@allocation_free
def branch(tables: Tables, stack: Stack, steps: Steps, split: int, is_probe: bool) -> int:
    """Go on until `steps` is full, or leave to the caller a case that it has made at depth `split`.

    A probe takes options out of order, so it makes no tree.
    """
    short_loops()
    totals = stack.totals
    totals[STEPS] = 0
    while totals[DEPTH] >= totals[BASE]:
        depth = totals[DEPTH]
        frame = _row(stack.frames, depth)
        v = frame[VERTEX]
        if frame[SLACK] < 0:
            totals[DEPTH] -= 1
        elif v == _UNCHOSEN:
            if totals[STEPS] == len(steps):
                return PAUSED
            v = _choose(tables, stack, depth, is_probe)
            if v == FOUND or stack.sizes[depth, v] < 0:
                return v
            frame[VERTEX] = steps[totals[STEPS]] = v
            totals[STEPS] += 1
        elif stack.sizes[depth, v]:
            share = np.random.random() ** _FAVOUR if is_probe else 0.0
            option = _pop(tables, stack, depth, v, int(share * stack.sizes[depth, v]))
            _take(tables, stack, depth, option)
            if depth + 1 == split:
                return SPLIT
            totals[DEPTH] += 1
        else:
            stack.ceilings[depth, v] -= 1
            stack.sizes[depth, v] = _RENEWED
            frame[SLACK], frame[VERTEX] = frame[SLACK] - 1, _UNCHOSEN
    return REFUTED
