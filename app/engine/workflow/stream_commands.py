"""The five stream commands.

A malformed one fails its task. One that the stream's state refuses has changed nothing, and writes
WorkflowStreamCommandFailed in place of its event.
"""

from collections import Counter
from collections.abc import Sequence

from ..errors import Refusal, TooLarge
from ..stream import addressing, append, caps, errors, lifecycle, log, ownership, producers
from ..stream.addressing import Address
from ..stream.fields import DEFAULT_STREAM_NAME, Lifecycle
from ..stream.log import Contents
from ..stream.state import STANDALONE, ConsumerKey, Stream, StreamKey
from ..transaction import Need, Transaction
from . import commands, events, executions, history, readers, stream_reads
from .commands import StreamCommand
from .idle_readings import ReadingKey
from .state import ExecutionKey, Run
from .stream_reads import address_of

MAX_RECORDS_PER_TASK = 200_000
# No index covers what a task has itself appended, so a filtered read goes through all of that.
MAX_OWN_RECORDS_SEARCHED_PER_TASK = 1_000_000


def check_record_count(raw_commands: list[object]) -> TooLarge | None:
    """Before they are parsed, since that is much of what too many records would cost."""
    lists = [it.get("records") for it in raw_commands if isinstance(it, dict)]
    total = sum(len(records) for records in lists if isinstance(records, list))
    if total <= MAX_RECORDS_PER_TASK:
        return None
    what = f"AppendStreamRecords commands hold {total} records"
    return _too_much(what, "maxRecordsPerTask", MAX_RECORDS_PER_TASK)


def _check_searching(stream_commands: Sequence[StreamCommand]) -> None:
    appended: Counter[str] = Counter()
    searched = 0
    for command in stream_commands:
        name = command.stream_id or command.stream_name or DEFAULT_STREAM_NAME
        if isinstance(command, commands.AppendStreamRecords):
            appended[name] += len(command.records)
        elif isinstance(command, commands.ReadStream) and (command.topic or command.topic_prefix):
            searched += appended[name]
    if searched > MAX_OWN_RECORDS_SEARCHED_PER_TASK:
        what = f"filtered ReadStream commands would search {searched} records that it appends"
        raise _too_much(what, "maxOwnRecordsSearchedPerTask", MAX_OWN_RECORDS_SEARCHED_PER_TASK)


def _too_much(what: str, limit: str, maximum: int) -> TooLarge:
    return TooLarge(
        f"The task's {what}, and the limit {limit} is {maximum}: spread them over several tasks.",
        reason="stream_too_large",
        limit=limit,
        maximum=maximum,
    )


def require_streams(tx: Transaction, run: Run, stream_commands: Sequence[StreamCommand]) -> None:
    """Check what a task's commands come to in all, and load what they name in two rounds."""
    _check_searching(stream_commands)
    keys = [_first_lock(tx, run, command) for command in stream_commands]
    tx.require(*keys)
    author = producers.workflow_author(run)
    needs: dict[Need, None] = {}
    for key, command in zip(keys, stream_commands, strict=True):
        if isinstance(key, StreamKey) and (stream := tx.look(key)):
            if isinstance(command, commands.ReadStream | commands.SubscribeStream):
                needs[ConsumerKey(tx.space, stream.incarnation, run.run_id)] = None
                if run.idle_reading_count:
                    needs[ReadingKey(tx.space, run.run_id, stream.incarnation)] = None
            elif stream.writer_count:
                needs[append.writer_key(tx, stream, author)] = None
    tx.require(*needs)


def _first_lock(tx: Transaction, run: Run, command: StreamCommand) -> ExecutionKey | StreamKey:
    address = address_of(tx, run, command)
    if address.owner == executions.workflow_key(tx.space, run.execution_id):
        name = command.stream_name_or_id if isinstance(command, commands.SubscribeStream) else None
        return StreamKey(tx.space, run.first_run_id, name or address.name)
    return address.first_lock(tx.space)


def carry_out(
    tx: Transaction, run: Run, command: StreamCommand, completed_event_id: int
) -> events.BaseEvent | None:
    """Records the command's event. Returns a page's answer, or the failure that was recorded."""
    stream_reads.check_enabled(tx)
    contents = log.NO_CONTENTS
    if isinstance(command, commands.AppendStreamRecords):
        contents = log.contents_of(command.records)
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
        if tx.has_given_up:
            raise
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
        is_blank = not stream.head_offset and lifecycle.has_lifecycle(tx, stream, Lifecycle())
        if command.lifecycle and is_blank:
            lifecycle.set_lifecycle(tx, stream, command.lifecycle)
        elif command.lifecycle:
            lifecycle.check_same_lifecycle(tx, stream, command.lifecycle)
    else:
        if stream.close is not None:
            raise errors.closed(stream)
        ownership.check_room(tx, run, stream)
        if command.lifecycle or not addressing.is_stored(tx, stream):
            lifecycle.set_lifecycle(tx, stream, command.lifecycle or Lifecycle())
            stream.age_time = tx.now if stream.head_offset and stream.lifecycle.max_age else None
        ownership.take_on(tx, run, stream)
    return events.WorkflowStreamCreated(**dict(stream.reference()), lifecycle=stream.lifecycle)


def _append(
    tx: Transaction, run: Run, address: Address, contents: Contents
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
