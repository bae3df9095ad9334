"""What the handles of workflows and of standalone activities have in common."""

from abc import ABC, abstractmethod
from collections.abc import AsyncIterator
from typing import Any, ClassVar, Generic, Literal, Self, TypeVar, cast, overload

from tailrace.client.calls import LONG_POLL_SECONDS, listed, new_request_id
from tailrace.client.descriptions import StreamSummary
from tailrace.client.interceptors import StartInput, StopInput
from tailrace.client.sending import COLLECTIONS, Connection
from tailrace.client.streams import Stream
from tailrace.client.wire import Outcome, Started, UpdateState
from tailrace.converter import from_payload, wire_fields
from tailrace.errors import FailureError, from_outcome
from tailrace.records import Body
from tailrace.transport import quote

Result = TypeVar("Result")
Argument = TypeVar("Argument")


class ExecutionHandle(ABC, Generic[Result]):
    """A workflow or a standalone activity. A client makes these."""

    _kind: ClassVar[Literal["workflow", "activity"]]

    def __init__(
        self,
        connection: Connection,
        execution_id: str,
        run_id: str | None = None,
        result_type: Any = None,
    ) -> None:
        self.id = execution_id
        """The workflow's or the activity's id."""
        self.run_id = run_id
        """The run that calls go to. With None, it is whichever is current."""
        self.result_run_id = run_id
        """The run whose chain gives the result and the streams: after a start, the one started."""
        self.started = False
        """Whether this handle's start made a run, rather than found one."""
        self.path = f"{COLLECTIONS[self._kind]}/{quote(execution_id)}"
        """Where it is below the namespace."""
        self._connection = connection
        self._transport = connection.transport
        self._result_type = result_type
        self._type_name = ""
        self._run = {"run_id": run_id} if run_id else {}
        self._outcome: Outcome | None = None

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.id!r}>"

    @classmethod
    def _of_start(
        cls, connection: Connection, start: StartInput, answer: Started | UpdateState
    ) -> Self:
        handle = cls(connection, start.id, None, start.result_type)
        handle.result_run_id, handle.started = answer["run_id"], answer["started"]
        handle._type_name = start.name
        if answer.get("status") not in (None, "running"):
            handle._outcome = cast(Outcome, answer)
        return handle

    async def outcome(self) -> Outcome:
        """Wait for the end, however long: `status`, `run_id`, `result` and `failure`, as JSON."""
        outcome = self._outcome
        query = {"run_id": self.result_run_id, "wait": LONG_POLL_SECONDS}
        while outcome is None or outcome["status"] == "running":
            outcome = cast(Outcome, await self._transport.get(f"{self.path}/result", query))
            # Should the id be used again between two polls, this stays with its own chain.
            query["run_id"] = outcome["run_id"]
        return outcome

    async def result(self) -> Result:
        """Wait for the end, and return the result or raise an error whose `cause` says why not."""
        outcome = await self.outcome()
        if outcome["status"] != "completed":
            cause = from_outcome(outcome["status"], outcome.get("failure"))
            raise self._failure(outcome["status"].replace("_", " ")) from cause
        result: Result = from_payload(outcome.get("result"), self._result_type)
        return result

    @abstractmethod
    def _failure(self, status: str) -> FailureError: ...

    async def cancel(self, reason: str | None = None) -> None:
        """Ask it to stop. Its code decides how, and whether. `reason` is recorded."""
        await self._connection.outbound.cancel(self._stop_input(reason))

    async def terminate(self, reason: str | None = None) -> None:
        """End it at once, without running its code. `reason` becomes its failure's message."""
        await self._connection.outbound.terminate(self._stop_input(reason))

    async def pause(self) -> None:
        """Hold back its tasks until `resume`. Signals and timers are still recorded."""
        await self._mend("pause")

    async def resume(self) -> None:
        """End a pause."""
        await self._mend("resume")

    async def retry_now(self, activity_id: str | None = None) -> int:
        """End the backoff of all that has failed, or only of the activity `activity_id`.

        Returns how many backoffs it ended.
        """
        answer = await self._mend("retry-now", activity_id=activity_id)
        return int(answer["retried"])

    async def _mend(self, verb: str, **fields: str | None) -> Any:
        body = wire_fields(**fields, request_id=new_request_id())
        return await self._transport.post(f"{self.path}/{verb}", body, self._run)

    def _stop_input(self, reason: str | None) -> StopInput:
        return StopInput(kind=self._kind, id=self.id, run_id=self.run_id, reason=reason)

    @overload
    def stream(self, name: str = "output", *, body_type: type[Body]) -> Stream[Body]: ...
    @overload
    def stream(self, name: str = "output", *, body_type: Any = None) -> Stream[Any]: ...
    def stream(self, name: str = "output", *, body_type: Any = None) -> Stream[Any]:
        """Its stream `name`, which need not exist yet. Bodies are read as `body_type`."""
        path = f"{self.path}/streams/{quote(name)}"
        return Stream(self._connection.producers, path, body_type, self.result_run_id)

    def list_streams(self) -> AsyncIterator[StreamSummary]:
        """The streams that it owns."""
        query = {"run_id": self.result_run_id}
        return listed(self._transport, f"{self.path}/streams", "streams", StreamSummary, query)
