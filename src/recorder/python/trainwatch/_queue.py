"""The bounded queue between the job's threads and the writing thread."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from ._events import Event

FIELDS = 5
MOST_QUEUED = 200_000
# A process that never trains, such as a launcher, must not collect events for ever.
MOST_QUEUED_INACTIVE = 2_000


class Queue:
    """One flat list of the events' fields. Keeping a tuple for each would set off garbage collections in the job."""

    __slots__ = ("_on_drop", "dropped", "fields", "most_fields", "progress")

    def __init__(self, most_events: int, on_drop: Callable[[], None]) -> None:
        # Each change is one call of the list's, so threads and signal handlers cannot split an event.
        self.fields: list[Any] = []
        self.most_fields = FIELDS * most_events
        self.dropped = 0
        # Grows as long as the job makes spans or logs.
        self.progress = 0
        self._on_drop = on_drop

    def __len__(self) -> int:
        return len(self.fields) // FIELDS

    def limit_to(self, most_events: int) -> None:
        self.most_fields = FIELDS * most_events

    def put(self, event: Event) -> None:
        if len(self.fields) < self.most_fields:
            self.fields.extend(event)
        else:
            self.drop(1)

    def offer(self, event: Event) -> None:
        """For an event whose loss makes no count too low, and so is not reported."""
        if len(self.fields) < self.most_fields:
            self.fields.extend(event)

    def force(self, event: Event) -> None:
        """For the few events that must not be lost."""
        self.fields.extend(event)

    def force_first(self, event: Event) -> None:
        self.fields[:0] = event

    def drop(self, count: int) -> None:
        self.dropped += count
        self._on_drop()

    def take(self, count: int) -> Iterator[Event]:
        """Removes the oldest events. Only one thread may call it."""
        fields = iter(self.fields[: FIELDS * count])
        del self.fields[: FIELDS * count]
        return zip(fields, fields, fields, fields, fields)
