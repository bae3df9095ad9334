"""Creating, closing, truncating, ageing and deleting a stream."""

from datetime import timedelta
from typing import NoReturn
from uuid import UUID

from ..channel import callbacks
from ..durations import format_duration
from ..errors import AlreadyExists
from ..jobs import PurgeRecords, enqueue
from ..tokens import Token
from ..transaction import Transaction
from ..workflow import executions
from ..workflow.state import Run
from . import addressing, append, caps, errors, floors, log, marks, ownership, producers
from .addressing import Address
from .calls import CloseRequest, CreateStreamResponse
from .fields import Lifecycle
from .producers import Author
from .state import STANDALONE, Stream, StreamKey

# How soon to look again at old records that a floor holds.
RECHECK_PINNED = timedelta(seconds=2)


def check_lifecycle(tx: Transaction, lifecycle: Lifecycle) -> None:
    if lifecycle.retention and lifecycle.retention > tx.namespace.retention:
        longest = format_duration(tx.namespace.retention)
        raise errors.invalid(f"lifecycle.retention may be at most the namespace's, {longest}.")


def set_lifecycle(tx: Transaction, stream: Stream, lifecycle: Lifecycle) -> None:
    """A retention that is not given becomes the namespace's, and no longer follows that."""
    stream.has_default_retention = lifecycle.retention is None
    retention = lifecycle.retention or tx.namespace.retention
    stream.lifecycle = lifecycle.model_copy(update={"retention": retention})


def has_lifecycle(tx: Transaction, stream: Stream, lifecycle: Lifecycle) -> bool:
    """A repeat that gives no retention still matches after the namespace's has changed."""
    own, given = Lifecycle.fields_from(stream.lifecycle), Lifecycle.fields_from(lifecycle)
    own["retention"] = own["retention"] or tx.namespace.retention
    default = own["retention"] if stream.has_default_retention else tx.namespace.retention
    given["retention"] = given["retention"] or default
    return own == given


def check_same_lifecycle(tx: Transaction, stream: Stream, lifecycle: Lifecycle) -> None:
    if not has_lifecycle(tx, stream, lifecycle):
        raise AlreadyExists(
            f"The stream {stream.name!r} already exists with another lifecycle.",
            reason="stream_already_exists",
            incarnation=stream.incarnation,
        )


def new_standalone(tx: Transaction, stream_id: str, lifecycle: Lifecycle) -> Stream:
    stream = Stream(
        chain=STANDALONE,
        name=stream_id,
        incarnation=UUID(tx.fresh_id()).hex,
        lifecycle=lifecycle,
        create_time=tx.now,
    )
    set_lifecycle(tx, stream, lifecycle)
    return stream


def create(tx: Transaction, stream_id: str, lifecycle: Lifecycle) -> CreateStreamResponse:
    key = StreamKey(tx.space, STANDALONE, stream_id)
    if stream := tx.get(key):
        check_same_lifecycle(tx, stream, lifecycle)
        return CreateStreamResponse(incarnation=stream.incarnation, created=False)
    check_lifecycle(tx, lifecycle)
    stream = new_standalone(tx, stream_id, lifecycle)
    tx.put(key, stream)
    return CreateStreamResponse(incarnation=stream.incarnation, created=True)


def close(tx: Transaction, address: Address, request: CloseRequest, token: Token | None) -> Stream:
    """Who is closing is checked first. Then a second close succeeds and changes nothing."""
    if token is None and request.local_activity is not None:
        raise errors.invalid("local_activity needs a task_token.")
    stream = addressing.get(tx, address)
    producer = None
    if stream.owner is None:
        if token is not None:
            raise errors.not_owner(stream, "clients: close it without a task_token")
    elif stream.owner.workflow_id is not None:
        _refuse_for_chain(tx, stream, token, request)
    else:
        author = _running_attempt(tx, stream, token, request)
        if stream.close is None and author.attempt > 1:
            # Once it is closed, what earlier attempts wrote could no longer be withdrawn.
            append.append(tx, stream, log.NO_CONTENTS, author)
        producer = author.producer
    ownership.close(tx, stream, request.outcome(), producer)
    return stream


def _refuse_for_chain(
    tx: Transaction, stream: Stream, token: Token | None, request: CloseRequest
) -> NoReturn:
    if token is not None:
        run = executions.find(tx, executions.token_key(tx.space, token), token.run_id)
        if isinstance(run, Run) and run.retried:
            raise errors.fenced("a retry has withdrawn its run")
        producers.check_credentials(token, request.local_activity)
    raise errors.not_owner(stream, "a workflow, which closes it by a command or by ending")


def _running_attempt(
    tx: Transaction, stream: Stream, token: Token | None, request: CloseRequest
) -> Author:
    if token is not None and stream.owner and token.run_id == stream.owner.first_run_id:
        author = producers.task_author(tx, token, request.local_activity)
        if author.is_running:
            return author
    raise errors.not_owner(stream, "a standalone activity: only its running attempt may close it")


def truncate(tx: Transaction, address: Address, offset: int) -> int:
    stream = addressing.get(tx, address)
    if offset > stream.base_offset:
        addressing.check_offset(stream, offset)
        offset = min(offset, stream.close.offset) if stream.close else offset
        if (floor := floors.lowest(tx, stream)) and offset > floor.offset:
            raise floors.pinned(stream, floor)
        caps.move_base(tx, stream, marks.at(tx, stream, offset))
    return stream.base_offset


def delete(tx: Transaction, stream: Stream, *, force: bool) -> None:
    if not force and (floor := floors.lowest(tx, stream)):
        raise floors.pinned(stream, floor)
    ownership.let_go(addressing.owner_of(tx, stream), stream)
    log.wake_readers(tx, stream)
    if stream.listened_channel:
        callbacks.stream_deleted(tx, stream)
    tx.put(stream.key(tx.space), None)
    if not stream.expired:
        _purge(tx, stream)


def sweep(tx: Transaction, key: StreamKey) -> None:
    """Do what has fallen due: expire a closed stream, or drop records past `max_age`."""
    stream = tx.get(key)
    if stream is None or stream.due_time is None or stream.due_time > tx.now:
        return
    if stream.expire_time is None or stream.expire_time > tx.now or stream.consumer_count:
        _drop_aged(tx, stream)
    elif stream.chain == STANDALONE:
        delete(tx, stream, force=True)
    else:
        # The row stays until its owner goes, or the name would read as never written.
        stream.expired = True
        stream.base_offset, stream.base_items = stream.head_offset, stream.head_items
        stream.base_bytes, stream.undone_closes = stream.head_bytes, []
        _purge(tx, stream)


def _drop_aged(tx: Transaction, stream: Stream) -> None:
    max_age = stream.lifecycle.max_age
    end = stream.close.offset if stream.close else stream.head_offset
    stream.age_time = None
    if max_age is None:
        return
    young = marks.first_written_after(tx, stream, tx.now - max_age)
    if (floor := floors.lowest(tx, stream)) and floor.offset < min(young.offset, end):
        young, stream.age_time = marks.at(tx, stream, floor.offset), tx.now + RECHECK_PINNED
    elif young.time and young.offset < end:
        stream.age_time = young.time + max_age
    caps.move_base(tx, stream, young)


def _purge(tx: Transaction, stream: Stream) -> None:
    enqueue(tx, stream.incarnation, PurgeRecords(incarnation=stream.incarnation))
