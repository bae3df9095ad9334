"""`tailrace worker` as a process: the demo, a user's own project, kills and draining."""

import asyncio
import json
import signal
import subprocess

import pytest

from tailrace import Client, NotFoundError, Worker
from tailrace.demo import Demo
from tests.support import eventually

TEXT = "one two three four five six"

PROJECT = """
import asyncio, os, signal
from pathlib import Path

from tailrace import RetryPolicy, activity, workflow


def die_once(place):
    if not Path(place).exists():
        Path(place).touch()
        os.kill(os.getpid(), signal.SIGKILL)


@activity.defn
async def step(name: str) -> str:
    with open("steps", "a") as steps:
        print(name, file=steps)
    if name == "fatal":
        die_once("in-activity")
    while name == "gated" and not Path("gate").exists():
        await asyncio.sleep(0.01)
    async with activity.stream() as output:
        await output.write(name)
    return name


@workflow.defn
class Steps:
    @workflow.run
    async def run(self, names: list[str]) -> list[str]:
        done = []
        for name in names:
            if name == "fatal":
                die_once("in-workflow")
            retries = RetryPolicy(initial_interval="10ms")
            done.append(
                await workflow.execute_activity(
                    step, name, start_to_close_timeout=60, heartbeat_timeout=2, retry_policy=retries
                )
            )
        return done
"""


@pytest.fixture
def project(tmp_path):
    """A user's project, whose package has the same name as the server's."""
    (tmp_path / "app").mkdir()
    (tmp_path / "app/__init__.py").touch()
    (tmp_path / "app/main.py").write_text(PROJECT)
    return tmp_path


def start_steps(api, *names):
    api.post("workflows/w", workflow_type="Steps", task_queue="q", input=names, task_timeout="2s")


def test_other_workers_finish_what_killed_ones_began(api, worker_process, project):
    start_steps(api, "first", "fatal", "last")
    for _ in ("in a workflow task", "in an activity"):
        assert worker_process(api, "app.main", cwd=project).wait(30) == -signal.SIGKILL
    worker_process(api, "app.main", cwd=project)
    assert api.get("workflows/w/result", wait=30)["result"] == ["first", "fatal", "last"]
    assert (project / "steps").read_text().split() == ["first", "fatal", "fatal", "last"]
    records = api.get("workflows/w/streams/output/records")["records"]
    assert [record.get("body") for record in records] == ["first", "fatal", "last", None]


def test_sigterm_lets_the_activity_in_hand_finish(api, worker_process, project):
    start_steps(api, "gated")
    process = worker_process(api, "app/main.py", cwd=project)
    eventually((project / "steps").exists)
    process.terminate()
    (project / "gate").touch()
    assert process.wait(30) == 0
    events = api.get("workflows/w/history")["events"]
    assert [e["result"] for e in events if e["type"] == "ActivityTaskCompleted"] == ["gated"]


def follow(url, last_event_id=None):
    """Each event that `curl -N` prints, as its fields."""
    resume = ["-H", f"Last-Event-ID: {last_event_id}"] if last_event_id else []
    command = ["curl", "-sN", "--noproxy", "*", "--max-time", "60", *resume, url]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as curl:
        fields = {}
        for line in curl.stdout:
            if line.strip():
                name, _, value = line.partition(":")
                fields[name] = value.strip()
            else:
                if "data" in fields or "id" in fields:
                    yield fields
                fields = {}


def test_the_demo_loses_and_repeats_nothing_when_the_server_is_killed(start_server, worker_process):
    server = start_server()
    api = server.namespace()
    worker_process(api, "tailrace.demo")
    api.post("workflows/hello", workflow_type="Demo", task_queue="q", input=TEXT)
    url = f"{api.url}/workflows/hello/streams/output/records/sse"
    events = []
    for event in follow(url):
        events.append(event)
        if '" four"' in event.get("data", ""):
            server.kill()
    server.start()
    events += follow(url, [event["id"] for event in events if "id" in event][-1])

    assert events.pop()["event"] == "end"
    records = [json.loads(event["data"]) for event in events if "data" in event]
    assert [record["offset"] for record in records] == list(range(len(records)))
    assert [record.get("body", record["kind"]) for record in records] == [
        *["one", " two", " three", "superseded"],
        *["one", " two", " three", " four", " five", " six"],
        "close",
    ]
    assert (records[-1]["status"], records[-1]["result"]) == ("completed", {"words": 6})


async def test_a_worker_that_is_refused_for_good_raises_in_its_block(server):
    async with Client(server.url, namespace="absent") as client:
        with pytest.raises(NotFoundError, match="absent"):
            async with Worker(client, task_queue="q", workflows=[Demo]):
                await asyncio.Event().wait()
