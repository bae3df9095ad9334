import os
import signal
import subprocess

import pytest

from tests.support.pages import ROOT
from tests.support.server import clean_environment


@pytest.fixture
def shell_worker(api):
    environment = {"TAILRACE_URL": api.server_url, "TAILRACE_NAMESPACE": api.namespace}
    with subprocess.Popen(
        [ROOT / "examples/worker.sh"], env=clean_environment(environment), start_new_session=True
    ) as process:
        yield
        os.killpg(process.pid, signal.SIGKILL)


def test_a_worker_in_bash_runs_streams_answers_and_fails(api, shell_worker):
    shout = {"workflow_type": "Shout", "task_queue": "shell"}
    api.post("workflows/a%2Fb", **shout, input='say "hi"  $HOME')
    with api.sse("workflows/a%2Fb/streams/output/records/sse") as reader:
        *words, close = reader.until_end()
    assert [word["body"] for word in words] == ["SAY", '"HI"', "$HOME"]
    assert (close["status"], close["result"]) == ("completed", 3)
    assert api.post("workflows/a%2Fb/query/last")["result"] == "WorkflowExecutionCompleted"

    failed = api.post("workflows/number", **shout, input=7, wait=30)
    assert failed["failure"]["message"] == "The input must be a text."
