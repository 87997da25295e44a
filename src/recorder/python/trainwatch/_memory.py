"""This process's memory on the host and on its GPUs."""

from __future__ import annotations

import os
import sys

from . import _gaps
from ._errors import describe
from ._recorder import Recorder


def resident_bytes() -> int | None:
    try:
        with open("/proc/self/statm", "rb", buffering=0) as statm:
            return int(statm.read().split()[1]) * os.sysconf("SC_PAGE_SIZE")
    except OSError:
        return None


def gpu_reserved_bytes(recorder: Recorder) -> int | None:
    """What PyTorch's allocator holds. It only reads counters, and never starts CUDA."""
    cuda = getattr(sys.modules.get("torch"), "cuda", None)
    if cuda is None or _gaps.GPU_MEMORY in recorder.gaps:
        return None
    if not hasattr(cuda, "memory_reserved") or not cuda.is_initialized():
        return None
    try:
        return sum(int(cuda.memory_reserved(device)) for device in range(cuda.device_count()))
    except Exception as error:
        # A pluggable allocator, such as RMM, keeps no statistics.
        recorder.leave_out(_gaps.GPU_MEMORY, describe(error))
        return None
