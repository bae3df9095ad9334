"""One real call of every write route. Each function sets the scene, and returns the call."""

from dataclasses import dataclass

from tests.support.worker import (
    append_records,
    command,
    complete_workflow,
    schedule_activity,
    start_timer,
)

ONCE = {"request_id": "once"}
START = {"workflow_type": "T", "task_queue": "q", **ONCE}
RECORDS = {"records": [{"body": 1}, {"body": 2}], "sequence": 1}
IDS = {
    "workflow_id": "w",
    "activity_id": "a",
    "task_queue": "q",
    "stream_id": "s",
    "stream_name": "s",
    "channel": "c",
    "name": "n",
    "key": "k",
    "listener_id": "once",
}
WRITES = {}


@dataclass
class Write:
    body: dict | None = None
    repeat_status: int = 200
    """What the call gets once it has happened."""


def case(*operation_ids):
    def add(prepare):
        WRITES.update(dict.fromkeys(operation_ids, prepare))

    return add


def plain(operation_id, scene, body=None, **options):
    @case(operation_id)
    def _(worker):
        scene(worker)
        return Write(body, **options)


def nothing(worker):
    pass


def a_workflow(worker):
    worker.start()


def an_idle_workflow(worker):
    worker.start()
    worker.run(append_records("early", stream_name="s"))


def an_activity(worker):
    worker.start_activity()


def a_stream(worker):
    worker.api.post("streams/s")
    worker.api.post("streams/s/records", records=[{"body": "a"}, {"body": "b"}])


def a_stream_and_a_workflow(worker):
    a_stream(worker)
    worker.start()
    worker.run()


def running_task(worker):
    worker.start()
    return {"task_token": worker.task().token}


def running_activity(worker):
    worker.start("parent")
    worker.run(schedule_activity(heartbeat_timeout="1h", retry_policy={"initial_interval": "1m"}))
    return {"task_token": worker.activity().token}


def running_standalone_activity(worker):
    worker.start_activity()
    return {"task_token": worker.activity().token}


plain("StartWorkflowExecution", nothing, START)
plain("SignalWithStartWorkflowExecution", nothing, START | {"signal_input": 1})
plain("SignalWorkflowExecution", an_idle_workflow, ONCE | {"input": 1})
plain("UpdateWorkflowExecution", an_idle_workflow, {"update_id": "u", "wait": 0})
plain("RequestCancelWorkflowExecution", an_idle_workflow, ONCE)
plain("TerminateWorkflowExecution", an_idle_workflow, ONCE)
plain("ResetWorkflowExecution", an_idle_workflow, ONCE | {"workflow_task_finish_event_id": 4})
plain("DeleteWorkflowExecution", an_idle_workflow, repeat_status=404)

plain(
    "StartActivityExecution",
    nothing,
    ONCE | {"activity_type": "A", "task_queue": "q", "start_to_close_timeout": "1h"},
)
plain("RequestCancelActivityExecution", an_activity, ONCE)
plain("TerminateActivityExecution", an_activity, ONCE)
plain("DeleteActivityExecution", an_activity, repeat_status=404)


def paused(path, scene):
    return lambda worker: (scene(worker), worker.api.post(f"{path}/pause"))


def a_failed_activity(worker):
    worker.start_activity(retry_policy={"initial_interval": "1h"})
    worker.activity().fail()


def a_workflow_with_a_failed_activity(worker):
    worker.start()
    worker.run(schedule_activity(retry_policy={"initial_interval": "1h"}))
    worker.activity().fail()


def limited_activities(worker):
    for name in "ab":
        worker.start_activity(name, limits=[{"key": "k", "concurrency": 1}])


plain("UpdateWithStartWorkflowExecution", nothing, START | {"wait": 0})
plain("PauseWorkflowExecution", a_workflow)
plain("ResumeWorkflowExecution", paused("workflows/w", a_workflow))
plain("RetryWorkflowExecutionNow", a_workflow_with_a_failed_activity)
plain("MoveWorkflowExecutionBuild", a_workflow, {"build_id": "v2"})
plain("PauseActivityExecution", an_activity)
plain("ResumeActivityExecution", paused("activities/a", an_activity))
plain("RetryActivityExecutionNow", a_failed_activity)
plain("OverrideLimit", limited_activities, {"concurrency": 2})
plain("RemoveLimitOverride", lambda worker: worker.api.post("limits/k", concurrency=2))
plain("SetTaskQueueBuilds", nothing, {"current": "v2"})

plain("PollWorkflowTaskQueue", a_workflow, ONCE)
plain("PollWorkflowTaskQueueSse", a_workflow, ONCE)
plain("PollActivityTaskQueue", an_activity, ONCE)
plain("PollActivityTaskQueueSse", an_activity, ONCE)

