"""The programs in programs/ see the same on Temporal's development server and here."""

import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support import eventually
from tests.support.server import clean_environment, free_port

PROGRAMS = Path(__file__).parent / "programs"
TEMPORAL = Path(__file__).parents[3] / ".tools/temporal/bin/temporal"
ATTRIBUTES = ("Colour=Keyword", "Weight=Int", "Due=Datetime", "Labels=KeywordList")
NAMES = [
    name
    for path in sorted(PROGRAMS.glob("*.py"))
    for name in re.findall(r"^async def program_(\w+)", path.read_text(), re.MULTILINE)
]

pytestmark = pytest.mark.timeout(300)


@contextmanager
def temporal_server(folder):
    assert TEMPORAL.exists(), "Run scripts/test --all, which installs Temporal's server."
    port = free_port()
    flags = ["--ip", "127.0.0.1", "--port", str(port), "--headless", "--log-level", "error"]
    flags += [f"--search-attribute={it}" for it in ATTRIBUTES]
    flags += ["--dynamic-config-value=activity.enableStandalone=true"]
    environment = {"HOME": str(folder), "TEMPORAL_VERSION_CHECK_DISABLED": "1"}
    log = folder / "temporal.log"
    with log.open("wb") as output:
        command = [TEMPORAL, "server", "start-dev", *flags]
        process = subprocess.Popen(command, env=environment, stdout=output, stderr=output)
    try:
        eventually(lambda: f":{port}" in log.read_text() or process.poll() is not None)
        assert process.poll() is None, log.read_text()
        yield f"127.0.0.1:{port}"
    finally:
        process.kill()
        process.wait()


def run_programs(folder, package, address):
    folder.mkdir()
    for path in PROGRAMS.glob("*.py"):
        (folder / path.name).write_text(path.read_text().replace("temporalio", package))
    command = [sys.executable, "harness.py", address]
    done = subprocess.run(
        command, cwd=folder, env=clean_environment(), capture_output=True, timeout=200, check=False
    )
    (folder / "log").write_bytes(done.stderr)
    assert done.returncode == 0, done.stderr.decode()
    return json.loads(done.stdout.splitlines()[-1])


@pytest.fixture(scope="module")
def seen(shared_server, tmp_path_factory):
    folder = tmp_path_factory.mktemp("programs")
    address = shared_server.url.removeprefix("http://")
    with ThreadPoolExecutor(1) as pool, temporal_server(folder) as theirs:
        here = pool.submit(run_programs, folder / "here", "tailrace.temporal", address)
        return run_programs(folder / "there", "temporalio", theirs), here.result()


@pytest.mark.parametrize("name", NAMES)
def test_a_program_sees_the_same_on_both(seen, name):
    there, here = (each[name] for each in seen)
    assert "crash" not in there, there["crash"]
    assert "crash" not in here, here["crash"]
    assert here == there


def test_every_program_ran_and_left_the_database_sound(seen, shared_server):
    assert len(NAMES) >= 40
    assert [sorted(each) for each in seen] == [sorted(NAMES)] * 2
    assert shared_server.database.audit("default") == []
