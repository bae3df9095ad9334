"""One run's code, advanced a workflow task at a time.

A task goes the same way live and on replay. Its signals and updates are handed over first, so that
the code sees them before it can finish; then its other events, in order; then its stream records.
The loop runs until nothing can move, and again after each local activity. A closing command comes
last, whenever the code asked for it.
"""

import asyncio
import random
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NoReturn

from tailrace.converter import RetryPolicy
from tailrace.definitions import WorkflowDefinition
from tailrace.errors import TailraceError
from tailrace.runtime.commands import (
    LOCAL_ACTIVITY_MARKER,
    STREAM_REFUSAL,
    Command,
    Commands,
    Listener,
    Wire,
    marker,
)
from tailrace.runtime.cursors import Cursors, key_of, refusal_of
from tailrace.runtime.handlers import Handlers
from tailrace.runtime.loop import WorkflowLoop
from tailrace.runtime.watchdog import Blocked, Watchdog

# Each outcome, and its field that names the event of the command that it answers.
_ANSWERED_EVENT_FIELD = {
    "TimerFired": "started_event_id",
    "WorkflowStreamReadCompleted": "started_event_id",
    "ActivityTaskCompleted": "scheduled_event_id",
    "ActivityTaskFailed": "scheduled_event_id",
    "ActivityTaskTimedOut": "scheduled_event_id",
    "ActivityTaskCanceled": "scheduled_event_id",
}


class ReadOnlyError(TailraceError):
    """A query, a validator or a side effect tried to change the workflow."""


@dataclass(slots=True, eq=False)
class LocalActivity:
    """What the code wants the worker to run within this task."""

    id: str
    activity_type: str
    input: Any
    attempt: int
    attempt_seconds: float | None
    remaining_seconds: float | None
    """From the start of the first attempt if this is it, and otherwise of the task."""
    retry_policy: RetryPolicy
    streams: list[str]
    """The paths of those that earlier attempts opened."""
    outcome: asyncio.Future[Wire]

    @property
    def identity(self) -> Wire:
        return {"id": self.id, "activity_type": self.activity_type}


def current_run() -> "Run":
    loop = asyncio._get_running_loop()
    if not isinstance(loop, WorkflowLoop):
        raise RuntimeError("tailrace.workflow's functions work only in workflow code")
    return loop.run


