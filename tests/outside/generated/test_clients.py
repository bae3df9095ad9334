import json
import subprocess

import pytest

from tests.support.tokens import SECRET, token
from tests.support.waiting import PATIENCE_SECONDS

# The first of these may have to install the generators.
pytestmark = pytest.mark.timeout(300)


@pytest.fixture
def secured(start_server):
    return start_server("--auth-secret", SECRET)


def test_both_generators_run_without_a_warning(project):
    printed = (project / "printed.txt").read_text()
    assert "Done!" in printed and "Generating tailrace_client" in printed
    assert "warn" not in printed.lower(), printed


def test_the_python_client_starts_works_and_reads(project, generators_python, secured):
    printed = subprocess.check_output(
        [generators_python, "shout.py", secured.url, "default", token("default:write")],
        cwd=project,
        timeout=PATIENCE_SECONDS,
    )
    assert json.loads(printed) == {
        "read": ["ONE", "TWO", "THREE", 3],
        "status": "completed",
        "refusal": "workflow_already_started",
    }


def test_the_typescript_client_follows_through_a_crash_and_a_shutdown(project, secured):
    with subprocess.Popen(
        ["node", "shout.js", secured.url, "default", token("default:write")],
        cwd=project,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as node:
        try:
            assert node.stdout.readline() == "workflow_already_started\n"
            for line, end in (("0 ONE\n", secured.kill), ("1 TWO\n", secured.stop)):
                assert {node.stdout.readline(), node.stdout.readline()} == {line, "paused\n"}
                end()
                secured.start()
                print("go on", file=node.stdin, flush=True)
            printed, _ = node.communicate(timeout=PATIENCE_SECONDS)
        finally:
            node.kill()
    assert printed.splitlines() == ["2 THREE", "3 completed 3"]
    assert node.returncode == 0
