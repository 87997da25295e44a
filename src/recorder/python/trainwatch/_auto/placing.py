"""Decides which loop and iteration a call belongs to, under a framework. `guessing` does it for other loops."""

from __future__ import annotations

from enum import Enum
from time import perf_counter_ns as now
from typing import Any

from .._spans import Span
from .loops import Loops


class Place(Enum):
    STEP = 1
    EVALUATION = 2
    # Recorded while it runs, then discarded and held in memory until it is known to be training or evaluation.
    UNSURE = 3


# Reading an enum's member takes several times as long as reading a global.
STEP, EVALUATION, UNSURE = Place


class Placer:
    """Each `before_` method opens the iteration that the call belongs in. None means that it is not recorded."""

    def __init__(self, loops: Loops) -> None:
        self.loops = loops

    def before_loader(self, at_ns: int) -> Place | None:
        return None

    def before_load(self, batches: Any, at_ns: int) -> Place | None:
        if self.loops.evaluation is not None:
            self.loops.evaluation.before_load(at_ns)
        return self._here()

    def after_last_batch(self, place: Place, at_ns: int) -> None:
        return

    def before_forward(self, model: Any, at_ns: int) -> Place | None:
        if self.loops.evaluation is not None:
            self.loops.evaluation.before_forward(id(model), at_ns)
        return self._here()

    def before_zero_grad(self, at_ns: int) -> Place | None:
        return self._here()

    def before_backward(self, at_ns: int) -> Place | None:
        return self._here()

    def before_update(self, optimizer: Any, at_ns: int) -> Place | None:
        return self._here()

    def before_outside_step(self) -> None:
        if self.loops.has_updated:
            self.loops.leave_step(now())

    def hold(self, span: Span, end_ns: int, samples: int) -> None:
        """Takes a call that was placed as unsure."""

    def _here(self) -> Place | None:
        if self.loops.evaluation is not None:
            return EVALUATION
        return None if self.loops.step is None else STEP
