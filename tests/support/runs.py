"""Workflows in process: `Engine`, with a worker played by hand and the lookups of runs answered."""

from datetime import timedelta
from functools import partial

from app.engine.jobs import Alarm
from app.engine.workflow import alarms, assignments, completion, pending, starting
from app.engine.workflow.calls import StartRequest
from app.engine.workflow.events import decode_event
from app.engine.workflow.history import EventWritten, StoredEvents
from app.engine.workflow.limits import NextBlocked
from app.engine.workflow.pending import EarliestDue, PendingKey
from app.engine.workflow.queue import RAMP_BUCKETS, Poller
from app.engine.workflow.state import ExecutionKey, LastRun, LaterRuns
from app.engine.workflow.worker_calls import CompleteWorkflowTask
from tests.support.engine import Engine


class Runs(Engine):
    def __init__(self):
        super().__init__()
        self.answer(EarliestDue, self._earliest_due)
        self.answer(NextBlocked, self.next_blocked)
        self.answer(StoredEvents, self._stored_events)
        self.answer(LaterRuns, lambda _: [])
        self.answer(LastRun, lambda _: None)

    def run(self, operation, *first):
        answer = super().run(operation, *first)
        for dropped in self.emitted(pending.PendingDropped):
            for key in [key for key in self.rows if type(key) is PendingKey]:
                if key.run_id == dropped.run_id:
                    del self.rows[key]
        return answer

    def key(self, workflow_id="w"):
        return ExecutionKey(self.space, "workflow", workflow_id)

    def start(self, workflow_id="w", **fields):
        request = StartRequest(workflow_type="T", task_queue="q", **fields)
        self.run(partial(starting.start_workflow, key=self.key(workflow_id), request=request))

    def ready(self, kind):
        rows = sorted(self.all(PendingKey).items(), key=lambda it: it[1].event_id)
        return [
            (k, it.ticket) for k, it in rows if k.kind == kind and it.ticket and it.ticket.is_ready
        ]

    def take(self, task, identity=None):
        """Starts one of `ready`, and returns its token, or None if a limit is full."""
        poller, buckets = Poller(identity, None), range(RAMP_BUCKETS)
        given = self.run(lambda tx: assignments.assign(tx, *task, poller, buckets))
        return given and given.token

    def complete_task(self, *commands):
        token = self.take(self.ready("task")[0])
        parsed, reply = completion.parse(list(commands)), CompleteWorkflowTask(task_token="")
        assert (
            self.run(partial(completion.complete, token=token, parsed=parsed, reply=reply)) is None
        )

    def pass_time(self, workflow_id="w", **duration):
        """Rings the run's alarm for as long as it is due."""
        self.now += timedelta(**duration)
        while (run := self.get(self.key(workflow_id))).alarm_time and run.alarm_time <= self.now:
            self.run(partial(alarms.ring, alarm=Alarm("workflow", workflow_id, run.run_id)))

    def history(self):
        return [decode_event(event.data) for event in self.effects[EventWritten]]

    def _earliest_due(self, lookup):
        rows = [
            (key, it) for key, it in self.all(PendingKey).items() if key.run_id == lookup.run_id
        ]
        due = sorted(
            (it for it in rows if it[1].due_time), key=lambda it: (it[1].due_time, it[1].event_id)
        )
        return [(key, row.due_time) for key, row in due[: lookup.limit]]

    def next_blocked(self, lookup):
        tickets = [(key, row.ticket) for key, row in self.all(PendingKey).items() if row.ticket]
        line = lookup.key, lookup.task_queue, lookup.priority
        return [
            it for it in tickets if (it[1].blocked_by, it[1].task_queue, it[1].priority) == line
        ][: lookup.limit]

    def _stored_events(self, lookup):
        lines = [it.data for it in self.effects[EventWritten] if it.run_id == lookup.run_id]
        return [
            (decode_event(it), it)
            for it in lines[lookup.from_event_id - 1 : lookup.to_event_id - 1]
        ]
