import pytest

from tests.support import eventually, refused
from tests.support.worker import (
    AT_ONCE,
    command,
    complete_workflow,
    continue_as_new,
    fail_workflow,
    schedule_activity,
    seconds_between,
    start_timer,
)


def reset(api, event_id, run_id=None, **fields):
    path = "workflows/w/reset" + (f"?run_id={run_id}" if run_id else "")
    return api.post(path, workflow_task_finish_event_id=event_id, **fields)["run_id"]


def inputs(task):
    return [event["input"] for event in task.of_type("WorkflowExecutionSignaled")]


def test_continue_as_new_keeps_what_it_does_not_change(api, worker):
    first = worker.start(memo={"m": "x" * 1000}, search_attributes={"A": 1}, run_timeout="1h")
    upsert = command("UpsertWorkflowSearchAttributes", search_attributes={"A": None, "B": 2})
    worker.run(upsert, continue_as_new(input=2, workflow_type="U"))

    started = worker.run(complete_workflow("end"))["events"][0]

    assert (started["workflow_type"], started["input"], started["run_timeout"]) == ("U", 2, "3600s")
    assert (started["memo"], started["search_attributes"]) == ({"m": "x" * 1000}, {"B": 2})
    assert (started["first_run_id"], started["initiator"]) == (first["run_id"], "continue_as_new")
    earlier = api.get("workflows/w", run_id=first["run_id"])
    assert (earlier["status"], earlier["new_run_id"]) == (
        "continued_as_new",
        started["original_run_id"],
    )
    assert api.get("workflows/w/result", run_id=first["run_id"])["result"] == "end"


def test_a_workflow_retries_only_with_a_policy(api, worker):
    worker.start("once")
    worker.run(fail_workflow())
    assert api.get("workflows/once/result")["status"] == "failed"

    worker.start(input="again", retry_policy=AT_ONCE | {"maximum_attempts": 2})
    worker.run(fail_workflow("first"))
    assert api.get("workflows/w/result")["status"] == "running"
    started = worker.run(fail_workflow("second"))["events"][0]
    assert (started["attempt"], started["input"], started["initiator"]) == (2, "again", "retry")
    assert started["continued_failure"]["message"] == "first"
    assert api.get("workflows/w/result")["failure"]["message"] == "second"


def test_a_start_delay_is_not_cut_short_by_a_signal(api, worker):
    worker.start(start_delay="400ms")
    api.post("workflows/w/signal/early", input=1)
    task = worker.task()
    assert inputs(task) == [1]
    assert seconds_between(task["events"][0], task["events"][-2]) >= 0.4


def test_a_run_timeout_is_retried_and_the_execution_timeout_ends_the_chain(api, worker):
    first = worker.start(run_timeout="100ms", execution_timeout="2s", retry_policy=AT_ONCE)
    api.post("workflows/w/signal/kept", input=1)
    result = api.get("workflows/w/result", wait=20)
    assert result["status"] == "timed_out" and result["run_id"] != first["run_id"]
    assert worker.history(run_id=first["run_id"])[-1]["timeout_type"] == "run"
    assert worker.types().count("WorkflowExecutionSignaled") == 1


def test_cron_goes_on_after_success_and_failure_until_it_is_canceled(api, worker):
    worker.start(cron_schedule="@every 1s", input="tick")
    worker.run(complete_workflow("one"))
    worker.run(fail_workflow("two"))
    api.post("workflows/w/cancel")
    started = worker.run(command("CancelWorkflowExecution"))["events"][0]
    assert (started["initiator"], started["input"]) == ("cron", "tick")
    assert (started["last_completion_result"], started["continued_failure"]["message"]) == (
        "one",
        "two",
    )
    assert api.get("workflows/w/result")["status"] == "canceled"


def test_a_reset_copies_history_and_applies_later_signals_again(api, worker):
    base = worker.start()["run_id"]
    api.post("workflows/w/signal/s", input="before")
    worker.run(schedule_activity(input="x" * 1000), start_timer("t", "1h"))
    api.post("workflows/w/signal/s", input="at the point")
    point = worker.run(command("CancelTimer", timer_id="t"))
    worker.activity().complete()
    api.post("workflows/w/signal/s", input="after")

    new = reset(api, point["started_event_id"] + 1, reason="a bad deploy", request_id="r")

    assert reset(api, point["started_event_id"] + 1, reason="a bad deploy", request_id="r") == new
    assert api.get("workflows/w", run_id=base)["status"] == "terminated"
    assert api.get("workflows/w/result", run_id=base) == {
        "status": "running",
        "run_id": new,
        "result": None,
        "failure": None,
    }
    task = worker.task()
    assert task["run_id"] == new and task["events"][: len(point["events"])] == point["events"]
    assert task.of_type("WorkflowTaskFailed")[0]["cause"] == "reset"
    assert inputs(task) == ["before", "at the point", "after"]
    assert worker.activity()["input"] == "x" * 1000
    assert [timer["timer_id"] for timer in api.get("workflows/w")["pending_timers"]] == ["t"]


