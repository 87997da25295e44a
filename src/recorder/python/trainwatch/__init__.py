"""Spans, scalars and phases for trainwatch, the terminal monitor for training jobs.

    with trainwatch.span("tokenize"):
        ...
    trainwatch.log(step, loss=loss)

Nothing is recorded until `start` names a folder, or the job is run under `trainwatch run`.
Nothing here raises an error of its own into the job.
"""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

from . import _session, _start_up
from ._blocks import PhaseBlock, SpanBlock
from ._warning import warn

__all__ = ["log", "phase", "settings", "span", "start"]


def start(logdir: str | os.PathLike[str]) -> None:
    """Records into `logdir` from here on. Under `trainwatch run`, that command's folder is kept."""
    _session.start(os.fspath(logdir))


def span(name: str, step: int | None = None) -> SpanBlock:
    """Times a `with` block or, as a decorator, every call of a function."""
    return SpanBlock(name, step)


def phase(name: str, interval: float = 0.1) -> PhaseBlock:
    """Samples CPU, memory and GPU memory every `interval` seconds through a `with` block or a function."""
    return PhaseBlock(name, interval)


def log(step: int, values: Mapping[str, Any] | None = None, /, **named: Any) -> None:
    """Records numbers at a step. A CUDA tensor is read once the GPU has got there, without waiting for it."""
    recorder = _session.activated()
    if recorder is not None:
        _start_up.end()
        try:
            tagged = {**{str(tag): value for tag, value in values.items()}, **named} if values else named
            recorder.has_own_loss = recorder.has_own_loss or "loss" in tagged or "train/loss" in tagged
            recorder.log(int(step), tagged)
        except Exception as error:
            warn(f"a value could not be logged: {error!r}")


def settings(values: Mapping[str, Any] | None = None, /, **named: Any) -> None:
    """Records hyperparameters. `total_steps` gives an ETA, and `global_batch_size` and `seq_len` give rates."""
    recorder = _session.activated()
    if recorder is not None:
        try:
            stated = {**(values or {}), **named}
            recorder.has_own_total = recorder.has_own_total or "total_steps" in stated
            recorder.settings(stated)
        except Exception as error:
            warn(f"the settings could not be recorded: {error!r}")
