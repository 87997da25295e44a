"""Times garbage collections."""

from __future__ import annotations

import contextlib
import gc
import time
from collections import deque
from collections.abc import Callable
from functools import partial
from itertools import repeat

# Shorter collections are added up, and recorded with the one that brings them to this.
LEAST_RECORDED_NS = 2_000_000
MOST_EDGES = 100_000


class GcTimer:
    def __init__(self, record: Callable[[dict[str, object], int], None]) -> None:
        self._record = record
        self._edges: deque[tuple[bool, int]] = deque(maxlen=MOST_EDGES)
        self._start_ns: int | None = None
        self._unrecorded_ns = self._unrecorded = 0
        # No Python code may run in the callback. A signal's handler would run there too, and the collector would
        # swallow what that raises, such as KeyboardInterrupt. So the callback is built from C functions alone:
        # `callback("start", info)` is `getattr(clock, "start", info)`, and reading that property appends the time.
        clock = type("Clock", (), {"start": self._timestamp_property(True), "stop": self._timestamp_property(False)})
        self._callback = partial(getattr, clock())
        gc.callbacks.append(self._callback)

    def close(self) -> None:
        with contextlib.suppress(ValueError):
            gc.callbacks.remove(self._callback)

    def drain(self) -> int:
        """Records the collections since the last call, and returns the nanoseconds that they took."""
        total_ns = 0
        for _ in range(len(self._edges)):
            is_start, at_ns = self._edges.popleft()
            start_ns, self._start_ns = self._start_ns, at_ns if is_start else None
            if is_start or start_ns is None:
                continue
            total_ns += at_ns - start_ns
            self._unrecorded_ns += at_ns - start_ns
            self._unrecorded += 1
            if self._unrecorded_ns >= LEAST_RECORDED_NS:
                self._record({"dur": self._unrecorded_ns // 1000, "count": self._unrecorded}, start_ns)
                self._unrecorded_ns = self._unrecorded = 0
        return total_ns

    def _timestamp_property(self, is_start: bool) -> property:
        edges = zip(repeat(is_start), iter(time.perf_counter_ns, None))
        return property(partial(next, map(self._edges.append, edges)))
