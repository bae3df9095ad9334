"""Completing a workflow task. All of its commands commit together, or the task fails."""

from collections.abc import Sequence

from ..channel import inboxes, subscribing
from ..errors import Invalid, Refusal, TooLarge, WrongState
from ..jobs import Deliver, enqueue
from ..shapes import MAX_PAYLOAD_BYTES, Failure
from ..tokens import Token
from ..transaction import Transaction
from ..validation import validate
from . import (
    activities,
    chains,
    commands,
    events,
    executions,
    history,
    queue,
    requests,
    stream_commands,
    stream_reads,
    tasks,
    updates,
)
from .commands import ClosingCommand, Command, StreamCommand
from .history import EventT
from .search_attributes import MAX_SEARCH_ATTRIBUTES
from .state import MAX_PENDING, Run
from .worker_calls import CompleteWorkflowTask

MAX_COMMANDS_PER_TASK = 10_000
_STREAM_COMMAND_TYPES = frozenset(kind.__name__ for kind in StreamCommand.__args__)


def parse(raw: object) -> list[Command] | Refusal:
    """A refusal is returned, not raised, because it has to fail the task."""
    if not isinstance(raw, list) or len(raw) > MAX_COMMANDS_PER_TASK:
        return Invalid(f"commands must be a list of at most {MAX_COMMANDS_PER_TASK} commands.")
    parsed: list[Command] = []
    for index, value in enumerate(raw):
        kind = value.get("type") if isinstance(value, dict) else None
        kind = kind if isinstance(kind, str) and kind.isidentifier() else None
        try:
            parsed.append(validate(Command, value, subject=_label(index, kind)))
        except Refusal as refusal:
            refusal.details["command_index"] = index
            if kind in _STREAM_COMMAND_TYPES and isinstance(refusal, Invalid):
                refusal.reason = "stream_invalid"
            return refusal
    return parsed


def _label(index: int, kind: str | None) -> str:
    return f"commands[{index}] ({kind:.60})" if kind else f"commands[{index}]"


def complete(
    tx: Transaction, token: Token, parsed: Sequence[Command] | Refusal, reply: CompleteWorkflowTask
) -> Refusal | None:
    """Returns why the task failed instead, which the caller raises once that is committed."""
    run = executions.running_task(tx, token)
    if run is None:
        requests.require_receipt(tx, token, "complete")
        return None
    try:
        if isinstance(parsed, Refusal):
            raise parsed
        _Completion(tx, run, parsed).carry_out(reply)
    except Refusal as refusal:
        tx.undo()
        run = executions.running_task(tx, token)
        assert run is not None
        cause = _cause(refusal)
        tasks.fail(tx, run, cause, Failure(message=refusal.message, type=cause))
        return refusal
    requests.give_receipt(tx, token, "complete")
    return None


def _cause(refusal: Refusal) -> events.TaskFailureCause:
    if refusal.reason == "unhandled_command":
        return "unhandled_command"
    return "payload_too_large" if isinstance(refusal, TooLarge) else "bad_command"


def _check_pending(count: int, what: str) -> None:
    if count >= MAX_PENDING:
        raise Invalid(f"a run may have at most {MAX_PENDING} pending {what}")


