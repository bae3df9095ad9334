"""A writer that batches by itself.

A record leaves at once if nothing is in flight; those written meanwhile form the next append. One
append is in flight at a time and carries a `sequence`, so repeating it stores nothing twice. The
first permanent refusal stops the writer: every later `write` and `flush` raises it.
"""

import asyncio
import itertools
import time
from collections import deque
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, Generic, NoReturn, Self

from tailrace.converter import encode, to_payload, to_result
from tailrace.errors import ApiError, TailraceError
from tailrace.records import Body
from tailrace.transport import Backoff, Transport

MAX_BATCH_RECORDS = 1000
MAX_BATCH_BYTES = 1024 * 1024
MAX_BUFFERED_RECORDS = 4 * MAX_BATCH_RECORDS
MAX_BUFFERED_BYTES = 4 * MAX_BATCH_BYTES
# How long a block that is left by an exception waits for its last records to be stored.
PARTING_FLUSH_SECONDS = 5.0

# Sequences may have gaps. Starting from the clock lets a later writer, in this process or a
# restarted one, go on as the same producer.
_sequences = itertools.count(time.time_ns() // 1000)


def record_fields(
    body: object, topic: str | None, metadata: Mapping[str, Any] | None, body_type: Any = None
) -> object:
    record = {"body": to_result(body, body_type)}
    if topic is not None:
        record["topic"] = topic
    if metadata is not None:
        record["metadata"] = to_payload(metadata)
    return record


def encode_records(records: list[object]) -> bytes:
    """Their JSON, separated by commas."""
    return encode(records)[1:-1]


def encode_append(records: list[bytes], fields: Mapping[str, Any]) -> bytes:
    """The body of an append. A producer's gets the next sequence, unless `fields` has one."""
    if "producer_id" in fields or "task_token" in fields:
        fields = {"sequence": next(_sequences), **fields}
    rest = b"," + encode(fields)[1:] if fields else b"}"
    return b'{"records":[%b]%b' % (b",".join(records), rest)


class StreamWriter(Generic[Body]):
    """Use it with `async with`, which flushes on exit. A producer has one open writer a stream."""

    def __init__(
        self,
        transport: Transport,
        path: str,
        credentials: Mapping[str, Any],
        *,
        run_id: str | None = None,
        keep_until_offset: int | None = None,
        on_cancel_requested: Callable[[], object] | None = None,
    ) -> None:
        """A stream's `writer()` and `activity.stream()` make one.

        Args:
            transport: The client's connection.
            path: The stream's path below the namespace.
            credentials: The fields of an append that name the producer.
            run_id: The run that owns the stream.
            keep_until_offset: What earlier attempts wrote is withdrawn from here on.
            on_cancel_requested: Called when an answer says that the activity is to stop.
        """
        self.path = path
        self.body_type: Any = None
        """The type that its readers use, if known. A body must read back equal as that."""
        self.next_offset: int | None = None
        """Just past the last record stored: a checkpoint for `keep_until_offset`."""
        self._transport = transport
        self._path = f"{path}/records"
        self._query = {"run_id": run_id} if run_id else None
        self._fields = dict(credentials)
        if keep_until_offset is not None:
            self._fields["keep_until_offset"] = keep_until_offset
        self._on_cancel_requested = on_cancel_requested
        self._buffer: deque[bytes] = deque()
        self._buffered_bytes = 0
        self._stored_count = 0
        self._batch_records = MAX_BATCH_RECORDS
        self._sender: asyncio.Task[None] | None = None
        self._progress = asyncio.Event()
        self._error: Exception | None = None

    @property
    def is_sending(self) -> bool:
        """Whether some records are still on their way."""
        return self._sender is not None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        try:
            if error is None:
                await self.flush()
            else:
                with suppress(TailraceError, TimeoutError):
                    async with asyncio.timeout(PARTING_FLUSH_SECONDS):
                        await self.flush()
        finally:
            if self._sender is not None:
                self._error = TailraceError("The writer was left before its records were stored.")
                self._sender.cancel()

    async def write(
        self, body: Body, *, topic: str | None = None, metadata: Mapping[str, Any] | None = None
    ) -> None:
        """Queues one record. It waits only while the buffer is full.

        Args:
            body: Any value that can be sent as JSON.
            topic: What readers can filter by.
            metadata: Values that readers get beside the body.
        """
        record = encode_records([record_fields(body, topic, metadata, self.body_type)])
        while self._error is None and (
            len(self._buffer) >= MAX_BUFFERED_RECORDS or self._buffered_bytes >= MAX_BUFFERED_BYTES
        ):
            await self._progress.wait()
        self._raise_if_stopped()
        self._buffer.append(record)
        self._buffered_bytes += len(record)
        self._start_sending()

    async def flush(self) -> int | None:
        """Wait until all that was written so far is stored. Returns `next_offset`."""
        self._raise_if_stopped()
        if self._owes_checkpoint():
            self._start_sending()
        target = self._stored_count + len(self._buffer)
        while self._error is None and (self._stored_count < target or self._owes_checkpoint()):
            await self._progress.wait()
        self._raise_if_stopped()
        return self.next_offset

    async def watch(self) -> NoReturn:
        """Raise the writer's refusal as soon as there is one, for callers that write rarely."""
        while True:
            self._raise_if_stopped()
            await self._progress.wait()

    def _owes_checkpoint(self) -> bool:
        # An attempt that never appends would have all of the earlier attempts withdrawn.
        return self.next_offset is None and "keep_until_offset" in self._fields

    def _raise_if_stopped(self) -> None:
        if self._error is not None:
            raise self._error

    def _start_sending(self) -> None:
        if self._sender is None:
            self._sender = asyncio.create_task(self._send_all())

    async def _send_all(self) -> None:
        try:
            while self._buffer or self._owes_checkpoint():
                await self._send_batch()
                self._announce_progress()
        except Exception as error:
            self._error = error
        finally:
            self._sender = None
            self._announce_progress()

    def _announce_progress(self) -> None:
        self._progress.set()
        self._progress.clear()

    def _next_batch(self) -> list[bytes]:
        batch: list[bytes] = []
        size = 0
        for record in itertools.islice(self._buffer, self._batch_records):
            size += len(record)
            if batch and size > MAX_BATCH_BYTES:
                break
            batch.append(record)
        return batch

    async def _send_batch(self) -> None:
        backoff = None
        while True:
            batch = self._next_batch()
            try:
                answer = await self._append(batch)
                break
            except ApiError as error:
                is_full = error.status == 429 and error.reason == "stream_too_large"
                if len(batch) > 1 and (is_full or error.status in (400, 413)):
                    # Half may fit; and the records in front of a bad one are still stored.
                    self._batch_records = len(batch) // 2
                elif is_full:
                    backoff = backoff or Backoff()
                    await backoff.pause(error)
                else:
                    raise
        for _ in batch:
            self._buffered_bytes -= len(self._buffer.popleft())
        self._stored_count += len(batch)
        self._batch_records = min(self._batch_records * 5 // 4 + 1, MAX_BATCH_RECORDS)
        self.next_offset = answer["next_offset"]
        if answer.get("cancel_requested") and self._on_cancel_requested is not None:
            self._on_cancel_requested()

    async def _append(self, batch: list[bytes]) -> Any:
        body = encode_append(batch, self._fields)
        return await self._transport.append(self._path, body, self._query)
