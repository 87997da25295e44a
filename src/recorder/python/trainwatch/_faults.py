"""Has faulthandler write the stack when Python code cannot: on a fatal signal, and while the GIL is held.

A process can have only one such handler and one such timer, so we give up ours as soon as the job sets its own.
"""

from __future__ import annotations

import _thread
import contextlib
import os
import signal
import sys
from typing import Any

from ._environment import RUNNER_VARIABLE

_was_imported = "faulthandler" in sys.modules

import faulthandler  # noqa: E402

_enable, _is_enabled = faulthandler.enable, faulthandler.is_enabled
_set_timer, _cancel_timer = faulthandler.dump_traceback_later, faulthandler.cancel_dump_traceback_later

# Never held during a write, so the job cannot come to wait for the log directory.
_lock = _thread.RLock()
# faulthandler cannot be asked whether a timer is set, so if the job imported it before us, we assume that one is.
# PYTHONFAULTHANDLER imports it too, but under `trainwatch run` none of the job's code has run yet.
_may_set_timer = not _was_imported or {"PYTHONFAULTHANDLER", RUNNER_VARIABLE} <= os.environ.keys()
_has_timer = False
_has_handler = False


def _share_with_job() -> None:
    def dump_traceback_later(*args: Any, **named: Any) -> None:
        global _may_set_timer
        with _lock:
            cancel_timer()
            _may_set_timer = False
        _set_timer(*args, **named)

    def enable(*args: Any, **named: Any) -> None:
        with _lock:
            _remove_handler()
            _enable(*args, **named)

    faulthandler.dump_traceback_later = dump_traceback_later
    faulthandler.enable = enable
    faulthandler.is_enabled = lambda: _is_enabled() and not _has_handler
    os.register_at_fork(before=_before_fork, after_in_parent=lambda: _lock.release(), after_in_child=_in_child)


def cancel_timer() -> None:
    global _has_timer
    with _lock:
        if _has_timer:
            _cancel_timer()
            _has_timer = False


def _remove_handler() -> None:
    global _has_handler
    if _has_handler:
        faulthandler.disable()
        _has_handler = False


def _before_fork() -> None:
    """A child that inherits a timer waits at its exit for the timer's thread, which it does not have."""
    _lock.acquire()
    cancel_timer()


def _in_child() -> None:
    global _lock
    _lock = _thread.RLock()
    _remove_handler()


def _is_segfault_handled() -> bool:
    """Whether SIGSEGV has a handler already: the job's faulthandler, or a Java VM, which uses the signal routinely."""
    with contextlib.suppress(OSError), open("/proc/self/status", "rb") as status:
        caught = next(int(line.split()[1], 16) for line in status if line.startswith(b"SigCgt:"))
        return bool(caught >> (signal.SIGSEGV - 1) & 1)
    return False


class StackFile:
    """Empty unless faulthandler has written. It is opened in advance, since faulthandler needs a descriptor."""

    def __init__(self, path: str) -> None:
        global _has_handler
        os.makedirs(os.path.dirname(path), exist_ok=True)
        self._path = path
        self._descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o666)
        is_taken = _is_segfault_handled()
        with _lock:
            if not is_taken and not _is_enabled():
                _enable(self._descriptor, all_threads=False)
                _has_handler = True

    def dump_unless_called_within(self, seconds: float) -> None:
        global _has_timer
        with _lock:
            if _may_set_timer:
                _set_timer(seconds, file=self._descriptor)
                _has_timer = True

    def withdraw_dump(self) -> None:
        cancel_timer()
        if os.fstat(self._descriptor).st_size > 0:
            os.ftruncate(self._descriptor, 0)
            os.write(self._descriptor, b"Resumed\n")

    def remove(self) -> None:
        with _lock:
            cancel_timer()
            _remove_handler()
        os.close(self._descriptor)
        os.unlink(self._path)


_share_with_job()
