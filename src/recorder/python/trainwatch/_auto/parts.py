"""Records the parts of an iteration: loading, forward, zero-grad, backward and update."""

from __future__ import annotations

from collections.abc import Callable
from time import perf_counter_ns as now
from typing import TYPE_CHECKING, Any

from .. import _gaps
from .._errors import failure_of
from .._events import GPU_TIME
from .._spans import Span
from .inner import Inner, InnerUpdate
from .names import BACKWARD, DATA_LOADING, FORWARD, GRAPH_REPLAY, UPDATE, ZERO_GRAD
from .placing import EVALUATION, STEP, UNSURE, Place

if TYPE_CHECKING:
    from .tracker import Leave, Tracker

ON_THE_GPU = (FORWARD, BACKWARD, UPDATE, GRAPH_REPLAY)


class Parts:
    """Only the outermost call counts, so one part is open at a time. Each kind's method returns what ends it."""

    _span: Span
    place: Place
    _size_of: Callable[[Any, Any], int]

    def __init__(self, tracker: Tracker) -> None:
        self._tracker, self._loops, self._metrics = tracker, tracker.loops, tracker.metrics
        self._spans, self._device = tracker.recorder.spans, tracker.recorder.device
        self._gpu_start: Any = None
        self._batches: Any = None
        self._rate: Any = None

    def begin(self, name: str, place: Place, at_ns: int | None = None) -> Leave:
        self._span, self.place = self._spans.begin(name, None, at_ns), place
        if self._device.timed_device is not None and place is STEP and name in ON_THE_GPU:
            self._gpu_start = self._device.mark()
        self._tracker.is_busy = True
        return self._end

    def discard(self) -> None:
        self._tracker.is_busy, self._gpu_start = False, None
        self._spans.end(self._span, discard=True)

    def load(self, batches: Any, size_of: Callable[[Any, Any], int], at_ns: int) -> Leave | None:
        """`size_of` takes the iterator and its batch."""
        place = self._tracker.placer.before_load(batches, at_ns)
        if place is None:
            return None
        self._batches, self._size_of = batches, size_of
        self.begin(DATA_LOADING, place, at_ns)
        return self._end_load

    def forward(self, model: Any) -> Leave | None:
        at_ns = now()
        place = self._tracker.placer.before_forward(model, at_ns)
        return place and self.begin(FORWARD, place, at_ns)

    def zero_grad(self) -> Leave | None:
        at_ns = now()
        place = STEP if self._loops.is_mid_step else self._tracker.placer.before_zero_grad(at_ns)
        return place and self.begin(ZERO_GRAD, place, at_ns)

    def backward(self, loss: Any, output: Any, may_update: bool = True) -> Leave | None:
        """`output` is what the pass starts from, whether or not that is a loss."""
        tracker = self._tracker
        if not tracker.recorder.is_active:
            tracker.activate(is_training=True)
        at_ns = now()
        place = STEP if self._loops.is_mid_step else tracker.placer.before_backward(at_ns)
        if place is not STEP:
            return place and self.begin(BACKWARD, place, at_ns)
        self._metrics.add_backward(loss, output)
        tracker.allows_fast_path = tracker.mfu.is_done and self._device.timed_device is None
        # A framework says itself when a step is over.
        if may_update and tracker.placer is tracker.guesser:
            tracker.inner = []
        self.begin(BACKWARD, place, at_ns)
        return self._end_backward

    def update(self, optimizer: Any) -> Leave | None:
        at_ns = now()
        place = self._tracker.placer.before_update(optimizer, at_ns)
        if place is None:
            return None
        # Read first, since DeepSpeed's update also moves the schedule on.
        self._rate = self._metrics.rate_of(optimizer)
        self.begin(UPDATE, place, at_ns)
        return self._end_update

    def around_closure(self, closure: Callable[..., Any]) -> Callable[..., Any]:
        """The closure runs the forward and backward passes, so the update's span starts over after it."""
        place, rate, loss_before = self.place, self._rate, self._metrics.loss

        def run(*args: Any, **named: Any) -> Any:
            self.discard()
            # L-BFGS evaluates the same loss again and again.
            self._metrics.loss = loss_before
            try:
                return closure(*args, **named)
            finally:
                self._rate = rate
                self.begin(UPDATE, place)

        return run

    def fail_fast_path(self, span: Span, start_ns: int, error: BaseException) -> None:
        """Ends a part that took the fast path and raised an error."""
        tracker = self._tracker
        tracker.inner = None
        span.lane, span.start_ns, span.is_dropped = tracker.lane, start_ns, False
        self._span, self.place = span, STEP
        if span.name == DATA_LOADING and isinstance(error, StopIteration):
            self._end_load(None, error)
        else:
            self._end(None, error)

    def count_updates_in_backward(self, inner: list[Inner]) -> None:
        """A job may run an optimizer for each parameter as its gradient becomes ready."""
        self._tracker.recorder.leave_out(_gaps.UPDATE_TIME, "it runs inside the backward pass")
        self.count_inner_updates([call for call in inner if isinstance(call, InnerUpdate)])

    def count_inner_updates(self, updates: list[InnerUpdate]) -> None:
        """Counts updates that had no span of their own as one."""
        at_ns = now()
        optimizers = {id(update.optimizer): update.optimizer for update in updates}
        if STEP in [self._tracker.placer.before_update(optimizer, at_ns) for optimizer in optimizers.values()]:
            self._loops.note_update()
            self._metrics.add_update(updates[0].rate)

    def _end(self, result: Any, error: BaseException | None, samples: int = 0) -> None:
        self._tracker.is_busy = False
        at_ns = self._tracker.recorder.active_ns = now()
        if error is not None:
            self._gpu_start = None
            self._spans.end(self._span, at_ns, failure_of(error))
        elif self.place is UNSURE:
            self._spans.end(self._span, at_ns, discard=True)
            self._tracker.placer.hold(self._span, at_ns, samples)
        else:
            if self._gpu_start is not None:
                self._time_on_gpu()
            self._spans.end(self._span, at_ns)

    def _end_load(self, batch: Any, error: BaseException | None) -> None:
        # Holding on to an iterator would keep its workers alive.
        batches, self._batches, place, samples = self._batches, None, self.place, 0
        if error is not None and isinstance(error, StopIteration):
            self.discard()
            self._tracker.placer.after_last_batch(place, self._span.start_ns)
            return
        if place is not EVALUATION:
            samples = self._metrics.measure(self._size_of, batches, batch)
            if place is STEP:
                self._metrics.add_loaded(samples)
        elif self._loops.evaluation is not None:
            self._loops.evaluation.unused_batches += 1
        self._end(batch, error, samples)

    def _end_backward(self, result: Any, error: BaseException | None) -> None:
        tracker = self._tracker
        inner, tracker.inner = tracker.inner, None
        self._end(result, error)
        if inner and error is None:
            self.count_updates_in_backward(inner)

    def _end_update(self, result: Any, error: BaseException | None) -> None:
        self._end(result, error)
        if error is None and self.place is STEP:
            self._loops.note_update()
            self._metrics.add_update(self._rate)

    def _time_on_gpu(self) -> None:
        queue, span, start, self._gpu_start = self._tracker.recorder.queue, self._span, self._gpu_start, None
        if not span.is_dropped:
            self._device.time_since(start, lambda ms: queue.put((GPU_TIME, span.start_ns, 1, span, round(ms * 1000))))
