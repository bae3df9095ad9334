"""Turns a history, read in pages, into the workflow tasks of a `Run`.

Only completed tasks count. Each is given the events up to its start that no earlier one was given,
so what a failed task saw goes to the next, and so does what landed while a task ran.
"""

from collections import defaultdict
from collections.abc import Mapping

from msgspec.json import decode

from tailrace.definitions import DYNAMIC, WorkflowDefinition
from tailrace.errors import TailraceError
from tailrace.runtime import repairs
from tailrace.runtime.run import Run
from tailrace.runtime.state import RunSettings
from tailrace.runtime.watchdog import Watchdog
from tailrace.wire import EarlyTask, Event, StreamRecord, StreamSlice


class HistoryChangedError(TailraceError):
    """The server's history is not the one that was fed before, as after a database's restore."""


class Replay:
    def __init__(
        self,
        workflows: Mapping[str, WorkflowDefinition],
        namespace: str,
        watchdog: Watchdog,
        settings: RunSettings,
    ) -> None:
        repairs.install()
        self.next_event_id = 1
        self.started_event_id = 0
        """Where the last task that the code has run started."""
        self.last_event_time: str | None = None
        self.is_confirmed = True
        """False while the last event fed has yet to be compared with the server's."""
        self._workflows = workflows
        self._settings = settings
        self._namespace = namespace
        self._watchdog = watchdog
        self._run: Run | None = None
        self._unseen: list[Event] = []
        self._slices: defaultdict[int, list[StreamSlice]] = defaultdict(list)
        self._completed: Event | None = None
        self._recorded: list[Event] = []
        self._early_events: list[Event] = []

    @property
    def run(self) -> Run:
        if self._run is None:
            raise TailraceError("The workflow has not run yet.")
        return self._run

    def feed(self, events: list[Event], slices: list[StreamSlice]) -> None:
        """Takes the next page, which may overlap the last, and replays the tasks that it ends."""
        for stream_slice in slices:
            if (event_id := stream_slice["event_id"] or 0) >= self.next_event_id:
                self._slices[event_id].append(stream_slice)
        for event in events:
            if event["event_id"] > self.next_event_id:
                raise TailraceError(f"The history lacks event {self.next_event_id}.")
            if event["event_id"] == self.next_event_id:
                self.next_event_id += 1
                self.last_event_time = event["event_time"]
                self._take(event)
            elif not self.is_confirmed:
                self.confirm(event["event_id"], event["event_time"])

    def confirm(self, event_id: int, event_time: str) -> None:
        """Compares the server's event with the last one fed, if it has that id.

        An event has the database's time to the microsecond, so one that was written again differs.
        """
        if event_id == self.next_event_id - 1:
            if event_time != self.last_event_time:
                raise HistoryChangedError
            self.is_confirmed = True

    def settle(self) -> None:
        """Replays the last completed task, once it is known that all its events have been fed."""
        completed, self._completed = self._completed, None
        if completed is None:
            return
        recorded, self._recorded = self._recorded, []
        slices = self._slices.pop(completed["event_id"], [])
        if completed["started_event_id"] == self.started_event_id:
            self.run.commands.match(recorded)
            return
        if len(slices) != len(completed.get("consumed_stream_ranges") or ()):
            raise _records_missing(completed)
        events = self._events_of_task(completed["started_event_id"])
        self.run.replay_task(events, slices, recorded, completed.get("flags") or [])

    def begin_task(self, started_event_id: int, slices: list[StreamSlice]) -> None:
        """Runs the task that the history ends with, for the first time."""
        events = self._events_of_task(started_event_id)
        self.run.begin_task(events, slices and [it for it in slices if it["event_id"] is None])

    def waits_only_for(self, activity_id: str) -> bool:
        """Whether its next task is likely to bring that activity's end alone, and to run early."""
        run = self.run
        return (
            self.next_event_id == self.started_event_id + 1
            and not (run.has_asked_about_task or run.definition.auto_upgrade)
            and not run.cursors.by_key
            and run.commands.waits_only_for(activity_id)
        )

    def run_early(self, activity_id: str, result_json: bytes) -> EarlyTask:
        """Runs the task that would follow the awaited activity's result."""
        run, previous = self.run, self.run.task_started
        # WorkflowTaskCompleted comes first, and then the commands' events.
        scheduled_id, last_id = run.commands.assume_recorded(self.next_event_id + 1)
        # ActivityTaskStarted and WorkflowTaskScheduled say nothing, so they are left out.
        completed: Event = {
            "type": "ActivityTaskCompleted",
            "event_id": last_id + 2,
            "event_time": previous["event_time"],
            "activity_id": activity_id,
            "scheduled_event_id": scheduled_id,
            "started_event_id": last_id + 1,
            "result": decode(result_json),
        }
        self.started_event_id, self.next_event_id = last_id + 4, last_id + 5
        self._early_events = [completed, {**previous, "event_id": self.started_event_id}]
        run.is_early = True
        try:
            run.begin_task(self._early_events, [])
            commands = run.end_task()
        finally:
            run.is_early = False
        if run.fault is not None:
            raise run.fault
        task: EarlyTask = {
            "previous_started_event_id": previous["event_id"],
            "previous_started_time": previous["event_time"],
            "started_event_id": self.started_event_id,
            "commands": commands,
        }
        if previous["continue_as_new_suggested"]:
            task["continue_as_new_suggested"] = True
        if run.flags:
            task["flags"] = run.flags
        return task

    def note_early_start(self, started_time: str) -> None:
        """The server has stored the early task."""
        for event in self._early_events:
            event["event_time"] = self.last_event_time = started_time

    def dispose(self) -> None:
        if self._run is not None:
            self._run.dispose()

    def _take(self, event: Event) -> None:
        if event.get("workflow_task_completed_event_id"):
            self._recorded.append(event)
            return
        if self._completed is not None:
            self.settle()
        kind = event["type"]
        if kind == "WorkflowTaskCompleted":
            self._completed = event
            return
        if kind == "WorkflowExecutionStarted":
            definition = self._definition(event)
            self._run = Run(definition, event, self._namespace, self._watchdog, self._settings)
        elif kind in ("WorkflowTaskFailed", "WorkflowTaskTimedOut"):
            if event["started_event_id"] == self.started_event_id:
                # The server had stored this worker's completion of that task.
                raise HistoryChangedError
        elif kind == "WorkflowStreamReadCompleted":
            event = {**event, "records": self._page_of(event)}
        self._unseen.append(event)

    def _definition(self, started: Event) -> WorkflowDefinition:
        name = started["workflow_type"]
        found = self._workflows.get(name) or self._workflows.get(DYNAMIC)
        if found is None:
            known = ", ".join(sorted(self._workflows))
            raise TailraceError(f'This worker has no workflow type "{name}". It has: {known}.')
        return found

    def _page_of(self, read: Event) -> list[StreamRecord]:
        slices = self._slices.pop(read["event_id"], [])
        if not slices and read["from_offset"] < read["to_offset"]:
            raise _records_missing(read)
        return [record for each in slices for record in each["records"]]

    def _events_of_task(self, started_event_id: int) -> list[Event]:
        events, self._unseen = self._unseen, []
        while events[-1]["event_id"] > started_event_id:
            self._unseen.append(events.pop())
        self._unseen.reverse()
        self.started_event_id = started_event_id
        return events


def _records_missing(event: Event) -> TailraceError:
    return TailraceError(
        f"The history lacks the stream records of event {event['event_id']}: "
        "read it with include_records."
    )
