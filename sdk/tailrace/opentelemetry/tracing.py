"""Spans for a client's calls and for activities, and the interceptor that users are given."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from opentelemetry import context, propagate, trace
from opentelemetry.trace import SpanKind, Tracer, TracerProvider

from tailrace import activity
from tailrace.client.interceptors import (
    CallInput,
    ClientInterceptor,
    ClientOutboundInterceptor,
    MessageInput,
    StartInput,
    StopInput,
)
from tailrace.client.wire import Started, UpdateState
from tailrace.interceptors import (
    ActivityInboundInterceptor,
    ExecuteActivityInput,
    Interceptor,
    WorkflowInboundInterceptor,
)
from tailrace.opentelemetry.carrying import attributes, context_of, put_context
from tailrace.opentelemetry.workflow_tracing import TracedWorkflow
from tailrace.transport import extra_headers


class TracingInterceptor(ClientInterceptor, Interceptor):
    """Carries one trace from a client through the server, workflows, activities and children.

    Args:
        tracer_provider: Where the spans go. The default is the global provider.
    """

    def __init__(self, tracer_provider: TracerProvider | None = None) -> None:
        self._tracer = trace.get_tracer("tailrace", tracer_provider=tracer_provider)

    def intercept_client(self, next: ClientOutboundInterceptor) -> ClientOutboundInterceptor:  # noqa: A002
        """Gives each call to `next` a span, which the server's own span continues."""
        return _TracedClient(next, self._tracer)

    def intercept_activity(self, next: ActivityInboundInterceptor) -> ActivityInboundInterceptor:  # noqa: A002
        """Gives each attempt that `next` runs a span, which is current in the activity's code."""
        return _TracedActivity(next, self._tracer)

    def intercept_workflow(self, next: WorkflowInboundInterceptor) -> WorkflowInboundInterceptor:  # noqa: A002
        """Gives a span to what the run behind `next` does, except on replay."""
        return TracedWorkflow(next, self._tracer)


class _TracedClient(ClientOutboundInterceptor):
    def __init__(self, rest: ClientOutboundInterceptor, tracer: Tracer) -> None:
        super().__init__(rest)
        self._tracer = tracer

    @contextmanager
    def _span(self, name: str, *calls: CallInput | None, **ids: str | None) -> Iterator[None]:
        with self._tracer.start_as_current_span(name, None, SpanKind.CLIENT, attributes(**ids)):
            for call in filter(None, calls):
                put_context(call.headers, context.get_current())
            http_headers: dict[str, str] = {}
            propagate.inject(http_headers)
            token = extra_headers.set(http_headers)
            try:
                yield
            finally:
                extra_headers.reset(token)

    async def start_workflow(self, call: StartInput) -> Started:
        verb = "SignalWithStartWorkflow" if call.signal else "StartWorkflow"
        with self._span(f"{verb}:{call.name}", call, call.signal, workflow_id=call.id):
            return await self.next.start_workflow(call)

    async def start_activity(self, call: StartInput) -> Started:
        with self._span(f"StartActivity:{call.name}", call, activity_id=call.id):
            return await self.next.start_activity(call)

    async def signal_workflow(self, call: MessageInput) -> None:
        with self._span(f"SignalWorkflow:{call.name}", call, workflow_id=call.workflow_id):
            await self.next.signal_workflow(call)

    async def query_workflow(self, call: MessageInput) -> Any:
        with self._span(f"QueryWorkflow:{call.name}", call, workflow_id=call.workflow_id):
            return await self.next.query_workflow(call)

    async def start_update(self, call: MessageInput) -> UpdateState:
        name = f"StartWorkflowUpdate:{call.name}"
        with self._span(name, call, workflow_id=call.workflow_id, update_id=call.id):
            return await self.next.start_update(call)

    async def start_update_with_start(self, call: MessageInput, start: StartInput) -> UpdateState:
        name = f"StartUpdateWithStartWorkflow:{start.name}"
        with self._span(name, call, start, workflow_id=start.id, update_id=call.id):
            return await self.next.start_update_with_start(call, start)

    async def cancel(self, call: StopInput) -> None:
        with self._span(f"Cancel{call.kind.title()}", **{f"{call.kind}_id": call.id}):
            await self.next.cancel(call)

    async def terminate(self, call: StopInput) -> None:
        with self._span(f"Terminate{call.kind.title()}", **{f"{call.kind}_id": call.id}):
            await self.next.terminate(call)


class _TracedActivity(ActivityInboundInterceptor):
    def __init__(self, rest: ActivityInboundInterceptor, tracer: Tracer) -> None:
        super().__init__(rest)
        self._tracer = tracer

    async def execute_activity(self, call: ExecuteActivityInput) -> Any:
        info = activity.info()
        facts = attributes(
            workflow_id=info.workflow_id,
            run_id=info.run_id,
            activity_id=info.activity_id,
            attempt=info.attempt,
        )
        # Attached, and not only named as the parent, so that its baggage reaches the code.
        token = context.attach(context_of(call.headers))
        try:
            name = f"RunActivity:{info.activity_type}"
            with self._tracer.start_as_current_span(name, None, SpanKind.SERVER, facts):
                return await self.next.execute_activity(call)
        finally:
            context.detach(token)
