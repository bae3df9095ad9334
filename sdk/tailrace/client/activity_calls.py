"""The methods of `Client` that start and find activities."""

from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any, Unpack, overload

from tailrace.client.activities import ActivityHandle, AsyncActivityHandle
from tailrace.client.calls import listed
from tailrace.client.descriptions import ActivitySummary
from tailrace.client.execution import Result
from tailrace.client.inputs import NO_ARGUMENT, arguments, start_input
from tailrace.client.interceptors import StartInput
from tailrace.client.options import ActivityOptions
from tailrace.client.sending import Connection
from tailrace.definitions import activity_definition


class ActivityCalls:
    _connection: Connection

    @overload
    async def start_activity(
        self,
        activity: Callable[..., Awaitable[Result]],
        arg: object = ...,
        *args: object,
        **options: Unpack[ActivityOptions],
    ) -> ActivityHandle[Result]: ...
    @overload
    async def start_activity(
        self,
        activity: Callable[..., Result],
        arg: object = ...,
        *args: object,
        **options: Unpack[ActivityOptions],
    ) -> ActivityHandle[Result]: ...
    @overload
    async def start_activity(
        self,
        activity: str,
        arg: object = ...,
        *args: object,
        result_type: Any = None,
        **options: Unpack[ActivityOptions],
    ) -> ActivityHandle[Any]: ...
    async def start_activity(
        self,
        activity: object,
        arg: object = NO_ARGUMENT,
        *args: object,
        result_type: Any = None,
        **options: Unpack[ActivityOptions],
    ) -> ActivityHandle[Any]:
        """Start an activity with no workflow around it.

        Args:
            activity: Its function, or its type's name.
            arg: Its first argument.
            args: Its other arguments.
            result_type: The type to read its result as. The default is the function's return type.
            options: `id`, `task_queue`, a timeout and the rest of `ActivityOptions`.
        """
        definition, given = activity_definition(activity), arguments(arg, args)
        return await self._start_activity(start_input(definition, given, result_type, options))

    @overload
    async def execute_activity(
        self,
        activity: Callable[..., Awaitable[Result]],
        arg: object = ...,
        *args: object,
        **options: Unpack[ActivityOptions],
    ) -> Result: ...
    @overload
    async def execute_activity(
        self,
        activity: Callable[..., Result],
        arg: object = ...,
        *args: object,
        **options: Unpack[ActivityOptions],
    ) -> Result: ...
    @overload
    async def execute_activity(
        self,
        activity: str,
        arg: object = ...,
        *args: object,
        result_type: Any = None,
        **options: Unpack[ActivityOptions],
    ) -> Any: ...
    async def execute_activity(
        self,
        activity: object,
        arg: object = NO_ARGUMENT,
        *args: object,
        result_type: Any = None,
        **options: Unpack[ActivityOptions],
    ) -> Any:
        """Start a standalone activity and wait for its result.

        `activity`, `arg`, `args`, `result_type` and `options` are as in `start_activity`.
        """
        definition, given = activity_definition(activity), arguments(arg, args)
        call = start_input(definition, given, result_type, options, waits=True)
        return await (await self._start_activity(call)).result()

    async def _start_activity(self, call: StartInput) -> ActivityHandle[Any]:
        answer = await self._connection.outbound.start_activity(call)
        return ActivityHandle._of_start(self._connection, call, answer)

    def get_activity_handle(
        self, activity_id: str, *, run_id: str | None = None, result_type: Any = None
    ) -> ActivityHandle[Any]:
        """A handle to a standalone activity. Making one calls nothing.

        Args:
            activity_id: The id that it was started with.
            run_id: One use of that id. The default is whichever is current at each call.
            result_type: The type to read its result as. The default is plain JSON.
        """
        return ActivityHandle(self._connection, activity_id, run_id, result_type)

    def list_activities(
        self, query: str | None = None, *, page_size: int | None = None
    ) -> AsyncIterator[ActivitySummary]:
        """Standalone activities that match the filter `query`, fetched `page_size` at a time."""
        transport, fields = self._connection.transport, {"query": query, "page_size": page_size}
        return listed(transport, "activities", "executions", ActivitySummary, fields)

    def get_async_activity_handle(self, task_token: str) -> AsyncActivityHandle:
        """A handle to the attempt whose `activity.info().task_token` is `task_token`."""
        return AsyncActivityHandle(self._connection.transport, task_token)
