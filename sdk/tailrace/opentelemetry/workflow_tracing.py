"""Spans for what workflow code does.

A run may outlive any process, so no span stays open across its waits. Each marks a moment, and is
made only when the code gets there for the first time. Their parent comes from the history's
headers, so it is the same on whichever worker has the run.
"""

from contextvars import ContextVar
from typing import Any, NoReturn

from opentelemetry import trace
from opentelemetry.context import Context
from opentelemetry.trace import Link, SpanKind, StatusCode, Tracer

from tailrace import workflow
from tailrace.errors import FailureError
from tailrace.interceptors import (
    ExecuteWorkflowInput,
    HandleMessageInput,
    OutboundInput,
    WorkflowInboundInterceptor,
    WorkflowOutboundInterceptor,
)
from tailrace.opentelemetry.carrying import attributes, context_of, put_context

# Set in a handler whose message came with a trace. What the handler starts belongs to that trace.
_message_context = ContextVar[Context | None]("tailrace_message_context", default=None)


def _has_span(context: Context) -> bool:
    return trace.get_current_span(context).get_span_context().is_valid


class TracedWorkflow(WorkflowInboundInterceptor):
    def __init__(self, rest: WorkflowInboundInterceptor, tracer: Tracer) -> None:
        super().__init__(rest)
        self._tracer = tracer
        info = workflow.info()
        self._type = info.workflow_type
        self._run_context = context_of(info.headers)

    def init(self, outbound: WorkflowOutboundInterceptor) -> None:
        self.next.init(_TracedCalls(outbound, self))

    def mark(
        self,
        name: str,
        kind: SpanKind,
        error: BaseException | None = None,
        *,
        is_repeatable: bool = False,
    ) -> Context:
        """Makes a span that ends at once, unless this is a replay. Gives the context below it."""
        parent = _message_context.get() or self._run_context
        if workflow.is_replaying() and not is_repeatable:
            return parent
        info, links = workflow.info(), []
        if parent is not self._run_context and _has_span(self._run_context):
            links.append(Link(trace.get_current_span(self._run_context).get_span_context()))
        facts = attributes(workflow_id=info.workflow_id, run_id=info.run_id)
        span = self._tracer.start_span(name, parent, kind, facts, links)
        if error is not None:
            span.record_exception(error)
            span.set_status(StatusCode.ERROR, str(error))
        span.end()
        return trace.set_span_in_context(span, parent)

    async def execute_workflow(self, call: ExecuteWorkflowInput) -> Any:
        below = self.mark(f"RunWorkflow:{self._type}", SpanKind.SERVER)
        if not _has_span(self._run_context):
            # Its start was not traced, so this span is the root for as long as the run is cached.
            self._run_context = below
        try:
            result = await self.next.execute_workflow(call)
        except FailureError as error:
            self.mark(f"CompleteWorkflow:{self._type}", SpanKind.INTERNAL, error)
            raise
        self.mark(f"CompleteWorkflow:{self._type}", SpanKind.INTERNAL)
        return result

    def _mark_message(self, verb: str, call: HandleMessageInput) -> None:
        sender = context_of(call.headers)
        _message_context.set(sender if _has_span(sender) else None)
        self.mark(f"Handle{verb}:{call.name}", SpanKind.SERVER, is_repeatable=verb == "Query")

    async def handle_signal(self, call: HandleMessageInput) -> None:
        self._mark_message("Signal", call)
        await self.next.handle_signal(call)

    async def handle_update_handler(self, call: HandleMessageInput) -> Any:
        self._mark_message("Update", call)
        return await self.next.handle_update_handler(call)

    async def handle_query(self, call: HandleMessageInput) -> Any:
        # A query has no task of its own, so what it sets would outlast it.
        token = _message_context.set(None)
        try:
            self._mark_message("Query", call)
            return await self.next.handle_query(call)
        finally:
            _message_context.reset(token)


class _TracedCalls(WorkflowOutboundInterceptor):
    def __init__(self, rest: WorkflowOutboundInterceptor, run: TracedWorkflow) -> None:
        super().__init__(rest)
        self._run = run

    def _traced(self, verb: str, call: OutboundInput) -> OutboundInput:
        name = f"{verb}:{call.name}" if call.name else verb
        put_context(call.headers, self._run.mark(name, SpanKind.CLIENT))
        return call

    def start_activity(self, call: OutboundInput) -> Any:
        return self.next.start_activity(self._traced("StartActivity", call))

    def start_local_activity(self, call: OutboundInput) -> Any:
        return self.next.start_local_activity(self._traced("StartActivity", call))

    async def start_child_workflow(self, call: OutboundInput) -> Any:
        return await self.next.start_child_workflow(self._traced("StartChildWorkflow", call))

    async def signal_child_workflow(self, call: OutboundInput) -> None:
        await self.next.signal_child_workflow(self._traced("SignalChildWorkflow", call))

    async def signal_external_workflow(self, call: OutboundInput) -> None:
        await self.next.signal_external_workflow(self._traced("SignalExternalWorkflow", call))

    def continue_as_new(self, call: OutboundInput) -> NoReturn:
        self.next.continue_as_new(self._traced("ContinueAsNew", call))
