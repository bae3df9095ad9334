"""Handles to updates."""

from typing import Any, Generic, TypeVar

from tailrace.client.calls import LONG_POLL_SECONDS
from tailrace.client.wire import UpdateState
from tailrace.converter import from_payload
from tailrace.errors import UpdateFailedError, from_failure
from tailrace.transport import Transport, quote

Answer = TypeVar("Answer")


class UpdateHandle(Generic[Answer]):
    """An update that was sent. Get one from a workflow's `start_update` or `get_update_handle`."""

    def __init__(
        self,
        transport: Transport,
        workflow_id: str,
        update_id: str,
        run_id: str | None,
        result_type: Any,
        state: UpdateState | None = None,
    ) -> None:
        self.id = update_id
        """The update's id."""
        self.workflow_id = workflow_id
        """The workflow that it was sent to."""
        self.run_id = run_id
        """The run that took it, if that is known."""
        self._transport = transport
        self._result_type = result_type
        self._state = state

    async def result(self) -> Answer:
        """Wait for the handler's answer, however long, or raise `UpdateFailedError`."""
        path = f"workflows/{quote(self.workflow_id)}/updates/{quote(self.id)}"
        query = {"run_id": self.run_id, "wait": LONG_POLL_SECONDS}
        while (state := self._state) is None or state["stage"] == "requested":
            self._state = await self._transport.get(path, query)
        if failure := state.get("failure"):
            cause = from_failure(failure)
            rejected = state["stage"] == "rejected"
            message = f"The update {'was rejected' if rejected else 'failed'}: {cause}"
            raise UpdateFailedError(message, {"rejected": rejected}) from cause
        answer: Answer = from_payload(state.get("result"), self._result_type)
        return answer
