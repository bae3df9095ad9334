"""Writing and reading a run's events. An event is never edited."""

from typing import TypeVar

from ..shapes import encode
from ..transaction import Effect, Lookup, Transaction
from .events import BaseEvent, Event, decode_event
from .evolve import evolve
from .state import Run

EventT = TypeVar("EventT", bound=BaseEvent)


class EventWritten(Effect):
    run_id: str
    event_id: int
    data: bytes


class StoredEvents(Lookup[list[Event]], frozen=True):
    """One bounded page of the events in `[from_event_id, to_event_id)`, only to be looked at."""

    is_permanent = True

    run_id: str
    from_event_id: int
    to_event_id: int


def record(tx: Transaction, run: Run, event: EventT) -> EventT:
    event.__dict__.update(event_id=run.next_event_id, event_time=tx.now)
    copy(tx, run, event)
    return event


def copy(tx: Transaction, run: Run, event: BaseEvent) -> None:
    """Add an event that has its id and time already."""
    data = encode(event)
    tx.emit(EventWritten(tx.space, run.run_id, event.event_id, data))
    run.next_event_id += 1
    run.history_bytes += len(data)
    run.count_transition(tx)
    evolve(tx, run, event)


def read(
    tx: Transaction, run: Run, from_event_id: int, to_event_id: int | None = None
) -> list[Event]:
    end = min(to_event_id or run.next_event_id, run.next_event_id)
    unwritten = [
        effect
        for effect in tx.emitted(EventWritten)
        if effect.run_id == run.run_id and from_event_id <= effect.event_id < end
    ]
    stored_end = unwritten[0].event_id if unwritten else end
    stored: list[Event] = []
    while (position := from_event_id + len(stored)) < stored_end:
        page = tx.ask(StoredEvents(tx.space, run.run_id, position, stored_end))
        assert page, "a history has no gaps"
        stored += page
    return stored + [decode_event(effect.data) for effect in unwritten]
