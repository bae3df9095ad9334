"""One bad workflow never takes its worker down. The worker is a process, since it could freeze."""

import subprocess
import sys

import pytest

from tests.support import eventually
from tests.support.server import clean_environment

FLOWS = """
import asyncio, threading, time

from tailrace import workflow


async def stubborn():
    while True:
        try:
            while True:
                try:
                    await workflow.wait_condition(lambda: False)
                except BaseException:
                    pass
        except BaseException:
            pass


async def stubborn_generator():
    yield await stubborn()


async def raises(error):
    raise error


def spin():
    errors = []
    while True:
        try:
            while True:
                try:
                    while True:
                        pass
                except:
                    pass
        except BaseException as error:
            errors.append(error)


@workflow.defn
class Bad:
    @workflow.run
    async def run(self, how):
        if how == "stubborn":
            await stubborn()
        if how == "generator":
            async for _ in stubborn_generator():
                pass
        if how == "spin":
            spin()
        if how == "sleep":
            time.sleep(3600)
        if how == "lock":
            threading.Event().wait()
        if how == "interrupt":
            await asyncio.create_task(raises(KeyboardInterrupt()))
        if how == "base":
            raise type("Odd", (BaseException,), {})()
        if how == "stop":
            asyncio.get_running_loop().stop()
        return how
"""
WORKER = """
import gc, sys

from tailrace.worker import serve

serve(["flows"], task_queue="q", url=sys.argv[1], namespace=sys.argv[2], max_cached_workflows=1,
      blocked_timeout=0.3)
gc.collect()
"""
REPORTS = {
    "spin": "without yielding",
    "sleep": "without yielding",
    "lock": "without yielding",
    "interrupt": "raised KeyboardInterrupt",
    "base": "raised Odd",
    "stop": "cannot start or stop its event loop",
}


@pytest.fixture
def process(api, tmp_path):
    (tmp_path / "flows.py").write_text(FLOWS)
    command = [sys.executable, "-c", WORKER, api.server_url, api.namespace]
    with subprocess.Popen(command, cwd=tmp_path, env=clean_environment()) as running:
        yield running
        running.kill()


def first_event(api, how, kind):
    api.post(f"workflows/{how}", workflow_type="Bad", task_queue="q", input=how)
    history = f"workflows/{how}/history"
    return eventually(lambda: [it for it in api.get(history)["events"] if it["type"] == kind])[0]


def test_the_worker_goes_on_and_stops_when_asked(api, process):
    for how, report in REPORTS.items():
        assert report in first_event(api, how, "WorkflowTaskFailed")["failure"]["message"]
        api.post(f"workflows/{how}/terminate")
    # The second evicts the first, and is still cached when the worker stops.
    for how in ("stubborn", "generator"):
        first_event(api, how, "WorkflowTaskCompleted")
    assert first_event(api, "good", "WorkflowExecutionCompleted")["result"] == "good"
    process.terminate()
    assert process.wait(30) == 0
