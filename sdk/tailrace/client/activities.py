"""Handles to standalone activities, and to attempts that are finished from outside a worker."""

from typing import Any

from tailrace.client.descriptions import ActivityDescription, described
from tailrace.client.execution import ExecutionHandle, Result
from tailrace.client.options import ActivityOptions
from tailrace.client.producers import Producers
from tailrace.client.streams import Stream
from tailrace.converter import wire_fields
from tailrace.definitions import activity_definition
from tailrace.errors import ActivityError, FailureError, to_failure
from tailrace.stream_writer import StreamWriter
from tailrace.transport import Transport


class ActivityHandle(ExecutionHandle[Result]):
    """A standalone activity."""

    _collection = "activities"
    _activity_type = ""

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
        definition = activity_definition(activity)
        fields = wire_fields(activity_type=definition.name, **options)
        fields["input"] = arg
        if "id" not in fields:
            raise TypeError("Starting an activity takes an id.")
        handle: ActivityHandle[Any] = ActivityHandle(
            producers, fields.pop("id"), None, result_type or definition.result_type
        )
        handle._activity_type = definition.name
        await handle._start(handle.path, fields, wait)
        return handle

    def _failure(self, status: str, cause: FailureError) -> FailureError:
        message = f"Activity {self.id!r} {status}: {cause}"
        return ActivityError(message, activity_type=self._activity_type, activity_id=self.id)

    async def describe(self) -> ActivityDescription:
        return described(await self._transport.get(self.path, self._run), ActivityDescription)


class AsyncActivityHandle:
    """One attempt of any activity, known by its task token. A stale one raises `NotFoundError`."""

    def __init__(self, transport: Transport, task_token: str) -> None:
        self._transport = transport
        self._token = {"task_token": task_token}

    async def complete(self, result: object = None) -> None:
        await self._reply("complete", {"result": result})

    async def fail(self, error: BaseException) -> None:
        await self._reply("fail", {"failure": to_failure(error)})

    async def heartbeat(self, details: object = None) -> bool:
        """Returns whether cancellation was requested. With no details, the earlier ones stay."""
        answer = await self._reply("heartbeat", {} if details is None else {"details": details})
        return bool(answer["cancel_requested"])

    async def report_cancellation(self, details: object = None) -> None:
        await self._reply("cancel", {"details": details})

    def writer(self, stream: Stream[Any]) -> StreamWriter[Any]:
        """Write as this attempt, so that a retry takes the records back."""
        return StreamWriter(self._transport, stream.path, self._token)

    async def _reply(self, verb: str, fields: dict[str, object]) -> Any:
        return await self._transport.post(f"activity-tasks/{verb}", self._token | fields)
