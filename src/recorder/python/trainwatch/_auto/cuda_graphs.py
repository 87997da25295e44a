"""Hooks CUDA graphs. A capture runs nothing, and a replay runs the captured calls with no Python to hook."""

from __future__ import annotations

from time import perf_counter_ns as now
from typing import Any
from weakref import WeakKeyDictionary

from .. import _gaps
from .inner import Inner, InnerBackward
from .names import GRAPH_REPLAY
from .patching import Args, Named, around
from .placing import STEP
from .tracker import Leave, Tracker

# Only graphs that hold a backward pass or an update are here.
_captured: WeakKeyDictionary[Any, list[Inner]] = WeakKeyDictionary()


def hook_cuda_graphs(graph: Any) -> None:
    around(graph, "capture_begin", _begin_capture)
    around(graph, "capture_end", lambda tracker, args, named: None, when_inner=_end_capture)
    around(graph, "replay", _replay)


def _begin_capture(tracker: Tracker, args: Args, named: Named) -> Leave:
    def leave(result: Any, error: BaseException | None) -> None:
        if error is None:
            tracker.is_busy, tracker.inner, tracker.capturing = True, [], args[0]

    return leave


def _end_capture(tracker: Tracker, args: Args, named: Named) -> None:
    if tracker.capturing is args[0]:
        _captured.pop(args[0], None)
        if tracker.inner:
            _captured[args[0]] = tracker.inner
        tracker.is_busy, tracker.inner, tracker.capturing = False, None, None


def _replay(tracker: Tracker, args: Args, named: Named) -> Leave | None:
    calls = _captured.get(args[0])
    if calls is None:
        return None
    tracker.activate(is_training=True)
    at_ns, metrics = now(), tracker.metrics
    if tracker.placer.before_backward(at_ns) is not STEP:
        return None
    tracker.allows_fast_path = False
    tracker.recorder.leave_out(_gaps.STEP_PARTS, "they run inside a CUDA graph")
    metrics.ignore_inputs("a CUDA graph's input does not come from a DataLoader")
    end_span = tracker.parts.begin(GRAPH_REPLAY, STEP, at_ns)

    def leave(result: Any, error: BaseException | None) -> None:
        end_span(result, error)
        for call in calls if error is None else ():
            if isinstance(call, InnerBackward):
                tracker.placer.before_backward(now())
                # Each replay writes its loss to the tensor of the capture.
                metrics.add_backward(call.loss, call.loss)
            else:
                tracker.parts.count_inner_updates([call])

    return leave
