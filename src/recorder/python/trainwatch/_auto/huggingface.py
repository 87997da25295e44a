"""Hooks the Hugging Face Trainer. It adds no callback, since those are listed in a checkpoint's state."""

from __future__ import annotations

from time import perf_counter_ns as now
from typing import Any

from . import frameworks
from .names import CHECKPOINT_LOAD, MODEL_INIT, SAVE_SYNC, TESTING, VALIDATION
from .patching import Args, Named, around, timed_as
from .tracker import Leave, Tracker, proves_training


def hook_models(modeling: Any) -> None:
    if hasattr(modeling, "torch"):
        around(modeling.PreTrainedModel, "from_pretrained", timed_as(MODEL_INIT))
        around(modeling.PreTrainedModel, "save_pretrained", timed_as(SAVE_SYNC))


def hook_trainer(trainers: Any) -> None:
    trainer = trainers.Trainer
    around(trainer, "_inner_training_loop", _train)
    around(trainers.CallbackHandler, "call_event", _on_trainer_event)
    around(trainer, "get_batch_samples", _fetch)
    around(trainer, "training_step", _train_on_batch)
    around(trainer, "evaluation_loop", _evaluate)
    for name in ("_save_checkpoint", "save_model"):
        around(trainer, name, timed_as(SAVE_SYNC))
    for name in ("_load_from_checkpoint", "_load_best_model"):
        around(trainer, name, timed_as(CHECKPOINT_LOAD))


@proves_training
def _train(tracker: Tracker, args: Args, named: Named) -> Leave:
    trainer = args[0]
    leave = frameworks.take_over(tracker)
    settings = {
        "per_device_train_batch_size": trainer.args.per_device_train_batch_size,
        "gradient_accumulation_steps": trainer.args.gradient_accumulation_steps,
    }
    # Only this method accounts for tensor and context parallelism.
    if hasattr(trainer, "get_total_train_batch_size"):
        settings["global_batch_size"] = trainer.get_total_train_batch_size(trainer.args)
    tracker.recorder.settings(settings)
    tracker.metrics.is_batch_stated = True
    return leave


def _on_trainer_event(tracker: Tracker, args: Args, named: Named) -> None:
    if tracker.placer is tracker.guesser:
        return
    loops, event, state = tracker.loops, args[1], args[3]
    if event == "on_train_begin":
        loops.steps_done = state.global_step
        tracker.recorder.settings({"total_steps": state.max_steps})
        loops.enter_training(now())
    elif event == "on_step_begin":
        loops.enter_step(now())
    elif event == "on_step_end" and loops.step is not None:
        # Some optimizers, such as LOMO, update inside the backward pass.
        loops.note_update()
    elif event == "on_epoch_end":
        loops.leave_step(now())


def _fetch(tracker: Tracker, args: Args, named: Named) -> Leave | None:
    at_ns = now()
    if tracker.placer is tracker.guesser:
        return None
    tracker.loops.enter_step(at_ns)
    return tracker.parts.load(args[1], lambda batches, batch: 0, at_ns)


def _train_on_batch(tracker: Tracker, args: Args, named: Named) -> Leave:
    """Its result is the batch's share of the loss, before any scaling. DeepSpeed updates before it returns."""
    metrics = tracker.metrics
    metrics.is_loss_given = True

    def leave(loss: Any, error: BaseException | None) -> None:
        metrics.is_loss_given = False
        metrics.add_loss(loss)

    return leave


def _evaluate(tracker: Tracker, args: Args, named: Named) -> Leave | None:
    description = args[2] if len(args) > 2 else named.get("description")
    return frameworks.evaluate(tracker, TESTING if description == "Prediction" else VALIDATION)
