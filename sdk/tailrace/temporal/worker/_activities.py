"""Runs Temporal activities on the SDK's worker, which is given an untyped stand-in for each."""

import asyncio
import inspect
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from typing import Any

from tailrace import activity
from tailrace.attempt import Attempt, current_attempt
from tailrace.definitions import DYNAMIC, Definition, definition_of
from tailrace.temporal import _interceptors as calls
from tailrace.temporal._activity_context import (
    ActivityCancellationDetails,
    Context,
    Info,
    current,
    is_async,
    is_interruptible,
)
from tailrace.temporal._failures import to_sdk
from tailrace.temporal._options import build, retry_policy_of
from tailrace.temporal._values import Values, headers_from_wire
from tailrace.temporal.common import MetricMeter, Priority
from tailrace.temporal.worker._processes import SharedStateManager, run_in_process
from tailrace.temporal.worker._workflows import read_arguments, resolve_hints

_CANCELLATIONS = {
    "requested": ActivityCancellationDetails(cancel_requested=True),
    "timed_out": ActivityCancellationDetails(timed_out=True),
    "run_closed": ActivityCancellationDetails(not_found=True),
    "superseded": ActivityCancellationDetails(not_found=True),
    "shutdown": ActivityCancellationDetails(worker_shutdown=True),
}


@dataclass(frozen=True)
class Activities:
    """What a worker sets for all its activities."""

    client: Any
    task_queue: str
    values: Values
    interceptors: Sequence[calls.Interceptor]
    executor: Executor | None
    shared_state: SharedStateManager | None
    meter: MetricMeter

    def stand_in(self, function: Callable[..., Any]) -> Callable[..., Any]:
        definition = self._checked(function)

        @activity.defn(
            name=definition.name,
            dynamic=definition.name == DYNAMIC,
            auto_heartbeat=definition.auto_heartbeat,
        )
        async def run(*wires: Any) -> Any:
            try:
                return await _Attempt(self, function).run(definition, wires)
            except (Exception, BaseExceptionGroup) as error:
                converted = to_sdk(error, self.values)
                raise converted from converted.__cause__

        return run

    def _checked(self, function: Callable[..., Any]) -> Definition:
        definition = definition_of(function)
        if definition is None or definition.kind != "activity":
            raise TypeError(f"{function!r} is not decorated with @activity.defn")
        if inspect.isclass(function):
            raise TypeError(f"give an instance of {function.__qualname__}, not the class")
        if inspect.ismethod(function):
            definition = replace(definition, is_method=True)
        resolve_hints(definition)
        if not is_async(function):
            if self.executor is None:
                raise ValueError(f"{definition.name} is a plain def: give an activity_executor")
            if not (isinstance(self.executor, ThreadPoolExecutor) or self.shared_state):
                raise ValueError("An executor that is not of threads needs a shared_state_manager.")
        return definition


class _Outbound(calls.ActivityOutboundInterceptor):
    def __init__(self, attempt: Attempt, worker: Activities) -> None:
        self._attempt, self._values = attempt, worker.values
        known, now = attempt.info, datetime.now(UTC)
        in_workflow = known.workflow_id is not None
        self._info = build(
            Info,
            {name: getattr(known, name) for name in known.__slots__},
            current_attempt_scheduled_time=known.attempt_time or now,
            scheduled_time=known.scheduled_time or now,
            started_time=known.started_time or now,
            heartbeat_details=worker.values.read_details(known.heartbeat_details),
            task_queue=worker.task_queue,
            task_token=known.task_token.encode(),
            workflow_namespace=known.namespace if in_workflow else None,
            workflow_run_id=known.run_id if in_workflow else None,
            activity_run_id=None if in_workflow else known.run_id,
            priority=Priority(known.priority, known.fairness_key),
            retry_policy=retry_policy_of(known.retry_policy),
        )

    def info(self) -> Info:
        return self._info

    def heartbeat(self, *details: Any) -> None:
        self._attempt.save_progress(self._values.write_all(details))


class _Attempt(calls.ActivityInboundInterceptor):
    """It is also the last of the program's interceptors."""

    def __init__(self, worker: Activities, function: Callable[..., Any]) -> None:
        attempt = current_attempt.get()
        assert attempt is not None
        self._attempt, self._worker, self._function = attempt, worker, function
        self._outbound = _Outbound(attempt, worker)
        self._context = Context(
            info=self._outbound.info,
            heartbeat=self._outbound.heartbeat,
            cancelled=attempt.stopped,
            worker_shutdown=attempt.worker_shutdown,
            cancellation_details=lambda: _CANCELLATIONS.get(attempt.stop_cause or ""),
            converter=worker.values.converter,
            meter=worker.meter,
            client=worker.client if is_async(function) else None,
        )

    async def run(self, definition: Definition, wires: Sequence[Any]) -> Any:
        worker = self._worker
        input = calls.ExecuteActivityInput(
            fn=self._function,
            args=read_arguments(worker.values, definition, wires),
            executor=None if is_async(self._function) else worker.executor,
            headers=headers_from_wire(self._attempt.task.get("headers")),
        )
        token = current.set(self._context)
        try:
            inbound: calls.ActivityInboundInterceptor = self
            for interceptor in reversed(worker.interceptors):
                inbound = interceptor.intercept_activity(inbound)
            inbound.init(self._outbound)
            return worker.values.write(await inbound.execute_activity(input))
        finally:
            current.reset(token)

    def init(self, outbound: calls.ActivityOutboundInterceptor) -> None:
        self._context.info, self._context.heartbeat = outbound.info, outbound.heartbeat

    async def execute_activity(self, input: calls.ExecuteActivityInput) -> Any:
        if is_async(input.fn):
            return await input.fn(*input.args)
        attempt, context, shared = self._attempt, self._context, self._worker.shared_state
        attempt.is_on_thread = True
        work: asyncio.Future[Any]
        if shared and not isinstance(input.executor, ThreadPoolExecutor):
            work = asyncio.ensure_future(run_in_process(shared, context, input))
        else:
            call = partial(copy_context().run, context.canceller.run, input.fn, *input.args)
            work = attempt.loop.run_in_executor(input.executor, call)
        watcher = asyncio.create_task(self._interrupt_when_stopped())
        try:
            try:
                return await asyncio.shield(work)
            except asyncio.CancelledError:
                # The code gets until the next cancel to clean up and say how it ended.
                attempt.note_stop("superseded")
                return await work
        finally:
            watcher.cancel()

    async def _interrupt_when_stopped(self) -> None:
        await self._attempt.stopped.wait()
        if is_interruptible(self._function):
            self._context.canceller.cancel()
