"""Streams, from inside a workflow.

Writes are commands, so they commit with their task and need no `await`. If the stream's state
refuses one, `StreamCommandError` is raised at the next use of that stream, or when the run ends.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Literal, Self, TypedDict, Unpack, cast, overload

from tailrace import wire
from tailrace.converter import Duration, Lifecycle, encode, wire_fields
from tailrace.errors import to_failure
from tailrace.records import Body, Record, parse_records
from tailrace.runtime.commands import STREAM_REFUSAL, Command
from tailrace.runtime.cursors import Cursor, address_of, key_of, refusal_of
from tailrace.runtime.payloads import payload_of
from tailrace.runtime.run import Run, current_run
from tailrace.stream_writer import MAX_BATCH_BYTES, MAX_BATCH_RECORDS
from tailrace.wire import Event, Owner, StreamAddress, StreamRecord
from tailrace.workflow.operation import outcome_of


class Start(TypedDict, total=False):
    """One of these at most. The default is `earliest`."""

    from_offset: int | None
    start: Literal["earliest", "tail"] | None


class SubscribeOptions(Start, total=False):
    last_n: int | None


class ReadOptions(Start, total=False):
    topic: str | Sequence[str] | None
    topic_prefix: str | Sequence[str] | None


class PageOptions(ReadOptions, total=False):
    max_records: int | None


@dataclass(frozen=True, slots=True)
class Page(Generic[Body]):
    """Some `records`, and the `next_offset` to read from."""

    records: list[Record[Body]]
    next_offset: int
    done: bool
    """The page ends with the close."""


@dataclass(frozen=True, slots=True)
class Wake:
    """Why a `wait` ended: a match, unless it `timed_out` or the stream is `done`."""

    next_offset: int
    """Where reading should go on."""
    timed_out: bool
    done: bool
    """Nothing matches before the close."""


def _command(kind: str, address: StreamAddress, **fields: Any) -> wire.Command:
    return cast(wire.Command, {"type": kind, **address, **wire_fields(**fields)})


class Subscription(Generic[Body]):
    """A stream's records, each given once, up to and including its close."""

    def __init__(self, run: Run, cursor: Cursor, body_type: Any) -> None:
        self._run = run
        self._cursor = cursor
        self._body_type = body_type

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Record[Body]:
        run = self._run
        run.check_writable()
        while not (cursor := self._cursor).is_spent:
            if not cursor.untaken:
                await run.loop.condition(lambda: self._cursor.untaken or self._cursor.has_ended)
            elif records := parse_records([cursor.untaken.popleft()], self._body_type):
                return records[0]
        if cursor.refusal:
            run.cursors.raise_refusal(key_of(cursor.address))
            raise cursor.refusal
        raise StopAsyncIteration


class _Unresolved(Subscription[Body]):
    """A subscription that learns which stream it is on when its command is recorded."""

    def resolve(self, event: Event) -> None:
        cursors = self._run.cursors
        self._cursor = cursors.open(event)
        if event["type"] == STREAM_REFUSAL:
            cursors.end(key_of(event), refusal_of(event))
        else:
            cursors.start(event, event["start_offset"])


class _Append(Command):
    """Records that are published one after another share a command, and so an event."""

    size_bytes = 0

    def takes(self, address: StreamAddress, size_bytes: int) -> bool:
        return (
            address_of(self.fields) == address
            and len(self.fields["records"]) < MAX_BATCH_RECORDS
            and self.size_bytes + size_bytes <= MAX_BATCH_BYTES
        )


