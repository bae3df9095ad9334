"""The test environments, each of which starts a server of its own, and the manual's program."""

import re
import subprocess
import sys
from datetime import timedelta
from pathlib import Path

from tailrace.temporal import workflow
from tailrace.temporal.testing import WorkflowEnvironment
from tailrace.temporal.worker import Worker

PAGE = Path(__file__).parents[3] / "docs/from-temporal.md"
DAY = timedelta(days=1)


@workflow.defn
class Sleeping:
    @workflow.run
    async def run(self, seconds: float) -> str:
        await workflow.sleep(seconds)
        return "awake"


async def test_time_skips_by_hand_and_for_a_result_unless_that_is_turned_off():
    async with (
        await WorkflowEnvironment.start_time_skipping() as env,
        Worker(env.client, task_queue="q", workflows=[Sleeping]),
    ):
        start = await env.get_current_time()
        long = await env.client.start_workflow(Sleeping.run, 30 * 86_400, id="long", task_queue="q")
        await env.sleep(10 * DAY)
        with env.auto_time_skipping_disabled():
            await env.client.execute_workflow(Sleeping.run, 0.2, id="short", task_queue="q")
        assert (await env.get_current_time() - start).days == 10
        assert await long.result() == "awake"
        assert (await env.get_current_time() - start).days == 30


async def test_the_manuals_program_runs_on_a_local_environment():
    (program,) = re.findall(r"```python\n(.*?)```", PAGE.read_text(), re.DOTALL)
    async with await WorkflowEnvironment.start_local(dev_server_extra_args=["--any"]) as env:
        assert not env.supports_time_skipping
        address = env.client.service_client.config.target_host
        command = [sys.executable, "-c", program.replace("127.0.0.1:7280", address)]
        done = subprocess.run(command, capture_output=True, text=True, check=False, timeout=60)
    assert (done.stdout, done.stderr) == ("Hello, Ada!\n", "")
