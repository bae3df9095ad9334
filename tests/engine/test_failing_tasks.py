"""A workflow task that fails for ever neither ends its run nor is left waiting."""

from datetime import timedelta
from functools import partial

import pytest

from app.engine.errors import NotFound
from app.engine.namespace import HistorySettings
from app.engine.shapes import Failure
from app.engine.workflow import messages, tasks
from app.engine.workflow.calls import SignalRequest
from app.engine.workflow.receipts import ReceiptKey
from app.engine.workflow.worker_calls import FailWorkflowTask
from tests.support.runs import Runs
from tests.support.worker import complete_workflow

FAILURE = FailWorkflowTask(task_token="", failure=Failure(message="bug", stack_trace="x" * 5000))


def fail(runs, identity="broken", then=timedelta(seconds=10)):
    token = runs.take(runs.ready("task")[0], identity)
    runs.run(partial(tasks.report_failure, token=token, request=FAILURE))
    runs.pass_time(seconds=then.total_seconds())
    return token


@pytest.fixture
def runs():
    failing = Runs()
    failing.start()
    for _ in range(12):
        fail(failing)
    return failing


def test_repeats_write_no_event_and_no_row_and_come_back_within_ten_seconds(runs):
    before = len(runs.history()), len(runs.all(ReceiptKey))
    tokens = [fail(runs) for _ in range(100)]
    assert (len(runs.history()), len(runs.all(ReceiptKey))) == before
    assert [token.attempt for token in tokens] == list(range(13, 113))
    runs.run(partial(tasks.report_failure, token=tokens[-1], request=FAILURE))
    runs.take(runs.ready("task")[0], "broken")
    with pytest.raises(NotFound):
        runs.run(partial(tasks.heartbeat, token=tokens[-1]))


def test_a_new_worker_sees_the_time_of_day_and_what_has_happened_since(runs):
    runs.take(runs.ready("task")[0], "fixed")
    failed, _, started = runs.history()[-3:]
    assert (failed.failure.message, started.identity, started.event_time) == (
        "bug",
        "fixed",
        runs.now,
    )
    runs.pass_time(seconds=10)
    runs.pass_time(seconds=10)
    runs.run(lambda tx: messages.signal(tx, runs.key(), None, "s", SignalRequest()))
    runs.take(runs.ready("task")[0], "fixed")
    assert [it.type for it in runs.history()[-4:-2]] == [
        "WorkflowExecutionSignaled",
        "WorkflowTaskTimedOut",
    ]


def test_no_number_of_workers_or_years_fills_the_history(runs):
    runs.namespace.history = HistorySettings(max_events=200)
    for day in range(400):
        fail(runs, identity=str(day), then=timedelta(days=1))
    runs.complete_task(complete_workflow())
    assert runs.get(runs.key()).status == "completed"