class WorkflowStream:
    """A stream, as `workflow.stream` and `workflow.standalone_stream` give it."""

    def __init__(self, run: Run, address: StreamAddress) -> None:
        self.address = address
        self._run = run
        self._key = key_of(address)

    def create(self, lifecycle: Lifecycle | None = None) -> None:
        """Needed only to set a `lifecycle`, or to create or adopt a standalone stream."""
        command = _command("CreateStream", self._own_address(), lifecycle=lifecycle)
        self._run.issue(command, self._note_refusal)

    def publish(
        self, body: object, *, topic: str | None = None, metadata: Mapping[str, Any] | None = None
    ) -> None:
        """Appends a record, in the same commit as the workflow task.

        Args:
            body: Any value that can be sent as JSON.
            topic: What readers can filter by.
            metadata: Values that readers get beside the body.
        """
        address = self._own_address()
        record: StreamRecord = {
            "body": payload_of(self._run, "The record's body", body),
            "topic": topic,
            "metadata": payload_of(self._run, "The record's metadata", metadata),
        }
        size_bytes = len(encode(record))
        append = self._run.commands.last_unsent
        if not (isinstance(append, _Append) and append.takes(address, size_bytes)):
            command = _command("AppendStreamRecords", address, records=[])
            append = _Append(command, self._note_refusal)
            self._run.commands.add(append)
        append.fields["records"].append(record)
        append.size_bytes += size_bytes

    def close(
        self,
        result: object = None,
        *,
        failure: BaseException | None = None,
        status: Literal["completed", "failed", "canceled"] | None = None,
    ) -> None:
        """Closes it early. Otherwise it closes when the workflow ends, with that outcome.

        Args:
            result: What readers get in the close record.
            failure: Why it failed, if it did.
            status: The default is `failed` with a failure, and otherwise `completed`.
        """
        command = _command("CloseStream", self._own_address(), status=status)
        command["result"] = payload_of(self._run, "The stream's result", result)
        command["failure"] = None if failure is None else to_failure(failure)
        self._run.issue(command, self._note_refusal)

    def __aiter__(self) -> Subscription[Any]:
        return self.subscribe()

    @overload
    def subscribe(
        self, body_type: type[Body], **start: Unpack[SubscribeOptions]
    ) -> Subscription[Body]: ...
    @overload
    def subscribe(
        self, body_type: Any = None, **start: Unpack[SubscribeOptions]
    ) -> Subscription[Any]: ...
    def subscribe(
        self, body_type: Any = None, **start: Unpack[SubscribeOptions]
    ) -> Subscription[Any]:
        """Every record once, from `start` up to the close, with bodies read as `body_type`.

        A run has one cursor on a stream. If that is under way, the start is ignored.
        """
        self._begin_use()
        cursors = self._run.cursors
        known = cursors.by_key.get(self._key)
        cursor = cursors.open(self.address)
        if cursor is not known:
            command = _command("SubscribeStream", self.address, **start)
            self._run.issue(command, self._note_subscription)
        return Subscription(self._run, cursor, body_type)

    @overload
    async def read(self, body_type: type[Body], **options: Unpack[PageOptions]) -> Page[Body]: ...
    @overload
    async def read(self, body_type: Any = None, **options: Unpack[PageOptions]) -> Page[Any]: ...
    async def read(self, body_type: Any = None, **options: Unpack[PageOptions]) -> Page[Any]:
        """One page of the records that match `options` now, with bodies read as `body_type`."""
        event = await self._read(wire_fields(**options))
        return Page(parse_records(event["records"], body_type), event["to_offset"], event["done"])

    async def wait(
        self,
        *,
        timeout: Duration | None = None,
        create_wait: Duration | None = None,
        **options: Unpack[ReadOptions],
    ) -> Wake:
        """Parks until there is a matching record or the close, and is given no records.

        Args:
            timeout: How long to park. The default is for ever.
            create_wait: How long to wait for a stream that does not exist yet.
            options: Where to start, and which topics match.
        """
        fields = wire_fields(wake_only=True, wait=timeout, create_wait=create_wait, **options)
        event = await self._read(fields)
        return Wake(event["to_offset"], event["timed_out"], event["done"])

    async def _read(self, fields: dict[str, Any]) -> Event:
        self._begin_use()
        filters = {name: _listed(fields.get(name, ())) for name in ("topic", "topic_prefix")}
        event = await outcome_of(_command("ReadStream", self.address, **fields | filters))
        if event["type"] == STREAM_REFUSAL:
            raise refusal_of(event)
        return event

    def _begin_use(self) -> None:
        self._run.check_writable()
        self._run.cursors.raise_refusal(self._key)

    def _own_address(self) -> StreamAddress:
        self._begin_use()
        address = self.address.copy()
        if address.pop("owner", None) not in (None, {"workflow_id": self._run.workflow_id}):
            raise TypeError("a workflow can only read the streams of another execution")
        return address

    def _note_refusal(self, event: Event) -> None:
        if event["type"] == STREAM_REFUSAL:
            self._run.cursors.refusals.setdefault(self._key, refusal_of(event))

    def _note_subscription(self, event: Event) -> None:
        if event["type"] == STREAM_REFUSAL:
            self._run.cursors.end(self._key, refusal_of(event))
        else:
            self._run.cursors.start(event, event["start_offset"])


def _listed(names: str | Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def stream(
    name: str = "output", *, workflow_id: str | None = None, activity_id: str | None = None
) -> WorkflowStream:
    """This workflow's stream `name`.

    With `workflow_id`, or a standalone activity's `activity_id`, it is theirs, for reading.
    """
    run = current_run()
    given = cast(Owner, wire_fields(workflow_id=workflow_id, activity_id=activity_id))
    owner = given or {"workflow_id": run.workflow_id}
    return WorkflowStream(run, {"stream_name": name, "owner": owner})


def standalone_stream(stream_id: str) -> WorkflowStream:
    """The standalone stream `stream_id`."""
    return WorkflowStream(current_run(), {"stream_id": stream_id})


@overload
def subscribe(
    name_or_id: str, body_type: type[Body], **start: Unpack[SubscribeOptions]
) -> Subscription[Body]: ...
@overload
def subscribe(
    name_or_id: str, body_type: Any = None, **start: Unpack[SubscribeOptions]
) -> Subscription[Any]: ...
def subscribe(
    name_or_id: str, body_type: Any = None, **start: Unpack[SubscribeOptions]
) -> Subscription[Any]:
    """Subscribes from `start`, with bodies read as `body_type`.

    `name_or_id` is this workflow's stream of that name, else the standalone one, else a new one.
    """
    run = current_run()
    for known in (stream(name_or_id), standalone_stream(name_or_id)):
        if key_of(known.address) in run.cursors.by_key:
            return known.subscribe(body_type, **start)
    subscription = _Unresolved[Any](run, Cursor({}), body_type)
    command = _command("SubscribeStream", {}, stream_name_or_id=name_or_id, **start)
    run.issue(command, subscription.resolve)
    return subscription
