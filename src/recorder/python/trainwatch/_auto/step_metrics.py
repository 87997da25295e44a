"""The numbers recorded with each step: loss, learning rate, samples and memory."""

from __future__ import annotations

from collections.abc import Callable
from time import perf_counter_ns as now
from typing import Any

from .. import _gaps
from .._errors import describe
from .._events import SCALARS
from .._memory import gpu_reserved_bytes, resident_bytes
from .._recorder import Recorder
from .names import GPU_MEMORY, GRADIENT_NORM, HOST_MEMORY, LEARNING_RATE, LOSS, SAMPLES_SEEN
from .tensors import add_tensor

MEMORY_EVERY_NS = 1_000_000_000
# Only the first 8 ranks and the last record metrics. With pipeline parallelism, only the last knows the loss.
RANKS_WITH_METRICS = 8
# After a resume, the earlier steps are taken to be as large as the median of this many.
STEPS_TO_SIZE = 3
GRADIENT_GIVEN = "backward is given a gradient, so its tensor may not be a loss"


class StepMetrics:
    def __init__(self, recorder: Recorder) -> None:
        self._recorder, self._gaps = recorder, recorder.gaps
        # How many processes each take a batch of their own. None while that is unknown.
        self.replicas: int | None = None
        # Set by a framework that states the batch size, or gives the loss, itself.
        self.is_batch_stated = False
        self.is_loss_given = False
        self.has_loss = False
        # The job trains on an accelerator whose work we cannot time, such as Apple's.
        self.is_device_untimed = False
        self._has_backward_without_loss = self._has_recorded_loss = False
        self._unscaled_loss: Any = None
        self.loss: Any = None
        self._values: dict[str, Any] = {}
        self._updates = 0
        self.has_loader = False
        self._why_inputs_are_ignored: str | None = None
        self._is_pass_counted = False
        self._batch_size = 0
        self.samples_seen = 0
        self._first_sizes: list[int] | None = []
        self._memory_due_ns = self._fast_until_ns = 0

    def measure(self, size_of: Callable[[Any, Any], int], source: Any, batch: Any) -> int:
        try:
            return 0 if _gaps.SAMPLES in self._gaps else size_of(source, batch)
        except Exception as error:
            self._recorder.leave_out(_gaps.SAMPLES, describe(error))
            return 0

    def ignore_inputs(self, reason: str) -> None:
        """For a job whose forward passes do not show its batches. Only a loader's are counted."""
        self._why_inputs_are_ignored = reason

    def add_loaded(self, samples: int) -> None:
        if samples:
            self.has_loader = True
            self.samples_seen += samples
            if not self._batch_size:
                self._state_batch_size(samples)

    def wants_input_size(self) -> bool:
        """With no loader, the first input of each forward pass that leads to a backward pass is the batch."""
        return not (self.has_loader or self._is_pass_counted or self._updates or self._why_inputs_are_ignored)

    def add_model_input(self, samples: int) -> None:
        self._is_pass_counted = True
        self.samples_seen += samples
        if not self._batch_size:
            self._state_batch_size(samples)

    def note_unscaled(self, loss: Any) -> None:
        self._unscaled_loss = loss.detach() if hasattr(loss, "detach") else None

    def before_scaling(self, loss: Any) -> Any:
        unscaled, self._unscaled_loss = self._unscaled_loss, None
        return loss if unscaled is None or isinstance(loss, (list, tuple)) else unscaled

    def add_backward(self, loss: Any, output: Any) -> None:
        """An update's loss is the sum over its backward passes. `loss` is None for a pass that was given a gradient."""
        if loss is None:
            self._has_backward_without_loss = True
        if not getattr(output, "is_cpu", False):
            self._note_device(output)
        if self._unscaled_loss is not None:
            loss = self.before_scaling(loss)
        self.has_loss, self._is_pass_counted = True, False
        if self.is_loss_given:
            return
        if isinstance(loss, (list, tuple)):
            self._recorder.leave_out(_gaps.LOSS, "backward is called on a list of tensors")
        self.loss = add_tensor(self._recorder, _gaps.LOSS, self.loss, loss)

    def add_backward_fast(self, loss: Any) -> bool:
        """Fast `add_backward`, for a plain `torch.Tensor` on the CPU. False if it has done nothing."""
        if self._unscaled_loss is not None or self.is_loss_given:
            return False
        try:
            self.loss = loss.item() if self.loss is None else self.loss + loss.item()
        except Exception:
            return False
        self.has_loss, self._is_pass_counted = True, False
        return True

    def add_loss(self, loss: Any, share: float = 1) -> None:
        self.loss = add_tensor(self._recorder, _gaps.LOSS, self.loss, loss, share)

    def divide_loss(self, count: int) -> None:
        if hasattr(self.loss, "numel") and count != 1:
            self.loss = add_tensor(self._recorder, _gaps.LOSS, None, self.loss, 1 / count)
        elif self.loss is not None and count != 1:
            self.loss /= count

    def add_gradient_norm(self, norm: Any) -> None:
        """Of several norms before one update, the last is recorded."""
        value = add_tensor(self._recorder, _gaps.GRADIENT_NORM, None, norm)
        if value is not None:
            self._values[GRADIENT_NORM + (f"_{self._updates + 1}" if self._updates else "")] = value

    def rate_of(self, optimizer: Any) -> Any:
        if self._recorder.rank or _gaps.LEARNING_RATE in self._gaps:
            return None
        try:
            return optimizer.param_groups[0].get("lr") if optimizer.param_groups else None
        except Exception as error:
            self._recorder.leave_out(_gaps.LEARNING_RATE, describe(error))
            return None

    def add_update(self, rate: Any) -> None:
        self._updates += 1
        suffix = "" if self._updates == 1 else f"_{self._updates}"
        if type(rate) is not float and rate is not None:
            rate = self._copy_rate(rate)
        if rate is not None:
            self._values[LEARNING_RATE + suffix] = rate
        self.has_loss = False
        # A framework that gives the loss gives the last batch's only after the update.
        if self.loss is not None and not self.is_loss_given:
            self._values[LOSS + suffix], self.loss = self.loss, None

    def log(self, step: int, at_ns: int) -> None:
        recorder, values, self._values = self._recorder, self._values, {}
        if self.loss is not None:
            values.setdefault(LOSS, self.loss)
        self.loss, self.has_loss, self._updates = None, False, 0
        is_loss_missing = self._has_backward_without_loss and self._report_missing_loss(values)
        if recorder.has_own_loss or _gaps.LOSS in self._gaps:
            values = {tag: value for tag, value in values.items() if not tag.startswith(LOSS)}
        rank = recorder.rank
        if not rank and not self.is_batch_stated:
            if self._why_inputs_are_ignored and not self.has_loader:
                recorder.leave_out(_gaps.SAMPLES, self._why_inputs_are_ignored)
            replicas = self.replicas or (recorder.world_size or 1) == 1
            is_counted = self._first_sizes is None or self._count_earlier_samples(step, self._first_sizes)
            if is_counted and self.samples_seen and replicas and _gaps.SAMPLES not in self._gaps:
                values[SAMPLES_SEEN] = self.samples_seen * replicas
        if rank and rank >= RANKS_WITH_METRICS and rank + 1 != recorder.world_size:
            recorder.collect()
            return
        if at_ns >= self._memory_due_ns:
            self._add_memory(values, at_ns)
        self._fast_until_ns = self._memory_due_ns if SAMPLES_SEEN in values and not is_loss_missing else 0
        recorder.log(step, values)

    def log_fast(self, step: int, at_ns: int) -> None:
        """Fast `log`. Falls back to it when memory is due, something is left out, or a value is on a GPU."""
        recorder = self._recorder
        is_fast = at_ns < self._fast_until_ns and self.loss is None
        if not is_fast or recorder.gaps or recorder.has_own_loss or recorder.device.is_used:
            return self.log(step, at_ns)
        values, self._values, self.has_loss, self._updates = self._values, {}, False, 0
        values[SAMPLES_SEEN] = self.samples_seen * (self.replicas or 1)
        recorder.queue.fields.extend((SCALARS, now(), 1, step, values))

    def _report_missing_loss(self, values: dict[str, Any]) -> bool:
        """True until a step has a loss. Only the last rank reports it, since a pipeline's other ranks have none."""
        recorder = self._recorder
        self._has_recorded_loss = self._has_recorded_loss or any(tag.startswith(LOSS) for tag in values)
        is_last_rank = (recorder.rank or 0) + 1 >= (recorder.world_size or 1)
        is_missing = is_last_rank and not self._has_recorded_loss and not recorder.has_own_loss
        recorder.set_temporary_gap(_gaps.LOSS, GRADIENT_GIVEN if is_missing else None)
        return is_missing

    def _copy_rate(self, rate: Any) -> Any:
        """A copy, since a scheduler changes a tensor rate in place."""
        if hasattr(rate, "numel"):
            return add_tensor(self._recorder, _gaps.LEARNING_RATE, None, rate)
        try:
            return rate if type(rate) is int else float(rate)
        except Exception as error:
            self._recorder.leave_out(_gaps.LEARNING_RATE, describe(error))
            return None

    def _add_memory(self, values: dict[str, Any], at_ns: int) -> None:
        self._memory_due_ns = at_ns + MEMORY_EVERY_NS
        memory = {HOST_MEMORY: resident_bytes(), GPU_MEMORY: gpu_reserved_bytes(self._recorder)}
        values.update({tag: value for tag, value in memory.items() if value is not None})

    def _note_device(self, output: Any) -> None:
        first = output[0] if isinstance(output, (list, tuple)) and output else output
        if getattr(first, "is_cuda", False):
            self._recorder.device.timed_device = first.device
        elif not getattr(first, "is_cpu", True):
            self.is_device_untimed = True

    def _count_earlier_samples(self, step: int, sizes: list[int]) -> bool:
        """Adds the samples of the steps before a resume. False until their size is known."""
        sizes.append(self.samples_seen - sum(sizes))
        earlier_steps = step - len(sizes)
        if earlier_steps > 0:
            if len(sizes) < STEPS_TO_SIZE:
                return False
            self.samples_seen += earlier_steps * sorted(sizes)[STEPS_TO_SIZE // 2]
        self._first_sizes = None
        return True

    def _state_batch_size(self, samples: int) -> None:
        if samples and not self.is_batch_stated:
            self._batch_size = samples
            # Not `batch_size`: the monitor would work out the speed from that, and the count of samples is more exact.
            self._recorder.settings({"batch_size_per_process": samples})
