from datetime import timedelta

from tests.support import eventually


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
    exposition = server.http.get("/metrics").text
    assert "secret" not in exposition and api.namespace not in exposition
