"""Find large sets by keeping some options of the last one and searching briefly over the rest."""

import random

import numpy as np

from verify.dimension.large.kernels import branches
from verify.dimension.large.kernels.branches import FOUND, REFUTED
from verify.dimension.large.trees.part import NO_CHOICE, Choice, Part, slots_in
from verify.runtime.budget import Budget

_STEPS_PER_PROBE = 150
_MOST_OPTIONS = 1500  # of one size, for a probe to list the far more of the next
_P_WORSE = 0.1  # that a probe from a best set may lose a slot
_WIDENING = 0.1  # vertices more to search over after a probe that is refuted, or else fewer


class Probes:
    def __init__(self, part: Part, seed: int) -> None:
        self._part, self._stack, self._random = part, part.stack(), random.Random(seed)
        self._steps = np.empty(_STEPS_PER_PROBE, dtype=np.uint8)
        self._best = self._last = NO_CHOICE
        self._width, self._first_goal = len(part.vertices) / 2, int(part.capacities.sum())

    def reach(self, size: int, turn: Budget) -> Choice:
        """Options that use at least so many slots."""
        while slots_in(self._best) < size:
            turn.check()
            if len(self._last):
                self._move()
            else:
                self._try(NO_CHOICE, self._first_goal)
                self._first_goal = max(self._first_goal - 1, 1)
        return self._best

    def _move(self) -> None:
        """To a larger set, or else to another of the same size."""
        last, chance = self._last, self._random
        count = max(len(last) - int(self._width + chance.random()), 0)
        kept, used = last[chance.sample(range(len(last)), count)], slots_in(last)
        if (outcome := self._try(kept, used + 1)) != FOUND:
            self._try(kept, used - (used == slots_in(self._best) and chance.random() < _P_WORSE))
            width = self._width + (_WIDENING if outcome == REFUTED else -_WIDENING)
            self._width = min(max(width, 2), len(self._part.vertices))

    def _try(self, kept: Choice, goal: int) -> int:
        part = self._part
        stack = part.begin(self._stack, goal, kept, self._random.getrandbits(32))
        while (outcome := branches.branch(part.tables, stack, self._steps, 0, True)) >= 0:
            size = branches.ceiling(stack, outcome)
            if len(part.layers.get((outcome, size + 1), ())) > _MOST_OPTIONS:
                break
            part.list_options(outcome, size)
        if outcome == FOUND:
            self._last = branches.chosen(stack)
            self._best = max(self._best, self._last, key=slots_in)
        return outcome
