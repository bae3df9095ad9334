"""A worker played by hand, over the HTTP protocol.

worker = Worker(api)
worker.start("w", input=1)
worker.run(schedule_activity("a"))        # takes the next workflow task and completes it
attempt = worker.activity()
attempt.append("workflows/w/streams/output", "x", "y")
attempt.complete("done")
task = worker.task()
assert task.types[-1] == "WorkflowTaskStarted"
task.complete(complete_workflow("done"))
"""

from datetime import datetime
from urllib.parse import quote

from tests.support.waiting import eventually

QUEUE = "q"
WAIT = "20s"
AT_ONCE = {"initial_interval": "1ms", "backoff_coefficient": 1}


def workflow_path(workflow_id):
    return f"workflows/{quote(workflow_id, safe='')}"


def command(kind, **fields):
    return {"type": kind, **fields}


def schedule_activity(activity_id="a", **fields):
    defaults = {"activity_type": "A", "start_to_close_timeout": "1h", "retry_policy": AT_ONCE}
    return command("ScheduleActivityTask", activity_id=activity_id, **(defaults | fields))


def start_timer(timer_id, duration):
    return command("StartTimer", timer_id=timer_id, duration=duration)


def complete_workflow(result=None):
    return command("CompleteWorkflowExecution", result=result)


def fail_workflow(message="failed", **fields):
    return command("FailWorkflowExecution", failure={"message": message, **fields})


def continue_as_new(**fields):
    return command("ContinueAsNewWorkflowExecution", **fields)


def append_records(*bodies, **stream):
    return command("AppendStreamRecords", records=[{"body": body} for body in bodies], **stream)


def of_type(events, kind):
    return [event for event in events if event["type"] == kind]


def seconds_between(earlier, later):
    first, second = (datetime.fromisoformat(event["event_time"]) for event in (earlier, later))
    return (second - first).total_seconds()


class _Task(dict):
    """A task as it came over the wire, with the replies to it."""

    def __init__(self, api, fields):
        super().__init__(fields)
        self.api = api
        self.token = fields["task_token"]

    def append(self, stream, *bodies, **fields):
        records = [{"body": body} for body in bodies]
        return self.api.post(f"{stream}/records", task_token=self.token, records=records, **fields)

    def _reply(self, route, **fields):
        return self.api.post(route, task_token=self.token, **fields)


class WorkflowTask(_Task):
    @property
    def types(self):
        return [event["type"] for event in self["events"]]

    def of_type(self, kind):
        return of_type(self["events"], kind)

    def complete(self, *commands):
        return self._reply("workflow-tasks/complete", commands=list(commands))

    def fail(self, message="failed"):
        return self._reply("workflow-tasks/fail", failure={"message": message})

    def heartbeat(self):
        return self._reply("workflow-tasks/heartbeat")

    def answer(self, **fields):
        return self._reply("workflow-tasks/answer", **fields)


class ActivityTask(_Task):
    def complete(self, result=None):
        return self._reply("activity-tasks/complete", result=result)

    def fail(self, message="failed", **fields):
        return self._reply("activity-tasks/fail", failure={"message": message, **fields})

    def cancel(self, **fields):
        return self._reply("activity-tasks/cancel", **fields)

    def heartbeat(self, **fields):
        return self._reply("activity-tasks/heartbeat", **fields)


class Worker:
    def __init__(self, api, task_queue=QUEUE):
        self.api = api
        self.task_queue = task_queue

    def start(self, workflow_id="w", **fields):
        defaults = {"workflow_type": "T", "task_queue": self.task_queue, "task_timeout": "5m"}
        return self.api.post(workflow_path(workflow_id), **(defaults | fields))

    def start_activity(self, activity_id="a", **fields):
        defaults = schedule_activity(task_queue=self.task_queue)
        del defaults["type"], defaults["activity_id"]
        return self.api.post(f"activities/{quote(activity_id, safe='')}", **(defaults | fields))

    def tasks(self, **fields):
        """The workflow tasks that are there now, or within `wait`."""
        found = self.api.post(f"task-queues/{self.task_queue}/workflow-tasks/poll", **fields)
        return [WorkflowTask(self.api, task) for task in found["tasks"]]

    def activities(self, **fields):
        found = self.api.post(f"task-queues/{self.task_queue}/activity-tasks/poll", **fields)
        return [ActivityTask(self.api, task) for task in found["tasks"]]

    def task(self, **fields):
        (task,) = self.tasks(wait=WAIT, **fields)
        return task

    def activity(self, **fields):
        (task,) = self.activities(wait=WAIT, **fields)
        return task

    def run(self, *commands, **fields):
        task = self.task(**fields)
        task.complete(*commands)
        return task

    def history(self, workflow_id="w", **query):
        path, events = f"{workflow_path(workflow_id)}/history", []
        while page := self.api.get(path, from_event_id=len(events) + 1, **query)["events"]:
            events += page
        return events

    def types(self, workflow_id="w", **query):
        return [event["type"] for event in self.history(workflow_id, **query)]

    def wait_for_event(self, kind, workflow_id="w", **query):
        """The last event of a type, once there is one."""
        return eventually(lambda: of_type(self.history(workflow_id, **query), kind))[-1]
