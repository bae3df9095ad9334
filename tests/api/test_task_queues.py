"""What waits in a task queue, and who polls it."""

from datetime import timedelta

from tests.support import eventually


def pollers(api, name):
    found = api.get(f"task-queues/{name}")["pollers"]
    return {(it["kind"], it["identity"], it["active"]) for it in found}


def test_a_backlog_counts_waiting_tasks_of_both_kinds(api):
    assert api.get("task-queues/q") == {
        "task_queue": "q",
        "backlog_count": 0,
        "backlog_age": None,
        "backlogs": [],
        "pollers": [],
        "current": None,
        "ramp": None,
        "builds": [],
    }
    for name in "abc":
        api.post(f"workflows/{name}", workflow_type="W", task_queue="q")
    api.post("activities/a", activity_type="A", task_queue="q", start_to_close_timeout=60)
    assert api.post("task-queues/q/workflow-tasks/poll", request_id="r", wait=10)["tasks"]
    queue = api.get("task-queues/q")
    assert queue["backlog_count"] == 3
    assert {it["kind"]: it["count"] for it in queue["backlogs"]} == {"workflow": 2, "activity": 1}
    assert float(queue["backlog_age"].removesuffix("s")) > 0
    assert pollers(api, "q") == {("workflow", None, True)}


def test_queues_with_a_backlog_or_a_poller_are_listed_by_name(api, server):
    server.namespace().post("workflows/w", workflow_type="W", task_queue="elsewhere")
    for number, queue in enumerate("aacd"):
        api.post(f"workflows/w{number}", workflow_type="W", task_queue=queue)
    api.post("workflows/w3/terminate")
    api.post("task-queues/b/activity-tasks/poll", identity="worker")
    api.post("task-queues/c/activity-tasks/poll", identity="worker")
    first = api.get("task-queues", page_size=2)
    second = api.get("task-queues", page_size=2, next_page_token=first["next_page_token"])
    assert [
        (it["task_queue"], it["backlog_count"], len(it["pollers"]))
        for it in first["task_queues"] + second["task_queues"]
    ] == [("a", 2, 0), ("b", 0, 1), ("c", 1, 1)]
    assert second["next_page_token"] is None


def test_pollers_of_every_node_show_until_they_have_gone(start_server, database):
    api = start_server().namespace()
    other = api.on(start_server())
    other.post("task-queues/q/workflow-tasks/poll", identity="brief")
    with other.sse("task-queues/q/activity-tasks/poll/sse", {"identity": "steady"}):
        both = {("workflow", "brief", True), ("activity", "steady", True)}
        eventually(lambda: pollers(api, "q") == both)
        database.advance_clock(timedelta(minutes=6))
        eventually(lambda: database.value("SELECT count(*) FROM tailrace.pollers") == 1)
        assert pollers(api, "q") == {("activity", "steady", True)}
