"""Backward passes and updates that run inside another recorded call. They get no span, but count towards the step."""

from __future__ import annotations

from typing import Any, NamedTuple, Union


class InnerBackward(NamedTuple):
    loss: Any


class InnerUpdate(NamedTuple):
    optimizer: Any
    rate: Any


Inner = Union[InnerBackward, InnerUpdate]  # noqa: UP007
