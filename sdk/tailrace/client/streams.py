"""Handles to streams, and the feed that reads several on one connection."""

from collections.abc import AsyncGenerator, Iterable, Mapping
from contextlib import aclosing
from dataclasses import dataclass
from typing import Any, Generic, Literal, Unpack

from tailrace.client.descriptions import StreamDescription, described
from tailrace.client.options import ReadOptions, StartPosition
from tailrace.client.producers import Producers
from tailrace.converter import Duration, Lifecycle, wire_fields
from tailrace.errors import ApiError, to_failure
from tailrace.records import Body, CloseRecord, Record, Transcript, parse_close, parse_records
from tailrace.stream_writer import StreamWriter, encode_records, record_fields
from tailrace.transport import Transport, problem_error


@dataclass(slots=True)
class NewRecord(Generic[Body]):
    body: Body
    topic: str | None = None
    metadata: Mapping[str, Any] | None = None


@dataclass(slots=True)
class Appended:
    first_offset: int
    next_offset: int
    deduplicated: bool


@dataclass(slots=True)
class RecordPage(Generic[Body]):
    records: list[Record[Body]]
    next_offset: int
    base_offset: int
    head_offset: int
    closed: bool
    done: bool
    """The page ends with the close."""
    incarnation: str


@dataclass(slots=True)
class ConsumerRegistration:
    start_offset: int
    known_head: int
    stream_absent: bool


class _ClientWriter(StreamWriter[Body]):
    def __init__(
        self, producers: Producers, path: str, fields: Mapping[str, Any], run_id: str | None
    ) -> None:
        super().__init__(producers.transport, path, fields, run_id=run_id)
        self._producers = producers

    async def _append(self, batch: list[bytes]) -> Any:
        return await self._producers.append(self._path, self._query, batch, self._fields)


class Stream(Generic[Body]):
    """A stream of any owner. Making a handle calls nothing; iterating it is `read()`."""

    def __init__(
        self, producers: Producers, path: str, body_type: Any = None, run_id: str | None = None
    ) -> None:
        self.path = path
        """Where it is below the namespace, which is how feeds and read tokens name it."""
        self.body_type = body_type
        self._producers = producers
        self._transport = producers.transport
        self._run_id = run_id
        self._run = {"run_id": run_id} if run_id else {}

    def __repr__(self) -> str:
        return f"<Stream {self.path}>"

    def __aiter__(self) -> AsyncGenerator[Record[Body]]:
        return self.read()

    async def read(self, **options: Unpack[ReadOptions]) -> AsyncGenerator[Record[Body]]:
        """Each record once and in order, through any break, up to the close or `to_offset`."""
        async with aclosing(self.read_json(**options)) as batches:
            async for batch in batches:
                for record in parse_records(batch, self.body_type):
                    yield record

    def read_json(self, **options: Unpack[ReadOptions]) -> AsyncGenerator[list[dict[str, Any]]]:
        """As `read`, but the server's own objects, in the batches in which they arrive."""
        query = wire_fields(**options, **self._run)
        return self._transport.follow(f"{self.path}/records/sse", query)

    async def transcript(self, **options: Unpack[ReadOptions]) -> Transcript[Body]:
        """Read to the end, and keep what was not taken back."""
        transcript: Transcript[Body] = Transcript()
        async for record in self.read(**options):
            transcript.apply(record)
        return transcript

    async def poll(
        self,
        *,
        wait: Duration = 0,
        max_records: int | None = None,
        max_bytes: int | None = None,
        **options: Unpack[ReadOptions],
    ) -> RecordPage[Body]:
        """One page. It is empty if no record comes within `wait`."""
        limits = wire_fields(wait=wait, max_records=max_records, max_bytes=max_bytes)
        query = limits | wire_fields(**options) | self._run
        page = await self._transport.get(f"{self.path}/records", query)
        return RecordPage(
            parse_records(page["records"], self.body_type),
            page["next_offset"],
            page["base_offset"],
            page["head_offset"],
            page["closed"],
            page["done"],
            page["incarnation"],
        )

    async def append(
        self,
        *bodies: Body | NewRecord[Body],
        topic: str | None = None,
        metadata: Mapping[str, Any] | None = None,
        expected_offset: int | None = None,
        producer_id: str | None = None,
        attempt: int | None = None,
        sequence: int | None = None,
    ) -> Appended:
        """Store all of these or none. `topic` and `metadata` are for the plain bodies."""
        if producer_id is None and (attempt is not None or sequence is not None):
            raise ValueError("attempt and sequence need a producer_id.")
        records = [
            record_fields(each.body, each.topic, each.metadata)
            if isinstance(each, NewRecord)
            else record_fields(each, topic, metadata)
            for each in bodies
        ]
        fields = wire_fields(
            expected_offset=expected_offset,
            producer_id=producer_id,
            attempt=attempt,
            sequence=sequence,
        )
        encoded = [encode_records(records)]
        answer = await self._producers.append(f"{self.path}/records", self._run, encoded, fields)
        return Appended(answer["first_offset"], answer["next_offset"], answer["deduplicated"])

    def writer(
        self, *, producer_id: str | None = None, attempt: int | None = None
    ) -> StreamWriter[Body]:
        """A writer that batches by itself, for `async with`. A higher `attempt` fences it."""
        if producer_id is None and attempt is not None:
            raise ValueError("attempt needs a producer_id.")
        fields = wire_fields(producer_id=producer_id, attempt=attempt)
        return _ClientWriter(self._producers, self.path, fields, self._run_id)

    async def describe(self) -> StreamDescription:
        return described(await self._transport.get(self.path, self._run), StreamDescription)

    async def close(
        self,
        result: object = None,
        *,
        failure: BaseException | None = None,
        status: Literal["completed", "failed", "canceled"] | None = None,
    ) -> CloseRecord:
        """End a stream that clients own. A second close returns the first."""
        wire_failure = None if failure is None else to_failure(failure)
        body = {"result": result, "failure": wire_failure, "status": status}
        return parse_close(await self._transport.post(f"{self.path}/close", body, self._run))


