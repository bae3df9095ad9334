"""A run's commands, from the code that issues them to the events that record and answer them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from tailrace import wire
from tailrace.errors import TailraceError
from tailrace.wire import Event, MarkerDetails

Listener = Callable[[Event], None]

PATCH_MARKER = "patch"
SIDE_EFFECT_MARKER = "side_effect"
LOCAL_ACTIVITY_MARKER = "local_activity"
REFUSED_PAYLOAD_MARKER = "refused_payload"
STREAM_REFUSAL = "WorkflowStreamCommandFailed"

# Each command's event, and the fields that must agree on replay. Payloads and timeouts may change.
_RECORDED_AS = {
    "ScheduleActivityTask": ("ActivityTaskScheduled", "activity_type", "activity_id"),
    "RequestCancelActivityTask": ("ActivityTaskCancelRequested", "activity_id"),
    "StartTimer": ("TimerStarted", "timer_id"),
    "CancelTimer": ("TimerCanceled", "timer_id"),
    "RecordMarker": ("MarkerRecorded", "marker_name"),
    "StartChildWorkflowExecution": (
        "StartChildWorkflowExecutionInitiated",
        "workflow_type",
        "workflow_id",
    ),
    "SignalExternalWorkflowExecution": (
        "SignalExternalWorkflowExecutionInitiated",
        "workflow_id",
        "signal_name",
    ),
    "RequestCancelExternalWorkflowExecution": (
        "RequestCancelExternalWorkflowExecutionInitiated",
        "workflow_id",
    ),
    "CompleteUpdate": ("WorkflowExecutionUpdateCompleted", "update_id"),
    "RejectUpdate": ("WorkflowExecutionUpdateRejected", "update_id"),
    "UpsertWorkflowSearchAttributes": ("UpsertWorkflowSearchAttributes",),
    "UpsertMemo": ("MemoUpserted",),
    "CompleteWorkflowExecution": ("WorkflowExecutionCompleted",),
    "FailWorkflowExecution": ("WorkflowExecutionFailed",),
    "CancelWorkflowExecution": ("WorkflowExecutionCanceled",),
    "ContinueAsNewWorkflowExecution": ("WorkflowExecutionContinuedAsNew",),
    "CreateStream": ("WorkflowStreamCreated", "stream_name", "stream_id"),
    "AppendStreamRecords": ("WorkflowStreamRecordsAppended", "stream_name", "stream_id"),
    "CloseStream": ("WorkflowStreamClosed", "stream_name", "stream_id"),
    "SubscribeStream": ("WorkflowStreamSubscribed", "stream_name", "stream_id"),
    "ReadStream": ("WorkflowStreamReadStarted", "stream_name", "stream_id"),
    "SubscribeNotificationChannel": ("NotificationChannelSubscribed", "channel"),
    "UnsubscribeNotificationChannel": ("NotificationChannelUnsubscribed", "channel"),
}
_FIELDS_OF_EVENT = {event_type: fields for event_type, *fields in _RECORDED_AS.values()}
_MARKER_FIELDS = ("id", "activity_type")


class NondeterminismError(TailraceError):
    """Replayed code did not do what the history says that it did."""


@dataclass(slots=True, eq=False)
class Command:
    fields: wire.Command
    on_recorded: Listener | None = None
    on_outcome: Listener | None = None
    event_id: int = 0


class Commands:
    def __init__(self) -> None:
        self._unsent: dict[Command, None] = {}
        self._sent: list[Command] = []
        self._open: dict[int, Command] = {}

    @property
    def last_unsent(self) -> Command | None:
        return next(reversed(self._unsent), None)

    @property
    def unsent_count(self) -> int:
        return len(self._unsent)

    def add(self, command: Command) -> None:
        self._unsent[command] = None

    def withdraw(self, command: Command) -> bool:
        """Takes a command back, if its task is not over."""
        if command not in self._unsent:
            return False
        del self._unsent[command]
        return True

    def ignore_outcome(self, command: Command) -> None:
        command.on_outcome = None
        self._open.pop(command.event_id, None)

    def seal(self) -> list[wire.Command]:
        """Ends the task, and gives what it asks for."""
        self._sent = list(self._unsent)
        self._unsent.clear()
        return [command.fields for command in self._sent]

    def match(self, events: list[Event]) -> None:
        """Pairs the sealed commands with the events that their task wrote."""
        sent, self._sent = self._sent, []
        after_refusal = False
        for command, event in zip_longest(sent, _without_retired_patches(events, sent)):
            if command is None or event is None or not _agree(command.fields, event, after_refusal):
                raise _mismatch(command.fields if command else None, event)
            after_refusal = after_refusal or event["type"] == STREAM_REFUSAL
            command.event_id = event["event_id"]
            if command.on_outcome and event["type"] != STREAM_REFUSAL:
                self._open[command.event_id] = command
            if command.on_recorded:
                command.on_recorded(event)

    def waits_only_for(self, activity_id: str) -> bool:
        """Whether the sealed commands start that activity, and nothing else awaits an event."""
        waiting = [it.fields for it in self._sent if it.on_outcome or it.on_recorded]
        return not self._open and [(it["type"], it.get("activity_id")) for it in waiting] == [
            ("ScheduleActivityTask", activity_id)
        ]

    def assume_recorded(self, first_event_id: int) -> tuple[int, int]:
        """In place of `match`, after `waits_only_for`. Gives the activity's event, and the last."""
        sent, self._sent = self._sent, []
        for event_id, command in enumerate(sent, first_event_id):
            command.event_id = event_id
            if command.on_outcome:
                self._open[event_id] = command
        return min(self._open), sent[-1].event_id

    def deliver(self, event_id: int, outcome: Event, *, is_last: bool = True) -> None:
        """Gives an outcome to the command that `event_id` recorded, if that still listens."""
        command = self._open.pop(event_id, None) if is_last else self._open.get(event_id)
        if command and (listener := command.on_outcome):
            if is_last:
                command.on_outcome = None
            listener(outcome)


