"""The methods of `Client` that start and find workflows."""

from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from dataclasses import replace
from typing import Any, Concatenate, Unpack, overload

from tailrace.client.calls import LONG_POLL_SECONDS, given_or_new_id, listed
from tailrace.client.descriptions import WorkflowSummary
from tailrace.client.execution import Argument, Result
from tailrace.client.inputs import NO_ARGUMENT, arguments, common_fields, start_input
from tailrace.client.interceptors import MessageInput, StartInput
from tailrace.client.options import WorkflowOptions
from tailrace.client.sending import Connection
from tailrace.client.updates import Answer, UpdateHandle
from tailrace.client.workflows import More, Workflow, WorkflowHandle
from tailrace.definitions import update_definition, workflow_definition
from tailrace.errors import TailraceError


class WorkflowStart:
    """The start that an update-with-start makes if its workflow is not running.

    Args:
        workflow: The workflow's run method, or its type's name.
        args: Its arguments.
        result_type: The type to read its result as. The default is the method's return type.
        options: See `WorkflowOptions`. Here `id_conflict_policy` defaults to `use_existing`.
    """

    def __init__(
        self,
        workflow: Callable[..., Awaitable[object]] | str,
        *args: object,
        result_type: Any = None,
        **options: Unpack[WorkflowOptions],
    ) -> None:
        self._input = start_input(workflow_definition(workflow), args, result_type, options)
        if self._input.signal is not None:
            raise TypeError("a start takes a start_signal or an update, not both")
        self._handle: WorkflowHandle[Any, Any] | None = None

    @property
    def handle(self) -> WorkflowHandle[Any, Any]:
        """The workflow that was started or found. It is there even if the update then failed."""
        if self._handle is None:
            raise TailraceError("This start has not been sent with an update yet.")
        return self._handle


