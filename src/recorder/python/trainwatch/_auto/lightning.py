"""Hooks Lightning's Trainer, under either of its package names."""

from __future__ import annotations

import math
import sys
from time import perf_counter_ns as now
from typing import Any

from . import frameworks
from .batches import any_batch_size
from .names import SAVE_ASYNC, SAVE_FINALIZATION, SAVE_SYNC, TESTING, VALIDATION
from .patching import Args, Named, around, hooked, timed_as
from .tracker import Leave, Tracker, proves_training

EVALUATION_STEPS = ("validation_step", "test_step")


def hook_lightning(trainers: Any) -> None:
    package = trainers.__name__.removesuffix(".trainer.trainer")

    def module(name: str) -> Any:
        return sys.modules[f"{package}.{name}"]

    if hasattr(module("loops.fit_loop"), "_FitLoop"):
        around(module("loops.fit_loop")._FitLoop, "run", _fit)
        around(module("loops.training_epoch_loop")._TrainingEpochLoop, "advance", _train_on_batch)
        around(module("loops.evaluation_loop")._EvaluationLoop, "run", _evaluate)
        around(module("loops.fetchers")._PrefetchDataFetcher, "__next__", _fetch)
        around(module("trainer.call"), "_call_strategy_hook", _call_strategy)
    else:
        # In Lightning 1.9, every loop inherits one `run`.
        loops = module("loops")
        loops.FitLoop.run = hooked(loops.FitLoop.run, _fit)
        around(loops.TrainingEpochLoop, "advance", _train_on_batch)
        loops.EvaluationLoop.run = hooked(loops.EvaluationLoop.run, _evaluate)
        around(module("utilities.fetching").AbstractDataFetcher, "__next__", _fetch)
        around(trainers.Trainer, "_call_strategy_hook", _call_strategy)
    around(trainers.Trainer, "save_checkpoint", _save)
    around(module("plugins.io.async_plugin").AsyncCheckpointIO, "teardown", timed_as(SAVE_FINALIZATION))


@proves_training
def _fit(tracker: Tracker, args: Args, named: Named) -> Leave:
    trainer = args[0].trainer
    leave = frameworks.take_over(tracker)
    tracker.loops.enter_training(now())
    tracker.has_lightning_settings = False
    if trainer.strategy.model is not trainer.lightning_module:
        # With manual optimization, a whole step runs inside the forward pass of DDP's wrapper.
        tracker.guesser.models.ignore_wrapper(trainer.strategy.model)
    return leave


def _train_on_batch(tracker: Tracker, args: Args, named: Named) -> Leave:
    loops = tracker.loops
    if not tracker.has_lightning_settings:
        tracker.has_lightning_settings = True
        loops.steps_done = args[0]._batches_that_stepped
        _record_settings(tracker, args[0].trainer)
    loops.enter_step(now())

    def leave(result: Any, error: BaseException | None) -> None:
        if loops.has_updated:
            loops.leave_step(now())

    return leave


def _record_settings(tracker: Tracker, trainer: Any) -> None:
    settings = {"accumulate_grad_batches": trainer.accumulate_grad_batches}
    # Lightning counts each optimizer's update as a step, and a job that makes its own may skip batches.
    if trainer.lightning_module.automatic_optimization and 0 < trainer.estimated_stepping_batches < math.inf:
        settings["total_steps"] = trainer.estimated_stepping_batches
    tracker.recorder.settings(settings)


def _evaluate(tracker: Tracker, args: Args, named: Named) -> Leave | None:
    return frameworks.evaluate(tracker, TESTING if args[0].trainer.testing else VALIDATION)


def _fetch(tracker: Tracker, args: Args, named: Named) -> Leave | None:
    return tracker.parts.load(args[0], any_batch_size, now())


def _call_strategy(tracker: Tracker, args: Args, named: Named) -> Leave | None:
    """A module's `training_step` is its forward pass: it seldom goes through `forward`."""
    hook, module = args[1], args[0].lightning_module
    is_forward = module.automatic_optimization if hook == "training_step" else hook in EVALUATION_STEPS
    return tracker.parts.forward(module) if is_forward else None


def _save(tracker: Tracker, args: Args, named: Named) -> Leave:
    is_async = type(args[0].strategy.checkpoint_io).__name__ == "AsyncCheckpointIO"
    return tracker.begin_outside_step(SAVE_ASYNC if is_async else SAVE_SYNC)
