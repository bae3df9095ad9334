"""Interceptors, which wrap the calls into and out of workflows and activities, and plugins.

Each kind of interceptor is a link in a chain. Override the methods that you care about, and pass
the call on to `self.next`. A call's fields may be changed on the way. The first interceptor that a
worker is given is the first to see a call that comes in, and the last to see one that goes out.
"""

from collections.abc import Callable, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass
from typing import Any, NoReturn

from tailrace.codecs import PayloadCodec

Headers = dict[str, Any]
"""JSON values that travel beside a call's arguments, such as a trace's context."""


@dataclass(slots=True)
class ExecuteActivityInput:
    """One attempt of an activity: its `function`, its decoded `args` and its caller's `headers`."""

    function: Callable[..., Any]
    args: Sequence[Any]
    headers: Headers


@dataclass(slots=True)
class ExecuteWorkflowInput:
    """A run's start: the workflow's class `cls`, its decoded `args` and the start's `headers`."""

    cls: type
    args: Sequence[Any]
    headers: Headers


@dataclass(slots=True)
class HandleMessageInput:
    """A signal, query or update: its `name`, its decoded `args` and its sender's `headers`.

    `id` is an update's id, and None for the other two.
    """

    name: str
    args: Sequence[Any]
    headers: Headers
    id: str | None = None


@dataclass(slots=True)
class OutboundInput:
    """A call that workflow code makes.

    Attributes:
        name: The activity's type, the workflow's type or the signal's name.
        args: The arguments, not yet converted to JSON.
        options: The keyword arguments that the code gave. A signal's are `workflow_id`, and
            `run_id` or `first_run_id`.
        headers: Sent with the call. They start empty.
        arg_types: The receiver's type hint for each argument, where it is known.
        result_type: The type that the result is read as.
    """

    name: str
    args: Sequence[Any]
    options: dict[str, Any]
    headers: Headers
    arg_types: Sequence[Any] = ()
    result_type: Any = None


class ActivityOutboundInterceptor:
    """Wraps the calls that an activity's code makes. `next` is the rest of the chain."""

    def __init__(self, next: "ActivityOutboundInterceptor") -> None:  # noqa: A002
        self.next = next

    def heartbeat(self, details: object) -> None:
        """Wraps `activity.heartbeat(details)`."""
        self.next.heartbeat(details)


class ActivityInboundInterceptor:
    """Wraps one attempt of an activity, local or not. `next` is the rest of the chain."""

    def __init__(self, next: "ActivityInboundInterceptor") -> None:  # noqa: A002
        self.next = next

    def init(self, outbound: ActivityOutboundInterceptor) -> None:
        """Called first. To intercept outgoing calls, pass on a wrapper around `outbound`."""
        self.next.init(outbound)

    async def execute_activity(self, call: ExecuteActivityInput) -> Any:
        """Runs `call` and gives its result. `activity.info()` works here."""
        return await self.next.execute_activity(call)


class WorkflowOutboundInterceptor:
    """Wraps the calls that a workflow's code makes. `next` is the rest of the chain."""

    def __init__(self, next: "WorkflowOutboundInterceptor") -> None:  # noqa: A002
        self.next = next

    def start_activity(self, call: OutboundInput) -> Any:
        """Schedules the activity of `call`, and gives its `workflow.ActivityHandle`."""
        return self.next.start_activity(call)

    def start_local_activity(self, call: OutboundInput) -> Any:
        """Gives an awaitable that runs the local activity of `call` to its result."""
        return self.next.start_local_activity(call)

    async def start_child_workflow(self, call: OutboundInput) -> Any:
        """Gives the `workflow.ChildWorkflowHandle` of `call`, before the child exists."""
        return await self.next.start_child_workflow(call)

    async def signal_child_workflow(self, call: OutboundInput) -> None:
        """Sends the signal of `call` to a child, and waits for its delivery."""
        await self.next.signal_child_workflow(call)

    async def signal_external_workflow(self, call: OutboundInput) -> None:
        """Sends the signal of `call` to any other workflow, and waits for its delivery."""
        await self.next.signal_external_workflow(call)

    def continue_as_new(self, call: OutboundInput) -> NoReturn:
        """Ends the run, and starts the successor that `call` describes."""
        self.next.continue_as_new(call)


class WorkflowInboundInterceptor:
    """Wraps the calls into one run. `next` is the rest of the chain.

    It is workflow code: it runs again on replay, and must be deterministic.
    """

    def __init__(self, next: "WorkflowInboundInterceptor") -> None:  # noqa: A002
        self.next = next

    def init(self, outbound: WorkflowOutboundInterceptor) -> None:
        """Called first. To intercept outgoing calls, pass on a wrapper around `outbound`."""
        self.next.init(outbound)

    async def execute_workflow(self, call: ExecuteWorkflowInput) -> Any:
        """Runs the main method with the arguments of `call`, and gives its result."""
        return await self.next.execute_workflow(call)

    async def handle_signal(self, call: HandleMessageInput) -> None:
        """Runs the handler of the signal `call`."""
        await self.next.handle_signal(call)

    async def handle_query(self, call: HandleMessageInput) -> Any:
        """Answers the query `call`. It must change nothing, and wait for nothing."""
        return await self.next.handle_query(call)

    def handle_update_validator(self, call: HandleMessageInput) -> None:
        """Raises to reject the update `call`. It must change nothing, and a replay skips it."""
        self.next.handle_update_validator(call)

    async def handle_update_handler(self, call: HandleMessageInput) -> Any:
        """Runs the handler of the update `call`, and gives its result."""
        return await self.next.handle_update_handler(call)


class Interceptor:
    """What a worker is given. Override either method, or both."""

    def intercept_activity(self, next: ActivityInboundInterceptor) -> ActivityInboundInterceptor:  # noqa: A002
        """Called for each attempt of an activity. Gives a wrapper around `next`."""
        return next

    def intercept_workflow(self, next: WorkflowInboundInterceptor) -> WorkflowInboundInterceptor:  # noqa: A002
        """Called in workflow code whenever a run is loaded. Gives a wrapper around `next`."""
        return next


@dataclass(kw_only=True)
class Plugin:
    """What an integration adds to a client or a worker, as one argument.

    A worker uses its own plugins and its client's.

    Attributes:
        interceptors: A worker takes those that are an `Interceptor`, and a client its own kind.
        codecs: Added to the client's. A worker that is given the plugin itself refuses them.
        activities: Added to the worker's.
        workflows: Added to the worker's.
        failure_exception_types: Added to the worker's.
        running: Called with no arguments. Its context is open for as long as the worker runs.
    """

    interceptors: Sequence[object] = ()
    codecs: Sequence[PayloadCodec] = ()
    activities: Sequence[Callable[..., Any]] = ()
    workflows: Sequence[type] = ()
    failure_exception_types: Sequence[type[BaseException]] = ()
    running: Callable[[], AbstractAsyncContextManager[object]] = nullcontext
