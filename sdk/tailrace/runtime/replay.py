"""Turns a history, read in pages, into the workflow tasks of a `Run`.

Only completed tasks count. Each is given the events up to its start that no earlier one was given,
so what a failed task saw goes to the next, and so does what landed while a task ran.
"""

from collections import defaultdict
from collections.abc import Mapping

from tailrace.definitions import WorkflowDefinition
from tailrace.errors import TailraceError
from tailrace.runtime.commands import Wire
from tailrace.runtime.run import Run
from tailrace.runtime.watchdog import Watchdog


class Replay:
    def __init__(
        self, workflows: Mapping[str, WorkflowDefinition], namespace: str, watchdog: Watchdog
    ) -> None:
        self.next_event_id = 1
        self.started_event_id = 0
        """Where the last task that the code has run started."""
        self._workflows = workflows
        self._namespace = namespace
        self._watchdog = watchdog
        self._run: Run | None = None
        self._unseen: list[Wire] = []
        self._slices: defaultdict[int, list[Wire]] = defaultdict(list)
        self._completed: Wire | None = None
        self._recorded: list[Wire] = []

    @property
    def run(self) -> Run:
        if self._run is None:
            raise TailraceError("The workflow has not run yet.")
        return self._run

    def feed(self, events: list[Wire], slices: list[Wire]) -> None:
        """Takes the next page, which may overlap the last, and replays the tasks that it ends."""
        for stream_slice in slices:
            if (stream_slice["event_id"] or 0) >= self.next_event_id:
                self._slices[stream_slice["event_id"]].append(stream_slice)
        for event in events:
            if event["event_id"] > self.next_event_id:
                raise TailraceError(f"The history lacks event {self.next_event_id}.")
            if event["event_id"] == self.next_event_id:
                self.next_event_id += 1
                self._take(event)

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
        self.run.replay_task(events, slices, recorded)

    def begin_task(self, started_event_id: int, slices: list[Wire]) -> None:
        """Runs the task that the history ends with, for the first time."""
        events = self._events_of_task(started_event_id)
        self.run.begin_task(events, [each for each in slices if each["event_id"] is None])

    def dispose(self) -> None:
        if self._run is not None:
            self._run.dispose()

    def _take(self, event: Wire) -> None:
        if event.get("workflow_task_completed_event_id"):
            self._recorded.append(event)
            return
        self.settle()
        kind = event["type"]
        if kind == "WorkflowTaskCompleted":
            self._completed = event
            return
        if kind == "WorkflowExecutionStarted":
            self._run = Run(self._definition(event), event, self._namespace, self._watchdog)
        elif kind == "WorkflowStreamReadCompleted":
            event = event | {"records": self._page_of(event)}
        self._unseen.append(event)

    def _definition(self, started: Wire) -> WorkflowDefinition:
        name = started["workflow_type"]
        if name not in self._workflows:
            known = ", ".join(sorted(self._workflows))
            raise TailraceError(f'This worker has no workflow type "{name}". It has: {known}.')
        return self._workflows[name]

    def _page_of(self, read: Wire) -> list[Wire]:
        slices = self._slices.pop(read["event_id"], [])
        if not slices and read["from_offset"] < read["to_offset"]:
            raise _records_missing(read)
        return [record for each in slices for record in each["records"]]

    def _events_of_task(self, started_event_id: int) -> list[Wire]:
        events = [event for event in self._unseen if event["event_id"] <= started_event_id]
        del self._unseen[: len(events)]
        self.started_event_id = started_event_id
        return events


def _records_missing(event: Wire) -> TailraceError:
    return TailraceError(
        f"The history lacks the stream records of event {event['event_id']}: "
        "read it with include_records."
    )
