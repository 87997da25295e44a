"""Samples one phase. Its figures so far are written every second, so it shows while it runs and survives a kill."""

from __future__ import annotations

import os
import time
from collections import Counter

from ._events import PHASE
from ._memory import gpu_reserved_bytes, resident_bytes
from ._recorder import Recorder
from ._threads import Notifier, start_hidden_thread

REPORT_SEC = 1.0
SHORTEST_INTERVAL_SEC = 0.001

_phases_so_far: Counter[str] = Counter()


class Gauge:
    def __init__(self) -> None:
        self.count = 0
        self.total = 0.0
        self.max = 0.0

    def add(self, value: float | None) -> None:
        if value is not None:
            self.count += 1
            self.total += value
            self.max = max(self.max, value)

    def figures(self) -> dict[str, float] | None:
        return {"mean": self.total / self.count, "max": self.max} if self.count else None


class Profiler:
    def __init__(self, recorder: Recorder, tag: str, interval_sec: float) -> None:
        self._recorder, self._tag = recorder, tag
        self._interval_sec = max(SHORTEST_INTERVAL_SEC, interval_sec)
        self._index = _phases_so_far[tag]
        _phases_so_far[tag] += 1
        self._start = self._last = (time.monotonic(), time.process_time())
        self._peak_cpu = 0.0
        self._memory, self._gpu_memory = Gauge(), Gauge()
        self._stopping, self._stopped = Notifier(), Notifier()
        self._is_over = False
        self._sample_memory()
        self._report()
        self._has_thread = start_hidden_thread(self._run)

    def stop(self) -> None:
        self._is_over = True
        self._stopping.notify()
        # The sampler's last report must not come after ours.
        if self._has_thread:
            self._stopped.wait(0.1)
        self._sample_memory()
        self._report()

    def _run(self) -> None:
        reported_at = float("-inf")
        while not self._stopping.wait(self._interval_sec):
            moment = (time.monotonic(), time.process_time())
            self._peak_cpu = max(self._peak_cpu, _cpu_percent(self._last, moment))
            self._last = moment
            self._sample_memory()
            if moment[0] - reported_at >= REPORT_SEC and not self._is_over:
                reported_at = moment[0]
                self._report()
        self._stopped.notify()

    def _sample_memory(self) -> None:
        self._memory.add(resident_bytes())
        self._gpu_memory.add(gpu_reserved_bytes(self._recorder))

    def _report(self) -> None:
        moment = (time.monotonic(), time.process_time())
        has_run = self._is_over or self._last is not self._start
        mean_cpu = _cpu_percent(self._start, moment)
        figures = {
            "cpu_percent": {"mean": mean_cpu, "max": max(mean_cpu, self._peak_cpu)} if has_run else None,
            "memory_bytes": self._memory.figures(),
            "gpu_memory_bytes": self._gpu_memory.figures(),
        }
        args = {
            "tag": self._tag,
            "index": self._index,
            "open": not self._is_over,
            "duration_sec": moment[0] - self._start[0],
        }
        self._recorder.event("i", PHASE, {**args, **{name: value for name, value in figures.items() if value}})


def _cpu_percent(start: tuple[float, float], end: tuple[float, float]) -> float:
    """This process's share of all the machine's cores, so at most 100. Ludwig's profiler defines it the same way."""
    return min(100.0, 100 * (end[1] - start[1]) / max(end[0] - start[0], 1e-9) / (os.cpu_count() or 1))
