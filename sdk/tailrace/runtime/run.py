"""One run's code, advanced a workflow task at a time.

A task goes the same way live and on replay. Its signals and updates are handed over first, so that
the code sees them before it can finish; then its other events, in order; then its stream records.
The loop runs until nothing can move, and again after each local activity. A closing command comes
last, whenever the code asked for it.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from contextvars import Context, copy_context
from datetime import datetime
from typing import Any

from tailrace import wire
from tailrace.converter import to_seconds
from tailrace.definitions import WorkflowDefinition
from tailrace.errors import TailraceError
from tailrace.runtime.commands import LOCAL_ACTIVITY_MARKER, STREAM_REFUSAL, Command, marker
from tailrace.runtime.cursors import key_of, refusal_of
from tailrace.runtime.ending import Ending
from tailrace.runtime.flags import KNOWN_FLAGS
from tailrace.runtime.handlers import Handlers
from tailrace.runtime.loop import WorkflowLoop
from tailrace.runtime.state import LocalActivity, RunSettings, RunState
from tailrace.runtime.unwinding import Blocked
from tailrace.runtime.watchdog import Watchdog
from tailrace.wire import Event, MarkerDetails, Notification, Query, StreamSlice

_SAY_NOTHING = frozenset({"WorkflowTaskStarted", "ActivityTaskStarted"})
# Outcomes, by their field that names the event of the command that they answer.
_ANSWER_A_START = frozenset({"TimerFired", "WorkflowStreamReadCompleted"})
_ANSWER_A_SCHEDULING = frozenset(
    {"ActivityTaskCompleted", "ActivityTaskFailed", "ActivityTaskTimedOut", "ActivityTaskCanceled"}
)


def current_run() -> "Run":
    loop = asyncio._get_running_loop()
    if not isinstance(loop, WorkflowLoop):
        raise RuntimeError("tailrace.workflow's functions work only in workflow code")
    return loop.host  # type: ignore[return-value]


class Run(RunState):
    def __init__(
        self,
        definition: WorkflowDefinition,
        started: Event,
        namespace: str,
        watchdog: Watchdog,
        settings: RunSettings,
    ) -> None:
        super().__init__(started, namespace, watchdog, settings)
        self.definition = definition
        failure_types = definition.failure_exception_types + settings.failure_exception_types
        self.ending = Ending(self, failure_types)
        self.handlers = Handlers(self, definition, self.ending)
        self._context = copy_context()
        """What `__init__` sets in it, every handler sees, whichever task of the worker runs it."""

    @property
    def is_closing(self) -> bool:
        return self.ending.has_come

    def begin_task(self, events: list[Event], slices: list[StreamSlice]) -> None:
        """`events` end with the task's WorkflowTaskStarted."""
        self.task_started = events[-1]
        self.payload_count = self.payload_bytes = 0
        if self.recorded is None:
            self.flags = []
        self._turn(self._apply, events, slices)

    def finish_local_activity(self, activity: LocalActivity, outcome: MarkerDetails) -> None:
        del self.local_activities[activity.id]
        self._mark_local_activity(activity, outcome)
        self._turn(activity.outcome.set_result, outcome)

    def end_task(self) -> list[wire.Command]:
        self.changed_local_activities.clear()
        if closing := self.ending.command():
            self.handlers.warn_of_unfinished()
            self.commands.add(Command(closing))
        return self.commands.seal()

    def replay_task(
        self,
        events: list[Event],
        slices: list[StreamSlice],
        recorded: list[Event],
        flags: list[str],
    ) -> None:
        """Runs a completed task again, and checks it against the events that it wrote."""
        if not KNOWN_FLAGS.issuperset(flags):
            unknown = min(set(flags) - KNOWN_FLAGS)
            raise TailraceError(f'A newer SDK wrote this history, with the flag "{unknown}".')
        self.recorded, self.flags = recorded, flags
        for event in recorded:
            if event["type"] == "MarkerRecorded" and isinstance(details := event["details"], dict):
                self.markers[event["marker_name"], details.get("id", "")] = event["details"]
            elif event["type"] == "WorkflowExecutionUpdateRejected":
                self.handlers.rejected_updates.add(event["update_id"])
        self.begin_task(events, slices)
        for (name, marker_id), outcome in self.markers.items():
            if name == LOCAL_ACTIVITY_MARKER and marker_id in self.local_activities:
                self.finish_local_activity(self.local_activities[marker_id], outcome)
        if not self.is_closing:
            # The history has none of these, which the match below reports in its place.
            for activity in self.local_activities.values():
                self._mark_local_activity(activity, {})
        self.end_task()
        self.commands.match(recorded)
        self.recorded = None
        self.markers.clear()
        self.handlers.rejected_updates.clear()

    def query(self, query: Query) -> Any:
        answers = []
        self._enter(lambda: answers.append(self.handlers.query(query)), self._context.copy())
        return answers[0]

    def dispose(self) -> None:
        """Lets go of the code. What it does while it unwinds has no effect."""
        if self.is_disposed:
            return
        self.is_disposed = True
        for unwind in (self.loop.cancel_everything, self._unwind_by_force):
            if self.loop.tasks:
                self.fault = self.read_only_in = None
                with suppress(BaseException):
                    self._enter(unwind, self._context)
        # With no cycles left it is freed now, which costs far less than the garbage collector.
        self.handlers.release()
        del self.loop, self.handlers, self.ending

    def note_unhandled(self, error: BaseException, task: asyncio.Task[Any] | None) -> None:
        if not self.ending.note_continuation(error, task):
            super().note_unhandled(error, task)

    def _unwind_by_force(self) -> None:
        """Left to the garbage collector, such code would go on with nothing to stop it."""
        while self.loop.tasks:
            coroutine: Any = self.loop.tasks.popitem()[0].get_coro()
            self._watchdog.unwinder.start()
            with suppress(BaseException):
                coroutine.throw(Blocked())

    def _enter(self, code: Callable[[], object], context: Context) -> None:
        try:
            context.run(self.loop.run_inside, self._watchdog.guard, self, code)
        except Exception:
            raise
        except BaseException as error:
            self.fail_task(error)
        if self.fault is not None:
            raise self.fault

    def _turn(self, first: Callable[..., object], *arguments: object) -> None:
        def turn() -> None:
            first(*arguments)
            self.loop.run_until_idle()
            self.ending.continue_if_asked(is_returning=False)

        self._enter(turn, self._context)

    def _apply(self, events: list[Event], slices: list[StreamSlice]) -> None:
        if events[0] is self.started and self._is_cancelled_before_its_time(events):
            self.ending.end({"type": "CancelWorkflowExecution"})
            return
        self.handlers.start(events)
        for event in events:
            self._apply_event(event)
        for stream_slice in slices:
            self.cursors.receive(stream_slice)

    def _is_cancelled_before_its_time(self, events: list[Event]) -> bool:
        """Its time is that of its start delay, its cron schedule or its retry."""
        if not (delay := self.started.get("start_delay")):
            return False
        start_time = datetime.fromisoformat(self.started["event_time"])
        return any(
            it["type"] == "WorkflowExecutionCancelRequested"
            and (datetime.fromisoformat(it["event_time"]) - start_time).total_seconds()
            < to_seconds(delay)
            for it in events
        ) and self.applies("cancel_before_start")

    def _apply_event(self, event: Event) -> None:
        kind = event["type"]
        if kind == "WorkflowTaskScheduled":
            for notification in event.get("notifications") or ():
                self._hold(notification)
        elif kind in _SAY_NOTHING:
            return
        elif kind in _ANSWER_A_SCHEDULING:
            self.commands.deliver(event["scheduled_event_id"], event)
        elif kind in _ANSWER_A_START:
            self.commands.deliver(event["started_event_id"], event)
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

    def _apply_stream_event(self, kind: str, event: Event) -> None:
        if kind == "WorkflowExecutionStarted":
            for cursor in event.get("cursors") or ():
                self.cursors.start(cursor, cursor["from_offset"])
        elif kind == "WorkflowStreamSubscribed":
            self.cursors.start(event, event["start_offset"])
        elif kind == STREAM_REFUSAL and event.get("started_event_id"):
            self.commands.deliver(event["started_event_id"], event)
        elif kind == STREAM_REFUSAL:
            self.cursors.end(key_of(event), refusal_of(event))

    def _hold(self, notification: Notification) -> None:
        key = (notification["channel"], bool(notification.get("linked_to")))
        held = self.notifications.get(key)
        if held is None or held["counter"] <= notification["counter"]:
            self.notifications[key] = notification

    def _mark_local_activity(self, activity: LocalActivity, outcome: MarkerDetails) -> None:
        self.commands.add(marker(LOCAL_ACTIVITY_MARKER, outcome | activity.identity))
