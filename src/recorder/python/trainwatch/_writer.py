"""The one thread that touches the log directory, so that a slow or hung one costs the job nothing."""

from __future__ import annotations

from . import _start_up
from ._file import TraceFile
from ._lines import Lines
from ._output import OutputFile
from ._queue import Queue
from ._threads import Notifier, start_hidden_thread
from ._warning import warn

# Each wake takes the GIL from the job.
FLUSH_SEC = 0.5
HURRY_SEC = 0.01
CLOSE_SEC = 2.0
# Each write releases the GIL, so small batches keep the job from waiting long for it.
EVENTS_PER_WRITE = 2000


class Writer:
    def __init__(self, logdir: str, rank: int | None, queue: Queue, with_output: bool) -> None:
        self._logdir = logdir
        self._queue = queue
        self._lines = Lines()
        self._file = TraceFile(logdir, rank, self._lines.summary)
        self.path = self._file.path
        self._output = OutputFile(self.path.removesuffix("trace.json") + "output.log") if with_output else None
        self._wake, self._flushed, self._closed = Notifier(), Notifier(), Notifier()
        self._is_closing = False
        self._is_late = False
        self._has_thread = start_hidden_thread(self._run)

    def hurry(self) -> None:
        """Waits a moment for the queue to be written, unless the writer was late the last time."""
        if self._is_late or not self._has_thread:
            return
        self._flushed.wait(0)
        self._wake.notify()
        self._is_late = not self._flushed.wait(HURRY_SEC)

    def close(self) -> None:
        self._is_closing = True
        self._wake.notify()
        if self._has_thread and not self._closed.wait(CLOSE_SEC):
            warn(f"{self._logdir} does not answer, so the end of the trace is lost")

    def _run(self) -> None:
        try:
            while not self._is_closing:
                was_woken = self._wake.wait(FLUSH_SEC)
                if _start_up.is_over(self._logdir):
                    self._flush(is_last=False)
                self._flushed.notify()
                self._is_late = self._is_late and was_woken
            self._flush(is_last=True)
        finally:
            self._has_thread = False
            self._closed.notify()

    def _flush(self, is_last: bool) -> None:
        queue = self._queue
        # Only what is there now, or a busy job would keep this going for ever.
        count = len(queue)
        while True:
            batch = min(count, EVENTS_PER_WRITE)
            count -= batch
            try:
                self._file.append(self._lines.of(queue.take(batch)), is_last and count == 0)
                if count == 0:
                    self._file.restore_if_removed(is_last)
                    if self._output is not None:
                        self._output.flush()
            except OSError as error:
                warn(f"cannot write to {self._logdir}: {error.strerror}")
            if count == 0:
                return
