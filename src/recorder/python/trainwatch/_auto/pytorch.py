"""Hooks the calls that make up a step in PyTorch."""

from __future__ import annotations

import copy
import functools
import sys
from time import perf_counter_ns as now
from typing import Any

from . import fast_path
from .batches import KnownBatches, any_batch_size, loader_batch_size
from .checkpoints import hook_serialization
from .cuda_graphs import hook_cuda_graphs
from .initialization import hook_initialization, note_gradient_norm
from .inner import InnerBackward, InnerUpdate
from .names import DATA_LOADING
from .patching import Args, Named, WithArgs, around, hooked
from .placing import STEP
from .tracker import Leave, Tracker, proves_training

# Starting a loader's workers is part of the wait for its first batch, if that is asked for at once.
AT_ONCE_NS = 10_000_000


def hook_torch(torch: Any) -> None:
    loaders = torch.utils.data.dataloader
    around(loaders.DataLoader, "__iter__", _start_loader)
    around(loaders._BaseDataLoaderIter, "__next__", _load, fast_path=fast_path.load())
    around(torch.nn.Module, "__call__", _forward, fast_path=fast_path.forward(torch.is_grad_enabled))
    around(torch.nn.Module, "zero_grad", _zero_grad, fast_path=fast_path.zero_grad())
    around(torch.optim.Optimizer, "zero_grad", _zero_grad, fast_path=fast_path.zero_grad())
    around(
        torch.autograd, "backward", _backward, when_inner=_inner_backward, fast_path=fast_path.backward(torch.Tensor)
    )
    _hook_every_optimizer(torch.optim.Optimizer)
    _hook_every_scaler(getattr(torch.amp, "GradScaler", None) or torch.cuda.amp.GradScaler)
    around(torch.nn.utils.clip_grad, "clip_grad_norm_", note_gradient_norm, torch.nn.utils)
    hook_initialization(torch)
    hook_serialization(torch)
    hook_cuda_graphs(torch.cuda.CUDAGraph)


def hook_apex(amp: Any) -> None:
    around(amp, "scale_loss", lambda tracker, args, named: note_unscaled(tracker, (amp, *args), named))


def _hook_every_scaler(base: Any) -> None:
    """A subclass, such as FSDP's, may scale the loss without calling the base class."""

    def hook(scaler: Any) -> None:
        around(scaler, "scale", note_unscaled, when_inner=note_unscaled)
        around(scaler, "step", _scaled_update)

    def init_subclass(scaler: Any, /, **named: Any) -> None:
        super(base, scaler).__init_subclass__(**named)
        hook(scaler)

    hook(base)
    base.__init_subclass__ = classmethod(init_subclass)


def _hook_every_optimizer(optimizer: Any) -> None:
    """PyTorch passes each optimizer class's `step` through this function once."""
    profiled = optimizer.profile_hook_step
    optimizer.profile_hook_step = staticmethod(
        lambda step: hooked(profiled(step), _update, _inner_update, fast_path.update())
    )
    patch = getattr(optimizer, "_patch_step_function", None)
    if patch is None:
        return

    @functools.wraps(patch)
    def patch_step(self: Any) -> None:
        kind = type(self)
        before = vars(kind).get("step")
        patch(self)
        # cloudpickle copies these classes whole, so it would pickle our hook with their methods.
        if vars(kind).get("step") is not before and (kind.__module__ == "__main__" or "<locals>" in kind.__qualname__):
            kind.step = HookLeftOutOfPickles(kind.step)

    optimizer._patch_step_function = patch_step


class HookLeftOutOfPickles:
    """A hooked method that is pickled without its hook, so that loading it does not need trainwatch."""

    def __init__(self, method: Any) -> None:
        self._method = method
        # PyTorch sets this mark on our hook. Without it on the original too, a loaded copy would be patched again.
        method.__wrapped__.hooked = True

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        return self._method.__get__(instance, owner)

    def __reduce__(self) -> tuple[Any, ...]:
        return copy.copy, (self._method.__wrapped__,)