def marker(name: str, details: MarkerDetails) -> Command:
    return Command({"type": "RecordMarker", "marker_name": name, "details": details})


def _without_retired_patches(events: list[Event], commands: list[Command]) -> list[Event]:
    """The call that wrote a deprecated patch's marker may be gone from the code."""

    def is_retired(patch: MarkerDetails) -> bool:
        return patch["deprecated"] and not any(
            it.fields.get("marker_name") == PATCH_MARKER
            and it.fields["details"]["id"] == patch["id"]
            for it in commands
        )

    return [
        event
        for event in events
        if event.get("marker_name") != PATCH_MARKER or not is_retired(event["details"])
    ]


def _agree(command: wire.Command, event: Event, after_refusal: bool) -> bool:
    if event["type"] == STREAM_REFUSAL:
        return event["command"] == command["type"]
    event_type, *fields = _RECORDED_AS[command["type"]]
    if event["type"] != event_type:
        # The server fails a run that would otherwise end without hearing of a refusal.
        return after_refusal and event["type"] == "WorkflowExecutionFailed"
    if name := command.get("stream_name_or_id"):
        return name in _identity(event, fields).values()
    if event_type == "MarkerRecorded":
        return _identity(command, fields) == _identity(event, fields)
    return list(map(command.get, fields)) == list(map(event.get, fields))


def _identity(given: Mapping[str, Any], fields: Sequence[str]) -> dict[str, Any]:
    identity = {name: given.get(name) for name in fields}
    if "marker_name" in identity and isinstance(details := given.get("details"), dict):
        identity |= {name: details.get(name) for name in _MARKER_FIELDS}
    return identity


def _describe(given: Mapping[str, Any], fields: Sequence[str]) -> str:
    shown = [f"{name}={it!r}" for name, it in _identity(given, fields).items() if it is not None]
    return f"{given['type']}({', '.join(shown)})"


def _mismatch(command: wire.Command | None, event: Event | None) -> NondeterminismError:
    issued, recorded = "no further command", "no further command for that task"
    if command:
        issued = _describe(command, _RECORDED_AS[command["type"]][1:])
    if event:
        fields = _FIELDS_OF_EVENT.get(event["type"], ["command"])
        recorded = f"{_describe(event, fields)} as event {event['event_id']}"
    return NondeterminismError(
        f"The workflow's code issued {issued}, but the history has {recorded}. "
        "Restore the code, or put the change behind workflow.patched()."
    )
