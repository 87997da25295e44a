"""Hooks the saving and loading of checkpoints."""

from __future__ import annotations

import io
from collections.abc import Mapping
from typing import Any

from .. import _gaps
from .._errors import describe
from .names import CHECKPOINT_LOAD, OPTIMIZER_INIT, SAVE_ASYNC, SAVE_FINALIZATION, SAVE_SYNC
from .patching import Args, Named, around, hooked, timed_as
from .tracker import Leave, Tracker

WHOLE_RUN_STEP_KEYS = ("global_step", "global_steps")
STEP_KEYS = ("step", "steps", "iter", "iter_num", "iteration")


def hook_serialization(torch: Any) -> None:
    around(torch.serialization, "save", _save, torch)
    around(torch.serialization, "load", _load, torch)
    around(torch.optim.Optimizer, "load_state_dict", _resume)


def hook_safetensors(safetensors: Any) -> None:
    around(safetensors, "save_file", timed_as(SAVE_SYNC))
    around(safetensors, "load_file", timed_as(CHECKPOINT_LOAD))


def hook_distributed_checkpoint(checkpoint: Any) -> None:
    around(checkpoint.state_dict_saver, "save", timed_as(SAVE_SYNC), checkpoint)
    around(checkpoint.state_dict_saver, "async_save", _save_async, checkpoint)
    around(checkpoint.state_dict_loader, "load", timed_as(CHECKPOINT_LOAD), checkpoint)


def hook_state_dict(state_dict: Any) -> None:
    # Before a resume, it makes the optimizer's state with an update that is no step.
    around(state_dict, "_init_optim_state", _make_state)


def _make_state(tracker: Tracker, args: Args, named: Named) -> Leave | None:
    return None if args[0].state else tracker.begin_outside_step(OPTIMIZER_INIT)


def _save(tracker: Tracker, args: Args, named: Named) -> Leave | None:
    # Pickling a tensor also calls torch.save, into a BytesIO. That is no checkpoint.
    is_in_memory = isinstance(args[1] if len(args) > 1 else named.get("f"), io.BytesIO)
    return None if is_in_memory else timed_as(SAVE_SYNC)(tracker, args, named)


def _load(tracker: Tracker, args: Args, named: Named) -> Leave | None:
    is_in_memory = isinstance(args[0] if args else named.get("f"), io.BytesIO)
    # Inside the training loop, torch.load is taken to read data, not a checkpoint.
    if is_in_memory or tracker.loops.training is not None:
        return None
    end_span = timed_as(CHECKPOINT_LOAD)(tracker, args, named)

    def leave(checkpoint: Any, error: BaseException | None) -> None:
        end_span(checkpoint, error)
        tracker.has_loaded_checkpoint = True
        tracker.checkpoint_step = _step_in(checkpoint) or tracker.checkpoint_step

    return leave


def _step_in(checkpoint: object) -> int | None:
    if not isinstance(checkpoint, dict):
        return None
    # Beside an epoch, a plain step may count from that epoch's start.
    keys = WHOLE_RUN_STEP_KEYS if "epoch" in checkpoint else WHOLE_RUN_STEP_KEYS + STEP_KEYS
    return next((checkpoint[key] for key in keys if type(checkpoint.get(key)) is int), None)


def _save_async(tracker: Tracker, args: Args, named: Named) -> Leave:
    end_span = tracker.begin_outside_step(SAVE_ASYNC)

    def leave(answer: Any, error: BaseException | None) -> None:
        end_span(answer, error)
        future = getattr(answer, "upload_completion", answer)
        if hasattr(future, "result"):
            future.result = hooked(future.result, timed_as(SAVE_FINALIZATION))

    return leave


def _resume(tracker: Tracker, args: Args, named: Named) -> None:
    """A hand-written loop resumes at the count of an optimizer such as Adam, or else at the step in its checkpoint."""
    saved = args[1] if len(args) > 1 else named.get("state_dict")
    states = saved.get("state") if isinstance(saved, Mapping) else None
    if tracker.loops.steps_done == 0 and isinstance(states, Mapping):
        step = next((state.get("step") for state in states.values() if isinstance(state, Mapping)), None)
        try:
            # Fused Adam keeps it on the GPU. This waits for that once, before the first step.
            tracker.loops.steps_done = (tracker.checkpoint_step or 0) if step is None else int(step)
            tracker.loops.is_resumed = tracker.has_loaded_checkpoint
        except Exception as error:
            tracker.recorder.leave_out(_gaps.RESUMED_STEP, describe(error))
