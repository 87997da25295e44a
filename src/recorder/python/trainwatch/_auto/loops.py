"""The spans of the training and evaluation loops, and of their iterations."""

from __future__ import annotations

from typing import Any

from .. import _gaps, _start_up
from .._events import BEGIN, END
from .._recorder import Recorder
from .._spans import Span
from .names import TRAINING_LOOP, TRAINING_STEP
from .step_metrics import StepMetrics

NO_STEP_IN_CHECKPOINT = "the checkpoint has no global_step, so the trace counts from 1 again"


class Evaluation:
    """One pass of validation or testing. An iteration is a batch and its forward passes."""

    def __init__(self, recorder: Recorder, names: tuple[str, str], at_ns: int) -> None:
        self._recorder = recorder
        self._loop = recorder.spans.begin(names[0], at_ns=at_ns)
        self._name = names[1]
        self._iteration: Span | None = None
        self._first_model: int | None = None
        self._has_loader = False
        # Accelerate's loaders read one batch ahead.
        self.unused_batches = 0

    def before_load(self, at_ns: int) -> None:
        self._has_loader = True
        if self._iteration is None or self._first_model is not None:
            self._next(at_ns)

    def before_forward(self, model: int, at_ns: int) -> None:
        is_next_batch = model == self._first_model and (self.unused_batches > 0 or not self._has_loader)
        if self._iteration is None or is_next_batch:
            self._next(at_ns)
        if self._first_model is None:
            self._first_model = model
            self.unused_batches = max(0, self.unused_batches - 1)

    def close(self, at_ns: int) -> None:
        self._end_iteration(at_ns)
        self._recorder.spans.end(self._loop, at_ns)

    def _next(self, at_ns: int) -> None:
        self._end_iteration(at_ns)
        self._iteration = self._recorder.spans.begin(self._name, at_ns=at_ns)

    def _end_iteration(self, at_ns: int) -> None:
        if self._iteration is not None:
            self._recorder.spans.end(self._iteration, at_ns, discard=self._first_model is None)
        self._iteration = self._first_model = None


class Loops:
    """Tracks the open loops. A step stays open until the next call after its update, to include the GPU's wait."""

    def __init__(self, recorder: Recorder) -> None:
        self.recorder = recorder
        self.metrics = StepMetrics(recorder)
        self.training: Span | None = None
        self.step: Span | None = None
        self.evaluation: Evaluation | None = None
        self.steps_done = 0
        # An optimizer was restored from a checkpoint.
        self.is_resumed = False
        self.has_updated = False
        # The open step has yet to update and no call is held, so a part belongs to it. False where that is in doubt.
        self.is_mid_step = False
        self.has_stepped = False

    def enter_training(self, at_ns: int) -> None:
        self.leave_evaluation(at_ns)
        if self.training is None:
            self.training = self.recorder.spans.begin(TRAINING_LOOP, at_ns=at_ns)

    def leave_training(self, at_ns: int) -> None:
        self.leave_evaluation(at_ns)
        self.leave_step(at_ns)
        if self.training is not None:
            self.recorder.spans.end(self.training, at_ns)
        self.training = None

    def enter_step(self, at_ns: int) -> None:
        """Goes on with the open step if it has yet to update, as when gradients are accumulated."""
        if self.has_updated:
            self.leave_step(at_ns)
        if self.step is None:
            if self.training is None or self.evaluation is not None:
                self.enter_training(at_ns)
            self.step = self.recorder.spans.begin(TRAINING_STEP, self.steps_done + 1, at_ns)
        self.is_mid_step = True

    def next_step_fast(self, at_ns: int) -> None:
        """Fast `enter_step`. Only for an open step that has updated and is not the first, while the queue has room."""
        step: Any = self.step
        fields, tid = self.recorder.queue.fields, step.lane.tid
        done = self.steps_done = self.steps_done + 1
        fields.extend((END, at_ns, tid, step, None))
        self.metrics.log_fast(done, at_ns)
        fields.extend((BEGIN, at_ns, tid, step, done + 1))
        step.start_ns, self.has_updated, self.is_mid_step = at_ns, False, True

    def note_update(self) -> None:
        self.has_updated, self.is_mid_step = True, False

    def leave_step(self, at_ns: int) -> None:
        """Ends the open step. A step that made no optimizer update is discarded."""
        if self.step is None:
            return
        self.recorder.spans.end(self.step, at_ns, None, not self.has_updated)
        if self.has_updated:
            _start_up.end()
            if self.is_resumed and self.steps_done == 0:
                self.recorder.set_temporary_gap(_gaps.RESUMED_STEP, NO_STEP_IN_CHECKPOINT)
            self.has_stepped = True
            self.steps_done += 1
            self.metrics.log(self.steps_done, at_ns)
        self.step = None
        self.has_updated = self.is_mid_step = False

    def enter_evaluation(self, names: tuple[str, str], at_ns: int) -> Evaluation:
        if self.evaluation is None:
            self.leave_step(at_ns)
            self.evaluation = Evaluation(self.recorder, names, at_ns)
        return self.evaluation

    def leave_evaluation(self, at_ns: int) -> None:
        if self.evaluation is not None:
            self.evaluation.close(at_ns)
        self.evaluation = None
