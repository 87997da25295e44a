"""`span` and `phase`, each both a context manager and a decorator."""

from __future__ import annotations

import functools
from collections.abc import Callable
from types import TracebackType
from typing import Any, TypeVar, cast

from . import _session, _start_up
from ._errors import failure_of
from ._profiler import Profiler
from ._recorder import Recorder
from ._spans import Span
from ._warning import warn

Function = TypeVar("Function", bound=Callable[..., Any])

# From CPython's code flags. Importing `inspect` would add to the start of every Python process of the job.
IS_COROUTINE = 0x80


class Block:
    def __enter__(self) -> None:
        try:
            _start_up.end()
            recorder = _session.activated()
            if recorder is not None:
                self._begin(recorder)
        except Exception as error:
            warn(f"a bug of ours kept a span from starting: {error!r}")

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        try:
            self._end(error)
        except Exception as ours:
            warn(f"a bug of ours kept a span from ending: {ours!r}")

    def __call__(self, function: Function) -> Function:
        @functools.wraps(function)
        def timed(*args: Any, **named: Any) -> Any:
            with self._copy():
                return function(*args, **named)

        @functools.wraps(function)
        async def timed_coroutine(*args: Any, **named: Any) -> Any:
            with self._copy():
                return await function(*args, **named)

        flags = getattr(getattr(function, "__code__", None), "co_flags", 0)
        return cast(Function, timed_coroutine if flags & IS_COROUTINE else timed)

    def _copy(self) -> Block:
        raise NotImplementedError

    def _begin(self, recorder: Recorder) -> None:
        raise NotImplementedError

    def _end(self, error: BaseException | None) -> None:
        raise NotImplementedError


class SpanBlock(Block):
    def __init__(self, name: str, step: int | None) -> None:
        self._name, self._step = name, step
        self._open: list[tuple[Recorder, Span]] = []

    def _copy(self) -> Block:
        return SpanBlock(self._name, self._step)

    def _begin(self, recorder: Recorder) -> None:
        self._open.append(
            (recorder, recorder.begin_and_flush(str(self._name), None if self._step is None else int(self._step)))
        )

    def _end(self, error: BaseException | None) -> None:
        if self._open:
            recorder, span = self._open.pop()
            recorder.spans.end(span, error=failure_of(error))


class PhaseBlock(Block):
    def __init__(self, name: str, interval_sec: float) -> None:
        self._name, self._interval_sec = name, interval_sec
        self._open: list[Profiler] = []

    def _copy(self) -> Block:
        return PhaseBlock(self._name, self._interval_sec)

    def _begin(self, recorder: Recorder) -> None:
        self._open.append(Profiler(recorder, str(self._name), float(self._interval_sec)))

    def _end(self, error: BaseException | None) -> None:
        if self._open:
            self._open.pop().stop()
