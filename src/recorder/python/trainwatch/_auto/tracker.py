"""What the hooks of one process share."""

from __future__ import annotations

import os
from _thread import get_ident
from collections.abc import Callable
from time import perf_counter_ns as now
from typing import Any, Optional

from .. import _gaps, _session
from .._errors import failure_of
from .._recorder import Recorder
from .batches import KnownBatches
from .guessing import Guesser
from .inner import Inner
from .loops import Loops
from .mfu import MfuFacts
from .parts import Parts
from .placing import Placer

Args = tuple[Any, ...]
Named = dict[str, Any]
# Runs after a hooked call, with its result or its error.
Leave = Callable[[Any, Optional[BaseException]], None]  # noqa: UP045


class Tracker:
    def __init__(self, recorder: Recorder) -> None:
        self.recorder = recorder
        self.fields = recorder.queue.fields
        self.loops = Loops(recorder)
        self.metrics = self.loops.metrics
        self.guesser = Guesser(self.loops)
        self.mfu = MfuFacts(recorder)
        # The guesser, or a framework's own placer while that framework runs a loop.
        self.placer: Placer = self.guesser
        # Inside a recorded call. Only the outermost counts.
        self.is_busy = False
        # Collects the inner calls of a backward pass, or of the CUDA graph that is being captured.
        self.inner: list[Inner] | None = None
        self.capturing: Any = None
        # Only this thread is recorded. Others, which prefetch batches or write checkpoints, do not delay a step.
        self.thread, self.lane = get_ident(), recorder.spans.lane()
        self.has_lightning_settings = False
        self.has_loaded_checkpoint = False
        self.checkpoint_step: int | None = None
        # The identity of a loader's newest iterator, and when making it began and ended.
        self.started_loader: tuple[int, int, int] | None = None
        # The loaders' iterators that are known to feed the training, by their identity.
        self.training_batches: dict[int, KnownBatches] = {}
        # The facts for MFU have been read and no GPU is timed, so passes and updates may take the fast path.
        self.allows_fast_path = False
        self.parts = Parts(self)
        recorder.before_finish = self._finish
        recorder.where_in_step = self._where_in_step

    def adopt_thread(self, enter: object) -> bool:
        """Whether the calling thread turns out to be the one that trains, as under Ray."""
        if getattr(enter, "proves_training", False) and self.loops.training is None:
            self.thread, self.lane = get_ident(), self.recorder.spans.lane()
            self.recorder.watch_this_thread()
        return self.thread == get_ident()

    def activate(self, is_training: bool = False) -> None:
        """Starts this process's file. A child, such as a loader's worker, gets one only if it trains."""
        if not self.recorder.is_active and (is_training or not _session.is_child()):
            _session.activated()

    def begin_outside_step(self, name: str) -> Leave:
        """Begins a span that is no part of a step, such as a checkpoint's save. Returns what ends it."""
        self.placer.before_outside_step()
        span = self.recorder.begin_and_flush(name)
        self.is_busy = True

        def leave(result: Any, error: BaseException | None) -> None:
            self.is_busy = False
            self.recorder.active_ns = now()
            self.recorder.spans.end(span, error=failure_of(error))

        return leave

    def _where_in_step(self) -> tuple[int, int, bool] | None:
        loops = self.loops
        # Where the device's work is not timed, the line that waits for it would be blamed.
        is_untimed = loops.metrics.is_device_untimed or _gaps.GPU_RESULTS in self.recorder.gaps
        if loops.step is None or is_untimed or current is not self:
            return None
        return self.thread, loops.steps_done + 1, not self.is_busy

    def _finish(self) -> None:
        self.guesser.settle()
        self.loops.leave_training(self.recorder.active_ns)


def proves_training(enter: Any) -> Any:
    """Marks a hook whose call shows that the calling thread is the one that trains."""
    enter.proves_training = True
    return enter


current: Tracker | None = None


def stop() -> None:
    global current
    tracker, current = current, None
    if tracker is not None:
        tracker.recorder.before_finish = None
        tracker.recorder.spans.discard_nested()


def _start() -> None:
    global current
    current = None if _session.current is None else Tracker(_session.current)


_start()
os.register_at_fork(after_in_child=_start)
