"""Finds the steps and the validation passes of a hand-written loop, from the calls it makes.

A batch from a new loader, or a forward pass without gradients, could belong to either. Such calls are held until a
backward pass shows them to be training, or the next batch shows that none came.
"""

from __future__ import annotations

import sys
from time import perf_counter_ns as now
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from .. import _gaps
from .._spans import Span
from .loops import Loops
from .models import Models
from .names import DATA_LOADING, FORWARD, VALIDATION
from .placing import EVALUATION, STEP, UNSURE, Place, Placer

MOST_HELD = 256
# After this many batches with no other call, the job may be training in a way that we cannot see.
BATCHES_UNUSED = 100


class Held(NamedTuple):
    name: str
    start_ns: int
    end_ns: int
    samples: int
    model: int


class Guesser(Placer):
    def __init__(self, loops: Loops) -> None:
        super().__init__(loops)
        self.models = Models()
        self._places: WeakKeyDictionary[Any, Place] = WeakKeyDictionary()
        self.held: list[Held] = []
        self._unsure_batches: list[Any] = []
        self._unsure_model = 0
        # A held forward pass ran the trained model in eval mode. It is validation, unless a backward pass follows.
        self._looks_evaluated = False
        self._trains_in_eval_mode = False
        self._updated: set[int] = set()
        self._resumed_ns: int | None = None

    def before_loader(self, at_ns: int) -> Place | None:
        self.settle()
        self._end_finished(at_ns)
        return UNSURE

    def before_load(self, batches: Any, at_ns: int) -> Place | None:
        if self.held and self._holds_a_forward_on_a_batch():
            self._place_held(EVALUATION)
        place = self._places.get(batches)
        if place is STEP:
            self._enter_step(at_ns)
        elif place is EVALUATION:
            self.loops.enter_evaluation(VALIDATION, at_ns).before_load(at_ns)
        else:
            self._end_finished(at_ns)
            self._unsure_batches = [*self._unsure_batches[-7:], batches]
        return place or UNSURE

    def after_last_batch(self, place: Place, at_ns: int) -> None:
        loops = self.loops
        if place is STEP and loops.step is not None and loops.step.start_ns == at_ns:
            loops.leave_step(at_ns)
        elif place is EVALUATION and loops.evaluation is not None and loops.evaluation.unused_batches == 0:
            loops.leave_evaluation(now())

    def before_forward(self, model: Any, at_ns: int) -> Place | None:
        loops = self.loops
        has_gradients = sys.modules["torch"].is_grad_enabled()
        is_trained = self.models.is_trained(model)
        if self._looks_evaluated and is_trained:
            self._place_held(EVALUATION)
        if has_gradients and (model.training or self._trains_in_eval_mode):
            if loops.evaluation is not None and loops.evaluation.unused_batches > 0 and not is_trained:
                return super().before_forward(model, at_ns)
            self.models.note_trained(model)
            return self._continue_step(at_ns)

        is_evaluated = is_trained and not model.training
        if loops.evaluation is not None and not self.held:
            return super().before_forward(model, at_ns)
        if (
            loops.step is not None
            and not self.held
            and not self._is_step_done()
            and not self._is_evaluation_between_updates(is_evaluated)
        ):
            return self._continue_step(at_ns)
        if is_evaluated and not has_gradients:
            self._place_held(EVALUATION)
            loops.enter_evaluation(VALIDATION, at_ns)
            return super().before_forward(model, at_ns)
        self._end_finished(at_ns)
        self._unsure_model, self._looks_evaluated = id(model), self._looks_evaluated or is_evaluated
        return UNSURE

    def before_zero_grad(self, at_ns: int) -> Place | None:
        if self.loops.step is not None and not self.held:
            return STEP
        self.loops.leave_evaluation(at_ns)
        return UNSURE

    def before_backward(self, at_ns: int) -> Place | None:
        self._trains_in_eval_mode = self._trains_in_eval_mode or self._looks_evaluated
        self._looks_evaluated = False
        return self._continue_step(at_ns)

    def before_update(self, optimizer: Any, at_ns: int) -> Place | None:
        loops = self.loops
        if not loops.has_updated:
            self._updated.clear()
        elif id(optimizer) in self._updated:
            # This optimizer updates again before the others did. They skip this step, so the next step has begun.
            self.models.expected_optimizers = len(self._updated)
            self._updated.clear()
            self._enter_step(self._resumed_ns or at_ns)
        if loops.step is None or self.held:
            self._enter_step(at_ns)
        self._updated.add(id(optimizer))
        self._resumed_ns = None
        return STEP

    def before_outside_step(self) -> None:
        self.settle()
        self._end_finished(now())

    def hold(self, span: Span, end_ns: int, samples: int) -> None:
        if len(self.held) >= MOST_HELD:
            self.settle()
        self.loops.is_mid_step = False
        self.held.append(Held(span.name, span.start_ns, end_ns, samples, self._unsure_model))
        if len(self.held) == BATCHES_UNUSED and all(held.name == DATA_LOADING for held in self.held):
            self._note_unused_batches()

    def settle(self) -> None:
        """Places or drops the held calls, once it is clear that no backward pass will follow them."""
        if self._looks_evaluated or self._holds_a_forward_on_a_batch():
            self._place_held(EVALUATION)
        self.held, self._unsure_batches = [], []

    def _note_unused_batches(self) -> None:
        loops = self.loops
        if loops.steps_done > 0 and loops.training is not None:
            reason = f"since step {loops.steps_done}, batches are loaded but no forward pass or update is seen"
            loops.recorder.set_temporary_gap(_gaps.UNSEEN_STEPS, reason)

    def _holds_a_forward_on_a_batch(self) -> bool:
        return bool(self._unsure_batches) and any(held.name == FORWARD for held in self.held)

    def _is_step_done(self) -> bool:
        return self.loops.has_updated and len(self._updated) >= self.models.expected_optimizers

    def _is_evaluation_between_updates(self, is_evaluated: bool) -> bool:
        """Whether the model is evaluated between updates, rather than as a part of the step."""
        return is_evaluated and (self.loops.has_updated or self.loops.metrics.has_loss)

    def _continue_step(self, at_ns: int) -> Place:
        """Stays in the open step until all its optimizers have updated, as a GAN's two do."""
        if self.loops.step is None or self.held or self._is_step_done():
            self._enter_step(at_ns)
        elif self.loops.has_updated and self._resumed_ns is None:
            self._resumed_ns = at_ns
        return STEP

    def _enter_step(self, at_ns: int) -> None:
        if self.held:
            self._place_held(EVALUATION if self._looks_evaluated else STEP)
        self.loops.enter_step(at_ns)

    def _end_finished(self, at_ns: int) -> None:
        self.loops.leave_evaluation(at_ns)
        if self.loops.has_updated:
            self.loops.leave_step(at_ns)

    def _place_held(self, place: Place) -> None:
        loops = self.loops
        held, self.held, self._looks_evaluated = self.held, [], False
        loops.recorder.set_temporary_gap(_gaps.UNSEEN_STEPS, None)
        for batches in self._unsure_batches:
            self._places[batches] = place
        self._unsure_batches = []
        for name, start_ns, end_ns, samples, model in held:
            if place is STEP:
                loops.enter_step(start_ns)
                loops.metrics.add_loaded(samples)
            elif name == DATA_LOADING:
                evaluation = loops.enter_evaluation(VALIDATION, start_ns)
                evaluation.before_load(start_ns)
                evaluation.unused_batches += 1
            elif name == FORWARD:
                loops.enter_evaluation(VALIDATION, start_ns).before_forward(model, start_ns)
            else:
                continue
            loops.recorder.spans.end(loops.recorder.spans.begin(name, at_ns=start_ns), end_ns)
