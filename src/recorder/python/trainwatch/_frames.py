"""Stacks as the trace holds them: a file, a line and a function for each frame, and never a variable's value."""

from __future__ import annotations

import os
import re
import traceback
from collections.abc import Iterable
from types import FrameType
from typing import NamedTuple

OUR_FOLDER = os.path.dirname(__file__) + os.sep
MOST_FRAMES = 64
LONGEST_NAME = 300

# Python itself, installed packages, their commands, and generated code.
INSTALLED = re.compile(r"/(site|dist)-packages/|/lib(64)?/python\d|/bin/[^/.]+$|torchinductor|^<")

Frames = list[dict[str, object]]


class Line(NamedTuple):
    file: str
    line: int
    function: str


def described(line: Line) -> dict[str, object]:
    return {"file": line.file[-LONGEST_NAME:], "line": line.line, "function": line.function[:LONGEST_NAME]}


def users_line(innermost: FrameType | None) -> tuple[Line, Line] | None:
    """The innermost line of the user's own code, if there is one, and the innermost of all. None inside our code."""
    if innermost is None or innermost.f_code.co_filename.startswith(OUR_FOLDER):
        return None
    frame: FrameType | None = innermost
    while frame is not None:
        file = frame.f_code.co_filename
        if not file.startswith(OUR_FOLDER) and not INSTALLED.search(file):
            break
        frame = frame.f_back
    return _line_of(frame or innermost), _line_of(innermost)


def _line_of(frame: FrameType) -> Line:
    return Line(frame.f_code.co_filename, frame.f_lineno or 0, frame.f_code.co_name)


def frames_from(innermost: FrameType | None) -> Frames:
    return [] if innermost is None else _bounded(traceback.walk_stack(innermost))


def frames_of(error: BaseException) -> Frames:
    return _bounded(reversed(list(traceback.walk_tb(error.__traceback__))))


def _bounded(innermost_first: Iterable[tuple[FrameType, int]]) -> Frames:
    places = [(frame.f_code, line) for frame, line in innermost_first]
    places = [(code, line) for code, line in places if not code.co_filename.startswith(OUR_FOLDER)]
    # The middle of a deep stack is dropped, since the job's own code is often outermost.
    del places[MOST_FRAMES // 2 : -MOST_FRAMES // 2]
    return [described(Line(code.co_filename, line or 0, code.co_name)) for code, line in places]


def hide_our_frames(error: BaseException) -> None:
    """Takes the hooks out of a traceback, so that it reads as it would without them."""
    seen: set[int] = set()
    link: BaseException | None = error
    while link is not None and id(link) not in seen:
        seen.add(id(link))
        entry = link.__traceback__
        while entry is not None:
            following = entry.tb_next
            while following is not None and following.tb_frame.f_code.co_filename.startswith(OUR_FOLDER):
                following = following.tb_next
            entry.tb_next = following
            entry = following
        link = link.__cause__ or link.__context__
