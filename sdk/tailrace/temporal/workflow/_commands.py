"""The last link of a run's outbound interceptors, which passes each call to the SDK."""

import asyncio
from collections.abc import Mapping
from typing import Any, NoReturn

from tailrace import errors
from tailrace.interceptors import OutboundInput
from tailrace.runtime.run import current_run
from tailrace.temporal import _interceptors as calls
from tailrace.temporal._failures import from_sdk
from tailrace.temporal._options import sdk_options
from tailrace.temporal._unsupported import refuse
from tailrace.temporal._values import headers_to_wire
from tailrace.temporal.common import RetryPolicy, WorkflowIDReusePolicy
from tailrace.temporal.exceptions import RetryState, WorkflowAlreadyStartedError
from tailrace.temporal.workflow._handles import ActivityHandle, ChildWorkflowHandle, delivered
from tailrace.temporal.workflow._info import Info, _describe
from tailrace.temporal.workflow._state import current
from tailrace.workflow import LocalActivityOptions

_ACTIVITY_MESSAGES: Mapping[type, str] = {
    errors.CancelledError: "Activity cancelled",
    errors.TimeoutError: "Activity task timed out",
}
_CHILD_MESSAGES: Mapping[type, str] = {
    errors.CancelledError: "Child Workflow execution cancelled",
    errors.TerminatedError: "Child Workflow execution terminated",
    errors.TimeoutError: "Child Workflow execution timed out",
}


def _sdk_call(name: str, call: Any, options: dict[str, Any]) -> OutboundInput:
    values = current().values
    if memo := values.write_memo(getattr(call, "memo", None)):
        options["memo"] = memo
    return OutboundInput(name, values.write_all(call.args), options, headers_to_wire(call.headers))


def _activity_options(call: calls._AnyActivityInput) -> dict[str, Any]:
    if not (call.start_to_close_timeout or call.schedule_to_close_timeout):
        raise ValueError("An activity needs start_to_close_timeout or schedule_to_close_timeout.")
    return sdk_options(call)


def _cause_of(error: errors.FailureError | None, details: Any = None) -> BaseException | None:
    return errors.CancelledError(details=details) if error is None else error.cause


def _retry_state(cause: Any, policy: RetryPolicy | None, if_stopped: RetryState) -> RetryState:
    """The history does not say why retries ended, so this reasons from the policy."""
    if isinstance(cause, errors.CancelledError | errors.TerminatedError):
        return if_stopped
    if policy is None:
        return RetryState.RETRY_POLICY_NOT_SET
    if cause.non_retryable or cause.type in (policy.non_retryable_error_types or ()):
        return RetryState.NON_RETRYABLE_FAILURE
    is_overdue = (getattr(cause, "timeout_type", None) or "").startswith("schedule_")
    if is_overdue or not policy.maximum_attempts:
        return RetryState.TIMEOUT
    return RetryState.MAXIMUM_ATTEMPTS_REACHED


class Commands(calls.WorkflowOutboundInterceptor):
    def __init__(self) -> None:
        self._child_chains: dict[str, str] = {}

    def info(self) -> Info:
        return _describe()

    def start_activity(self, input: calls.StartActivityInput) -> ActivityHandle[Any]:
        options = _activity_options(input) | {"activity_id": input.activity_id}
        work = current_run().outbound.start_activity(_sdk_call(input.activity, input, options))

        def explain(error: errors.FailureError | None) -> errors.FailureError:
            event = work.last_event or {}
            cause = _cause_of(error, event.get("details"))
            failure = errors.ActivityError(
                _ACTIVITY_MESSAGES.get(type(cause), "Activity task failed")
            )
            failure.__cause__ = cause
            failure.details = {
                **event,
                "activity_type": input.activity,
                "activity_id": work.activity_id,
                "retry_state": _retry_state(
                    cause, input.retry_policy or RetryPolicy(), RetryState.CANCEL_REQUESTED
                ),
            }
            return failure

        return ActivityHandle(work, input.ret_type, explain)

    def start_local_activity(self, input: calls.StartLocalActivityInput) -> ActivityHandle[Any]:
        given = _activity_options(input)
        options = {it: given[it] for it in given if it in LocalActivityOptions.__optional_keys__}
        call = _sdk_call(input.activity, input, options)
        work = asyncio.ensure_future(current_run().outbound.start_local_activity(call))
        explain: Any = _cause_of
        return ActivityHandle(work, input.ret_type, explain)

    async def start_child_workflow(
        self, input: calls.StartChildWorkflowInput
    ) -> ChildWorkflowHandle[Any, Any]:
        replaces = input.id_reuse_policy is WorkflowIDReusePolicy.TERMINATE_IF_RUNNING
        refuse("a child cannot terminate the run that has its id", id_reuse_policy=replaces)
        run, options = current_run(), sdk_options(input) | {"id": input.id}
        if options.get("cancellation_type") == "wait_cancellation_requested":
            options["cancellation_type"] = "try_cancel"
        work = await run.outbound.start_child_workflow(_sdk_call(input.workflow, input, options))

        def explain(error: errors.FailureError | None) -> errors.FailureError:
            cause = _cause_of(error)
            failure = errors.ChildWorkflowError(
                _CHILD_MESSAGES.get(type(cause), "Child Workflow execution failed")
            )
            failure.__cause__ = cause
            failure.details = {
                "run_id": work.first_run_id,
                **(work.last_event or {}),
                "namespace": run.namespace,
                "workflow_id": input.id,
                "workflow_type": input.workflow,
                "retry_state": _retry_state(
                    cause, input.retry_policy, RetryState.NON_RETRYABLE_FAILURE
                ),
            }
            return failure

        try:
            await work._wait_for_start()
        except errors.ChildWorkflowError as error:
            if getattr(error.cause, "type", None) == "workflow_already_started":
                raise WorkflowAlreadyStartedError(input.id, input.workflow) from None
            raise from_sdk(explain(error), current().values) from None
        self._child_chains[input.id] = work.first_run_id
        return ChildWorkflowHandle(work, input.ret_type, explain)

    async def signal_child_workflow(self, input: calls.SignalChildWorkflowInput) -> None:
        child_id = input.child_workflow_id
        target = {"workflow_id": child_id, "first_run_id": self._child_chains.get(child_id)}
        call = _sdk_call(input.signal, input, target)
        await delivered(current_run().outbound.signal_child_workflow(call))

    async def signal_external_workflow(self, input: calls.SignalExternalWorkflowInput) -> None:
        target = {"workflow_id": input.workflow_id, "run_id": input.workflow_run_id}
        call = _sdk_call(input.signal, input, target)
        await delivered(current_run().outbound.signal_external_workflow(call))

    def continue_as_new(self, input: calls.ContinueAsNewInput) -> NoReturn:
        run, options = current_run(), sdk_options(input)
        options["start_delay"] = input.backoff_start_interval or None
        name = input.workflow or run.started["workflow_type"]
        run.outbound.continue_as_new(_sdk_call(name, input, options))
