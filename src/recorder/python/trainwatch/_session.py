"""This process's recorder: when it starts, what a fork does to it, and how it ends."""

from __future__ import annotations

import atexit
import os
import sys
from _thread import get_ident
from types import TracebackType
from typing import NoReturn

from ._environment import LOGDIR_VARIABLE, RUNNER_VARIABLE
from ._errors import describe
from ._frames import frames_of, hide_our_frames
from ._launcher import record_killed_rank
from ._recorder import Recorder

# Hooks read this directly, since they run several times a step.
current: Recorder | None = None
_outcome: dict[str, object] = {}


def start(logdir: str) -> None:
    global current
    if current is not None:
        return
    current = Recorder(os.path.abspath(logdir))
    atexit.register(_finish)
    os.register_at_fork(after_in_child=_after_fork)
    _watch_exit()


def activated() -> Recorder | None:
    """The recorder, with its file started. None in a loader's worker, or if no folder has been named."""
    if current is None and os.environ.get(LOGDIR_VARIABLE):
        start(os.environ[LOGDIR_VARIABLE])
    if current is None or current.is_active:
        return current
    if _is_loader_worker():
        return None
    current.activate()
    _finish_with_multiprocessing()
    return current


def activate_if_main_process() -> None:
    """Neither a child process nor a launcher gets a file this way."""
    if not is_child() and not _is_launcher():
        activated()


def is_child() -> bool:
    multiprocessing = sys.modules.get("multiprocessing.process")
    # A spawned child imports the job's script before it knows its parent.
    is_spawned = multiprocessing is not None and (
        multiprocessing.parent_process() is not None or hasattr(multiprocessing.current_process(), "_inheriting")
    )
    return is_spawned or (current is not None and current.is_fork)


def _is_loader_worker() -> bool:
    worker = sys.modules.get("torch.utils.data._utils.worker")
    return getattr(worker, "_worker_info", None) is not None


def _finish_with_multiprocessing() -> None:
    """Its forked children leave through os._exit, which skips atexit."""
    util = sys.modules.get("multiprocessing.util")
    if util is not None and sys.modules["multiprocessing"].parent_process() is not None:
        util.Finalize(None, _finish, exitpriority=-100)


def _after_fork() -> None:
    """The child has no writing thread, and its parent's spans are not its own. It gets a file only if it trains."""
    global current
    if current is not None:
        current.abandon()
        current = Recorder(current.logdir, is_fork=True)
        _outcome.clear()


def _watch_exit() -> None:
    report_exception, leave = sys.excepthook, sys.exit

    def excepthook(kind: type[BaseException], error: BaseException, traceback: TracebackType | None) -> None:
        if not hasattr(sys, "ps1"):
            _note_failure(error)
        hide_our_frames(error)
        report_exception(kind, error, traceback)

    def exit(status: str | int | None = None, /) -> NoReturn:
        import threading

        # In any other thread, it ends only that thread.
        if get_ident() == threading.main_thread().ident:
            _outcome["exit_code"] = status if isinstance(status, int) else int(status is not None)
        leave(status)

    sys.excepthook = excepthook
    if RUNNER_VARIABLE not in os.environ:
        sys.exit = exit


def _note_failure(error: BaseException) -> None:
    _outcome["error"] = describe(error)
    _outcome["frames"] = frames_of(error)
    if current is not None and _is_launcher():
        record_killed_rank(current.logdir, error)
    # Record the error even if training never began, but only in the job itself, not in a tool that it starts.
    if os.environ.get(RUNNER_VARIABLE, str(os.getppid())) == str(os.getppid()) and not _is_launcher():
        activated()


def _finish() -> None:
    if current is None:
        return
    has_failed = "error" in _outcome
    # Only the process that started this one knows its exit code for sure.
    knows_outcome = has_failed or not (is_child() or RUNNER_VARIABLE in os.environ)
    current.finish({"exit_code": 0, **_outcome} if knows_outcome else None)


def _is_launcher() -> bool:
    # Under `python -m`, the module is `__main__`.
    main = getattr(getattr(sys.modules.get("__main__"), "__spec__", None), "name", None)
    return any(name in sys.modules or name == main for name in ("torch.distributed.run", "accelerate.commands.launch"))
