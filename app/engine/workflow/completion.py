"""Completing a workflow task. All of its commands commit together, or the task fails."""

from collections.abc import Sequence
from functools import partial
from operator import call
from typing import assert_never

from ..channel import inboxes, subscribing
from ..errors import Invalid, Refusal, TooLarge, WrongState
from ..jobs import Deliver, enqueue
from ..measures import AttemptEnded
from ..shapes import MAX_PAYLOAD_BYTES, MIB, Failure
from ..tokens import Token
from ..transaction import Transaction
from ..unchecked import unchecked
from ..validation import validate
from . import (
    activities,
    chains,
    commands,
    events,
    executions,
    history,
    limits,
    pending,
    receipts,
    stream_commands,
    stream_reads,
    tasks,
    updates,
)
from .commands import ClosingCommand, Command, StreamCommand
from .history import EventT
from .pending import MAX_PENDING, MAX_PENDING_MESSAGES, Activity, Timer, Update
from .search_attributes import MAX_SEARCH_ATTRIBUTES
from .state import Run
from .worker_calls import CompleteWorkflowTask

# Enough to cancel all that a run can have pending, of every kind, and then close it.
MAX_COMMANDS_PER_TASK = 50_000
MAX_BYTES_PER_TASK = 32 * MIB
_STREAM_COMMAND_TYPES = frozenset(kind.__name__ for kind in StreamCommand.__args__)

_ActivityCommand = commands.ScheduleActivityTask | commands.RequestCancelActivityTask
_TimerCommand = commands.StartTimer | commands.CancelTimer
_UpdateCommand = commands.CompleteUpdate | commands.RejectUpdate
# Alone in a task, and with no activity pending, these have nothing worth loading ahead.
_QUICK = frozenset({commands.ScheduleActivityTask, *ClosingCommand.__args__})


def parse(raw: object) -> list[Command] | Refusal:
    """A refusal is returned, not raised, because it has to fail the task."""
    if not isinstance(raw, list) or len(raw) > MAX_COMMANDS_PER_TASK:
        return Invalid(f"commands must be a list of at most {MAX_COMMANDS_PER_TASK} commands.")
    if too_many := stream_commands.check_record_count(raw):
        return too_many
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
        receipts.require(tx, token, "complete")
        return None
    try:
        if isinstance(parsed, Refusal):
            raise parsed
        tasks.retract(tx, run)
        _route(run, reply)
        carry_out(tx, run, parsed, reply.flags)
    except Refusal as refusal:
        tx.undo()
        run = executions.running_task(tx, token)
        assert run is not None
        cause = _cause(refusal)
        tasks.fail(tx, run, cause, Failure(message=refusal.message, type=cause))
        return refusal
    receipts.give(tx, run, token, "complete")
    return None


def carry_out(
    tx: Transaction, run: Run, task_commands: Sequence[Command], flags: list[str] | None
) -> None:
    """Completes the run's started task, or raises a refusal."""
    _Completion(tx, run, task_commands).carry_out(flags)


def _route(run: Run, reply: CompleteWorkflowTask) -> None:
    """The first completed task pins the run to its worker's build."""
    assert run.task is not None
    if run.task.is_moved:
        return
    if reply.auto_upgrade and run.routing != "fixed":
        run.routing, run.build_id = "auto_upgrade", None
    else:
        run.routing = "fixed"


def _cause(refusal: Refusal) -> events.TaskFailureCause:
    if refusal.reason == "unhandled_command":
        return "unhandled_command"
    return "payload_too_large" if isinstance(refusal, TooLarge) else "bad_command"


def _check_pending(count: int, what: str, maximum: int = MAX_PENDING) -> None:
    if count >= maximum:
        raise Invalid(f"a run may have at most {maximum} pending {what}")


