import asyncio

import pytest

import tailrace
from tests.support import eventually_async
from tests.support.worker import Worker, complete_workflow

START = {"workflow_type": "T", "task_queue": "q"}
GROUPS = {"operation": "StartWorkflowExecutionsSse", "status": "200"}


def named(workflow_id, **fields):
    return {"workflow_id": workflow_id, "start": START | fields}


def start_all(api, *starts):
    with api.sse("starts/sse", {"starts": starts}) as events:
        return sorted(events.until_end(), key=lambda it: it["index"])


def test_each_start_succeeds_or_fails_by_itself(api):
    api.post("workflows/taken", START)
    results = start_all(api, named("a/b"), named("taken"), named("c"))

    assert [it["error"] and it["error"]["status"] for it in results] == [None, 409, None]
    assert results[0]["started"]["run_id"] == api.get("workflows/a%2Fb")["run_id"]
    assert results[2]["started"]["run_id"] == api.get("workflows/c")["run_id"]


def test_a_start_by_itself_can_repeat_one_of_a_group(api):
    (result,) = start_all(api, named("w", request_id="once"))
    assert api.post("workflows/w", START | {"request_id": "once"}) == result["started"]


def test_a_start_that_waits_holds_up_no_other(api):
    starts = [named("slow", wait="60s", task_queue="unserved"), named("quick", wait="60s")]
    with api.sse("starts/sse", {"starts": starts}) as events:
        Worker(api).run(complete_workflow(7))
        first = events.take(1)[0]
        assert (first["index"], first["started"]["result"]) == (1, 7)
        api.post("workflows/slow/terminate")
        assert [it["started"]["status"] for it in events.until_end()] == ["terminated"]


@pytest.mark.parametrize("limit", ["frontend.namespaceRPS", "frontend.maxConcurrentLongPolls"])
def test_each_start_counts_against_the_quotas(api, limit):
    api.configure({limit: 10})
    results = start_all(api, *[named(f"w{number}", wait="50ms") for number in range(100)])
    assert results[0]["started"]
    assert (results[-1]["error"]["status"], results[-1]["error"]["details"]["limit"]) == (
        429,
        limit,
    )


async def test_the_client_groups_concurrent_starts_and_each_learns_its_own_fate(server, api):
    api.post("workflows/taken", START | {"task_queue": "unserved"})
    before = server.metric("tailrace_request_seconds_count", **GROUPS) or 0
    results = {"small": 1, "other": 2, "large": "x" * 100_000}

    def work():
        for _ in results:
            task = Worker(api).task()
            task.complete(complete_workflow(results[task["workflow_id"]]))

    async with tailrace.Client(api.server_url, namespace=api.namespace) as client:
        calls = [client.execute_workflow("T", id=it, task_queue="q") for it in ("taken", *results)]
        refused, *answers, _ = await asyncio.gather(
            *calls, asyncio.to_thread(work), return_exceptions=True
        )
    assert isinstance(refused, tailrace.WorkflowAlreadyStartedError)
    assert answers == list(results.values())
    await eventually_async(
        lambda: (server.metric("tailrace_request_seconds_count", **GROUPS) or 0) > before
    )


async def test_one_invalid_start_does_not_fail_its_group(api):
    async with tailrace.Client(api.server_url, namespace=api.namespace) as client:
        calls = [
            client.start_workflow("T", id=f"w{priority}", task_queue="q", priority=priority)
            for priority in (1, 99, 2)
        ]
        first, refused, last = await asyncio.gather(*calls, return_exceptions=True)
    assert "priority" in refused.message
    assert [first.id, last.id] == ["w1", "w2"]
    assert api.get("workflow-count")["count"] == 2


async def test_a_group_that_nobody_waits_for_is_closed(server, api):
    before = server.metric("tailrace_request_seconds_count", **GROUPS) or 0
    async with tailrace.Client(api.server_url, namespace=api.namespace) as client:
        calls = asyncio.gather(
            *[client.execute_workflow("T", id=it, task_queue="q") for it in "abc"]
        )
        await eventually_async(lambda: api.get("workflow-count")["count"] == 3)
        calls.cancel()
        await asyncio.wait([calls])
        await eventually_async(
            lambda: (server.metric("tailrace_request_seconds_count", **GROUPS) or 0) > before
        )
