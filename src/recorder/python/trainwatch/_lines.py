"""Turns events into the lines of a trace, and builds the summary that replaces them when the file is full."""

from __future__ import annotations

import os
import time
from collections.abc import Iterable
from typing import Any

from ._events import (
    BEGIN,
    DEVICE,
    DISCARDED,
    END,
    END_ALL,
    FOLDED,
    GAPS,
    GARBAGE,
    GPU_TIME,
    HEADER,
    PHASE,
    SCALARS,
    STACK,
    Event,
)
from ._spans import Span
from ._totals import Path
from ._values import encode, to_json_number

MOST_PATHS = 50_000
MOST_KEPT_SCALARS = 1024
MOST_KEPT_LINES = 1000

# A span, its path, its start, its step and its line.
Open = tuple[Span, Path, int, Any, str]


class Thinned:
    """Every Nth line that holds one set of tags, with N doubling as needed."""

    def __init__(self, tags: tuple[str, ...]) -> None:
        # Filling this in is several times as fast as the JSON encoder.
        self.template = "{" + ",".join(encode(tag).replace("%", "%%") + ":%s" for tag in tags) + "}"
        self.lines: list[tuple[int, str]] = []
        self.seen = 0
        self.stride = 1

    def add(self, order: int, line: str) -> None:
        if self.seen % self.stride == 0:
            self.lines.append((order, line))
            if len(self.lines) > MOST_KEPT_SCALARS:
                self.lines = self.lines[::2]
                self.stride *= 2
        self.seen += 1