class Run:
    def __init__(
        self, definition: WorkflowDefinition, started: Wire, namespace: str, watchdog: Watchdog
    ) -> None:
        self.started = started
        self.namespace = namespace
        self.workflow_id: str = started["workflow_id"]
        self.run_id: str = started["original_run_id"]
        """A reset changes it at the point of the reset, so that the copied history replays."""
        self.task_started = started
        self.loop = WorkflowLoop(self)  # type: ignore[abstract]  # It has no I/O.
        self.handlers = Handlers(self, definition)
        self.commands = Commands()
        self.cursors = Cursors()
        self.notifications: dict[tuple[str, bool], Wire] = {}
        """The highest that the code has not taken, by channel and whether that is linked."""
        self.subscribed_channels: set[str] = set()
        self.local_activities: dict[str, LocalActivity] = {}
        self.patches: dict[str, bool] = {}
        self.search_attributes: Wire = dict(started.get("search_attributes") or {})
        self.fault: BaseException | None = None
        self.is_disposed = False
        self.recorded: list[Wire] | None = None
        """The events that the task wrote, while it is being replayed."""
        self._watchdog = watchdog
        self._markers: dict[tuple[str, str], Wire] = {}
        self._counts: Counter[str] = Counter()
        self._random: random.Random | None = None
        self._read_only_in: str | None = None

    # What the worker calls.

    @property
    def is_closing(self) -> bool:
        return self.handlers.has_ended

    def begin_task(self, events: list[Wire], slices: list[Wire]) -> None:
        """`events` end with the task's WorkflowTaskStarted."""
        self.task_started = events[-1]
        self._turn(lambda: self._apply(events, slices))

    def finish_local_activity(self, activity: LocalActivity, outcome: Wire) -> None:
        del self.local_activities[activity.id]
        self._mark_local_activity(activity, outcome)
        self._turn(lambda: activity.outcome.set_result(outcome))

    def end_task(self) -> list[Wire]:
        if closing := self.handlers.closing_command():
            self.handlers.warn_of_unfinished()
            self.commands.add(Command(closing))
        return self.commands.seal()

    def replay_task(self, events: list[Wire], slices: list[Wire], recorded: list[Wire]) -> None:
        """Runs a completed task again, and checks it against the events that it wrote."""
        self.recorded = recorded
        self._markers = {
            (event["marker_name"], details.get("id", "")): details
            for event in recorded
            if event["type"] == "MarkerRecorded" and isinstance(details := event["details"], dict)
        }
        self.begin_task(events, slices)
        for (name, marker_id), details in self._markers.items():
            if name == LOCAL_ACTIVITY_MARKER and marker_id in self.local_activities:
                self.finish_local_activity(self.local_activities[marker_id], details)
        if not self.is_closing:
            # The history has none of these, which the match below reports in its place.
            for activity in self.local_activities.values():
                self._mark_local_activity(activity, {})
        self.end_task()
        self.commands.match(recorded)
        self.recorded = None

    def query(self, name: str, payload: Any) -> Any:
        answers = []
        self._enter(lambda: answers.append(self.handlers.query(name, payload)))
        return answers[0]

    def dispose(self) -> None:
        """Lets go of the code. What it does while it unwinds has no effect."""
        self.is_disposed, self.fault, self._read_only_in = True, None, None
        if self.loop.has_tasks:
            with suppress(BaseException):
                self._enter(self.loop.cancel_everything)

    # What workflow code calls, through `tailrace.workflow` and the loop.

    @property
    def is_replaying(self) -> bool:
        return self.recorded is not None or self.is_disposed

    @property
    def now(self) -> datetime:
        return datetime.fromisoformat(self.task_started["event_time"])

    def random(self) -> random.Random:
        self.check_writable()
        self._random = self._random or random.Random(self.run_id)
        return self._random

    def next_id(self, kind: str) -> str:
        self.check_writable()
        self._counts[kind] += 1
        return str(self._counts[kind])

    def issue(
        self, wire: Wire, on_recorded: Listener | None = None, on_outcome: Listener | None = None
    ) -> Command:
        self.check_writable()
        command = Command(wire, on_recorded, on_outcome)
        self.commands.add(command)
        return command

    def start_timer(self, seconds: float, fire: Callable[[], None]) -> Callable[[], None]:
        """Returns the way to stop it."""
        timer_id = self.next_id("timer")

        def on_fired(_: Wire) -> None:
            command.on_outcome = None
            fire()

        def stop() -> None:
            if command.on_outcome and not self.commands.withdraw(command):
                self.issue({"type": "CancelTimer", "timer_id": timer_id})
                self.commands.ignore_outcome(command)

        wire = {"type": "StartTimer", "timer_id": timer_id, "duration": round(seconds, 6)}
        command = self.issue(wire, on_outcome=on_fired)
        return stop

    def recorded_marker(self, name: str, marker_id: str) -> Wire | None:
        """The details that the task being replayed recorded."""
        return self._markers.get((name, marker_id))

    def depart(self) -> NoReturn:
        """Fails a replay whose latest command is known not to be in the history."""
        self.commands.seal()
        try:
            self.commands.match(self.recorded or [])
        except TailraceError as departure:
            self.fail_task(departure)
            raise
        raise AssertionError("a command that the history lacks was matched")

    def fail_task(self, error: BaseException) -> None:
        if self.is_disposed and not isinstance(error, Blocked):
            return
        if isinstance(error, asyncio.CancelledError | SystemExit):
            # Raised as they are, these would stop the worker.
            error, cause = RuntimeError(f"Workflow code raised {error!r}."), error
            error.__cause__ = cause
        self.fault = self.fault or error

    def check_writable(self) -> None:
        if self._read_only_in:
            raise ReadOnlyError(
                f"This would change the workflow, which {self._read_only_in} cannot."
            )

    def read_only(self, place: str, function: Any, *arguments: Any) -> Any:
        self._read_only_in = place
        try:
            return function(*arguments)
        finally:
            self._read_only_in = None

    # Applying a task.

    def _enter(self, code: Callable[[], object]) -> None:
        with self.loop.entered():
            try:
                self._watchdog.guard(self, code)
            except SystemExit as error:
                self.fail_task(error)
        if self.fault is not None:
            raise self.fault

    def _turn(self, first: Callable[[], object]) -> None:
        def turn() -> None:
            first()
            self.loop.run_until_idle()

        self._enter(turn)

    def _apply(self, events: list[Wire], slices: list[Wire]) -> None:
        self.handlers.start(events)
        for event in events:
            self._apply_event(event)
        for stream_slice in slices:
            self.cursors.receive(stream_slice)

    def _apply_event(self, event: Wire) -> None:
        kind = event["type"]
        if kind == "WorkflowTaskScheduled":
            for notification in event.get("notifications") or ():
                self._hold(notification)
        elif field := _ANSWERED_EVENT_FIELD.get(kind):
            self.commands.deliver(event[field], event)
        elif "initiated_event_id" in event:
            is_last = kind != "ChildWorkflowExecutionStarted"
            self.commands.deliver(event["initiated_event_id"], event, is_last=is_last)
        elif kind == "WorkflowExecutionCancelRequested":
            self.handlers.cancel(event.get("reason"))
        elif kind == "WorkflowTaskFailed" and event["cause"] == "reset":
            self.run_id = event["new_run_id"]
            if self._random:
                self._random.seed(self.run_id)
        else:
            self._apply_stream_event(kind, event)

    def _apply_stream_event(self, kind: str, event: Wire) -> None:
        if kind == "WorkflowExecutionStarted":
            for cursor in event.get("cursors") or ():
                self.cursors.start(cursor, cursor["from_offset"])
        elif kind == "WorkflowStreamSubscribed":
            self.cursors.start(event, event["start_offset"])
        elif kind == STREAM_REFUSAL and event.get("started_event_id"):
            self.commands.deliver(event["started_event_id"], event)
        elif kind == STREAM_REFUSAL:
            self.cursors.end(key_of(event), refusal_of(event))

    def _hold(self, notification: Wire) -> None:
        key = (notification["channel"], bool(notification.get("linked_to")))
        held = self.notifications.get(key)
        if held is None or held["counter"] <= notification["counter"]:
            self.notifications[key] = notification

    def _mark_local_activity(self, activity: LocalActivity, outcome: Wire) -> None:
        self.commands.add(marker(LOCAL_ACTIVITY_MARKER, outcome | activity.identity))
