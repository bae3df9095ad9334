"""A run's reading, as clients, operators and the wake-up job reach it from outside."""

from ..stream import addressing, floors
from ..stream.addressing import Address
from ..stream.calls import (
    AdvanceConsumerResponse,
    RegisterConsumerRequest,
    RegisterConsumerResponse,
    SubscribeRequest,
)
from ..stream.log import Topics
from ..stream.state import ConsumerKey
from ..transaction import Transaction
from . import executions, idle_readings, readers, stream_reads
from .evolve import hold
from .executions import as_run
from .state import ExecutionKey, Run


def subscribe(
    tx: Transaction, key: ExecutionKey, run_id: str | None, request: SubscribeRequest
) -> int:
    run = as_run(executions.get_open(tx, key, run_id))
    stream = addressing.get(tx, stream_reads.address_of(tx, run, request))
    return readers.subscribe(tx, run, stream, request, None)


def register(
    tx: Transaction, stream_id: str, request: RegisterConsumerRequest
) -> RegisterConsumerResponse:
    key = executions.workflow_key(tx.space, request.consumer_workflow_id)
    run = as_run(executions.get_open(tx, key, request.consumer_run_id))
    stream = addressing.find(tx, Address(stream_id))
    if stream is None:
        return RegisterConsumerResponse(start_offset=0, known_head=0, stream_absent=True)
    readers.check_can_read(tx, run, stream)
    reading = hold(run, stream.reference(), addressing.start_offset(tx, stream, request, Topics()))
    readers.take_floor(tx, run, stream)
    return RegisterConsumerResponse(
        start_offset=reading.floor, known_head=stream.head_offset, stream_absent=False
    )


def advance(
    tx: Transaction, key: ExecutionKey, run_id: str | None, stream_id: str
) -> AdvanceConsumerResponse:
    """It concerns only a cursor on that standalone stream. A run that has none is no consumer."""
    run = as_run(executions.get(tx, key, run_id))
    current = as_run(executions.last_of_chain(tx, key, run.first_run_id) or run)
    cursors = readers.cursors_at_start(tx, current) if current.is_open else []
    cursor = next((it for it in reversed(cursors) if it.stream_id == stream_id), None)
    if cursor is None:
        return AdvanceConsumerResponse(consumer_closed=True)
    # A run that is behind gets its task when this operation ends.
    readers.end_lost_cursors(tx, current, cursor.incarnation)
    if run.is_open:
        return AdvanceConsumerResponse(consumer_closed=False)
    return AdvanceConsumerResponse(
        consumer_closed=True,
        successor_run_id=current.run_id,
        successor_start_offset=cursor.from_offset,
    )


def wake(tx: Transaction, consumer: ConsumerKey, workflow_id: str) -> None:
    """Have a run look at one stream again. A floor whose run is not open is dropped.

    Most wake-ups change nothing, so the run is only looked at until one does.
    """
    key, incarnation = executions.workflow_key(tx.space, workflow_id), consumer.incarnation
    run = tx.look(key)
    if not (isinstance(run, Run) and run.is_open and run.run_id == consumer.run_id):
        floors.drop(tx, consumer)
    elif reading := run.readings.get(incarnation):
        if stream_reads.has_news(tx, run, reading):
            stream_reads.catch_up(tx, as_run(executions.get(tx, key)), incarnation)
    elif not run.has_idle_floor_in_the_way:
        idle = idle_readings.look(tx, run, incarnation)
        if idle and idle_readings.is_in_the_way(tx, idle):
            as_run(executions.get(tx, key)).has_idle_floor_in_the_way = True
