"""Handles to standalone activities, and to attempts that are finished from outside a worker."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any, Generic, TypeVar

from tailrace.temporal._options import EMPTY, build
from tailrace.temporal._unsupported import ExplainsMissing
from tailrace.temporal.client import _inputs as calls
from tailrace.temporal.client._base import ClientBase, Metadata, Timeout
from tailrace.temporal.client._descriptions import ActivityExecutionDescription
from tailrace.temporal.client._errors import ActivityFailureError

_Result = TypeVar("_Result")
_Input = TypeVar("_Input")


class ActivityHandle(ExplainsMissing, Generic[_Result]):
    """A standalone activity."""

    def __init__(
        self, client: ClientBase, id: str, *, run_id: str | None = None, result_type: Any = None
    ) -> None:
        self.id, self.run_id = id, run_id
        self._client, self._result_type = client, result_type

    def _input(self, shape: type[_Input], given: Mapping[str, Any]) -> _Input:
        return build(shape, given, activity_id=self.id, activity_run_id=self.run_id)

    async def result(
        self, *, rpc_metadata: Metadata = EMPTY, rpc_timeout: Timeout = None
    ) -> _Result:
        """Waits for the end, however long. Gives the result, or raises `ActivityFailureError`."""
        client = self._client
        outcome = await client._outcome(
            client.native.get_activity_handle(self.id, run_id=self.run_id)
        )
        result: _Result = client._result(outcome, self._result_type, ActivityFailureError)
        return result

    async def cancel(
        self,
        *,
        reason: str | None = None,
        rpc_metadata: Metadata = EMPTY,
        rpc_timeout: Timeout = None,
    ) -> None:
        """Asks it to stop. It hears of that when it heartbeats."""
        await self._client._outbound.cancel_activity(
            self._input(calls.CancelActivityInput, locals())
        )

    async def terminate(
        self,
        *,
        reason: str | None = None,
        rpc_metadata: Metadata = EMPTY,
        rpc_timeout: Timeout = None,
    ) -> None:
        """Ends it at once."""
        input = self._input(calls.TerminateActivityInput, locals())
        await self._client._outbound.terminate_activity(input)

    async def pause(
        self,
        *,
        reason: str | None = None,
        rpc_metadata: Metadata = EMPTY,
        rpc_timeout: Timeout = None,
    ) -> None:
        """Holds back its next attempts. One that is running goes on."""
        await self._client._outbound.pause_activity(self._input(calls.PauseActivityInput, locals()))

    async def unpause(
        self,
        *,
        reason: str | None = None,
        jitter: timedelta | None = None,
        rpc_metadata: Metadata = EMPTY,
        rpc_timeout: Timeout = None,
    ) -> None:
        """Lets its attempts start again, with no `jitter`."""
        input = self._input(calls.UnpauseActivityInput, locals())
        await self._client._outbound.unpause_activity(input)

    async def describe(
        self,
        *,
        include_input: bool = False,
        include_outcome: bool = False,
        include_heartbeat_details: bool = False,
        include_last_failure: bool = False,
        rpc_metadata: Metadata = EMPTY,
        rpc_timeout: Timeout = None,
    ) -> ActivityExecutionDescription:
        """Its status, its attempt, and its last heartbeat and failure."""
        input = self._input(calls.DescribeActivityInput, locals())
        found: ActivityExecutionDescription = await self._client._outbound.describe_activity(input)
        return found


class AsyncActivityHandle(ExplainsMissing):
    """One attempt of any activity, known by its task token."""

    def __init__(self, client: ClientBase, id_or_token: bytes) -> None:
        self._outbound, self._token = client._outbound, id_or_token

    async def heartbeat(
        self, *details: Any, rpc_metadata: Metadata = EMPTY, rpc_timeout: Timeout = None
    ) -> None:
        """Raises `AsyncActivityCancelledError` if it was asked to cancel."""
        input = build(calls.HeartbeatAsyncActivityInput, locals(), id_or_token=self._token)
        await self._outbound.heartbeat_async_activity(input)

    async def complete(
        self, result: Any = None, *, rpc_metadata: Metadata = EMPTY, rpc_timeout: Timeout = None
    ) -> None:
        """Ends the activity with `result`."""
        input = build(calls.CompleteAsyncActivityInput, locals(), id_or_token=self._token)
        await self._outbound.complete_async_activity(input)

    async def fail(
        self,
        error: Exception,
        *,
        last_heartbeat_details: Sequence[Any] = (),
        rpc_metadata: Metadata = EMPTY,
        rpc_timeout: Timeout = None,
    ) -> None:
        """Fails the attempt with `error`."""
        input = build(calls.FailAsyncActivityInput, locals(), id_or_token=self._token)
        await self._outbound.fail_async_activity(input)

    async def report_cancellation(
        self, *details: Any, rpc_metadata: Metadata = EMPTY, rpc_timeout: Timeout = None
    ) -> None:
        """Ends an activity that was asked to cancel."""
        input = build(calls.ReportCancellationAsyncActivityInput, locals(), id_or_token=self._token)
        await self._outbound.report_cancellation_async_activity(input)
