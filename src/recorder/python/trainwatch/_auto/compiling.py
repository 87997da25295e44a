"""Hooks torch.compile: records its compilations as spans, and keeps it from compiling our own functions."""

from __future__ import annotations

import functools
import sys
from _thread import get_ident
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

from .._spans import Span
from . import tracker as tracking
from .names import COMPILE, RECOMPILE
from .patching import give_up


def hook_compiler(callbacks: Any) -> None:
    """Wraps what runs the compiler's callbacks. A callback of our own would be lost at `torch.compiler.reset()`."""
    handler = callbacks.CompilationCallbackHandler
    run_start, run_end = handler.run_start_callbacks, handler.run_end_callbacks
    spans: list[Span] = []

    @functools.wraps(run_start)
    def start(self: Any, *args: Any, **named: Any) -> Any:
        tracker = tracking.current
        try:
            name = _name_of(args[0] if args else None)
            if name is not None and tracker is not None and tracker.thread == get_ident():
                spans.append(tracker.recorder.begin_and_flush(name))
        except Exception as ours:
            give_up(ours)
        return run_start(self, *args, **named)

    @functools.wraps(run_end)
    def end(self: Any, *args: Any, **named: Any) -> Any:
        tracker = tracking.current
        try:
            while spans and tracker is not None:
                tracker.recorder.spans.end(spans.pop())
        except Exception as ours:
            give_up(ours)
        return run_end(self, *args, **named)

    handler.run_start_callbacks, handler.run_end_callbacks = start, end


def _name_of(compilation: Any) -> str | None:
    """An id such as "3/1" is the second compilation of frame 3. Older versions of PyTorch give none."""
    if getattr(getattr(compilation, "callback_trigger", None), "name", "DYNAMO") not in ("DYNAMO", "LAZY_BACKWARD"):
        return None
    count = str(getattr(compilation, "compile_id", "")).rpartition("/")[2].partition("_")[0]
    return RECOMPILE if count.isdecimal() and int(count) > 0 else COMPILE


def hide_from_compiler(eval_frame: ModuleType) -> None:
    """After a graph break, torch.compile would compile our functions and spend the job's recompile limit on them."""
    for name, module in list(sys.modules.items()):
        if name.startswith("trainwatch."):
            for code in _code_in(module, name):
                eval_frame.skip_code(code)


def _code_in(holder: object, module: str) -> Iterator[CodeType]:
    if isinstance(holder, CodeType):
        yield holder
        parts = [part for part in holder.co_consts if isinstance(part, CodeType)]
    elif isinstance(holder, FunctionType):
        parts = [holder.__code__, *filter(None, [getattr(holder, "__wrapped__", None)])]
    else:
        members = vars(holder).values()
        parts = [part for part in members if isinstance(part, (FunctionType, type)) and part.__module__ == module]  # type: ignore[misc]
    for part in parts:
        yield from _code_in(part, module)
