import asyncio
from datetime import timedelta

import pytest

import tailrace
from tailrace import RetryPolicy, Worker, activity, workflow
from tailrace.testing import ActivityEnvironment, WorkflowEnvironment

ON_Q = {"id": "w", "task_queue": "q"}
DAY = timedelta(days=1)


@activity.defn
async def third_time_lucky() -> int:
    if activity.info().attempt < 3:
        raise tailrace.ApplicationError("not yet")
    # Long enough for a clock that did not wait to have passed the timeout.
    await asyncio.sleep(0.05)
    return activity.info().attempt


@workflow.defn
class Patient:
    @workflow.run
    async def run(self, days: int) -> tuple[int, int]:
        start = workflow.now()
        await workflow.sleep(days * DAY)
        policy = RetryPolicy(initial_interval="1d", backoff_coefficient=1)
        attempt = await workflow.execute_activity(
            third_time_lucky, start_to_close_timeout=60, retry_policy=policy
        )
        return (workflow.now() - start).days, attempt


@workflow.defn
class Tick:
    @workflow.run
    async def run(self) -> int:
        return (workflow.last_completion_result() or 0) + 1


@pytest.fixture
async def environments(server):
    async def start(**options):
        made.append(await WorkflowEnvironment.start(server.url, **options))
        return made[-1]

    made = []
    yield start
    for environment in made:
        await environment.close()
        assert server.database.audit(environment.client.namespace) == []


def worker_of(environment):
    return Worker(
        environment.client, task_queue="q", workflows=[Patient, Tick], activities=[third_time_lucky]
    )


async def test_a_month_with_retries_and_a_cron_passes_in_tests_side_by_side(environments):
    async def sleep_for(days):
        environment = await environments()
        client = environment.client
        async with worker_of(environment):
            await client.start_workflow(Tick.run, id="t", task_queue="q", cron_schedule="@daily")
            assert await client.execute_workflow(Patient.run, days, **ON_Q) == (days + 2, 3)
        return await client.count_workflows(
            "WorkflowType = 'Tick' AND ExecutionStatus = 'completed'"
        )

    assert await asyncio.gather(sleep_for(30), sleep_for(3)) == [32, 5]


async def test_a_test_moves_the_clock_itself(environments):
    environment = await environments()
    start = await environment.now()
    async with worker_of(environment), environment.auto_skip_disabled():
        handle = await environment.client.start_workflow(Patient.run, 10, **ON_Q)
        result = asyncio.create_task(handle.result())
        await environment.sleep("9d")
        assert (await handle.describe()).pending_timers
        await environment.sleep(1.5 * DAY)
        assert (await handle.describe()).pending_activities[0]["attempt"] == 2
        assert (await environment.now() - start).days == 10
        await environment.sleep("2d")
        assert await result == (12, 3)


async def test_a_schedule_fires_as_the_clock_moves(environments):
    environment = await environments()
    action = {"workflow_type": "Tick", "task_queue": "q"}
    async with worker_of(environment):
        body = {"spec": {"every": "1d"}, "action": action}
        await environment.client.transport.post("schedules/s", body)
        await environment.sleep("3d")
    assert await environment.client.count_workflows("ExecutionStatus = 'completed'") == 3


async def test_a_task_with_no_worker_holds_the_clock_until_it_is_forced(environments, monkeypatch):
    monkeypatch.setattr("tailrace.testing.workflows.MAX_STALL_SECONDS", 0.05)
    environment = await environments()
    handle = await environment.client.start_workflow("T", **ON_Q, execution_timeout="1h")
    with pytest.raises(tailrace.TailraceError, match="force=True"):
        await environment.sleep("2h")
    await environment.sleep("2h", force=True)
    assert (await handle.outcome())["status"] == "timed_out"


async def count_up(limit):
    for number in range(activity.info().heartbeat_details or 0, limit):
        activity.heartbeat(number)
        await asyncio.sleep(0)
    return activity.info().attempt


def count_up_on_a_thread(limit):
    for number in range(activity.info().heartbeat_details or 0, limit):
        activity.heartbeat(number)
    return activity.info().attempt


@pytest.mark.parametrize("function", [count_up, count_up_on_a_thread])
async def test_an_activity_runs_and_is_cancelled_with_no_server(function):
    environment = ActivityEnvironment(attempt=2, heartbeat_details=3)
    assert await environment.run(function, 5) == 2
    assert environment.heartbeats == [3, 4]

    environment = ActivityEnvironment()
    environment.on_heartbeat = lambda number: number == 2 and environment.cancel()
    with pytest.raises(asyncio.CancelledError):
        await environment.run(function, 100)
    assert environment.heartbeats == [0, 1, 2]


async def test_an_activity_hears_why_it_is_to_stop():
    async def listen():
        await activity.wait_for_worker_shutdown()
        environment.cancel("timed_out")
        try:
            await asyncio.Event().wait()
        except asyncio.CancelledError:
            return activity.cancellation_reason()

    environment = ActivityEnvironment()
    environment.shut_down_worker()
    assert await environment.run(listen) == "timed_out"
