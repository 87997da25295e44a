"""Finds a hand-written loop's total steps from its tqdm bar.

A bar gives the total if it moves in step with the optimizer, and is not made anew in a loop, as an epoch's bar is.
"""

from __future__ import annotations

import functools
import sys
import weakref
from types import FrameType
from typing import Any

from . import tracker as tracking
from .patching import give_up


class Bar:
    def __init__(self, callers: list[tuple[str, int]], count: float, steps: int) -> None:
        self.callers = callers
        self.count, self.steps = count, steps
        self.steps_per_count = 0.0


# By id, since tqdm compares bars by their position on screen. A bar is dropped once its pace is known.
_bars: dict[int, Bar] = {}


def hook_tqdm(module: Any) -> None:
    make, update = module.tqdm.__init__, module.tqdm.update

    @functools.wraps(make)
    def made(self: Any, *args: Any, **named: Any) -> None:
        make(self, *args, **named)
        _bars.pop(id(self), None)
        if getattr(self, "total", None) and not self.disable:
            _bars[id(self)] = Bar(_callers(sys._getframe(1)), self.n, _steps())
            weakref.finalize(self, _bars.pop, id(self), None)

    @functools.wraps(update)
    def updated(self: Any, *args: Any, **named: Any) -> Any:
        result = update(self, *args, **named)
        try:
            if id(self) in _bars:
                _compare(self, _bars[id(self)])
        except Exception as ours:
            give_up(ours)
        return result

    module.tqdm.__init__, module.tqdm.update = made, updated


def _steps() -> int:
    tracker = tracking.current
    return 0 if tracker is None else tracker.loops.steps_done + tracker.loops.has_updated


def _compare(shown: Any, bar: Bar) -> None:
    tracker, steps = tracking.current, _steps()
    if tracker is None or shown.n <= bar.count or not shown.total:
        return
    before, ratio = bar.steps_per_count, (steps - bar.steps) / (shown.n - bar.count)
    bar.count, bar.steps, bar.steps_per_count = shown.n, steps, ratio
    if ratio != before or ratio < 1 or ratio % 1:
        return
    _bars.pop(id(shown), None)
    if tracker.placer is tracker.guesser and not tracker.recorder.has_own_total and _is_made_once(bar.callers):
        total, whole = steps + (shown.total - shown.n) * ratio, shown.total * ratio
        # A job may move its bar just before the update.
        tracker.recorder.settings({"total_steps": int(whole if abs(whole - total) <= 1 else total)})


def _callers(frame: FrameType | None) -> list[tuple[str, int]]:
    callers = []
    while frame is not None:
        if frame.f_globals.get("__package__") != "tqdm":
            callers.append((frame.f_code.co_filename, frame.f_lineno))
        frame = frame.f_back
    return callers


def _is_made_once(callers: list[tuple[str, int]]) -> bool:
    if not callers or _loops_in(callers[0][0]) is None:
        return False
    return not any(line in lines for file, line in callers for lines in _loops_in(file) or ())


@functools.lru_cache(maxsize=64)
def _loops_in(file: str) -> list[range] | None:
    """The lines of each loop's body, or None without the source."""
    import ast
    import linecache
    import warnings

    source = "".join(linecache.getlines(file))
    try:
        # Python has warned of this file's faults once already.
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            nodes = ast.walk(ast.parse(source))
    except (SyntaxError, ValueError):
        return None
    bodies = [node.body for node in nodes if isinstance(node, (ast.For, ast.While))]
    return [range(body[0].lineno, (body[-1].end_lineno or 0) + 1) for body in bodies] if source else None
