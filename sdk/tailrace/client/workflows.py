"""Handles to workflows and to their updates."""

from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing
from dataclasses import dataclass
from typing import Any, Generic, TypeVar, Unpack, overload

from tailrace.client.calls import LONG_POLL_SECONDS, new_request_id
from tailrace.client.channels import Channel
from tailrace.client.descriptions import WorkflowDescription, described
from tailrace.client.execution import Argument, ExecutionHandle, Result
from tailrace.client.options import StartPosition, WorkflowOptions
from tailrace.client.producers import Producers
from tailrace.converter import Duration, from_payload, wire_fields
from tailrace.definitions import (
    query_definition,
    signal_name,
    update_definition,
    workflow_definition,
)
from tailrace.errors import (
    ApiError,
    FailureError,
    QueryFailedError,
    UpdateFailedError,
    WorkflowFailureError,
    from_failure,
)
from tailrace.transport import Transport, is_passing, quote

DEFAULT_QUERY_WAIT_SECONDS = 10

Workflow = TypeVar("Workflow")
Answer = TypeVar("Answer")


@dataclass(slots=True)
class ConsumerAdvance:
    consumer_closed: bool
    successor_run_id: str | None
    successor_start_offset: int | None


class UpdateHandle(Generic[Answer]):
    def __init__(
        self,
        transport: Transport,
        workflow_path: str,
        update_id: str,
        run_id: str | None,
        result_type: Any,
    ) -> None:
        self.id = update_id
        self._transport = transport
        self._path = f"{workflow_path}/updates/{quote(update_id)}"
        self._run_id = run_id
        self._result_type = result_type
        self._state: dict[str, Any] = {"stage": "requested"}

    async def result(self) -> Answer:
        """Wait for the handler's answer, however long, or raise `UpdateFailedError`."""
        query = {"run_id": self._run_id, "wait": LONG_POLL_SECONDS}
        while self._state["stage"] == "requested":
            self._state = await self._transport.get(self._path, query)
        if failure := self._state.get("failure"):
            cause = from_failure(failure)
            rejected = self._state["stage"] == "rejected"
            message = f"The update {'was rejected' if rejected else 'failed'}: {cause}"
            raise UpdateFailedError(message, {"rejected": rejected}) from cause
        answer: Answer = from_payload(self._state.get("result"), self._result_type)
        return answer


