"""Handles to workflows."""

from collections.abc import AsyncGenerator, Awaitable, Callable, Mapping
from contextlib import aclosing
from dataclasses import dataclass
from typing import Any, Generic, TypedDict, TypeVar, TypeVarTuple, Unpack, overload

from tailrace.client.calls import LONG_POLL_SECONDS, given_or_new_id, new_request_id
from tailrace.client.channels import Channel
from tailrace.client.descriptions import WorkflowDescription, described
from tailrace.client.execution import Argument, ExecutionHandle, Result
from tailrace.client.inputs import NO_ARGUMENT, arguments, common_fields, start_input
from tailrace.client.interceptors import MessageInput
from tailrace.client.options import StartPosition, WorkflowOptions
from tailrace.client.producers import Producers
from tailrace.client.sending import connect
from tailrace.client.updates import Answer, UpdateHandle
from tailrace.client.wire import History
from tailrace.converter import Duration, wire_fields
from tailrace.definitions import (
    query_definition,
    signal_definition,
    update_definition,
    workflow_definition,
)
from tailrace.errors import FailureError, WorkflowFailureError
from tailrace.transport import quote
from tailrace.wire import Event

__all__ = ["ConsumerAdvance", "UpdateHandle", "Workflow", "WorkflowHandle"]

DEFAULT_QUERY_WAIT_SECONDS = 10

Workflow = TypeVar("Workflow")
More = TypeVarTuple("More")


class _MessageOptions(TypedDict, total=False):
    headers: Mapping[str, Any] | None


class _SignalOptions(_MessageOptions, total=False):
    request_id: str | None


class _QueryOptions(_MessageOptions, total=False):
    wait: Duration


class _UpdateOptions(_MessageOptions, total=False):
    update_id: str | None


@dataclass(slots=True)
class ConsumerAdvance:
    """Whether a stream's consumer has closed, and where its successor starts if it has one."""

    consumer_closed: bool
    successor_run_id: str | None
    successor_start_offset: int | None


