import random
from concurrent.futures import ThreadPoolExecutor

import asyncpg
import pytest

from tests.support import eventually, refused
from tests.support.channels import carried, counters, subscribe, unsubscribe
from tests.support.worker import Worker, complete_workflow, continue_as_new

LINKED = "workflows/w/channels/c"


def test_a_linked_channel_needs_no_subscription(api, worker):
    unused = api.get(LINKED)
    assert (unused["kind"], unused["latest"]) == ("linked", None)
    assert api.post(f"{LINKED}/notify")["listener_count"] == 1
    run = api.get("workflows/w")
    assert carried(worker.task())[0]["linked_to"] == {"workflow_id": "w", "run_id": run["run_id"]}
    assert [(it["channel"], it["kind"]) for it in run["channels"]] == [("c", "linked")]
    with refused(404):
        api.get("channels/c")


def test_a_repeat_that_is_held_writes_nothing(api, worker, server, channel):
    api.post("workflows/w/signal/go")
    worker.run(subscribe())
    api.post(f"{channel}/notify", counter=1)
    eventually(lambda: api.get("workflows/w")["pending_workflow_task"])
    api.post(f"{channel}/notify", counter=2)
    eventually(lambda: any(it["pending_counter"] for it in api.get("workflows/w")["channels"]))
    before, folded = api.get("workflows/w"), server.metric("tailrace_notifications_folded_total")
    assert not api.post(f"{channel}/notify", counter=1)["advanced"]
    assert api.get("workflows/w") == before
    assert server.metric("tailrace_notifications_folded_total") > folded
    assert [counters(carried(worker.run())) for _ in range(2)] == [[1], [2]]
    assert api.get(channel)["retained_count"] == 2


def test_a_started_task_absorbs_nothing_and_a_retry_carries_nothing(api, worker):
    api.post(f"{LINKED}/notify")
    task = worker.task()
    for counter in (2, 3, 4):
        api.post(f"{LINKED}/notify", counter=counter)
    task.complete()
    assert counters(carried(worker.run())) == [4]
    assert worker.tasks() == []
    api.post(f"{LINKED}/notify", counter=4)
    task = worker.task()
    assert counters(carried(task)) == [4]
    task.fail()
    assert carried(worker.task()) == []


def test_a_successor_starts_with_no_channels(api, worker):
    for _ in range(20):
        api.post(f"{LINKED}/notify")
    old = worker.run(subscribe(), continue_as_new())["run_id"]
    assert api.get(LINKED)["latest"] is None
    assert api.get("channels/c")["listener_count"] == 0
    with refused(404):
        api.get(LINKED, run_id=old)
    with refused(404):
        api.post(f"{LINKED}/notify?run_id={old}")
    assert api.delete(f"{LINKED}/listeners/l", run_id=old) == {}


@pytest.mark.parametrize("fails_first", [False, True])
def test_a_new_subscriber_is_handed_the_latest_once(api, fails_first):
    (worker := Worker(api)).start()
    api.post("channels/c/notify")
    api.post("channels/c/notify")
    if fails_first:
        with refused(400):
            worker.run(subscribe(), complete_workflow(), subscribe())
    worker.run(subscribe())
    assert counters(carried(worker.run(subscribe()))) == [2]
    assert worker.tasks() == []


def test_a_reset_run_subscribes_from_its_copied_history(api):
    (worker := Worker(api)).start()
    api.post("channels/c/notify")
    worker.run(subscribe())
    point = worker.run(unsubscribe())["started_event_id"]
    assert api.post("channels/c/notify")["listener_count"] == 0
    run_id = api.post("workflows/w/reset", workflow_task_finish_event_id=point)["run_id"]
    assert [it["run_id"] for it in api.get("channels/c")["listeners"]] == [run_id]
    assert counters(carried(worker.task())) == [2]


