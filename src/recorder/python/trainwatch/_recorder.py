"""The job's side of recording: it only ever appends to a bounded queue."""

from __future__ import annotations

import sys
from _thread import get_ident
from collections.abc import Callable, Mapping
from functools import partial
from time import perf_counter_ns as now
from typing import Any

from . import _environment, _gaps
from ._device import DeviceReads, never_free
from ._errors import describe
from ._events import ENDING, GAPS, HEADER, OTHER, SCALARS, SETTINGS, STACK, Event
from ._hangs import HangWatch
from ._probe import start_probe
from ._queue import MOST_QUEUED, MOST_QUEUED_INACTIVE, Queue
from ._sampling import Sampler
from ._spans import Span, Spans
from ._values import plain
from ._warning import warn
from ._writer import Writer

# The job waits for a span's start to be written only if that span last started at least this long ago.
SELDOM_NS = 250_000_000
MOST_NAMES = 10_000


class Recorder:
    """Keeps its events in memory until `activate`, so that a process that does not train makes no file."""

    def __init__(self, logdir: str, is_fork: bool = False) -> None:
        self.logdir = logdir
        self.is_fork = is_fork
        self.is_active = False
        self.has_own_loss = False
        self.has_own_total = False
        # When the last hooked call ended.
        self.active_ns = now()
        self.before_finish: Callable[[], None] | None = None
        self.where_in_step: Callable[[], tuple[int, int, bool] | None] = lambda: None
        # What is left out for good, by its name in `_gaps`, and why.
        self.gaps: dict[str, str] = {}
        self._temporary_gaps: dict[str, str | None] = {}
        self.device = DeviceReads(lambda error: self.leave_out(_gaps.GPU_RESULTS, describe(error)))
        self.queue = Queue(MOST_QUEUED_INACTIVE, self._warn_of_drop)
        self.spans = Spans(self.queue)
        self._last_starts: dict[str, int] = {}
        self._writer: Writer | None = None
        self._hangs: HangWatch | None = None
        self._sampler: Sampler | None = None
        self.rank = _environment.number_in(*_environment.RANK_VARIABLES)
        self.world_size = _environment.number_in(*_environment.SIZE_VARIABLES)

    def activate(self) -> None:
        self.is_active = True
        queue = self.queue
        queue.limit_to(MOST_QUEUED)
        # Read again, since a spawned worker sets these itself.
        self.rank = _environment.number_in("RANK", default=self.rank)
        self.world_size = _environment.number_in("WORLD_SIZE", default=self.world_size)
        queue.force_first(self._header())
        # Jobs print from their first rank or, with pipeline parallelism, their last.
        with_output = not self.rank or self.rank + 1 == self.world_size
        self._writer = Writer(self.logdir, self.rank, queue, with_output)
        stack_path = self._writer.path.removesuffix("trace.json") + "stacks.txt"
        self._sampler = Sampler(
            lambda: self.where_in_step(), lambda name, args, at_ns: queue.offer((OTHER, at_ns, "i", name, args))
        )
        self._hangs = HangWatch(
            stack_path,
            lambda: queue.progress + self.active_ns,
            lambda args: self.event("i", STACK, args),
            self._sampler,
        )
        start_probe(self.logdir)

    def watch_this_thread(self) -> None:
        """Makes the calling thread the one whose stack is recorded in a hang."""
        if self._hangs is not None:
            self._hangs.thread = get_ident()

    def set_rank(self, rank: int, world_size: int) -> None:
        if (rank, world_size) != (self.rank, self.world_size):
            self.rank, self.world_size = rank, world_size
            if self.is_active:
                self.queue.force(self._header())

    def begin_and_flush(self, name: str, step: int | None = None) -> Span:
        """Begins a span and waits briefly for its start to be written, unless that name was begun a moment ago.

        The job may hang in it holding the GIL, as when it pickles, and then the writer could not run.
        """
        span = self.spans.begin(name, step)
        last_starts = self._last_starts
        is_seldom = span.start_ns - last_starts.get(name, -SELDOM_NS) >= SELDOM_NS
        if is_seldom and len(last_starts) >= MOST_NAMES:
            return span
        last_starts[name] = span.start_ns
        if is_seldom and self._writer is not None:
            self._writer.hurry()
        return span

    def log(self, step: int, values: dict[str, Any]) -> None:
        """Takes numbers, and tensors or arrays of one element, in a dict that the caller must not change afterwards."""
        if self.device.is_waiting:
            self.device.collect()
        for value in values.values():
            if type(value) is not float and type(value) is not int:
                values = self._numbers(step, values)
                break
        if values:
            self.queue.progress += 1
            self.queue.put((SCALARS, now(), 1, step, values))

    def settings(self, values: Mapping[str, Any]) -> None:
        self.event("M", SETTINGS, plain(values))

    def event(self, kind: str, name: str, args: dict[str, Any], at_ns: int | None = None) -> None:
        self.queue.put((OTHER, now() if at_ns is None else at_ns, kind, name, args))

    def leave_out(self, what: str, reason: str) -> None:
        """Tells the user, through the trace, that something is no longer recorded. The first reason stays."""
        if what not in self.gaps:
            self.gaps[what] = reason
            self._record_gaps()

    def set_temporary_gap(self, what: str, reason: str | None) -> None:
        """Like `leave_out`, but `what` is still recorded when it can be. A reason of None withdraws the gap."""
        if self._temporary_gaps.get(what) != reason:
            self._temporary_gaps[what] = reason
            self._record_gaps()

    def collect(self) -> None:
        """Records whatever the GPU has finished by now."""
        if self.device.is_waiting:
            self.device.collect()

    def finish(self, ending: dict[str, object] | None) -> None:
        """Closes what is open, and gives the writer a moment to catch up."""
        writer, self._writer = self._writer, None
        if writer is None:
            return
        if self._hangs is not None:
            self._hangs.close()
        error = ending.get("error") if ending else None
        if "CUDA error" in str(error):
            self.device.stop()
        try:
            if self.before_finish is not None:
                self.before_finish()
        except Exception as ours:
            self.leave_out(_gaps.LATER_STEPS, f"a bug of ours lost the last one: {describe(ours)}")
        self.collect()
        self.device.stop()
        self.spans.end_all(str(error) if error else None)
        args: dict[str, object] = dict(ending or {})
        if error:
            args.pop("exit_code", None)
        if self.queue.dropped:
            args["dropped_events"] = self.queue.dropped
        if args:
            self.queue.force((OTHER, now(), "i", ENDING, args))
        writer.close()

    def abandon(self) -> None:
        """For the copy that a fork leaves in the child."""
        self._writer = None
        self.queue.limit_to(0)
        self.is_active = False
        self.queue.fields.clear()
        if self._sampler is not None:
            self._sampler.gc_timer.close()
        if "torch" in sys.modules:
            # Through `before_finish`, this also keeps the hooks' tensors and events.
            never_free(self)

    def _numbers(self, step: int, values: dict[str, Any]) -> dict[str, float]:
        """Those that can be read now. One that is on a GPU is recorded by itself, once it has arrived."""
        numbers = {}
        for tag, value in values.items():
            if type(value) is float or type(value) is int:
                numbers[tag] = value
            elif not getattr(value, "is_cuda", False):
                try:
                    numbers[tag] = float(value.item() if hasattr(value, "item") else value)
                except Exception:
                    warn(f"{tag!r} is not one number, so it is not logged")
            elif any(size != 1 for size in getattr(value, "shape", ())):
                warn(f"{tag!r} is not one number, so it is not logged")
            else:
                self.device.read_later(value, partial(self._put_late, step, tag))
        return numbers

    def _put_late(self, step: int, tag: str, number: float) -> None:
        self.queue.put((SCALARS, now(), 1, step, {tag: number}))

    def _record_gaps(self) -> None:
        temporary = {what: reason for what, reason in self._temporary_gaps.copy().items() if reason is not None}
        self.queue.force((OTHER, now(), "M", GAPS, {**temporary, **self.gaps}))

    def _warn_of_drop(self) -> None:
        if self.is_active:
            warn(f"{self.logdir} is not keeping up, so events are being dropped")

    def _header(self) -> Event:
        return (OTHER, now(), "M", HEADER, _environment.header(self.rank, self.world_size))