class StandaloneStream(Stream[Body]):
    """A stream with an id of its own."""

    async def create(self, lifecycle: Lifecycle | None = None) -> bool:
        """Returns whether it is new. With another lifecycle than its own, the call is refused."""
        answer = await self._transport.post(self.path, wire_fields(lifecycle=lifecycle))
        return bool(answer["created"])

    async def finish_writing(self, producer_id: str) -> None:
        """Fence one producer, until it comes back with a higher attempt."""
        await self._transport.post(f"{self.path}/finish-writing", {"producer_id": producer_id})

    async def truncate(self, new_base_offset: int) -> int:
        """Drop the records below an offset. Returns the base offset."""
        body = {"new_base_offset": new_base_offset}
        return int((await self._transport.post(f"{self.path}/truncate", body))["base_offset"])

    async def delete(self, *, force: bool = False) -> None:
        """`force` deletes it even though an open workflow needs its records to replay."""
        await self._transport.call("DELETE", self.path, query={"force": force})

    async def register_consumer(
        self, workflow_id: str, run_id: str | None = None, **start: Unpack[StartPosition]
    ) -> ConsumerRegistration:
        """For system admins: keep records from being trimmed while a run is open."""
        body = wire_fields(consumer_workflow_id=workflow_id, consumer_run_id=run_id, **start)
        answer = await self._transport.post(f"{self.path}/consumers", body)
        return ConsumerRegistration(
            answer["start_offset"], answer["known_head"], answer["stream_absent"]
        )


@dataclass(slots=True)
class FeedItem:
    """A record of one of a feed's streams, or the error that ended that stream's part."""

    stream: Stream[Any]
    record: Record[Any] | None = None
    error: ApiError | None = None


async def read_feed(
    transport: Transport, streams: Iterable[Stream[Any]]
) -> AsyncGenerator[FeedItem]:
    by_path = {stream.path: stream for stream in streams}
    async with aclosing(transport.follow("feed/sse", {"source": list(by_path)})) as batches:
        async for batch in batches:
            for item in batch:
                stream = by_path[item["source"]]
                if item.get("error"):
                    yield FeedItem(stream, error=problem_error(item["error"]))
                else:
                    for record in parse_records([item["record"]], stream.body_type):
                        yield FeedItem(stream, record)
