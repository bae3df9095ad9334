"""Handles to standalone activities, and to attempts that are finished from outside a worker."""

from typing import Any

from tailrace.client.descriptions import ActivityDescription, described
from tailrace.client.execution import ExecutionHandle, Result
from tailrace.client.inputs import start_input
from tailrace.client.options import ActivityOptions
from tailrace.client.producers import Producers
from tailrace.client.sending import connect
from tailrace.client.streams import Stream
from tailrace.converter import to_payload
from tailrace.definitions import activity_definition
from tailrace.errors import ActivityError, FailureError, to_failure
from tailrace.stream_writer import StreamWriter
from tailrace.transport import Transport


class ActivityHandle(ExecutionHandle[Result]):
    """A standalone activity. Get one from `Client.start_activity` or `get_activity_handle`."""

    _kind = "activity"

    @staticmethod
    async def start(
        producers: Producers,
        activity: object,
        arg: object,
        result_type: Any,
        options: ActivityOptions,
        *,
        wait: bool,
    ) -> "ActivityHandle[Any]":
        """`Client.start_activity` of `activity`, `arg`, `result_type` and `options`.

        It is kept for programs of release 0.1, and passes no interceptor. `producers` are a
        client's, and with `wait` the same request waits for the outcome.
        """
        connection = connect(producers.transport, ())
        call = start_input(activity_definition(activity), (arg,), result_type, options, waits=wait)
        return ActivityHandle._of_start(
            connection, call, await connection.outbound.start_activity(call)
        )

    def _failure(self, status: str) -> FailureError:
        message = f"Activity {self.id!r} {status}."
        return ActivityError(message, activity_type=self._type_name, activity_id=self.id)

    async def describe(self) -> ActivityDescription:
        """Its status, its attempt, and its last heartbeat and failure."""
        return described(await self._transport.get(self.path, self._run), ActivityDescription)


class AsyncActivityHandle:
    """One attempt of any activity, known by its task token. A stale one raises `NotFoundError`."""

    def __init__(self, transport: Transport, task_token: str) -> None:
        self._transport = transport
        self._token = {"task_token": task_token}

    async def complete(self, result: object = None) -> None:
        """End the activity with `result`."""
        await self._reply("complete", {"result": to_payload(result)})

    async def fail(self, error: BaseException, *, details: object = None) -> None:
        """Fail the attempt with `error`. The next attempt gets `details` as its heartbeat's."""
        await self._reply("fail", {"failure": to_failure(error)} | _details_field(details))

    async def heartbeat(self, details: object = None) -> bool:
        """Returns whether cancellation was requested. With no `details`, the earlier ones stay."""
        return bool((await self._reply("heartbeat", _details_field(details)))["cancel_requested"])

    async def report_cancellation(self, details: object = None) -> None:
        """End an activity that was asked to cancel. `details` go into its `CancelledError`."""
        await self._reply("cancel", _details_field(details))

    def writer(self, stream: Stream[Any]) -> StreamWriter[Any]:
        """Write to `stream` as this attempt, so that a retry takes the records back."""
        return StreamWriter(self._transport, stream.path, self._token)

    async def _reply(self, verb: str, fields: dict[str, Any]) -> Any:
        return await self._transport.post(f"activity-tasks/{verb}", self._token | fields)


def _details_field(details: object) -> dict[str, Any]:
    return {} if details is None else {"details": to_payload(details)}
