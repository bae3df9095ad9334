"""The limits of runs, tasks and resets."""

from functools import partial
from urllib.parse import quote

from bench.limits.caller import COMPLETE, CONTINUE, Json, command, for_each, names
from bench.limits.rig import TIMEOUT, Case, Trial
from bench.measure import expect

NEVER = "1000d"
AT_ONCE = {"initial_interval": "1ms", "backoff_coefficient": 1}
MAX_COMMANDS = 10_000


def _activities(count: int, **fields: object) -> list[Json]:
    fields = {"activity_type": "A", "start_to_close_timeout": NEVER} | fields
    return [command("ScheduleActivityTask", activity_id=it, **fields) for it in names(count)]


async def _fail_all(trial: Trial, tasks: list[Json], **failure: object) -> None:
    fail = partial(trial.post, "activity-tasks/fail", failure={"message": "no", **failure})
    await for_each(tasks, lambda task: fail(task_token=task["task_token"]))


async def completing(trial: Trial, count: int) -> None:
    task = await trial.first_task()
    async with trial.measure("Schedule activities"):
        await trial.complete(task, _activities(count))
    await trial.measure_one("Signal a run with pending activities", trial.signal_and_task)
    async with trial.measure("Describe a run with pending activities"):
        await trial.get("workflows/w")
    async with trial.measure("Hand out activities"):
        tasks = await trial.take("activity", count)
    beat = partial(trial.post, "activity-tasks/heartbeat", task_token=tasks[0]["task_token"])
    await trial.measure_one("Heartbeat among many activities", beat)
    async with trial.measure("Complete activities"):
        await trial.complete_all("activity", tasks)
    await trial.expect_events("ActivityTaskCompleted", count)


async def retrying(trial: Trial, count: int) -> None:
    commands = _activities(count, start_to_close_timeout=TIMEOUT, retry_policy=AT_ONCE)
    await trial.complete(await trial.first_task(), commands)
    await trial.complete(point := await trial.woken_task())
    tasks = await trial.take("activity", count)
    output = {"source": "workflows/w/streams/output", "records": [{"body": 1}]}
    async with trial.measure("Append from each activity"):
        await trial.append_all([output | {"task_token": it["task_token"]} for it in tasks])
    async with trial.measure("Fail activities, which are retried"):
        await _fail_all(trial, tasks)
    await trial.take("activity", count)
    async with trial.measure("Time out activities, which are retried"):
        await trial.pass_timeout()
    async with trial.measure("Terminate a run whose activities failed twice"):
        await trial.post("workflows/w/terminate")
    page = await trial.get("workflows/w/streams/output/records?last_n=1")
    expect("records left", [it for it in page["records"] if it["kind"] == "data"], [])
    async with trial.measure("Reset to pending activities"):
        await trial.reset_to(point)
    task = await trial.task()
    async with trial.measure("Cancel activities"):
        cancels = [command("RequestCancelActivityTask", activity_id=it) for it in names(count)]
        await trial.complete(task, cancels)
    await trial.expect_events("ActivityTaskCanceled", count)


async def ending(trial: Trial, count: int) -> None:
    await trial.complete(await trial.first_task(), _activities(count))
    tasks = await trial.take("activity", count)
    async with trial.measure("Fail activities for good"):
        await _fail_all(trial, tasks, non_retryable=True)
    await trial.complete(await trial.task(), _activities(count, schedule_to_start_timeout=TIMEOUT))
    async with trial.measure("Time out activities for good"):
        await trial.pass_timeout()
    await trial.expect_events("ActivityTaskTimedOut", count)


async def timers(trial: Trial, count: int) -> None:
    starts = [command("StartTimer", timer_id=it, duration=TIMEOUT) for it in names(count)]
    task = await trial.first_task()
    async with trial.measure("Start timers"):
        await trial.complete(task, starts)
    await trial.measure_one("Signal a run with pending timers", trial.signal_and_task)
    async with trial.measure("Fire timers"):
        await trial.pass_timeout()
    await trial.expect_events("TimerFired", count)
    await trial.complete(await trial.task(), starts)
    point = await trial.woken_task()
    async with trial.measure("Cancel timers"):
        await trial.complete(point, [command("CancelTimer", timer_id=it) for it in names(count)])
    async with trial.measure("Reset to pending timers"):
        await trial.reset_to(point)
    task = await trial.task()
    async with trial.measure("Continue as new with pending timers"):
        await trial.complete(task, [CONTINUE])


