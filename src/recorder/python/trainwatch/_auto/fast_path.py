"""The fast path for the parts of a step that is known to be training.

Between PyTorch's operations our code runs with cold CPU caches, at a quarter of its speed, so every line and call adds
to the step. These hooks skip the placer where the answer is known. A call that is in doubt, or is timed on a GPU, takes
the general path through `Parts`.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from .batches import loader_batch_size
from .names import BACKWARD, DATA_LOADING, FORWARD, UPDATE, ZERO_GRAD
from .tracker import Args, Named, Tracker


class FastPath(NamedTuple):
    name: str
    # Also gets the call's start time. Returns False, having changed nothing, if the call must take the general path.
    enter: Callable[[Tracker, Args, Named, int], object]
    # Runs after a call that raised nothing, with its arguments and its result.
    leave: Callable[[Tracker, Args, Any], None] | None = None


def load() -> FastPath:
    def enter(tracker: Tracker, args: Args, named: Named, at_ns: int) -> bool:
        if id(args[0]) not in tracker.training_batches:
            return False
        loops = tracker.loops
        if loops.has_updated and not tracker.guesser.held:
            loops.next_step_fast(at_ns)
        return loops.is_mid_step

    def leave(tracker: Tracker, args: Args, batch: Any) -> None:
        batches, metrics = args[0], tracker.metrics
        known = tracker.training_batches[id(batches)]
        if batches._num_yielded <= known.full_batches:
            metrics.samples_seen += known.batch_size
        else:
            metrics.add_loaded(metrics.measure(loader_batch_size, batches, batch))

    return FastPath(DATA_LOADING, enter, leave)


def forward(is_grad_enabled: Callable[[], bool]) -> FastPath:
    def enter(tracker: Tracker, args: Args, named: Named, at_ns: int) -> object:
        return (
            tracker.loops.is_mid_step
            and tracker.allows_fast_path
            and id(args[0]) in tracker.guesser.models.trained
            and args[0].training
            and is_grad_enabled()
            and (tracker.metrics.has_loader or not tracker.metrics.wants_input_size())
        )

    return FastPath(FORWARD, enter)


def zero_grad() -> FastPath:
    return FastPath(ZERO_GRAD, lambda tracker, args, named, at_ns: tracker.loops.is_mid_step)


def backward(plain_tensor: type[Any]) -> FastPath:
    def enter(tracker: Tracker, args: Args, named: Named, at_ns: int) -> bool:
        # `loss.backward()` passes the loss, and None for its gradient.
        if not (tracker.loops.is_mid_step and tracker.allows_fast_path) or len(args) < 2 or args[1] is not None:
            return False
        loss = args[0]
        if type(loss) is not plain_tensor or not loss.is_cpu or not tracker.metrics.add_backward_fast(loss):
            return False
        if tracker.placer is tracker.guesser:
            tracker.inner = []
        return True

    def leave(tracker: Tracker, args: Args, result: Any) -> None:
        inner, tracker.inner = tracker.inner, None
        if inner:
            tracker.parts.count_updates_in_backward(inner)

    return FastPath(BACKWARD, enter, leave)


def update() -> FastPath:
    def enter(tracker: Tracker, args: Args, named: Named, at_ns: int) -> bool:
        if not (tracker.loops.is_mid_step and tracker.allows_fast_path) or named or len(args) > 1:
            return False
        tracker.placer.before_update(args[0], at_ns)
        return True

    def leave(tracker: Tracker, args: Args, result: Any) -> None:
        loops, metrics = tracker.loops, tracker.metrics
        loops.has_updated, loops.is_mid_step = True, False
        metrics.add_update(metrics.rate_of(args[0]))

    return FastPath(UPDATE, enter, leave)
