import pytest

from tests.support import refused
from tests.support.worker import command, continue_as_new, schedule_activity


def ids(tasks):
    return [task["activity_id"] for task in tasks]


def one_by_one(worker, count):
    return [worker.activity()["activity_id"] for _ in range(count)]


def test_a_lower_number_goes_first_and_equals_keep_their_order(worker):
    for name, priority in [("a", 5), ("b", None), ("c", 1), ("d", 3), ("e", 1)]:
        worker.start_activity(name, priority=priority)
    assert one_by_one(worker, 2) + ids(worker.activities(max_tasks=9)) == list("cebda")


def test_a_tasks_activities_go_out_in_the_order_of_their_commands(worker):
    worker.start()
    worker.run(*(schedule_activity(str(number)) for number in range(12)))
    assert ids(worker.activities(max_tasks=12)) == [str(number) for number in range(12)]


@pytest.mark.parametrize("at_once", [1, 2, 9])
def test_fairness_keys_take_turns_and_each_keeps_its_order(worker, at_once):
    for name in ["a1", "a2", "a3", "a4", "b1", "b2", "b3", "-1", "-2"]:
        worker.start_activity(name, fairness_key=None if name[0] == "-" else name[0])
    given = []
    while tasks := worker.activities(max_tasks=at_once):
        given += ids(tasks)
    assert [name[1] for name in given] == list("111222334")


def test_a_new_tenant_starts_within_one_turn_of_a_backlog(worker):
    worker.start(fairness_key="large")
    worker.run(*(schedule_activity(str(number)) for number in range(200)))
    worker.activities(max_tasks=5)
    worker.start_activity("small", fairness_key="small")
    assert worker.activity()["activity_id"] == "small"


def test_activities_children_and_successors_inherit_order_but_not_limits(api, worker):
    limits = [{"key": "k", "concurrency": 1}]
    worker.start(priority=2, fairness_key="acme", limits=limits)
    child = command("StartChildWorkflowExecution", workflow_id="child", workflow_type="T")
    worker.run(schedule_activity("a"), schedule_activity("b", priority=4), child)
    described = api.get("workflows/w")["pending_activities"]
    assert [(it["priority"], it["fairness_key"], it["limits"]) for it in described] == [
        (2, "acme", []),
        (4, "acme", []),
    ]
    worker.wait_for_event("ChildWorkflowExecutionStarted")
    started = api.get("workflows/child")
    assert (started["priority"], started["fairness_key"], started["limits"]) == (2, "acme", [])
    tasks = {task["workflow_id"]: task for task in (worker.task(), worker.task())}
    tasks["w"].complete(continue_as_new(priority=1))
    successor = api.get("workflows/w")
    assert (successor["priority"], successor["fairness_key"]) == (1, "acme")


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"priority": 0}, "priority"),
        ({"priority": 6}, "priority"),
        ({"priority": "high"}, "priority"),
        ({"fairness_key": ""}, "fairness_key"),
        ({"fairness_key": "x" * 256}, "fairness_key"),
        ({"limits": {"key": "k", "concurrency": 1}}, "limits"),
        ({"limits": [{"key": "k"}]}, "limits[0]"),
        ({"limits": [{"concurrency": 1}]}, "limits[0].key"),
        ({"limits": [{"key": "k", "concurrency": 0}]}, "limits[0].concurrency"),
        ({"limits": [{"key": "k", "rate": 5}]}, "rate and period"),
        ({"limits": [{"key": "k", "rate": 5, "period": "0s"}]}, "limits[0].period"),
        ({"limits": [{"key": "k", "concurrency": 1}] * 2}, "each key once"),
        ({"limits": [{"key": str(n), "concurrency": 1} for n in range(5)]}, "limits"),
    ],
)
def test_a_bad_value_is_refused_by_name(worker, fields, named):
    with refused(400, match=named):
        worker.start(**fields)
    with refused(400, match=named):
        worker.start_activity(**fields)