class _Completion:
    """The commands' events are written in one block, and what they bring about follows it."""

    def __init__(self, tx: Transaction, run: Run, task_commands: Sequence[Command]) -> None:
        self.tx, self.run, self.commands = tx, run, task_commands
        self.event_id = run.next_event_id
        self.activities: dict[str, Activity] = {}
        """The pending ones that the commands name."""
        self.timers: dict[str, int] = {}
        """Likewise, with their started events."""
        self.deliveries: list[int] = []
        self.pages: list[events.BaseEvent] = []
        self.stream_failure: events.WorkflowStreamCommandFailed | None = None

    def carry_out(self, flags: list[str] | None) -> None:
        tx, run, task = self.tx, self.run, self.run.task
        assert task and task.started_event_id
        self._load()
        tx.emit(AttemptEnded(tx.space, "workflow", *run.type_and_queue, "completed"))
        completed = unchecked(events.WorkflowTaskCompleted)(
            scheduled_event_id=task.scheduled_event_id,
            started_event_id=task.started_event_id,
            consumed_stream_ranges=task.ranges,
            flags=flags,
        )
        history.record(tx, run, completed)
        run.consumed_bytes += task.range_bytes
        self._carry_out_all()
        if self.deliveries:
            job = Deliver(
                workflow_id=run.execution_id, run_id=run.run_id, event_ids=self.deliveries
            )
            enqueue(tx, f"{run.run_id}:{self.event_id}", job)
        if run.is_open:
            self._follow_up()

    def _carry_out_all(self) -> None:
        """A command that closes the run needs all that the others have done, so it comes apart."""
        if len(self.commands) == 1 and not isinstance(self.commands[0], ClosingCommand):
            self._carry_out_one(0)
            return
        steps = [partial(self._carry_out_one, index) for index in range(len(self.commands))]
        if not (steps and isinstance(last := self.commands[-1], ClosingCommand)):
            self.tx.each(steps, call)
            return
        ends_chain = not isinstance(last, commands.ContinueAsNewWorkflowExecution)
        prefetch = partial(chains.prefetch_close, self.tx, self.run, ends_chain=ends_chain)
        self.tx.each([prefetch, *steps[:-1]], call)
        steps[-1]()

    def _carry_out_one(self, index: int) -> None:
        command = self.commands[index]
        try:
            if isinstance(command, ClosingCommand) and index + 1 < len(self.commands):
                raise Invalid("a command that closes the run must be the last")
            self._apply(command)
        except Refusal as refusal:
            why = refusal.message.removesuffix(".")
            refusal.message = f"{_label(index, command.type)} was refused: {why}."
            refusal.details["command_index"] = index
            raise

    def _load(self) -> None:
        tx, run = self.tx, self.run
        if (
            len(self.commands) == 1
            and not run.counts.activities
            and type(self.commands[0]) in _QUICK
        ):
            return
        if streamed := [it for it in self.commands if isinstance(it, StreamCommand)]:
            stream_commands.require_streams(tx, run, streamed)
        named = [it for it in self.commands if isinstance(it, _ActivityCommand)]
        timer_ids = {it.timer_id for it in self.commands if isinstance(it, _TimerCommand)}
        update_ids = {it.update_id for it in self.commands if isinstance(it, _UpdateCommand)}
        timers = [pending.key(tx, run.run_id, Timer, it) for it in timer_ids if run.counts.timers]
        tx.require(
            *timers,
            *(pending.key(tx, run.run_id, Update, it) for it in update_ids),
            *(updates.update_key(tx, run, it) for it in update_ids),
            *(
                key
                for it in named
                if isinstance(it, commands.ScheduleActivityTask) and it.limits
                for key in limits.keys_of(tx.space, it.limits)
            ),
        )
        self.timers = {key.name: timer.event_id for key in timers if (timer := tx.get(key))}
        if named and run.counts.activities:
            ids = frozenset(command.activity_id for command in named)
            found = pending.activities_of(tx, run.run_id, ids)
            self.activities = {activity.activity_id: activity for activity in found}

    def _follow_up(self) -> None:
        tx, run = self.tx, self.run
        if canceled := [it for it in self.activities.values() if it.cancel_requested]:
            activities.cancel_idle(tx, run, sorted(canceled, key=lambda it: it.event_id))
        for page in self.pages:
            history.record(tx, run, page)
        if run.wakes:
            stream_reads.catch_up(tx, run)

    def _event(self, shape: type[EventT], command: Command, **more: object) -> EventT:
        """The event that repeats a command's fields."""
        fields = shape.fields_from(command) | more
        del fields["type"]
        return unchecked(shape)(**fields, workflow_task_completed_event_id=self.event_id)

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
            case (
                commands.CreateStream()
                | commands.AppendStreamRecords()
                | commands.CloseStream()
                | commands.SubscribeStream()
                | commands.ReadStream()
            ):
                self._stream(command)
            case (
                commands.CompleteWorkflowExecution()
                | commands.FailWorkflowExecution()
                | commands.CancelWorkflowExecution()
                | commands.ContinueAsNewWorkflowExecution()
            ):
                self._close(command)
            case _:
                assert_never(command)

    def _inherited(
        self, command: commands.ScheduleActivityTask | commands.StartChildWorkflowExecution
    ) -> dict[str, object]:
        options = self.run.options
        return {
            "task_queue": command.task_queue or options.task_queue,
            "priority": command.priority or options.priority,
            "fairness_key": command.fairness_key or options.fairness_key,
        }

    def _activity(self, command: _ActivityCommand) -> None:
        tx, run, known = self.tx, self.run, self.activities.get(command.activity_id)
        if isinstance(command, commands.RequestCancelActivityTask):
            event_id = known.scheduled_event_id if known else None
            self._record(events.ActivityTaskCancelRequested, command, scheduled_event_id=event_id)
            return
        if known is not None:
            raise Invalid(f"the activity {command.activity_id!r} is still pending: use another id")
        _check_pending(run.counts.activities, "activities")
        event = self._record(events.ActivityTaskScheduled, command, **self._inherited(command))
        activity = pending.get(tx, run.run_id, Activity, event.event_id)
        self.activities[command.activity_id] = activity
        activities.offer(tx, run, activity)

    def _timer(self, command: _TimerCommand) -> None:
        if isinstance(command, commands.CancelTimer):
            started_event_id = self.timers.pop(command.timer_id, None)
            self._record(events.TimerCanceled, command, started_event_id=started_event_id)
            return
        if command.timer_id in self.timers:
            raise Invalid(f"the timer {command.timer_id!r} is still pending: use another id")
        _check_pending(self.run.counts.timers, "timers")
        self.timers[command.timer_id] = self._record(events.TimerStarted, command).event_id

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

    def _answer_update(self, command: _UpdateCommand) -> None:
        tx, run, update_id = self.tx, self.run, command.update_id
        if pending.find(tx, run.run_id, Update, update_id) is None:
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
            _check_pending(run.counts.children, "children")
            self._record(
                events.StartChildWorkflowExecutionInitiated, command, **self._inherited(command)
            )
            return
        _check_pending(
            run.counts.messages, "signals and cancels to other workflows", MAX_PENDING_MESSAGES
        )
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

    def _close(self, command: ClosingCommand) -> None:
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
        elif isinstance(command, commands.CompleteWorkflowExecution):
            chains.complete(tx, run, self._event(events.WorkflowExecutionCompleted, command))
        else:
            assert_never(command)
