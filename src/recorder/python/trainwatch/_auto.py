"""What `trainwatch run` switches on in each Python process of a job."""

from __future__ import annotations

import os

from . import _session


def install() -> None:
    logdir = os.environ.get(_session.LOGDIR_VARIABLE)
    if not logdir:
        return
    _session.start(logdir)
    if _session.current is not None:
        _session.current.begin("application")
