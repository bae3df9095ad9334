"""The five stream commands.

A malformed one fails its task. One that the stream's state refuses has changed nothing, and writes
WorkflowStreamCommandFailed in place of its event.
"""

from collections.abc import Iterable

from ..errors import Refusal
from ..stream import addressing, append, caps, errors, lifecycle, log, ownership, producers
from ..stream.addressing import Address
from ..stream.fields import Lifecycle
from ..stream.log import Content
from ..stream.state import STANDALONE, Stream, StreamKey
from ..transaction import Transaction
from . import commands, events, history, readers, stream_reads
from .commands import StreamCommand
from .state import Run
from .stream_reads import address_of


def require_streams(tx: Transaction, run: Run, stream_commands: Iterable[StreamCommand]) -> None:
    """Load what a task's commands name in two steps, however many they are."""
    keys = []
    for command in stream_commands:
        address = address_of(tx, run, command)
        is_own = address.owner is not None and getattr(command, "owner", None) is None
        keys.append(
            StreamKey(tx.space, run.first_run_id, address.name)
            if is_own
            else address.first_lock(tx.space)
        )
    tx.require(*keys)
    author = producers.workflow_author(run)
    streams = [tx.get(key) for key in keys if isinstance(key, StreamKey)]
    tx.require(*(append.writer_key(tx, it, author) for it in streams if it and it.writer_count))


def carry_out(
    tx: Transaction, run: Run, command: StreamCommand, completed_event_id: int
) -> events.BaseEvent | None:
    """Records the command's event. Returns a page's answer, or the failure that was recorded."""
    stream_reads.check_enabled(tx)
    contents: list[Content] = []
    if isinstance(command, commands.AppendStreamRecords):
        contents = [log.content_of(record) for record in command.records]
        caps.check_request(tx, contents)
    if isinstance(command, commands.CreateStream) and command.lifecycle:
        lifecycle.check_lifecycle(tx, command.lifecycle)
    event: events.CommandEvent
    try:
        match command:
            case commands.ReadStream():
                return stream_reads.begin(tx, run, command, completed_event_id)
            case commands.SubscribeStream():
                readers.subscribe(tx, run, _to_read(tx, run, command), command, completed_event_id)
                return None
            case commands.CreateStream():
                event = _create(tx, run, command)
            case commands.AppendStreamRecords():
                event = _append(tx, run, address_of(tx, run, command), contents)
            case commands.CloseStream():
                event = _close(tx, run, command)
    except Refusal as refusal:
        if isinstance(command, commands.SubscribeStream) and command.stream_name_or_id:
            command = command.model_copy(update={"stream_name": command.stream_name_or_id})
        event = stream_reads.refused(command.type, command, refusal)
    event.workflow_task_completed_event_id = completed_event_id
    history.record(tx, run, event)
    return event if isinstance(event, events.WorkflowStreamCommandFailed) else None


def _to_read(tx: Transaction, run: Run, command: commands.SubscribeStream) -> Stream:
    address = address_of(tx, run, command)
    if (name := command.stream_name_or_id) is None:
        return addressing.get(tx, address)
    own = addressing.get(tx, address._replace(name=name))
    if addressing.is_stored(tx, own):
        return own
    return tx.get(StreamKey(tx.space, STANDALONE, name)) or own


def _check_owned(run: Run, stream: Stream) -> None:
    if stream.owner is None:
        raise errors.not_owner(
            stream, "clients: adopt it first with CreateStream, while it is open"
        )
    if stream.owner.first_run_id != run.first_run_id:
        raise errors.not_owner(stream, "another execution")


def _create(
    tx: Transaction, run: Run, command: commands.CreateStream
) -> events.WorkflowStreamCreated:
    address = address_of(tx, run, command)
    stream = addressing.find(tx, address) or lifecycle.new_standalone(tx, address.name, Lifecycle())
    if addressing.is_stored(tx, stream) and stream.owner is not None:
        _check_owned(run, stream)
        # A reader that came first has created the stream, which must not cost it its lifecycle.
        if command.lifecycle and not stream.head_offset and lifecycle.is_default(stream):
            stream.lifecycle = command.lifecycle
        elif command.lifecycle:
            lifecycle.check_same_lifecycle(stream, command.lifecycle)
    else:
        if stream.close is not None:
            raise errors.closed(stream)
        ownership.check_room(tx, run, stream)
        if command.lifecycle:
            stream.lifecycle = command.lifecycle
            stream.age_time = tx.now if stream.head_offset and stream.lifecycle.max_age else None
        ownership.take_on(tx, run, stream)
    return events.WorkflowStreamCreated(**dict(stream.reference()), lifecycle=stream.lifecycle)


def _append(
    tx: Transaction, run: Run, address: Address, contents: list[Content]
) -> events.WorkflowStreamRecordsAppended:
    stream = addressing.get(tx, address)
    appended = append.append(tx, stream, contents, producers.workflow_author(run))
    return events.WorkflowStreamRecordsAppended(
        **dict(stream.reference()),
        from_offset=appended.first_offset,
        to_offset=appended.next_offset,
    )


def _close(tx: Transaction, run: Run, command: commands.CloseStream) -> events.WorkflowStreamClosed:
    stream = addressing.get(tx, address_of(tx, run, command))
    _check_owned(run, stream)
    ownership.close(tx, stream, command.outcome(), producers.workflow_author(run).producer)
    assert stream.close is not None
    return events.WorkflowStreamClosed(
        **dict(stream.reference()), offset=stream.close.offset, status=stream.close.status
    )