async def children(trial: Trial, count: int) -> None:
    start = command("StartChildWorkflowExecution", workflow_type="T", task_queue="many")
    task = await trial.first_task()
    async with trial.measure("Start children"):
        await trial.complete(task, [start | {"workflow_id": it} for it in names(count)])
    await trial.measure_one("Signal a run with pending children", trial.signal_and_task)
    async with trial.measure("Complete half of the children"):
        tasks = await trial.take("workflow", count // 2, "many")
        await trial.complete_all("workflow", tasks, commands=[COMPLETE])
    await trial.expect_events("ChildWorkflowExecutionCompleted", count // 2)
    async with trial.measure("Terminate a parent, and so the other half"):
        await trial.post("workflows/w/terminate")
    running = quote("ExecutionStatus = 'Running'")
    expect("open runs", (await trial.get(f"workflow-count?query={running}"))["count"], 0)


async def messages(trial: Trial, count: int) -> None:
    await trial.start("other", task_queue="idle")
    task = await trial.first_task()
    signal = command("SignalExternalWorkflowExecution", workflow_id="other", signal_name="s")
    async with trial.measure("Signal another workflow"):
        await trial.complete(task, [signal] * count)
    await trial.expect_events("ExternalWorkflowExecutionSignaled", count)
    update = partial(trial.post, "workflows/w/update/u", wait=0)
    async with trial.measure("Admit updates"):
        await for_each(names(count), lambda name: update(update_id=name))
    task = await trial.task()
    async with trial.measure("Answer updates"):
        await trial.complete(task, [command("CompleteUpdate", update_id=it) for it in names(count)])
    task = await trial.woken_task()
    await for_each(range(count), lambda _: update())
    async with trial.measure("Continue as new with unseen updates"):
        await trial.complete(task, [CONTINUE])
    async with trial.measure("Terminate a run with pending updates"):
        await trial.post("workflows/w/terminate")


async def large_task(trial: Trial, count: int) -> None:
    task = await trial.first_task()
    async with trial.measure("Complete a task of 32 MiB"):
        await trial.complete(task, _activities(count, input="x" * 10_000))
    async with trial.measure("Hand out large activities"):
        await trial.take("activity", count)
    async with trial.measure("Delete a run with large activities"):
        await trial.call("DELETE", "workflows/w")


async def history(trial: Trial, count: int) -> None:
    task = await trial.first_task()
    async with trial.measure("Record markers"):
        for _ in range(5):
            await trial.complete(task, [command("RecordMarker", marker_name="m")] * (count // 5))
            task = await trial.woken_task()
    await trial.complete(task)
    await trial.measure_one("Signal a run with a long history", trial.signal_and_task)
    async with trial.measure("Read a history"):
        await trial.expect_events("MarkerRecorded", count // 5 * 5)
    async with trial.measure("Reset a long history"):
        await trial.reset_to(task)
    async with trial.measure("Delete a long history"):
        await trial.call("DELETE", "workflows/w")


async def chain(trial: Trial, count: int) -> None:
    task = point = await trial.first_task()
    async with trial.measure("Continue as new"):
        for _ in range(count):
            await trial.complete(task, [CONTINUE])
            task = await trial.woken_task()
    async with trial.measure("Reset, abandoning runs that took signals"):
        await trial.reset_to(point)


async def attributes(trial: Trial, count: int) -> None:
    values = dict.fromkeys(names(count), names(100))
    async with trial.measure("Start with search attributes"):
        task = await trial.first_task(search_attributes=values)
    async with trial.measure("Upsert search attributes"):
        upsert = command("UpsertWorkflowSearchAttributes", search_attributes=values)
        await trial.complete(task, [upsert])
    async with trial.measure("Signal a run with search attributes"):
        await trial.signal_and_task()
    wanted = quote(f"WorkflowId IN ({', '.join(map(repr, names(5 * count)))})")
    async with trial.measure("List by a filter of five times as many values"):
        await trial.get(f"workflows?query={wanted}")


async def replies(trial: Trial, count: int) -> None:
    await for_each(names(count), trial.start)
    async with trial.measure("Poll for workflow tasks, up to 100 at once"):
        tasks = await trial.take("workflow", count)
    async with trial.measure("Complete workflow tasks in one call"):
        await trial.complete_all("workflow", tasks, commands=[COMPLETE])
    async with trial.measure("List workflows"):
        await trial.get("workflows?page_size=1000")


CASES = [
    Case("activities", 10_000, "activities", completing),
    Case("retries", 10_000, "activities", retrying),
    Case("failures", 10_000, "activities", ending),
    Case("timers", 10_000, "timers", timers),
    Case("children", 10_000, "children", children),
    Case("messages", 2000, "messages", messages),
    Case("large-task", 3200, "inputs of 10 KB", large_task),
    Case("history", 5 * MAX_COMMANDS, "events", history),
    Case("chain", 1000, "runs", chain),
    Case("attributes", 100, "attributes", attributes, repeats=5),
    Case("replies", 200, "tasks", replies, repeats=3),
]
