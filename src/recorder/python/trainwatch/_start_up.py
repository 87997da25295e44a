"""Keeps us out of the log directory while the job starts. It may be the job's output folder, which the job may be about
to make, clear, or check for being empty."""

from __future__ import annotations

import itertools
import os
import time

from ._environment import number_in

# Set by `trainwatch run`: the longest wait.
START_UP_VARIABLE = "TRAINWATCH_START_UP_SEC"
LOOK_EVERY_SEC = 1.0
MOST_ENTRIES = 1000

_began_at = time.time()
_until = time.monotonic() + (number_in(START_UP_VARIABLE) or 0)
_look_at = 0.0


def end() -> None:
    global _until
    _until = 0.0


def is_over(logdir: str) -> bool:
    """Only for our own threads, since it may read the folder."""
    global _look_at
    now = time.monotonic()
    if _look_at <= now < _until:
        _look_at = now + LOOK_EVERY_SEC
        if _has_new_file(logdir):
            end()
    return now >= _until


def _has_new_file(logdir: str) -> bool:
    try:
        with os.scandir(logdir) as entries:
            files = (entry for entry in itertools.islice(entries, MOST_ENTRIES) if entry.is_file())
            return any(file.stat().st_mtime >= _began_at for file in files)
    except OSError:
        return False