def _start_loader(tracker: Tracker, args: Args, named: Named) -> Leave | None:
    loader, at_ns = args[0], now()
    sampler = getattr(loader.batch_sampler, "sampler", None) or loader.sampler
    replicas = getattr(loader.batch_sampler, "num_processes", None) or getattr(sampler, "num_replicas", None)
    tracker.metrics.replicas = tracker.metrics.replicas or replicas
    place = tracker.placer.before_loader(at_ns)
    if place is None:
        return None
    tracker.parts.begin(DATA_LOADING, place, at_ns)

    def leave(batches: Any, error: BaseException | None) -> None:
        tracker.parts.discard()
        # A loader with persistent workers gives the same iterator again.
        tracker.training_batches.pop(id(batches), None)
        tracker.started_loader = (id(batches), at_ns, now())

    return leave


def _load(tracker: Tracker, args: Args, named: Named) -> Leave | None:
    batches, at_ns = args[0], now()
    started, tracker.started_loader = tracker.started_loader, None
    if started is not None and started[0] == id(batches) and at_ns - started[2] < AT_ONCE_NS:
        at_ns = started[1]
    leave = tracker.parts.load(batches, loader_batch_size, at_ns)
    loops, known, key = tracker.loops, tracker.training_batches, id(batches)
    is_training = tracker.placer is tracker.guesser and tracker.parts.place is STEP
    if is_training and loops.has_stepped and loops.metrics.has_loader and key not in known:
        known[key] = KnownBatches(batches, lambda reference: known.pop(key, None))
    return leave


def _forward(tracker: Tracker, args: Args, named: Named) -> Leave | None:
    model = args[0]
    if not tracker.guesser.models.is_model(model):
        return None
    if not tracker.mfu.is_done:
        tracker.mfu.note_forward(model, args[1:], named)
    leave = tracker.parts.forward(model)
    metrics = tracker.metrics
    if metrics.wants_input_size() and leave is not None and tracker.parts.place is STEP:
        metrics.add_model_input(metrics.measure(any_batch_size, model, args[1:] or named))
    return leave


def _zero_grad(tracker: Tracker, args: Args, named: Named) -> Leave | None:
    return tracker.parts.zero_grad()


@proves_training
def _backward(tracker: Tracker, args: Args, named: Named) -> Leave | None:
    output = args[0] if args else named.get("tensors")
    if not tracker.mfu.is_done:
        tracker.mfu.note_backward(output)
    return tracker.parts.backward(_loss_in(args, named), output)


def _loss_in(args: Args, named: Named) -> Any:
    # Given a gradient, the tensor is some layer's output rather than a loss.
    has_gradient = (args[1] if len(args) > 1 else named.get("grad_tensors")) is not None
    return None if has_gradient else args[0] if args else named.get("tensors")


def _inner_backward(tracker: Tracker, args: Args, named: Named) -> None:
    if tracker.capturing is not None and tracker.inner is not None:
        loss = tracker.metrics.before_scaling(_loss_in(args, named))
        # An empty tuple stands for a list of losses, whose tensors are not needed.
        kept = loss.detach() if hasattr(loss, "detach") else () if isinstance(loss, (list, tuple)) else None
        tracker.inner.append(InnerBackward(kept))


def _inner_update(tracker: Tracker, args: Args, named: Named) -> None:
    inner, optimizer = tracker.inner, args[0]
    # On a GPU the backward pass has threads of its own. An update on any other thread is not a part of it.
    if tracker.capturing is None and sys.modules["torch"]._C._current_graph_task_id() == -1:
        return
    # An optimizer's `step` may call its base class's.
    if inner is not None and not (inner and inner[-1][0] is optimizer):
        inner.append(InnerUpdate(optimizer, tracker.metrics.rate_of(optimizer)))


def _update(tracker: Tracker, args: Args, named: Named) -> Leave | WithArgs | None:
    leave = tracker.parts.update(args[0])
    if leave is not None and named and callable(named.get("closure")):
        named["closure"] = tracker.parts.around_closure(named["closure"])
    elif leave is not None and len(args) > 1 and callable(args[1]):
        return WithArgs((args[0], tracker.parts.around_closure(args[1]), *args[2:]), leave)
    return leave


def note_unscaled(tracker: Tracker, args: Args, named: Named) -> None:
    """For a method that scales the loss."""
    tracker.metrics.note_unscaled(args[1] if len(args) > 1 else named.get("outputs", named.get("loss")))


def _scaled_update(tracker: Tracker, args: Args, named: Named) -> Leave | None:
    """It is a step even when the scaler finds an overflow and skips the optimizer. The frameworks count it so."""
    return tracker.parts.update(args[1] if len(args) > 1 else named["optimizer"]) if args[0].is_enabled() else None
