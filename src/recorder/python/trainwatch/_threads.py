"""Threads that the job cannot notice: not listed by `threading`, never joined, and never handed a signal."""

from __future__ import annotations

import _thread
import signal
from collections.abc import Callable

from ._warning import warn


def start_hidden_thread(work: Callable[[], None]) -> bool:
    def run() -> None:
        try:
            signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
            work()
        except Exception as error:
            warn(f"recording has stopped after a bug of ours: {error!r}")

    try:
        _thread.start_new_thread(run, ())
    except RuntimeError as error:
        warn(f"cannot start a thread to record with: {error}")
        return False
    return True


class Notifier:
    """Wakes one waiter. A bare lock, which is safe to use from a signal handler and costs next to nothing."""

    def __init__(self) -> None:
        self._lock = _thread.allocate_lock()
        self._lock.acquire()

    def notify(self) -> None:
        try:
            self._lock.release()
        except RuntimeError:
            return  # A notification is pending already.

    def wait(self, timeout_sec: float) -> bool:
        return self._lock.acquire(timeout=timeout_sec)
