import subprocess
import sys
from pathlib import Path

import pytest

from tailrace import Client, UnreachableError
from tailrace.testing import WorkflowEnvironment

HERE = Path(__file__).parent


def test_a_type_checker_follows_a_calls_arguments_and_result():
    command = [sys.executable, "-m", "mypy", HERE / "typed_calls.py"]
    ran = subprocess.run(command, cwd=HERE.parents[2], capture_output=True, text=True, check=False)
    assert ran.returncode == 0, ran.stdout


async def test_an_environment_starts_and_stops_a_server_of_its_own():
    async with await WorkflowEnvironment.start() as environment:
        start = await environment.now()
        await environment.sleep("30d")
        assert (await environment.now() - start).days == 30
    async with Client(environment.client.transport.url, retry_timeout=0) as client:
        with pytest.raises(UnreachableError):
            await client.count_workflows()
