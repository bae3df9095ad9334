"""Answers to the engine's lookups."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any, TypeVar

from ..engine.shapes import MAX_PAGE_BYTES, MAX_PAGE_ITEMS
from ..engine.transaction import Lookup
from ..engine.workflow.events import Event, decode_event
from ..engine.workflow.history import StoredEvents
from ..engine.workflow.state import LastRun, LaterRuns
from .database import Connection
from .statements import statement

Answer = Callable[[Connection, Any], Awaitable[Any]]
AnswerT = TypeVar("AnswerT", bound=Answer)

JointAnswer = Callable[[Connection, list[Any]], Awaitable[Sequence[Any]]]
JointAnswerT = TypeVar("JointAnswerT", bound=JointAnswer)

ANSWERS: dict[type[Lookup[Any]], Answer] = {}
JOINT_ANSWERS: dict[type[Lookup[Any]], JointAnswer] = {}


def answers(kind: type[Lookup[Any]]) -> Callable[[AnswerT], AnswerT]:
    def register(answer: AnswerT) -> AnswerT:
        ANSWERS[kind] = answer
        return answer

    return register


def answers_together(kind: type[Lookup[Any]]) -> Callable[[JointAnswerT], JointAnswerT]:
    """For a function that takes all of a round's lookups of a kind, and answers them in order."""

    def register(answer: JointAnswerT) -> JointAnswerT:
        JOINT_ANSWERS[kind] = answer
        return answer

    return register


async def stored_events(connection: Connection, lookup: StoredEvents) -> list[bytes]:
    low, high = lookup.from_event_id, min(lookup.to_event_id, lookup.from_event_id + MAX_PAGE_ITEMS)
    rows = await connection.fetch(
        statement("read_history"), lookup.namespace, lookup.run_id, low, high, MAX_PAGE_BYTES
    )
    if not rows:
        return []
    lines = [line for _, events in rows for line in events.split(b"\n")]
    return lines[low - rows[0][0] : high - rows[0][0]] if rows[0][0] <= low else []


@answers(StoredEvents)
async def _decoded_events(
    connection: Connection, lookup: StoredEvents
) -> list[tuple[Event, bytes]]:
    """It reads a page at a time, so that other work runs in between."""
    found: list[tuple[Event, bytes]] = []
    while (position := lookup.from_event_id + len(found)) < lookup.to_event_id:
        rest = StoredEvents(lookup.namespace, lookup.run_id, position, lookup.to_event_id)
        lines = await stored_events(connection, rest)
        assert lines, "a history has no gaps"
        found += [(decode_event(line), line) for line in lines]
    return found


@answers(LastRun)
async def _last_run(connection: Connection, lookup: LastRun) -> Any:
    return await connection.fetchval(statement("last_run"), lookup.namespace, lookup.first_run_id)


@answers(LaterRuns)
async def _later_runs(connection: Connection, lookup: LaterRuns) -> list[str]:
    arguments = lookup.namespace, lookup.first_run_id, lookup.from_number, lookup.limit
    return [row[0] for row in await connection.fetch(statement("later_runs"), *arguments)]
