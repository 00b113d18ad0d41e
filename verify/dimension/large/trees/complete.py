"""The complete search for one size. Workers share it by taking the cases of one depth in turn."""

import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from verify.dimension.counting import Fact, Refutation
from verify.dimension.large.kernels import branches
from verify.dimension.large.kernels.branches import FOUND, REFUTED, SPLIT, Stack
from verify.dimension.large.trees.part import Choice, Part
from verify.runtime.budget import Budget
from verify.runtime.cores import available_cores
from verify.trusted.drat import MAX_PROOF_BYTES, pack_proof, within_limits
from verify.trusted.options import TooMany

_SPLIT_DEPTH = 2
_STEPS_PER_CALL = 1000
_MOST_WORKERS = 8


@dataclass
class _Worker:
    stack: Stack
    piece: bytearray | None = None  # of the tree, while it has a case


class CompleteSearch:
    def __init__(self, part: Part, size: int, workers: int | None = None) -> None:
        self.size, self._part = size, part
        self._top: Stack | None = part.begin(part.stack(), size)  # until it has no more cases
        count = min(available_cores(workers), _MOST_WORKERS)
        self._workers = [_Worker(part.stack()) for _ in range(count)]
        self._pieces: list[bytearray] = []
        self._found: Choice | None = None
        self._lock = threading.Lock()

    def run(self, turn: Budget) -> Choice | None:
        """Options that use so many slots, or None if there are none."""
        step = turn.at_most(None)
        with ThreadPoolExecutor(len(self._workers)) as pool:
            try:
                list(pool.map(lambda worker: self._work(worker, step), self._workers))
            except KeyboardInterrupt:
                self._part.budget.cancel()
                raise
            finally:
                step.cancel()
        if self._found is None and (self._top or any(w.piece is not None for w in self._workers)):
            if sum(map(len, self._pieces)) > MAX_PROOF_BYTES:
                raise TooMany
            step.check()
        return self._found

    def fact(self) -> Fact | None:
        """After a no; None if its tree is too long for a certificate."""
        if not within_limits(tree := b"".join(self._pieces)):
            return None
        refutation = Refutation(self._part.slots, pack_proof(tree), self._part.given, is_tree=True)
        return Fact(frozenset(self._part.slots), self.size - 1, refutation=refutation)

    def _work(self, worker: _Worker, turn: Budget) -> None:
        while self._found is None and not turn.expired:
            if worker.piece is not None:
                if self._advance(worker.stack, worker.piece, 0) == REFUTED:
                    worker.piece = None
                continue
            with self._lock:
                if self._top is None or self._found is not None:
                    return
                self._pieces.append(piece := bytearray())
                if (outcome := self._advance(self._top, piece, _SPLIT_DEPTH)) == REFUTED:
                    self._top = None
                elif outcome == SPLIT:
                    branches.hand_over(self._top, worker.stack, _SPLIT_DEPTH)
                    worker.piece = piece

    def _advance(self, stack: Stack, piece: bytearray, split: int) -> int:
        steps = np.empty(_STEPS_PER_CALL, dtype=np.uint8)
        outcome = branches.branch(self._part.tables, stack, steps, split, False)
        piece += steps[: stack.totals[branches.STEPS]].tobytes()
        if outcome == FOUND:
            self._found = branches.chosen(stack)
        elif outcome >= 0:
            self._part.list_options(outcome, branches.ceiling(stack, outcome))
        return outcome
