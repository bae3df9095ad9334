"""From the name of a stream to the stream, and from a start to an offset."""

import re
from typing import NamedTuple

from ..errors import Gone, Invalid
from ..transaction import Transaction
from ..workflow import executions
from ..workflow.state import Execution, ExecutionKey
from . import errors, searching
from .calls import StreamOwner
from .fields import Lifecycle, Owner, Start, StreamRef
from .log import Topics
from .state import (
    STANDALONE,
    Close,
    Stream,
    StreamKey,
    chain_of,
    key_of,
    owned_incarnation,
)

_INCARNATION = re.compile(r"[0-9a-f]{32}")


class Address(NamedTuple):
    """A stream as a caller names it. With no owner, `name` is a standalone stream's id."""

    name: str
    owner: ExecutionKey | None = None
    run_id: str | None = None
    incarnation: str | None = None
    """Asks for this stream, even if the name has come to mean another."""

    def first_lock(self, namespace: str) -> ExecutionKey | StreamKey:
        return self.owner or StreamKey(namespace, STANDALONE, self.name)


def owner_key(namespace: str, owner: Owner) -> ExecutionKey:
    if owner.workflow_id is not None:
        return ExecutionKey(namespace, "workflow", owner.workflow_id)
    assert owner.activity_id is not None
    return ExecutionKey(namespace, "activity", owner.activity_id)


def as_owner(execution: Execution) -> StreamOwner:
    name = {f"{execution.kind}_id": execution.execution_id}
    return StreamOwner(**name, first_run_id=execution.first_run_id)


def owner_of(tx: Transaction, stream: Stream) -> Execution | None:
    """The open run of the chain that owns a stream, if there is one."""
    owner = look_at_owner(tx, stream)
    return owner and to_change(tx, owner)


def to_change(tx: Transaction, owner: Execution) -> Execution:
    """An owner that was only looked at may be changed after this."""
    tx.put(ExecutionKey(tx.space, owner.kind, owner.execution_id), owner)
    return owner


def look_at_owner(tx: Transaction, stream: Stream) -> Execution | None:
    """Most appends leave their stream's owner as it is, and this spares them encoding it again."""
    if stream.owner is None:
        return None
    current = tx.look(owner_key(tx.space, stream.owner))
    is_owner = current is not None and current.first_run_id == stream.owner.first_run_id
    return current if current and is_owner and current.is_open else None


def find(tx: Transaction, address: Address) -> Stream | None:
    """A name that its owner never wrote gives a stream that is not stored: see `is_stored`."""
    pinned = address.incarnation
    if pinned is not None and not _INCARNATION.fullmatch(pinned):
        raise errors.gone(address.name)
    if address.owner is None:
        stream = tx.get(StreamKey(tx.space, STANDALONE, address.name))
    else:
        stream = _find_owned(tx, address, address.owner)
    if pinned is not None and (stream is None or stream.incarnation != pinned):
        raise errors.gone(address.name)
    return stream


def get(tx: Transaction, address: Address) -> Stream:
    stream = find(tx, address)
    if stream is None:
        raise errors.not_found(address.name)
    if stream.expired:
        raise errors.gone(address.name)
    return stream


def is_stored(tx: Transaction, stream: Stream) -> bool:
    return tx.get(stream.key(tx.space)) is not None


def still_there(tx: Transaction, reference: StreamRef, *, lock: bool) -> Stream | None:
    """The very stream that a history or a writer names, unless it is gone."""
    key = key_of(tx.space, reference)
    stream = tx.get(key) if lock else tx.peek(key)
    is_same = stream is not None and stream.incarnation == reference.incarnation
    return stream if stream and is_same and not stream.expired else None


def _find_owned(tx: Transaction, address: Address, key: ExecutionKey) -> Stream | None:
    if address.incarnation is not None:
        tx.look(key)
        chain = chain_of(address.incarnation, address.name)
    elif execution := executions.find(tx, key, address.run_id):
        chain = execution.first_run_id
    else:
        return None
    if stream := tx.get(StreamKey(tx.space, chain, address.name)):
        return stream if stream.owner and owner_key(tx.space, stream.owner) == key else None
    last = executions.last_of_chain(tx, key, chain)
    return _never_written(tx, last, address.name) if last else None


def _never_written(tx: Transaction, last: Execution, name: str) -> Stream | None:
    stream = Stream(
        chain=last.first_run_id,
        name=name,
        incarnation=owned_incarnation(last.first_run_id, name),
        owner=as_owner(last),
        lifecycle=Lifecycle(),
        create_time=last.close_time or tx.now,
    )
    if last.close_time is None:
        return stream
    if not last.ended_chain or last.status in ("running", "continued_as_new"):
        return None
    stream.close = Close(offset=0, time=last.close_time, status=last.status, run_id=last.run_id)
    stream.head_offset = stream.change_count = 1
    stream.expire_time = last.close_time + tx.namespace.retention
    return stream


def check_offset(stream: Stream, offset: int) -> None:
    if offset < stream.base_offset:
        raise Gone(
            f"Offset {offset} is gone: the stream now starts at {stream.base_offset}.",
            reason="stream_expired",
            base_offset=stream.base_offset,
        )
    if offset > stream.head_offset:
        raise Invalid(
            f"Offset {offset} is past the stream's head, {stream.head_offset}.",
            reason="stream_offset",
            head_offset=stream.head_offset,
        )


def start_offset(tx: Transaction, stream: Stream, start: Start, topics: Topics) -> int:
    """A start at the head of a closed stream moves back to its close, so that no reader hangs."""
    if start.from_offset is not None:
        check_offset(stream, offset := start.from_offset)
    elif start.last_n is not None:
        offset = searching.newest_start(tx, stream, topics, start.last_n)
    else:
        offset = stream.head_offset if start.start == "tail" else stream.base_offset
    return min(offset, stream.close.offset) if stream.close else offset