class WorkflowCalls:
    _connection: Connection

    @overload
    async def start_workflow(
        self, workflow: Callable[[Workflow], Awaitable[Result]], **options: Unpack[WorkflowOptions]
    ) -> WorkflowHandle[Workflow, Result]: ...
    @overload
    async def start_workflow(
        self,
        workflow: Callable[[Workflow, Argument, *More], Awaitable[Result]],
        arg: Argument,
        *args: *More,
        **options: Unpack[WorkflowOptions],
    ) -> WorkflowHandle[Workflow, Result]: ...
    @overload
    async def start_workflow(
        self,
        workflow: str,
        arg: object = ...,
        *args: object,
        result_type: Any = None,
        **options: Unpack[WorkflowOptions],
    ) -> WorkflowHandle[Any, Any]: ...
    async def start_workflow(
        self,
        workflow: object,
        arg: object = NO_ARGUMENT,
        *args: object,
        result_type: Any = None,
        **options: Unpack[WorkflowOptions],
    ) -> WorkflowHandle[Any, Any]:
        """Start a workflow. Raises `WorkflowAlreadyStartedError` if its id is taken.

        Args:
            workflow: Its run method, or its type's name.
            arg: Its first argument.
            args: Its other arguments.
            result_type: The type to read its result as. The default is the method's return type.
            options: `id`, `task_queue` and the rest of `WorkflowOptions`.
        """
        definition, given = workflow_definition(workflow), arguments(arg, args)
        return await self._start_workflow(start_input(definition, given, result_type, options))

    @overload
    async def execute_workflow(
        self, workflow: Callable[[Workflow], Awaitable[Result]], **options: Unpack[WorkflowOptions]
    ) -> Result: ...
    @overload
    async def execute_workflow(
        self,
        workflow: Callable[[Workflow, Argument, *More], Awaitable[Result]],
        arg: Argument,
        *args: *More,
        **options: Unpack[WorkflowOptions],
    ) -> Result: ...
    @overload
    async def execute_workflow(
        self,
        workflow: str,
        arg: object = ...,
        *args: object,
        result_type: Any = None,
        **options: Unpack[WorkflowOptions],
    ) -> Any: ...
    async def execute_workflow(
        self,
        workflow: object,
        arg: object = NO_ARGUMENT,
        *args: object,
        result_type: Any = None,
        **options: Unpack[WorkflowOptions],
    ) -> Any:
        """Start a workflow and wait for its result: one request, if it ends within 30 s.

        `workflow`, `arg`, `args`, `result_type` and `options` are as in `start_workflow`.
        """
        definition, given = workflow_definition(workflow), arguments(arg, args)
        call = start_input(definition, given, result_type, options, waits=True)
        return await (await self._start_workflow(call)).result()

    async def _start_workflow(self, call: StartInput) -> WorkflowHandle[Any, Any]:
        answer = await self._connection.outbound.start_workflow(call)
        return WorkflowHandle._of_start(self._connection, call, answer)

    async def start_update_with_start(
        self,
        update: Callable[..., object] | str,
        *args: object,
        start: WorkflowStart,
        update_id: str | None = None,
        result_type: Any = None,
        headers: Mapping[str, Any] | None = None,
    ) -> UpdateHandle[Any]:
        """Send an update, starting its workflow first if need be. Both are stored, or neither.

        Args:
            update: The handler's method, or the update's name.
            args: Its arguments.
            start: The workflow, and how to start it. Afterwards `start.handle` leads to it.
            update_id: Names the update, and makes the call safe to repeat.
            result_type: The type to read the answer as. The default is the method's return type.
            headers: JSON values for the worker's interceptors, sent with the update.
        """
        fields = common_fields(update_definition(update), args, headers, result_type)
        return await self._update_with_start(fields, start, update_id, 0)

    @overload
    async def execute_update_with_start(
        self,
        update: Callable[..., Awaitable[Answer]],
        *args: object,
        start: WorkflowStart,
        update_id: str | None = None,
        headers: Mapping[str, Any] | None = None,
    ) -> Answer: ...
    @overload
    async def execute_update_with_start(
        self,
        update: Callable[..., Answer],
        *args: object,
        start: WorkflowStart,
        update_id: str | None = None,
        headers: Mapping[str, Any] | None = None,
    ) -> Answer: ...
    @overload
    async def execute_update_with_start(
        self,
        update: str,
        *args: object,
        start: WorkflowStart,
        update_id: str | None = None,
        result_type: Any = None,
        headers: Mapping[str, Any] | None = None,
    ) -> Any: ...
    async def execute_update_with_start(
        self,
        update: object,
        *args: object,
        start: WorkflowStart,
        update_id: str | None = None,
        result_type: Any = None,
        headers: Mapping[str, Any] | None = None,
    ) -> Any:
        """Send an update, starting its workflow first if need be, and wait for its answer.

        `update`, `args`, `start`, `update_id`, `result_type` and `headers` are as in
        `start_update_with_start`.
        """
        fields = common_fields(update_definition(update), args, headers, result_type)
        handle = await self._update_with_start(fields, start, update_id, LONG_POLL_SECONDS)
        return await handle.result()

    async def _update_with_start(
        self, fields: dict[str, Any], start: WorkflowStart, update_id: str | None, wait: float
    ) -> UpdateHandle[Any]:
        # A copy, since interceptors change it and the caller may send it again.
        kept = start._input
        starting = replace(kept, headers=dict(kept.headers), options=dict(kept.options))
        if update_id is None:
            update_id = given_or_new_id(kept.options.get("request_id"))
        call = MessageInput(**fields, workflow_id=kept.id, id=update_id, wait=wait)
        state = await self._connection.outbound.start_update_with_start(call, starting)
        start._handle = WorkflowHandle._of_start(self._connection, starting, state)
        ids = (starting.id, state["update_id"], state["run_id"])
        return UpdateHandle(self._connection.transport, *ids, call.result_type, state)

    def get_workflow_handle(
        self, workflow_id: str, *, run_id: str | None = None, result_type: Any = None
    ) -> WorkflowHandle[Any, Any]:
        """A handle to a workflow. Making one calls nothing.

        Args:
            workflow_id: The id that it was started with.
            run_id: One of its runs. The default is whichever is current at each call.
            result_type: The type to read its result as. The default is plain JSON.
        """
        return WorkflowHandle(self._connection, workflow_id, run_id, result_type)

    def get_workflow_handle_for(
        self,
        workflow: Callable[Concatenate[Workflow, ...], Awaitable[Result]],
        workflow_id: str,
        *,
        run_id: str | None = None,
    ) -> WorkflowHandle[Workflow, Result]:
        """The handle of `workflow_id` and `run_id`, typed by the run method `workflow`."""
        result_type = workflow_definition(workflow).result_type
        return WorkflowHandle(self._connection, workflow_id, run_id, result_type)

    def list_workflows(
        self, query: str | None = None, *, page_size: int | None = None
    ) -> AsyncIterator[WorkflowSummary]:
        """Runs, newest first.

        Args:
            query: A filter, such as `ExecutionStatus = 'running'`.
            page_size: How many to fetch with each request.
        """
        transport, fields = self._connection.transport, {"query": query, "page_size": page_size}
        return listed(transport, "workflows", "executions", WorkflowSummary, fields)

    async def count_workflows(self, query: str | None = None) -> int:
        """How many runs match the filter `query`."""
        answer = await self._connection.transport.get("workflow-count", {"query": query})
        return int(answer["count"])
