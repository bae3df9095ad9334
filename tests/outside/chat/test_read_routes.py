"""In Chromium, each real client reads a stream straight from the server."""

import secrets
from urllib.parse import urlencode

import pytest

from tests.outside.chat.conftest import CLIENTS
from tests.support.worker import Worker, complete_workflow, fail_workflow, schedule_activity


class Run:
    """A workflow that is played by hand, and a window of each client on its output."""

    def __init__(self, api, open_window):
        self.id = secrets.token_hex(4)
        self.output = f"workflows/{self.id}/streams/output"
        self.worker = Worker(api, self.id)
        self.worker.start(self.id)
        stream = f"{api.url}/{self.output}/records"
        self.windows = [open_window(client, id=self.id, stream=stream) for client in CLIENTS]

    def begin(self, *names):
        self.worker.run(*map(schedule_activity, names))
        attempts = [self.worker.activity() for _ in names]
        return sorted(attempts, key=lambda attempt: attempt["activity_id"])

    def retry(self, attempt):
        attempt.fail()
        return self.worker.activity()

    def shows(self, text, state="running"):
        for window in self.windows:
            window.shows(text, state)

    def ends_with(self, text):
        self.worker.run(complete_workflow())
        self.shows(text, "finished")
        for window in self.windows:
            states = window.states
            assert states[states.index("running") :] == ["running", "finished"], window.client


@pytest.fixture
def run(app, open_window):
    return Run(app.api, open_window)


def test_retries_leave_only_the_last_attempts_text(run):
    [attempt] = run.begin("a")
    for text in ("Dead one", "Dead two", "Dead three"):
        attempt.append(run.output, text)
        run.shows(text)
        attempt = run.retry(attempt)
    attempt.append(run.output, "Live ", "words")
    attempt.complete()
    run.ends_with("Live words")


def test_of_two_parallel_writers_the_survivor_keeps_its_text(run):
    steady, dying = run.begin("a", "b")
    dying.append(run.output, "Dead")
    steady.append(run.output, "Steady")
    dying.append(run.output, " words")
    run.shows("Dead words Steady")
    second = run.retry(dying)
    second.append(run.output, "Live")
    steady.append(run.output, " on")
    run.shows("Steady on Live")
    steady.complete()
    second.complete()
    run.ends_with("Steady on Live")


def test_a_reset_takes_back_earlier_steps_too(run):
    for name in ("Kept", "Dead", "Gone"):
        [attempt] = run.begin(name)
        attempt.append(run.output, {"type": "start-step"}, name, {"type": "finish-step"})
        attempt.complete()
    run.shows("Kept Dead Gone")
    tasks = [it for it in run.worker.history(run.id) if it["type"] == "WorkflowTaskStarted"]
    point = tasks[1]["event_id"]
    run.worker.api.post(f"workflows/{run.id}/reset", workflow_task_finish_event_id=point)
    run.shows("Kept")
    [attempt] = run.begin("again")
    attempt.append(run.output, "Anew")
    attempt.complete()
    run.ends_with("Kept Anew")


def test_an_answer_goes_on_after_a_reload_and_after_the_server_restarts(run, node):
    [first] = run.begin("a")
    first.append(run.output, "Dead")
    attempt = run.retry(first)
    attempt.append(run.output, "One")
    for window in run.windows:
        window.page.reload()
    run.shows("One")
    node.restart()
    attempt.append(run.output, " two")
    run.shows("One two")
    node.stop()
    node.start()
    attempt.append(run.output, " three")
    attempt.complete()
    run.ends_with("One two three")


@pytest.mark.parametrize("ending", ["failed", "canceled", "terminated"])
def test_a_run_that_does_not_complete_never_looks_finished(run, ending):
    [attempt] = run.begin("a")
    attempt.append(run.output, "Half")
    attempt.complete()
    run.shows("Half")
    if ending == "failed":
        run.worker.run(fail_workflow("The disk is full."))
    elif ending == "canceled":
        run.worker.api.post(f"workflows/{run.id}/cancel")
        run.worker.run({"type": "CancelWorkflowExecution"})
    else:
        run.worker.api.post(f"workflows/{run.id}/terminate", reason="The disk is full.")
    for window in run.windows:
        state = "canceled" if (window.client, ending) == ("ag-ui", "canceled") else "failed"
        window.shows("Half", state)
        assert window.states[window.states.index("running") :] == ["running", state]
        assert ending == "canceled" or window.error == "The disk is full."


def test_a_backend_without_the_router_redirects_to_the_stream(run, open_window):
    stream = f"{run.worker.api.url}/{run.output}/records"
    api = "/redirect?" + urlencode({"to": f"{stream}/ai-sdk?version=6"})
    window = open_window("6", id=run.id, stream=stream, api=api)
    window.call("say", "Hi")
    [attempt] = run.begin("a")
    attempt.append(run.output, "Dead")
    window.shows("Hi Dead", "running")
    attempt = run.retry(attempt)
    attempt.append(run.output, "Live")
    attempt.complete()
    run.ends_with("Live")
    window.shows("Hi Live", "finished")
