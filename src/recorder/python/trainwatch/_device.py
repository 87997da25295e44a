"""Gets results from a GPU without ever waiting for it.

Every CUDA call is made with the data's own device current. Even the query of an event makes a context on the current
device, and a job that trains on `cuda:1` need not have made that one current.
"""

from __future__ import annotations

import sys
from collections import deque
from collections.abc import Callable
from typing import Any

MOST_WAITING = 1000


class DeviceReads:
    """Only the job's own threads use it: a query from ours could break a CUDA graph that the job is capturing."""

    def __init__(self, on_failure: Callable[[Exception], None]) -> None:
        self.is_used = self.is_waiting = False
        # The GPU whose stream is timed: the one on which the last backward pass began.
        self.timed_device: Any = None
        self._is_stopped = False
        self._on_failure = on_failure
        # A device, an event on it, and what to do once that has passed.
        self._waiting: deque[tuple[Any, Any, Callable[[], None]]] = deque()
        self._newest_copy: Any = None

    def mark(self) -> Any | None:
        """A timed event at this point of the timed device's stream, or None where one cannot be had."""
        return self._attempt(self.timed_device, _timed_event) if self.timed_device is not None else None

    def time_since(self, start: Any, take: Callable[[float], None]) -> None:
        """`take` gets the milliseconds from `start` to this point of the stream."""
        end = self.mark()
        if end is not None and end.device == start.device:
            self._after(self.timed_device, end, lambda: take(start.elapsed_time(end)))

    def add(self, total: Any, tensor: Any, share: float = 1) -> Any | None:
        """`total + tensor * share` as a new tensor, since the job may change its own."""

        def compute(cuda: Any) -> Any:
            value = tensor.clone() if share == 1 else tensor * share
            return value if total is None else total + value

        return self._attempt(tensor.device, compute, needs_room=False)

    def read_later(self, tensor: Any, take: Callable[[float], None]) -> None:
        def start_copy(cuda: Any) -> None:
            # The copy goes to pinned memory, and holds the value once the event after it has passed.
            copy = self._newest_copy = tensor.detach().to("cpu", non_blocking=True)
            event = cuda.Event(enable_timing=False)
            event.record()
            self._after(tensor.device, event, lambda: take(float(copy.item())))
            self._newest_copy = None

        self._attempt(tensor.device, start_copy)

    def collect(self) -> None:
        while self.is_waiting and self._attempt(self._waiting[0][0], self._collect_device, needs_room=False):
            pass

    def stop(self) -> None:
        """Makes no CUDA call from here on, not even the one with which PyTorch frees pinned memory."""
        self._is_stopped, self.is_waiting = True, False
        if self._waiting or self._newest_copy is not None:
            never_free(self)

    def _collect_device(self, cuda: Any) -> bool:
        """Takes the results that are ready. True if the next one is another device's."""
        waiting = self._waiting
        device = waiting[0][0]
        while waiting and waiting[0][0] == device and waiting[0][1].query():
            waiting[0][2]()
            waiting.popleft()
        self.is_waiting = bool(waiting)
        return self.is_waiting and waiting[0][0] != device

    def _after(self, device: Any, event: Any, action: Callable[[], None]) -> None:
        self._waiting.append((device, event, action))
        self.is_waiting = True

    def _attempt(self, device: Any, use: Callable[[Any], Any], needs_room: bool = True) -> Any | None:
        if self._is_stopped or (needs_room and len(self._waiting) >= MOST_WAITING):
            return None
        self.is_used, cuda = True, sys.modules["torch"].cuda
        try:
            with cuda.device(device):
                return None if cuda.is_current_stream_capturing() else use(cuda)
        except Exception as error:
            # After a device-side assert every call fails. The job meets the error itself, in its next one.
            self.stop()
            self._on_failure(error)
            return None


def _timed_event(cuda: Any) -> Any:
    event = cuda.Event(enable_timing=True)
    event.record()
    return event


def never_free(holder: object) -> None:
    """Leaks `holder` on purpose.

    Freeing pinned memory records a CUDA event, which aborts a forked child, or any process after a CUDA error.
    A global would not do, since Python frees those as it exits.
    """
    import ctypes

    ctypes.pythonapi.Py_IncRef(ctypes.py_object(holder))
