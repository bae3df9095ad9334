"""Writing and reading a run's events.

An event is never edited once a worker may have seen it.
"""

from collections.abc import Iterator, Mapping
from operator import attrgetter
from typing import TypeVar

from ..shapes import encode
from ..transaction import Effect, Lookup, Transaction, Workspace
from .events import BaseEvent, Event, WorkflowExecutionStarted, decode_event
from .evolve import evolve
from .state import Run

EventT = TypeVar("EventT", bound=BaseEvent)
_RUN_OF, _DATA_OF = attrgetter("namespace", "run_id"), attrgetter("data")


class EventWritten(Effect):
    run_id: str
    event_id: int
    data: bytes
    is_final: bool = True
    """False for the first event of a delayed start, whose input a later start may replace."""

    @property
    def subject(self) -> str:
        return self.run_id


class FirstEventReplaced(Effect):
    run_id: str
    data: bytes


class StoredEvents(Lookup[list[tuple[Event, bytes]]], frozen=True):
    """The events in `[from_event_id, to_event_id)` with their JSON, only to be looked at."""

    is_permanent = True

    run_id: str
    from_event_id: int
    to_event_id: int

    @property
    def weight(self) -> int:
        return max(self.to_event_id - self.from_event_id, 1)


def written_by_run(workspace: Workspace) -> Iterator[tuple[EventWritten, list[bytes]]]:
    """For each run that a batch has added to: the first new event, and the JSON of all of them."""
    for namespace, run_id in dict.fromkeys(map(_RUN_OF, workspace.emitted(EventWritten))):
        written = workspace.effects[EventWritten, namespace, run_id]
        yield written[0], [*map(_DATA_OF, written)]


def record(tx: Transaction, run: Run, event: EventT) -> EventT:
    event.event_id, event.event_time = run.next_event_id, tx.now
    copy(tx, run, event, encode(event))
    return event


def copy(tx: Transaction, run: Run, event: BaseEvent, data: bytes) -> None:
    """Add an event that has its id and time already."""
    is_final = event.event_id > 1 or run.first_task_time is None
    tx.emit(EventWritten(tx.space, run.run_id, event.event_id, data, is_final))
    run.next_event_id += 1
    run.history_bytes += len(data)
    run.count_transition(tx)
    evolve(tx, run, event)


def first_event(tx: Transaction, run: Run) -> tuple[WorkflowExecutionStarted, bytes]:
    ((first, data),) = read_with_json(tx, run, 1, 2)
    assert isinstance(first, WorkflowExecutionStarted)
    return first, data


def replace_first_event(tx: Transaction, run: Run, changes: Mapping[str, object]) -> None:
    first, old_data = first_event(tx, run)
    data = encode(first.model_copy(update=changes))
    tx.emit(FirstEventReplaced(tx.space, run.run_id, data))
    run.history_bytes += len(data) - len(old_data)
    run.count_transition(tx)


def read(
    tx: Transaction, run: Run, from_event_id: int, to_event_id: int | None = None
) -> list[Event]:
    return [event for event, _ in read_with_json(tx, run, from_event_id, to_event_id)]


def read_with_json(
    tx: Transaction, run: Run, from_event_id: int, to_event_id: int | None = None
) -> list[tuple[Event, bytes]]:
    end = min(to_event_id or run.next_event_id, run.next_event_id)
    written = tx.emitted(EventWritten, run.run_id)
    first_id = written[0].event_id if written else end
    unwritten = written[max(from_event_id - first_id, 0) : max(end - first_id, 0)]
    stored_end = min(first_id, end)
    found = [(decode_event(effect.data), effect.data) for effect in unwritten]
    if from_event_id < stored_end:
        found = tx.ask(StoredEvents(tx.space, run.run_id, from_event_id, stored_end)) + found
    if from_event_id == 1:
        for replaced in tx.emitted(FirstEventReplaced):
            if replaced.run_id == run.run_id:
                found[0] = decode_event(replaced.data), replaced.data
    return found