class _Completion:
    """The commands' events are written in one block, and what they bring about follows it."""

    def __init__(self, tx: Transaction, run: Run, task_commands: Sequence[Command]) -> None:
        self.tx, self.run, self.commands = tx, run, task_commands
        self.event_id = run.next_event_id
        self.activity_ids = {it.activity_id: event_id for event_id, it in run.activities.items()}
        self.deliveries: list[int] = []
        self.pages: list[events.BaseEvent] = []
        self.stream_failure: events.WorkflowStreamCommandFailed | None = None

    def carry_out(self, reply: CompleteWorkflowTask) -> None:
        tx, run, task = self.tx, self.run, self.run.task
        assert task and task.started_event_id
        self._load()
        queue.retract(tx, run.run_id, queue.WORKFLOW_TASK_SLOT)
        completed = events.WorkflowTaskCompleted(
            scheduled_event_id=task.scheduled_event_id,
            started_event_id=task.started_event_id,
            consumed_stream_ranges=task.ranges,
            flags=reply.flags,
        )
        history.record(tx, run, completed)
        run.consumed_bytes += task.range_bytes
        for index, command in enumerate(self.commands):
            try:
                if isinstance(command, ClosingCommand) and index + 1 < len(self.commands):
                    raise Invalid("a command that closes the run must be the last")
                self._apply(command)
            except Refusal as refusal:
                why = refusal.message.removesuffix(".")
                refusal.message = f"{_label(index, command.type)} was refused: {why}."
                refusal.details["command_index"] = index
                raise
        if self.deliveries:
            job = Deliver(
                workflow_id=run.execution_id, run_id=run.run_id, event_ids=self.deliveries
            )
            enqueue(tx, f"{run.run_id}:{self.event_id}", job)
        if run.is_open:
            self._follow_up()

    def _load(self) -> None:
        tx, run = self.tx, self.run
        if streamed := [it for it in self.commands if isinstance(it, StreamCommand)]:
            stream_commands.require_streams(tx, run, streamed)
        if run.updates:
            tx.require(*(updates.update_key(tx, run, update_id) for update_id in run.updates))

    def _follow_up(self) -> None:
        tx, run = self.tx, self.run
        for activity in list(run.activities.values()):
            activities.cancel_if_idle(tx, run, activity)
        for page in self.pages:
            history.record(tx, run, page)
        if run.wakes:
            stream_reads.catch_up(tx, run)

    def _event(self, shape: type[EventT], command: Command, **more: object) -> EventT:
        """The event that repeats a command's fields."""
        fields = shape.fields_from(command) | more
        del fields["type"]
        return shape(**fields, workflow_task_completed_event_id=self.event_id)

    def _record(self, shape: type[EventT], command: Command, **more: object) -> EventT:
        return history.record(self.tx, self.run, self._event(shape, command, **more))

    def _apply(self, command: Command) -> None:
        match command:
            case commands.ScheduleActivityTask() | commands.RequestCancelActivityTask():
                self._activity(command)
            case commands.StartTimer() | commands.CancelTimer():
                self._timer(command)
            case commands.RecordMarker():
                self._record(events.MarkerRecorded, command)
            case commands.UpsertWorkflowSearchAttributes() | commands.UpsertMemo():
                self._upsert(command)
            case commands.CompleteUpdate() | commands.RejectUpdate():
                self._answer_update(command)
            case (
                commands.StartChildWorkflowExecution()
                | commands.SignalExternalWorkflowExecution()
                | commands.RequestCancelExternalWorkflowExecution()
            ):
                self._reach_out(command)
            case (
                commands.SubscribeNotificationChannel() | commands.UnsubscribeNotificationChannel()
            ):
                self._channel(command)
            case _ if isinstance(command, StreamCommand):
                self._stream(command)
            case _:
                self._close(command)

    def _activity(
        self, command: commands.ScheduleActivityTask | commands.RequestCancelActivityTask
    ) -> None:
        run, pending = self.run, self.activity_ids.get(command.activity_id)
        if isinstance(command, commands.RequestCancelActivityTask):
            self._record(events.ActivityTaskCancelRequested, command, scheduled_event_id=pending)
            return
        if pending is not None:
            raise Invalid(f"the activity {command.activity_id!r} is still pending: use another id")
        _check_pending(len(run.activities), "activities")
        task_queue = command.task_queue or run.options.task_queue
        event = self._record(events.ActivityTaskScheduled, command, task_queue=task_queue)
        self.activity_ids[command.activity_id] = event.event_id
        activities.offer(self.tx, run, run.activities[event.event_id])

    def _timer(self, command: commands.StartTimer | commands.CancelTimer) -> None:
        pending = self.run.timers.get(command.timer_id)
        if isinstance(command, commands.CancelTimer):
            started_event_id = pending.started_event_id if pending else None
            self._record(events.TimerCanceled, command, started_event_id=started_event_id)
            return
        if pending is not None:
            raise Invalid(f"the timer {command.timer_id!r} is still pending: use another id")
        _check_pending(len(self.run.timers), "timers")
        self._record(events.TimerStarted, command)

    def _upsert(
        self, command: commands.UpsertWorkflowSearchAttributes | commands.UpsertMemo
    ) -> None:
        if isinstance(command, commands.UpsertMemo):
            self._record(events.MemoUpserted, command)
        else:
            self._record(events.UpsertWorkflowSearchAttributesEvent, command)
        if self.run.memo and (self.run.memo.size or 0) > MAX_PAYLOAD_BYTES:
            raise Invalid(f"a run's memo may be at most {MAX_PAYLOAD_BYTES} bytes")
        if len(self.run.options.search_attributes) > MAX_SEARCH_ATTRIBUTES:
            raise Invalid(f"a run may have at most {MAX_SEARCH_ATTRIBUTES} search attributes")
        executions.publish(self.tx, self.run)

    def _answer_update(self, command: commands.CompleteUpdate | commands.RejectUpdate) -> None:
        tx, run, update_id = self.tx, self.run, command.update_id
        if update_id not in run.updates:
            raise Invalid(f"the run has no unanswered update {update_id!r}")
        if isinstance(command, commands.RejectUpdate):
            self._record(events.WorkflowExecutionUpdateRejected, command)
            updates.answer(tx, run, update_id, "rejected", None, command.failure)
        else:
            self._record(events.WorkflowExecutionUpdateCompleted, command)
            updates.answer(tx, run, update_id, "completed", command.result, command.failure)

    def _reach_out(self, command: Command) -> None:
        run = self.run
        self.deliveries.append(run.next_event_id)
        if isinstance(command, commands.StartChildWorkflowExecution):
            _check_pending(len(run.children), "children")
            task_queue = command.task_queue or run.options.task_queue
            self._record(
                events.StartChildWorkflowExecutionInitiated, command, task_queue=task_queue
            )
            return
        _check_pending(len(run.outgoing), "signals and cancels to other workflows")
        if isinstance(command, commands.SignalExternalWorkflowExecution):
            self._record(events.SignalExternalWorkflowExecutionInitiated, command)
        else:
            self._record(events.RequestCancelExternalWorkflowExecutionInitiated, command)

    def _channel(
        self,
        command: commands.SubscribeNotificationChannel | commands.UnsubscribeNotificationChannel,
    ) -> None:
        was_subscribed = inboxes.subscribed(self.run, command.channel) is not None
        if isinstance(command, commands.SubscribeNotificationChannel):
            self._record(events.NotificationChannelSubscribed, command)
            if not was_subscribed:
                subscribing.join(self.tx, self.run, command.channel)
        else:
            self._record(events.NotificationChannelUnsubscribed, command)
            if was_subscribed:
                subscribing.leave(self.tx, self.run, command.channel)

    def _stream(self, command: StreamCommand) -> None:
        event = stream_commands.carry_out(self.tx, self.run, command, self.event_id)
        if isinstance(event, events.WorkflowStreamCommandFailed):
            self.stream_failure = self.stream_failure or event
        elif event is not None:
            self.pages.append(event)

    def _close(self, command: Command) -> None:
        tx, run = self.tx, self.run
        is_continuing = isinstance(command, commands.ContinueAsNewWorkflowExecution)
        failed = self.stream_failure
        if run.message_event_id > run.completed_started_id and (failed or not is_continuing):
            raise WrongState(
                "a signal or an update arrived while the task ran, and the next task will carry it",
                reason="unhandled_command",
            )
        if isinstance(command, commands.FailWorkflowExecution):
            chains.fail(tx, run, self._event(events.WorkflowExecutionFailed, command))
        elif isinstance(command, commands.CancelWorkflowExecution):
            chains.cancel(tx, run, self._event(events.WorkflowExecutionCanceled, command))
        elif failed is not None:
            # The code will never see that failure, so it must not pass for a success.
            message = f"{failed.command} was refused: {failed.message}"
            failure = Failure(message=message, type=failed.reason, non_retryable=True)
            chains.fail(
                tx, run, self._event(events.WorkflowExecutionFailed, command, failure=failure)
            )
        elif isinstance(command, commands.ContinueAsNewWorkflowExecution):
            chains.continue_as_new(tx, run, command, self.event_id)
        else:
            chains.complete(tx, run, self._event(events.WorkflowExecutionCompleted, command))