class WorkflowHandle(ExecutionHandle[Result], Generic[Workflow, Result]):
    """A workflow. Get one from `Client.start_workflow` or `get_workflow_handle`."""

    _kind = "workflow"

    @staticmethod
    async def start(
        producers: Producers,
        workflow: object,
        arg: object,
        result_type: Any,
        options: WorkflowOptions,
        *,
        wait: bool,
    ) -> "WorkflowHandle[Any, Any]":
        """`Client.start_workflow` of `workflow`, `arg`, `result_type` and `options`.

        It is kept for programs of release 0.1, and passes no interceptor. `producers` are a
        client's, and with `wait` the same request waits for the outcome.
        """
        connection = connect(producers.transport, ())
        call = start_input(workflow_definition(workflow), (arg,), result_type, options, waits=wait)
        return WorkflowHandle._of_start(
            connection, call, await connection.outbound.start_workflow(call)
        )

    def _failure(self, status: str) -> FailureError:
        return WorkflowFailureError(f"Workflow {self.id!r} {status}.")

    async def describe(self) -> WorkflowDescription:
        """The run's status, memo and pending work."""
        return described(await self._transport.get(self.path, self._run), WorkflowDescription)

    async def fetch_history(self) -> History:
        """The run's events so far and the stream records that it read: JSON for a `Replayer`."""
        history = History(workflow_id=self.id, run_id="", events=[], stream_slices=[])
        async for page in self._history_pages(include_records=True):
            history["run_id"] = page["run_id"]
            history["events"] += page["events"]
            history["stream_slices"] += page["stream_slices"]
        return history

    async def history(self, *, follow: bool = False) -> AsyncGenerator[Event]:
        """The run's events so far; with `follow`, also those to come, until it closes."""
        wait = LONG_POLL_SECONDS if follow else 0
        async with aclosing(self._history_pages(wait=wait)) as pages:
            async for page in pages:
                for event in page["events"]:
                    yield event

    async def _history_pages(self, **options: Any) -> AsyncGenerator[dict[str, Any]]:
        query = options | self._run
        while True:
            page = await self._transport.get(f"{self.path}/history", query)
            yield page
            if page["done"] or not (page["events"] or options.get("wait")):
                return
            query |= {"run_id": page["run_id"], "from_event_id": page["next_event_id"]}

    def _message(self, fields: dict[str, Any], **more: Any) -> MessageInput:
        return MessageInput(workflow_id=self.id, run_id=self.run_id, **fields, **more)

    @overload
    async def signal(
        self, signal: Callable[[Workflow], object], **options: Unpack[_SignalOptions]
    ) -> None: ...
    @overload
    async def signal(
        self,
        signal: Callable[[Workflow, Argument, *More], object],
        arg: Argument,
        *args: *More,
        **options: Unpack[_SignalOptions],
    ) -> None: ...
    @overload
    async def signal(
        self, signal: str, arg: object = ..., *args: object, **options: Unpack[_SignalOptions]
    ) -> None: ...
    async def signal(
        self,
        signal: object,
        arg: object = NO_ARGUMENT,
        *args: object,
        request_id: str | None = None,
        headers: Mapping[str, Any] | None = None,
    ) -> None:
        """Send a signal, and return once it is stored. The workflow handles it exactly once.

        Args:
            signal: The handler's method, or the signal's name.
            arg: Its first argument.
            args: Its other arguments.
            request_id: Makes the call safe to repeat from another process too.
            headers: JSON values for the worker's interceptors.
        """
        fields = common_fields(signal_definition(signal), arguments(arg, args), headers, Any)
        call = self._message(fields, id=given_or_new_id(request_id))
        await self._connection.outbound.signal_workflow(call)

    @overload
    async def query(
        self, query: Callable[[Workflow], Awaitable[Answer]], **options: Unpack[_QueryOptions]
    ) -> Answer: ...
    @overload
    async def query(
        self, query: Callable[[Workflow], Answer], **options: Unpack[_QueryOptions]
    ) -> Answer: ...
    @overload
    async def query(
        self,
        query: Callable[[Workflow, Argument, *More], Awaitable[Answer]],
        arg: Argument,
        *args: *More,
        **options: Unpack[_QueryOptions],
    ) -> Answer: ...
    @overload
    async def query(
        self,
        query: Callable[[Workflow, Argument, *More], Answer],
        arg: Argument,
        *args: *More,
        **options: Unpack[_QueryOptions],
    ) -> Answer: ...
    @overload
    async def query(
        self,
        query: str,
        arg: object = ...,
        *args: object,
        result_type: Any = None,
        **options: Unpack[_QueryOptions],
    ) -> Any: ...
    async def query(
        self,
        query: object,
        arg: object = NO_ARGUMENT,
        *args: object,
        wait: Duration = DEFAULT_QUERY_WAIT_SECONDS,
        result_type: Any = None,
        headers: Mapping[str, Any] | None = None,
    ) -> Any:
        """Ask a worker for the workflow's state. Raises `QueryFailedError` if its handler does.

        Args:
            query: The handler's method, or the query's name.
            arg: Its first argument.
            args: Its other arguments.
            wait: How long a worker has to answer. After that it is an `ApiError` of status 503.
            result_type: The type to read the answer as. The default is the method's return type.
            headers: JSON values for the worker's interceptors.
        """
        fields = common_fields(query_definition(query), arguments(arg, args), headers, result_type)
        return await self._connection.outbound.query_workflow(self._message(fields, wait=wait))

    @overload
    async def execute_update(
        self, update: Callable[[Workflow], Awaitable[Answer]], **options: Unpack[_UpdateOptions]
    ) -> Answer: ...
    @overload
    async def execute_update(
        self, update: Callable[[Workflow], Answer], **options: Unpack[_UpdateOptions]
    ) -> Answer: ...
    @overload
    async def execute_update(
        self,
        update: Callable[[Workflow, Argument, *More], Awaitable[Answer]],
        arg: Argument,
        *args: *More,
        **options: Unpack[_UpdateOptions],
    ) -> Answer: ...
    @overload
    async def execute_update(
        self,
        update: Callable[[Workflow, Argument, *More], Answer],
        arg: Argument,
        *args: *More,
        **options: Unpack[_UpdateOptions],
    ) -> Answer: ...
    @overload
    async def execute_update(
        self,
        update: str,
        arg: object = ...,
        *args: object,
        result_type: Any = None,
        **options: Unpack[_UpdateOptions],
    ) -> Any: ...
    async def execute_update(
        self,
        update: object,
        arg: object = NO_ARGUMENT,
        *args: object,
        update_id: str | None = None,
        result_type: Any = None,
        headers: Mapping[str, Any] | None = None,
    ) -> Any:
        """Send an update and wait for its answer. Raises `UpdateFailedError` if it has none.

        Args:
            update: The handler's method, or the update's name.
            arg: Its first argument.
            args: Its other arguments.
            update_id: Names the update, and makes the call safe to repeat.
            result_type: The type to read the answer as. The default is the method's return type.
            headers: JSON values for the worker's interceptors.
        """
        definition = update_definition(update)
        fields = common_fields(definition, arguments(arg, args), headers, result_type)
        return await (await self._send_update(fields, update_id, LONG_POLL_SECONDS)).result()

    async def start_update(
        self,
        update: Callable[..., object] | str,
        arg: object = NO_ARGUMENT,
        *args: object,
        update_id: str | None = None,
        result_type: Any = None,
        headers: Mapping[str, Any] | None = None,
    ) -> UpdateHandle[Any]:
        """Send an update, and return once it is stored, before any worker has seen it.

        `update`, `arg`, `args`, `update_id`, `result_type` and `headers` are as in
        `execute_update`.
        """
        definition = update_definition(update)
        fields = common_fields(definition, arguments(arg, args), headers, result_type)
        return await self._send_update(fields, update_id, 0)

    def get_update_handle(self, update_id: str, *, result_type: Any = None) -> UpdateHandle[Any]:
        """The update that was sent as `update_id`, with its answer read as `result_type`."""
        return UpdateHandle(self._transport, self.id, update_id, self.run_id, result_type)

    async def _send_update(
        self, fields: dict[str, Any], update_id: str | None, wait: float
    ) -> UpdateHandle[Any]:
        call = self._message(fields, id=given_or_new_id(update_id), wait=wait)
        state = await self._connection.outbound.start_update(call)
        ids = (call.workflow_id, state["update_id"], state["run_id"])
        return UpdateHandle(self._transport, *ids, call.result_type, state)

    async def move_build(self, build_id: str | None = None) -> None:
        """Pin the run to another build, whose code must be able to replay its history.

        Args:
            build_id: The default is the build that its task queue sends new runs to.
        """
        await self._mend("move-build", build_id=build_id)

    async def reset(
        self,
        event_id: int,
        reason: str | None = None,
        *,
        expected_current_run_id: str | None = None,
    ) -> "WorkflowHandle[Workflow, Result]":
        """Run again from an earlier workflow task, as a new run. The current run is terminated.

        Args:
            event_id: An event that started or ended that task.
            reason: Recorded in the history.
            expected_current_run_id: The reset is refused if another run is current.
        """
        body = wire_fields(
            workflow_task_finish_event_id=event_id,
            reason=reason,
            request_id=new_request_id(),
            expected_current_run_id=expected_current_run_id,
        )
        answer = await self._transport.post(f"{self.path}/reset", body, self._run)
        handle: WorkflowHandle[Workflow, Result] = WorkflowHandle(
            self._connection, self.id, None, self._result_type
        )
        handle.result_run_id = answer["run_id"]
        return handle

    async def delete(self) -> None:
        """Delete the run and its history."""
        await self._transport.call("DELETE", self.path, query=self._run)

    def channel(self, name: str) -> Channel:
        """The channel `name` that is linked to the run, which hears it without subscribing."""
        return Channel(self._transport, f"{self.path}/channels/{quote(name)}", self.run_id)

    async def subscribe(
        self,
        stream_name: str | None = None,
        *,
        stream_id: str | None = None,
        **start: Unpack[StartPosition],
    ) -> int:
        """Deliver a stream's records to the workflow. Returns the offset that they start at.

        Args:
            stream_name: One of its own streams.
            stream_id: Or a standalone one.
            start: Where to start: see `StartPosition`.
        """
        body = wire_fields(stream_name=stream_name, stream_id=stream_id, **start)
        answer = await self._transport.post(f"{self.path}/subscriptions", body, self._run)
        return int(answer["start_offset"])

    async def advance_consumer_head(self, stream_id: str) -> ConsumerAdvance:
        """For system admins: have the run look again at the head of the stream `stream_id`."""
        path = f"{self.path}/advance-consumer-head"
        answer = await self._transport.post(path, {"stream_id": stream_id}, self._run)
        return ConsumerAdvance(
            answer["consumer_closed"], answer["successor_run_id"], answer["successor_start_offset"]
        )
