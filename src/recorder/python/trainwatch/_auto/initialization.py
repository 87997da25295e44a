"""Hooks the set-up of process groups, loaders, models and optimizers."""

from __future__ import annotations

import sys
from types import FrameType
from typing import Any

from .._recorder import Recorder
from .._spans import Span
from .names import DISTRIBUTED_INIT, LOADER_INIT, MODEL_INIT, OPTIMIZER_INIT
from .patching import Args, Named, around, hooked, timed_as
from .tracker import Leave, Tracker, proves_training


def hook_initialization(torch: Any) -> None:
    around(torch.utils.data.DataLoader, "__init__", timed_as(LOADER_INIT))
    around(torch.optim.Optimizer, "__init__", _make_optimizer)
    if torch.distributed.is_available():
        around(torch.distributed.distributed_c10d, "init_process_group", _join_group, torch.distributed)
        around(torch.nn.parallel.DistributedDataParallel, "__init__", _replicate)
    torch.nn.modules.module.register_module_parameter_registration_hook(hooked(_keep_parameter, _make_parameter))


def hook_fsdp(fsdp: Any) -> None:
    around(fsdp.FullyShardedDataParallel, "__init__", timed_as(MODEL_INIT))
    around(fsdp.FullyShardedDataParallel, "clip_grad_norm_", note_gradient_norm)


def note_gradient_norm(tracker: Tracker, args: Args, named: Named) -> Leave:
    return lambda norm, error: tracker.metrics.add_gradient_norm(norm)


@proves_training
def _make_optimizer(tracker: Tracker, args: Args, named: Named) -> Leave:
    tracker.activate()
    end_span = tracker.begin_outside_step(OPTIMIZER_INIT)

    def leave(result: Any, error: BaseException | None) -> None:
        end_span(result, error)
        if error is None:
            tracker.guesser.models.add_optimizer(args[0])

    return leave


@proves_training
def _join_group(tracker: Tracker, args: Args, named: Named) -> Leave:
    if named.get("rank", -1) >= 0 and named.get("world_size", -1) > 0:
        tracker.recorder.set_rank(named["rank"], named["world_size"])
    tracker.activate(is_training=True)
    end_span = tracker.begin_outside_step(DISTRIBUTED_INIT)

    def leave(result: Any, error: BaseException | None) -> None:
        end_span(result, error)
        distributed = sys.modules["torch.distributed"]
        if distributed.is_initialized():
            tracker.recorder.set_rank(distributed.get_rank(), distributed.get_world_size())

    return leave


def _replicate(tracker: Tracker, args: Args, named: Named) -> Leave:
    end_span = tracker.begin_outside_step(MODEL_INIT)

    def leave(result: Any, error: BaseException | None) -> None:
        end_span(result, error)
        if error is None:
            tracker.metrics.replicas = args[0].process_group.size()

    return leave


def _keep_parameter(module: object, name: str, parameter: object) -> None:
    return None


def _make_parameter(tracker: Tracker, args: Args, named: Named) -> None:
    """Times a model's constructor from its first parameter on.

    The constructor itself cannot be wrapped, since Lightning reads the call stack to find its arguments.
    """
    if tracker.loops.training is not None or sys.gettrace() is not None:
        return
    constructor = _outermost_constructor(sys._getframe())
    if constructor is not None:
        tracker.activate()
        _end_on_return(constructor, tracker.recorder, tracker.recorder.begin_and_flush(MODEL_INIT))


def _outermost_constructor(frame: FrameType | None) -> FrameType | None:
    outermost, module = None, sys.modules["torch"].nn.Module
    while frame is not None:
        code = frame.f_code
        if (
            code.co_name == "__init__"
            and code.co_argcount
            and isinstance(frame.f_locals.get(code.co_varnames[0]), module)
        ):
            outermost = frame
        frame = frame.f_back
    return outermost


def _end_on_return(frame: FrameType, recorder: Recorder, span: Span) -> None:
    """Watches that one frame as a debugger would, and only until it returns."""

    def ignore_call(*event: object) -> None:
        return None

    def watch(watched: FrameType, event: str, argument: object) -> Any:
        if event == "return":
            recorder.spans.end(span)
            if sys.gettrace() is ignore_call:
                sys.settrace(None)
        return watch

    frame.f_trace, frame.f_trace_lines = watch, False
    sys.settrace(ignore_call)
