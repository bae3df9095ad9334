"""Client interceptors, which wrap the calls that start, message and stop work.

Each is a link in a chain. Override the methods that you care about, and pass the call on to
`self.next`. A call's fields may be changed on the way. The first interceptor that a client is given
is the first to see a call, and it sees it once, however often the request is retried.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from tailrace.client.wire import Started, UpdateState
from tailrace.converter import Duration
from tailrace.interceptors import Headers


@dataclass(slots=True, kw_only=True)
class CallInput:
    """What starts and messages have in common.

    Attributes:
        name: The workflow's or the activity's type, or the signal's, query's or update's name.
        args: The arguments, not yet converted to JSON.
        headers: Sent with the call, for the worker's interceptors.
        arg_types: The receiver's type hint for each argument, where it is known.
        result_type: The type that the result is read as.
    """

    name: str
    args: Sequence[Any]
    headers: Headers = field(default_factory=dict)
    arg_types: Sequence[Any] = ()
    result_type: Any = None


@dataclass(slots=True, kw_only=True)
class StartInput(CallInput):
    """The start of a workflow or of a standalone activity.

    Attributes:
        id: The workflow's or the activity's id.
        options: The other keyword arguments of the start, such as `task_queue`.
        signal: For signal-with-start, the signal.
        wait: How long the same request waits for the outcome, or None.
    """

    id: str
    options: dict[str, Any]
    signal: CallInput | None = None
    wait: Duration | None = None


@dataclass(slots=True, kw_only=True)
class MessageInput(CallInput):
    """A signal, a query or an update.

    Attributes:
        workflow_id: The workflow that it goes to.
        run_id: Its run, or None for the current one.
        id: A signal's request id, or an update's id. A query has none.
        wait: How long the request waits for a query's or an update's answer.
    """

    workflow_id: str
    run_id: str | None = None
    id: str | None = None
    wait: Duration | None = None


@dataclass(slots=True, kw_only=True)
class StopInput:
    """A request to cancel or to terminate.

    Attributes:
        kind: Whether it is for a workflow or a standalone activity.
        id: That workflow's or activity's id.
        run_id: Its run, or None for the current one.
        reason: Recorded in the history.
    """

    kind: Literal["workflow", "activity"]
    id: str
    run_id: str | None
    reason: str | None


class ClientOutboundInterceptor:
    """Wraps a client's calls. `next` is the rest of the chain."""

    def __init__(self, next: "ClientOutboundInterceptor") -> None:  # noqa: A002
        self.next = next

    async def start_workflow(self, call: StartInput) -> Started:
        """Starts the workflow of `call`, with its signal if it has one."""
        return await self.next.start_workflow(call)

    async def start_activity(self, call: StartInput) -> Started:
        """Starts the standalone activity of `call`."""
        return await self.next.start_activity(call)

    async def signal_workflow(self, call: MessageInput) -> None:
        """Sends the signal `call`."""
        await self.next.signal_workflow(call)

    async def query_workflow(self, call: MessageInput) -> Any:
        """Asks the query `call`, and gives its answer."""
        return await self.next.query_workflow(call)

    async def start_update(self, call: MessageInput) -> UpdateState:
        """Sends the update `call`."""
        return await self.next.start_update(call)

    async def start_update_with_start(self, call: MessageInput, start: StartInput) -> UpdateState:
        """Sends the update `call`, after making `start` if the workflow is not running."""
        return await self.next.start_update_with_start(call, start)

    async def cancel(self, call: StopInput) -> None:
        """Asks the workflow or the activity of `call` to stop."""
        await self.next.cancel(call)

    async def terminate(self, call: StopInput) -> None:
        """Ends the workflow or the activity of `call` at once."""
        await self.next.terminate(call)


class ClientInterceptor:
    """What a client is given. If it is a `tailrace.Interceptor` too, its workers use it."""

    def intercept_client(self, next: ClientOutboundInterceptor) -> ClientOutboundInterceptor:  # noqa: A002
        """Called once for each client. Gives a wrapper around `next`."""
        return next
