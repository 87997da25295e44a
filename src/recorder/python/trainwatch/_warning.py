"""Whatever goes wrong in the recorder, the job hears of it once."""

from __future__ import annotations

import contextlib
import os

_given: list[str] = []


def warn(message: str) -> None:
    if _given:
        return
    _given.append(message)
    # Past sys.stderr, which the job may have replaced or closed. With no stderr at all, there is nobody to tell.
    with contextlib.suppress(OSError):
        os.write(2, f"trainwatch: {message}. The job goes on.\n".encode(errors="replace"))
