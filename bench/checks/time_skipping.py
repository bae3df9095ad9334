"""How long a test waits for a month to pass."""

import time

from bench.lab import Lab
from bench.measure import Sample, expect
from bench.report import Report, at_most
from tailrace import ApplicationError, RetryPolicy, Worker, activity, workflow
from tailrace.testing import WorkflowEnvironment


@activity.defn
async def third_attempt() -> int:
    if activity.info().attempt < 3:
        raise ApplicationError("not yet")
    return activity.info().attempt


@workflow.defn
class Month:
    @workflow.run
    async def run(self) -> int:
        await workflow.sleep("30d")
        policy = RetryPolicy(initial_interval="1h")
        return await workflow.execute_activity(
            third_attempt, start_to_close_timeout=60, retry_policy=policy
        )


@workflow.defn
class Daily:
    @workflow.run
    async def run(self) -> None:
        pass


async def month(lab: Lab, report: Report) -> None:
    async with lab.site() as site:

        async def turn() -> Sample:
            async with await WorkflowEnvironment.start(site.node.url) as environment:
                client, start = environment.client, time.monotonic()
                async with Worker(
                    client, task_queue="q", workflows=[Month, Daily], activities=[third_attempt]
                ):
                    await client.start_workflow(
                        Daily.run, id="daily", task_queue="q", cron_schedule="@daily"
                    )
                    attempt = await client.execute_workflow(Month.run, id="month", task_queue="q")
                    seconds = time.monotonic() - start
                expect("attempts", attempt, 3)
                return {"test_seconds": seconds}

        [samples] = await lab.interleave(turn)
    title = "A test of a 30-day sleep, two retries and a daily cron"
    report.amount(title, "test_seconds", samples, at_most(1.5))
