"""Finds the lines on which a step spends the time that none of its parts covers.

A sample needs the GIL. Python code gives it up 5 ms after being asked, so the last 5 ms of a stretch of pure Python
are counted for the line that follows. The counts rank lines, and are no measure of time.
"""

from __future__ import annotations

import sys
from collections import Counter, deque
from collections.abc import Callable
from time import perf_counter_ns as now
from typing import Any

from ._events import GARBAGE, SAMPLES
from ._frames import Line, described, users_line
from ._garbage import GcTimer

INTERVAL_NS = 100_000_000
# Spreads the intervals evenly over 0.5 to 1.5 times the mean, so that they never line up with the job's steps.
GOLDEN_RATIO = 0.618033988749895
RECENT_STEPS = 100
# Steps that are shorter on average need no samples: the monitor judges no less than this of unaccounted time.
SHORTEST_STEP_NS = 15_000_000
MOST_LINES_OF_A_STEP = 100
MOST_RECORDED_LINES = 12
FEWEST_SAMPLES = 5
LEAST_BETWEEN_NS = 1_000_000_000
MOST_BETWEEN_NS = 30_000_000_000

# The user's line, and the innermost one.
Place = tuple[Line, Line]


class Sampler:
    """Runs on the hang watch's thread."""

    def __init__(
        self,
        where: Callable[[], tuple[int, int, bool] | None],
        event: Callable[[str, dict[str, Any], int], None],
    ) -> None:
        """`where` gives the training thread, its open step, and whether it is outside that step's parts."""
        self._where = where
        self._event = event
        self.gc_timer = GcTimer(lambda args, at_ns: event(GARBAGE, args, at_ns))
        self._sampled_ns = self._recorded_ns = now()
        self._jitter = 0.0
        self._step = 0
        # The open step at the last look at the steps' pace, and when that was.
        self._seen: tuple[int | None, int] = (None, 0)
        self._is_paused = False
        self._places: Counter[Place] = Counter()
        self._recent: deque[tuple[int, Counter[Place]]] = deque()
        # The leading function, and the number of samples, when they were last recorded.
        self._recorded: tuple[object, int] = (None, 0)

    def are_steps_short(self) -> bool:
        """Whether the steps since the last call were too short to need samples. If so, none are due until the next."""
        where, at_ns = self._where(), now()
        (step_before, before_ns), self._seen = self._seen, (where and where[1], at_ns)
        if self._is_paused:
            self.gc_timer.drain()
            self._sampled_ns = at_ns
        steps = where[1] - step_before if where and step_before else 0
        self._is_paused = steps * SHORTEST_STEP_NS > at_ns - before_ns
        return self._is_paused

    def next_interval_sec(self) -> float:
        self._jitter = (self._jitter + GOLDEN_RATIO) % 1
        return (0.5 + self._jitter) * INTERVAL_NS / 1e9

    def sample(self) -> None:
        at_ns, collecting_ns = now(), self.gc_timer.drain()
        # A call that holds the GIL keeps this thread waiting, and stands for all the samples that were missed.
        count = round((at_ns - self._sampled_ns - collecting_ns) / INTERVAL_NS)
        self._sampled_ns = at_ns
        where = self._where()
        if where is None:
            return
        thread, step, is_outside_parts = where
        # The dict holds this very frame. In a variable it would keep the job's frames, and their tensors, alive.
        place = users_line(sys._current_frames().get(thread)) if is_outside_parts and count > 0 else None
        if step != self._step:
            self._leave_step(step)
            if at_ns - self._recorded_ns >= LEAST_BETWEEN_NS:
                self._record(is_due=at_ns - self._recorded_ns >= MOST_BETWEEN_NS)
        if place is not None and (place in self._places or len(self._places) < MOST_LINES_OF_A_STEP):
            self._places[place] += count

    def close(self) -> None:
        self.gc_timer.close()
        self.gc_timer.drain()
        self._record(is_due=True)

    def _leave_step(self, step: int) -> None:
        if self._places:
            self._recent.append((self._step, self._places))
            self._places = Counter()
        self._step = step
        while self._recent and not step - RECENT_STEPS <= self._recent[0][0] < step:
            self._recent.popleft()

    def _record(self, is_due: bool) -> None:
        """Records if that is due, if another function now has the most samples, or if the samples have doubled."""
        # Leaves out the step with the most samples, since it may hold a one-off pause.
        steps = sorted((places for _, places in self._recent), key=lambda places: sum(places.values()))[:-1]
        places: Counter[Place] = Counter()
        for each in steps:
            places.update(each)
        total = sum(places.values())
        if total < FEWEST_SAMPLES:
            return
        lines: Counter[Line] = Counter()
        functions: Counter[tuple[str, str]] = Counter()
        innermost: dict[Line, Line] = {}
        for (line, inner), count in places.most_common():
            lines[line] += count
            functions[line.file, line.function] += count
            innermost.setdefault(line, inner)
        leader = functions.most_common(1)[0][0]
        if not is_due and leader == self._recorded[0] and total < 2 * self._recorded[1]:
            return
        self._recorded, self._recorded_ns = (leader, total), now()
        listed = [
            {"count": count, "frames": [described(each) for each in dict.fromkeys((innermost[line], line))]}
            for line, count in lines.most_common(MOST_RECORDED_LINES)
        ]
        self._event(SAMPLES, {"total": total, "lines": listed}, self._recorded_ns)
