"""Records where the training thread is once it has stopped making progress."""

from __future__ import annotations

import contextlib
import os
import sys
import time
from _thread import get_ident
from collections.abc import Callable

from . import _start_up
from ._collectives import pending_collective
from ._environment import number_in
from ._faults import StackFile, cancel_timer
from ._frames import Frames, frames_from
from ._sampling import Sampler
from ._threads import Notifier, start_hidden_thread

# For tests: divides every delay here.
SPEEDUP_VARIABLE = "TRAINWATCH_TEST_SPEEDUP"
TICK_SEC = 1.0
LEAST_QUIET_SEC = 5.0
MOST_QUIET_SEC = 60.0
# faulthandler reads frames without the GIL, which is safe only in a process that is stuck.
GIL_HELD_SEC = 30.0
CLOSE_SEC = 0.5
START_UP_TICK_SEC = 0.05


class HangWatch:
    """Has its own thread. On the writer's thread, a slow disk would delay it and set off faulthandler's timer."""

    def __init__(
        self, path: str, progress: Callable[[], int], record: Callable[[dict[str, object]], None], sampler: Sampler
    ) -> None:
        self._sampler = sampler
        self._path = path
        self._progress = progress
        self._record = record
        self.thread = get_ident()
        self._speedup = number_in(SPEEDUP_VARIABLE) or 1
        self._stop, self._stopped = Notifier(), Notifier()
        self._count = -1
        self._progress_at = self._there_since = self._due_at = self._now()
        self._frames: Frames = []
        self._recorded: Frames = []
        self._has_thread = start_hidden_thread(self._run)

    def close(self) -> None:
        self._stop.notify()
        if self._has_thread:
            self._stopped.wait(CLOSE_SEC)
        cancel_timer()

    def _now(self) -> float:
        return time.monotonic() * self._speedup

    def _run(self) -> None:
        while not _start_up.is_over(os.path.dirname(self._path)):
            if self._stop.wait(START_UP_TICK_SEC):
                self._sampler.close()
                self._stopped.notify()
                return
            self._look()
        file = None
        # The writer says so if the folder cannot be written.
        with contextlib.suppress(OSError):
            file = StackFile(self._path)
        try:
            while True:
                armed_at = self._now()
                if file is not None:
                    file.dump_unless_called_within(GIL_HELD_SEC / self._speedup)
                if self._sample_until(armed_at + TICK_SEC):
                    return
                self._look()
                if file is not None and self._now() - armed_at >= GIL_HELD_SEC:
                    with contextlib.suppress(OSError):
                        file.withdraw_dump()
        finally:
            if file is not None:
                with contextlib.suppress(OSError):
                    file.remove()
            self._sampler.close()
            self._stopped.notify()

    def _sample_until(self, until: float) -> bool:
        """True if the watch was stopped."""
        if self._sampler.are_steps_short():
            return self._stop.wait(TICK_SEC / self._speedup)
        while not self._stop.wait(self._sampler.next_interval_sec()):
            self._sampler.sample()
            if self._now() >= until:
                return False
        return True

    def _look(self) -> None:
        now, count = self._now(), self._progress()
        quiet_sec = now - self._progress_at
        # The next stack waits for twice the silence so far, so that long steps do not fill the trace with stacks.
        next_due_at = now + min(MOST_QUIET_SEC, max(LEAST_QUIET_SEC, 2 * quiet_sec))
        if count != self._count:
            if self._recorded:
                self._record({"frames": []})
            self._count, self._progress_at, self._due_at = count, now, next_due_at
            self._frames = self._recorded = []
            return
        frames = self._training_frames()
        if frames != self._frames:
            self._there_since = now if self._frames else self._progress_at
            self._frames = frames
        if now >= self._due_at and frames != self._recorded:
            self._recorded, self._due_at = frames, next_due_at
            collective = pending_collective()
            there_sec = round((self._now() - self._there_since) / self._speedup, 3)
            self._record(
                {"frames": frames, "there_sec": there_sec, **({"collective": collective} if collective else {})}
            )

    def _training_frames(self) -> Frames:
        # The dict holds this very frame. In a variable it would keep the job's frames, and their tensors, alive.
        return frames_from(sys._current_frames().get(self.thread))
