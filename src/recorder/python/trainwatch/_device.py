"""Gets results from a GPU without ever waiting for it."""

from __future__ import annotations

import sys
from collections import deque
from collections.abc import Callable
from typing import Any

from ._warning import warn

MOST_WAITING = 1000


class DeviceReads:
    """Only the job's own threads use it: a query from ours could break a CUDA graph that the job is capturing."""

    def __init__(self) -> None:
        self.is_waiting = False
        self._waiting: deque[tuple[Any, Callable[[], None]]] = deque()

    def mark(self, timed: bool = False) -> Any | None:
        """A CUDA event at this point of the current stream, or None where one cannot be had."""
        cuda = sys.modules["torch"].cuda
        if len(self._waiting) >= MOST_WAITING or cuda.is_current_stream_capturing():
            return None
        event = cuda.Event(enable_timing=timed)
        event.record()
        return event

    def after(self, event: Any, action: Callable[[], None]) -> None:
        self._waiting.append((event, action))
        self.is_waiting = True

    def read_later(self, tensor: Any, take: Callable[[float], None]) -> None:
        cuda = sys.modules["torch"].cuda
        if len(self._waiting) >= MOST_WAITING or cuda.is_current_stream_capturing():
            return
        with cuda.device(tensor.device):
            # The copy goes to pinned memory, and holds the value once the event after it has passed.
            copy = tensor.detach().to("cpu", non_blocking=True)
            self.after(self.mark(), lambda: take(float(copy.item())))

    def collect(self) -> None:
        try:
            if sys.modules["torch"].cuda.is_current_stream_capturing():
                return
            while self._waiting and self._waiting[0][0].query():
                self._waiting.popleft()[1]()
        except Exception as error:
            self._waiting.clear()
            warn(f"a result could not be read from the GPU: {error!r}")
        self.is_waiting = bool(self._waiting)
