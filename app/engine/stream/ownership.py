"""A chain's register of its open streams, and closing them.

The close is a stream's last record. When an owner ends, its open streams close in the same
transaction, and their close records point to the one stored outcome.
"""

from ..outcome import Outcome
from ..transaction import Transaction
from ..workflow.state import Execution, Run
from . import addressing, budget, errors, log
from .epochs import Producer
from .records import CloseRecord
from .state import STANDALONE, Close, Stream, StreamKey


def _register(owner: Execution, stream: Stream) -> list[str]:
    return owner.chain.open_adopted_ids if stream.chain == STANDALONE else owner.chain.open_names


def check_room(tx: Transaction, owner: Execution, stream: Stream) -> None:
    """Refuse to make `owner` own one more stream, before anything is changed."""
    maximum = tx.namespace.stream.max_owned_streams_per_workflow
    if len(owner.chain.open_names) + len(owner.chain.open_adopted_ids) >= maximum:
        raise errors.exhausted("open streams", "stream.maxOwnedStreamsPerWorkflow", maximum)
    if isinstance(owner, Run) and stream.chain != STANDALONE:
        for reading in owner.readings.values():
            if reading.cursor and reading.stream.stream_id == stream.name:
                raise name_clash(stream.name)


def name_clash(name: str) -> Exception:
    return errors.invalid(
        f"A run cannot both own a stream named {name!r} and subscribe to a standalone stream with "
        "that id: rename one."
    )


def take_on(tx: Transaction, owner: Execution, stream: Stream) -> None:
    stream.owner = addressing.as_owner(owner)
    owner.chain.stream_count += 1
    _register(owner, stream).append(stream.name)
    tx.put(stream.key(tx.space), stream)
    budget.note_joined(tx, owner, stream)


def let_go(owner: Execution | None, stream: Stream) -> None:
    if owner is not None and stream.close is None:
        _register(owner, stream).remove(stream.name)


def check_storable(tx: Transaction, stream: Stream) -> None:
    if (owner := addressing.owner_of(tx, stream)) and not addressing.is_stored(tx, stream):
        check_room(tx, owner, stream)


def store(tx: Transaction, stream: Stream) -> None:
    """Create an owned stream that so far was only a name."""
    if addressing.is_stored(tx, stream):
        return
    if owner := addressing.owner_of(tx, stream):
        take_on(tx, owner, stream)
        return
    assert stream.close and stream.close.run_id
    close, stream.close, stream.head_offset, stream.change_count = stream.close, None, 0, 0
    _write_close(tx, stream, close, owner_close_record(stream, close))
    tx.put(stream.key(tx.space), stream)


def close_record(close: Close, producer_id: str | None) -> CloseRecord:
    return CloseRecord(
        offset=close.offset,
        kind="close",
        time=close.time,
        status=close.status,
        producer_id=producer_id,
    )


def owner_close_record(stream: Stream, close: Close) -> CloseRecord:
    """The close at an owner's end, without its result or failure."""
    assert stream.owner is not None
    return close_record(close, f"{'wf' if stream.owner.workflow_id else 'sa'}:{close.run_id}")


def with_outcome(record: CloseRecord, outcome: Outcome | None) -> CloseRecord:
    if outcome is None:
        return record
    return record.model_copy(update={"result": outcome.result, "failure": outcome.failure})


def close(tx: Transaction, stream: Stream, outcome: Outcome, producer: Producer | None) -> None:
    """No limit refuses a close, and a second one changes nothing."""
    if stream.close is not None:
        return
    store(tx, stream)
    let_go(addressing.owner_of(tx, stream), stream)
    producer_id, run_id = (producer.producer_id, producer.run_id) if producer else (None, None)
    closing = Close(
        offset=stream.head_offset, time=tx.now, status=outcome.status, producer_run_id=run_id
    )
    _write_close(tx, stream, closing, with_outcome(close_record(closing, producer_id), outcome))


def open_stream_keys(tx: Transaction, owner: Execution) -> list[StreamKey]:
    return [StreamKey(tx.space, owner.first_run_id, name) for name in owner.chain.open_names] + [
        StreamKey(tx.space, STANDALONE, stream_id) for stream_id in owner.chain.open_adopted_ids
    ]


def close_all(tx: Transaction, owner: Execution, outcome: Outcome) -> None:
    if not owner.chain.stream_count:
        return
    keys = open_stream_keys(tx, owner)
    tx.require(*keys)
    for key in keys:
        stream = tx.get(key)
        assert stream is not None
        closing = Close(
            offset=stream.head_offset, time=tx.now, status=outcome.status, run_id=owner.run_id
        )
        _write_close(tx, stream, closing, owner_close_record(stream, closing))
    owner.chain.open_names, owner.chain.open_adopted_ids = [], []


def reopen(owner: Execution, stream: Stream) -> None:
    """Undo a close. It keeps its offset, and reads skip it."""
    assert stream.close is not None
    stream.undone_closes.append(stream.close.offset)
    stream.close = stream.expire_time = None
    owner.chain.stored_bytes_bound = None
    _register(owner, stream).append(stream.name)


def _write_close(tx: Transaction, stream: Stream, closing: Close, record: CloseRecord) -> None:
    stream.close = closing
    stream.expire_time = closing.time + (stream.lifecycle.retention or tx.namespace.retention)
    log.write_marker(tx, stream, record, closing.run_id)