class Lines:
    def __init__(self) -> None:
        self._pid = os.getpid()
        self._offset_ns = time.time_ns() - time.perf_counter_ns()
        self._root = Path()
        self._paths = 0
        self._stacks: dict[int, list[Open]] = {}
        self._paths_to_add_up: list[Path] = []
        self._scalars: dict[tuple[str, ...], Thinned] = {}
        self._first_non_finite: dict[tuple[str, ...], tuple[int, str]] = {}
        self._kept_lines: dict[object, str] = {}
        self._order = 0

    def of(self, events: Iterable[Event]) -> str:
        lines: list[str] = []
        self._add(events, lines, self._offset_ns)
        for path in self._paths_to_add_up:
            path.add_up()
        self._paths_to_add_up.clear()
        return "".join(lines)

    def summary(self) -> str:
        """The start of a file that leaves out every line so far, and loses no count, total or open span."""
        kept = {line for thinned in self._scalars.values() for line in thinned.lines}
        scalars = sorted(kept.union(self._first_non_finite.values()))
        opened = [line for stack in self._stacks.values() for *_, line in stack]
        return "".join(["[\n", *self._kept_lines.values(), *self._folded(), *(line for _, line in scalars), *opened])

    def _add(self, events: Iterable[Event], lines: list[str], offset_ns: int) -> None:
        """One loop with no calls for a span's events, since the job waits for the GIL while this runs."""
        last_tid, tail, end = None, "", ""
        stack: list[Open] = []
        for kind, at_ns, tid, subject, detail in events:
            at_us = (at_ns + offset_ns) // 1000
            if kind > END:
                self._add_other(kind, at_us, tid, subject, detail, lines)
                continue
            if tid != last_tid:
                last_tid, tail = tid, f',"pid":{self._pid},"tid":{tid}'
                stack, end = self._stacks.setdefault(tid, []), tail + "},\n"
            if kind == BEGIN:
                parent = stack[-1][1] if stack else self._root
                path = subject.path = parent.children.get(subject.name) or self._new_path(parent, subject.name)
                if detail is None:
                    line = f"{path.line_start}{at_us}{end}"
                else:
                    line = f'{path.line_start}{at_us}{tail},"args":{{"step":{detail}}}}},\n'
                stack.append((subject, path, at_us, detail, line))
                lines.append(line)
                continue
            if not stack or stack[-1][0] is not subject:
                self._end_outer(at_us, tid, subject, detail, lines)
                continue
            _, path, start_us, _, _ = stack.pop()
            if at_us < start_us:
                at_us = start_us
            if detail is not DISCARDED:
                if not path.durations_us:
                    self._paths_to_add_up.append(path)
                if start_us < path.first_us:
                    path.first_us = start_us
                path.durations_us.append(at_us - start_us)
            if detail is None:
                lines.append(f'{{"ph":"E","ts":{at_us}{end}')
            else:
                path.errors += detail is not DISCARDED
                args = encode({"discard": True} if detail is DISCARDED else {"error": detail})
                lines.append(f'{{"ph":"E","ts":{at_us}{tail},"args":{args}}},\n')

    def _end_outer(self, at_us: int, tid: int, span: Span, outcome: object, lines: list[str]) -> None:
        """Ends a span that is not the innermost. Those open inside it are discarded, and reopened in its parent."""
        stack = self._stacks[tid]
        depth = next((depth for depth, each in enumerate(stack) if each[0] is span), None)
        if depth is None:
            return
        inner = stack[depth + 1 :]
        events: list[Event] = [(END, 1000 * at_us, tid, each[0], DISCARDED) for each in reversed(inner)]
        events.append((END, 1000 * at_us, tid, span, outcome))
        events += [(BEGIN, 1000 * start_us, tid, child, step) for child, _, start_us, step, _ in inner]
        self._add(events, lines, 0)

    def _add_other(self, kind: int, at_us: int, letter: Any, subject: Any, detail: Any, lines: list[str]) -> None:
        if kind == SCALARS:
            lines.append(self._scalars_line(at_us, subject, detail))
        elif kind == GPU_TIME:
            lines.append(self._other_line(at_us, "i", DEVICE, {"path": subject.path.names, "dur": detail}))
        elif kind == END_ALL:
            for tid, stack in self._stacks.items():
                self._add([(END, 1000 * at_us, tid, each[0], detail) for each in stack[subject:][::-1]], lines, 0)
        else:
            lines.append(self._other_line(at_us, letter, subject, detail))

    def _new_path(self, parent: Path, name: str) -> Path:
        path = Path((*parent.names, name))
        if self._paths < MOST_PATHS:
            self._paths += 1
            parent.children[name] = path
        return path

    def _scalars_line(self, at_us: int, step: int, numbers: dict[str, float]) -> str:
        tags = tuple(numbers)
        thinned = self._scalars.get(tags)
        if thinned is None:
            thinned = Thinned(tags)
            if len(self._scalars) < MOST_KEPT_LINES:
                self._scalars[tags] = thinned
        texts = tuple(map(str, numbers.values()))
        # Of all numbers, only nan and inf have an "n".
        is_finite = "n" not in "".join(texts)
        if not is_finite:
            texts = tuple(encode(to_json_number(number)) for number in numbers.values())
        args = thinned.template % texts
        line = f'{{"ph":"C","name":"scalars","ts":{at_us},"pid":{self._pid},"tid":1,"step":{step},"args":{args}}},\n'
        self._order += 1
        thinned.add(self._order, line)
        if not is_finite and tags in self._scalars:
            self._first_non_finite.setdefault(tags, (self._order, line))
        return line

    def _other_line(self, at_us: int, kind: str, name: str, args: dict[str, Any]) -> str:
        timing = {} if kind == "M" else {"ts": at_us, "tid": 1}
        line = encode({"ph": kind, "name": name, "pid": self._pid, **timing, "args": args}) + ",\n"
        if name not in (DEVICE, GARBAGE):
            # The summary keeps only the newest of the header, gaps and stack, each phase and each set of settings.
            is_single = name in (HEADER, GAPS, STACK)
            key = name if is_single else (name, args["tag"], args["index"]) if name == PHASE else (name, *args)
            if key in self._kept_lines or len(self._kept_lines) < MOST_KEPT_LINES:
                self._kept_lines[key] = line
        return line

    def _folded(self) -> list[str]:
        event = {"ph": "M", "name": FOLDED, "pid": self._pid}
        return [encode({**event, "args": args}) + ",\n" for args in self._root.totals()]