class WorkflowHandle(ExecutionHandle[Result], Generic[Workflow, Result]):
    """A workflow. Signals, queries and updates are given as its methods, or by name."""

    _collection = "workflows"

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
        definition = workflow_definition(workflow)
        fields = wire_fields(workflow_type=definition.name, **options)
        fields["input"] = arg
        if "id" not in fields:
            raise TypeError("Starting a workflow takes an id.")
        handle: WorkflowHandle[Any, Any] = WorkflowHandle(
            producers, fields.pop("id"), None, result_type or definition.result_type
        )
        path = handle.path
        if signal := fields.pop("start_signal", None):
            path = f"{path}/signal-with-start/{quote(signal_name(signal))}"
            fields.pop("start_signal_arg", None)
            fields["signal_input"] = options.get("start_signal_arg")
        await handle._start(path, fields, wait)
        return handle

    def _failure(self, status: str, cause: FailureError) -> FailureError:
        return WorkflowFailureError(f"Workflow {self.id!r} {status}: {cause}")

    async def describe(self) -> WorkflowDescription:
        return described(await self._transport.get(self.path, self._run), WorkflowDescription)

    async def fetch_history(self) -> dict[str, Any]:
        """The run's events so far and the stream records that it read: JSON for a replayer."""
        history: dict[str, Any] = {"workflow_id": self.id, "events": [], "stream_slices": []}
        async for page in self._history_pages(include_records=True):
            history["run_id"] = page["run_id"]
            history["events"] += page["events"]
            history["stream_slices"] += page["stream_slices"]
        return history

    async def history(self, *, follow: bool = False) -> AsyncGenerator[dict[str, Any]]:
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

    @overload
    async def signal(
        self, signal: Callable[[Workflow], object], *, request_id: str | None = None
    ) -> None: ...
    @overload
    async def signal(
        self,
        signal: Callable[[Workflow, Argument], object],
        arg: Argument,
        *,
        request_id: str | None = None,
    ) -> None: ...
    @overload
    async def signal(
        self, signal: str, arg: object = None, *, request_id: str | None = None
    ) -> None: ...
    async def signal(
        self, signal: object, arg: object = None, *, request_id: str | None = None
    ) -> None:
        """Returns once the signal is stored. The workflow handles it exactly once."""
        body = {"input": arg, "request_id": request_id or new_request_id()}
        path = f"{self.path}/signal/{quote(signal_name(signal))}"
        await self._transport.post(path, body, self._run)

    @overload
    async def query(
        self, query: Callable[[Workflow], Answer], *, wait: Duration = ...
    ) -> Answer: ...
    @overload
    async def query(
        self, query: Callable[[Workflow, Argument], Answer], arg: Argument, *, wait: Duration = ...
    ) -> Answer: ...
    @overload
    async def query(
        self, query: str, arg: object = None, *, wait: Duration = ..., result_type: Any = None
    ) -> Any: ...
    async def query(
        self,
        query: object,
        arg: object = None,
        *,
        wait: Duration = DEFAULT_QUERY_WAIT_SECONDS,
        result_type: Any = None,
    ) -> Any:
        """Ask a worker for the workflow's state. With no answer within `wait`, it is a 503."""
        definition = query_definition(query)
        answer = await self._transport.call(
            "POST",
            f"{self.path}/query/{quote(definition.name)}",
            wire_fields(wait=wait) | {"input": arg},
            query=self._run,
            retry_if=_is_passing_and_not_for_want_of_a_worker,
        )
        if answer.get("failure"):
            cause = from_failure(answer["failure"])
            raise QueryFailedError(f"The query {definition.name!r} failed: {cause}") from cause
        return from_payload(answer.get("result"), result_type or definition.result_type)

    @overload
    async def execute_update(
        self, update: Callable[[Workflow], Awaitable[Answer]], *, update_id: str | None = None
    ) -> Answer: ...
    @overload
    async def execute_update(
        self, update: Callable[[Workflow], Answer], *, update_id: str | None = None
    ) -> Answer: ...
    @overload
    async def execute_update(
        self,
        update: Callable[[Workflow, Argument], Awaitable[Answer]],
        arg: Argument,
        *,
        update_id: str | None = None,
    ) -> Answer: ...
    @overload
    async def execute_update(
        self,
        update: Callable[[Workflow, Argument], Answer],
        arg: Argument,
        *,
        update_id: str | None = None,
    ) -> Answer: ...
    @overload
    async def execute_update(
        self,
        update: str,
        arg: object = None,
        *,
        update_id: str | None = None,
        result_type: Any = None,
    ) -> Any: ...
    async def execute_update(
        self,
        update: object,
        arg: object = None,
        *,
        update_id: str | None = None,
        result_type: Any = None,
    ) -> Any:
        """Send an update and wait for its answer."""
        handle = await self._send_update(update, arg, update_id, result_type, LONG_POLL_SECONDS)
        return await handle.result()

    async def start_update(
        self,
        update: Callable[..., object] | str,
        arg: object = None,
        *,
        update_id: str | None = None,
        result_type: Any = None,
    ) -> UpdateHandle[Any]:
        """Returns once the update is stored, before any worker has seen it."""
        return await self._send_update(update, arg, update_id, result_type, 0)

    def get_update_handle(self, update_id: str, *, result_type: Any = None) -> UpdateHandle[Any]:
        return UpdateHandle(self._transport, self.path, update_id, self.run_id, result_type)

    async def _send_update(
        self, update: object, arg: object, update_id: str | None, result_type: Any, wait: float
    ) -> UpdateHandle[Any]:
        definition = update_definition(update)
        body = {"input": arg, "update_id": update_id or new_request_id(), "wait": wait}
        path = f"{self.path}/update/{quote(definition.name)}"
        state = await self._transport.post(path, body, self._run)
        result_type = result_type or definition.result_type
        handle: UpdateHandle[Any] = UpdateHandle(
            self._transport, self.path, state["update_id"], state["run_id"], result_type
        )
        handle._state = state
        return handle

    async def reset(
        self, event_id: int, reason: str | None = None
    ) -> "WorkflowHandle[Workflow, Result]":
        """Run again from the workflow task that `event_id` started or ended, as a new run."""
        body = {
            "workflow_task_finish_event_id": event_id,
            "reason": reason,
            "request_id": new_request_id(),
        }
        answer = await self._transport.post(f"{self.path}/reset", body, self._run)
        handle: WorkflowHandle[Workflow, Result] = WorkflowHandle(
            self._producers, self.id, None, self._result_type
        )
        handle.result_run_id = answer["run_id"]
        return handle

    async def delete(self) -> None:
        await self._transport.call("DELETE", self.path, query=self._run)

    def channel(self, name: str) -> Channel:
        """A channel linked to the run, which hears it without subscribing."""
        return Channel(self._transport, f"{self.path}/channels/{quote(name)}", self.run_id)

    async def subscribe(
        self,
        stream_name: str | None = None,
        *,
        stream_id: str | None = None,
        **start: Unpack[StartPosition],
    ) -> int:
        """Deliver one of its own streams, or a standalone one, to it. Returns the start offset."""
        body = wire_fields(stream_name=stream_name, stream_id=stream_id, **start)
        answer = await self._transport.post(f"{self.path}/subscriptions", body, self._run)
        return int(answer["start_offset"])

    async def advance_consumer_head(self, stream_id: str) -> ConsumerAdvance:
        """For system admins: have the run look at a standalone stream's head again."""
        path = f"{self.path}/advance-consumer-head"
        answer = await self._transport.post(path, {"stream_id": stream_id}, self._run)
        return ConsumerAdvance(
            answer["consumer_closed"], answer["successor_run_id"], answer["successor_start_offset"]
        )


def _is_passing_and_not_for_want_of_a_worker(error: ApiError) -> bool:
    return is_passing(error) and error.reason != "query_unanswered"
