"""Handles to streams, and the feed that reads several on one connection."""

from collections.abc import AsyncGenerator, Iterable, Mapping
from contextlib import aclosing
from dataclasses import dataclass
from typing import Any, Generic, Literal, Unpack

from tailrace.client.descriptions import StreamDescription, described
from tailrace.client.options import ReadOptions, StartPosition
from tailrace.client.producers import Producers
from tailrace.converter import Duration, Lifecycle, to_payload, wire_fields
from tailrace.errors import ApiError, to_failure
from tailrace.records import Body, CloseRecord, Record, Transcript, parse_close, parse_records
from tailrace.stream_writer import StreamWriter, encode_records, record_fields
from tailrace.transport import Transport, problem_error


@dataclass(slots=True)
class NewRecord(Generic[Body]):
    """A `body` to append with a `topic` or `metadata` of its own."""

    body: Body
    topic: str | None = None
    metadata: Mapping[str, Any] | None = None


@dataclass(slots=True)
class Appended:
    """Where an append's records are. `deduplicated` says that it repeated an earlier one."""

    first_offset: int
    next_offset: int
    deduplicated: bool


@dataclass(slots=True)
class RecordPage(Generic[Body]):
    """Some `records`, the `next_offset` to read from, and the stream's extent at that time."""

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
    """Where a consumer starts, and where the stream's head was, unless the stream is absent."""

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
        """Each record once and in order, through any break, up to the close or `to_offset`.

        Args:
            options: Where to start and stop, and which topics: see `ReadOptions`.
        """
        async with aclosing(self.read_json(**options)) as batches:
            async for batch in batches:
                for record in parse_records(batch, self.body_type):
                    yield record

    def read_json(self, **options: Unpack[ReadOptions]) -> AsyncGenerator[list[dict[str, Any]]]:
        """As `read` with these `options`, but the server's own objects, in batches."""
        query = wire_fields(**options, **self._run)
        return self._transport.follow(f"{self.path}/records/sse", query)

    async def transcript(self, **options: Unpack[ReadOptions]) -> Transcript[Body]:
        """Read to the end with the `options` of `read`, and keep what was not taken back."""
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
        """One page of records.

        Args:
            wait: How long to wait for a first record. The page is empty if none comes.
            max_records: The most records to give.
            max_bytes: The most bytes to give, though a page has room for at least one record.
            options: Where to start and stop, and which topics: see `ReadOptions`.
        """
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
        """Store all of these records, or none.

        Args:
            bodies: Each is a record's body, or a `NewRecord`.
            topic: The topic of the plain bodies.
            metadata: The metadata of the plain bodies.
            expected_offset: The append is refused unless the stream's head is here.
            producer_id: Your name for the writer. The default is one of the client's own.
            attempt: That producer's attempt. A higher one takes back what lower ones wrote.
            sequence: Rises with each append of that producer. A repeat stores nothing twice.
        """
        if producer_id is None and (attempt is not None or sequence is not None):
            raise ValueError("attempt and sequence need a producer_id.")
        records = [
            record_fields(each.body, each.topic, each.metadata, self.body_type)
            if isinstance(each, NewRecord)
            else record_fields(each, topic, metadata, self.body_type)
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
        """A writer that batches by itself, for `async with`.

        Args:
            producer_id: Your name for the writer. The default is one of the client's own.
            attempt: That producer's attempt. A writer with a higher one stops this one.
        """
        if producer_id is None and attempt is not None:
            raise ValueError("attempt needs a producer_id.")
        fields = wire_fields(producer_id=producer_id, attempt=attempt)
        writer: StreamWriter[Body] = _ClientWriter(self._producers, self.path, fields, self._run_id)
        writer.body_type = self.body_type
        return writer

    async def describe(self) -> StreamDescription:
        """Its extent, its lifecycle, and who writes and reads it."""
        return described(await self._transport.get(self.path, self._run), StreamDescription)

    async def close(
        self,
        result: object = None,
        *,
        failure: BaseException | None = None,
        status: Literal["completed", "failed", "canceled"] | None = None,
    ) -> CloseRecord:
        """End a stream that clients own. A second close returns the first.

        Args:
            result: What its readers get in the close record.
            failure: Or the error that they get.
            status: The default is `failed` with a failure, and otherwise `completed`.
        """
        wire_failure = None if failure is None else to_failure(failure)
        body = {"result": to_payload(result), "failure": wire_failure, "status": status}
        return parse_close(await self._transport.post(f"{self.path}/close", body, self._run))


class StandaloneStream(Stream[Body]):
    """A stream with an id of its own."""

    async def create(self, lifecycle: Lifecycle | None = None) -> bool:
        """Returns whether it is new. If it exists with another `lifecycle`, the call is refused."""
        answer = await self._transport.post(self.path, wire_fields(lifecycle=lifecycle))
        return bool(answer["created"])

    async def finish_writing(self, producer_id: str) -> None:
        """Refuse the appends of `producer_id`, until it comes back with a higher attempt."""
        await self._transport.post(f"{self.path}/finish-writing", {"producer_id": producer_id})

    async def truncate(self, new_base_offset: int) -> int:
        """Drop the records below `new_base_offset`. Returns the base offset."""
        body = {"new_base_offset": new_base_offset}
        return int((await self._transport.post(f"{self.path}/truncate", body))["base_offset"])

    async def delete(self, *, force: bool = False) -> None:
        """Delete it. With `force`, even if an open workflow needs its records to replay."""
        await self._transport.call("DELETE", self.path, query={"force": force})

    async def register_consumer(
        self, workflow_id: str, run_id: str | None = None, **start: Unpack[StartPosition]
    ) -> ConsumerRegistration:
        """For system admins: keep records from being trimmed while a run is open.

        Args:
            workflow_id: The workflow that needs them.
            run_id: Its run. The default is the current one.
            start: The first record that it needs: see `StartPosition`.
        """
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
