"""Puts a hook around a library's function. Whatever the hook does wrong, the function runs as it would have."""

from __future__ import annotations

import functools
import sys
from _thread import get_ident
from collections.abc import Callable
from time import perf_counter_ns as now
from typing import Any, NamedTuple, Union

from .. import _gaps
from .._errors import describe
from .._events import BEGIN, END
from .._queue import FIELDS, MOST_QUEUED
from .._spans import Span
from .._warning import warn
from . import tracker as tracking
from .fast_path import FastPath
from .tracker import Args, Leave, Named, Tracker

__all__ = ["Args", "Named", "WithArgs", "around", "give_up", "hooked", "timed_as"]


class WithArgs(NamedTuple):
    """Returned by a hook to have the function called with other arguments."""

    args: Args
    leave: Leave


# A hook. It gets the call's arguments, and may return a function to run after the call.
Enter = Callable[[Tracker, Args, Named], Union[Leave, WithArgs, None]]  # noqa: UP007
# Runs before a call that is inside a recorded one, on any thread, while the tracker collects those.
WhenInner = Callable[[Tracker, Args, Named], None]


def around(
    owner: Any,
    name: str,
    enter: Enter,
    *exporters: Any,
    when_inner: WhenInner | None = None,
    fast_path: FastPath | None = None,
) -> None:
    """`exporters` are other modules that hold the same function. A function that this version lacks is left out."""
    original = vars(owner).get(name)
    if original is None:
        return
    if isinstance(original, classmethod):
        setattr(owner, name, classmethod(hooked(original.__func__, enter)))
        return
    replacement = hooked(original, enter, when_inner, fast_path)
    # TorchScript knows functions such as `backward` by their identity.
    builtins = sys.modules.get("torch.jit._builtins")
    operator = builtins and builtins._find_builtin(original)
    if builtins and operator:
        builtins._register_builtin(replacement, operator)
    for holder in (owner, *exporters):
        setattr(holder, name, replacement)


def hooked(
    original: Callable[..., Any], enter: Enter, when_inner: WhenInner | None = None, fast_path: FastPath | None = None
) -> Callable[..., Any]:
    compiler = vars(getattr(sys.modules["torch"], "compiler", object))
    is_traced = compiler.get("is_dynamo_compiling", bool)
    span, most_fields = Span(), FIELDS * MOST_QUEUED
    span.name, enter_fast, leave_fast = fast_path or ("", None, None)

    @functools.wraps(original)
    def call(*args: Any, **named: Any) -> Any:
        # Checked first, so that torch.compile traces none of our other code.
        if is_traced():
            return original(*args, **named)
        tracker = tracking.current
        if tracker is None or tracker.is_busy or (tracker.thread != get_ident() and not tracker.adopt_thread(enter)):
            if when_inner is not None and tracker is not None and tracker.inner is not None:
                _guarded(when_inner, tracker, args, named)
            return original(*args, **named)
        # As under torch.export. `is_compiling()` reads the same flag, at the cost of two calls.
        if compiler.get("_is_compiling_flag"):
            return original(*args, **named)
        lane, fields = tracker.lane, tracker.fields
        if enter_fast is None or lane.open_dropped or len(fields) >= most_fields:
            return _call_recorded(original, enter, tracker, args, named)
        at_ns = now()
        try:
            is_fast = enter_fast(tracker, args, named, at_ns)
        except Exception as ours:
            give_up(ours)
            return original(*args, **named)
        if not is_fast:
            return _call_recorded(original, enter, tracker, args, named)
        tracker.is_busy = True
        # A signal's handler may raise after any of these calls.
        try:
            fields.extend((BEGIN, at_ns, lane.tid, span, None))
            result = original(*args, **named)
            tracker.recorder.active_ns = end_ns = now()
            fields.extend((END, end_ns, lane.tid, span, None))
        except BaseException as error:
            _guarded(tracker.parts.fail_fast_path, span, at_ns, error)
            raise
        tracker.is_busy = False
        if leave_fast is not None:
            try:
                leave_fast(tracker, args, result)
            except Exception as ours:
                give_up(ours)
        return result

    return call


def _call_recorded(original: Callable[..., Any], enter: Enter, tracker: Tracker, args: Args, named: Named) -> Any:
    try:
        leave: Any = enter(tracker, args, named)
    except Exception as ours:
        give_up(ours)
        leave = None
    if leave is None:
        return original(*args, **named)
    if type(leave) is WithArgs:
        args, leave = leave
    try:
        result = original(*args, **named)
    except BaseException as error:
        _guarded(leave, None, error)
        raise
    try:
        leave(result, None)
    except Exception as ours:
        give_up(ours)
    return result


def timed_as(name: str) -> Callable[[Tracker, Args, Named], Leave]:
    """A hook that records the call as one span, outside any step."""

    def enter(tracker: Tracker, args: object, named: object) -> Leave:
        tracker.activate()
        return tracker.begin_outside_step(name)

    return enter


def _guarded(function: Any, *args: Any) -> None:
    try:
        function(*args)
    except Exception as ours:
        give_up(ours)


def give_up(error: Exception) -> None:
    """Stops all hooks after a bug of ours, since later spans could not be trusted."""
    if tracking.current is not None:
        tracking.current.recorder.leave_out(_gaps.LATER_STEPS, f"a bug of ours stopped the hooks: {describe(error)}")
    tracking.stop()
    warn(f"recording has stopped after a bug of ours: {error!r}")
