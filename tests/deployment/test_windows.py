"""As much of Windows as can be checked on Unix. tests/outside/deployment checks the install."""

import subprocess
import sys
from pathlib import Path

from tests.support.server import clean_environment
from tests.support.waiting import PATIENCE_SECONDS

PYTHON = [sys.executable, Path(__file__).with_name("as_on_windows.py")]
FLOWS = """
from tailrace import activity, workflow

@activity.defn
def shout(text: str) -> str:
    return text.upper()

@workflow.defn
class Greet:
    @workflow.run
    async def run(self, text: str) -> str:
        return await workflow.execute_activity(shout, text, start_to_close_timeout=30)
"""


def test_the_command_and_a_worker_need_nothing_of_unix(api, tmp_path):
    (tmp_path / "flows.py").write_text(FLOWS)
    command = [*PYTHON, "tailrace.cli"]
    place = ["--url", api.server_url, "--namespace", api.namespace]
    options = {"cwd": tmp_path, "env": clean_environment()}
    api.post("workflows/w", workflow_type="Greet", task_queue="q", input="hello")
    working = [*command, "worker", "flows.py", "--task-queue", "q", *place]
    with subprocess.Popen(working, **options) as worker:
        try:
            asking = [*command, "workflow", "result", "w", *place]
            assert b"HELLO" in subprocess.check_output(asking, timeout=PATIENCE_SECONDS, **options)
            worker.terminate()
            assert worker.wait(PATIENCE_SECONDS) == 0
        finally:
            worker.kill()


def test_the_server_says_where_it_runs():
    finished = subprocess.run([*PYTHON, "app.cli", "start"], capture_output=True, check=False)
    assert finished.stderr.startswith(b"tailrace-server: the server needs Linux or macOS")