def test_a_reset_of_an_earlier_run_applies_each_later_signal_once(api, worker):
    base = worker.start()["run_id"]
    task = worker.task()
    api.post("workflows/w/signal/s", input="moved")
    task.complete(continue_as_new())
    api.post("workflows/w/signal/s", input="second run")
    reset(api, 3, base)
    api.post("workflows/w/signal/s", input="first reset")

    reset(api, 3, base)

    (task,) = worker.tasks(max_tasks=5)
    assert inputs(task) == ["moved", "second run", "first reset"]


def test_an_ended_chain_can_be_reset_even_after_its_id_was_used_again(api, worker):
    first = worker.start()["run_id"]
    worker.run(fail_workflow())
    usurper = worker.start()["run_id"]

    reset(api, 4, first)
    worker.run(complete_workflow("mended"))

    assert api.get("workflows/w/result", run_id=usurper)["status"] == "terminated"
    assert api.get("workflows/w/result", run_id=first)["result"] == "mended"


@pytest.mark.parametrize("event_id", [1, 2, 99])
def test_a_reset_must_name_a_workflow_task(api, worker, event_id):
    worker.start()
    worker.run()
    with refused(400, match=f"Event {event_id}"):
        reset(api, event_id)


def test_a_reset_is_refused_while_a_child_was_pending(api, worker):
    worker.start()
    worker.run(
        command(
            "StartChildWorkflowExecution", workflow_id="c", workflow_type="C", task_queue="other"
        )
    )
    point = worker.run()
    before = worker.history()
    with refused(409, "child_pending"):
        reset(api, point["started_event_id"])
    assert worker.history() == before


def test_a_run_that_a_retry_withdrew_cannot_be_reset(api, worker):
    first = worker.start(retry_policy=AT_ONCE)["run_id"]
    worker.run(fail_workflow())
    with refused(409, "run_withdrawn"):
        reset(api, 4, first)


def rows_of(server, api):
    tables = ("executions", "runs", "history", "stash", "requests", "receipts", "pending", "jobs")
    return {
        table: count
        for table in tables
        if (
            count := server.database.value(
                f"SELECT count(*) FROM tailrace.{table} WHERE namespace = $1", api.namespace
            )
        )
    }


def test_deleting_an_open_run_leaves_nothing_of_it(server, api, worker):
    worker.start(request_id="r", memo={"large": "x" * 1000})
    worker.run(schedule_activity(), start_timer("t", "1h"))
    api.delete("workflows/w")
    with refused(404):
        api.get("workflows/w")
    eventually(lambda: rows_of(server, api) == {})
    assert worker.start(request_id="r")["started"]


def test_a_closed_run_goes_after_the_retention_and_an_open_one_stays(server, api, worker):
    first = worker.start()["run_id"]
    worker.run(continue_as_new())
    api.configure(retention="100ms")
    eventually(lambda: api.http.get("workflows/w", params={"run_id": first}).status_code == 404)
    worker.run(complete_workflow())
    eventually(lambda: rows_of(server, api) == {})


def test_a_reset_gathers_signals_from_many_pages_and_runs(api, worker):
    first_run_id = worker.start()["run_id"]
    worker.run(*[command("RecordMarker", marker_name="m")] * 2500)
    for number in range(5):
        api.post("workflows/w/signal/s", input=number)
        worker.run(continue_as_new(), history="new")
    before = worker.history(run_id=first_run_id)
    reset(api, 3, first_run_id)
    signals = worker.task().of_type("WorkflowExecutionSignaled")
    assert [(it["event_id"], it["input"]) for it in signals] == [(5 + n, n) for n in range(5)]
    assert worker.history(run_id=first_run_id) == before


def test_a_reset_that_would_read_too_much_history_is_refused(api, worker):
    api.configure({"history.maxBytes": 20_000})
    first_run_id = worker.start()["run_id"]
    for _ in range(7):
        api.post("workflows/w/signal/s", input="x" * 15_000)
        worker.run(continue_as_new())
    with refused(429, match="choose a later run"):
        reset(api, 4, first_run_id)
    assert api.get("workflows/w")["status"] == "running"
