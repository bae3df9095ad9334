"""Batch operations: one action, applied by the server to each run that matches a filter."""

from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, TypedDict, Unpack

from tailrace.client.calls import LONG_POLL_SECONDS, listed, new_request_id
from tailrace.client.descriptions import Description, Json, described
from tailrace.converter import Duration, wire_fields
from tailrace.definitions import argument_fields, signal_definition
from tailrace.transport import Transport, quote

BatchAction = Literal[
    "cancel", "terminate", "signal", "delete", "pause", "resume", "retry_now", "reset", "move_build"
]


class BatchOptions(TypedDict, total=False):
    kind: Literal["workflow", "activity"]
    """With `activity`, the filter and the action are for standalone activities."""
    reason: str | None
    """Recorded by a cancel, a terminate or a reset."""
    max_per_second: float | None
    """The default is as fast as leaves other callers undisturbed."""
    signal: object
    """For `signal`: its method or its name."""
    signal_args: Sequence[object]
    """That signal's arguments."""
    reset_to: Literal["first_workflow_task", "last_workflow_task"]
    """For `reset`: the task to run again."""
    build_id: str | None
    """For `move_build`. The default is the build that each task queue sends new runs to."""


@dataclass(kw_only=True)
class BatchDescription(Description):
    """How far a batch has come."""

    batch_id: str
    action: str
    query: str
    status: str
    """`running`, `completed` or `stopped`."""
    count: int
    done: int
    failed: int
    skipped: int
    """Runs that had ended or been deleted before their turn."""
    failures: list[Json]
    """The first twenty, each with `id`, `run_id`, `reason` and `message`."""
    start_time: datetime
    close_time: datetime | None


class BatchHandle:
    """One batch. It goes on in the server whether or not anyone waits for it."""

    def __init__(self, transport: Transport, batch_id: str) -> None:
        self.id = batch_id
        self.path = f"batches/{quote(batch_id)}"
        self._transport = transport

    def __repr__(self) -> str:
        return f"<BatchHandle {self.id!r}>"

    async def describe(self, *, wait: Duration | None = None) -> BatchDescription:
        """Its progress: now, or once it has ended or `wait` has passed."""
        answer = await self._transport.get(self.path, wire_fields(wait=wait))
        return described(answer, BatchDescription)

    async def wait(self) -> BatchDescription:
        """Wait for its end, however long. Runs that it failed on raise nothing: see `failed`."""
        while (batch := await self.describe(wait=LONG_POLL_SECONDS)).status == "running":
            pass
        return batch

    async def stop(self) -> BatchDescription:
        """Act on no further run. What was done stays done."""
        return described(await self._transport.post(f"{self.path}/stop", {}), BatchDescription)


def _request(action: BatchAction, query: str, options: BatchOptions) -> Json:
    fields: Json = {"action": action, "query": query, **options}
    signal, args = fields.pop("signal", None), fields.pop("signal_args", ())
    if signal is None:
        return wire_fields(**fields) | dict(argument_fields(args))
    definition = signal_definition(signal)
    arguments = argument_fields(args, definition.arg_types)
    return wire_fields(**fields, signal_name=definition.name) | dict(arguments)


class Batches:
    """A namespace's batch operations: `client.batches`."""

    def __init__(self, transport: Transport) -> None:
        self._transport = transport

    async def start(
        self,
        action: BatchAction,
        query: str,
        *,
        batch_id: str | None = None,
        **options: Unpack[BatchOptions],
    ) -> BatchHandle:
        """Apply `action` once to each run that matches the filter `query` now.

        Only `delete` and `reset` apply to closed runs. The default `batch_id` is a random one.
        """
        handle = self.get(new_request_id() if batch_id is None else batch_id)
        body = _request(action, query, options) | {"request_id": new_request_id()}
        await self._transport.post(handle.path, body)
        return handle

    async def count(self, action: BatchAction, query: str, **options: Unpack[BatchOptions]) -> int:
        """How many runs `start` would act on, given the same `action`, `query` and `options`."""
        body = _request(action, query, options) | {"dry_run": True}
        return int((await self._transport.post("batches/dry-run", body))["count"])

    def get(self, batch_id: str) -> BatchHandle:
        """A handle to the batch `batch_id`."""
        return BatchHandle(self._transport, batch_id)

    def list(self, *, page_size: int | None = None) -> AsyncIterator[BatchDescription]:
        """All of them, newest first, fetched `page_size` at a time."""
        query = {"page_size": page_size}
        return listed(self._transport, "batches", "batches", BatchDescription, query)
