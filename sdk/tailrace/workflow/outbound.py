"""The last link of the outbound interceptors' chain, which issues the commands."""

from collections.abc import Iterable
from typing import Any, NoReturn

from tailrace.converter import MAX_PAYLOAD_BYTES
from tailrace.definitions import exception_types
from tailrace.interceptors import Interceptor, OutboundInput, WorkflowOutboundInterceptor
from tailrace.runtime.state import RunSettings
from tailrace.workflow.activities import ActivityHandle
from tailrace.workflow.children import ChildWorkflowHandle, raise_continuation, send_signal
from tailrace.workflow.local_activities import run_local_activity


class _Commands(WorkflowOutboundInterceptor):
    def __init__(self) -> None:
        """It has no next link."""

    def start_activity(self, call: OutboundInput) -> Any:
        return ActivityHandle(call)

    def start_local_activity(self, call: OutboundInput) -> Any:
        return run_local_activity(call)

    async def start_child_workflow(self, call: OutboundInput) -> Any:
        return ChildWorkflowHandle(call)

    async def signal_child_workflow(self, call: OutboundInput) -> None:
        await send_signal(call)

    async def signal_external_workflow(self, call: OutboundInput) -> None:
        await send_signal(call)

    def continue_as_new(self, call: OutboundInput) -> NoReturn:
        raise_continuation(call)


def run_settings(
    interceptors: Iterable[Interceptor] = (),
    failure_exception_types: Iterable[type[BaseException]] = (),
    max_payload_bytes: float = MAX_PAYLOAD_BYTES,
) -> RunSettings:
    """What a `Replay` needs to run workflow code."""
    failure_types = exception_types(failure_exception_types)
    return RunSettings(_Commands(), tuple(interceptors), failure_types, max_payload_bytes)
