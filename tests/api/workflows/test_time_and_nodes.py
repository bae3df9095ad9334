"""What needs a server of its own: restarts, a moved clock, and a second node."""

from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta

from tests.support import eventually, refused
from tests.support.worker import (
    Worker,
    command,
    complete_workflow,
    of_type,
    schedule_activity,
    seconds_between,
    start_timer,
)


def test_a_timer_due_while_the_server_is_down_fires_once_and_never_early(start_server, database):
    server = start_server()
    worker = Worker(server.namespace())
    worker.start()
    worker.run(
        start_timer("due", "1h"),
        start_timer("later", "3h"),
        schedule_activity(start_to_close_timeout="9h"),
    )
    polled = worker.activities(request_id="poll")
    server.kill()
    database.advance_clock(timedelta(hours=2))
    server.start()

    fired = worker.wait_for_event("TimerFired")
    server.restart()

    events = worker.history()
    assert of_type(events, "TimerFired") == [fired] and fired["timer_id"] == "due"
    assert seconds_between(of_type(events, "TimerStarted")[0], fired) >= 3600
    assert worker.activities(request_id="poll") == polled


def test_deadlines_follow_the_databases_clock(start_server, database):
    api = start_server().namespace()
    worker, nightly = Worker(api), Worker(api, "nightly")
    worker.start(task_timeout="20m")
    task = worker.task()
    database.advance_clock(timedelta(minutes=15))
    task.heartbeat()
    database.advance_clock(timedelta(minutes=10))
    task.heartbeat()
    database.advance_clock(timedelta(minutes=6))
    assert "WorkflowTaskTimedOut" in worker.task().types, "heartbeats renew for 30 minutes in all"

    nightly.start("cron", cron_schedule="CRON_TZ=Asia/Tokyo 0 9 * * *")
    due = datetime.fromisoformat(api.get("workflows/cron")["first_task_time"])
    assert (due.hour, due.minute, nightly.tasks()) == (0, 0, [])
    database.advance_clock(timedelta(days=1))
    nightly.run(complete_workflow())
    assert datetime.fromisoformat(api.get("workflows/cron")["first_task_time"]) == due + timedelta(
        days=1
    )

    worker.start("closing", task_queue="closing")
    task = Worker(api, "closing").task()
    api.post("workflows/closing/signal/s")
    with refused(409):
        task.complete(complete_workflow())
    database.advance_clock(timedelta(minutes=6))
    assert api.post("workflows/closing/signal/s"), (
        "signals are held off for one task timeout at most"
    )


def test_any_node_serves_any_step(start_server):
    api = start_server().namespace()
    other = api.on(start_server())
    here, there = Worker(api), Worker(other)
    with ThreadPoolExecutor(12) as pool:
        task = pool.submit(there.task)
        started = pool.submit(here.start, wait=30)
        task.result().complete(schedule_activity())
        here.activity().complete()
        there.run()
        asked = pool.submit(api.post, "workflows/w/query/q")
        there.task().answer(result="far")
        assert asked.result()["result"] == "far"

        def signal(number):
            (api, other)[number % 2].post("workflows/w/signal/s", input=number)

        list(pool.map(signal, range(60)))
        last = there.run(complete_workflow("done"))
        assert sorted(it["input"] for it in last.of_type("WorkflowExecutionSignaled")) == list(
            range(60)
        )
        assert started.result()["result"] == "done"

        def race(number):
            node = (here, there)[number % 2]
            return node.start(f"race-{number // 10}", id_conflict_policy="use_existing")["started"]

        assert sum(pool.map(race, range(100))) == 10


def test_a_row_that_is_held_delays_only_what_needs_it(start_server, database):
    api = start_server().namespace()
    worker = Worker(api)
    worker.start("held")
    hold = "SELECT FROM tailrace.executions WHERE execution_id = 'held' FOR UPDATE"
    waiting = "SELECT count(*) FROM pg_locks WHERE NOT granted AND locktype = 'transactionid'"
    with ThreadPoolExecutor() as pool:
        database.execute(f"BEGIN; {hold}")
        blocked = pool.submit(api.post, "workflows/held/signal/s")
        eventually(lambda: database.value(waiting))
        worker.start("free")
        assert not blocked.done()
        database.execute("COMMIT")
    assert blocked.result()["run_id"]


def test_a_database_error_in_one_operation_fails_it_alone(start_server, database):
    api = start_server().namespace()
    worker = Worker(api)
    database.execute("ALTER TABLE tailrace.runs ADD CHECK (search_attributes IS NULL)")
    for number in range(20):
        worker.start(str(number))
    tasks = worker.tasks(max_tasks=20)
    poison = command("UpsertWorkflowSearchAttributes", search_attributes={"A": 1})
    replies = [
        {
            "task_token": task.token,
            "commands": [poison if task is tasks[7] else complete_workflow()],
        }
        for task in tasks
    ]

    errors = api.post("tasks/complete", workflow_tasks=replies)["errors"]

    assert [(error["task_token"], error["status"]) for error in errors] == [(tasks[7].token, 500)]
    statuses = [api.get(f"workflows/{task['workflow_id']}")["status"] for task in tasks]
    assert statuses == ["completed"] * 7 + ["running"] + ["completed"] * 12
