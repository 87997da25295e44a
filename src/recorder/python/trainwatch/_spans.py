"""Queues the starts and ends of spans. The writing thread works out how they nest."""

from __future__ import annotations

from _thread import get_ident
from time import perf_counter_ns as now
from typing import Any

from ._events import BEGIN, DISCARDED, END, END_ALL
from ._queue import Queue


class Span:
    """`Spans.begin` fills it in. A constructor would be one more call for each span."""

    __slots__ = ("is_dropped", "lane", "name", "path", "start_ns")

    name: str
    start_ns: int
    lane: Lane
    is_dropped: bool
    # Set and used only by the writing thread.
    path: Any


class Lane:
    """One thread's spans."""

    __slots__ = ("open_dropped", "tid")

    def __init__(self, tid: int) -> None:
        self.tid = tid
        self.open_dropped = 0


class Spans:
    def __init__(self, queue: Queue) -> None:
        self._queue = queue
        self._lanes: dict[int, Lane] = {}

    def lane(self) -> Lane:
        return self._lanes.get(get_ident()) or self._lanes.setdefault(get_ident(), Lane(len(self._lanes) + 1))

    def begin(self, name: str, step: int | None = None, at_ns: int | None = None) -> Span:
        """Opens a span inside this thread's innermost one. `at_ns` may lie in the past."""
        queue, span = self._queue, Span()
        span.name = name
        span.start_ns = at_ns = now() if at_ns is None else at_ns
        span.lane = lane = self._lanes.get(get_ident()) or self.lane()
        queue.progress += 1
        # A span is dropped whole and with its children, so that every start in the file has its end.
        span.is_dropped = lane.open_dropped > 0 or len(queue.fields) >= queue.most_fields
        if span.is_dropped:
            lane.open_dropped += 1
            queue.drop(2)
        else:
            queue.fields.extend((BEGIN, at_ns, lane.tid, span, step))
        return span

    def end(self, span: Span, at_ns: int | None = None, error: str | None = None, discard: bool = False) -> None:
        """Closes a span, or with `discard` leaves it uncounted. Spans still open inside it move up to its parent."""
        queue = self._queue
        queue.progress += 1
        if span.is_dropped:
            span.is_dropped = False
            span.lane.open_dropped -= 1
        else:
            at_ns = now() if at_ns is None else at_ns
            queue.fields.extend((END, at_ns, span.lane.tid, span, DISCARDED if discard else error))

    def discard_nested(self) -> None:
        self._queue.force((END_ALL, now(), 1, 1, DISCARDED))

    def end_all(self, error: str | None) -> None:
        """Each thread's outermost span gets the error."""
        at_ns = now()
        self._queue.force((END_ALL, at_ns, 1, 1, None))
        self._queue.force((END_ALL, at_ns, 1, 0, error))