def test_a_thousand_subscribers_get_one_task_each(api):
    worker, names = Worker(api), [f"w{number}" for number in range(1000)]

    def take_all():
        tasks = []
        while len(tasks) < len(names):
            tasks += (found := worker.tasks(max_tasks=100, wait="20s"))
            assert found
        return tasks

    with ThreadPoolExecutor(16) as pool:
        list(pool.map(worker.start, names))
        list(pool.map(lambda task: task.complete(subscribe()), take_all()))
        assert api.post("channels/c/notify")["listener_count"] == 1000
        tasks = take_all()
        assert {task["workflow_id"]: counters(carried(task)) for task in tasks} == {
            name: [1] for name in names
        }
        list(pool.map(lambda task: task.complete(complete_workflow()), tasks))
    assert api.get("channels/c")["listener_count"] == 0


async def test_a_run_that_is_locked_delays_no_other(api, server):
    worker = Worker(api)
    for name in ("locked", "w"):
        worker.start(name)
        worker.run(subscribe())
    holder = await asyncpg.connect(server.database.url)
    try:
        await holder.execute("BEGIN")
        await holder.execute(
            "SELECT FROM tailrace.executions WHERE namespace = $1 AND execution_id = 'locked' "
            "FOR UPDATE",
            api.namespace,
        )
        for counter in (1, 2):
            api.post("channels/c/notify")
            task = worker.run()
            assert (task["workflow_id"], counters(carried(task))) == ("w", [counter])
    finally:
        await holder.close()
    while counters(carried(task := worker.run())) != [2]:
        pass
    assert task["workflow_id"] == "locked"


def test_limits_on_listeners_subscriptions_and_linked_channels(api, worker, hook):
    api.configure(
        {
            "channel.maxListeners": 1,
            "channel.maxSubscriptionsPerWorkflow": 1,
            "channel.maxLinkedChannelsPerWorkflow": 1,
        }
    )
    api.post(f"{LINKED}/notify")
    with refused(429, match="maxLinkedChannelsPerWorkflow"):
        api.post(f"{LINKED}2/notify")
    with refused(400, match="maxSubscriptionsPerWorkflow"):
        worker.run(subscribe(), subscribe("d"))
    assert "WorkflowTaskFailed" in worker.run(subscribe()).types
    for full in (LINKED, "channels/c"):
        with refused(429, match="maxListeners"):
            hook.register(api, full)


def test_with_the_linked_kind_off_its_routes_reach_the_independent_channel(api):
    api.configure({"channel.linkedKindEnabled": False})
    api.post(f"{LINKED}/notify", counter=7)
    assert api.get(LINKED) == api.get("channels/c")


@pytest.mark.parametrize("seed", range(3))
def test_any_order_agrees_with_a_model_and_ends_on_the_highest(api, worker, channel, seed):
    api.configure({"channel.retainedNotifications": 10, "channel.linkedRetainedNotifications": 10})
    api.post("workflows/w/signal/go")
    worker.run(subscribe())
    chance, ring, handed, task, has_failed = random.Random(seed), [], [], None, False
    for step in range(60):
        move = chance.choice(["notify", "notify", "notify", "work", "work", "fail", "poll"])
        if move == "notify":
            counter = chance.randint(max(1, step - 8), step + 3)
            advances = counter > max(ring, default=0)
            ring += [counter] * advances
            assert api.post(f"{channel}/notify", counter=counter)["advanced"] == advances
        elif move == "poll":
            after = chance.randint(0, step)
            page = api.get(f"{channel}/notifications", after_counter=after)
            assert counters(page["notifications"]) == [it for it in ring[-10:] if it > after]
            assert page["gap"] == any(it > after for it in ring[:-10])
        elif task is None:
            task = next(iter(worker.tasks()), None)
            handed += counters(carried(task)) if task else []
        else:
            # A second failure in a row would back off.
            has_failed = move == "fail" and not has_failed
            (task.fail if has_failed else task.complete)()
            task = None
    if task:
        task.complete()
    while max(ring) not in handed:
        handed += counters(carried(worker.run()))
    assert max(handed) == max(ring)
