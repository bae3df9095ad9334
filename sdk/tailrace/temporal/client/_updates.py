"""Handles to updates."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any, Generic, TypeVar

from tailrace.client.updates import UpdateHandle
from tailrace.client.wire import UpdateState
from tailrace.errors import UpdateFailedError
from tailrace.temporal._failures import from_sdk
from tailrace.temporal._options import EMPTY
from tailrace.temporal.client._base import ClientBase, Metadata, Timeout
from tailrace.temporal.client._errors import (
    WorkflowUpdateFailedError,
    WorkflowUpdateRPCTimeoutOrCancelledError,
)
from tailrace.temporal.exceptions import ApplicationError
from tailrace.temporal.service import RPCError, RPCStatusCode, _call

_Result = TypeVar("_Result")


@asynccontextmanager
async def update_call(timeout: Timeout) -> AsyncIterator[None]:
    try:
        async with _call(timeout):
            yield
    except RPCError as error:
        if error.status is not RPCStatusCode.DEADLINE_EXCEEDED:
            raise
        raise WorkflowUpdateRPCTimeoutOrCancelledError from error


class WorkflowUpdateHandle(Generic[_Result]):
    """An update that was sent."""

    def __init__(
        self,
        client: ClientBase,
        id: str,
        workflow_id: str,
        *,
        workflow_run_id: str | None = None,
        result_type: Any = None,
        known_outcome: UpdateState | None = None,
    ) -> None:
        self.id, self.workflow_id, self.workflow_run_id = id, workflow_id, workflow_run_id
        self._client, self._result_type, self._state = client, result_type, known_outcome

    async def result(
        self, *, rpc_metadata: Metadata = EMPTY, rpc_timeout: Timeout = None
    ) -> _Result:
        """Waits for the handler's answer, or raises `WorkflowUpdateFailedError`."""
        values = self._client._values
        try:
            result: _Result = values.read(await self._answer(rpc_timeout), self._result_type)
        except UpdateFailedError as error:
            cause = from_sdk(error.cause or error, values)
            if isinstance(cause, ApplicationError) and cause.type == "UpdateUnanswered":
                cause.type, cause.non_retryable = "AcceptedUpdateCompletedWorkflow", True
            raise WorkflowUpdateFailedError(cause) from cause
        return result

    async def _answer(self, timeout: Timeout) -> Any:
        ids = (self.workflow_id, self.id, self.workflow_run_id)
        handle = UpdateHandle[Any](self._client.native.transport, *ids, None, self._state)
        try:
            async with update_call(timeout):
                return await handle.result()
        finally:
            self._state = handle._state
