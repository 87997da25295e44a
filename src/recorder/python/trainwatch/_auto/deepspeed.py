"""Hooks DeepSpeed's engine. It scales the loss without a GradScaler, and ZeRO updates one group at a time."""

from __future__ import annotations

from typing import Any

from .names import CHECKPOINT_LOAD, MODEL_INIT, SAVE_SYNC
from .patching import Args, Named, around, timed_as
from .pytorch import note_unscaled
from .tracker import Leave, Tracker, proves_training

# The identities of engines that were told not to average the loss over the accumulated batches.
_summing: set[int] = set()


def hook_engine(engines: Any) -> None:
    engine = engines.DeepSpeedEngine
    around(engine, "__init__", timed_as(MODEL_INIT))
    around(engine, "scale", note_unscaled)
    around(engine, "backward", _backward)
    # `step` is called for every batch, and this only for an update. The pipeline engine calls it too.
    around(engine, "_take_model_step", _update)
    around(engine, "save_checkpoint", timed_as(SAVE_SYNC))
    around(engine, "load_checkpoint", _resume)


@proves_training
def _backward(tracker: Tracker, args: Args, named: Named) -> Leave | None:
    (_summing.discard if named.get("scale_wrt_gas", True) else _summing.add)(id(args[0]))
    loss = args[1] if len(args) > 1 else named.get("loss")
    return tracker.parts.backward(loss, loss, may_update=False)


def _update(tracker: Tracker, args: Args, named: Named) -> Leave | None:
    engine = args[0]
    # Lightning and the Trainer have divided each batch's loss already.
    if tracker.placer is tracker.guesser and id(engine) not in _summing:
        tracker.metrics.divide_loss(engine.gradient_accumulation_steps())
    return tracker.parts.update(engine.optimizer)


def _resume(tracker: Tracker, args: Args, named: Named) -> Leave:
    end_span = timed_as(CHECKPOINT_LOAD)(tracker, args, named)

    def leave(result: Any, error: BaseException | None) -> None:
        end_span(result, error)
        tracker.loops.steps_done = tracker.loops.steps_done or args[0].global_steps

    return leave
