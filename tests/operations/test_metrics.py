from datetime import timedelta

from app.engine.measures import RunClosed
from app.engine.transaction import Workspace
from app.services.metrics import exposition
from app.services.work_metrics import MAX_NAMED_SERIES, WorkMetrics
from tests.support import eventually
from tests.support.worker import Worker, append_records, complete_workflow, schedule_activity


def test_metrics_follow_the_work_and_name_nobody(start_server, database):
    server = start_server()
    api = server.namespace()
    for name in ("secret-a", "secret-b"):
        api.post(f"workflows/{name}", workflow_type="Order", task_queue="secret-queue")
    database.advance_clock(timedelta(minutes=1))

    calls = {"operation": "StartWorkflowExecution", "status": "200"}
    assert server.metric("tailrace_request_seconds_count", **calls) == 2
    assert server.metric("tailrace_commit_operations_sum") >= 2
    assert server.metric("tailrace_backlog", kind="workflow_task") == 2
    assert server.metric("tailrace_backlog_age_seconds", kind="workflow_task") >= 60

    api.post("task-queues/secret-queue/workflow-tasks/poll", max_tasks=2)
    assert server.metric("tailrace_backlog", kind="workflow_task") == 0
    with api.sse("workflows/secret-a/streams/output/records/sse"):
        assert server.metric("tailrace_readers") == 1
    eventually(lambda: server.metric("tailrace_readers") == 0)
    text = server.http.get("/metrics").text
    assert "secret" not in text and api.namespace not in text


def do_some_work(api):
    worker = Worker(api, "secret-queue")
    worker.start("done", workflow_type="SecretType")
    worker.run(append_records("a", "b", stream_name="output"), complete_workflow())
    api.get("workflows/done/streams/output/records", from_offset=1)
    worker.start("sick", workflow_type="SecretType")
    worker.run(schedule_activity(retry_policy={"initial_interval": "1h"}))
    worker.activity().fail()
    for name in "abc":
        worker.start_activity(name, limits=[{"key": "secret-key", "concurrency": 1}])
    worker.activity()


def test_outcomes_queue_times_records_and_stuck_work_are_counted(start_server):
    server = start_server()
    assert (
        'tailrace_problem_runs{namespace="",problem="activity_failing"'
        in server.http.get("/metrics").text
    )
    do_some_work(server.namespace())

    assert server.metric("tailrace_runs_total", kind="workflow", outcome="completed") == 1
    assert server.metric("tailrace_attempts_total", kind="workflow", outcome="completed") == 2
    assert server.metric("tailrace_attempts_total", kind="activity", outcome="failed") == 1
    assert server.metric("tailrace_queue_seconds_count") == 4
    assert server.metric("tailrace_problem_runs", problem="activity_failing") == 1
    eventually(lambda: server.metric("tailrace_blocked_tasks") == 2)
    assert server.metric("tailrace_records_total", direction="appended") == 2
    assert server.metric("tailrace_records_total", direction="read") == 1
    read = server.metric("tailrace_record_bytes_total", direction="read")
    assert 0 < read < server.metric("tailrace_record_bytes_total", direction="appended")
    assert "secret" not in server.http.get("/metrics").text.lower()


def test_a_flag_adds_names_and_a_recovered_run_leaves_its_series(start_server):
    server = start_server("--metrics-names")
    do_some_work(api := server.namespace())
    names = {"namespace": api.namespace, "type": "SecretType", "task_queue": "secret-queue"}
    assert server.metric("tailrace_runs_total", **names) == 1
    assert server.metric("tailrace_problem_runs", **names) == 1
    api.post("workflows/sick/terminate")
    assert server.metric("tailrace_problem_runs") == 0


def test_named_series_have_a_bound():
    measures, workspace = WorkMetrics(shows_names=True), Workspace(str)
    workspace.effects[RunClosed] = [
        RunClosed("bounded", "activity", f"type-{it}", "q", "canceled")
        for it in range(MAX_NAMED_SERIES + 50)
    ]
    measures.count_commit(workspace)
    lines = [it for it in exposition([]).decode().splitlines() if it.startswith("tailrace_runs_")]
    assert len(lines) == MAX_NAMED_SERIES + 1
    assert lines[-1].endswith('type="(other)"} 50.0')
