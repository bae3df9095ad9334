"""Batch operations. That each acts once through crashes is in tests/faults."""

from datetime import timedelta

import pytest

from tests.support import eventually, refused
from tests.support.worker import (
    Worker,
    complete_workflow,
    continue_as_new,
    fail_workflow,
    of_type,
    schedule_activity,
)

ALL = "WorkflowType = 'T'"


@pytest.fixture
def worker(api):
    return Worker(api)


def run_batch(api, action, query=ALL, batch_id="b", **fields):
    api.post(f"batches/{batch_id}", action=action, query=query, **fields)
    return ended(api, batch_id)


def ended(api, batch_id="b"):
    batch = api.get(f"batches/{batch_id}", wait=30)
    assert batch["status"] != "running"
    return batch


def tally(batch):
    return batch["count"], batch["done"], batch["failed"], batch["skipped"]


def count(api, query):
    return api.get("workflow-count", query=query)["count"]


def signals(worker, workflow_id, **query):
    return of_type(worker.history(workflow_id, **query), "WorkflowExecutionSignaled")


def test_it_acts_on_each_open_run_that_matches_and_on_no_other(api, worker):
    for number in range(120):
        worker.start(f"w{number}")
    worker.start("other", workflow_type="Other")
    api.post("workflows/w0/terminate")
    assert api.post("batches/b", action="cancel", query=ALL, dry_run=True) == {"count": 119}
    assert api.get("batches")["batches"] == []

    sent = {"signal_name": "go", "input": {"n": 1}, "request_id": "once"}
    assert tally(run_batch(api, "signal", **sent)) == (119, 119, 0, 0)
    assert tally(run_batch(api, "signal", **sent)) == (119, 119, 0, 0)
    assert count(api, "HistoryLength = 3 AND ExecutionStatus = 'running'") == 119
    assert [(it["signal_name"], it["input"]) for it in signals(worker, "w7")] == [("go", {"n": 1})]
    with refused(409, "batch_exists"):
        run_batch(api, "terminate", request_id="once")

    assert tally(run_batch(api, "terminate", batch_id="t", reason="why")) == (119, 119, 0, 0)
    assert api.get("workflows/w7/result")["failure"]["message"] == "why"
    assert tally(run_batch(api, "delete", batch_id="d")) == (120, 120, 0, 0)
    assert [it["workflow_id"] for it in api.get("workflows")["executions"]] == ["other"]
    page = api.get("batches", page_size=2)
    rest = api.get("batches", next_page_token=page["next_page_token"])
    assert [it["batch_id"] for it in page["batches"] + rest["batches"]] == ["d", "t", "b"]


def test_it_cancels_pauses_resumes_retries_and_moves(api, worker):
    worker.start()
    worker.run(schedule_activity(retry_policy={"initial_interval": "1h"}))
    worker.activity().fail()
    run_batch(api, "pause", batch_id="p")
    run_batch(api, "retry_now", "TailraceProblem = 'activity_failing'")
    assert worker.activities() == []
    assert run_batch(api, "resume", "TailracePaused = true", "r")["done"] == 1
    assert worker.activity()["attempt"] == 2
    run_batch(api, "move_build", batch_id="m", build_id="v2")
    assert count(api, "TailraceBuildId = 'v2'") == 1
    run_batch(api, "cancel", batch_id="c")
    assert api.get("workflows/w")["cancel_requested"]


def test_it_acts_on_standalone_activities_if_asked(api, worker):
    worker.start("same")
    worker.start_activity("same")
    assert run_batch(api, "terminate", "ActivityType = 'A'", kind="activity")["done"] == 1
    assert api.get("activities/same")["status"] == "terminated"
    assert api.get("workflows/same")["status"] == "running"


@pytest.mark.parametrize(
    ("reset_to", "kept"), [("first_workflow_task", 0), ("last_workflow_task", 1)]
)
def test_a_reset_takes_only_current_runs_and_never_its_own_new_ones(api, worker, reset_to, kept):
    for name in ("failed", "reused"):
        worker.start(name)
        worker.run(schedule_activity())
        worker.activity().complete()
        worker.run(fail_workflow())
    newer = worker.start("reused", workflow_type="Other")["run_id"]
    worker.start("unstarted")

    batch = run_batch(api, "reset", reset_to=reset_to)
    assert tally(batch) == (3, 1, 2, 0)
    assert {it["id"]: it["reason"] for it in batch["failures"]} == {
        "reused": "run_not_current",
        "unstarted": "no_reset_point",
    }
    assert worker.types("failed").count("ActivityTaskCompleted") == kept
    assert count(api, "WorkflowId = 'failed'") == 2
    assert count(api, f"RunId = '{newer}' AND ExecutionStatus = 'running'") == 1


def test_a_paced_batch_follows_chains_survives_a_kill_and_can_be_stopped(start_server, database):
    server = start_server()
    api = server.namespace()
    names = ["first", "continued", "completed", "deleted", "spared"]
    workers = {name: Worker(api, name) for name in names}
    for name, worker in workers.items():
        worker.start(name)
    api.post("batches/b", action="signal", signal_name="go", query=ALL, max_per_second=0.001)
    eventually(lambda: api.get("batches/b")["done"] == 1)
    Worker(api).start("late")
    workers["continued"].run(continue_as_new())
    workers["completed"].run(complete_workflow())
    api.delete("workflows/deleted")
    server.kill()
    server.start()

    for expected in [(5, 2, 0, 0), (5, 2, 0, 1), (5, 2, 0, 2)]:
        database.advance_clock(timedelta(seconds=1000))
        eventually(lambda expected=expected: tally(api.get("batches/b")) == expected)
    assert api.post("batches/b/stop")["status"] == "stopped"
    database.advance_clock(timedelta(seconds=1000))
    assert tally(ended(api)) == (5, 2, 0, 2)
    found = {
        it: len(signals(workers["first"], it)) for it in ("first", "continued", "spared", "late")
    }
    assert found == {"first": 1, "continued": 1, "spared": 0, "late": 0}

    database.advance_clock(timedelta(days=400))
    eventually(lambda: api.get("batches")["batches"] == [])


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"action": "terminate", "query": " "}, "the query is empty"),
        ({"action": "terminate", "query": "workflow_type = 'T'"}, "write WorkflowType"),
        ({"action": "terminate", "query": ALL, "input": 1}, "only for the action signal"),
        ({"action": "signal", "query": ALL}, "signal_name"),
        ({"action": "reset", "query": ALL}, "reset_to"),
        ({"action": "move_build", "query": ALL, "kind": "activity"}, "only for workflows"),
        ({"action": "cancel", "query": ALL, "max_per_second": 0}, "max_per_second"),
    ],
)
def test_a_bad_batch_is_refused_with_its_cause(api, fields, cause):
    with refused(400, match=cause):
        api.post("batches/b", fields)


def test_a_batch_with_no_runs_is_complete_at_once(api):
    assert api.post("batches/b", action="cancel", query=ALL) == {"count": 0}
    assert api.get("batches/b")["status"] == "completed"
