"""Starts a workflow, is its worker and reads its stream, with the generated Python client alone."""

import json
import sys

from tailrace_client import AuthenticatedClient, models
from tailrace_client.api.streams import add_workflow_messages, poll_workflow_messages
from tailrace_client.api.workers import (
    poll_activity_task_queue,
    poll_workflow_task_queue,
    respond_activity_task_completed,
    respond_workflow_task_completed,
)
from tailrace_client.api.workflows import describe_workflow_execution, start_workflow_execution

WORKFLOW_ID = "shouts/50% #1?"
url, namespace, token = sys.argv[1:]
client = AuthenticatedClient(url, token, raise_on_unexpected_status=True)


def call(operation, *path, **arguments):
    reply = operation.sync(namespace, *path, client=client, **arguments)
    assert not isinstance(reply, models.Problem), reply
    return reply


def decide(event):
    match event:
        case models.WorkflowExecutionStarted():
            yield models.ScheduleActivityTask(
                type_="ScheduleActivityTask",
                activity_id="shout",
                activity_type="shout",
                input_=event.input_,
                start_to_close_timeout="1m",
            )
        case models.ActivityTaskCompleted():
            yield models.CompleteWorkflowExecution(
                type_="CompleteWorkflowExecution", result=event.result
            )


def run_workflow_task():
    poll = models.WorkflowPollRequest(wait="30s")
    [task] = call(poll_workflow_task_queue, "shout", body=poll).tasks
    events = task.events[task.previous_started_event_id :]
    commands = [command for event in events for command in decide(event)]
    reply = models.CompleteWorkflowTask(task.task_token, commands)
    call(respond_workflow_task_completed, body=reply)


def run_activity_task():
    [task] = call(poll_activity_task_queue, "shout", body=models.PollRequest(wait="30s")).tasks
    records = [models.NewRecord(word.upper()) for word in task.input_.split()]
    append = models.AppendRequest(task_token=task.task_token, records=records)
    call(add_workflow_messages, task.workflow_id, "output", body=append)
    reply = models.CompleteActivityTask(task.task_token, len(records))
    call(respond_activity_task_completed, body=reply)


def read():
    offset, done = 0, False
    while not done:
        options = {"from_offset": offset, "max_records": 2, "wait": "30s"}
        page = call(poll_workflow_messages, WORKFLOW_ID, "output", **options)
        for record in page.records:
            yield record.body if isinstance(record, models.DataRecord) else record.result
        offset, done = page.next_offset, page.done


start = models.StartRequest(workflow_type="Shout", task_queue="shout", input_="one two three")
call(start_workflow_execution, WORKFLOW_ID, body=start)
refusal = start_workflow_execution.sync(namespace, WORKFLOW_ID, client=client, body=start)
run_workflow_task()
run_activity_task()
run_workflow_task()
status = call(describe_workflow_execution, WORKFLOW_ID).status
print(json.dumps({"read": list(read()), "status": status, "refusal": refusal.reason}))