plain("StartWorkflowExecutionsSse", nothing, {"starts": [{"workflow_id": "w", "start": START}]})
plain("CreateStream", nothing, {"lifecycle": {"max_items": 5}})
plain("AddMessages", a_stream, RECORDS | {"producer_id": "p", "expected_offset": 2})
plain("AddWorkflowMessages", an_idle_workflow, RECORDS | {"producer_id": "p"})
plain(
    "AddMessagesToStreams",
    a_stream,
    {"appends": [RECORDS | {"source": "streams/s", "producer_id": it} for it in "pq"]},
)
plain("FinishWriting", a_stream, {"producer_id": "p"})
plain("CloseStream", a_stream, {"result": 1})
plain("TruncateStream", a_stream, {"new_base_offset": 1})
plain("DeleteStream", a_stream, repeat_status=404)
plain("SubscribeWorkflow", a_stream_and_a_workflow, {"stream_id": "s"})
plain("RegisterStreamConsumer", a_stream_and_a_workflow, {"consumer_workflow_id": "w"})

plain("NotifyChannel", nothing, {"counter": 7})
plain("NotifyLinkedChannel", an_idle_workflow, {"counter": 7})

plain("UpdateNamespace", nothing, {"retention": "3d"})


@case("RegisterNamespace")
def _(worker):
    name = f"{worker.api.namespace}-new"
    return Write({"name": name}, repeat_status=409)


@case("RespondWorkflowTaskCompleted")
def _(worker):
    child = {"workflow_id": "child", "workflow_type": "T"}
    commands = [
        append_records("x", stream_name="s"),
        start_timer("t", "1h"),
        schedule_activity(),
        command("StartChildWorkflowExecution", **child),
    ]
    return Write(running_task(worker) | {"commands": commands})


@case("RespondWorkflowTaskFailed")
def _(worker):
    return Write(running_task(worker) | {"failure": {"message": "no"}})


@case("RecordWorkflowTaskHeartbeat")
def _(worker):
    return Write(running_task(worker))


@case("RespondActivityTaskCompleted")
def _(worker):
    return Write(running_activity(worker) | {"result": 1})


@case("RespondActivityTaskFailed")
def _(worker):
    return Write(running_activity(worker) | {"failure": {"message": "no"}})


@case("RecordActivityTaskHeartbeat")
def _(worker):
    return Write(running_activity(worker) | {"details": 1})


@case("RespondActivityTaskCanceled")
def _(worker):
    token = running_standalone_activity(worker)
    worker.api.post("activities/a/cancel")
    return Write(token)


@case("RespondTasksCompleted")
def _(worker):
    activity, task = running_activity(worker), running_task(worker)
    completion = task | {"commands": [complete_workflow()]}
    return Write({"activity_tasks": [activity], "workflow_tasks": [completion]})


@case("AddActivityMessages")
def _(worker):
    return Write(running_standalone_activity(worker) | RECORDS)


@case("CloseActivityStream")
def _(worker):
    return Write(running_standalone_activity(worker) | {"result": 1})


@case("AdvanceConsumerHead")
def _(worker):
    """It has something to do only if a wake-up was dropped."""
    a_stream_and_a_workflow(worker)
    worker.api.post("workflows/w/subscriptions", stream_id="s", start="tail")
    for task in worker.tasks():
        task.complete()
    worker.database.execute(
        "CREATE FUNCTION drop_row() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';"
        "CREATE TRIGGER drop_jobs BEFORE INSERT ON tailrace.jobs "
        "FOR EACH ROW EXECUTE FUNCTION drop_row()"
    )
    worker.api.post("streams/s/records", records=[{"body": "c"}])
    worker.database.execute("DROP FUNCTION drop_row CASCADE")
    return Write({"stream_id": "s"})


def _listener(worker):
    """Nothing is posted to it, since the channel is never notified."""
    return ONCE | {"callback": {"url": f"{worker.api.server_url}/healthz"}}


@case("RegisterChannelListener", "RegisterLinkedChannelListener")
def _(worker):
    worker.start()
    return Write(_listener(worker))


@case("UnregisterChannelListener", "UnregisterLinkedChannelListener")
def _(worker):
    worker.start()
    for channel in ("channels/c", "workflows/w/channels/c"):
        worker.api.post(f"{channel}/listeners", _listener(worker))
    return Write()


def a_namespace_that_skips_time(worker):
    worker.api = worker.node.namespace({"testing.timeSkipping": True})


plain("UpdateClock", a_namespace_that_skips_time, {"auto_skip": False})
plain("AdvanceClock", a_namespace_that_skips_time, {"to_time": "2020-01-01T00:00:00Z"})
