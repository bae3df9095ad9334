"""What the handles of workflows and of standalone activities have in common."""

from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Mapping
from typing import Any, ClassVar, Generic, TypeVar, overload

from tailrace.client.calls import LONG_POLL_SECONDS, listed, new_request_id
from tailrace.client.descriptions import StreamSummary
from tailrace.client.producers import Producers
from tailrace.client.streams import Stream
from tailrace.converter import from_payload
from tailrace.errors import FailureError, from_outcome
from tailrace.records import Body
from tailrace.transport import quote

Result = TypeVar("Result")
Argument = TypeVar("Argument")


class ExecutionHandle(ABC, Generic[Result]):
    _collection: ClassVar[str]

    def __init__(
        self,
        producers: Producers,
        execution_id: str,
        run_id: str | None = None,
        result_type: Any = None,
    ) -> None:
        self.id = execution_id
        self.run_id = run_id
        """The run that calls go to. With None, it is whichever is current."""
        self.result_run_id = run_id
        """The run whose chain gives the result and the streams: after a start, the one started."""
        self.started = False
        """Whether this handle's start made a run, rather than found one."""
        self.path = f"{self._collection}/{quote(execution_id)}"
        self._producers = producers
        self._transport = producers.transport
        self._result_type = result_type
        self._run = {"run_id": run_id} if run_id else {}
        self._outcome: Mapping[str, Any] | None = None

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.id!r}>"

    async def _start(self, path: str, fields: dict[str, Any], wait: bool) -> Mapping[str, Any]:
        fields.setdefault("request_id", new_request_id())
        if wait:
            fields["wait"] = LONG_POLL_SECONDS
        answer: dict[str, Any] = await self._transport.post(path, fields)
        self.result_run_id = answer["run_id"]
        self.started = answer["started"]
        if wait and answer["status"] != "running":
            self._outcome = answer
        return answer

    async def outcome(self) -> Mapping[str, Any]:
        """Wait for the end, however long: `status`, `run_id`, `result` and `failure`, as JSON."""
        outcome = self._outcome
        query = {"run_id": self.result_run_id, "wait": LONG_POLL_SECONDS}
        while outcome is None or outcome["status"] == "running":
            outcome = await self._transport.get(f"{self.path}/result", query)
            # Should the id be used again between two polls, this stays with its own chain.
            query["run_id"] = outcome["run_id"]
        return outcome

    async def result(self) -> Result:
        """Wait for the end, and return the result or raise why there is none."""
        outcome = await self.outcome()
        if outcome["status"] != "completed":
            cause = from_outcome(outcome["status"], outcome.get("failure"))
            raise self._failure(outcome["status"].replace("_", " "), cause) from cause
        result: Result = from_payload(outcome.get("result"), self._result_type)
        return result

    @abstractmethod
    def _failure(self, status: str, cause: FailureError) -> FailureError: ...

    async def cancel(self, reason: str | None = None) -> None:
        """Ask it to stop. Its code decides how, and whether."""
        await self._stop("cancel", reason)

    async def terminate(self, reason: str | None = None) -> None:
        """End it at once, without running its code."""
        await self._stop("terminate", reason)

    async def _stop(self, verb: str, reason: str | None) -> None:
        body = {"reason": reason, "request_id": new_request_id()}
        await self._transport.post(f"{self.path}/{verb}", body, self._run)

    @overload
    def stream(self, name: str = "output", *, body_type: type[Body]) -> Stream[Body]: ...
    @overload
    def stream(self, name: str = "output", *, body_type: Any = None) -> Stream[Any]: ...
    def stream(self, name: str = "output", *, body_type: Any = None) -> Stream[Any]:
        """One of its streams, which need not have been written to yet."""
        path = f"{self.path}/streams/{quote(name)}"
        return Stream(self._producers, path, body_type, self.result_run_id)

    def list_streams(self) -> AsyncIterator[StreamSummary]:
        query = {"run_id": self.result_run_id}
        return listed(self._transport, f"{self.path}/streams", "streams", StreamSummary, query)
