"""What the hooks of Lightning and the Hugging Face Trainer share."""

from __future__ import annotations

from time import perf_counter_ns as now
from typing import Any

from .placing import Placer
from .tracker import Leave, Tracker


def take_over(tracker: Tracker) -> Leave:
    """Until the call ends, the framework's hooks say where steps begin, and nothing is guessed."""
    tracker.activate(is_training=True)
    tracker.placer.before_outside_step()
    tracker.training_batches.clear()
    before, tracker.placer = tracker.placer, Placer(tracker.loops)
    was_training = tracker.loops.training is not None

    def leave(result: Any, error: BaseException | None) -> None:
        tracker.placer = before
        if not was_training:
            tracker.loops.leave_training(now())

    return leave


def evaluate(tracker: Tracker, names: tuple[str, str]) -> Leave | None:
    if tracker.loops.evaluation is not None and tracker.placer is not tracker.guesser:
        return None
    restore_placer = take_over(tracker)
    tracker.loops.enter_evaluation(names, now())

    def leave(result: Any, error: BaseException | None) -> None:
        tracker.loops.leave_evaluation(now())
        restore_placer(result, error)

    return leave
