"""Hooks the schedules that run a batch through a pipeline's stages: PyTorch's and Megatron's."""

from __future__ import annotations

from typing import Any

from .. import _gaps
from .patching import Args, Named, around
from .tracker import Leave, Tracker, proves_training


def hook_schedules(schedules: Any) -> None:
    around(schedules._PipelineSchedule, "__init__", _make_schedule)
    around(schedules._PipelineSchedule, "_compute_loss", _compute_loss)


def _make_schedule(tracker: Tracker, args: Args, named: Named) -> None:
    tracker.metrics.ignore_inputs("a pipeline's input does not come from a DataLoader")


def _compute_loss(tracker: Tracker, args: Args, named: Named) -> Leave | None:
    """Only the last stage calls it, once for each micro-batch."""
    schedule = args[0]
    if not schedule._has_backward or tracker.loops.step is None:
        return None
    share = 1 / schedule._n_microbatches if getattr(schedule, "scale_grads", False) else 1
    return lambda loss, error: tracker.metrics.add_loss(loss, share)


def hook_megatron_schedules(schedules: Any) -> None:
    # It may call the autograd engine directly, and not through `torch.autograd.backward`.
    around(schedules, "backward_step", _megatron_backward)


def hook_megatron_optimizers(optimizers: Any) -> None:
    around(optimizers.MegatronOptimizer, "scale_loss", _leave_out_loss)


@proves_training
def _megatron_backward(tracker: Tracker, args: Args, named: Named) -> Leave | None:
    _leave_out_loss(tracker, args, named)
    tracker.metrics.ignore_inputs("Megatron's input does not come from a DataLoader")
    return tracker.parts.backward(None, args[1] if len(args) > 1 else None, may_update=False)


def _leave_out_loss(tracker: Tracker, args: Args, named: Named) -> None:
    tracker.recorder.leave_out(_gaps.LOSS, "Megatron scales it and averages it over ranks itself")
