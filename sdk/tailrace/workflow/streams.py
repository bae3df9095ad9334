"""Streams, from inside a workflow.

Writes are commands, so they commit with their task and need no `await`. If the stream's state
refuses one, `StreamCommandError` is raised at the next use of that stream, or when the run ends.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Literal, Self, TypedDict, Unpack, overload

from tailrace.converter import Duration, Lifecycle, encode, to_payload, wire_fields
from tailrace.errors import to_failure
from tailrace.records import Body, Record, parse_records
from tailrace.runtime.commands import STREAM_REFUSAL, Command, Wire
from tailrace.runtime.cursors import Cursor, address_of, key_of, refusal_of
from tailrace.runtime.run import Run, current_run
from tailrace.stream_writer import MAX_BATCH_BYTES, MAX_BATCH_RECORDS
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
    records: list[Record[Body]]
    next_offset: int
    done: bool
    """The page ends with the close."""


@dataclass(frozen=True, slots=True)
class Wake:
    next_offset: int
    """Where reading should go on."""
    timed_out: bool
    done: bool
    """Nothing matches before the close."""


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

    def resolve(self, event: Wire) -> None:
        cursors = self._run.cursors
        self._cursor = cursors.open(event)
        if event["type"] == STREAM_REFUSAL:
            cursors.end(key_of(event), refusal_of(event))
        else:
            cursors.start(event, event["start_offset"])


class _Append(Command):
    """Records that are published one after another share a command, and so an event."""

    size_bytes = 0

    def takes(self, address: Wire, size_bytes: int) -> bool:
        return (
            address_of(self.wire) == address
            and len(self.wire["records"]) < MAX_BATCH_RECORDS
            and self.size_bytes + size_bytes <= MAX_BATCH_BYTES
        )


class WorkflowStream:
    def __init__(self, run: Run, address: Wire) -> None:
        self.address = address
        self._run = run
        self._key = key_of(address)

    def create(self, lifecycle: Lifecycle | None = None) -> None:
        """Needed only to set a lifecycle, or to create or adopt a standalone stream."""
        address = self._own_address()
        wire = {"type": "CreateStream", **address, **wire_fields(lifecycle=lifecycle)}
        self._run.issue(wire, self._note_refusal)

    def publish(
        self, body: object, *, topic: str | None = None, metadata: Mapping[str, Any] | None = None
    ) -> None:
        address = self._own_address()
        record = {"body": to_payload(body), "topic": topic, "metadata": to_payload(metadata)}
        size_bytes = len(encode(record))
        append = self._run.commands.last_unsent
        if not (isinstance(append, _Append) and append.takes(address, size_bytes)):
            wire = {"type": "AppendStreamRecords", **address, "records": []}
            append = _Append(wire, self._note_refusal)
            self._run.commands.add(append)
        append.wire["records"].append(record)
        append.size_bytes += size_bytes

    def close(
        self,
        result: object = None,
        *,
        failure: BaseException | None = None,
        status: Literal["completed", "failed", "canceled"] | None = None,
    ) -> None:
        """Closes it early. Otherwise it closes when the workflow ends, with that outcome."""
        wire = {
            "type": "CloseStream",
            **self._own_address(),
            "result": to_payload(result),
            "failure": failure and to_failure(failure),
            "status": status,
        }
        self._run.issue(wire, self._note_refusal)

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
        """A run has one cursor on a stream. If that is under way, the start is ignored."""
        self._begin_use()
        cursors = self._run.cursors
        known = cursors.by_key.get(self._key)
        cursor = cursors.open(self.address)
        if cursor is not known:
            wire = {"type": "SubscribeStream", **self.address, **wire_fields(**start)}
            self._run.issue(wire, self._note_subscription)
        return Subscription(self._run, cursor, body_type)

    @overload
    async def read(self, body_type: type[Body], **options: Unpack[PageOptions]) -> Page[Body]: ...
    @overload
    async def read(self, body_type: Any = None, **options: Unpack[PageOptions]) -> Page[Any]: ...
    async def read(self, body_type: Any = None, **options: Unpack[PageOptions]) -> Page[Any]:
        """One page of what is there now, which may be nothing."""
        event = await self._read(wire_fields(**options))
        return Page(parse_records(event["records"], body_type), event["to_offset"], event["done"])

    async def wait(
        self,
        *,
        timeout: Duration | None = None,
        create_wait: Duration | None = None,
        **options: Unpack[ReadOptions],
    ) -> Wake:
        """Parks until there is a matching record or the close, and is given no records."""
        fields = wire_fields(wake_only=True, wait=timeout, create_wait=create_wait, **options)
        event = await self._read(fields)
        return Wake(event["to_offset"], event["timed_out"], event["done"])

    async def _read(self, fields: Wire) -> Wire:
        self._begin_use()
        filters = {name: _listed(fields.get(name, ())) for name in ("topic", "topic_prefix")}
        event = await outcome_of({"type": "ReadStream", **self.address, **fields, **filters})
        if event["type"] == STREAM_REFUSAL:
            raise refusal_of(event)
        return event

    def _begin_use(self) -> None:
        self._run.check_writable()
        self._run.cursors.raise_refusal(self._key)

    def _own_address(self) -> Wire:
        self._begin_use()
        address = dict(self.address)
        if address.pop("owner", None) not in (None, {"workflow_id": self._run.workflow_id}):
            raise TypeError("a workflow can only read the streams of another execution")
        return address

    def _note_refusal(self, event: Wire) -> None:
        if event["type"] == STREAM_REFUSAL:
            self._run.cursors.refusals.setdefault(self._key, refusal_of(event))

    def _note_subscription(self, event: Wire) -> None:
        if event["type"] == STREAM_REFUSAL:
            self._run.cursors.end(self._key, refusal_of(event))
        else:
            self._run.cursors.start(event, event["start_offset"])


def _listed(names: str | Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def stream(
    name: str = "output", *, workflow_id: str | None = None, activity_id: str | None = None
) -> WorkflowStream:
    """This workflow's stream, or for reading, that of another workflow or a standalone activity."""
    run = current_run()
    owner = wire_fields(workflow_id=workflow_id, activity_id=activity_id)
    address = {"stream_name": name, "owner": owner or {"workflow_id": run.workflow_id}}
    return WorkflowStream(run, address)


def standalone_stream(stream_id: str) -> WorkflowStream:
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
    """To this workflow's stream of that name, else the standalone one, else a new owned one."""
    run = current_run()
    for known in (stream(name_or_id), standalone_stream(name_or_id)):
        if key_of(known.address) in run.cursors.by_key:
            return known.subscribe(body_type, **start)
    subscription = _Unresolved[Any](run, Cursor({}), body_type)
    wire = {"type": "SubscribeStream", "stream_name_or_id": name_or_id, **wire_fields(**start)}
    run.issue(wire, subscription.resolve)
    return subscription
